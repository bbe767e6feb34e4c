package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"
)

// ToolMode is how a model is offered tools. The caller sees no difference.
type ToolMode string

// The modes.
const (
	Native ToolMode = "native" // the API's own tool calling
	Text   ToolMode = "text"   // described in the prompt, and read from the reply's text
	Schema ToolMode = "schema" // as Text, and the server constrains the reply to a call
)

type tool struct {
	name, description string
	arguments         *jsonschema.Schema
	barred            bool // from a constrained reply
}

func toolsOf(infos []*schema.ToolInfo) ([]tool, error) {
	var tools []tool
	for _, info := range infos {
		arguments, err := info.ToJSONSchema()
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool{name: info.Name, description: info.Desc, arguments: cmp.Or(arguments, &jsonschema.Schema{Type: "object"})})
	}
	return tools, nil
}

const howToCall = `Reply with one tool call, as JSON: {"name": tool, "arguments": {...}}` + "\n"

// plainTurns rewrites a conversation for a model without tool calling. The tools come first,
// where they keep the prompt's prefix stable. Neighbouring turns of one role are joined,
// because many chat templates insist that roles alternate.
func plainTurns(messages []*schema.Message, tools []tool) []*schema.Message {
	var turns []*schema.Message
	if tools != nil {
		turns = append(turns, schema.SystemMessage(howToCall+signatures(tools)))
	}
	for _, m := range messages {
		turn := &schema.Message{Role: m.Role, Content: m.Content}
		if m.Role == schema.Tool {
			turn = schema.UserMessage("Result: " + m.Content)
		}
		for _, call := range m.ToolCalls {
			turn.Content = strings.TrimSpace(fmt.Sprintf("%s\n"+`{"name": %q, "arguments": %s}`, turn.Content, call.Function.Name, cmp.Or(call.Function.Arguments, "{}")))
		}
		if last := len(turns) - 1; last >= 0 && turns[last].Role == turn.Role {
			turns[last].Content += "\n\n" + turn.Content
		} else {
			turns = append(turns, turn)
		}
	}
	return turns
}

// callFormat returns the response_format that admits one call and nothing else. It is built
// as text, because a server makes the model write properties in the order of the schema.
func callFormat(tools []tool, objectRoot bool) json.RawMessage {
	const object = `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`
	var calls []string
	for _, t := range tools {
		if t.barred {
			continue
		}
		calls = append(calls, fmt.Sprintf(object, `"name":{"const":`+literal(t.name)+`},"arguments":`+literal(t.arguments), `"name","arguments"`))
	}
	choices := "[" + strings.Join(calls, ",") + "]"
	root := `{"oneOf":` + choices + `}`
	if objectRoot {
		root = fmt.Sprintf(object, `"tool_call":{"anyOf":`+choices+`}`, `"tool_call"`)
	}
	return json.RawMessage(`{"type":"json_schema","json_schema":{"name":"tool_call","schema":` + root + `}}`)
}
