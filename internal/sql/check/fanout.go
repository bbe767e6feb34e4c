package check

import (
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/lang"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
)

// verdict says whether several rows can stand where one is assumed.
type verdict int

const (
	safe verdict = iota
	unknown
	proven
)

// maxSteps bounds the search, since each mention of a CTE is followed anew.
const maxSteps = 10_000

// fanOut reports an aggregate that meets one of its rows several times in a group.
func (c *checker) fanOut(b *block, e *bind.Expr) {
	if e.Distinct || e.Over != nil && b.Aggregated {
		return
	}
	values, conditional := measures(e.Args[0])
	group := b.GroupBy
	if e.Over != nil {
		group = e.Over.PartitionBy
	}
	v, of, by := c.inflation(b, values, group)
	// Repeating the only value of a group moves no average.
	if v == safe || e.Op != "sum" && c.fix(b, nil, group).hasAll(values) {
		return
	}
	f := Finding{Kind: FanOut, Pos: e.Pos, Definite: v == proven && !conditional && e.Filter == nil}
	how := lang.Textf("may count a row of %s more than once, if it joins several rows of %s", "可能重复计算 %s 的行：它的一行可能关联到 %s 的多行", nameOf(of), nameOf(by))
	if f.Definite {
		how = lang.Textf("counts a row of %s once for each row of %s that it joins, and there can be several", "会重复计算 %s 的行：它的一行会关联到 %s 的多行", nameOf(of), nameOf(by))
	}
	f.Text = lang.Textf("%s() %s. Unless that is meant, aggregate before joining, or filter with EXISTS.", "%s() %s。如果不是有意如此，请先汇总再关联，或改用 EXISTS 筛选。", e.Op, how)
	c.report(f)
}

// measures returns the parts of e that are added up, without the conditions that choose among them.
func measures(e *bind.Expr) (values []*bind.Expr, conditional bool) {
	if e.Op == bind.OpColumn || e.Query != nil {
		return []*bind.Expr{e}, false
	}
	for i, arg := range e.Args {
		if e.Op == "from bool" || e.Op == bind.OpCase && i%2 == 0 && i < len(e.Args)-1 {
			conditional = true
			continue
		}
		more, inner := measures(arg)
		values, conditional = append(values, more...), conditional || inner
	}
	return values, conditional
}

// inflation tells whether the rows that values come from repeat within a group of b, and if so of which relation and by which.
func (c *checker) inflation(b *block, values, group []*bind.Expr) (v verdict, of, by *bind.Relation) {
	sources := b.reads(values...)
	if c.steps++; len(sources) == 0 || c.steps > maxSteps {
		return safe, nil, nil
	}
	// A subquery that only joins and filters hides no fan-out.
	for _, r := range sources {
		if q := r.Definition(); passesRows(q) && len(sources) == 1 {
			inner, conditional := []*bind.Expr{}, false
			for _, item := range behind(r, b.columns(values...)) {
				more, chosen := measures(item)
				inner, conditional = append(inner, more...), conditional || chosen
			}
			if v, of, by = c.inflation(blockOf(q), inner, behind(r, group)); v != safe {
				if conditional || len(b.conditions) > 0 {
					v = unknown
				}
				return v, of, by
			}
		}
	}
	f := c.fix(b, sources, group)
	v, by = f.rest()
	return v, sources[0], by
}

// behind returns the items of r's query for those of exprs that are its columns.
func behind(r *bind.Relation, exprs []*bind.Expr) (items []*bind.Expr) {
	for _, e := range exprs {
		if e = e.AsStored(); e.Relation == r {
			items = append(items, r.Definition().Items[e.Column])
		}
	}
	return items
}

// fixed is what has one value among the rows of a block, once some of it is given.
type fixed struct {
	*block
	rows  map[*bind.Relation]verdict // safe if it has only one row left
	exprs []*bind.Expr
}

// fix follows the equalities and keys of b from one row of each of some relations, and one value of each of exprs.
func (c *checker) fix(b *block, relations []*bind.Relation, exprs []*bind.Expr) *fixed {
	f := &fixed{block: b, rows: map[*bind.Relation]verdict{}}
	for _, e := range exprs {
		f.exprs = append(f.exprs, e.AsStored())
	}
	for _, r := range b.relations {
		if !slices.Contains(relations, r) {
			f.rows[r] = unknown
		}
	}
	for grew := true; grew; {
		grew = false
		for _, e := range b.conditions {
			if e.Op == "=" && f.has(e.Args[0]) != f.has(e.Args[1]) {
				f.exprs, grew = append(f.exprs, e.Args[0].AsStored(), e.Args[1].AsStored()), true
			}
		}
		for _, r := range b.relations {
			if !grew && f.rows[r] != safe {
				f.rows[r] = c.single(r, f.columnsOf(r))
				grew = f.rows[r] == safe
			}
		}
	}
	return f
}

