package eval

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

// The least precision at which rows are compared, and the most, which is that of reference SQL.
const minPlaces, referencePlaces = 2, 8

// storedPlaces returns the precision of the cases' rows: the most decimal places of any number, and at least two.
func storedPlaces(cases []Case) int32 {
	places := int32(minPlaces)
	for _, c := range cases {
		for _, row := range c.Rows {
			for _, v := range row {
				places = max(places, newCell(v).places())
			}
		}
	}
	return places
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
	if truth, ok := v.(bool); ok { // SQLite has only 0 and 1
		c.number, c.isNumber = map[bool]decimal.Decimal{true: decimal.New(1, 0), false: decimal.New(0, 0)}[truth], true
	}
	// A time has several spellings, and a reference's time bucket may be a timestamp at midnight.
	if len(c.text) >= len(time.DateTime) && c.text[4] == '-' && (c.text[10] == 'T' || c.text[10] == ' ') {
		if at, err := time.Parse(time.DateTime, c.text[:10]+" "+strings.TrimSuffix(c.text[11:], "+00:00")); err == nil {
			c.text = strings.TrimSuffix(table.Timestamp.Format(at), " 00:00:00")
		}
	}
	return c
}

func (c cell) places() int32 {
	if !c.isNumber {
		return 0
	}
	return min(-c.number.Exponent(), referencePlaces)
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

// accepts reports whether got is one of the case's right answers.
func (c Case) accepts(got [][]any) bool {
	return slices.ContainsFunc(c.golds(), func(g Gold) bool {
		if !g.Ordered || !c.Ties {
			return Match(g.Rows, got, g.Ordered, c.places)
		}
		key := tiedKey(g.Rows)
		return Match(g.Rows, got, false, c.places) && (key == nil || Match(key, got, true, c.places))
	})
}

// tiedKey returns the first column that could have ordered rows with ties: one
// that has repeats, and only rises or only falls. It is nil if the key is not shown.
func tiedKey(rows [][]any) [][]any {
	if len(rows) == 0 {
		return nil
	}
	for j := range rows[0] {
		var key [][]any
		moves := map[int]bool{}
		for i, row := range rows {
			key = append(key, row[j:j+1])
			if a, b := newCell(rows[max(i-1, 0)][j]), newCell(row[j]); i == 0 || a.null != b.null {
				continue // NULL sorts to either end
			} else if a.isNumber && b.isNumber {
				moves[a.number.Cmp(b.number)] = true
			} else {
				moves[cmp.Compare(a.text, b.text)] = true
			}
		}
		if moves[0] && moves[1] != moves[-1] {
			return key
		}
	}
	return nil
}

// Match reports whether each expected column matches a different column of got,
// row for row, to the given decimal places. With 0 places, each column is compared
// to those that it has, and as floats from another engine. Both hold JSON values.
// A lone row of NULLs, which is SQL's sum of nothing, also matches no rows.
func Match(expected, got [][]any, ordered bool, places int32) bool {
	if len(expected)+len(got) == 1 {
		return !slices.ContainsFunc(slices.Concat(expected, got)[0], func(v any) bool { return v != nil })
	}
	if len(expected) != len(got) || len(expected) == 0 {
		return len(expected) == len(got)
	}
	m := matcher{want: cells(expected), have: cells(got), ordered: ordered, relative: floatError}
	if places == 0 {
		m.relative = singleError
	}
	for j := range expected[0] {
		own := int32(minPlaces)
		for _, row := range m.want {
			own = max(own, row[j].places())
		}
		m.absolute = append(m.absolute, decimal.New(51, -cmp.Or(places, own)-2))
	}
	return m.assign(nil)
}

type matcher struct {
	want, have [][]cell
	ordered    bool
	absolute   []decimal.Decimal // the tolerance of each expected column
	relative   decimal.Decimal   // and what a fraction may differ by besides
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
				if !m.equal(want[j], have[c], m.absolute[j]) {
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

// How far two ways of computing one float may differ, as a fraction of it: in double precision, and in single.
var floatError, singleError = decimal.New(1, -14), decimal.New(1, -6)

func (m matcher) equal(a, b cell, tolerance decimal.Decimal) bool {
	if !a.isNumber || !b.isNumber {
		return a.null == b.null && a.text == b.text
	}
	if !a.number.IsInteger() {
		tolerance = tolerance.Add(a.number.Abs().Mul(m.relative))
	}
	return a.number.Sub(b.number).Abs().LessThanOrEqual(tolerance)
}
