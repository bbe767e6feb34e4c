package query

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"wenshu/internal/source"
	"wenshu/internal/sql/parse"
	"wenshu/internal/sql/policy"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

// gold is a case of a public text-to-SQL set.
type gold struct {
	ID, DB, SQL, Dialect string
	RunSQL               string `json:"run_sql"`
	Ordered, Ties        bool
	Rows                 [][]any
}

func goldCases(t testing.TB, dir string) (cases []gold) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c gold
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// quotedText matches a string in either kind of quotes.
var quotedText = regexp.MustCompile(`'[^']*'|"[^"]*"`)

// text returns the query, with SQLite's double-quoted strings in single quotes and without Falcon's database name.
func (c gold) text() string {
	if c.RunSQL != "" {
		return c.RunSQL
	}
	if c.Dialect != "sqlite" {
		return c.SQL
	}
	return quotedText.ReplaceAllStringFunc(strings.ReplaceAll(c.SQL, "ant_icube_dev.", ""), func(s string) string {
		return "'" + strings.ReplaceAll(s[1:len(s)-1], "'", "''") + "'"
	})
}

func (c gold) open(t testing.TB, dir string) *Door {
	t.Helper()
	path := filepath.Join(dir, "db", c.DB)
	if c.Dialect == "sqlite" {
		return open(t, "sqlite:"+path+".sqlite", source.Options{Timeout: time.Minute})
	}
	dump, err := os.ReadFile(path + ".sql")
	if err != nil {
		t.Fatal(err)
	}
	url := testdb.Postgres(t)
	testdb.Exec(t, url, string(dump))
	return open(t, url, source.Options{Timeout: time.Minute})
}

// sameCell compares numbers to 6 digits, and a date with its midnight.
func sameCell(want, got any) bool {
	spell := func(v any) string {
		if b, ok := v.(bool); ok {
			return map[bool]string{false: "0", true: "1"}[b]
		}
		return fmt.Sprint(v)
	}
	a, b := spell(want), spell(got)
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX == nil && errY == nil {
		return math.Abs(x-y) <= 1e-6*max(1, math.Abs(x))
	}
	day := strings.NewReplacer("T00:00:00", "", " 00:00:00", "", "+00:00", "", "T", " ")
	return day.Replace(a) == day.Replace(b)
}

func (c gold) matches(got *table.Table) bool {
	rows := got.JSONRows()
	for _, want := range c.Rows {
		i := slices.IndexFunc(rows, func(row []any) bool { return slices.EqualFunc(want, row, sameCell) })
		if i < 0 || i > 0 && c.Ordered && !c.Ties {
			return false
		}
		rows = slices.Delete(rows, i, i+1)
	}
	return len(rows) == 0
}

// refusals and differences are the rules of docs/sql.md that explain every gold query which does not give its rows.
var (
	refusals = map[string]*regexp.Regexp{ // by the error
		"text and numbers do not convert by themselves": regexp.MustCompile(`cannot be compared or mixed|needs a number, not text|needs text, not|cannot be read as an integer`),
		"a column beside an aggregate must be grouped":  regexp.MustCompile(`must be in GROUP BY`),
		"a duration is not a value":                     regexp.MustCompile(`two timestamps is not a value`),
		"an unlisted type or format":                    regexp.MustCompile(`a cast to TIME|cannot read the format`),
		"PostgreSQL's grammar":                          regexp.MustCompile(`^syntax error at`),
	}
	differences = map[string]*regexp.Regexp{ // by the query
		"casts round": regexp.MustCompile(`(?i)cast\([^()]* as (big)?int`),
	}
)

func explain(rules map[string]*regexp.Regexp, text string) string {
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		if rules[rule].MatchString(text) {
			return rule
		}
	}
	return ""
}

// try runs and reviews c, and returns the tallies that it counts in.
func (c gold) try(t *testing.T, door *Door) []string {
	t.Helper()
	tree, err := parse.Query(c.text())
	r := Request{User: policy.Operator, Source: "db", Select: tree, Free: true}
	var result *Result
	if err == nil {
		result, err = door.Run(t.Context(), r)
	}
	if err != nil {
		rule := explain(refusals, err.Error())
		if rule == "" {
			t.Errorf("%s: no rule explains: %v", c.ID, err)
		}
		return []string{"refused: " + rule}
	}
	tallies := []string{"passed", "same rows"}
	if !c.matches(result.Table) {
		rule := explain(differences, c.text())
		if tallies[1] = "other rows: " + rule; rule == "" {
			t.Errorf("%s: no rule explains %v for %v", c.ID, result.JSONRows(), c.Rows)
		}
	}
	findings, err := door.Review(t.Context(), r)
	if err != nil {
		t.Errorf("%s: %v", c.ID, err)
	}
	for _, f := range findings {
		t.Log(c.ID, f.Text.En)
		tallies = append(tallies, fmt.Sprint("noted: ", f.Kind, ", definite ", f.Definite))
	}
	slices.Sort(tallies)
	return slices.Compact(tallies)
}

// TestGoldQueries runs queries that other people wrote. With -v it prints the figures of docs/sql.md.
func TestGoldQueries(t *testing.T) {
	for name, percent := range map[string]int{"defog": 97, "spider": 95, "falcon": 95} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(testdb.Datasets(t), "public", name)
			doors, cases, tally := map[string]*Door{}, goldCases(t, dir), map[string]int{}
			for _, c := range cases {
				if doors[c.DB] == nil {
					doors[c.DB] = c.open(t, dir)
				}
				for _, outcome := range c.try(t, doors[c.DB]) {
					tally[outcome]++
				}
			}
			for _, outcome := range slices.Sorted(maps.Keys(tally)) {
				t.Logf("%4d of %d %s", tally[outcome], len(cases), outcome)
			}
			if 100*tally["passed"] < percent*len(cases) || 100*tally["same rows"] < 95*tally["passed"] {
				t.Errorf("%d%% must pass the door, and 95%% of those give the gold rows", percent)
			}
		})
	}
}

// BenchmarkGoldDoor times the door's own work on each gold query that passes: parse, authorise, bind and print.
func BenchmarkGoldDoor(b *testing.B) {
	dir := filepath.Join(testdb.Datasets(b), "public", "defog")
	doors, cases := map[string]*Door{}, goldCases(b, dir)
	for _, c := range cases {
		if doors[c.DB] == nil {
			doors[c.DB] = c.open(b, dir)
		}
	}
	var times []time.Duration
	for b.Loop() {
		for _, c := range cases {
			sql, start := c.text(), time.Now()
			tree, err := parse.Query(sql)
			if err == nil {
				_, err = doors[c.DB].Print(b.Context(), Request{User: policy.Operator, Source: "db", Select: tree, Free: true})
			}
			if err == nil {
				times = append(times, time.Since(start))
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "median-µs/query")
	b.ReportMetric(float64(times[len(times)*95/100].Microseconds()), "p95-µs/query")
}
