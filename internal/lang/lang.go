// Package lang holds text in the two languages that wenshu speaks.
package lang

import (
	"fmt"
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

// Of returns the language of a question. An English question may quote Chinese
// values, so it is English when it has more Latin words than Chinese ones.
func Of(text string) Lang {
	han := 0
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			han++
		}
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
	const hanPerWord = 2
	if han == 0 || len(words) > 2 && len(words)*hanPerWord > han {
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
