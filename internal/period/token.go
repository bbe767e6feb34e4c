package period

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A token is a number, a Latin word or any other single character.
type token struct {
	text       string
	start, end int
	n          int      // a number's value
	kinds      []string // the grammar's symbols for a number: Num, Digits, Spelled
}

// The ways to write a number. Num is a quantity, Digits is Arabic, and Spelled
// is digit by digit, as years are.
var (
	arabicKinds   = []string{"Num", "Digits", "Spelled"}
	cardinalKinds = []string{"Num"}
	spelledKinds  = []string{"Spelled"}
)

// variants maps traditional characters and typographic marks to the grammar's.
var variants = map[rune]string{
	'週': "周", '禮': "礼", '個': "个", '號': "号", '從': "从", '這': "这", '過': "过", '財': "财", '來': "来",
	'間': "间", '節': "节", '現': "现", '當': "当", '後': "后", '為': "为", '內': "内", '與': "与", '雙': "双",
	'–': "-", '—': "-", '−': "-", '〜': "~", '’': "'",
}

// tokenize splits lower-case text, dropping white space.
func tokenize(text string) []token {
	tokens := make([]token, 0, utf8.RuneCountInString(text))
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) {
			at += size
			continue
		}
		t, length := scan(text[at:], r)
		t.start, t.end = at, at+max(length, size)
		if t.text = variants[r]; t.text == "" {
			t.text = text[t.start:t.end]
		}
		tokens = append(tokens, t)
		at = t.end
	}
	return tokens
}

// scan reads the number or word that text, whose first character is r, begins with.
func scan(text string, r rune) (t token, length int) {
	const longestDate = len("20060102")
	switch {
	case isDigit(r):
		if length = prefixLen(text, isDigit); length <= longestDate {
			t.n, _ = strconv.Atoi(text[:length])
			t.kinds = arabicKinds
		}
	case isLetter(r):
		if n, length := englishNumber(text); length > 0 {
			return token{n: int(n), kinds: cardinalKinds}, length
		}
		length = prefixLen(text, isLetter)
	default:
		var values []int64
		values, length = numerals(text)
		if length == 0 && numeralValue(r) >= 0 { // an everyday word: 上周一共 has no Monday
			_, size := utf8.DecodeRuneInString(text[utf8.RuneLen(r):])
			return t, utf8.RuneLen(r) + size
		}
		if text[:length] == "两" { // counts things, but is never a month or a day
			break
		}
		if n, ok := cardinal(values); ok {
			t.n, t.kinds = int(n), cardinalKinds
		} else if n, ok := digitByDigit(values); ok {
			t.n, t.kinds = int(n), spelledKinds
		}
	}
	return t, length
}
