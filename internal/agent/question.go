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
	last  *link.Turn   // the turn that it may follow on from, or nil
	draft *metric.Plan // or nil

	summary string // of the turns that History no longer holds
}

func newQuestion(r Request) *question {
	older := max(0, len(r.History)-maxHistory)
	q := &question{Request: r, sentence: newSentence(r.Question, r.Reading), summary: summarize(r.History[:older])}
	if q.History = r.History[older:]; len(q.History) > 0 {
		q.follow()
	}
	if q.hasMetrics() && !q.followsSQL() {
		q.draft = q.draftOf(q.sentence)
	}
	return q
}

func (q *question) hasMetrics() bool { return len(q.Model.Metrics) > 0 }

// lastSQL returns the SQL of the last turn that had an answer, if that was free SQL.
func (q *question) lastSQL() string {
	for _, e := range slices.Backward(q.History) {
		if e.Query != nil || e.SQL != "" {
			return e.SQL
		}
	}
	return ""
}

// followsSQL reports whether the question builds on free SQL, which no metric query can carry on.
func (q *question) followsSQL() bool {
	return q.lastSQL() != "" && q.has(followUps...)
}

// follow places the question in its conversation. After a turn that has no query, a
// fragment is read together with that turn's question, and a whole question keeps its period.
func (q *question) follow() {
	askedBack := q.History[len(q.History)-1].Reply != ""
	whole := q.has("metric", "verb") && !q.has("ne", "instead") && (!askedBack || q.has("period", "value", "dimension", "howmuch"))
	for _, e := range slices.Backward(q.History) {
		if e.Query != nil {
			q.last = &link.Turn{Query: e.Query, Focus: e.Focus}
			break
		}
		if e.SQL != "" || !q.hasMetrics() && (e.Reply == "" || q.has("which", "howmuch")) {
			break
		}
		if whole {
			if periods := q.read(e.Question).all("period"); len(periods) == 1 {
				q.last = &link.Turn{Query: &metric.Query{Period: periods[0].Text}}
			}
			break
		}
		if e.Reply == "" { // only clarifications chain
			if q.has(followUps...) || !q.has("dimension", "unknown", "inexpressible") {
				q.Question = e.Question + ", " + q.Question
			}
			break
		}
		q.Question = q.answered(e.Question, q.Question)
	}
	q.Reading = q.Linker.Read(q.Question, q.Now, q.last)
	q.sentence = newSentence(q.Question, q.Reading)
}

// answered returns a question with the reply to its clarification. A reply that
// names something stands in place of the one word that was in doubt.
func (q *question) answered(asked, reply string) string {
	s, answer := q.read(asked), q.read(reply)
	if len(s.all("binding")) != 1 || !answer.has(names...) {
		return asked + ", " + reply
	}
	i := slices.IndexFunc(s.words, func(w word) bool { return w.is("binding") })
	end := s.words[i].End
	if s.at(i+1).is("entity") && answer.has("entity") { // the reply brings its own noun
		end = s.at(i + 1).End
	}
	return s.text[:s.words[i].Start] + " " + reply + " " + s.text[end:]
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
