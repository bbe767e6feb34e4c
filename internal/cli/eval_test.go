package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/app/apptest"
	"wenshu/internal/eval"
	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/testdb"
)

// accept requires that none of a file's cases is wrong, and three in four are right.
func accept(t *testing.T, p *apptest.Project, cases string) {
	o := run(t, p, "", "eval", "--min-right", "0.75", "--max-wrong", "0", cases)
	if o.status != 0 {
		t.Fatalf("%s%s", o.out, o.err)
	}
	t.Log(strings.TrimSpace(o.out[strings.LastIndex(o.out, "\n\n"):]))
}

func TestRetailCasesOnDemoData(t *testing.T) {
	cases, err := os.ReadFile("../../examples/retail/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range []string{"postgres", "duckdb"} {
		t.Run(engine, func(t *testing.T) {
			p := apptest.Retail(t, apptest.Demo(t, engine))
			accept(t, p, p.Write("cases.jsonl", string(cases)))
		})
	}
}

func TestRetailCasesWithStoredRows(t *testing.T) {
	cases := filepath.Join(testdb.Datasets(t), "retail", "cases.jsonl")
	url := testdb.Postgres(t)
	testdb.LoadRetail(t, url)
	accept(t, apptest.Retail(t, url), cases)
}

func writeCases(p *apptest.Project, cases ...string) string {
	var text strings.Builder
	for _, c := range cases {
		text.WriteString(`{"now": "2026-03-18T10:00:00+08:00", ` + c + "}\n")
	}
	return p.Write("cases.jsonl", text.String())
}

func TestEvalCountsWrongApartFromUnanswered(t *testing.T) {
	p := shop(t)
	file := writeCases(p,
		`"kind": "a", "question": "上个月销售额", "rows": [[123.6]]`,
		`"kind": "a", "question": "上个月各大区销售额", "sql": "SELECT 3.5, '华南' UNION ALL SELECT 120.1, '华东'"`,
		`"kind": "a", "question": "华南呢", "history": ["上个月销售额"], "rows": [[3.5]]`,
		`"kind": "a", "question": "2019年销售额", "sql": "SELECT sum(amount) FROM sales WHERE sold_on < '2020-01-01'"`,
		`"kind": "a", "question": "销售额同比", "expect": "clarify"`,
		`"kind": "b", "id": "off", "question": "上个月销售额", "rows": [[123.61]]`,
		`"kind": "b", "id": "rash", "question": "上个月销售额", "expect": "decline"`,
		`"kind": "b", "id": "timid", "question": "销售额同比", "rows": [[1]]`,
		`"kind": "b", "id": "stuck", "question": "讲个笑话", "expect": "decline"`)

	o := run(t, p, "", "eval", file)
	holds(t, o.out, "wrong off [b] 上个月销售额", `got:      [["123.60"]]`, "expected: rows [[123.61]]", "wrong rash", "unanswered timid", "unanswered stuck",
		"5 of 9 right (55.6%), 2 wrong, 2 unanswered")
	holds(t, o.err, "below the threshold")
	for flags, want := range map[string]int{"": 1, "--max-wrong 2": 0, "--max-wrong 2 --min-right 0.55": 0, "--max-wrong 2 --min-right 0.56": 1} {
		if o := run(t, p, "", append(strings.Fields("eval "+flags), file)...); o.status != want {
			t.Errorf("%q: exit %d", flags, o.status)
		}
	}

	report := decode[eval.Report](t, run(t, p, "", "eval", "--json", file).out)
	var got []eval.Tally
	for _, tally := range slices.Concat(report.Kinds, report.Routes) {
		tally.MedianMS, tally.P95MS = 0, 0
		got = append(got, tally)
	}
	want := []eval.Tally{
		{Name: "a", Cases: 5, Right: 5}, {Name: "b", Cases: 4, Wrong: 2, Unanswered: 2},
		{Name: "direct", Cases: 8, Right: 5, Wrong: 2, Unanswered: 1}, {Name: "none", Cases: 1, Unanswered: 1},
	}
	if !slices.Equal(got, want) || len(report.Failures) != 4 {
		t.Errorf("got %+v and %d failures", got, len(report.Failures))
	}
	if _, err := os.Stat(filepath.Join(p.Dir, ".wenshu")); err == nil {
		t.Error("eval wrote into the project")
	}
}

func TestEvalCountsCallsAndTokens(t *testing.T) {
	p := shop(t)
	p.UseModel(llmtest.New(t, llmtest.Call("decline", `{"reason":"这与数据无关。"}`)).Config())
	total := decode[eval.Report](t, run(t, p, "", "eval", "--json", writeCases(p, `"question": "讲个笑话", "expect": "decline"`)).out).Total
	if total.Right != 1 || total.Calls != 1 || total.Tokens != llmtest.PromptTokens+llmtest.CompletionTokens {
		t.Errorf("%+v", total)
	}
}

func TestEvalGivesNoScoreThatWouldMislead(t *testing.T) {
	p := shop(t)
	expect := func(c, want string) {
		t.Helper()
		if o := run(t, p, "", "eval", writeCases(p, `"id": "x", "question": "revenue", `+c)); o.status != 1 || o.out != "" || !strings.Contains(o.err, want) {
			t.Errorf("%s: %+v", c, o)
		}
	}
	expect(`"sql": "SELECT nothing"`, "x: the reference SQL failed")
	expect(`"sql": "DELETE FROM sales"`, "x: the reference SQL failed")
	expect(`"sql": "SELECT * FROM range(101)"`, "max_rows")
	expect(`"sql": "SELECT 1", "source": "shoq"`, "did you mean shop?")
	p.Vars["SHOP_URL"] = "duckdb:gone.duckdb"
	expect(`"rows": []`, "does not exist")
}

func TestEvalKeepsResumesAndComparesResults(t *testing.T) {
	p := shop(t)
	file := writeCases(p,
		`"id": "a", "question": "上个月各大区销售额", "rows": [[120.1], [3.5]]`,
		`"id": "b", "question": "上个月销售额", "rows": [[123.6]]`,
		`"id": "c", "kind": "odd", "question": "上个月 blorp", "expect": "decline"`)
	first, second := filepath.Join(p.Dir, "first.jsonl"), filepath.Join(p.Dir, "second.jsonl")
	holds(t, run(t, p, "", "eval", "--out", first, file).out, "2 of 3 right", "metrics: 1 of", "dimensions: 1 of", "unknown words: blorp (1)")
	holds(t, run(t, p, "", "trace", "--from", first, "b").out, "SELECT", "route: direct")
	holds(t, run(t, p, "", "eval", "--out", first, file).err, "--resume")
	holds(t, run(t, p, "", "eval", "--out", file, "--resume", file).err, "this is no result")
	holds(t, run(t, p, "", "eval", "--except", first, file).err, "no case is left")
	holds(t, run(t, p, "", "eval", "--id", "z", file).err, "no case \"z\"")
	holds(t, run(t, p, "", "eval", "--kind", "odd", file).out, "0 of 1 right")
	holds(t, run(t, p, "", "eval", "--sample", "2", file).out, " of 2 right")

	// A run is cut short in its second line. The metric then changes, so only a kept result can be right.
	whole, _ := os.ReadFile(first)
	p.Write("second.jsonl", string(whole[:slices.Index(whole, '\n')+40]))
	p.Edit(apptest.Model, "sum(amount)", "sum(amount * 2)")
	holds(t, run(t, p, "", "eval", "--out", second, "--resume", file).out, "wrong b", "1 of 3 right")
	holds(t, run(t, p, "", "eval", "--compare", first, second).out, "lost b (right → wrong)", "0 gained, 1 lost, of 3 cases")
}

func TestEvalAsksAgainWhatNoModelHeard(t *testing.T) {
	p := shop(t)
	file := writeCases(p, `"id": "a", "question": "讲个笑话", "expect": "decline"`, `"id": "b", "question": "讲个故事", "expect": "decline"`)
	out := filepath.Join(p.Dir, "out.jsonl")
	p.UseModel(llmtest.New(t, llmtest.Refuse(503, "down"), llmtest.Stream(llmtest.Finish("sensitive"))).Config())
	p.Vars["LLM_RETRIES"] = "0"
	holds(t, run(t, p, "", "eval", "--out", out, file).out, "0 of 2 right")
	p.UseModel(llmtest.New(t, llmtest.Call("decline", `{"reason":"这与数据无关。"}`)).Config())
	holds(t, run(t, p, "", "eval", "--out", out, "--resume", file).out, "1 of 2 right")
	if kept, err := eval.ReadResults(out); err != nil || len(kept) != 2 || kept[1].ID != "a" || kept[1].Verdict != eval.Right {
		t.Error(kept, err)
	}
}

