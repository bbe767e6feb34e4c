package dialect

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// SQLite returns the dialect of SQLite with the functions of package sqlitefn,
// which stand in wherever SQLite's own would lose digits or guess.
func SQLite() *Dialect {
	d := portable("SQLite")
	d.quote = doubleQuotes
	d.formats = DuckDB().formats
	d.recast, d.reshape = sqliteExpr, sqliteQuery
	d.reserve(`abort action add after all alter always analyze and as asc attach autoincrement before begin between by cascade
		case cast check collate column commit conflict constraint create cross current current_date current_time
		current_timestamp database default deferrable deferred delete desc detach distinct do drop each else end escape except
		exclude exclusive exists explain fail false filter first following for foreign from full generated glob group groups
		having if ignore immediate in index indexed initially inner insert instead intersect into is isnull join key last left
		like limit match materialized natural no not nothing notnull null nulls of offset on or order others outer over
		partition plan pragma preceding primary query raise range recursive references regexp reindex release rename replace
		restrict returning right rollback row rows savepoint select set table temp temporary then ties to transaction trigger
		true unbounded union unique update using vacuum values view virtual when where window with within without`)

	// Values.
	d.each(atom, "literal:$", "{text}", "date timestamp")
	d.each(atom, "to $", "to_$({all})", "bool int float decimal date timestamp")
	d.define(atom, map[string]string{
		"literal:float": "to_float({text})", "to small": "{0}", "from float": "{0}",
		"to text": "CAST({0} AS text)", "to text:decimal": "decimal_text({all})", "float to text": "float_text({0})",
		"greatest": "max({all})", "least": "min({all})", "only": "only_row({0})",
	})
	d.define(comparison, map[string]string{"is distinct from": "{0} IS NOT {1}"})

	// Numbers.
	d.each(atom, "$", "exact_$({all})", "round floor ceil")
	d.each(atom, "$", "$({distinct}to_float({0})){rows}", "avg stddev_samp median")
	d.each(atom, "$", "$(to_float({0}), {1}){rows}", "percentile_cont")
	d.define(product, map[string]string{"/": "to_float({0}) / {1}"})
	d.define(atom, map[string]string{
		"exact +": "exact_add({all})", "exact -": "exact_sub({all})", "exact *": "exact_mul({all})", "%": "exact_mod({all})",
		"exact sum": "exact_sum({distinct}{0}){rows}", "sum": "sum({distinct}to_float({0})){rows}",
	})

	// Text. SQLite's LIKE ignores case, and its lower() knows only ASCII.
	d.define(concatenation, map[string]string{"||": "{0} || {1}"})
	for _, op := range []string{"", " escape"} {
		d.define(atom, map[string]string{"like" + op: "text_like({all})", "ilike" + op: "text_ilike({all})"})
	}
	d.each(atom, "$", "text_$({all})", "lower upper left right")
	d.each(atom, "$", "$({all})", "concat length trim ltrim rtrim substr lpad rpad split_part regexp_like regexp_replace regexp_extract")
	d.define(atom, map[string]string{"strpos": "instr({all})"})

	// Dates are text in one form, and instants are Unix seconds.
	d.each(atom, "interval $", "{value}, '$'", "year month day hour minute second")
	d.each(atom, "trunc $", "date_trunc('$', {0})", "year quarter month week day hour minute second")
	d.each(atom, "trunc date $", "date(date_trunc('$', {0}))", "year quarter month week")
	d.each(conjunction, "bounded $", "{2} >= {3} AND {0} $ {1}", "> >=")
	d.each(conjunction, "bounded $", "{2} < {4} AND {0} $ {1}", "< <=")
	d.define(conjunction, map[string]string{"bounded =": "{2} >= {3} AND {2} < {4} AND {0} = {1}"})
	for part, code := range map[string]string{
		"year": "Y", "isoyear": "G", "month": "m", "week": "V", "day": "d", "doy": "j", "dow": "w", "isodow": "u", "hour": "H", "minute": "M", "second": "S",
	} {
		d.define(atom, map[string]string{part: "CAST(strftime('%" + code + "', {0}) AS integer)"})
	}
	d.define(product, map[string]string{"quarter": "(strftime('%m', {0}) + 2) / 3", "year:age": "{0} / 12", "month:age": "{0} % 12"})
	d.define(atom, map[string]string{
		"+ days": "date(add_time({0}, {1}, 'day'))", "- days": "date(add_time({0}, -{1}, 'day'))",
		"+ interval": "add_time({0}, {1})", "- interval": "add_time({0}, -1 * {1})",
		"days between": "CAST(julianday({0}) - julianday({1}) AS integer)", "seconds between": "seconds_between({all})",
		"whole days": "CAST({0} / 86400 AS integer)", "age": "months_between({all})", "make_date": "make_date({all})",
		"wall clock": "wall_clock({0})", "instant": "unix_time({0})", "unix": "{0}", "from unix": "{0}",
		"to_date": "date(strptime({all}))", "to_timestamp": "strptime({all})", "to_char": "format_time({all})",
	})
	return d
}

