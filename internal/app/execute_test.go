package app_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/sql/policy"
	"wenshu/internal/testdb"
)

func TestAValueOfTheWrongTypeIsNotBlamedOnTheSkill(t *testing.T) {
	for expression, want := range map[string]string{
		"sales.sold_on":       `bad_query: 批次不能按该取值筛选："5" 不是有效的日期`,
		"sales.amount + 'no'": "bad_project: 技能定义与数据库不符",
	} {
		p := shop(t)
		p.Edit(apptest.Model, "metrics:", "  批次: {sql: "+expression+", index: false}\nmetrics:")
		if got := told(p.Open().Ask(t.Context(), request("批次大于5的销售额"))); !strings.Contains(got, want) {
			t.Errorf("%s: %s", expression, got)
		}
	}
}

func TestAFactIsNotRankedBeforeItStarts(t *testing.T) {
	p := shop(t, "CREATE TABLE returns AS SELECT DATE '2026-02-03' AS day, 1.5 AS amount")
	p.Edit(apptest.Model, "dimensions:", "  returns: {time: day}\ndimensions:")
	p.Edit(apptest.Model, "questions:", "  退款: {table: returns, sql: sum(amount)}\n  退款率: {formula: 退款 / 销售额, format: percent}\nquestions:")
	if got := told(p.Open().Ask(t.Context(), request("今年哪个月退款率最低"))); got != "[[2026-03-01 0]]" {
		t.Error(got)
	}
}

func TestNoConnectionIsHeldWhileTheModelThinks(t *testing.T) {
	p := apptest.Shop(t, testdb.Postgres(t))
	p.Edit("wenshu.yaml", "url: ${SHOP_URL}", "url: ${SHOP_URL}\n    max_concurrent: 1")
	var a *app.App
	var meanwhile atomic.Pointer[app.Answer]
	p.UseModel(llmtest.New(t, func(w http.ResponseWriter, r *http.Request) {
		meanwhile.Store(a.Run(r.Context(), app.Statement{User: policy.Operator, SQL: "select count(*) from stores"}))
		llmtest.Call("decline", `{"reason":"That is not about the data."}`)(w, r)
	}).Config())
	a = p.Open()
	if got := a.Ask(t.Context(), request("tell me a joke")); got.Status != app.Declined || told(meanwhile.Load()) != "[[3]]" {
		t.Errorf("%s, and meanwhile %+v", told(got), meanwhile.Load())
	}
}
