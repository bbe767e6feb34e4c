package period

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	c := calendar(t, "shop")
	for text, want := range map[string]string{
		"去年618天猫":               "去年|去年618|618",
		"25年9月到26年2月逐月":         "25年|25年9月|25年9月到26年|25年9月到26年2月|9月到26年2月|26年2月|2月",
		"25年q3一共卖了多少":           "25年|25年q3|q3",
		"上周一共多少单":               "上周",
		"上周三一共多少单":              "上周|上周三|周三",
		"上周一下单的":                "上周|上周一|周一",
		"双十一一共多少":               "双十一",
		"双十一共多少":                "双十一",
		"上个月零售额":                "上个月",
		"去年双11gmv":              "去年|去年双11|双11",
		"2月周末的销售额":              "2月",
		"2月底的库存":                "2月",
		"比去年同期":                 "去年",
		"3月5家门店":                "3月",
		"2025年前五名":              "2025|2025年",
		"今年前3个月":                "今年|今年前3个月",
		"1月和2月":                 "1月|2月",
		"2026-02-01":            "2026-02-01",
		"top 5 last month":      "last month",
		"top 10 march 2025":     "march|march 2025|2025",
		"in the last 14 days?":  "the last 14 days|last 14 days",
		"sales in may":          "may",
		"may sales":             "may",
		"last year's refunds":   "last year",
		"first quarter":         "first quarter",
		"前3个月的销售额":              "",
		"这两个月":                  "",
		"2025年2月30日的订单":         "",
		"2026-02-30":            "",
		"前五名 top 5 5000 4.22":   "",
		"三天 一个月 两周 一个季度 15年":    "",
		"30日留存 7天内 当月":          "",
		"超过2000万 2025.5 2000k":  "",
		"16180 sku2025 h1n1":    "",
		"so-2025-0012":          "",
		"每周三 每月5号 every friday": "",
		"black friday":          "",
		"注册前2个月":                "",
		"农历八月":                  "",
		"现在 目前 now 周末 工作日":      "",
		"may i see the first":   "",
		"who may churn":         "",
		"as we march on":        "",
		"mayor marching":        "",
	} {
		var spans []string
		for _, m := range c.Find(text, wednesday) {
			spans = append(spans, text[m.Start:m.End])
		}
		if got := strings.Join(spans, "|"); got != want {
			t.Errorf("in %q found %q, want %q", text, got, want)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	c := calendar(b, "shop")
	const question = "帮我查下2025年8月15日到9月10日旗舰店的优惠金额"
	for _, bc := range []struct{ name, text string }{
		{"typical", "上个月华东区销售额同比变化怎么样"},
		{"english", "how many orders did we get in the last 14 days?"},
		{"range", question},
		{"lunar", "去年春节期间各大区的销售额"},
		{"2000 characters", strings.Repeat(question, 2000/len([]rune(question)))},
		{"2000 characters of dates", strings.Repeat("25年1月1日到", 250)},
		{"2000 characters of numbers", strings.Repeat("1-", 1000)},
	} {
		b.Run(bc.name, func(b *testing.B) {
			for b.Loop() {
				c.Find(bc.text, wednesday)
			}
		})
	}
}

// BenchmarkFirstUse measures what a process pays once.
func BenchmarkFirstUse(b *testing.B) {
	b.Run("calendar", func(b *testing.B) {
		for b.Loop() {
			calendar(b, "shop")
		}
	})
	b.Run("grammar", func(b *testing.B) {
		for b.Loop() {
			compile(phraseRules())
		}
	})
	b.Run("lunar year", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			lunarYears.Clear()
			lunarYearOf(2025 + i%2)
		}
	})
}
