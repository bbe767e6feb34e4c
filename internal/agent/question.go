package agent

import (
	"slices"

	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// question is what is to be answered, and what it may lean on.
type question struct {
	Request
	sentence
	last *link.Turn // the turn that it may follow on from, or nil
}

func newQuestion(r Request) *question {
	r.History = r.History[max(0, len(r.History)-maxHistory):]
	q := &question{Request: r, sentence: newSentence(r.Question, r.Reading)}
	// A reply to a clarification is read after the question that it completes. A whole question starts afresh.
	text, turns := r.Question, r.History
	whole := q.has("metric", "verb") && q.has("period", "value", "each", "by", "howmuch")
	for ; !whole && len(turns) > 0 && turns[len(turns)-1].asksBack(); turns = turns[:len(turns)-1] {
		text = turns[len(turns)-1].Question + ", " + text
	}
	if n := len(turns); n > 0 && turns[n-1].Query != nil && !turns[n-1].asksBack() {
		q.last = &link.Turn{Query: turns[n-1].Query, Focus: turns[n-1].Focus}
	}
	if len(turns) < len(r.History) {
		q.Reading = q.Linker.Read(text, q.Now, q.last)
		q.sentence = newSentence(text, q.Reading)
	}
	return q
}

func (e Exchange) asksBack() bool { return e.Reply != "" && e.Query == nil }

// read reads another wording of the question, or of a part of it.
func (q *question) read(text string) sentence {
	return newSentence(text, q.Linker.Read(text, q.Now, q.last))
}

// earlier reports whether the query of some earlier turn passes a test.
func (q *question) earlier(test func(metric.Query) bool) bool {
	return slices.ContainsFunc(q.History, func(e Exchange) bool { return e.Query != nil && test(*e.Query) })
}

func (q *question) compile(query metric.Query) (*metric.Plan, error) {
	query, err := q.Linker.Ground(query)
	if err != nil {
		return nil, err
	}
	return metric.Compile(q.Model, q.Calendar, q.Now, query)
}
