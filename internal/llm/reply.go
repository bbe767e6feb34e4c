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

// The keys in Message.Extra.
const (
	reasoningField = "reasoning_field"    // the name that the reasoning came under
	reasoningOf    = "reasoning_provider" // the provider that it came from
)

var (
	errTimeout  = errors.New("timeout")
	errStalled  = errors.New("stalled")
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
	var u struct {
		Prompt     int32 `json:"prompt_tokens"`
		Completion int32 `json:"completion_tokens"`
		Hit        int32 `json:"prompt_cache_hit_tokens"`
		Cached     int32 `json:"cached_tokens"`
		Details    struct {
			Cached int32 `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	}
	if json.Unmarshal([]byte(raw), &u) == nil && u.Prompt > 0 && u.Completion >= 0 {
		r.usage = &schema.TokenUsage{PromptTokens: int(u.Prompt), CompletionTokens: int(u.Completion), TotalTokens: int(u.Prompt) + int(u.Completion)}
		r.usage.PromptTokenDetails.CachedTokens = int(min(max(u.Hit, u.Cached, u.Details.Cached, 0), u.Prompt))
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

func (r *reply) message(provider string, tools []tool) *schema.Message {
	m := &schema.Message{Role: schema.Assistant, ToolCalls: r.calls, ResponseMeta: &schema.ResponseMeta{FinishReason: r.finish, Usage: r.usage}}
	m.ReasoningContent, m.Content = r.split()
	if m.ToolCalls == nil {
		if m.ToolCalls = writtenCalls(m.Content, tools); m.ToolCalls != nil {
			m.Content = ""
		}
	}
	if r.reasoningField != "" {
		m.Extra = map[string]any{reasoningField: r.reasoningField, reasoningOf: provider}
	}
	return m
}
