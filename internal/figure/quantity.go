package figure

import (
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/period"
)

// readQuantity reads a number with whatever scales it: 1.5万, 百分之五, 八成五, 三分之一, 24%.
// Only after a space does a point begin a number.
func readQuantity(text string, spaced bool) (m mention, length int) {
	k, scale, length := findIdiom(prefixes, text)
	value, step, size := readNumber(text[length:], spaced)
	if size == 0 {
		return m, 0
	}
	length += size
	rest := text[length:]
	if bar := quotient().FindString(rest); bar != "" {
		if other, _, size := readNumber(rest[len(bar):], false); other.IsPositive() && value.IsPositive() {
			if bar == "分之" {
				value, other = other, value
			}
			value = value.Div(other)
			return mention{kind: fraction, value: value, step: value.Shift(-1)}, length + len(bar) + size
		}
	}
	if tenth := tenths().FindStringSubmatch(rest); tenth != nil && !notTenths().MatchString(rest) && value.LessThanOrEqual(decimal.New(1, 1)) {
		if more, size := period.Number(tenth[1]); size > 0 {
			value, step = value.Add(more.Shift(-1)), step.Shift(-1)
		}
		return mention{kind: fraction, value: value.Shift(-1), step: step.Shift(-1)}, length + len(tenth[0])
	}
	if k == 0 {
		k, scale, size = findIdiom(suffixes, rest)
		length += size
	}
	if !scale.Equal(decimal.New(1, scale.Exponent())) { // two thirds is not 0.5
		step = step.Shift(-1)
	}
	return mention{kind: max(k, amount), value: value.Mul(scale), step: step.Mul(scale)}, length
}

// readNumber is [period.Number], and also tells what the last digit is worth.
func readNumber(text string, spaced bool) (value, step decimal.Decimal, length int) {
	if written := scientific().FindString(text); written != "" && (spaced || written[0] != '.') {
		value = decimal.RequireFromString(written)
		return value, decimal.New(1, value.Exponent()), len(written)
	}
	value, length = period.Number(text)
	if last := strings.LastIndexAny(text[:length], "0123456789"); last >= 0 {
		neighbour := []byte(text[:length])
		neighbour[last] ^= 1
		other, _ := period.Number(string(neighbour))
		return value, other.Sub(value).Abs(), length
	}
	// Words show no zeros at their end, but twenty is not 24.
	whole, decimals, _ := strings.Cut(value.String(), ".")
	if zeros := len(whole) - len(strings.TrimRight(whole, "0")); zeros > 1 && decimals == "" {
		return value, decimal.New(1, int32(zeros)), length
	}
	return value, decimal.New(1, -int32(len(decimals))), length
}

const (
	currency = ` ?[¥$€£]?`
	roughly  = `(?:了|约|大约|近|超过|为| by| of| about| nearly| over)*`
)

// The words around a number that change what it claims.
var (
	minus      = ends(`(?:^|[^0-9a-z])(-[¥$€£]?)`)
	fallBefore = ends(`(?:下降|下滑|下跌|降低|减少|降幅|跌幅|亏损|负|负增长|\b(?:down|fell|dropped|decreased?|declined?|drop|fall|loss|lost|minus|negative))` + roughly + currency)
	fallAfter  = starts(` (?:lower|less|fewer|drop|decrease|decline|fall|loss)\b|的[降跌]幅`)
	overBefore = ends(`(?:(?:^|[^不未没])(?:超过?|逾|高于|多于|大于)|\b(?:over|above|more than))` + currency)
	overAfter  = starts(`[多余]`)
	under      = ends(`(?:不到|不足|低于|少于|小于|将近|\b(?:under|below|less than|fewer than|nearly|almost))` + currency)
	rowsAfter  = starts(` ?(?:rows?\b|行)`)
	allAfter   = starts(` ?(?:条|(?:records?|results?|entries)\b)| (?:\w+ )?in (?:all|total)\b`)
	allBefore  = ends(`(?:共[有计]?|合计|总计|\btotal of|\bthere (?:are|were)) ?`)
	oneBefore  = ends(`只有|仅有?|共有?|\b(?:only|exactly|just) `)
	oneAfter   = starts(`[元倍]| (?:yuan|dollar)\b`)
)

// qualify applies the words around m, and reports whether it is a figure rather than an article.
// A hyphen that joins it to the number before is no sign.
func (m *mention) qualify(before, after string, joined bool) bool {
	if (m.text == "一" || m.text == "one") && !oneBefore().MatchString(before) && !oneAfter().MatchString(after) {
		return false
	}
	if sign := minus().FindStringSubmatch(before); sign != nil && !joined {
		m.start, m.text, m.value = m.start-len(sign[1]), sign[1]+m.text, m.value.Neg()
	} else if fallBefore().MatchString(before) || fallAfter().MatchString(after) {
		m.value = m.value.Neg()
	}
	m.over, m.under = overBefore().MatchString(before) || overAfter().MatchString(after), under().MatchString(before)
	m.countsRows, m.countsAll = rowsAfter().MatchString(after), allAfter().MatchString(after) || allBefore().MatchString(before)
	return true
}
