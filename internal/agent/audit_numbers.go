package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/period"
	"wenshu/internal/sql/check"
)

// maxSmall is the highest number that SQL may use for its own ends, as for a month or a number of places.
const maxSmall = 12

// measures are the numbers that arithmetic needs with no question saying so, beside small ones and powers of ten.
var measures = strings.Fields("0.25 0.5 0.75 24 30 60 360 365 365.25 1440 3600 86400")

var one = decimal.NewFromInt(1)

// operators are the tests that the words for a bound ask for.
var operators = map[string]string{"gt": ">", "ge": ">=", "orabove": ">=", "lt": "<", "le": "<=", "orbelow": "<="}

// hasNumber reports whether the SQL has number i and, if that is a bound, on the side said.
func (a *audit) hasNumber(i int) bool {
	w, said, op := a.words[i], number(a.words[i].Number), ""
	for _, tag := range slices.Concat(a.at(a.past(i, -1, "percentof")).Tags, a.at(a.past(i, +1, "percent", "money", "counter", "verb", "unit")).Tags) {
		if operators[tag] != "" && op == "" {
			op = operators[tag]
		}
	}
	if op == "" || a.uses.Inverts || a.has("fall") || a.has(negations...) {
		return slices.ContainsFunc(a.constants(), func(value string) bool {
			return a.spells(number(value), said) || op != "" && beside(number(value), said) || number(value).IsZero() && find(value, w.Text, 0) >= 0
		})
	}
	// For whole numbers, > 2 is >= 3.
	twin := map[string]struct {
		op   string
		step int64
	}{">": {">=", 1}, ">=": {">", -1}, "<": {"<=", -1}, "<=": {"<", 1}}[op]
	return slices.ContainsFunc(a.uses.Constants, func(c check.Constant) bool { return a.spells(number(c.Value), said) }) || // as a factor, or an interval
		slices.ContainsFunc(a.uses.Tests, func(t check.Test) bool {
			written := number(t.Values[0].Value)
			return !t.Negated && (t.Op == op && a.spells(written, said) || t.Op == twin.op && written.Equal(said.Add(decimal.NewFromInt(twin.step))))
		})
}

// spells reports whether a number in SQL is one that was said: as it is, as a fraction or the rest of one, or in a unit that a definition converts.
func (a *audit) spells(written, said decimal.Decimal) bool {
	written, said = written.Abs(), said.Abs()
	if written.Equal(said) || written.IsZero() {
		return written.Equal(said)
	}
	if fraction := said.Shift(-2); (a.has("percent", "percentof", "beyond") || a.meant.has("percent")) && (written.Equal(fraction) || written.Sub(one).Abs().Equal(fraction)) {
		return true
	}
	return slices.ContainsFunc(a.defined, func(literal string) bool {
		factor := number(literal)
		return isPowerOfTen(factor) && (written.Equal(said.Mul(factor)) || said.Equal(written.Mul(factor)))
	})
}

func beside(a, b decimal.Decimal) bool { return a.Sub(b).Abs().Equal(one) }

func isPowerOfTen(n decimal.Decimal) bool { return strings.Trim(n.String(), "0.") == "1" }

// says reports whether a number, or the whole one beside it, is in the question, an earlier one, or some more sentences.
func (a *audit) says(value string, more ...sentence) bool {
	n := number(value)
	return !n.IsZero() && slices.ContainsFunc(a.texts(more...), func(text string) bool {
		return slices.ContainsFunc(numbersIn(text), func(said decimal.Decimal) bool { return a.spells(n, said) || beside(n, said) })
	})
}

// isMeasure reports whether arithmetic may need a number that nobody said.
func (a *audit) isMeasure(c check.Constant) bool {
	n := number(c.Value).Abs()
	is := func(other int) bool { return n.Equal(decimal.NewFromInt(int64(other))) }
	return n.IsInteger() && n.IntPart() <= maxSmall || isPowerOfTen(n) || slices.Contains(measures, n.String()) || is(a.Now.Year()) || slices.Contains(a.before.Constants, c) ||
		slices.ContainsFunc(a.all("period"), func(w word) bool { return is(w.Period.Days()) || is(w.Period.Start.Year()) })
}

// numbersIn returns the numbers that a normalised text holds, in digits or in words.
func numbersIn(text string) (numbers []decimal.Decimal) {
	for i := 0; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		if n, length := period.Number(text[i:]); length > 0 {
			numbers, size = append(numbers, n), length
		}
		i += size
	}
	return numbers
}
