package dialect

import (
	"strings"
)

// ClickHouse returns the dialect of ClickHouse, under the settings that its driver sends.
//
// ClickHouse lets integers and wide decimals wrap round, so exact numbers are computed in 256
// bits and products are checked to fit in 128. A timestamp is a DateTime64 in UTC that
// shows the wall clock, which keeps the server's own zone out of every computation.
func ClickHouse() *Dialect {
	d := likePostgres()
	d.Name = "ClickHouse"
	d.quote = func(text string) string { return doubleQuotes(doubleBackslashes(text)) }
	d.recast, d.reshape = clickhouseExpr, clickhouseQuery
	d.nullsFirstInDesc, d.asciiNames, d.nameEscapes = false, true, true
	d.formatText = DuckDB().formatText
	d.formats = map[string]string{
		"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d", "DDD": "%j", "HH24": "%H", "MI": "%i", "SS": "%S",
		"IYYY": "%G", "IW": "%V", "ID": "%u", "Month": "%M", "Mon": "%b", "Day": "%W", "Dy": "%a",
	}
	d.reserve(`anti apply asof between by columns cube div exists final format global inf infinity interval mod nan paste
		prewhere qualify recursive regexp rollup sample semi settings top totals values view`)

	// Values.
	const timestamp, strictDate = "toDateTime64({0}, 6, 'UTC')", "toDate32(parseDateTime64InJodaSyntax(left({0}, 10), 'yyyy-MM-dd', 'UTC'))"
	for name, native := range map[string]string{
		"bool": "Bool", "int": "Int64", "float": "Float64", "text": "String", "date": "Date32", "timestamp": "DateTime64(6, 'UTC')",
	} {
		d.define(atom, map[string]string{"to " + name + ":": "CAST(NULL AS Nullable(" + native + "))"})
	}
	d.define(atom, map[string]string{
		"itself": "{0}", "digits": "{value}", "nullable": "toNullable({0})", "wide": "toInt256({0})", "native": "toInt64({0})", "rescale": "toDecimal256({0}, {1})",
		"literal:float": "toFloat64({text})", "wide literal": "toInt256({text})", "decimal literal": "toDecimal128({0}, {1})",
		"literal:date": "toDate32({text})", "literal:timestamp": "toDateTime64({text}, 6, 'UTC')",
		"literal:instant": "parseDateTime64BestEffort({text}, 6, 'UTC')",
		"to bool":         "toBool({0})", "from bool": "toUInt8({0})",
		"to int": "accurateCast(toInt256(round({0})), 'Int64')", "to int:int": "{0}", "to int:text": "accurateCast(toInt256({0}), 'Int64')",
		"to small": "accurateCast(toInt256({0}), 'Int32')",
		"to float": "toFloat64({0})", "from single": "toFloat64(toString({0}))",
		"to decimal":  "toDecimal256(round(toDecimal256({0}, {2} + 1), {2}), {2})",
		"to decimal:": "CAST(NULL AS Nullable(Decimal256({2})))",
		"from float":  "toDecimal256(printf('%.15g', {0}), 15)",
		"to text":     "toString({0})", "to text:bool": "toString(toBool({0}))", "to text:decimal": "toDecimalString({0}, {1})",
		"to text:timestamp": `replaceRegexpOne(toString({0}), '\\.?0+$', '')`, "float to text": "toString({0})",
		"to date": "toDate32({0})", "to date:text": strictDate,
		"to timestamp": timestamp, "to timestamp:text": "if(isNull(" + strictDate + "), NULL, " + timestamp + ")",
	})

	// Conditions and numbers.
	for _, op := range []string{"not in", "not in query", "not is distinct from"} { // NOT must meet the recast form
		delete(d.templates, op)
	}
	d.define(comparison, map[string]string{
		"among": "{0} IN {query}", "like backslash": "{0} LIKE {1}",
		"ilike": "lowerUTF8({0}) LIKE lowerUTF8({1})", "not ilike": "lowerUTF8({0}) NOT LIKE lowerUTF8({1})",
		"ilike backslash": "lowerUTF8({0}) LIKE lowerUTF8({1})",
	})
	d.each(atom, "$", "toInt256($({0}))", "floor ceil")
	d.define(atom, map[string]string{
		"in query":  "CASE WHEN {0} IN {query} THEN true WHEN {1} + isNull({0}) > 0 THEN NULL ELSE false END",
		"exists":    "(EXISTS {query})",
		"checked *": "accurateCast({0} * {1}, 'Int128')", "checked *:decimal": "toDecimal128({0} * {1}, {2})",
		"abs:int": "toInt256(abs({0}))", "count query": "ifNull({query}, 0)",
		"round": "toDecimal256(round({0}, {1}), {2})",
	})

	// Text. The plain functions count bytes.
	d.each(atom, "$", "$UTF8({all})", "length lower upper left right")
	d.each(atom, "$ any", "$UTF8({all})", "left right")
	for op, native := range map[string]string{
		"strpos": "positionUTF8", "substr": "substringUTF8", "lpad": "leftPadUTF8", "rpad": "rightPadUTF8",
		"trim": "trimBoth", "ltrim": "trimLeft", "rtrim": "trimRight", "replace": "replaceAll", "replace any": "replaceAll",
		"regexp_like": "match", "regexp_extract": "regexpExtract", "replace first": "replaceRegexpOne", "replace all": "replaceRegexpAll",
	} {
		d.define(atom, map[string]string{op: native + "({all})"})
	}
	const run = `'[\\x00', regexpQuoteMeta({1}), ']+'`
	d.define(atom, map[string]string{
		"substr rest":      "substringUTF8({0}, if({1} = 0, 1, {1}))",
		"substr any":       "substringUTF8({0}, if({1} = 0, 1, {1}), {2} - ({1} = 0 AND {2} > 0))",
		"split_part":       "if(isNull({0}), NULL, splitByString({1}, assumeNotNull({0}))[{2}])",
		"ltrim any":        "replaceRegexpOne({0}, concat('^', " + run + "), '')",
		"rtrim any":        "replaceRegexpOne({0}, concat(" + run + ", '$'), '')",
		"trim any":         "replaceRegexpAll({0}, concat('^', " + run + ", '|', " + run + ", '$'), '')",
		"needless escapes": `replaceRegexpAll({0}, '(\\\\[\\\\%_])|\\\\', '\\1')`,
	})

	// Dates. An age is its whole months; a month is counted as 32 days, so that the days can only borrow one.
	for op, native := range map[string]string{
		"year": "Year", "isoyear": "ISOYear", "quarter": "Quarter", "month": "Month", "week": "ISOWeek", "day": "DayOfMonth",
		"doy": "DayOfYear", "isodow": "DayOfWeek", "hour": "Hour", "minute": "Minute", "second": "Second",
	} {
		d.define(atom, map[string]string{op: "to" + native + "({0})"})
	}
	for unit := range strings.FieldsSeq("Year Quarter Month Week Day Hour Minute Second") {
		op, start := strings.ToLower(unit), strings.Replace("toStartOf"+unit, "StartOfWeek", "Monday", 1)
		d.define(atom, map[string]string{
			"trunc " + op: "toDateTime64(" + start + "({0}), 6, 'UTC')", "trunc date " + op: start + "(toDate32({0}))",
			"+ interval " + op: "add" + unit + "s({0}, {1})", "- interval " + op: "subtract" + unit + "s({0}, {1})",
		})
	}
	d.define(product, map[string]string{
		"dow": "toDayOfWeek({0}) % 7", "month:age": "{0} % 12",
		"unix": "toUnixTimestamp64Micro(toDateTime64({0}, 6)) / 1e6", "seconds between": "dateDiff('microsecond', {1}, {0}) / 1e6",
	})
	d.define(atom, map[string]string{
		"+ days": "addDays(toDate32({0}), {1})", "- days": "subtractDays(toDate32({0}), {1})", "days between": "dateDiff('day', {1}, {0}, 'UTC')",
		"wall clock": "addSeconds(toTimeZone(toDateTime64({0}, 6), 'UTC'), timeZoneOffset(toTimeZone({0}, {1})))",
		"instant":    "toDateTime64(toString({0}), 6, {1})",
		"from unix":  "fromUnixTimestamp64Micro(accurateCast(round(toFloat64({0}) * 1e6), 'Int64'))",
		"whole days": "toInt64({0} / 86400)", "year:age": "intDiv({0}, 12)",
		"age": "intDiv(dateDiff('month', {1}, {0}) * 2764800000000 + dateDiff('microsecond', toDateTime64(toStartOfMonth({0}), 6, 'UTC'), {0})" +
			" - dateDiff('microsecond', toDateTime64(toStartOfMonth({1}), 6, 'UTC'), {1}), 2764800000000)",
		"make_date":    "toDate32(parseDateTime64InJodaSyntax(concat({0}, '-', {1}, '-', {2}), 'yyyy-MM-dd', 'UTC'))",
		"to_date":      "toDate32(parseDateTime64InJodaSyntax({0}, {1}, 'UTC'))",
		"to_timestamp": "toDateTime64(parseDateTime64InJodaSyntax({0}, {1}, 'UTC'), 6, 'UTC')",
		"to_char":      "formatDateTime({0}, {1}, 'UTC')", "to_char:date": "formatDateTime({0}, {1}, 'UTC')",
	})

	// Aggregates. Of no rows they give NULL, not zero, only if their argument could be NULL.
	d.each(atom, "$", "$({distinct}toNullable({0})){rows}", "sum min max")
	d.each(atom, "$:bool", "$(toNullable({0})){rows}", "min max")
	d.each(atom, "$", "$(toNullable({0})) RESPECT NULLS{rows}", "first_value last_value")
	d.define(atom, map[string]string{
		"avg":             "avg({distinct}toNullable(toFloat64({0}))){rows}",
		"stddev_samp":     "ifNotFinite(stddevSampStable({distinct}toNullable(toFloat64({0}))){rows}, NULL)",
		"percentile_cont": "quantileExactInclusive({1})(toNullable(toFloat64({0})))",
		"only":            "if(throwIf(count(*) > 1, 'a subquery used as a value has several rows') = 0, any(toNullable({0})), NULL)",
		"median":          "quantileExactInclusive(0.5)(toNullable(toFloat64({0})))",
	})
	return d
}

func doubleBackslashes(text string) string { return strings.ReplaceAll(text, `\`, `\\`) }
