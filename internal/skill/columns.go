package skill

import (
	"cmp"
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/period"
	"wenshu/internal/sql/ast"
	"wenshu/internal/yamlfile"
)

// computedColumn is an entry of a table's `columns`.
type computedColumn struct {
	name, text string
	place      fault.Place
}

func folded(t *Table, column string) ast.Column {
	return ast.Column{Table: t.Name, Name: strings.ToLower(column)}
}

func (l *loader) declareColumns(t *Table, spec tableSpec, columns yamlfile.Node) {
	for name, at := range columns.Keys {
		l.computed[folded(t, name)] = computedColumn{name, spec.Columns[name], at.Place}
	}
}

func (l *loader) checkColumns(f *file) {
	l.eachTable(f, func(t *Table, _ tableSpec, table yamlfile.Node) {
		for name, at := range table.Get("columns").Keys {
			l.checkRoles(t, l.reached(t, l.qualify(ast.Col("", name), t, at.Place), at.Place), at.Place)
		}
	})
}

// qualify gives each column its table and inlines computed columns. A bare
// column belongs to own, if there is one. It returns nil after a problem.
func (l *loader) qualify(e ast.Expr, own *Table, at fault.Place) ast.Expr {
	q := &qualifier{loader: l, before: len(l.Problems)}
	if e = q.rewrite(e, own, at, nil); q.size > maxInlined {
		l.Addf(at, "computed columns expand to more than %d parts here", "计算列展开后超过 %d 个部分", maxInlined)
	}
	if q.failed() {
		return nil
	}
	return e
}

type qualifier struct {
	*loader
	before, size int // problems so far; nodes visited
}

func (q *qualifier) failed() bool { return len(q.Problems) > q.before || q.size > maxInlined }

// rewrite qualifies e, which stands at a place, inside the definitions of some computed columns.
func (q *qualifier) rewrite(e ast.Expr, own *Table, at fault.Place, inside []computedColumn) ast.Expr {
	return ast.Rewrite(e, func(e ast.Expr) ast.Expr {
		q.size++
		if call, ok := e.(*ast.Call); ok && call.Name == "-" && len(call.Args) == 2 {
			q.checkSubtraction(call, own, at)
		}
		c, ok := e.(*ast.Column)
		if !ok {
			return nil
		}
		t := own
		if c.Table != "" {
			t = find(q.loader, q.tables, aTable, c.Table, at)
		} else if own == nil {
			q.Addf(at, "write the column as table.%s", "请写成 表名.%s", c.Name)
		}
		if t == nil || q.failed() {
			return c
		}
		switch computed, is := q.computed[folded(t, c.Name)]; {
		case !is || len(inside) > 0 && inside[len(inside)-1] == computed: // in its own definition, the name is the stored column's
			return ast.Col(t.Name, c.Name)
		case computed.name != c.Name:
			q.Addf(at, "%s differs only in case from the computed column %s; spell it so, or rename that", "%s 与计算列 %s 只有大小写不同；请写成一致，或给计算列改名", c.Name, computed.name)
		case slices.Contains(inside, computed):
			first := slices.MinFunc(inside[slices.Index(inside, computed):], func(a, b computedColumn) int { return strings.Compare(a.name, b.name) })
			q.Addf(first.place, "the computed column %s uses itself through another; rename one of them", "计算列 %s 经其他计算列引用了自身；请给其中一个改名", first.name)
		default:
			return q.rewrite(q.parseOnRows(computed.text, computed.place), t, computed.place, append(inside, computed))
		}
		return c
	})
}

// checkSubtraction refuses to subtract dates that are stored as digits: 20260301 - 20260228 is 73.
func (q *qualifier) checkSubtraction(minus *ast.Call, own *Table, at fault.Place) {
	format := func(e ast.Expr) dateFormat {
		if c, ok := e.(*ast.Column); ok {
			return q.dateFormat(cmp.Or(q.tables[c.Table], own), c.Name)
		}
		return dateFormat{}
	}
	if f := format(minus.Args[0]); f.layout != "" && f.grain != period.Year && format(minus.Args[1]).layout != "" {
		q.Addf(at, "these dates are stored as digits, so subtracting them does not count days; write each as to_date(cast(column as text), '%s')",
			"这些日期以数字或文本存储，直接相减得不到天数；请各自写成 to_date(cast(列名 as text), '%s')", f.pattern)
	}
}
