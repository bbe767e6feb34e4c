package bind

import (
	"cmp"
	"slices"
	"strconv"
	"unicode"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// settled binds a query and decides the types of its columns.
func (b *binder) settled(query *ast.Select) *Query { return settle(b.query(query)) }

func settle(q *Query) *Query {
	selects := q.selects()
	values := make([]*Expr, len(selects))
	for i := range q.Columns {
		if q.Set == nil && q.Items[i].Type == unreadable {
			raw := q.Items[i]
			q.Columns[i].Native = raw.Relation.Columns[raw.Column].Native
			continue
		}
		for j, s := range selects {
			values[j] = readable(s.Items[i])
		}
		result := align(values)
		for j, s := range selects {
			s.Items[i] = typed(values[j], result)
		}
		c := &q.Columns[i]
		if c.Type, c.Scale, c.Nullable = result.Type, result.scale, true; result.narrow {
			c.Form = catalog.Narrow
		}
	}
	q.shareColumns()
	if q.Distinct {
		requireReadable(q)
	}
	return q
}

// selects returns the SELECTs that q combines, or q itself.
func (q *Query) selects() []*Query {
	if q.Set == nil {
		return []*Query{q}
	}
	return append(q.Set.Left.selects(), q.Set.Right.selects()...)
}

func (q *Query) shareColumns() {
	if q.Set != nil {
		for _, side := range []*Query{q.Set.Left, q.Set.Right} {
			side.Columns = q.Columns
			side.shareColumns()
		}
	}
}

// requireReadable refuses the columns of unsupported types that * has brought along.
func requireReadable(q *Query) {
	for _, item := range q.Items {
		readable(item)
	}
}

func readable(e *Expr) *Expr {
	if e.Type == unreadable {
		panic(unreadableColumn(e.Relation.Columns[e.Column]))
	}
	return e
}

// query binds all but the types of the columns, which in a set operation depend on every branch.
func (b *binder) query(query *ast.Select) *Query {
	if query == nil || query.Set == nil && len(query.Items) == 0 {
		fail(fault.Syntax, "the query selects nothing", "查询没有选择任何列")
	}
	if query.Offset < 0 || query.Limit != nil && *query.Limit < 0 {
		fail(fault.Syntax, "LIMIT and OFFSET cannot be negative", "LIMIT 和 OFFSET 不能为负数")
	}
	outer := b.enter(0)
	s := &scope{parent: b.scope}
	b.scope = s
	for _, cte := range query.With {
		if slices.ContainsFunc(s.ctes, func(c *CTE) bool { return c.Name == cte.Name }) {
			fail(fault.Syntax, "WITH defines %q twice", "WITH 重复定义了 %q", cte.Name)
		}
		s.ctes = append(s.ctes, &CTE{Name: cte.Name, Query: b.inner(cte.Query, cte.Columns)})
	}
	q := &Query{}
	switch {
	case query.Set != nil:
		b.setOp(query, q)
	case query.GroupSets != nil && query.DistinctOn != nil:
		fail(fault.Unsupported, "DISTINCT ON cannot be combined with ROLLUP, CUBE or GROUPING SETS", "DISTINCT ON 不能与 ROLLUP、CUBE 或 GROUPING SETS 同用")
	case query.GroupSets != nil:
		q = b.groupSets(query)
	default:
		if b.group(q, b.body(query, q)); query.DistinctOn != nil {
			q = b.firstOfEach(query.DistinctOn, q)
		}
	}
	q.With, q.Limit, q.Offset = s.ctes, query.Limit, query.Offset
	b.scope = s.parent
	b.leave(outer)
	return q
}

func (b *binder) setOp(query *ast.Select, q *Query) {
	set := query.Set
	if !slices.Contains([]string{"UNION", "INTERSECT", "EXCEPT"}, set.Op) {
		fail(fault.Unsupported, "%q is not a set operation", "%q 不是集合运算", set.Op)
	}
	q.Set = &SetOp{Op: set.Op, Left: b.query(set.Left), Right: b.query(set.Right)}
	if set.All {
		q.Set.Op += " ALL"
	}
	q.Columns = q.Set.Left.Columns
	if right := len(q.Set.Right.Columns); right != len(q.Columns) {
		fail(fault.TypeMismatch, "the sides of %s have %d and %d columns", "%s 两侧的列数不同：%d 和 %d", set.Op, len(q.Columns), right)
	}
	b.orderBy(query.OrderBy, q)
}

// body binds the clauses of one SELECT. It returns the keys of GROUP BY, for group to check.
func (b *binder) body(query *ast.Select, q *Query) []*Expr {
	q.Distinct = query.Distinct
	if query.From != nil {
		q.From, b.scope.fields = b.from(query.From)
	}
	if query.Where != nil {
		q.Where = b.filter(query.Where, "WHERE")
	}
	for _, item := range query.Items {
		b.item(item, q)
	}
	b.scope.outputs = q
	keys := make([]*Expr, len(query.GroupBy))
	for i, key := range query.GroupBy {
		if n := position(q, key); n >= 0 {
			keys[i] = readable(q.Items[n])
		} else {
			keys[i] = b.operand(key)
		}
		forbid(keys[i], aggregates|windows, "GROUP BY")
	}
	if query.Having != nil {
		q.Having = forbid(want(b.expr(query.Having), table.Bool, "HAVING"), windows, "HAVING")
	}
	b.orderBy(query.OrderBy, q)
	return keys
}

// filter binds the condition of a WHERE or an ON.
func (b *binder) filter(condition ast.Expr, clause string) *Expr {
	b.scope.filtering = true
	e := b.expr(condition)
	b.scope.filtering = false
	return forbid(want(e, table.Bool, clause), aggregates|windows, clause)
}

func forbid(e *Expr, forbidden content, place string) *Expr {
	switch found := e.holds & forbidden; {
	case found&windows != 0:
		fail(fault.Syntax, "a window function cannot stand in %s; compute it in a subquery", "窗口函数不能用在 %s 中；请先在子查询中计算", place)
	case found != 0:
		fail(fault.Syntax, "an aggregate cannot stand in %s; use HAVING or a subquery", "聚合函数不能用在 %s 中；请改用 HAVING 或子查询", place)
	}
	return e
}

func (b *binder) item(item ast.Item, q *Query) {
	add := func(name string, e *Expr) { q.add(cmp.Or(name, "column"+strconv.Itoa(len(q.Items)+1)), e) }
	star, ok := item.Expr.(*ast.Star)
	if !ok {
		add(cmp.Or(item.Alias, defaultName(item.Expr)), b.operand(item.Expr))
		return
	}
	fields := visible(b.scope.fields, star.Table)
	if len(fields) == 0 {
		panic(b.unknownQualifier(cmp.Or(star.Table, "*")))
	}
	for _, f := range fields {
		b.leave(b.enter(0))
		add(f.name(), b.value(f))
	}
}

// defaultName names an item after its column or its function, if it has one.
func defaultName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Column:
		return e.Name
	case *ast.Cast:
		return defaultName(e.Expr)
	case *ast.Call:
		if e.Name != "" && unicode.IsLetter(rune(e.Name[0])) {
			return e.Name
		}
	}
	return ""
}

