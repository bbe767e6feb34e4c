package parse

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// types maps DuckDB's types to ours.
var types = map[string]table.Type{
	"BOOLEAN": table.Bool,
	"TINYINT": table.Int, "SMALLINT": table.Int, "INTEGER": table.Int, "BIGINT": table.Int, "HUGEINT": table.Int,
	"DECIMAL": table.Decimal,
	"FLOAT":   table.Float, "DOUBLE": table.Float,
	"VARCHAR":   table.Text,
	"DATE":      table.Date,
	"TIMESTAMP": table.Timestamp, "TIMESTAMP WITH TIME ZONE": table.Timestamp,
}

func (c *converter) constant(n *node) ast.Expr {
	v := n.Value
	if v.IsNull {
		return ast.Null()
	}
	l := &ast.Literal{Type: types[v.Type.ID]}
	var err error
	switch l.Type {
	case table.Text:
		if v.Value != nil { // the empty string is left out
			err = json.Unmarshal(v.Value, &l.Value)
		}
	case table.Bool:
		l.Value = string(v.Value)
	case table.Float:
		var f float64
		err = json.Unmarshal(v.Value, &f)
		l.Value = l.Type.Format(f)
	case table.Int, table.Decimal:
		var digits *big.Int
		digits, err = integer(v.Value)
		l.Value = l.Type.Format(decimal.NewFromBigInt(digits, -int32(v.Type.Info.Scale)))
	default:
		return c.refuse(n, "a constant of type "+v.Type.ID)
	}
	if err != nil {
		return c.fail(at(c.pos(n), fault.New(fault.Syntax, "the number is out of range", "数值超出范围").Because(err)))
	}
	return l
}

// integer reads a JSON number, or the two halves of a 128-bit one.
func integer(raw json.RawMessage) (*big.Int, error) {
	if n, ok := new(big.Int).SetString(string(raw), 10); ok {
		return n, nil
	}
	var halves struct {
		Upper int64
		Lower uint64
	}
	err := json.Unmarshal(raw, &halves)
	n := big.NewInt(halves.Upper)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(halves.Lower)), err
}

func (c *converter) cast(n *node) ast.Expr {
	if n.TryCast {
		return c.refuse(n, "TRY_CAST")
	}
	cast := &ast.Cast{Expr: c.expr(n.Child), To: types[n.CastType.ID], Pos: c.pos(n)}
	text, isText := textOf(cast.Expr)
	size := typeSize(c.tokensAt(n))
	switch {
	case n.CastType.ID == "INTERVAL" && isText:
		return c.spelledInterval(n, text)
	case cast.To == "":
		return c.refuse(n, "a cast to "+strings.TrimPrefix(n.CastType.ID+n.CastType.Info.Name, "UNBOUND"))
	case cast.To == table.Bool && (text == "t" || text == "f"): // how DuckDB spells TRUE and FALSE
		return &ast.Literal{Type: table.Bool, Value: strconv.FormatBool(text == "t")}
	case cast.To == table.Decimal && size != "":
		cast.Precision, cast.Scale = n.CastType.Info.Width, n.CastType.Info.Scale
	case cast.To == table.Text && size != "":
		return apply("left", cast.Pos, cast, &ast.Literal{Type: table.Int, Value: size})
	}
	return cast
}

// typeSize returns the first number in the parentheses of the type in
// "::type(…)" or "CAST(… AS type(…))". DuckDB's tree drops the length of a
// varchar, and makes a plain decimal into decimal(18, 3).
func typeSize(tokens []token) string {
	if len(tokens) > 0 && tokens[0].is("cast") {
		depth := 0
		as := slices.IndexFunc(tokens, func(t token) bool {
			if t.is("(") {
				depth++
			} else if t.is(")") {
				depth--
			}
			return depth == 1 && t.is("as")
		})
		tokens = tokens[max(as, 0):]
	}
	if len(tokens) < 5 || !tokens[0].is("as") && !tokens[0].is("::") {
		return ""
	}
	rest := tokens[2:]
	if rest[0].is("varying") {
		rest = rest[1:]
	}
	if !rest[0].is("(") || rest[1].kind != number {
		return ""
	}
	return rest[1].text
}

// units gives the length of each unit of an interval.
var units = map[string]ast.Interval{
	"year": {N: 1, Unit: "year"}, "quarter": {N: 3, Unit: "month"}, "month": {N: 1, Unit: "month"},
	"week": {N: 7, Unit: "day"}, "day": {N: 1, Unit: "day"},
	"hour": {N: 1, Unit: "hour"}, "minute": {N: 1, Unit: "minute"}, "second": {N: 1, Unit: "second"},
	"millisecond": {N: 1000, Unit: "microsecond"}, "microsecond": {N: 1, Unit: "microsecond"},
}

func singular(unit string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(unit)), "s")
}

func (c *converter) spelledInterval(n *node, text string) ast.Expr {
	amount, unit, _ := strings.Cut(strings.TrimSpace(text), " ")
	return c.interval(n, amount, unit)
}

func (c *converter) interval(n *node, amount, unit string) ast.Expr {
	count, err := strconv.ParseInt(amount, 10, 32)
	interval, ok := units[singular(unit)]
	if err != nil || !ok {
		return c.fail(at(c.pos(n), fault.New(fault.Unsupported,
			"an interval is a whole number and one unit, such as INTERVAL '3 days'", "时间间隔须为一个整数加一个单位，如 INTERVAL '3 days'")))
	}
	interval.N *= int(count)
	return &interval
}

// unitInterval converts INTERVAL amount UNIT, which DuckDB has made into
// to_units(amount), with casts and trunc() around the amount.
func (c *converter) unitInterval(n *node, unit string) ast.Expr {
	amount := n.Children[0]
	if amount.Class == "CAST" && amount.Child.Function == "trunc" && len(amount.Child.Children) == 1 {
		amount = amount.Child.Children[0]
	}
	if amount.Class == "CAST" {
		amount = amount.Child
	}
	e := c.expr(amount)
	if l, ok := e.(*ast.Literal); ok {
		return c.interval(n, l.Value, unit)
	}
	return apply("*", c.pos(n), e, c.interval(n, "1", unit))
}

// textOf returns the value of a string literal.
func textOf(e ast.Expr) (string, bool) {
	if l, ok := e.(*ast.Literal); ok && l.Type == table.Text {
		return l.Value, true
	}
	return "", false
}
