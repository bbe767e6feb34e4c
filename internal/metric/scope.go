package metric

import (
	"cmp"
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// measure is an aggregate in the role of Value, Whole, opening or a prior.
type measure struct {
	role Role
	leaf *skill.Metric
}

// scope is the rows that a measure reads, and the keys that group them.
type scope struct {
	measure
	route route
	keys  []ast.Item
	fixed []ast.Expr // conditions that must stand in WHERE to be fast: periods and subqueries
	where []ast.Expr // the others
}

// scope resolves the query's period, groupings and filters for a measure.
func (p *Plan) scope(m measure) (*scope, error) {
	conditions := p.Filters
	if m.role != Whole {
		conditions = slices.Concat(conditions, p.Parts)
	}
	conditions = slices.Concat(conditions, p.defaults(m.leaf))
	s := &scope{measure: m, route: p.route(m.leaf, conditions), where: []ast.Expr{m.leaf.Filter}}
	if parent := s.route.arrival(m.leaf.Table); parent != nil {
		p.overlaps, s.where = true, append(s.where, parent.Found())
	}
	p.addTime(s)
	if err := p.addGroups(s); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.addAttributes(s), p.addConditions(s, conditions)); err != nil {
		return nil, err
	}
	// A whole that is the sum of its groups keeps their keys, to share their scan.
	if m.role == Whole && !p.wholeHasEveryKey() && (m.leaf.Kind < skill.Sum || s.route.root != m.leaf.Table) {
		within := p.aliases(p.Query.Share.Within)
		s.keys = slices.DeleteFunc(s.keys, func(key ast.Item) bool { return !slices.Contains(within, key.Alias) })
	}
	s.where = slices.DeleteFunc(s.where, func(e ast.Expr) bool { return e == nil })
	return s, nil
}

func (p *Plan) wholeHasEveryKey() bool { return len(p.Query.Share.Within) == len(p.Query.Keys()) }

// pick returns the first of exprs that the aggregate's table reaches, or else that its details do.
func (s *scope) pick(exprs []ast.Expr) ast.Expr {
	return cmp.Or(s.route.model.Pick(s.leaf.Table, exprs), s.route.model.Pick(s.route.root, exprs))
}

// route returns the table to read: the aggregate's own or, for a count that is
// grouped by its details, the table of those.
func (p *Plan) route(leaf *skill.Metric, conditions []Condition) route {
	needed := each(p.by, func(d *skill.Dimension) []ast.Expr { return d.Exprs })
	if len(leaf.Table.Key) != 1 { // there may be no semi-join
		needed = append(needed, each(conditions, Condition.exprs)...)
	}
	needed = slices.DeleteFunc(needed, func(exprs []ast.Expr) bool { return p.reaches(leaf.Table, exprs) })
	if detail := p.detail(leaf.Table, needed...); len(needed) > 0 && detail != nil && leaf.Repeatable() != nil {
		return fromDetail(p.model, detail, leaf.Table)
	}
	return from(p.model, leaf.Table)
}

// detail returns the one table of t's details that reaches all that is needed, or nil.
// Details of details come second, since not every row has some.
func (p *Plan) detail(t *skill.Table, needed ...[]ast.Expr) *skill.Table {
	fit := slices.DeleteFunc(slices.Clone(t.Details), func(detail *skill.Table) bool { return !p.reaches(detail, needed...) })
	nearest := slices.DeleteFunc(slices.Clone(fit), func(detail *skill.Table) bool {
		return slices.ContainsFunc(detail.Reached()[1:], func(other *skill.Table) bool { return slices.Contains(fit, other) })
	})
	if len(nearest) != 1 {
		return nil
	}
	return nearest[0]
}

// addConditions tests each condition on the rows or, with a semi-join, on their
// details. One row of details must pass all the conditions that its table can test.
func (p *Plan) addConditions(s *scope, conditions []Condition) error {
	var rest []Condition
	for _, c := range conditions {
		if e := s.pick(c.exprs()); e != nil {
			s.where = append(s.where, c.test(s.route, e)...)
		} else {
			rest = append(rest, c)
		}
	}
	for len(rest) > 0 {
		detail := cmp.Or(p.detail(s.leaf.Table, each(rest, Condition.exprs)...), p.detail(s.leaf.Table, rest[0].exprs()))
		test := p.semiJoin(s.leaf.Table, detail, rest)
		if test == nil {
			return unanswerable("%s cannot be filtered by %s", "%s不能按%s筛选", s.leaf.Label, rest[0].Names().Label)
		}
		s.fixed = append(s.fixed, test)
		rest = slices.DeleteFunc(rest, func(c Condition) bool { return p.reaches(detail, c.exprs()) })
	}
	return nil
}

// semiJoin tests that a row of parent has a detail that passes those of the
// conditions that it reaches. It returns nil if one column does not join the two.
func (p *Plan) semiJoin(parent, detail *skill.Table, conditions []Condition) ast.Expr {
	if detail == nil {
		return nil
	}
	details := fromDetail(p.model, detail, parent)
	join := details.arrival(parent)
	if len(join.Keys) != 1 {
		return nil
	}
	var where []ast.Expr
	for _, c := range conditions {
		if e := p.model.Pick(detail, c.exprs()); e != nil {
			where = append(where, c.test(details, e)...)
		}
	}
	return &ast.Subquery{In: join.Keys[0], Query: details.read([]ast.Item{{Expr: join.Columns[0]}}, where...)}
}
