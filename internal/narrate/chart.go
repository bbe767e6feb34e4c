package narrate

import (
	"slices"

	"wenshu/internal/chart"
	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// Chart returns the chart for r, whose columns have the given titles. It draws
// the figures that the question was about, and leaves the working to the table.
func Chart(r *metric.Result, titles []string) chart.Spec {
	w := &writer{Result: r, in: lang.Zh} // in which units are as the skills wrote them
	hints := make([]chart.Hint, len(r.Columns))
	for i, c := range r.Columns {
		hints[i] = chart.Hint{Title: titles[i], Use: w.use(c)}
		if c.Metric != nil {
			f := w.figureFormat(c)
			hints[i].Unit = string(f.Style) + " " + f.Unit
		}
	}
	return chart.Choose(r.Table, hints...)
}

func (w *writer) use(c metric.Column) chart.Use {
	q := w.Query
	switch {
	case c.Role == metric.Time && (q.Order != nil || q.Limit > 0 || q.Having != nil):
		return chart.Label // chosen or reordered buckets make no line
	case c.Role == metric.Time:
		return chart.Time
	case c.Role == metric.Group:
		return chart.Label
	case c.Metric == nil || !w.drawn(c):
		return 0
	case c.Role == metric.Part && !w.Recounts(c.Metric):
		return chart.Share
	case c.Role == metric.Value && c.Metric.Kind == skill.Sum && !w.Recounts(c.Metric) && q.Limit == 0 && q.Having == nil:
		return chart.Amount
	}
	return chart.Measure
}

func (w *writer) drawn(c metric.Column) bool {
	q, lead := w.Query, w.lead()
	switch {
	case len(w.Table.Rows) == 1:
		return c == lead || !slices.Contains([]metric.Role{metric.Prior, metric.SecondPrior, metric.Change, metric.Whole}, c.Role)
	case q.Order != nil && lead.Role != metric.Value || q.Limit > 0 || q.Having != nil || len(w.keys()) > 1:
		return c == lead
	case q.Share != nil:
		return c.Role == metric.Part
	case !w.Compared || len(w.Metrics) > 1 || lead.Role != metric.Value:
		return c.Role == lead.Role
	case q.Against != "" || c.Metric.Format == skill.Percent:
		return c.Role == metric.Value || c.Role == metric.Prior
	}
	return c.Role == metric.Value || c.Role == metric.Growth
}
