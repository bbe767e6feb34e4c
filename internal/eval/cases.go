// Package eval scores wenshu on a set of questions with known answers. It counts
// wrong answers apart from unanswered questions, because they are far worse.
//
// A case is asked of the project or, as public text-to-SQL sets are, of a bare
// database (database.go). Runs are slow, so outcomes go to a file as they come
// (results.go), and a model's replies can be replayed (tape.go).
package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/yamlfile"
)

// Case is a question and what should come of it. docs/eval.md describes its JSON.
type Case struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	DB       string    `json:"db"` // asked of this database alone, and not of the project
	Question string    `json:"question"`
	Hint     string    `json:"hint"`
	Now      time.Time `json:"-"`
	History  []Turn    `json:"history"`
	Dialect  string    `json:"dialect"` // of the SQL in History
	Expect   string    `json:"expect"`  // rows, clarify or decline
	SQL      string    `json:"sql"`     // gives the rows, if they are not stored
	Source   string    `json:"source"`  // of SQL; the first by default
	Gold
	Also []Gold `json:"also"` // other right answers
	Ties bool   `json:"ties"` // some rows tie on the key that orders them

	database string // the path of DB, less its extension
	places   int32  // the decimals to which rows are compared; 0 for those of each column
}

// Gold is a right answer.
type Gold struct {
	Ordered bool    `json:"ordered"`
	Rows    [][]any `json:"rows"` // numbers are json.Number
}

// Turn is an earlier turn of a case's conversation.
type Turn struct{ Question, SQL string }

// UnmarshalJSON also takes a question alone.
func (t *Turn) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &t.Question) == nil {
		return nil
	}
	type fields Turn
	return json.Unmarshal(data, (*fields)(t))
}

var comparedText = regexp.MustCompile(`(?i)([=<>]\s*|\blike\s+)"([^"]*)"`)

// standard puts in single quotes the text that SQLite lets a query compare in double ones, which a model would copy.
func (c Case) standard(sql string) string {
	if c.Dialect != "sqlite" {
		return sql
	}
	return comparedText.ReplaceAllStringFunc(sql, func(match string) string {
		parts := comparedText.FindStringSubmatch(match)
		return parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'"
	})
}

// timeless is when a case with a database of its own is asked if it does not say, so that its prompts can be replayed.
var timeless = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// Load returns the one or more cases that s picks from each file.
func Load(files []string, s Selection) (picked []Case, err error) {
	seen := map[string]bool{}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, fault.New(fault.BadCases, "cannot read the cases: %v", "无法读取用例：%v", err)
		}
		cases, err := Read(name, file)
		file.Close()
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			if seen[c.ID] {
				return nil, fault.New(fault.BadCases, "%s: two cases are called %q; give each an `id` of its own", "%s：有两个用例都叫 %q；请给每个用例不同的 `id`", name, c.ID)
			}
			seen[c.ID] = true
		}
		picked = append(picked, s.From(cases)...)
	}
	for _, id := range s.IDs {
		if !seen[id] {
			return nil, fault.New(fault.BadCases, "there is no case %q", "没有用例 %q", id).Suggest(id, slices.Sorted(maps.Keys(seen)))
		}
	}
	if picked == nil {
		return nil, fault.New(fault.BadCases, "no case is left by --id, --kind and --except", "经 --id、--kind 和 --except 筛选后没有剩下任何用例")
	}
	return picked, nil
}

