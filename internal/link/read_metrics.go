package link

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// readMetrics finds the metric of each figure, or the one that other words imply.
func (r *reader) readMetrics() error {
	found, err := r.figureMetrics()
	if err != nil {
		return err
	}
	if plan := sole(found); plan != nil && isPlan(plan) && len(r.verbs) == 1 { // 目标完成得怎么样
		if rate := sole(those(r.verbs[0].verbOf, func(m *skill.Metric) bool { return m != plan && slices.Contains(m.Leaves, plan) })); rate != nil {
			found[0], r.figures[0].metric = rate, rate
		}
	}
	for _, c := range r.filters {
		if c.isThreshold() {
			found = add(found, c.term.Metric)
		}
	}
	if found == nil {
		if m := sole(r.implied()); m != nil {
			found = append(found, m)
		}
	}
	if found == nil && r.last != nil && !r.keeps(r.firstFigure()) {
		return unclear{}
	}
	if err := r.mergeMetrics(found); err != nil {
		return err
	}
	if r.metrics == nil && (r.selects() || r.has("share") || r.grains != nil || r.mean != "" || r.comparison.said() || r.comparison.changes != nil) {
		return unclear{}
	}
	for _, v := range r.verbs {
		switch fig := r.figureAt(v.place); {
		case slices.ContainsFunc(r.metrics, v.describes), r.everyLeaf(v.namesEvent):
		case v.is("light") && fig != nil && fig.named != nil: // 做了多少毛利, though a skill claims 做
			r.flags["light"] = append(r.flags["light"], v.place)
		default:
			return v.unclear()
		}
	}
	for _, n := range r.nouns {
		if !r.explains(n.token) {
			return n.unclear()
		}
	}
	return nil
}

func (r *reader) figureMetrics() (found []*skill.Metric, err error) {
	var last *figure
	for i := range r.figures {
		fig := &r.figures[i]
		switch fig.metric = r.metricOf(fig, last); {
		case fig.metric == nil && fig.bare():
			continue
		case fig.metric == nil:
			return nil, fig.unclear()
		case last == nil, slices.Contains(found, fig.metric), fig.asked != nil && last.asked != nil:
		case fig.at == last.at+1 && !fig.spaced && r.isAttainment(fig.metric, last.metric): // 收入完成率
			found, last.metric = found[:len(found)-1], fig.metric
		case fig.spaced && (!last.metric.IsCount() || stem(last.text, "数", "量") != ""): // not 新客 客单价
		case !r.between(last.place, fig.place, aConjunction, aStop): // one may restrict the other: 新客的销售额
			return nil, unclear{last.text + "…" + fig.text}
		}
		found, last = add(found, fig.metric), fig
	}
	return found, nil
}

// isAttainment reports whether rate is actual over its target.
func (r *reader) isAttainment(rate, actual *skill.Metric) bool {
	over, under := r.terms(rate)
	return over == actual && under != nil && isPlan(under)
}

// describes reports whether the verb is m's own, or that of each part of a ratio.
func (t *token) describes(m *skill.Metric) bool {
	own := func(m *skill.Metric) bool { return slices.Contains(t.verbOf, m) || slices.Contains(t.hintOf, m) }
	return own(m) || m.Kind == skill.Other && m.Formula != nil && !m.Any(func(leaf *skill.Metric) bool { return !own(leaf) })
}

// namesEvent reports whether the verb is that of the rows which leaf is dated by, as 下单 is for 毛利.
func (t *token) namesEvent(leaf *skill.Metric) bool {
	return len(leaf.Times) == 1 && slices.ContainsFunc(t.verbOf, func(m *skill.Metric) bool {
		return isPlainCount(m) && len(m.Times) == 1 && ast.Equal(m.Times[0].Expr, leaf.Times[0].Expr)
	})
}

// explains reports whether a noun only names what the metrics count, or the rows that they are dated by.
func (r *reader) explains(noun *token) bool {
	return r.counts(noun) || r.everyLeaf(func(m *skill.Metric) bool { return m.Times != nil && slices.Contains(noun.tables, m.Times[0].Table) })
}

func (r *reader) counts(noun *token) bool {
	return r.every(func(m *skill.Metric) bool { return slices.Contains(noun.tables, m.Counted()) })
}

