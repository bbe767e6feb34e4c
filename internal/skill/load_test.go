package skill_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

const modelFile = "skills/a/model.yaml"

// write makes a project of some files, with a SKILL.md wherever one is lacking.
func write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		folder := path.Dir(name)
		head, given := files[folder+"/SKILL.md"]
		if !given {
			head = "---\nname: " + path.Base(folder) + "\ndescription: A test.\n---\n"
		}
		for _, err := range []error{
			os.MkdirAll(filepath.Join(dir, folder), 0o700),
			os.WriteFile(filepath.Join(dir, folder, "SKILL.md"), []byte(head), 0o600),
			os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func load(t testing.TB, text string) (*skill.Model, fault.Problems) {
	t.Helper()
	return skill.Load(write(t, t.TempDir(), map[string]string{modelFile: text}), []string{"db"})
}

func mustLoad(t testing.TB, text string) *skill.Model {
	t.Helper()
	model, problems := load(t, text)
	if problems != nil {
		t.Fatal(problems.Err())
	}
	return model
}

// brokenSkills returns the paragraphs of testdata/broken.txt, less its heading.
func brokenSkills(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/broken.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n\n")[1:]
}

func TestBrokenSkills(t *testing.T) {
	for i, paragraph := range brokenSkills(t) {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			files, want := map[string]string{}, map[fault.Place]string{}
			at := fault.Place{File: modelFile}
			for line := range strings.Lines(paragraph) {
				if name, ok := strings.CutPrefix(line, "== "); ok {
					at = fault.Place{File: strings.TrimSpace(name)}
					continue
				}
				at.Line++
				line, message, marked := strings.Cut(strings.TrimRight(line, "\n"), "# ERROR")
				if files[at.File] += line + "\n"; marked {
					want[at] = strings.TrimSpace(message)
				}
			}
			sources := []string{"db"}
			if strings.Contains(paragraph, "source:") {
				sources = append(sources, "other")
			}
			model, problems := skill.Load(write(t, t.TempDir(), files), sources)
			for _, p := range problems {
				if message, marked := want[p.Place]; !marked || !strings.Contains(p.Err.Error(), message) {
					t.Errorf("unexpected %s: %v", p.Place, p.Err)
				}
				delete(want, p.Place)
			}
			checkWording(t, problems)
			if len(want) > 0 || model != nil {
				t.Errorf("not reported: %q", want)
			}
		})
	}
}

func checkWording(t *testing.T, problems fault.Problems) {
	t.Helper()
	for _, p := range problems {
		if text := p.Err.In(lang.En) + p.Err.In(lang.Zh); strings.Contains(text, "%!(") || strings.Contains(text, "(BAD") || p.Err.Code == fault.Internal || p.File == "" {
			t.Errorf("badly reported at %s: %s", p.Place, text)
		}
	}
}

