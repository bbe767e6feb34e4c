package testdb

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"
)

// dumped is a table or a view of a DuckDB file.
type dumped struct {
	Schema, Name string // the default schema is "main"
	Columns      []dumpedColumn
	Keys         []dumpedKey
	// Rows hold DuckDB's text for each value, or nil for NULL. Instants are in UTC, with no offset.
	Rows [][]*string
}

type dumpedColumn struct {
	Name     string
	Type     string // DuckDB's, such as DECIMAL(12,2) or ENUM('a', 'b')
	Nullable bool
}

type dumpedKey struct {
	Kind    string // PRIMARY KEY or UNIQUE
	Columns []string
}

const instantType = "TIMESTAMP WITH TIME ZONE"

func dump(t testing.TB, path string) []dumped {
	t.Helper()
	db, err := sql.Open("duckdb", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	read := func(into any, list, from string) {
		var text string
		err := db.QueryRow("SELECT coalesce(to_json(list(" + list + "))::varchar, '[]') FROM " + from).Scan(&text)
		if err == nil {
			err = json.Unmarshal([]byte(text), into)
		}
		if err != nil {
			t.Fatalf("read %s: %v", from, err)
		}
	}
	var tables []dumped
	read(&tables, "{Schema: schema_name, Name: table_name, Columns: columns, Keys: keys}", `(
		SELECT schema_name, table_name, table_oid,
		  list({Name: column_name, Type: data_type, Nullable: is_nullable} ORDER BY column_index) AS columns
		FROM duckdb_columns() WHERE NOT internal GROUP BY ALL
	) LEFT JOIN (
		SELECT table_oid, list({Kind: constraint_type, Columns: constraint_column_names}) AS keys
		FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE') GROUP BY ALL
	) USING (table_oid)`)
	for i, table := range tables {
		values := make([]string, len(table.Columns))
		for j, c := range table.Columns {
			if values[j] = quoted(c.Name, `"`); c.Type == instantType {
				values[j] = "(" + values[j] + " AT TIME ZONE 'UTC')"
			}
			values[j] += "::varchar"
		}
		read(&tables[i].Rows, "["+strings.Join(values, ", ")+"]", quoted(table.Schema, `"`)+"."+quoted(table.Name, `"`))
	}
	return tables
}

// quoted puts text between marks, and doubles those inside it.
func quoted(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }
