package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"wenshu/internal/link"
	"wenshu/internal/metric"
)

const (
	maxDrafts  = 400 // wordings tried for one draft
	maxDrafted = 200 // characters; a longer question is tried only as it stands
)

// edit replaces a stretch of a sentence.
type edit struct {
	Start, End int
	text       string
}

// draftOf returns the query that the known words suggest, for the model to confirm or
// correct, or nil. It is the direct reader's, for the sentence less its unknown words
// and with as few edits as need be, and it passes the review of those known words.
func (q *question) draftOf(s sentence) *metric.Plan {
	s = q.read(s.without(s.all("unknown")))
	var edits []edit
	if utf8.RuneCountInString(s.text) <= maxDrafted {
		edits = q.edits(s)
	}
	queue := [][]int{nil} // sets of edits, the smallest first
	for n := 0; n < len(queue); n++ {
		text, next := s.text, 0
		for _, i := range slices.Backward(queue[n]) {
			text, next = text[:edits[i].Start]+edits[i].text+text[edits[i].End:], max(next, i+1)
		}
		if reading := q.Linker.Read(text, q.Now, q.last); reading.Query != nil && reading.Slip == (link.Slip{}) {
			if plan, err := q.compile(*reading.Query); err == nil && q.compare(s, plan) == nil {
				return plan
			}
		}
		for i := next; i < len(edits) && len(queue) < maxDrafts; i++ {
			queue = append(queue, append(slices.Clip(queue[n]), i))
		}
	}
	return nil
}

// The tags of the function words that a draft may drop. The second kind may choose a metric where none is named.
var (
	spare = strings.Fields(`show briefly just be complement layout label point actual whether wants prep partitive toward
		origin located reach between to suffix inside this then counter tail split doing use task occasion asker soon`)
	spareBesideMetric = strings.Fields("light have")
)

// isSpare reports whether word i has no sense but those. The direct reader's
// doubts about any other word are real, and a draft must not hide them.
func (s sentence) isSpare(i int) bool {
	w, next := s.words[i], s.at(i+1)
	switch {
	case w.is("this") && next.is("unit", "dimension"), w.slight() && next.slight() && s.at(i-1).is("period"): // 那个月; 昨天早上
		return false
	case w.is("still"):
		return next.is("show")
	case w.is("which", "more") && !w.is("several") && next.is("stop") && s.has("metric") && !s.has("dimension", "than") && len(s.all("value")) < 2: // …算高吗
		return true
	}
	return w.Tags != nil && !slices.ContainsFunc(w.Tags, func(tag string) bool {
		return !slices.Contains(spare, tag) && (!slices.Contains(spareBesideMetric, tag) || !s.has("metric"))
	})
}

// edits returns the changes that may make a sentence readable, in order. They drop
// a spare word, or supply the function word that is most often meant.
func (q *question) edits(s sentence) (edits []edit) {
	for i, w := range s.words {
		switch {
		case w.is("dimension") && !w.is("entity", "metric") && !s.at(i-1).is("each", "by", "which", "value", "and") && !s.has(ranks...):
			edits = append(edits, edit{w.Start, w.Start, " each "})
		case w.is("and") && s.at(i-1).is("period") && s.at(i+1).is("period"):
			edits = append(edits, edit{w.Start, w.End, " vs "})
		case s.isSpare(i), q.isAside(s, i):
			edits = append(edits, edit{w.Start, w.End, " "})
		}
	}
	if len(s.all("value")) > 1 && !s.has("apart") { // shown one by one, they answer either reading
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
