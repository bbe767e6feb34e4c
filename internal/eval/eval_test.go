package eval

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/testdb"
)

func rows(t *testing.T, text string) [][]any {
	t.Helper()
	c, err := parseCase(`{"question": "q", "rows": ` + text + `}`)
	if err != nil {
		t.Fatal(err)
	}
	return c.Rows
}

func TestMatch(t *testing.T) {
	const ordered, anyOrder = true, false
	zeros := strings.Repeat("0, ", 20)
	for _, c := range []struct {
		expected, got string
		ordered, want bool
	}{
		{`[["a", 1]]`, `[[9, "1.00", "a"]]`, ordered, true},
		{`[[1, 1]]`, `[[1, 2]]`, anyOrder, false}, // a column serves once
		{`[[1, 2]]`, `[[1]]`, anyOrder, false},
		{`[[1], [2]]`, `[[2], [1]]`, anyOrder, true},
		{`[[1], [2]]`, `[[2], [1]]`, ordered, false},
		{`[["a", 1], ["b", 2]]`, `[["a", 2], ["b", 1]]`, anyOrder, false}, // each column matches, but not row for row
		{`[[1], [1], [2]]`, `[[1], [2], [2]]`, anyOrder, false},
		{`[[1]]`, `[[1], [2]]`, anyOrder, false},
		{`[[0.33]]`, `[[0.3333]]`, ordered, true},
		{`[[0.33]]`, `[[0.336]]`, ordered, false},
		{`[[0.24]]`, `[[24]]`, ordered, false},
		{`[[9007199254740993]]`, `[["9007199254740992"]]`, ordered, false},
		{`[["007"]]`, `[["7"]]`, ordered, false},
		{`[[1e999999999]]`, `[[1]]`, ordered, false},
		{`[["2026-02-01 00:00:00"]]`, `[["2026-02-01"]]`, ordered, true},
		{`[["2026-02-01 00:00:01"]]`, `[["2026-02-01"]]`, ordered, false},
		{`[[null]]`, `[[0]]`, ordered, false},
		{`[[null]]`, `[[""]]`, ordered, false},
		{`[]`, `[]`, ordered, true},
		{`[[null]]`, `[]`, ordered, true},
		{`[[0]]`, `[]`, ordered, false},
		{`[]`, `[[0]]`, ordered, false},
		{`[[` + zeros + `1]]`, `[[` + zeros + `2]]`, anyOrder, false}, // in less than 20! steps
	} {
		if got := Match(rows(t, c.expected), rows(t, c.got), c.ordered, 2); got != c.want {
			t.Errorf("%s against %s: %t", c.got, c.expected, got)
		}
	}
}

// TestMatchSeesThroughLayoutButNotAChange gives the expected rows as an answer
// would hold them, and then alters one cell to a value that is nowhere else.
func TestMatchSeesThroughLayoutButNotAChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		height, width, extra := 1+random.IntN(6), 1+random.IntN(4), random.IntN(3)
		place, ordered := random.Perm(width+extra), random.IntN(2) == 0
		var expected, got [][]any
		for range height {
			want, have := make([]any, width), slices.Repeat([]any{"extra"}, width+extra)
			for j := range want {
				n := decimal.New(random.Int64N(5)-2, -2)
				forms := [][2]any{{nil, nil}, {"a", "a"}, {json.Number(n.String()), n.StringFixed(4)}, {json.Number(n.String()), n.InexactFloat64() + 0.004}}
				form := forms[random.IntN(len(forms))]
				want[j], have[place[j]] = form[0], form[1]
			}
			expected, got = append(expected, want), append(got, have)
		}
		if !ordered {
			random.Shuffle(height, func(i, j int) { got[i], got[j] = got[j], got[i] })
		}
		if !Match(expected, got, ordered, 2) {
			t.Fatalf("%v does not match %v", got, expected)
		}
		got[random.IntN(height)][place[random.IntN(width)]] = 0.03
		if Match(expected, got, ordered, 2) {
			t.Fatalf("%v matches %v", got, expected)
		}
	}
}

func TestStoredPlacesAreTheFilesMost(t *testing.T) {
	for text, want := range map[string]int32{`[[1]]`: 2, `[[0.5, "0.1234"]]`: 4, `[[1e-5]]`: 5, `[[0.123456789012]]`: 8} {
		if got := storedPlaces([]Case{{Gold: Gold{Rows: rows(t, `[[7]]`)}}, {Gold: Gold{Rows: rows(t, text)}}}); got != want {
			t.Errorf("%s has %d places", text, got)
		}
	}
}

func TestJudge(t *testing.T) {
	one := rows(t, `[[1]]`)
	statuses := []app.Status{app.Answered, app.Clarify, app.Declined, app.Denied, app.NeedsModel, app.Failed}
	for expect, right := range map[string]app.Status{"rows": app.Answered, "clarify": app.Clarify, "decline": app.Declined} {
		for _, status := range statuses {
			want := Unanswered
			switch status {
			case right:
				want = Right
			case app.Answered:
				want = Wrong
			}
			if got := judge(Case{Expect: expect, Gold: Gold{Rows: one}}, &app.Answer{Status: status, Rows: one}); got != want {
				t.Errorf("%s where %s is expected: %s", status, expect, got)
			}
		}
	}
	if got := judge(Case{Expect: "rows", Gold: Gold{Rows: one}}, &app.Answer{Status: app.Answered, Rows: one, Truncated: true}); got != Wrong {
		t.Errorf("a truncated answer is %s", got)
	}
}

