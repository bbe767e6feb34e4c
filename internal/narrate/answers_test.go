package narrate_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/chart"
	"wenshu/internal/demo"
	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/narrate"
	"wenshu/internal/period"
	"wenshu/internal/query"
	"wenshu/internal/skill"
	"wenshu/internal/source"
	"wenshu/internal/sql/policy"
	"wenshu/internal/testdb"
)

var rewrite = flag.Bool("rewrite", false, "write the answers in testdata anew")

var now = time.Date(2026, 3, 18, 2, 0, 0, 0, time.UTC)

// project answers queries as the product does: compiled, run and finished.
type project struct {
	model    *skill.Model
	calendar *period.Calendar
	door     *query.Door
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t testing.TB, dir, url string) project {
	model, problems := skill.Load(dir, []string{"db"})
	if problems != nil {
		t.Fatal(problems)
	}
	calendar := must(period.NewCalendar(period.Config{DataThrough: "yesterday"}))
	door := query.New(must(source.Open("db", url, source.Options{Zone: calendar.Zone()})))
	t.Cleanup(door.Close)
	return project{model, calendar, door}
}

func retail(t testing.TB) project {
	url := "duckdb:" + filepath.Join(t.TempDir(), "retail.duckdb")
	if err := demo.Create(t.Context(), url, now.AddDate(0, 0, -1)); err != nil {
		t.Fatal(err)
	}
	return open(t, "../../examples/retail", url)
}

func ledger(t testing.TB) project {
	url := testdb.DuckDB(t)
	testdb.Exec(t, url, string(must(os.ReadFile("testdata/ledger/data.sql"))))
	return open(t, "testdata/ledger", url)
}

// question is a query, with a cap on its rows.
type question struct {
	metric.Query
	MaxRows int `json:"max_rows"`
}

// parse reads a question's JSON form, written as a YAML mapping.
func parse(text string) (q question) {
	var fields map[string]any
	must(0, yaml.Unmarshal([]byte(text), &fields))
	decoder := json.NewDecoder(bytes.NewReader(must(json.Marshal(fields))))
	decoder.DisallowUnknownFields()
	must(0, decoder.Decode(&q))
	return q
}

func (p project) ask(t testing.TB, q question) (*metric.Result, error) {
	plan, err := metric.Compile(p.model, p.calendar, now, q.Query)
	if err != nil {
		return nil, err
	}
	var data []period.Range
	for _, column := range plan.Times() {
		row := must(p.door.Run(t.Context(), query.Request{User: policy.Operator, Source: "db", Select: metric.Extent(p.model, column, p.calendar.Zone())})).Rows[0]
		data = append(data, period.Range{Start: row[0].(time.Time), End: column.End(row[1].(time.Time))})
	}
	raw, err := p.door.Run(t.Context(), query.Request{User: policy.Operator, Source: "db", Select: plan.Select, MaxRows: q.MaxRows})
	if err != nil {
		return nil, err
	}
	return plan.Finish(raw.Table, data), nil
}

// card prints all that is said of a result, and its first row.
func card(r *metric.Result, in lang.Lang) string {
	n := narrate.Describe(r, in)
	lines := []string{string(in) + "  " + n.Text}
	if len(r.Table.Rows) > 0 {
		var cells []string
		for i, v := range r.Table.Rows[0] {
			cells = append(cells, n.Titles[i]+"="+n.Formats[i].Cell(v, r.Table.Columns[i].Type, in))
		}
		lines = append(lines, "row: "+strings.Join(cells, " | "))
	}
	var conditions []string
	for _, c := range n.Conditions {
		conditions = append(conditions, map[bool]string{true: "*"}[c.Assumed]+c.Name+"="+c.Text)
	}
	if conditions != nil {
		lines = append(lines, "where: "+strings.Join(conditions, " | "))
	}
	for _, note := range n.Notes {
		lines = append(lines, "note: "+note)
	}
	return strings.Join(lines, "\n    ") + "\n"
}

func picture(r *metric.Result) string {
	spec := narrate.Chart(r, narrate.Describe(r, lang.Zh).Titles)
	words := []string{"chart", string(spec.Kind), string(spec.Reason)}
	for _, f := range []*chart.Field{spec.X, spec.Series} {
		if f != nil {
			words = append(words, "by:"+f.Title)
		}
	}
	for _, f := range append(spec.Y, spec.Y2...) {
		words = append(words, f.Title)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// TestAnswers runs the cases in testdata: each is a query, then what is said of it.
func TestAnswers(t *testing.T) {
	for file, open := range map[string]func(testing.TB) project{"retail.txt": retail, "ledger.txt": ledger} {
		t.Run(file, func(t *testing.T) {
			p, path := open(t), filepath.Join("testdata", file)
			cases := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n\n")
			for i, want := range cases {
				text, _, _ := strings.Cut(want, "\n")
				if strings.HasPrefix(text, "#") {
					continue
				}
				r, err := p.ask(t, parse(text))
				if err != nil {
					t.Errorf("%s: %v", text, err)
					continue
				}
				if cases[i] = fmt.Sprint(text, "\n", card(r, lang.Zh), card(r, lang.En), picture(r)); cases[i] != want && !*rewrite {
					t.Errorf("got\n%s\nwant\n%s", cases[i], want)
				}
			}
			if *rewrite {
				must(0, os.WriteFile(path, []byte(strings.Join(cases, "\n\n")+"\n"), 0o644))
			}
		})
	}
}

func TestDefinitionsAndFreshness(t *testing.T) {
	r := must(retail(t).ask(t, parse("{metrics: [客单价, 订单量], filters: [{name: 包邮, op: in}]}")))
	n := narrate.Describe(r, lang.Zh)
	want := []narrate.Definition{
		{Name: "客单价", Text: "销售额 ÷ 订单量"},
		{Name: "订单量", Text: r.Metrics[1].Definition},
		{Name: "销售额", Text: r.Metrics[0].Leaves[0].Definition},
		{Name: "包邮", Text: "运费为 0 的线上订单"},
	}
	if !slices.Equal(n.Definitions, want) || n.Freshness != "数据截至 2026-03-17" {
		t.Errorf("got %v and %q", n.Definitions, n.Freshness)
	}
}

func TestUnknownDatesOfData(t *testing.T) {
	p := ledger(t)
	for text, want := range map[string]string{
		"{metrics: [利润], period: 2026年1月, compare: previous}": "2026年1月利润 1,600 元，环比增长 106.40%。",
		"{metrics: [利润]}":                "利润 9,997.80 万元。",
		"{metrics: [利润], period: 2030年}": "2030年利润：没有符合条件的记录。2026-03-17 之后还没有数据。",
	} {
		r := must(p.ask(t, parse(text)))
		r.Data = period.Range{}
		if n := narrate.Describe(r, lang.Zh); n.Text != want || n.Freshness != "" {
			t.Errorf("got %q and %q, want %q", n.Text, n.Freshness, want)
		}
	}
}
