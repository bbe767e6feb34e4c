package cli_test

import (
	"fmt"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/testdb"
)

func TestPreviewOfARole(t *testing.T) {
	p := apptest.Shop(t, testdb.DuckDB(t))
	p.Edit("wenshu.yaml", "calendar:", "roles:\n  local: {skills: sales, rows: {stores: region = user.region}}\ncalendar:")
	south := []string{"--role", "local", "--attr", "region=华南"}

	ask(t, p, "--conversation=c", "2026年1月订单量")
	if a := ask(t, p, append(south, "--conversation=c", "上个月呢")...); a.Status == app.Answered {
		t.Errorf("the preview continued the operator's conversation: %+v", a)
	}
	if a := ask(t, p, append(south, "上个月销售额")...); fmt.Sprint(a.Rows) != "[[3.50]]" || !a.Scoped {
		t.Errorf("%+v", a)
	}
	if a := ask(t, p, "--role=local", "上个月销售额"); a.Status != app.Denied {
		t.Errorf("%+v", a)
	}
	holds(t, run(t, p, "", append([]string{"sql", "select sum(amount) from sales"}, south...)...).out, "12.50", "Limited to your scope")
	holds(t, run(t, p, "", "check").out, "role local: some rows of stores, sales; all rows of -")
	for _, flags := range [][]string{{"--attr=region=华南"}, {"--role=local", "--attr=region"}, append(south, "--attr=region=华东")} {
		if o := run(t, p, "", append([]string{"sql", "select 1"}, flags...)...); o.status != 2 || o.out != "" {
			t.Errorf("%v: %+v", flags, o)
		}
	}
}
