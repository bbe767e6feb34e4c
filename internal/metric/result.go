package metric

import (
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/table"
)

// Result is a plan with its rows. Table has the plan's Columns, in order.
type Result struct {
	*Plan
	Table *table.Table

	// Data is the days that the query's facts have rows for: from the first day
	// of any to the last of any. It is zero if they have none, or no time.
	Data     period.Range
	Empty    bool      // no row matched; Table has no rows, or a count of zero
	Tied     bool      // a row that the limit cut off ties with one that is shown
	Snapshot time.Time // the latest snapshot that was read, if any
}

// Finish turns the rows of p.Select into the result. extents are the days that each of
// p.Times has rows for, or nil if they are not known.
func (p *Plan) Finish(raw *table.Table, extents []period.Range) *Result {
	r := &Result{Plan: p, Data: span(extents), Empty: len(raw.Rows) == 0, Table: new(*raw)}
	r.Table.Rows = slices.Clone(raw.Rows)
	for _, row := range raw.Rows {
		if count, has := r.cell(row, p.spare(found)); has {
			rows, _ := table.Number(count)
			r.Empty = rows.IsZero()
		}
		cell, _ := r.cell(row, p.spare(snapshotDate))
		if day, _ := cell.(time.Time); day.After(r.Snapshot) {
			r.Snapshot = day
		}
	}
	switch q := p.Query; {
	case r.Empty && !r.countsNothing():
		r.Table.Rows = nil
	case r.Empty || raw.Truncated:
	case q.Limit > 0:
		r.Tied = r.cutsThroughTie()
	case p.Grain != "" && q.Order == nil && q.Having == nil:
		r.fill()
	}
	r.blankEarlyZeros(extents)
	n := len(p.Columns)
	r.Table.Columns = raw.Columns[:n:n]
	for i, row := range r.Table.Rows {
		r.Table.Rows[i] = row[:n:n]
	}
	return r
}

// cell returns the named column of a row of p.Select, if it has one.
func (r *Result) cell(row []any, name string) (any, bool) {
	if i := slices.Index(r.selected, name); i >= 0 {
		return row[i], true
	}
	return nil, false
}

// key identifies a row of p.Select by the named columns.
func (r *Result) key(row []any, names []string) string {
	var key []byte
	for _, name := range names {
		i := slices.Index(r.selected, name)
		key = fmt.Appendf(key, "%t%q", row[i] == nil, r.Table.Columns[i].Type.Format(row[i]))
	}
	return string(key)
}

// covered returns the days of the period that have data.
func (r *Result) covered() period.Range {
	days := r.Range
	if days.Start.Before(r.Data.Start) {
		days.Start = r.Data.Start
	}
	for _, end := range []time.Time{r.DataEnd, r.Data.End} {
		if days.End.IsZero() || days.End.After(end) {
			days.End = end
		}
	}
	return days
}

// countsNothing reports whether an empty result is a true zero: it counts
// things, over days that have data.
func (r *Result) countsNothing() bool {
	return (r.Range == period.Range{} || r.covered().Days() > 0) && r.Query.Share == nil &&
		!slices.ContainsFunc(r.Metrics, func(m *skill.Metric) bool { return !m.IsCount() || !zeroWhenEmpty(m) })
}

func (r *Result) cutsThroughTie() bool {
	shown, names := map[string]int64{}, append(r.aliases(r.Query.Per), r.alias(r.order))
	for _, row := range r.Table.Rows {
		shown[r.key(row, names)]++
	}
	return slices.ContainsFunc(r.Table.Rows, func(row []any) bool {
		cell, _ := r.cell(row, r.spare(tied))
		all, _ := cell.(int64)
		return all > shown[r.key(row, names)]
	})
}

// Total returns the sum of a column of figures, where that is the figure for all
// the rows together: the metric adds up across them, and none is missing.
func (r *Result) Total(column int) (total decimal.Decimal, ok bool) {
	c, q := r.Columns[column], r.Query
	if c.Role != Value && c.Role != Prior || r.Table.Truncated || q.Limit > 0 || q.Having != nil ||
		r.Grain != "" && !addsOverTime(c.Metric) || r.by != nil && (c.Metric.Kind < skill.Sum || r.overlaps) ||
		c.Role == Prior && (r.by != nil || q.Compare == Previous) {
		return total, false
	}
	for _, row := range r.Table.Rows {
		cell, isNumber := table.Number(row[column])
		if !isNumber {
			return total, false
		}
		total = total.Add(cell)
	}
	return total, true
}

// Focus returns the filter that picks the groups which a rank or threshold chose, for "it" in a follow-up.
func (r *Result) Focus() []Filter {
	q := r.Query
	if q.Limit == 0 && q.Having == nil || len(q.Keys()) != 1 || r.by == nil || r.Empty || r.Table.Truncated || len(r.Table.Rows) > maxValues/2 {
		return nil
	}
	focus := Filter{Name: q.By[0], Op: In}
	for _, row := range r.Table.Rows {
		if row[0] == nil {
			return nil
		}
		focus.Values = append(focus.Values, r.Table.Columns[0].Type.Format(row[0]))
	}
	return []Filter{focus}
}
