package bind

import (
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// safeScale is the largest scale at which a product held in 18 digits still has room for any amount.
const safeScale = 4

func addition(b *binder, op string, args []*Expr) *Expr {
	for _, e := range args {
		if temporal(e.Type) || e.Type == interval {
			return b.shift(op, args[0], args[1])
		}
	}
	return arithmetic(op, args[0], args[1])
}

func multiplication(_ *binder, op string, args []*Expr) *Expr {
	n, unit := args[0], args[1]
	if n.Type == interval {
		n, unit = unit, n
	}
	if unit.Type != interval {
		return arithmetic(op, n, unit)
	}
	e := call("times interval", interval, small(n, op), unit)
	e.unit = unit.unit
	return e
}

// arithmetic adds, subtracts or multiplies numbers. Exact ones stay exact, and integers have at least 64 bits.
func arithmetic(op string, x, y *Expr) *Expr {
	x, y = wantNumber(x, op), wantNumber(y, op)
	k := kind{Type: wider(x, y).Type}
	switch {
	case k.Type == table.Decimal:
		if k.scale = maxScale([]*Expr{x, y}); op == "*" && k.scale != catalog.AnyScale {
			if k.scale = x.scale + y.scale; k.scale > safeScale {
				x = rescale(x, x.scale)
			}
		}
	case x.isLiteral(table.Int) && y.isLiteral(table.Int):
		apply := map[string]func(decimal.Decimal) decimal.Decimal{"+": x.number().Add, "-": x.number().Sub, "*": x.number().Mul}
		return exact(apply[op](y.number()), table.Int)
	case x.narrow && y.narrow && x.constant():
		y = call("to int", table.Int, y)
	case x.narrow && y.narrow:
		x = call("to int", table.Int, x)
	}
	return k.of(op, x, y)
}

// division is true division in floats, except that a power of ten only moves an exact number's point.
func division(_ *binder, op string, args []*Expr) *Expr {
	x, y := wantNumber(args[0], op), wantNumber(args[1], op)
	if x.Type != table.Float && y.Op == OpLiteral && y.Type != table.Float {
		d := y.number()
		if digits := d.Coefficient().String(); strings.TrimRight(digits, "0") == "1" {
			power := int32(len(digits)-1) + d.Exponent()
			return arithmetic("*", x, exact(decimal.New(1, -power), table.Decimal))
		}
	}
	return call(op, table.Float, x, nonzero(y))
}

// nonzero turns a divisor of zero into NULL.
func nonzero(e *Expr) *Expr {
	if e.Op == OpLiteral && !e.number().IsZero() {
		return e
	}
	return e.kind().of("nullif", e, integer(0))
}

func remainder(_ *binder, op string, args []*Expr) *Expr {
	x, y := wantNumber(args[0], op), wantNumber(args[1], op)
	for _, e := range []*Expr{x, y} {
		if e.Type == table.Float || e.scale > 0 {
			fail(fault.TypeMismatch, "%% needs whole numbers, not %s; use floor() first", "%% 需要整数，而不是%s；请先用 floor() 取整", describe(e))
		}
	}
	return kind{wider(x, y).Type, maxScale([]*Expr{x, y}), x.narrow && y.narrow}.of(op, x, nonzero(y))
}

func sign(_ *binder, name string, args []*Expr) *Expr {
	e := args[0]
	if e.Type != duration {
		e = wantNumber(e, name)
	}
	if name == "neg" && e.Op == OpLiteral && e.Type != table.Float {
		return exact(e.number().Neg(), e.Type)
	}
	return e.kind().of(name, e)
}

// round rounds half away from zero and keeps the type.
func round(_ *binder, name string, args []*Expr) *Expr {
	e, places := wantNumber(args[0], name), 0
	if len(args) > 1 {
		places = args[1].whole(-floatDigits, floatDigits, name)
	}
	switch {
	case e.Type == table.Int && places >= 0:
		return e
	case e.Type == table.Int:
		return call(name, table.Int, toDecimal(e, maxDigits, 0), integer(places))
	}
	digits := toExact(e)
	k := kind{Type: table.Decimal, scale: max(places, 0)}
	if digits.scale != catalog.AnyScale {
		k.scale = min(k.scale, digits.scale)
	}
	rounded := k.of(name, digits, integer(places))
	if e.Type == table.Float {
		return toFloat(rounded)
	}
	return rounded
}

func toWhole(_ *binder, name string, args []*Expr) *Expr {
	e := wantNumber(args[0], name)
	if e.Type == table.Int {
		return e
	}
	return call(name, table.Int, toExact(e))
}

func onFloats(_ *binder, name string, args []*Expr) *Expr {
	for i, e := range args {
		if args[i] = wantNumber(e, name); i == 0 {
			args[i] = toFloat(args[i])
		}
	}
	return call(name, table.Float, args...)
}

// small returns a whole number in the 32 bits that engines want for a position or a count of days.
func small(e *Expr, user string) *Expr {
	if e = wantNumber(e, user); e.Type == table.Float || e.scale > 0 {
		panic(mismatch(user, typeNames[table.Int], e))
	}
	if e.narrow {
		return e
	}
	return kind{Type: table.Int, narrow: true}.of("to small", e)
}
