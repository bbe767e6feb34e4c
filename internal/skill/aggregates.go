package skill

import (
	"cmp"
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// checkAggregates checks that columns stand inside one aggregate, or two for a
// per-entity metric, and that no aggregate repeats a joined table's rows.
func (l *loader) checkAggregates(m *Metric, e ast.Expr, perEntity bool, at fault.Place) {
	want := 1
	if perEntity {
		want = 2
	}
	misplaced := !hasAggregate(e)
	var visit func(e ast.Expr, depth int) ast.Expr
	visit = func(e ast.Expr, depth int) ast.Expr {
		switch e := e.(type) {
		case *ast.Column:
			misplaced = misplaced || depth != want
		case *ast.Call:
			if e.IsAggregate() {
				depth++
				l.checkFanOut(m, e, at)
			}
			misplaced = misplaced || depth > want
		}
		return ast.MapChildren(e, func(child ast.Expr) ast.Expr { return visit(child, depth) })
	}
	visit(e, 0)
	switch {
	case misplaced && perEntity:
		l.Addf(at, "with `per`, every column stands inside two aggregates, as in avg(sum(amount))", "有 `per` 时，每个列须位于两层聚合之内，如 avg(sum(amount))")
	case misplaced:
		l.Addf(at, "every column must stand inside one aggregate, as in sum(amount); nested aggregates need `per`", "每个列须位于一层聚合之内，如 sum(amount)；嵌套聚合须声明 `per`")
	}
}

// checkFanOut refuses to add, average or count what belongs to a joined table:
// each of its rows would count once for every row that points to it.
func (l *loader) checkFanOut(m *Metric, call *ast.Call, at fault.Place) {
	if call.Distinct || call.Name == "min" || call.Name == "max" || len(call.Args) == 0 || hasAggregate(call.Args[0]) {
		return
	}
	terms := call.Args[:1]
	if call.Name == "sum" {
		terms = addends(call.Args[0])
	}
	for _, term := range terms {
		switch t := l.repeated(m.Table, term); {
		case t == nil:
		case call.Name != "count":
			l.Addf(at, "this counts a row of %[1]s once for every row of %[2]s; define the metric on %[1]s, or, if that is meant, through a computed column of %[2]s",
				"这会让 %[1]s 的一行按 %[2]s 的行数重复计算；请把指标定义在 %[1]s 上，若确需如此，请改用 %[2]s 的计算列", t.Name, m.Table.Name)
		case slices.ContainsFunc(t.Key, func(key ast.Expr) bool { return ast.Equal(key, term) }):
			l.Addf(at, "this counts rows of %[2]s, not of %[1]s; write count(distinct ...) or count(*)", "这样数的是 %[2]s 的行，而不是 %[1]s 的行；请写 count(distinct ...) 或 count(*)", t.Name, m.Table.Name)
		}
	}
}

// addends returns the terms that e adds or subtracts, whatever constant scales them.
func addends(e ast.Expr) []ast.Expr {
	call, ok := e.(*ast.Call)
	switch {
	case ok && (call.Name == "+" || call.Name == "-"):
		return append(addends(call.Args[0]), addends(call.Args[1])...)
	case ok && (call.Name == "*" || call.Name == "/") && isConstant(call.Args[1]):
		return addends(call.Args[0])
	}
	return []ast.Expr{e}
}

// repeated returns a table whose rows several of own's may share, if every value in e comes from such tables.
func (l *loader) repeated(own *Table, e ast.Expr) (shared *Table) {
	var hasOwn bool
	var values func(ast.Expr) ast.Expr
	values = func(e ast.Expr) ast.Expr {
		switch e := e.(type) {
		case *ast.Case: // conditions choose rows; only results are added
			for _, w := range e.Whens {
				ast.Rewrite(w.Then, values)
			}
			ast.Rewrite(e.Else, values)
			return e
		case *ast.Column:
			t := l.tables[cmp.Or(e.Table, own.Name)]
			if path, _ := own.Path(t); slices.ContainsFunc(path, (*Join).repeats) {
				shared = t
			} else {
				hasOwn = true
			}
		}
		return nil
	}
	if ast.Rewrite(e, values); hasOwn {
		return nil
	}
	return shared
}

// repeats reports whether several rows may lead to one, as they cannot when joined by their own key.
func (j *Join) repeats() bool {
	return len(j.From.Key) == 0 || !slices.EqualFunc(j.Columns, j.From.Key, ast.Equal)
}
