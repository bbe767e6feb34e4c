// Package terminal draws tables and small charts as plain text.
//
// Everything that it writes has been through Clean, and is measured in terminal
// cells, so Chinese text lines up. Nothing is ever cut from a table: text wraps,
// and columns that still do not fit continue below.
package terminal

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Clean returns s as one line that a terminal can only display. Line breaks and
// tabs become spaces. Other control characters, among them the one that starts an
// escape sequence, marks that reorder text and invalid bytes become U+FFFD.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp)):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// ruler takes characters of ambiguous width, such as ─ and █, as narrow whatever
// the locale, as most terminals do.
var ruler = &runewidth.Condition{StrictEmojiNeutral: true}

func widest(texts []string) (width int) {
	for _, text := range texts {
		width = max(width, ruler.StringWidth(text))
	}
	return width
}

// unbreakable splits text where a line may break: after a space, and around a
// wide character. So a number, a date or a code stays whole.
func unbreakable(text string) (pieces []string) {
	start, mayBreak := 0, false
	for i, r := range text {
		width := ruler.RuneWidth(r)
		if i > start && width > 0 && r != ' ' && (mayBreak || width > 1) {
			pieces, start = append(pieces, text[start:i]), i
		}
		mayBreak = r == ' ' || width > 1
	}
	return append(pieces, text[start:])
}

// wrap breaks text into lines of at most width, but for pieces that are wider.
func wrap(text string, width int) (lines []string) {
	if ruler.StringWidth(text) <= width {
		return []string{text}
	}
	line := ""
	for _, piece := range unbreakable(text) {
		if line != "" && ruler.StringWidth(line+strings.TrimRight(piece, " ")) > width {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
		line += piece
	}
	return append(lines, strings.TrimRight(line, " "))
}
