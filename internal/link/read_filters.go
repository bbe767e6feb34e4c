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

func (c condition) exprs() []ast.Expr {
	if c.dimension == nil {
		return c.term.Exprs()
	}
	return c.dimension.Exprs
}

// single reports whether the condition leaves one value of its dimension.
func (c condition) single() bool {
	return c.dimension != nil && c.Op == metric.In && len(c.dimension.Stored(c.Values...)) == 1
}

// readFilters chooses each filter's dimension, and reads lists of values.
func (r *reader) readFilters() error {
	for _, f := range r.filters {
		if f.isThreshold() {
			continue
		}
		c, ok := r.condition(f)
		// Two values of one dimension, or terms on one column, need a list, unless one is a whole or an exception.
		repeats := c.Op == metric.In && !r.has("share") && slices.ContainsFunc(r.conditions, func(other condition) bool {
			rivals := other.Name == c.Name && !slices.Equal(other.Values, c.Values) ||
				other.Name != c.Name && (c.term != nil || other.term != nil) && other.at == c.at-1 && ok && readsSameColumn(c.exprs()[0], other.exprs()[0])
			return other.Op == c.Op && rivals
		})
		if !ok || repeats || r.namesThingInstead(c) || !r.applies(c) || !r.readList(&c) {
			return f.unclear()
		}
		r.conditions = append(r.conditions, c)
		if c.marker != nil {
			r.take("origin")
		}
		if c.Op == metric.NotIn {
			r.take("other")
		}
	}
	return r.mergeFilters()
}

func (r *reader) condition(f filter) (c condition, ok bool) {
	c = condition{filter: f, Filter: metric.Filter{Op: f.op}}
	if f.term != nil {
		c.Name = f.term.Name
		return c, f.head == nil || r.attribute(f.head, f.term.Exprs()) != nil || r.mayQualify(f)
	}
	candidates := narrow(f.dimensions, func(d *skill.Dimension) bool { // a consultant's name is no doctor's
		return all(f.values, func(t *token) bool { return !slices.Contains(r.index[d.Name].Idle, t.valueOf(d)) })
	})
	for _, other := range r.filters { // in 上海发往北京, the verb leaves the other role to 上海
		if other.marker != nil && f.marker == nil {
			candidates = narrow(candidates, func(d *skill.Dimension) bool { return !slices.Contains(other.marker.marks, d) })
		}
	}
	if f.head != nil {
		candidates = narrow(candidates, func(d *skill.Dimension) bool { return r.belongs(d, f.head) })
	}
	d := r.choose(candidates)
	if d == nil || f.head != nil && !r.belongs(d, f.head) && !r.mayQualify(f) ||
		f.marker == nil && (r.roleInDoubt(f.place, d, f.dimensions) || f.head == nil && r.followsOwner(f, d)) {
		return c, false
	}
	c.dimension, c.Name = d, d.Name
	for _, t := range f.values {
		c.Values = append(c.Values, t.valueOf(d))
	}
	if f.number != "" {
		c.Values = []string{f.number}
	}
	return c, true
}

// mayQualify reports whether a condition on rows may stand before a noun that
// it is no attribute of. With 的 or a negation it chooses those things, and not their rows: 没差评的医生.
func (r *reader) mayQualify(f filter) bool {
	return r.counts(f.head) || r.mayDescribe(f.head) && f.op != metric.NotIn && !f.head.afterOf
}

// followsOwner reports whether a value comes right after an entity that holds it
// in another dimension than d, as in "how many customers in Beijing".
func (r *reader) followsOwner(f filter, d *skill.Dimension) bool {
	i := slices.IndexFunc(r.tokens, func(t token) bool { return f.values != nil && t.start == f.values[0].start })
	if i < 2 || !r.tokens[i-1].is("prep", "from") || !r.english {
		return false
	}
	noun := &r.tokens[i-2]
	return !r.belongs(d, noun) && slices.ContainsFunc(f.dimensions, func(other *skill.Dimension) bool { return r.belongs(other, noun) })
}

