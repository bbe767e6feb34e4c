package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// More columns for the compiler's own use.
const (
	place = "place"     // a row's rank within its Per group
	tied  = "rows_tied" // how many rows have its value, shown or not
)

// build writes p.Select in up to three steps: totals by group, the figures
// computed from them, and the rows that are kept.
func (p *Plan) build() error {
	scans, err := p.scans()
	if err != nil {
		return err
	}
	var queries []*ast.Select
	for _, sc := range scans {
		queries = append(queries, p.query(sc))
	}
	keys := aliasesOf(scans[0].scopes[0].keys)
	totals := stack(queries, keys)

	b := &steps{}
	b.then("totals", totals, aliasesOf(totals.Items))
	for _, c := range p.Columns {
		if c.Metric != nil {
			b.define(c.alias(), p.compute(c))
		}
	}
	if p.Grain != "" && p.Compared {
		// A bucket with rows only in the prior period is a fall to zero, if its series has any rows now.
		b.define(found, over(ast.Fn("max", ast.Col("", found)), p.aliases(p.Query.By)))
	}
	if b.windowed {
		b.then("figures", b.selecting(b.names), b.names)
	}

	var shown []string
	for _, c := range p.Columns {
		shown = append(shown, c.alias())
	}
	if slices.Contains(b.names, snapshotDate) {
		shown = append(shown, snapshotDate)
	}
	if len(keys) == 0 {
		p.Select = b.selecting(append(shown, found))
	} else {
		p.Select = p.rank(b, keys, shown)
	}
	p.Select.With = b.ctes
	return nil
}

// steps is a chain of CTEs, each reading the one before, with the columns of the next.
type steps struct {
	ctes     []ast.CTE
	names    []string
	exprs    map[string]ast.Expr // over the last CTE
	windowed bool                // some expr is a window function, which WHERE cannot test
}

func (b *steps) then(name string, query *ast.Select, names []string) {
	*b = steps{ctes: append(b.ctes, ast.CTE{Name: name, Query: query}), exprs: map[string]ast.Expr{}}
	for _, name := range names {
		b.define(name, ast.Col("", name))
	}
}

// define adds or replaces a column. Its columns are qualified, since a figure may take the name of a total.
func (b *steps) define(name string, e ast.Expr) {
	if b.exprs[name] == nil {
		b.names = append(b.names, name)
	}
	b.exprs[name] = ast.Rewrite(e, func(e ast.Expr) ast.Expr {
		switch e := e.(type) {
		case *ast.Column:
			return ast.Col(b.last(), e.Name)
		case *ast.Call:
			b.windowed = b.windowed || e.Over != nil
		}
		return nil
	})
}

func (b *steps) last() string { return b.ctes[len(b.ctes)-1].Name }

func (b *steps) selecting(names []string) *ast.Select {
	s := &ast.Select{From: &ast.Table{Name: b.last()}}
	for _, name := range names {
		s.Items = append(s.Items, ast.Item{Expr: b.exprs[name], Alias: name})
	}
	return s
}

func over(call *ast.Call, partition []string, order ...ast.Order) ast.Expr {
	call.Over = &ast.Window{PartitionBy: columns(partition), OrderBy: order}
	return call
}

// compute returns a figure as an expression over the totals.
func (p *Plan) compute(c Column) ast.Expr {
	figure := func(role Role) ast.Expr { return p.compute(Column{Role: role, Metric: c.Metric}) }
	switch c.Role {
	case Change:
		return ast.Fn("-", figure(Value), figure(Prior))
	case Growth:
		return ast.Fn("/", figure(Change), ast.Fn("abs", figure(Prior)))
	case SecondGrowth:
		return ast.Fn("/", ast.Fn("-", figure(Value), figure(SecondPrior)), ast.Fn("abs", figure(SecondPrior)))
	case Part:
		return ast.Fn("/", figure(Value), figure(Whole))
	case Mean:
		return ast.Fn("/", &ast.Cast{Expr: figure(Value), To: table.Float}, p.divisor())
	}
	if c.Metric.Formula == nil {
		return p.total(c.Metric, c.Role)
	}
	return ast.Rewrite(c.Metric.Formula, func(e ast.Expr) ast.Expr {
		if name, ok := e.(*ast.Column); ok {
			return p.total(p.model.Metric(name.Name), c.Role)
		}
		return nil
	})
}

