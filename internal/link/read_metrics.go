package link

import (
	"slices"

	"wenshu/internal/skill"
)

// readMetrics finds the metric of each figure.
func (r *reader) readMetrics() error {
	var found []*skill.Metric
	var lastAt place
	for i := range r.figures {
		fig := &r.figures[i]
		m := r.metricOf(fig, found)
		if m == nil && fig.named == nil && fig.verb == nil && fig.units == nil && !fig.counts {
			continue // a bare 多少, for a metric that other words give
		}
		if m == nil {
			return fig.unclear()
		}
		// One metric may be restricting the other, as in 新客的销售额, unless they are listed.
		if found != nil && !slices.Contains(found, m) && !fig.spaced && !r.between(lastAt, fig.place, aConjunction, aStop) {
			return unclear{lastAt.text + fig.text}
		}
		fig.metric, found, lastAt = m, add(found, m), fig.place
	}
	if len(found) == 1 && len(r.verbs) == 1 && !r.verbs[0].describes(found[0]) { // 目标完成得怎么样
		found = narrow(those(r.verbs[0].verbOf, func(m *skill.Metric) bool { return slices.Contains(m.Leaves, found[0]) && isPlan(found[0]) }), r.fitsQuestion)
		if len(found) != 1 {
			return unclear{r.verbs[0].token.text}
		}
		for i := range r.figures {
			r.figures[i].metric = found[0]
		}
	}
	for _, c := range r.filters {
		if c.term != nil && c.term.Metric != nil {
			found = add(found, c.term.Metric)
		}
	}
	for _, t := range r.thresholds { // 超过1000单的门店
		if found == nil && t.units != nil {
			found = r.one(r.candidates(&figure{place: t.place, units: t.units}))
		}
	}
	if found == nil {
		found = r.one(r.implied())
	}
	if err := r.mergeMetrics(found); err != nil {
		return err
	}
	for _, v := range r.verbs {
		if v.at >= 0 && !slices.ContainsFunc(r.metrics, v.describes) {
			return unclear{v.token.text}
		}
	}
	return nil
}

func (r *reader) one(metrics []*skill.Metric) []*skill.Metric {
	if len(metrics) != 1 {
		return nil
	}
	return metrics
}

// describes reports whether the verb is m's own, or that of a part of m.
func (t *token) describes(m *skill.Metric) bool {
	own := func(m *skill.Metric) bool { return slices.Contains(t.verbOf, m) || slices.Contains(t.hintOf, m) }
	return own(m) || m.Kind == skill.Other && m.Formula != nil && !m.Any(func(leaf *skill.Metric) bool { return !own(leaf) })
}

