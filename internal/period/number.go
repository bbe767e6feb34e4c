package period

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// maxDigits is the longest run of digits that is a number rather than a code.
const maxDigits = 30

// Number returns the number that text begins with and its length in bytes, 0 if
// there is none: 1,200, 2.5, 1.5万, 200w, 1.5 million, 两百万, twenty-two. Latin
// letters must be lower case. An estimate such as 三四 is not a number.
func Number(text string) (value decimal.Decimal, length int) {
	if value, length = arabic(text); length > 0 {
		return value, length
	}
	if value, length = chineseDecimal(text); length > 0 {
		return value, length
	}
	n, length := englishNumber(text)
	return decimal.NewFromInt(n), length
}

// arabic reads digits and the multipliers after them: 2k, 3千万, 1亿2000万, 1万5.
func arabic(text string) (decimal.Decimal, int) {
	value, end := literal(text)
	if end == 0 {
		return value, 0
	}
	rest := strings.TrimPrefix(text[end:], " ")
	word := rest[:prefixLen(rest, isLetter)]
	spaced := len(rest) < len(text[end:])
	if scale, ok := scaleWords[word]; ok {
		return value.Mul(decimal.NewFromInt(scale)), len(text) - len(rest) + len(word)
	}
	if scale, ok := scaleLetters[word]; ok && !spaced {
		return value.Mul(decimal.NewFromInt(scale)), end + len(word)
	}
	scale, size := multiplier(rest)
	if size == 0 {
		return value, end
	}
	unit := decimal.NewFromInt(scale)
	total, end := value.Mul(unit), len(text)-len(rest)+size
	next, nextSize := literal(text[end:])
	if nextScale, size := multiplier(text[end+nextSize:]); nextSize > 0 && size > 0 && nextScale < scale {
		if more, size := arabic(text[end:]); more.LessThan(unit) {
			return total.Add(more), end + size
		}
	} else if nextSize == 1 && size == 0 && value.IsInteger() && value.IntPart() < 10 {
		return total.Add(next.Mul(unit).Shift(-1)), end + 1
	}
	return total, end
}

// literal reads 1200, 1,200 or 1,200.50.
func literal(text string) (decimal.Decimal, int) {
	end := prefixLen(text, isDigit)
	after := func(mark string) int {
		if rest, ok := strings.CutPrefix(text[end:], mark); ok {
			return prefixLen(rest, isDigit)
		}
		return 0
	}
	if end == 0 {
		return decimal.Zero, 0
	}
	for grouped := end <= 3; grouped && after(",") == 3; {
		end += len(",000")
	}
	if n := after("."); n > 0 {
		end += 1 + n
	}
	digits := strings.ReplaceAll(text[:end], ",", "")
	if len(digits) > maxDigits {
		return decimal.Zero, 0
	}
	return decimal.RequireFromString(digits), end
}

// multiplier reads 千, 万 or a rising pair such as 百万, but not the 千 of 千克.
func multiplier(text string) (scale int64, length int) {
	scale = 1
	for _, r := range text {
		unit := numeralValue(r)
		if unit < 100 || unit <= scale || hasAnyPrefix(text[length:], notNumerals) {
			break
		}
		scale *= unit
		length += utf8.RuneLen(r)
	}
	return scale, length
}

// notNumerals are everyday words that begin with a numeral character.
var notNumerals = strings.Fields("一共 千克 千米 千瓦 百分 零售")

// numeralValue returns the value of a Chinese digit or unit, or -1.
func numeralValue(r rune) int64 {
	const digits = "零一二三四五六七八九十"
	switch r {
	case '〇':
		return 0
	case '两', '兩':
		return 2
	case '百':
		return 100
	case '千':
		return 1000
	case '万', '萬':
		return 1e4
	case '亿', '億':
		return 1e8
	}
	if i := strings.IndexRune(digits, r); i >= 0 {
		return int64(i / len("一"))
	}
	return -1
}

