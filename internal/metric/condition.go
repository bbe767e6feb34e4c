package metric

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// Condition is a Filter with what it names: a Dimension or a Term.
type Condition struct {
	Filter
	Dimension *skill.Dimension
	Term      *skill.Term
}

func (p *Plan) condition(f Filter) (c Condition, err error) {
	c = Condition{Filter: f, Term: p.model.Term(f.Name)}
	listed := f.Op == In || f.Op == NotIn
	if c.Term != nil {
		if c.Term.Expr == nil || !listed || len(f.Values) > 0 {
			return c, badQuery("the term %s cannot filter rows in this way", "术语 %s 不能这样用作筛选", f.Name)
		}
		return c, nil
	}
	if c.Dimension, err = p.dimension(f.Name); err != nil {
		return c, err
	}
	if listed && len(f.Values) == 0 || !listed && (!f.Op.compares() || len(f.Values) != 1 || c.Dimension.Codes != nil) {
		return c, badQuery("a filter on %s needs `in` or `not_in` with values, or a comparison with one number or date", "对 %s 的筛选须是 `in`/`not_in` 加取值，或与一个数字、日期比较", f.Name)
	}
	return c, checkLabels(c.Dimension, f.Values)
}

// checkLabels refuses a value that a coded dimension does not have: it would match nothing.
func checkLabels(d *skill.Dimension, values []string) error {
	var labels []string
	codes := map[string]bool{}
	for _, c := range d.Codes {
		labels, codes[c.Stored] = append(labels, c.Label), true
	}
	for _, value := range values {
		if labels != nil && !codes[d.Stored(value)[0]] {
			return fault.New(fault.UnknownValue, "%s has no value %.60q", "%s没有取值 %.60q", d.Label, value).Suggest(value, labels)
		}
	}
	return nil
}

// exprs returns the expressions that the condition may test.
func (c Condition) exprs() []ast.Expr {
	if c.Term != nil {
		return c.Term.Exprs()
	}
	return c.Dimension.Exprs
}

// Names returns the names of the dimension or term.
func (c Condition) Names() *skill.Names {
	if c.Term != nil {
		return &c.Term.Names
	}
	return &c.Dimension.Names
}

// test returns the conditions under which a row of r passes c, tested on e.
func (c Condition) test(r route, e ast.Expr) []ast.Expr {
	value := r.value(e)
	switch {
	case c.Term != nil && c.Op == In:
		return []ast.Expr{value}
	case c.Term != nil:
		return []ast.Expr{ast.Fn("not", ast.Fn("coalesce", value, &ast.Literal{Type: table.Bool, Value: "false"}))}
	}
	test := among(value, c.Dimension.Stored(c.Values...))
	switch {
	case c.Op.excludes() && c.Dimension.DropNulls:
		test = ast.Fn("not", test)
	case c.Op.excludes():
		test = ast.Or(ast.Fn("not", test), ast.Fn("is null", value))
	case c.Op != In && c.Op != Equal:
		test = ast.Fn(string(c.Op), value, ast.Text(c.Values[0]))
	}
	return []ast.Expr{test, r.matched(e)}
}

// replaces reports whether c takes the place of one of leaf's default filters.
func (c Condition) replaces(leaf *skill.Metric, own skill.Default) bool {
	switch {
	case c.Op.excludes():
		return false
	case c.Term != nil:
		return leaf.TermReplaces(c.Term, own)
	}
	return leaf.Replaces(c.Dimension, own)
}

// defaults returns leaf's default filters, less those that the query replaces
// by naming a value of the same column or by grouping by it. It notes them in p.Assumed.
func (p *Plan) defaults(leaf *skill.Metric) []Condition {
	var kept []Condition
	for _, own := range leaf.Defaults {
		if slices.ContainsFunc(p.by, func(d *skill.Dimension) bool { return leaf.Replaces(d, own) }) ||
			slices.ContainsFunc(slices.Concat(p.Filters, p.Parts), func(c Condition) bool { return c.replaces(leaf, own) }) {
			continue
		}
		c := Condition{Filter: Filter{own.Dimension.Name, In, own.Values}, Dimension: own.Dimension}
		kept = append(kept, c)
		if !slices.ContainsFunc(p.Assumed, func(a Condition) bool { return a.Name == c.Name && slices.Equal(a.Values, c.Values) }) {
			p.Assumed = append(p.Assumed, c)
		}
	}
	return kept
}
