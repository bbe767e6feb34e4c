package fault

import (
	"cmp"
	"errors"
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

// Addf records a message, formatted as by [lang.Textf].
func (ps *Problems) Addf(at Place, en, zh string, args ...any) *Recorded {
	err := New(BadProject, en, zh, args...)
	ps.Add(at, err)
	return (*Recorded)(err)
}

// Recorded is an Error that is in a list. It is no error itself, since nothing is left to handle.
type Recorded Error

// Suggest is as [Error.Suggest].
func (r *Recorded) Suggest(name string, known []string) *Recorded {
	return (*Recorded)((*Error)(r).Suggest(name, known))
}

// In lists the problems in l, one a line, in the order of their places.
func (ps Problems) In(l lang.Lang) string {
	sorted := slices.Clone(ps)
	slices.SortStableFunc(sorted, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	var lines []string
	for _, p := range sorted {
		if line := p.String() + ": " + p.Err.In(l); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// List returns the problems as the message of one error.
func (ps Problems) List(code Code) *Error {
	var causes []error
	for _, p := range ps {
		causes = append(causes, p.Err.Cause)
	}
	return &Error{Code: code, Text: lang.Text{En: ps.In(lang.En), Zh: ps.In(lang.Zh)}, Problems: ps, Cause: errors.Join(causes...)}
}

// Err returns one error that lists a project's problems, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	err := ps.List(BadProject)
	if len(ps) > 1 || ps[0].Line > 0 { // of a missing file, a check has no more to say
		err.Text = lang.Textf("the project has problems; fix them and run `wenshu check`:\n%s", "项目文件有误，请修正后运行 `wenshu check`：\n%s", err.Text)
	}
	return err
}
