package source

import (
	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

// duckdbSchema lists the attached file. A schema named like a database is
// ambiguous unless the database's name comes before it.
var duckdbSchema = schemaQuery{
	sql: `
SELECT CASE WHEN lower(schema_name) IN (lower(database_name), 'memory', 'system', 'temp') THEN database_name END,
  schema_name, schema_name <> 'main', table_name,
  CASE WHEN table_oid IN (SELECT table_oid FROM duckdb_tables()) THEN 'table' ELSE 'view' END,
  data_type, CASE WHEN data_type NOT LIKE '%]' THEN split_part(data_type, '(', 1) END,
  is_nullable, numeric_scale, column_name, NULL, column_index
FROM duckdb_columns() WHERE database_name = current_database() AND NOT internal
UNION ALL
SELECT NULL, schema_name, NULL, table_name, CASE WHEN constraint_type = 'UNIQUE' THEN 'unique' ELSE 'primary' END,
  NULL, NULL, NULL, NULL, NULL, to_json(constraint_column_names)::varchar, 1000000 + (constraint_type = 'UNIQUE')::integer
FROM duckdb_constraints() WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'UNIQUE')
ORDER BY 2, 4, 12, 11`,
	remarks: `
SELECT schema_name, table_name, NULL, comment, NULL, NULL, NULL, NULL, 0 FROM duckdb_tables() WHERE database_name = current_database() AND comment <> ''
UNION ALL
SELECT schema_name, view_name, NULL, comment, NULL, NULL, NULL, NULL, 0 FROM duckdb_views() WHERE database_name = current_database() AND comment <> ''
UNION ALL
SELECT schema_name, table_name, column_name, comment, NULL, NULL, NULL, NULL, 0 FROM duckdb_columns() WHERE database_name = current_database() AND comment <> ''
UNION ALL
SELECT schema_name, table_name, unnest(constraint_column_names), NULL, constraint_index::varchar,
  schema_name, referenced_table, unnest(referenced_column_names), generate_subscripts(constraint_column_names, 1)
FROM duckdb_constraints() WHERE database_name = current_database() AND constraint_type = 'FOREIGN KEY'
ORDER BY 5, 9`,
	types: map[string]storage{
		"BOOLEAN": {Type: table.Bool},
		"TINYINT": {table.Int, catalog.Narrow}, "SMALLINT": {table.Int, catalog.Narrow}, "INTEGER": {table.Int, catalog.Narrow},
		"UTINYINT": {table.Int, catalog.Converted}, "USMALLINT": {table.Int, catalog.Converted}, "UINTEGER": {table.Int, catalog.Converted},
		"BIGINT": {Type: table.Int}, "UBIGINT": {Type: table.Int}, "HUGEINT": {Type: table.Int},
		"DECIMAL": {Type: table.Decimal},
		"FLOAT":   {table.Float, catalog.Single}, "DOUBLE": {Type: table.Float},
		"VARCHAR": {Type: table.Text}, "UUID": {table.Text, catalog.UUID},
		"ENUM": {table.Text, catalog.Converted}, "TIME": {table.Text, catalog.Converted},
		"DATE":        {Type: table.Date},
		"TIMESTAMP":   {Type: table.Timestamp},
		"TIMESTAMP_S": {table.Timestamp, catalog.Converted}, "TIMESTAMP_MS": {table.Timestamp, catalog.Converted},
		"TIMESTAMP_NS": {table.Timestamp, catalog.Converted},
		// The catalog and the driver spell this one differently.
		"TIMESTAMP WITH TIME ZONE": {table.Timestamp, catalog.Instant}, "TIMESTAMPTZ": {table.Timestamp, catalog.Instant},
	},
}
