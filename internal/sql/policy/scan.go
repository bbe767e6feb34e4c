package policy

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// restrict returns what the roles may read of t, which is the table of n, or nil if that is all of it.
func (g *guard) restrict(n *node, roles []*Role, t catalog.Table, env bind.Env) (*bind.Relation, error) {
	masks, err := g.masks(n, roles, &t)
	if err != nil {
		return nil, denied(err)
	}
	where, err := g.rows(n, roles)
	if err != nil {
		return nil, denied(err)
	}
	if where == nil && len(masks) == 0 {
		return nil, nil
	}
	query := n.selecting(where)
	for _, c := range t.Columns {
		if mask := masks[c.Name]; mask != nil {
			query.Items = append(query.Items, ast.Item{Expr: mask, Alias: c.Name})
		}
	}
	bound, err := bind.Inner(query, env)
	if err != nil {
		return nil, denied(err)
	}
	g.scans, g.read = g.scans+1, append(g.read, bound.Tables...)

	// The query gave every stored column and then the masks. Keep those that may be seen.
	stored, items, columns := t.Columns, bound.Items, bound.Columns
	scan, next := &bind.Scan{Query: bound.Query, Written: query}, len(stored)
	t.Columns, scan.Items = nil, nil
	for i, c := range stored {
		mask, ruled := masks[c.Name]
		if ruled && mask == nil {
			continue
		}
		if ruled {
			i, c, next = next, columns[next], next+1
		}
		t.Columns, scan.Items, scan.Masked = append(t.Columns, c), append(scan.Items, items[i]), append(scan.Masked, ruled)
	}
	scan.Columns = t.Columns
	t.PrimaryKey, t.Unique = nil, slices.DeleteFunc(slices.Clone(t.Keys()), func(key []string) bool {
		return slices.ContainsFunc(key, func(name string) bool {
			_, ruled := masks[name]
			return ruled
		})
	})
	return &bind.Relation{Table: &t, Columns: t.Columns, Scan: scan}, nil
}

// masks returns the mask of each restricted column of t, which is nil if the column is hidden.
// The restrictions of several roles add up, and a column with two different masks is hidden.
func (g *guard) masks(n *node, roles []*Role, t *catalog.Table) (map[string]ast.Expr, error) {
	rules := slices.Clone(g.Masks)
	for _, role := range roles {
		rules = append(rules, role.Columns...)
	}
	masks := map[string]ast.Expr{}
	for _, rule := range rules {
		if g.nodes[rule.Table] != n {
			continue
		}
		c, err := column(t, rule.Column)
		if err != nil { // it may have been renamed, and the new name is not covered
			return nil, err
		}
		mask := n.own(rule.Table, rule.Expr)
		if other, again := masks[c.Name]; again && !ast.Equal(mask, other) {
			mask = nil
		}
		masks[c.Name] = mask
	}
	return masks, nil
}

func column(t *catalog.Table, name string) (*catalog.Column, error) {
	if c := t.Column(name); c != nil {
		return c, nil
	}
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return nil, fault.New(fault.UnknownColumn, "the table has no stored column %q", "表中没有名为 %q 的存储列", name).Suggest(name, names)
}
