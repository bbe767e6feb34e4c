package bind

import (
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// textScale is the scale of text that is cast to a decimal with no precision.
const textScale = 10

func (b *binder) cast(c *ast.Cast) *Expr {
	e := b.operand(c.Expr)
	if c.To != table.Decimal || c.Precision == 0 {
		return b.convert(e, c.To)
	}
	if c.Scale < 0 || c.Scale > c.Precision || c.Precision > maxDigits {
		fail(fault.TypeMismatch, "a decimal can have at most %d digits", "小数最多 %d 位", maxDigits)
	}
	if e.Type != table.Text || e.constant() {
		e = toExact(wantNumber(e, "CAST"))
	}
	return toDecimal(e, c.Precision, c.Scale)
}

func (b *binder) convert(e *Expr, to table.Type) *Expr {
	if !to.Numeric() && !temporal(to) && to != table.Text && to != table.Bool {
		fail(fault.Unsupported, "%q is not a type", "%q 不是类型", to)
	}
	switch e = adapt(typed(e, kind{Type: to}), to); {
	case e.Type == to, e.Type == table.Float && to == table.Decimal: // a float has no scale to keep
		return e
	case to == table.Text:
		return toText(e)
	case e.Type == table.Text && to == table.Decimal:
		return toDecimal(e, maxDigits, textScale)
	case e.Type == table.Text:
		return call("to "+string(to), to, e)
	case temporal(e.Type) && to == table.Date:
		return toDate(e)
	case temporal(e.Type) && to == table.Timestamp:
		return toTimestamp(e)
	case e.Type == table.Bool && to.Numeric():
		return b.convert(boolToInt(e), to)
	case e.Type.Numeric() && to == table.Bool:
		return call("<>", to, e, integer(0))
	case e.Type.Numeric() && to == table.Int:
		return call("to int", to, toExact(e))
	case e.Type.Numeric() && to == table.Float:
		return toFloat(e)
	case e.isLiteral(table.Int) && to == table.Decimal:
		return exact(e.number(), to)
	case e.Type == table.Int && to == table.Decimal:
		return toDecimal(e, maxDigits, 0)
	}
	panic(fault.New(fault.TypeMismatch,
		"%s cannot be cast to %s; for dates use to_date(), to_timestamp() or to_char()",
		"%s无法转换为%s；日期请使用 to_date()、to_timestamp() 或 to_char()", describe(e), typeNames[to]))
}

func toDecimal(e *Expr, precision, scale int) *Expr {
	return kind{Type: table.Decimal, scale: scale}.of("to decimal", e, integer(precision), integer(scale))
}

// floatDigits is how many digits of a float can be trusted.
const floatDigits = 15

// toExact reads a float as the decimal of 15 digits that it stands for, so that
// 201/200 rounds as 1.005 does, though the float is a little less.
func toExact(e *Expr) *Expr {
	if e.Type != table.Float {
		return e
	}
	return kind{Type: table.Decimal, scale: floatDigits}.of("from float", e)
}

func toFloat(e *Expr) *Expr {
	if e.Type == table.Float {
		return e
	}
	return call("to float", table.Float, e)
}

func boolToInt(e *Expr) *Expr { return kind{Type: table.Int, narrow: true}.of("from bool", e) }

func toText(e *Expr) *Expr {
	switch e = storable(e); {
	case e.Type == table.Text:
		return e
	case e.Op == OpLiteral && e.Type != table.Float:
		return text(e.Value)
	case e.Type == table.Float:
		return call("float to text", table.Text, e)
	case e.scale > 0 && e.Op != OpColumn: // on some engines each computed value has a scale of its own
		e = toDecimal(e, maxDigits, e.scale)
	}
	return call("to text", table.Text, e)
}

func toDate(e *Expr) *Expr {
	switch {
	case e.Type == table.Date:
		return e
	case e.Op == OpLiteral:
		return moment(e.time(), table.Date)
	}
	return call("to date", table.Date, e)
}

func toTimestamp(e *Expr) *Expr {
	if e = adapt(e, table.Timestamp); e.Type == table.Timestamp {
		return e
	}
	return call("to timestamp", table.Timestamp, e)
}
