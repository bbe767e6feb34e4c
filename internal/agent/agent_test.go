package agent

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/metric"
)

const (
	asked  = "上个月华东的销售额帮我瞄一眼"
	right  = `{"metrics":["销售额"],"filters":[{"name":"大区","op":"in","values":["华东"]}],"period":"上个月"}`
	unkept = `{"metrics":["销售额"],"period":"上个月"}`
)

func lastMessage(r llmtest.Request) string { return r.Messages[len(r.Messages)-1].Content }

func TestOneCall(t *testing.T) {
	o, requests, err := load(t, "retail").run(t, asked, queries(right))
	if err != nil || o.Plan == nil {
		t.Fatal(o, err)
	}
	if o.Plan.Range.Start.Month() != 2 || o.Plan.Query.Period != "上个月" || len(requests) != 1 {
		t.Errorf("%+v", o.Plan.Query)
	}
	if len(o.Notes) != 1 || !strings.Contains(o.Notes[0].Zh, "“瞄”") {
		t.Errorf("notes: %v", o.Notes)
	}
	if !strings.HasSuffix(lastMessage(requests[0]), "Draft: "+right) {
		t.Errorf("no draft in %s", lastMessage(requests[0]))
	}
	if body := requests[0].Body; strings.Contains(body, "tool_choice") || strings.Contains(body, "response_format") || strings.Index(body, `"words"`) > strings.Index(body, `"against"`) {
		t.Errorf("request %s", body)
	}
}

func TestRestatementIsNoted(t *testing.T) {
	o, _, err := load(t, "retail").run(t, "What was our turnover in 2025?", queries(`{"words":[{"said":"turnover","means":"sales"}],"metrics":["sales"],"period":"2025"}`))
	if err != nil || len(o.Notes) != 1 || o.Notes[0].En != `The model took "turnover" to mean "sales".` {
		t.Error(o, err)
	}
}

func TestRepair(t *testing.T) {
	f := load(t, "retail")
	for want, first := range map[string]llmtest.Reply{
		`does not use "华东"`:  queries(unkept),
		"did you mean 销售额":   queries(`{"metrics":["销售额度"]}`),
		`has no value "华西"`:  queries(strings.Replace(right, "华东", "华西", 1)),
		"one short JSON":     queries(right[:30]),
		`unknown field "sql`: queries(`{"sql":"select 1"}`),
		"no such tool":       llmtest.Call("run_code", "{}"),
		"text is not shown":  llmtest.Say("上个月华东销售额 4200 元"),
		"exactly one tool": llmtest.Stream(llmtest.Delta(`{"tool_calls":[{"index":0,"function":{"name":"decline","arguments":"{}"}},{"index":1,"function":{"name":"clarify","arguments":"{}"}}]}`),
			llmtest.Finish("tool_calls")),
	} {
		o, requests, err := f.run(t, asked, first, queries(right))
		if err != nil || o.Plan == nil || len(requests) != 2 || !strings.Contains(lastMessage(requests[1]), want) {
			t.Errorf("%s: %v, %+v", want, err, requests[len(requests)-1].Messages[2:])
		}
	}
}

func TestNoAnswer(t *testing.T) {
	f := load(t, "retail")
	for want, script := range map[string][]llmtest.Reply{
		"failed 3 times":      {queries(unkept), queries(`{"metrics":["销售额"]}`), queries(`{"metrics":["4200万"]}`)},
		"repeated a call":     {queries(unkept), queries(unkept)},
		"did not call a tool": {llmtest.Say("4200"), llmtest.Say("It is 4200.")},
		"cut off":             {queries(unkept), llmtest.Stream(llmtest.Delta(`{"tool_calls":[{"index":0,"function":{"name":"query_metrics","arguments":"{}"}}]}`))},
	} {
		o, requests, err := f.run(t, asked, script...)
		if !fault.Is(err, fault.ModelFailed) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "4200") || strings.Contains(err.Error(), "node") {
			t.Errorf("%s: %v", want, err)
		}
		if o.Plan != nil || len(requests) != len(script) {
			t.Errorf("%s: %+v", want, o)
		}
	}
}

func TestCodeAsksBackOrDeclines(t *testing.T) {
	f, plain := load(t, "retail"), queries(`{"metrics":["销售额"]}`)
	if o, _, err := f.run(t, "金牌客户的销售额", plain, plain); err != nil || o.Plan != nil || !strings.HasPrefix(o.Clarify, "“金牌”指的是什么") || !slices.Contains(o.Choices, "钻石") {
		t.Error(o, err)
	}
	if o, _, err := f.run(t, "预测销售额", plain, plain); err != nil || o.Plan != nil || !strings.Contains(o.Decline, "预测") {
		t.Error(o, err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		llmtest.Stall()(w, r)
	})
	r := served(t, load(t, "retail").request(asked), server)
	for range 2 { // during a call, and before one
		if _, err := Run(ctx, r); !fault.Is(err, fault.Cancelled) {
			t.Error(err)
		}
	}
}

