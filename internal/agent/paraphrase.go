package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// paraphrase is a question said more plainly, and the meanings of the words that it left as they were.
// It is not trusted, since it may lose or change conditions. It only shows what a model makes of the
// unknown words: the query must still fit the question as it was asked.
type paraphrase struct {
	Question string  `json:"question"`
	Words    []gloss `json:"words,omitempty"`
}

// reading is the plan that a paraphrase leads to.
type reading struct {
	plan    *metric.Plan
	notes   []lang.Text
	guesses []gloss // those of its glosses that mend no typo
}

// readAs reads the question in the light of a paraphrase.
func (q *question) readAs(p *paraphrase) (r reading, objections []objection) {
	plain := q.read(p.Question)
	for _, g := range p.Words {
		plain = q.read(strings.ReplaceAll(plain.text, g.Said, g.Means))
	}
	slips, added := q.additions(plain, p.Words)
	text, _, _ := q.restate(slices.Concat(p.Words, slips))
	guesses, dropped, objections := q.read(text).align(plain, added, q.draft == nil)
	r.guesses = slices.Concat(p.Words, guesses)
	text, glosses, lost := q.restate(slices.Concat(r.guesses, slips))
	if objections = append(objections, lost...); objections != nil {
		return r, objections
	}
	asked := q.read(text)
	ignored := slices.DeleteFunc(asked.all("unknown", "stray"), func(w word) bool { return w.is("binding", "stray") && !slices.Contains(dropped, w.Text) })
	if asked = q.read(asked.without(ignored)); asked.has("binding", "inexpressible") {
		return r, []objection{{Kind: "unclear"}}
	}
	r.notes = q.notes(glosses, nil, ignored)

	// Either wording may be the one that code can read, and then the other must agree.
	plain = q.read(plain.without(plain.all("unknown", "stray")))
	if r.plan = q.draftOf(asked); r.plan != nil && (plain.has(contents...) || q.last != nil && plain.words != nil) && q.newReview(plain, r.plan).unmet() == nil {
		return r, nil
	}
	if r.plan = q.draftOf(plain); r.plan != nil {
		return r, q.compare(asked, r.plan)
	}
	if utf8.RuneCountInString(asked.unclear) > 1 && !q.read(asked.unclear).has(append([]string{"by", "each", "prep"}, contents...)...) { // a known word, in some other sense
		return r, []objection{{Kind: "unknown", Word: asked.unclear}}
	}
	return r, []objection{{Kind: "unclear"}}
}

// additions returns the known words that a paraphrase brings in: those that mend a typo, and the rest.
func (q *question) additions(plain sentence, explained []gloss) (slips []gloss, added []word) {
	for _, w := range plain.words {
		if w.is("unknown", "period", "number") || w.slight() || q.hasSense(w) || slices.ContainsFunc(explained, func(g gloss) bool { return strings.Contains(g.Means, w.Text) }) {
			continue
		}
		if slip := q.slipOf(w.Text); slip != "" && (!w.is(names...) || link.Homophones(slip, w.Text)) { // one character can part two names
			slips = append(slips, gloss{slip, w.Text})
		} else {
			added = append(added, w)
		}
	}
	return slips, added
}

// align finds what a paraphrase did with each word that may matter: put another in its place, left
// it out, or kept it. If the known words alone give no query, any unknown word may matter.
func (s sentence) align(plain sentence, added []word, anyMatters bool) (glosses []gloss, dropped []string, objections []objection) {
	for i, w := range s.words {
		if i > 0 && s.at(i-1).Text == "-" && s.at(i-2).is("unknown") { // it was part of that phrase
			continue
		}
		narrows := s.at(i+1).is("metric", "dimension", "value") || strings.HasPrefix(s.text[w.End:], "的") || s.at(i-1).is("prep", "from", "only", "not", "and", "by", "each") || s.at(i-1).is(names...)
		meant := slices.IndexFunc(added, func(other word) bool { return s.mayMean(i, other) })
		switch kept := strings.Contains(plain.text, w.Text) && !w.is("stray"); {
		case !w.is("binding", "stray") && (!anyMatters || !w.is("unknown")):
		case !kept && meant >= 0:
			glosses = append(glosses, gloss{s.phrase(i), added[meant].Text})
			added = slices.Delete(added, meant, meant+1)
		case kept, w.is("binding", "stray") && (narrows || s.isLogic(w.Text)):
			objections = append(objections, objection{Kind: "unknown", Word: s.phrase(i)})
		default:
			dropped = append(dropped, w.Text)
		}
	}
	return glosses, dropped, objections
}

// phrase returns unknown word i with the rest of the name that it begins, such as a word for a ratio.
func (s sentence) phrase(i int) string {
	joins := func(j int) bool {
		w := s.at(j)
		return w.Start == s.at(j-1).End && (w.is("ratio", "amount", "count", "unknown") || w.Text == "-" || s.words[i].is("stray") && s.isPiece(j))
	}
	j := i
	for joins(j + 1) {
		j++
	}
	return s.text[s.words[i].Start:s.words[j].End]
}

// mayMean reports whether unknown phrase i stands where it could mean a known word.
func (s sentence) mayMean(i int, w word) bool {
	text := s.words[i].Text
	switch {
	case negates(text):
		return false
	case w.is(comparisons...), w.is(superlatives...):
		return s.isLogic(text) || !s.at(i+1).is(names...)
	case w.is("metric"):
		listed := s.at(i-1).is("and") || s.at(i+1).is("and")
		return listed || !s.has("metric") && (!s.isLogic(text) || !s.has("verb"))
	case w.is("dimension"):
		return s.at(s.past(i, -1, "counter")).is("each", "by", "which", "number")
	}
	return w.is("value", "term") && !s.isLogic(text)
}

// hasSense reports whether some word of the sentence may mean what w does.
func (s sentence) hasSense(w word) bool {
	return strings.Contains(s.text, w.Text) || slices.ContainsFunc(s.words, func(own word) bool {
		return overlap(own.Metrics, w.Metrics) || overlap(own.Dimensions, w.Dimensions) || overlap(own.Values, w.Values) || overlap(own.Terms, w.Terms)
	})
}

// slipOf returns the stretch of the sentence that is a Chinese word with one wrong character and is no word itself, or "".
func (s sentence) slipOf(text string) string {
	for start := range s.text {
		end := start + len(text)
		if end > len(s.text) || !hasHan(text) || !utf8.ValidString(s.text[start:end]) || s.cuts(start) || s.cuts(end) {
			continue
		}
		typed := s.text[start:end]
		if levenshtein.ComputeDistance(typed, text) == 1 && !slices.ContainsFunc(s.words, func(w word) bool { return w.Text == typed && !w.is("unknown") }) {
			return typed
		}
	}
	return ""
}
