package link

import (
	"cmp"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// This file finds which dimension a word means, when several share it.

// choose returns the one dimension among candidates that fits the metrics, the
// conversation or the skills' preference, or nil.
func (r *reader) choose(candidates []*skill.Dimension) *skill.Dimension {
	candidates = r.fitting(candidates)
	if len(candidates) == 1 {
		return candidates[0]
	}
	if r.last != nil { // 深圳呢 after a question about the customers of 广州
		if same := sole(those(candidates, r.inLastQuery)); same != nil {
			return same
		}
	}
	var preferred []*skill.Dimension // by each skill that has a say; the metric's own has the last
	for _, s := range r.model.Skills {
		if i := slices.IndexFunc(s.Prefer, func(d *skill.Dimension) bool { return slices.Contains(candidates, d) }); i >= 0 {
			if preferred = add(preferred, s.Prefer[i]); r.every(func(m *skill.Metric) bool { return m.Skill == s }) {
				return s.Prefer[i]
			}
		}
	}
	return sole(preferred)
}

func (r *reader) fitting(candidates []*skill.Dimension) []*skill.Dimension {
	return narrow(candidates, func(d *skill.Dimension) bool {
		if r.metrics == nil { // a listing
			return slices.ContainsFunc(r.groups, func(g group) bool { return r.attribute(g.token, d.Exprs) != nil })
		}
		return r.every(func(m *skill.Metric) bool { return r.model.Fits(m, d.Exprs) })
	})
}

func (r *reader) inLastQuery(d *skill.Dimension) bool {
	q := r.last.Query
	return slices.Contains(q.By, d.Name) || slices.ContainsFunc(q.AllFilters(), func(f metric.Filter) bool { return f.Name == d.Name })
}

// expr returns the expression that the query's first metric reads for d, or nil.
func (r *reader) expr(d *skill.Dimension) ast.Expr {
	if r.metrics == nil || d == nil {
		return nil
	}
	return r.model.Read(r.metrics[0].Leaves[0], d.Exprs)
}

// home returns the table that the query reads d from, or nil.
func (r *reader) home(d *skill.Dimension) *skill.Table { return r.model.Home(r.expr(d)) }

// otherRoles returns the candidates that read d's table in another role, as a destination does an origin's.
func (r *reader) otherRoles(d *skill.Dimension, candidates []*skill.Dimension) []*skill.Dimension {
	return those(candidates, func(other *skill.Dimension) bool { return r.home(d).IsOtherRole(r.home(other)) })
}

// roleInDoubt reports whether the question hints at a role that no marker names,
// so that the preferred one cannot be assumed: 发北京, 北京收了多少, 上海发各城市.
func (r *reader) roleInDoubt(at place, d *skill.Dimension, candidates []*skill.Dimension) bool {
	if r.otherRoles(d, candidates) == nil {
		return false
	}
	if at.before.is("verb") || at.before.is("directed") && at.kind == aFilter || r.says("receiving") && !r.every(func(m *skill.Metric) bool { return m.Format == skill.Money }) {
		return true
	}
	// Where a later event happens is not where the row began: 上海签收了多少.
	if at.kind == aFilter && r.verbs != nil && r.anyLeaf(isLaterEvent) && all(r.filters, func(c filter) bool { return c.marker == nil }) {
		return true
	}
	if r.last != nil && slices.ContainsFunc(r.otherRoles(r.choosePreferred(candidates), r.model.Dimensions), r.inLastQuery) {
		return !r.inLastQuery(d) || len(those(candidates, r.inLastQuery)) > 1 && len(r.filters) == 1 || r.verbs != nil || r.has("among") || at.kind == aGroup
	}
	// Something already fills this role, and a verb has come between.
	return slices.ContainsFunc(r.conditions, func(c condition) bool {
		return r.home(c.dimension) == r.home(d) &&
			(c.marker != nil || slices.ContainsFunc(r.verbs, func(v mention) bool { return c.at < v.at && v.at < at.at }))
	})
}

// choosePreferred is choose with no regard to the conversation.
func (r *reader) choosePreferred(candidates []*skill.Dimension) *skill.Dimension {
	fresh := *r
	fresh.last = nil
	return fresh.choose(candidates)
}

// attribute returns the first of exprs that each thing a noun names has one value of, or nil.
func (r *reader) attribute(noun *token, exprs []ast.Expr) ast.Expr {
	for _, e := range exprs {
		if slices.ContainsFunc(noun.tables, func(t *skill.Table) bool { return r.model.Reaches(t, e) }) {
			return e
		}
	}
	return nil
}

// belongs reports whether d, as this query reads it, is an attribute of what a noun names.
func (r *reader) belongs(d *skill.Dimension, noun *token) bool {
	if e := r.expr(d); e != nil {
		return r.attribute(noun, []ast.Expr{e}) != nil
	}
	return r.attribute(noun, d.Exprs) != nil
}

// mayDescribe reports whether a condition that is not an attribute of a noun may
// still stand before it. 买了美妆的订单有多少 counts those orders, but
// 买了美妆的客户的销售额 is not the sales of 美妆.
func (r *reader) mayDescribe(noun *token) bool {
	return r.counts(noun) || r.rank.said && r.groups == nil && r.grains == nil && !r.has("share")
}

// dimensionOf returns the one dimension that a mention means, or nil.
func (r *reader) dimensionOf(g *group) *skill.Dimension {
	candidates := g.dimensions
	if g.marker != nil {
		candidates = those(candidates, func(d *skill.Dimension) bool { return slices.Contains(g.marker.marks, d) })
	}
	if noun := cmp.Or(g.owner, g.head); noun != nil {
		// 客户所在城市 is whichever dimension reads the customer's own city.
		own := those(r.model.Dimensions, func(d *skill.Dimension) bool {
			return r.belongs(d, noun) && slices.ContainsFunc(candidates, func(said *skill.Dimension) bool {
				return ast.Equal(r.attribute(noun, said.Exprs), r.attribute(noun, d.Exprs))
			})
		})
		if own != nil {
			return r.choose(narrow(own, func(d *skill.Dimension) bool { return slices.Contains(candidates, d) }))
		}
		if g.owner != nil || !r.mayDescribe(noun) {
			return nil
		}
	}
	// Failing all else, 状态 is that of the metric's own rows.
	return cmp.Or(r.choose(candidates), sole(those(candidates, func(d *skill.Dimension) bool {
		return r.everyLeaf(func(m *skill.Metric) bool { return r.home(d) == m.Table })
	})))
}