func TestSpeech(t *testing.T) {
	f := load(t, "retail")
	o, _, err := f.run(t, "2月金牌客户的销售额", llmtest.Call("clarify",
		`{"question":"金牌客户是指\n哪一个等级？\u001b","choices":["钻石会员","钻石会员","消费满5万的客户","最近30天下单的客户","`+strings.Repeat("长", 61)+`"]}`))
	if err != nil || o.Clarify != "金牌客户是指 哪一个等级？" || !slices.Equal(o.Choices, []string{"钻石会员", "最近30天下单的客户"}) {
		t.Errorf("%q %q %v", o.Clarify, o.Choices, err)
	}
	for reason, shown := range map[string]bool{
		"库里没有客流数据。": true, "没有2月前10名门店的客流数据。": true, "没有双11的客流数据。": true,
		"没有数据，但约为4200人。": false, "没有数据，大约三万人。": false, "没有数据，大约４２人。": false, "没有数据，约占八成。": false, "没有数据，客流约2048。": false,
		"没有数据，约为②倍。": false, "请看 https://example.com/a 上的数据。": false, "There is no such data here.": false, "": false, strings.Repeat("长", 241): false,
	} {
		reply := llmtest.Call("decline", compact(map[string]string{"reason": reason}))
		o, _, err := f.run(t, "2月客流前10的门店", reply, reply)
		if err != nil || o.Decline == "" || (o.Decline == reason) != shown {
			t.Errorf("%q became %q, %v", reason, o.Decline, err)
		}
	}
}

func TestAFigureIsRewrittenOnce(t *testing.T) {
	lie, plain := llmtest.Call("decline", `{"reason":"没有数据，但约为4200人。"}`), llmtest.Call("decline", `{"reason":"没有客流数据。"}`)
	o, requests, err := load(t, "retail").run(t, "2月的客流", lie, plain)
	if err != nil || o.Decline != "没有客流数据。" || !strings.Contains(lastMessage(requests[1]), "4200") {
		t.Error(o, err)
	}
}

func prompt(t *testing.T, r Request) (system, user string) {
	t.Helper()
	s := &state{question: newQuestion(r)}
	if err := s.prompt(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s.messages[0].Content, s.messages[1].Content
}

func TestPromptHasAStablePrefixAndNoFigures(t *testing.T) {
	f := load(t, "retail")
	r := f.request(asked)
	for i := range 30 {
		r.History = append(r.History, Exchange{Question: fmt.Sprint("问题", i), Reply: "销售额 4200 元", Query: &metric.Query{Metrics: []string{"毛利"}}})
	}
	system, user := prompt(t, r)
	if other, _ := prompt(t, f.request("各仓库的库存帮我瞄一眼")); system != other {
		t.Errorf("the system message changed:\n%s\n%s", system, other)
	}
	if strings.Contains(user, "4200") || strings.Contains(user, "Earlier: 问题25") || !strings.Contains(user, "问题24 | 问题25") || !strings.Contains(user, "问题29\nQuery: {\"metrics\":[\"毛利\"]}") || strings.Contains(system, "注册即成交") {
		t.Errorf("%s\n%s", system, user)
	}
}

func TestLargeProject(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../examples/retail")); err != nil {
		t.Fatal(err)
	}
	lines := []string{"metrics:"}
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("  filler_%d: {table: orders, sql: count(*)}", i))
	}
	model := strings.Join(append(lines, "  包裹破损数: {table: orders, sql: count(*)}"), "\n")
	skill := filepath.Join(dir, "skills", "archive")
	if err := os.Mkdir(skill, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"model.yaml": model, "SKILL.md": "---\nname: archive\ndescription: Many metrics.\n---\n"} {
		if err := os.WriteFile(filepath.Join(skill, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	system, _ := prompt(t, loadFrom(t, dir, "retail").request("华东的复购率和破损情况"))
	for _, want := range []string{"复购率", "大区", "包裹破损数", "毛利率"} {
		if !strings.Contains(system, want) {
			t.Errorf("%s is not listed", want)
		}
	}
	if len(system) > 2*maxCatalogue {
		t.Errorf("the system message has %d bytes", len(system))
	}
}
