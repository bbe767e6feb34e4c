package period

import (
	"cmp"
	"time"

	"wenshu/internal/lang"
)

// Phrases reach no further than these years.
const minYear, maxYear = 1900, 2199

// A span is the days that a phrase names, with what Period needs to know of how it was said.
type span struct {
	Range
	unit      Unit      // set if it was named as one bucket
	toDate    bool      // it stops where the data does
	entire    bool      // all of it was asked for in so many words
	fiscal    bool      // it was named as a fiscal year or part of one
	irregular bool      // it is no bucket, and no shift leads to the period before it
	previous  Shift     // if not the usual one
	yearAgo   Shift     // if not twelve months
	label     lang.Text // if not made from the dates
	day       time.Time // a named period's day itself
	floating  bool
	dated     bool

	refusal refusal
	rival   *span // the other reading, if ambiguous
}

// A refusal is why a well-formed phrase names no period.
type refusal int

const (
	accepted   refusal = iota
	absent             // not in this month or year, but perhaps in another
	impossible         // not in the period said
	backwards
	wrongWeekday
	noDayItself
	outOfBounds
	ambiguous
)

func (s span) refuse(why refusal) span {
	s.refusal = cmp.Or(s.refusal, why)
	return s
}

func (s span) refused() bool { return s.refusal != accepted }

// or returns s if the other reading names the same days, else an ambiguous span.
func (s span) or(other span) span {
	switch {
	case s.refused():
	case other.refused():
		return other
	case s.Range != other.Range:
		s.refusal, s.rival = ambiguous, &other
	}
	return s
}

// derive returns the span of r, which was worked out from s.
func (s span) derive(r Range) span {
	if s.refused() {
		return s
	}
	return span{Range: r, floating: s.floating, dated: s.dated}
}

func oneDay(day time.Time) Range { return Range{day, addDays(day, 1)} }

// A reader gives phrases their meaning on one day.
type reader struct {
	*Calendar
	today, dataEnd time.Time
}

func (c *Calendar) reader(now time.Time) *reader { return &reader{c, c.Today(now), c.DataEnd(now)} }

// bucket returns the bucket that lies offset buckets after the one holding day.
func (c *Calendar) bucket(day time.Time, u Unit, offset int) span {
	start := u.Step().times(offset).Forward(c.Floor(day, u))
	return span{Range: Range{start, u.Step().Forward(start)}, unit: u, fiscal: u == FiscalYear || u == FiscalQuarter}
}

// days returns the days of s, cut at the end of the data if it runs to date, but never to nothing.
func (r *reader) days(s span) Range {
	if s.toDate && r.dataEnd.Before(s.End) {
		return r.upToData(s.Start)
	}
	return s.Range
}

func (r *reader) upToData(start time.Time) Range {
	if start.Before(r.dataEnd) {
		return Range{start, r.dataEnd}
	}
	return oneDay(start)
}

// period fills in what s leaves to the usual rules.
func (r *reader) period(s span) Period {
	p := Period{Range: r.days(s), Whole: s.Range, Entire: s.entire, Floating: s.floating, Dated: s.dated, Label: s.label}
	if p.Range != p.Whole {
		p.Label = r.label(p.Range, "")
	} else if p.Label == (lang.Text{}) {
		p.Label = r.label(p.Range, s.unit)
	}
	if s.open() {
		return p
	}
	p.YearAgo = cmp.Or(s.yearAgo, Year.Step())
	if s.irregular && s.Days() > 1 {
		return p
	}
	for _, u := range []Unit{s.unit, Day, Week, Month, r.Plain(Quarter), r.Plain(Year), Quarter, Year, FiscalQuarter, FiscalYear} {
		if u != "" && r.bucket(s.Start, u, 0).Range == s.Range {
			p.Unit = u
			break
		}
	}
	p.Previous = cmp.Or(s.previous, p.Unit.Step(), Shift{Months: s.months()}, Shift{Days: s.Days()})
	return p
}
