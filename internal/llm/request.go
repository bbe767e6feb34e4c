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
		Model: c.config.Model, Tools: c.tools,
		StreamOptions: openai.ChatCompletionStreamOptionsParam{IncludeUsage: openai.Bool(true)},
	}
	if !ownTemperature {
		params.Temperature = openai.Float(0)
	}
	for _, m := range messages {
		params.Messages = append(params.Messages, messageParam(m))
	}
	var options []option.RequestOption
	for _, field := range slices.Sorted(maps.Keys(c.config.ExtraBody)) {
		if value := c.config.ExtraBody[field]; value == nil {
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

func toolParams(tools []*schema.ToolInfo) ([]openai.ChatCompletionToolUnionParam, error) {
	var params []openai.ChatCompletionToolUnionParam
	for _, tool := range tools {
		arguments, err := tool.ToJSONSchema()
		if err != nil {
			return nil, err
		}
		function := openai.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Desc)}
		if arguments != nil {
			// Not the Parameters map, which would lose the order of the properties. A server
			// that constrains its output makes the model write them in that order.
			function.SetExtraFields(map[string]any{"parameters": arguments})
		}
		params = append(params, openai.ChatCompletionFunctionTool(function))
	}
	return params, nil
}
