package link_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// cases returns the lines "question ⇒ query" of an example's file. A query of "-" means no direct answer.
func cases(t testing.TB, example string) (all [][2]string) {
	data, err := os.ReadFile("testdata/" + example + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if question, want, ok := strings.Cut(strings.TrimSpace(line), " ⇒ "); ok && !strings.HasPrefix(line, "#") {
			all = append(all, [2]string{question, want})
		}
	}
	return all
}

var examples = []string{"retail", "freight"}

func TestRead(t *testing.T) {
	for _, example := range append(examples, awkward) {
		f := load(t, example)
		for _, c := range cases(t, example) {
			reading := f.converse(c[0])
			if got := brief(reading.Query); got != c[1] {
				t.Errorf("%s\n got %s (unknown %q, unclear %q)\nwant %s", c[0], got, reading.Unknown, reading.Unclear, c[1])
			}
			if reading.Query != nil {
				f.mustBeWellFormed(t, c[0], *reading.Query)
			}
		}
	}
}

// mustBeWellFormed allows a query that has no answer, but not one that names nothing or contradicts itself.
func (f fixture) mustBeWellFormed(t testing.TB, question string, q metric.Query) {
	t.Helper()
	_, err := metric.Compile(f.model, f.calendar, now, q)
	if err != nil && !fault.Is(err, fault.Unanswerable) && !fault.Is(err, fault.NeedsPeriod) {
		t.Errorf("%s ⇒ %s: %v", question, brief(&q), err)
	}
}

func TestWhatWasNotUnderstood(t *testing.T) {
	f := load(t, "retail")
	for question, want := range map[string][]string{
		"上个月金牌客户的销售额":                  {"金牌"},
		"上个月的坪效和动销率":                   {"坪效", "动销率"},
		"revenue from loyal customers": {"loyal"},
	} {
		if got := f.Read(question, now, nil).Unknown; !slices.Equal(got, want) {
			t.Errorf("%s: unknown words are %q, want %q", question, got, want)
		}
	}
	if got := f.Read("华东和华南的销售额", now, nil); got.Unknown != nil || got.Unclear != "华东和华南" {
		t.Errorf("a list with no word for together or apart: unknown %q, unclear %q", got.Unknown, got.Unclear)
	}
}

func TestSpans(t *testing.T) {
	question := "ＧＭＶ  按月 第2 环比"
	var got []string
	for _, s := range load(t, "retail").Read(question, now, nil).Spans {
		got = append(got, link.Normalize(question)[s.Start:s.End]+string(s.Unit))
	}
	if want := []string{"gmv", "按", "月month", "第", "2", "环比"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSlipIsReported(t *testing.T) {
	f := load(t, "retail")
	if got := f.Read("昨天的销受额", now, nil); brief(got.Query) != "销售额 @昨天" || got.Slip != (link.Slip{Typed: "销受额", Meant: "销售额"}) {
		t.Errorf("got %s with %v", brief(got.Query), got.Slip)
	}
}

func TestSuggest(t *testing.T) {
	f := load(t, "retail")
	for question, want := range map[string]string{
		"上个月华东金牌客户的销售额":                  "上个月华东销售额",
		"昨天的库寸":                          "昨天的库存",
		"华东和华南的销售额":                      "华东和华南各自的销售额",
		"revnue by region last month":    "revenue by region last month",
		"loyal buyers by region in 2025": "buyers by region 2025",
		"今天中午吃什么":                        "上季度各大区的复购率",
	} {
		got := f.Suggest(question, f.Read(question, now, nil), now)
		if !slices.Contains(got, want) {
			t.Errorf("%s: suggested %q, want %q among them", question, got, want)
		}
		for _, suggestion := range got {
			if f.Read(suggestion, now, nil).Query == nil {
				t.Errorf("%s: suggested %q, which is not read", question, suggestion)
			}
		}
	}
}

func TestGround(t *testing.T) {
	f := load(t, "retail")
	in := func(name string, values ...string) metric.Filter {
		return metric.Filter{Name: name, Op: metric.In, Values: values}
	}
	written := metric.Query{
		Metrics: []string{"Revenue"}, By: []string{"区域"}, Order: &metric.Order{Figure: metric.Figure{Metric: "营收"}},
		Filters: []metric.Filter{in("channel", "Tmall", "JD", "DY"), in("客户", "肖丽明")},
	}
	before := written.Clone()
	got, err := f.Ground(written)
	if want := "销售额 by:大区,客户 渠道=天猫,京东,抖音 客户=肖丽明 ↓销售额"; err != nil || brief(&got) != want {
		t.Errorf("got %s, %v; want %s", brief(&got), err, want)
	}
	if !reflect.DeepEqual(written, before) {
		t.Error("Ground changed its argument")
	}
	_, err = f.Ground(metric.Query{Metrics: []string{"销售额"}, Filters: []metric.Filter{in("品类", "家用电器")}})
	if !fault.Is(err, fault.UnknownValue) || !slices.Contains(fault.From(err).Candidates, "家电") {
		t.Errorf("a value that the dimension does not hold: %v", err)
	}
}

func TestLargeDimension(t *testing.T) {
	f := load(t, "retail")
	odd := []string{"ACME Tools", "Acme  Toys", "Ａcme Wide", " Zed", "Li", "Abe\u0301l", "王小明", "王小"}
	names := slices.Clone(odd)
	for i := range 6000 {
		names = append(names, fmt.Sprintf("王%d号", i))
	}
	slices.Sort(names)
	linker := link.New(f.model, f.calendar, link.Values{"客户": {Values: names}})
	for _, name := range append(odd, "王5999号") {
		q := linker.Read(strings.ToUpper(name)+"的销售额", now, nil).Query
		if want := "销售额 客户=" + name; brief(q) != want {
			t.Errorf("got %s, want %s", brief(q), want)
		}
	}
}

func FuzzRead(f *testing.F) {
	retail := load(f, "retail")
	for _, c := range cases(f, "retail") {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, questions string) {
		reading := retail.converse(strings.ToValidUTF8(questions, ""))
		if reading.Query != nil && reading.Unknown != nil {
			t.Errorf("read in spite of %q", reading.Unknown)
		}
		if !strings.Contains(questions, " → ") && reading.Query == nil {
			retail.Suggest(strings.ToValidUTF8(questions, ""), reading, now)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	f := load(b, "retail")
	all := cases(b, "retail")
	for i := 0; b.Loop(); i++ {
		f.Read(all[i%len(all)][0], now, nil)
	}
}

// BenchmarkNew is what a process pays for a large value index with its first question.
func BenchmarkNew(b *testing.B) {
	f := load(b, "retail")
	for name, first := range map[string]rune{"Chinese": '一', "Latin": 'A'} {
		names := make([]string, 199_000)
		for i := range names {
			names[i] = string([]rune{first + rune(i%26), first + rune(i/26%26), first + rune(i/676%26), first + rune(i/17576)})
		}
		slices.Sort(names)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				link.New(f.model, f.calendar, link.Values{"客户": {Values: names}}).Read(names[0]+" revenue last month", now, nil)
			}
		})
	}
}
