// Package eval scores wenshu on a set of questions with known answers. It counts
// wrong answers apart from unanswered questions, because they are far worse.
package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/yamlfile"
)

// Case is a question and what should come of it.
type Case struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	Question string    `json:"question"`
	Now      time.Time `json:"now"`
	History  []string  `json:"history"`
	Expect   string    `json:"expect"` // rows, clarify or decline
	SQL      string    `json:"sql"`    // gives the rows, if they are not stored
	Source   string    `json:"source"` // of SQL; the first by default
	Ordered  bool      `json:"ordered"`
	Rows     [][]any   `json:"rows"` // numbers are json.Number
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
	return cases, nil
}

func parseCase(line string) (c Case, err error) {
	bad := func(en, zh string, args ...any) error { return fault.New(fault.BadCases, en, zh, args...) }
	if !json.Valid([]byte(line)) {
		return c, bad("each line must be one whole JSON object", "每行须是一个完整的 JSON 对象")
	}
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	if err := decoder.Decode(&c); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return c, bad("`%s` cannot be a JSON %s; see docs/cli.md", "`%s` 不能是 JSON 的 %s；请参见 docs/cli.md", cmp.Or(mismatch.Field, "case"), mismatch.Value)
		}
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
	case slices.ContainsFunc(c.Rows, func(row []any) bool { return len(row) == 0 || len(row) != len(c.Rows[0]) }):
		return c, bad("every row must have the same columns, and at least one", "各行的列数须相同，且至少一列")
	case slices.ContainsFunc(slices.Concat(c.Rows...), nested):
		return c, bad("a cell of `rows` must be a number, text, true, false or null", "`rows` 的单元格只能是数字、文本、true、false 或 null")
	}
	return c, nil
}

func nested(cell any) bool {
	switch cell.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}
