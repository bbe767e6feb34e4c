package dialect

import "strings"

// DuckDB returns the dialect of DuckDB, which descends from PostgreSQL's.
func DuckDB() *Dialect {
	d := Postgres()
	d.Name = "DuckDB"
	d.quote = doubleQuotes
	d.nullsFirstInDesc = false
	d.formatText = func(text string) string { return strings.ReplaceAll(text, "%", "%%") }
	d.formats = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d", "DDD": "%j", "HH24": "%H", "MI": "%M", "SS": "%S",
		"IYYY": "%G", "IW": "%V", "ID": "%u", "Month": "%B", "Mon": "%b", "Day": "%A", "Dy": "%a",
	}
	d.reserve(`anti asof at by columns describe generated glob lambda map pivot pivot_longer pivot_wider positional
		qualify semi show struct summarize try_cast unpack unpivot`)

	d.define(product, map[string]string{"/": "{0} / {1}"})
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
