package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// readShare tells the part from the whole. It accepts these forms, and no form
// in which a filter could be either:
//
//	各渠道占比, 华东各渠道占比   groups, within any filter before them
//	华东占比, 天猫占线上的比例   one filter; those after 占 are the whole
//	华东的销售额里家电占多少     those before 里 are the whole
//	各大区线上占比             one filter, in each group
//	what share of A came from B
func (r *reader) readShare() error {
	// 贡献了百分之多少的毛利 is a share, where it can be nothing else.
	if r.has("howpercent") && r.has("light") && r.conditions != nil && !r.compared() && r.every(func(m *skill.Metric) bool { return m.Kind >= skill.Distinct }) {
		r.flags["share"] = append(r.flags["share"], r.flags["howpercent"]...)
	}
	if !r.has("share") {
		return nil
	}
	word, takes := r.flags["share"][0], r.has("takes")
	if takes {
		word = r.flags["takes"][0]
	}
	r.take("share", "takes", "among")
	if r.q.Share != nil && r.conditions == nil {
		return nil
	}
	parts, ok := r.parts(word, takes)
	if r.every(func(m *skill.Metric) bool { return m.Kind == skill.Other }) {
		return word.unclear() // 完成比例 may be the rate itself
	}
	// 线上销售额构成 splits the online sales; 增长里线上占多少 and 各门店周末占比 are shares of something else,
	// and 占比同比 is the change in a share.
	changed := slices.ContainsFunc(r.where(aChange), func(p place) bool { return p.segment == word.segment && p.at <= word.at+1 })
	if !ok || !takes && word.before.is("verb") && word.before.done || len(parts) > 1 || parts != nil && r.says("mix") || changed || r.days != "" {
		return word.unclear()
	}
	if r.isOfOtherFigure(word, parts) || r.mayCount(parts) || parts != nil && r.isOutsideWhole(parts[0]) {
		return word.unclear()
	}
	share := &metric.Share{}
	keys := r.q.Keys()
	var within []string
	for _, g := range r.groups {
		if d := r.dimensionOf(&g); d != nil && (g.scope && g.manner == each || takes && g.at > word.at && g.clause == word.clause && g.manner == each && !r.english) {
			within = append(within, d.Name)
		}
	}
	switch {
	case parts != nil:
		if r.hasDefaultWhole(parts[0]) || r.figures == nil && r.verbs == nil && r.last == nil && parts[0].head == nil && r.namesStatus() {
			return parts[0].unclear()
		}
		share.Of, share.Within = []metric.Filter{parts[0].Filter}, keys
		if parts[0].apart {
			share.Within = those(keys, func(key string) bool { return key != parts[0].Name })
		}
		r.q.Filters = without(r.q.Filters, parts[0].Filter)
	case r.q.Grain != "" && r.q.By != nil:
		share.Within = append([]string{metric.TimeKey}, within...)
	default:
		share.Within = within
	}
	if share.Of == nil && len(keys) != len(share.Within)+1 {
		return word.unclear()
	}
	r.q.Share = share
	return nil
}

// parts returns the filters whose share is asked; none if it is that of the groups.
func (r *reader) parts(word place, takes bool) (parts []condition, ok bool) {
	conditions := r.conditions
	if conditions == nil && r.last != nil && len(r.q.Keys()) == 0 { // 占比呢
		for _, f := range r.q.Filters {
			conditions = append(conditions, condition{Filter: f, dimension: r.model.Dimension(f.Name), filter: filter{place: place{at: -1}}})
		}
	}
	after := func(c condition) bool { return c.at > word.at }
	if takes && r.english && !slices.ContainsFunc(conditions, func(c condition) bool { return !after(c) }) && conditions != nil {
		parts = those(conditions, func(c condition) bool { return c.source })
		if parts == nil && len(conditions) == 1 && r.q.By == nil {
			parts = conditions
		}
		return parts, parts != nil || !slices.ContainsFunc(conditions, func(c condition) bool { return !c.scope })
	}
	wholes := those(conditions, func(c condition) bool { return c.scope || after(c) && (takes || c.clause > word.clause) })
	parts = those(conditions, func(c condition) bool {
		return !slices.ContainsFunc(wholes, func(w condition) bool { return same(w.Filter)(c.Filter) })
	})
	if apart := those(parts, func(c condition) bool { return c.apart }); apart != nil { // 华东线上线下占比
		return apart, apart[0].at == parts[len(parts)-1].at && r.groups == nil || len(parts) == 1 && r.groups[0].at < apart[0].at
	}
	var groups []place
	for _, g := range r.groups {
		if d := r.dimensionOf(&g); d != nil && slices.Contains(r.q.By, d.Name) && !g.scope && (!takes || g.at < word.at || g.manner != each) {
			groups = append(groups, g.place)
		}
	}
	for _, g := range r.grains {
		groups = append(groups, g.place)
	}
	if groups == nil && len(conditions) == 1 && r.last == nil && len(r.q.Keys()) == 0 && !after(conditions[0]) { // nothing else can be the part
		return conditions, true
	}
	if groups == nil || parts == nil {
		// In a follow-up on groups, 线上占比呢 has two readings.
		return parts, r.last == nil || parts == nil || r.last.Query.By == nil || r.last.Query.Share != nil
	}
	lastGroup := slices.MaxFunc(groups, func(a, b place) int { return a.at - b.at })
	inner := those(parts, func(c condition) bool { return c.at > lastGroup.at })
	namesWhole := takes && (wholes != nil || slices.ContainsFunc(slices.Concat(r.flags["whole"], r.flags["total"]), func(p place) bool { return p.at > word.at }))
	switch {
	case inner != nil: // 各渠道家电销售额占比 may be 家电's spread over the channels
		return inner, inner[0].at == word.at-1 || takes && inner[0].at < word.at || r.q.By == nil
	case r.q.By == nil: // 华东每月占全国的比例
		return parts, namesWhole || r.has("trend")
	}
	return nil, lastGroup.at < word.at && !namesWhole
}

