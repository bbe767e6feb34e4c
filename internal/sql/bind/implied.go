package bind

import (
	"slices"

	"wenshu/internal/sql/ast"
)

// A row rule reaches a table as the test that its rows point to permitted rows of
// another. A query that joins the two tables by that key would make the engine do the
// same join twice, so there the test is dropped and the query's own join made to do it.
// Behind a fence the test must stay, and takes on the other table's copied conditions.

// shareJoins does that under a source, and returns its relations that no outer join can leave NULL.
func shareJoins(s Source) []*Relation {
	j, ok := s.(*Join)
	if !ok {
		return relations(s)
	}
	left, right := shareJoins(j.Left), shareJoins(j.Right)
	on := conjuncts(j.On)
	if j.Kind == "LEFT" && len(on) == 1 && imply(on[0], left, right) {
		j.Kind = "INNER" // every permitted row on the left has a match
	}
	switch j.Kind {
	case "INNER", "CROSS":
		for _, e := range on {
			_ = imply(e, left, right) || imply(e, right, left)
		}
		return slices.Concat(left, right)
	case "LEFT":
		return left
	case "RIGHT":
		return right
	}
	return nil
}

// imply finds the test in a scan among from that an equality with a scan among to repeats. It reports whether it dropped one.
func imply(equality *Expr, from, to []*Relation) bool {
	if equality.Op != "=" {
		return false
	}
	column, key := equality.Args[0].AsStored(), equality.Args[1].AsStored()
	if slices.Contains(to, column.Relation) {
		column, key = key, column
	}
	r, target := column.Relation, key.Relation
	if !slices.Contains(from, r) || !slices.Contains(to, target) || r.Scan == nil || target.Scan == nil ||
		r.Scan.Masked[column.Column] || target.Scan.Masked[key.Column] || !target.Scan.stored() {
		return false
	}
	tests := conjuncts(r.Scan.Where)
	i := slices.IndexFunc(tests, func(e *Expr) bool {
		if e.Op != "in query" || e.written.From != target.Scan.Written.From || !ast.Equal(e.written.Where, target.Scan.Written.Where) {
			return false
		}
		listed := e.Query.Items[0].AsStored()
		return e.Args[0].AsStored().Equal(r.Scan.Items[column.Column]) &&
			listed.Op == OpColumn && listed.Column == target.Scan.Items[key.Column].Column
	})
	switch {
	case i < 0:
		return false
	case r.Scan.Fenced:
		tests[i] = tests[i].narrowed(target.Scan.copied)
	default:
		tests = slices.Delete(tests, i, i+1)
	}
	r.Scan = r.Scan.where(tests)
	return !r.Scan.Fenced
}

// narrowed returns the test e with conditions added to its subquery. They were made for another scan of the same table.
func (e Expr) narrowed(conditions []*Expr) *Expr {
	e.Query = new(*e.Query)
	parts := conjuncts(e.Query.Where)
	for _, c := range conditions {
		column := *c.Args[0]
		column.Relation = e.Query.From.(*Relation)
		parts = append(parts, c.testing(&column))
	}
	e.Query.Where = connect("and", parts)
	return &e
}
