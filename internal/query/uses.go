package query

import (
	"context"

	"wenshu/internal/sql/check"
)

// Uses returns what a query reads and tests, without running it.
func (d *Door) Uses(ctx context.Context, r Request) (check.Uses, error) {
	p, err := d.prepare(ctx, r)
	if err != nil {
		return check.Uses{}, err
	}
	bound, err := p.approved.Statement()
	if err != nil {
		return check.Uses{}, err
	}
	return check.UsesOf(bound), nil
}
