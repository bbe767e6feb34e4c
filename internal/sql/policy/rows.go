package policy

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// maxSteps bounds the joins that are followed from one table.
const maxSteps = 10_000

// graph is the declared tables of one source, with the names of one stored table made one node.
type graph struct {
	nodes   map[*Table]*node
	byTable map[*catalog.Table]*node
	byName  map[string]*node
}

// node is a table of the database, or one that a skill defines by a query.
type node struct {
	names []*Table
	alias string
	from  ast.Source
}

func (p *Policy) graph(source string, tables *catalog.Catalog) *graph {
	g := &graph{nodes: map[*Table]*node{}, byTable: map[*catalog.Table]*node{}, byName: map[string]*node{}}
	for _, t := range p.Tables {
		if t.Source != source {
			continue
		}
		n := &node{alias: t.Name, from: t.From}
		if from, ok := t.From.(*ast.Table); ok {
			// A table that is not found stays a node, so that a rule that needs it fails.
			if stored, err := tables.Table(from.Schema, from.Name); err == nil && g.byTable[stored] != nil {
				n = g.byTable[stored]
			} else if err == nil {
				g.byTable[stored] = n
			}
		}
		n.names, g.nodes[t], g.byName[t.Name] = append(n.names, t), n, n
	}
	return g
}

// selecting returns a query for the rows of n that pass a condition.
func (n *node) selecting(where ast.Expr) *ast.Select {
	return &ast.Select{Items: []ast.Item{{Expr: &ast.Star{}}}, From: n.from, Where: where}
}

// own returns an expression that was written for t, with its columns tied to n,
// so that inside a subquery none can be taken for a column of the outer table.
func (n *node) own(t *Table, e ast.Expr) ast.Expr {
	return ast.Rewrite(e, func(e ast.Expr) ast.Expr {
		if c, ok := e.(*ast.Column); ok && (c.Table == "" || c.Table == t.Name) {
			return ast.Col(n.alias, c.Name)
		}
		return nil
	})
}

// rows returns the condition under which any of the roles sees a row of n, or nil if one sees them all.
func (g *graph) rows(n *node, roles []*Role) (ast.Expr, error) {
	var either []ast.Expr
	for _, role := range roles {
		f := follower{graph: g, role: role}
		condition := f.condition(n, nil)
		if f.steps > maxSteps {
			return nil, fault.New(fault.Unsupported, "a row rule follows more than %d joins", "行规则经过的关联超过 %d 个", maxSteps)
		}
		if condition == nil {
			return nil, nil
		}
		either = append(either, condition)
	}
	return ast.Or(either...), nil
}

// follower carries one role's row rules along the joins.
type follower struct {
	*graph
	role  *Role
	steps int
}

// condition returns what a row of n must pass: its own rules, and for each join to a
// restricted table, that it points to a visible row. No join leads back into the path.
func (f *follower) condition(n *node, path []*node) ast.Expr {
	var all []ast.Expr
	add := func(e ast.Expr) {
		if !slices.ContainsFunc(all, func(other ast.Expr) bool { return ast.Equal(e, other) }) {
			all = append(all, e)
		}
	}
	for _, rule := range f.role.Rows {
		if f.nodes[rule.Table] == n {
			add(n.own(rule.Table, rule.Expr))
		}
	}
	path = append(path, n)
	for _, t := range n.names {
		for _, j := range t.Joins {
			to := f.nodes[j.To]
			if f.steps++; f.steps > maxSteps || slices.Contains(path, to) {
				continue
			}
			if visible := f.condition(to, path); visible != nil {
				add(n.pointsTo(t, j, to, visible))
			}
		}
	}
	return ast.And(all...)
}

// pointsTo returns the condition that a row of n, as t, joins a row of another node that passes where.
func (n *node) pointsTo(t *Table, j Join, to *node, where ast.Expr) ast.Expr {
	// The skill's filter is part of the join: without it, the key need not be unique.
	query := &ast.Select{Items: []ast.Item{{Expr: to.own(j.To, j.Keys[0])}}, From: to.from, Where: ast.And(to.own(j.To, j.To.Filter), where)}
	if len(j.Keys) == 1 {
		return &ast.Subquery{In: n.own(t, j.Columns[0]), Query: query}
	}
	for i := range j.Keys {
		query.Where = ast.And(query.Where, ast.Fn("=", to.own(j.To, j.Keys[i]), n.own(t, j.Columns[i])))
	}
	return &ast.Subquery{Exists: true, Query: query}
}
