package agent

import (
	"slices"
	"strconv"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// test is a threshold, or a filter that compares.
type test struct {
	op    metric.Op
	value string
}

func (r *review) tests() (tests []test) {
	for _, t := range r.q.Having {
		tests = append(tests, test{t.Op, t.Value})
	}
	for _, f := range r.q.AllFilters() {
		if f.Op != metric.In && f.Op != metric.NotIn {
			tests = append(tests, test{f.Op, f.Values[0]})
		}
	}
	return tests
}

// says reports whether number i is the value, whatever its sign. A percentage is a fraction.
func (r *review) says(i int, value string) bool {
	said := number(r.at(i).Number)
	if r.at(i+1).is("percent") || r.at(i-1).is("percentof") {
		said = said.Shift(-2)
	}
	return r.at(i).Number != "" && said.Abs().Equal(number(value).Abs())
}

func (r *review) hasNumber(i int) bool {
	w := r.words[i]
	counts := func(n int) bool { return w.Number == strconv.Itoa(n) }
	switch {
	case slices.ContainsFunc(r.when.from, func(part word) bool { return part.start == w.start }):
		return true
	case r.q.Limit > 0 && (counts(r.q.Limit) || counts(r.q.Offset+1) || counts(r.q.Offset+r.q.Limit)):
		return true
	case slices.ContainsFunc(r.tests(), func(t test) bool { return r.says(i, t.value) }):
		return true
	case slices.ContainsFunc(r.q.AllFilters(), func(f metric.Filter) bool {
		return counts(len(f.Values)) && len(f.Values) > 1 || slices.ContainsFunc(f.Values, func(v string) bool { return r.quoted(v, w) })
	}):
		return true
	case r.at(i - 1).is(ranks...), r.at(i - 1).is(bounds...), r.at(i-1).is("verb", "only"):
		return false
	}
	// 四个季度 and 两个指标 count what the plan has, and 一 is also an article.
	noun := r.at(r.past(i, +1, "counter"))
	return noun.is("unit") && sameUnit(r.plan.Grain, noun.Text) && !r.has(ranks...) || len(r.q.Metrics) > 1 && counts(len(r.q.Metrics)) ||
		(w.Text == "一" || w.Text == "one") && !noun.is("verb")
}

func (r *review) hasThreshold(i int) bool {
	w := r.words[i]
	at := r.past(i, +1, "percentof")
	if w.is("orabove", "orbelow") {
		at = r.past(i, -1, "percent", "money", "counter", "verb")
	}
	ops := map[string]metric.Op{
		"gt": metric.Greater, "ge": metric.GreaterOrEqual, "orabove": metric.GreaterOrEqual,
		"lt": metric.Less, "le": metric.LessOrEqual, "orbelow": metric.LessOrEqual,
	}
	mirrored := map[metric.Op]metric.Op{metric.Less: metric.Greater, metric.LessOrEqual: metric.GreaterOrEqual}
	if w.is("prep") && !r.at(at).is("number") { // over the last month
		return true
	}
	return slices.ContainsFunc(r.tests(), func(t test) bool {
		op := t.op
		if number(t.value).IsNegative() && r.has("fall") { // fell by more than 10%
			op = mirrored[op]
		}
		rose := r.plan.Compared && number(t.value).IsZero() && (r.at(at).is("period") || r.at(at).is(comparisons...)) // 高于去年
		return (r.says(at, t.value) || rose) && slices.ContainsFunc(w.Tags, func(tag string) bool { return op != "" && ops[tag] == op })
	})
}

func (r *review) hasShare(i int) bool {
	return r.q.Share != nil || r.at(i-1).is("number") || r.words[i].Text != "占比" && r.plan.Compared && r.has(changes...) && !r.words[i].is("takes") ||
		len(r.plan.Metrics) == 1 && r.plan.Metrics[0].Format == skill.Percent && !r.words[i].is("takes")
}

func (r *review) hasPercent(int) bool {
	return r.q.Share != nil || r.plan.Compared || slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool { return m.Format == skill.Percent })
}

// hasRank requires a limit, of the number said, from the end said.
func (r *review) hasRank(i int) bool {
	w, o := r.words[i], order(r.plan)
	low := r.has("lowest", "worst", "bottom", "ascending")
	if w.is("best", "worst") && !r.isDefault(o.Metric) { // the best return rate is the lowest
		low = o.Ascending
	}
	if r.has("fall") && o.Role != metric.Value {
		low = !low
	}
	if n := r.at(i + 1); w.is("top", "bottom") && !r.at(i+1).is("nth") && n.is("number") && n.Number != strconv.Itoa(r.q.Limit) && r.q.Offset == 0 ||
		w.is("nth") && n.is("number") && n.Number != strconv.Itoa(r.q.Offset+1) && n.Number != strconv.Itoa(r.q.Offset+r.q.Limit) {
		return false
	}
	inherits := r.last != nil && r.last.Query.Order != nil && !r.has(superlatives...)
	return r.q.Limit > 0 && (o.Ascending == low || inherits) && (o.Role != metric.Value || !r.has("rise", "fall", "rate") || r.has("and", "stop", "with"))
}

func (r *review) isDefault(name string) bool {
	m := r.Model.Metric(name)
	return m != nil && (m == m.Skill.DefaultMetric || m == m.Skill.DefaultQuantity)
}

func (r *review) hasOrder(i int) bool {
	w, o := r.words[i], order(r.plan)
	return o.Metric != "" && len(r.q.Keys()) > 0 && (w.is("ranking") || o.Ascending == w.is("ascending"))
}

// answers refuses a list of groups for a question about them together: how many there are, or their total.
func (r *review) answers(i int) bool {
	w, chooses := r.words[i], r.q.Having != nil || r.q.Limit > 1
	if w.is("together") {
		listed := slices.ContainsFunc(r.q.By, func(name string) bool {
			return !slices.ContainsFunc(r.words, func(w word) bool { return r.means(w, name) }) && !r.has("apart") && r.last == nil
		})
		return !listed && !(chooses && slices.ContainsFunc(r.words[:i], func(w word) bool { return w.is(ranks...) || w.is(bounds...) }))
	}
	next, noun := r.at(i+1), r.at(r.past(i, +1, "counter"))
	if w.is("count") {
		noun = r.at(i - 1)
	}
	counted := slices.ContainsFunc(r.q.By, func(name string) bool {
		d := r.Model.Dimension(name)
		return r.means(noun, name) || d.Entity != nil && slices.ContainsFunc(noun.Implied, func(m *skill.Metric) bool { return m.Counted() == d.Entity })
	})
	bare := noun.is("stop") && (next.is("counter") || r.at(r.past(i, -1, "be", "together", "total")).is("dimension"))
	return !counted && !(bare && (r.q.Having != nil || r.plan.Metrics == nil))
}