func TestEvalStopsAtASpentBudget(t *testing.T) {
	p := shop(t)
	p.UseModel(llmtest.New(t).Config())
	p.Edit("wenshu.yaml", "sources:", "budgets: [{per: day, tokens: 1}]\nsources:")
	if o := run(t, p, "", "eval", writeCases(p, `"question": "讲个笑话", "expect": "decline"`)); o.status != 1 || o.out != "" || !strings.Contains(o.err, "budgets") {
		t.Errorf("%+v", o)
	}
}

func TestEvalRecordsAndReplays(t *testing.T) {
	p, tape := shop(t), t.TempDir()
	decline := llmtest.Call("decline", `{"reason":"这与数据无关。"}`)
	joke, story := `"question": "讲个笑话", "expect": "decline"`, `"id": "new", "question": "讲个故事", "expect": "decline"`
	expect := func(cases int, args ...string) {
		t.Helper()
		total := decode[eval.Report](t, run(t, p, "", append([]string{"eval", "--json"}, args...)...).out).Total
		if total.Right != cases || total.Calls != cases || total.Tokens != cases*(llmtest.PromptTokens+llmtest.CompletionTokens) {
			t.Errorf("%v: %+v", args, total)
		}
	}
	holds(t, run(t, p, "", "eval", "--record", tape, writeCases(p, joke)).err, "needs a model")
	p.UseModel(llmtest.New(t, decline, decline).Config())
	expect(1, "--record", tape, writeCases(p, joke))
	both := writeCases(p, joke, story)
	if o := run(t, p, "", "eval", "--replay", tape, both); o.status != 1 || o.out != "" || !strings.Contains(o.err, "new: "+tape+" holds no reply") {
		t.Errorf("%+v", o)
	}
	expect(2, "--record", tape, "--replay", tape, both)
	p.UseModel(llm.Config{})
	expect(2, "--replay", tape, both)
}

// TestEvalAsksSetsOfTheirOwnDatabases has the model give each case's reference, so it tests only the plumbing.
func TestEvalAsksSetsOfTheirOwnDatabases(t *testing.T) {
	const script = "CREATE TABLE pets (name text, age integer); INSERT INTO pets VALUES ('Rex', 3), ('Tom', 5), ('Bo''s', 7);"
	for _, engine := range []string{"sqlite", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			p, args := shop(t), []string{"eval"}
			if dump := p.Write("zoo/db/pets.sql", script); engine == "sqlite" {
				testdb.Exec(t, "sqlite:"+dump+"ite", script)
			} else {
				args = append(args, "--postgres", testdb.Postgres(t))
			}
			file := p.Write("zoo/cases.jsonl", `{"id": "z", "db": "pets", "dialect": "sqlite", "question": "And how old are they?", "hint": "Give ages only.", "rows": [[3], [5]], `+
				`"history": [{"question": "List the pets.", "sql": "SELECT name FROM pets WHERE name != \"Bo's\""}]}`)
			p.Write("wenshu.yaml", "sources: {shop: {url: '${SHOP_URL}'}}\nagent: {review: false}\n")
			model := llmtest.New(t, llmtest.Call("run_sql", `{"sql":"SELECT age FROM pets WHERE name != 'Bo''s'"}`))
			p.UseModel(model.Config())
			o := run(t, p, "", append(args, file)...)
			holds(t, o.out+o.err, "zoo", "1 of 1 right")
			holds(t, fmt.Sprint(model.Requests()[0].Messages), "Give ages only.", "List the pets.", "name != 'Bo''s'")
			if engine == "postgres" {
				holds(t, run(t, p, "", "eval", file).err, "give --postgres")
			}
		})
	}
}
