package dialect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

func clickhouseExpr(e *bind.Expr) *bind.Expr {
	if e.Filter != nil {
		e = filterAsCase(e)
	}
	switch e.Op {
	case bind.OpLiteral:
		if e.Type == table.Decimal { // bare digits would be a float
			return apply("decimal literal", e.Type, textConstant(e.Value), intConstant(e.Scale()))
		}
		return withWideLiteral(e)
	case "+", "-", "*", "/", "%", "neg", "abs", "power", "sum":
		return clickhouseArithmetic(e)
	case "=", "<>", "<", "<=", ">", ">=", "is distinct from":
		return respelt(e, e.Op, compared(e.Args[0], e.Args[1]), compared(e.Args[1], e.Args[0]))
	case "in":
		return clickhouseIn(e)
	case "subquery", "exists", "in query", "among":
		if e.Correlated() {
			return clickhouseCorrelated(e)
		} else if len(e.Args) > 0 {
			return clickhouseInQuery(e)
		}
	case bind.OpCase, "coalesce", "greatest", "least", "nullif", "lag", "lead":
		return clickhouseChoice(e)
	case "left", "right", "substr", "+ days", "- days", "times interval": // these take no wide integer
		e = withArgs(e, func(x *bind.Expr) *bind.Expr {
			if x.Type.Numeric() && x.Op != bind.OpLiteral {
				return apply("native", table.Int, x)
			}
			return x
		})
	case "percentile_cont": // its parameter must be bare digits
		return respelt(e, e.Op, e.Args[0], renamed(e.Args[1], "digits"))
	case "round":
		return respelt(e, e.Op, widened(e.Args[0]), e.Args[1], intConstant(e.Scale()))
	case "+ interval", "- interval":
		return clickhouseInterval(e)
	case "to_date", "to_timestamp":
		return respelt(e, e.Op, e.Args[0], textConstant(jodaFormat(e.Args[1].Args)))
	}
	return clickhouseText(e)
}

// convert gives x the one representation of a type. ClickHouse finds no common type for many pairs of numbers.
func convert(x *bind.Expr, t table.Type, scale int) *bind.Expr {
	switch {
	case x.Type == "":
		return x
	case t == table.Int && x.Op != "+" && x.Op != "-":
		return apply("wide", t, x)
	case t == table.Decimal && (x.Op != "rescale" || x.Scale() != scale):
		return apply("rescale", t, x, intConstant(scale))
	case t != x.Type && (t == table.Float || t == table.Timestamp):
		return apply("to "+string(t), t, x)
	}
	return x
}

func widened(x *bind.Expr) *bind.Expr { return convert(x, x.Type, x.Scale()) }

// compared converts x only if other is of a wider type, so that an index can serve.
func compared(x, other *bind.Expr) *bind.Expr {
	switch {
	case x.Type == other.Type:
	case x.Type == table.Date, x.Type.Numeric() && other.Type == table.Float, x.Type == table.Int && other.Type == table.Decimal:
		return convert(x, other.Type, other.Scale())
	}
	return x
}

func clickhouseArithmetic(e *bind.Expr) *bind.Expr {
	args := slices.Clone(e.Args)
	for i, x := range args {
		switch {
		case e.Op == "%":
			args[i] = apply("wide", table.Int, x)
		case e.Type != table.Int && e.Type != table.Decimal:
			if x.Type.Numeric() && (x.Type != table.Int || x.Op != bind.OpLiteral) || e.Op == "/" && i == 0 {
				args[i] = convert(x, table.Float, 0)
			}
		case e.Op == "sum" && summedWide(x):
		case e.Type == table.Decimal && i == 0:
			args[i] = convert(x, table.Decimal, x.Scale())
		case i == 0:
			args[i] = widened(x)
		}
	}
	if e.Op == "*" && e.Type != table.Float {
		return respelt(e, "checked *", append(args, intConstant(e.Scale()))...)
	}
	return respelt(e, e.Op, args...)
}

// summedWide reports whether x is a decimal of at most 18 digits, which ClickHouse itself sums in 38.
func summedWide(x *bind.Expr) bool {
	c := storedColumn(x)
	if c == nil {
		return false
	}
	short, _ := regexp.MatchString(`Decimal\((\d|1[0-8]),`, c.Native)
	return short
}