// hasDefaultWhole reports whether a part lies within a default filter, so that
// the whole may be either everything or the default.
func (r *reader) hasDefaultWhole(part condition) bool {
	return part.dimension != nil && slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool {
		return m.Any(func(leaf *skill.Metric) bool {
			d := leaf.DefaultOn(part.dimension)
			return d != nil && (d.Dimension != part.dimension || !d.Dimension.Disjoint(slices.Concat(d.Values, part.Values)))
		})
	})
}

// isOutsideWhole reports whether the whole is another value of the part's dimension: 华东占华南 is a ratio.
func (r *reader) isOutsideWhole(part condition) bool {
	return part.dimension != nil && part.Op == metric.In && slices.ContainsFunc(r.q.Filters, func(whole metric.Filter) bool {
		return whole.Name == part.Name && whole.Op == metric.In &&
			!all(part.dimension.Stored(part.Values...), func(v string) bool { return slices.Contains(part.dimension.Stored(whole.Values...), v) })
	})
}

// shared returns the dimensions whose values a share compares. A term's is nil.
func (r *reader) shared(parts []condition) (dimensions []*skill.Dimension) {
	if parts != nil {
		return append(dimensions, parts[0].dimension)
	}
	for _, name := range r.q.By {
		dimensions = append(dimensions, r.model.Dimension(name))
	}
	return dimensions
}

// mayCount reports whether a share with no figure may be of a number of things,
// rather than of the default metric: 差评占比, 女性占比, 加盟网点占比.
func (r *reader) mayCount(parts []condition) bool {
	if r.last != nil || r.verbs != nil || r.every((*skill.Metric).IsCount) || slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.metric != nil }) {
		return false
	}
	named := slices.ContainsFunc(r.groups, func(g group) bool { return g.head != nil }) ||
		parts != nil && (parts[0].head != nil || slices.ContainsFunc(parts[0].values, func(t *token) bool {
			return r.words.entries[t.text] != nil || r.endsInNoun(t.text, r.home(parts[0].dimension))
		}))
	return named || r.q.Period == "" || slices.ContainsFunc(r.shared(parts), func(d *skill.Dimension) bool {
		return d == nil || isState(d) || r.isParty(r.home(d))
	})
}

// isOfOtherFigure reports whether the whole may be a larger metric, and not the
// same one: 冷链成本占比 is of all costs, or of the cold chain's revenue.
func (r *reader) isOfOtherFigure(word place, parts []condition) bool {
	i := slices.IndexFunc(r.figures, func(fig figure) bool { return fig.metric != nil })
	if i < 0 || !r.isPortion(r.figures[i].metric, r.shared(parts)) || r.has("apart") ||
		slices.ContainsFunc(r.tokens, func(t token) bool { return t.is("share", "light") && showsTrait(t.text, "spread") }) {
		return false
	}
	fig := r.figures[i].place
	if r.english { // what share of the cost came from …; each region's share of the cost
		return !r.has("takes") || (parts == nil || !parts[0].source) && r.neighbour(word.at, -1).kind != aGroup && r.neighbour(word.at, -1).kind != aFilter
	}
	namesWhole := slices.ContainsFunc(slices.Concat(r.flags["whole"], r.flags["total"], r.where(aFilter, aGroup)), func(p place) bool { return p.at > word.at }) ||
		slices.ContainsFunc(r.figures, func(other figure) bool { return other.at > word.at && other.named != nil })
	before := r.neighbour(word.at, -1)
	return !namesWhole && (before.at == fig.at || before.kind == aPeriod && r.neighbour(before.at, -1).at == fig.at)
}

// isPortion reports whether m is commonly set against a larger metric that has the
// dimensions too: a cost or a fee, a count with a condition, or the numerator of a rate.
func (r *reader) isPortion(m *skill.Metric, dimensions []*skill.Dimension) bool {
	fits := func(whole *skill.Metric) bool {
		return whole != m && all(dimensions, func(d *skill.Dimension) bool { return d == nil || r.model.Fits(whole, d.Exprs) })
	}
	if m.Formula != nil { // a profit's share of revenue has a name of its own
		return false
	}
	var numerator, denominator bool
	for _, rate := range r.model.Metrics {
		if over, under := r.terms(rate); under != nil && rate.Format == skill.Percent && !isPlan(under) {
			numerator, denominator = numerator || over == m && fits(under), denominator || under == m
		}
	}
	return numerator || !denominator && slices.ContainsFunc(r.model.Metrics, func(whole *skill.Metric) bool {
		if m.IsCount() {
			return m.Filter != nil && whole.IsCount() && whole.Table == m.Table && fits(whole) || m.Per != nil
		}
		return whole == whole.Skill.DefaultMetric && m.Format == skill.Money && whole.Format == skill.Money && !m.Snapshot && fits(whole) && !ast.Equal(m.Expr, whole.Expr)
	})
}

// terms returns the metrics above and below the line of a ratio. Each is nil if it is not one metric.
func (l *Linker) terms(ratio *skill.Metric) (over, under *skill.Metric) {
	call, ok := ratio.Formula.(*ast.Call)
	if !ok || call.Name != "/" {
		return nil, nil
	}
	named := func(e ast.Expr) *skill.Metric {
		if c, ok := e.(*ast.Column); ok {
			return l.model.Metric(c.Name)
		}
		return nil
	}
	return named(call.Args[0]), named(call.Args[1])
}
