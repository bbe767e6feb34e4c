// Package llm talks to one OpenAI-compatible chat endpoint, behind eino's model interface.
//
// A request holds only what every provider accepts (request.go); anything else
// comes from Config.ExtraBody. Replies are streamed, bounded in time and size, and
// returned only when whole (reply.go). Every failure is a fault that names the
// cause and the fix, and never holds the key (explain.go). Retries and fallbacks
// belong to whatever wraps a Client in the same interface.
package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// Client is one model at one endpoint. It is safe for concurrent use.
type Client struct {
	config  Config
	host    string
	chat    openai.ChatCompletionService
	profile profile
	tools   []tool

	ownTemperature *atomic.Bool // the model has refused temperature 0
}

var _ model.ToolCallingChatModel = (*Client)(nil)

// New checks config and returns its client. It uses neither the network nor the environment.
func New(config Config) (*Client, error) {
	endpoint, err := config.check()
	if err != nil {
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	// openai.NewClient would add the OPENAI_* variables; a service made alone does not.
	chat := openai.NewChatCompletionService(
		option.WithBaseURL(config.BaseURL), option.WithAPIKey(config.APIKey), option.WithMaxRetries(0),
		option.WithHTTPClient(&http.Client{}), option.WithMiddleware(screen))
	profile, _ := profileOf(config.Profile, endpoint)
	return &Client{config: config, profile: profile, host: endpoint.Host, chat: chat, ownTemperature: new(atomic.Bool)}, nil
}

// WithTools returns a client that offers the tools in every request.
func (c *Client) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	with := *c
	var err error
	with.tools, err = toolsOf(tools)
	return &with, err
}

// Generate returns the model's whole reply. It takes no options: requests are shaped by Config.
func (c *Client) Generate(ctx context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	r, err := c.send(ctx, messages, (*reply).tooLong)
	if err == nil {
		err = r.check()
	}
	if err != nil {
		return nil, c.explain(err, r)
	}
	return r.message(c.tools), nil
}

// Stream returns the reply of Generate as one piece, because part of a reply must never be acted on.
func (c *Client) Stream(ctx context.Context, messages []*schema.Message, options ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	message, err := c.Generate(ctx, messages, options...)
	if err != nil {
		return nil, err
	}
	return schema.StreamReaderFromArray([]*schema.Message{message}), nil
}

// Ping sends one tiny request, and hangs up as soon as the model begins to reply.
func (c *Client) Ping(ctx context.Context) error {
	r, err := c.send(ctx, []*schema.Message{schema.UserMessage("Say OK.")}, (*reply).begun)
	if err == nil && !r.begun() {
		err = errCutOff
	}
	if err != nil {
		return c.explain(err, r)
	}
	return nil
}

// send reads the reply to messages until it ends or there is enough of it.
func (c *Client) send(ctx context.Context, messages []*schema.Message, enough func(*reply) bool) (*reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.config.Timeout, errTimeout)
	defer cancel()
	read := func(ownTemperature bool) (*reply, error) {
		params, options := c.request(messages, ownTemperature)
		stream := c.chat.NewStreaming(ctx, params, options...)
		defer stream.Close()
		r := &reply{}
		for !enough(r) && stream.Next() {
			r.add(stream.Current())
		}
		switch {
		case stream.Err() == nil || ctx.Err() == nil:
			return r, stream.Err()
		case errors.Is(context.Cause(ctx), errTimeout):
			return r, errTimeout
		}
		return r, ctx.Err()
	}
	own := c.ownTemperature.Load()
	r, err := read(own)
	if refused, ok := errors.AsType[*refusal](err); ok && !own && refused.status == http.StatusBadRequest && refused.mentions("temperature") {
		if r, err = read(true); err == nil {
			c.ownTemperature.Store(true)
		}
	}
	return r, err
}

// Usage counts the calls made for one question. Tokens are those that the provider reported.
type Usage struct {
	Calls            int `json:"model_calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Count adds one call. Its reply is nil if it failed.
func (u *Usage) Count(reply *schema.Message) {
	u.Calls++
	if reply != nil && reply.ResponseMeta != nil && reply.ResponseMeta.Usage != nil {
		u.PromptTokens += reply.ResponseMeta.Usage.PromptTokens
		u.CompletionTokens += reply.ResponseMeta.Usage.CompletionTokens
	}
}
