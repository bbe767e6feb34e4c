package metric_test

import (
	"bytes"
	"cmp"
	"math"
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

// BenchmarkRetail reports how long PostgreSQL takes over the compiled queries, as
// a multiple of its time over the reference SQL. With -v it lists the worst.
// RETAIL_URL names a database to use in place of one at scale 1.
func BenchmarkRetail(b *testing.B) {
	url := os.Getenv("RETAIL_URL")
	if url == "" {
		url = testdb.Postgres(b)
		testdb.LoadRetail(b, url)
		testdb.Exec(b, url, "VACUUM")
	}
	s := open(b, load(b, retailDir), url)
	type pair struct {
		id   string
		sql  [2]string // compiled, reference
		best [2]time.Duration
	}
	var pairs []*pair
	for _, c := range retailCases(b, retailDir) {
		_, sql, err := s.ask(b, c.Now, c.query)
		if err != nil {
			b.Fatal(err)
		}
		pairs = append(pairs, &pair{c.ID, [2]string{sql, c.SQL}, [2]time.Duration{time.Hour, time.Hour}})
	}
	for b.Loop() {
		for _, p := range pairs {
			for began := time.Now(); time.Since(began) < 500*time.Millisecond; { // a quick query needs many tries on a busy machine
				for i, sql := range p.sql {
					start := time.Now()
					s.reference(b, sql)
					p.best[i] = min(p.best[i], time.Since(start))
				}
			}
		}
	}
	ratio := func(p *pair) float64 { return p.best[0].Seconds() / p.best[1].Seconds() }
	slices.SortFunc(pairs, func(p, q *pair) int { return cmp.Compare(ratio(q), ratio(p)) })
	var all pair
	logs := 0.0
	for i, p := range pairs {
		all.best[0], all.best[1] = all.best[0]+p.best[0], all.best[1]+p.best[1]
		logs += math.Log(ratio(p))
		if i < 10 && testing.Verbose() {
			b.Logf("%s: %.2f times, %v against %v", p.id, ratio(p), p.best[0], p.best[1])
		}
	}
	b.ReportMetric(math.Exp(logs/float64(len(pairs))), "geomean-ratio")
	b.ReportMetric(ratio(&all), "total-ratio")
	b.ReportMetric(ratio(pairs[len(pairs)/2]), "median-ratio")
	b.ReportMetric(ratio(pairs[0]), "worst-ratio")
}

func BenchmarkCompile(b *testing.B) {
	p, cases := load(b, retailDir), retailCases(b, retailDir)
	for i := 0; b.Loop(); i++ {
		if _, err := metric.Compile(p.Skills, p.Calendar, retailNow, cases[i%len(cases)].query); err != nil {
			b.Fatal(err)
		}
	}
}
