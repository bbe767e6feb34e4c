// Package agent has a model write the metric query for a question that the direct reader passed on.
package agent

import (
	"context"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/llm"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// Agent answers questions with one model. It is safe for concurrent use.
type Agent struct{ client *llm.Client }

// New returns an agent. It does no work until the first Run.
func New(client *llm.Client) (*Agent, error) { return &Agent{client}, nil }

// Request is a question, with the asking user's view of the project.
type Request struct {
	Question string
	Now      time.Time
	Reading  link.Reading
	History  []Exchange // oldest first; the last may be a clarification that Question answers

	Model    *skill.Model
	Calendar *period.Calendar
	Linker   *link.Linker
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
func (a *Agent) Run(context.Context, Request) (Outcome, error) {
	return Outcome{}, fault.New(fault.ModelFailed, "the model route is not available", "模型路径暂不可用")
}
