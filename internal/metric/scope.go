package metric

import (
	"cmp"
	"slices"
	"strconv"

	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// scope is the rows that one aggregate reads, and the keys that group them.
type scope struct {
	root  *skill.Table
	keys  []ast.Item
	where []ast.Expr
}

// scope resolves the query's groupings and filters for one aggregate, in the
// role of Value, Whole or a prior.
func (p *Plan) scope(leaf *skill.Metric, role Role) (scope, error) {
	conditions := p.Filters
	if role != Whole {
		conditions = slices.Concat(conditions, p.Parts)
	}
	conditions = slices.Concat(conditions, p.defaults(leaf))
	s := scope{root: p.root(leaf, conditions), where: []ast.Expr{leaf.Filter}}
	p.overlaps = p.overlaps || s.root != leaf.Table
	pick := func(exprs []ast.Expr) ast.Expr {
		return cmp.Or(p.model.Pick(leaf.Table, exprs), p.model.Pick(s.root, exprs))
	}

	p.addTime(&s, leaf, role)
	for _, d := range p.by {
		e := pick(d.Exprs)
		if e == nil {
			return s, unanswerable("%s cannot be split by %s", "%s不能按%s拆分", leaf.Label, d.Label)
		}
		p.addGroup(&s, d, e)
	}
	for _, d := range p.show {
		e := p.attribute(d)
		if e == nil {
			return s, unanswerable("%s is not an attribute of what is listed", "%s不是所列对象的属性", d.Label)
		}
		s.keys = append(s.keys, ast.Item{Expr: labelled(d, e, nil), Alias: d.Name})
	}

	var ofDetails []Condition
	for _, c := range conditions {
		if e := pick(c.exprs()); e != nil {
			s.where = append(s.where, p.test(s.root, c, e)...)
		} else {
			ofDetails = append(ofDetails, c)
		}
	}
	if ofDetails != nil {
		semiJoin := p.semiJoin(leaf.Table, ofDetails)
		if semiJoin == nil {
			return s, unanswerable("%s cannot be filtered by %s", "%s不能按%s筛选", leaf.Label, ofDetails[0].Names().Label)
		}
		s.where = append(s.where, semiJoin)
	}
	if role == Whole {
		s.keys = slices.DeleteFunc(s.keys, func(key ast.Item) bool { return !slices.Contains(p.aliases(p.Query.Share.Within), key.Alias) })
	}
	s.where = slices.DeleteFunc(s.where, func(e ast.Expr) bool { return e == nil })
	return s, nil
}

// root returns the table to read: the metric's own or, for a count that is
// grouped or filtered by its details, the table of those.
func (p *Plan) root(leaf *skill.Metric, conditions []Condition) *skill.Table {
	var beyond [][]ast.Expr
	need := func(exprs []ast.Expr) {
		if p.model.Pick(leaf.Table, exprs) == nil {
			beyond = append(beyond, exprs)
		}
	}
	for _, d := range p.by {
		need(d.Exprs)
	}
	for _, c := range conditions {
		need(c.exprs())
	}
	if beyond == nil || leaf.Repeatable() == nil {
		return leaf.Table
	}
	return cmp.Or(p.detail(leaf.Table, beyond), leaf.Table)
}

// detail returns the one table of t's details that reaches all that is needed, or nil.
func (p *Plan) detail(t *skill.Table, needed [][]ast.Expr) *skill.Table {
	fit := slices.DeleteFunc(slices.Clone(t.Details), func(detail *skill.Table) bool {
		return slices.ContainsFunc(needed, func(exprs []ast.Expr) bool { return p.model.Pick(detail, exprs) == nil })
	})
	if len(fit) != 1 {
		return nil
	}
	return fit[0]
}

// semiJoin tests that a row of t has a detail that passes the conditions. It returns nil if it cannot.
func (p *Plan) semiJoin(t *skill.Table, conditions []Condition) ast.Expr {
	var needed [][]ast.Expr
	for _, c := range conditions {
		needed = append(needed, c.exprs())
	}
	detail := p.detail(t, needed)
	if detail == nil || len(t.Key) != 1 {
		return nil
	}
	var where []ast.Expr
	for _, c := range conditions {
		where = append(where, p.test(detail, c, p.model.Pick(detail, c.exprs()))...)
	}
	return &ast.Subquery{In: t.Key[0], Query: read(p.model, detail, []ast.Item{{Expr: t.Key[0]}}, where...)}
}

// defaults returns leaf's default filters, less those that the query replaces
// by naming a value of the same column or by grouping by it.
func (p *Plan) defaults(leaf *skill.Metric) []Condition {
	named := slices.Clone(p.by)
	for _, c := range slices.Concat(p.Filters, p.Parts) {
		if c.Dimension != nil && c.Op == In {
			named = append(named, c.Dimension)
		}
	}
	var kept []Condition
	for _, d := range leaf.Defaults {
		if slices.ContainsFunc(named, d.Dimension.SharesColumn) {
			continue
		}
		c := Condition{Filter: Filter{d.Dimension.Name, In, d.Values}, Dimension: d.Dimension}
		kept = append(kept, c)
		if !slices.ContainsFunc(p.Assumed, func(a Condition) bool { return a.Name == c.Name && slices.Equal(a.Values, c.Values) }) {
			p.Assumed = append(p.Assumed, c)
		}
	}
	return kept
}

func (p *Plan) addTime(s *scope, leaf *skill.Metric, role Role) {
	r, shift := p.Range, period.Shift{}
	switch {
	case role == Prior:
		r, shift = p.PriorRange, p.shift
	case role == SecondPrior:
		r, shift = p.SecondRange, p.secondShift
	case role == Value && p.runsFromTheBeginning(leaf):
		r = period.Range{End: r.End}
	}
	for i, t := range leaf.Times {
		date := t.Date(t.Expr)
		where := []ast.Expr{p.within(t, r)}
		var bucket ast.Expr
		if p.Grain != "" {
			bucket = p.bucket(moved("+", date, shift))
			if p.Grain.Step().Days > 0 && shift.Months > 0 { // the 31st has no counterpart in a shorter month
				where = append(where, ast.Fn("=", ast.Fn("day", moved("+", date, shift)), ast.Fn("day", date)))
			}
		}
		if days := p.Query.Days; days != "" && i == 0 {
			where = append(where, ast.Fn(map[Days]string{Weekdays: "<", Weekend: ">="}[days], ast.Fn("isodow", date), ast.Int(6)))
		}
		if leaf.Snapshot {
			last := read(p.model, leaf.Table, []ast.Item{{Expr: ast.Fn("max", t.Expr)}}, where...)
			if bucket == nil {
				where = []ast.Expr{ast.Fn("=", t.Expr, &ast.Subquery{Query: last})}
			} else {
				last.GroupBy = []ast.Expr{bucket}
				where = append(where, &ast.Subquery{In: t.Expr, Query: last})
			}
		}
		if bucket != nil && i == 0 {
			s.keys = append(s.keys, ast.Item{Expr: bucket, Alias: TimeKey})
		} else if bucket != nil {
			where = append(where, ast.Fn("=", bucket, s.keys[0].Expr))
		}
		s.where = append(s.where, where...)
	}
}

// runsFromTheBeginning reports whether leaf's running total includes rows before the period.
func (p *Plan) runsFromTheBeginning(leaf *skill.Metric) bool { return p.Query.Running && leaf.AllTime }

func (p *Plan) addGroup(s *scope, d *skill.Dimension, e ast.Expr) {
	s.keys = append(s.keys, ast.Item{Expr: labelled(d, e, p.namedGroups(d)), Alias: d.Name})
	for i, alias := range keyAliases(d) {
		s.keys = append(s.keys, ast.Item{Expr: d.Entity.Key[i], Alias: alias})
	}
	s.where = append(s.where, p.matched(s.root, e))
	if d.DropNulls || p.Metrics == nil && len(p.by) == 1 {
		s.where = append(s.where, isSet(e))
	}
}

// keyAliases names the key columns that keep namesakes apart.
func keyAliases(d *skill.Dimension) []string {
	var aliases []string
	if d.Entity != nil {
		for i := range d.Entity.Key {
			aliases = append(aliases, d.Name+"_key"+strconv.Itoa(i+1))
		}
	}
	return aliases
}

// aliases returns the names in SQL of some of the query's groupings.
func (p *Plan) aliases(groupings []string) []string {
	var aliases []string
	for _, name := range groupings {
		aliases = append(aliases, name)
		if d := p.model.Dimension(name); d != nil {
			aliases = append(aliases, keyAliases(d)...)
		}
	}
	return aliases
}

// attribute returns d as an attribute of a grouped entity, or nil.
func (p *Plan) attribute(d *skill.Dimension) ast.Expr {
	for _, by := range p.by {
		if by.Entity != nil {
			if e := p.model.Pick(by.Entity, d.Exprs); e != nil {
				return e
			}
		}
	}
	return nil
}

// namedGroups returns the groups that label d's rows: those in a filter that
// lists several things to set side by side, such as two groups, or a group and a value.
func (p *Plan) namedGroups(d *skill.Dimension) []string {
	for _, c := range slices.Concat(p.Parts, p.Filters) {
		if c.Dimension == d && c.Op == In && len(c.Values) > 1 && d.Disjoint(c.Values) {
			return slices.DeleteFunc(slices.Clone(c.Values), func(v string) bool { return d.Members(v) == nil })
		}
	}
	return nil
}

// labelled returns e as people see it. A code with no label shows as itself.
func labelled(d *skill.Dimension, e ast.Expr, groups []string) ast.Expr {
	labels := &ast.Case{Else: &ast.Cast{Expr: e, To: "text"}}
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

// test returns the conditions under which a row of root passes c, tested on e.
func (p *Plan) test(root *skill.Table, c Condition, e ast.Expr) []ast.Expr {
	switch {
	case c.Term != nil && c.Op == In:
		return []ast.Expr{e}
	case c.Term != nil:
		return []ast.Expr{ast.Fn("not", ast.Fn("coalesce", e, &ast.Literal{Type: "bool", Value: "false"}))}
	}
	test := ast.Expr(ast.Fn(string(c.Op), e, ast.Text(c.Values[0])))
	if c.Op == In || c.Op == NotIn {
		test = among(e, c.Dimension.Stored(c.Values...))
	}
	if c.Op == NotIn {
		if test = ast.Fn("not", test); !c.Dimension.DropNulls {
			test = ast.Or(test, ast.Fn("is null", e))
		}
	}
	return []ast.Expr{test, p.matched(root, e)}
}

// matched returns the condition that leaves out rows with no match on the way
// from root to e, where a join asks for that.
func (p *Plan) matched(root *skill.Table, e ast.Expr) ast.Expr {
	var conditions []ast.Expr
	for _, t := range p.model.TablesOf(e) {
		path, _ := root.Path(t)
		for _, j := range path {
			if j.DropUnmatched {
				conditions = append(conditions, isSet(j.Keys[0]))
			}
		}
	}
	return ast.And(conditions...)
}

func among(e ast.Expr, values []string) ast.Expr {
	call := ast.Fn("in", e)
	for _, v := range values {
		call.Args = append(call.Args, ast.Text(v))
	}
	if len(values) == 1 {
		call.Name = "="
	}
	return call
}

func isSet(e ast.Expr) ast.Expr { return ast.Fn("not", ast.Fn("is null", e)) }
