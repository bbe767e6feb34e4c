package period

import (
	"time"

	"wenshu/internal/lang"
)

// This file builds single periods: years, their parts, and those counted from today.

// year is a year by its number. Said plainly it is the calendar's, except as the frame of a fiscal quarter.
func (r *reader) year(number int, u Unit, plain bool) *node {
	if number < minYear || number > maxYear {
		return nil
	}
	as := func(u Unit) span {
		start := date(number, time.January, 1)
		if u == FiscalYear {
			start = date(number-r.fiscalNameLead, r.fiscalStart, 1)
		}
		s := r.bucket(start, u, 0)
		s.dated = true
		return s
	}
	return yearNode(as, u, plain)
}

func yearNode(as func(Unit) span, u Unit, plain bool) *node {
	n := fixed(as(u))
	if plain {
		n.as = as
	}
	return n
}

// fullYear reads two digits as a year at most ten ahead.
func (r *reader) fullYear(twoDigits int) int {
	limit := r.today.Year() + 10
	return limit - (limit-twoDigits)%100
}

// likelyYear reports whether two digits before 年 are more likely a year than a number of years.
func (r *reader) likelyYear(year int) bool {
	age := r.today.Year() - year
	return age >= -1 && age < 10
}

// relative is the bucket offset buckets from the current one, which runs to date.
func (r *reader) relative(unit *node, offset int) *node {
	isYear := unit.unit.Step() == Year.Step()
	as := func(u Unit) span {
		s := r.bucket(r.today, u, offset)
		s.toDate, s.dated = offset == 0, isYear
		return s
	}
	return yearNode(as, unit.unit, unit.plain && isYear)
}

// A counting is a way to count the last N weeks, months, quarters or years.
type counting string

const (
	countWhole   counting = "whole"
	countCurrent counting = "current"
	countRolling counting = "rolling"
)

// recent is the last n units, counted the project's way. Days always end with
// the data. One year is twelve months, as half a year is six.
func (r *reader) recent(n int, u Unit, plain bool) span {
	switch {
	case u == Day:
		return r.counted(n, u, countRolling)
	case n == 1 && plain && u.Step() == Year.Step():
		return r.counted(12, Month, r.counting)
	}
	return r.counted(n, u, r.counting)
}

func (r *reader) counted(n int, u Unit, how counting) span {
	end := r.Floor(r.today, u)
	switch how {
	case countCurrent:
		end = u.Step().Forward(end)
	case countRolling:
		end = r.dataEnd
	}
	start := u.Step().times(-n).Forward(end)
	if u.Step().Months > 0 && start.Day() < end.Day() { // the month up to 30 March starts on 1 March
		start = addDays(start, 1)
	}
	return span{Range: Range{start, end}, toDate: how == countCurrent, previous: u.Step().times(n)}
}

// month is the month with a number, in a calendar or fiscal year.
func (r *reader) month(number int) *node {
	return &node{unit: Month, cycle: Year, at: func(frame span) span {
		return r.bucket(frame.Start, Month, (number-int(frame.Start.Month())+12)%12)
	}}
}

// quarter is the nth quarter of a year of the kind that has u's quarters.
func (r *reader) quarter(nth int, u Unit) *node {
	if nth < 1 || nth > 4 {
		return nil
	}
	n := r.slice(u, nth-1, 1)
	if n.cycle = Year; u == FiscalQuarter {
		n.cycle = FiscalYear
	}
	return n
}

func (r *reader) half(nth int) *node {
	if nth < 1 || nth > 2 {
		return nil
	}
	return &node{cycle: r.Plain(Year), at: func(frame span) span {
		s := r.slice(Month, 6*(nth-1), 6).at(frame)
		year := r.label(frame.Range, frame.unit)
		s.label = lang.Text{En: [...]string{"H1 ", "H2 "}[nth-1] + year.En, Zh: year.Zh + [...]string{"上半年", "下半年"}[nth-1]}
		return s
	}}
}

