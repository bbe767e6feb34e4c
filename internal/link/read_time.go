package link

import (
	"cmp"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

func (r *reader) readTime() error {
	if err := r.readPeriod(); err != nil {
		return err
	}
	if err := r.readGrain(); err != nil {
		return err
	}
	if r.q.Days = cmp.Or(r.days, r.q.Days); r.days != "" && r.q.Period == "" && r.q.Grain == "" {
		return unclear{} // the last weekend, or all of them?
	}
	if r.q.Grain != "" && !r.ranksTime {
		r.q.Running = r.take("running") || r.q.Running
	} else if p := r.resolve(r.q.Period); r.has("running") && p.Unit.Step().Months < 12 && p.Unit != "" && p.End.Before(r.calendar.DataEnd(r.now)) {
		return r.flags["running"][0].unclear() // 2月累计 may be from the start of the year
	}
	r.readMoment()
	return nil
}

// resolve returns the period of a phrase, or the zero Period.
func (r *reader) resolve(phrase string) period.Period {
	if phrase == "" {
		return period.Period{}
	}
	p, _ := r.calendar.Resolve(phrase, r.now)
	return p
}

// through joins two phrases into a range, if it resolves to just the two together.
func (r *reader) through(a, b string) (string, bool) {
	first, second := r.resolve(a), r.resolve(b)
	if second.Start.Before(first.Start) {
		a, b, first, second = b, a, second, first
	}
	joined := a + "到" + b
	if latin(a) && latin(b) && a[0] > '9' {
		joined = a + " to " + b
	}
	return joined, first.End.Equal(second.Start) && r.resolve(joined).Range == period.Range{Start: first.Start, End: second.End}
}

func (r *reader) readPeriod() error {
	if r.periods == nil {
		return nil
	}
	if p := r.periods; len(p) == 2 && r.english && p[0].period.Floating && p[1].period.Unit == period.Year && p[1].at == p[0].at+2 && p[1].before.is("prep") {
		slices.Reverse(p) // the summer sale in 2024
	}
	phrase := r.periods[0].token.text
	for i, next := range r.periods[1:] {
		said, whole := next.token.text, r.resolve(phrase)
		joined, ok := phrase, said == phrase
		switch listed := r.between(r.periods[i].place, next.place, aConjunction); {
		case listed && r.has("apart") && r.grains == nil && next.period.Unit != "" && next.period.Unit == r.periods[0].period.Unit: // 1月和2月分别
			joined, ok = r.through(phrase, said)
			r.grains = []grain{{place: next.place, unit: next.period.Unit, manner: each}}
		case listed:
			joined, ok = r.through(phrase, said)
			distinct := r.anyLeaf(func(m *skill.Metric) bool { return m.Kind == skill.Distinct }) // in both, in either, or added up?
			ok = ok && (!distinct && r.take("together") || r.grains != nil && !r.has("versus"))
		case !ok && next.period.Floating: // 去年华东2月
			joined = phrase + said
			if latin(said) {
				joined = said + " " + phrase
			}
			part := r.resolve(joined)
			ok = !part.Start.Before(whole.Start) && !part.End.After(whole.Whole.End) && !part.End.IsZero() && !r.has("share") && r.periods[i].clause == next.clause
		}
		if !ok {
			return next.unclear()
		}
		phrase = joined
	}
	return r.mergePeriod(phrase)
}

func (r *reader) readGrain() error {
	q := &r.q
	var unit period.Unit
	for _, g := range r.readAverage() {
		// A bare unit is a grain only in 月销售额走势, 去年的月销售额, 大区×季度 and 最高的月份.
		spans := r.resolve(q.Period).Days() > 2*max(g.unit.Step().Days, 31*g.unit.Step().Months) && r.neighbour(g.at, +1).kind == aFigure && !r.selects()
		if unit != "" && unit != r.calendar.Plain(g.unit) || g.manner == which && !r.selects() ||
			g.manner == bare && !r.has("trend", "end", "split", "instead") && !r.ranksTime && !spans {
			return g.unclear()
		}
		if days := r.resolve(q.Period).Whole.Days(); 0 < days && days < max(g.unit.Step().Days, 28*g.unit.Step().Months) { // 历年2月
			return g.unclear()
		}
		unit = r.calendar.Plain(g.unit)
	}
	if r.take("trend") && unit == "" && q.Grain == "" {
		unit = metric.Auto
	}
	switch {
	case unit == "" && q.Grain == q.Average: // 月均呢 after the months
		q.Grain = ""
	case unit == "":
	case r.last != nil && chose(q):
		return unclear{}
	default:
		if unit == q.Average && r.mean == "" { // 每天呢 after 日均
			q.Average = ""
		}
		if q.Grain = unit; q.Share != nil {
			q.Share.Within = add(q.Share.Within, metric.TimeKey)
		}
	}
	return nil
}

// readAverage reads 日均 and 平均, which takes the unit of time next to it. It returns the other grains.
func (r *reader) readAverage() []grain {
	grains := r.grains
	if r.has("average") && r.mean == "" {
		word := r.flags["average"][0]
		per := sole(narrow(grains, func(g grain) bool { return g.at == word.at+1 }))
		switch {
		case r.every(isMean) && r.neighbour(word.at, +1).kind == aFigure: // 平均客单价 is the 客单价
			r.take("average")
		case slices.ContainsFunc(r.groups, func(g group) bool { return g.at == word.at+1 }): // 平均每家店每天
		case per.unit != "" && per.manner != which && !r.has("trend"):
			r.take("average")
			r.mean, grains = per.unit, those(grains, func(g grain) bool { return g.at != per.at })
		}
	}
	if r.mean != "" {
		r.q.Average = r.calendar.Plain(r.mean)
	}
	return grains
}

func isMean(m *skill.Metric) bool {
	e := m.Expr
	if m.Formula != nil {
		e = m.Formula
	}
	call, ok := e.(*ast.Call)
	return m.Kind == skill.Other && (!ok || call.Name != "min" && call.Name != "max" && call.Name != "median")
}

// readMoment reads "now", "so far" and "at the end of", which mean different
// things for a stock and for a flow.
func (r *reader) readMoment() {
	q := &r.q
	snapshot := r.everyLeaf(func(m *skill.Metric) bool { return m.Snapshot })
	stock := r.metrics == nil || r.everyLeaf(isStock)
	switch allTime := r.everyLeaf(func(m *skill.Metric) bool { return m.AllTime }); {
	case !r.has("end"):
	case snapshot, r.endOfSnapshot():
		r.take("end")
	case allTime && q.Grain == "" && r.periods != nil && r.verbs == nil:
		q.Period = "截至" + q.Period
		r.take("end")
	}
	if stock || r.namesStatus() {
		r.take("still")
	}
	switch {
	case !r.has("now", "sofar", "ever"):
	case r.periods == nil && (stock || r.namesStatus() || r.has("ever") || r.has("sofar") && r.last == nil):
		r.take("now", "sofar", "ever")
		if q.Period = ""; !stock && r.calendar.DefaultPeriod() != "" {
			q.Period = "截至今天"
		}
	case q.Period != "" && !r.resolve(q.Period).End.Before(r.calendar.DataEnd(r.now)):
		r.take("now", "sofar")
	}
}

// endOfSnapshot reports whether "at the end" stands right before a snapshot, among other metrics: 收入和期末库存.
func (r *reader) endOfSnapshot() bool {
	at := r.flags["end"][0]
	fig := r.figureAt(r.neighbour(at.at, +1))
	return at.kind == aWord && fig != nil && fig.metric != nil && all(fig.metric.Leaves, func(leaf *skill.Metric) bool { return leaf.Snapshot })
}

// namesStatus reports whether a filter is on a state, or replaces a default one: how many are pending now.
func (r *reader) namesStatus() bool {
	return slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.dimension != nil && r.everyLeaf(func(m *skill.Metric) bool {
			return m.DefaultOn(c.dimension) != nil || isState(c.dimension) && r.home(c.dimension) == m.Table
		})
	})
}
