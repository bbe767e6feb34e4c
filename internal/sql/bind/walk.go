package bind

import "slices"

// Operands returns the expressions directly under e. Those of a subquery are the columns that it takes from outside.
func (e *Expr) Operands() []*Expr { return slices.Concat(e.children(), e.outer) }

// AsStored returns the column that e converts from its stored form, or else e.
func (e *Expr) AsStored() *Expr {
	if e.stored != nil {
		return e.Args[0]
	}
	return e
}

// Walk visits e, if it is not nil, and all its operands, outermost first.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, operand := range e.Operands() {
		operand.Walk(visit)
	}
}

// walk visits q and each query under it that is not in seen, and not inside a scan's rule.
func (q *Query) walk(seen map[*Query]bool, visit func(*Query)) {
	if q == nil || seen[q] {
		return
	}
	seen[q] = true
	visit(q)
	for _, cte := range q.With {
		cte.Query.walk(seen, visit)
	}
	if q.Set != nil {
		q.Set.Left.walk(seen, visit)
		q.Set.Right.walk(seen, visit)
	}
	for _, r := range relations(q.From) {
		if r.Query.walk(seen, visit); r.Scan != nil {
			r.Scan.From.(*Relation).Query.walk(seen, visit)
		}
	}
	for _, e := range q.exprs() {
		e.Walk(func(e *Expr) { e.Query.walk(seen, visit) })
	}
}

// exprs returns the expressions of q's own clauses.
func (q *Query) exprs() []*Expr {
	list := slices.Concat(q.Items, q.GroupBy, []*Expr{q.Where, q.Having})
	for _, o := range q.OrderBy {
		list = append(list, o.Expr)
	}
	for _, j := range joins(q.From) {
		list = append(list, j.On)
	}
	return slices.DeleteFunc(list, func(e *Expr) bool { return e == nil })
}

func relations(s Source) []*Relation {
	switch s := s.(type) {
	case *Relation:
		return []*Relation{s}
	case *Join:
		return append(relations(s.Left), relations(s.Right)...)
	}
	return nil
}

func joins(s Source) []*Join {
	if j, ok := s.(*Join); ok {
		return slices.Concat(joins(j.Left), joins(j.Right), []*Join{j})
	}
	return nil
}

// conjuncts returns the parts of a condition that must all hold.
func conjuncts(e *Expr) (parts []*Expr) {
	if e == nil {
		return nil
	}
	if e.Op != "and" {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		parts = append(parts, conjuncts(arg)...)
	}
	return parts
}