// Read reads a file of at least one case, one JSON object a line, and reports the lines that are bad.
func Read(name string, r io.Reader) ([]Case, error) {
	var problems fault.Problems
	text, _ := yamlfile.Read(name, r, &problems)
	var cases []Case
	at := fault.Place{File: name}
	for line := range strings.Lines(text) {
		if at.Line++; strings.TrimSpace(line) == "" {
			continue
		}
		c, err := parseCase(line)
		if err != nil {
			problems.Add(at, err)
		}
		c.ID = cmp.Or(c.ID, fmt.Sprint("line ", at.Line))
		cases = append(cases, c)
	}
	if cases == nil && problems == nil {
		problems.Addf(fault.Place{File: name}, "the file holds no case", "文件中没有用例")
	}
	if problems != nil {
		const shown = 20
		return nil, problems[:min(len(problems), shown)].List(fault.BadCases)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, fault.From(err)
	}
	places, dir := storedPlaces(cases), filepath.Dir(path)
	for i := range cases {
		c := &cases[i]
		switch {
		case c.Rows == nil:
			c.places = referencePlaces
		case c.DB == "":
			c.places = places
		}
		if c.DB != "" {
			c.database, c.Kind, c.Now = filepath.Join(dir, "db", c.DB), cmp.Or(c.Kind, filepath.Base(dir)), cmp.Or(c.Now, timeless)
		}
	}
	return cases, nil
}

func parseCase(line string) (c Case, err error) {
	bad := func(en, zh string, args ...any) error { return fault.New(fault.BadCases, en, zh, args...) }
	if !json.Valid([]byte(line)) {
		return c, bad("each line must be one whole JSON object", "每行须是一个完整的 JSON 对象")
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](decoder.Decode(&c)); ok {
		field := strings.TrimPrefix(cmp.Or(mismatch.Field, "case"), "Gold.")
		return c, bad("`%s` cannot be a JSON %s; see docs/eval.md", "`%s` 不能是 JSON 的 %s；请参见 docs/eval.md", field, mismatch.Value)
	}
	if c.Now, err = askedAt(line, c.DB != ""); err != nil {
		return c, bad("write `now` as in 2026-03-18T10:00:00+08:00", "`now` 须形如 2026-03-18T10:00:00+08:00")
	}
	c.Expect = cmp.Or(c.Expect, "rows")
	switch {
	case strings.TrimSpace(c.Question) == "":
		return c, bad("the case has no `question`", "用例缺少 `question`")
	case !slices.Contains([]string{"rows", "clarify", "decline"}, c.Expect):
		return c, bad("`expect` must be rows, clarify or decline", "`expect` 只能是 rows、clarify 或 decline")
	case c.Expect == "rows" && c.Rows == nil && c.SQL == "":
		return c, bad("the case needs `rows` or `sql`", "用例须有 `rows` 或 `sql`")
	case c.DB != "" && !filepath.IsLocal(c.DB):
		return c, bad("`db` must name a file in the folder db", "`db` 须是 db 目录中的文件名")
	case slices.ContainsFunc(c.Also, func(g Gold) bool { return g.Rows == nil }):
		return c, bad("each of `also` needs `rows`", "`also` 的每一项都须有 `rows`")
	}
	for _, g := range c.golds() {
		if slices.ContainsFunc(g.Rows, func(row []any) bool { return len(row) == 0 || len(row) != len(g.Rows[0]) }) {
			return c, bad("every row must have the same columns, and at least one", "各行的列数须相同，且至少一列")
		}
		if slices.ContainsFunc(slices.Concat(g.Rows...), nested) {
			return c, bad("a cell of `rows` must be a number, text, true, false or null", "`rows` 的单元格只能是数字、文本、true、false 或 null")
		}
	}
	return c, nil
}

func (c Case) golds() []Gold { return append([]Gold{c.Gold}, c.Also...) }

// askedAt reads a case's `now`. That of a bare database, whose calendar is in UTC, needs no offset.
func askedAt(line string, bare bool) (time.Time, error) {
	var c struct{ Now string }
	if err := json.Unmarshal([]byte(line), &c); err != nil || c.Now == "" {
		return time.Time{}, err
	}
	if at, err := time.Parse("2006-01-02T15:04:05", c.Now); err == nil && bare {
		return at, nil
	}
	return time.Parse(time.RFC3339, c.Now)
}

func nested(cell any) bool {
	switch cell.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}
