package parse

import (
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// operatorNames maps DuckDB's operator nodes to calls; "!" puts a NOT around one.
var operatorNames = map[string]string{
	"COMPARE_EQUAL":                "=",
	"COMPARE_NOTEQUAL":             "<>",
	"COMPARE_LESSTHAN":             "<",
	"COMPARE_LESSTHANOREQUALTO":    "<=",
	"COMPARE_GREATERTHAN":          ">",
	"COMPARE_GREATERTHANOREQUALTO": ">=",
	"COMPARE_DISTINCT_FROM":        "is distinct from",
	"COMPARE_NOT_DISTINCT_FROM":    "!is distinct from",
	"COMPARE_IN":                   "in",
	"COMPARE_NOT_IN":               "!in",
	"CONJUNCTION_AND":              "and",
	"CONJUNCTION_OR":               "or",
	"OPERATOR_NOT":                 "not",
	"OPERATOR_IS_NULL":             "is null",
	"OPERATOR_IS_NOT_NULL":         "!is null",
	"GROUPING_FUNCTION":            "grouping",
	"OPERATOR_COALESCE":            "coalesce",
}

// apply returns a call, inside a NOT if its name starts with "!".
func apply(name string, pos int, args ...ast.Expr) *ast.Call {
	if positive, ok := strings.CutPrefix(name, "!"); ok {
		return apply("not", pos, apply(positive, pos, args...))
	}
	return &ast.Call{Name: name, Args: args, Pos: pos}
}

func (c *converter) exprs(list []*node) []ast.Expr {
	var exprs []ast.Expr
	for _, n := range list {
		exprs = append(exprs, c.expr(n))
	}
	return exprs
}

// expr converts an expression; an absent one gives nil.
func (c *converter) expr(n *node) ast.Expr {
	if n == nil {
		return nil
	}
	defer c.leave()
	if !c.enter() {
		return ast.Null()
	}
	if n.Alias != "" {
		return c.refuse(n, "a named argument")
	}
	pos := c.pos(n)
	switch n.Class {
	case "COLUMN_REF":
		if len(n.Names) > 3 {
			return c.refuse(n, "catalog.schema.table.column")
		}
		tokens := c.tokensAt(n)
		return reference(n.Names, pos, len(tokens) > 0 && tokens[0].kind == quoted)
	case "CONSTANT":
		return c.constant(n)
	case "CAST":
		return c.cast(n)
	case "FUNCTION":
		return c.function(n)
	case "WINDOW":
		return c.window(n)
	case "CASE":
		return c.choice(n)
	case "SUBQUERY":
		return c.subquery(n)
	case "STAR":
		return c.fail(misplacedStar(pos))
	case "BETWEEN":
		// The operand is converted twice, so that it counts twice.
		return apply("and", pos,
			apply(">=", pos, c.expr(n.Input), c.expr(n.Lower)),
			apply("<=", pos, c.expr(n.Input), c.expr(n.Upper)))
	}
	name, ok := operatorNames[n.Type]
	switch {
	case !ok:
		return c.refuse(n, construct(n.Type))
	case n.Class == "COMPARISON":
		return apply(name, pos, c.expr(n.Left), c.expr(n.Right))
	}
	return apply(name, pos, c.exprs(n.Children)...)
}

// clocks are the functions that are written without parentheses.
var clocks = map[string]string{"current_date": "current_date", "current_timestamp": "now", "localtimestamp": "now"}

// reference converts name, table.name or schema.table.name.
func reference(names []string, pos int, inQuotes bool) ast.Expr {
	switch len(names) {
	case 3:
		return &ast.Column{Schema: names[0], Table: names[1], Name: names[2], Pos: pos}
	case 2:
		return &ast.Column{Table: names[0], Name: names[1], Pos: pos}
	}
	if clock, ok := clocks[strings.ToLower(names[0])]; ok && !inQuotes {
		return apply(clock, pos)
	}
	return &ast.Column{Name: names[0], Pos: pos}
}

func (c *converter) choice(n *node) ast.Expr {
	choice := &ast.Case{}
	for _, check := range n.Checks {
		choice.Whens = append(choice.Whens, ast.When{If: c.expr(check.When), Then: c.expr(check.Then)})
	}
	if n.Else != nil && (n.Else.Value == nil || !n.Else.Value.IsNull) {
		choice.Else = c.expr(n.Else)
	}
	return choice
}

func (c *converter) subquery(n *node) ast.Expr {
	s := &ast.Subquery{Query: c.query(n.Subquery.Node), Exists: n.SubqueryType == "EXISTS"}
	switch {
	case n.SubqueryType == "ANY" && n.Comparison == "COMPARE_EQUAL":
		s.In = c.expr(n.Child)
	case n.SubqueryType != "SCALAR" && !s.Exists:
		return c.fail(at(c.pos(n), fault.New(fault.Unsupported,
			"ANY and ALL are not supported; compare with min() or max(), or use EXISTS", "不支持 ANY 和 ALL；请与 min() 或 max() 比较，或使用 EXISTS")))
	}
	return s
}
