// Package eval scores wenshu on a set of questions with known answers. It counts
// wrong answers apart from unanswered questions, because they are far worse.
package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wenshu/internal/fault"
)

// maxBytes is the size limit of a file of cases.
const maxBytes = 64 << 20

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

// Read reads cases, one JSON object a line, and reports every bad line of the named file.
func Read(name string, r io.Reader) ([]Case, error) {
	var problems fault.Problems
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), maxBytes+1))
	if err != nil {
		problems.Addf(fault.Place{File: name}, "cannot read the file: %v", "无法读取文件：%v", err)
	} else if len(data) > maxBytes {
		problems.Addf(fault.Place{File: name}, "the file is larger than %d MB; split it", "文件超过 %d MB，请拆分", maxBytes>>20)
		data = nil
	}
	var cases []Case
	at := fault.Place{File: name}
	for line := range bytes.Lines(data) {
		if at.Line++; len(bytes.TrimSpace(line)) == 0 {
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

func parseCase(line []byte) (c Case, err error) {
	bad := func(en, zh string, args ...any) error { return fault.New(fault.BadCases, en, zh, args...) }
	if !utf8.Valid(line) {
		return c, bad("the file is not UTF-8; save it as UTF-8", "文件不是 UTF-8 编码，请另存为 UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	if err := decoder.Decode(&c); err != nil || decoder.More() {
		return c, bad("each line must be one JSON object, with `now` as in 2026-03-18T10:00:00+08:00: %v", "每行须是一个 JSON 对象，`now` 形如 2026-03-18T10:00:00+08:00：%v", cmp.Or(err, errMore))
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
	}
	return c, nil
}

var errMore = errors.New("more follows the object")
