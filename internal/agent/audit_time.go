package agent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"wenshu/internal/period"
	"wenshu/internal/sql/check"
	"wenshu/internal/table"
)

// spellings are the ways in which columns hold dates, with how long a value stands for.
var spellings = []struct {
	layout string
	length period.Unit
}{
	{time.DateOnly, period.Day}, {"2006/01/02", period.Day}, {"20060102", period.Day}, {"20060102150405", period.Day},
	{"2006-01", period.Month}, {"2006/01", period.Month}, {"200601", period.Month}, {"2006", period.Year},
}

// days returns the days that a literal may stand for, if it reads as a date, a month, a year or a Unix time.
func (q *question) days(literal string) (days period.Range, ok bool) {
	text, _, _ := strings.Cut(strings.Trim(literal, "%-/"), " ")
	if n, err := strconv.ParseInt((text + "0000000000")[:10], 10, 64); err == nil && (len(text) == 10 || len(text) == 13) {
		text = time.Unix(n, 0).In(q.Calendar.Zone()).Format(time.DateOnly)
	}
	for _, s := range spellings {
		if day, err := time.Parse(s.layout, text); err == nil && 1500 < day.Year() && day.Year() < 2200 {
			step := s.length.Step()
			return period.Range{Start: day, End: day.AddDate(0, step.Months, step.Days)}, true
		}
	}
	return days, false
}

// edges returns the midnights at which the SQL may begin and end a stretch of time.
func (a *audit) edges() (starts, ends []string) {
	note := func(op, literal string) {
		days, ok := a.days(literal)
		if !ok {
			return
		}
		first, next := days.Start.Format(time.DateOnly), days.End.Format(time.DateOnly)
		switch op {
		case ">=":
			starts = append(starts, first)
		case ">": // a timestamp, or a whole day or year
			starts = append(starts, first, next)
		case "<":
			ends = append(ends, first)
		case "<=":
			ends = append(ends, next)
		default:
			starts, ends = append(starts, first), append(ends, first, next)
		}
	}
	for _, t := range a.uses.Tests {
		for _, c := range t.Values {
			note(t.Op, c.Value)
		}
	}
	for _, c := range a.uses.Constants {
		note("", c.Value)
	}
	if a.uses.Inverts || slices.ContainsFunc(a.uses.Tests, func(t check.Test) bool { return t.Negated && t.Op != "in" }) {
		return slices.Concat(starts, ends), slices.Concat(starts, ends)
	}
	return starts, ends
}

// bounded reports whether the SQL has the start of a period, and its end. Testing the parts of a date is as good as both.
func (a *audit) bounded(p period.Period) (start, end bool) {
	starts, ends := a.edges()
	tested := func(is func(t check.Test, value string) bool) bool {
		return slices.ContainsFunc(a.uses.Tests, func(t check.Test) bool {
			return t.Op == "in" && slices.ContainsFunc(valuesOf(t), func(value string) bool { return is(t, value) })
		})
	}
	part := func(n int) bool {
		return tested(func(_ check.Test, value string) bool { return number(value).IntPart() == int64(n) })
	}
	truncated := p.Unit != "" && tested(func(t check.Test, value string) bool {
		return !t.Stored && strings.HasPrefix(value, p.Start.Format(time.DateOnly))
	})
	month := int(p.Start.Month())
	if truncated || (p.Floating || part(p.Start.Year())) && (p.Unit == period.Month && part(month) || p.Unit == period.Quarter && part((month+2)/3)) {
		return true, true
	}
	among := func(edges []string, day time.Time) bool {
		return day.IsZero() || slices.Contains(edges, day.Format(time.DateOnly))
	}
	return among(starts, p.Start), among(ends, p.End) || among(ends, p.Whole.End) || p.Start.IsZero() && !p.End.Before(a.Calendar.Today(a.Now))
}

// hasPeriod reports whether the SQL keeps to period i, alone or with the others that were said.
func (a *audit) hasPeriod(i int) bool {
	w := a.words[i]
	p := *w.Period
	start, end := a.bounded(p)
	for _, other := range a.all("period") {
		if !p.Floating || other.Start >= w.Start {
			continue
		}
		if joined, err := a.Calendar.Resolve(other.Text+w.Text, a.Now); err == nil { // 去年的2月和3月
			p = joined
			s, e := a.bounded(p)
			start, end = start || s, end || e
		}
	}
	for _, other := range a.all("period") {
		spans := a.has("between") || patterns()["until"].MatchString(a.text[min(w.End, other.End):max(w.Start, other.Start, min(w.End, other.End))])
		start = start || other.Start != w.Start && (other.Period.End.Equal(p.Start) || spans && other.Start < w.Start)
		end = end || other.Start != w.Start && (other.Period.Start.Equal(p.End) || spans && other.Start > w.Start)
	}
	starts, ends := a.edges()
	touches := overlap(slices.Concat(starts, ends), []string{p.Start.Format(time.DateOnly), p.End.Format(time.DateOnly)})
	oneSided := patterns()["before"].MatchString(a.at(i-1).Text) || patterns()["after"].MatchString(a.at(i+1).Text) && !a.at(i+2).is("number") ||
		a.at(i-1).is(bounds...) || a.at(i-2).is(bounds...) || a.at(i+1).is("orabove", "orbelow", "end") || a.at(i-1).is("end")
	return start && end || touches && oneSided || !p.Floating && a.at(i+1).is("period") && a.at(i+1).Period.Floating || // it gives the next one its year
		slices.ContainsFunc(a.constants(), func(value string) bool {
			_, isDate := a.days(value)
			return !isDate && strings.Contains(strings.ToLower(value), w.Text)
		}) // it is part of a name
}

// keepsDates reports whether the SQL still has the period of the last turn.
func (a *audit) keepsDates() bool {
	if a.last != nil && a.last.Query.Period != "" {
		p, err := a.Calendar.Resolve(a.last.Query.Period, a.Now)
		start, end := a.bounded(p)
		return err != nil || start && end
	}
	return !slices.ContainsFunc(a.before.Tests, func(t check.Test) bool {
		old := t.Values[0]
		return (old.Type == table.Date || old.Type == table.Timestamp) && !slices.Contains(a.constants(), old.Value) && !a.has(comparisons...)
	})
}

// limits returns a range as a condition.
func limits(r period.Range) string {
	var parts []string
	for _, f := range dateBounds("", r) {
		parts = append(parts, string(f.Op)+" '"+f.Values[0]+"'")
	}
	return strings.Join(parts, " and ")
}
