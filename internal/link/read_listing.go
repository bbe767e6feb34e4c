package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// readListing completes a question that asks which, and not how much.
func (r *reader) readListing() error {
	if r.subject == nil || r.selects() {
		return nil
	}
	if r.metrics != nil && r.figures != nil {
		r.take("several")
		return nil
	}
	r.take("which", "several")
	if r.last != nil && r.metrics != nil {
		return r.subject.unclear()
	}
	subject := r.subject.dimensions[0]
	if slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.had || fig.counts || subject.Entity != nil }) {
		return r.subject.unclear() // how many there are, which no metric counts
	}
	if r.metrics == nil {
		if _, err := metric.Compile(r.model, r.calendar, r.now, r.q); err == nil {
			r.listInScope(subject)
			return nil
		}
		// What relates two things that no table does is the snapshot that holds both.
		r.metrics = those(r.model.Metrics, func(m *skill.Metric) bool {
			return m.Formula == nil && r.fitsQuestion(m) && r.model.Fits(m, subject.Exprs)
		})
	}
	if !r.every(func(m *skill.Metric) bool { return m.Snapshot && m.Table == r.metrics[0].Table }) {
		return r.subject.unclear()
	}
	r.metrics = r.metrics[:1]
	r.q.Metrics = []string{r.metrics[0].Name}
	r.q.Having = []metric.Threshold{{Figure: metric.Figure{Metric: r.metrics[0].Name}, Op: metric.Greater, Value: "0"}}
	return nil
}

// listInScope lists the same entities that their count would count: open stores, say.
func (r *reader) listInScope(subject *skill.Dimension) {
	i := slices.IndexFunc(r.model.Metrics, func(m *skill.Metric) bool {
		return isPlainCount(m) && m.Table == subject.Entity && m.Counted() == m.Table && m.Times == nil
	})
	if i < 0 {
		return
	}
	for _, d := range r.model.Metrics[i].Defaults {
		if all(r.q.Filters, func(f metric.Filter) bool { return f.Name != d.Dimension.Name && f.Name != subject.Name }) {
			r.q.Filters = append(r.q.Filters, metric.Filter{Name: d.Dimension.Name, Op: metric.In, Values: d.Values})
		}
	}
}
