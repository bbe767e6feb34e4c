package llm

import (
	"maps"
	"slices"

	"github.com/cloudwego/eino/schema"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func (c *Client) request(messages []*schema.Message, ownTemperature bool) (openai.ChatCompletionNewParams, []option.RequestOption) {
	params := openai.ChatCompletionNewParams{
		Model: c.config.Model, StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	if !ownTemperature {
		params.Temperature = openai.Float(0)
	}
	body := fields{}
	maps.Copy(body, c.profile.body)
	if thinking := c.config.Thinking; thinking != nil && *thinking {
		maps.Copy(body, c.profile.thinkOn)
	} else if thinking != nil || c.profile.local {
		maps.Copy(body, c.profile.thinkOff)
	}
	if c.config.Tools == Text || c.config.Tools == Schema {
		messages = plainTurns(messages, c.tools)
	} else {
		params.Tools = toolParams(c.tools)
	}
	if c.config.Tools == Schema && c.tools != nil {
		body["response_format"] = callFormat(c.tools, c.profile.objectRoot)
	}
	maps.Copy(body, c.config.ExtraBody)
	for _, m := range messages {
		params.Messages = append(params.Messages, messageParam(m))
	}
	var options []option.RequestOption
	for _, field := range slices.Sorted(maps.Keys(body)) {
		if value := body[field]; value == nil {
			options = append(options, option.WithJSONDel(field))
		} else {
			options = append(options, option.WithJSONSet(field, value))
		}
	}
	return params, options
}

func messageParam(m *schema.Message) openai.ChatCompletionMessageParamUnion {
	switch m.Role {
	case schema.System:
		return openai.SystemMessage(m.Content)
	case schema.User:
		return openai.UserMessage(m.Content)
	case schema.Tool:
		return openai.ToolMessage(m.Content, m.ToolCallID)
	}
	param := openai.AssistantMessage(m.Content)
	for _, call := range m.ToolCalls {
		param.OfAssistant.ToolCalls = append(param.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       call.ID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Function.Name, Arguments: call.Function.Arguments},
			},
		})
	}
	// Some providers refuse a tool result unless the reasoning before it comes back, even if it was empty.
	if field, ok := m.Extra[reasoningField].(string); ok {
		param.OfAssistant.SetExtraFields(map[string]any{field: m.ReasoningContent})
	}
	return param
}

func toolParams(tools []tool) (params []openai.ChatCompletionToolUnionParam) {
	for _, t := range tools {
		function := openai.FunctionDefinitionParam{Name: t.name, Description: openai.String(t.description)}
		// Not the Parameters map, which would lose the order of the properties. A server
		// that constrains its output makes the model write them in that order.
		function.SetExtraFields(map[string]any{"parameters": t.arguments})
		params = append(params, openai.ChatCompletionFunctionTool(function))
	}
	return params
}
