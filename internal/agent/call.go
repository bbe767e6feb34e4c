package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// call is the arguments of query_metrics, the flat form of a metric.Query.
// Its fields are those of prompts/tools.json, in the same order.
type call struct {
	Words   []gloss  `json:"words,omitempty"`
	Metrics []string `json:"metrics,omitempty"`
	By      []string `json:"by,omitempty"`
	Show    []string `json:"show,omitempty"`
	Filters []filter `json:"filters,omitempty"`

	Period  string      `json:"period,omitempty"`
	Days    metric.Days `json:"days,omitempty"`
	Grain   period.Unit `json:"grain,omitempty"`
	Compare period.Unit `json:"compare,omitempty"`
	Against string      `json:"against,omitempty"`

	Share       bool        `json:"share,omitempty"`
	ShareWithin []string    `json:"share_within,omitempty"`
	Running     bool        `json:"running,omitempty"`
	Average     period.Unit `json:"average,omitempty"`

	Having    []threshold `json:"having,omitempty"`
	OrderBy   string      `json:"order_by,omitempty"`
	Ascending bool        `json:"ascending,omitempty"`
	Limit     int         `json:"limit,omitempty"`
	Offset    int         `json:"offset,omitempty"`
	Per       []string    `json:"per,omitempty"`
}

type filter struct {
	Name   string    `json:"name"`
	Op     metric.Op `json:"op,omitempty"`
	Values []scalar  `json:"values,omitempty"`
	Part   bool      `json:"part,omitempty"`
}

// during tests a date against a period as said, which code turns into two bounds.
const during metric.Op = "during"

type threshold struct {
	Figure string      `json:"figure"`
	Op     metric.Op   `json:"op"`
	Value  json.Number `json:"value"`
}

// scalar is a value, which a model may write as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*json.Number)(s)) == nil {
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

// query returns the query that c stands for.
func (q *question) query(c *call) (metric.Query, error) {
	query := metric.Query{
		Metrics: some(c.Metrics), By: some(c.By), Show: some(c.Show), Per: some(c.Per), Limit: c.Limit, Offset: c.Offset,
		Period: c.Period, Days: c.Days, Grain: c.Grain, Compare: c.Compare, Against: c.Against, Running: c.Running, Average: c.Average,
	}
	var parts []metric.Filter
	for _, f := range c.Filters {
		filters, err := q.filters(f)
		switch {
		case err != nil:
			return query, err
		case f.Part:
			parts = append(parts, filters...)
		default:
			query.Filters = append(query.Filters, filters...)
		}
	}
	if c.Share || parts != nil {
		query.Share = &metric.Share{Of: parts, Within: some(c.ShareWithin)}
		if parts != nil && query.Share.Within == nil { // a part is of each group, unless it is itself the groups
			query.Share.Within = some(slices.DeleteFunc(query.Keys(), func(key string) bool {
				return slices.ContainsFunc(parts, func(f metric.Filter) bool { return f.Name == key })
			}))
		}
	}
	for _, t := range c.Having {
		query.Having = append(query.Having, metric.Threshold{Figure: figureOf(t.Figure), Op: t.Op, Value: t.Value.String()})
	}
	if c.OrderBy != "" || c.Ascending && len(c.Metrics) > 0 {
		query.Order = &metric.Order{Figure: figureOf(cmp.Or(c.OrderBy, strings.Join(c.Metrics[:min(1, len(c.Metrics))], ""))), Ascending: c.Ascending}
	}
	return query, nil
}

// some returns nil for an empty list, which the compiler tells from no list.
func some(list []string) []string {
	if len(list) == 0 {
		return nil
	}
	return list
}

func (q *question) filters(f filter) ([]metric.Filter, error) {
	read := metric.Filter{Name: f.Name, Op: cmp.Or(f.Op, metric.In)}
	for _, value := range f.Values {
		read.Values = append(read.Values, string(value))
	}
	switch read.Op {
	case metric.Equal:
		read.Op = metric.In
	case during:
		p, err := q.Calendar.Resolve(strings.Join(read.Values, " "), q.Now)
		return dateBounds(f.Name, p.Range), err
	}
	return []metric.Filter{read}, nil
}

// dateBounds returns the filters that put a date in r.
func dateBounds(name string, r period.Range) (filters []metric.Filter) {
	if !r.Start.IsZero() {
		filters = append(filters, metric.Filter{Name: name, Op: metric.GreaterOrEqual, Values: []string{r.Start.Format(time.DateOnly)}})
	}
	if !r.End.IsZero() {
		filters = append(filters, metric.Filter{Name: name, Op: metric.Less, Values: []string{r.End.Format(time.DateOnly)}})
	}
	return filters
}

// figureOf reads "metric" or "metric:role".
func figureOf(text string) metric.Figure {
	name, role, _ := strings.Cut(text, ":")
	return metric.Figure{Metric: name, Role: metric.Role(role)}
}

// flatten returns the call that stands for a query, with the names that the prompt uses.
func (q *question) flatten(query metric.Query) *call {
	labels := func(names []string) (labels []string) {
		for _, name := range names {
			labels = append(labels, q.label(name))
		}
		return labels
	}
	spelt := func(f metric.Figure) string { return strings.TrimSuffix(q.label(f.Metric)+":"+string(f.Role), ":") }
	c := &call{
		Metrics: labels(query.Metrics), By: labels(query.By), Show: labels(query.Show), Per: labels(query.Per), Limit: query.Limit, Offset: query.Offset,
		Period: query.Period, Days: query.Days, Grain: query.Grain, Compare: query.Compare, Against: query.Against, Running: query.Running, Average: query.Average,
	}
	for i, f := range query.AllFilters() {
		flat := filter{Name: q.label(f.Name), Op: f.Op, Part: i >= len(query.Filters)}
		for _, value := range f.Values {
			flat.Values = append(flat.Values, scalar(value))
		}
		c.Filters = append(c.Filters, flat)
	}
	if query.Share != nil {
		c.Share, c.ShareWithin = true, labels(query.Share.Within)
	}
	for _, t := range query.Having {
		c.Having = append(c.Having, threshold{spelt(t.Figure), t.Op, json.Number(t.Value)})
	}
	if query.Order != nil {
		c.OrderBy, c.Ascending = spelt(query.Order.Figure), query.Order.Ascending
	}
	return c
}

// label returns what a metric, dimension or term is called in the question's
// language, if the linker leads from that back to it, and else its name.
func (q *question) label(name string) string {
	names := q.named(name)
	if names == nil {
		return name
	}
	label := names.Label.In(q.lang())
	if back, _ := q.Linker.Ground(metric.Query{By: []string{label}}); back.By[0] != name { // only a value can fail
		return name
	}
	return label
}

// named returns the metric, dimension or term of that name, or nil.
func (q *question) named(name string) *skill.Names {
	if m := q.Model.Metric(name); m != nil {
		return &m.Names
	}
	if d := q.Model.Dimension(name); d != nil {
		return &d.Names
	}
	if t := q.Model.Term(name); t != nil {
		return &t.Names
	}
	return nil
}

func (q *question) lang() lang.Lang { return lang.Of(q.text) }
