package parse

import (
	"cmp"
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// synonyms maps other spellings of a function to ours; "!" puts a NOT around it.
var synonyms = map[string]string{
	"~~": "like", "like_escape": "like", "!~~": "!like", "not_like_escape": "!like",
	"~~*": "ilike", "ilike_escape": "ilike", "!~~*": "!ilike", "not_ilike_escape": "!ilike",
	"count_star": "count", "stddev": "stddev_samp",
	"nvl": "coalesce", "ifnull": "coalesce",
	"mod": "%", "ceiling": "ceil", "pow": "power", "**": "power", "^": "power",
	"substring": "substr", "char_length": "length", "character_length": "length", "len": "length",
	"lcase": "lower", "ucase": "upper", "btrim": "trim", "position": "strpos", "instr": "strpos",
	"current_timestamp": "now", "curdate": "current_date", "today": "current_date",
	"date_diff": "datediff", "datetrunc": "date_trunc", "datepart": "date_part",
	"dayofmonth": "day", "dayofyear": "doy", "from_unixtime": "to_timestamp",
	"date_add": "+", "date_sub": "-",
}

// dateParts are the fields of extract(); each is also a function.
var dateParts = []string{"year", "isoyear", "quarter", "month", "week", "day", "doy", "dow", "isodow", "hour", "minute", "second", "epoch"}

func (c *converter) function(n *node) ast.Expr {
	name, pos := strings.ToLower(n.Function), c.pos(n)
	unit, isTo := strings.CutPrefix(name, "to_")
	_, isUnit := units[singular(unit)]
	var within []ast.Order
	if n.Within != nil {
		within = c.orders(n.Within.Orders)
	}
	plain := !n.Distinct && n.Filter == nil && within == nil
	switch {
	case n.FunctionSchema != "" && n.FunctionSchema != "main":
		return c.refuse(n, n.FunctionSchema+"."+name+"()")
	case n.ExportState:
		return c.refuse(n, "EXPORT_STATE")
	case plain && isTo && isUnit && len(n.Children) == 1:
		return c.unitInterval(n, unit)
	}
	name = cmp.Or(synonyms[name], name)
	args := c.exprs(n.Children)
	if plain {
		return c.lower(n, name, args)
	}
	if name == "quantile_cont" && len(within) == 1 && len(args) == 1 && isHalf(args[0]) {
		name, args, within = "median", []ast.Expr{within[0].Expr}, nil
	}
	if name == "quantile_cont" && len(within) == 1 && len(args) == 1 && !within[0].Desc {
		name, args, within = "percentile_cont", []ast.Expr{within[0].Expr, args[0]}, nil
	}
	if within != nil {
		return c.refuse(n, "ORDER BY inside "+name+"()")
	}
	return &ast.Call{Name: name, Args: args, Distinct: n.Distinct, Filter: c.expr(n.Filter), Pos: pos}
}

func isHalf(e ast.Expr) bool {
	l, ok := e.(*ast.Literal)
	return ok && l.Type == table.Decimal && strings.TrimRight(l.Value, "0") == "0.5"
}

// lower rewrites the calls that differ from ours in more than their name.
func (c *converter) lower(n *node, name string, args []ast.Expr) ast.Expr {
	pos := c.pos(n)
	switch {
	case name == "-" && len(args) == 1:
		name = "neg"
	case name == "+" && len(args) == 1:
		return args[0]
	case name == "iif" && len(args) == 3:
		return &ast.Case{Whens: []ast.When{{If: args[0], Then: args[1]}}, Else: args[2]}
	case name == "count_if" && len(args) == 1:
		return &ast.Call{Name: "count", Filter: args[0], Pos: pos}
	case name == "row":
		return c.fail(at(pos, fault.New(fault.Unsupported,
			"a list of values stands where one value is expected", "这里应是一个值，而不是一组值")))
	case name == "regexp_full_match":
		// DuckDB makes this of ~, which in PostgreSQL matches any part of the text.
		if tokens := c.tokensAt(n); len(tokens) == 0 || tokens[0].kind == symbol {
			name = "regexp_like"
		}
	case name == "date_part" && len(args) == 2:
		part, _ := textOf(args[0])
		if name, args = singular(part), args[1:]; !slices.Contains(dateParts, name) {
			return c.fail(at(pos, fault.New(fault.Unsupported,
				"%q cannot be extracted; use one of %s", "无法提取 %q；可用的有 %s", part, strings.Join(dateParts, ", "))))
		}
	case name == "datediff" && len(args) == 3:
		if unit, ok := args[0].(*ast.Column); ok && unit.Table == "" {
			args[0] = ast.Text(unit.Name)
		}
	case percentFormats[name].to != "" && len(args) == 2:
		return c.percentFormat(n, name, args)
	}
	return apply(name, pos, args...)
}

var (
	cCodes     = map[rune]string{'Y': "YYYY", 'y': "YY", 'm': "MM", 'd': "DD", 'H': "HH24", 'M': "MI", 'S': "SS"}
	mysqlCodes = map[rune]string{'Y': "YYYY", 'y': "YY", 'm': "MM", 'd': "DD", 'H': "HH24", 'i': "MI", 's': "SS", 'S': "SS"}

	// percentFormats are the functions that take a format such as %Y-%m.
	percentFormats = map[string]struct {
		to    string
		codes map[rune]string
	}{
		"strftime": {"to_char", cCodes}, "strptime": {"to_timestamp", cCodes},
		"date_format": {"to_char", mysqlCodes}, "str_to_date": {"to_timestamp", mysqlCodes},
	}
)

func (c *converter) percentFormat(n *node, name string, args []ast.Expr) ast.Expr {
	if first, _ := textOf(args[0]); name == "strftime" && strings.Contains(first, "%") { // SQLite's order
		slices.Reverse(args)
	}
	format, _ := textOf(args[1])
	if !strings.Contains(format, "%") || strings.Contains(format, `"`) {
		return c.refuse(n, name+"() without a constant format such as '%Y-%m'")
	}
	var b strings.Builder
	for i, piece := range strings.Split(format, "%") {
		if i > 0 {
			letter := []rune(piece + " ")[0]
			code, ok := percentFormats[name].codes[letter]
			if !ok {
				return c.refuse(n, "%"+string(letter)+" in "+name+"()")
			}
			b.WriteString(code)
			piece = piece[1:]
		}
		if piece != "" {
			b.WriteString(`"` + piece + `"`)
		}
	}
	return apply(percentFormats[name].to, c.pos(n), args[0], ast.Text(b.String()))
}

func (c *converter) window(n *node) ast.Expr {
	switch {
	case n.IgnoreNulls:
		return c.refuse(n, "IGNORE NULLS")
	case n.Exclude != "NO_OTHER":
		return c.refuse(n, "EXCLUDE")
	case n.FunctionSchema != "":
		return c.refuse(n, n.FunctionSchema+"."+n.Function+"()")
	}
	args := slices.DeleteFunc(append(n.Children, n.OffsetExpr, n.DefaultExpr), func(n *node) bool { return n == nil })
	name := strings.ToLower(n.Function)
	return &ast.Call{
		Name: cmp.Or(synonyms[name], name), Args: c.exprs(args), Distinct: n.Distinct, Filter: c.expr(n.WindowFilter), Pos: c.pos(n),
		Over: &ast.Window{PartitionBy: c.exprs(n.Partitions), OrderBy: c.orders(n.Orders), Frame: c.frame(n)},
	}
}

func (c *converter) frame(n *node) *ast.Frame {
	if n.Start == "UNBOUNDED_PRECEDING" && n.End == "CURRENT_ROW_RANGE" {
		return nil
	}
	bound := func(kind string, rows *node) *int64 {
		switch kind {
		case "UNBOUNDED_PRECEDING", "UNBOUNDED_FOLLOWING":
			return nil
		case "CURRENT_ROW_ROWS":
			return new(int64(0))
		case "EXPR_PRECEDING_ROWS", "EXPR_FOLLOWING_ROWS":
			if offset := c.count(rows); offset != nil {
				if kind == "EXPR_PRECEDING_ROWS" {
					*offset = -*offset
				}
				return offset
			}
		}
		c.refuse(n, "a window frame that does not count ROWS")
		return nil
	}
	return &ast.Frame{From: bound(n.Start, n.StartExpr), To: bound(n.End, n.EndExpr)}
}
