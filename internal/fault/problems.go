package fault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wenshu/internal/lang"
)

// Place is a line of a project's file. Line is 0 for the file as a whole.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is an error in a project's files.
type Problem struct {
	Place
	Err *Error
}

// Problems collects errors so that all are reported at once.
type Problems []Problem

// Add records err at a place.
func (ps *Problems) Add(at Place, err error) { *ps = append(*ps, Problem{at, From(err)}) }

// Addf records a message, formatted as by [lang.Textf], and returns its error.
func (ps *Problems) Addf(at Place, en, zh string, args ...any) *Error {
	err := New(BadProject, en, zh, args...)
	ps.Add(at, err)
	return err
}

// In lists the problems in l, one a line, in the order of their places.
func (ps Problems) In(l lang.Lang) string {
	sorted := slices.Clone(ps)
	slices.SortStableFunc(sorted, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	lines := make([]string, len(sorted))
	for i, p := range sorted {
		lines[i] = p.String() + ": " + p.Err.In(l)
	}
	return strings.Join(slices.Compact(lines), "\n")
}

// List returns the problems as the message of one error.
func (ps Problems) List(code Code) *Error {
	return &Error{Code: code, Text: lang.Text{En: ps.In(lang.En), Zh: ps.In(lang.Zh)}}
}

// Err returns one error that lists the problems, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return New(BadProject, "the project has problems; fix them and run `wenshu check`:\n%s",
		"项目文件有误，请修正后运行 `wenshu check`：\n%s", ps.List(BadProject).Text)
}
