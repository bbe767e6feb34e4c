package app

import (
	"context"
	"strings"

	"wenshu/internal/agent"
	"wenshu/internal/link"
)

func (t *turn) needModel(v *view, reading link.Reading) {
	a, in := t.answer, t.answer.Lang
	a.Status, a.Unknown, a.Suggestions = NeedsModel, reading.Unknown, v.linker.Suggest(t.Question, reading, t.Now)
	if a.Unknown == nil && reading.Unclear != "" {
		a.Unknown = []string{reading.Unclear}
	}
	words := in.Pick(`"`+strings.Join(a.Unknown, `", "`)+`"`, "“"+strings.Join(a.Unknown, "”“")+"”")
	switch {
	case reading.Unknown != nil:
		a.Text = in.Pick("I did not understand "+words+". ", "没能理解"+words+"。")
	case a.Unknown != nil:
		a.Text = in.Pick("I am not sure what "+words+" means here. ", "不能确定"+words+"在这里的意思。")
	default:
		a.Text = in.Pick("I cannot tell exactly what to compute. ", "不能确定要算什么。")
	}
	a.Text += in.Pick(
		"Rephrase the question, or configure a model (LLM_BASE_URL, LLM_API_KEY, LLM_DEFAULT_MODEL) to answer questions like it.",
		"请换个问法，或配置模型（LLM_BASE_URL、LLM_API_KEY、LLM_DEFAULT_MODEL）来回答这类问题。")
}

func (t *turn) askModel(ctx context.Context, v *view, reading link.Reading) error {
	t.Progress(Thinking)
	outcome, err := agent.Run(ctx, agent.Request{
		Question: t.Question, Now: t.Now, Reading: reading, History: t.history,
		Model: v.model, Calendar: t.project.Calendar, Linker: v.linker, Chat: t.chat,
	})
	a := t.answer
	a.Route = Metric
	for _, note := range outcome.Notes {
		a.Notes = append(a.Notes, note.In(a.Lang))
	}
	switch {
	case err != nil:
		return err
	case outcome.Plan != nil:
		a.Query, t.memory.Query = &outcome.Plan.Query, &outcome.Plan.Query
		return t.execute(ctx, v, outcome.Plan)
	case outcome.Clarify != "":
		a.Status, a.Text, a.Suggestions = Clarify, outcome.Clarify, outcome.Choices
	default:
		a.Status, a.Text = Declined, outcome.Decline
	}
	return nil
}
