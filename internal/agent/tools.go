package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"wenshu/internal/fault"
	"wenshu/internal/trace"
)

const maxArguments = 16 << 10 // bytes

var declared = sync.OnceValue(func() (tools []*schema.ToolInfo) {
	var list []struct {
		Name, Description string
		Parameters        *jsonschema.Schema
	}
	data, _ := promptFiles.ReadFile("prompts/tools.json")
	if err := json.Unmarshal(data, &list); err != nil {
		panic(err) // the file is embedded
	}
	for _, t := range list {
		tools = append(tools, &schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(t.Parameters)})
	}
	return tools
})

func toolsNamed(names ...string) []*schema.ToolInfo {
	return slices.DeleteFunc(slices.Clone(declared()), func(t *schema.ToolInfo) bool { return !slices.Contains(names, t.Name) })
}

// tools returns the writer's tools. It is offered SQL only once it has seen tables, and more of those only while some are left.
func (s *state) tools() []*schema.ToolInfo {
	names := []string{"clarify", "decline"}
	if s.hasMetrics() {
		names = append(names, "query_metrics")
	}
	if s.shown {
		names = append(names, "run_sql")
	}
	if !s.shown || s.excerpt.Stable == "" {
		names = append(names, "load_skill")
	}
	return toolsNamed(names...)
}

// expected returns the tools that can mend the last reply, or nil for any. A small model that is
// told of an error in its SQL would otherwise ask the user how to write it.
func (s *state) expected() []string {
	if s.objections == nil || s.hasMetrics() && s.objected("sql", "reviewer") == nil {
		return nil
	}
	return []string{"query_metrics", "run_sql", "load_skill", "decline"}
}

// judge runs the tool that the model called. Several calls are as none: the answer to one would be half an answer.
func (s *state) judge(ctx context.Context) (err error) {
	end := trace.Step(ctx, "check")
	s.objections, s.found, s.outcome = []objection{{Kind: "text"}}, "", Outcome{}
	if calls := s.reply().ToolCalls; len(calls) == 1 {
		s.objections, err = s.call(ctx, calls[0].Function)
	}
	if s.objections != nil {
		s.refusals++
	}
	end(map[string]any{"objections": s.objections})
	return err
}

// call runs a tool. It returns the objections to the call, or else leaves its result in s.
func (s *state) call(ctx context.Context, f schema.FunctionCall) ([]objection, error) {
	switch f.Name {
	case "query_metrics":
		return with(ctx, f, s.queryMetrics)
	case "run_sql":
		return with(ctx, f, s.runSQL)
	case "load_skill":
		return with(ctx, f, s.loadSkill)
	case "clarify":
		return with(ctx, f, s.clarify)
	case "decline":
		return with(ctx, f, s.decline)
	}
	return []objection{{Kind: "tool"}}, nil
}

func with[Arguments any](ctx context.Context, f schema.FunctionCall, tool func(context.Context, *Arguments) ([]objection, error)) ([]objection, error) {
	var arguments Arguments
	if objections := decode(f.Arguments, &arguments); objections != nil {
		return objections, nil
	}
	return tool(ctx, &arguments)
}

// decode refuses an unknown field, which would be a condition silently dropped.
func decode(arguments string, into any) []objection {
	if len(arguments) > maxArguments || !json.Valid([]byte(arguments)) {
		return []objection{{Kind: "json"}}
	}
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return []objection{{Kind: "invalid", Detail: err.Error()}}
	}
	return nil
}

func (s *state) queryMetrics(_ context.Context, c *call) (objections []objection, _ error) {
	if s.outcome.Plan, s.outcome.Notes, objections = s.question.judge(c); objections == nil {
		s.outcome.Recipe = s.recipe("query_metrics", c, c.Words, "")
	}
	return objections, nil
}

// loadSkill finds the tables that the question may need and, unless those are all, a skill or a table by name.
func (s *state) loadSkill(ctx context.Context, c *struct{ Name string }) ([]objection, error) {
	var p page
	if err := s.showTables(ctx, &p); err != nil {
		return nil, err
	}
	found, err := render("loaded.tmpl", p)
	if err != nil {
		return nil, err
	}
	if c.Name != "" && s.lookups < maxLookups && !s.repeats() && (found == "" || s.excerpt.Stable == "") {
		library, err := s.Library(ctx)
		if err != nil {
			return nil, err
		}
		loaded, err := library.Load(c.Name, schemaBudget)
		if err != nil && found == "" {
			return []objection{{Kind: "invalid", Detail: fault.From(err).Error()}}, nil
		}
		found, s.loaded = strings.TrimSpace(found+"\n"+loaded), s.loaded+loaded+"\n"
	}
	if found == "" {
		return []objection{{Kind: "loaded"}}, nil
	}
	s.found = found
	s.lookups++
	return nil, nil
}
