package llm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/fault"
	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
)

var hello = []*schema.Message{schema.UserMessage("hello")}

func client(t *testing.T, config llm.Config) *llm.Gateway {
	t.Helper()
	c, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func generate(t *testing.T, c *llm.Gateway, messages []*schema.Message) *schema.Message {
	t.Helper()
	reply, err := c.Chat(t.Context(), llm.Call{Messages: messages})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func fields(t *testing.T, r llmtest.Request) (body map[string]json.RawMessage) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Body), &body); err != nil {
		t.Fatal(err)
	}
	return body
}

// wantFault checks the code and the message, and that neither language nor the cause holds a piece of the key.
func wantFault(t *testing.T, err error, code fault.Code, text string) {
	t.Helper()
	if err == nil {
		t.Fatal("no error")
	}
	f := fault.From(err)
	if f.Code != code || !strings.Contains(f.Text.En, text) {
		t.Errorf("got %s: %s; want %s: %s", f.Code, f.Text.En, code, text)
	}
	if all := fmt.Sprint(f.Text, f.Cause); strings.Contains(all, "sk-scr") || strings.Contains(all, "cdef") || strings.Contains(all, "%!") || strings.Contains(all, "\x1b") {
		t.Errorf("unfit to show: %q", all)
	}
}

func TestDefaultRequest(t *testing.T) {
	server := llmtest.New(t, llmtest.Say("hi"))
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "from-environment")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: from-environment")
	t.Setenv("OPENAI_BASE_URL", server.URL+"/elsewhere")
	reply := generate(t, client(t, llm.Config{BaseURL: server.URL, Model: "m"}), hello)

	var usage llm.Usage
	usage.Count(reply)
	usage.Count(nil)
	if want := (llm.Usage{Calls: 2, PromptTokens: llmtest.PromptTokens, CompletionTokens: llmtest.CompletionTokens}); reply.Content != "hi" || usage != want {
		t.Errorf("reply %q, usage %+v", reply.Content, usage)
	}
	request := server.Requests()[0]
	if strings.Contains(fmt.Sprint(request.Header), "from-environment") || request.Header.Get("Authorization") != "" {
		t.Errorf("headers: %v", request.Header)
	}
	got, _ := json.Marshal(fields(t, request))
	if want := `{"messages":[{"content":"hello","role":"user"}],"model":"m","stream":true,"stream_options":{"include_usage":true},"temperature":0}`; string(got) != want {
		t.Errorf("request %s", got)
	}
}

func TestExtraBody(t *testing.T) {
	server := llmtest.New(t, llmtest.Say("hi"))
	config := server.Config()
	config.ExtraBody = map[string]any{"thinking": map[string]any{"type": "disabled"}, "temperature": 0.6, "stream_options": nil}
	generate(t, client(t, config), hello)
	request := server.Requests()[0]
	body := fields(t, request)
	if string(body["thinking"]) != `{"type":"disabled"}` || string(body["temperature"]) != "0.6" || body["stream_options"] != nil || request.Header.Get("Authorization") != "Bearer "+llmtest.Key {
		t.Errorf("request %s", request.Body)
	}
}

