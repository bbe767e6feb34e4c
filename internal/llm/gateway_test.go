package llm_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/trace"
)

var (
	ok      = llmtest.Say("ok")
	broken  = refusal(500, "broken")
	limited = refusal(429, "slow down")
	badKey  = refusal(401, "who?")
	piece   = llmtest.Delta(`{"content":"a"}`)
)

func open(providers ...llm.Config) *llm.Gateway {
	return llm.Open(llm.Settings{Providers: providers}, nil)
}

func ask(ctx context.Context, g *llm.Gateway) error {
	_, err := g.Chat(ctx, llm.Call{Messages: hello})
	return err
}

func TestRetries(t *testing.T) {
	const s = time.Second
	type script = []llmtest.Reply
	trickle := func(w http.ResponseWriter, r *http.Request) {
		for sleep(r, 20*s) {
			llmtest.Stream(piece)(w, r)
		}
	}
	dated := func(w http.ResponseWriter, r *http.Request) {
		withHeader("Retry-After", time.Now().Add(20*s).UTC().Format(http.TimeFormat), limited)(w, r)
	}
	for name, c := range map[string]struct {
		config      func(*llm.Config)
		script      script
		requests    int
		least, most time.Duration
		fails       string
	}{
		"backoff":             {nil, script{broken, limited, llmtest.Stream(piece), refusal(408, ""), ok}, 5, 6 * s, 9 * s, ""},
		"never up":            {nil, nil, 5, 6 * s, 9 * s, "cannot reach"},
		"no retries":          {func(c *llm.Config) { c.Retries = new(0) }, script{broken}, 1, 0, 0, "broken"},
		"bad request":         {nil, script{refusal(400, "no")}, 1, 0, 0, "refused the request"},
		"bad key":             {nil, script{badKey}, 1, 0, 0, "providers.a.api_key"},
		"token limit":         {nil, script{llmtest.Stream(piece, llmtest.Finish("length"))}, 1, 0, 0, "token limit"},
		"Retry-After":         {nil, script{withHeader("Retry-After", "20", limited), ok}, 2, 20 * s, 30 * s, ""},
		"as a date":           {nil, script{dated, ok}, 2, 20 * s, 30 * s, ""},
		"in milliseconds":     {nil, script{withHeader("Retry-After-Ms", "40", withHeader("Retry-After", "1", limited)), ok}, 2, s / 25, s / 16, ""},
		"too long to wait":    {nil, script{withHeader("Retry-After", "1e99", limited)}, 1, 0, 0, "limiting"},
		"as nonsense":         {nil, script{withHeader("Retry-After", "NaN", limited), ok}, 2, s / 3, s, ""},
		"told not to":         {nil, script{withHeader("X-Should-Retry", "false", broken)}, 1, 0, 0, "broken"},
		"told to":             {nil, script{withHeader("X-Should-Retry", "true", refusal(409, "lock")), ok}, 2, s / 3, s, ""},
		"only keep-alives":    {nil, script{after(time.Hour, ok), ok}, 2, 30 * s, 31 * s, ""},
		"silent in mid-reply": {nil, script{llmtest.Stall(piece), ok}, 2, 30 * s, 31 * s, ""},
		"silent for ever":     {nil, script{llmtest.Stall()}, 5, 750 * s, 760 * s, "went silent"},
		"silent when done":    {nil, script{llmtest.Stall(piece, llmtest.Finish("stop"))}, 1, 2 * s, 2 * s, ""},
		"slow to the end":     {nil, script{trickle}, 1, 300 * s, 300 * s, "did not finish"},
		"slow, unannounced":   {nil, script{after(100*s, ok)}, 3, 190 * s, 192 * s, ""},
		"slow and local":      {func(c *llm.Config) { c.Profile = "llama.cpp" }, script{after(280*s, ok)}, 1, 280 * s, 280 * s, ""},
		"slow, with timeout":  {func(c *llm.Config) { c.Timeout = time.Hour }, script{after(3000*s, ok)}, 1, 3000 * s, 3000 * s, ""},
		"silent to timeout":   {func(c *llm.Config) { c.Timeout = 90 * s }, script{after(s, llmtest.Stall(piece)), ok}, 2, 90 * s, 91 * s, ""},
	} {
		simulate(t, name, func(t *testing.T, n *network) {
			config := n.host("a", c.script...)
			if c.config != nil {
				c.config(&config)
			}
			if err := ask(t.Context(), open(config)); (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
				t.Errorf("got %v", err)
			}
			n.want(t, strings.TrimSpace(strings.Repeat("a ", c.requests)), c.least, c.most)
		})
	}
}

