package llm_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/fault"
	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
)

// wantBody checks that a body has each part, and none that begins with "!".
func wantBody(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(body, text) == absent {
			t.Errorf("want %s in %s", part, body)
		}
	}
}

func TestWhatEachProfileSends(t *testing.T) {
	const (
		enabled, disabled = `"thinking":{"type":"enabled"}`, `"thinking":{"type":"disabled"}`
		effort, none      = `"reasoning_effort":"medium"`, `"reasoning_effort":"none"`
		thinks, direct    = `"chat_template_kwargs":{"enable_thinking":true`, `"chat_template_kwargs":{"enable_thinking":false`
	)
	for profile, c := range map[string]struct{ unset, on, off, temperature string }{
		"deepseek":  {"!thinking", enabled, disabled, ""},
		"qwen":      {"!thinking", `"enable_thinking":true`, `"enable_thinking":false`, ""},
		"glm":       {"!thinking", enabled, disabled, ""},
		"moonshot":  {"!thinking", enabled, disabled, "!temperature"},
		"openai":    {"!reasoning", effort, none, ""},
		"vllm":      {direct, thinks, direct, ""},
		"ollama":    {none, effort, none, ""},
		"llama.cpp": {direct, thinks, direct, ""},
	} {
		simulate(t, profile, func(t *testing.T, n *network) {
			for i, thinking := range []*bool{nil, new(true), new(false)} {
				config := n.host("a", ok)
				config.Profile, config.Thinking = profile, thinking
				_, err := client(t, config).Chat(t.Context(), offer(t, hello...))
				must(t, err)
				wantBody(t, n.bodies[i], []string{c.unset, c.on, c.off}[i], cmp.Or(c.temperature, `"temperature":0`),
					`"stream":true`, `"tools":`, "!tool_choice", "!response_format", "!max_tokens", "!max_completion_tokens")
			}
		})
	}
}

func TestSchemaModeByProfile(t *testing.T) {
	for _, profile := range []string{"deepseek", "qwen", "glm", "moonshot"} {
		wantFault(t, llm.Config{BaseURL: "http://a.test", Model: "m", Profile: profile, Tools: llm.Schema}.Check(), fault.BadProject, profile+" cannot constrain")
	}
	simulate(t, "OpenAI takes only an object at the root", func(t *testing.T, n *network) {
		config := n.host("a", llmtest.Say(`{"tool_call":{"name":"stop","arguments":{}}}`))
		config.Profile, config.Tools = "openai", llm.Schema
		if reply, err := client(t, config).Chat(t.Context(), offer(t, hello...)); err != nil || callsOf(reply) != "stop{}" {
			t.Errorf("got %v, %v", reply, err)
		}
		wantBody(t, n.bodies[0], `"schema":{"type":"object","properties":{"tool_call":{"anyOf":[`, "!oneOf")
	})
}