// metricOf returns the one metric that a figure can mean, or nil. last is the figure before it.
func (r *reader) metricOf(fig, last *figure) *skill.Metric {
	candidates := fig.named
	if candidates == nil && last != nil {
		candidates = r.completed(fig, last)
	}
	if candidates == nil {
		if m := r.echoed(fig, last); m != nil && r.answers(fig, m) && (fig.verb == nil || fig.verb.describes(m) || isPlan(m) && fig.units == nil) {
			return m
		}
		candidates = those(r.candidates(fig), func(m *skill.Metric) bool { return r.fitsQuestion(m) && r.plausible(fig, m) })
	}
	return sole(narrow(those(candidates, func(m *skill.Metric) bool { return r.answers(fig, m) }), r.fitsQuestion))
}

// completed returns the metrics whose name a figure ends, when the figure before it has the start: 退款金额和笔数.
func (r *reader) completed(fig, last *figure) (metrics []*skill.Metric) {
	if last.word == nil || fig.verb != nil || fig.asked != nil || !r.between(last.place, fig.place, aConjunction) {
		return nil
	}
	for i := range last.word.text {
		if e := r.words.entries[last.word.text[:i]+fig.text]; i > 0 && e != nil && e.metrics != nil {
			metrics = e.metrics
		}
	}
	return metrics
}

// echoed returns the metric that a figure with no name may be asking for again: 客单价是多少钱.
func (r *reader) echoed(fig, last *figure) *skill.Metric {
	if last != nil && (last.named != nil || fig.units == nil) {
		return last.metric
	}
	if i := slices.IndexFunc(r.figures, func(other figure) bool { return other.named != nil }); i >= 0 {
		return sole(r.figures[i].named)
	}
	if r.verbs == nil && r.keeps(fig) {
		return sole(r.metrics)
	}
	return nil
}

// keeps reports whether a follow-up can be about the last turn's metrics.
// 取消的订单有多少 and 订单呢 count orders, whatever was asked before.
func (r *reader) keeps(fig *figure) bool {
	things := those(r.countable(fig), func(noun *token) bool {
		return fig.asked != nil || !r.countsPeople(noun) && noun.tables != nil && noun.tables[0].Time != nil
	})
	return !slices.ContainsFunc(things, func(noun *token) bool { return !r.counts(noun) }) &&
		(!fig.had || fig.units != nil || r.every(func(m *skill.Metric) bool { return m.Format == skill.Number }))
}

// plausible rules out a metric that only the words of a figure fit, and not the rest of the question.
func (r *reader) plausible(fig *figure, m *skill.Metric) bool {
	switch {
	case m.Format == skill.Money && !m.Snapshot && fig.verb != nil && !fig.verb.done && fig.units != nil && r.periods == nil && r.grains == nil && r.last == nil && !r.has("total", "ever", "sofar"):
		return false // 卖多少钱 asks a price
	case fig.verb == nil && r.verbs != nil && slices.ContainsFunc(r.flags["light"], func(p place) bool { return p.at == fig.at-1 && !r.english }) && !m.IsCount():
		return false // 卖手机赚了多少钱
	case r.last == nil && r.verbs == nil && m.Filter != nil && m.Kind != skill.Distinct && r.countable(fig) == nil && all(fig.units, func(u *token) bool { return u.is("counter") }):
		return false // 多少笔 does not ask for whichever special rows are counted in 笔
	case r.last != nil && r.verbs == nil && m.Format == skill.Money && m != m.Skill.DefaultMetric && !m.Snapshot && r.sharesEvent(m.Skill.DefaultMetric):
		return false // the amount of orders is not whichever fee their own table holds
	case r.last != nil && r.verbs == nil && r.countable(fig) == nil: // 多少吨 is of the same events as the last figure
		return m.Formula != nil || r.everyLeaf(func(old *skill.Metric) bool {
			return old.Times == nil || m.Times == nil || ast.Equal(old.Times[0].Expr, m.Times[0].Expr)
		})
	}
	return true
}

// sharesEvent reports whether m is dated as the query's metrics are.
func (r *reader) sharesEvent(m *skill.Metric) bool {
	return m != nil && m.Times != nil && r.everyLeaf(func(leaf *skill.Metric) bool {
		return leaf.Times != nil && ast.Equal(leaf.Times[0].Expr, m.Times[0].Expr)
	})
}

// answers reports whether m is measured in the figure's units.
func (r *reader) answers(fig *figure, m *skill.Metric) bool {
	if fig.asked.is("many") && m.Format != skill.Number || fig.counts && (m.Format != skill.Number || fig.asked != nil && fig.named == nil && fig.units == nil && !r.countsNoun(fig, m)) {
		return false
	}
	return measures(fig.units, m)
}