func (f *fixed) has(e *bind.Expr) bool {
	switch e = e.AsStored(); {
	case slices.ContainsFunc(f.exprs, e.Equal):
		return true
	case e.Op == bind.OpColumn:
		return f.rows[e.Relation] == safe // as is a column of an enclosing query
	case e.Over != nil:
		return false
	}
	return f.hasAll(e.Operands())
}

func (f *fixed) hasAll(exprs []*bind.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *bind.Expr) bool { return !f.has(e) })
}

func (f *fixed) columnsOf(r *bind.Relation) (columns []int) {
	for _, e := range f.exprs {
		if e.Relation == r {
			columns = append(columns, e.Column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// rest returns the worst verdict on a relation. Repeats in a table prove nothing if a filter could leave one of them.
func (f *fixed) rest() (worst verdict, by *bind.Relation) {
	for _, r := range f.relations {
		if f.rows[r] > worst {
			worst, by = f.rows[r], r
		}
	}
	filters := func(e *bind.Expr) bool {
		joins := e.Op == "=" && !slices.ContainsFunc(e.Args, computed)
		return !joins && slices.ContainsFunc(f.reads(e), func(r *bind.Relation) bool { return f.rows[r] != safe })
	}
	if slices.ContainsFunc(f.conditions, filters) || slices.ContainsFunc(f.GroupBy, func(e *bind.Expr) bool { return computed(e) && filters(e) }) {
		worst = min(worst, unknown)
	}
	return worst, by
}

func computed(e *bind.Expr) bool { return e.AsStored().Op != bind.OpColumn }

// single tells whether r has at most one row for each value of some of its columns.
func (c *checker) single(r *bind.Relation, columns []int) verdict {
	q := r.Definition()
	switch c.steps++; {
	case q == nil:
		names := make([]string, len(columns))
		for i, column := range columns {
			names[i] = r.Columns[column].Name
		}
		return c.unique(r.Table, names)
	case q.Limit != nil && *q.Limit <= 1, len(columns) == len(q.Columns) && (q.Distinct || q.Set != nil && !strings.HasSuffix(q.Set.Op, "ALL")):
		return safe
	case q.Set != nil || c.steps > maxSteps:
		return unknown
	}
	items := make([]*bind.Expr, len(columns))
	for i, column := range columns {
		items[i] = q.Items[column]
	}
	if q.Aggregated && len(q.GroupBy) == 0 {
		return safe
	}
	f := c.fix(blockOf(q), nil, items)
	numbers := func(e *bind.Expr) bool { return e.Op == "row_number" && f.hasAll(e.Over.PartitionBy) }
	if q.Aggregated && f.hasAll(q.GroupBy) || q.Distinct && f.hasAll(q.Items) || slices.ContainsFunc(items, numbers) {
		return safe
	}
	v, _ := f.rest()
	if !passesRows(q) || q.Limit != nil || slices.ContainsFunc(items, computed) {
		return min(v, unknown)
	}
	return v
}

type repeatKey struct {
	table   *catalog.Table
	columns string
}

// unique tells whether columns are a key of t: by its constraints, or else by its rows.
func (c *checker) unique(t *catalog.Table, columns []string) verdict {
	for _, key := range t.Keys() {
		if !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(columns, name) }) {
			return safe
		}
	}
	if len(columns) == 0 {
		return unknown
	}
	key := repeatKey{t, strings.Join(columns, "\x00")}
	if v, ok := c.repeats[key]; ok {
		return v
	}
	var keys, set []ast.Expr
	for _, name := range columns {
		keys, set = append(keys, &ast.Column{Name: name}), append(set, isSet(&ast.Column{Name: name}))
	}
	repeated := anyRow(t, set...)
	repeated.GroupBy, repeated.Having = keys, ast.Fn(">", ast.Fn("count"), ast.Int(1))
	switch rows := c.probe(repeated, 1); {
	case rows == nil:
		c.repeats[key] = unknown
	case len(rows.Rows) > 0:
		c.repeats[key] = proven
	default:
		c.repeats[key] = safe
	}
	return c.repeats[key]
}
