package narrate

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/skill"
	"wenshu/internal/table"
)

var dec = decimal.RequireFromString

func TestCell(t *testing.T) {
	day := time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		style Style
		value any
		t     table.Type
		want  string
	}{
		{Number, int64(9007199254740993), table.Int, "9,007,199,254,740,993"},
		{Number, dec("-123456"), table.Decimal, "-123,456"},
		{Number, 2.0, table.Float, "2.00"},
		{Number, 5e30, table.Float, "5,000,000,000,000,000,000,000,000,000,000.00"},
		{Number, -5e-20, table.Float, "-5.0e-20"},
		{Number, nil, table.Int, "—"},
		{Number, "12 apples", table.Text, "12 apples"},
		{Money, dec("999999999999999999999999999999999999.995"), table.Decimal, "1,000,000,000,000,000,000,000,000,000,000,000,000.00"},
		{Money, dec("-0.00449"), table.Decimal, "-0.0045"},
		{Money, int64(0), table.Int, "0.00"},
		{Percent, 0.99996, table.Float, "99.996%"},
		{Percent, math.Nextafter(1, 0), table.Float, "100.00%"},
		{Growth, 0.24133871, table.Float, "+24.13%"},
		{Growth, -0.0000123, table.Float, "-0.0012%"},
		{Growth, 0.0, table.Float, "0.00%"},
		{Points, -0.012, table.Float, "-1.20 pp"},
		{Text, int64(20260201), table.Int, "20260201"},
		{Text, nil, table.Text, "(none)"},
		{Text, "", table.Text, `""`},
		{Text, true, table.Bool, "yes"},
		{Date, day, table.Date, "2026-02-01"},
		{"", dec("1234.5678"), table.Decimal, "1234.5678"},
	} {
		if got := (Format{Style: c.style}).Cell(c.value, c.t, lang.En); got != c.want {
			t.Errorf("%s %v = %q, want %q", c.style, c.value, got, c.want)
		}
	}
}

func TestSpoken(t *testing.T) {
	for _, c := range []struct {
		format              skill.Format
		unit, value, zh, en string
	}{
		{skill.Money, "元", "9999.994", "9,999.99 元", "¥9,999.99"},
		{skill.Money, "元", "9999.996", "1.00 万元", "¥10,000.00"},
		{skill.Money, "元", "-99999960", "-1.00 亿元", "-¥100.00 million"},
		{skill.Money, "元", "999999.999", "100.00 万元", "¥1.00 million"},
		{skill.Money, "元", "0.001", "0.001 元", "¥0.001"},
		{skill.Money, "USD", "2500000000000", "2.50 万亿 USD", "2.50 trillion USD"},
		{skill.Money, "$", "25000", "$2.50 万", "$25,000"},
		{skill.Money, "万元", "1234567.8", "1,234,567.80 万元", "¥1,234,567.80 × 10,000"},
		{skill.Number, "百万美元", "12", "12 百万美元", "$12 million"},
		{skill.Number, "万人次", "12", "12 万人次", "12 × 10,000"},
		{skill.Number, "件", "999999", "999,999 件", "999,999"},
		{skill.Number, "件", "1000000", "100.00 万件", "1.00 million"},
		{skill.Number, "千克", "2000000", "200.00 万千克", "2.00 million kg"},
		{skill.Number, "元/单", "12.5", "12.50 元/单", "¥12.50"},
		{skill.Number, "件/小时", "12", "12 件/小时", "12 per hour"},
		{skill.Number, "标箱", "12", "12 标箱", "12 标箱"},
	} {
		m := &skill.Metric{Format: c.format, Unit: c.unit}
		for in, want := range map[lang.Lang]string{lang.Zh: c.zh, lang.En: c.en} {
			if got := (Format{Style: Style(c.format), Unit: unitOf(m, in)}).spoken(dec(c.value), m.Scaled(), in); got != want {
				t.Errorf("%s %s = %q, want %q", c.value, c.unit, got, want)
			}
		}
	}
}

// A figure, read back, is the value rounded at its last digit; it keeps its sign, and is zero only if the value is.
func TestFiguresReadBack(t *testing.T) {
	form := regexp.MustCompile(`^\+?(-?(?:0|[1-9]\d{0,2}(?:,\d{3})*)(?:\.\d+)?(?:e-\d+)?) ?(\D*)$`)
	powers := map[string]int32{"": 0, "%": -2, "万": 4, "亿": 8, "万亿": 12, "million": 6, "billion": 9, "trillion": 12}
	next := map[string]int64{"万": 1e4, "亿": 1e4, "million": 1e3, "billion": 1e3}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		d := decimal.New(random.Int64()>>random.IntN(64), random.Int32N(40)-30)
		if random.IntN(2) == 0 { // just under a power of ten, where rounding carries
			power := random.Int32N(18) - 3
			d = decimal.New(1, power).Sub(decimal.New(random.Int64N(10), power-1-random.Int32N(9)))
		}
		if random.IntN(2) == 0 {
			d = d.Neg()
		}
		for _, style := range []Style{Number, Money, Percent, Growth} {
			f := Format{Style: style}
			for _, text := range []string{f.Cell(d, table.Decimal, lang.Zh), f.spoken(d, false, lang.Zh), f.spoken(d, false, lang.En)} {
				m := form.FindStringSubmatch(text)
				if m == nil {
					t.Fatalf("%s is written %q", d, text)
				}
				shown := dec(strings.ReplaceAll(m[1], ",", ""))
				power, known := powers[m[2]]
				half := decimal.New(5, shown.Exponent()-1+power)
				if !known || shown.Sign() != d.Sign() || shown.Shift(power).Sub(d).Abs().GreaterThan(half) || next[m[2]] > 0 && shown.Abs().IntPart() >= next[m[2]] {
					t.Fatalf("%s is written %q", d, text)
				}
			}
		}
	}
}
