// Package agent has a model write the metric query for a question that the direct
// reader passed on, and believes it only as far as code can check.
//
// The graph (graph.go) prompts, asks, and judges the one tool call, and sends
// objections back for repair twice at most. The prompt holds names and a draft
// (draft.go), never a row. A query is accepted if it compiles and matches the
// question word for word, in both directions (review.go).
//
// Words that the linker does not know are the danger: dropping one gives a right
// figure for another question. So a model cannot act on such a word, or skip one
// that stands where it could matter (binding.go), without restating it in known
// words (gloss.go). The restated question is linked again, the checks run on that,
// and the user is told of each restatement and each word skipped.
package agent

import (
	"context"
	"errors"
	"sync"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/llm"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

var graph = sync.OnceValues(newGraph)

// Request is a question, with the asking user's view of the project.
type Request struct {
	Question string
	Now      time.Time
	Reading  link.Reading
	History  []Exchange // oldest first; the last may be a clarification that Question answers

	Model    *skill.Model
	Calendar *period.Calendar
	Linker   *link.Linker
	Chat     llm.Chat
}

// Exchange is an earlier turn.
type Exchange struct {
	Question string
	Reply    string // sent to the model only if Query is nil, because an answer holds figures
	Query    *metric.Query
	Focus    []metric.Filter
}

// Outcome holds one of Plan, Clarify and Decline.
type Outcome struct {
	Plan    *metric.Plan
	Clarify string
	Choices []string // replies to Clarify
	Decline string

	Notes []lang.Text // what in Plan rests on the model's word alone
	Usage llm.Usage
}

// Run answers a request. The outcome's Usage is filled even with an error.
func Run(ctx context.Context, r Request) (Outcome, error) {
	graph, err := graph()
	if err != nil {
		return Outcome{}, err
	}
	s := &state{question: newQuestion(r)}
	_, err = graph.Invoke(ctx, s)
	s.outcome.Usage = s.usage
	if known, ok := errors.AsType[*fault.Error](err); ok {
		err = known // without the graph's own words around it
	} else if err != nil && ctx.Err() != nil {
		err = llm.Interrupted(ctx.Err())
	}
	return s.outcome, err
}
