package bind

import (
	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// Guard decides what a query reads when it names a table. It binds what it
// returns apart from that query, so no name of the query can reach into it.
// A nil relation leaves the table as it is.
type Guard interface {
	// Table is asked about a table of the catalog.
	Table(*catalog.Table) (*Relation, error)
	// Defined is asked about a table that a skill defines by a query.
	Defined(*ast.Derived) (*Relation, error)
}

// attributes is the qualifier of the asking user's attributes, as in user.region.
const attributes = "user"

// mention returns a copy of a guard's answer, for one place in a query.
func mention(r *Relation, err error) *Relation {
	if err != nil {
		panic(fault.From(err))
	}
	if r == nil {
		return nil
	}
	return new(*r)
}

// derived binds a subquery in FROM.
func (b *binder) derived(d *ast.Derived) *Relation {
	if d.Defined != "" && b.Guard != nil {
		if r := mention(b.Guard.Defined(d)); r != nil {
			r.Name = d.Alias
			return r
		}
	}
	q := b.inner(d.Query, d.Columns)
	return &Relation{Query: q, Name: d.Alias, Columns: q.Columns}
}

// stored returns the relation that a table of the catalog stands for.
func (b *binder) stored(t *catalog.Table, name string) *Relation {
	if b.Guard != nil {
		if r := mention(b.Guard.Table(t)); r != nil {
			r.Name = name
			return r
		}
	}
	return &Relation{Table: t, Name: name, Columns: t.Columns}
}

// attribute binds a value of the asking user.
func (b *binder) attribute(name string) *Expr {
	value, err := b.Attribute(name)
	if err != nil {
		panic(fault.From(err))
	}
	return b.expr(value)
}

// Inner binds a query for use in the FROM of another. Unlike a statement, it may pass on columns that cannot be read.
func Inner(query *ast.Select, env Env) (*Statement, error) {
	return run(env, func(b *binder) *Query { return b.inner(query, nil) })
}
