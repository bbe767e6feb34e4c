package agent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"wenshu/internal/period"
	"wenshu/internal/sql/check"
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

// edges returns the midnights at which the SQL may part some rows from others.
func (a *audit) edges() (edges []string) {
	note := func(op, literal string) {
		days, ok := a.days(literal)
		if ok && op != "<=" {
			edges = append(edges, days.Start.Format(time.DateOnly))
		}
		if ok && op != ">=" && op != "<" {
			edges = append(edges, days.End.Format(time.DateOnly))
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
	return edges
}

// hasPeriod reports whether the SQL has the bounds of period i, or tests the parts of a date for it.
func (a *audit) hasPeriod(i int) bool {
	w, edges := a.words[i], a.edges()
	p := w.Period
	has := func(day time.Time) bool { return day.IsZero() || slices.Contains(edges, day.Format(time.DateOnly)) }
	tested := func(computed bool, n int) bool {
		return slices.ContainsFunc(a.uses.Tests, func(t check.Test) bool {
			return t.Op == "in" && !(computed && t.Stored) && slices.ContainsFunc(valuesOf(t), func(value string) bool {
				days, _ := a.days(value)
				return computed && days.Start.Format(time.DateOnly) == p.Start.Format(time.DateOnly) || !computed && number(value).IntPart() == int64(n)
			})
		})
	}
	start, end := has(p.Start), has(p.End) || has(p.Whole.End) || p.Start.IsZero() && !p.End.Before(a.Calendar.Today(a.Now))
	year, month := p.Floating || tested(false, p.Start.Year()), int(p.Start.Month())
	oneSided := patterns()["sides"].MatchString(a.at(i-1).Text+" "+a.at(i+1).Text) || a.at(i-1).is(bounds...) || a.at(i-2).is(bounds...)
	return start && end || (start || end) && (oneSided || len(a.all("period")) > 1) ||
		p.Unit != "" && tested(true, 0) || // date_trunc(…) = its first day
		year && (p.Unit == period.Month && tested(false, month) || p.Unit == period.Quarter && tested(false, (month+2)/3)) ||
		p.Floating && len(a.all("period")) > 1 && slices.ContainsFunc(edges, func(edge string) bool { return strings.HasSuffix(edge, p.Start.Format("-01-02")) }) || // 去年的2月和3月
		slices.ContainsFunc(a.constants(), func(value string) bool { return strings.Contains(strings.ToLower(value), w.Text) }) // it is part of a name
}

// limits returns a range as a condition.
func limits(r period.Range) string {
	var parts []string
	for _, f := range dateBounds("", r) {
		parts = append(parts, string(f.Op)+" '"+f.Values[0]+"'")
	}
	return strings.Join(parts, " and ")
}
