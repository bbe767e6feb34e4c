package narrate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wenshu/internal/chart"
	"wenshu/internal/figure"
	"wenshu/internal/lang"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

// free makes a table of JSON rows. A column with any text is text, and the others are floats.
func free(t *testing.T, names, rows string) *table.Table {
	t.Helper()
	result := &table.Table{}
	if err := json.Unmarshal([]byte(rows), &result.Rows); err != nil {
		t.Fatal(err)
	}
	for i, name := range strings.Split(names, ",") {
		c := table.Column{Name: name, Type: table.Float}
		if !all(result, i, func(v any) bool { _, ok := v.(float64); return ok }) {
			c.Type = table.Text
		}
		result.Columns = append(result.Columns, c)
	}
	return result
}

func TestListing(t *testing.T) {
	for _, c := range []struct {
		names, rows, want string
		kind              chart.Kind
	}{
		{"n", `[]`, "No matching records.", chart.Table},
		{"合计", `[[null]]`, "没有数值（不等于零）：没有符合条件的记录，或这些记录没有填写该项。", chart.Table},
		{"count(*)", `[[12345]]`, "The result is 12,345.", chart.Figure},
		{"avg_price", `[[1234.5678912]]`, "Avg price: about 1,234.57.", chart.Figure},
		{"占比", `[[0.333333333333]]`, "占比：约 0.3333。", chart.Figure},
		{"x", `[[0.30000000000000004]]`, "X: 0.3.", chart.Figure},
		{"x", `[[4.44e-10]]`, "X: about 4.4e-10.", chart.Figure},
		{"用户ID,n", `[[10023,1500]]`, "用户ID：10023，n：1,500。", chart.Figure},
		{"latitude", `[[39.90421]]`, "Latitude: 39.90421.", chart.Figure},
		{"name,birth_year,userId,paid", `[["Ann",1984,10023,1500]]`, "Name: Ann, birth year: 1984, userId: 10023, paid: 1,500.", chart.Figure},
		{"书名", `[["甲"],["乙"],[null]]`, "共 3 条结果：甲、乙、（空）。", chart.Table},
		{"name,city", `[["A","x"],["B","x"]]`, "2 results: A (city: x); B (city: x).", chart.Table},
		{"id,大区,销售额", `[[1,"华东",120.1],[2,"华南",null]]`, "按大区列出的销售额：华东（120.1）、华南（没有数值）。", chart.Bar},
		{"store_id,n", `[[1001,5],[1002,9],[1003,9],[1004,2],[1005,3],[1006,4]]`, "N by store id: 6 rows. Among these, highest n: 1002 (9, tied); lowest: 1004 (2).", chart.Bar},
		{"年份,人数", `[[2020,5],[2021,9],[2022,8],[2023,2],[2024,3],[2025,4]]`, "按年份列出的人数：共 6 行。人数从 5（2020）到 4（2025）。其中人数最高的是 2021（9），最低的是 2023（2）。", chart.Line},
		{"month,total", `[["2026-02",9],["2026-01",5]]`, "Total by month: 2026-02 (9); 2026-01 (5).", chart.Bar},
		{"kind,city,n", `[["a","x",1],["a","y",2],["b","x",3]]`, "N by kind and city: a / x (1); a / y (2); b / x (3).", chart.GroupedBar},
		{"height,weight", `[[1,2],[3,4],[5,7]]`, "3 results: 1 (weight: 2); 3 (weight: 4); 5 (weight: 7).", chart.Scatter},
	} {
		if got := Listing(free(t, c.names, c.rows), lang.Of(c.want)); got.Text != c.want || got.Chart.Kind != c.kind {
			t.Errorf("%s: %s (%s)", c.names, got.Text, got.Chart.Kind)
		}
	}
	cut := free(t, "name,n", `[["a",1],["b",2],["c",3],["d",9]]`)
	cut.Truncated = true
	if got := Listing(cut, lang.En); got.Text != "There are more than 4 rows, and only the first 4 are shown. They begin with a (1); b (2); c (3); and others." || got.Chart.Reason != chart.Truncated {
		t.Errorf("%+v", got)
	}
}

func TestDoubts(t *testing.T) {
	for _, c := range [][3]string{
		{"a,b", `[["x",null],["y",null]]`, "no value in any row"},
		{"order_count", `[[-1]]`, "negative"},
		{"销售占比", `[[140]]`, "outside"},
		{"a,rate", `[["x",0],["y",0],["z",0]]`, "0 in every row"},
		{"a,rate", `[["x",4e-10],["y",1e-10],["z",0]]`, ""},
		{"vote_share", `[[140]]`, "outside"},
		{"a,n", `[["x",1],["x",1],["y",2],["y",2]]`, "2 of the 4 rows"},
		{"count_change,share,earnings_per_share", `[[-1,40,-3]]`, ""},
		{"a", `[["x"],["x"]]`, ""},
		{"a", `[[null]]`, ""},
	} {
		if got := Doubts(free(t, c[0], c[1])); len(got) != min(len(c[2]), 1) || got != nil && !strings.Contains(got[0].En, c[2]) {
			t.Errorf("%s: %v", c[0], got)
		}
	}
}

// The gold rows have no column names, so this tries only the rules that need none.
func TestPublicGoldRowsAreListedTrulyAndSeldomDoubted(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testdb.Datasets(t), "public", "*", "cases.jsonl"))
	cases, doubted := 0, 0
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			var c struct {
				ID, Question string
				Rows         [][]any
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			rows, _ := json.Marshal(c.Rows)
			gold := free(t, strings.Repeat("c,", len(c.Rows[0])-1)+"c", string(rows))
			if cases++; Doubts(gold) != nil {
				doubted++
			}
			said := Listing(gold, lang.Of(c.Question)).Text
			if numbers := figure.Unverified(said, figure.Known{Table: gold}); numbers != nil && !strings.Contains(said, "…") {
				t.Errorf("%s: %q of %s", c.ID, numbers, said)
			}
		}
	}
	if t.Logf("%d of %d doubted", doubted, cases); cases == 0 || doubted*50 > cases {
		t.Error("more than 2% are doubted")
	}
}
