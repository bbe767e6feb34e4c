package dialect

import (
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// DuckDB returns the dialect of DuckDB, which descends from PostgreSQL's.
func DuckDB() *Dialect {
	d := likePostgres()
	d.Name = "DuckDB"
	d.quote, d.recast = doubleQuotes, withFittingConstant
	d.nullsFirstInDesc = false
	d.formatText = func(text string) string { return strings.ReplaceAll(text, "%", "%%") }
	d.formats = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d", "DDD": "%j", "HH24": "%H", "MI": "%M", "SS": "%S",
		"IYYY": "%G", "IW": "%V", "ID": "%u", "Month": "%B", "Mon": "%b", "Day": "%A", "Dy": "%a",
	}
	d.reserve(`anti asof at by columns describe generated glob lambda map pivot pivot_longer pivot_wider positional
		qualify semi show struct summarize try_cast unpack unpivot`)

	d.define(product, map[string]string{"/": "{0} / {1}"})
	d.each(sum, "$ days", "{0} $ CAST({1} AS integer)", "+ -") // its differences and parts of dates are BIGINT
	d.each(atom, "$", "$({all})", "trim year isoyear quarter month week isodow hour minute second day regexp_extract")
	d.each(atom, "trunc date $", "date_trunc('$', {0})::date", "year quarter month week")
	d.each(atom, "$", "$({distinct}{0}){rows}", "avg stddev_samp")
	d.define(atom, map[string]string{
		"literal:float": "{text}::double", // bare digits would pass through a decimal
		"to float":      "{0}::double",
		"to decimal":    "{0}::decimal({1}, {2})",
		"rescale":       "{0}::decimal(38, {1})",
		"from float":    "printf('%.15g', {0})::decimal(38, 15)",
		"from single":   "{0}::text::double",
		"float to text": `regexp_replace({0}::text, '\.0$', '')`,
		"regexp_like":   "regexp_matches({all})",

		"doy":             "dayofyear({0})",
		"dow":             "dayofweek({0})",
		"unix":            "epoch({0})",
		"seconds between": "epoch({0} - {1})",
		"to_date":         "strptime({all})::date",
		"to_timestamp":    "strptime({all})",
		"to_char":         "strftime({all})",
		"to_char:date":    "strftime({all})",

		"median":          "median({0}::double){rows}", // of decimals, it would be cut to their scale
		"percentile_cont": "quantile_cont({0}::double, {1}){rows}",
	})
	return d
}

// mirrored gives, for each comparison, the one that means the same with its sides swapped.
var mirrored = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// withFittingConstant compares an exact number only with a constant that its own type can hold.
// DuckDB would cast both to a type for both, and fail if that needs more than 38 digits.
func withFittingConstant(e *bind.Expr) *bind.Expr {
	if mirrored[e.Op] == "" {
		return e
	}
	op, x, constant := e.Op, e.Args[0], e.Args[1]
	if x.Op == bind.OpLiteral {
		op, x, constant = mirrored[op], constant, x
	}
	isExact := func(e *bind.Expr) bool { return e.Type == table.Int || e.Type == table.Decimal }
	if !isExact(x) || !isExact(constant) || constant.Op != bind.OpLiteral || x.Scale() == catalog.AnyScale {
		return e
	}
	always := func(holds bool) *bind.Expr { return respelt(e, map[bool]string{true: "=", false: "<>"}[holds], x, x) } // NULL stays NULL
	value, scale := decimal.RequireFromString(constant.Value), int32(x.Scale())
	fitted := value.RoundFloor(scale)
	if op == "<" || op == ">=" {
		fitted = value.RoundCeil(scale)
	}
	switch {
	case fitted.Abs().GreaterThanOrEqual(decimal.New(1, 38-scale)):
		return always(op == "<>" || op != "=" && (op[0] == '<') == value.IsPositive())
	case constant.Scale() <= x.Scale():
		return e
	case !fitted.Equal(value) && (op == "=" || op == "<>"):
		return always(op == "<>")
	}
	return respelt(e, op, x, literal(table.Decimal, fitted.String()))
}
