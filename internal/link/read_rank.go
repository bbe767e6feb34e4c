package link

import (
	"cmp"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// target is the figure that a rank or threshold applies to.
type target struct {
	metric.Figure
	metric *skill.Metric
	change *change // the word for its growth, if there is one
	after  bool    // it was said after the rank or threshold
}

// target finds the figure said next to a phrase: the one before it in its
// segment, else the one after, else the only one there is.
func (r *reader) target(of place) (target, bool) {
	measures := func(of place, before bool) []place {
		return those(r.places, func(p place) bool {
			return p.segment == of.segment && (p.at <= of.at) == before && (p.kind == aChange || p.kind == aShare || r.metricAt(p) != nil)
		})
	}
	near := measures(of, true)
	t := target{after: near == nil}
	if t.after {
		near = measures(of, false)
	}
	for _, by := range r.sortKeys { // 按毛利排 names the figure outright; in another clause, only its metric
		if key := measures(by, false); key != nil && of.kind == aRank && by.segment == of.segment {
			near, t.after = key, true
		} else if key != nil && of.kind == aRank {
			near, t.after = append(near, key...), true
		}
	}
	t.after = t.after && near != nil
	if len(r.metrics) == 1 {
		t.metric = r.metrics[0]
	}
	if r.q.Average != "" {
		t.Role = metric.Mean
	}
	for _, p := range near {
		switch p.kind {
		case aChange:
			t.Role = metric.Growth
			if i := slices.IndexFunc(r.comparison.changes, func(c change) bool { return c.at == p.at }); i >= 0 {
				t.change = &r.comparison.changes[i]
			}
		case aShare:
			t.Role = metric.Part
		default:
			t.metric = r.metricAt(p)
		}
	}
	if near == nil && r.q.Order != nil { // 只要前三
		t.Figure, t.metric = r.q.Order.Figure, r.model.Metric(r.q.Order.Metric)
		return t, true
	}
	compared := r.q.Compare != "" || r.q.Against != "" || r.q.Share != nil && r.q.Share.Of != nil
	// 销售额和毛利最高 has two figures; after 各大区销售额同比, "from high to low" may mean either.
	listed := near != nil && len(r.metrics) > 1 && !t.after && r.neighbour(near[0].at, -1).kind == aConjunction
	if t.metric == nil || listed || near == nil && compared && r.verbs == nil {
		return t, false
	}
	t.Metric = t.metric.Name
	return t, true
}

func (r *reader) metricAt(p place) *skill.Metric {
	for _, fig := range r.figures {
		if fig.at == p.at {
			return fig.metric
		}
	}
	return nil
}

func (r *reader) readThresholds() error {
	var having []metric.Threshold
	for _, t := range r.thresholds {
		read, ok := r.threshold(t)
		if !ok {
			return t.unclear()
		}
		having = append(having, read)
	}
	for _, c := range r.filters {
		if t := c.term; c.isThreshold() && (r.subject != nil || r.ranksTime || r.last != nil && r.has("which", "only") && r.q.By != nil) {
			read := metric.Threshold{Figure: metric.Figure{Metric: t.Metric.Name}, Op: metric.Op(t.Op), Value: t.Value}
			if c.op == metric.NotIn {
				read.Op = read.Op.Negated()
			}
			having = append(having, read)
		} else if c.isThreshold() && c.op == metric.NotIn {
			return c.unclear()
		}
	}
	if r.subject != nil && !r.selects() && r.falls(r.subject) { // 同比下降的门店
		changes := r.comparison.changes
		if len(changes) > 1 || len(r.metrics) > 1 {
			return changes[0].unclear()
		}
		op := map[int]metric.Op{+1: metric.Greater, -1: metric.Less}[changes[0].sign]
		having = append(having, metric.Threshold{Figure: metric.Figure{Metric: r.metrics[0].Name, Role: metric.Growth}, Op: op, Value: "0"})
	}
	if having == nil {
		return nil
	}
	r.q.Having = having
	r.take("which", "several")
	return r.checkNotSummed(r.places[0])
}

func (r *reader) threshold(t threshold) (read metric.Threshold, ok bool) {
	target, ok := r.target(t.place)
	// A threshold before its metric, or with nothing to choose among, tests single rows: 5000元以上的订单量.
	grouped := r.subject != nil || r.ranksTime || len(r.q.Keys()) > 0 && !target.after
	if !ok || !grouped || target.after && r.subject != nil && r.subject.at > t.at || !measures(t.units, target.metric) {
		return read, false
	}
	fraction := target.Role == metric.Growth || target.Role == metric.Part || target.metric.Format == skill.Percent
	if t.percent != fraction && !t.value.IsZero() || !fraction && target.metric.Scaled() || target.Role == metric.Growth && target.metric.Format == skill.Percent {
		return read, false
	}
	read = metric.Threshold{Figure: target.Figure, Op: t.op, Value: t.value.String()}
	if target.change != nil && target.change.sign < 0 { // fell by more than 10%
		read.Op, read.Value = map[metric.Op]metric.Op{metric.Greater: metric.Less, metric.GreaterOrEqual: metric.LessOrEqual}[t.op], t.value.Neg().String()
	}
	return read, read.Op != ""
}

// checkNotSummed refuses a question about the chosen groups together: how many
// of them there are, or their total or share.
func (r *reader) checkNotSummed(from place) error {
	chosen := from
	for _, p := range r.places {
		if p.kind == aRank || p.kind == aThreshold {
			chosen = p
			break
		}
	}
	for _, p := range slices.Concat(r.flags["total"], r.flags["together"]) {
		if p.at > chosen.at && !latin(p.text) && r.q.Limit != 1 {
			return p.unclear()
		}
	}
	r.take("total")
	if r.q.Limit == 1 || r.has("apart") {
		return nil
	}
	for _, p := range r.places[chosen.at:] {
		asks := slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.at == p.at && (fig.asked != nil || fig.counts && fig.named == nil) })
		unlisted := p.kind == aShare && p.segment == chosen.segment && !latin(p.text) && !r.between(chosen, p, aShare)
		if (asks || unlisted) && (r.q.Limit > 0 || r.q.Having != nil) {
			return p.unclear()
		}
	}
	if i := slices.IndexFunc(r.figures, func(fig figure) bool { return fig.asked != nil && fig.at < chosen.at && fig.clause == chosen.clause }); i >= 0 {
		return r.figures[i].unclear()
	}
	return nil
}

