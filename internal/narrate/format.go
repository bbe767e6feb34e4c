package narrate

import (
	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/table"
)

// Style is a way to show a column's cells.
type Style string

// The styles. The last three are of fractions.
const (
	Text    Style = "text"    // as stored, so an id or a year has no separators
	Date    Style = "date"    // 2026-02-01
	Number  Style = "number"  // 1,234, or 1,234.50 in a column with fractions
	Money   Style = "money"   // 1,234.00
	Percent Style = "percent" // 24.13%
	Growth  Style = "growth"  // +24.13%
	Points  Style = "points"  // +1.20 pp: the difference of two percentages
)

// Format says how to show a column. The zero Format shows every cell as stored.
type Format struct {
	Style Style             `json:"style"`
	Unit  string            `json:"unit,omitempty"`  // in the language of the answer; not part of a cell
	Names map[string]string `json:"names,omitempty"` // of months, quarters and years, by their first days

	Places *int32 `json:"places,omitempty"` // the decimals of a Number, where the values decide them
}

// Numeric reports whether the cells are figures, which line up on the right.
func (f Format) Numeric() bool { return f.Style != "" && f.Style != Text && f.Style != Date }

// Cell returns a value of type t as people read it in a table. It is never
// shortened to 万 or millions, and NULL is never blank.
func (f Format) Cell(v any, t table.Type, in lang.Lang) string {
	if f.Numeric() {
		if d, ok := table.Number(v); ok {
			return f.number(d, t, in)
		}
	}
	switch v := v.(type) {
	case nil:
		if f.Numeric() {
			return "—"
		}
		return in.Pick("(none)", "（空）")
	case bool:
		if v {
			return in.Pick("yes", "是")
		}
		return in.Pick("no", "否")
	}
	text := t.Format(v)
	if name, ok := f.Names[text]; ok {
		return name
	}
	if text == "" {
		return `""`
	}
	return text
}

func (f Format) number(d decimal.Decimal, t table.Type, in lang.Lang) string {
	plus := ""
	if d.IsPositive() {
		plus = "+"
	}
	switch {
	case f.Style == Percent:
		return hundredths(d) + "%"
	case f.Style == Growth:
		return plus + hundredths(d) + "%"
	case f.Style == Points:
		return plus + hundredths(d) + in.Pick(" pp", " 个百分点")
	case f.Places != nil:
		return digits(d, *f.Places)
	case f.Style == Number && t != table.Float && d.Exponent() >= 0:
		return digits(d, 0)
	}
	return digits(d, decimals)
}

// spoken returns a figure as a sentence gives it: with its unit and, unless the
// unit is already a multiple, shortened. Only money is shortened below a million.
func (f Format) spoken(d decimal.Decimal, scaled bool, in lang.Lang) string {
	if f.Style != Number && f.Style != Money {
		return f.number(d, table.Float, in)
	}
	if short, word := shortened(d, in); word != "" && !scaled && (f.Style == Money || magnitude(d) > 6) {
		return withUnit(digits(short, decimals), word, f.Unit)
	}
	if d.IsInteger() {
		return withUnit(digits(d, 0), "", f.Unit)
	}
	return withUnit(digits(d, decimals), "", f.Unit)
}
