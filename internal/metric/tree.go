package metric

import (
	"slices"

	"wenshu/internal/sql/ast"
)

// Small builders of syntax trees.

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

func column(name string) ast.Expr { return ast.Col("", name) }

// passOn returns items that repeat the named columns of a subquery.
func passOn(names []string) []ast.Item {
	return each(names, func(name string) ast.Item { return ast.Item{Expr: column(name), Alias: name} })
}

func aliasesOf(items []ast.Item) []string {
	return each(items, func(item ast.Item) string { return item.Alias })
}

func each[In, Out any](list []In, f func(In) Out) (mapped []Out) {
	for _, item := range list {
		mapped = append(mapped, f(item))
	}
	return mapped
}

func over(call *ast.Call, partition []ast.Expr, order ...ast.Order) ast.Expr {
	call.Over = &ast.Window{PartitionBy: partition, OrderBy: order}
	return call
}

func among(e ast.Expr, values []string) ast.Expr {
	if len(values) == 1 {
		return ast.Fn("=", e, ast.Text(values[0]))
	}
	return ast.Fn("in", append([]ast.Expr{e}, each(values, ast.Text)...)...)
}

func isSet(e ast.Expr) ast.Expr { return ast.Fn("not", ast.Fn("is null", e)) }

func isPositive(e ast.Expr) ast.Expr { return ast.Fn(">", e, ast.Int(0)) }
