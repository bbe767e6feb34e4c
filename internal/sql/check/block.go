package check

import (
	"cmp"
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// block is one SELECT with its joins flattened.
type block struct {
	*bind.Query
	relations  []*bind.Relation
	conditions []*bind.Expr // the parts of WHERE and of each ON
}

func blockOf(q *bind.Query) *block {
	b := &block{Query: q}
	b.source(q.From)
	b.condition(q.Where)
	return b
}

func (b *block) source(source bind.Source) {
	switch s := source.(type) {
	case *bind.Relation:
		b.relations = append(b.relations, s)
	case *bind.Join:
		b.source(s.Left)
		b.source(s.Right)
		b.condition(s.On)
	}
}

func (b *block) condition(e *bind.Expr) {
	switch {
	case e == nil:
	case e.Op == "and":
		for _, part := range e.Args {
			b.condition(part)
		}
	default:
		b.conditions = append(b.conditions, e)
	}
}

// columns returns the columns of b's own relations that exprs read.
func (b *block) columns(exprs ...*bind.Expr) (found []*bind.Expr) {
	for _, root := range exprs {
		root.Walk(func(e *bind.Expr) {
			if e.Op == bind.OpColumn && slices.Contains(b.relations, e.Relation) {
				found = append(found, e)
			}
		})
	}
	return found
}

// reads returns the relations of those columns, once each.
func (b *block) reads(exprs ...*bind.Expr) (found []*bind.Relation) {
	for _, e := range b.columns(exprs...) {
		if !slices.Contains(found, e.Relation) {
			found = append(found, e.Relation)
		}
	}
	return found
}

// passesRows reports whether each row of q is one row of its FROM.
func passesRows(q *bind.Query) bool { return q != nil && q.Set == nil && !q.Aggregated && !q.Distinct }

// origin is a column of a table.
type origin struct {
	table  *catalog.Table
	column catalog.Column
}

// originOf follows e through subqueries to the stored column whose values it has, if there is one.
func originOf(e *bind.Expr) (origin, bool) {
	if e = e.AsStored(); e.Op != bind.OpColumn {
		return origin{}, false
	}
	switch q := e.Relation.Definition(); {
	case q == nil:
		return origin{e.Relation.Table, e.Relation.Columns[e.Column]}, true
	case q.Set == nil:
		return originOf(q.Items[e.Column])
	}
	return origin{}, false
}

func (o origin) String() string { return o.table.Name + "." + o.column.Name }

func (o origin) expr() ast.Expr { return &ast.Column{Name: o.column.Name} }

// anyRow selects a row of t if one meets the conditions.
func anyRow(t *catalog.Table, conditions ...ast.Expr) *ast.Select {
	return &ast.Select{
		Items: []ast.Item{{Expr: ast.Int(1)}}, From: &ast.Table{Schema: t.Schema, Name: t.Name},
		Where: ast.Fn("and", conditions...), Limit: new(int64(1)),
	}
}

func isSet(e ast.Expr) ast.Expr { return ast.Fn("not", ast.Fn("is null", e)) }

// nameOf names a relation as its author would know it.
func nameOf(r *bind.Relation) string {
	switch {
	case r.Table != nil:
		return r.Table.Name
	case r.CTE != nil:
		return r.CTE.Name
	}
	return cmp.Or(r.Name, "(SELECT …)")
}
