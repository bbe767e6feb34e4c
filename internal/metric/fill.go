package metric

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/period"
	"wenshu/internal/table"
)

// maxFilled is the size past which a trend is left with its gaps.
const maxFilled = 2000

// fill gives each series a row for every bucket that has data: zero for sums
// and counts, and no value for other metrics.
func (r *Result) fill() {
	days := r.covered()
	if days.Days() <= 0 || !slices.ContainsFunc(r.Metrics, zeroWhenEmpty) {
		return
	}
	labels := r.aliases(r.Query.By)
	series := map[string]map[time.Time][]any{}
	var firsts [][]any
	for _, row := range r.Table.Rows {
		key := r.key(row, labels)
		if series[key] == nil {
			series[key], firsts = map[time.Time][]any{}, append(firsts, row)
		}
		series[key][row[0].(time.Time)] = row
	}
	buckets := r.buckets(days, r.Grain)
	if len(buckets)*len(firsts) > maxFilled {
		return
	}
	for _, first := range firsts {
		rows := series[r.key(first, labels)]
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
