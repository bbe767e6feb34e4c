package link

import (
	"slices"
	"time"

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
	if r.has("weekend") != r.has("weekdays") {
		r.q.Days = metric.Weekdays
		if r.has("weekend") {
			r.q.Days = metric.Weekend
		}
		r.take("weekend", "weekdays")
	}
	if r.q.Grain != "" && !r.ranksTime {
		r.q.Running = r.take("running") || r.q.Running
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
			ok = ok && (r.take("together") || r.grains != nil && !r.has("versus"))
		case !ok && next.period.Floating: // 去年华东2月
			joined = phrase + said
			if latin(said) {
				joined = said + " " + phrase
			}
			part := r.resolve(joined)
			ok = !part.Start.Before(whole.Start) && !part.End.After(whole.Whole.End) && !part.End.IsZero() && !r.has("share") && r.periods[i].clause == next.clause
		}
		if !ok {
			return next.place.unclear()
		}
		phrase = joined
	}
	if r.resolve(phrase).Start.After(r.calendar.Today(r.now)) && !r.every(isPlan) {
		return unclear{phrase} // a forecast
	}
	return r.mergePeriod(phrase)
}

func (r *reader) readGrain() error {
	var unit period.Unit
	for _, g := range r.grains {
		// A bare unit is a grain only in 月销售额走势, 去年的月销售额, 大区×季度 and 最高的月份.
		spans := r.resolve(r.q.Period).Days() > 2*max(g.unit.Step().Days, 31*g.unit.Step().Months) && r.neighbour(g.at, +1).kind == aFigure && !r.selects()
		if unit != "" && unit != r.calendar.Plain(g.unit) || g.manner == bare && !r.has("trend", "end", "average", "split", "instead") && !r.ranksTime && !spans {
			return g.unclear()
		}
		if g.manner == which && !r.selects() {
			return g.unclear()
		}
		unit = r.calendar.Plain(g.unit)
	}
	if r.has("average") {
		if r.every(isMean) && r.neighbour(r.flags["average"][0].at, +1).kind == aFigure {
			r.take("average") // 平均客单价 is the 客单价
		} else if unit != "" && r.mean == "" && !r.ranksTime && !r.has("trend") {
			r.take("average")
			r.mean, unit = unit, ""
		}
	}
	if r.mean != "" {
		r.q.Average = r.calendar.Plain(r.mean)
	}
	if r.take("trend") && unit == "" && r.q.Grain == "" {
		unit = metric.Auto
	}
	if unit == "" {
		return nil
	}
	if r.last != nil && (r.q.Limit > 0 || r.q.Having != nil) {
		return unclear{}
	}
	if r.q.Share != nil {
		r.q.Share.Within = add(r.q.Share.Within, metric.TimeKey)
	}
	r.q.Grain = unit
	return nil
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
	stock := r.metrics == nil || r.everyLeaf(func(m *skill.Metric) bool { return m.Snapshot || m.AllTime || m.Times == nil })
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
	m := r.metricAt(r.neighbour(at.at, +1))
	return at.kind == aWord && m != nil && !m.Any(func(leaf *skill.Metric) bool { return !leaf.Snapshot })
}

// namesStatus reports whether a filter replaces a default one: how many are pending now.
func (r *reader) namesStatus() bool {
	return slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.dimension != nil && r.everyLeaf(func(m *skill.Metric) bool { return m.DefaultOn(c.dimension) != nil })
	})
}

func (r *reader) readComparison() error {
	c, q := r.comparison, &r.q
	current := r.resolve(q.Period)
	switch {
	case c.base != nil:
		if err := r.readBase(current); err != nil {
			return err
		}
	case c.step && (q.Grain == c.unit || q.Grain == "" && current.Previous == c.unit.Step()):
		q.Compare, q.Against = metric.Previous, ""
	case c.step && q.Period != "" && current.Unit != period.Day && q.Grain != period.Day && c.unit != period.Year:
		return unclear{} // a year "month over month" is a series; a month "week over week" is nothing
	case c.unit != "":
		q.Compare, q.Against = c.unit, ""
	}
	if r.adds() && c.said() && r.last.Query.Compare != "" { // 环比也看看
		if q.Compare = combined(r.last.Query.Compare, q.Compare); q.Compare == "" {
			return unclear{}
		}
	}
	if c.alone && c.changes == nil && !r.has("versus", "more") {
		if err := r.readEarlier(); err != nil {
			return err
		}
	}
	if q.Compare != "" || q.Against != "" {
		r.take("more", "versus")
		return nil
	}
	// With nothing to compare to, only "how did it change" has a meaning: the trend.
	if i := slices.IndexFunc(c.changes, func(c change) bool { return c.sign != 0 || c.rate || q.Grain == "" }); i >= 0 {
		return c.changes[i].unclear()
	}
	return nil
}

// readEarlier reads 去年同期 with no word that compares. Beside a period, it asks
// for both figures; on its own in a follow-up, it moves the question to that period.
func (r *reader) readEarlier() error {
	q := &r.q
	if r.periods != nil && !r.selects() && q.Share == nil || r.adds() {
		return nil
	}
	current := r.resolve(q.Period)
	days, shift := current.Whole, q.Compare.Step()
	if r.comparison.same {
		days = current.Range
	}
	if q.Compare == metric.Previous {
		shift = current.Previous
	} else if q.Compare == period.Year {
		shift = current.YearAgo
	}
	if r.last == nil || r.periods != nil || shift == (period.Shift{}) || days.Start.IsZero() || r.comparison.step && q.Grain != "" && current.Previous != r.comparison.unit.Step() {
		return unclear{}
	}
	days = shift.Back(days)
	first, last := days.Start, days.End.AddDate(0, 0, -1)
	q.Period, q.Compare, q.Against = first.Format(time.DateOnly)+" to "+last.Format(time.DateOnly), r.last.Query.Compare, r.last.Query.Against
	return nil
}

// readBase reads a named period to compare with, as 同比 or 环比 where it is one of those.
func (r *reader) readBase(current period.Period) error {
	base, q := r.comparison.base.period, &r.q
	q.Compare, q.Against = "", ""
	covers := func(s period.Shift) bool {
		back := s.Back(current.Range)
		return s != period.Shift{} && !back.Start.Before(base.Start) && !back.End.After(base.End)
	}
	switch same := r.comparison.same; {
	case base.Range == current.Range && !base.Dated && !base.Floating && current.Floating && q.Grain == "": // 4月比上月, asked in May
		q.Compare = metric.Previous
	case current.Start.IsZero() || base.End.After(current.Start):
	case current.YearAgo.Back(current.Whole) == base.Whole || base.Unit.Step().Months == 12 && covers(current.YearAgo):
		q.Compare = period.Year
	case current.Previous.Back(current.Whole) == base.Whole && q.Grain == "":
		q.Compare = metric.Previous
	case base.Unit != "" && (same || base.Unit == current.Unit) && covers(base.Unit.Step()):
		q.Compare = base.Unit
	case base.Unit == current.Unit && q.Grain == "" && !same && (!base.Floating || !current.Dated):
		q.Against = r.comparison.base.text
	}
	if q.Compare == "" && q.Against == "" {
		return unclear{r.comparison.base.text}
	}
	return nil
}
