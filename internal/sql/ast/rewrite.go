package ast

import "slices"

var aggregates = []string{"count", "sum", "avg", "min", "max", "median", "percentile_cont", "stddev_samp"}

// IsAggregate reports whether c folds a group of rows into one value.
func (c *Call) IsAggregate() bool { return c.Over == nil && slices.Contains(aggregates, c.Name) }

// Rewrite returns a copy of e in which each node, from the top down, is replaced
// by what replace returns for it. Where that is nil, the node is kept and its
// children are visited. The query of a Subquery is not entered.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	if e == nil {
		return nil
	}
	if r := replace(e); r != nil {
		return r
	}
	return MapChildren(e, func(child Expr) Expr { return Rewrite(child, replace) })
}

// MapChildren returns a copy of e with f applied to each direct child, absent ones included.
func MapChildren(e Expr, f func(Expr) Expr) Expr {
	all := func(list []Expr) []Expr {
		list = slices.Clone(list)
		for i := range list {
			list[i] = f(list[i])
		}
		return list
	}
	switch e := e.(type) {
	case *Call:
		c := *e
		c.Args, c.Filter = all(e.Args), f(e.Filter)
		if e.Over != nil {
			w := *e.Over
			w.PartitionBy, w.OrderBy = all(w.PartitionBy), slices.Clone(w.OrderBy)
			for i := range w.OrderBy {
				w.OrderBy[i].Expr = f(w.OrderBy[i].Expr)
			}
			c.Over = &w
		}
		return &c
	case *Case:
		c := Case{Whens: make([]When, len(e.Whens))}
		for i, w := range e.Whens {
			c.Whens[i] = When{f(w.If), f(w.Then)}
		}
		c.Else = f(e.Else)
		return &c
	case *Cast:
		c := *e
		c.Expr = f(e.Expr)
		return &c
	case *Subquery:
		s := *e
		s.In = f(e.In)
		return &s
	}
	return e
}

// Walk calls visit for e and every expression under it, outside subqueries.
func Walk(e Expr, visit func(Expr)) {
	Rewrite(e, func(e Expr) Expr {
		visit(e)
		return nil
	})
}
