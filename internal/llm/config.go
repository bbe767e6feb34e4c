package llm

import (
	"encoding/json"
	"net/url"
	"strings"
	"time"
	"unicode"

	"wenshu/internal/fault"
)

const defaultTimeout = time.Minute

// Config is the model block of wenshu.yaml.
type Config struct {
	BaseURL   string         `yaml:"base_url,omitempty" json:"base_url,omitempty" jsonschema:"URL of an OpenAI-compatible API, up to but not including /chat/completions. Most end in /v1"`
	APIKey    string         `yaml:"api_key,omitempty" json:"api_key,omitempty" jsonschema:"API key, as ${NAME} of an environment variable. A local server may need none"`
	Model     string         `yaml:"model,omitempty" json:"model,omitempty" jsonschema:"Name of the model"`
	Profile   string         `yaml:"profile,omitempty" json:"profile,omitempty" jsonschema:"deepseek, qwen, glm, moonshot, openai, vllm, ollama, llama.cpp or default. Default: recognised from base_url"`
	Tools     ToolMode       `yaml:"tools,omitempty" json:"tools,omitempty" jsonschema:"How the model calls tools: native (the default), text, or schema, in which the server constrains the reply"`
	Thinking  *bool          `yaml:"thinking,omitempty" json:"thinking,omitempty" jsonschema:"Whether the model reasons first. Default: false for vllm, ollama and llama.cpp; else as the provider likes"`
	Timeout   time.Duration  `yaml:"timeout,omitempty" json:"timeout,omitempty" jsonschema:"Longest wait for one whole reply, such as 90s or 3m. Default: 60s"`
	ExtraBody map[string]any `yaml:"extra_body,omitempty" json:"extra_body,omitempty" jsonschema:"Fields added to every request, such as a provider's thinking switch. A null removes a field"`
}

// check returns the endpoint. Its errors quote nothing that could be a secret.
func (c Config) check() (*url.URL, error) {
	bad := func(en, zh string, args ...any) (*url.URL, error) {
		return nil, fault.New(fault.BadProject, en, zh, args...)
	}
	endpoint, err := url.Parse(c.BaseURL)
	switch {
	case err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https":
		return bad("set model.base_url (LLM_BASE_URL) to an http:// or https:// URL, such as http://127.0.0.1:8080/v1",
			"请把 model.base_url（LLM_BASE_URL）设为 http:// 或 https:// 开头的地址，如 http://127.0.0.1:8080/v1")
	case endpoint.User != nil || endpoint.RawQuery != "":
		return bad("model.base_url (LLM_BASE_URL) takes no user, password or query; put the key in model.api_key (LLM_API_KEY)",
			"model.base_url（LLM_BASE_URL）不能带用户名、密码或查询参数；密钥请写在 model.api_key（LLM_API_KEY）")
	case strings.HasSuffix(strings.TrimRight(endpoint.Path, "/"), "/chat/completions"):
		return bad("remove /chat/completions from the end of model.base_url (LLM_BASE_URL)", "请去掉 model.base_url（LLM_BASE_URL）末尾的 /chat/completions")
	case c.Model == "":
		return bad("set model.model (LLM_DEFAULT_MODEL) to the name of a model", "请在 model.model（LLM_DEFAULT_MODEL）中填写模型名称")
	case c.Timeout < 0:
		return bad("model.timeout must be positive, such as 90s", "model.timeout 须是正数，如 90s")
	case strings.ContainsFunc(c.APIKey, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }):
		return bad("model.api_key (LLM_API_KEY) holds a space or a character that no key has; copy it again",
			"model.api_key（LLM_API_KEY）含有空格或密钥中不会出现的字符，请重新复制")
	}
	switch p, known := profileOf(c.Profile, endpoint); {
	case !known:
		return bad("model.profile must be one of %s", "model.profile 须是 %s 之一", strings.Join(profileNames(), ", "))
	case c.Tools != "" && c.Tools != Native && c.Tools != Text && c.Tools != Schema:
		return bad("model.tools must be native, text or schema", "model.tools 须是 native、text 或 schema")
	case c.Tools == Schema && !p.constrains:
		return bad("%s cannot constrain a reply; set model.tools to native or text", "%s 不支持约束输出；请把 model.tools 设为 native 或 text", p.name)
	}
	for _, field := range []string{"model", "messages", "tools", "stream"} {
		if _, set := c.ExtraBody[field]; set {
			return bad("remove %s from model.extra_body: wenshu sets it", "请从 model.extra_body 中删去 %s：该字段由 wenshu 设置", field)
		}
	}
	if _, err := json.Marshal(c.ExtraBody); err != nil {
		return bad("model.extra_body cannot be written as JSON; quote its keys", "model.extra_body 无法写成 JSON，请给键加上引号")
	}
	return endpoint, nil
}
