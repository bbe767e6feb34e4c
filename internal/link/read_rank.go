package link

import (
	"cmp"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

func (r *reader) readRank() error {
	k, q := r.rank, &r.q
	if !k.said {
		if k.limit > 0 && (r.last == nil || q.Order == nil || r.has("also") || r.figures != nil) { // only 改成十个 is a number alone
			return unclear{}
		}
		q.Limit = cmp.Or(k.limit, q.Limit)
		return nil
	}
	t, ok := r.target(k.place)
	if !ok || len(q.Keys()) == 0 || !r.verbAgrees(t) || r.ranksByTime() || r.hidesAverage(t) {
		return k.unclear()
	}
	ascending, ok := r.direction(t)
	if !ok {
		return k.unclear()
	}
	q.Order = &metric.Order{Figure: t.Figure, Ascending: ascending}
	if k.limit == 0 && k.superlative == nil {
		ok = q.Limit == 0 && (!r.has("which") || r.has("several") || q.Having != nil) // not a top five sorted anew, nor 排第几
	} else {
		ok = r.readLimit() && r.readPer()
	}
	if !ok {
		return k.unclear()
	}
	r.take("which", "several")
	return nil
}

// ranksByTime reports whether a place with no figure may be one in time: 第一家店, 前10个订单.
func (r *reader) ranksByTime() bool {
	if r.figures != nil || r.verbs != nil || r.last != nil || r.rank.superlative != nil || r.subject == nil {
		return false
	}
	entity := r.subject.dimensions[0].Entity
	return r.says("nth", "latest") || entity != nil && entity.Time != nil && !r.isParty(entity)
}

// verbAgrees reports whether a verb that the rank follows means the figure that is ranked: 卖得最多 is not by 销售额.
func (r *reader) verbAgrees(t target) bool {
	if !r.rank.superlative.is("most") || !r.rank.before.is("verb") || t.said != nil && !t.after || r.sortKeys != nil {
		return true
	}
	meant := sole(r.byVerb(&figure{}))
	return meant == nil || meant == t.metric
}

// direction returns whether a rank runs from low to high.
func (r *reader) direction(t target) (ascending, ok bool) {
	k := r.rank
	ascending = k.direction < 0
	if old := r.q.Order; k.direction == 0 && old != nil && old.Figure == t.Figure && old.Ascending {
		return true, r.q.Limit == 0 // after the lowest, 前五 may be either end
	}
	switch {
	case t.Role == metric.Growth:
		// 增长最多 may be by amount or by rate, the smallest fall may be a rise, and 变化最大 goes both ways.
		c := cmp.Or(t.change, &change{sign: +1, rate: t.metric.Format != skill.Percent})
		byRate := c.rate || t.metric.Format != skill.Percent && (k.superlative.is("fastest") || r.has("howpercent"))
		return ascending || c.sign < 0, byRate && (c.sign != 0 || k.superlative == nil) && (c.sign >= 0 || !ascending)
	case k.superlative.is("best", "worst"): // more is better only where the skill says so, or ranks by it
		return ascending != (t.metric.Better < 0), t.metric.Better != 0 || t.metric == t.metric.Skill.DefaultMetric || t.metric == t.metric.Skill.DefaultQuantity
	}
	return ascending, !k.superlative.is("fastest") && (!r.says("laggard") || r.moreIsBetter(t.metric))
}

// moreIsBetter reports whether those that come last have the least. A rate may be of failures, unless it is of a profit or a target.
func (r *reader) moreIsBetter(m *skill.Metric) bool {
	over, _ := r.terms(m)
	return m.Better > 0 || m.Better == 0 && (m.Format != skill.Percent || m.Any(isPlan) || over != nil && over.Formula != nil)
}

// readLimit reads how many rows a rank keeps.
func (r *reader) readLimit() bool {
	k, q := r.rank, &r.q
	named := r.subject != nil || r.ranksTime
	if !named && len(q.By) == 1 && slices.ContainsFunc(r.groups, func(g group) bool {
		return g.every || k.limit >= r.size(r.model.Dimension(q.By[0])) && r.size(r.model.Dimension(q.By[0])) > 0
	}) {
		return false // 每个品类前五 are within each category
	}
	switch {
	case k.limit > 0:
		q.Limit, q.Offset = k.limit, k.offset
	case r.has("several"): // 哪些门店最高 gives no number
		return false
	case named || r.has("which"):
		q.Limit, q.Offset = 1, 0
	case r.last != nil: // 最低的呢
		q.Limit, q.Offset = max(q.Limit, 1), 0
	default: // 各门店最高销售额 may be each one's best day
		return false
	}
	return true
}

// readPer ranks within the groupings other than the subject: 每个大区前两名的门店.
func (r *reader) readPer() bool {
	q := &r.q
	keys, ranked := q.Keys(), metric.TimeKey
	switch {
	case len(keys) == 1:
		q.Per = nil
		return true
	case r.subject != nil:
		ranked = r.subject.dimensions[0].Name
	case !r.ranksTime:
		return q.Per != nil
	case slices.ContainsFunc(r.groups, func(g group) bool { return g.manner != each && g.at > r.rank.at }): // 最高的门店是哪个月
		return false
	}
	q.Per = those(keys, func(key string) bool { return key != ranked })
	// What comes after the rank splits the chosen rows: 前三的门店各渠道的销售额, top 3 stores by channel.
	return r.last == nil && !r.has("trend") &&
		all(r.groups, func(g group) bool { return g.manner != each || g.at < r.rank.at || g.every && r.english }) &&
		all(r.grains, func(g grain) bool { return g.manner != each || g.at < r.rank.at })
}
