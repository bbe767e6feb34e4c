package period

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Match is a time phrase at the byte offsets [Start, End) of a text.
type Match struct {
	Start, End int
	Period     Period
}

// Find returns every span of text that is a time phrase, overlapping and nested
// ones included, ordered by start and then end. The text must be NFKC-normalised
// and lower case.
//
// Find leaves out what running text often uses for something else (4.22, 30日,
// "may" as a verb), and every piece of an impossible or ambiguous phrase, so that
// 2月30日 is not taken for February.
func (c *Calendar) Find(text string, now time.Time) []Match {
	r := c.reader(now)
	chart := r.parse(text)
	var matches []Match
	spoiled := 0 // the token where the refused phrases begun so far end
	for start := range chart.tokens {
		readings := slices.DeleteFunc(chart.readings(start, "Phrase"), func(f reading) bool {
			return f.risk != safe || !chart.standsAlone(start, f)
		})
		for _, f := range readings {
			if f.refused() {
				spoiled = max(spoiled, f.end)
			}
		}
		for _, f := range readings {
			if f.end > spoiled {
				matches = append(matches, Match{chart.tokens[start].start, chart.tokens[f.end-1].end, r.period(f.span)})
			}
		}
	}
	return matches
}

var (
	qualifiers  = strings.Fields("每 每个 每年 每月 每个月 每周 每逢 农历 阴历 every each black good cyber") // a floating period after one is not the latest
	ranking     = strings.Fields("top bottom 第")
	beforeMay   = strings.Fields("in for of on during from since to through until between and or vs versus with than about , . :")
	afterModal  = strings.Fields("i we you be have not")
	beforeMarch = strings.Fields("i we you they")
)

// standsAlone reports whether the text around a phrase lets it be one.
func (c *chart) standsAlone(start int, f reading) bool {
	first, last := c.tokens[start], c.tokens[f.end-1]
	before, phrase, after := c.text[:first.start], c.text[first.start:last.end], c.text[last.end:]
	if splitsCode(before, c.text[first.start:], phrase) || splitsCode(c.text[:last.end], after, phrase) {
		return false
	}
	if last.kinds != nil {
		if _, length := Number(c.text[last.start:]); length > len(last.text) { // 2000万
			return false
		}
	}
	switch {
	case f.floating && endsInWord(before, qualifiers), first.kinds != nil && endsInWord(before, ranking) && !hasHan(phrase):
		return false
	case phrase == "may":
		opens := start == 0 || endsInWord(before, beforeMay) || hasHan(c.tokens[start-1].text)
		return opens && (f.end == len(c.tokens) || !slices.Contains(afterModal, c.tokens[f.end].text))
	case phrase == "march":
		return !endsInWord(before, beforeMarch)
	}
	return true
}

// splitsCode reports whether left and right meet inside something like 2025-0012,
// 3.5 or h1n1. A Chinese phrase may touch Latin letters, as in 双11gmv.
func splitsCode(left, right, phrase string) bool {
	l, _ := utf8.DecodeLastRuneInString(left)
	r, _ := utf8.DecodeRuneInString(right)
	const joiners = "-/.:"
	switch {
	case isDigit(l) && len(right) > 1 && strings.ContainsRune(joiners, r):
		return isDigit(rune(right[1]))
	case isDigit(r) && len(left) > 1 && strings.ContainsRune(joiners, l):
		return isDigit(rune(left[len(left)-2]))
	}
	inWord := func(r rune) bool { return isDigit(r) || isLetter(r) || r == '_' }
	return inWord(l) && inWord(r) && !hasHan(phrase)
}

func endsInWord(text string, words []string) bool {
	text = strings.TrimRight(text, " ")
	return slices.ContainsFunc(words, func(word string) bool {
		rest, ok := strings.CutSuffix(text, word)
		previous, _ := utf8.DecodeLastRuneInString(rest)
		return ok && (prefixLen(word, isLetter) == 0 || !isLetter(previous))
	})
}
