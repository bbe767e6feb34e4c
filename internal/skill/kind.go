package skill

import (
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// Kind says which arithmetic is valid on a metric's values. Each kind allows
// all that the one before it does.
type Kind int

// The kinds.
const (
	Other    Kind = iota // a ratio, an average, an extreme: nothing adds up, and no rows is no value
	Distinct             // a distinct count: no rows is zero, and a part has a share of the whole
	Events               // a distinct count of things that each have one time: periods add up
	Sum                  // groups add up too
)

// kindOf returns the kind of an expression whose atoms have the given kinds.
// Adding, and scaling by a constant, keep a kind; anything else loses it.
func kindOf(e ast.Expr, atom func(ast.Expr) (Kind, bool)) Kind {
	if kind, ok := atom(e); ok {
		return kind
	}
	if cast, ok := e.(*ast.Cast); ok && (cast.To == table.Decimal || cast.To == table.Float) {
		return kindOf(cast.Expr, atom)
	}
	call, ok := e.(*ast.Call)
	if !ok || len(call.Args) == 0 {
		return Other
	}
	first, last := call.Args[0], call.Args[len(call.Args)-1]
	switch call.Name {
	case "+", "-", "neg":
		return min(kindOf(first, atom), kindOf(last, atom))
	case "coalesce":
		if len(call.Args) == 2 && ast.Equal(last, ast.Int(0)) {
			return kindOf(first, atom)
		}
	case "*", "/":
		if isConstant(last) {
			return kindOf(first, atom)
		}
		if call.Name == "*" && isConstant(first) {
			return kindOf(last, atom)
		}
	}
	return Other
}

func isConstant(e ast.Expr) bool {
	constant := true
	ast.Walk(e, func(e ast.Expr) {
		call, isCall := e.(*ast.Call)
		_, isColumn := e.(*ast.Column)
		constant = constant && !isColumn && (!isCall || !call.IsAggregate())
	})
	return constant
}

// aggregateKind is the kind of one aggregate in m's expression.
func (m *Metric) aggregateKind(e ast.Expr) (Kind, bool) {
	call, ok := e.(*ast.Call)
	switch {
	case !ok || !call.IsAggregate():
		return Other, false
	case call.Name != "count" && (call.Name != "sum" || call.Distinct):
		return Other, true
	case m.Per != nil:
		return Distinct, true
	case !call.Distinct || m.Table.keyedBy(call.Args[0]) == m.Table:
		return Sum, true
	case len(m.Times) > 0 && m.Table.keyedBy(call.Args[0]) == m.Times[0].Table:
		return Events, true
	}
	return Distinct, true
}

// keyedBy returns the table, among those that t reaches, whose rows e identifies.
func (t *Table) keyedBy(e ast.Expr) *Table {
	is := func(columns []ast.Expr) bool { return len(columns) == 1 && ast.Equal(columns[0], e) }
	for _, reached := range t.reached {
		if j := t.arrivals[reached.Name]; is(reached.Key) || j != nil && is(j.Columns) {
			return reached
		}
	}
	return nil
}

// Counted returns the table whose rows the metric counts, or nil.
func (m *Metric) Counted() *Table {
	call, ok := m.Expr.(*ast.Call)
	switch {
	case !ok || call.Name != "count":
		return nil
	case m.Per != nil:
		return m.Table.keyedBy(m.Per)
	case call.Distinct:
		return m.Table.keyedBy(call.Args[0])
	}
	return m.Table
}

// IsCount reports whether the metric is a plain count.
func (m *Metric) IsCount() bool {
	call, ok := m.Expr.(*ast.Call)
	return ok && call.Name == "count"
}

// Repeatable returns the aggregate's expression in a form that keeps its value
// when rows of its table are repeated, or nil if there is none.
func (m *Metric) Repeatable() ast.Expr {
	ok := true
	e := m.RewriteAggregates(m.Expr, func(call ast.Call) ast.Expr {
		if call.Name == "count" && !call.Distinct && len(m.Table.Key) == 1 {
			if len(call.Args) > 0 {
				call.Filter = ast.And(call.Filter, ast.Fn("not", ast.Fn("is null", call.Args[0])))
			}
			call.Args, call.Distinct = m.Table.Key, true
		}
		ok = ok && (call.Distinct && call.Name == "count" || call.Name == "min" || call.Name == "max")
		return &call
	})
	if !ok {
		return nil
	}
	return e
}

// RewriteAggregates replaces the aggregates in e, a form of m.Expr, that read
// rows: the inner ones, if m is per entity.
func (m *Metric) RewriteAggregates(e ast.Expr, replace func(ast.Call) ast.Expr) ast.Expr {
	outermost := func(e ast.Expr, f func(ast.Call) ast.Expr) ast.Expr {
		return ast.Rewrite(e, func(e ast.Expr) ast.Expr {
			if call, ok := e.(*ast.Call); ok && call.IsAggregate() {
				return f(*call)
			}
			return nil
		})
	}
	if m.Per == nil {
		return outermost(e, replace)
	}
	return outermost(e, func(outer ast.Call) ast.Expr {
		return ast.MapChildren(&outer, func(child ast.Expr) ast.Expr { return outermost(child, replace) })
	})
}
