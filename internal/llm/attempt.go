package llm

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/cloudwego/eino/schema"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"wenshu/internal/fault"
	"wenshu/internal/trace"
)

const (
	replyRoom = 256             // tokens of the context that a prompt must leave free
	usageWait = 2 * time.Second // for the usage, once the reply has finished
)

// record is the detail of an attempt's step in a trace.
type record struct {
	Job      Job               `json:"job"`
	Provider string            `json:"provider"`
	Model    string            `json:"model"`
	Error    string            `json:"error,omitempty"`
	Usage    Spend             `json:"usage"`
	Reply    *schema.Message   `json:"reply,omitempty"`    // after an error, as far as it came
	Messages []*schema.Message `json:"messages,omitempty"` // as sent, if they are not the call's. Last, because a long detail loses its end
}

// attempt sends one request, if it fits the context and the meter allows it.
func (p *provider) attempt(ctx context.Context, e *errand, key string, q quirks, patience time.Duration) (_ *schema.Message, f *failure) {
	request := p.request(e.messages, e.tools, q)
	step, end := record{Job: e.job, Provider: cmp.Or(p.Name, p.host), Model: p.Model}, trace.Step(ctx, "attempt")
	if !slices.Equal(request.messages, e.messages) {
		step.Messages = request.messages
	}
	defer func() {
		if f != nil {
			step.Error = f.Error()
		}
		end(step)
	}()

	prompt := request.tokens()
	if p.Context > 0 && prompt+replyRoom > p.Context {
		f = final("the request needs a context of about %d tokens, and the model has %d; give the server more (in Ollama, OLLAMA_CONTEXT_LENGTH) and set %s to match",
			"请求需要约 %d 个 token 的上下文，而模型只有 %d 个；请调大服务端的上下文（Ollama 用 OLLAMA_CONTEXT_LENGTH），并同步修改 %s", prompt+replyRoom, p.Context, p.setting("context"))
		f.ours = true
		return nil, f
	}
	settle, err := e.meter(ctx, p.estimate(prompt, 0))
	if err != nil {
		return nil, &failure{err: fault.From(err), ours: true}
	}
	r, err := p.send(ctx, request, key, patience, (*reply).tooLong)
	message := r.message(p.Name, e.tools)
	switch {
	case r.usage != nil:
		step.Usage = p.spend(r.usage.PromptTokens, r.usage.PromptTokenDetails.CachedTokens, r.usage.CompletionTokens)
	case !r.begun() && turnedAway(err):
		step.Usage = p.spend(0, 0, 0)
	default:
		step.Usage = p.estimate(prompt, r.tokens())
	}
	settle(step.Usage)
	if r.begun() {
		step.Reply = message
	}
	if err := cmp.Or(err, r.check()); err != nil {
		return nil, p.explain(err, r)
	}
	return message, nil
}

// turnedAway reports whether err shows that no model read the request.
func turnedAway(err error) bool {
	_, refused := errors.AsType[*refusal](err)
	op, _ := errors.AsType[*net.OpError](err)
	return refused || op != nil && op.Op == "dial"
}

// send reads the reply until it ends or there is enough of it. Only a piece of the reply
// breaks a silence: a busy server can send keep-alives and empty chunks for ever.
func (p *provider) send(caller context.Context, request request, key string, patience time.Duration, enough func(*reply) bool) (*reply, error) {
	ctx, cancel := context.WithTimeoutCause(caller, p.Timeout, errTimeout)
	defer cancel()
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	silence := time.AfterFunc(patience, func() { hangUp(errStalled) })
	defer silence.Stop()

	params, options := p.params(request)
	stream := p.api.NewStreaming(ctx, params, append(options, option.WithAPIKey(key))...)
	defer stream.Close()
	r, heard := &reply{}, time.Now()
	for !enough(r) && stream.Next() {
		size, finish := r.size, r.finish
		if r.add(stream.Current()); r.finish != finish {
			silence.Reset(min(patience, usageWait))
		} else if r.size > size {
			heard = time.Now()
			silence.Reset(patience)
		}
	}
	event, inStream := errors.AsType[*ssestream.StreamError](stream.Err())
	switch {
	case stream.Err() == nil:
		return r, nil
	case caller.Err() != nil:
		return r, caller.Err()
	case inStream:
		return r, &refusal{status: http.StatusOK, body: string(event.Event.Data)}
	case r.finish != "": // only the usage is lost
		return r, nil
	case errors.Is(context.Cause(ctx), errTimeout) && time.Since(heard) > p.Timeout/2:
		return r, errStalled
	}
	return r, cmp.Or(context.Cause(ctx), stream.Err())
}
