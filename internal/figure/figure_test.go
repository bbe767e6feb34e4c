package figure

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/table"
)

func cell(name string, t table.Type, v any) Known {
	return Known{Table: &table.Table{Columns: []table.Column{{Name: name, Type: t}}, Rows: [][]any{{v}}}}
}

func number(name, text string) Known {
	return cell(name, table.Decimal, decimal.RequireFromString(text))
}

func counting(n int, cut bool) Known {
	k := cell("n", table.Int, nil)
	k.Table.Rows, k.Table.Truncated = nil, cut
	for i := range n {
		k.Table.Rows = append(k.Table.Rows, []any{int64(i + 1)})
	}
	return k
}

func TestUnverified(t *testing.T) {
	grouped := Known{Table: &table.Table{Columns: []table.Column{{Type: table.Int}, {Type: table.Int}}, Rows: [][]any{{int64(2025), int64(12)}, {int64(2026), int64(2)}}}}
	for _, c := range []struct {
		known     Known
		good, bad string // texts, parted by |
	}{
		{Known{}, "一般来说，统一口径十分重要|哪一个门店？|which one do you mean|someone often phoned|周三的零售额|单位：万元|第一步|万一没有呢|上半年|1. a\n2. b|the second half|一共多少|四舍五入",
			"4200|４２００|只有一家|only one|三家|十分钟|几十个|上万元|三四个|hundreds of them|a million|一半|twice|٤٢|叁万贰仟|合同一百万|7. a|½|十几|" + strings.Repeat("9", 300)},
		{number("revenue", "946822.77"), "946,822.77|946823|94.68万|94.68 万元|约95万|９４．６８万|947k|0.95 million|¥946,822.8|九十四点七万|九十五万|9.5e5|超过94万|94万多|nearly 947k|fell to 946,823|94\u200b6823",
			"946,822.78|946,800|94.69万|94.68|94.68亿|-946823|超过95万|不到94.68万|946823%|down 946,823|946823 trillion|946，823"},
		{number("n", "31200"), "三万|3万|三万一|31.2 thousand|thirty-one thousand|3万-3.1万", "三万五|30,000|三千|四万"},
		{number("share", "0.7981"), "79.81%|80%|八成|8成|百分之八十|eighty percent|0.8|four fifths|五分之四|4/5|is .80", "79.8|0.8%|七成|八成五|79%|一半|two thirds"},
		{number("x", "0.503"), "一半|half of them|50.3 per cent", "三分之一|大半"},
		{number("x", "2.02"), "两倍|twice|doubled|2x|202%", "三倍|2%"},
		{number("pct", "24.13"), "24.13%|24.13|24.1个百分点", "2413%"},
		{cell("orders", table.Int, int64(24)), "24|twenty-four|two dozen|24 rows", "24%|2400%|twenty|二十"},
		{number("growth", "-0.052"), "-5.2%|−5.2%|下降了5.2%|down by 5.2%|5.2% lower|同比-5.2%", "5.2%|+5.2%|增长5.2%"},
		{number("x", "0.3"), "0.3", "0|零"},
		{number("x", "0"), "0|zero|0.00|0%", "0.1"},
		{cell("sum", table.Decimal, nil), "no value", "0|零元"},
		{counting(0, false), "no rows", "0|4,200|0 rows"},
		{counting(60, false), "60 rows|共60行|50", "50 rows|共 50 行|61"},
		{counting(50, true), "50|17", "50 in all|50 rows|共50家|50 stores in total|there are 50|50条"},
		{cell("d", table.Timestamp, time.Date(2026, 2, 3, 0, 30, 0, 0, time.UTC)),
			"2026-02-03|2026/2/3|2026年2月3日|2月3号|二〇二六年二月|Feb 3, 2026|3rd of February|February 2026|2026年|Q1 2026|2026年第一季度|2026-02|00:30|2026-02-03 00:30:00|2/3/2026",
			"2026-03-02|2025年2月|2月4日|March 2026|Q2|2025|3|12:30|三四月"},
		{cell("m", table.Text, "2026-02"), "2026年2月|Feb 2026", "2026-02-01|2"},
		{grouped, "2026年2月|December 2025", "2026年12月"},
		{cell("name", table.Text, "三里屯7号店"), "三里屯7号店最好", "7家|三家|三里屯17号店"},
		{cell("code", table.Text, "1200"), "1,200", "-1200|1200%|12000"},
		{cell("4200", table.Int, int64(7)), "7", "4200"},
		{Known{Texts: []string{"2025年3月销售额超过一万、下降5%的前10名，有几十个吗"}}, "10,000|1万|ten|5%|March 2025|2025|几十", "11|5|10%|2025年4月|3"},
		{Known{Names: []string{"双11", "B2B"}}, "双11期间|b2b", "11|双110|2"},
		{Known{Calculations: []decimal.Decimal{decimal.New(125, -3)}}, "12.5%|0.13", "12.5"},
	} {
		for text := range strings.SplitSeq(c.good, "|") {
			if got := Unverified(text, c.known); got != nil {
				t.Errorf("%q: %q is unverified", text, got)
			}
		}
		for text := range strings.SplitSeq(c.bad, "|") {
			if Unverified(text, c.known) == nil {
				t.Errorf("%q is verified", text)
			}
		}
	}
}

func TestNamesEachNumberOnce(t *testing.T) {
	got := Unverified("Of 7, -3.5% and 1.2万 are new; 1.2万 since 2020-01-05.", number("n", "7"))
	if want := []string{"-3.5%", "1.2万", "2020-01-05"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestRoundingVerifiesAndTheNextDigitDoesNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	units := []struct {
		word  string
		power int32
	}{{"", 0}, {"万", 4}, {" 亿元", 8}, {"k", 3}, {" million", 6}, {"%", -2}}
	for range 2000 {
		unit, places := units[random.IntN(len(units))], random.Int32N(4)
		shown := decimal.New((3e4+random.Int64N(1e9))*(1-2*random.Int64N(2)), -4)
		known := number("x", shown.Shift(unit.power).String())
		for off, want := range map[int64]int{0: 0, 2: 1, -2: 1} {
			text := fmt.Sprintf("它是 %s%s。", shown.Round(places).Add(decimal.New(off, -places)).StringFixed(places), unit.word)
			if got := Unverified(text, known); len(got) != want {
				t.Fatalf("%s against %v: %q", text, known.Table.Rows, got)
			}
		}
	}
}

func FuzzUnverified(f *testing.F) {
	for _, seed := range []string{"同比-5.2%，约1亿2000万", "Feb 3, 2026 12:30", "八成五 of 1/3", "1. 9e99 and .5", "两万五千零几"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, number := range Unverified(text, Known{}) {
			if number == "" || !strings.Contains(normalize(text), number) {
				t.Errorf("%q is not in the text", number)
			}
		}
		if got := Unverified(text, Known{Texts: []string{text}}); got != nil {
			t.Errorf("the text does not verify its own %q", got)
		}
		if !slices.Contains(Unverified(text+" ; 7654321 ;", Known{}), "7654321") {
			t.Error("the text hides a number after it")
		}
	})
}
