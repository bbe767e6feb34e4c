package agent

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"wenshu/internal/disclose"
	"wenshu/internal/llm"
)

// The limits of one run, beside those of its settings.
const (
	maxRefusals = 3 // by code or the database
	maxReviews  = 2
	maxLookups  = 2
)

// state is one run. Every node takes it and passes it on.
type state struct {
	*question
	messages []*schema.Message
	excerpt  *disclose.Excerpt // what is known of the tables, once they are needed
	outline  string            // of what that leaves out
	loaded   string            // by name, beyond the excerpt
	shown    bool              // the writer has seen the excerpt

	calls, tokens              int
	refusals, reviews, lookups int
	raised                     []string // the soft objections so far

	// What came of the last reply: one of these four.
	objections []objection
	found      string     // the result of load_skill
	candidate  *candidate // SQL that awaits its review
	outcome    Outcome
}

// newGraph wires the nodes:
//
//	recall → restate → prompt → write → judge → review → end
//	   ↓        ↓                 ↑       ↓       ↓
//	  end      end                └─── respond ←──┘
//
// Where no more may be tried, concede takes the place of respond and ends the run.
func newGraph() (compose.Runnable[*state, *state], error) {
	g := compose.NewGraph[*state, *state]()
	node := func(name string, step func(*state, context.Context) error) error {
		return g.AddLambdaNode(name, compose.InvokableLambda(func(ctx context.Context, s *state) (*state, error) { return s, step(s, ctx) }))
	}
	branch := func(from string, next func(*state) string, to ...string) error {
		ends := map[string]bool{compose.END: true}
		for _, name := range to {
			ends[name] = true
		}
		return g.AddBranch(from, compose.NewGraphBranch(func(_ context.Context, s *state) (string, error) { return next(s), nil }, ends))
	}
	err := errors.Join(
		node("recall", (*state).recall), node("prompt", (*state).prompt), node("write", (*state).write), node("judge", (*state).judge),
		node("restate", (*state).askRestater), node("review", (*state).review), node("respond", (*state).respond), node("concede", (*state).concede),
		g.AddEdge(compose.START, "recall"), branch("recall", unanswered("restate"), "restate"), branch("restate", unanswered("prompt"), "prompt"),
		g.AddEdge("prompt", "write"), g.AddEdge("write", "judge"),
		branch("judge", (*state).next, "review", "respond", "concede"), branch("review", (*state).next, "review", "respond", "concede"),
		g.AddEdge("respond", "write"), g.AddEdge("concede", compose.END),
	)
	if err != nil {
		return nil, err
	}
	return g.Compile(context.Background(), compose.WithMaxRunSteps(math.MaxInt8)) // the limits above end a run sooner
}

// unanswered leads to a node, unless there is a query already.
func unanswered(next string) func(*state) string {
	return func(s *state) string {
		if s.outcome.Plan != nil || s.outcome.SQL != "" {
			return compose.END
		}
		return next
	}
}

func (s *state) next() string {
	switch {
	case s.candidate != nil:
		return "review"
	case s.found != "":
		return "respond"
	case s.objections == nil:
		return compose.END
	case s.refusals == maxRefusals || s.reviews == maxReviews || s.repeats() && s.objected("reviewer") == nil:
		return "concede"
	}
	return "respond"
}

// ask makes one call, within the budget.
func (s *state) ask(ctx context.Context, call llm.Call) (*schema.Message, error) {
	switch {
	case s.calls >= s.Settings.Calls:
		return nil, overBudget(s.Settings.Calls, "calls")
	case s.tokens >= s.Settings.Tokens:
		return nil, overBudget(s.Settings.Tokens, "tokens")
	}
	reply, err := s.Chat(ctx, call)
	if s.calls++; err == nil && reply.ResponseMeta != nil && reply.ResponseMeta.Usage != nil {
		s.tokens += reply.ResponseMeta.Usage.PromptTokens + reply.ResponseMeta.Usage.CompletionTokens
	}
	return reply, err
}

func (s *state) write(ctx context.Context) error {
	reply, err := s.ask(ctx, llm.Call{Job: llm.Writer, Escalated: s.refusals+s.reviews > 0, Messages: s.messages, Tools: s.tools(), Expected: s.expected()})
	s.messages = append(s.messages, reply)
	return err
}

func (s *state) reply() *schema.Message { return s.messages[len(s.messages)-1] }

// repeats reports whether the model has given the last reply before, so that another repair is of no use.
func (s *state) repeats() bool {
	last := s.reply()
	unspaced := func(call schema.ToolCall) string { return strings.Join(strings.Fields(call.Function.Arguments), "") }
	return slices.ContainsFunc(s.messages[:len(s.messages)-1], func(m *schema.Message) bool {
		return m.Role == schema.Assistant && slices.EqualFunc(m.ToolCalls, last.ToolCalls, func(a, b schema.ToolCall) bool {
			return a.Function.Name == b.Function.Name && unspaced(a) == unspaced(b)
		})
	})
}

// respond gives the writer what it looked up, or the objections to its reply.
func (s *state) respond(ctx context.Context) (err error) {
	text, reply := s.found, s.reply()
	if text == "" {
		text, err = s.repair(ctx)
	}
	if reply.ToolCalls == nil {
		s.messages = append(s.messages, schema.UserMessage(text))
	}
	for _, call := range reply.ToolCalls { // providers want a result for each
		s.messages = append(s.messages, schema.ToolMessage(text, call.ID))
	}
	return err
}
