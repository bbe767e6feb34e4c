package narrate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
)

// Figures have two decimals, and up to maxDecimals where two would mislead.
const (
	decimals    = 2
	maxDecimals = 6
)

// digits writes d with thousands separators, rounded half away from zero. What
// would round to zero, but is not zero, keeps two significant digits.
func digits(d decimal.Decimal, places int32) string {
	rounded := d.Round(places)
	if rounded.IsZero() && !d.IsZero() {
		if places = 2 - magnitude(d); places > maxDecimals {
			return strconv.FormatFloat(d.InexactFloat64(), 'e', 1, 64)
		}
		return d.Round(places).String()
	}
	text := []byte(rounded.StringFixed(places))
	whole, _, _ := strings.Cut(string(text), ".")
	for i := len(whole) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = slices.Insert(text, i, ',')
	}
	return string(text)
}

// magnitude returns the n for which 10^(n-1) <= |d| < 10^n.
func magnitude(d decimal.Decimal) int32 {
	return int32(len(d.Abs().Coefficient().String())) + d.Exponent()
}

// hundredths writes a fraction in percent, without the sign %. One just off 100%
// keeps the decimals that show it: 99.996% of a target has not met it.
func hundredths(fraction decimal.Decimal) string {
	d, hundred := fraction.Shift(2), decimal.NewFromInt(100)
	for places := int32(decimals); places <= maxDecimals; places++ {
		if !d.Round(places).Abs().Equal(hundred) {
			return digits(d, places)
		}
	}
	return digits(d, decimals)
}

// multiple is a word for a power of ten.
type multiple struct {
	power int32
	word  string
}

var multiples = map[lang.Lang][]multiple{
	lang.En: {{6, "million"}, {9, "billion"}, {12, "trillion"}},
	lang.Zh: {{4, "万"}, {8, "亿"}, {12, "万亿"}},
}

// shortened returns d in the largest multiple that it reaches once rounded, so
// that 9999.996万 is 1.00亿. The word is empty if it reaches none.
func shortened(d decimal.Decimal, in lang.Lang) (_ decimal.Decimal, word string) {
	var used int32
	for _, m := range multiples[in] {
		if d.Shift(-used).Round(decimals).Abs().LessThan(decimal.New(1, m.power-used)) {
			break
		}
		used, word = m.power, m.word
	}
	return d.Shift(-used), word
}
