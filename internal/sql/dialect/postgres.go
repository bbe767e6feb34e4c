package dialect

import (
	"strings"
	"unicode"
)

// Postgres returns the dialect of PostgreSQL.
func Postgres() *Dialect {
	d := likePostgres()
	d.reshape = withExtremesSorted
	return d
}

// likePostgres returns PostgreSQL's spellings, from which other dialects start.
func likePostgres() *Dialect {
	d := &Dialect{
		Name:             "PostgreSQL",
		templates:        map[string]template{},
		reserved:         map[string]bool{},
		quote:            postgresQuote,
		formatText:       postgresFormatText,
		nullsFirstInDesc: true,
		formats: map[string]string{
			"YYYY": "YYYY", "YY": "YY", "MM": "MM", "DD": "DD", "DDD": "DDD", "HH24": "HH24", "MI": "MI", "SS": "SS",
			"IYYY": "IYYY", "IW": "IW", "ID": "ID", "Month": "FMMonth", "Mon": "Mon", "Day": "FMDay", "Dy": "Dy",
		},
	}
	d.reserve(`all analyse analyze and any array as asc asymmetric authorization binary both case cast check collate
		collation column concurrently constraint create cross current_catalog current_date current_role current_schema
		current_time current_timestamp current_user default deferrable desc distinct do else end except false fetch for
		foreign freeze from full grant group having ilike in initially inner intersect into is isnull join lateral leading
		left like limit localtime localtimestamp natural not notnull null offset on only or order outer overlaps placing
		primary references returning right select session_user similar some symmetric system_user table tablesample then
		to trailing true union unique user using variadic verbose when where window with`)

	// Values.
	d.each(atom, "literal:$", "{value}", "bool int decimal duration")
	d.each(atom, "literal:$", "^ {text}", "date timestamp")
	d.each(atom, "interval $", "INTERVAL {text} ^", "year month day hour minute second")
	d.each(atom, "to $", "{0}::$", "text date timestamp")
	d.define(atom, map[string]string{
		"null": "NULL", "literal:text": "{text}", "literal:float": "{value}::float8", "literal:instant": "TIMESTAMPTZ {text}",
		"to bool": "{0}::boolean", "to int": "{0}::bigint", "to small": "{0}::integer", "to float": "{0}::float8",
		"to decimal": "{0}::numeric({1}, {2})", "rescale": "{0}",
		"from bool": "{0}::integer", "from float": "{0}::numeric", "from single": "{0}::text::float8", "float to text": "{0}::text",
		"subquery": "{query}", "exists": "EXISTS {query}",
	})

	// No condition can be moved under a LIMIT, even one that is never reached.
	d.define(atom, map[string]string{fence: "LIMIT 9223372036854775807"})

	// Conditions.
	d.define(negation, map[string]string{"not": "NOT {0}"})
	d.each(comparison, "$", "{0} $ {1}", "= <> < <= > >=")
	d.each(comparison, "$", "{0} ^ {1}", "like ilike")
	d.each(comparison, "not $", "{0} NOT ^ {1}", "like ilike")
	d.each(comparison, "$ escape", "{0} ^ {1} ESCAPE {2}", "like ilike")
	d.define(comparison, map[string]string{
		"is null": "{0} IS NULL", "not is null": "{0} IS NOT NULL",
		"is distinct from": "{0} IS DISTINCT FROM {1}", "not is distinct from": "{0} IS NOT DISTINCT FROM {1}",
		"in": "{0} IN ({rest})", "not in": "{0} NOT IN ({rest})",
		"in query": "{0} IN {query}", "not in query": "{0} NOT IN {query}",
	})
	d.each(atom, "$", "$({all})", "coalesce nullif greatest least")

	// Numbers.
	d.each(sum, "$", "{0} $ {1}", "+ -")
	d.define(product, map[string]string{"*": "{0} * {1}", "%": "{0} % {1}", "/": "{0}::float8 / {1}", "/:float": "{0} / {1}"})
	d.define(prefix, map[string]string{"neg": "-{0}"})
	d.each(atom, "$", "$({all})", "abs round floor ceil sqrt power")

	// Text.
	d.define(concatenation, map[string]string{"||": "{0} || {1}", "regexp_like": "{0} ~ {1}"})
	d.each(atom, "$", "$({all})", "concat lower upper replace length strpos ltrim rtrim left right substr lpad rpad split_part regexp_replace")
	d.define(atom, map[string]string{
		"trim":           "btrim({all})",
		"regexp_extract": "(regexp_match({0}, '(' || {1} || ')'))[{2} + 1]",
	})

	// Dates. Given a date, date_trunc and to_char would go through the session's time zone.
	d.each(sum, "$ days", "{0} $ {1}", "+ -")
	d.each(sum, "$ interval", "{0} $ {1}", "+ -")
	d.define(sum, map[string]string{"days between": "{0} - {1}"})
	d.define(product, map[string]string{"times interval": "{0} * {1}"})
	d.define(concatenation, map[string]string{"wall clock": "{0} AT TIME ZONE {1}", "instant": "{0} AT TIME ZONE {1}"})
	d.each(atom, "$", "extract($ FROM {0})::bigint", "year isoyear quarter month week day doy dow isodow hour minute")
	d.each(atom, "trunc $", "date_trunc('$', {0})", "year quarter month week day hour minute second")
	d.each(atom, "trunc date $", "date_trunc('$', {0}::timestamp)::date", "year quarter month week")
	d.each(atom, "$", "$({all})", "age make_date to_date to_char")
	d.define(atom, map[string]string{
		"second":          "floor(extract(second FROM {0}))::bigint",
		"unix":            "extract(epoch FROM {0})::float8",
		"from unix":       "to_timestamp({0})",
		"seconds between": "extract(epoch FROM {0} - {1})::float8",
		"whole days":      "trunc({0} / 86400)::bigint",
		"to_timestamp":    "to_timestamp({all})::timestamp",
		"to_char:date":    "to_char({0}::timestamp, {1})",
	})

	// Aggregates and window functions.
	d.each(atom, "$", "$({distinct}{all}){rows}", "count sum min max row_number rank dense_rank ntile lag lead first_value last_value")
	d.each(atom, "$", "$({distinct}{0}){rows}::float8", "avg stddev_samp")
	d.define(atom, map[string]string{
		"count rows": "count(*){rows}",
		"min:bool":   "bool_and({0}){rows}", "max:bool": "bool_or({0}){rows}",
		"median":          "percentile_cont(0.5) WITHIN GROUP (ORDER BY {0}){rows}",
		"percentile_cont": "percentile_cont({1}) WITHIN GROUP (ORDER BY {0}){rows}",
	})
	return d
}

// postgresQuote writes a literal that means the same whatever standard_conforming_strings is.
func postgresQuote(text string) string {
	if strings.Contains(text, `\`) {
		return "E" + doubleQuotes(strings.ReplaceAll(text, `\`, `\\`))
	}
	return doubleQuotes(text)
}

func postgresFormatText(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Digit) }) {
		return `"` + text + `"`
	}
	return text
}
