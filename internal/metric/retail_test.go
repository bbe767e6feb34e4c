package metric_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"wenshu/internal/demo"
	"wenshu/internal/eval"
	"wenshu/internal/metric"
	"wenshu/internal/testdb"
)

const retailDir = "../../examples/retail"

var retailNow = time.Date(2026, 3, 18, 2, 0, 0, 0, time.UTC)

// retailCase is a question of the retail example, with the metric query that it means.
type retailCase struct {
	eval.Case
	query metric.Query
}

// retailCases returns the cases in dir that a metric query can answer.
func retailCases(t testing.TB, dir string) (cases []retailCase) {
	t.Helper()
	queries := map[string]metric.Query{}
	for line := range bytes.Lines(contents(t, "testdata/retail.jsonl")) {
		var entry struct {
			ID    string
			Query metric.Query
		}
		decode(t, line, &entry)
		queries[entry.ID] = entry.Query
	}
	all, err := eval.Read("cases.jsonl", bytes.NewReader(contents(t, filepath.Join(dir, "cases.jsonl"))))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range all {
		if q, written := queries[c.ID]; written {
			cases = append(cases, retailCase{c, q})
		} else if !slices.Contains([]string{"adhoc", "near_miss", "clarify", "decline"}, c.Kind) {
			t.Errorf("%s has no metric query", c.ID)
		}
	}
	if len(cases) != len(queries) {
		t.Fatalf("%d cases for %d queries", len(cases), len(queries))
	}
	return cases
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (c retailCase) check(t *testing.T, s *site, want [][]any) {
	t.Helper()
	got, sql, err := s.ask(t, c.Now, c.query)
	if err != nil {
		t.Errorf("%s: %v", c.ID, err)
	} else if rows := got.Table.JSONRows(); len(want) == 0 || !eval.Match(want, rows, c.Ordered, 8) {
		t.Errorf("%s %s\ngot  %v\nwant %v\n%s", c.ID, c.Question, rows, want, sql)
	}
}

// demoSites returns the retail example on the demo's data: in DuckDB, then in PostgreSQL.
func demoSites(t testing.TB) (duckdb, postgres *site) {
	t.Helper()
	urls := []string{"duckdb:" + filepath.Join(t.TempDir(), "retail.duckdb"), testdb.Postgres(t)}
	for _, url := range urls {
		if err := demo.Create(t.Context(), url, demo.Yesterday(retailNow)); err != nil {
			t.Fatal(err)
		}
	}
	p := load(t, retailDir)
	return open(t, p, urls[0]), open(t, p, urls[1])
}

// The reference SQL is PostgreSQL's, so that engine gives the rows for both.
func TestRetailMatchesReferenceSQL(t *testing.T) {
	duckdb, postgres := demoSites(t)
	for _, c := range retailCases(t, retailDir) {
		want := postgres.reference(t, c.SQL).JSONRows()
		c.check(t, postgres, want)
		c.check(t, duckdb, want)
	}
}