// counts reports whether the word is a unit of m. What is sold in 台 is also stocked in 台.
func (t *token) counts(m *skill.Metric) bool {
	return slices.ContainsFunc(t.countOf, func(other *skill.Metric) bool {
		return other == m || m.Snapshot && other.Unit == m.Unit && !other.IsCount()
	})
}

func measures(units []*token, m *skill.Metric) bool {
	return !slices.ContainsFunc(units, func(u *token) bool {
		switch {
		case u.counts(m):
			return false
		case u.is("money", "amount"):
			return m.Format != skill.Money
		}
		return !u.is("counter") || m.Format != skill.Number || !m.IsCount() && u.countOf != nil
	})
}

// countable returns the noun that a figure with no unit of its own may be counting,
// if any: the first after it, or else the last before it. 会员消费是多少 counts no
// members, and "how many members placed an order" no orders.
func (r *reader) countable(fig *figure) []*token {
	nouns := slices.Clone(r.nouns)
	for _, c := range r.filters {
		nouns = append(nouns, mention{c.place, c.head})
	}
	for _, g := range r.groups {
		if nouns = append(nouns, mention{g.place, g.head}); g.manner == bare && g.owner == nil && (!r.selects() || r.thresholds != nil) {
			nouns = append(nouns, g.mention)
		}
	}
	nouns = those(nouns, func(n mention) bool { return n.is("counted") })
	slices.SortFunc(nouns, func(a, b mention) int { return a.at - b.at })
	if i := slices.IndexFunc(nouns, func(n mention) bool { return n.at > fig.at }); i >= 0 && fig.asked != nil {
		return []*token{nouns[i].token}
	}
	if n := len(nouns) - 1; n >= 0 && (fig.units != nil || all(r.verbs, func(v mention) bool { return v.at < nouns[n].at })) {
		return []*token{nouns[n].token}
	}
	return nil
}

func (r *reader) countsNoun(fig *figure, m *skill.Metric) bool {
	return slices.ContainsFunc(r.countable(fig), func(t *token) bool { return slices.Contains(t.countOf, m) })
}

// verbsOf returns a figure's own verb, or else those of the whole question.
func (r *reader) verbsOf(fig *figure) []*token {
	if fig.verb != nil {
		return []*token{fig.verb}
	}
	var verbs []*token
	for _, v := range r.verbs {
		verbs = append(verbs, v.token)
	}
	return verbs
}

// candidates returns the metrics that a figure may mean by its verb and units.
func (r *reader) candidates(fig *figure) []*skill.Metric {
	verbs, nouns := r.verbsOf(fig), r.countable(fig)
	hasUnit := slices.ContainsFunc(fig.units, func(u *token) bool { return u.is("counted", "money", "amount") && (!u.is("counter") || nouns == nil) })
	byNoun := !hasUnit && !fig.asked.is("much") && nouns != nil && (fig.verb == nil || fig.units != nil || fig.counts)
	switch {
	case hasUnit || byNoun:
	case fig.units != nil || fig.counts:
		return nil
	default:
		return r.byVerb(fig)
	}
	sameFact := func(m *skill.Metric) bool {
		return r.everyLeaf(func(old *skill.Metric) bool { return old.Table == m.Table })
	}
	found := those(r.model.Metrics, func(m *skill.Metric) bool {
		counted := byNoun && r.countsNoun(fig, m) ||
			!byNoun && slices.ContainsFunc(fig.units, func(u *token) bool { return u.is("money", "amount") || u.counts(m) })
		return !m.Hidden && counted && r.answers(fig, m) && (verbs != nil || m.Format != skill.Money || sameFact(m)) &&
			!slices.ContainsFunc(verbs, func(v *token) bool { return !slices.Contains(v.verbOf, m) && !slices.Contains(v.hintOf, m) })
	})
	for _, v := range slices.Concat(verbs, r.markers) { // a declared verb outranks one taken from a name
		found = narrow(found, func(m *skill.Metric) bool { return slices.Contains(v.verbOf, m) })
	}
	found = narrow(narrow(found, r.fitsQuestion), sameFact)
	if r.periods != nil && !r.has("end", "still", "left") { // over a period, a borrowed unit is the lender's
		found = narrow(found, func(m *skill.Metric) bool {
			return slices.ContainsFunc(fig.units, func(u *token) bool { return slices.Contains(u.countOf, m) })
		})
	}
	return r.plainest(found, fig)
}