func TestWhichRefusalsPass(t *testing.T) {
	coded := func(status int, code string) llmtest.Reply {
		return llmtest.Refuse(status, `{"error":{"message":"m","code":"`+code+`"}}`)
	}
	for name, c := range map[string]struct {
		reply llmtest.Reply
		fails string // if it is final
	}{
		"deepseek: no balance":       {refusal(402, "Insufficient Balance"), "no balance"},
		"deepseek: busy":             {refusal(503, "Server overloaded"), ""},
		"deepseek: out of resources": {llmtest.Stream(piece, llmtest.Finish("insufficient_system_resource")), ""},
		"qwen: tokens a minute":      {coded(429, "insufficient_quota"), ""},
		"qwen: arrears":              {coded(400, "Arrearage"), "no balance"},
		"qwen: inspection":           {coded(400, "data_inspection_failed"), "content filter"},
		"glm: no balance":            {coded(429, "1113"), "no balance"},
		"glm: network":               {llmtest.Stream(piece, llmtest.Finish("network_error")), ""},
		"glm: sensitive":             {llmtest.Stream(piece, llmtest.Finish("sensitive")), "content filter"},
		"moonshot: late overload":    {after(20*time.Second, llmtest.Stream(`{"error":{"type":"engine_overloaded_error","message":"m"}}`)), ""},
		"moonshot: bare overload":    {llmtest.Stream(`{"error":{"type":"engine_overloaded_error"}}`), ""},
		"moonshot: no balance":       {coded(429, "exceeded_current_quota_error"), "no balance"},
		"openai: no balance":         {coded(429, "insufficient_quota"), "no balance"},
		"vllm: overflow":             {llmtest.Refuse(400, `{"message":"This model's maximum context length is 4096 tokens."}`), "context"},
		"ollama: full queue":         {llmtest.Refuse(503, `{"error":"server busy"}`), ""},
		"llama.cpp: loading":         {refusal(503, "Loading model"), ""},
		"llama.cpp: overflow":        {llmtest.Refuse(500, `{"error":{"type":"exceed_context_size_error","n_ctx":512}}`), "context"},
	} {
		simulate(t, name, func(t *testing.T, n *network) {
			config := n.host("a", c.reply, ok)
			config.Profile, _, _ = strings.Cut(name, ":")
			if err := ask(t.Context(), client(t, config)); (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestRefusalsTeach(t *testing.T) {
	text := []string{`!"tools":`, "Reply with one tool call", "!response_format"}
	for name, c := range map[string]struct {
		refusal llmtest.Reply
		then    []string
	}{
		"openai: temperature": {refusal(400, "Unsupported value: 'temperature' does not support 0 with this model."), []string{"!temperature", `"tools":`}},
		"openai: effort": {
			refusal(400, "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions."), []string{`"reasoning_effort":"none"`, `"tools":`},
		},
		"ollama: thinking":        {refusal(400, `invalid think value: "none"`), []string{"!reasoning_effort", `"tools":`}},
		"default: stream_options": {llmtest.Refuse(422, `{"detail":[{"loc":["body","stream_options"],"msg":"Extra inputs are not permitted"}]}`), []string{"!stream_options"}},
		"ollama: tools":           {refusal(400, "registry.ollama.ai/library/gemma3:1b does not support tools"), text},
		"llama.cpp: tools":        {refusal(500, "tools param requires --jinja flag"), text},
		"vllm: tools":             {llmtest.Refuse(400, `{"message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"}`), text},
		"deepseek: tools":         {refusal(400, "this model does not support Function Calling"), text},
		"default: tool use":       {refusal(404, "No endpoints found that support tool use."), text},
		"default: tools field":    {refusal(400, "Unrecognized request argument supplied: tools"), text},
	} {
		simulate(t, name, func(t *testing.T, n *network) {
			config := n.host("a", c.refusal, llmtest.Say(`<tool_call>{"name":"stop","arguments":{}}</tool_call>`))
			config.Profile, _, _ = strings.Cut(name, ":")
			g := client(t, config)
			for i := range 2 {
				if reply, err := g.Chat(t.Context(), offer(t, hello...)); err != nil || callsOf(reply) != "stop{}" {
					t.Fatalf("got %v, %v", reply, err)
				}
				wantBody(t, n.bodies[i+1], c.then...)
			}
			n.want(t, "a a a", 0, 0)
		})
	}
	simulate(t, "nothing, if the change does not help", func(t *testing.T, n *network) {
		refuse := refusal(400, "bad temperature")
		g := open(n.host("a", refuse, refuse, ok))
		wantFault(t, ask(t.Context(), g), fault.ModelFailed, "bad temperature")
		must(t, ask(t.Context(), g))
		wantBody(t, n.bodies[2], "temperature")
	})
}

func TestCachedTokens(t *testing.T) {
	for usage, want := range map[string]int{
		`"prompt_cache_hit_tokens":6`:                 6,
		`"cached_tokens":6`:                           6,
		`"prompt_tokens_details":{"cached_tokens":6}`: 6,
		`"prompt_tokens_details":null`:                0,
		`"cached_tokens":99`:                          9,
		`"cached_tokens":-1`:                          0,
	} {
		server := llmtest.New(t, llmtest.Stream(piece, llmtest.Finish("stop"), `{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":1,`+usage+`}}`))
		var got llm.Usage
		if got.Count(generate(t, client(t, server.Config()), hello)); got != (llm.Usage{Calls: 1, PromptTokens: 9, CompletionTokens: 1, CachedTokens: want}) {
			t.Errorf("%s: got %+v", usage, got)
		}
	}
}

func TestReasoningStaysWithItsProvider(t *testing.T) {
	for profile, want := range map[string]string{"deepseek": `"reasoning_content":""`, "moonshot": `"reasoning_content":""`, "default": "!reasoning"} {
		simulate(t, profile, func(t *testing.T, n *network) {
			reply := generate(t, open(n.host("a", llmtest.Stream(llmtest.Delta(`{"reasoning":"private"}`), piece, llmtest.Finish("stop")))), hello)
			other := n.host("b", ok)
			other.Profile = profile
			generate(t, open(other), []*schema.Message{hello[0], reply, hello[0]})
			wantBody(t, n.bodies[1], want, "!private")
		})
	}
}

func TestACallInReasoningOrACutReplyIsNoCall(t *testing.T) {
	call := fmt.Sprintf("%q", `{"name":"stop"}`)
	for _, chunks := range [][]string{
		{llmtest.Delta(`{"reasoning_content":` + call + `}`), llmtest.Finish("stop")},
		{llmtest.Delta(`{"reasoning_content":"","content":"<think>"}`), llmtest.Delta(`{"content":` + call + `}`), llmtest.Finish("stop")},
		{llmtest.Delta(`{"content":` + call + `}`), llmtest.Finish("length")},
		{llmtest.Delta(`{"content":` + call + `}`)},
	} {
		if reply, err := client(t, llmtest.New(t, llmtest.Stream(chunks...)).Config()).Chat(t.Context(), offer(t, hello...)); err == nil && reply.ToolCalls != nil {
			t.Errorf("%v: got %v", chunks, reply)
		}
	}
}

func TestOllamaIsSentNothingThatItWouldDrop(t *testing.T) {
	simulate(t, "", func(t *testing.T, n *network) {
		long, small := llm.Call{Messages: []*schema.Message{schema.UserMessage(strings.Repeat("问", 4000))}}, n.host("a", ok)
		small.Profile = "ollama"
		_, err := open(small).Chat(t.Context(), long)
		wantFault(t, err, fault.ModelFailed, "the model has 4096; give the server more (in Ollama, OLLAMA_CONTEXT_LENGTH) and set providers.a.context")
		_, err = open(small, n.host("b", ok)).Chat(t.Context(), long)
		must(t, err)
		small.Context = 8192
		_, err = open(small).Chat(t.Context(), long)
		must(t, err)
		n.want(t, "b a", 0, 0)
	})
}
