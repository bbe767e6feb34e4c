package source

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

// endless gives its first row at once, and never its second.
const endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r WHERE n < 2"

func TestSQLiteCannotWrite(t *testing.T) {
	url, made := testdb.SQLite(t), filepath.Join(t.TempDir(), "made")
	testdb.Exec(t, url, "CREATE TABLE t (a integer); INSERT INTO t VALUES (1)")
	db := open(t, url, Options{})
	for _, sql := range []string{
		"DELETE FROM t", "DROP TABLE t", "SELECT 1; UPDATE t SET a = 2", "PRAGMA query_only = 0", "PRAGMA user_version = 2", "BEGIN EXCLUSIVE",
		"CREATE TEMP TABLE t (a)", "ATTACH '" + made + "' AS x", "VACUUM INTO '" + made + "'", "SELECT load_extension('" + made + "')",
	} {
		if _, err := db.Native(t.Context(), sql); !fault.Is(err, fault.QueryFailed) {
			t.Errorf("Native(%q): %v", sql, err)
		}
		if err := db.driver.(*sqliteFile).run(t.Context(), sql, &collector{}); !fault.Is(err, fault.QueryFailed) {
			t.Errorf("the engine ran %q: %v", sql, err)
		}
	}
	if _, err := os.Stat(made); err == nil || value(t, db, "SELECT count(*), sum(a) FROM t;") != "1|1" {
		t.Error("something was written")
	}
}

func TestSQLiteFiles(t *testing.T) {
	dir := t.TempDir()
	db, path := open(t, "sqlite:表 #1 100%.db", Options{Dir: dir}), filepath.Join(dir, "表 #1 100%.db")
	_, err := db.Catalog(t.Context())
	wantFault(t, err, fault.Unreachable, "does not exist")
	if err := os.WriteFile(path, []byte(strings.Repeat("not a database", 99)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = db.Catalog(t.Context())
	wantFault(t, err, fault.Unreachable, "must be a SQLite file")
	_, err = Open("db", "sqlite:a.db?mode=rw", Options{})
	wantFault(t, err, fault.BadProject, "no options")
}

func TestSQLiteCatalog(t *testing.T) {
	url := testdb.SQLite(t)
	testdb.Exec(t, url, `CREATE TABLE "表" (id integer PRIMARY KEY, b varchar(9), c decimal(9, 2) UNIQUE, d date NOT NULL, e blob);
		INSERT INTO "表" VALUES (1, 'x', 1, '2026-01-31', x'00');
		CREATE UNIQUE INDEX a ON "表" (b) WHERE id > 0; CREATE UNIQUE INDEX b ON "表" (d, lower(b));
		CREATE TABLE pairs (a text, b text, PRIMARY KEY (b, a)); CREATE VIRTUAL TABLE notes USING fts5(body)`)
	got := catalogOf(t, url, "", "表")
	want := []catalog.Column{
		{Name: "id", Type: table.Int, Native: "INTEGER"}, {Name: "b", Type: table.Text, Native: "varchar(9)", Nullable: true},
		{Name: "c", Type: table.Decimal, Native: "decimal(9, 2)", Scale: 2, Nullable: true},
		{Name: "d", Type: table.Date, Native: "date", Form: catalog.Converted}, {Name: "e", Native: "BLOB", Nullable: true},
	}
	if !reflect.DeepEqual(got.Columns, want) || !reflect.DeepEqual(got.Keys(), [][]string{{"id"}, {"c"}}) {
		t.Errorf("got %+v", *got)
	}
	if got := catalogOf(t, url, "", "pairs"); !reflect.DeepEqual(got.Keys(), [][]string{{"b", "a"}}) || !got.Columns[0].Nullable {
		t.Errorf("got %+v", *got)
	}
	if got := catalogOf(t, url, "", "notes"); len(got.Columns) != 1 {
		t.Errorf("got %+v", *got)
	}
}

func TestSQLiteStops(t *testing.T) {
	url := testdb.SQLite(t)
	_, err := open(t, url, Options{Timeout: 100 * time.Millisecond}).Native(t.Context(), endless)
	wantFault(t, err, fault.Timeout, "100ms")
	mixFailures(t, url, endless, "SELECT abs(-9223372036854775807 - 1)", func(db *DB) int { return db.driver.(*sqliteFile).db.Stats().InUse })
}
