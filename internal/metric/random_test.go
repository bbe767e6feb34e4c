package metric_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// generator draws metric queries over a site's skills and stored values. Most
// make sense, so that they reach the database; the rest must be refused.
type generator struct {
	*rand.Rand
	model  *skill.Model
	values map[*skill.Dimension][]string
}

func newGenerator(t *testing.T, s *site) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0)), model: s.Skills, values: map[*skill.Dimension][]string{}}
	for _, d := range s.Skills.Dimensions {
		for _, group := range d.Groups {
			g.values[d] = append(g.values[d], group.Name)
		}
		for _, code := range d.Codes {
			g.values[d] = append(g.values[d], code.Label)
		}
		if d.Codes != nil {
			continue
		}
		rows, err := s.door.Run(t.Context(), s.request(metric.Values(s.Skills, d.Exprs[0])))
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows.Rows {
			g.values[d] = append(g.values[d], rows.Columns[0].Type.Format(row[0]))
		}
		slices.Sort(g.values[d])
	}
	return g
}

var (
	periods = []string{
		"", "", "this month", "last month", "this week", "last week", "yesterday", "today", "this year", "last year", "last quarter",
		"2026年", "2026-03", "2025-02", "2024-02", "FY2025", "next month", "最近7天", "最近45天", "最近3个月", "1月29日到3月2日",
		"2025年2月20日到3月31日", "截至2月底", "2025年及以后", "2027年及以后", "2020年", "春节",
	}
	units  = []period.Unit{period.Day, period.Week, period.Month, period.Month, period.Quarter, period.Year, period.FiscalQuarter, period.FiscalYear}
	orders = []metric.Op{metric.Less, metric.LessOrEqual, metric.Greater, metric.GreaterOrEqual, metric.Equal, metric.NotEqual}
)

func pick[T any](g *generator, list ...T) T { return list[g.IntN(len(list))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) some(list []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(string) bool { return g.oneIn(2) })
}

// fitting draws from a list until one fits, or it has tried a few.
func fitting[T any](g *generator, list []T, fits func(T) bool) (item T) {
	for range 12 {
		if item = pick(g, list...); fits(item) {
			break
		}
	}
	return item
}

func (g *generator) dimension(m *skill.Metric) *skill.Dimension {
	return fitting(g, g.model.Dimensions, func(d *skill.Dimension) bool { return g.model.Fits(m, d.Exprs) })
}

func (g *generator) filter(m *skill.Metric) metric.Filter {
	op := pick(g, metric.In, metric.In, metric.NotIn)
	if term := pick(g, g.model.Terms...); g.oneIn(5) && term.Expr != nil && g.model.Fits(m, term.Exprs()) {
		return metric.Filter{Name: term.Name, Op: op}
	}
	d := g.dimension(m)
	if g.oneIn(8) {
		return metric.Filter{Name: d.Name, Op: pick(g, orders...), Values: []string{pick(g, g.values[d]...)}}
	}
	return metric.Filter{Name: d.Name, Op: op, Values: []string{pick(g, g.values[d]...), pick(g, g.values[d]...), pick(g, g.values[d]...)}[g.IntN(3):]}
}

// neighbour returns a metric that may stand beside those of q.
func (g *generator) neighbour(q metric.Query) string {
	return fitting(g, g.model.Metrics, func(m *skill.Metric) bool {
		return !slices.Contains(q.Metrics, m.Name) && !slices.ContainsFunc(q.By, func(name string) bool { return !g.model.Fits(m, g.model.Dimension(name).Exprs) })
	}).Name
}

// plain returns one metric, with groupings, filters and a period.
func (g *generator) plain() metric.Query {
	m := pick(g, g.model.Metrics...)
	q := metric.Query{Metrics: []string{m.Name}, Period: pick(g, periods...)}
	for range pick(g, 0, 1, 1, 1, 2) {
		d := g.dimension(m)
		if d.Parts != nil { // the laws count on one column for each grouping
			d = pick(g, d.Parts...)
		}
		q.By = append(q.By, d.Name)
	}
	for range pick(g, 0, 0, 1, 1, 2) {
		q.Filters = append(q.Filters, g.filter(m))
	}
	if g.oneIn(3) {
		q.Grain = pick(g, append(units, metric.Auto)...)
	}
	if g.oneIn(10) {
		q.Days = pick(g, metric.Weekdays, metric.Weekend)
	}
	return q
}

// figured adds comparisons, shares, running totals and averages to a plain query.
func (g *generator) figured() metric.Query {
	q := g.plain()
	switch g.IntN(8) {
	case 0, 1:
		q.Compare = pick(g, metric.Previous, metric.Both, period.Year, pick(g, units...))
	case 2:
		q.Against = pick(g, periods...)
	}
	if g.oneIn(4) {
		q.Share = &metric.Share{Within: g.some(q.Keys())}
		if g.oneIn(2) {
			q.Share.Of = []metric.Filter{g.filter(g.model.Metric(q.Metrics[0]))}
		}
	}
	q.Running = q.Grain != "" && g.oneIn(4)
	if g.oneIn(10) {
		q.Average = pick(g, period.Day, period.Day, pick(g, units...))
	}
	return q
}

// any adds neighbours, attributes, thresholds and ranks as well.
func (g *generator) any() metric.Query {
	q := g.figured()
	for range pick(g, 0, 0, 1, 2) {
		q.Metrics = append(q.Metrics, g.neighbour(q))
	}
	for _, name := range q.By {
		if entity := g.model.Dimension(name).Entity; entity != nil && g.oneIn(2) {
			q.Show = append(q.Show, fitting(g, g.model.Dimensions, func(d *skill.Dimension) bool { return g.model.Pick(entity, d.Exprs) != nil }).Name)
		}
	}
	if g.oneIn(25) {
		return metric.Query{By: q.By, Show: q.Show, Filters: q.Filters}
	}
	roles := []metric.Role{metric.Value}
	for role, computed := range []bool{q.Compare != "", q.Compare != "", q.Share != nil, q.Running, q.Average != ""} {
		if computed {
			roles = append(roles, []metric.Role{metric.Growth, metric.Change, metric.Part, metric.RunningTotal, metric.Mean}[role])
		}
	}
	figure := func() metric.Figure { return metric.Figure{Metric: pick(g, q.Metrics...), Role: pick(g, roles...)} }
	if len(q.Keys()) > 0 && g.oneIn(5) {
		t := metric.Threshold{Figure: figure(), Op: pick(g, orders...), Value: pick(g, "0", "1", "100")}
		if t.Metric != "wide" { // DuckDB overflows when it compares 38 digits with a fraction
			t.Value = pick(g, t.Value, "0.5", "-0.1")
		}
		q.Having = []metric.Threshold{t}
	}
	if g.oneIn(4) {
		q.Order = &metric.Order{Figure: figure(), Ascending: g.oneIn(2)}
	}
	if len(q.Keys()) > 0 && g.oneIn(3) {
		q.Limit, q.Offset, q.Per = 1+g.IntN(5), pick(g, 0, 0, 2), g.some(q.Keys()[:len(q.Keys())-1])
	}
	return q
}
