package parse

import (
	"strings"

	"wenshu/internal/sql/ast"
)

// simple converts, without DuckDB, the shapes that make up most of a project:
// a column, an aggregate of one, count(*), and one column equal to another. It
// returns nil for any other. In these a column may be named like a keyword.
func simple(tokens []token) ast.Expr {
	first, rest := column(tokens)
	switch {
	case first == nil:
		return nil
	case len(rest) == 0:
		return first
	case rest[0].is("="):
		if second, after := column(rest[1:]); second != nil && len(after) == 0 {
			return apply("=", rest[0].pos, first, second)
		}
	case tokens[0].kind == word && tokens[1].is("(") && tokens[len(tokens)-1].is(")"):
		return aggregate(apply(strings.ToLower(tokens[0].text), tokens[0].pos), tokens[2:len(tokens)-1])
	}
	return nil
}

func aggregate(call *ast.Call, inside []token) ast.Expr {
	if !call.IsAggregate() || len(inside) == 0 {
		return nil
	}
	if call.Name == "count" && len(inside) == 1 && inside[0].is("*") {
		return call
	}
	if call.Distinct = inside[0].is("distinct"); call.Distinct {
		inside = inside[1:]
	}
	arg, rest := column(inside)
	if arg == nil || len(rest) > 0 {
		return nil
	}
	call.Args = []ast.Expr{arg}
	return call
}

// column reads name or table.name from the start of tokens; it is nil if neither is there.
func column(tokens []token) (e ast.Expr, rest []token) {
	named := func(i int) bool {
		if i >= len(tokens) {
			return false
		}
		t := tokens[i]
		return t.kind == quoted && t.text != "" || t.kind == word && !t.is("null") && !t.is("true") && !t.is("false")
	}
	if !named(0) {
		return nil, nil
	}
	names, size := []string{tokens[0].text}, 1
	if named(2) && tokens[1].is(".") {
		names, size = append(names, tokens[2].text), 3
	}
	return reference(names, tokens[0].pos, tokens[0].kind == quoted), tokens[size:]
}
