package parse

import (
	"cmp"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// seriesName is the one table function of the language.
const seriesName = "generate_series"

// tableFunction converts a call in FROM. As in PostgreSQL, its alias also names its column.
func (c *converter) tableFunction(n *node) ast.Source {
	call, ok := ast.Expr(nil), strings.EqualFold(n.Call.Function, seriesName) && n.Ordinality != "WITH_ORDINALITY"
	if ok {
		call = c.expr(n.Call)
	}
	if !isSeries(call) || len(n.ColumnAliases) > 1 {
		c.refuse(n, "a table function other than a plain generate_series(start, end, step)")
		return nil
	}
	s := c.series(n, call.(*ast.Call))
	s.Alias = cmp.Or(n.Alias, s.Alias)
	s.Column = append(n.ColumnAliases, s.Alias)[0]
	return s
}

func isSeries(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	return ok && call.Name == seriesName && !call.Distinct && call.Filter == nil && call.Over == nil
}

func (c *converter) series(n *node, call *ast.Call) *ast.Series {
	s := &ast.Series{Alias: seriesName, Column: seriesName, Pos: call.Pos}
	if len(call.Args) < 2 || len(call.Args) > 3 {
		c.fail(at(call.Pos, fault.New(fault.Syntax, "generate_series takes a start, an end and perhaps a step", "generate_series 的参数是起点、终点和可选的步长")))
		return s
	}
	if s.Start, s.End = call.Args[0], call.Args[1]; len(call.Args) == 3 {
		s.Step = call.Args[2]
	}
	if text, ok := textOf(s.Step); ok {
		s.Step = c.spelledInterval(n, text)
	}
	return s
}

// liftSeries moves the first generate_series among the items of a SELECT with no FROM into one.
func (c *converter) liftSeries(n *node, q *ast.Select) {
	for i, item := range q.Items {
		q.Items[i].Expr = ast.Rewrite(item.Expr, func(e ast.Expr) ast.Expr {
			if q.From != nil || !isSeries(e) {
				return nil
			}
			q.From = c.series(n, e.(*ast.Call))
			return ast.Col(seriesName, seriesName)
		})
	}
}
