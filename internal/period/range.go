package period

import (
	"encoding/json"
	"time"
)

// Unit is a size of calendar bucket.
type Unit string

// The units.
const (
	Day           Unit = "day"
	Week          Unit = "week"
	Month         Unit = "month"
	Quarter       Unit = "quarter"
	Year          Unit = "year"
	FiscalQuarter Unit = "fiscal_quarter"
	FiscalYear    Unit = "fiscal_year"
)

// Step returns the length of one bucket, or zero if u is not a unit.
func (u Unit) Step() Shift {
	switch u {
	case Day:
		return Shift{Days: 1}
	case Week:
		return Shift{Days: 7}
	case Month:
		return Shift{Months: 1}
	case Quarter, FiscalQuarter:
		return Shift{Months: 3}
	case Year, FiscalYear:
		return Shift{Months: 12}
	}
	return Shift{}
}

// Range is the days from Start up to but not including End. A zero bound is open.
type Range struct{ Start, End time.Time }

// Days returns the number of days in r, or 0 if a bound is open.
func (r Range) Days() int {
	if r.open() {
		return 0
	}
	const secondsPerDay = 24 * 60 * 60
	return int((r.End.Unix() - r.Start.Unix()) / secondsPerDay)
}

func (r Range) open() bool { return r.Start.IsZero() || r.End.IsZero() }

func (r Range) last() time.Time { return addDays(r.End, -1) }

func (r Range) holds(day time.Time) bool { return !day.Before(r.Start) && day.Before(r.End) }

// months returns the number of months in r, or 0 unless it is made of whole ones.
func (r Range) months() int {
	if r.open() || r.Start.Day() != 1 || r.End.Day() != 1 {
		return 0
	}
	return 12*(r.End.Year()-r.Start.Year()) + int(r.End.Month()-r.Start.Month())
}

type rangeJSON struct {
	Start isoDay `json:"start,omitzero"`
	End   isoDay `json:"end,omitzero"`
}

type isoDay time.Time

func (d isoDay) IsZero() bool { return time.Time(d).IsZero() }

func (d isoDay) MarshalText() ([]byte, error) {
	return time.Time(d).AppendFormat(nil, time.DateOnly), nil
}

func (d *isoDay) UnmarshalText(text []byte) error {
	day, err := time.Parse(time.DateOnly, string(text))
	*d = isoDay(day)
	return err
}

// MarshalJSON writes {"start":"2026-02-01","end":"2026-03-01"}, without open bounds.
func (r Range) MarshalJSON() ([]byte, error) {
	return json.Marshal(rangeJSON{isoDay(r.Start), isoDay(r.End)})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Range) UnmarshalJSON(data []byte) error {
	var j rangeJSON
	err := json.Unmarshal(data, &j)
	*r = Range{time.Time(j.Start), time.Time(j.End)}
	return err
}

// Shift is how far back a compared period lies. One of its fields is zero.
type Shift struct{ Months, Days int }

// Back moves r into the past. Whole months map to whole months, leap day
// included. Otherwise the first and last days are moved, each clamped to its
// month: 1-30 March becomes 1-28 February. Open bounds stay open.
func (s Shift) Back(r Range) Range {
	back := s.times(-1)
	moved := r
	if !r.Start.IsZero() {
		moved.Start = back.Forward(r.Start)
	}
	switch {
	case r.months() > 0:
		moved.End = back.Forward(r.End)
	case !r.End.IsZero():
		moved.End = addDays(back.Forward(r.last()), 1)
	}
	return moved
}

// Forward moves day into the future, to the month's last day if the month is too short.
func (s Shift) Forward(day time.Time) time.Time {
	if s.Months != 0 {
		y, m, d := day.Date()
		m += time.Month(s.Months)
		day = date(y, m, min(d, date(y, m+1, 0).Day()))
	}
	return addDays(day, s.Days)
}

func (s Shift) times(n int) Shift { return Shift{s.Months * n, s.Days * n} }

func date(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }

func addDays(day time.Time, n int) time.Time { return day.AddDate(0, 0, n) }
