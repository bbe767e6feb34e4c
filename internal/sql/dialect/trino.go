package dialect

import (
	"regexp"
	"strconv"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// Trino returns the dialect of Trino. It shares the standard parts of PostgreSQL's.
func Trino() *Dialect {
	d := likePostgres()
	d.Name = "Trino"
	d.quote, d.recast = doubleQuotes, trinoRecast
	d.nullsFirstInDesc, d.asciiNames, d.offsetFirst = false, true, true
	d.formatText = func(text string) string { return strings.ReplaceAll(text, "%", "%%") }
	d.formats = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d", "DDD": "%j", "HH24": "%H", "MI": "%i", "SS": "%s",
		"IYYY": "%x", "IW": "%v", "Month": "%M", "Mon": "%b", "Day": "%W", "Dy": "%a",
	}
	d.reserve(`alter between by cube current_path deallocate delete describe drop escape execute exists extract grouping insert
		json_array json_exists json_object json_query json_table json_value listagg normalize prepare recursive rollup skip
		trim uescape unnest values`)

	// Values. format() writes the word null for NULL.
	d.define(atom, map[string]string{
		"literal:float": "DOUBLE {text}", "literal:instant": "TIMESTAMP {text}", "wide literal": "DECIMAL {text}",
		"to bool": "CAST({0} AS boolean)", "to int": "CAST({0} AS bigint)", "to small": "CAST({0} AS integer)",
		"to float": "CAST({0} AS double)", "to decimal": "CAST({0} AS decimal({1}, {2}))", "rescale": "CAST({0} AS decimal(38, {1}))",
		"to date": "CAST({0} AS date)", "to timestamp": "CAST({0} AS timestamp(6))",
		"to text": "CAST({0} AS varchar)", "unpadded": "rtrim(CAST({0} AS varchar), ' ')",
		"to text:timestamp": `regexp_replace(CAST(CAST({0} AS timestamp(6)) AS varchar), '\.?0+$')`,
		"from bool":         "CAST({0} AS integer)",
		"from float":        "CAST(nullif(format('%.15g', {0}), 'null') AS decimal(38, 15))",
		"from single":       "CAST(nullif(format('%s', {0}), 'null') AS double)",
		"float to text": `transform(ARRAY[{0}], v -> IF(v = 0 OR abs(v) >= 1e-4 AND abs(v) < 1e15, ` +
			`regexp_replace(CAST(CAST(v AS decimal(38, 21)) AS varchar), '\.?0+$'), ` +
			`regexp_replace(CAST(v AS varchar), '(?:\.0)?E(.+)', m -> format('e%+03d', CAST(m[1] AS integer)))))[1]`,
	})

	// Conditions and numbers. Trino's own greatest and least give NULL for any NULL.
	d.define(comparison, map[string]string{
		"ilike": "lower({0}) LIKE lower({1})", "not ilike": "lower({0}) NOT LIKE lower({1})",
		"like backslash": `{0} LIKE {1} ESCAPE '\'`, "ilike backslash": `lower({0}) LIKE lower({1}) ESCAPE '\'`,
	})
	d.define(product, map[string]string{"/": "CAST({0} AS double) / {1}"})
	d.define(atom, map[string]string{
		"greatest": "array_max(filter(ARRAY[{all}], v -> v IS NOT NULL))",
		"least":    "array_min(filter(ARRAY[{all}], v -> v IS NOT NULL))",
		"round":    "CAST(round({0}, {1}) AS decimal(38, {2}))",
	})

	// Text.
	d.each(atom, "$", "$({all})", "trim regexp_like regexp_extract")
	d.define(atom, map[string]string{
		"concat":           "concat_ws('', {all})",
		"left":             "substr({0}, 1, {1})",
		"left any":         "substr({0}, 1, IF({1} < 0, length({0}), 0) + {1})",
		"right":            "reverse(substr(reverse({0}), 1, {1}))",
		"right any":        "reverse(substr(reverse({0}), 1, IF({1} < 0, length({0}), 0) + {1}))",
		"substr rest":      "substr({0}, greatest({1}, 1))",
		"substr any":       "substr({0}, greatest({1}, 1), {2} - IF({1} = 0, 1, 0))",
		"replace any":      "replace({0}, {1}, substr({2}, 1, IF({1} = '', 0, 2147483647)))",
		"split_part":       "coalesce(split_part({all}), substr({0}, 1, 0))",
		"split_part any":   "coalesce(IF({1} = '', IF({2} = 1, {0}), split_part({all})), substr({0} || {1}, 1, 0))",
		"needless escapes": `regexp_replace({0}, '(\\[\\%_])|\\', '$1')`,
		"replace all":      "regexp_replace({all})",
		"replace first":    `regexp_replace({0}, '\A((?s:.*?))(' || {1} || ')', '$1' || {2})`,
	})

	// Dates. An age is its whole months; a month is counted as 32 days, so that the days can only borrow one.
	d.each(sum, "$ interval:date", "CAST({0} AS timestamp(6)) $ {1}", "+ -")
	d.each(atom, "$", "$({0})", "year quarter month week day doy hour minute second")
	d.each(atom, "trunc date $", "date_trunc('$', {0})", "year quarter month week")
	d.define(product, map[string]string{
		"dow": "day_of_week({0}) % 7", "year:age": "{0} / 12", "month:age": "{0} % 12",
		"age": "(((year({0}) - year({1})) * 12 + month({0}) - month({1})) * 2764800000" +
			" + date_diff('millisecond', date_trunc('month', {0}), {0}) - date_diff('millisecond', date_trunc('month', {1}), {1})) / 2764800000",
	})
	d.define(atom, map[string]string{
		"+ days": "date_add('day', {1}, {0})", "- days": "date_add('day', -{1}, {0})", "days between": "date_diff('day', {1}, {0})",
		"isoyear": "year_of_week({0})", "isodow": "day_of_week({0})",
		"wall clock": "CAST(at_timezone({all}) AS timestamp(6))", "instant": "with_timezone({all})",
		"unix":      "to_unixtime({0})",
		"from unix": "from_unixtime_nanos(CAST({0} AS decimal(24, 6)) * 1000000000)",
		"seconds between": "CAST(CAST(to_unixtime(with_timezone({0}, 'UTC')) AS decimal(18, 6))" +
			" - CAST(to_unixtime(with_timezone({1}, 'UTC')) AS decimal(18, 6)) AS double)",
		"whole days":   "CAST(truncate({0} / 86400) AS bigint)",
		"make_date":    "date(CAST({0} AS varchar) || '-' || CAST({1} AS varchar) || '-' || CAST({2} AS varchar))",
		"to_date":      "date(date_parse({all}))",
		"to_timestamp": "date_parse({all})",
		"to_char":      "date_format({all})", "to_char:date": "date_format({all})",
	})

	// Aggregates. The average of decimals would keep their scale, and approx_percentile is not exact.
	d.each(atom, "$", "$({distinct}CAST({0} AS double)){rows}", "avg stddev_samp")
	d.define(atom, map[string]string{
		"count computed": "count(DISTINCT IF(random() < 1, {0})){rows}",
		"sum:int":        "sum({distinct}CAST({0} AS decimal(38, 0))){rows}",
		"percentile_cont": "transform(ARRAY[array_sort(filter(array_agg(CAST({0} AS double)){rows}, v -> v IS NOT NULL))], " +
			"v -> transform(ARRAY[CAST({1} AS double) * (nullif(cardinality(v), 0) - 1) + 1], " +
			"i -> v[CAST(floor(i) AS bigint)] + (i - floor(i)) * (v[CAST(ceil(i) AS bigint)] - v[CAST(floor(i) AS bigint)]))[1])[1]",
	})
	return d
}