// numerals reads a run of Chinese numerals, short of an everyday word at its
// end: 三 of 三一共, but all of 十一 in 十一共.
func numerals(text string) (values []int64, length int) {
	for _, r := range text {
		v := numeralValue(r)
		if v < 0 || len(values) > maxDigits {
			break
		}
		if hasAnyPrefix(text[length:], notNumerals) && (v != 1 || len(values) == 0 || values[len(values)-1] != 10) {
			break
		}
		values = append(values, v)
		length += utf8.RuneLen(r)
	}
	return values, length
}

// cardinal evaluates numerals with units, splitting them at the largest.
func cardinal(values []int64) (int64, bool) {
	if len(values) == 0 {
		return 0, false
	}
	unit := slices.Max(values)
	if unit < 10 {
		return unit, len(values) == 1
	}
	at := slices.Index(values, unit)
	left, right := values[:at], values[at+1:]
	times, ok := cardinal(left)
	if at == 0 && unit == 10 {
		times, ok = 1, true
	}
	if !ok || times == 0 || times >= 10 && unit < 1e4 {
		return 0, false
	}
	switch {
	case len(right) == 0:
		return times * unit, true
	case len(right) == 1 && right[0] < 10: // 两万五 is 25,000
		return times*unit + right[0]*unit/10, true
	case right[0] == 0:
		right = right[1:]
	}
	rest, ok := cardinal(right)
	return times*unit + rest, ok && rest < unit
}

// digitByDigit evaluates numerals without units, as in 二零二五.
func digitByDigit(values []int64) (n int64, ok bool) {
	for _, v := range values {
		n = 10*n + v
	}
	return n, len(values) > 0 && len(values) <= 8 && slices.Max(values) < 10
}

// chineseDecimal reads 两百万, 二零二五 or 一点五亿.
func chineseDecimal(text string) (decimal.Decimal, int) {
	values, end := numerals(text)
	n, ok := cardinal(values)
	if !ok && len(values) >= 4 {
		n, ok = digitByDigit(values)
	}
	if !ok {
		return decimal.Zero, 0
	}
	value := decimal.NewFromInt(n)
	rest, ok := strings.CutPrefix(text[end:], "点")
	size := prefixLen(rest, func(r rune) bool { v := numeralValue(r); return v >= 0 && v < 10 })
	values, size = numerals(rest[:size])
	fraction, isFraction := digitByDigit(values)
	if !ok || !isFraction {
		return value, end
	}
	scale, scaleSize := multiplier(rest[size:])
	value = value.Add(decimal.New(fraction, -int32(len(values)))).Mul(decimal.NewFromInt(scale))
	return value, end + len("点") + size + scaleSize
}

var (
	smallWords = map[string]int64{
		"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
		"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
		"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
		"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	}
	scaleWords   = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	scaleLetters = map[string]int64{"k": 1e3, "w": 1e4, "m": 1e6, "bn": 1e9}
)

// englishNumber reads five, twenty-two or two thousand and fourteen.
func englishNumber(text string) (n int64, length int) {
	var total, group, beforeAnd int64
	var lengthBeforeAnd int
	room, ceiling := int64(100), int64(1e12) // bounds on the next small word and the next scale
	for at := 0; at < len(text); at++ {
		word := text[at : at+prefixLen(text[at:], isLetter)]
		at += len(word)
		small, isSmall := smallWords[word]
		scale, isScale := scaleWords[word]
		switch {
		case isSmall && small < room && (small > 0 || length == 0):
			group, room = group+small, 0
			if small >= 20 {
				room = 10
			}
		case scale == 100 && group > 0 && group < 100:
			group, room = group*100, 100
		case scale > 100 && group > 0 && scale < ceiling:
			total, group, room, ceiling = total+group*scale, 0, 100, scale
		case isScale && lengthBeforeAnd > 0: // between two hundred and five hundred
			return beforeAnd, lengthBeforeAnd
		case word == "and" && room == 100 && length > 0:
			beforeAnd, lengthBeforeAnd = n, length
			continue
		default:
			return n, length
		}
		n, length = total+group, at
		if !strings.HasPrefix(text[at:], " ") && !strings.HasPrefix(text[at:], "-") {
			break
		}
	}
	return n, length
}

func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'ß' <= r && r <= 'ž' }

// prefixLen returns the bytes at the start of text whose characters all pass test.
func prefixLen(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
}
