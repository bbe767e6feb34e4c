package cli_test

import (
	"strings"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/llm/llmtest"
)

func TestUsage(t *testing.T) {
	p := shop(t)
	p.Edit("wenshu.yaml", "calendar:", "model: {price: {input: 1000, output: 2000}}\nbudgets: [{user: '*', per: day, tokens: 9000, cost: 50}]\ncalendar:")
	p.UseModel(llmtest.New(t, llmtest.Call("decline", `{"reason":"这与数据无关。"}`)).Config())
	ask(t, p, "讲个笑话")
	holds(t, strings.Join(strings.Fields(run(t, p, "", "usage").out), " "),
		"user operator 1 100 0 10 0.1200", "role admin 1", "model scripted 1", "user operator day 110 / 9000 0.1200 / 50.0000")
	if s := decode[app.Spending](t, run(t, p, "", "usage", "--json", "--since", "9999-01-01").out); s.Total.Calls != 0 || s.Budgets[0].Used.Calls != 1 {
		t.Errorf("got %+v", s)
	}
	holds(t, run(t, p, "", "usage", "--since", "May").err, "--since takes a date")
}
