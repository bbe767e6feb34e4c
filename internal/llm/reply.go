package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cloudwego/eino/schema"
	"github.com/openai/openai-go/v3"
)

// maxReply bounds the bytes of text in one reply, reasoning included: about 16,000 tokens.
const maxReply = 64 << 10

// reasoningField is the key in Message.Extra of the name that the reasoning came under.
const reasoningField = "reasoning_field"

var (
	errTimeout  = errors.New("timeout")
	errTooLong  = errors.New("reply too long")
	errCutOff   = errors.New("reply cut off")
	errLength   = errors.New("token limit reached")
	errFiltered = errors.New("reply filtered")
)

// reply gathers the chunks of a stream.
type reply struct {
	content, reasoning strings.Builder
	reasoningField     string
	calls              []schema.ToolCall
	size               int
	finish             string
	usage              *schema.TokenUsage
}

func (r *reply) add(chunk openai.ChatCompletionChunk) {
	r.addUsage(chunk.JSON.Usage.Raw())
	for _, choice := range chunk.Choices {
		if choice.Index != 0 {
			continue
		}
		r.addUsage(choice.JSON.ExtraFields["usage"].Raw())
		r.finish = cmp.Or(choice.FinishReason, r.finish)
		r.size += len(choice.Delta.Content)
		r.content.WriteString(choice.Delta.Content)
		for _, field := range []string{"reasoning_content", "reasoning"} {
			var text *string
			if json.Unmarshal([]byte(choice.Delta.JSON.ExtraFields[field].Raw()), &text) == nil && text != nil {
				r.reasoningField, r.size = field, r.size+len(*text)
				r.reasoning.WriteString(*text)
				break // a server that sends both sends the same text twice
			}
		}
		for _, piece := range choice.Delta.ToolCalls {
			r.addCall(piece)
		}
	}
}

func (r *reply) addUsage(raw string) {
	var usage schema.TokenUsage
	if json.Unmarshal([]byte(raw), &usage) == nil && usage.PromptTokens > 0 {
		r.usage = &usage
	}
}

func (r *reply) addCall(piece openai.ChatCompletionChunkChoiceDeltaToolCall) {
	index := int(piece.Index)
	i := slices.IndexFunc(r.calls, func(call schema.ToolCall) bool { return *call.Index == index })
	if i < 0 {
		i, r.calls = len(r.calls), append(r.calls, schema.ToolCall{Index: &index, ID: fmt.Sprint("call_", index), Type: "function"})
		r.size += len(r.calls[i].ID)
	}
	call := &r.calls[i]
	call.ID, call.Function.Name = cmp.Or(piece.ID, call.ID), cmp.Or(piece.Function.Name, call.Function.Name)
	call.Function.Arguments += piece.Function.Arguments
	r.size += len(piece.Function.Arguments)
}

func (r *reply) begun() bool   { return r.size > 0 || r.finish != "" }
func (r *reply) tooLong() bool { return r.size > maxReply }

// inlineReasoning matches reasoning that stands in the content: between tags, or after one that is
// never closed, or before a closing tag whose opening one the chat template wrote.
var inlineReasoning = regexp.MustCompile(`(?s)(?:<think>|<thinking>|\[THINK\])(.*?)(?:</think>|</thinking>|\[/THINK\]|$)|^(.*?)(?:<think>(.*?))?</think>`)

// split returns the reasoning and the rest of the content.
func (r *reply) split() (reasoning, content string) {
	reasoning = r.reasoning.String()
	content = inlineReasoning.ReplaceAllStringFunc(r.content.String(), func(thought string) string {
		if r.reasoningField == "" { // otherwise it must be replayed as it came
			reasoning += strings.TrimSpace(strings.Join(inlineReasoning.FindStringSubmatch(thought)[1:], ""))
		}
		return ""
	})
	return reasoning, strings.TrimSpace(content)
}

// thinking reports whether there has been reasoning and nothing else.
func (r *reply) thinking() bool {
	reasoning, content := r.split()
	return reasoning != "" && content == "" && r.calls == nil
}

// check returns why the reply is not whole, or nil.
func (r *reply) check() error {
	switch {
	case r.tooLong():
		return errTooLong
	case r.finish == "length":
		return errLength
	case r.finish == "content_filter" || r.finish == "sensitive":
		return errFiltered
	case r.finish != "stop" && r.finish != "tool_calls":
		return errCutOff
	}
	return nil
}

func (r *reply) message(tools []tool) *schema.Message {
	m := &schema.Message{Role: schema.Assistant, ToolCalls: r.calls, ResponseMeta: &schema.ResponseMeta{FinishReason: r.finish, Usage: r.usage}}
	m.ReasoningContent, m.Content = r.split()
	if m.ToolCalls == nil {
		if m.ToolCalls = writtenCalls(m.Content, tools); m.ToolCalls != nil {
			m.Content = ""
		}
	}
	if r.reasoningField != "" {
		m.Extra = map[string]any{reasoningField: r.reasoningField}
	}
	return m
}
