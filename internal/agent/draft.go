package agent

import (
	"slices"

	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// maxDrafts bounds the wordings that are tried for one draft.
const maxDrafts = 400

// draft returns the query that the known words suggest, for the model to confirm or correct,
// or nil. It is the direct reader's, for the question less its unknown words and as
// few function words as need be, and it passes the checks on the known words.
func (q *question) draft() *call {
	glosses := q.typo()
	text, glosses, _ := q.restate(glosses)
	s := q.read(text)
	s = q.read(s.without(s.all("unknown")))
	var spare []word
	for i, w := range s.words {
		if !w.is("metric", "value", "term", "period", "dimension", "beyond") || w.is("entity") && !w.is("metric") || q.isAside(s, i) {
			spare = append(spare, w)
		}
	}
	endings := []string{""}
	if len(s.all("value")) > 1 { // values that may be meant together or one by one are shown one by one
		endings = append(endings, " separately")
	}
	type choice struct {
		dropped []word
		next    int // in spare
	}
	queue := []choice{{}}
	for n := 0; n < len(queue); n++ {
		c := queue[n]
		for _, ending := range endings {
			if query := q.vetted(s, q.Linker.Read(s.without(c.dropped)+ending, q.Now, q.last)); query != nil {
				draft := q.flatten(*query)
				draft.Words = glosses
				return draft
			}
		}
		for i := c.next; i < len(spare) && len(queue) < maxDrafts; i++ {
			queue = append(queue, choice{append(slices.Clip(c.dropped), spare[i]), i + 1})
		}
	}
	return nil
}

// vetted returns the query of a reading if it compiles and fits s.
func (q *question) vetted(s sentence, reading link.Reading) *metric.Query {
	if reading.Query == nil {
		return nil
	}
	plan, err := q.compile(*reading.Query)
	if err != nil || q.review(s, plan) != nil {
		return nil
	}
	return reading.Query
}

// isAside reports whether word i is a time to come, in a clause that asks nothing: 明天开会要用.
func (q *question) isAside(s sentence, i int) bool {
	w := s.words[i]
	return w.is("period") && !w.Period.Start.Before(q.Calendar.Today(q.Now)) && len(s.all("period")) > 1 &&
		!s.clauseHas(i, -1, names) && !s.clauseHas(i, +1, names)
}
