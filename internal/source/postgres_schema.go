package source

import (
	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

// postgresSchema lists what the account may read, apart from system tables and
// partitions. A domain counts as its base type. A key is a unique index on whole
// columns that covers every row, which none does in a table that others inherit from.
var postgresSchema = schemaQuery{
	sql: `
WITH RECURSIVE domains AS (
  SELECT oid, typbasetype AS base, typtypmod AS typmod FROM pg_catalog.pg_type WHERE typtype = 'd'
  UNION ALL
  SELECT d.oid, t.typbasetype, t.typtypmod FROM domains d JOIN pg_catalog.pg_type t ON t.oid = d.base AND t.typtype = 'd'
), bases AS (
  SELECT * FROM domains WHERE base NOT IN (SELECT oid FROM domains)
), tables AS (
  SELECT c.oid, n.nspname, c.relname, c.relkind, c.relkind = 'r' AND c.relhassubclass AS inherited,
    NOT pg_table_is_visible(c.oid) AS hidden, has_table_privilege(c.oid, 'SELECT') AS readable
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
)
SELECT NULL, c.nspname, c.hidden, c.relname, CASE WHEN c.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END,
  format_type(a.atttypid, a.atttypmod),
  CASE WHEN t.typtype <> 'e' THEN t.typname::text WHEN b.oid IS NULL THEN 'enum' ELSE 'enum domain' END,
  NOT a.attnotnull,
  CASE WHEN greatest(a.atttypmod, b.typmod) >= 4 THEN greatest((((greatest(a.atttypmod, b.typmod) - 4) & 2047) # 1024) - 1024, 0) END,
  a.attname,
  CASE WHEN t.typtype = 'e' THEN (SELECT json_agg(enumlabel ORDER BY enumsortorder)::text FROM pg_catalog.pg_enum WHERE enumtypid = t.oid) END,
  a.attnum::int AS position
FROM tables c
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN bases b ON b.oid = a.atttypid
JOIN pg_catalog.pg_type t ON t.oid = coalesce(b.base, a.atttypid)
WHERE c.readable OR has_column_privilege(c.oid, a.attnum, 'SELECT')
UNION ALL
SELECT NULL, c.nspname, NULL, c.relname, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END, NULL, NULL, NULL, NULL, NULL,
  (SELECT json_agg(a.attname ORDER BY array_position(i.indkey::int2[], a.attnum))::text FROM pg_catalog.pg_attribute a
   WHERE a.attrelid = c.oid AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])),
  CASE WHEN i.indisprimary THEN 10000 ELSE 10001 END
FROM tables c JOIN pg_catalog.pg_index i ON i.indrelid = c.oid
WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL AND NOT c.inherited
ORDER BY 2, 4, 12, 11`,
	remarks: `
SELECT n.nspname, c.relname, a.attname, d.description, NULL::name, NULL::name, NULL::name, NULL::name, 0
FROM pg_catalog.pg_description d
JOIN pg_catalog.pg_class c ON c.oid = d.objoid AND d.classoid = 'pg_catalog.pg_class'::regclass AND c.relkind IN ('r', 'p', 'f', 'v', 'm')
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.objsubid
UNION ALL
SELECT n.nspname, c.relname, a.attname, NULL, k.conname, tn.nspname, t.relname, ta.attname, pair.place
FROM pg_catalog.pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair(own, other, place)
JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = pair.own
JOIN pg_catalog.pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = pair.other
WHERE k.contype = 'f' AND NOT c.relispartition AND NOT t.relispartition
ORDER BY 5, 9`,
	types: map[string]storage{
		"bool": {Type: table.Bool},
		"int2": {table.Int, catalog.Narrow}, "int4": {table.Int, catalog.Narrow}, "int8": {Type: table.Int},
		"numeric": {Type: table.Decimal},
		"float4":  {table.Float, catalog.Single}, "float8": {Type: table.Float},
		"text": {Type: table.Text}, "varchar": {Type: table.Text},
		"bpchar": {table.Text, catalog.Padded}, "uuid": {table.Text, catalog.UUID}, "enum": {table.Text, catalog.Enum},
		"enum domain": {table.Text, catalog.Converted}, "citext": {table.Text, catalog.Converted},
		"name": {table.Text, catalog.Converted}, "time": {table.Text, catalog.Converted},
		"date":      {Type: table.Date},
		"timestamp": {Type: table.Timestamp}, "timestamptz": {table.Timestamp, catalog.Instant},
	},
}
