// Package figure finds the numbers in a model's text that nothing supports.
//
// A text is scanned into mentions (scan.go, date.go), each of which stands for the
// values that round to it. A mention is verified if one of those values is known.
// The same scanner reads the question and text cells, so any spelling verifies
// any other. What cannot be read, such as 几十 or "hundreds", is unverified unless
// a given text says the same. Only the number is checked, not what is said of it.
package figure

import (
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

// Known is what a text may quote.
type Known struct {
	Table        *table.Table      // may be nil. Its column names verify nothing, since a model may have written them
	Texts        []string          // the question and the like: their numbers and dates may be repeated
	Names        []string          // may be quoted whole, as a text cell may, but lend their numbers to nothing else
	Calculations []decimal.Decimal // computed by code; a ratio is a fraction
}

// Unverified returns each number of text that matches nothing known, once, in NFKC form and lower case.
func Unverified(text string, known Known) (numbers []string) {
	text = normalize(text)
	mentions := scan(text)
	if mentions == nil {
		return nil
	}
	f := gather(known)
	for _, m := range mentions {
		if !f.names(text, m) && !f.supports(m) && !slices.Contains(numbers, m.text) {
			numbers = append(numbers, m.text)
		}
	}
	return numbers
}

// facts is a Known, ready to search.
type facts struct {
	table     *table.Table
	said      []mention         // in the given texts
	amounts   []decimal.Decimal // what a plain number may be
	fractions []decimal.Decimal // what a percentage may be
	dates     []date
	quotable  []string
}

func gather(k Known) *facts {
	f := &facts{table: k.Table, amounts: slices.Clone(k.Calculations), fractions: slices.Clone(k.Calculations)}
	for _, text := range k.Texts {
		f.said = append(f.said, scan(normalize(text))...)
	}
	for _, m := range f.said {
		if m.kind == moment {
			f.dates = append(f.dates, m.date)
		}
	}
	for _, name := range k.Names {
		f.quotable = append(f.quotable, normalize(name))
	}
	if k.Table != nil {
		for i := range k.Table.Columns {
			f.addColumn(i)
		}
	}
	return f
}

var (
	percentName = holds(`(?i)percent|pct|%|百分`)
	rateName    = holds(`(?i)rate|ratio|share|growth|margin|proportion|yoy|mom|率|比|幅|份额`)
)

func (f *facts) addColumn(i int) {
	var numbers []decimal.Decimal
	for _, row := range f.table.Rows {
		switch cell := row[i].(type) {
		case string:
			f.addText(normalize(cell))
		case time.Time:
			f.dates = append(f.dates, dateOf(cell))
		default:
			if d, ok := table.Number(cell); ok {
				numbers = append(numbers, d)
			}
		}
	}
	f.amounts = append(f.amounts, numbers...)

	// A query may have multiplied by 100 already. Only the name and the size of the values can tell.
	c := f.table.Columns[i]
	large := slices.ContainsFunc(numbers, func(d decimal.Decimal) bool { return d.Abs().GreaterThan(one) })
	percent, rate := percentName().MatchString(c.Name), rateName().MatchString(c.Name)
	for _, d := range numbers {
		if large && (percent || rate) {
			f.fractions = append(f.fractions, d.Shift(-2))
		}
		if (!large || !percent) && (c.Type != table.Int || percent || rate) {
			f.fractions = append(f.fractions, d)
		}
	}
}

// addText takes a text cell as the number or date that it spells, or else as a name.
func (f *facts) addText(cell string) {
	mentions := scan(cell)
	if mentions == nil {
		return
	}
	switch m := mentions[0]; {
	case m.text != cell || m.kind == vague:
		f.quotable = append(f.quotable, cell, strings.Join(strings.Fields(cell), " "))
	case m.kind == moment:
		f.dates = append(f.dates, m.date)
	case m.kind == fraction:
		f.fractions = append(f.fractions, m.value)
	default:
		f.amounts = append(f.amounts, m.value)
	}
}

// names reports whether m lies inside a name that text quotes.
func (f *facts) names(text string, m mention) bool {
	return slices.ContainsFunc(f.quotable, func(name string) bool {
		return len(name) >= len(m.text) && strings.Contains(text[max(0, m.start+len(m.text)-len(name)):min(len(text), m.start+len(name))], name)
	})
}

func (f *facts) supports(m mention) bool {
	switch t := f.table; {
	case m.kind == vague:
		return slices.ContainsFunc(f.said, func(s mention) bool { return s.text == m.text })
	case m.kind == moment:
		return slices.ContainsFunc(f.dates, m.date.within) || t != nil && slices.ContainsFunc(t.Rows, m.date.spreadOver)
	case t != nil && (m.countsRows && len(t.Rows) != 1 || m.countsAll && t.Truncated):
		return f.isRowCount(m)
	case slices.ContainsFunc(f.said, func(s mention) bool { return s.kind == m.kind && s.value.Abs().Equal(m.value.Abs()) }):
		return true
	case m.kind == fraction:
		return slices.ContainsFunc(f.fractions, m.admits)
	}
	isYear := func(d date) bool { return d[year] != 0 && m.value.Equal(decimal.NewFromInt(int64(d[year]))) }
	return slices.ContainsFunc(f.amounts, m.admits) || f.isRowCount(m) || slices.ContainsFunc(f.dates, isYear)
}

// isRowCount is false of a table that was cut, whose count nobody knows, and of an empty one, which is not a figure of 0.
func (f *facts) isRowCount(m mention) bool {
	t := f.table
	return t != nil && !t.Truncated && len(t.Rows) > 0 && m.kind == amount && m.admits(decimal.NewFromInt(int64(len(t.Rows))))
}
