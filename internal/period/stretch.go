package period

import (
	"cmp"
	"time"
)

// This file builds periods that stretch from or to other periods.

// between is from the start of a to the end of b. A floating end is taken
// next to the other: 去年11月到2月 ends this year, and March to May 2024 begins in 2024.
func (r *reader) between(a, b *node) *node {
	var from, to span
	switch {
	case b.cycle == "" && b.unit == Day && r.eval(b).toDate: // "to today" is "to date"
		return r.since(a).withRisk(safe)
	case b.cycle == "" && a.cycle == "":
		from, to = r.eval(a), r.eval(b)
	case a.cycle != "" && (b.cycle == "" || a.cycle.Step().Months < b.cycle.Step().Months):
		if to = r.eval(b); to.refused() {
			return fixed(to)
		}
		from = r.latest(a, cycleBeside(a, to), to.last())
		from.floating = !to.dated
		if b.chinese() && from.Start.After(r.today) { // the year in 1月到明年3月 need not reach back
			return fixed(join(r.eval(a), to).or(join(from, to)))
		}
	default:
		if from = r.eval(a); from.refused() {
			return fixed(from)
		}
		cycle := cycleBeside(b, from)
		to = r.earliest(b, cycle, from.Start)
		if a.unit != "" && to.End.Before(from.End) && !from.holds(r.today) { // which March ends 去年到3月?
			return fixed(join(from, to).or(join(from, r.earliest(b, cycle, from.End))))
		}
	}
	return fixed(join(from, to)).withRisk(b.risk.joined())
}

// cycleBeside returns n's cycle next to other: after FY25 Q1, Q3 is fiscal too.
func cycleBeside(n *node, other span) Unit {
	if n.cycle == Year && other.fiscal {
		return FiscalYear
	}
	return n.cycle
}

func join(from, to span) span {
	switch {
	case from.refused():
		return from
	case to.refused():
		return to
	case !from.Start.Before(to.End):
		return from.refuse(backwards)
	}
	s := span{
		Range: Range{from.Start, to.End}, toDate: to.toDate,
		floating: from.floating || to.floating, dated: from.dated || to.dated,
	}
	if to.yearAgo != (Shift{}) {
		s.yearAgo = from.yearAgo
	}
	return s
}

// run is from a to b where both float in one cycle, and so does the result: 1-3月, 5到10号.
func (r *reader) run(a, b *node) *node {
	if a == nil || b == nil {
		return nil
	}
	return &node{cycle: a.cycle, run: true, risk: b.risk, at: func(frame span) span {
		from := a.at(frame)
		return join(from, r.earliest(b, frame.unit, from.Start))
	}}
}

// since is from the start of n to the end of the data. If n is still running, that is n to date.
func (r *reader) since(n *node) *node {
	s := r.eval(n)
	switch {
	case s.Start.After(r.today):
		s = s.refuse(backwards)
	case s.unit != "" && s.holds(r.today):
		s.toDate = true
	default:
		s = s.derive(r.upToData(s.Start))
	}
	return fixed(s).withRisk(n.risk)
}

// An edge picks a bound from a period.
type edge func(Range) time.Time

func startOf(r Range) time.Time { return r.Start }
func endOf(r Range) time.Time   { return r.End }

// upTo is all time before an edge of n.
func (r *reader) upTo(n *node, e edge) span {
	s := r.eval(n)
	return s.derive(Range{End: e(r.days(s))})
}

// onFrom is all time from an edge of n.
func (r *reader) onFrom(n *node, e edge) span {
	s := r.eval(n)
	return s.derive(Range{Start: e(s.Range)})
}

// before reads 之前, which leaves out a month or year but may take in a day.
func (r *reader) before(n *node) span {
	s := r.upTo(n, startOf)
	if n.unit == Day {
		return s.or(r.upTo(n, endOf))
	}
	return s
}

// cutAt is outer as far as the end of until: 今年截至2月底.
func (r *reader) cutAt(outer, until *node) *node {
	if cmp.Or(outer.unit, Day) == Day {
		return nil
	}
	return r.between(outer.with(func(n *node) { n.unit = "" }), until)
}
