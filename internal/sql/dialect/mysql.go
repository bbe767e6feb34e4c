package dialect

import "strings"

// MySQL returns the dialect that MySQL and MariaDB share. It needs the session that
// their driver sets up: in UTC, with backslash escapes and a binary collation for constants.
func MySQL() *Dialect {
	d := portable("MySQL or MariaDB")
	d.quote = func(text string) string { return doubleQuotes(strings.ReplaceAll(text, `\`, `\\`)) }
	d.quotesAll = true // the reserved words differ from one version to the next
	d.recast, d.reshape = mysqlExpr, mysqlQuery
	d.formats = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d", "DDD": "%j", "HH24": "%H", "MI": "%i", "SS": "%s",
		"IYYY": "%x", "IW": "%v", "Month": "%M", "Mon": "%b", "Day": "%W", "Dy": "%a",
	}

	// Values.
	d.each(atom, "literal:$", "^ {text}", "date timestamp")
	d.each(atom, "to text:$", "concat({0})", "int decimal date") // unlike a cast, it yields to the collation of a column
	d.define(atom, map[string]string{
		"unless zero date": "CASE WHEN {0} >= DATE '0001-01-01' THEN {0} END",
		"literal:float":    "CAST({text} AS double)", "to int": "CAST({0} AS signed)", "to small": "{0}", "to float": "CAST({0} AS double)",
		"to decimal": "CAST({0} AS decimal({1}, {2}))", "to date": "CAST({0} AS date)", "to timestamp": "CAST({0} AS datetime(6))",
		"to text": "CAST({0} AS char)", "float to text": "concat({0})", "from single": "CAST(CAST({0} AS char) AS double)",
		"to text:timestamp": "trim(TRAILING '.' FROM trim(TRAILING '0' FROM date_format({0}, '%Y-%m-%d %H:%i:%s.%f')))",
		"from float":        "round(CAST({0} AS decimal(65, 30)), 14 - floor(log10(greatest(abs({0}), 1e-15))))",
	})
	d.define(comparison, map[string]string{"always": "0 < 1 /*M! + rand() */", "to bool:bool": "{0} <> 0", "not is distinct from": "{0} <=> {1}"})
	d.define(negation, map[string]string{"is distinct from": "NOT (({0}) <=> ({1}))"})

	// Numbers.
	d.each(atom, "$", "$({all})", "greatest least round floor ceil")
	d.each(atom, "$", "CAST($({all}){rows} AS signed)", "row_number rank dense_rank ntile")
	d.each(atom, "$", "$({distinct}CAST({0} AS double)){rows}", "avg stddev_samp")
	d.define(product, map[string]string{"%": "{0} % {1}", "/": "CAST({0} AS double) / {1}"})

	// Text. The cast gives it the binary collation, in which case counts.
	d.each(atom, "$", "$({all})", "lower upper left right substr lpad rpad")
	d.define(comparison, map[string]string{
		"like": "CAST({0} AS char) LIKE {1}", "like escape": "CAST({0} AS char) LIKE {1} ESCAPE {2}",
		"ilike": "lower(CAST({0} AS char)) LIKE lower({1})", "ilike escape": "lower(CAST({0} AS char)) LIKE lower({1}) ESCAPE {2}",
		"regexp_like": "CAST({0} AS char) REGEXP CAST({1} AS char)",
	})
	d.define(atom, map[string]string{
		"||": "concat({all})", "concat": "concat_ws('', {all})", "length": "char_length({0})", "strpos": "instr(CAST({0} AS char), CAST({1} AS char))",
		"trim": "trim(BOTH {1} FROM {0})", "ltrim": "trim(LEADING {1} FROM {0})", "rtrim": "trim(TRAILING {1} FROM {0})",
		"replace longer": "replace({0}, {1}, coalesce({2}, concat({2}, ' ')))",
		"left or drop":   "left({0}, if({1} < 0, char_length({0}) + {1}, {1}))", "right or drop": "right({0}, if({1} < 0, char_length({0}) + {1}, {1}))",
		"substr from 0": "substr({0}, greatest({1}, 1))", "substr from 0 for": "substr({0}, greatest({1}, 1), {2} - ({1} = 0))",
		"split_part":     "substring_index(substr({0}, char_length(substring_index({0}, {1}, {2} - 1)) + ({2} > 1) * char_length({1}) + 1), {1}, 1)",
		"regexp_extract": "regexp_substr(CAST({0} AS char), {1})", "replace all": "regexp_replace(CAST({0} AS char), {1}, {2})",
		"replace first": "insert({0}, regexp_instr(CAST({0} AS char), {1}), char_length(regexp_substr(CAST({0} AS char), {1})), {2})",
	})

	// Dates. An instant is a time in UTC.
	d.each(atom, "$", "$({0})", "year quarter month day hour minute second")
	d.each(atom, "interval $", "{value} ^", "year month day hour minute second")
	for unit, start := range map[string]string{
		"year": "makedate(year({0}), 1)", "quarter": "makedate(year({0}), 1) + INTERVAL quarter({0}) - 1 QUARTER",
		"month": "date_format({0}, '%Y-%m-01')", "week": "date({0}) - INTERVAL weekday({0}) DAY", "day": "date({0})",
		"hour": "date_format({0}, '%Y-%m-%d %H:00:00')", "minute": "date_format({0}, '%Y-%m-%d %H:%i:00')", "second": "date_format({0}, '%Y-%m-%d %H:%i:%s')",
	} {
		d.define(atom, map[string]string{"trunc " + unit: "CAST(" + start + " AS datetime)", "trunc date " + unit: "CAST(" + start + " AS date)"})
	}
	d.define(sum, map[string]string{"dow": "dayofweek({0}) - 1", "isodow": "weekday({0}) + 1"})
	d.define(product, map[string]string{
		"isoyear": "yearweek({0}, 3) DIV 100", "year:age": "{0} DIV 12", "month:age": "{0} % 12",
		"seconds between": "timestampdiff(MICROSECOND, {1}, {0}) / 1e6", "unix": "timestampdiff(MICROSECOND, DATE '1970-01-01', {0}) / 1e6",
	})
	d.define(atom, map[string]string{
		"week": "week({0}, 3)", "doy": "dayofyear({0})", "days between": "datediff({all})", "age": "timestampdiff(MONTH, {1}, {0})",
		"+ days": "date_add({0}, INTERVAL {1} DAY)", "- days": "date_sub({0}, INTERVAL {1} DAY)",
		"+ interval": "date_add({0}, INTERVAL {1})", "- interval": "date_sub({0}, INTERVAL {1})",
		"whole days":   "CAST(truncate({0} / 86400, 0) AS signed)",
		"make_date":    "CAST(concat(lpad({0}, greatest(length({0}), 4), '0'), '-', {1}, '-', {2}) AS date)",
		"from unix":    "timestampadd(MICROSECOND, round({0} * 1000000.0), TIMESTAMP '1970-01-01 00:00:00')",
		"to_date":      "CAST(CAST(str_to_date({all}) AS char) AS date)", // without the text, MariaDB takes 30 February
		"to_timestamp": "CAST(CAST(str_to_date({all}) AS char) AS datetime)", "to_char": "date_format({all})",
		"+ seconds": "timestampadd(SECOND, {1}, {0})", "nth": "CAST(elt({0} + 1, {rest}) AS signed)", "passed": "interval(timestampdiff(SECOND, DATE '1970-01-01', {0}), {rest})",
	})
	return d
}
