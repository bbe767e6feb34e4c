package skill

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/parse"
)

// maxInlined bounds the nodes that computed columns may expand to in one expression.
const maxInlined = 10_000

// parse returns the tree of an expression, or nil after reporting why not.
func (l *loader) parse(text string, at fault.Place) ast.Expr {
	e, err := parse.Expr(text)
	if err != nil {
		l.Add(at, err)
		return nil
	}
	return e
}

// expr parses and qualifies an expression on rows. It returns nil for empty or faulty text.
func (l *loader) expr(text string, own *Table, at fault.Place) ast.Expr {
	if text == "" {
		return nil
	}
	e := l.qualify(l.parse(text, at), own, at)
	if hasAggregate(e) {
		l.Addf(at, "an aggregate belongs in a metric's `sql`, not here", "聚合函数只能写在指标的 `sql` 中")
		return nil
	}
	return e
}

func (l *loader) exprs(texts []string, own *Table, at fault.Place) []ast.Expr {
	var all []ast.Expr
	for _, text := range texts {
		all = append(all, l.expr(text, own, at))
	}
	return all
}

// qualify gives each column its table and inlines computed columns. A bare
// column belongs to own, if there is one. It returns nil after a problem.
func (l *loader) qualify(e ast.Expr, own *Table, at fault.Place) ast.Expr {
	before, budget := len(l.Problems), maxInlined
	var inline func(e ast.Expr, own *Table, within []ast.Column) ast.Expr
	inline = func(e ast.Expr, own *Table, within []ast.Column) ast.Expr {
		return ast.Rewrite(e, func(e ast.Expr) ast.Expr {
			if budget--; budget == 0 {
				l.Addf(at, "computed columns expand to more than %d parts here", "计算列展开后超过 %d 个部分", maxInlined)
			}
			if _, ok := e.(*ast.Subquery); ok {
				l.Addf(at, "an expression cannot hold a subquery; declare a table with `sql` and join it", "表达式中不能有子查询；请用 `sql` 声明一张表再关联")
			}
			c, ok := e.(*ast.Column)
			if !ok || budget <= 0 {
				return nil
			}
			t := own
			if c.Table != "" {
				t = find(l, l.tables, aTable, c.Table, at)
			} else if own == nil {
				l.Addf(at, "write the column as table.%s", "请写成 表名.%s", c.Name)
			}
			if t == nil {
				return c
			}
			// Inside its own definition, a computed column's name is the stored column.
			column := ast.Column{Table: t.Name, Name: c.Name}
			if text, computed := l.specs[t].Columns[c.Name]; computed && !slices.Contains(within, column) {
				return inline(l.parse(text, at), t, append(within, column))
			}
			return &column
		})
	}
	if e = inline(e, own, nil); len(l.Problems) > before {
		return nil
	}
	return e
}

// reached returns e, having checked that each row of from has one value of it.
func (l *loader) reached(from *Table, e ast.Expr, at fault.Place) ast.Expr {
	for _, t := range l.TablesOf(e) {
		if _, ok := from.Path(t); !ok {
			l.Addf(at, "no many-to-one join leads from %s to %s", "从 %s 无法经多对一关联到达 %s", from.Name, t.Name)
		}
	}
	return e
}

// housed returns e, having checked that one of its tables reaches the others.
func (l *loader) housed(e ast.Expr, at fault.Place) ast.Expr {
	if e != nil && l.Home(e) == nil {
		l.Addf(at, "the expression must read one table, or tables that one of them joins", "表达式须读取一张表，或由其中一张表关联到的多张表")
		return nil
	}
	return e
}

func hasAggregate(e ast.Expr) bool {
	found := false
	ast.Walk(e, func(e ast.Expr) {
		call, ok := e.(*ast.Call)
		found = found || ok && call.IsAggregate()
	})
	return found
}
