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

var (
	_ = add(Engine{Name: "postgres", Empty: Postgres, scheme: "postgres", exec: execPostgres})
	_ = add(Engine{Name: "duckdb", Empty: DuckDB, scheme: "duckdb:", exec: execDuckDB})
)

// Each runs test on PostgreSQL and on DuckDB, which take the same scripts, with the URL of an empty database.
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
	server := server(t, "WENSHU_TEST_POSTGRES", "PostgreSQL")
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
// before a source first reads it.
func DuckDB(t testing.TB) string {
	t.Helper()
	url := "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb")
	Exec(t, url, "SELECT 1")
	return url
}

func execPostgres(url, script string) error {
	ctx := context.Background() // the test's own has ended by the time its cleanups run
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.Exec(ctx, script).Close()
}

func execDuckDB(url, script string) error {
	db, err := sql.Open("duckdb", strings.TrimPrefix(url, "duckdb:"))
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(script)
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
