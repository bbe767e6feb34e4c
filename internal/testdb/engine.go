package testdb

import (
	"os"
	"strings"
	"testing"
)

// Engine is a kind of database that tests can make.
type Engine struct {
	Name string
	// Empty returns the URL of an empty database, which is dropped when the test ends.
	Empty func(t testing.TB) string
	// Slow is set if even a trivial query takes a good part of a second.
	Slow bool

	scheme string // its URLs start with this
	exec   func(url, script string) error
	// load creates and fills tables. It is nil for an engine that takes PostgreSQL-style scripts.
	load func(t testing.TB, url string, tables []dumped)
}

var engines []Engine

// add lists an engine. Each engine's file calls it once.
func add(e Engine) Engine { //nolint:unparam // the result lets a declaration call it
	engines = append(engines, e)
	return e
}

// All runs test once for every engine.
func All(t *testing.T, test func(t *testing.T, e Engine)) {
	t.Helper()
	for _, e := range engines {
		t.Run(e.Name, func(t *testing.T) { test(t, e) })
	}
}

// With returns the URL of a database that holds what fill puts into an empty
// PostgreSQL or DuckDB one. Other engines get a copy of DuckDB's, with views as tables.
func (e Engine) With(t testing.TB, fill func(t testing.TB, url string)) string {
	t.Helper()
	url := e.Empty(t)
	if e.load == nil {
		fill(t, url)
		return url
	}
	original := DuckDB(t)
	fill(t, original)
	e.load(t, url, dump(t, strings.TrimPrefix(original, "duckdb:")))
	return url
}

// Exec runs the statements of script, in the engine's own SQL, with the right to write.
func Exec(t testing.TB, url, script string) {
	t.Helper()
	for _, e := range engines {
		if strings.HasPrefix(url, e.scheme) {
			if err := e.exec(url, script); err != nil {
				t.Fatalf("run %.200q: %v", script, err)
			}
			return
		}
	}
	t.Fatal("the URL is of no known engine")
}

// server returns the URL that an environment variable holds. With none the test is skipped, or fails if CI is true.
func server(t testing.TB, variable, product string) string {
	t.Helper()
	url := os.Getenv(variable)
	if url == "" {
		reason := variable + " does not hold the URL of a " + product + " server"
		if os.Getenv("CI") == "true" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	return url
}
