// Package agent has a model answer a question that the direct reader passed on,
// and believes it only as far as code can check.
//
// The graph (graph.go) prompts, asks, and judges the one tool call (tools.go), and
// sends objections back for repair. A metric query is accepted if it compiles and
// matches the question word for word, in both directions (review.go). Free SQL must
// pass the door's checks, use what the question names and nothing else (audit.go),
// run, and satisfy a second model (reviewer.go).
//
// Words that the linker does not know are the danger: dropping one gives a right
// figure for another question. So a model cannot act on such a word, or skip one
// that stands where it could matter (binding.go), without restating it (gloss.go).
// The checks run on the restated question, and the user is told of each restatement.
package agent

import (
	"context"
	"errors"
	"sync"
	"time"

	"wenshu/internal/disclose"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/llm"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/project"
	"wenshu/internal/skill"
	"wenshu/internal/sql/check"
	"wenshu/internal/table"
)

// Request is a question, with the asking user's view of the project.
type Request struct {
	Question string
	Now      time.Time
	Reading  link.Reading
	History  []Exchange // oldest first; the last may be a clarification that Question answers
	Recalled *Recipe    // what answered this question before, under the same skills and policy; may be nil

	Model    *skill.Model
	Calendar *period.Calendar
	Linker   *link.Linker
	Settings project.Agent

	Chat    llm.Chat
	Library func(context.Context) (*disclose.Library, error) // called only if tables are needed
	// Prepare binds SQL at the door, on the given source if that has its tables.
	Prepare func(ctx context.Context, source, sql string) (*Statement, error)
}

// Exchange is an earlier turn.
type Exchange struct {
	Question string
	Reply    string // a question asked back. An answer is never sent to a model, because it holds figures
	Query    *metric.Query
	Focus    []metric.Filter
	SQL      string // in place of Query
}

// Statement is SQL that the door has bound for the asking user.
type Statement struct {
	Uses   check.Uses
	Review func(context.Context) ([]check.Finding, error)
	Run    func(context.Context) (*table.Table, error)
}

// Outcome holds one of Plan, SQL, Clarify and Decline.
type Outcome struct {
	Plan    *metric.Plan
	SQL     string // as the model wrote it. Its statement was the last to be run
	Clarify string
	Choices []string // replies to Clarify
	Decline string

	Notes  []lang.Text // what rests on the model's word alone
	Recipe *Recipe     // to answer the question again; nil if it should be asked afresh
	Reused bool        // Request.Recalled was used
}

var (
	graph      = sync.OnceValues(newGraph)
	errTooSlow = errors.New("too slow")
)

// Run answers a request.
func Run(ctx context.Context, r Request) (Outcome, error) {
	graph, err := graph()
	if err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Settings.Time, errTooSlow)
	defer cancel()
	s := &state{question: newQuestion(r)}
	_, err = graph.Invoke(ctx, s)
	known, isKnown := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		return s.outcome, nil
	case errors.Is(context.Cause(ctx), errTooSlow):
		return Outcome{}, overBudget(r.Settings.Time, "time")
	case isKnown:
		return Outcome{}, known // without the graph's own words around it
	case ctx.Err() != nil:
		return Outcome{}, llm.Interrupted(ctx.Err())
	}
	return Outcome{}, err
}

func overBudget(limit any, key string) error {
	return fault.New(fault.ModelFailed, "the model found no answer within the limit for one question (agent.%[2]s: %[1]v); ask something simpler, or raise that in wenshu.yaml",
		"模型没能在单个问题的上限内（agent.%[2]s：%[1]v）给出答案；请简化问题，或在 wenshu.yaml 中调大该值", limit, key)
}
