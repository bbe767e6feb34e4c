package agent

import (
	"slices"
	"strconv"

	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// unasked returns the parts of the plan that neither the question nor an earlier turn asked for.
func (r *review) unasked() (objections []objection) {
	q := r.q
	object := func(unasked bool, part string) {
		if unasked {
			objections = append(objections, objection{Kind: "unasked", Word: part})
		}
	}
	for _, m := range r.plan.Metrics {
		object(!r.asksMetric(m), "the metric "+r.label(m.Name))
	}
	for _, name := range slices.Concat(q.By, q.Show) {
		object(!r.asksGroups(name), "grouping by "+r.label(name))
	}
	for _, c := range r.conditions() {
		object(!r.asksFilter(c), "the filter on "+r.label(c.Name))
	}
	object(!r.when.asked, "the period")

	periods := len(r.all("period")) - len(slices.DeleteFunc(slices.Clone(r.when.from), func(w word) bool { return !w.is("period") }))
	for _, part := range []struct {
		name  string
		in    func(metric.Query) bool
		asked bool
	}{
		{"days", func(q metric.Query) bool { return q.Days != "" }, r.has("weekend", "weekdays")},
		{"grain", func(q metric.Query) bool { return q.Grain != "" }, r.has("unit", "grain", "when", "trend", "change") || len(r.when.from) > 1},
		{"compare", func(q metric.Query) bool { return q.Compare != "" }, r.has(comparisons...) || r.has(changes...) || periods > 0},
		{"against", func(q metric.Query) bool { return q.Against != "" }, r.has(comparisons...) || periods > 0},
		{"share", func(q metric.Query) bool { return q.Share != nil }, r.has(shares...) || r.has("howpercent")},
		{"running", func(q metric.Query) bool { return q.Running }, r.has("running")},
		{"average", func(q metric.Query) bool { return q.Average != "" }, r.has("mean", "average")},
		{"having", func(q metric.Query) bool { return q.Having != nil }, !slices.ContainsFunc(q.Having, func(t metric.Threshold) bool { return !r.asksThreshold(t) })},
		{"limit", func(q metric.Query) bool { return q.Limit > 0 }, r.asksLimit()},
		{"offset", func(q metric.Query) bool { return q.Offset > 0 }, r.has("nth", "number")},
		{"per", func(q metric.Query) bool { return q.Per != nil }, r.has("each", "by", "grain")},
	} {
		object(part.in(q) && !part.asked && !r.earlier(part.in), "`"+part.name+"`")
	}
	if q.Limit > 0 && q.Per == nil && len(q.Keys()) > 1 && r.has("each") && r.last == nil {
		objections = append(objections, objection{Kind: "per"})
	}
	return objections
}

func (r *review) asksMetric(m *skill.Metric) bool {
	byDefault := r.isDefault(m.Name) && !r.has("metric") && r.last == nil && (r.has(shares...) || r.has("best", "worst", "top", "fastest"))
	holds := m.Snapshot && !r.has("metric") && r.has("which") && r.q.Having != nil // which of them hold some
	return byDefault || holds || r.earlier(func(q metric.Query) bool { return slices.Contains(q.Metrics, m.Name) }) ||
		slices.ContainsFunc(r.words, func(w word) bool {
			return slices.Contains(w.Metrics, m) || slices.Contains(w.Implied, m) && r.inUnit(m) ||
				slices.ContainsFunc(w.Terms, func(t *skill.Term) bool { return t.Metric == m })
		})
}

// inUnit reports whether a metric that a verb may mean is in the unit asked for: money, or not.
func (r *review) inUnit(m *skill.Metric) bool {
	return len(r.plan.Metrics) > 1 || !r.has("money", "amount") || m.Format == skill.Money || r.has(bounds...)
}

// asksGroups also refuses to group a count by the things that it counts, as each would count itself.
func (r *review) asksGroups(name string) bool {
	d := r.Model.Dimension(name)
	if d.Entity != nil && slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool { return m.Formula == nil && m.Counted() == d.Entity }) {
		return false
	}
	values := 0
	for i, w := range r.words {
		// 上海的门店卖了多少 asks for one figure, not for one a store.
		noun := w.is("entity") && !r.at(r.past(i, -1, "counter")).is("each", "by", "which", "all", "number") && r.q.Limit == 0 && r.q.Having == nil &&
			r.plan.Metrics != nil && !r.has("apart", "split", "versus", "which", "name", "cross") && !r.has(orders...) && !r.has(shares...)
		if r.means(w, name) && !noun && !r.at(r.past(i, -1, "counter")).is("entire", "this") {
			return true
		}
		if slices.ContainsFunc(w.Values, func(v link.Value) bool { return v.Dimension == d }) {
			values++
		}
	}
	return values > 1 || values == 1 && d.Entity != nil || d.Entity != nil && r.q.Limit > 0 && !r.has("dimension") ||
		r.earlier(func(q metric.Query) bool { return slices.Contains(q.By, name) || slices.Contains(q.Show, name) })
}

