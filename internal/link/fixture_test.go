package link_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

var now = time.Date(2026, 3, 18, 2, 0, 0, 0, time.UTC)

// awkward is a project for the tests alone, whose values are everyday words.
const awkward = "plant"

// fixture is an example project with a fixed value index, so that no database is needed.
type fixture struct {
	*link.Linker
	model    *skill.Model
	calendar *period.Calendar
}

func load(t testing.TB, example string) fixture {
	t.Helper()
	dir := "../../examples/" + example
	if example == awkward {
		dir = "testdata/" + example
	}
	model, problems := skill.Load(dir, []string{example})
	if problems != nil {
		t.Fatal(problems.Err())
	}
	var config struct{ Calendar period.Config }
	var values link.Values
	for file, into := range map[string]any{dir + "/wenshu.yaml": &config, "testdata/" + example + "_values.yaml": &values} {
		data, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(data, into)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	calendar, err := period.NewCalendar(config.Calendar)
	if err != nil {
		t.Fatal(err)
	}
	return fixture{link.New(model, calendar, values), model, calendar}
}

// converse reads questions parted by " → " in turn. A rank's answer is taken to be its dimension's first value.
func (f fixture) converse(questions string) (reading link.Reading) {
	var last *link.Turn
	for question := range strings.SplitSeq(questions, " → ") {
		reading = f.Read(question, now, last)
		last = &link.Turn{Query: reading.Query}
		if q := reading.Query; q != nil && q.Limit > 0 && len(q.By) == 1 {
			values := f.Values(f.model.Dimension(q.By[0]))
			last.Focus = []metric.Filter{{Name: q.By[0], Op: metric.In, Values: values[:min(q.Limit, len(values))]}}
		}
	}
	return reading
}

// brief writes a query on one line, or "-" for none.
func brief(q *metric.Query) string {
	if q == nil {
		return "-"
	}
	parts := []string{strings.Join(q.Metrics, ",")}
	note := func(name string, value any) {
		if text := strings.Trim(fmt.Sprint(value), "[]"); text != "" && text != "0" && text != "false" {
			parts = append(parts, strings.TrimSuffix(name+strings.ReplaceAll(text, " ", ","), ":true"))
		}
	}
	filters := func(prefix string, list []metric.Filter) {
		for _, f := range list {
			op := map[metric.Op]string{metric.In: "=", metric.NotIn: "≠"}[f.Op]
			if op == "" {
				op = string(f.Op)
			}
			parts = append(parts, prefix+f.Name+op+strings.Join(f.Values, ","))
		}
	}
	figure := func(f metric.Figure) string { return strings.TrimSuffix(f.Metric+"."+string(f.Role), ".") }
	note("by:", q.By)
	note("show:", q.Show)
	filters("", q.Filters)
	note("@", strings.ReplaceAll(q.Period, " ", "_"))
	note("days:", q.Days)
	note("grain:", q.Grain)
	note("vs:", string(q.Compare)+q.Against)
	if q.Share != nil {
		parts = append(parts, "share")
		filters("of:", q.Share.Of)
		note("within:", q.Share.Within)
	}
	note("running:", q.Running)
	note("average:", q.Average)
	for _, t := range q.Having {
		parts = append(parts, figure(t.Figure)+string(t.Op)+t.Value)
	}
	if q.Order != nil {
		parts = append(parts, map[bool]string{true: "↑", false: "↓"}[q.Order.Ascending]+figure(q.Order.Figure))
	}
	note("top:", q.Limit)
	note("skip:", q.Offset)
	note("per:", q.Per)
	return strings.TrimSpace(strings.Join(parts, " "))
}
