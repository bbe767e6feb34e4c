package period

import (
	"strings"
	"time"
	"unicode"
)

// A node is the meaning of a piece of a phrase: a number, a unit or a period.
type node struct {
	text string
	n    int
	unit Unit // a unit's name, or the size of a period that is one bucket

	// A period is fixed (last month), or it floats: it comes round once in each
	// bucket of its cycle (March each year, Friday each week). at returns the
	// period within one such bucket, its frame; a fixed period ignores the frame.
	cycle Unit
	at    func(frame span) span

	plain bool            // a unit said without "fiscal" or "calendar"
	as    func(Unit) span // a year so said, as either kind
	run   bool            // from one month or day to another, as in 1-3月
	named bool
	risk  risk
}

// anyLonger is the cycle of a period that any longer bucket has, such as its first week.
const anyLonger Unit = "any"

// A risk is how likely a phrase is to be something else in running text.
// Resolve accepts every phrase; Find offers only the safe ones.
type risk int

const (
	safe       risk = iota
	riskyAlone      // 30日 may be thirty days, but not in 3月30日
	risky           // 3月5 may be the start of 3月5家店
)

// joined returns the risk of a longer phrase that ends in one with risk k.
func (k risk) joined() risk {
	if k == riskyAlone {
		return safe
	}
	return k
}

// with returns a changed copy of n, or nil if n is nil.
func (n *node) with(change func(*node)) *node {
	if n == nil {
		return nil
	}
	changed := *n
	change(&changed)
	return &changed
}

func (n *node) withRisk(k risk) *node { return n.with(func(n *node) { n.risk = k }) }

// then returns n with change applied to its period, wherever that falls.
func (n *node) then(unit Unit, change func(span) span) *node {
	return &node{unit: unit, cycle: n.cycle, risk: n.risk, at: func(frame span) span { return change(n.at(frame)) }}
}

func (n *node) chinese() bool { return hasHan(n.text) }

func hasHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) })
}

func fixed(s span) *node { return &node{unit: s.unit, at: func(span) span { return s }} }

// each is the floating period that fills its frame: "the year" in "the end of the year".
func each(u Unit) *node { return &node{unit: u, cycle: u, at: func(frame span) span { return frame }} }

// nest returns inner within outer, or nil if it does not come round there.
func nest(outer, inner *node) *node {
	size, yearKind := outer.unit.Step(), inner.cycle
	if inner.cycle == anyLonger {
		part := inner.unit.Step()
		if size.Months <= part.Months && (size.Months > 0 || part.Months > 0 || size.Days <= part.Days) {
			return nil
		}
		if yearKind = ""; inner.unit == FiscalQuarter {
			yearKind = FiscalYear
		}
	} else if inner.cycle == "" || size != inner.cycle.Step() {
		return nil
	}
	nested := &node{unit: inner.unit, cycle: outer.cycle, run: inner.run, named: inner.named, risk: inner.risk.joined()}
	if inner.n > 1 {
		nested.unit = ""
	}
	nested.at = func(frame span) span {
		if frame = outer.at(frame); outer.as != nil && yearKind != "" {
			frame = outer.as(yearKind)
		}
		if frame.refused() {
			return frame
		}
		s := inner.at(frame)
		s.dated, s.fiscal = frame.dated, frame.fiscal
		return s
	}
	return nested
}

// eval returns n's period. Of a floating one, that is the latest to have begun.
func (r *reader) eval(n *node) span {
	if n.cycle == "" {
		return n.at(span{})
	}
	s := r.latest(n, n.cycle, r.today)
	s.floating = true
	return s
}

// latest returns the last occurrence of n that starts on or before day.
func (r *reader) latest(n *node, cycle Unit, day time.Time) span {
	const lookBack = 30
	// The next frame's may have begun already, as week 1 can in December.
	for offset := 1; offset > -lookBack; offset-- {
		if s := n.at(r.bucket(day, cycle, offset)); s.refusal != absent && !s.Start.After(day) {
			return s
		}
	}
	return span{refusal: absent}
}

// earliest returns the first occurrence of n that ends after day.
func (r *reader) earliest(n *node, cycle Unit, day time.Time) span {
	if s := n.at(r.bucket(day, cycle, 0)); s.End.After(day) {
		return s
	}
	return n.at(r.bucket(day, cycle, 1))
}
