package source

import (
	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

// mysqlSchema lists the URL's database. BOOLEAN is only a name for TINYINT(1), which often holds other codes, so that is an int.
var mysqlSchema = schemaQuery{
	sql: `
SELECT NULL, database(), NULL, name, kind, native, type, nullable, scale, column_name, columns FROM (
  SELECT CAST(table_name AS char) AS name,
    if(CAST(table_name AS char) IN (SELECT CAST(table_name AS char) FROM information_schema.views WHERE table_schema = database()), 'view', 'table') AS kind,
    concat_ws(' character set ', CAST(column_type AS char), nullif(CAST(character_set_name AS char), 'utf8mb4')) AS native,
    CAST(if(column_type = 'bit(1)', column_type, data_type) AS char) AS type, is_nullable = 'YES' AS nullable,
    CAST(numeric_scale AS signed) AS scale, column_name, NULL AS columns, ordinal_position AS place
  FROM information_schema.columns WHERE table_schema = database() AND privileges LIKE '%select%'
  UNION ALL
  SELECT CAST(table_name AS char), if(index_name = 'PRIMARY', 'primary', 'unique'), NULL, NULL, NULL, NULL, NULL,
    concat('[', group_concat(CAST(json_quote(column_name) AS char) ORDER BY seq_in_index), ']'), 1000000 + (index_name <> 'PRIMARY')
  FROM information_schema.statistics WHERE table_schema = database() AND non_unique = 0
  GROUP BY 1, index_name HAVING count(column_name) = count(*)
) AS listed ORDER BY name, place, columns`,
	remarks: `
SELECT database(), CAST(table_name AS char), NULL, CAST(table_comment AS char), NULL, NULL, NULL, NULL, 0
FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'VIEW' AND table_comment <> ''
UNION ALL
SELECT database(), CAST(table_name AS char), CAST(column_name AS char), CAST(column_comment AS char), NULL, NULL, NULL, NULL, 0
FROM information_schema.columns WHERE table_schema = database() AND column_comment <> ''
UNION ALL
SELECT database(), CAST(table_name AS char), CAST(column_name AS char), NULL, CAST(constraint_name AS char),
  CAST(referenced_table_schema AS char), CAST(referenced_table_name AS char), CAST(referenced_column_name AS char), ordinal_position
FROM information_schema.key_column_usage WHERE table_schema = database() AND referenced_table_name IS NOT NULL
ORDER BY 5, 9`,
	types: map[string]storage{
		"bit(1)":  {table.Bool, catalog.Converted},
		"tinyint": {Type: table.Int}, "smallint": {Type: table.Int}, "mediumint": {Type: table.Int}, "int": {Type: table.Int}, "bigint": {Type: table.Int},
		"year":    {table.Int, catalog.Converted},
		"decimal": {Type: table.Decimal},
		"float":   {table.Float, catalog.Single}, "double": {Type: table.Float},
		"char": {Type: table.Text}, "varchar": {Type: table.Text},
		"tinytext": {Type: table.Text}, "text": {Type: table.Text}, "mediumtext": {Type: table.Text}, "longtext": {Type: table.Text},
		"enum": {table.Text, catalog.Converted}, "set": {table.Text, catalog.Converted},
		"time": {table.Text, catalog.Converted}, "uuid": {table.Text, catalog.Converted},
		"date":     {Type: table.Date},
		"datetime": {Type: table.Timestamp}, "timestamp": {table.Timestamp, catalog.Instant},
	},
}
