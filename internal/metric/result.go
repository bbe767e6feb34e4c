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

// Finish turns the rows of p.Select into the result. data is as in Result.
func (p *Plan) Finish(raw *table.Table, data period.Range) *Result {
	n := len(p.Columns)
	r := &Result{Plan: p, Data: data, Empty: len(raw.Rows) == 0, Table: &table.Table{Columns: raw.Columns[:n:n], Truncated: raw.Truncated}}
	for _, row := range raw.Rows {
		r.Table.Rows = append(r.Table.Rows, row[:n:n])
	}
	for i := n; i < len(raw.Columns); i++ {
		for _, row := range raw.Rows {
			switch day, _ := row[i].(time.Time); {
			case raw.Columns[i].Name == found:
				count, _ := table.Number(row[i])
				r.Empty = count.IsZero()
			case day.After(r.Snapshot):
				r.Snapshot = day
			}
		}
		if raw.Columns[i].Name == tied {
			r.Tied = r.cutThroughTie(raw, i)
		}
	}
	if r.Empty && !r.countsNothing() {
		r.Table.Rows = nil
	}
	if q := p.Query; p.Grain != "" && !r.Empty && !raw.Truncated && q.Order == nil && q.Limit == 0 && q.Having == nil {
		r.fill()
	}
	return r
}

// countsNothing reports whether an empty result is a true zero: it counts
// things, over days that have data.
func (r *Result) countsNothing() bool {
	covered := r.Range == period.Range{} || r.Range.Start.Before(r.Data.End) && r.Range.End.After(r.Data.Start)
	return covered && r.Query.Share == nil && !slices.ContainsFunc(r.Metrics, func(m *skill.Metric) bool { return !m.IsCount() || m.Snapshot })
}

func (r *Result) cutThroughTie(raw *table.Table, tiedColumn int) bool {
	unseen := map[string]int64{}
	for _, row := range raw.Rows {
		key := r.key(row, func(c Column) bool { return c == r.order || slices.Contains(r.Query.Per, c.alias()) })
		if _, seen := unseen[key]; !seen {
			unseen[key], _ = row[tiedColumn].(int64)
		}
		unseen[key]--
	}
	for _, n := range unseen {
		if n > 0 {
			return true
		}
	}
	return false
}

// key identifies a row by the chosen columns.
func (r *Result) key(row []any, chosen func(Column) bool) string {
	var key []byte
	for i, c := range r.Columns {
		if chosen(c) {
			key = fmt.Appendf(key, "%t%q", row[i] == nil, r.Table.Columns[i].Type.Format(row[i]))
		}
	}
	return string(key)
}

// maxFilled is the size past which a trend is left with its gaps.
const maxFilled = 2000

// fill gives each series a row for every bucket that has data: zero for sums
// and counts, and no value for other metrics.
func (r *Result) fill() {
	span := r.Range
	if span.Start.Before(r.Data.Start) {
		span.Start = r.Data.Start
	}
	for _, end := range []time.Time{r.DataEnd, r.Data.End} {
		if span.End.IsZero() || span.End.After(end) {
			span.End = end
		}
	}
	if span.Days() <= 0 || !slices.ContainsFunc(r.Metrics, zeroWhenEmpty) || slices.ContainsFunc(r.leaves, r.runsFromTheBeginning) {
		return
	}
	isLabel := func(c Column) bool { return c.Dimension != nil }
	series := map[string]map[time.Time][]any{}
	var firsts [][]any
	for _, row := range r.Table.Rows {
		key, day := r.key(row, isLabel), row[0].(time.Time)
		if series[key] == nil {
			series[key], firsts = map[time.Time][]any{}, append(firsts, row)
		}
		if series[key][day] != nil {
			return // namesakes: their rows cannot be told apart here
		}
		series[key][day] = row
	}
	buckets := r.buckets(span, r.Grain)
	if len(buckets)*len(firsts) > maxFilled {
		return
	}
	for _, first := range firsts {
		rows := series[r.key(first, isLabel)]
		var before []any
		for _, day := range buckets {
			if rows[day] == nil && (r.Grain != period.Day || r.Query.Days.holds(day)) {
				rows[day] = r.emptyRow(day, first, before)
				r.Table.Rows = append(r.Table.Rows, rows[day])
			}
			if rows[day] != nil {
				before = rows[day]
			}
		}
	}
	slices.SortStableFunc(r.Table.Rows, func(a, b []any) int { return a[0].(time.Time).Compare(b[0].(time.Time)) })
}

// emptyRow returns the row of a bucket with no data, in the series of like.
func (r *Result) emptyRow(day time.Time, like, before []any) []any {
	row := make([]any, len(r.Columns))
	for i, c := range r.Columns {
		switch {
		case c.Role == Time:
			row[i] = day
		case c.Dimension != nil:
			row[i] = like[i]
		case c.Role == RunningTotal && before != nil:
			row[i] = before[i]
		case (c.Role == Value || c.Role == Mean || c.Role == RunningTotal) && zeroWhenEmpty(c.Metric):
			row[i] = map[table.Type]any{table.Int: int64(0), table.Decimal: decimal.Zero, table.Float: 0.0}[r.Table.Columns[i].Type]
		}
	}
	return row
}

// Sorted returns the figure that orders the rows; its Metric is nil if time or names do.
func (p *Plan) Sorted() Column { return p.order }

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
	if q.Limit == 0 && q.Having == nil || len(q.Keys()) != 1 || r.by == nil || r.Empty || r.Table.Truncated || len(r.Table.Rows) > maxValues {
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
