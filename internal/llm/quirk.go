package llm

import (
	"net/http"
	"regexp"
)

// quirks is a set of things that an endpoint has turned out not to accept. They differ from
// model to model and change with releases, so they are learnt from refusals, not listed in profiles.
type quirks uint32

const (
	noToolsWhileThinking quirks = 1 << iota
	noThinkingSwitch
	noTemperature
	noStreamOptions
	noTools
)

// complaints are in the order that they are tried, for one refusal may fit several.
var complaints = []struct {
	quirk   quirks
	pattern string
}{
	{noToolsWhileThinking, `tools with reasoning_effort`},
	{noThinkingSwitch, `reasoning_effort|think value|support thinking|chat_template_kwargs`},
	{noTemperature, `temperature`},
	{noStreamOptions, `stream_options`},
	{noTools, `(not|n't|no endpoints found that) support\w* (tool|function)|(tool|function)[\w "'\\]{0,24} (not supported|unsupported|not enabled)|` +
		`--jinja|--enable-auto-tool-choice|(unknown|unsupported|unrecognized)[\w :"'\\]{0,32}\btools\b|不支持.{0,8}(工具|函数|tool|function)`},
}

// learn returns q and the quirk that a refusal shows, if it shows one.
func (q quirks) learn(r *refusal) quirks {
	if r.status == http.StatusTooManyRequests || r.status == http.StatusOK {
		return q
	}
	for _, c := range complaints {
		if q&c.quirk == 0 && regexp.MustCompile("(?i)"+c.pattern).MatchString(r.message()) {
			return q | c.quirk
		}
	}
	return q
}
