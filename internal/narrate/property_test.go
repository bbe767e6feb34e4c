package narrate_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/narrate"
	"wenshu/internal/period"
	"wenshu/internal/table"
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func some[T any](r *rand.Rand, most int, choices ...T) (chosen []T) {
	for _, i := range r.Perm(len(choices))[:r.IntN(most+1)] {
		chosen = append(chosen, choices[i])
	}
	return chosen
}

// anyQuestion mixes the parts of a query on the ledger. Some mixtures do not compile.
func anyQuestion(r *rand.Rand) (q question) {
	q.Metrics = some(r, 3, "利润", "预算", "重量", "吨利润", "笔数", "亏损率", "最近入账日")
	q.By = some(r, 2, "经办人", "科目", "级别")
	q.Filters = some(r, 1, metric.Filter{Name: "科目", Op: metric.NotIn, Values: []string{"租金"}}, metric.Filter{Name: "科目", Op: metric.In, Values: []string{"100%s"}})
	q.MaxRows = pick(r, 0, 0, 0, 1, 3)
	if q.Metrics == nil {
		return q
	}
	q.Period = pick(r, "", "今年", "2026年1月", "2月", "2025年", "2025年11月以来", "截至1月底", "2030年")
	q.Grain = pick(r, "", "", period.Month, period.Week, period.Quarter)
	figure := metric.Figure{Metric: pick(r, q.Metrics...)}
	switch r.IntN(8) {
	case 0:
		q.Compare, figure.Role = pick(r, metric.Previous, period.Year, period.Month), pick(r, metric.Value, metric.Growth, metric.Change, metric.Prior)
	case 1:
		q.Against = pick(r, "2025年12月", "2025年")
	case 2:
		q.Share, figure.Role = &metric.Share{Of: some(r, 1, metric.Filter{Name: "科目", Op: metric.In, Values: []string{"水电"}})}, metric.Part
	case 3:
		q.Running = true
	case 4:
		q.Average = period.Day
	}
	switch r.IntN(5) {
	case 0:
		q.Having = []metric.Threshold{{Figure: figure, Op: pick(r, metric.Less, metric.Greater), Value: "1"}}
	case 1, 2:
		q.Order, q.Limit = &metric.Order{Figure: figure, Ascending: r.IntN(2) == 0}, r.IntN(3)
		if keys := q.Keys(); q.Limit > 0 && len(keys) > 0 {
			q.Offset, q.Per = pick(r, 0, 0, 1), some(r, 1, keys...)
		}
	}
	return q
}

// stated matches a figure with decimals in a Chinese sentence, and its multiple.
var stated = regexp.MustCompile(`([\d,]+\.\d+)( 万亿| 亿| 万|%| 个百分点)?`)

// isInResult reports whether a stated figure is a cell or a total, rounded.
func isInResult(r *metric.Result, digits, multiple string) bool {
	shown := decimal.RequireFromString(strings.ReplaceAll(digits, ",", ""))
	power := map[string]int32{" 万亿": 12, " 亿": 8, " 万": 4, "%": -2, " 个百分点": -2}[multiple]
	for i, c := range r.Columns {
		var figures []decimal.Decimal
		if total, ok := r.Total(i); ok {
			figures = append(figures, total)
		}
		for _, row := range r.Table.Rows {
			if d, ok := table.Number(row[i]); ok {
				figures = append(figures, d)
			}
		}
		shift := -power
		if c.Metric != nil && c.Metric.Scaled() && power > 0 {
			shift = 0
		}
		if slices.ContainsFunc(figures, func(d decimal.Decimal) bool { return d.Abs().Shift(shift).Round(-shown.Exponent()).Equal(shown) }) {
			return true
		}
	}
	return false
}

func TestEveryMixtureIsDescribedTruthfully(t *testing.T) {
	p, random, figures := ledger(t), rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		q := anyQuestion(random)
		r, err := p.ask(t, q)
		if err != nil {
			if code := fault.From(err).Code; !slices.Contains([]fault.Code{fault.BadQuery, fault.Unanswerable, fault.NeedsPeriod, fault.TypeMismatch}, code) {
				t.Fatalf("%+v: %v", q, err)
			}
			continue
		}
		zh, en := narrate.Describe(r, lang.Zh), card(r, lang.En)
		all := card(r, lang.Zh) + en + picture(r)
		if strings.Contains(all, "%!") || strings.Contains(all, "0001-") || strings.Contains(all, "0000-") || strings.ContainsAny(en, "，。：；（）、万元笔") {
			t.Errorf("%+v is garbled:\n%s", q, all)
		}
		if r.Table.Truncated && (!strings.Contains(zh.Text, "不完整") || strings.Contains(zh.Text, "共 ") || strings.Contains(zh.Text, "合计")) {
			t.Errorf("%+v hides its truncation: %s", q, zh.Text)
		}
		for _, m := range stated.FindAllStringSubmatch(zh.Text, -1) {
			if figures++; !isInResult(r, m[1], m[2]) {
				t.Errorf("%+v: %q is not in the result: %s", q, m[0], zh.Text)
			}
		}
	}
	if figures < 100 {
		t.Errorf("only %d figures were checked", figures)
	}
}

func BenchmarkDescribe(b *testing.B) {
	p := retail(b)
	for name, text := range map[string]string{
		"figure":    "{metrics: [销售额], period: 上个月, filters: [{name: 大区, op: in, values: [华东]}], compare: year}",
		"breakdown": "{metrics: [销售额], period: 上个月, by: [门店], compare: year}",
		"trend":     "{metrics: [销售额], period: 2025年, grain: day}",
	} {
		r := must(p.ask(b, parse(text)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				narrate.Chart(r, narrate.Describe(r, lang.Zh).Titles)
			}
		})
	}
}
