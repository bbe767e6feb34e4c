package app_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/sql/policy"
)

const joke = "讲个笑话"

var noJokes = llmtest.Call("decline", `{"reason":"这与数据无关。"}`)

// endpoint serves any number of requests, and returns its URL.
func endpoint(t *testing.T, reply llmtest.Reply) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the client hang up
		reply(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// configure replaces wenshu.yaml.
func configure(p *apptest.Project, format string, args ...any) {
	p.Write("wenshu.yaml", "sources: {shop: {url: '${SHOP_URL}'}}\nroles: {clerk: {skills: sales}}\n"+fmt.Sprintf(format, args...))
}

func askJoke(t *testing.T, a *app.App, name string, roles ...string) *app.Answer {
	return a.Ask(t.Context(), app.Request{User: policy.User{Name: name, Roles: roles}, Question: joke, Now: apptest.Now, Lang: lang.En})
}

func TestQuestionsCompleteWhileATenthOfCallsFail(t *testing.T) {
	const questions, askers = 3000, 64
	faults := []llmtest.Reply{
		func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Retry-After-Ms", "20")
			llmtest.Refuse(http.StatusTooManyRequests, "{}")(w, r)
		},
		llmtest.Refuse(http.StatusInternalServerError, "{}"),
		func(w http.ResponseWriter, r *http.Request) {
			llmtest.Stream(llmtest.Delta(`{"content":"a"}`))(w, r)
			panic(http.ErrAbortHandler) // drops the connection
		},
		llmtest.Stall(),
	}
	var requests, injected, asked, completed atomic.Int64
	p := shop(t)
	configure(p, "model: {base_url: %q, model: m, stall: 500ms}", endpoint(t, func(w http.ResponseWriter, r *http.Request) {
		if roll := rand.New(rand.NewPCG(5, uint64(requests.Add(1)))).IntN(10 * len(faults)); roll < len(faults) {
			injected.Add(1)
			faults[roll](w, r)
		} else {
			noJokes(w, r)
		}
	}))
	a := p.Open()
	var group sync.WaitGroup
	for range askers {
		group.Go(func() {
			for asked.Add(1) <= questions {
				if answer := askJoke(t, a, "ann", policy.Admin); answer.Status == app.Declined && answer.Usage.Calls == 1 {
					completed.Add(1)
				} else {
					t.Log(answer.Text)
				}
			}
		})
	}
	group.Wait()
	t.Logf("%d of %d questions completed; %d of %d requests were failed", completed.Load(), questions, injected.Load(), requests.Load())
	if completed.Load() < questions*999/1000 || injected.Load() < questions/10 {
		t.Fail()
	}
}

