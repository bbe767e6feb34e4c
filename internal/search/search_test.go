package search

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"order_items":       "order items",
		"HTTPStatus_v2":     "http status v 2",
		"customerIDs":       "customer ids",
		"所属公司id，ＡＢＣ（元）":     "所属公司 id abc 元",
		"  --  ":            "",
		"café's 18_49Share": "café s 18 49 share",
	} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	want := Terms{"countri": 2, "门": 0.25, "店": 0.25, "门店": 1, "数": 0.25}
	if got := Of("the Countries of", "country", "门店的数"); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestRanking(t *testing.T) {
	x := New([]Terms{Of("门店 开业日期"), Of("退款 原因 退款日期"), Of("ShippedOrders date"), Of("orders date, with many other words around it"), Of()})
	for query, want := range map[string][]int{
		"为什么退款":             {1},
		"哪家店":               {0},
		"退款的日期":             {1, 0},
		"order":             {2, 3},
		"which order ships": {2, 3},
		"the 的":             nil,
	} {
		if got := Best(x.Scores(Of(query)), 0); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
	if got := Best([]float64{1, 4, 2, 4}, 0.5); !slices.Equal(got, []int{1, 3, 2}) {
		t.Errorf("the best half is %v", got)
	}
	if got := Best(New(nil).Scores(Of("a word")), 0); got != nil {
		t.Errorf("an empty index finds %v", got)
	}
}
