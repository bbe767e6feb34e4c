package parse

import (
	"slices"

	"wenshu/internal/fault"
)

// screen refuses what must not reach DuckDB's parser: a second statement,
// unmatched parentheses, forms that its tree does not tell from others, and
// those that it expands by copying, which a few hundred bytes can make exponential.
func screen(tokens []token) error {
	var open []int
	listed := []bool{false} // for each level of parentheses, whether its GROUP BY has had a ROLLUP or the like
	for i, t := range tokens {
		ahead := func(n int, s string) bool { return i+n < len(tokens) && tokens[i+n].is(s) }
		switch {
		case t.is(";"):
			return at(t.pos, fault.New(fault.Unsupported,
				"only one statement is allowed; remove what follows the semicolon", "只允许一条语句；请删去分号之后的内容"))
		case t.is("("):
			open, listed = append(open, t.pos), append(listed, false)
			if len(open) > maxDepth {
				return tooComplex()
			}
		case t.is(")"):
			if len(open) == 0 {
				return syntaxError(t)
			}
			open, listed = open[:len(open)-1], listed[:len(open)]
		case startsSets(tokens[i:]):
			if slices.Contains(listed, true) {
				return unsupported(t.pos, "a second ROLLUP, CUBE or GROUPING SETS in one GROUP BY")
			}
			if listed[len(open)] = true; t.is("rollup") && commas(tokens[i+1:]) >= 8 || t.is("cube") && commas(tokens[i+1:]) >= 4 {
				return unsupported(t.pos, "a ROLLUP of over 8 keys, or a CUBE of over 4,")
			}
		case t.is("group") && ahead(1, "by"):
			listed[len(open)] = false
		case t.is("with") && ahead(1, "rollup") && !ahead(2, "as"):
			return at(t.pos, fault.New(fault.Unsupported, "WITH ROLLUP is not supported; write GROUP BY ROLLUP (a, b)", "不支持 WITH ROLLUP；请写成 GROUP BY ROLLUP (a, b)"))
		case t.is("similar") && ahead(1, "to"):
			return unsupported(t.pos, "SIMILAR TO")
		case t.is("window") && ahead(2, "as") && ahead(3, "("):
			return unsupported(t.pos, "WINDOW … AS")
		}
	}
	if len(open) > 0 {
		return at(open[len(open)-1], unclosed("("))
	}
	if expandedSize(tokens) > maxNodes {
		return tooComplex()
	}
	return nil
}

// expandedSize counts tokens as if each WHEN repeated the operand of its CASE.
// It stops counting past maxNodes.
func expandedSize(tokens []token) int {
	type openCase struct{ start, operand int }
	var cases []openCase
	size := 0
	for i, t := range tokens {
		if size++; size > maxNodes {
			break
		}
		if i > 0 && (tokens[i-1].is(".") || tokens[i-1].is("as")) {
			continue // any keyword is a name here
		}
		last := len(cases) - 1
		switch {
		case t.is("case"):
			cases = append(cases, openCase{start: size, operand: -1})
		case last < 0:
		case t.is("end"):
			cases = cases[:last]
		case t.is("when") && cases[last].operand < 0:
			cases[last].operand = size - cases[last].start - 1
		case t.is("when"):
			size += cases[last].operand
		}
	}
	return size
}

func syntaxError(t token) *fault.Error {
	if t.added {
		return at(t.pos, fault.New(fault.Syntax, "syntax error: the SQL ends too early", "语法错误：SQL 不完整"))
	}
	return at(t.pos, fault.New(fault.Syntax, "syntax error at %.60q", "%.60q 附近有语法错误", t.text))
}