// clickhouseChoice converts the arguments that may become the result.
func clickhouseChoice(e *bind.Expr) *bind.Expr {
	args, neighbour := slices.Clone(e.Args), e.Op == "lag" || e.Op == "lead"
	for i, x := range args {
		condition := e.Op == bind.OpCase && i%2 == 0 && i < len(args)-1
		if !condition && (!neighbour || i != 1) {
			args[i] = convert(x, e.Type, e.Scale())
		}
	}
	if neighbour { // or a missing row would give zero
		args[0] = apply("nullable", e.Type, args[0])
	}
	return respelt(e, e.Op, args...)
}

// clickhouseIn keeps IN for plain constants. ClickHouse ignores a NULL in the list, and fits the rest to the type on the left.
func clickhouseIn(e *bind.Expr) *bind.Expr {
	x, list := e.Args[0], e.Args[1:]
	differs := func(item *bind.Expr) bool { return item.Op != bind.OpLiteral || item.Type != x.Type }
	if (x.Type == table.Int || x.Type == table.Text) && !slices.ContainsFunc(list, differs) {
		return e
	}
	tests := make([]*bind.Expr, len(list))
	for i, item := range list {
		tests[i] = apply("=", table.Bool, x, item)
	}
	return apply("or", table.Bool, tests...)
}

// clickhouseInQuery adds what tells NULL from false: whether the subquery has a NULL, or NULL if it has no rows.
func clickhouseInQuery(e *bind.Expr) *bind.Expr {
	x, set, nulls := e.Args[0], derived(e.Query), derived(e.Query)
	item := set.Items[0]
	t, scale := compared(x, item).Type, max(x.Scale(), e.Query.Columns[0].Scale)
	if x.Type != item.Type || t == table.Decimal {
		x, set.Items[0] = convert(x, t, scale), convert(item, t, scale)
	}
	nulls.Items[0], nulls.Aggregated = apply("max", table.Bool, apply("is null", table.Bool, nulls.Items[0])), true
	c := respelt(e, e.Op, x, &bind.Expr{Op: "subquery", Type: table.Bool, Query: nulls})
	c.Query = set
	return c
}

// clickhouseCorrelated passes the forms that ClickHouse gets right. It runs a correlated subquery as a
// join, so where no row matches the value is NULL, whatever an aggregate of no rows would have led to.
func clickhouseCorrelated(e *bind.Expr) *bind.Expr {
	q := e.Query
	switch {
	case q.Set != nil || len(q.With) > 0 || q.Limit != nil || q.Offset > 0 || q.Having != nil || len(q.GroupBy) > 0 || aggregates(q.From):
	case e.Op == "exists" && !q.Aggregated:
		return e
	case e.Op != "subquery":
	case q.Items[0].Op == "count" || q.Items[0].Op == "count rows":
		return renamed(e, "count query")
	case !q.Aggregated && !q.Distinct && len(q.OrderBy) == 0: // of several rows, ClickHouse would not complain
		only, c := *q, *e
		only.Items, only.Aggregated = []*bind.Expr{apply("only", e.Type, q.Items[0])}, true
		c.Query = &only
		return &c
	case q.Aggregated && slices.Contains([]string{"sum", "min", "max", "avg", "median", "percentile_cont", "stddev_samp"}, q.Items[0].Op):
		return e
	}
	return renamed(e, "this correlated subquery; write it as a join")
}

// aggregates reports whether a derived table of source, at any depth, may aggregate.
func aggregates(source bind.Source) bool {
	switch s := source.(type) {
	case *bind.Join:
		return aggregates(s.Left) || aggregates(s.Right)
	case *bind.Relation:
		return s.Query != nil && (s.Query.Aggregated || s.Query.Set != nil || aggregates(s.Query.From))
	}
	return false
}

func clickhouseInterval(e *bind.Expr) *bind.Expr {
	var amount func(by *bind.Expr) (n *bind.Expr, unit string)
	amount = func(by *bind.Expr) (*bind.Expr, string) {
		if by.Args == nil {
			return &bind.Expr{Op: bind.OpLiteral, Type: table.Int, Value: by.Value}, by.Op
		}
		n, unit := amount(by.Args[1])
		return apply("times interval", table.Int, by.Args[0], n), unit
	}
	n, unit := amount(e.Args[1])
	return respelt(e, e.Op[:2]+unit, convert(e.Args[0], table.Timestamp, 0), n)
}