func TestDirectQuestionsWorkWithTheModelDown(t *testing.T) {
	p := shop(t)
	configure(p, "model: {base_url: %q, model: m, retries: 0}", endpoint(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	a := p.Open()
	for i := range 12 {
		if answer := askJoke(t, a, "ann", policy.Admin); answer.Error != fault.ModelFailed {
			t.Errorf("question %d: %s", i, answer.Text)
		}
		expect(t, a, request("上个月华南订单量"), "[[1]]")
	}
}

func TestModelsAreReloaded(t *testing.T) {
	server, p := llmtest.New(t, noJokes, noJokes, noJokes, noJokes, noJokes, noJokes, noJokes, noJokes), shop(t)
	configure(p, "")
	a := p.Open()
	if answer := askJoke(t, a, "ann", policy.Admin); answer.Status != app.NeedsModel {
		t.Errorf("with no model: %s", answer.Text)
	}
	served := func(role, model, key, note string) {
		t.Helper()
		answer, requests := askJoke(t, a, "ann", role), server.Requests()
		notes := strings.Join(answer.Notes, "")
		if answer.Usage.Model != model || requests[len(requests)-1].Header.Get("Authorization") != "Bearer "+key || !strings.Contains(notes, note) || (note == "") != (notes == "") {
			t.Errorf("want %s, %s, %q; got %+v", model, key, note, answer)
		}
	}
	p.Write(".env", "LLM_BASE_URL="+server.URL+"\nLLM_DEFAULT_MODEL=one\nLLM_API_KEY=k1")
	served(policy.Admin, "one", "k1", "")
	p.Edit(".env", "k1", "k2")
	configure(p, "model: {model: two}")
	served(policy.Admin, "two", "k2", "")

	configure(p, "model: {model: three, tools: some}")
	served(policy.Admin, "two", "k2", "wenshu.yaml:3: model.tools")
	served("clerk", "two", "k2", "")
	configure(p, "model: {model: three")
	served(policy.Admin, "two", "k2", "YAML")
	p.Write("wenshu.yaml", "")
	served(policy.Admin, "two", "k2", "sources")
	configure(p, "providers: {a: {base_url: %q, model: four, api_key: '${KEY}'}}", server.URL)
	served(policy.Admin, "two", "k2", "KEY")
	p.Write(".env", "KEY=k3")
	served(policy.Admin, "four", "k3", "")
}

func TestBudgets(t *testing.T) {
	// A reply is far larger than a prompt, so each budget below lasts a known number of questions.
	url := endpoint(t, llmtest.Stream(llmtest.Delta(`{"tool_calls":[{"index":0,"function":{"name":"decline","arguments":"{\"reason\":\"无关。\"}"}}]}`), llmtest.Finish("tool_calls"),
		`{"choices":[],"usage":{"prompt_tokens":600000,"completion_tokens":400000,"cached_tokens":500000}}`))
	p := shop(t)
	const config = `providers:
  paid: {base_url: %q, model: paid, price: {input: 10, cached: 2, output: 20}}
  free: {base_url: %[1]q, model: free, price: {input: 0, output: 0}}
budgets:
  - {user: "*", per: day, tokens: 1000000}
  - {user: ann, per: day, tokens: 2000000}
  - {role: clerk, per: month, tokens: 2000000}
  - {per: month, tokens: 6000000, cost: 30}`
	configure(p, config, url)
	apps := []*app.App{p.Open(), p.Open()} // as two processes
	p.State(`INSERT INTO model_usage VALUES (date('now', '-33 days'), 'ann', '["clerk"]', 'paid', 1, 0, 9e9, 0, 0, 9e9) RETURNING 1`)
	for i, c := range []struct{ user, role, want string }{
		{"ann", policy.Admin, "paid 10"}, {"ann", policy.Admin, "paid 10"}, {"ann", policy.Admin, "您今天"},
		{"bob", "clerk", "paid 10"}, {"bob", "clerk", "您今天"},
		{"cat", "clerk", "free 0"}, {"dan", "clerk", "角色 clerk 本月"},
		{"eve", policy.Admin, "free 0"}, {"fay", policy.Admin, "free 0"}, {"gus", policy.Admin, "本项目本月"},
	} {
		answer := askJoke(t, apps[i%2], c.user, c.role)
		got := fmt.Sprint(answer.Usage.Model, " ", answer.Usage.Cost)
		if answer.Error == fault.OverBudget {
			got = answer.Text
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("question %d, of %s: got %s (%s), want %s", i, c.user, got, answer.Text, c.want)
		}
	}
	expect(t, apps[0], request("上个月华南订单量"), "[[1]]")

	s, err := apps[0].Spending(t.Context(), "")
	var budgets []string
	for _, b := range s.Budgets {
		budgets = append(budgets, fmt.Sprint(b.User, b.Role, b.Used.Calls))
	}
	got := fmt.Sprint(s.Total, s.Users["ann"].Cost, s.Roles["clerk"].Calls, s.Models["free"].Calls, budgets, err)
	if want := "{6 0 3600000 3000000 2400000 30} 20 2 3 [bob1 cat1 eve1 fay1 ann2 clerk2 6] <nil>"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestABudgetNeedsTheState(t *testing.T) {
	p := shop(t)
	configure(p, "model: {base_url: %q, model: m}\nbudgets: [{per: day, tokens: 1000000}]", llmtest.New(t).URL)
	p.Write(".wenshu/state.db", strings.Repeat("damaged ", 1000))
	if answer := askJoke(t, p.Open(), "ann", policy.Admin); answer.Error != fault.Storage {
		t.Errorf("got %s", answer.Text)
	}
}

func TestCheckTriesEveryProvider(t *testing.T) {
	p := shop(t)
	configure(p, "providers:\n  a: {base_url: %q, model: m}\n  b: {base_url: %q, model: m}\n  c: {model: m}",
		endpoint(t, llmtest.Refuse(http.StatusUnauthorized, "")), endpoint(t, noJokes))
	report := p.Open().Check(t.Context())
	got := fmt.Sprint(report.Passed, report.Problems.In(lang.En))
	for _, want := range []string{"wenshu.yaml:4: 127.0.0.1", "providers.a.api_key", "model m (b): replies", "wenshu.yaml:6: set providers.c.base_url"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}
