package app_test

import (
	"context"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/fault"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/sql/policy"
)

// endsOnce checks that the project's only run has one final state, which is its answer's.
func endsOnce(t *testing.T, p *apptest.Project, answer *app.Answer, want fault.Code) {
	t.Helper()
	stored := p.State("SELECT group_concat(trace_id || (answer ->> 'error')) || (SELECT count(*) FROM traces) FROM turns")
	if answer.Error != want || stored != answer.TraceID+string(want)+"1" {
		t.Errorf("want %s: got %s (%s), stored %s", want, answer.Error, answer.Text, stored)
	}
}

func TestAnErrorAtEachStageIsTheFinalState(t *testing.T) {
	p := shop(t)
	p.Vars["SHOP_URL"] = "duckdb:gone.duckdb"
	endsOnce(t, p, p.Open().Ask(t.Context(), request("上个月销售额")), fault.Unreachable)

	p = shop(t)
	p.UseModel(llmtest.New(t, llmtest.Refuse(401, "{}")).Config())
	endsOnce(t, p, p.Open().Ask(t.Context(), request("讲个笑话")), fault.ModelAuth)

	p = shop(t)
	p.Edit(apptest.Model, "sum(amount)", "sum(cast(amount * 1e30 AS integer))")
	endsOnce(t, p, p.Open().Ask(t.Context(), request("上个月销售额")), fault.QueryFailed)
}

func TestACancelledStatementEndsOnce(t *testing.T) {
	p := shop(t)
	a := p.Open()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	endsOnce(t, p, a.Run(ctx, app.Statement{User: policy.Operator, SQL: "select * from sales"}), fault.Cancelled)
}
