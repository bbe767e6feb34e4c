// Package period holds a project's calendar and reads time phrases, Chinese and
// English, under its conventions. Every date is a civil day: a time.Time at
// midnight UTC. Nothing depends on the process's time zone.
//
// A text is split into numbers, words and characters (token.go). A chart parser
// (parse.go) finds every run of them that fits a table of rules (grammar*.go).
// A rule's action gives the run its meaning as a node: a fixed period, or one
// that floats, such as "March", until a frame, the other end of a range or today
// pins it down (node.go, spot.go, stretch.go). All parses are kept, and a phrase
// whose parses name different days is refused as ambiguous.
package period

import (
	"time"
	_ "time/tzdata" // hosts and containers may have no zone files
)

// Calendar is a project's conventions about time. It is safe for concurrent use.
type Calendar struct {
	zone           *time.Location
	weekStart      time.Weekday
	fiscalStart    time.Month
	fiscalNameLead int // a fiscal year's number less that of the year it starts in
	plainFiscal    bool
	lag            int // days by which the data trails today
	counting       counting
	defaultPeriod  string
	names          grammar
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