// metricOf returns the one metric that a figure can mean, or nil.
func (r *reader) metricOf(fig *figure, earlier []*skill.Metric) *skill.Metric {
	candidates := fig.named
	if candidates == nil {
		// 客单价是多少钱 and 卖了多少钱的销售额 ask for a metric that is named.
		for _, other := range r.figures {
			if len(other.named) == 1 && (other.clause == fig.clause || candidates == nil) && (other.at < fig.at || candidates == nil) {
				candidates = other.named
			}
		}
		if candidates == nil && len(earlier) > 0 && fig.units == nil {
			candidates = earlier[len(earlier)-1:]
		}
		if candidates == nil && r.last != nil && len(r.metrics) == 1 && r.verbs == nil {
			candidates = r.metrics
		}
		if candidates == nil || !r.answers(fig, candidates[0]) || fig.verb != nil && !fig.verb.describes(candidates[0]) {
			candidates = r.candidates(fig)
		}
	}
	candidates = narrow(those(candidates, func(m *skill.Metric) bool { return r.answers(fig, m) }), r.fitsQuestion)
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// answers reports whether m is measured in the figure's units.
func (r *reader) answers(fig *figure, m *skill.Metric) bool {
	if fig.counts && (m.Format != skill.Number || fig.named == nil && fig.units == nil && !r.countsNoun(fig, m) && fig.asked != nil) {
		return false
	}
	return measures(fig.units, m)
}

func measures(units []*token, m *skill.Metric) bool {
	return !slices.ContainsFunc(units, func(u *token) bool {
		switch {
		case slices.Contains(u.countOf, m):
			return false
		case u.is("money", "amount"):
			return m.Format != skill.Money
		}
		return !u.is("counter") || m.Format != skill.Number || !m.IsCount() && u.countOf != nil
	})
}

// nouns returns the entities that a figure with no unit of its own may be
// counting: those after it, or after every verb. 会员消费是多少 counts no members.
func (r *reader) nouns(fig *figure) []*token {
	var nouns []*token
	note := func(at place, t *token) {
		if t.is("counted") && (at.at > fig.at || fig.units != nil || !slices.ContainsFunc(r.verbs, func(v verb) bool { return v.at > at.at })) {
			nouns = append(nouns, t)
		}
	}
	for _, c := range r.filters {
		note(c.place, c.head)
	}
	for _, g := range r.groups {
		if note(g.place, g.head); g.manner == bare && g.owner == nil {
			note(g.place, g.token)
		}
	}
	return nouns
}

func (r *reader) countsNoun(fig *figure, m *skill.Metric) bool {
	return slices.ContainsFunc(r.nouns(fig), func(t *token) bool { return slices.Contains(t.countOf, m) })
}

// candidates returns the metrics that a figure may mean by its verb and units.
func (r *reader) candidates(fig *figure) []*skill.Metric {
	verbs := []*token{fig.verb}
	if fig.verb == nil {
		verbs = nil
		for _, v := range r.verbs {
			if v.at >= 0 {
				verbs = append(verbs, v.token)
			}
		}
	}
	hasUnit := slices.ContainsFunc(fig.units, func(u *token) bool {
		return u.is("counted", "money", "amount") && (!u.is("counter") || r.nouns(fig) == nil)
	})
	byNoun := !hasUnit && !fig.asked.is("much") && r.nouns(fig) != nil && (fig.verb == nil || fig.units != nil || fig.counts)
	if !hasUnit && !byNoun {
		if fig.units != nil || fig.counts {
			return nil
		}
		return r.byVerb(verbs, fig)
	}
	found := those(r.model.Metrics, func(m *skill.Metric) bool {
		return !m.Hidden && r.answers(fig, m) && (!byNoun || r.countsNoun(fig, m)) && (verbs != nil || m.Format != skill.Money) &&
			(byNoun || slices.ContainsFunc(fig.units, func(u *token) bool { return !u.is("counter") || slices.Contains(u.countOf, m) })) &&
			!slices.ContainsFunc(verbs, func(v *token) bool { return !slices.Contains(v.verbOf, m) && !slices.Contains(v.hintOf, m) })
	})
	for _, v := range r.verbs { // a declared verb outranks one taken from a name, and a marker may be a verb too
		found = narrow(found, func(m *skill.Metric) bool {
			return slices.Contains(v.verbOf, m) && (fig.verb == nil || fig.verb == v.token)
		})
	}
	return r.plainest(narrow(found, r.fitsQuestion), fig)
}

// plainest chooses among counts of the same things: the one that names the unit
// in `counts`, the one with no filter, or, with no period, the count of all there are.
func (r *reader) plainest(found []*skill.Metric, fig *figure) []*skill.Metric {
	if len(found) < 2 || slices.ContainsFunc(found, func(m *skill.Metric) bool { return m.Formula != nil || m.Table.Source != found[0].Table.Source }) {
		return found
	}
	sameThings := !slices.ContainsFunc(found, func(m *skill.Metric) bool { return m.Table != found[0].Table || m.Counted() != found[0].Counted() })
	if sameThings || !slices.ContainsFunc(found, func(m *skill.Metric) bool { return !m.IsCount() }) {
		found = narrow(found, func(m *skill.Metric) bool {
			return slices.ContainsFunc(append(r.nouns(fig), fig.units...), func(u *token) bool {
				return slices.ContainsFunc(m.Counts, func(word string) bool { return normalize(word) == u.text })
			})
		})
	}
	if sameThings && found[0].IsCount() {
		return narrow(found, func(m *skill.Metric) bool {
			return m.Filter == nil && slices.Equal(m.Times, []*skill.Time{m.Table.Time})
		})
	}
	if r.periods == nil && r.q.Period == "" && r.verbs == nil {
		return narrow(found, func(m *skill.Metric) bool { return m.AllTime || m.Times == nil })
	}
	return found
}

// byVerb returns the metrics that verbs may mean with no unit. A count of people
// needs its noun, and where a verb has several metrics only the skill's defaults choose.
func (r *reader) byVerb(verbs []*token, fig *figure) []*skill.Metric {
	if verbs == nil || slices.ContainsFunc(verbs, func(v *token) bool { return v.metrics != nil }) {
		return nil
	}
	if v := fig.verb; v != nil && v.verbOf == nil { // 优惠了多少
		return those(v.hintOf, func(m *skill.Metric) bool { return m.Format == skill.Money })
	}
	found := those(verbs[0].verbOf, func(m *skill.Metric) bool {
		return m.Kind != skill.Distinct && !slices.ContainsFunc(verbs, func(v *token) bool { return !slices.Contains(v.verbOf, m) })
	})
	switch {
	case r.rank.superlative.is("most"):
		return narrow(found, func(m *skill.Metric) bool { return m == m.Skill.DefaultQuantity })
	case fig.asked == nil || fig.asked.is("much") || r.rank.superlative.is("best", "worst"):
		return narrow(found, func(m *skill.Metric) bool { return m == m.Skill.DefaultMetric })
	}
	return found
}

// implied returns the metrics that a question with no figure may mean.
func (r *reader) implied() []*skill.Metric {
	fig := &figure{}
	if len(r.figures) > 0 {
		fig = &r.figures[0]
	}
	switch {
	case r.verbs != nil && r.last != nil && len(r.metrics) == 1 && r.verbs[0].describes(r.metrics[0]) && r.rank.superlative == nil:
		return r.metrics
	case r.verbs != nil && (r.subjectless() || r.rank.said || r.thresholds != nil):
		if r.figures != nil && fig.asked != nil && !fig.asked.is("much") && r.rank.superlative == nil {
			return nil // metricOf has tried
		}
		return r.byVerb(r.verbTokens(), fig)
	case r.verbs != nil:
		return those(r.byVerb(r.verbTokens(), fig), func(m *skill.Metric) bool { return m.Snapshot })
	case r.last != nil:
		return nil
	case r.has("share") && r.nouns(fig) != nil: // 线上订单占比 counts orders; 钻石会员占比 may not count members
		return those(r.nouns(fig)[0].countOf, func(m *skill.Metric) bool { return len(r.nouns(fig)[0].countOf) == 1 && m.Times != nil })
	case r.has("share") || r.rank.said && !r.rank.superlative.is("highest", "lowest") || r.rank.said && r.comparison.changes != nil:
		return those(r.model.Metrics, func(m *skill.Metric) bool { return m == m.Skill.DefaultMetric && r.fitsQuestion(m) })
	}
	return nil
}

func (r *reader) verbTokens() []*token {
	var tokens []*token
	for _, v := range r.verbs {
		tokens = append(tokens, v.token)
	}
	return tokens
}

// subjectless reports whether the question asks "which" of nothing.
func (r *reader) subjectless() bool {
	return !r.has("which") && !slices.ContainsFunc(r.groups, func(g group) bool { return g.manner == which })
}

// fitsQuestion reports whether m can be filtered and grouped as the question says.
func (r *reader) fitsQuestion(m *skill.Metric) bool {
	fits := func(d *skill.Dimension) bool { return r.model.Fits(m, d.Exprs) }
	for _, c := range r.filters {
		if c.term != nil && c.term.Expr != nil && !r.model.Fits(m, c.term.Exprs()) || c.term == nil && !slices.ContainsFunc(c.dimensions, fits) {
			return false
		}
	}
	return !slices.ContainsFunc(r.groups, func(g group) bool { return g.manner != bare && !slices.ContainsFunc(g.dimensions, fits) })
}
