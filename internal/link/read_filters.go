package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// condition is a filter of the question with its dimension chosen.
type condition struct {
	filter
	metric.Filter
	dimension *skill.Dimension // nil for a term
	apart     bool             // its values are set side by side
}

// readFilters chooses each filter's dimension, and reads lists of values.
func (r *reader) readFilters() error {
	for _, c := range r.filters {
		if c.isThreshold() {
			continue // a threshold
		}
		read, err := r.condition(c)
		if err != nil {
			return err
		}
		r.conditions = append(r.conditions, read)
	}
	for i, a := range r.conditions {
		for _, b := range r.conditions[i+1:] {
			// Two values of one dimension need a list, unless one is the whole or an exception.
			if a.Name == b.Name && !r.has("share") && a.Op == metric.In && b.Op == metric.In && !slices.Equal(a.Values, b.Values) {
				return b.unclear()
			}
		}
	}
	if slices.ContainsFunc(r.filters, func(c filter) bool { return c.marker != nil }) {
		r.take("origin")
	}
	if slices.ContainsFunc(r.conditions, func(c condition) bool { return c.Op == metric.NotIn }) {
		r.take("other")
	}
	return r.mergeFilters()
}

func (r *reader) condition(c filter) (condition, error) {
	read := condition{filter: c, Filter: metric.Filter{Op: c.op}}
	if c.term != nil {
		read.Name = c.term.Name
		if c.head != nil && !r.hasAttribute(c.head, c.term.Exprs()) && !r.mayDescribe(c.head) {
			return read, c.unclear()
		}
		return read, nil
	}
	candidates := c.dimensions
	for _, other := range r.filters { // in 上海发往北京, the verb leaves the other role to 上海
		if other.marker != nil && c.marker == nil {
			candidates = narrow(candidates, func(d *skill.Dimension) bool { return !slices.Contains(other.marker.marks, d) })
		}
	}
	if c.head != nil {
		own := those(candidates, func(d *skill.Dimension) bool { return r.belongs(d, c.head) })
		if own != nil {
			candidates = own
		} else if !r.mayDescribe(c.head) {
			return read, c.unclear()
		}
	} else if r.nextToCounted(c) {
		return read, c.unclear()
	}
	d := r.choose(candidates)
	if d == nil {
		return read, c.unclear()
	}
	read.dimension, read.Name = d, d.Name
	if c.number != "" {
		read.Values = []string{c.number}
		return read, nil
	}
	for _, t := range c.values {
		read.Values = append(read.Values, t.valueOf(d))
	}
	if c.op == metric.NotIn {
		// "Not cancelled" may or may not keep the other statuses that a default leaves out, and
		// "orders without X" may or may not keep those that also hold something else.
		if slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool {
			return m.Any(func(leaf *skill.Metric) bool {
				return leaf.DefaultOn(d) != nil || r.model.Pick(leaf.Table, d.Exprs) == nil && r.model.Read(leaf, d.Exprs) != nil
			})
		}) {
			return read, c.unclear()
		}
		return read, nil
	}
	if r.throughDetails(d) {
		return read, c.unclear()
	}
	return read, r.readList(&read)
}

// throughDetails reports whether filtering by d would give a sum of whole rows
// for the sake of a part of each, such as the shipping of orders that hold one product.
func (r *reader) throughDetails(d *skill.Dimension) bool {
	return r.metrics != nil && !r.everyLeaf(func(leaf *skill.Metric) bool {
		return r.model.Pick(leaf.Table, d.Exprs) != nil || r.model.Read(leaf, d.Exprs) == nil || leaf.Repeatable() != nil
	})
}

// readList decides whether several values are wanted together or one by one.
func (r *reader) readList(c *condition) error {
	if len(c.Values) == 1 {
		return nil
	}
	d := c.dimension
	exhaustive := d.Codes != nil && len(d.Stored(c.Values...)) == len(d.Codes)
	grouped := slices.ContainsFunc(r.groups, func(g group) bool { return slices.Contains(g.dimensions, d) })
	otherGroups := r.grains != nil || len(r.figures) > 1 && r.figures[1].named != nil || r.groups != nil
	switch {
	case !d.Disjoint(c.Values):
		return c.unclear()
	case grouped: // 华东和华南哪个大区…, 线上线下各渠道
		if slices.ContainsFunc(c.Values, func(v string) bool { return d.Members(v) != nil }) {
			return c.unclear()
		}
	case (c.summed || r.has("together")) && !c.opposed && (otherGroups || !r.has("apart")):
		r.take("together")
	case c.opposed || exhaustive || r.has("apart", "versus", "split") && !r.has("together") && (r.groups == nil || r.has("versus") || r.asksWhich()):
		c.apart = true
	default:
		return c.unclear()
	}
	return nil
}

// choose returns the one dimension that a word means here, or nil.
func (r *reader) choose(candidates []*skill.Dimension) *skill.Dimension {
	candidates = narrow(candidates, func(d *skill.Dimension) bool {
		if r.metrics == nil { // a listing
			return slices.ContainsFunc(r.groups, func(g group) bool { return r.hasAttribute(g.token, d.Exprs) })
		}
		return r.every(func(m *skill.Metric) bool { return r.model.Fits(m, d.Exprs) })
	})
	if len(candidates) == 1 {
		return candidates[0]
	}
	if r.last != nil { // 深圳呢 after a question about the customers of 广州
		if same := those(candidates, func(d *skill.Dimension) bool {
			return slices.ContainsFunc(r.last.Query.AllFilters(), func(f metric.Filter) bool { return f.Name == d.Name })
		}); len(same) == 1 {
			return same[0]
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

// expr returns the expression that the query's first metric reads for d.
func (r *reader) expr(d *skill.Dimension) ast.Expr {
	if r.metrics == nil {
		return nil
	}
	return r.model.Read(r.metrics[0].Leaves[0], d.Exprs)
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

func (r *reader) hasAttribute(noun *token, exprs []ast.Expr) bool {
	return r.attribute(noun, exprs) != nil
}

// belongs reports whether d, as this query reads it, is an attribute of what a noun names.
func (r *reader) belongs(d *skill.Dimension, noun *token) bool {
	if e := r.expr(d); e != nil {
		return r.hasAttribute(noun, []ast.Expr{e})
	}
	return r.hasAttribute(noun, d.Exprs)
}

// mayDescribe reports whether a condition that is not an attribute of a noun may
// still stand before it. 买了美妆的订单有多少 counts those orders, but
// 买了美妆的客户的销售额 is not the sales of 美妆.
func (r *reader) mayDescribe(noun *token) bool {
	return r.counts(noun) || r.verbs == nil && noun.tables[0].Time == nil && r.metrics != nil ||
		r.rank.said && r.groups == nil && r.grains == nil && !r.has("share")
}

// nextToCounted reports whether a value follows a counted entity that could
// hold it, as in "how many customers in Beijing".
func (r *reader) nextToCounted(c filter) bool {
	before, chosen := r.neighbour(c.at, -1), r.choose(c.dimensions)
	return c.marker == nil && chosen != nil && slices.ContainsFunc(r.figures, func(fig figure) bool {
		if fig.at != before.at || c.at > fig.at+2 || fig.units == nil {
			return false
		}
		noun := fig.units[len(fig.units)-1]
		return !r.belongs(chosen, noun) && slices.ContainsFunc(c.dimensions, func(d *skill.Dimension) bool { return r.belongs(d, noun) })
	})
}
