package testdb

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the "sqlite" driver
)

var _ = add(Engine{Name: "sqlite", Empty: SQLite, scheme: "sqlite:", exec: execSQLite, load: loadSQLite})

// SQLite returns the URL of an empty database in a temporary file.
func SQLite(t testing.TB) string {
	t.Helper()
	url := "sqlite:" + filepath.Join(t.TempDir(), "test.sqlite")
	Exec(t, url, "PRAGMA user_version = 1")
	return url
}

func execSQLite(url, script string) error {
	db, err := sql.Open("sqlite", strings.TrimPrefix(url, "sqlite:")+"?_sync=0")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(script)
	return err
}

func loadSQLite(t testing.TB, url string, tables []dumped) {
	t.Helper()
	types := map[string]string{"JSON": "BLOB", "UUID": "TEXT", "ENUM": "TEXT"}
	Exec(t, url, "BEGIN;"+script(tables, types, func(c dumpedColumn, value string) string {
		switch c.Type {
		case "JSON":
			return "CAST(" + quoted(value, "'") + " AS BLOB)"
		case instantType:
			value += "Z"
		}
		return quoted(value, "'")
	})+"COMMIT; ANALYZE")
}
