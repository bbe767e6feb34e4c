// Package llm is the gateway to OpenAI-compatible chat endpoints.
//
// A caller makes a [Call] and gets a whole reply or a fault, whichever model served it:
//
//	gateway.go   picks the tier, and goes round its providers, with backoff, until one replies
//	provider.go  guards one provider with a queue and a circuit breaker (breaker.go), and changes its keys
//	attempt.go   sends one request, watches it for silence, and meters and traces it
//
// A request holds only what every provider accepts (request.go), and what its profile adds
// (profile.go) or its refusals have taught (quirk.go). A model without tool calling is offered
// tools in the prompt (tools.go), and its calls are read from the text (written.go). Every failure
// names the cause and the fix, says whether trying again may help, and holds no key (explain.go).
package llm

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/cloudwego/eino/schema"
	"github.com/failsafe-go/failsafe-go"
	"github.com/failsafe-go/failsafe-go/retrypolicy"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

const (
	firstBackoff  = 500 * time.Millisecond
	maxBackoff    = 8 * time.Second
	jitter        = 0.2
	maxRetryAfter = time.Minute // a person will not wait longer
)

// Gateway sends calls to providers. It is safe for concurrent use.
type Gateway struct {
	settings  Settings
	providers []*provider
}

// New checks one provider and returns a gateway to it.
func New(config Config) (*Gateway, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	return Open(Settings{Providers: []Config{config}}, nil), nil
}

// Open returns a gateway to providers that pass their checks. It uses neither the network nor the environment.
// A provider that is the same in the earlier gateway, which may be nil, keeps its queue and its breaker.
func Open(settings Settings, earlier *Gateway) *Gateway {
	g := &Gateway{settings: settings}
	earlier = cmp.Or(earlier, &Gateway{})
	for _, config := range settings.Providers {
		if i := slices.IndexFunc(earlier.settings.Providers, func(c Config) bool { return reflect.DeepEqual(c, config) }); i >= 0 {
			g.providers = append(g.providers, earlier.providers[i])
		} else {
			g.providers = append(g.providers, newProvider(config))
		}
	}
	return g
}

// Chat is a [Chat] with no meter.
func (g *Gateway) Chat(ctx context.Context, call Call) (*schema.Message, error) {
	return g.Metered(unmetered)(ctx, call)
}

// Metered returns a [Chat] that puts each request through the meter.
func (g *Gateway) Metered(meter Meter) Chat {
	return func(ctx context.Context, call Call) (*schema.Message, error) {
		tools, err := toolsOf(call.Tools)
		if err != nil {
			return nil, err
		}
		for i, t := range tools {
			tools[i].barred = call.Expected != nil && !slices.Contains(call.Expected, t.name)
		}
		e := &errand{job: call.Job, messages: call.Messages, tools: tools, meter: meter, routes: g.routes(call)}
		return e.run(ctx)
	}
}

// routes returns the providers of the call's tier, in order.
func (g *Gateway) routes(call Call) (routes []*route) {
	tier := cmp.Or(g.settings.Jobs[call.Job], DefaultTiers[call.Job], Fast)
	if call.Escalated {
		tier = Strong
	}
	names := g.settings.Tiers[tier]
	for _, p := range g.providers {
		if names == nil || slices.Contains(names, p.Name) {
			routes = append(routes, &route{provider: p, patience: p.Stall})
		}
	}
	slices.SortStableFunc(routes, func(a, b *route) int { return slices.Index(names, a.Name) - slices.Index(names, b.Name) })
	return routes
}

// errand is a call on its way to a reply.
type errand struct {
	job      Job
	messages []*schema.Message
	tools    []tool
	meter    Meter
	routes   []*route
}

// route is how one errand has fared with one provider.
type route struct {
	*provider
	patience  time.Duration // the longest silence
	tries     int
	failure   *failure // the last
	notBefore time.Time
	closed    bool
}

var errAgain = errors.New("another round may succeed")

// run tries every provider before it waits, since another is quicker than a backoff.
func (e *errand) run(ctx context.Context) (*schema.Message, error) {
	retry := retrypolicy.NewBuilder[*schema.Message]().HandleErrors(errAgain).
		WithMaxRetries(-1). // each route counts its own
		WithBackoff(firstBackoff, maxBackoff).WithJitterFactor(jitter).WithDelayFunc(e.askedDelay).Build()
	reply, err := failsafe.With(retry).WithContext(ctx).Get(func() (*schema.Message, error) { return e.round(ctx) })
	if err != nil && ctx.Err() != nil {
		return nil, Interrupted(ctx.Err())
	}
	return reply, err
}

func (e *errand) round(ctx context.Context) (*schema.Message, error) {
	for _, r := range e.routes {
		if r.closed || time.Now().Before(r.notBefore) || ctx.Err() != nil {
			continue
		}
		reply, err := r.serve(ctx, e, r.patience)
		if err == nil {
			return reply, nil
		}
		f := failureOf(err)
		r.failure, r.tries, r.notBefore = f, r.tries+1, time.Now().Add(f.after)
		deadline, limited := ctx.Deadline()
		r.closed = !f.passing || r.tries > *r.Retries || f.after > maxRetryAfter || limited && r.notBefore.After(deadline)
		if f.stalled { // it may only be slow
			r.patience = min(2*r.patience, r.Timeout)
		}
	}
	if slices.ContainsFunc(e.routes, func(r *route) bool { return !r.closed }) {
		return nil, errAgain
	}
	return nil, e.giveUp()
}

// askedDelay returns the wait until the first provider will take a request, or -1 for the backoff.
func (e *errand) askedDelay(failsafe.ExecutionAttempt[*schema.Message]) time.Duration {
	wait := maxRetryAfter
	for _, r := range e.routes {
		if r.closed {
			continue
		}
		if r.failure == nil || r.failure.after == 0 {
			return -1
		}
		wait = min(wait, max(time.Until(r.notBefore), 0))
	}
	return time.Duration(float64(wait) / (1 - jitter)) // so that jitter only adds to it
}

// giveUp returns one fault that has every provider's reason.
func (e *errand) giveUp() error {
	first := e.routes[0].failure.err
	if !slices.ContainsFunc(e.routes, func(r *route) bool { return r.failure.err.Text != first.Text }) {
		return first
	}
	all := fault.New(first.Code, "no model replied", "所有模型都没有回复")
	for _, r := range e.routes {
		if r.failure.err.Code != all.Code {
			all.Code = fault.ModelFailed
		}
		all.Text = lang.Textf("%s\n%s: %s", "%s\n%s：%s", all.Text, r.Name, r.failure.err.Text)
		all.Cause = errors.Join(all.Cause, r.failure.err.Cause)
	}
	return all
}
