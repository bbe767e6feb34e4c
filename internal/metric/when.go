package metric

import (
	"cmp"
	"slices"
	"time"

	"wenshu/internal/lang"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// maxBuckets bounds the buckets that are listed one by one: 27 years of days.
const maxBuckets = 10_000

// When is the resolved time of a query.
type When struct {
	Period  period.Period // as said, or the project's default; zero for all data
	Range   period.Range  // what is read: for a comparison, an average, or facts beside plans, only the days that have passed
	Grain   period.Unit
	DataEnd time.Time // the day after the last that the calendar says has data

	Compared    bool
	PriorRange  period.Range
	PriorLabel  lang.Text    // of a period that was named; else empty
	PriorCut    bool         // that period was cut to the part that has elapsed of this one
	SecondRange period.Range // the previous period, with Both

	calendar           *period.Calendar
	shift, secondShift period.Shift
	against            period.Range // all of the period that was named
}

// Calendar returns the calendar that the query's periods were resolved under.
func (w When) Calendar() *period.Calendar { return w.calendar }

// Partial reports whether the period has days still to come.
func (w When) Partial() bool {
	return w.Period.Whole.End.After(w.DataEnd) && w.Range.Start.Before(w.DataEnd)
}

// BucketLabel names the bucket that starts on day.
func (w When) BucketLabel(day time.Time) lang.Text { return w.calendar.BucketLabel(day, w.Grain) }

func isTimeless(m *skill.Metric) bool { return m.Times == nil }

func (p *Plan) resolveTime(now time.Time) (err error) {
	q := p.Query
	p.Compared = q.Compare != "" || q.Against != ""
	if i := slices.IndexFunc(p.leaves, isTimeless); i >= 0 {
		if q.Period != "" || q.Grain != "" || q.Days != "" || q.Average != "" || q.Running || p.Compared {
			return unanswerable("%s is not recorded by date, so it cannot be given for a period", "%s没有时间属性，不能按期间统计", p.leaves[i].Label)
		}
		return nil
	}
	isUnit := func(u period.Unit, or period.Unit) bool { return u == "" || u == or || u.Step() != period.Shift{} }
	if !isUnit(q.Grain, Auto) || !isUnit(q.Compare, Previous) && q.Compare != Both || !isUnit(q.Average, "") || !slices.Contains([]Days{"", Weekdays, Weekend}, q.Days) {
		return badQuery("unknown grain, comparison, average or kind of day", "未知的粒度、对比方式、平均方式或日期类型")
	}
	phrase := q.Period
	if phrase == "" && !slices.ContainsFunc(p.leaves, func(m *skill.Metric) bool { return m.Snapshot || m.AllTime }) {
		phrase = p.calendar.DefaultPeriod()
	}
	if phrase != "" {
		if p.Period, err = p.calendar.Resolve(phrase, now); err != nil {
			return err
		}
	}
	p.Range = p.Period.Range
	p.Grain = p.grain()
	if (p.Compared || q.Average != "" || p.SetsFactsAgainstPlans() && !p.Period.Entire) && p.Range.Start.Before(p.DataEnd) && (p.Range.End.IsZero() || p.Range.End.After(p.DataEnd)) {
		p.Range.End = p.DataEnd
	}
	if q.Running && p.Grain == "" {
		return badQuery("a running total needs a grain", "累计须指定时间粒度")
	}
	if err := p.resolvePrior(now); err != nil {
		return err
	}
	return cmp.Or(p.checkShift(p.shift), p.checkShift(p.secondShift), p.checkAverage(), p.checkGrains())
}

func (p *Plan) grain() period.Unit {
	if p.Query.Grain != Auto {
		return p.Query.Grain
	}
	grain := period.Month
	if days := p.Range.Days(); 0 < days && days <= 31 {
		grain = period.Day
	}
	for _, t := range p.times() {
		if t.Grain != "" && !p.nests(t.Grain, grain) {
			grain = t.Grain
		}
	}
	return grain
}

// times returns the time columns of the query's facts.
func (p *Plan) times() []*skill.Time {
	var times []*skill.Time
	for _, leaf := range p.leaves {
		times = append(times, leaf.Times...)
	}
	return times
}

// SetsFactsAgainstPlans reports whether a row of the result has facts and several
// periods of a plan, so that those with no facts yet would skew it.
func (p *Plan) SetsFactsAgainstPlans() bool {
	times := p.times()
	return slices.ContainsFunc(times, func(t *skill.Time) bool { return t.Grain != "" && t.Grain != p.Grain }) &&
		slices.ContainsFunc(times, func(t *skill.Time) bool { return t.Grain == "" })
}

// nests reports whether each bucket of outer is made of whole buckets of inner.
func (w When) nests(inner, outer period.Unit) bool {
	in, out := inner.Step().Months, outer.Step().Months
	start := w.calendar.Floor(w.DataEnd, outer)
	return inner == outer || inner == period.Day || in > 0 && out >= in && w.startsBucket(start, inner)
}

func (w When) startsBucket(day time.Time, u period.Unit) bool {
	return day.IsZero() || w.calendar.Floor(day, u).Equal(day)
}

// isWhole reports whether r is made of whole buckets of u.
func (w When) isWhole(r period.Range, u period.Unit) bool {
	return w.startsBucket(r.Start, u) && w.startsBucket(r.End, u)
}

// isMultiple reports whether s moves each bucket of u onto another.
func isMultiple(s period.Shift, u period.Unit) bool {
	if step := u.Step(); step.Months == 0 {
		return s.Months == 0 && s.Days%step.Days == 0
	}
	return s.Days == 0 && s.Months%u.Step().Months == 0
}

// checkGrains refuses to split rows that stand for whole periods.
func (p *Plan) checkGrains() error {
	for _, leaf := range p.leaves {
		for _, t := range leaf.Times {
			if t.Grain == "" {
				continue
			}
			whole := p.isWhole(p.Period.Whole, t.Grain) && p.isWhole(p.against, t.Grain) && isMultiple(p.shift, t.Grain) && isMultiple(p.secondShift, t.Grain)
			if !whole || p.Query.Days != "" || p.Grain != "" && !p.nests(t.Grain, p.Grain) || p.Query.Average != "" && !p.nests(t.Grain, p.Query.Average) {
				return unanswerable("%s is recorded only by %s, and cannot be split further", "%s只按%s记录，不能再细分", leaf.Label, UnitName(t.Grain))
			}
		}
	}
	return nil
}

// UnitName returns the name of a unit of time.
func UnitName(u period.Unit) lang.Text {
	return map[period.Unit]lang.Text{
		period.Day: {En: "day", Zh: "日"}, period.Week: {En: "week", Zh: "周"}, period.Month: {En: "month", Zh: "月"},
		period.Quarter: {En: "quarter", Zh: "季度"}, period.Year: {En: "year", Zh: "年"},
		period.FiscalQuarter: {En: "fiscal quarter", Zh: "财季"}, period.FiscalYear: {En: "fiscal year", Zh: "财年"},
	}[u]
}

// buckets returns the first days of the buckets of unit u that meet r, which must be bounded.
func (w When) buckets(r period.Range, u period.Unit) []time.Time {
	var days []time.Time
	for day := w.calendar.Floor(r.Start, u); day.Before(r.End) && len(days) <= maxBuckets; day = u.Step().Forward(day) {
		days = append(days, day)
	}
	return days
}

// holds reports whether a day is of the kind.
func (d Days) holds(day time.Time) bool {
	weekend := day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
	return d == "" || weekend == (d == Weekend)
}
