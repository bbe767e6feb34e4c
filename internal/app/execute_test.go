package app_test

import (
	"strings"
	"testing"

	"wenshu/internal/app/apptest"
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
