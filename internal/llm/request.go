package llm

import (
	"maps"
	"slices"

	"github.com/cloudwego/eino/schema"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// request is a call in the form that one provider takes.
type request struct {
	messages []*schema.Message
	tools    []tool // those offered through the API
	body     fields
}

func (p *provider) request(messages []*schema.Message, tools []tool, q quirks) request {
	r := request{messages, tools, fields{"temperature": 0, "stream_options": fields{"include_usage": true}}}
	maps.Copy(r.body, p.profile.body)
	switch {
	case p.Thinking != nil && *p.Thinking:
		maps.Copy(r.body, p.profile.thinkOn)
	case p.Thinking != nil || p.profile.local && q&noThinkingSwitch == 0:
		maps.Copy(r.body, p.profile.thinkOff)
	}
	if q&noToolsWhileThinking != 0 {
		maps.Copy(r.body, noEffort)
	}
	if q&noTemperature != 0 {
		delete(r.body, "temperature")
	}
	if q&noStreamOptions != 0 {
		delete(r.body, "stream_options")
	}
	if p.Tools != Native || q&noTools != 0 {
		r.messages, r.tools = plainTurns(messages, tools), nil
	}
	if p.Tools == Schema && tools != nil {
		r.body["response_format"] = callFormat(tools, p.profile.objectRoot)
	}
	maps.Copy(r.body, p.ExtraBody)
	return r
}

func (p *provider) params(r request) (params openai.ChatCompletionNewParams, options []option.RequestOption) {
	params.Model, params.Tools = p.Model, toolParams(r.tools)
	for _, m := range r.messages {
		params.Messages = append(params.Messages, p.messageParam(m))
	}
	for _, field := range slices.Sorted(maps.Keys(r.body)) {
		if value := r.body[field]; value != nil {
			options = append(options, option.WithJSONSet(field, value))
		}
	}
	return params, options
}

func (p *provider) messageParam(m *schema.Message) openai.ChatCompletionMessageParamUnion {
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
	// Others refuse a field that they do not know, so each is sent only its own.
	if field, ok := m.Extra[reasoningField].(string); ok && m.Extra[reasoningOf] == p.Name {
		param.OfAssistant.SetExtraFields(fields{field: m.ReasoningContent})
	} else if p.profile.needsReasoning {
		param.OfAssistant.SetExtraFields(fields{"reasoning_content": ""})
	}
	return param
}

func toolParams(tools []tool) (params []openai.ChatCompletionToolUnionParam) {
	for _, t := range tools {
		function := openai.FunctionDefinitionParam{Name: t.name, Description: openai.String(t.description)}
		// Not the Parameters map, which would lose the order of the properties. A server
		// that constrains its output makes the model write them in that order.
		function.SetExtraFields(fields{"parameters": t.arguments})
		params = append(params, openai.ChatCompletionFunctionTool(function))
	}
	return params
}
