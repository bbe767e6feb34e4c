package testdb

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

var _ = add(Engine{Name: "clickhouse", Empty: ClickHouse, scheme: "clickhouse:", exec: execClickHouse, load: loadClickHouse})

// ClickHouse returns the URL of an empty database, dropped when the test ends, on the server that WENSHU_TEST_CLICKHOUSE names.
func ClickHouse(t testing.TB) string {
	t.Helper()
	server := strings.TrimSuffix(server(t, "WENSHU_TEST_CLICKHOUSE", "ClickHouse"), "/")
	name := "wenshu_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name) })
	return server + "/" + name
}

// execClickHouse runs statements that each end with a semicolon and a line break.
func execClickHouse(address, script string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	u.Scheme, u.Path, u.RawQuery = "http", "/", "database="+cmp.Or(strings.Trim(u.Path, "/"), "default")
	for sql := range strings.SplitSeq(script, ";\n") {
		if _, err := fetch(http.MethodPost, u.String(), http.Header{}, sql); err != nil {
			return err
		}
	}
	return nil
}

// clickhouseTypes holds the types that ClickHouse names otherwise than DuckDB.
// It has only instants, so wall clocks are stored in the zone of the tests' projects.
var clickhouseTypes = map[string]string{
	"DATE": "Date32", "JSON": "Tuple(String)", "TIMESTAMP": "DateTime64(6, 'Asia/Shanghai')", instantType: "DateTime64(6, 'UTC')",
}

// loadClickHouse loads the default schema, as a source is one database.
func loadClickHouse(t testing.TB, url string, tables []dumped) {
	t.Helper()
	escapes := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, ";", `\x3B`)
	for _, table := range tables {
		if table.Schema != "main" {
			continue
		}
		var columns []string
		for i, c := range table.Columns {
			native := cmp.Or(clickhouseTypes[c.Type], c.Type)
			if c.Type == "JSON" { // stands for a type that wenshu cannot read
				for _, row := range table.Rows {
					row[i] = nil
				}
			} else if c.Nullable {
				native = "Nullable(" + native + ")"
			}
			columns = append(columns, quoted(c.Name, `"`)+" "+native)
		}
		var script strings.Builder
		name := quoted(table.Name, `"`)
		script.WriteString("CREATE TABLE " + name + " (" + strings.Join(columns, ", ") + ") ENGINE MergeTree ORDER BY ()")
		if len(table.Rows) > 0 {
			script.WriteString(";\nINSERT INTO " + name + " FORMAT TabSeparated\n")
		}
		for _, row := range table.Rows {
			cells := make([]string, len(row))
			for i, value := range row {
				if cells[i] = `\N`; value != nil {
					cells[i] = escapes.Replace(*value)
				}
			}
			script.WriteString(strings.Join(cells, "\t") + "\n")
		}
		Exec(t, url, script.String())
	}
}