func trinoRecast(e *bind.Expr) *bind.Expr {
	if e.Filter != nil && e.Over != nil {
		return filterAsCase(e)
	}
	switch e.Op {
	case bind.OpLiteral:
		return withWideLiteral(e)
	case "to text":
		if c := e.Args[0]; c.Op == bind.OpColumn && c.Relation.Columns[c.Column].Form == catalog.Padded {
			return renamed(e, "unpadded")
		}
	case "round":
		return respelt(e, e.Op, e.Args[0], e.Args[1], intConstant(e.Scale()))
	case "like escape", "ilike escape":
		return withBackslashes(e)
	case "count": // Trino 434 counts every row for count(DISTINCT x) once it finds that x is a constant
		if e.Distinct && storedColumn(e.Args[0]) == nil {
			return renamed(e, "count computed")
		}
	case "median":
		return respelt(e, "percentile_cont", e.Args[0], literal(table.Decimal, "0.5"))
	case "to_char":
		return withDayApart(e)
	case "regexp_replace":
		return trinoRegexpReplace(e)
	}
	return withEdgeCases(e)
}

// trinoRegexpReplace replaces only the first match by anchoring the pattern behind two more groups.
func trinoRegexpReplace(e *bind.Expr) *bind.Expr {
	pattern, global := regexpFlags(e)
	op, added := "replace first", 2
	if global {
		op, added = "replace all", 0
	}
	if e.Args[2].Op != bind.OpLiteral {
		return renamed(e, "regexp_replace with a replacement that is not a constant")
	}
	if refers, _ := regexp.MatchString(`\\[1-9]`, e.Args[1].Value); refers && !global {
		return renamed(e, "regexp_replace with a back reference and no flag g")
	}
	group := func(n int) string { return "$" + strconv.Itoa(n+added) }
	escapes := []string{`\`, `\\`, "$", `\$`}
	for digit := range 10 { // or it would lengthen the number of a group before it
		escapes = append(escapes, strconv.Itoa(digit), `\`+strconv.Itoa(digit))
	}
	return respelt(e, op, e.Args[0], pattern, textConstant(replacement(e.Args[2].Value, group, strings.NewReplacer(escapes...))))
}
