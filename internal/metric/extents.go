package metric

import (
	"slices"
	"time"

	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// An extent is the days that a fact has rows for. Beside an older fact, one that
// starts later would show zeros for the time before it was recorded; those are NULL.

// span returns the days from the first of any extent to the last of any.
func span(extents []period.Range) (days period.Range) {
	for _, e := range extents {
		if days.Start.IsZero() || !e.Start.IsZero() && e.Start.Before(days.Start) {
			days.Start = e.Start
		}
		if e.End.After(days.End) {
			days.End = e.End
		}
	}
	return days
}

// unrecorded returns the rows in which a zero of m is unknown: all, or else those of the buckets before until.
func (p *Plan) unrecorded(m *skill.Metric, extents []period.Range) (all bool, until time.Time) {
	oldest := span(extents).Start
	first := oldest
	for i, t := range p.Times()[:len(extents)] {
		reads := func(leaf *skill.Metric) bool { return len(leaf.Times) > 0 && ast.Equal(leaf.Times[0].Expr, t.Expr) }
		if m.Any(reads) && extents[i].Start.After(first) {
			first = extents[i].Start
		}
	}
	if first.Equal(oldest) {
		return false, until
	}
	if p.Grain != "" {
		if bucket := p.calendar.Floor(first, p.Grain); bucket.After(oldest) && bucket.After(p.Range.Start) {
			until = bucket
		}
	}
	return !p.Range.End.IsZero() && !p.Range.End.After(first), until
}

// Revised returns the plan to run in place of p, given the extents of p.Times, or nil if p's
// own rows will do. They will unless an unknown zero could be sorted, tested or compared.
func (p *Plan) Revised(extents []period.Range) (*Plan, error) {
	if p.order.Metric == nil && p.thresholds == nil && !p.Compared || !slices.ContainsFunc(p.Metrics, func(m *skill.Metric) bool {
		all, until := p.unrecorded(m, extents)
		return all || !until.IsZero()
	}) {
		return nil, nil
	}
	revised := new(*p)
	revised.extents = extents
	return revised, revised.build()
}

// recorded returns an amount of m, or NULL where that is an unknown zero.
func (p *Plan) recorded(m *skill.Metric, amount ast.Expr) ast.Expr {
	switch all, until := p.unrecorded(m, p.extents); {
	case all:
		return ast.Fn("nullif", amount, ast.Int(0))
	case !until.IsZero():
		early := ast.When{If: ast.Fn("<", column(TimeKey), ast.Date(until)), Then: ast.Fn("nullif", amount, ast.Int(0))}
		return &ast.Case{Whens: []ast.When{early}, Else: amount}
	}
	return amount
}

// blankEarlyZeros does the same to finished rows, among which are those that fill added.
func (r *Result) blankEarlyZeros(extents []period.Range) {
	for i, c := range r.Columns {
		if c.Metric == nil || slices.Contains([]Role{Growth, SecondGrowth, Change}, c.Role) {
			continue
		}
		all, until := r.unrecorded(c.Metric, extents)
		for n, row := range r.Table.Rows {
			if bucket, _ := row[0].(time.Time); !all && (until.IsZero() || !bucket.Before(until)) {
				continue
			}
			if figure, isNumber := table.Number(row[i]); isNumber && figure.IsZero() {
				r.Table.Rows[n] = slices.Clone(row) // the cache may hold the row
				r.Table.Rows[n][i] = nil
			}
		}
	}
}
