package policy

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// guard is one user's view of one source, for the binding of one statement.
type guard struct {
	*Policy
	*graph
	roles []*Role  // nil for an administrator
	whole bind.Env // the source as stored, with the user's attributes
	free  bool     // the user's own query is free SQL

	scans int              // how many were handed to the binder
	read  []*catalog.Table // by scans and by the queries of defined tables
}

func (p *Policy) guard(user User, source string, env bind.Env) (g *guard, err error) {
	g = &guard{Policy: p, graph: p.graph(source, env.Catalog), whole: env}
	g.free, g.whole.Free = env.Free, false
	g.whole.Attribute = func(name string) (ast.Expr, error) {
		if user.Attrs[name] == "" {
			return nil, fault.New(fault.Denied, "your role needs the attribute %q, which you do not have; ask an administrator",
				"你的角色需要属性 %q，但你没有该属性；请联系管理员", name)
		}
		return ast.Text(user.Attrs[name]), nil
	}
	if user.IsAdmin() {
		return g, nil
	}
	if g.roles, err = p.RolesOf(user); err != nil {
		return nil, err
	}
	// A rule that cannot be applied denies every query, not only those that it would limit.
	for _, role := range g.roles {
		for _, rule := range role.Rows {
			if n := g.nodes[rule.Table]; n != nil {
				if _, err := bind.Inner(n.selecting(n.own(rule.Table, rule.Expr)), g.whole); err != nil {
					return nil, denied(err)
				}
			}
		}
	}
	return g, nil
}

// denied turns the failure of a rule into a denial. Its own message may name what the rule hides.
func denied(err error) error {
	if fault.Is(err, fault.Denied) {
		return &fault.Error{Code: fault.Denied, Text: fault.From(err).Text} // without its position in the rule
	}
	return fault.New(fault.Denied,
		"your permissions cannot be applied; ask an administrator to check your attributes and to run `wenshu check`",
		"无法应用你的权限；请联系管理员核对你的属性，并运行 `wenshu check`").Because(err)
}

// env returns what the user's own query is bound to.
func (g *guard) env() bind.Env {
	v := view{g, g.roles}
	env := v.env()
	if env.Free = g.free; g.roles != nil {
		env.Catalog = catalog.New(slices.DeleteFunc(slices.Clone(env.Catalog.Tables), func(t *catalog.Table) bool {
			return v.granting(g.byTable[t]) == nil
		}))
	}
	return env
}

// view answers the binder for some of the user's roles: all of them or, inside a
// table that a skill defines, those that may read that table. Only there is a
// table that no skill declares in the catalog, and it is read as stored.
type view struct {
	*guard
	roles []*Role // nil for an administrator
}

func (v view) env() bind.Env {
	env := v.whole
	env.Attribute, env.Guard = nil, v
	return env
}

func (v view) granting(n *node) (roles []*Role) {
	for _, role := range v.roles {
		if n != nil && slices.ContainsFunc(n.names, func(t *Table) bool { return slices.Contains(role.Tables, t) }) {
			roles = append(roles, role)
		}
	}
	return roles
}

// readers returns the roles that may read n or, if none may, the error for a table that does not exist.
func (v view) readers(n *node, name string) (roles []*Role, err error) {
	if roles = v.granting(n); roles == nil && v.roles != nil {
		_, err = catalog.New(nil).Table("", name)
	}
	return roles, err
}

func (v view) Table(t *catalog.Table) (*bind.Relation, error) {
	n := v.byTable[t]
	if n == nil {
		return nil, nil
	}
	roles, err := v.readers(n, t.Name)
	if err != nil {
		return nil, err
	}
	return v.restrict(n, roles, *t, v.whole)
}

func (v view) Defined(d *ast.Derived) (*bind.Relation, error) {
	n := v.byName[d.Defined]
	roles, err := v.readers(n, d.Defined)
	if err != nil || n == nil {
		return nil, err
	}
	inner, err := bind.Inner(d.Query, view{v.guard, roles}.env())
	if err != nil {
		return nil, err
	}
	v.read = append(v.read, inner.Tables...)
	r := &bind.Relation{Query: inner.Query, Columns: inner.Columns}
	env := v.whole
	env.Guard = standIn{n.from, r}
	if restricted, err := v.restrict(n, roles, catalog.Table{Name: d.Defined, Columns: r.Columns}, env); restricted != nil || err != nil {
		return restricted, err
	}
	return r, nil
}

// standIn puts a relation that is already bound in the place of one defined table.
type standIn struct {
	from     ast.Source
	relation *bind.Relation
}

func (standIn) Table(*catalog.Table) (*bind.Relation, error) { return nil, nil }

func (s standIn) Defined(d *ast.Derived) (*bind.Relation, error) {
	if s.from != d {
		return nil, nil
	}
	return s.relation, nil
}
