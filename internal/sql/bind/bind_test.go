package bind

import (
	"testing"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/parse"
	"wenshu/internal/table"
)

// What queries mean is tested by their rows, in package query. These tests
// are about trees that the parser cannot build, and about errors.

var env = Env{Zone: time.UTC, Catalog: catalog.New([]*catalog.Table{
	{Name: "a", Path: []string{"a"}, Columns: []catalog.Column{{Name: "x", Type: table.Int}}},
	{Name: "b", Path: []string{"b"}, Columns: []catalog.Column{{Name: "x", Type: table.Text}}},
})}

func from(name string, e ast.Expr) *ast.Select {
	return &ast.Select{Items: []ast.Item{{Expr: e}}, From: &ast.Table{Name: name}}
}

func TestOneNodeInTwoScopes(t *testing.T) {
	x := ast.Col("", "x")
	tree := from("a", x)
	tree.Items = append(tree.Items, ast.Item{Expr: &ast.Subquery{Query: from("b", x)}})
	s, err := Bind(tree, env)
	if err != nil {
		t.Fatal(err)
	}
	if s.Columns[0].Type != table.Int || s.Columns[1].Type != table.Text || len(s.Tables) != 2 {
		t.Errorf("got %v from %v", s.Columns, s.Tables)
	}
}

func TestMalformedTrees(t *testing.T) {
	x := ast.Col("", "x")
	deep, wide, copied := x, x, ast.Text("a")
	for range 2 * maxDepth {
		deep = ast.Fn("abs", deep)
	}
	for range 60 {
		wide = ast.Fn("+", wide, wide)
		copied = ast.Fn("substr", ast.Text("a"), ast.Fn("length", copied))
	}
	for name, tree := range map[string]*ast.Select{
		"nothing":           nil,
		"no items":          {},
		"no expression":     from("a", nil),
		"no argument":       from("a", ast.Fn("abs", nil)),
		"no branch":         {Set: &ast.SetOp{Op: "UNION", Left: from("a", x)}},
		"text as a number":  from("a", &ast.Literal{Type: table.Int, Value: "1; DROP TABLE a"}),
		"huge exponent":     from("a", &ast.Literal{Type: table.Decimal, Value: "1e999999999"}),
		"unknown type":      from("a", &ast.Cast{Expr: x, To: "int; --"}),
		"NUL":               from("a", ast.Text("a\x00")),
		"unknown unit":      from("a", ast.Fn("+", ast.Date(time.Time{}), &ast.Interval{N: 1, Unit: "day'"})),
		"a primitive":       from("a", ast.Fn("to text", x)),
		"unknown set op":    {Set: &ast.SetOp{Op: "; --", Left: from("a", x), Right: from("a", x)}},
		"unknown join":      {Items: []ast.Item{{Expr: ast.Int(1)}}, From: &ast.Join{Kind: "; --", Left: &ast.Table{Name: "a"}, Right: &ast.Table{Name: "b"}, On: ast.Null()}},
		"join with no ON":   {Items: []ast.Item{{Expr: ast.Int(1)}}, From: &ast.Join{Kind: "INNER", Left: &ast.Table{Name: "a"}, Right: &ast.Table{Name: "b"}}},
		"too deep":          from("a", deep),
		"shared too often":  from("a", wide),
		"lowered too often": from("a", copied),
	} {
		if _, err := Bind(tree, env); err == nil || fault.Is(err, fault.Internal) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestErrorPositions(t *testing.T) {
	for sql, want := range map[string]int{
		"select abs(y) from a":                  12,
		"select 1 from a, c":                    18,
		"select 1 from b where x = 1":           25,
		"select 1, date_trunc('era', x) from a": 11,
	} {
		tree, err := parse.Query(sql)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Bind(tree, env); err == nil || fault.From(err).Pos != want {
			t.Errorf("%s: %v at %d, want %d", sql, err, fault.From(err).Pos, want)
		}
	}
}