func TestDeadlines(t *testing.T) {
	simulate(t, "no wait past one", func(t *testing.T, n *network) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		wantFault(t, ask(ctx, open(n.host("a", withHeader("Retry-After", "20", limited)))), fault.ModelFailed, "limiting")
		n.want(t, "a", 0, 0)
		wantFault(t, ask(ctx, open(n.host("a", llmtest.Stall()), n.host("b", ok))), fault.Timeout, "time ran out")
		n.want(t, "a", 10*time.Second, 10*time.Second)
	})
	simulate(t, "cancelled in a backoff", func(t *testing.T, n *network) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, cancel)
		wantFault(t, ask(ctx, open(n.host("a", broken))), fault.Cancelled, "cancelled")
		n.want(t, "a", 0, time.Millisecond)
	})
}

func TestFallback(t *testing.T) {
	simulate(t, "before any wait", func(t *testing.T, n *network) {
		must(t, ask(t.Context(), open(n.host("a", broken), n.host("b", badKey), n.host("c", ok))))
		n.want(t, "a b c", 0, 0)
	})
	simulate(t, "and back, but not to one that said to wait", func(t *testing.T, n *network) {
		must(t, ask(t.Context(), open(n.host("a", withHeader("Retry-After", "50", limited)), n.host("b", badKey), n.host("c", broken, ok))))
		n.want(t, "a b c c", 0, time.Second)
	})
	simulate(t, "every reason is given", func(t *testing.T, n *network) {
		err := ask(t.Context(), open(n.host("a", badKey), n.host("b", refusal(400, "odd"))))
		wantFault(t, err, fault.ModelFailed, "a: a.test refused the API key; check providers.a.api_key\nb: b.test refused the request (odd)")
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestTiers(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		refuse := refusal(400, "no")
		providers := []llm.Config{n.host("a", refuse), n.host("b", refuse), n.host("c", refuse)}
		tiers := map[llm.Tier][]string{llm.Fast: {"b", "a"}, llm.Strong: {"c"}}
		for _, c := range []struct {
			settings llm.Settings
			call     llm.Call
			asked    string
		}{
			{llm.Settings{}, llm.Call{Job: llm.Reviewer}, "a b c"},
			{llm.Settings{Tiers: tiers}, llm.Call{Job: llm.Writer}, "b a"},
			{llm.Settings{Tiers: tiers}, llm.Call{Job: llm.Writer, Escalated: true}, "c"},
			{llm.Settings{Tiers: tiers}, llm.Call{Job: llm.Reviewer}, "c"},
			{llm.Settings{Tiers: tiers, Jobs: map[llm.Job]llm.Tier{llm.Reviewer: llm.Fast}}, llm.Call{Job: llm.Reviewer}, "b a"},
		} {
			c.settings.Providers = providers
			_, err := llm.Open(c.settings, nil).Chat(t.Context(), c.call)
			wantFault(t, err, fault.ModelFailed, "refused")
			n.want(t, c.asked, 0, 0)
		}
	})
}

func TestSpareKeys(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		config := n.host("a", badKey, limited, ok, ok, limited, badKey, refusal(402, "k1 k2 k3"), ok, ok, badKey)
		config.APIKey = "k1, k2,k3"
		g := open(config)
		for _, asked := range []string{"a:k1 a:k2 a:k3", "a:k3", "a:k3 a:k1 a:k2 a:k3"} {
			must(t, ask(t.Context(), g))
			n.want(t, asked, 0, time.Second)
		}
		wantFault(t, llm.Ping(t.Context(), config), fault.ModelAuth, "key 2: ")

		config = n.host("b", refusal(400, "not k1, nor k2"))
		config.APIKey = "k1,k2"
		wantFault(t, ask(t.Context(), open(config)), fault.ModelFailed, "not [key], nor [key]")
	})
}

func TestBreaker(t *testing.T) {
	simulate(t, "opens, probes and closes", func(t *testing.T, n *network) {
		settings := llm.Settings{Providers: []llm.Config{n.host("a", broken), n.host("b", ok)}}
		g := llm.Open(settings, nil)
		for range 12 {
			must(t, ask(t.Context(), g))
		}
		n.want(t, strings.Repeat("a b ", 10)+"b b", 0, 0)

		time.Sleep(5 * time.Second)
		must(t, ask(t.Context(), g))
		n.want(t, "a b", 0, 5*time.Second)

		settings.Providers = settings.Providers[:1]
		wantFault(t, ask(t.Context(), llm.Open(settings, g)), fault.ModelFailed, "keeps failing, and is left alone for up to 15s: a.test failed (broken)")
		n.want(t, "", 0, 0)
		for _, asked := range []string{"a b b", "a a"} {
			time.Sleep(15 * time.Second)
			must(t, ask(t.Context(), g))
			must(t, ask(t.Context(), g))
			n.want(t, asked, 0, time.Minute)
			n.host("a", ok)
		}
	})
	simulate(t, "learns nothing from a request that was held back", func(t *testing.T, n *network) {
		g := open(n.host("a", broken), n.host("b", ok))
		overspent := g.Metered(func(context.Context, llm.Spend) (func(llm.Spend), error) {
			return nil, fault.New(fault.OverBudget, "over", "超了")
		})
		for _, asked := range []string{strings.Repeat("a b ", 10) + "b b", "a" + strings.Repeat(" b", 12)} {
			for range 12 {
				if _, err := overspent(t.Context(), llm.Call{Messages: hello}); err == nil {
					t.Fatal("the meter was passed")
				}
				must(t, ask(t.Context(), g))
				time.Sleep(time.Second)
			}
			n.want(t, asked, 0, time.Minute)
			time.Sleep(15 * time.Second)
		}
	})
	simulate(t, "is not opened by bad requests", func(t *testing.T, n *network) {
		g := open(n.host("a", refusal(400, "no")))
		for range 20 {
			wantFault(t, ask(t.Context(), g), fault.ModelFailed, "refused the request")
		}
	})
	simulate(t, "loses no call in a blip", func(t *testing.T, n *network) {
		g := open(n.host("a"))
		time.AfterFunc(2*time.Second, func() { n.host("a", ok) })
		var group sync.WaitGroup
		for range 100 {
			group.Go(func() { must(t, ask(t.Context(), g)) })
			time.Sleep(10 * time.Millisecond)
		}
		group.Wait()
		if requests := len(strings.Fields(n.asked())); requests > 115 {
			t.Errorf("%d requests", requests)
		}
	})
}

