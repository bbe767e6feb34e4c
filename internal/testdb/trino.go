package testdb

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

var _ = add(Engine{Name: "trino", Empty: Trino, Slow: true, scheme: "trino:", exec: execTrino, load: loadTrino})

// Trino returns the URL of an empty catalog in memory, dropped when the test ends, on the
// server that WENSHU_TEST_TRINO names. That needs catalog.management=dynamic.
func Trino(t testing.TB) string {
	t.Helper()
	server := strings.TrimSuffix(server(t, "WENSHU_TEST_TRINO", "Trino"), "/")
	name := "wenshu_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE CATALOG "+name+` USING memory WITH ("memory.splits-per-node" = '1')`)
	t.Cleanup(func() { Exec(t, server, "DROP CATALOG "+name) })
	return server + "/" + name + "/default,archive"
}

// execTrino runs statements that each end with a semicolon and a line break.
func execTrino(address, script string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	header := http.Header{"X-Trino-User": {u.User.Username()}}
	if catalog, _, found := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/"); found {
		header["X-Trino-Catalog"], header["X-Trino-Schema"] = []string{catalog}, []string{"default"}
	}
	for sql := range strings.SplitSeq(script, ";\n") {
		for method, link := http.MethodPost, "http://"+u.Host+"/v1/statement"; link != ""; method, sql = http.MethodGet, "" {
			var page struct {
				NextURI string
				Error   *struct{ Message string }
			}
			reply, err := fetch(method, link, header, sql)
			if err == nil {
				err = json.Unmarshal(reply, &page)
			}
			if err != nil {
				return err
			}
			if link = page.NextURI; page.Error != nil {
				return errors.New(page.Error.Message)
			}
		}
	}
	return nil
}

// trinoTypes holds the types that Trino names otherwise than DuckDB.
var trinoTypes = map[string]string{"FLOAT": "real", "ENUM": "varchar", "TIMESTAMP": "timestamp(6)", instantType: "timestamp(6) with time zone"}

// loadTrino sends rows as JSON text, which Trino reads far faster than a list of VALUES.
func loadTrino(t testing.TB, url string, tables []dumped) {
	t.Helper()
	const rowsPerInsert = 40_000
	for _, table := range tables {
		name := quoted(table.Name, `"`)
		if table.Schema != "main" {
			Exec(t, url, "CREATE SCHEMA IF NOT EXISTS "+quoted(table.Schema, `"`))
			name = quoted(table.Schema, `"`) + "." + name
		}
		var values []string
		for i, c := range table.Columns {
			kind, _, _ := strings.Cut(c.Type, "(")
			value := fmt.Sprintf("r[%d]", i+1)
			if c.Type == instantType {
				value += " || ' UTC'"
			}
			values = append(values, "CAST("+value+" AS "+cmp.Or(trinoTypes[kind], c.Type)+") AS "+quoted(c.Name, `"`))
		}
		verb := "CREATE TABLE " + name + " AS"
		for start := 0; start == 0 || start < len(table.Rows); start += rowsPerInsert {
			rows, _ := json.Marshal(table.Rows[start:min(start+rowsPerInsert, len(table.Rows))])
			Exec(t, url, verb+" SELECT "+strings.Join(values, ", ")+
				" FROM (VALUES "+quoted(string(rows), "'")+") v(j), UNNEST(CAST(json_parse(j) AS array(array(varchar)))) t(r)")
			verb = "INSERT INTO " + name
		}
	}
}
