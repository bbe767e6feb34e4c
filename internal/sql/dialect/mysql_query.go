package dialect

import (
	"slices"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

func mysqlQuery(q *bind.Query) (_ *bind.Query, lacks string) {
	if hasFullJoin(q.From) {
		return nil, "FULL JOIN"
	}
	q = plainClauses(windowsFirst(q))
	separateWindows(q)
	q.OrderBy = placingNulls(q.OrderBy, q.Items)
	if q.Having != nil {
		q.Having = overGroups(q.Having, q.GroupBy)
	}
	return q, ""
}

func hasFullJoin(source bind.Source) bool {
	join, ok := source.(*bind.Join)
	return ok && (join.Kind == "FULL" || hasFullJoin(join.Left) || hasFullJoin(join.Right))
}

// withArgs returns a copy of e with each argument changed.
func withArgs(e *bind.Expr, change func(*bind.Expr) *bind.Expr) *bind.Expr {
	args := make([]*bind.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = change(arg)
	}
	return respelt(e, e.Op, args...)
}

// placingNulls sorts by IS NULL first wherever NULL is not to be the smallest value.
func placingNulls(orders []bind.Order, items []*bind.Expr) (placed []bind.Order) {
	for _, o := range orders {
		if o.NullsFirst == o.Desc {
			key := o.Expr
			if key == nil {
				key = items[o.Output]
			}
			placed = append(placed, bind.Order{Expr: apply("is null", table.Bool, key), Desc: o.Desc, NullsFirst: !o.Desc})
		}
		o.NullsFirst = !o.Desc
		placed = append(placed, o)
	}
	return placed
}

// overGroups puts each computed key in e into an aggregate: HAVING cannot see the columns inside one.
func overGroups(e *bind.Expr, keys []*bind.Expr) *bind.Expr {
	switch {
	case e.Op == bind.OpColumn, e.IsAggregate():
		return e
	case slices.ContainsFunc(keys, e.Equal):
		return apply("min", e.Type, e)
	}
	return withArgs(e, func(arg *bind.Expr) *bind.Expr { return overGroups(arg, keys) })
}

// mysqlRows recasts an aggregate or a window function.
func mysqlRows(e *bind.Expr) *bind.Expr {
	e = respelt(e, e.Op, slices.Clone(e.Args)...)
	one := literal(table.Int, "1")
	if e.Filter != nil {
		e = filterAsCase(e)
	}
	switch {
	case e.Op == "stddev_samp" && e.Distinct:
		return respelt(e, "stddev_samp(DISTINCT …)")
	case (e.Op == "lag" || e.Op == "lead") && len(e.Args) == 3: // MariaDB takes no default
		missing := apply("is null", table.Bool, respelt(e, e.Op, one, e.Args[1]))
		return apply(bind.OpCase, e.Type, missing, e.Args[2], respelt(e, e.Op, e.Args[:2]...))
	case e.Over != nil:
		w := *e.Over
		if slices.Contains([]string{"row_number", "rank", "dense_rank", "ntile", "lag", "lead"}, e.Op) {
			w.Frame = nil // they ignore it, and MariaDB refuses it
		}
		w.OrderBy, e.Over = placingNulls(w.OrderBy, nil), &w
	}
	return e
}