func TestMissingFiles(t *testing.T) {
	dir := t.TempDir()
	if model, problems := skill.Load(dir, []string{"db"}); problems != nil || model.Skills != nil {
		t.Errorf("with no folder: %v", problems.Err())
	}
	for _, folder := range []string{"skills/a", "skills/.git"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	_, problems := skill.Load(dir, []string{"db"})
	if got := problems.In(lang.En); got != "skills/a/SKILL.md: the file is missing" {
		t.Errorf("with an empty folder: %s", got)
	}
	write(t, dir, map[string]string{"skills/a/model.yml": ""})
	if _, problems := skill.Load(dir, []string{"db"}); !strings.Contains(problems.In(lang.En), "skills/a/model.yaml: the file is missing") {
		t.Errorf("with a misnamed file: %v", problems.Err())
	}
}

func TestSkillFile(t *testing.T) {
	dir := write(t, t.TempDir(), map[string]string{
		modelFile:           "",
		"skills/a/SKILL.md": "\ufeff---\r\nname: a\r\ndescription: Sales.\r\nmetadata: {version: 1.10}\r\n---\r\nFirst.\r\n---\r\nSecond.\r\n",
	})
	model, problems := skill.Load(dir, []string{"db"})
	if problems != nil {
		t.Fatal(problems.Err())
	}
	if s := model.Skills[0]; s.Description != "Sales." || s.Version != "1.10" || s.Notes != "First.\n---\nSecond." {
		t.Errorf("got %+v", s)
	}
}

// A merge must reach the passes that walk a mapping's keys, or a default filter would be lost in silence.
func TestMerges(t *testing.T) {
	model := mustLoad(t, `
tables: {t: {}}
dimensions:
  status: {sql: t.status, labels: &codes {01: paid, 02: void}}
  later: {sql: t.later, labels: {<<: *codes, 02: refunded}}
metrics:
  a: &counted {table: t, sql: count(*)}
  b: &valid {table: t, sql: sum(n), defaults: {status: 01}, synonyms: [甲，乙、丙]}
  c: {<<: [*counted, *valid]}
`)
	if got := model.Dimension("later").Codes; !slices.Equal(got, []skill.Code{{Stored: "01", Label: "paid"}, {Stored: "02", Label: "refunded"}}) {
		t.Errorf("codes: %v", got)
	}
	if c := model.Metric("c"); !c.IsCount() || len(c.Defaults) != 1 || c.Defaults[0].Values[0] != "paid" || len(c.Synonyms) != 3 {
		t.Errorf("metric: %+v", c)
	}
}

// large returns a model whose facts each join a few tables, as do some of those.
func large(tables, metrics int) string {
	var b strings.Builder
	b.WriteString("tables:\n")
	for i := range tables {
		fmt.Fprintf(&b, "  t%d: {key: id, time: day, columns: {net: amount - fee%d}", i, i)
		if i > 0 {
			fmt.Fprintf(&b, ", joins: {t%d: parent_id}", (i-1)/4)
		}
		b.WriteString("}\n")
	}
	b.WriteString("dimensions:\n")
	for i := range tables {
		fmt.Fprintf(&b, "  d%d: {sql: t%d.status, labels: {1: paid, 2: void}, synonyms: [state %d]}\n", i, i, i)
	}
	b.WriteString("metrics:\n")
	for i := range metrics {
		if i%4 == 3 {
			fmt.Fprintf(&b, "  m%d: {formula: m%d / m%d}\n", i, i-1, i-2)
		} else {
			fmt.Fprintf(&b, "  m%d: {table: t%d, sql: sum(net * c%d), defaults: {d0: paid}}\n", i, i%tables, i)
		}
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	if model := mustLoad(t, large(500, 2000)); len(model.Metrics) != 2000 || len(model.Table("t499").Reached()) != 6 {
		t.Errorf("a large model has %d metrics", len(model.Metrics))
	}
	lines := func(head string, n int, format string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i, i+1)
		}
		return head + b.String()
	}
	for want, text := range map[string]string{
		"more than 1000 tables":   lines("tables:\n  t1002: {key: id}\n", 1002, "  t%d: {key: id, joins: {t%d: id}}\n"),
		"more than 32 deep":       lines("metrics:\n", 40, "  m%d: {formula: m%d}\n"),
		"or 100 aggregates":       lines(lines("tables: {t: {}}\nmetrics:\n  all:\n    formula: 0", 60, " + m%d + m1%03d")+"\n", 60, "  m%d: {table: t, sql: count(*)}\n  m1%03d: {table: t, sql: count(*)}\n"),
		"2800 more problems are ": lines("metrics:\n", 3000, "  m%d: {table: t%d, sql: count(*)}\n"),
	} {
		if _, problems := load(t, text); !strings.Contains(problems.In(lang.En), want) {
			t.Errorf("got %.200s, want %s", problems.In(lang.En), want)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, tables := range []int{125, 250, 500, 1000} {
		b.Run(fmt.Sprintf("%d tables, %d metrics", tables, 4*tables), func(b *testing.B) {
			dir := write(b, b.TempDir(), map[string]string{modelFile: large(tables, 4*tables)})
			for b.Loop() {
				if _, problems := skill.Load(dir, []string{"db"}); problems != nil {
					b.Fatal(problems.Err())
				}
			}
		})
	}
}

// FuzzLoad checks that any model.yaml gives either problems, or a model that the compiler can use.
func FuzzLoad(f *testing.F) {
	for _, text := range brokenSkills(f) {
		f.Add(text)
		f.Add(strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, "# ERROR") }), "\n"))
	}
	f.Add(large(3, 4))
	calendar, err := period.NewCalendar(period.Config{})
	if err != nil {
		f.Fatal(err)
	}
	dir, now := f.TempDir(), time.Date(2026, 3, 18, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		model, problems := skill.Load(write(t, dir, map[string]string{modelFile: text}), []string{"db"})
		if (model == nil) == (problems == nil) {
			t.Fatalf("got a model %v and problems %v", model, problems)
		}
		if model == nil {
			return
		}
		for _, m := range model.Metrics {
			queries := []metric.Query{{}, {Period: "this year", Grain: metric.Auto, Compare: period.Year, Running: true}}
			for _, d := range model.Dimensions {
				queries = append(queries, metric.Query{By: []string{d.Name}, Share: &metric.Share{}, Limit: 1})
			}
			for _, term := range model.Terms {
				queries = append(queries, metric.Query{Filters: []metric.Filter{{Name: term.Name, Op: metric.In}}})
			}
			for _, q := range queries {
				q.Metrics = []string{m.Name}
				if _, err := metric.Compile(model, calendar, now, q); err != nil && !fault.Is(err, fault.Unanswerable, fault.BadQuery) {
					t.Errorf("%+v: %v", q, err)
				}
			}
		}
	})
}