// plainest chooses among metrics with the same unit. Counts of the same rows
// yield to the one with no condition; "now" means a stock; and with no period,
// a count of people is of all there are.
func (r *reader) plainest(found []*skill.Metric, fig *figure) []*skill.Metric {
	if all(found, (*skill.Metric).IsCount) {
		found = narrow(found, func(m *skill.Metric) bool {
			return slices.ContainsFunc(append(r.countable(fig), fig.units...), func(u *token) bool {
				return slices.ContainsFunc(m.Counts, func(word string) bool { return Normalize(word) == u.text })
			})
		})
	}
	switch {
	case all(found, func(m *skill.Metric) bool {
		return m.IsCount() && m.Table == found[0].Table && m.Counted() == found[0].Counted()
	}):
		return narrow(found, func(m *skill.Metric) bool {
			return isPlainCount(m) && slices.Equal(m.Times, []*skill.Time{m.Table.Time})
		})
	case r.periods == nil && r.q.Period == "" && r.verbs == nil:
		return narrow(found, func(m *skill.Metric) bool {
			return m.AllTime || m.Table != nil && m.Times == nil || m.Snapshot && r.has("now", "still")
		})
	}
	return found
}

// byVerb returns the metrics that verbs may mean with no unit. A count of people
// needs its noun, and where a verb has several metrics only the skill's defaults choose.
func (r *reader) byVerb(fig *figure) []*skill.Metric {
	verbs := r.verbsOf(fig)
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

// implied returns the metrics that a question may mean when no figure gave one.
func (r *reader) implied() []*skill.Metric {
	fig := r.firstFigure()
	nouns := r.countable(fig)
	switch last := sole(r.metrics); {
	case r.thresholds != nil && r.thresholds[0].units != nil && r.last == nil: // 超过1000单的门店
		return r.candidates(&figure{place: r.thresholds[0].place, units: r.thresholds[0].units})
	case r.verbs != nil && last != nil && r.verbs[0].describes(last) && r.rank.superlative == nil:
		return r.metrics
	case r.verbs != nil && r.asksWhich() && !r.selects(): // 哪些仓库有货
		return those(r.byVerb(fig), func(m *skill.Metric) bool { return m.Snapshot })
	case r.verbs != nil && r.has("share"): // 晚点比例 is a rate of its own
		return those(r.byVerb(fig), func(m *skill.Metric) bool { return m == m.Skill.DefaultMetric })
	case r.verbs != nil:
		return those(r.byVerb(fig), func(m *skill.Metric) bool { return !r.rank.superlative.is("quality") && r.plausible(fig, m) })
	case r.last != nil:
		return nil
	case nouns != nil && nouns[0].metrics == nil && (r.has("share") || r.has("split") && r.figures == nil): // 线上订单占比 counts orders; 钻石会员占比 may not count members
		return r.plainest(those(nouns[0].countOf, func(m *skill.Metric) bool {
			return m.Times != nil && m.Counted() == m.Table && !m.AllTime && !r.countsPeople(nouns[0]) && (nouns[0].tables == nil || slices.Contains(nouns[0].tables, m.Table))
		}), fig)
	case r.has("share") || r.rank.said && (!r.rank.superlative.is("highest", "lowest") || r.comparison.changes != nil):
		return those(r.model.Metrics, func(m *skill.Metric) bool { return m == m.Skill.DefaultMetric && r.fitsQuestion(m) })
	}
	return nil
}

func (r *reader) firstFigure() *figure {
	if r.figures == nil {
		return &figure{}
	}
	return &r.figures[0]
}

// countsPeople reports whether a noun names those who act, who are counted once however often they do.
func (r *reader) countsPeople(noun *token) bool {
	return slices.ContainsFunc(noun.countOf, func(m *skill.Metric) bool { return m.Kind == skill.Distinct })
}

func (r *reader) asksWhich() bool {
	return r.has("which") || slices.ContainsFunc(r.groups, func(g group) bool { return g.manner == which })
}

// fitsQuestion reports whether m can be filtered and grouped as the question says.
func (r *reader) fitsQuestion(m *skill.Metric) bool {
	fits := func(d *skill.Dimension) bool { return r.model.Fits(m, d.Exprs) }
	for _, c := range r.filters {
		if c.term != nil && c.term.Expr != nil && !r.model.Fits(m, c.term.Exprs()) || c.term == nil && !slices.ContainsFunc(c.dimensions, fits) {
			return false
		}
	}
	return !slices.ContainsFunc(r.groups, func(g group) bool {
		return (g.manner != bare || !g.is("entity")) && !slices.ContainsFunc(g.dimensions, fits)
	})
}
