package app_test

import (
	"fmt"
	"strings"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/project"
)

// remembering opens a project as `wenshu ask` does.
func remembering(t *testing.T, p *apptest.Project) *app.App {
	loaded, problems := project.Load(p.Dir, p.Env)
	if problems != nil {
		t.Fatal(problems.Err())
	}
	a, err := app.Open(t.Context(), loaded, app.Options{Cache: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

var declines = llmtest.Call("decline", `{"reason":"无法回答。"}`)

func TestARepeatedQuestionNeedsNoModel(t *testing.T) {
	const chatty = "上个月华东销售额瞄一眼"
	metrics := func(period string) llmtest.Reply {
		return llmtest.Call("query_metrics", `{"metrics":["销售额"],"filters":[{"name":"大区","op":"in","values":["华东"]}],"period":"`+period+`"}`)
	}
	for name, c := range map[string]struct {
		question    string
		reply       llmtest.Reply
		monthBefore string // the rows; none if the model must be asked
	}{
		"a metric query":      {chatty, metrics("上个月"), "[[7.00]]"},
		"with a fixed period": {chatty, metrics("2026年2月"), "[]"},
		"SQL":                 {median, writes(medianSQL), "[[7]]"},
		"parts of dates":      {median, writes("select median(amount) " + ofEast + " and year(sold_on) = 2026 and month(sold_on) = 2"), "[]"},
		"a count of days":     {median, writes("select median(amount) / 28 " + ofEast + february), "[]"},
		"another date":        {median, writes(medianSQL + " and sold_on <> '2026-02-14'"), "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			p := shop(t)
			script := []llmtest.Reply{c.reply, declines}
			if c.question == chatty {
				script = []llmtest.Reply{shrugs, c.reply, shrugs, declines}
			}
			scripted(t, p, "agent: {review: false}", script...)
			r := request(c.question)
			first := remembering(t, p).Ask(t.Context(), r)
			for _, r.Conversation = range []string{"c", ""} {
				if again := expect(t, remembering(t, p), r, fmt.Sprint(first.Rows)); !again.Reused || again.Usage.Calls != 0 || first.Reused {
					t.Errorf("%+v", again)
				}
			}
			r.Now = r.Now.AddDate(0, -1, 0)
			if a := remembering(t, p).Ask(t.Context(), r); fmt.Sprint(a.Rows) != c.monthBefore || a.Reused != (a.Usage.Calls == 0) {
				t.Errorf("a month before: %s", shown(a))
			}
		})
	}
}

func TestAQueryIsNotReusedAcrossViews(t *testing.T) {
	const roles = "agent: {review: false}\nroles: {east: {skills: sales, rows: {stores: region = user.region}}}"
	for name, change := range map[string]func(*apptest.Project, *app.Request){
		"role":   func(_ *apptest.Project, r *app.Request) { r.User = as("east", "region=华东") },
		"policy": func(p *apptest.Project, _ *app.Request) { p.Edit("wenshu.yaml", "user.region", "user.area") },
		"skill":  func(p *apptest.Project, _ *app.Request) { p.Edit(apptest.Model, "sum(amount)", "sum(amount) * 2") },
		"fresh":  func(_ *apptest.Project, r *app.Request) { r.Fresh = true },
		"wording": func(_ *apptest.Project, r *app.Request) {
			r.Question = strings.Replace(r.Question, "华东", "华南", 1)
		},
		"conversation": func(p *apptest.Project, r *app.Request) {
			r.Conversation = "other"
			before := *r
			before.Question = "去年销售额"
			remembering(t, p).Ask(t.Context(), before)
		},
	} {
		p, r := shop(t), request(median)
		scripted(t, p, roles, writes(medianSQL), declines)
		expect(t, remembering(t, p), r, "[[60.05]]")
		r.Conversation = ""
		change(p, &r)
		if a := remembering(t, p).Ask(t.Context(), r); a.Reused || a.Status != app.Declined {
			t.Errorf("%s: %s", name, shown(a))
		}
	}
}
