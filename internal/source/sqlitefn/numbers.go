package sqlitefn

import (
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

// floatDigits is how many digits any float keeps.
const floatDigits = 15

// Decimal returns the decimal that a finite float stands for.
func Decimal(f float64) decimal.Decimal {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', floatDigits-1, 64), 64)
	if math.IsInf(rounded, 0) {
		rounded = f
	}
	return decimal.RequireFromString(strconv.FormatFloat(rounded, 'f', -1, 64))
}

func (a *arguments) exact(i int) decimal.Decimal {
	switch v := a.value(i).(type) {
	case int64:
		return decimal.NewFromInt(v)
	case string:
		const maxExponent = 400 // past any float
		if d, err := decimal.NewFromString(strings.TrimSpace(v)); err == nil && max(d.Exponent(), -d.Exponent()) < maxExponent {
			return d
		}
	}
	return Decimal(a.float(i))
}

func (a *arguments) float(i int) float64 {
	f := math.NaN()
	switch v := a.value(i).(type) {
	case int64:
		return float64(v)
	case float64:
		f = v
	case string:
		if parsed, err := strconv.ParseFloat(strings.TrimSpace(v), 64); err == nil {
			f = parsed
		}
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		a.fail("'%.40v' is not a number", a.value(i))
		return 0
	}
	return f
}

// small reads a position, a count or a number of places.
func (a *arguments) small(i int) int {
	f := a.float(i)
	if f != math.Trunc(f) || math.Abs(f) > math.MaxInt32 {
		a.fail("%v is not a whole number of 32 bits", f)
		return 0
	}
	return int(f)
}

// stored returns d as SQLite holds it.
func (a *arguments) stored(d decimal.Decimal) any {
	if d.IsInteger() {
		if n := d.BigInt(); n.IsInt64() {
			return n.Int64()
		}
	}
	f, err := strconv.ParseFloat(d.String(), 64)
	if err != nil || !Decimal(f).Equal(d) {
		a.fail("%.60s has more digits than SQLite holds (%d, or an integer of 64 bits); round the parts or cast them to float", d, floatDigits)
	}
	return f
}

func numberFunctions() map[string]function {
	binary := func(op func(x, y decimal.Decimal) decimal.Decimal) function {
		return func(a *arguments) any { return a.stored(op(a.exact(0), a.exact(1))) }
	}
	return map[string]function{
		"exact_add": binary(decimal.Decimal.Add), "exact_sub": binary(decimal.Decimal.Sub), "exact_mul": binary(decimal.Decimal.Mul),
		"exact_mod": func(a *arguments) any {
			if divisor := a.exact(1); !divisor.IsZero() {
				return a.stored(a.exact(0).Mod(divisor))
			}
			return nil
		},
		"exact_round": func(a *arguments) any { return a.stored(a.exact(0).Round(int32(a.small(1)))) },
		"exact_floor": func(a *arguments) any { return a.stored(a.exact(0).Floor()) },
		"exact_ceil":  func(a *arguments) any { return a.stored(a.exact(0).Ceil()) },
		"to_float":    func(a *arguments) any { return a.float(0) },
		"to_int": func(a *arguments) any {
			n := a.exact(0).Round(0).BigInt()
			if !n.IsInt64() {
				a.fail("%v does not fit in 64 bits", n)
			}
			return n.Int64()
		},
		"to_decimal": func(a *arguments) any {
			precision, scale := int32(a.small(1)), int32(a.small(2))
			d := a.exact(0).Round(scale)
			if d.Abs().Cmp(decimal.New(1, precision-scale)) >= 0 {
				a.fail("%.60s does not fit in decimal(%d, %d)", d, precision, scale)
			}
			return a.stored(d)
		},
		"to_bool": func(a *arguments) any {
			b, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(a.text(0))))
			if err != nil {
				a.fail("%.40q is not true or false", a.text(0))
			}
			return b
		},
		"decimal_text": func(a *arguments) any {
			d := a.exact(0)
			if len(a.values) > 1 {
				d = d.Round(max(int32(a.small(1)), -d.Exponent()))
			}
			return table.Decimal.Format(d)
		},
		"float_text": func(a *arguments) any { return table.Float.Format(a.float(0)) },
	}
}
