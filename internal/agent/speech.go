package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/period"
)

// The limits of what a model says to the user, in characters.
const (
	maxSpeech  = 240
	maxChoice  = 60
	maxChoices = 5
)

// clarification returns the model's question and choices, as far as they are fit to show.
func (q *question) clarification(text string, choices []string) Outcome {
	o := Outcome{Clarify: q.speech(text)}
	if o.Clarify == "" {
		return q.askBack()
	}
	for _, choice := range choices {
		if choice = q.fit(choice, maxChoice); choice != "" && len(o.Choices) < maxChoices && !slices.Contains(o.Choices, choice) {
			o.Choices = append(o.Choices, choice)
		}
	}
	return o
}

// askBack is the clarification that code writes.
func (q *question) askBack() Outcome {
	if unknown := q.all("binding"); len(unknown) > 0 {
		return q.askAbout(unknown[0].Text)
	}
	return Outcome{Clarify: q.lang().Pick("Which metric do you want, and for what period?", "请问要看哪个指标、哪个期间？")}
}

func (q *question) askAbout(word string) Outcome {
	return Outcome{Clarify: lang.Textf("What do you mean by %q? No metric, dimension or value has that name.",
		"“%s”指的是什么？现有的指标、维度和取值里没有这个说法。", printable(word)).In(q.lang())}
}

// refusal returns the model's reason if it is fit to show, and else one that code writes.
func (q *question) refusal(reason string) Outcome {
	if reason = q.speech(reason); reason == "" {
		reason = q.lang().Pick("The metrics defined here cannot answer this question.", "现有的指标回答不了这个问题。")
	}
	return Outcome{Decline: reason}
}

// speech is like fit, but also refuses the wrong language and an echo of the question.
func (q *question) speech(text string) string {
	if lang.Of(text) != q.lang() || link.Normalize(text) == q.text {
		return ""
	}
	return q.fit(text, maxSpeech)
}

// fit returns a model's text on one line, or "" if it is too long or holds a link or a figure.
func (q *question) fit(text string, limit int) string {
	if utf8.RuneCountInString(text) > limit {
		return ""
	}
	if text = printable(text); strings.Contains(link.Normalize(text), "://") || q.hasFigure(link.Normalize(text)) {
		return ""
	}
	return text
}

// hasFigure reports whether text holds a number that is not the question's own, nor part of a name or a period.
func (q *question) hasFigure(text string) bool {
	s := newSentence(text, q.Linker.Read(text, q.Now, nil))
	text = s.without(slices.DeleteFunc(s.all(contents...), func(w word) bool { return w.Number != "" })) // a bare 2048 may be no year
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if _, length := period.Number(text[i:]); length > 0 && find(text, text[i:i+length], i) == i {
			size = length
		} else if !unicode.IsNumber(r) {
			i += size
			continue
		}
		said := text[i : i+size]
		if !isArticle(said) && !slices.ContainsFunc(q.words, func(w word) bool { return w.Text == said || w.is("unknown") && strings.Contains(w.Text, said) }) {
			return true
		}
		i += size
	}
	return false
}

func isArticle(number string) bool { return number == "一" || number == "one" }

// printable returns text on one line, without control characters.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// clip cuts text to a number of characters.
func clip(text string, limit int) string { return fmt.Sprintf("%.*s", limit, text) }
