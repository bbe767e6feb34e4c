package bind

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// overRows completes an aggregate or a window function with the clauses of its call.
func (b *binder) overRows(c *ast.Call, e *Expr) *Expr {
	e.Distinct = c.Distinct
	if c.Filter != nil {
		e.Filter = want(b.expr(c.Filter), table.Bool, "FILTER")
	}
	if c.Over != nil {
		e.Over = b.window(c.Over)
		forbid(measured(e), windows, c.Name+"()").holds |= windows
		return e
	}
	forbid(measured(e), aggregates|windows, c.Name+"()").holds |= aggregates
	e.aggregate = true
	// Standard SQL would hand such an aggregate to the outer query.
	if e.uses(func(r *Relation) bool { return r.scope != b.scope }) && !e.uses(func(r *Relation) bool { return r.scope == b.scope }) {
		fail(fault.Unsupported, "%s() in a subquery must use a column of that subquery", "子查询中的 %s() 必须使用该子查询自己的列", c.Name)
	}
	return e
}

// uses reports whether e reads a column of a relation that passes the test.
func (e *Expr) uses(test func(*Relation) bool) bool {
	return e.Relation != nil && test(e.Relation) ||
		slices.ContainsFunc(e.Operands(), func(child *Expr) bool { return child.uses(test) })
}

func (b *binder) window(w *ast.Window) *Window {
	if f := w.Frame; f != nil && f.From != nil && f.To != nil && *f.From > *f.To {
		fail(fault.Syntax, "a window frame cannot start after its end", "窗口范围的起点不能晚于终点")
	}
	bound := &Window{Frame: w.Frame}
	for _, key := range w.PartitionBy {
		bound.PartitionBy = append(bound.PartitionBy, b.operand(key))
	}
	for _, o := range w.OrderBy {
		if key := b.operand(o.Expr); !key.constant() {
			bound.OrderBy = append(bound.OrderBy, Order{Expr: key, Desc: o.Desc, NullsFirst: o.NullsFirst})
		}
	}
	return bound
}

func count(_ *binder, name string, args []*Expr) *Expr {
	if len(args) == 0 {
		return call("count rows", table.Int)
	}
	return call(name, table.Int, firm(storable(args[0])))
}

// firm types a constant that an engine could not type from a generic function alone.
func firm(e *Expr) *Expr {
	if e.Op == opNull || e.isLiteral(table.Text) {
		return call("to text", table.Text, e)
	}
	return e
}

// quantity returns e as something that adds up: a condition counts 1 where it holds.
func quantity(e *Expr, user string) *Expr {
	switch e.Type {
	case duration:
		return e
	case table.Bool:
		return boolToInt(e)
	}
	return wantNumber(e, user)
}

func sum(_ *binder, name string, args []*Expr) *Expr {
	e := quantity(args[0], name)
	return kind{Type: e.Type, scale: e.scale}.of(name, e)
}

func statistic(_ *binder, name string, args []*Expr) *Expr {
	e := quantity(args[0], name)
	if e.Type == duration {
		return call(name, duration, e)
	}
	return call(name, table.Float, e)
}

func percentile(b *binder, name string, args []*Expr) *Expr {
	p := args[1]
	if !p.isLiteral(table.Decimal) && !p.isLiteral(table.Int) || p.number().IsNegative() || p.number().GreaterThan(integer(1).number()) {
		fail(fault.TypeMismatch, "%s needs a constant from 0 to 1", "%s 需要 0 到 1 之间的常量", name)
	}
	e := statistic(b, name, args[:1])
	return call(name, e.Type, e.Args[0], p)
}

func extreme(_ *binder, name string, args []*Expr) *Expr {
	e := firm(args[0])
	if e.Type != duration {
		storable(e)
	}
	return e.kind().of(name, e)
}

func rank(_ *binder, name string, args []*Expr) *Expr {
	if len(args) > 0 {
		args[0].whole(1, maxInt32, name)
	}
	return call(name, table.Int, args...)
}

// neighbour binds the functions that return a value from another row, or else a default.
func neighbour(_ *binder, name string, args []*Expr) *Expr {
	args[0] = firm(storable(args[0]))
	if len(args) > 1 {
		args[1].whole(0, maxInt32, name)
	}
	if len(args) < 3 {
		return args[0].kind().of(name, args...)
	}
	values := []*Expr{args[0], args[2]}
	first := leading(values)
	return first.kind().of(name, first, args[1], values[1])
}

// IsAggregate reports whether e itself is an aggregate, with no OVER.
func (e *Expr) IsAggregate() bool { return e.aggregate }
