package dialect

import (
	"slices"
	"strconv"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

func textConstant(text string) *bind.Expr { return literal(table.Text, text) }

func intConstant(n int) *bind.Expr { return literal(table.Int, strconv.Itoa(n)) }

// renamed returns e as another primitive, of the same arguments.
func renamed(e *bind.Expr, op string) *bind.Expr { return respelt(e, op, e.Args...) }

// withWideLiteral marks an integer that an engine would not read exactly from bare digits.
func withWideLiteral(e *bind.Expr) *bind.Expr {
	if _, err := strconv.ParseInt(e.Value, 10, 64); e.Type == table.Int && err != nil {
		return renamed(e, "wide literal")
	}
	return e
}

// edgeCases gives, for the text functions on which engines disagree when an
// argument is empty, zero or negative, the index of that argument.
var edgeCases = map[string]int{"left": 1, "right": 1, "substr": 1, "replace": 1, "split_part": 1}

// withEdgeCases adds " any" to such a function's name unless a constant rules those cases out,
// and " rest" to a substr with no length.
func withEdgeCases(e *bind.Expr) *bind.Expr {
	i, has := edgeCases[e.Op]
	if !has {
		return e
	}
	arg := e.Args[i]
	switch {
	case arg.Op == bind.OpLiteral && arg.Value != "" && (arg.Type == table.Text || arg.Value != "0" && arg.Value[0] != '-'):
		return e
	case e.Op == "substr" && len(e.Args) == 2:
		return renamed(e, "substr rest")
	}
	return renamed(e, e.Op+" any")
}

// regexpFlags returns the pattern of a regexp_replace with its flag i inside it, and whether it has the flag g.
func regexpFlags(e *bind.Expr) (pattern *bind.Expr, global bool) {
	pattern = e.Args[1]
	if len(e.Args) < 4 {
		return pattern, false
	}
	if strings.Contains(e.Args[3].Value, "i") {
		pattern = apply("||", table.Text, textConstant("(?i)"), pattern)
	}
	return pattern, strings.Contains(e.Args[3].Value, "g")
}

// replacement rewrites the constant that replaces a match, in which \1 is a group, \& the match and \\ a backslash.
func replacement(text string, group func(n int) string, plain *strings.Replacer) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return out.String() + plain.Replace(text)
		}
		out.WriteString(plain.Replace(before))
		switch text = after[1:]; {
		case after[0] == '&':
			out.WriteString(group(0))
		case '1' <= after[0] && after[0] <= '9':
			out.WriteString(group(int(after[0] - '0')))
		default:
			out.WriteString(plain.Replace(`\`))
			text = strings.TrimPrefix(after, `\`)
		}
	}
}

// withBackslashes rewrites a LIKE with ESCAPE so that its escape is a backslash, which stands only before \, % and _.
func withBackslashes(e *bind.Expr) *bind.Expr {
	op, pattern, escape := strings.Replace(e.Op, "escape", "backslash", 1), e.Args[1], rune(e.Args[2].Value[0])
	if pattern.Op != bind.OpLiteral {
		if escape != '\\' {
			return renamed(e, "LIKE with ESCAPE and a pattern that is not a constant")
		}
		return respelt(e, op, e.Args[0], apply("needless escapes", table.Text, pattern))
	}
	var out strings.Builder
	escaped := false
	for _, r := range pattern.Value {
		if r == escape && !escaped {
			escaped = true
			continue
		}
		if r == '\\' || escaped && (r == '%' || r == '_') {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		escaped = false
	}
	if escaped {
		return renamed(e, "LIKE with a pattern that ends in its escape character")
	}
	return respelt(e, op, e.Args[0], textConstant(out.String()))
}

// storedColumn returns the column of a table that e is, or nil.
func storedColumn(e *bind.Expr) *catalog.Column {
	if e.Op != bind.OpColumn || e.Relation.Table == nil {
		return nil
	}
	return &e.Relation.Columns[e.Column]
}

// filterAsCase moves the FILTER of an aggregate into its argument.
func filterAsCase(e *bind.Expr) *bind.Expr {
	c := respelt(e, e.Op, slices.Clone(e.Args)...)
	if e.Op == "count rows" {
		c.Op, c.Args = "count", []*bind.Expr{intConstant(1)}
	}
	c.Args[0] = respelt(c.Args[0], bind.OpCase, e.Filter, c.Args[0]) // a copy keeps the value's scale
	c.Filter, c.Args[0].Filter, c.Args[0].Over = nil, nil, nil
	return c
}

// withDayApart computes the ISO day of the week of a to_char apart, for a date_format that has no code for it.
func withDayApart(e *bind.Expr) *bind.Expr {
	when, pieces := e.Args[0], e.Args[1].Args
	at := slices.IndexFunc(pieces, func(piece *bind.Expr) bool { return piece.Op == "ID" })
	if at < 0 {
		return e
	}
	part := func(pieces []*bind.Expr) *bind.Expr {
		if len(pieces) == 0 {
			return textConstant("")
		}
		return respelt(e, e.Op, when, apply(bind.OpFormat, table.Text, pieces...))
	}
	day := apply("to text", table.Text, apply("isodow", table.Int, when))
	return apply("||", table.Text, apply("||", table.Text, part(pieces[:at]), day), part(pieces[at+1:]))
}
