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

// newQuestion places a question in its conversation. After a turn that has no query, a
// fragment is read together with that turn's question, and a whole question keeps its period.
func newQuestion(r Request) *question {
	r.History = r.History[max(0, len(r.History)-maxHistory):]
	q := &question{Request: r, sentence: newSentence(r.Question, r.Reading)}
	if len(r.History) == 0 {
		return q
	}
	askedBack := r.History[len(r.History)-1].Reply != ""
	whole := q.has("metric", "verb") && !q.has("ne", "instead") && (!askedBack || q.has("period", "value", "dimension", "howmuch"))
	text := r.Question
	for _, e := range slices.Backward(r.History) {
		if e.Query != nil {
			q.last = &link.Turn{Query: e.Query, Focus: e.Focus}
			break
		}
		if whole {
			if periods := q.read(e.Question).all("period"); len(periods) == 1 {
				q.last = &link.Turn{Query: &metric.Query{Period: periods[0].Text}}
			}
			break
		}
		if text = e.Question + ", " + text; e.Reply == "" { // only clarifications chain
			break
		}
	}
	q.Reading = q.Linker.Read(text, q.Now, q.last)
	q.sentence = newSentence(text, q.Reading)
	return q
}

// read reads another wording of the question, or of a part of it.
func (q *question) read(text string) sentence {
	return newSentence(text, q.Linker.Read(text, q.Now, q.last))
}

// earlier reports whether the query of some earlier turn passes a test.
func (q *question) earlier(test func(metric.Query) bool) bool {
	return q.last != nil && test(*q.last.Query) || slices.ContainsFunc(q.History, func(e Exchange) bool { return e.Query != nil && test(*e.Query) })
}

func (q *question) compile(query metric.Query) (*metric.Plan, error) {
	query, err := q.Linker.Ground(query)
	if err != nil {
		return nil, err
	}
	return metric.Compile(q.Model, q.Calendar, q.Now, query)
}
