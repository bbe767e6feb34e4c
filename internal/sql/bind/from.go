package bind

import (
	"cmp"
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// from binds a source and returns the fields that it brings into view.
func (b *binder) from(source ast.Source) (bound Source, fields []field) {
	var r *Relation
	outer := b.enter(0)
	switch s := source.(type) {
	case *ast.Join:
		bound, fields = b.join(s)
	case *ast.Table:
		b.pos = s.Pos
		r = b.table(s)
	case *ast.Derived:
		r = b.derived(s)
	case *ast.Series:
		b.pos = s.Pos
		r = b.series(s)
	}
	b.leave(outer)
	if r == nil {
		return bound, fields
	}
	r.scope = b.scope
	fields = make([]field, len(r.Columns))
	for i := range fields {
		fields[i] = field{relation: r, index: i}
	}
	return r, fields
}

func (b *binder) table(t *ast.Table) *Relation {
	name := cmp.Or(t.Alias, t.Name)
	for s := b.scope; s != nil && t.Schema == ""; s = s.parent {
		if found := catalog.Match(s.ctes, t.Name, func(c *CTE) string { return c.Name }); len(found) == 1 {
			return &Relation{CTE: found[0], Name: name, Columns: found[0].Query.Columns}
		}
	}
	found, err := b.Catalog.Table(t.Schema, t.Name)
	if err != nil {
		panic(fault.From(err))
	}
	b.tables = append(b.tables, found)
	return b.stored(found, name)
}

// inner binds the query of a CTE or a derived table, and renames its first columns.
func (b *binder) inner(query *ast.Select, names []string) *Query {
	q := b.settled(query)
	if len(names) > len(q.Columns) {
		fail(fault.Syntax, "%d names are given to %d columns", "为 %[2]d 列指定了 %[1]d 个列名", len(names), len(q.Columns))
	}
	// Where it only passes a column on, it leaves the stored form for the outer
	// query to convert, which can then still use the column's index.
	if !q.Aggregated && !q.Distinct && q.OrderBy == nil {
		for i, item := range q.Items {
			if item.stored != nil {
				q.Items[i] = item.Args[0]
				q.Columns[i].Form, q.Columns[i].Native, q.Columns[i].Labels = item.stored.Form, item.stored.Native, item.stored.Labels
			}
		}
	}
	for i, name := range names {
		q.Columns[i].Name = name
	}
	return q
}

func (b *binder) join(j *ast.Join) (Source, []field) {
	if !slices.Contains([]string{"INNER", "LEFT", "RIGHT", "FULL", "CROSS"}, j.Kind) ||
		j.Left == nil || j.Right == nil || (j.Kind == "CROSS") != (j.On == nil && len(j.Using) == 0) {
		fail(fault.Syntax, "a join needs two tables and, unless it is a CROSS JOIN, a condition", "连接需要两张表；除 CROSS JOIN 外还需要连接条件")
	}
	left, leftFields := b.from(j.Left)
	right, rightFields := b.from(j.Right)
	requireDistinctNames(leftFields, rightFields)
	bound := &Join{Kind: j.Kind, Left: left, Right: right}
	var merged []field
	if len(j.Using) > 0 {
		bound.On, merged = b.using(j, leftFields, rightFields)
	}
	fields := slices.Concat(merged, leftFields, rightFields)
	if j.On != nil {
		b.scope.fields = fields
		bound.On = b.filter(j.On, "ON")
		b.scope.fields = nil
	}
	return bound, fields
}

func requireDistinctNames(left, right []field) {
	for _, r := range right {
		clashes := func(l field) bool { return l.relation.Name == r.relation.Name }
		if r.index == 0 && r.relation.Name != "" && slices.ContainsFunc(left, clashes) {
			fail(fault.Syntax, "two tables are called %q; give one an alias", "有两张表都叫 %q；请为其中一张起别名", r.relation.Name)
		}
	}
}

// using returns the condition of a USING join and the columns that it merges,
// and marks their two sides as shadowed.
func (b *binder) using(j *ast.Join, left, right []field) (on *Expr, merged []field) {
	var conditions []*Expr
	for _, name := range j.Using {
		take := func(side []field) (field, *Expr) {
			f, ok := lookup(visible(side, ""), name)
			if !ok {
				panic(unknownColumn("", name, side))
			}
			side[slices.Index(side, f)].shadowed = true
			return f, readable(b.value(f))
		}
		f, l := take(left)
		_, r := take(right)
		conditions = append(conditions, b.compare("=", []*Expr{l, r}))
		switch j.Kind {
		case "RIGHT":
			f.merged = r
		case "FULL":
			f.merged = oneOf("coalesce", []*Expr{l, r})
		default:
			f.merged = l
		}
		merged = append(merged, f)
	}
	return connect("and", conditions), merged
}