// applies reports whether a condition has one plain meaning for each aggregate of the query.
func (r *reader) applies(c condition) bool {
	return !r.anyLeaf(func(leaf *skill.Metric) bool {
		e := r.model.Read(leaf, c.exprs())
		ofDetails := e != nil && r.model.Pick(leaf.Table, c.exprs()) == nil
		switch {
		case e == nil:
			return false // the compiler says why
		case r.contradicts(leaf, e), c.term != nil && leaf.Kind == skill.Distinct && readsSameColumn(leaf.Expr, e): // those with no id are not counted by id
			return true
		case c.before.is("means") && (leaf.Times == nil || !slices.Contains(r.eventTables(leaf), r.model.Home(e))):
			return true // 用手机 and 因为物流 are about the event itself, not a product or an industry
		case c.before.is("contains") && !ofDetails:
			return true // 含取消的订单 adds them; only an order's lines are what it contains
		case c.Op != metric.NotIn:
			return ofDetails && leaf.Repeatable() == nil // the shipping of orders that hold a product is not the product's
		}
		// Those "not cancelled" may include what a default leaves out. Orders "without X" may hold something
		// else as well, and customers "without" it may also have ordered with it.
		counted := leaf.Counted()
		return ofDetails || c.dimension != nil && leaf.DefaultOn(c.dimension) != nil || leaf.Kind == skill.Distinct && counted != nil && !r.model.Reaches(counted, e) && c.attributive
	})
}

// contradicts reports whether a filter on e tests what an aggregate itself does, as a status does in a cancellation rate.
func (r *reader) contradicts(leaf *skill.Metric, e ast.Expr) bool {
	tested := leaf.Filter
	if leaf.Kind == skill.Other {
		ast.Walk(leaf.Expr, func(e ast.Expr) {
			if call, ok := e.(*ast.Call); ok && call.Name == "count" && !call.Distinct {
				tested = ast.And(slices.Concat([]ast.Expr{tested, call.Filter}, call.Args)...)
			}
		})
	}
	return readsSameColumn(tested, e)
}

func readsSameColumn(a, b ast.Expr) bool {
	return (&skill.Dimension{Exprs: []ast.Expr{a}}).SharesColumn(&skill.Dimension{Exprs: []ast.Expr{b}})
}

// eventTables returns the tables on leaf's paths that record events and are not those of people.
func (r *reader) eventTables(leaf *skill.Metric) []*skill.Table {
	return those(leaf.Table.Reached(), func(t *skill.Table) bool {
		return t.Time != nil && (t == leaf.Table || !slices.ContainsFunc(r.model.Metrics, func(m *skill.Metric) bool { return m.Kind == skill.Distinct && m.Counted() == t }))
	})
}

// readList decides whether several values are wanted together or one by one.
func (r *reader) readList(c *condition) bool {
	if len(c.Values) < 2 || c.Op != metric.In {
		return true
	}
	d := c.dimension
	exhaustive := d.Codes != nil && len(d.Stored(c.Values...)) == len(d.Codes)
	otherGroups := r.grains != nil || r.groups != nil
	switch {
	case !d.Disjoint(c.Values):
		return false
	case r.mentionsGroup(d): // 华东和华南哪个大区…
		return all(c.Values, func(v string) bool { return d.Members(v) == nil })
	case (c.summed || r.has("together")) && !c.opposed && (otherGroups || !r.has("apart")):
		r.take("together")
		return !r.overlaps(d) && (r.model.Pick(r.firstTable(), d.Exprs) != nil || c.summed || !r.english) // phones and cases together are one order
	}
	exhaustive = exhaustive && (r.verbs == nil || !r.overlaps(d))
	c.apart = c.opposed || exhaustive || r.has("apart", "versus", "split") && !r.has("together") && (r.groups == nil || r.has("versus") || r.asksWhich())
	return c.apart
}

// overlaps reports whether one counted thing may fall under several values of d,
// so that "A and B" may be those under both, and their total is no sum.
func (r *reader) overlaps(d *skill.Dimension) bool {
	return slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool {
		e := r.model.Read(m.Leaves[0], d.Exprs)
		return e != nil && m.Counted() != nil && !r.model.Reaches(m.Counted(), e)
	})
}

func (r *reader) firstTable() *skill.Table {
	if r.metrics == nil {
		return &skill.Table{}
	}
	return r.metrics[0].Leaves[0].Table
}
