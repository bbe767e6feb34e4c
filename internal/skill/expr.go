package skill

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/parse"
)

// maxInlined bounds the nodes that computed columns or formulas may expand to in one expression.
const maxInlined = 10_000

type parsed struct {
	expr ast.Expr
	err  error
}

// parse returns the tree of an expression, or nil after reporting why not.
func (l *loader) parse(text string, at fault.Place) ast.Expr {
	p, known := l.parsed[text]
	if !known {
		if p.expr, p.err = parse.Expr(text); p.err == nil {
			p.err = checkPlain(p.expr)
		}
		l.parsed[text] = p
	}
	if p.err != nil {
		l.Add(at, p.err)
		return nil
	}
	return p.expr
}

// checkPlain refuses what would read rows other than those that the compiler chooses.
func checkPlain(e ast.Expr) (err error) {
	ast.Walk(e, func(e ast.Expr) {
		_, isSubquery := e.(*ast.Subquery)
		if call, ok := e.(*ast.Call); isSubquery || ok && call.Over != nil {
			err = fault.New(fault.BadProject, "an expression cannot hold a subquery or a window function; declare a table with `sql` and join it",
				"表达式中不能有子查询或窗口函数；请用 `sql` 声明一张表再关联")
		}
	})
	return err
}

// expr parses and qualifies an expression on rows. It returns nil after a problem.
func (l *loader) expr(text string, own *Table, at fault.Place) ast.Expr {
	return l.qualify(l.parseOnRows(text, at), own, at)
}

func (l *loader) parseOnRows(text string, at fault.Place) ast.Expr {
	e := l.parse(text, at)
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

// reached returns e, having checked that each row of from has one value of it.
func (l *loader) reached(from *Table, e ast.Expr, at fault.Place) ast.Expr {
	for _, t := range l.TablesOf(e) {
		if _, ok := from.Path(t); !ok && l.joinsHold(from) {
			l.Addf(at, "no many-to-one join leads from %s to %s", "从 %s 无法经多对一关联到达 %s", from.Name, t.Name)
		}
	}
	return e
}

func (l *loader) joinsHold(from *Table) bool {
	return !slices.ContainsFunc(from.reached, func(t *Table) bool { return l.unjoined[t] })
}

// housed returns e, having checked that one of its tables reaches the others. It returns nil if none does.
func (l *loader) housed(e ast.Expr, at fault.Place) ast.Expr {
	if home := l.Home(e); home != nil {
		l.checkRoles(home, e, at)
		return e
	}
	if e != nil && !slices.ContainsFunc(l.TablesOf(e), func(t *Table) bool { return !l.joinsHold(t) }) {
		l.Addf(at, "the expression must read one table, or tables that one table joins", "表达式须读取一张表，或同一张表能关联到的多张表")
	}
	return nil
}

// checkRoles checks that e, written for the rows of home, means the same from
// every table that reaches home. One with a shorter way to a table that e reads
// would find another row of it.
func (l *loader) checkRoles(home *Table, e ast.Expr, at fault.Place) {
	for _, read := range l.TablesOf(e) {
		if read == home || home.arrivals[read.Name] == nil {
			continue
		}
		for _, t := range l.Tables {
			if t.arrivals[home.Name] != nil && !t.Passes(home, read) {
				l.Addf(at, "this reads %[1]s through %[2]s, but %[3]s reaches it by another way; declare %[1]s once for each role, under two names with the same `table`",
					"这里经 %[2]s 读取 %[1]s，但 %[3]s 另有路径到达它；请为每种角色各声明一次 %[1]s（名称不同，`table` 相同）", read.Name, home.Name, t.Name)
				break
			}
		}
	}
}

func hasAggregate(e ast.Expr) bool {
	found := false
	ast.Walk(e, func(e ast.Expr) {
		call, ok := e.(*ast.Call)
		found = found || ok && call.IsAggregate()
	})
	return found
}
