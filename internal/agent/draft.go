package agent

import (
	"slices"

	"wenshu/internal/metric"
)

// maxDrafts bounds the wordings that are tried for one draft.
const maxDrafts = 400

// edit replaces a stretch of a sentence.
type edit struct {
	start, end int
	text       string
}

// draft returns the query that the known words suggest, for the model to confirm or
// correct, or nil. It is the direct reader's, for the question less its unknown words
// and with as few edits as need be, and it passes the review of those known words.
func (q *question) draft() *metric.Query {
	s := q.read(q.without(q.all("unknown")))
	edits := q.edits(s)
	queue := [][]int{nil} // sets of edits, the smallest first
	for n := 0; n < len(queue); n++ {
		text, next := s.text, 0
		for _, i := range slices.Backward(queue[n]) {
			text, next = text[:edits[i].start]+edits[i].text+text[edits[i].end:], max(next, i+1)
		}
		if query := q.Linker.Read(text, q.Now, q.last).Query; query != nil {
			if plan, err := q.compile(*query); err == nil && q.compare(s, plan) == nil {
				return query
			}
		}
		for i := next; i < len(edits) && len(queue) < maxDrafts; i++ {
			queue = append(queue, append(slices.Clip(queue[n]), i))
		}
	}
	return nil
}

// edits returns the changes that may make a sentence readable, in order. They drop
// a function word or a mere noun, or supply the function word that is most often meant.
func (q *question) edits(s sentence) (edits []edit) {
	for i, w := range s.words {
		if w.is("dimension") && !s.at(i-1).is("each", "by", "which", "value") {
			edits = append(edits, edit{w.start, w.start, " each "})
		}
		switch {
		case w.is("and") && s.at(i-1).is("period") && s.at(i+1).is("period"):
			edits = append(edits, edit{w.start, w.end, " vs "})
		case !w.is("metric", "value", "term", "period", "dimension") || w.is("entity") && !w.is("metric") || q.isAside(s, i):
			edits = append(edits, edit{w.start, w.end, " "})
		}
	}
	if len(s.all("value")) > 1 { // shown one by one, they answer either reading
		edits = append(edits, edit{len(s.text), len(s.text), " separately"})
	}
	return edits
}

// isAside reports whether word i is a time to come, in a clause that asks nothing: 明天开会要用.
func (q *question) isAside(s sentence, i int) bool {
	w := s.words[i]
	return w.is("period") && !w.Period.Start.Before(q.Calendar.Today(q.Now)) && len(s.all("period")) > 1 &&
		!s.clauseHas(i, -1, names) && !s.clauseHas(i, +1, names)
}