// jodaFormat spells a format for reading. With % codes ClickHouse would refuse a month or a day of one digit.
func jodaFormat(pieces []*bind.Expr) string {
	codes := map[string]string{"YYYY": "yyyy", "MM": "MM", "DD": "dd", "HH24": "HH", "MI": "mm", "SS": "ss"}
	var format, text strings.Builder
	for i, piece := range pieces {
		format.WriteString(codes[piece.Op])
		text.WriteString(piece.Value)
		if text.Len() > 0 && (i+1 == len(pieces) || pieces[i+1].Op != bind.OpLiteral) {
			format.WriteString(doubleQuotes(text.String()))
			text.Reset()
		}
	}
	return format.String()
}

func clickhouseText(e *bind.Expr) *bind.Expr {
	switch e.Op {
	case "to text":
		return respelt(e, e.Op, e.Args[0], intConstant(e.Args[0].Scale()))
	case "concat":
		args := slices.Clone(e.Args)
		for i, x := range args {
			if x.Op != bind.OpLiteral {
				args[i] = apply("coalesce", table.Text, x, textConstant(""))
			}
		}
		return respelt(e, e.Op, args...)
	case "trim", "ltrim", "rtrim": // ClickHouse trims bytes
		if set := e.Args[1]; set.Op != bind.OpLiteral || strings.ContainsFunc(set.Value, func(r rune) bool { return r > unicode.MaxASCII }) {
			return renamed(e, e.Op+" any")
		}
	case "like escape", "ilike escape":
		return withBackslashes(e)
	case "regexp_replace":
		pattern, global := regexpFlags(e)
		op, with := "replace first", e.Args[2]
		if global {
			op = "replace all"
		}
		if with.Op == bind.OpLiteral {
			with = textConstant(replacement(with.Value, func(n int) string { return `\` + strconv.Itoa(n) }, strings.NewReplacer(`\`, `\\`)))
		}
		return respelt(e, op, e.Args[0], pattern, with)
	}
	return withEdgeCases(e)
}

func clickhouseQuery(q *bind.Query) (_ *bind.Query, lacks string) {
	c := *q
	switch {
	case q.Set == nil:
		// Without AS, a column that two joined tables have is named with its table.
		c.Items = slices.Clone(q.Items)
		for i, item := range c.Items {
			if _, joined := q.From.(*bind.Join); joined && item.Op == bind.OpColumn {
				c.Items[i] = apply("itself", item.Type, item)
			}
		}
		c.Where = asFilter(q.Where)
		if c.From = leftDeep(q.From); c.From == nil && q.From != nil {
			return nil, "a join nested on the right of another"
		}
	case q.Set.Op == "INTERSECT ALL" || q.Set.Op == "EXCEPT ALL":
		return nil, q.Set.Op
	case len(q.With) > 0 || len(q.OrderBy) > 0 || q.Limit != nil || q.Offset > 0: // these would belong to one branch
		outer := derived(&bind.Query{Columns: q.Columns, Set: q.Set})
		outer.With, outer.OrderBy, outer.Limit, outer.Offset = q.With, q.OrderBy, q.Limit, q.Offset
		return outer, ""
	default:
		c.Set = &bind.SetOp{Op: q.Set.Op, Left: conformed(q.Set.Left, q), Right: conformed(q.Set.Right, q)}
	}
	return &c, ""
}

// leftDeep returns source with no join on the right of another, or nil if swapping sides does not give that.
func leftDeep(source bind.Source) bind.Source {
	join, ok := source.(*bind.Join)
	if !ok {
		return source
	}
	c := *join
	if _, nested := c.Right.(*bind.Join); nested && (c.Kind == "CROSS" || c.Kind == "INNER") {
		c.Left, c.Right = c.Right, c.Left
	}
	c.Left = leftDeep(c.Left)
	if _, nested := c.Right.(*bind.Join); nested || c.Left == nil {
		return nil
	}
	return &c
}

// asFilter simplifies a condition whose NULL counts as false, so that a subquery after IN is run once.
func asFilter(e *bind.Expr) *bind.Expr {
	switch {
	case e == nil:
	case e.Op == "in query":
		return renamed(e, "among")
	case e.Op == "and" || e.Op == "or":
		return withArgs(e, asFilter)
	}
	return e
}

// conformed returns a branch of set with its columns in the representations of their types.
func conformed(branch, set *bind.Query) *bind.Query {
	c := *branch
	if branch.Set != nil {
		c.Columns = slices.Clone(branch.Columns)
		for i, column := range set.Columns {
			c.Columns[i].Type, c.Columns[i].Scale = column.Type, column.Scale
		}
		return &c
	}
	c.Items = make([]*bind.Expr, len(branch.Items))
	for i, item := range branch.Items {
		c.Items[i] = convert(item, set.Columns[i].Type, set.Columns[i].Scale)
	}
	return &c
}
