package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"wenshu/internal/lang"
	"wenshu/internal/link"
)

// gloss restates a phrase of the question in words that the linker knows. It is
// the only way for a model to give a word a meaning, and the user is told of each.
type gloss struct {
	Said  string `json:"said"`
	Means string `json:"means"`
}

const maxGloss = 60 // characters

func (g gloss) note() lang.Text {
	return lang.Textf("The model took %q to mean %q.", "模型把“%s”理解为“%s”。", printable(g.Said), printable(g.Means))
}

// decided is the note for a phrase whose meaning the model chose, where that meaning cannot be shown.
func decided(phrase string) lang.Text {
	return lang.Textf("The model decided what %q means here.", "“%s”在这里的意思由模型判断。", printable(phrase))
}

// restate returns the question with the glosses in place of their phrases, and those that it used.
// A gloss that is empty, or of something that was not said, has no effect.
func (q *question) restate(glosses []gloss) (text string, used []gloss, objections []objection) {
	for i, g := range glosses {
		glosses[i] = gloss{link.Normalize(g.Said), link.Normalize(g.Means)}
	}
	text = q.text
	for i := len(q.text) - 1; i >= 0; i-- { // from the end, so that offsets hold
		for _, g := range glosses {
			end := i + len(g.Said)
			if g.Means == "" || g.Means == g.Said || !strings.HasPrefix(text[i:], g.Said) || find(q.text, g.Said, i) != i || q.cuts(i) || q.cuts(end) {
				continue
			}
			covered := slices.DeleteFunc(slices.Clone(q.words), func(w word) bool { return w.Start < i || w.End > end })
			if o := q.checkGloss(g, covered); o != nil {
				objections = append(objections, *o)
				continue
			}
			text = text[:i] + g.Means + text[end:]
			if !slices.Contains(used, g) {
				used = slices.Insert(used, 0, g)
			}
			break
		}
	}
	return text, used, objections
}

// cuts reports whether an offset lies within a known word.
func (s sentence) cuts(offset int) bool {
	return slices.ContainsFunc(s.words, func(w word) bool { return w.Start < offset && offset < w.End && !w.is("unknown") })
}

// checkGloss requires that a gloss be in known words, and lose none of the conditions
// in its phrase, except to a metric or term that has them built in: 退款的比例 may be a rate.
func (q *question) checkGloss(g gloss, covered []word) *objection {
	if utf8.RuneCountInString(g.Means) > maxGloss {
		return &objection{Kind: "vague", Word: g.Said}
	}
	means := q.read(g.Means)
	if means.has("unknown", "inexpressible") || strings.Trim(g.Means, "?.… ") == "" {
		return &objection{Kind: "vague", Word: g.Said}
	}
	defines := slices.ContainsFunc(means.all("metric", "term"), func(w word) bool {
		return !slices.ContainsFunc(covered, func(old word) bool { return slices.Equal(old.Metrics, w.Metrics) && slices.Equal(old.Terms, w.Terms) })
	})
	for _, w := range covered {
		kept := true
		switch {
		case w.is("period"):
			kept = means.has("period") || means.has(comparisons...)
		case w.is("value"):
			kept = defines && !w.is("entity") && w.Values[0].Dimension.Codes != nil || slices.ContainsFunc(means.words, func(m word) bool { return overlap(m.Values, w.Values) })
		case defines, w.slight() && !w.is(negations...):
		default:
			kept = !slices.ContainsFunc([][]string{{"metric"}, {"term"}, {"inexpressible"}, negations, bounds, comparisons, shares, ranks}, func(kind []string) bool {
				return w.is(kind...) && !w.is("prep") && !means.has(kind...)
			})
		}
		if !kept {
			return &objection{Kind: "loses", Word: g.Said, Detail: w.Text}
		}
	}
	return nil
}

func overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}
