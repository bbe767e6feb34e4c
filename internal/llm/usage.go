package llm

import (
	"cmp"
	"context"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/cloudwego/eino/schema"
)

// Usage counts the calls made for one question. Tokens are those that providers reported for the replies.
type Usage struct {
	Calls            int `json:"model_calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	CachedTokens     int `json:"cached_tokens,omitempty"` // part of PromptTokens

	// These two come from a [Meter], not from Count.
	Cost  float64 `json:"cost,omitempty"`  // of every request, those that failed included
	Model string  `json:"model,omitempty"` // the last that was asked
}

// Count adds one call. Its reply is nil if it failed.
func (u *Usage) Count(reply *schema.Message) {
	u.Calls++
	if reply != nil && reply.ResponseMeta != nil && reply.ResponseMeta.Usage != nil {
		u.PromptTokens += reply.ResponseMeta.Usage.PromptTokens
		u.CompletionTokens += reply.ResponseMeta.Usage.CompletionTokens
		u.CachedTokens += reply.ResponseMeta.Usage.PromptTokenDetails.CachedTokens
	}
}

// Spend is what one request used.
type Spend struct {
	Model            string  `json:"-"`
	PromptTokens     int     `json:"prompt_tokens"`
	CachedTokens     int     `json:"cached_tokens,omitempty"` // part of PromptTokens
	CompletionTokens int     `json:"completion_tokens"`
	Cost             float64 `json:"cost,omitempty"`
	Estimated        bool    `json:"estimated,omitempty"` // the provider did not say
}

// Meter is told what a request's prompt is expected to use, and may refuse it.
// Otherwise settle is called once, with what the request did use.
type Meter func(ctx context.Context, expected Spend) (settle func(Spend), err error)

func unmetered(context.Context, Spend) (func(Spend), error) { return func(Spend) {}, nil }

// Price is what a million tokens cost.
type Price struct {
	Input  *float64 `yaml:"input" json:"input" jsonschema:"Of a prompt"`
	Cached *float64 `yaml:"cached" json:"cached,omitempty" jsonschema:"Of the part of a prompt that the provider had cached. Default: as input"`
	Output *float64 `yaml:"output" json:"output" jsonschema:"Of a reply, reasoning included"`
}

func (p *Price) valid() bool {
	ok := func(n *float64) bool { return n != nil && *n >= 0 && !math.IsInf(*n, 0) }
	return ok(p.Input) && ok(p.Output) && ok(cmp.Or(p.Cached, p.Input))
}

func (p *provider) spend(prompt, cached, completion int) Spend {
	s := Spend{Model: p.Model, PromptTokens: prompt, CachedTokens: cached, CompletionTokens: completion}
	if price := p.Price; price != nil {
		s.Cost = (float64(prompt-cached)**price.Input + float64(cached)**cmp.Or(price.Cached, price.Input) + float64(completion)**price.Output) / 1e6
	}
	return s
}

func (p *provider) estimate(prompt, completion int) Spend {
	s := p.spend(prompt, 0, completion)
	s.Estimated = true
	return s
}

func (r request) tokens() (n int) {
	const perMessage, perTool = 5, 30 // what a chat template adds
	for _, m := range r.messages {
		n += perMessage + estimateTokens(m.Content, m.ReasoningContent) + callTokens(m.ToolCalls)
	}
	for _, t := range r.tools {
		n += perTool + estimateTokens(t.name, t.description, literal(t.arguments))
	}
	return n
}

func (r *reply) tokens() int {
	return estimateTokens(r.content.String(), r.reasoning.String()) + callTokens(r.calls)
}

func callTokens(calls []schema.ToolCall) (n int) {
	for _, call := range calls {
		n += estimateTokens(call.Function.Name, call.Function.Arguments)
	}
	return n
}

// estimateTokens guesses what a tokenizer would count. It errs on the high side, unless the tokenizer has no Chinese.
func estimateTokens(texts ...string) int {
	var n float64
	for _, text := range texts {
		for _, r := range text {
			switch {
			case r >= utf8.RuneSelf:
				n += 1.25
			case unicode.IsDigit(r) || r == '\n':
				n++
			case unicode.IsLower(r) || r == ' ':
				n += 0.22
			default:
				n += 0.6
			}
		}
	}
	return int(math.Ceil(n))
}
