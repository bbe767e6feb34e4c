package policy

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// Reach is the tables of a source that a role reads, by whether a row rule limits them.
type Reach struct {
	Role           string
	Limited, Whole []string
}

// Check binds each rule on a source, with NULL for every attribute. It returns
// those that do not fit or, if all do, what each role reads there.
func (p *Policy) Check(source string, env bind.Env) (problems fault.Problems, reaches []Reach) {
	env.Attribute = func(string) (ast.Expr, error) { return ast.Null(), nil }
	tables, rules := p.graph(source, env.Catalog), slices.Clone(p.Masks)
	for _, role := range p.Roles {
		rules = slices.Concat(rules, role.Rows, role.Columns)
	}
	for _, rule := range rules {
		n := tables.nodes[rule.Table]
		if n == nil {
			continue
		}
		// A table that cannot be read at all is reported with its skill.
		if stored, err := bind.Inner(n.selecting(nil), env); err == nil {
			if err := n.check(rule, stored.Columns, env); err != nil {
				problems.Add(rule.Place, err)
			}
		}
	}
	for _, role := range p.Roles {
		reach := Reach{Role: role.Name}
		for _, t := range p.Tables {
			if t.Source != source {
				continue
			}
			g := &guard{Policy: p, graph: tables, roles: []*Role{role}, whole: env}
			if a, err := g.authorize(&ast.Select{Items: []ast.Item{{Expr: ast.Int(1)}}, From: t.From}); err == nil && a.Scope.Limited {
				reach.Limited = append(reach.Limited, t.Name)
			} else if err == nil {
				reach.Whole = append(reach.Whole, t.Name)
			}
		}
		if problems == nil && len(reach.Limited)+len(reach.Whole) > 0 {
			reaches = append(reaches, reach)
		}
	}
	return problems, reaches
}

// check returns why a rule does not fit n, which has the given columns.
func (n *node) check(rule Rule, columns []catalog.Column, env bind.Env) error {
	query, e := n.selecting(nil), n.own(rule.Table, rule.Expr)
	if rule.Column == "" {
		query.Where = e
	} else if _, err := column(&catalog.Table{Columns: columns}, rule.Column); err != nil || e == nil {
		return err
	} else {
		query.Items = []ast.Item{{Expr: e}}
	}
	_, err := bind.Inner(query, env)
	return err
}
