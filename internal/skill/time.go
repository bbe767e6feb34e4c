package skill

import (
	"cmp"
	"strconv"
	"time"

	"wenshu/internal/period"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// Time is a column that holds dates, natively or as integers or text.
type Time struct {
	Table  *Table
	Expr   ast.Expr
	Grain  period.Unit // empty unless a value stands for a whole period
	format dateFormat
}

// dateFormat is a spelling of dates whose order is the order of time, so that a
// range can be tested on the bare column and use its index.
type dateFormat struct {
	layout    string // Go's layout of the date part
	pattern   string // the same for to_date
	midnight  string // what follows the date part at 00:00, where that matters to order
	grain     period.Unit
	perSecond int64 // Unix time
}

var dateFormats = map[string]dateFormat{
	"yyyymmdd":            {layout: "20060102", pattern: "YYYYMMDD"},
	"yyyy-mm-dd":          {layout: "2006-01-02", pattern: "YYYY-MM-DD"},
	"yyyy/mm/dd":          {layout: "2006/01/02", pattern: "YYYY/MM/DD"},
	"yyyymmddhhmmss":      {layout: "20060102", pattern: "YYYYMMDD", midnight: "000000"},
	"yyyy-mm-dd hh:mm:ss": {layout: "2006-01-02", pattern: "YYYY-MM-DD"},
	"yyyymm":              {layout: "200601", pattern: "YYYYMM", grain: period.Month},
	"yyyy-mm":             {layout: "2006-01", pattern: "YYYY-MM", grain: period.Month},
	"yyyy":                {layout: "2006", pattern: "YYYY", grain: period.Year},
	"unix":                {perSecond: 1},
	"unix_ms":             {perSecond: 1000},
}

// spells reports whether the format can hold the first day of each bucket of u. A unit that is none passes.
func (f dateFormat) spells(u period.Unit) bool {
	switch {
	case f.grain == "" || u.Step() == period.Shift{}:
		return true
	case f.grain == period.Month:
		return u.Step().Months > 0
	}
	return u == f.grain
}

// Bound returns the stored value at which a day begins.
func (t *Time) Bound(day time.Time, zone *time.Location) ast.Expr {
	switch f := t.format; {
	case f.perSecond != 0:
		seconds := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone).Unix()
		return &ast.Literal{Type: table.Int, Value: strconv.FormatInt(seconds*f.perSecond, 10)}
	case f.layout != "":
		return ast.Text(day.Format(f.layout) + f.midnight)
	}
	return ast.Date(day)
}

// Date converts a stored value, such as t.Expr or its maximum, to a date. It may
// fail on one that is not set, unless [Time.DateIfSet] guards it.
func (t *Time) Date(stored ast.Expr) ast.Expr {
	switch f := t.format; {
	case f.perSecond != 0:
		stored = ast.Fn("to_timestamp", ast.Fn("/", stored, ast.Int(int(f.perSecond))))
	case f.layout != "":
		text := ast.Fn("left", &ast.Cast{Expr: stored, To: table.Text}, ast.Int(len(f.layout)))
		return ast.Fn("to_date", text, ast.Text(f.pattern))
	}
	return &ast.Cast{Expr: stored, To: table.Date}
}

// DateIfSet is the column's date, or NULL if it holds none. It is for use in
// WHERE, whose conditions an engine may test in any order.
func (t *Time) DateIfSet(zone *time.Location) ast.Expr {
	if t.format.layout == "" {
		return t.Date(t.Expr)
	}
	return &ast.Case{Whens: []ast.When{{If: t.IsSet(zone), Then: t.Date(t.Expr)}}}
}

// IsSet returns the condition that the column holds a date. Legacy columns say
// "none" with 0 or an empty string, which sort before every real date.
func (t *Time) IsSet(zone *time.Location) ast.Expr {
	if t.format == (dateFormat{}) {
		return ast.Fn("not", ast.Fn("is null", t.Expr))
	}
	first := time.Date(1000, 1, 1, 0, 0, 0, 0, time.UTC)
	if t.format.perSecond != 0 {
		first = time.Date(1970, 1, 2, 0, 0, 0, 0, time.UTC)
	}
	return ast.Fn(">=", t.Expr, t.Bound(first, zone))
}

// End returns the day after the last that a stored date stands for.
func (t *Time) End(date time.Time) time.Time { return cmp.Or(t.Grain, period.Day).Step().Forward(date) }
