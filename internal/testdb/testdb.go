// Package testdb makes throwaway databases for tests and benchmarks.
package testdb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2" // the "duckdb" driver
	"github.com/jackc/pgx/v5/pgconn"
)

// Each runs test once for each engine, with the URL of an empty database.
func Each(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
	t.Run("duckdb", func(t *testing.T) { test(t, DuckDB(t)) })
}

// Postgres returns the URL of an empty database, dropped when the test ends, on
// the server that WENSHU_TEST_POSTGRES names. Its text sorts by code point, as
// DuckDB's does. With no server the test is skipped, or fails if CI is true.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("WENSHU_TEST_POSTGRES")
	if server == "" {
		const reason = "WENSHU_TEST_POSTGRES does not hold the URL of a PostgreSQL server"
		if os.Getenv("CI") == "true" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal("WENSHU_TEST_POSTGRES is not a URL")
	}
	name := "wenshu_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name+" TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C'")
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	u.Path = "/" + name
	return u.String()
}

// DuckDB returns the URL of an empty database in a temporary file. Fill it
// before a source first reads it: a source does not see later changes.
func DuckDB(t testing.TB) string {
	t.Helper()
	url := "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb")
	Exec(t, url, "SELECT 1")
	return url
}

// Exec runs the statements of script with the right to write.
func Exec(t testing.TB, url, script string) {
	t.Helper()
	exec := execPostgres
	if path, ok := strings.CutPrefix(url, "duckdb:"); ok {
		exec, url = execDuckDB, path
	}
	// The test's own context has ended by the time its cleanups run.
	if err := exec(context.Background(), url, script); err != nil {
		t.Fatalf("run %.200q: %v", script, err)
	}
}

func execPostgres(ctx context.Context, url, script string) error {
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, script).Close()
}

func execDuckDB(ctx context.Context, path, script string) error {
	db, err := sql.Open("duckdb", path)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, script)
	return err
}

// Datasets returns the folder that WENSHU_TEST_DATASETS names, or skips the test.
func Datasets(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("WENSHU_TEST_DATASETS")
	if dir == "" {
		t.Skip("WENSHU_TEST_DATASETS does not name the folder of test data sets")
	}
	return dir
}
