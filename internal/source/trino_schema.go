package source

import (
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

// trinoSchema lists the named schemas of the catalog, or else all of them. Trino knows
// no keys, and some connectors list a column once for each schema that is asked for.
func trinoSchema(schemas []string) schemaQuery {
	wanted := "table_schema <> 'information_schema'"
	if len(schemas) > 0 {
		quoted := make([]string, len(schemas))
		for i, name := range schemas {
			quoted[i] = "'" + strings.ReplaceAll(name, "'", "''") + "'"
		}
		wanted += " AND table_schema IN (" + strings.Join(quoted, ", ") + ")"
	}
	return schemaQuery{types: trinoTypes, sql: `
SELECT DISTINCT NULL, table_schema, table_schema IS DISTINCT FROM current_schema, table_name, IF(table_type = 'VIEW', 'view', 'table'),
  data_type, IF(regexp_like(data_type, '^timestamp\((7|8|9|1\d)\)$'), 'fine timestamp', regexp_replace(data_type, '\(.*\)')),
  is_nullable = 'YES', CAST(regexp_extract(data_type, '^decimal\(\d+, ?(\d+)', 1) AS integer), column_name, NULL, ordinal_position
FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
WHERE ` + wanted + `
ORDER BY table_schema, table_name, ordinal_position`}
}

var trinoTypes = map[string]storage{
	"boolean": {Type: table.Bool},
	"tinyint": {table.Int, catalog.Narrow}, "smallint": {table.Int, catalog.Narrow}, "integer": {table.Int, catalog.Narrow},
	"bigint":  {Type: table.Int},
	"decimal": {Type: table.Decimal},
	"real":    {table.Float, catalog.Single}, "double": {Type: table.Float},
	"varchar": {Type: table.Text}, "char": {table.Text, catalog.Padded},
	"uuid": {table.Text, catalog.Converted}, "time": {table.Text, catalog.Converted},
	"date":      {Type: table.Date},
	"timestamp": {Type: table.Timestamp}, "fine timestamp": {table.Timestamp, catalog.Converted},
	"timestamp with time zone": {table.Timestamp, catalog.Instant},
}