// slice is count units of any longer period, after skipping some; a negative
// skip counts from the end. A week belongs to the period that holds its fourth
// day, which for weeks from Monday is the ISO rule.
func (r *reader) slice(u Unit, skip, count int) *node {
	return &node{unit: u, n: count, cycle: anyLonger, at: func(frame span) span {
		all := frame.Range
		if u == Week {
			all = Range{r.Floor(addDays(all.Start, 3), Week), r.Floor(addDays(all.End, 3), Week)}
		}
		from := all.Start
		if skip < 0 {
			from = all.End
		}
		s := span{Range: Range{u.Step().times(skip).Forward(from), u.Step().times(skip + count).Forward(from)}}
		if s.Start.Before(all.Start) || s.End.After(all.End) {
			return frame.refuse(impossible)
		}
		switch {
		case count > 1:
		case u.Step() != Quarter.Step():
			s.unit = u
		case frame.fiscal:
			s.unit = FiscalQuarter
		default:
			s.unit = Quarter
		}
		return s
	}}
}

func dayOfMonth(number int) *node {
	if number < 1 || number > 31 {
		return nil
	}
	return &node{unit: Day, cycle: Month, at: func(frame span) span {
		s := span{Range: oneDay(addDays(frame.Start, number-1)), unit: Day}
		if !frame.holds(s.Start) {
			return frame.refuse(absent)
		}
		return s
	}}
}

// partOfMonth is the days first to last of a month, or to its end if last is 0.
func partOfMonth(first, last int) *node {
	return &node{cycle: Month, at: func(frame span) span {
		s := span{Range: Range{addDays(frame.Start, first-1), frame.End}, irregular: true}
		if last > 0 {
			s.End = addDays(frame.Start, last)
		}
		return s
	}}
}

func (r *reader) monthDay(month, day int) *node { return nest(r.month(month), dayOfMonth(day)) }

// date is a calendar day, or a month if day is 0.
func (r *reader) date(year, month, day int) *node {
	y := r.year(year, Year, false)
	switch {
	case y == nil || month < 1 || month > 12 || day > 31:
		return nil
	case day == 0:
		return nest(y, r.month(month))
	}
	return nest(y, r.monthDay(month, day))
}

// nthWeekday is a weekday in its week (nth 1), or the nth in a longer period; -1 is the last.
func nthWeekday(weekday, nth int, cycle Unit) *node {
	return &node{unit: Day, cycle: cycle, at: func(frame span) span {
		from := addDays(frame.Start, 7*(nth-1))
		if nth < 0 {
			from = addDays(frame.End, -7)
		}
		day := addDays(from, daysFrom(from.Weekday(), time.Weekday(weekday)))
		if !frame.holds(day) {
			return frame.refuse(impossible)
		}
		return span{Range: oneDay(day), unit: Day}
	}}
}

// weekend is a week's Saturday and the Sunday after it.
func weekend() *node {
	return nthWeekday(int(time.Saturday), 1, Week).then("", func(s span) span {
		return span{Range: Range{s.Start, addDays(s.Start, 2)}, previous: Week.Step()}
	})
}

// lastOf reads "last Friday" or "last May": the latest one that is over, or the
// one in the last week or year. It is ambiguous when those differ.
func (r *reader) lastOf(n *node) *node {
	s := r.latest(n, n.cycle, addDays(r.Floor(r.today, n.unit), -1))
	return fixed(s.or(n.at(r.bucket(r.today, n.cycle, -1))))
}

// onWeekday is day, provided that it falls on the weekday said with it.
func onWeekday(day, weekday *node) *node {
	if day.unit != Day || day.cycle == Week {
		return nil
	}
	return day.then(Day, func(s span) span {
		if int(s.Start.Weekday()) != weekday.n {
			return s.refuse(wrongWeekday)
		}
		return s
	}).withRisk(day.risk.joined())
}

// dayItself reads 当天 after a day or a named period.
func dayItself(n *node) *node {
	if n.unit != Day && !n.named {
		return nil
	}
	return n.then(Day, func(s span) span {
		switch {
		case s.Days() == 1 || s.refused():
			return s
		case s.day.IsZero():
			return s.refuse(noDayItself)
		}
		return span{Range: oneDay(s.day), unit: Day, yearAgo: s.yearAgo, dated: s.dated}
	}).withRisk(n.risk.joined())
}

// whole keeps a running period from stopping at the end of the data.
func whole(n *node) *node {
	return n.then(n.unit, func(s span) span {
		s.toDate, s.entire = false, true
		return s
	})
}
