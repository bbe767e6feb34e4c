package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// read returns a SELECT of items over the rows of root that pass where. It joins
// only the tables that those use, and those whose filters cascade. Every join is
// a LEFT JOIN to a unique key, so joining neither adds a row nor loses one.
func read(model *skill.Model, root *skill.Table, items []ast.Item, where ...ast.Expr) *ast.Select {
	needed := model.TablesOf(ast.And(where...))
	for _, item := range items {
		needed = append(needed, model.TablesOf(item.Expr)...)
	}
	for _, t := range root.Reached() {
		if t.Cascade && t.Filter != nil {
			needed = append(needed, t)
		}
	}

	from, exists := root.From, []ast.Expr{root.Filter}
	var joined []*skill.Join
	for _, t := range needed {
		path, _ := root.Path(t)
		for _, j := range path {
			if slices.Contains(joined, j) {
				continue
			}
			joined = append(joined, j)
			on := j.On()
			if j.To.Cascade && j.To.Filter != nil {
				exists = append(exists, ast.Or(j.To.Filter, ast.Fn("is null", j.Keys[0])))
			} else {
				on = ast.And(on, j.To.Filter)
			}
			from = &ast.Join{Kind: "LEFT", Left: from, Right: j.To.From, On: on}
		}
	}
	return &ast.Select{Items: items, From: from, Where: ast.And(append(exists, where...)...)}
}

// grouped returns s grouped by its first n items.
func grouped(s *ast.Select, n int) *ast.Select {
	for _, item := range s.Items[:n] {
		if !contains(s.GroupBy, item.Expr) {
			s.GroupBy = append(s.GroupBy, item.Expr)
		}
	}
	return s
}

func contains(list []ast.Expr, e ast.Expr) bool {
	return slices.ContainsFunc(list, func(other ast.Expr) bool { return ast.Equal(other, e) })
}

// passOn returns items that repeat the named columns of a subquery.
func passOn(names []string) []ast.Item {
	items := make([]ast.Item, len(names))
	for i, name := range names {
		items[i] = ast.Item{Expr: ast.Col("", name), Alias: name}
	}
	return items
}

func columns(names []string) []ast.Expr {
	exprs := make([]ast.Expr, len(names))
	for i, name := range names {
		exprs[i] = ast.Col("", name)
	}
	return exprs
}

func aliasesOf(items []ast.Item) []string {
	aliases := make([]string, len(items))
	for i, item := range items {
		aliases[i] = item.Alias
	}
	return aliases
}
