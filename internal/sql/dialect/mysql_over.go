package dialect

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

func hasWindow(e *bind.Expr) bool {
	return e != nil && (e.Over != nil || slices.ContainsFunc(e.Args, hasWindow))
}

// windowsFirst moves q's windows into a subquery, if an expression uses their results. Where it knows
// that there is one row, MySQL 9.6 adds that row again each time a result is read: nullif(sum(x) OVER (), 0) is 2x.
func windowsFirst(q *bind.Query) *bind.Query {
	uses := func(e *bind.Expr) bool { return hasWindow(e) && e.Over == nil }
	if !slices.ContainsFunc(q.Items, uses) && !slices.ContainsFunc(q.OrderBy, func(o bind.Order) bool { return uses(o.Expr) }) {
		return q
	}
	inner := &bind.Query{From: q.From, Where: q.Where, Aggregated: q.Aggregated, GroupBy: q.GroupBy, Having: q.Having}
	from := &bind.Relation{Query: inner}
	var lift func(e *bind.Expr) *bind.Expr
	lift = func(e *bind.Expr) *bind.Expr {
		switch {
		case e == nil, e.Op == bind.OpLiteral, e.Op == "null", e.Op == bind.OpFormat:
			return e
		case uses(e), e.Type == "interval":
			return withArgs(e, lift)
		}
		at := slices.IndexFunc(inner.Items, e.Equal)
		if at < 0 {
			column := catalog.Column{Name: "value", Type: e.Type}
			if e.Op == bind.OpColumn {
				column = e.Relation.Columns[e.Column]
			}
			at, inner.Items, inner.Columns = len(inner.Items), append(inner.Items, e), append(inner.Columns, column)
		}
		return &bind.Expr{Op: bind.OpColumn, Type: e.Type, Relation: from, Column: at}
	}
	outer := &bind.Query{Columns: q.Columns, With: q.With, Distinct: q.Distinct, From: from, Limit: q.Limit, Offset: q.Offset}
	for _, item := range q.Items {
		outer.Items = append(outer.Items, lift(item))
	}
	for _, o := range q.OrderBy {
		o.Expr = lift(o.Expr)
		outer.OrderBy = append(outer.OrderBy, o)
	}
	from.Columns = inner.Columns
	return outer
}

// separateWindows ends the order of each of q's windows, if it has several, with a key that never
// varies. MariaDB 10.11 shares one sort between windows that differ if a third is a prefix of both,
// and gives wrong numbers; so none may be a prefix. It would drop a key that it knows to be constant,
// and MySQL refuses a random one, so only MariaDB sees that part.
func separateWindows(q *bind.Query) {
	windows := map[*bind.Window]bool{}
	var ended func(e *bind.Expr) *bind.Expr
	ended = func(e *bind.Expr) *bind.Expr {
		if e == nil {
			return nil
		}
		e = withArgs(e, ended)
		if w := e.Over; w != nil {
			windows[w] = true
			last := bind.Order{Expr: apply("always", table.Bool), NullsFirst: true}
			e.Over = &bind.Window{PartitionBy: w.PartitionBy, OrderBy: append(slices.Clip(w.OrderBy), last), Frame: w.Frame}
		}
		return e
	}
	items, orders := slices.Clone(q.Items), slices.Clone(q.OrderBy)
	for i := range items {
		items[i] = ended(items[i])
	}
	for i := range orders {
		orders[i].Expr = ended(orders[i].Expr)
	}
	if len(windows) > 1 {
		q.Items, q.OrderBy = items, orders
	}
}
