package llm_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
)

func offer(t testing.TB, messages ...*schema.Message) llm.Call {
	t.Helper()
	var arguments jsonschema.Schema
	if err := json.Unmarshal([]byte(`{"type":"object","required":["z"],"properties":{
		"z":{"type":"string","description":"first"},
		"ops":{"type":"array","items":{"enum":["<",1]}},
		"a":{"type":"array","items":{"type":"object","properties":{"n":{"type":["integer","null"]}}}}}}`), &arguments); err != nil {
		t.Fatal(err)
	}
	return llm.Call{Messages: messages, Tools: []*schema.ToolInfo{
		{Name: "find", Desc: "Finds.", ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&arguments)}, {Name: "stop"},
	}}
}

func callsOf(m *schema.Message) string {
	var calls []string
	for _, call := range m.ToolCalls {
		calls = append(calls, call.Function.Name+call.Function.Arguments)
	}
	return strings.Join(calls, " ")
}

func TestSchemaMode(t *testing.T) {
	server := llmtest.New(t, llmtest.Say(`{"name": "find", "arguments": {"z": "x"}}`), llmtest.Say("plain"), llmtest.Say("plain"))
	config := server.Config()
	config.Profile, config.Tools = "llama.cpp", llm.Schema
	c, call := client(t, config), offer(t, schema.SystemMessage("Rules."), hello[0])
	reply, err := c.Chat(t.Context(), call)
	if err != nil || callsOf(reply) != `find{"z": "x"}` || reply.Content != "" {
		t.Fatalf("got %v, %v", reply, err)
	}
	call.Messages = append(call.Messages, reply, schema.ToolMessage("no", reply.ToolCalls[0].ID), schema.UserMessage("again"))
	for _, call := range []llm.Call{call, {Messages: hello}} {
		if _, err := c.Chat(t.Context(), call); err != nil {
			t.Fatal(err)
		}
	}

	request := server.Requests()[1]
	const want = `[{system Reply with one tool call, as JSON: {"name": tool, "arguments": {...}}
// Finds.
find({z: string /* first */, ops?: ("<"|1)[], a?: {n?: integer|null}[]})
stop({})

Rules.} {user hello} {assistant {"name": "find", "arguments": {"z": "x"}}} {user Result: no

again}]`
	if got := fmt.Sprint(request.Messages); got != want {
		t.Errorf("messages: %s", got)
	}
	body := fields(t, request)
	format := string(body["response_format"])
	if body["tools"] != nil || !strings.Contains(string(body["chat_template_kwargs"]), `"enable_thinking":false`) ||
		!strings.Contains(format, `"schema":{"oneOf":[{"type":"object","properties":{"name":{"const":"find"},"arguments":`) ||
		strings.Index(format, `"z":`) > strings.Index(format, `"a":`) {
		t.Errorf("request: %s", request.Body)
	}
	if plain := server.Requests()[2]; fields(t, plain)["response_format"] != nil || len(plain.Messages) != 1 {
		t.Errorf("with no tools: %s", plain.Body)
	}
}

func TestCallsInText(t *testing.T) {
	const call, found = `{"name":"find","arguments":{"z":"}"}}`, `find{"z":"}"}`
	for text, want := range map[string]string{
		call: found,
		"Sure {thing}:\n```json\n" + call + "\n```":                         found,
		"<tool_call>\n" + call + "\n</tool_call>":                           found,
		"<|tool_call|>[" + call + "]":                                       found,
		`{"tool_call":` + call + `}`:                                        found,
		`{"type":"function","function":` + call + `}`:                       found,
		`<|python_tag|>{"name":"find","parameters":{"z":"}"}}`:              found,
		`{"name":"find","arguments":"{\"z\":\"}\"}"}`:                       found,
		`find({"z":"}"})`:                                                   found,
		`<function=find>{"z":"}"}</function>`:                               found,
		`[TOOL_CALLS]find[ARGS]{"z":"}"}`:                                   found,
		"<｜tool▁sep｜>find\n```json\n" + `{"z":"}"}` + "\n```":               found,
		`find({"name":"x"})`:                                                `find{"name":"x"}`,
		`{"name":"stop"}`:                                                   "stop{}",
		call + `{"name":"other","arguments":{}}`:                            found + " other{}",
		`<think>{"name":"stop"}</think>` + call:                             found,
		`{"name":"stop"}? No.</think>` + call:                               found,
		"<think>" + call + "</think>No.":                                    "",
		"Hm. <think>" + call:                                                "",
		"[THINK]" + call + "[/THINK]":                                       "",
		call[:len(call)-1]:                                                  "",
		call + `{"name":"find","arguments":{z}}`:                            "",
		`{"name":"find","arguments":{"z":"x"},"where":1}`:                   "",
		`{"name":"other","arguments":{}}`:                                   "",
		`{"name":"find","arguments":{"z":1,,"y":{"name":"stop","args":{}}}`: "",
	} {
		for _, mode := range []llm.ToolMode{llm.Native, llm.Text} {
			config := llmtest.New(t, llmtest.Say(text)).Config()
			config.Tools = mode
			if reply, err := client(t, config).Chat(t.Context(), offer(t, hello...)); err != nil || callsOf(reply) != want {
				t.Errorf("%s, %s: got %v, %v", mode, text, reply, err)
			}
		}
	}
}

func TestExpectedToolsChangeOnlyTheConstraint(t *testing.T) {
	stops := llmtest.Say(`{"name": "stop", "arguments": {}}`)
	server := llmtest.New(t, stops, stops)
	config := server.Config()
	config.Profile, config.Tools = "llama.cpp", llm.Schema
	c, call := client(t, config), offer(t, hello[0])
	for _, call.Expected = range [][]string{nil, {"stop"}} {
		if _, err := c.Chat(t.Context(), call); err != nil {
			t.Fatal(err)
		}
	}
	free, narrowed := server.Requests()[0], server.Requests()[1]
	format := string(fields(t, narrowed)["response_format"])
	if fmt.Sprint(free.Messages) != fmt.Sprint(narrowed.Messages) || strings.Contains(format, `"find"`) || !strings.Contains(format, `"stop"`) {
		t.Error(narrowed.Body)
	}
}
