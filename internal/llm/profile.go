package llm

import (
	"net/url"
	"slices"
	"strings"
)

type fields = map[string]any

// profile is what is particular to one kind of endpoint. The zero value suits any other.
type profile struct {
	name  string
	hosts []string // domains, or :port, that it is recognised by

	body              fields // added to every request; nil removes a field
	thinkOn, thinkOff fields // the thinking switch
	local             bool   // runs on the user's own hardware, where thinking and reading a prompt are slow

	constrains bool // has JSON-schema output
	objectRoot bool // and takes no choice at the root of the schema
}

var profiles = []profile{
	{name: "default", constrains: true},
	{
		name: "deepseek", hosts: []string{"deepseek.com"},
		thinkOn: fields{"thinking": fields{"type": "enabled"}}, thinkOff: fields{"thinking": fields{"type": "disabled"}},
	},
	{
		name: "qwen", hosts: []string{"aliyuncs.com"},
		thinkOn: fields{"enable_thinking": true}, thinkOff: fields{"enable_thinking": false},
	},
	{
		name: "glm", hosts: []string{"z.ai", "bigmodel.cn"},
		thinkOn: fields{"thinking": fields{"type": "enabled"}}, thinkOff: fields{"thinking": fields{"type": "disabled"}},
	},
	{
		name: "moonshot", hosts: []string{"moonshot.ai", "moonshot.cn"}, body: fields{"temperature": nil},
		thinkOn: fields{"thinking": fields{"type": "enabled"}}, thinkOff: fields{"thinking": fields{"type": "disabled"}},
	},
	{
		name: "openai", hosts: []string{"openai.com"}, constrains: true, objectRoot: true,
		thinkOn: fields{"reasoning_effort": "medium"}, thinkOff: fields{"reasoning_effort": "none"},
	},
	{
		name: "vllm", local: true, constrains: true,
		thinkOn:  fields{"chat_template_kwargs": fields{"enable_thinking": true, "thinking": true}},
		thinkOff: fields{"chat_template_kwargs": fields{"enable_thinking": false, "thinking": false}},
	},
	{
		name: "ollama", hosts: []string{":11434"}, local: true, constrains: true,
		thinkOn: fields{"reasoning_effort": "medium"}, thinkOff: fields{"reasoning_effort": "none"},
	},
	{
		name: "llama.cpp", local: true, constrains: true,
		thinkOn:  fields{"chat_template_kwargs": fields{"enable_thinking": true, "thinking": true}},
		thinkOff: fields{"chat_template_kwargs": fields{"enable_thinking": false, "thinking": false}},
	},
}

// profileOf returns the named profile, or with no name the one that the address suggests.
func profileOf(name string, endpoint *url.URL) (profile, bool) {
	serves := func(host string) bool {
		return host == ":"+endpoint.Port() || strings.HasSuffix("."+strings.ToLower(endpoint.Hostname()), "."+host)
	}
	i := slices.IndexFunc(profiles, func(p profile) bool {
		return p.name == strings.ToLower(name) || name == "" && slices.ContainsFunc(p.hosts, serves)
	})
	return profiles[max(i, 0)], i >= 0 || name == ""
}

func profileNames() (names []string) {
	for _, p := range profiles {
		names = append(names, p.name)
	}
	return names
}
