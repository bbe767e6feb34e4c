package query

import (
	"context"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
	"wenshu/internal/sql/check"
	"wenshu/internal/sql/policy"
)

// Visible returns the tables of a source as one user may see them, with their comments and foreign keys.
func (d *Door) Visible(ctx context.Context, user policy.User, source string) (*catalog.Catalog, error) {
	db, err := d.source(source)
	if err != nil {
		return nil, err
	}
	whole, err := db.Described(ctx)
	if err != nil {
		return nil, err
	}
	return d.Policy.Visible(user, source, bind.Env{Catalog: whole, Zone: db.Zone(), Now: time.Now()})
}

// Shape is what a query would read and give.
type Shape struct {
	Columns []catalog.Column
	Tables  []*catalog.Table // with those that the policy reads for it, which the user may not see
	Scope   policy.Scope
	Origins []bind.Origin // of its result
	Uses    check.Uses
}

// Describe returns the shape of a query that Run would accept, without running it.
func (d *Door) Describe(ctx context.Context, r Request) (Shape, error) {
	p, err := d.prepare(ctx, r)
	if err != nil {
		return Shape{}, err
	}
	bound, err := p.approved.Statement()
	if err != nil {
		return Shape{}, err
	}
	return Shape{bound.Columns, bound.Tables, p.approved.Scope, bound.Origins(), check.UsesOf(bound)}, nil
}
