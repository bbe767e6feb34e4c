package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// target is the figure that a rank or threshold applies to.
type target struct {
	metric.Figure
	metric *skill.Metric
	said   *figure // that names the metric, if one does
	change *change // the word for its growth, if there is one
	after  bool    // it was said after the rank or threshold
}

// target finds the figure said next to a phrase, or else the only one there is.
func (r *reader) target(of place) (t target, ok bool) {
	near, ok := r.measuresNear(of)
	t = target{metric: sole(r.metrics), after: near != nil && near[0].at > of.at}
	if near == nil && r.q.Order != nil { // 只要前三
		t.Figure, t.metric = r.q.Order.Figure, r.model.Metric(r.q.Order.Metric)
		return t, ok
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
			t.said = r.figureAt(p)
			t.metric = t.said.metric
		}
	}
	// 销售额和毛利最高 has two figures; after 各大区销售额同比, "from high to low" may mean either.
	listed := near != nil && len(r.metrics) > 1 && !t.after && r.neighbour(near[0].at, -1).kind == aConjunction
	derived := r.compared() || r.q.Share != nil && r.q.Share.Of != nil
	if t.metric == nil || listed || near == nil && derived && r.verbs == nil || t.Role == metric.Growth && r.q.Compare == metric.Both {
		return t, false
	}
	t.Metric = t.metric.Name
	return t, ok
}

// measuresNear returns the phrases that say which figure a rank or threshold
// is of: those before it in its segment, those that 按 introduces, or, where
// the language puts them there, those after it.
func (r *reader) measuresNear(of place) (near []place, ok bool) {
	measures := func(of place, before bool) []place {
		return those(r.places, func(p place) bool {
			named := r.figureAt(p) != nil && r.figureAt(p).metric != nil
			return p.segment == of.segment && (p.at <= of.at) == before && (p.kind == aChange || p.kind == aShare || named)
		})
	}
	// English goes on after the figure: by revenue last month vs last year.
	leading := func(list []place) []place {
		return those(list, func(p place) bool {
			return !r.between(list[0], p, aPeriod, aFilter) || !r.english || r.comparison.changes != nil
		})
	}
	near = measures(of, true)
	for _, by := range r.sortKeys {
		if key := leading(measures(by, false)); key != nil && of.kind == aRank {
			// The top ten by sales, sorted by margin, is two rankings.
			again := (r.rank.top || r.rank.limit > 0) && slices.ContainsFunc(near, func(p place) bool { return p.kind == aFigure && p.at < by.at && by.at > of.at })
			if by.segment == of.segment {
				return key, !again
			}
			return append(near, key...), !again
		}
	}
	later := measures(of, false)
	if near != nil || later == nil {
		return near, true
	}
	// In Chinese what follows the subject is asked about it: 前十门店的毛利率.
	return leading(later), r.english || r.subject == nil || r.subject.at > later[0].at || r.subject.at < of.at && r.verbs == nil || r.subject.clause != of.clause
}

func (r *reader) figureAt(p place) *figure {
	if i := slices.IndexFunc(r.figures, func(fig figure) bool { return fig.at == p.at }); i >= 0 {
		return &r.figures[i]
	}
	return nil
}

// readThresholds reads tests on figures: by number, by a term such as 达标, or by a rise or fall.
func (r *reader) readThresholds() error {
	var having []metric.Threshold
	for _, t := range r.thresholds {
		read, ok := r.threshold(t)
		if !ok {
			return t.unclear()
		}
		having = append(having, read)
	}
	picks := r.subject != nil || r.ranksTime || r.last != nil && r.has("which", "only") && r.q.By != nil
	for _, c := range those(r.filters, filter.isThreshold) {
		read := metric.Threshold{Figure: metric.Figure{Metric: c.term.Metric.Name}, Op: metric.Op(c.term.Op), Value: c.term.Value}
		if c.op == metric.NotIn {
			read.Op = read.Op.Negated()
		}
		if picks {
			having = append(having, read)
		} else if c.op == metric.NotIn || c.attributive || c.head != nil || slices.ContainsFunc(r.metrics, (*skill.Metric).IsCount) {
			return c.unclear() // only 达标了吗 asks for the figure alone
		}
	}
	for _, c := range those(r.comparison.changes, r.singles) {
		if len(r.comparison.changes) > 1 || len(r.metrics) > 1 || r.q.By == nil || r.q.Limit > 0 || r.rank.limit > 0 || r.rank.superlative != nil || r.q.Compare == metric.Both {
			return c.unclear()
		}
		op := map[int]metric.Op{+1: metric.Greater, -1: metric.Less}[c.sign]
		having = append(having, metric.Threshold{Figure: metric.Figure{Metric: r.metrics[0].Name, Role: metric.Growth}, Op: op, Value: "0"})
	}
	if having == nil {
		return nil
	}
	if keys := len(r.q.Keys()); keys == 0 || keys > 1 && picks { // 超过100万的门店每月销售额 tests the whole period
		return unclear{}
	}
	r.take("which", "several")
	return r.mergeThresholds(having)
}

func (r *reader) threshold(t threshold) (read metric.Threshold, ok bool) {
	target, ok := r.target(t.place)
	if !ok || !r.testsGroups(t, target) || !measures(t.units, target.metric) || r.hidesAverage(target) {
		return read, false
	}
	percent, growth := target.metric.Format == skill.Percent, target.Role == metric.Growth
	fraction := percent || growth || target.Role == metric.Part
	otherUnit := target.metric.Scaled() || t.units == nil && !t.value.IsZero() && hasTrait(Normalize(target.metric.Unit), "measure")
	if t.percent != fraction && !t.value.IsZero() || !fraction && otherUnit || growth && (percent || target.change != nil && target.change.sign == 0) {
		return read, false // the number is in another unit, or 变化超过10% goes both ways
	}
	read = metric.Threshold{Figure: target.Figure, Op: t.op, Value: t.value.String()}
	if target.change != nil && target.change.sign < 0 { // fell by more than 10%
		read.Op, read.Value = map[metric.Op]metric.Op{metric.Greater: metric.Less, metric.GreaterOrEqual: metric.LessOrEqual}[t.op], t.value.Neg().String()
	}
	return read, read.Op != ""
}

// hidesAverage reports whether people are chosen by an average that was not called one: 等了30分钟以上的患者 waited so long once.
func (r *reader) hidesAverage(t target) bool {
	return isAverage(t.metric) && r.subject != nil && r.isParty(r.subject.dimensions[0].Entity) && hasTrait(Normalize(t.metric.Unit), "measure") &&
		!r.has("average") && (t.said == nil || !showsTrait(t.said.text, "mean"))
}

// testsGroups reports whether a threshold is on each group's figure, and not on
// single rows as in 5000元以上的订单量 and "orders over 5000 by channel".
func (r *reader) testsGroups(t threshold, target target) bool {
	switch fig := target.said; {
	case fig != nil && !target.after && t.units == nil && !t.percent && (fig.word != nil && fig.word.tables != nil || fig.named == nil && fig.verb == nil && !fig.counts):
		return false // the metric's name is also that of its rows
	case r.subject != nil:
		return !target.after || r.subject.at < t.at
	}
	return r.ranksTime || !target.after && all(r.groups, func(g group) bool { return g.at < t.at })
}
