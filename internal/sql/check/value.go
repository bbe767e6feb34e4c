package check

import (
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// maxValues is the most values that a column may have for its list to be read.
const maxValues = 1000

// values reports each text that a column is compared with and does not hold.
func (c *checker) values(e *bind.Expr) {
	column, others := e.Args[0], e.Args[1:]
	if column.Op == bind.OpLiteral {
		column, others = others[0], e.Args[:1]
	}
	o, ok := originOf(column)
	if !ok || o.column.Type != table.Text {
		return
	}
	for _, other := range others {
		if other.Op != bind.OpLiteral || other.Value == "" { // a test for blanks is a precaution
			continue
		}
		// The engine compares, since its collation may ignore case.
		if rows := c.probe(anyRow(o.table, ast.Fn("=", o.expr(), ast.Text(other.Value))), 1); rows == nil || len(rows.Rows) > 0 {
			continue
		}
		held := c.list(o)
		if held == nil {
			return
		}
		f := Finding{Kind: UnknownValue, Pos: e.Pos, Candidates: fault.Nearest(other.Value, held)}
		f.Text = lang.Textf("%s holds no value %.80q.", "%s 中没有取值 %.80q。", o, other.Value)
		f.Definite = slices.ContainsFunc(f.Candidates, func(near string) bool { return respells(near, other.Value) })
		if len(f.Candidates) > 0 {
			f.Text = lang.Textf("%s The nearest: '%.300s'.", "%s最接近的是：'%.300s'。", f.Text, strings.Join(f.Candidates, "', '"))
		}
		c.report(f)
	}
}

// respells reports whether one text is within the other, apart from case and outer spaces.
// Texts that are merely alike, as Sunday and Monday are, may well be two values.
func respells(a, b string) bool {
	a, b = strings.ToLower(strings.TrimSpace(a)), strings.ToLower(strings.TrimSpace(b))
	return a != "" && b != "" && (strings.Contains(a, b) || strings.Contains(b, a))
}

// list returns all the values of a column; nil if they are too many, none, or cannot be read.
func (c *checker) list(o origin) (values []string) {
	all := anyRow(o.table, isSet(o.expr()))
	all.Distinct, all.Items, all.Limit = true, []ast.Item{{Expr: o.expr()}}, nil
	if rows := c.probe(all, maxValues); rows != nil && !rows.Truncated {
		for _, row := range rows.Rows {
			values = append(values, table.Text.Format(row[0]))
		}
	}
	return values
}
