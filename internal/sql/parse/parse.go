// Package parse turns SQL text into the tree of package ast.
//
// The grammar is DuckDB's, which is linked anyway: json_serialize_sql returns
// its parse tree without running anything. Before it, a scanner normalises the
// text, so DuckDB sees no comment, NUL or exotic quoting. After it, a strict
// conversion refuses by name whatever it does not know, and lowers synonyms and
// other dialects' spellings to one form. Names and types are left to the binder.
package parse

import (
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// MaxBytes is the length of the longest text that is parsed.
const MaxBytes = 32 << 10

// The limits on its tree.
const (
	maxDepth = 200
	maxNodes = 50_000 // after BETWEEN and simple CASE have copied their operands
)

// Query parses one SELECT statement. It is safe for concurrent use.
func Query(sql string) (*ast.Select, error) {
	tokens, err := scan(sql)
	if err != nil {
		return nil, err
	}
	return convert(tokens)
}

// Expr parses exactly one expression. It is safe for concurrent use.
func Expr(sql string) (ast.Expr, error) {
	tokens, err := scan(sql)
	if err != nil {
		return nil, err
	}
	if e := simple(tokens); e != nil {
		return e, nil
	}
	if first := tokens[0]; first.is("select") || first.is("with") || first.is("from") {
		return nil, at(first.pos, fault.New(fault.Syntax,
			"expected an expression; put a subquery in parentheses", "这里应是表达式；子查询请加上括号"))
	}
	// The scanner has matched every parenthesis, so nothing can close this one early.
	wrapped := append([]token{{kind: word, text: "SELECT"}, {kind: symbol, text: "("}}, tokens...)
	query, err := convert(append(wrapped, token{kind: symbol, text: ")", pos: len(sql) + 1, added: true}))
	if err != nil {
		return nil, err
	}
	e := query.Items[0].Expr
	if _, ok := e.(*ast.Star); ok {
		return nil, misplacedStar(tokens[0].pos)
	}
	return e, nil
}

func at(pos int, err *fault.Error) *fault.Error {
	err.Pos = pos
	return err
}

func unsupported(pos int, what string) *fault.Error {
	return at(pos, fault.New(fault.Unsupported,
		"%s is not supported; write the query without it", "不支持 %s；请换一种写法", what))
}

func misplacedStar(pos int) *fault.Error {
	return at(pos, fault.New(fault.Syntax,
		"* can stand only in a select list or in count(*)", "* 只能用在 SELECT 列表或 count(*) 中"))
}

func tooComplex() *fault.Error {
	return fault.New(fault.Unsupported,
		"the SQL is too complex (over %d levels or %d parts); simplify it",
		"SQL 过于复杂（超过 %d 层或 %d 个成分）；请简化", maxDepth, maxNodes)
}