func (r *review) asksFilter(c metric.Condition) bool {
	same := func(f metric.Filter) bool { return sameFilter(f, c.Filter) }
	if slices.ContainsFunc(r.History, func(e Exchange) bool { return slices.ContainsFunc(e.Focus, same) }) ||
		r.earlier(func(q metric.Query) bool { return slices.ContainsFunc(q.AllFilters(), same) }) {
		return true
	}
	if c.Term != nil {
		return slices.ContainsFunc(r.words, func(w word) bool { return slices.Contains(w.Terms, c.Term) })
	}
	if c.Op != metric.In && c.Op != metric.NotIn {
		return slices.ContainsFunc(r.all("period"), func(w word) bool { return slices.ContainsFunc(dateBounds(c.Name, w.Period.Range), same) }) ||
			r.saysAnywhere(c.Values[0]) && slices.ContainsFunc(r.words, func(w word) bool { return r.means(w, c.Name) })
	}
	// Each value was said, or is kept from an earlier turn, or is what some metric assumes.
	var asked []string
	for i, w := range r.words {
		for _, v := range w.Values {
			if v.Dimension == c.Dimension && (r.negation(i) >= 0) == (c.Op == metric.NotIn) {
				asked = append(asked, v.Value)
			}
		}
	}
	for _, e := range r.History {
		if e.Query != nil {
			continue
		}
		for _, w := range r.read(e.Question).all("value") {
			if i := slices.IndexFunc(w.Values, func(v link.Value) bool { return v.Dimension == c.Dimension }); i >= 0 {
				asked = append(asked, w.Values[i].Value)
			}
		}
	}
	for _, value := range c.Values {
		if slices.ContainsFunc(r.all("unknown", "number"), func(w word) bool { return r.quoted(value, w) }) && (c.Op == metric.In || r.has(negations...)) {
			asked = append(asked, value)
		}
	}
	if r.last != nil && r.has("adds") {
		for _, f := range r.last.Query.AllFilters() {
			if f.Name == c.Name && f.Op == c.Op {
				asked = append(asked, f.Values...)
			}
		}
	}
	asked = c.Dimension.Stored(asked...)
	return !slices.ContainsFunc(stored(c), func(value string) bool { return !slices.Contains(asked, value) }) || r.isAssumed(c)
}

// isAssumed reports whether c only repeats a default of every metric of the plan or, in a listing, of any metric.
func (r *review) isAssumed(c metric.Condition) bool {
	assumes := func(leaf *skill.Metric) bool {
		d := leaf.DefaultOn(c.Dimension)
		return d != nil && sameFilter(c.Filter, metric.Filter{Name: d.Dimension.Name, Op: metric.In, Values: d.Values})
	}
	if r.plan.Metrics == nil {
		return slices.ContainsFunc(r.Model.Metrics, assumes)
	}
	return !slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool {
		return m.Any(func(leaf *skill.Metric) bool { return !assumes(leaf) })
	})
}

func (r *review) saysAnywhere(value string) bool {
	for i := range r.words {
		if r.says(i, value) {
			return true
		}
	}
	return false
}

func (r *review) asksThreshold(t metric.Threshold) bool {
	return r.saysAnywhere(t.Value) && (r.has(bounds...) || r.has("between") && len(r.q.Having) > 1) || number(t.Value).IsZero() && (r.has("which", "rise", "fall") || r.has(bounds...)) ||
		slices.ContainsFunc(r.words, func(w word) bool {
			return slices.ContainsFunc(w.Terms, func(term *skill.Term) bool { return term.Metric != nil && term.Metric.Name == t.Metric })
		})
}

// asksLimit allows one row for a superlative, and as many as a number says for any rank.
func (r *review) asksLimit() bool {
	return (r.has(ranks...) || r.has(orders...)) && (r.q.Limit == 1 || r.q.Offset > 0 || r.saysAnywhere(strconv.Itoa(r.q.Limit)))
}
