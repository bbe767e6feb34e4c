// Package lang holds text in the two languages that wenshu speaks.
package lang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Lang is a language of questions and answers.
type Lang string

// The languages.
const (
	En Lang = "en"
	Zh Lang = "zh"
)

// Of returns the language of a text, or English if it has no letters.
func Of(text string) Lang { return En.Unless(text) }

// grammar is words that hold an English question together, and are in no name.
var grammar = strings.Fields("of in by for the at from to what which how last this is are was were did")

// Unless returns the language of a text, or l if it has no letters. A question
// in either language may quote names in the other, so a mixed one is English
// only if its grammar is, or most of its words are. Acronyms count for neither.
func (l Lang) Unless(text string) Lang {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return l
	}
	han, words, grammatical := 0, 0, false
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			han++
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }) {
		if word != strings.ToUpper(word) {
			words, grammatical = words+1, grammatical || slices.Contains(grammar, strings.ToLower(word))
		}
	}
	const hanPerWord = 2
	if han == 0 || words > 1 && grammatical || words > 2 && words*hanPerWord > han {
		return En
	}
	return Zh
}

// Pick returns en or zh.
func (l Lang) Pick(en, zh string) string {
	if l == Zh {
		return zh
	}
	return en
}

// Text is one message in both languages.
type Text struct{ En, Zh string }

// Textf formats a message in both languages. An argument that is itself a Text
// is put in the matching language.
func Textf(en, zh string, args ...any) Text {
	in := func(l Lang) string {
		local := make([]any, len(args))
		for i, arg := range args {
			if text, ok := arg.(Text); ok {
				arg = text.In(l)
			}
			local[i] = arg
		}
		return fmt.Sprintf(l.Pick(en, zh), local...)
	}
	return Text{En: in(En), Zh: in(Zh)}
}

// In returns the message in l.
func (t Text) In(l Lang) string { return l.Pick(t.En, t.Zh) }
