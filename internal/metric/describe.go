package metric

import (
	"slices"

	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// Calendar returns the calendar that the query's periods were resolved under.
func (w When) Calendar() *period.Calendar { return w.calendar }

// Recounts reports whether m may count the same thing in several rows of the result.
func (p *Plan) Recounts(m *skill.Metric) bool {
	return m.Kind == skill.Distinct && p.Grain != "" ||
		m.Kind >= skill.Distinct && p.by != nil && (m.Kind < skill.Sum || p.overlaps && m.Any((*skill.Metric).IsCount))
}

// Drops reports whether grouping by d leaves out the rows that have no value of it.
func (p *Plan) Drops(d *skill.Dimension) bool {
	return d.DropNulls || slices.ContainsFunc(p.leaves, func(leaf *skill.Metric) bool {
		e := p.model.Pick(leaf.Table, d.Exprs)
		return e != nil && p.matched(leaf.Table, e) != nil
	})
}
