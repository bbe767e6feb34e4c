package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

func (p *Plan) addGroups(s *scope) error {
	for _, d := range p.by {
		e := s.pick(d.Exprs)
		if e == nil {
			return unanswerable("%s cannot be split by %s", "%s不能按%s拆分", s.leaf.Label, d.Label)
		}
		value, matched := s.route.value(e), s.route.matched(e)
		s.keys = append(s.keys, ast.Item{Expr: labelled(d, value, p.namedGroups(d)), Alias: d.Name})
		for i, alias := range p.keyAliases(d) {
			s.keys = append(s.keys, ast.Item{Expr: p.model.Home(e).Key[i], Alias: alias})
		}
		s.where = append(s.where, matched)
		if d.DropNulls || p.Metrics == nil && len(p.by) == 1 {
			s.where = append(s.where, isSet(value))
		}
		if d.DropNulls || matched != nil {
			p.dropping = append(p.dropping, d)
		}
	}
	return nil
}

// namedGroups returns the groups that label d's rows: those in a filter that
// lists several things to set side by side, such as two groups, or a group and a
// value. An entity's rows keep their own names, as they keep their keys.
func (p *Plan) namedGroups(d *skill.Dimension) []string {
	for _, c := range slices.Concat(p.Parts, p.Filters) {
		if c.Dimension == d && d.Entity == nil && c.Op == In && len(c.Values) > 1 && d.Disjoint(c.Values) {
			return slices.DeleteFunc(slices.Clone(c.Values), func(v string) bool { return d.Members(v) == nil })
		}
	}
	return nil
}

// labelled returns e as people see it. A code with no label shows as itself.
func labelled(d *skill.Dimension, e ast.Expr, groups []string) ast.Expr {
	labels := &ast.Case{Else: &ast.Cast{Expr: e, To: table.Text}}
	for _, group := range groups {
		labels.Whens = append(labels.Whens, ast.When{If: among(e, d.Stored(group)), Then: ast.Text(group)})
	}
	for _, code := range d.Codes {
		labels.Whens = append(labels.Whens, ast.When{If: among(e, []string{code.Stored}), Then: ast.Text(code.Label)})
	}
	if labels.Whens == nil {
		return e
	}
	return labels
}

func (p *Plan) addAttributes(s *scope) error {
	for _, d := range p.show {
		e := p.attribute(s, d)
		if e == nil {
			return unanswerable("%s is not an attribute of what is listed", "%s不是所列对象的属性", d.Label)
		}
		s.keys = append(s.keys, ast.Item{Expr: labelled(d, s.route.value(e), nil), Alias: d.Name})
	}
	return nil
}

// attribute returns d as an attribute of a grouped entity, or nil. Unless s
// reaches it through the entity, it would split the entity's row.
func (p *Plan) attribute(s *scope, d *skill.Dimension) ast.Expr {
	for _, by := range p.by {
		if by.Entity == nil {
			continue
		}
		entity := p.model.Home(s.pick(by.Exprs))
		e := p.model.Pick(entity, d.Exprs)
		if e != nil && !slices.ContainsFunc(p.model.TablesOf(e), func(t *skill.Table) bool {
			rest, _ := entity.Path(t)
			return !slices.Equal(s.route.path(t), append(s.route.path(entity), rest...))
		}) {
			return e
		}
	}
	return nil
}