func read(text string) ([]Case, error) { return Read("cases.jsonl", strings.NewReader(text)) }

const goodCase = `{"question": "q", "rows": [[1]], "sql": null, "author": "ignored"}`

func TestReadTakesFilesFromWindows(t *testing.T) {
	text := "\r\n" + goodCase + "\r\n"
	for _, saved := range []string{"\ufeff" + text, "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"} {
		if cases, err := read(saved); err != nil || len(cases) != 1 || cases[0].ID != "line 2" || cases[0].Expect != "rows" {
			t.Errorf("%q: %+v, %v", saved, cases, err)
		}
	}
}

func TestReadNamesTheLineAndTheFault(t *testing.T) {
	for line, want := range map[string]string{
		goodCase + "]":                           "one whole JSON object",
		`[]`:                                     "cannot be a JSON array",
		`null`:                                   "no `question`",
		`{"question": "q"}`:                      "`rows` or `sql`",
		`{"question": "q", "expect": "x"}`:       "rows, clarify or decline",
		`{"question": "q", "now": "today"}`:      "2026-03-18T10:00:00+08:00",
		`{"question": "q", "history": "a"}`:      "`history` cannot be a JSON string",
		`{"question": "q", "rows": [[1], []]}`:   "the same columns",
		`{"question": "q", "rows": [[{"a":1}]]}`: "a cell of `rows`",
	} {
		_, err := read(goodCase + "\n" + line)
		if !fault.Is(err, fault.BadCases) || !strings.Contains(err.Error(), "cases.jsonl:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
	for text, want := range map[string]string{"\n": "no case", "\xcf\xfa": "not UTF-8"} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzCase(f *testing.F) {
	f.Add(goodCase)
	f.Add(`{"question": "q", "rows": [["a", null, 1e400], [true, "2026-02-01 00:00:00", -0.5]]}`)
	f.Fuzz(func(t *testing.T, line string) {
		if c, err := parseCase(line); err == nil && c.Expect == "rows" && !Match(c.Rows, c.Rows, true, storedPlaces([]Case{c})) {
			t.Errorf("%v does not match itself", c.Rows)
		}
	})
}

func TestPublicCasesAccept(t *testing.T) {
	const tied = `"ordered": true, "ties": true, "rows": [["b", 3], ["a", 1], ["c", 1]]`
	for _, c := range []struct {
		gold, got string
		want      bool
	}{
		{tied, `[["b", 3], ["c", 1], ["a", 1]]`, true},
		{tied, `[["a", 1], ["c", 1], ["b", 3]]`, false},
		{`"ordered": true, "ties": true, "rows": [["b"], ["a"], ["c"]]`, `[["b"], ["c"], ["a"]]`, true},
		{`"rows": [["a", 2]], "also": [{"rows": [[7]]}]`, `[[7]]`, true},
		{`"rows": [["a", 2]], "also": [{"rows": [[7]]}]`, `[[2]]`, false},
		{`"rows": [[0.33, 0.6666666666]]`, `[[0.3333333, 0.66666669]]`, true},
		{`"rows": [[0.33, 0.6666666666]]`, `[[0.33, 0.67]]`, false},
		{`"rows": [[12345678]]`, `[[12345679]]`, false},
		{`"rows": [[1, "2024-06-01T00:00:00+00:00", "2024-06-01T10:00:00"]]`, `[[true, "2024-06-01", "2024-06-01 10:00:00"]]`, true},
	} {
		cases, err := read(`{"db": "d", "question": "q", "now": "2024-06-14T12:00:00", "history": ["a", {"question": "b", "sql": "s"}], ` + c.gold + `}`)
		if err != nil || cases[0].accepts(rows(t, c.got)) != c.want || cases[0].Now.Hour() != 12 || !slices.Equal(cases[0].History, []Turn{{"a", ""}, {"b", "s"}}) {
			t.Errorf("%s against %s: %+v, %v", c.got, c.gold, cases, err)
		}
	}
}

func TestEveryPublicGoldIsReadAndAcceptsItself(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testdb.Datasets(t), "public", "*", "cases.jsonl"))
	cases, err := Load(files, Selection{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if found, _ := filepath.Glob(c.database + ".sql*"); !c.accepts(c.Rows) || c.accepts(append(c.Rows, c.Rows...)) || found == nil {
			t.Errorf("%s, on %s", c.ID, c.database)
		}
	}
}

func TestSamplesAreSeededNestedAndFresh(t *testing.T) {
	var cases []Case
	for i := range 100 {
		cases = append(cases, Case{ID: strconv.Itoa(i)})
	}
	ids := func(s Selection) map[string]bool {
		picked := map[string]bool{}
		for _, c := range s.From(cases) {
			picked[c.ID] = true
		}
		return picked
	}
	for seed := range uint64(20) {
		small := ids(Selection{Sample: 10, Seed: seed})
		large, fresh := ids(Selection{Sample: 30, Seed: seed}), ids(Selection{Sample: 10, Seed: seed, Except: small})
		if len(small) != 10 || len(large) != 30 || len(fresh) != 10 || maps.Equal(small, ids(Selection{Sample: 10, Seed: seed + 1})) {
			t.Errorf("seed %d: %v", seed, small)
		}
		for id := range small {
			if !large[id] || fresh[id] {
				t.Errorf("seed %d: case %s", seed, id)
			}
		}
	}
}
