package agent

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/llm"
)

const (
	maxRepairs   = 2
	maxArguments = 8 << 10 // bytes
)

// state is one run. Every node takes it and passes it on.
type state struct {
	question *question
	messages []*schema.Message
	usage    llm.Usage

	objections []objection // to the last reply; nil once there is an outcome
	outcome    Outcome
}

// newGraph wires the nodes:
//
//	prompt → write → judge → end
//	           ↑       ├───→ concede → end
//	           └─ repair
func newGraph() (compose.Runnable[*state, *state], error) {
	g := compose.NewGraph[*state, *state]()
	node := func(name string, step func(*state, context.Context) error) error {
		return g.AddLambdaNode(name, compose.InvokableLambda(func(ctx context.Context, s *state) (*state, error) { return s, step(s, ctx) }))
	}
	next := func(_ context.Context, s *state) (string, error) {
		switch {
		case s.objections == nil:
			return compose.END, nil
		case s.usage.Calls > maxRepairs || s.repeats():
			return "concede", nil
		}
		return "repair", nil
	}
	err := errors.Join(
		node("prompt", (*state).prompt),
		node("write", (*state).write),
		node("judge", (*state).judge),
		node("repair", (*state).repair),
		node("concede", (*state).concede),
		g.AddEdge(compose.START, "prompt"), g.AddEdge("prompt", "write"), g.AddEdge("write", "judge"),
		g.AddBranch("judge", compose.NewGraphBranch(next, map[string]bool{compose.END: true, "repair": true, "concede": true})),
		g.AddEdge("repair", "write"), g.AddEdge("concede", compose.END),
	)
	if err != nil {
		return nil, err
	}
	return g.Compile(context.Background())
}

func (s *state) prompt(context.Context) (err error) {
	s.messages, err = s.question.prompt()
	return err
}

func (s *state) write(ctx context.Context) error {
	tools, err := tools()
	if err != nil {
		return err
	}
	reply, err := s.question.Chat(ctx, llm.Call{Job: llm.Writer, Escalated: s.usage.Calls > 0, Messages: s.messages, Tools: tools})
	s.usage.Count(reply)
	s.messages = append(s.messages, reply)
	return err
}

func (s *state) reply() *schema.Message { return s.messages[len(s.messages)-1] }

// judge runs the tool that the model called. Several calls are as none: the answer to one would be half an answer.
func (s *state) judge(context.Context) error {
	q, calls := s.question, s.reply().ToolCalls
	if len(calls) != 1 {
		s.objections = []objection{{Kind: "text"}}
		return nil
	}
	var arguments struct {
		Question, Reason string
		Choices          []string
	}
	switch f := calls[0].Function; f.Name {
	case "query_metrics":
		c := &call{}
		if s.objections = decode(f.Arguments, c); s.objections == nil {
			s.outcome.Plan, s.outcome.Notes, s.objections = q.judge(c)
		}
	case "clarify":
		if s.objections = decode(f.Arguments, &arguments); s.objections == nil {
			s.outcome = q.clarification(arguments.Question, arguments.Choices)
		}
	case "decline":
		if s.objections = decode(f.Arguments, &arguments); s.objections == nil {
			s.outcome = q.refusal(arguments.Reason)
		}
	default:
		s.objections = []objection{{Kind: "tool"}}
	}
	return nil
}

// decode refuses an unknown field, which would be a condition silently dropped.
func decode(arguments string, into any) []objection {
	if len(arguments) > maxArguments || !json.Valid([]byte(arguments)) {
		return []objection{{Kind: "json"}}
	}
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return []objection{{Kind: "invalid", Detail: err.Error()}}
	}
	return nil
}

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

func (s *state) repair(context.Context) error {
	text, err := render("repair.tmpl", map[string]any{"Objections": s.objections[:min(len(s.objections), maxObjections)], "Draft": s.question.draftCall()})
	reply := s.reply()
	if reply.ToolCalls == nil {
		s.messages = append(s.messages, schema.UserMessage(text))
	}
	for _, call := range reply.ToolCalls { // providers want a result for each
		s.messages = append(s.messages, schema.ToolMessage(text, call.ID))
	}
	return err
}

// concede ends a run in which no reply was accepted. Where the objections show that
// the question is at fault, and not the model, code asks back or declines.
func (s *state) concede(context.Context) error {
	q := s.question
	about := func(kinds ...string) string {
		if i := slices.IndexFunc(s.objections, func(o objection) bool { return slices.Contains(kinds, o.Kind) }); i >= 0 {
			return printable(s.objections[i].Word)
		}
		return ""
	}
	if word := about("inexpressible"); word != "" {
		s.outcome.Decline = lang.Textf("No metric query can express %q.", "指标查询表达不了“%s”。", word).In(q.lang())
		return nil
	}
	if word := about("unknown", "vague"); word != "" {
		s.outcome = q.askAbout(word)
		return nil
	}
	first := s.objections[0]
	cause := lang.Text{En: "its query did not match the question", Zh: "它写的查询与问题不符"}
	switch {
	case first.Kind == "text" || first.Kind == "tool":
		return fault.New(fault.ModelFailed, "the model did not call a tool as asked; use a model, and server settings, that support tool calls",
			"模型没有按要求调用工具；请使用支持工具调用的模型和服务端设置")
	case fault.Is(first.err, fault.Unanswerable) || fault.Is(first.err, fault.NeedsPeriod):
		cause = fault.From(first.err).Text // these quote the skills alone
	case first.err != nil || first.Kind == "invalid" || first.Kind == "json":
		cause = lang.Text{En: "its query was not valid", Zh: "它写的查询无效"}
	}
	tries := lang.Textf("failed %d times", "尝试了 %d 次都没有成功", s.usage.Calls)
	if s.repeats() {
		tries = lang.Text{En: "repeated a call that had been refused", Zh: "重复了已被退回的调用"}
	}
	return fault.New(fault.ModelFailed, "the model %s (%s); reword the question, or use a stronger model", "模型%s（%s）；请换个问法，或改用更强的模型", tries, cause).
		Because(errors.New(clip(compact(s.objections), maxQuery)))
}
