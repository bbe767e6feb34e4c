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
