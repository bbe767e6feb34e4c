package testdb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// script returns the statements, as SQLite and MySQL take them, that create and fill
// the tables of the default schema, with some of DuckDB's types replaced. A column named like a foreign key gets an index.
func script(tables []dumped, types map[string]string, literal func(c dumpedColumn, value string) string) string {
	var b strings.Builder
	for _, table := range tables {
		if table.Schema != "main" {
			continue
		}
		name := quoted(table.Name, "`")
		var parts []string
		var indexes strings.Builder
		for _, c := range table.Columns {
			inKey := slices.ContainsFunc(table.Keys, func(k dumpedKey) bool { return slices.Contains(k.Columns, c.Name) })
			kind, _, _ := strings.Cut(c.Type, "(")
			part := quoted(c.Name, "`") + " " + cmp.Or(types[kind], c.Type)
			if !c.Nullable {
				part += " NOT NULL"
			}
			parts = append(parts, part)
			if !inKey && strings.HasSuffix(c.Name, "_id") && strings.Contains(c.Type, "INT") {
				fmt.Fprintf(&indexes, "CREATE INDEX %s ON %s (%s);\n", quoted(table.Name+" "+c.Name, "`"), name, quoted(c.Name, "`"))
			}
		}
		for _, key := range table.Keys {
			parts = append(parts, key.Kind+" (`"+strings.Join(key.Columns, "`, `")+"`)")
		}
		fmt.Fprintf(&b, "CREATE TABLE %s (%s);\n", name, strings.Join(parts, ", "))
		for rows := range slices.Chunk(table.Rows, 1000) {
			tuples := make([]string, len(rows))
			for i, row := range rows {
				values := make([]string, len(row))
				for j, value := range row {
					switch c := table.Columns[j]; {
					case value == nil:
						values[j] = "NULL"
					case c.Type == "BOOLEAN":
						values[j] = *value
					default:
						values[j] = literal(c, *value)
					}
				}
				tuples[i] = strings.Join(values, ", ")
			}
			fmt.Fprintf(&b, "INSERT INTO %s VALUES (%s);\n", name, strings.Join(tuples, "), ("))
		}
		b.WriteString(indexes.String())
	}
	return b.String()
}
