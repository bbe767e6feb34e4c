package app_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/sql/policy"
)

// BenchmarkRowPolicy measures what a row rule adds on PostgreSQL: the database's best time for the
// manager, over that for the operator, who gets the same rows by naming the region in place of $.
// RETAIL_URL names a database to use in place of the demo's.
func BenchmarkRowPolicy(b *testing.B) {
	url := os.Getenv("RETAIL_URL")
	if url == "" {
		url = apptest.Demo(b, "postgres")
	}
	p := apptest.Retail(b, url)
	p.Edit("wenshu.yaml", "url: ${RETAIL_URL}", "url: ${RETAIL_URL}\n    timeout: 1m")
	a := p.Open()
	questions := []string{
		"昨天$销售额", "上个月$订单量", "上个月$销售额同比", "上个月$各门店销售额占比", "上个月$各品类销量",
		"今年$每月客单价", "上个月$退货率", "上个月$目标达成率", "上个月$复购率", "$各仓库的库存",
	}
	best := make([][2]float64, len(questions))
	for b.Loop() {
		for i, question := range questions {
			own := a.Ask(b.Context(), app.Request{User: manager, Question: strings.Replace(question, "$", "", 1), Now: apptest.Now})
			named := a.Ask(b.Context(), app.Request{User: policy.Operator, Question: strings.Replace(question, "$", manager.Attrs["region"], 1), Now: apptest.Now})
			if !own.Scoped || outcomeOf(own) != outcomeOf(named) {
				b.Fatalf("%s\n%s\n%s", question, own.Text, named.Text)
			}
			for j, answer := range []*app.Answer{own, named} {
				if took := answer.Timing.Database; best[i][j] == 0 || took < best[i][j] {
					best[i][j] = took
				}
			}
		}
	}
	logs, worst := 0.0, 0.0
	for i, took := range best {
		b.Logf("%s: %.1f ms against %.1f ms", questions[i], took[0], took[1])
		logs, worst = logs+math.Log(took[0]/took[1]), max(worst, took[0]/took[1])
	}
	b.ReportMetric(math.Exp(logs/float64(len(best))), "ratio-geomean")
	b.ReportMetric(worst, "ratio-max")
	b.ReportMetric(0, "ns/op")
}
