package terminal

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/chart"
	"wenshu/internal/table"
)

func same(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"华东\u3000A 👩‍💻":                 "华东\u3000A 👩‍💻",
		"a\r\nb\tc\u2028d\u0085e":       "a  b c d e",
		"\x1b[31mred\x1b]0;title\a":     "�[31mred�]0;title�",
		"\u009b2J\b\x7f\x00":            "�2J���",
		"\u202e123\u2066\u200f\xff\x9b": "�123����",
	} {
		same(t, Clean(text), want)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("a\x1b[2J\n\u202e\xc2")
	f.Fuzz(func(t *testing.T, text string) {
		got := Clean(text)
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
			t.Errorf("Clean(%q) = %q", text, got)
		}
	})
}

func tabled(titles []string, cells [][]string, right []bool, width int) string {
	var out strings.Builder
	Table(&out, titles, cells, right, width)
	return out.String()
}

func TestTable(t *testing.T) {
	titles, right := []string{"门店", "销售额", "YoY growth"}, []bool{false, true, true}
	cells := [][]string{{"上海南京路步行街旗舰体验中心店", "1,234,567.89", "+1.20%"}, {"Bund\n18", "-5.00", "—"}}
	same(t, tabled(titles, cells, right, 0), `
门店                                  销售额  YoY growth
──────────────────────────────  ────────────  ──────────
上海南京路步行街旗舰体验中心店  1,234,567.89      +1.20%
Bund 18                                -5.00           —
`)
	same(t, tabled(titles, cells, right, 46), `
门店                        销售额  YoY growth
────────────────────  ────────────  ──────────
上海南京路步行街旗舰  1,234,567.89      +1.20%
体验中心店
Bund 18                      -5.00           —
`)
	same(t, tabled([]string{"区", "a", "b"}, [][]string{{"华东", "1,234,567.89", "7,654,321.00"}}, right, 20), `
区               a
────  ────────────
华东  1,234,567.89

区               b
────  ────────────
华东  7,654,321.00
`)
}

func TestTableFitsAndKeepsEveryDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n, width := 1+random.IntN(9), 50+random.IntN(80)
		titles, right, row, numbers := make([]string, n), make([]bool, n), make([]string, n), make([]string, n)
		for i := range n {
			numbers[i] = fmt.Sprint(random.Int64() >> random.IntN(60))
			titles[i], right[i], row[i] = strings.Repeat("销售 growth ", random.IntN(3)), random.IntN(2) == 0, numbers[i]
			if !right[i] {
				row[i] = strings.Repeat("门店 shop ", random.IntN(15)) + numbers[i] + "号"
			}
		}
		got := tabled(titles, [][]string{row}, right, width)
		if widest(strings.Split(got, "\n")) > width {
			t.Fatalf("wider than %d:\n%s", width, got)
		}
		for _, number := range numbers {
			if !strings.Contains(got, number) {
				t.Fatalf("%s was cut:\n%s", number, got)
			}
		}
	}
}

func drawn(t *table.Table, width int) string {
	var out strings.Builder
	Chart(&out, chart.Choose(t), t, func(row, col int) string {
		if v, ok := t.Rows[row][col].(float64); ok {
			return fmt.Sprint(v)
		}
		return t.Columns[col].Type.Format(t.Rows[row][col])
	}, width)
	return out.String()
}

// figures returns a table of values, named by letters or by days.
func figures(key table.Type, values ...any) *table.Table {
	t := &table.Table{Columns: []table.Column{{Name: "key", Type: key}, {Name: "利润\x1b", Type: table.Float}}}
	for i, v := range values {
		name := map[table.Type]any{table.Text: string(rune('甲' + i)), table.Date: time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC)}[key]
		t.Rows = append(t.Rows, []any{name, v})
	}
	return t
}

func TestBars(t *testing.T) {
	same(t, drawn(figures(table.Text, 80.0, -40.0, 0.01, 0.0, nil), 24), `
利润�
甲    80      │████████
申   -40  ████│
甴  0.01      │▏
电     0      │
甶            │
`)
}

func TestLine(t *testing.T) {
	same(t, drawn(figures(table.Date, -5.0, 10.0, 0.0, nil, 5.0, 5.0), 30), `
利润�
10 │    ⢠⠳⡀
   │   ⢀⠇ ⠘⢄
   │  ⢀⠎   ⠈⢢           ⠈⠉⠉⠉⠉⠉
   │  ⡎      ⠑⡄
   │ ⡜
-5 │⡜
   └──────────────────────────
    2026-01-01      2026-01-06
`)
}

func TestNothingIsDrawn(t *testing.T) {
	same(t, drawn(figures(table.Text, 1.0), 80), "")
	same(t, drawn(figures(table.Text, nil, nil), 80), "")
	same(t, drawn(figures(table.Text, 0.0, 0.0), 80), "")
	same(t, drawn(figures(table.Text, 1.0, 2.0), 12), "")
	same(t, drawn(figures(table.Date, 1.0, 2.0), 12), "")
}

func TestChartsFit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	odd := []any{nil, 0.0, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, -math.SmallestNonzeroFloat64, 1.0, -1.0, 7.5, -1e9}
	for range 1000 {
		values, width := make([]any, 2+random.IntN(4)*random.IntN(8)), 20+random.IntN(100)
		for i := range values {
			values[i] = odd[random.IntN(len(odd))]
		}
		for _, key := range []table.Type{table.Text, table.Date} {
			if got := drawn(figures(key, values...), width); widest(strings.Split(got, "\n")) > width {
				t.Fatalf("%v is wider than %d:\n%s", values, width, got)
			}
		}
	}
}
