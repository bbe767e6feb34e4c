package agent

import (
	"slices"

	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// hasName reports whether the plan uses a word in any of its senses, or need not.
func (r *review) hasName(i int) bool {
	w := r.words[i]
	replaced := r.last != nil && (r.at(i+1).is("instead") || r.at(i-1).is("any") || w.is("metric") && r.negation(i) >= 0)
	return replaced || r.hasMetric(i) || r.hasDimension(i) ||
		slices.ContainsFunc(w.Values, func(v link.Value) bool { return r.hasValue(v, r.negation(i) >= 0) }) ||
		slices.ContainsFunc(w.Terms, func(t *skill.Term) bool { return r.hasTerm(t, r.negation(i) >= 0) })
}

// hasMetric also requires that metrics be listed: in 新客的销售额 one restricts the other.
func (r *review) hasMetric(i int) bool {
	w := r.words[i]
	if !overlap(w.Metrics, r.plan.Metrics) {
		// The word may be only a noun, as in "revenue from orders", or what is counted, as in "how many refunds".
		noun := w.is("entity") && len(r.all("metric")) > 1 && !r.at(i-1).is("and") && !r.at(i+1).is("and") && r.hasVerb(i)
		counted := len(r.all("metric")) == 1 && overlap(w.Implied, r.plan.Metrics) && r.has("counter", "count", "numberof", "howmuch")
		return w.is("metric") && (noun || counted)
	}
	for j := i - 1; !r.at(j).is("stop", "and", "with", "versus", "than", "plus", "by") && !r.at(j).is(ranks...) && !r.at(j).is(bounds...); j-- {
		if other := r.words[j]; overlap(other.Metrics, r.plan.Metrics) && !overlap(other.Metrics, w.Metrics) {
			return r.text[other.End:w.Start] == " " && hasHan(w.Text)
		}
	}
	return true
}

// hasVerb reports whether a verb or unit belongs to something that the plan reads.
func (r *review) hasVerb(i int) bool {
	return slices.ContainsFunc(r.words[i].Implied, func(implied *skill.Metric) bool {
		return slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool {
			return m == implied || overlap(m.Leaves, implied.Leaves) || m.Formula == nil && m.Table == implied.Table
		})
	})
}

// hasDimension requires a grouping after "each" or "which". Otherwise any use will do, and an entity may be a mere noun.
func (r *review) hasDimension(i int) bool {
	w, opener := r.words[i], r.at(r.past(i, -1, "counter"))
	if w.Dimensions == nil {
		return false
	}
	named := func(name string) bool { return r.means(w, name) }
	grouped := slices.ContainsFunc(slices.Concat(r.q.By, r.q.Show), named)
	switch {
	case grouped:
		return true
	case w.is("metric"):
		return false
	case opener.is("each", "by", "which") && !opener.is("show"):
		return w.is("entity") && r.at(r.past(i, +1, "located")).is("dimension") || opener.is("by") && r.at(i+1).is("value")
	}
	return w.is("entity") && !r.choosesEntity(i) || slices.ContainsFunc(r.q.AllFilters(), func(f metric.Filter) bool { return named(f.Name) }) ||
		opener.is("all", "whole") || r.at(i+1).is("stop") && r.at(i+2).is("dimension") && r.at(i+1).Text == "("
}

// choosesEntity reports whether a value picks entities that do not hold it, by some of their rows.
// All that 买过手机的客户 spent is not what was spent on phones.
func (r *review) choosesEntity(i int) bool {
	entity, before := r.words[i].Dimensions[0].Entity, r.at(r.past(i, -1, "tail", "dimension"))
	return entity != nil && before.is("value") && r.clauseHas(i, -1, []string{"verb"}) &&
		!slices.ContainsFunc(before.Values, func(v link.Value) bool { return r.Model.Pick(entity, v.Dimension.Exprs) != nil }) &&
		slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool { return m.Formula != nil || m.Counted() != entity })
}

// means reports whether w may stand for the named dimension: its own, or one that reads the same column, as a customer's city does.
func (r *review) means(w word, name string) bool {
	d := r.Model.Dimension(name)
	return d != nil && slices.ContainsFunc(w.Dimensions, func(said *skill.Dimension) bool {
		return said == d || slices.Contains(said.Parts, d) || r.has("entity") && said.SharesColumn(d)
	})
}

func (r *review) hasValue(v link.Value, negated bool) bool {
	members, filtered := v.Dimension.Stored(v.Value), false
	if !negated && slices.ContainsFunc(r.plan.Assumed, func(c metric.Condition) bool { return c.Dimension == v.Dimension && slices.Equal(stored(c), members) }) {
		return true
	}
	for _, c := range r.conditions() {
		if c.Dimension != v.Dimension {
			continue
		}
		holds := !slices.ContainsFunc(members, func(member string) bool { return !slices.Contains(stored(c), member) })
		if holds && (c.Op == metric.NotIn) == negated {
			return true
		}
		filtered = filtered || c.Op == metric.In && !overlap(members, stored(c))
	}
	// 不是华东，是华南 leaves it out by naming another.
	return negated && filtered && slices.ContainsFunc(r.words, func(w word) bool {
		return slices.ContainsFunc(w.Values, func(other link.Value) bool { return other.Dimension == v.Dimension && other != v })
	})
}

func (r *review) hasTerm(t *skill.Term, negated bool) bool {
	if t.Metric == nil {
		return slices.ContainsFunc(r.conditions(), func(c metric.Condition) bool { return c.Term == t && (c.Op == metric.NotIn) == negated })
	}
	op := metric.Op(t.Op)
	if negated {
		op = op.Negated()
	}
	return slices.ContainsFunc(r.q.Having, func(h metric.Threshold) bool {
		return h.Metric == t.Metric.Name && h.Op == op && number(h.Value).Equal(number(t.Value))
	})
}

// hasNegation requires only that the word negate some name, which has its own demand.
func (r *review) hasNegation(i int) bool {
	for j, w := range r.words {
		closes := r.words[i].is("except") && r.past(j, +1, "value", "term", "dimension", "and", "tail") == i // 除了…以外
		if (r.negation(j) == i || closes) && (w.is("value", "term") || r.last != nil && w.is("metric", "dimension")) {
			return true
		}
	}
	return false
}

func sameFilter(a, b metric.Filter) bool {
	return a.Name == b.Name && a.Op == b.Op && slices.Equal(slices.Sorted(slices.Values(a.Values)), slices.Sorted(slices.Values(b.Values)))
}

// hasList requires that values asked for one by one are not added up.
func (r *review) hasList(int) bool {
	return len(r.q.Metrics) > 1 || r.plan.Compared || len(r.q.Keys()) > 0 ||
		!slices.ContainsFunc(r.conditions(), func(c metric.Condition) bool { return len(c.Values) > 1 && c.Op == metric.In })
}
