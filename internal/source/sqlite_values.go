package source

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/source/sqlitefn"
	"wenshu/internal/table"
)

// cellAs returns the cell of type t for a value as SQLite holds it, if it is one.
func cellAs(value any, t table.Type, zone *time.Location) (cell any, ok bool) {
	switch v := value.(type) {
	case nil:
		return nil, true
	case int64:
		switch t {
		case table.Bool:
			return v == 1, v == 0 || v == 1
		case table.Float:
			return float64(v), true
		case table.Decimal:
			return decimal.NewFromInt(v), true
		}
		return v, t == table.Int
	case float64:
		if t == table.Float || float(v) == nil {
			return float(v), t.Numeric()
		}
		if t == table.Decimal {
			return sqlitefn.Decimal(v), true
		}
		return int64(v), t == table.Int && v == math.Trunc(v) && math.Abs(v) < 1<<53
	case string:
		if t == table.Date || t == table.Timestamp {
			wall, ok := sqlitefn.Time(v, zone)
			return wall, ok && (t == table.Timestamp || wall.Equal(wall.Truncate(24*time.Hour)))
		}
		return v, t == table.Text
	}
	return nil, false
}

// impose gives column i of t, whose values are as SQLite holds them, the type of c.
func impose(t *table.Table, i int, c catalog.Column) error {
	t.Columns[i].Type = c.Type
	for _, row := range t.Rows {
		cell, ok := cellAs(row[i], c.Type, time.UTC)
		switch {
		case ok:
			row[i] = cell
		case c.Form == catalog.Converted || c.Type == "":
			row[i], t.Columns[i].Type = fmt.Sprint(row[i]), table.Text
		default:
			return fault.New(fault.QueryFailed, "column %q holds a value that is not of its type, %s; cast it to text, or filter it out",
				"列 %q 含有不属于其类型（%s）的值；请将其转换为文本或筛除", t.Columns[i].Name, c.Type)
		}
	}
	return nil
}

// fitting returns a column whose type holds the values at index i of rows: one of the
// declared types if it can, or else the values' own. Numbers mixed with text are text.
func fitting(rows [][]any, i int, declared []table.Type, zone *time.Location) catalog.Column {
	holds := func(test func(value any) bool) bool {
		return slices.ContainsFunc(rows, func(row []any) bool { return row[i] != nil && test(row[i]) })
	}
	if holds(is[float64]) {
		declared = append(slices.Clip(declared), table.Float)
	} else if holds(is[int64]) {
		declared = append(slices.Clip(declared), table.Int)
	}
	for _, t := range declared {
		if !holds(func(value any) bool { _, ok := cellAs(value, t, zone); return !ok }) {
			return catalog.Column{Type: t}
		}
	}
	if holds(is[[]byte]) {
		return catalog.Column{}
	}
	return catalog.Column{Type: table.Text, Form: catalog.Converted}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
