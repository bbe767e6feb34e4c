package app

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/llm"
	"wenshu/internal/trace"
)

// Prompt is all that a model is given in a call, as plain data.
type Prompt struct {
	Job       llm.Job   `json:"job"`
	Escalated bool      `json:"escalated,omitempty"`
	Tools     []string  `json:"tools,omitempty"`
	Expected  []string  `json:"expected,omitempty"`
	Messages  []Message `json:"messages"`
}

// Message is a message to a model or from one.
type Message struct {
	Role      schema.RoleType `json:"role"`
	Reasoning string          `json:"reasoning,omitempty"`
	Content   string          `json:"content,omitempty"`
	Calls     []string        `json:"calls,omitempty"` // each a tool's name and its arguments
}

// PromptOf returns the prompt of a call.
func PromptOf(call llm.Call) Prompt {
	p := Prompt{Job: call.Job, Escalated: call.Escalated, Expected: call.Expected}
	for _, tool := range call.Tools {
		parameters, _ := tool.ToJSONSchema() // the client refuses a tool that has none
		text, _ := json.Marshal(parameters)
		p.Tools = append(p.Tools, tool.Name+": "+tool.Desc+" "+string(text))
	}
	for _, m := range call.Messages {
		p.Messages = append(p.Messages, messageOf(m))
	}
	return p
}

func messageOf(m *schema.Message) Message {
	plain := Message{Role: m.Role, Reasoning: m.ReasoningContent, Content: m.Content}
	for _, call := range m.ToolCalls {
		plain.Calls = append(plain.Calls, call.Function.Name+" "+call.Function.Arguments)
	}
	return plain
}

// modelStep is what a trace keeps of a reply.
type modelStep struct {
	Reply       Message   `json:"reply,omitzero"`
	Usage       llm.Usage `json:"usage"`
	Error       string    `json:"error,omitempty"`
	Unavailable bool      `json:"unavailable,omitempty"` // the error is no fault of the model or the question
}

// ModelUnavailable reports whether the run's last call found no model to answer it.
func (t *Trace) ModelUnavailable() bool {
	for _, s := range slices.Backward(t.Steps) {
		if s.Name == "model" {
			var step modelStep
			return json.Unmarshal(s.Detail, &step) == nil && step.Unavailable
		}
	}
	return false
}

// observed returns chat inside any [Options.WrapChat], with its calls traced. A
// prompt is a step of its own, so that a long one cannot crowd out its reply.
func (a *App) observed(chat llm.Chat) llm.Chat {
	if a.wrapChat != nil {
		chat = a.wrapChat(chat)
	}
	return func(ctx context.Context, call llm.Call) (*schema.Message, error) {
		trace.Step(ctx, "prompt")(PromptOf(call))
		end := trace.Step(ctx, "model")
		reply, err := chat(ctx, call)
		step := modelStep{Error: message(err), Unavailable: llm.Unavailable(err)}
		if step.Usage.Count(reply); reply != nil {
			step.Reply = messageOf(reply)
		}
		end(step)
		return reply, err
	}
}