func sqliteQuery(q *bind.Query) (_ *bind.Query, lacks string) {
	if q.Set != nil && (q.Set.Op == "INTERSECT ALL" || q.Set.Op == "EXCEPT ALL") {
		return nil, q.Set.Op
	}
	return plainClauses(q), ""
}

func sqliteExpr(e *bind.Expr) *bind.Expr {
	switch e.Op {
	case "+", "-", "*", "sum": // SQLite would turn an integer that overflows into a float
		if e.Type == table.Int || e.Type == table.Decimal {
			return respelt(e, "exact "+e.Op, e.Args...)
		}
	case "greatest", "least":
		return skippingNulls(e)
	case "=", "<", "<=", ">", ">=":
		return bounded(alike(e))
	case "<>", "in", "is distinct from", "nullif":
		return alike(e)
	case "in query":
		if x, t := e.Args[0], e.Query.Columns[0].Type; x.Type == table.Timestamp && t == table.Date {
			e = respelt(e, e.Op, x)
			e.Query = derived(e.Query)
			e.Query.Items[0] = apply("to timestamp", x.Type, e.Query.Items[0])
		} else if x.Type == table.Date && t == table.Timestamp {
			return respelt(e, e.Op, apply("to timestamp", t, x))
		}
	case "to text":
		if x := e.Args[0]; x.Op == "to decimal" {
			return respelt(e, e.Op, x, x.Args[2])
		} else if x.Op == bind.OpColumn && x.Type == table.Decimal {
			return respelt(e, e.Op, x, literal(table.Int, strconv.Itoa(x.Relation.Columns[x.Column].Scale)))
		}
	case "subquery": // of several rows, SQLite would take the first
		if q := e.Query; (q.Limit == nil || *q.Limit > 1) && !oneRow(q) {
			only := derived(q)
			only.Items[0], only.Aggregated = apply("only", e.Type, only.Items[0]), true
			return &bind.Expr{Op: e.Op, Type: e.Type, Query: only}
		}
	}
	return e
}

// alike makes timestamps of the dates that e compares with a timestamp, since both are only text.
func alike(e *bind.Expr) *bind.Expr {
	if !slices.ContainsFunc(e.Args, func(arg *bind.Expr) bool { return arg.Type == table.Timestamp }) {
		return e
	}
	args := slices.Clone(e.Args)
	for i, arg := range args {
		if arg.Type == table.Date {
			args[i] = apply("to timestamp", table.Timestamp, arg)
		}
	}
	return respelt(e, e.Op, args...)
}

// bounded adds bounds on the stored text, which an index can serve, to a comparison of
// a date column with a constant. They are wide enough for text with any zone offset.
func bounded(e *bind.Expr) *bind.Expr {
	read, limit := e.Args[0], e.Args[1]
	if !slices.Contains([]string{"to date", "to timestamp"}, read.Op) || limit.Op != bind.OpLiteral {
		return e
	}
	column := read.Args[0]
	date, _, _ := strings.Cut(limit.Value, " ")
	day, err := time.Parse(time.DateOnly, date)
	if err != nil || column.Op != bind.OpColumn || column.Type != read.Type || day.Year() == 9999 {
		return e
	}
	shifted := func(days int) *bind.Expr { return literal(table.Date, day.AddDate(0, 0, days).Format(time.DateOnly)) }
	return respelt(e, "bounded "+e.Op, read, limit, column, shifted(-2), shifted(3))
}
