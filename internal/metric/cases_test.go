package metric_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/fault"
	"wenshu/internal/metric"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

const shopDir = "testdata/shop"

// textCase is a paragraph of testdata/cases/*.txt: comments that start with #,
// a metric query in YAML, and one of these:
//
//	---- rows           then the rows, in order, with fractions to nine places
//	---- same rows as   then hand-written SQL that both engines run
//	---- CODE           then a part of the error's message
//
// After rows, each line that starts with "= " must be among the result's [facts].
type textCase struct {
	place, outcome, want string
	query                metric.Query
	facts                []string
}

func textCases(t *testing.T) (all []textCase) {
	t.Helper()
	files, _ := filepath.Glob("testdata/cases/*.txt")
	for _, file := range files {
		line := 1
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(contents(t, file))), "\n\n") {
			c := textCase{place: fmt.Sprint(filepath.Base(file), ":", line)}
			line += strings.Count(paragraph, "\n") + 2
			query, rest, _ := strings.Cut(paragraph, "\n---- ")
			parts := strings.Split(rest, "\n= ")
			c.outcome, c.want, _ = strings.Cut(parts[0], "\n")
			c.facts = parts[1:]
			var written any
			if err := yaml.Unmarshal([]byte(query), &written); err != nil || c.want == "" && len(c.facts) == 0 {
				t.Fatalf("%s is malformed, or expects nothing: %v", c.place, err)
			}
			data, _ := json.Marshal(written)
			decode(t, data, &c.query)
			all = append(all, c)
		}
	}
	if all == nil {
		t.Fatal("no cases")
	}
	return all
}

func TestCases(t *testing.T) {
	cases := textCases(t)
	testdb.Each(t, func(t *testing.T, url string) {
		s := fill(t, shopDir, url, "data.sql")
		for _, c := range cases {
			t.Run(c.place, func(t *testing.T) { c.check(t, s) })
		}
	})
}

func (c textCase) check(t *testing.T, s *site) {
	got, sql, err := s.ask(t, retailNow, c.query)
	switch c.outcome {
	case "same rows as":
		c.want = render(s.reference(t, c.want))
	case "rows":
	default:
		if !fault.Is(err, fault.Code(c.outcome)) || !strings.Contains(err.Error(), c.want) || strings.Contains(fault.From(err).Text.Zh, "%!") {
			t.Errorf("got %v, want %s: %s", err, c.outcome, c.want)
		}
		return
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, sql)
	}
	if rows := render(got.Table); rows != c.want {
		t.Errorf("got\n%s\nwant\n%s\nfrom\n%s", rows, c.want, sql)
	}
	if got.Empty != slices.Contains(c.facts, "empty") {
		t.Errorf("Empty is %t", got.Empty)
	}
	for _, fact := range c.facts {
		if all := facts(got); !slices.Contains(all, fact) {
			t.Errorf("%q is not among %q", fact, all)
		}
	}
}

// render spells rows so that equal numbers of any type look the same.
func render(t *table.Table) string {
	var lines []string
	for _, row := range t.Rows {
		var cells []string
		for i, cell := range row {
			text := t.Columns[i].Type.Format(cell)
			if n, ok := table.Number(cell); ok {
				text = n.Round(9).String()
			} else if cell == nil {
				text = "NULL"
			}
			cells = append(cells, text)
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

// facts spells what a result says besides its rows. The total is the first metric's.
func facts(r *metric.Result) []string {
	all := []string{map[bool]string{true: "tied", false: "not tied"}[r.Tied], "snapshot " + r.Snapshot.Format(time.DateOnly)}
	if r.Empty {
		all = append(all, "empty")
	}
	if r.Assumed == nil {
		all = append(all, "nothing assumed")
	}
	for _, c := range r.Assumed {
		all = append(all, "assumed "+c.Name)
	}
	for _, f := range r.Focus() {
		all = append(all, "focus "+strings.Join(f.Values, " "))
	}
	for i, c := range r.Columns {
		if c.Dimension != nil && r.Drops(c.Dimension) {
			all = append(all, "drops "+c.Dimension.Name)
		}
		if c.Role == metric.Value && c.Metric == r.Metrics[0] {
			total, ok := r.Total(i)
			all = append(all, map[bool]string{true: "total " + total.String(), false: "no total"}[ok])
		}
	}
	return all
}

func TestQueriesHaveLimits(t *testing.T) {
	p := load(t, shopDir)
	many := metric.Filter{Name: "channel", Op: metric.In, Values: make([]string, 1001)}
	for _, filters := range [][]metric.Filter{{many, many}, slices.Repeat([]metric.Filter{{Name: "dear", Op: metric.In}}, 51)} {
		_, err := metric.Compile(p.Skills, p.Calendar, retailNow, metric.Query{Metrics: []string{"sales"}, Filters: filters})
		if !fault.Is(err, fault.BadQuery) || !strings.Contains(err.Error(), "50 conditions and 2000 values") {
			t.Errorf("got %v", err)
		}
	}
}

// Stored queries must stay readable.
func TestQueryJSON(t *testing.T) {
	const stored = `{"version":1,"metrics":["sales"],"by":["store"],"show":["region"],"filters":[{"name":"channel","op":"not_in","values":["app"]}],` +
		`"period":"this year","days":"weekend","grain":"month","compare":"year","against":"2025",` +
		`"share":{"of":[{"name":"dear","op":"in"}],"within":["period_start"]},"running":true,"average":"day",` +
		`"having":[{"metric":"sales","role":"growth","op":"=","value":"0"}],"order":{"metric":"sales","ascending":true},"limit":3,"offset":1,"per":["period_start"]}`
	var q metric.Query
	decode(t, []byte(stored), &q)
	if again, _ := json.Marshal(q.Clone()); string(again) != stored {
		t.Errorf("got %s", again)
	}
}
