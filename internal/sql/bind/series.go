package bind

import (
	"strconv"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// maxSeries bounds the rows of a series: 27 years of days.
const maxSeries = 10_000

// series binds generate_series as a query that every engine can run: the
// start, plus a step for each number that some tables of digits spell.
func (b *binder) series(s *ast.Series) *Relation {
	bounds, step, rows := b.steps(s)
	start := &ast.Literal{Type: bounds[0].Type, Value: bounds[0].Value}
	digit := func(n int) *ast.Select { return &ast.Select{Items: []ast.Item{{Expr: ast.Int(n), Alias: "n"}}} }
	digits := digit(0)
	for n := 1; n < 10; n++ {
		digits = &ast.Select{Set: &ast.SetOp{Op: "UNION", All: true, Left: digits, Right: digit(n)}}
	}
	// DISTINCT tells the checks that a join to the series repeats no row.
	query := &ast.Select{With: []ast.CTE{{Name: "digits", Query: digits}}, Distinct: true, OrderBy: []ast.Order{{Expr: ast.Int(1)}}}
	query.From = &ast.Table{Name: "digits", Alias: "d1"}
	number := ast.Col("d1", "n")
	for place := 10; place < rows; place *= 10 {
		alias := "d" + strconv.Itoa(place)
		query.From = &ast.Join{Kind: "CROSS", Left: query.From, Right: &ast.Table{Name: "digits", Alias: alias}}
		number = ast.Fn("+", number, ast.Fn("*", ast.Col(alias, "n"), ast.Int(place)))
	}
	query.Items = []ast.Item{{Expr: ast.Fn("+", start, ast.Fn("*", number, step)), Alias: s.Column}}
	query.Where = ast.Fn("<", number, ast.Int(rows))
	r := b.derived(&ast.Derived{Query: query, Alias: s.Alias})
	r.Series = bounds
	return r
}

// steps returns the bounds and the step of a series as constants, and how many of its values do not pass its end.
func (b *binder) steps(s *ast.Series) (bounds []*Expr, step ast.Expr, rows int) {
	bounds = []*Expr{b.expr(s.Start), b.expr(s.End)}
	if common(bounds) == table.Text {
		bounds = []*Expr{wantTime(bounds[0], "generate_series"), wantTime(bounds[1], "generate_series")}
	}
	first, last, by := bounds[0], bounds[1], integer(1)
	switch {
	case s.Step != nil:
		by = b.expr(s.Step)
	case temporal(first.Type):
		by = span(1, "day")
	}
	var within func(i int) bool
	switch n, _ := strconv.Atoi(by.Value); {
	case first.Op != OpLiteral || last.Op != OpLiteral || n == 0 || n > maxInt32 || n < -maxInt32:
	case first.Type == table.Int && last.Type == table.Int && by.isLiteral(table.Int):
		step = ast.Int(n)
		within = func(i int) bool { return first.number().Add(integer(i*n).number()).Cmp(last.number())*n <= 0 }
	case temporal(first.Type) && by.Type == interval && by.unit != microsecond:
		step = &ast.Interval{N: n, Unit: by.unit}
		within = func(i int) bool { return Add(first.time(), i*n, by.unit).Compare(last.time())*n <= 0 }
	}
	if within == nil {
		fail(fault.Unsupported, "generate_series needs constants: two dates and an interval such as INTERVAL '1 day', or integers; the step cannot be zero",
			"generate_series 的参数须是常量：两个日期加 INTERVAL '1 day' 这样的间隔，或整数；步长不能为零")
	}
	for ; within(rows); rows++ {
		if rows == maxSeries {
			fail(fault.TooBig, "generate_series gives at most %d rows; shorten the range or lengthen the step", "generate_series 最多生成 %d 行；请缩小范围或加大步长", maxSeries)
		}
	}
	return bounds, step, rows
}
