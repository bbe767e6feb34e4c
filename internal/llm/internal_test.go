package llm

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
)

func TestProfilesAreRecognised(t *testing.T) {
	for address, want := range map[string]string{
		"https://api.deepseek.com":                          "deepseek",
		"https://dashscope.aliyuncs.com/compatible-mode/v1": "qwen",
		"https://api.z.ai/api/paas/v4":                      "glm",
		"https://open.bigmodel.cn/api/paas/v4":              "glm",
		"https://api.moonshot.cn/v1":                        "moonshot",
		"https://API.OpenAI.com:443/v1":                     "openai",
		"http://[::1]:11434/v1":                             "ollama",
		"https://xyz.ai/v1":                                 "default",
		"https://api.openai.com.example/v1":                 "default",
	} {
		endpoint, _ := url.Parse(address)
		if p, known := profileOf("", endpoint); p.name != want || !known {
			t.Errorf("%s: got %s", address, p.name)
		}
		if p, _ := profileOf("vLLM", endpoint); p.name != "vllm" {
			t.Errorf("%s: a name gave way to %s", address, p.name)
		}
	}
}

// FuzzWrittenCalls checks that any text is read to its end, and that a call is found whatever its arguments hold.
func FuzzWrittenCalls(f *testing.F) {
	for _, seed := range []string{`{"name":"f","arguments":{}}`, `f({"a":"{"})`, `{{{`, `{x} {"function":{"name":"f"}}`, `{"name":"f","arguments":null}`} {
		f.Add(seed)
	}
	tools := []tool{{name: "f"}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range writtenCalls(text, tools) {
			if call.Function.Name == "" || call.ID == "" {
				t.Errorf("got %+v", call)
			}
		}
		arguments, _ := json.Marshal(map[string]string{"a": text})
		calls := writtenCalls(`<tool_call>{"name":"f","arguments":`+string(arguments)+`}</tool_call>`, tools)
		if len(calls) != 1 || calls[0].Function.Arguments != string(arguments) {
			t.Errorf("%s: got %+v", arguments, calls)
		}
	})
}

func BenchmarkWrittenCallsOfBraces(b *testing.B) {
	text := strings.Repeat("{", maxReply)
	for b.Loop() {
		writtenCalls(text, nil)
	}
}
