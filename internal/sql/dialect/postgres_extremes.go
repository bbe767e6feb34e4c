package dialect

import (
	"slices"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// withExtremesSorted reads the first and last times of a restricted table as the first row of
// a sort, which an index can give. PostgreSQL does that by itself only where there is no join,
// and a row rule adds one. A query that computes anything else is left as it is.
func withExtremesSorted(q *bind.Query) (_ *bind.Query, lacks string) {
	from, ok := q.From.(*bind.Relation)
	if !ok || from.Scan == nil || from.Scan.Where == nil || from.Scan.Fenced || !oneRow(q) || q.Having != nil || q.OrderBy != nil {
		return q, ""
	}
	sorted := &bind.Query{Columns: q.Columns, With: q.With, Limit: q.Limit, Offset: q.Offset, Items: slices.Clone(q.Items)}
	for i, item := range q.Items {
		if sorted.Items[i] = sortedExtreme(item, from, q.Where); sorted.Items[i] == nil {
			return q, ""
		}
	}
	return sorted, ""
}

// sortedExtreme returns the subquery for the min or max of a time column, perhaps cast to a date; nil if e is not that.
func sortedExtreme(e *bind.Expr, from *bind.Relation, where *bind.Expr) *bind.Expr {
	if e.Op == "to date" {
		if inner := sortedExtreme(e.Args[0], from, where); inner != nil {
			return respelt(e, e.Op, inner)
		}
	}
	if e.Op != "min" && e.Op != "max" || e.Filter != nil || e.Over != nil || e.Type != table.Date && e.Type != table.Timestamp {
		return nil
	}
	column := e.Args[0]
	if column.Op != bind.OpColumn || column.Relation != from {
		return nil
	}
	isSet := apply("not", table.Bool, apply("is null", table.Bool, column))
	if where != nil {
		isSet = apply("and", table.Bool, where, isSet)
	}
	last := e.Op == "max"
	return &bind.Expr{Op: "subquery", Type: e.Type, Query: &bind.Query{
		Columns: from.Columns[column.Column:][:1], Items: []*bind.Expr{column}, From: from, Where: isSet,
		OrderBy: []bind.Order{{Expr: column, Desc: last, NullsFirst: last}}, Limit: new(int64(1)),
	}}
}
