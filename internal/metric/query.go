// Package metric compiles a metric query, which is plain data, to a SELECT.
//
// Each fact is aggregated alone, once for the period asked and once more for
// each period or whole that it is compared with. The scans are stacked with
// UNION ALL and grouped again, so no join can repeat a row and no NULL group is
// lost. Formulas, growth, shares, running totals, thresholds and ranks are then
// computed over the grouped rows, all in the database.
package metric

import (
	"slices"

	"wenshu/internal/period"
)

// Version is the version of the stored form of a Query.
const Version = 1

// Query says what to compute. The direct reader and the model both write one,
// a follow-up starts from one, and it is stored as JSON. It names things as the
// skills do, and keeps periods as they were said.
type Query struct {
	Version int      `json:"version"`
	Metrics []string `json:"metrics,omitempty"` // none: list the values of By
	By      []string `json:"by,omitempty"`      // dimensions to group by
	Show    []string `json:"show,omitempty"`    // attributes of an entity in By
	Filters []Filter `json:"filters,omitempty"`

	Period string      `json:"period,omitempty"`
	Days   Days        `json:"days,omitempty"`
	Grain  period.Unit `json:"grain,omitempty"` // a unit, or Auto

	Compare period.Unit `json:"compare,omitempty"` // with one unit earlier, Previous or Both
	Against string      `json:"against,omitempty"` // or with this period
	Share   *Share      `json:"share,omitempty"`
	Running bool        `json:"running,omitempty"`
	Average period.Unit `json:"average,omitempty"` // per day, week, month ...

	Having []Threshold `json:"having,omitempty"`
	Order  *Order      `json:"order,omitempty"`
	Limit  int         `json:"limit,omitempty"`
	Offset int         `json:"offset,omitempty"`
	Per    []string    `json:"per,omitempty"` // Limit applies within each of these; may name TimeKey
}

const (
	// Auto is the grain of a trend that names none: days for up to 31 days, else months.
	Auto period.Unit = "auto"
	// Previous compares with the period before, or in a trend with the bucket before.
	Previous period.Unit = "previous"
	// Both compares with a year earlier and with the previous period: 同比和环比.
	Both period.Unit = "year_and_previous"
	// TimeKey stands for the time bucket in a list of groupings.
	TimeKey = "period_start"
)

// Days restricts a period to some days of the week.
type Days string

// The kinds of day. Public holidays are not considered.
const (
	Weekdays Days = "weekdays"
	Weekend  Days = "weekend"
)

// Op is the test of a Filter or Threshold.
type Op string

// The tests. A Threshold takes all but In and NotIn.
const (
	In             Op = "in"
	NotIn          Op = "not_in" // keeps rows whose value is NULL
	Equal          Op = "="
	NotEqual       Op = "<>"
	Less           Op = "<"
	LessOrEqual    Op = "<="
	Greater        Op = ">"
	GreaterOrEqual Op = ">="
)

// Negated returns the test that passes where op fails.
func (op Op) Negated() Op {
	for _, pair := range [][2]Op{{In, NotIn}, {Equal, NotEqual}, {Less, GreaterOrEqual}, {Greater, LessOrEqual}} {
		if i := slices.Index(pair[:], op); i >= 0 {
			return pair[1-i]
		}
	}
	return ""
}

func (op Op) compares() bool { return op != In && op != NotIn && op.Negated() != "" }

// Filter tests a dimension against values, labels or groups. A filter on a term has no values.
type Filter struct {
	Name   string   `json:"name"`
	Op     Op       `json:"op"`
	Values []string `json:"values,omitempty"`
}

// Share asks for each figure's part of a whole. The whole is the same query
// without the filters in Of, and grouped only by Within.
type Share struct {
	Of     []Filter `json:"of,omitempty"`
	Within []string `json:"within,omitempty"` // may name TimeKey
}

// Role says what a column of the result holds.
type Role string

// The roles. From Value on, each is a figure of one metric.
const (
	Time      Role = "time"
	Group     Role = "group"
	Attribute Role = "attribute"

	Value        Role = "value"
	Growth       Role = "growth" // Change as a fraction of the size of Prior
	Part         Role = "share"  // Value as a fraction of Whole
	RunningTotal Role = "running"
	Mean         Role = "average"
	Prior        Role = "prior"
	Change       Role = "change" // Value less Prior
	Whole        Role = "whole"

	// With Both, Prior is a year earlier, and these are of the previous period.
	SecondGrowth Role = "second_growth"
	SecondPrior  Role = "second_prior"
)

// Figure names a column of figures. An empty Role means Value.
type Figure struct {
	Metric string `json:"metric"`
	Role   Role   `json:"role,omitempty"`
}

// Threshold keeps the rows whose figure passes a test.
type Threshold struct {
	Figure
	Op    Op     `json:"op"`
	Value string `json:"value"` // a decimal number
}

// Order sorts by a figure, from high to low unless Ascending.
type Order struct {
	Figure
	Ascending bool `json:"ascending,omitempty"`
}

// Clone returns a copy that shares nothing that can be changed in place, but for filters' values.
func (q Query) Clone() Query {
	q.Metrics, q.By, q.Show, q.Per = slices.Clone(q.Metrics), slices.Clone(q.By), slices.Clone(q.Show), slices.Clone(q.Per)
	q.Filters, q.Having = slices.Clone(q.Filters), slices.Clone(q.Having)
	if q.Share != nil {
		q.Share = &Share{slices.Clone(q.Share.Of), slices.Clone(q.Share.Within)}
	}
	if q.Order != nil {
		q.Order = new(*q.Order)
	}
	return q
}

// Keys returns what the query groups by, TimeKey first.
func (q Query) Keys() []string {
	if q.Grain == "" {
		return slices.Clone(q.By)
	}
	return append([]string{TimeKey}, q.By...)
}

// AllFilters returns the filters of the query and of its share.
func (q Query) AllFilters() []Filter {
	if q.Share == nil {
		return q.Filters
	}
	return slices.Concat(q.Filters, q.Share.Of)
}
