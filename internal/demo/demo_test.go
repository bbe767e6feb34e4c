package demo

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
)

// casesDay is the last day that the example's questions are written for.
var casesDay = time.Date(2026, 3, 17, 0, 0, 0, 0, time.UTC)

// earlyDay makes a small database.
var earlyDay = time.Date(2024, 1, 10, 0, 0, 0, 0, time.UTC)

func open(t *testing.T, driver, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func newDuckDB(t *testing.T, last time.Time) *sql.DB {
	t.Helper()
	path := filepath.Join(t.TempDir(), "retail.duckdb")
	if err := Create(t.Context(), duckDBScheme+path, last); err != nil {
		t.Fatal(err)
	}
	return open(t, "duckdb", path)
}

func value[T any](t *testing.T, db *sql.DB, query string, args ...any) T {
	t.Helper()
	var v T
	if err := db.QueryRowContext(t.Context(), query, args...).Scan(&v); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return v
}

func names(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, e := range entries {
		found = append(found, e.Name())
	}
	return strings.Join(found, " ")
}

func TestCreateRefuses(t *testing.T) {
	dir := t.TempDir()
	taken, free := filepath.Join(dir, "taken"), duckDBScheme+filepath.Join(dir, "free")
	write(t, taken, "precious")
	stopped, stop := context.WithCancel(t.Context())
	stop()

	for name, c := range map[string]struct {
		ctx  context.Context
		url  string
		last time.Time
		want fault.Code
	}{
		"a clock in the past":   {t.Context(), free, firstDay.Add(-time.Second), fault.UnknownPeriod},
		"a clock in the future": {t.Context(), free, finalDay.Add(oneDay), fault.UnknownPeriod},
		"another engine":        {t.Context(), "mysql://root:hunter2@127.0.0.1/shop", earlyDay, fault.Unsupported},
		"a malformed URL":       {t.Context(), "postgres://root:hunter2@127.0.0.1:port/shop", earlyDay, fault.Unreachable},
		"no path":               {t.Context(), duckDBScheme, earlyDay, fault.Unsupported},
		"an existing file":      {t.Context(), duckDBScheme + taken, earlyDay, fault.Storage},
		"a missing folder":      {t.Context(), free + "/retail.duckdb", earlyDay, fault.Storage},
		"an ended context":      {stopped, free, earlyDay, fault.Cancelled},
	} {
		err := Create(c.ctx, c.url, c.last)
		if !fault.Is(err, c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s and no password", name, err, c.want)
		}
	}
	if got := names(t, dir); got != "taken" || read(t, taken) != "precious" {
		t.Errorf("refusals changed the folder, which holds %q", got)
	}
}

func TestCreateTakesAnyPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's 100% [问数] quantity=0")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "a.db")
	if err := Create(t.Context(), duckDBScheme+path, earlyDay); err != nil {
		t.Fatal(err, errors.Unwrap(err))
	}
	if got := names(t, dir); got != "a.db" {
		t.Errorf("the folder holds %q", got)
	}
	db := open(t, "duckdb", "")
	if value[int](t, db, "ATTACH "+literal(path)+"; SELECT sum(quantity)::int FROM a.order_items") == 0 {
		t.Error("nothing was sold")
	}
}

func TestYesterdayIsBeijings(t *testing.T) {
	midnight := time.Date(2026, 3, 17, 16, 0, 0, 0, time.UTC)
	if before, after := date(Yesterday(midnight.Add(-time.Second))), date(Yesterday(midnight)); before != "2026-03-16" || after != "2026-03-17" {
		t.Errorf("got %s and then %s", before, after)
	}
}

func BenchmarkCreateDuckDB(b *testing.B) {
	for b.Loop() {
		if err := Create(b.Context(), duckDBScheme+filepath.Join(b.TempDir(), "retail.duckdb"), casesDay); err != nil {
			b.Fatal(err)
		}
	}
}
