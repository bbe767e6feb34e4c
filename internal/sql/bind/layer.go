package bind

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// Few engines have DISTINCT ON or grouping sets, and those differ about NULL and
// no rows. So both become a plain subquery, with an outer query that picks and sorts.

// maxGroupSets bounds the grouping sets, each of which reads the tables anew.
const maxGroupSets = 16

const opGrouping = "grouping"

// firstOfEach lowers DISTINCT ON to the rows that are numbered 1 within their keys.
func (b *binder) firstOfEach(on []ast.Expr, q *Query) *Query {
	shown, rank := len(q.Items), b.call(&ast.Call{Name: "row_number", Over: &ast.Window{}})
	keys := &Query{Columns: q.Columns, Items: q.Items}
	for _, key := range on { // they are named as the keys of ORDER BY are
		b.orderBy([]ast.Order{{Expr: key}}, keys)
	}
	for _, o := range keys.OrderBy {
		rank.Over.PartitionBy = append(rank.Over.PartitionBy, forbid(q.key(o), windows, "DISTINCT ON"))
	}
	for _, o := range q.OrderBy {
		if o.Expr = forbid(q.key(o), windows, "DISTINCT ON … ORDER BY"); !o.Expr.constant() {
			rank.Over.OrderBy = append(rank.Over.OrderBy, o)
		}
	}
	rank.Over.PartitionBy = slices.DeleteFunc(rank.Over.PartitionBy, (*Expr).constant)
	if measured(rank); q.Aggregated {
		b.requireGrouped(q, rank)
	} else {
		forbid(rank, aggregates, "DISTINCT ON")
	}
	order := q.selectKeys()
	q.add("row_number", rank)
	outer := b.over(q, shown, order)
	outer.Where = call("=", table.Bool, b.value(b.scope.fields[len(q.Items)-1]), integer(1))
	return outer
}

// groupSets lowers ROLLUP, CUBE and GROUPING SETS to a UNION ALL of one SELECT for each set.
func (b *binder) groupSets(query *ast.Select) *Query {
	if len(query.GroupSets) > maxGroupSets {
		fail(fault.Unsupported, "GROUP BY can have at most %d grouping sets", "GROUP BY 最多可有 %d 个分组集", maxGroupSets)
	}
	var all *Query
	var shown int
	var order []Order
	with := b.scope
	for _, set := range query.GroupSets {
		b.scope = &scope{parent: with, grouping: true}
		q := &Query{}
		keys := b.body(query, q)
		shown = len(q.Items)
		order = q.selectKeys()
		var kept []*Expr
		for _, i := range set {
			kept = append(kept, keys[i])
		}
		for i, item := range q.Items {
			q.Items[i] = rolledUp(forbid(item, windows, "a SELECT with grouping sets"), keys, kept)
		}
		if q.Having != nil {
			q.Having = rolledUp(q.Having, keys, kept)
		}
		q.Distinct = false
		q.add("count", b.call(&ast.Call{Name: "count"})) // so that the empty set gives one row, whatever is selected
		b.group(q, kept)
		if all != nil {
			q = &Query{Columns: all.Columns, Set: &SetOp{Op: "UNION ALL", Left: all, Right: q}}
		}
		all = q
	}
	b.scope = with
	outer := b.over(all, shown, order)
	outer.Distinct = query.Distinct
	return outer
}

// rolledUp returns e as it is in the groups of kept: outside aggregates, the other keys are NULL.
func rolledUp(e *Expr, keys, kept []*Expr) *Expr {
	among := func(list []*Expr, e *Expr) bool {
		return slices.ContainsFunc(list, func(key *Expr) bool { return key.Equal(e) || key.comparesAsStored() && key.Args[0].Equal(e) })
	}
	switch {
	case e.Op == opGrouping:
		bits := 0
		for _, arg := range e.Args {
			if !among(keys, arg) {
				fail(fault.Syntax, "grouping() takes keys of GROUP BY", "grouping() 的参数须是 GROUP BY 的分组键")
			}
			if bits *= 2; !among(kept, arg) {
				bits++
			}
		}
		return integer(bits)
	case e.aggregate || among(kept, e):
		return e
	case among(keys, e) && !e.constant():
		return typed(&Expr{Op: opNull, size: 1}, e.kind())
	}
	c := *e
	c.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		c.Args[i] = rolledUp(arg, keys, kept)
	}
	return &c
}

func grouping(b *binder, name string, args []*Expr) *Expr {
	if !b.scope.grouping {
		fail(fault.Syntax, "grouping() needs ROLLUP, CUBE or GROUPING SETS", "grouping() 须与 ROLLUP、CUBE 或 GROUPING SETS 同用")
	}
	e := call(name, table.Int, args...)
	e.holds |= aggregates // it may stand only where they may
	return e
}

func (q *Query) add(name string, e *Expr) {
	q.Items, q.Columns = append(q.Items, e), append(q.Columns, catalog.Column{Name: name})
}

func (q *Query) key(o Order) *Expr {
	if o.Expr != nil {
		return o.Expr
	}
	return q.Items[o.Output]
}

// selectKeys takes q's ORDER BY away, and returns it in terms of columns, which it adds where they are missing.
func (q *Query) selectKeys() (order []Order) {
	for _, o := range q.OrderBy {
		if o.Expr != nil {
			q.add("sort", o.Expr)
			o.Expr, o.Output = nil, len(q.Items)-1
		}
		order = append(order, o)
	}
	q.OrderBy = nil
	return order
}

// over returns a query of the first columns of inner, sorted by any of them.
func (b *binder) over(inner *Query, shown int, order []Order) *Query {
	settle(inner)
	requireReadable(inner)
	b.scope = &scope{parent: b.scope.parent}
	r, outer := &Relation{Query: inner, Columns: inner.Columns, scope: b.scope}, &Query{}
	for i, c := range inner.Columns {
		if b.scope.fields = append(b.scope.fields, field{relation: r, index: i}); i < shown {
			outer.add(c.Name, b.value(b.scope.fields[i]))
		}
	}
	for _, o := range order {
		if o.Output >= shown {
			o.Expr = b.value(b.scope.fields[o.Output])
		}
		outer.OrderBy = append(outer.OrderBy, o)
	}
	outer.From = r
	return outer
}
