package eval

import (
	"encoding/json"
	"slices"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

// referencePlaces is the precision at which the rows of reference SQL are compared.
const referencePlaces = 8

// storedPlaces returns the precision of the cases' rows: the most decimal places of any number, and at least two.
func storedPlaces(cases []Case) int32 {
	places := int32(2)
	for _, c := range cases {
		for _, row := range c.Rows {
			for _, v := range row {
				if n := newCell(v); n.isNumber {
					places = max(places, -n.number.Exponent())
				}
			}
		}
	}
	return min(places, referencePlaces)
}

// cell is a value as it is compared. Text that spells a number as JSON
// does is both, so that a decimal is one and a code such as 007 is not.
type cell struct {
	null     bool
	text     string
	isNumber bool
	number   decimal.Decimal
}

func newCell(v any) cell {
	c := cell{null: v == nil, text: table.Text.Format(v)}
	if n, ok := v.(json.Number); ok {
		c.text = n.String()
	}
	const maxExponent = 400 // of any float; a larger one would take long to compare
	number, err := decimal.NewFromString(c.text)
	c.number, c.isNumber = number, err == nil && json.Valid([]byte(c.text)) && max(number.Exponent(), -number.Exponent()) <= maxExponent
	// A reference's time bucket may be a timestamp at midnight.
	if len(c.text) == len("2006-01-02 00:00:00") && c.text[4] == '-' && c.text[11:] == "00:00:00" {
		c.text = c.text[:10]
	}
	return c
}

func cells(rows [][]any) [][]cell {
	all := make([][]cell, len(rows))
	for i, row := range rows {
		for _, v := range row {
			all[i] = append(all[i], newCell(v))
		}
	}
	return all
}

// Match reports whether each expected column matches a different column of got,
// row for row, to the given decimal places. Both hold JSON values. A lone row
// of NULLs, which is SQL's sum of nothing, also matches no rows.
func Match(expected, got [][]any, ordered bool, places int32) bool {
	if len(expected)+len(got) == 1 {
		return !slices.ContainsFunc(slices.Concat(expected, got)[0], func(v any) bool { return v != nil })
	}
	if len(expected) != len(got) || len(expected) == 0 {
		return len(expected) == len(got)
	}
	m := matcher{want: cells(expected), have: cells(got), ordered: ordered, tolerance: decimal.New(51, -places-2)}
	return m.assign(nil)
}

type matcher struct {
	want, have [][]cell
	ordered    bool
	tolerance  decimal.Decimal
}

// assign gives the next expected column each column of the answer that is free, in turn.
func (m matcher) assign(columns []int) bool {
	if !m.rowsAgree(columns) {
		return false
	}
	if len(columns) == len(m.want[0]) {
		return true
	}
	var tried []int // a twin of one of these would fail too, and trying each order of twins takes for ever
	for c := range m.have[0] {
		twin := func(other int) bool {
			return !slices.ContainsFunc(m.have, func(row []cell) bool { return row[c].null != row[other].null || row[c].text != row[other].text })
		}
		if slices.Contains(columns, c) || slices.ContainsFunc(tried, twin) {
			continue
		}
		if m.assign(append(columns, c)) {
			return true
		}
		tried = append(tried, c)
	}
	return false
}

// rowsAgree reports whether the rows pair off on the columns assigned so far.
func (m matcher) rowsAgree(columns []int) bool {
	left := slices.Clone(m.have)
	for _, want := range m.want {
		i := slices.IndexFunc(left, func(have []cell) bool {
			for j, c := range columns {
				if !m.equal(want[j], have[c]) {
					return false
				}
			}
			return true
		})
		if i < 0 || m.ordered && i > 0 {
			return false
		}
		left[i] = left[0]
		left = left[1:]
	}
	return true
}

// floatError is how far two ways of computing one float may differ, as a fraction of it.
var floatError = decimal.New(1, -14)

func (m matcher) equal(a, b cell) bool {
	if !a.isNumber || !b.isNumber {
		return a.null == b.null && a.text == b.text
	}
	tolerance := m.tolerance
	if !a.number.IsInteger() {
		tolerance = tolerance.Add(a.number.Abs().Mul(floatError))
	}
	return a.number.Sub(b.number).Abs().LessThanOrEqual(tolerance)
}
