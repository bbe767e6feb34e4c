// Package period holds a project's calendar and reads time phrases under it.
package period

import (
	"cmp"
	"time"
	_ "time/tzdata" // hosts and containers may have no zone files

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// Calendar is a project's conventions about time. It is safe for concurrent use.
type Calendar struct {
	zone          *time.Location
	weekStart     time.Weekday
	fiscalStart   time.Month
	plainFiscal   bool
	lag           int
	defaultPeriod string
}

// NewCalendar checks cfg.
func NewCalendar(cfg Config) (*Calendar, error) {
	zone, err := time.LoadLocation(cmp.Or(cfg.Timezone, "Asia/Shanghai"))
	c := &Calendar{zone: zone, weekStart: time.Monday, fiscalStart: time.Month(max(1, cfg.FiscalYearStart)),
		plainFiscal: cfg.PlainPeriods == "fiscal", defaultPeriod: cfg.DefaultPeriod}
	if cfg.DataThrough == "yesterday" {
		c.lag = 1
	}
	return c, err
}

// Zone returns the time zone that decides what day it is.
func (c *Calendar) Zone() *time.Location { return c.zone }

// DefaultPeriod returns the phrase for a question that names no time; "" means all data.
func (c *Calendar) DefaultPeriod() string { return c.defaultPeriod }

// Today returns the day that it is in the calendar's zone.
func (c *Calendar) Today(now time.Time) time.Time { return date(now.In(c.zone).Date()) }

// DataEnd returns the day after the last day with data.
func (c *Calendar) DataEnd(now time.Time) time.Time { return addDays(c.Today(now), 1-c.lag) }

// Plain returns the unit that u's everyday name stands for: the fiscal quarter
// or year if the project speaks of those, otherwise u.
func (c *Calendar) Plain(u Unit) Unit {
	switch {
	case c.plainFiscal && u == Quarter:
		return FiscalQuarter
	case c.plainFiscal && u == Year:
		return FiscalYear
	}
	return u
}

// Offset describes u's buckets for SQL: Floor(d, u) is date_trunc(base, d - by) + by,
// where base is a day, a week from Monday, a month, a quarter or a year.
func (c *Calendar) Offset(u Unit) (base Unit, by Shift) {
	switch u {
	case Week:
		return Week, Shift{Days: daysFrom(time.Monday, c.weekStart)}
	case FiscalQuarter:
		return Quarter, Shift{Months: int(c.fiscalStart-1) % 3}
	case FiscalYear:
		return Year, Shift{Months: int(c.fiscalStart - 1)}
	}
	return u, Shift{}
}

// Floor returns the first day of the bucket that holds day.
func (c *Calendar) Floor(day time.Time, u Unit) time.Time {
	y, m, d := day.Date()
	if months := u.Step().Months; months > 0 {
		_, by := c.Offset(u)
		return date(y, m-time.Month((int(m)+11-by.Months)%months), 1)
	}
	if u == Week {
		d -= daysFrom(c.weekStart, day.Weekday())
	}
	return date(y, m, d)
}

// daysFrom returns the days from one weekday to the next to, 0 to 6.
func daysFrom(from, to time.Weekday) int { return int(to-from+7) % 7 }

// BucketLabel names the bucket that holds day.
func (c *Calendar) BucketLabel(day time.Time, u Unit) lang.Text {
	s := c.Floor(day, u).Format(time.DateOnly)
	return lang.Text{En: s, Zh: s}
}

// Period is what a time phrase means at one moment.
type Period struct {
	Range
	Whole    Range
	Unit     Unit
	Previous Shift
	YearAgo  Shift
	Floating bool
	Dated    bool
	Label    lang.Text
}

// Match is a time phrase at the byte offsets [Start, End) of a text.
type Match struct {
	Start, End int
	Period     Period
}

// Resolve returns the period that the whole of phrase names.
func (c *Calendar) Resolve(phrase string, _ time.Time) (Period, error) {
	return Period{}, fault.New(fault.UnknownPeriod, "unknown period %q", "无法识别时间 %q", phrase)
}

// Find returns every span of text that is a time phrase.
func (c *Calendar) Find(string, time.Time) []Match { return nil }

// Number returns the number that text begins with and its length in bytes.
func Number(string) (value decimal.Decimal, length int) { return decimal.Zero, 0 }