// total returns one aggregate in the role of Value, Whole, RunningTotal or a prior.
func (p *Plan) total(leaf *skill.Metric, role Role) ast.Expr {
	if role == RunningTotal {
		return over(ast.Fn("sum", p.total(leaf, Value)), p.aliases(p.Query.By), ast.Order{Expr: ast.Col("", TimeKey)})
	}
	e := ast.Col("", Column{Role: role, Metric: leaf}.alias())
	if role == Whole && !p.wholeHasEveryKey() {
		e = over(ast.Fn("max", e), p.aliases(p.Query.Share.Within))
	}
	// Where another scan has rows for a group and this one has none, its sum is zero.
	others := len(p.leaves) > 1 || role == Value && (p.Parts != nil || p.Compared && p.Grain != "")
	if others && zeroWhenEmpty(leaf) {
		e = ast.Fn("coalesce", e, ast.Int(0))
	}
	return e
}

// zeroWhenEmpty reports whether no rows means zero. A missing snapshot or plan is unknown.
func zeroWhenEmpty(m *skill.Metric) bool {
	return m.Kind >= skill.Distinct && !m.Any(func(leaf *skill.Metric) bool {
		return leaf.Snapshot || slices.ContainsFunc(leaf.Times, func(t *skill.Time) bool { return t.Grain != "" })
	})
}

// kept returns the conditions on the finished figures.
func (p *Plan) kept(b *steps) ast.Expr {
	conditions := []ast.Expr{ast.Fn(">", b.exprs[found], ast.Int(0))}
	if p.Grain != "" && (p.Compared || slices.ContainsFunc(p.leaves, p.runsFromTheBeginning)) {
		if !p.Range.Start.IsZero() {
			conditions = append(conditions, ast.Fn(">=", b.exprs[TimeKey], ast.Date(p.calendar.Floor(p.Range.Start, p.Grain))))
		}
		if !p.Range.End.IsZero() {
			conditions = append(conditions, ast.Fn("<", b.exprs[TimeKey], ast.Date(p.Range.End)))
		}
	}
	for _, t := range p.thresholds {
		conditions = append(conditions, ast.Fn(string(t.op), b.exprs[t.alias()], &ast.Literal{Type: table.Decimal, Value: t.value.String()}))
	}
	if p.Query.Limit > 0 { // what has no name or no figure has no rank
		for _, d := range p.by {
			conditions = append(conditions, isSet(b.exprs[append(keyAliases(d), d.Name)[0]]))
		}
		conditions = append(conditions, isSet(b.exprs[p.order.alias()]))
	} else if p.Grain == "" && len(p.Metrics) == 1 && p.Metrics[0].Kind == skill.Other {
		conditions = append(conditions, isSet(b.exprs[p.Metrics[0].Name]))
	}
	return ast.And(conditions...)
}

// rank returns the final SELECT of a grouped query. Its keys break ties, so the order is total.
func (p *Plan) rank(b *steps, keys, shown []string) *ast.Select {
	q := p.Query
	sorted := func(first ...string) []ast.Order {
		var order []ast.Order
		for _, name := range first {
			order = append(order, ast.Order{Expr: b.exprs[name]})
		}
		if p.order.Metric != nil {
			order = append(order, ast.Order{Expr: b.exprs[p.order.alias()], Desc: q.Order == nil || !q.Order.Ascending})
		}
		for _, key := range keys {
			if !slices.Contains(first, key) {
				order = append(order, ast.Order{Expr: b.exprs[key]})
			}
		}
		return order
	}
	where, per := p.kept(b), p.aliases(q.Per)
	window := func(name string, order []ast.Order, partition ...string) ast.Expr {
		call := &ast.Call{Name: name, Over: &ast.Window{OrderBy: order}}
		for _, key := range partition {
			call.Over.PartitionBy = append(call.Over.PartitionBy, b.exprs[key])
		}
		return call
	}
	if q.Limit > 0 {
		b.names, b.exprs[tied] = append(b.names, tied), window("count", nil, append(slices.Clone(per), p.order.alias())...)
		shown = append(shown, tied)
	}
	if q.Per != nil {
		b.names, b.exprs[place] = append(b.names, place), window("row_number", sorted(), per...)
		ranked := b.selecting(b.names)
		ranked.Where = where
		b.then("ranked", ranked, b.names)
		where = ast.And(ast.Fn(">", b.exprs[place], ast.Int(q.Offset)), ast.Fn("<=", b.exprs[place], ast.Int(q.Offset+q.Limit)))
	}
	s := b.selecting(shown)
	s.Where, s.OrderBy = where, sorted(per...)
	if q.Limit > 0 && q.Per == nil {
		s.Limit, s.Offset = new(int64(q.Limit)), int64(q.Offset)
	}
	return s
}
