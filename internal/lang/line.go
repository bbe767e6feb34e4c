package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine keeps text from a database or a file from starting a line of its own.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Clip returns text as [OneLine] does, with … for what follows so many characters.
func Clip(text string, characters int) string {
	if text = OneLine(text); utf8.RuneCountInString(text) > characters {
		return string([]rune(text)[:characters]) + "…"
	}
	return text
}
