package agent

import (
	"context"
	"embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/disclose"
	"wenshu/internal/metric"
)

// The limits of a prompt.
const (
	schemaBudget  = 2200 // tokens of tables and definitions
	outlineBudget = 1000 // tokens of what those leave out
	maxHistory    = 4    // turns shown whole; of those before, only the questions
	maxEarlier    = 300  // characters of an earlier question or reply
	maxSummary    = 400  // characters of the questions before those
	maxQuery      = 800  // characters of an earlier query or focus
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

// page is what the templates draw on.
type page struct {
	Sections []section        // the metrics, dimensions and terms; nil if there are no metrics
	Tables   disclose.Excerpt // empty unless SQL may be needed
	Outline  string           // the skills or tables that Tables leaves out

	Summary  string
	History  []earlierTurn
	Known    []string
	Dates    []string
	Question string

	Unknown, Binding []string
	Draft            string
	Objections       []objection
}

// prompt writes the opening messages. The first is the same for every question in one language,
// unless the project is too large to list, so servers can cache it. The tables come at its end,
// and only if the known words suggest no metric query.
func (s *state) prompt(ctx context.Context) error {
	p := s.page()
	if s.hasMetrics() {
		p.Sections, p.Known, p.Draft = s.catalogue(), s.hints(), s.draftCall()
		p.Unknown, p.Binding = s.strangers()
	}
	if s.draft == nil || s.has("beyond") {
		if err := s.showTables(ctx, &p); err != nil {
			return err
		}
	}
	system, err := render("system.tmpl", p)
	if err != nil {
		return err
	}
	user, err := render("question.tmpl", p)
	s.messages = []*schema.Message{schema.SystemMessage(system), schema.UserMessage(user)}
	return err
}

func (q *question) page() page {
	return page{Summary: q.summary, History: q.history(), Question: printable(q.Question)}
}

// needTables retrieves the tables and definitions that the question may need.
func (s *state) needTables(ctx context.Context) error {
	if s.excerpt != nil {
		return nil
	}
	library, err := s.Library(ctx)
	if err != nil {
		return err
	}
	need := disclose.Need{Text: s.Question, Spans: s.Reading.Spans}
	for _, e := range s.History {
		need.Earlier = append(need.Earlier, e.Question, e.SQL)
	}
	s.excerpt = new(library.Select(need, schemaBudget))
	if s.excerpt.Stable == "" {
		s.outline = library.Outline(outlineBudget)
	}
	return nil
}

// showTables adds what SQL needs to a page, unless the writer has seen that.
func (s *state) showTables(ctx context.Context, p *page) error {
	if s.shown {
		return nil
	}
	if err := s.needTables(ctx); err != nil {
		return err
	}
	s.shown, p.Tables, p.Outline, p.Dates = true, *s.excerpt, s.outline, s.periods()
	return nil
}

// periods returns today's date, and each period of the question as a condition.
func (q *question) periods() []string {
	periods := []string{"today is " + q.today()}
	for _, w := range q.all("period") {
		if text := w.Text + " is " + limits(w.Period.Range); w.Number == "" && len(periods) < maxHints && !slices.Contains(periods, text) {
			periods = append(periods, text)
		}
	}
	return periods
}

// repair returns the objections to the last reply, with the tables if they would help.
func (s *state) repair(ctx context.Context) (string, error) {
	p := page{Objections: s.objections[:min(len(s.objections), maxObjections)]}
	wroteSQL := slices.ContainsFunc(s.reply().ToolCalls, func(call schema.ToolCall) bool { return call.Function.Name == "run_sql" })
	if wroteSQL || s.objected("inexpressible", "groups", "negation") != nil {
		if err := s.showTables(ctx, &p); err != nil {
			return "", err
		}
	} else {
		p.Draft = s.draftCall()
	}
	return render("repair.tmpl", p)
}

// strangers returns the words that code does not know: those that may be left out, and those that may not.
func (q *question) strangers() (unknown, binding []string) {
	for _, w := range q.all("unknown", "inexpressible", "stray") {
		switch {
		case w.is("stray") && q.draft != nil:
		case w.is("binding", "stray"):
			binding = append(binding, w.Text)
		default:
			unknown = append(unknown, w.Text)
		}
	}
	if q.draft == nil && binding == nil && unknown == nil && q.unclear != "" {
		binding = []string{q.unclear}
	}
	return unknown, binding
}

// draftCall returns the draft as arguments, or "".
func (q *question) draftCall() string {
	if q.draft == nil {
		return ""
	}
	return compact(q.flatten(q.draft.Query))
}

type earlierTurn struct{ Question, Query, SQL, Focus, Reply string }

func (q *question) history() (turns []earlierTurn) {
	for i, e := range q.History {
		turn := earlierTurn{Question: clip(printable(e.Question), maxEarlier)}
		switch {
		case e.Query != nil:
			turn.Query = clip(compact(q.flatten(*e.Query)), maxQuery)
		case e.SQL != "" && i == len(q.History)-1:
			turn.SQL = e.SQL
		case e.SQL != "":
			turn.SQL = clip(printable(e.SQL), maxQuery)
		default:
			turn.Reply = clip(printable(e.Reply), maxEarlier)
		}
		if e.Focus != nil {
			turn.Focus = clip(compact(q.flatten(metric.Query{Filters: e.Focus}).Filters), maxQuery)
		}
		turns = append(turns, turn)
	}
	return turns
}

// summarize returns the latest questions of some turns that fit the summary, oldest first.
func summarize(turns []Exchange) string {
	var questions []string
	room := maxSummary
	for _, e := range slices.Backward(turns) {
		text := clip(printable(e.Question), maxGloss)
		if room -= len([]rune(text)); room < 0 {
			break
		}
		questions = slices.Insert(questions, 0, text)
	}
	return strings.Join(questions, " | ")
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
