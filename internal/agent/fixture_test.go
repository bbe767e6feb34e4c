package agent

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cloudwego/eino/schema"
	"go.yaml.in/yaml/v3"

	"wenshu/internal/disclose"
	"wenshu/internal/link"
	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/project"
	"wenshu/internal/skill"
)

// The linker's questions and value indexes, so that no database is needed. Free SQL is tested in package app.
const linkData = "../link/testdata/"

// fixture is a request with no question yet.
type fixture Request

func load(t testing.TB, example string) fixture {
	t.Helper()
	return loadFrom(t, "../../examples/"+example, example)
}

func loadFrom(t testing.TB, dir, example string) fixture {
	t.Helper()
	model, problems := skill.Load(dir, []string{example})
	if problems != nil {
		t.Fatal(problems.Err())
	}
	var config struct{ Calendar period.Config }
	var values link.Values
	decodeFile(t, dir+"/wenshu.yaml", &config)
	decodeFile(t, linkData+example+"_values.yaml", &values)
	calendar, err := period.NewCalendar(config.Calendar)
	if err != nil {
		t.Fatal(err)
	}
	return fixture{
		Now: time.Date(2026, 3, 18, 2, 0, 0, 0, time.UTC), Model: model, Calendar: calendar, Linker: link.New(model, calendar, values), Settings: project.AgentConfig{}.Settings(),
		Library: func(context.Context) (*disclose.Library, error) { return disclose.New(model, nil, values), nil },
	}
}

func decodeFile(t testing.TB, name string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readFile(t, name)), into); err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// request returns the request for the last of some turns, which are parted by " → ". The
// earlier ones are answered by the direct reader, or asked back if they end in "?!". A rank
// picks its dimension's first value.
func (f fixture) request(turns string) Request {
	r := Request(f)
	var last *link.Turn
	for question := range strings.SplitSeq(turns, " → ") {
		if r.Question != "" {
			e := Exchange{Question: strings.TrimSuffix(r.Question, "?!"), Query: r.Reading.Query}
			if e.Question != r.Question {
				e.Query, e.Reply = nil, "Which do you mean?"
			} else if q := e.Query; q != nil && q.Limit > 0 && len(q.By) == 1 {
				values := f.Linker.Values(f.Model.Dimension(q.By[0]))
				e.Focus = []metric.Filter{{Name: q.By[0], Op: metric.In, Values: values[:min(q.Limit, len(values))]}}
			}
			r.History, last = append(r.History, e), &link.Turn{Query: e.Query, Focus: e.Focus}
		}
		r.Question, r.Reading = question, f.Linker.Read(question, f.Now, last)
	}
	return r
}

// run has a scripted writer answer the turns.
func (f fixture) run(t *testing.T, turns string, script ...llmtest.Reply) (Outcome, []llmtest.Request, error) {
	t.Helper()
	server := llmtest.New(t, script...)
	r := served(t, f.request(turns), server)
	writer := r.Chat
	r.Chat = func(ctx context.Context, call llm.Call) (*schema.Message, error) {
		if call.Tools == nil { // the restater gets no help
			return schema.AssistantMessage("", nil), nil
		}
		return writer(ctx, call)
	}
	outcome, err := Run(t.Context(), r)
	return outcome, server.Requests(), err
}

func served(t *testing.T, r Request, server *llmtest.Server) Request {
	t.Helper()
	client, err := llm.New(server.Config())
	if err != nil {
		t.Fatal(err)
	}
	r.Chat = client.Chat
	return r
}

func queries(arguments string) llmtest.Reply { return llmtest.Call("query_metrics", arguments) }
