package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"wenshu/internal/figure"
	"wenshu/internal/lang"
	"wenshu/internal/link"
)

// The limits of what a model says to the user, in characters.
const (
	maxSpeech  = 240
	maxChoice  = 60
	maxChoices = 5
)

type clarifyCall struct {
	Question string
	Choices  []string
}

// clarify shows the model's question and choices, as far as they are fit to show.
func (s *state) clarify(_ context.Context, c *clarifyCall) ([]objection, error) {
	known := s.known(append(c.Choices, c.Question)...)
	if objections, _ := s.insist(unverified(c.Question, known)); objections != nil {
		return objections, nil
	}
	if s.speech(c.Question, maxSpeech, known) == "" && !s.hasMetrics() { // nothing shows that the question is at fault
		return []objection{{Kind: "echo"}}, nil
	}
	own := s.askBack()
	s.outcome.Clarify = s.speech(c.Question, maxSpeech, known)
	for _, choice := range c.Choices {
		if choice = s.fit(choice, maxChoice, known); choice != "" && len(s.outcome.Choices) < maxChoices && !slices.Contains(s.outcome.Choices, choice) {
			s.outcome.Choices = append(s.outcome.Choices, choice)
		}
	}
	if s.outcome.Clarify == "" {
		s.outcome = own
	} else if s.outcome.Choices == nil {
		s.outcome.Choices = own.Choices
	}
	return nil, nil
}

// askBack is the clarification that code writes.
func (q *question) askBack() Outcome {
	if i := slices.IndexFunc(q.words, q.isAskable); i >= 0 {
		return q.askAbout(q.words[i].Text)
	}
	return Outcome{Choices: q.Linker.Suggest(q.Question, q.Reading, q.Now), Clarify: q.lang().Pick(
		"I am not sure what to compute. Could you say it another way, with the figure and the period that you want?", "不能确定要算什么。请换个说法，说明要看的指标和期间。")}
}

// isAskable reports whether w is an unknown word that the user could explain, rather than grammar that code does not know.
func (q *question) isAskable(w word) bool {
	i := slices.IndexFunc(q.words, func(other word) bool { return other.Start == w.Start })
	return q.hasMetrics() && w.is("binding") && !q.has("beyond") && !negates(w.Text) &&
		(!w.slight() && (!q.isLogic(w.Text) || hasHan(w.Text) && utf8.RuneCountInString(w.Text) > 2) || q.at(i+1).is("entity", "metric"))
}

func (q *question) askAbout(word string) Outcome {
	return Outcome{Choices: q.kinds(word), Clarify: lang.Textf("What do you mean by %q? No metric, dimension or value has that name.",
		"“%s”指的是什么？现有的指标、维度和取值里没有这个说法。", printable(word)).In(q.lang())}
}

// kinds returns replies to a question about an unknown word: the known kinds of the thing that it narrows, or else nearby questions.
func (q *question) kinds(text string) []string {
	noun := q.at(slices.IndexFunc(q.words, func(w word) bool { return w.Text == text }) + 1)
	for _, d := range q.Model.Dimensions {
		values := q.Linker.Values(d)
		if noun.is("entity") && q.Model.Home(d.Exprs[0]) == noun.Dimensions[0].Entity && d.Entity == nil && len(values) > 1 && len(values) <= maxChoices {
			return values
		}
	}
	return q.Linker.Suggest(q.Question, q.Reading, q.Now)
}

// decline shows the model's reason if it is fit to show, and else one that code writes.
func (s *state) decline(_ context.Context, c *struct{ Reason string }) ([]objection, error) {
	known := s.known(c.Reason)
	if objections, _ := s.insist(unverified(c.Reason, known)); objections != nil {
		return objections, nil
	}
	if s.outcome.Decline = s.speech(c.Reason, maxSpeech, known); s.outcome.Decline == "" || s.parrots(c.Reason) {
		s.outcome.Decline = s.lang().Pick("The data here cannot answer this question.", "现有的数据回答不了这个问题。")
	}
	return nil, nil
}

// parrots reports whether a text is copied from what the model was last told.
func (s *state) parrots(text string) bool {
	return len(s.messages) > 1 && strings.Contains(s.messages[len(s.messages)-2].Content, text)
}

// refusal objects to any query for a word that asks for a cause, a forecast or a write.
func refusal(w word) objection {
	return objection{Kind: "refused", Word: w.Text, note: lang.Textf(
		"wenshu only reads and computes from recorded data, and %q asks for something else.", "问数只查询和计算已有的数据，“%s”超出了这个范围。", printable(w.Text))}
}

// known returns the numbers that a model may repeat: those of the question and its dates, and of the names and periods in some texts.
func (q *question) known(texts ...string) figure.Known {
	known := figure.Known{Texts: append(q.dates(), q.Question, q.today())}
	for _, e := range q.History {
		known.Texts = append(known.Texts, e.Question)
	}
	for _, text := range texts {
		for _, w := range q.read(clip(text, maxExplanation)).all(contents...) {
			if w.Number == "" { // a bare 2048 may be no year
				known.Names = append(known.Names, w.Text)
			}
		}
	}
	return known
}

// unverified asks, once, for a text to be written again without the figures that nothing supports.
func unverified(text string, known figure.Known) []objection {
	if numbers := figure.Unverified(text, known); numbers != nil {
		return []objection{{Kind: "figure", Detail: clip(strings.Join(numbers, ", "), maxHint), soft: true}}
	}
	return nil
}

// speech is like fit, but also refuses the wrong language and an echo of the question.
func (q *question) speech(text string, limit int, known figure.Known) string {
	if lang.Of(text) != q.lang() || q.isEcho(text) {
		return ""
	}
	return q.fit(text, limit, known)
}

// isEcho reports whether a text is the question over again, or a part of it.
func (q *question) isEcho(text string) bool {
	text = strings.TrimRight(link.Normalize(text), "?.。")
	return strings.Contains(q.text, text) || 4*levenshtein.ComputeDistance(clip(text, maxExplanation), q.text) < utf8.RuneCountInString(q.text)
}

// fit returns a model's text on one line, or "" if it is too long, or holds a link or an unverified figure.
func (q *question) fit(text string, limit int, known figure.Known) string {
	if utf8.RuneCountInString(text) > limit {
		return ""
	}
	if text = printable(text); strings.Contains(link.Normalize(text), "://") || figure.Unverified(text, known) != nil {
		return ""
	}
	return text
}

func isArticle(number string) bool { return number == "一" || number == "one" }

// printable returns text on one line, without control characters.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// clip cuts text to a number of characters.
func clip(text string, limit int) string { return fmt.Sprintf("%.*s", limit, text) }
