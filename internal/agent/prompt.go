package agent

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"wenshu/internal/metric"
)

// The limits of a prompt.
const (
	maxHistory    = 4   // turns
	maxEarlier    = 300 // characters of an earlier question or reply
	maxQuery      = 800 // characters of an earlier query or focus
	maxHints      = 12
	maxHint       = 160 // characters
	maxObjections = 6
)

//go:embed prompts
var promptFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).ParseFS(promptFiles, "prompts/*.tmpl"))
})

func render(name string, data any) (string, error) {
	var text strings.Builder
	err := templates().ExecuteTemplate(&text, name, data)
	return strings.TrimSpace(text.String()), err
}

func tools() ([]*schema.ToolInfo, error) {
	var declared []struct {
		Name, Description string
		Parameters        *jsonschema.Schema
	}
	data, _ := promptFiles.ReadFile("prompts/tools.json") // it is embedded
	err := json.Unmarshal(data, &declared)
	var tools []*schema.ToolInfo
	for _, t := range declared {
		tools = append(tools, &schema.ToolInfo{Name: t.Name, Desc: t.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(t.Parameters)})
	}
	return tools, err
}

// prompt returns the opening messages. The first is the same for every question
// in one language, unless the project is too large to list, so servers can cache it.
func (q *question) prompt() ([]*schema.Message, error) {
	system, err := render("system.tmpl", map[string]any{"Sections": q.catalogue()})
	if err != nil {
		return nil, err
	}
	var unknown, binding []string
	for _, w := range q.all("unknown", "inexpressible", "stray") {
		if w.is("stray") && q.draft != nil {
			continue
		}
		if w.is("binding", "stray") {
			binding = append(binding, w.Text)
		} else {
			unknown = append(unknown, w.Text)
		}
	}
	if q.draft == nil && binding == nil && q.unclear != "" {
		binding = []string{q.unclear}
	}
	user, err := render("question.tmpl", map[string]any{
		"History": q.history(), "Known": q.hints(), "Question": printable(q.Question), "Unknown": unknown, "Binding": binding, "Draft": q.draftCall(),
	})
	return []*schema.Message{schema.SystemMessage(system), schema.UserMessage(user)}, err
}

// draftCall returns the draft as arguments, or "".
func (q *question) draftCall() string {
	if q.draft == nil {
		return ""
	}
	return compact(q.flatten(q.draft.Query))
}

type earlierTurn struct{ Question, Query, Focus, Reply string }

func (q *question) history() (turns []earlierTurn) {
	for _, e := range q.History {
		turn := earlierTurn{Question: clip(printable(e.Question), maxEarlier)}
		if e.Query == nil {
			turn.Reply = clip(printable(e.Reply), maxEarlier)
		} else {
			turn.Query = clip(compact(q.flatten(*e.Query)), maxQuery)
		}
		if e.Focus != nil {
			turn.Focus = clip(compact(q.flatten(metric.Query{Filters: e.Focus}).Filters), maxQuery)
		}
		turns = append(turns, turn)
	}
	return turns
}

// hints says what the linker found each name in the question to be.
func (q *question) hints() (hints []string) {
	for _, w := range q.all(names...) {
		var senses []string
		for _, m := range w.Metrics {
			senses = append(senses, strings.TrimSuffix(q.label(m.Name)+" ("+m.Description+")", " ()"))
		}
		for _, t := range w.Terms {
			senses = append(senses, strings.TrimSuffix(q.label(t.Name)+" ("+t.Description+")", " ()"))
		}
		for _, v := range w.Values {
			senses = append(senses, q.label(v.Dimension.Name)+":"+v.Value)
		}
		if hint := clip(printable(w.Text+" = "+strings.Join(senses, " or ")), maxHint); senses != nil && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints[:min(len(hints), maxHints)]
}

// compact returns v as JSON, with < and > as they are.
func compact(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // calls and filters always encode
	return strings.TrimSpace(text.String())
}
