package llm

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

// fields are part of a request's body. A nil removes a field.
type fields = map[string]any

// profile is what is particular to one kind of endpoint.
type profile struct {
	name  string
	hosts []string // the domains, or :port, that it is recognised by

	body              fields // added to every request
	thinkOn, thinkOff fields
	local             bool // runs on the user's own hardware, so thinking is off unless it is asked for

	constrains     bool // has JSON-schema output
	objectRoot     bool // but takes no choice at the root of the schema
	needsReasoning bool // refuses an earlier reply that has no reasoning_content
	quotaIsBalance bool // insufficient_quota means a spent account, not a limit per minute

	// Defaults for the Config fields of the same names.
	context, maxConcurrent int
	timeout, stall         time.Duration
}

var (
	thinkingEnabled  = fields{"thinking": fields{"type": "enabled"}}
	thinkingDisabled = fields{"thinking": fields{"type": "disabled"}}
	someEffort       = fields{"reasoning_effort": "medium"}
	noEffort         = fields{"reasoning_effort": "none"}
	// Chat templates differ in the name of the switch, and ignore the other.
	templateThinks = fields{"chat_template_kwargs": fields{"enable_thinking": true, "thinking": true}}
	templateDirect = fields{"chat_template_kwargs": fields{"enable_thinking": false, "thinking": false}}
)

// A CPU may read a long prompt for minutes before it says anything.
const (
	localTimeout = 15 * time.Minute
	localStall   = 5 * time.Minute
)

var profiles = []profile{
	{name: "default", constrains: true},
	{name: "deepseek", hosts: []string{"deepseek.com"}, thinkOn: thinkingEnabled, thinkOff: thinkingDisabled, needsReasoning: true},
	{name: "qwen", hosts: []string{"aliyuncs.com"}, thinkOn: fields{"enable_thinking": true}, thinkOff: fields{"enable_thinking": false}},
	{name: "glm", hosts: []string{"z.ai", "bigmodel.cn"}, thinkOn: thinkingEnabled, thinkOff: thinkingDisabled},
	{
		name: "moonshot", hosts: []string{"moonshot.ai", "moonshot.cn"}, thinkOn: thinkingEnabled, thinkOff: thinkingDisabled,
		body: fields{"temperature": nil}, needsReasoning: true,
	},
	{
		name: "openai", hosts: []string{"openai.com"}, thinkOn: someEffort, thinkOff: noEffort,
		constrains: true, objectRoot: true, quotaIsBalance: true, stall: 2 * time.Minute, // it reasons in silence
	},
	{
		name: "vllm", thinkOn: templateThinks, thinkOff: templateDirect,
		local: true, constrains: true, timeout: localTimeout, stall: localStall,
	},
	{
		name: "ollama", hosts: []string{":11434"}, thinkOn: someEffort, thinkOff: noEffort,
		local: true, constrains: true, timeout: localTimeout, stall: localStall, maxConcurrent: 4,
		context: 4096, // past which it drops messages and says nothing
	},
	{
		name: "llama.cpp", thinkOn: templateThinks, thinkOff: templateDirect,
		local: true, constrains: true, timeout: localTimeout, stall: localStall, maxConcurrent: 4,
	},
}

// profileOf returns the named profile, or with no name the one that the address suggests.
func profileOf(name string, endpoint *url.URL) (p profile, known bool) {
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