func TestQueue(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		config := n.host("a", after(10*time.Second, ok))
		config.MaxConcurrent, config.MaxQueue = 2, 4
		g := open(config)
		var group sync.WaitGroup
		for range 5 {
			group.Go(func() { must(t, ask(t.Context(), g)) })
		}
		synctest.Wait()
		ctx, cancel := context.WithCancel(t.Context())
		group.Go(func() { wantFault(t, ask(ctx, g), fault.Cancelled, "cancelled") })
		synctest.Wait()
		wantFault(t, ask(t.Context(), g), fault.ModelFailed, "too many questions")
		must(t, ask(t.Context(), llm.Open(llm.Settings{Providers: []llm.Config{config, n.host("b", ok)}}, g)))
		n.want(t, "a a b", 0, 0)

		cancel()
		synctest.Wait()
		group.Go(func() { must(t, ask(t.Context(), g)) }) // in the place that was given up
		group.Wait()
		n.want(t, "a a a a", 30*time.Second, 30*time.Second)
	})
}

func TestMeter(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		reported := llmtest.Stream(piece, llmtest.Finish("stop"), `{"choices":[],"usage":{"prompt_tokens":1000,"completion_tokens":10,"prompt_cache_hit_tokens":600}}`)
		config := n.host("b", broken, llmtest.Stream(llmtest.Delta(`{"content":"12345"}`)), reported, llmtest.Stream(piece, llmtest.Finish("stop")))
		config.Price = &llm.Price{Input: new(2e6), Cached: new(1e6), Output: new(8e6)}
		var spent []llm.Spend
		var over error
		chat := open(config).Metered(func(_ context.Context, expected llm.Spend) (func(llm.Spend), error) {
			if want := (llm.Spend{Model: "b", PromptTokens: 7, Cost: 14, Estimated: true}); expected != want {
				t.Errorf("expected %+v", expected)
			}
			return func(s llm.Spend) { spent = append(spent, s) }, over
		})
		for range 2 {
			_, err := chat(t.Context(), llm.Call{Messages: hello})
			must(t, err)
		}
		const want = `[{"prompt_tokens":0,"completion_tokens":0},{"prompt_tokens":7,"completion_tokens":5,"cost":54,"estimated":true},` +
			`{"prompt_tokens":1000,"cached_tokens":600,"completion_tokens":10,"cost":1480},{"prompt_tokens":7,"completion_tokens":1,"cost":22,"estimated":true}]`
		if got, _ := json.Marshal(spent); string(got) != want {
			t.Errorf("spent %s", got)
		}
		n.want(t, "b b b b", 0, time.Minute)

		over = fault.New(fault.OverBudget, "over", "超了")
		_, err := chat(t.Context(), llm.Call{Messages: hello})
		wantFault(t, err, fault.OverBudget, "over")
		n.want(t, "", 0, 0)
	})
}

func TestEachAttemptIsTraced(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		a, b := n.host("a", refusal(500, "bad "+llmtest.Key)), n.host("b", llmtest.Say(`{"name":"stop"}`))
		a.APIKey, b.Tools = llmtest.Key, llm.Text
		ctx, recorder := trace.Start(t.Context())
		_, err := open(a, b).Chat(ctx, offer(t, hello...))
		must(t, err)
		steps := recorder.Trace().Steps
		for i, parts := range [][]string{
			{`"provider":"a"`, `"error":"a.test failed (bad [key])`},
			{`"model":"b"`, `"prompt_tokens":100`, `"name":"stop"`, "Reply with one tool call"},
		} {
			for _, part := range parts {
				if !strings.Contains(string(steps[i].Detail), part) {
					t.Errorf("no %s in %s", part, steps[i].Detail)
				}
			}
		}
	})
}