func TestReasoningIsReadAndReplayed(t *testing.T) {
	call := llmtest.Delta(`{"tool_calls":[{"index":0,"function":{"name":"f","arguments":"{}"}}]}`)
	for _, c := range []struct {
		deltas              []string
		reasoning, replayed string
	}{
		{[]string{`{"reasoning_content":"h"}`, `{"reasoning_content":"m","reasoning":"m"}`}, "hm", `"reasoning_content":"hm"`},
		{[]string{`{"reasoning_content":""}`}, "", `"reasoning_content":""`},
		{[]string{`{"reasoning":"hm","reasoning_content":null}`}, "hm", `"reasoning":"hm"`},
		{[]string{`{"content":"\n<thi"}`, `{"content":"nk>hm</th"}`, `{"content":"ink>\n"}`}, "hm", `"tool_call_id":"call_0"`},
	} {
		var chunks []string
		for _, delta := range c.deltas {
			chunks = append(chunks, llmtest.Delta(delta))
		}
		last := `{"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls","usage":{"prompt_tokens":7,"completion_tokens":2}}]}`
		server := llmtest.New(t, llmtest.Stream(append(chunks, `{"choices":[]}`, call, last)...), llmtest.Say("done"))
		model := client(t, server.Config())
		reply := generate(t, model, hello)
		if reply.ReasoningContent != c.reasoning || reply.Content != "" || reply.ResponseMeta.Usage.PromptTokens != 7 {
			t.Errorf("%v: got %+v", c.deltas, reply)
		}
		generate(t, model, []*schema.Message{hello[0], reply, schema.ToolMessage("no", reply.ToolCalls[0].ID)})
		if body := server.Requests()[1].Body; !strings.Contains(body, c.replayed) {
			t.Errorf("%v: replayed as %s", c.deltas, body)
		}
	}
}

func TestFailures(t *testing.T) {
	refuse := func(status int, code, message string) llmtest.Reply {
		return llmtest.Refuse(status, fmt.Sprintf(`{"error":{"code":%s,"message":"%s"}}`, code, message))
	}
	half := llmtest.Delta(`{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}]}`)
	thought := llmtest.Delta(`{"reasoning_content":"` + strings.Repeat("wait ", 100) + `"}`)
	const masked = "sk-scri****cdef"
	for name, c := range map[string]struct {
		reply llmtest.Reply
		code  fault.Code
		text  string
		waits bool
	}{
		"bad key":          {refuse(401, `"invalid_api_key"`, "Incorrect API key: "+llmtest.Key), fault.ModelAuth, "LLM_API_KEY", false},
		"forbidden":        {refuse(403, "null", "region"), fault.ModelAuth, "denied access", false},
		"key echoed":       {refuse(400, "1", "bad request from "+llmtest.Key+`\u001b[2J`), fault.ModelFailed, "bad request from [key]", false},
		"masked key":       {refuse(503, "null", "no route for "+masked), fault.ModelFailed, "no route for [key]", false},
		"unknown model":    {refuse(404, `"model_not_found"`, "The model x does not exist"), fault.ModelFailed, `no model "scripted"`, false},
		"model, as 400":    {refuse(400, "null", "Model Not Exist"), fault.ModelFailed, "LLM_DEFAULT_MODEL", false},
		"model, in text":   {llmtest.Refuse(404, `{"error":"model 'x' not found"}`), fault.ModelFailed, "LLM_DEFAULT_MODEL", false},
		"no balance":       {refuse(402, "null", "Insufficient Balance"), fault.ModelAuth, "no balance", false},
		"balance, as 429":  {refuse(429, `"1113"`, "请充值"), fault.ModelAuth, "no balance", false},
		"balance, as 400":  {refuse(400, `"Arrearage"`, "Access denied"), fault.ModelAuth, "no balance", false},
		"load balancer":    {refuse(502, "null", "load balancer error"), fault.ModelFailed, "ask again", false},
		"quota":            {refuse(429, `"insufficient_quota"`, ""), fault.ModelFailed, "quota", false},
		"rate limit":       {refuse(429, "429", "slow down"), fault.ModelFailed, "limiting requests", false},
		"small context":    {llmtest.Stream(`{"error":{"code":500,"type":"exceed_context_size_error"}}`), fault.ModelFailed, "context", false},
		"error in stream":  {llmtest.Stream(half, `{"error":{"message":"overloaded"}}`), fault.ModelFailed, "overloaded", false},
		"wrong path":       {http.NotFound, fault.ModelFailed, "/v1", false},
		"web page":         {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }, fault.ModelFailed, "LLM_BASE_URL", false},
		"cut off":          {llmtest.Stream(half), fault.ModelFailed, "cut off", false},
		"garbled":          {llmtest.Stream(half, `{"choi`), fault.ModelFailed, "garbled", false},
		"token limit":      {llmtest.Stream(half, llmtest.Finish("length")), fault.ModelFailed, "max_tokens", false},
		"filtered":         {llmtest.Stream(llmtest.Finish("sensitive")), fault.ModelFailed, "content filter", false},
		"endless thought":  {llmtest.Endless(thought), fault.ModelFailed, "kept reasoning", false},
		"endless <think>":  {llmtest.Endless(llmtest.Delta(`{"content":"<think>` + strings.Repeat("wait ", 100) + `"}`)), fault.ModelFailed, "kept reasoning", false},
		"endless text":     {llmtest.Endless(llmtest.Delta(`{"content":"` + strings.Repeat("la ", 100) + `"}`)), fault.ModelFailed, "ran past 64 KB", false},
		"stall":            {llmtest.Stall(half), fault.ModelFailed, "model.timeout", true},
		"only keep-alives": {llmtest.Endless(), fault.ModelFailed, "model.timeout", true},
		"no headers":       {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, fault.ModelFailed, "model.timeout", true},
	} {
		t.Run(name, func(t *testing.T) {
			config := llmtest.New(t, c.reply).Config()
			if c.waits {
				config.Timeout = 100 * time.Millisecond
			}
			_, err := client(t, config).Chat(t.Context(), llm.Call{Messages: hello})
			wantFault(t, err, c.code, c.text)
		})
	}
}

