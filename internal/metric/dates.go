package metric

import (
	"time"

	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// addTime restricts a scope to its measure's days, and in a trend groups it by
// bucket. Days that are compared with are moved forward onto those that were asked.
func (p *Plan) addTime(s *scope) {
	days, shift := p.Range, period.Shift{}
	switch s.role {
	case Prior:
		days, shift = p.PriorRange, p.shift
	case SecondPrior:
		days, shift = p.SecondRange, p.secondShift
	case opening:
		days = period.Range{End: p.Range.Start}
	}
	if s.leaf.Times == nil {
		return
	}
	if s.leaf.Snapshot && days.End.IsZero() { // the latest is that of when the question is asked
		days.End = p.DataEnd
	}
	t, zone := s.leaf.Times[0], p.calendar.Zone()
	bucketOf := func(date ast.Expr) ast.Expr { return p.bucket(moved("+", date, shift)) }
	s.fixed = append(s.fixed, p.within(t, days), p.Query.Days.test(t.DateIfSet(zone)), p.hasCounterpart(t.DateIfSet(zone), shift))
	for _, other := range s.leaf.Times[1:] {
		s.fixed = append(s.fixed, p.within(other, days))
		if p.Grain != "" {
			s.fixed = append(s.fixed, ast.Fn("=", bucketOf(other.DateIfSet(zone)), bucketOf(t.DateIfSet(zone))))
		}
	}
	switch {
	case s.role == opening:
		s.keys = []ast.Item{{Expr: ast.Date(p.firstBucket()), Alias: TimeKey}}
	case p.Grain != "":
		s.keys = []ast.Item{{Expr: bucketOf(t.Date(t.Expr)), Alias: TimeKey}}
	}
	if s.leaf.Snapshot {
		s.keepLast(t)
	}
}

// keepLast narrows a scope to the last time in each bucket that its table has
// rows for. No filter takes part: what is absent then has no stock, not an older one.
func (s *scope) keepLast(t *skill.Time) {
	last := from(s.route.model, s.leaf.Table).read([]ast.Item{{Expr: ast.Fn("max", t.Expr)}}, s.fixed...)
	if s.keys == nil {
		s.fixed = []ast.Expr{ast.Fn("=", t.Expr, &ast.Subquery{Query: last})}
		return
	}
	last.GroupBy = []ast.Expr{s.keys[0].Expr}
	s.fixed = append(s.fixed, &ast.Subquery{In: t.Expr, Query: last})
}

// firstBucket returns the first bucket of the period that can have rows.
func (p *Plan) firstBucket() time.Time {
	day := p.Range.Start
	for p.Grain == period.Day && !p.Query.Days.holds(day) {
		day = day.AddDate(0, 0, 1)
	}
	return p.calendar.Floor(day, p.Grain)
}

// test returns the condition that a date is a day of the kind, or nil for any day.
func (d Days) test(date ast.Expr) ast.Expr {
	if d == "" {
		return nil
	}
	return ast.Fn(map[Days]string{Weekdays: "<", Weekend: ">="}[d], ast.Fn("isodow", date), ast.Int(6))
}

// hasCounterpart returns the condition that leaves out a day that a shorter month
// lacks, such as a 31st, unless it lies inside a bucket. It is nil if every day counts.
func (w When) hasCounterpart(date ast.Expr, shift period.Shift) ast.Expr {
	if w.Grain.Step().Days == 0 || shift.Months == 0 {
		return nil
	}
	later := moved("+", date, shift)
	if w.Grain == period.Day {
		return sameDay(later, date)
	}
	return ast.Or(sameDay(later, date), ast.Fn("=", w.bucket(later), w.bucket(moved("+", later, period.Day.Step()))))
}

func sameDay(a, b ast.Expr) ast.Expr { return ast.Fn("=", ast.Fn("day", a), ast.Fn("day", b)) }

// within returns the conditions that put t in r, on the bare column.
func (w When) within(t *skill.Time, r period.Range) ast.Expr {
	zone := w.calendar.Zone()
	var from, to ast.Expr
	if !r.Start.IsZero() {
		from = ast.Fn(">=", t.Expr, t.Bound(r.Start, zone))
	}
	if bounded := r != (period.Range{}); r.Start.Year() <= 1970 && (bounded || w.Grain != "") { // Unix time says "none" with 1970
		from = ast.And(from, t.IsSet(zone))
	}
	if end := r.End; !end.IsZero() {
		if t.Grain != "" && !w.startsBucket(end, t.Grain) {
			end = t.Grain.Step().Forward(w.calendar.Floor(end, t.Grain))
		}
		to = ast.Fn("<", t.Expr, t.Bound(end, zone))
	}
	return ast.And(from, to)
}

// bucket returns the first day of the bucket that a date falls in.
func (w When) bucket(date ast.Expr) ast.Expr {
	base, offset := w.calendar.Offset(w.Grain)
	if base == period.Day {
		return date
	}
	return moved("+", ast.Fn("date_trunc", ast.Text(string(base)), moved("-", date, offset)), offset)
}

func moved(op string, date ast.Expr, by period.Shift) ast.Expr {
	switch {
	case by.Months != 0:
		return ast.Fn(op, date, &ast.Interval{N: by.Months, Unit: "month"})
	case by.Days != 0:
		return ast.Fn(op, date, &ast.Interval{N: by.Days, Unit: "day"})
	}
	return date
}
