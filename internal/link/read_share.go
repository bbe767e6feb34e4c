package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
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
	if r.has("howpercent") && r.conditions != nil && !r.compared() && r.every(func(m *skill.Metric) bool { return m.Kind >= skill.Distinct }) {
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
	// 线上销售额构成 splits the online sales; 增长里线上占多少 and 各门店周末占比 are shares of something else.
	changed := slices.ContainsFunc(r.where(aChange), func(p place) bool { return p.segment == word.segment && p.at < word.at })
	if !ok || len(parts) > 1 || parts != nil && r.says("mix") || changed || r.days != "" {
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