func TestUnreachable(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	err := llm.Ping(t.Context(), llm.Config{BaseURL: server.URL, APIKey: llmtest.Key, Model: "m"})
	wantFault(t, err, fault.ModelFailed, "cannot reach the model at 127.0.0.1")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := llmtest.New(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		llmtest.Stall()(w, r)
	})
	_, err := client(t, server.Config()).Chat(ctx, llm.Call{Messages: hello})
	wantFault(t, err, fault.Cancelled, "cancelled")
}

func TestPing(t *testing.T) {
	server := llmtest.New(t, llmtest.Stall(llmtest.Delta(`{"reasoning":"hm"}`)), llmtest.Stream("[DONE]"), llmtest.Refuse(401, ""))
	c := server.Config()
	if err := llm.Ping(t.Context(), c); err != nil {
		t.Error(err)
	}
	wantFault(t, llm.Ping(t.Context(), c), fault.ModelFailed, "cut off")
	wantFault(t, llm.Ping(t.Context(), c), fault.ModelAuth, "LLM_API_KEY")
}

func TestBadConfig(t *testing.T) {
	const url = "http://127.0.0.1/v1"
	for text, config := range map[string]llm.Config{
		"https://":              {BaseURL: llmtest.Key, Model: "m"},
		"no user, password":     {BaseURL: "http://u:" + llmtest.Key + "@127.0.0.1", Model: "m"},
		"/chat/completions":     {BaseURL: url + "/chat/completions/", Model: "m"},
		"LLM_DEFAULT_MODEL":     {BaseURL: url},
		"copy it again":         {BaseURL: url, Model: "m", APIKey: llmtest.Key + "\n"},
		"positive":              {BaseURL: url, Model: "m", Timeout: -1},
		"stray comma":           {BaseURL: url, Model: "m", APIKey: llmtest.Key + ","},
		"llama.cpp":             {BaseURL: url, Model: "m", Profile: "llama"},
		"text or schema":        {BaseURL: url, Model: "m", Tools: "json"},
		"needs a profile":       {BaseURL: url, Model: "m", Thinking: new(false)},
		"from 0 to 10":          {BaseURL: url, Model: "m", Retries: new(11)},
		"input and output":      {BaseURL: url, Model: "m", Price: &llm.Price{Input: new(1.0)}},
		"providers.a.max_queue": {Name: "a", BaseURL: url, Model: "m", MaxQueue: -1},
		"remove stream":         {BaseURL: url, Model: "m", ExtraBody: map[string]any{"stream": false}},
		"as JSON":               {BaseURL: url, Model: "m", ExtraBody: map[string]any{"a": map[any]any{true: 1}}},
	} {
		_, err := llm.New(config)
		wantFault(t, err, fault.BadProject, text)
	}
}
