package bind

import (
	"slices"
	"strconv"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

func (b *binder) expr(expr ast.Expr) *Expr {
	var e *Expr
	outer := b.enter(positionOf(expr))
	switch x := expr.(type) {
	case *ast.Column:
		e = b.column(x)
	case *ast.Literal:
		e = b.literal(x)
	case *ast.Interval:
		e = span(x.N, x.Unit)
	case *ast.Call:
		e = b.call(x)
	case *ast.Case:
		e = b.choice(x)
	case *ast.Cast:
		e = b.cast(x)
	case *ast.Subquery:
		e = b.subquery(x)
	default:
		fail(fault.Syntax, "a value is missing, or * stands outside the select list", "缺少取值，或 * 用在了 SELECT 列表之外")
	}
	b.leave(outer)
	return readable(e)
}

func positionOf(expr ast.Expr) int {
	switch x := expr.(type) {
	case *ast.Column:
		return x.Pos
	case *ast.Call:
		return x.Pos
	case *ast.Cast:
		return x.Pos
	}
	return 0
}

// operand binds an expression that must have a type that a column can have.
func (b *binder) operand(expr ast.Expr) *Expr { return storable(b.expr(expr)) }

func (b *binder) choice(c *ast.Case) *Expr {
	if len(c.Whens) == 0 {
		fail(fault.Syntax, "CASE needs a WHEN", "CASE 缺少 WHEN")
	}
	var conditions, results []*Expr
	for _, when := range c.Whens {
		conditions = append(conditions, want(b.expr(when.If), table.Bool, "WHEN"))
		results = append(results, b.expr(when.Then))
	}
	if c.Else != nil {
		results = append(results, b.expr(c.Else))
	}
	return choose(conditions, results)
}

// choose builds a CASE. A result beyond the conditions is its ELSE.
func choose(conditions, results []*Expr) *Expr {
	kind := align(results)
	var args []*Expr
	for i, result := range results {
		if i < len(conditions) {
			args = append(args, conditions[i])
		}
		args = append(args, result)
	}
	return kind.of(OpCase, args...)
}

func (b *binder) subquery(s *ast.Subquery) *Expr {
	e := &Expr{Op: "exists", Type: table.Bool, written: s.Query}
	if s.In != nil {
		e.Op, e.Args = "in query", []*Expr{b.operand(s.In)}
	}
	before := len(b.scope.escapes)
	e.Query = b.settled(s.Query)
	e.outer = slices.Clone(b.scope.escapes[before:])
	if s.Exists {
		return measured(e)
	}
	requireReadable(e.Query)
	if n := len(e.Query.Columns); n != 1 {
		fail(fault.TypeMismatch, "a subquery used as a value must select one column, not %d", "用作取值的子查询只能选择一列，而不是 %d 列", n)
	}
	selects := e.Query.selects()
	values := slices.Clone(e.Args)
	for _, q := range selects {
		values = append(values, q.Items[0])
	}
	if s.In != nil {
		b.matchKeys(values)
	}
	kind := align(values)
	if s.In == nil {
		e.Op, e.Type, e.scale, e.narrow = "subquery", kind.Type, kind.scale, kind.narrow
		return measured(e)
	}
	e.Args[0] = typed(values[0], kind)
	for i, q := range selects {
		q.Items[0] = values[i+1]
	}
	return measured(e)
}

// connect joins conditions by "and" or "or".
func connect(op string, conditions []*Expr) *Expr {
	if len(conditions) == 1 {
		return want(conditions[0], table.Bool, op)
	}
	for i, c := range conditions {
		conditions[i] = want(c, table.Bool, op)
	}
	return call(op, table.Bool, conditions...)
}

// span is a constant interval.
func span(n int, unit string) *Expr {
	if _, fixed := seconds[unit]; !fixed && unit != "month" && unit != "year" && unit != microsecond || n < -maxInt32 || n > maxInt32 {
		fail(fault.Unsupported, "%d %s is not a supported interval", "不支持时间间隔 %d %s", n, unit)
	}
	return &Expr{Op: "interval " + unit, Type: interval, Value: strconv.Itoa(n), unit: unit, size: 1}
}
