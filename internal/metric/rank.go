package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// rank returns the final SELECT of a grouped query. Its keys break ties, so the order is total.
func (b *builder) rank(keys []string) *ast.Select {
	q := b.Query
	where, per := b.kept(), b.aliases(q.Per)
	if q.Limit > 0 {
		b.define(b.spare(tied), over(ast.Fn("count"), append(each(per, b.expr), b.expr(b.alias(b.order)))))
		b.selected = append(b.selected, b.spare(tied))
	}
	if q.Per != nil {
		b.define(b.spare(place), over(ast.Fn("row_number"), each(per, b.expr), b.sorted(nil, keys)...))
		ranked := b.selecting(append(slices.Clone(b.selected), b.spare(place)))
		ranked.Where = where
		b.then("ranked", ranked)
		place := b.expr(b.spare(place))
		where = ast.And(ast.Fn(">", place, ast.Int(q.Offset)), ast.Fn("<=", place, ast.Int(q.Offset+q.Limit)))
	}
	s := b.selecting(b.selected)
	s.Where, s.OrderBy = where, b.sorted(per, keys)
	if q.Limit > 0 && q.Per == nil {
		s.Limit, s.Offset = new(int64(q.Limit)), int64(q.Offset)
	}
	return s
}

// sorted orders by some keys, then by the figure if there is one, then by the other keys.
func (b *builder) sorted(first, keys []string) []ast.Order {
	ascending := func(key string) ast.Order { return ast.Order{Expr: b.expr(key)} }
	order := each(first, ascending)
	if b.order.Metric != nil {
		order = append(order, ast.Order{Expr: b.expr(b.alias(b.order)), Desc: b.Query.Order == nil || !b.Query.Order.Ascending})
	}
	return append(order, each(slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(first, key) }), ascending)...)
}

// kept returns the conditions on the finished figures.
func (b *builder) kept() ast.Expr {
	conditions := []ast.Expr{isPositive(b.expr(b.spare(found)))}
	if day := b.expr(TimeKey); day != nil && (b.Compared || b.Query.Running) { // other measures may have rows outside the period
		conditions = append(conditions, isSet(day))
		if !b.Range.Start.IsZero() {
			conditions[1] = ast.Fn(">=", day, ast.Date(b.calendar.Floor(b.Range.Start, b.Grain)))
		}
		if !b.Range.End.IsZero() {
			conditions = append(conditions, ast.Fn("<", day, ast.Date(b.Range.End)))
		}
	}
	conditions = append(conditions, each(b.thresholds, b.passes)...)
	if b.Query.Limit > 0 { // what has no name or no figure has no rank
		for _, d := range b.by {
			if !slices.Contains(b.Query.Per, d.Name) {
				conditions = append(conditions, isSet(b.expr(append(b.keyAliases(d), d.Name)[0])))
			}
		}
		conditions = append(conditions, isSet(b.expr(b.alias(b.order))))
	} else if b.Grain == "" && len(b.Metrics) == 1 && b.Metrics[0].Kind == skill.Other {
		conditions = append(conditions, isSet(b.expr(b.Metrics[0].Name)))
	}
	return ast.And(conditions...)
}

// passes returns a threshold's condition. A quotient is rounded first: in binary,
// 33.33 / 111.10 falls just short of 0.3.
func (b *builder) passes(t threshold) ast.Expr {
	const places = 12
	figure := b.expr(b.alias(t.Column))
	if t.Metric.Kind == skill.Other || slices.Contains([]Role{Growth, SecondGrowth, Part, Mean}, t.Role) {
		figure = ast.Fn("round", figure, ast.Int(places))
	}
	bound := &ast.Literal{Type: table.Decimal, Value: t.value.String()}
	if t.value.IsInteger() {
		bound.Type = table.Int
	}
	return ast.Fn(string(t.op), figure, bound)
}
