package check

import (
	"slices"
	"strings"
	"time"

	"wenshu/internal/lang"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// lastDay reports an inclusive upper bound at the start of a day, on a column that has later times on that day.
func (c *checker) lastDay(e *bind.Expr) {
	column, bound := e.Args[0], e.Args[1]
	if e.Op == ">=" {
		column, bound = bound, column
	}
	o, ok := originOf(column)
	if !ok || bound.Op != bind.OpLiteral || o.column.Type != table.Timestamp && o.column.Type != table.Text {
		return
	}
	date, clock, _ := strings.Cut(bound.Value, " ")
	day, err := time.Parse(time.DateOnly, date)
	// A bound on instants ends in its offset.
	if clock, _, _ = strings.Cut(strings.ReplaceAll(clock, "-", "+"), "+"); err != nil || clock != "" && clock != "00:00:00" {
		return
	}
	next := day.AddDate(0, 0, 1).Format(time.DateOnly)
	lost := c.probe(anyRow(o.table, ast.Fn(">", o.expr(), ast.Text(strings.TrimSpace(date+" "+clock))), ast.Fn("<", o.expr(), ast.Text(next))), 1)
	if lost == nil && o.column.Type == table.Timestamp || lost != nil && len(lost.Rows) > 0 {
		c.report(Finding{Kind: LastDay, Definite: lost != nil, Pos: e.Pos, Text: lang.Textf(
			"%s has times of day, so this bound leaves out %s after 00:00. To keep that day, write < '%s'.",
			"%s 带有时刻，这个上界会漏掉 %s 零点之后的数据。要包含这一天，请写成 < '%s'。", o, date, next)})
	}
}

// order reports a result that is grouped by time and not sorted.
func (c *checker) order(q *bind.Query) {
	if len(q.OrderBy) > 0 {
		return
	}
	for i, item := range q.Items {
		if slices.ContainsFunc(q.GroupBy, item.Equal) && isTime(item) && !describesRow(q, item) {
			c.report(Finding{Kind: NoOrder, Pos: item.Pos, Text: lang.Textf(
				"The rows are grouped by time and come in no set order. Add ORDER BY %d.", "结果按时间分组，但顺序不确定。请加上 ORDER BY %d。", i+1)})
			return
		}
	}
}

func isTime(e *bind.Expr) bool {
	return e.Type == table.Date || e.Type == table.Timestamp ||
		slices.Contains([]string{"to_char", "year", "isoyear", "quarter", "month", "week", "day", "hour"}, e.Op)
}

// describesRow reports whether e is a column of a table that q groups by more columns of, as a customer's birthday is.
func describesRow(q *bind.Query, e *bind.Expr) bool {
	r := e.AsStored().Relation
	return r != nil && r.Table != nil && len(r.Table.PrimaryKey) == 1 && slices.ContainsFunc(q.GroupBy, func(key *bind.Expr) bool {
		return key.Relation == r && r.Columns[key.Column].Name == r.Table.PrimaryKey[0] && !key.Equal(e)
	})
}