// position returns the index of the column that an integer literal stands for; -1 for anything else.
func position(q *Query, e ast.Expr) int {
	l, ok := e.(*ast.Literal)
	if !ok || l.Type != table.Int {
		return -1
	}
	n, _ := strconv.Atoi(l.Value)
	if n < 1 || n > len(q.Columns) {
		fail(fault.UnknownColumn, "there is no column number %s in the select list", "SELECT 列表中没有第 %s 列", l.Value)
	}
	return n - 1
}

func (b *binder) orderBy(orders []ast.Order, q *Query) {
	for _, o := range orders {
		key := Order{Output: position(q, o.Expr), Desc: o.Desc, NullsFirst: o.NullsFirst}
		if c, ok := o.Expr.(*ast.Column); ok && (c.Table == "" || q.Set != nil) {
			key.Output = outputNamed(q, c.Name)
		}
		if key.Output < 0 && q.Set == nil {
			key.Expr = b.operand(o.Expr)
			key.Output = slices.IndexFunc(q.Items, key.Expr.Equal)
		}
		switch {
		case key.Output >= 0:
			if key.Expr = nil; q.Set == nil {
				readable(q.Items[key.Output])
			}
		case q.Set != nil || q.Distinct:
			fail(fault.UnknownColumn, "with DISTINCT or a set operation, ORDER BY can use only the selected columns",
				"使用 DISTINCT 或集合运算时，ORDER BY 只能使用已选择的列")
		case key.Expr.constant():
			continue
		}
		q.OrderBy = append(q.OrderBy, key)
	}
}
