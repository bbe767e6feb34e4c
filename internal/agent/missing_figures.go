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
	case slices.ContainsFunc(r.when.from, func(part word) bool { return part.Start == w.Start }):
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
	// 四个季度, 五个大区 and 两个指标 count what the plan has, and 一 is also an article.
	noun := r.at(r.past(i, +1, "counter"))
	return !r.has(ranks...) && (noun.is("unit") && sameUnit(r.plan.Grain, noun) || r.q.Having == nil && slices.ContainsFunc(r.q.By, func(name string) bool {
		return r.means(noun, name) && counts(len(r.Linker.Values(r.Model.Dimension(name))))
	})) || len(r.q.Metrics) > 1 && counts(len(r.q.Metrics)) ||
		isArticle(w.Text) && !noun.is("verb")
}

func (r *review) hasThreshold(i int) bool {
	w := r.words[i]
	at := r.past(i, +1, "percentof")
	if w.is("orabove", "orbelow") {
		at = r.past(i, -1, "percent", "money", "counter", "verb")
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
		return (r.says(at, t.value) || rose) && slices.ContainsFunc(w.Tags, func(tag string) bool { return op != "" && operators[tag] == string(op) })
	})
}

// hasRange requires both ends of "between 10 and 20".
func (r *review) hasRange(i int) bool {
	low := r.past(i, +1, "percentof")
	high := r.past(r.past(low, +1, "percent", "money", "counter", "verb"), +1, "percentof")
	tested := func(at int, op metric.Op) bool {
		return slices.ContainsFunc(r.tests(), func(t test) bool { return t.op == op && r.says(at, t.value) })
	}
	return !r.at(low).is("number") || !r.at(high).is("number") || tested(low, metric.GreaterOrEqual) && tested(high, metric.LessOrEqual)
}

func (r *review) hasShare(i int) bool {
	growth := r.plan.Compared && (r.at(i-1).is(changes...) || r.at(i+1).is(changes...) || r.words[i].is("howpercent")) // 增长比例
	ratio := len(r.plan.Metrics) == 1 && r.plan.Metrics[0].Format == skill.Percent
	return r.q.Share != nil || r.at(i-1).is("number") || (growth || ratio) && !r.words[i].is("takes")
}

func (r *review) hasPercent(int) bool {
	return r.q.Share != nil || r.plan.Compared || slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool { return m.Format == skill.Percent })
}

// hasRank requires a limit, of the number said, from the end said, on the figure said.
func (r *review) hasRank(i int) bool {
	w, o := r.words[i], order(r.plan)
	low := r.has("lowest", "worst", "bottom", "ascending")
	switch {
	case w.is("best", "worst") && !r.isDefault(o.Metric): // the best return rate is the lowest
		low = o.Ascending
	case r.has("fall") && o.Role != metric.Value:
		low = !low
	case r.last != nil && r.last.Query.Order != nil && !low && !r.has(superlatives...): // 只要前三
		low = r.last.Query.Order.Ascending
	}
	sized := true
	if n := r.at(i + 1).Number; n != "" && w.is("nth") {
		sized = n == strconv.Itoa(r.q.Offset+r.q.Limit) || n == strconv.Itoa(r.q.Offset+1) && len(r.all("number")) > 1
	} else if n != "" && w.is("top", "bottom") {
		sized = n == strconv.Itoa(r.q.Limit) || r.q.Offset > 0
	}
	byGrowth := r.clauseHas(i, -1, []string{"rise", "fall", "rate"}) || r.at(i+1).is("rise", "fall", "rate")
	return r.q.Limit > 0 && sized && o.Ascending == low && (o.Role != metric.Value || !byGrowth)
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
	if w.is("howmuch") && len(r.all("howmuch")) > len(r.q.Metrics) && !r.plan.Compared && r.q.Share == nil && len(r.q.Keys()) == 0 {
		return false // it asks for two figures
	}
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
	return !counted && (!bare || r.q.Having == nil && r.plan.Metrics != nil)
}
