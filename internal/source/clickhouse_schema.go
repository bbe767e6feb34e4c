package source

import (
	"regexp"

	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

// clickhouseFamily finds the name of a type inside those that only wrap it.
const clickhouseFamily = `^(?:LowCardinality\(|Nullable\(|SimpleAggregateFunction\(\w+, )*(\w+)`

// clickhouseSchema lists the URL's database. It has no keys: a primary key in ClickHouse is only an order.
var clickhouseSchema = schemaQuery{
	sql: `
SELECT NULL, c.database, false, c.table, if(t.engine LIKE '%View', 'view', 'table'),
  c.type, extract(c.type, $re$` + clickhouseFamily + `$re$), toBool(c.type LIKE '%Nullable(%'),
  toInt32OrNull(extract(c.type, 'Decimal[(][0-9]+, ([0-9]+)')), c.name, NULL
FROM system.columns AS c JOIN (SELECT name, engine FROM system.tables WHERE database = currentDatabase()) AS t ON t.name = c.table
WHERE c.database = currentDatabase() AND NOT startsWith(c.table, '.inner') AND c.default_kind <> 'EPHEMERAL'
ORDER BY c.table, c.position`,
	remarks: `
SELECT database, name, CAST(NULL AS Nullable(String)) AS part, comment, NULL AS foreign_key FROM system.tables WHERE database = currentDatabase() AND comment <> ''
UNION ALL
SELECT database, table, toNullable(name) AS part, comment, NULL AS foreign_key FROM system.columns WHERE database = currentDatabase() AND comment <> ''`,
	types: map[string]storage{
		"Bool": {Type: table.Bool},
		"Int8": {Type: table.Int}, "Int16": {Type: table.Int}, "Int32": {Type: table.Int}, "Int64": {Type: table.Int},
		"UInt8": {Type: table.Int}, "UInt16": {Type: table.Int}, "UInt32": {Type: table.Int}, "UInt64": {Type: table.Int},
		"Int128": {Type: table.Int}, "UInt128": {Type: table.Int}, "Int256": {Type: table.Int},
		"Decimal": {Type: table.Decimal},
		"Float32": {table.Float, catalog.Single}, "Float64": {Type: table.Float},
		"String": {Type: table.Text}, "UUID": {table.Text, catalog.UUID}, "FixedString": {table.Text, catalog.Converted},
		"Enum8": {table.Text, catalog.Converted}, "Enum16": {table.Text, catalog.Converted},
		"IPv4": {table.Text, catalog.Converted}, "IPv6": {table.Text, catalog.Converted},
		"Date": {Type: table.Date}, "Date32": {Type: table.Date},
		"DateTime": {table.Timestamp, catalog.Instant}, "DateTime64": {table.Timestamp, catalog.Instant},
	},
}

var clickhouseType = regexp.MustCompile(clickhouseFamily)

// clickhouseResult gives the type of a result column. Any that is not listed is text.
func clickhouseResult(native string) table.Type {
	if match := clickhouseType.FindStringSubmatch(native); match != nil && clickhouseSchema.types[match[1]].Type != "" {
		return clickhouseSchema.types[match[1]].Type
	}
	return table.Text
}
