package disclose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates how many tokens a model counts in a text. A word is one, and
// more if it is long or, like an abbreviation, has no vowels.
func Tokens(text string) int {
	tenths, letters, consonants, marks := 0, 0, 0, 0
	run := func(length int, goesOn bool) int {
		if goesOn {
			return length + 1
		}
		return 0
	}
	for _, r := range text {
		isLetter := r < utf8.RuneSelf && unicode.IsLetter(r)
		letters = run(letters, isLetter)
		consonants = run(consonants, isLetter && !strings.ContainsRune("aeiouAEIOU", r))
		marks = run(marks, r < utf8.RuneSelf && !isLetter && !unicode.IsDigit(r) && r != ' ' && r != '_')
		switch {
		case letters%8 == 1, consonants%4 == 0 && consonants > 0, marks%2 == 1, unicode.IsDigit(r):
			tenths += 10
		case r >= utf8.RuneSelf:
			tenths += 8
		}
	}
	return (tenths + 9) / 10
}
