package lang_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"wenshu/internal/lang"
)

func TestOf(t *testing.T) {
	for want, texts := range map[lang.Lang][]string{
		lang.En: {"", "2026", "GMV", "TOP 5 STORES", "revenue of 华东", "Revenue of 上海南京路旗舰店 last month", "华东 revenue last month", "monthly 家电 revenue trend"},
		lang.Zh: {"华东", "Q3呢", "上月GMV和AOV top 5 SKU", "上个月iPhone Pro Max的销量", "上个月销售额 by 大区", "各区 GMV YOY MOM"},
	} {
		for _, text := range texts {
			if got := lang.Of(text); got != want {
				t.Errorf("%q is %s", text, got)
			}
		}
	}
}

func TestOnlyLettersDecide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words, others := strings.Fields("销售额 华东 的 revenue of Pro GMV"), strings.Fields("2026 ? ， 😀 % \xff")
	for range 1000 {
		var plain, noisy string
		for range random.IntN(6) {
			word := words[random.IntN(len(words))] + " "
			plain, noisy = plain+word, noisy+word+others[random.IntN(len(others))]
		}
		noisy += others[random.IntN(len(others))]
		for _, fallback := range []lang.Lang{lang.En, lang.Zh} {
			want := lang.Of(plain)
			if plain == "" {
				want = fallback
			}
			if got := fallback.Unless(noisy); got != want {
				t.Fatalf("%q is %s, but %q is %s", plain, want, noisy, got)
			}
		}
	}
}

func TestTextfPutsEachTextInItsLanguage(t *testing.T) {
	got := lang.Textf("no %s is named %q", "没有名为 %[2]q 的%[1]s", lang.Text{En: "table", Zh: "表"}, "100%d")
	if got.In(lang.En) != `no table is named "100%d"` || got.In(lang.Zh) != `没有名为 "100%d" 的表` {
		t.Errorf("got %q", got)
	}
}
