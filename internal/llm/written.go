package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cloudwego/eino/schema"
)

// writtenCalls returns the calls that a model wrote as text. Whatever wraps them (a fence,
// <tool_call>, a list) is passed over. If one is broken there are none, for the rest
// would be half of what the model meant.
func writtenCalls(text string, tools []tool) (calls []schema.ToolCall) {
	offered := func(name string) bool {
		return slices.ContainsFunc(tools, func(t tool) bool { return t.name == name })
	}
	for {
		before, _, found := strings.Cut(text, "{")
		if !found {
			break
		}
		text = text[len(before):]
		var lead string
		if match := leadingName.FindStringSubmatch(before); match != nil && offered(match[1]) {
			lead = match[1]
		}
		var object json.RawMessage
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&object); err != nil {
			syntax, ok := errors.AsType[*json.SyntaxError](err)
			if !ok || lead != "" || opensObject.MatchString(text) {
				return nil
			}
			text = text[max(syntax.Offset-1, 1):] // a brace in prose
			continue
		}
		text = text[len(object):]
		if function, ok := asCall(object); ok && (lead == "" || offered(function.Name)) {
			calls = append(calls, schema.ToolCall{Function: function})
		} else if lead != "" {
			calls = append(calls, schema.ToolCall{Function: schema.FunctionCall{Name: lead, Arguments: string(object)}})
		}
	}
	if !slices.ContainsFunc(calls, func(call schema.ToolCall) bool { return offered(call.Function.Name) }) {
		return nil
	}
	for i := range calls {
		calls[i].Index, calls[i].ID, calls[i].Type = &i, fmt.Sprint("call_", i), "function"
	}
	return calls
}

var (
	// leadingName finds the name in name({...}), <function=name>{...}, name[ARGS]{...} and the like.
	leadingName = regexp.MustCompile(`(\w+)(?:\[ARGS\]|\s*` + "```" + `json)?[\s(>:]*$`)
	opensObject = regexp.MustCompile(`^\{\s*["']`)
)

// asCall reads {"name": ..., "arguments": ...} in the spellings that models are trained on.
func asCall(object json.RawMessage) (call schema.FunctionCall, ok bool) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil {
		return call, false
	}
	take := func(keys ...string) (value json.RawMessage) {
		if i := slices.IndexFunc(keys, func(key string) bool { return fields[key] != nil }); i >= 0 {
			value = fields[keys[i]]
			delete(fields, keys[i])
		}
		return value
	}
	delete(fields, "type")
	delete(fields, "id")
	name, arguments := take("name", "tool", "function", "tool_call"), take("arguments", "parameters", "args")
	if len(fields) > 0 { // perhaps a condition, which must not be dropped
		return call, false
	}
	if json.Unmarshal(name, &call.Name) != nil {
		if arguments != nil {
			return call, false
		}
		return asCall(name)
	}
	if call.Arguments = "{}"; arguments != nil && json.Unmarshal(arguments, &call.Arguments) != nil {
		call.Arguments = string(arguments)
	}
	return call, call.Name != ""
}