func (r *reader) readRank() error {
	k, q := r.rank, &r.q
	if !k.said {
		if k.limit > 0 && (r.last == nil || q.Order == nil) {
			return unclear{}
		}
		q.Limit = cmp.Or(k.limit, q.Limit)
		return nil
	}
	t, ok := r.target(k.place)
	if !ok || len(q.Keys()) == 0 {
		return k.unclear()
	}
	ascending, ok := r.direction(t)
	if !ok {
		return k.unclear()
	}
	q.Order = &metric.Order{Figure: t.Figure, Ascending: ascending}
	if k.limit > 0 || k.superlative != nil {
		// 各门店最高销售额 may be each one's best day, and 哪些门店最高 gives no number.
		picked := r.subject != nil || r.ranksTime || r.has("which") || r.last != nil
		if k.limit == 0 && (!picked || r.has("several") || r.last != nil && q.Limit > 1 && !r.has("which") && r.subject == nil && !r.keepsLimit()) {
			return k.unclear()
		}
		if k.limit > 0 || !r.keepsLimit() {
			q.Limit, q.Offset = cmp.Or(k.limit, 1), k.offset
		}
		if err := r.readPer(); err != nil {
			return err
		}
	} else if r.has("which") && !r.has("several") || r.conditionOnGroup() {
		return k.unclear() // 排第几
	}
	r.take("which", "several")
	return r.checkNotSummed(k.place)
}

// keepsLimit reports whether 最低的呢 keeps the last turn's number of rows.
func (r *reader) keepsLimit() bool {
	return r.last != nil && r.last.Query.Limit > 0 && r.subject == nil && !r.ranksTime && !r.has("which")
}

// conditionOnGroup reports whether a rank is asked of a single named group, whose place among the others it would not show.
func (r *reader) conditionOnGroup() bool {
	return slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.dimension != nil && c.Op == metric.In && slices.Contains(r.q.By, c.Name) && len(c.dimension.Stored(c.Values...)) == 1
	})
}

// direction returns whether a rank runs from low to high.
func (r *reader) direction(t target) (ascending, ok bool) {
	k := r.rank
	ascending = k.direction < 0
	if k.direction == 0 && r.last != nil && r.q.Order != nil && r.q.Order.Figure == t.Figure && (r.q.Limit == 0 || !r.q.Order.Ascending) {
		ascending = r.q.Order.Ascending
	}
	switch {
	case t.Role == metric.Growth:
		// 增长最多 may be by amount or by rate, and the smallest fall may be a rise.
		byRate := t.change == nil || t.change.rate || k.superlative.is("fastest") || r.has("howpercent")
		falls := t.change != nil && t.change.sign < 0
		neutral := t.change != nil && t.change.sign == 0 && k.superlative != nil // 变化最大: either way
		return ascending || falls, byRate && !neutral && (!falls || !ascending) && (t.metric.Format != skill.Percent || t.change != nil && t.change.rate)
	case k.superlative.is("best", "worst"): // more is better only for what the skill ranks by
		return ascending, t.metric == t.metric.Skill.DefaultMetric || t.metric == t.metric.Skill.DefaultQuantity
	case k.superlative.is("fastest"):
		return ascending, false
	}
	return ascending, true
}

// readPer ranks within the groupings other than the subject: 每个大区前两名的门店.
func (r *reader) readPer() error {
	q := &r.q
	keys := q.Keys()
	ranked := metric.TimeKey
	switch {
	case len(keys) == 1:
		q.Per = nil
		return nil
	case r.subject != nil:
		ranked = r.subject.dimensions[0].Name
	case !r.ranksTime && q.Per != nil:
		return nil
	case !r.ranksTime:
		return r.rank.unclear()
	}
	q.Per = those(keys, func(key string) bool { return key != ranked })
	for _, g := range r.groups {
		if g.manner == each && g.at > r.rank.at && !g.every { // 前三的门店各渠道的销售额, top 3 stores by channel
			return g.place.unclear()
		}
	}
	if slices.ContainsFunc(r.grains, func(g grain) bool { return g.manner == each && g.at > r.rank.at }) || r.has("trend") || r.last != nil {
		return r.rank.unclear()
	}
	return nil
}
