package skill

import (
	"maps"
	"slices"
	"strings"

	"wenshu/internal/sql/ast"
)

// DefaultOn returns the aggregate's default filter that a value of d would replace, or nil.
func (m *Metric) DefaultOn(d *Dimension) *Default {
	if i := slices.IndexFunc(m.Defaults, func(own Default) bool { return m.Replaces(d, own) }); i >= 0 {
		return &m.Defaults[i]
	}
	return nil
}

// Replaces reports whether a value of d takes the place of one of the
// aggregate's defaults: the two read a column in common.
func (m *Metric) Replaces(d *Dimension, own Default) bool {
	return overlap(columnsOf(m.Table.pick(d.Exprs)), m.tested(own))
}

// TermReplaces is like Replaces for a term, which must pick values of the
// default's columns. One that only excludes some leaves the default in force.
func (m *Metric) TermReplaces(t *Term, own Default) bool {
	tested := m.tested(own)
	var picks func(ast.Expr) bool
	picks = func(e ast.Expr) bool {
		if call, ok := e.(*ast.Call); ok && call.Name == "and" {
			return slices.ContainsFunc(call.Args, picks)
		}
		read := columnsOf(e)
		shared := overlap(read, tested)
		maps.DeleteFunc(read, func(c ast.Column, _ bool) bool { return tested[c] })
		return shared && len(read) == 0 && !excludes(e)
	}
	return picks(t.Expr)
}

func excludes(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	if ok && call.Name == "not" {
		call, ok = call.Args[0].(*ast.Call)
		return ok && call.Name != "is null"
	}
	return ok && (call.Name == "<>" || call.Name == "is distinct from")
}

func (m *Metric) tested(own Default) map[ast.Column]bool {
	return columnsOf(m.Table.pick(own.Dimension.Exprs))
}

// SharesColumn reports whether d and other read a column in common.
func (d *Dimension) SharesColumn(other *Dimension) bool {
	return overlap(columnsOf(d.Exprs...), columnsOf(other.Exprs...))
}

// columnsOf returns the columns that exprs read, named in lower case as the binder would match them.
func columnsOf(exprs ...ast.Expr) map[ast.Column]bool {
	read := map[ast.Column]bool{}
	for _, e := range exprs {
		ast.Walk(e, func(e ast.Expr) {
			if c, ok := e.(*ast.Column); ok {
				read[ast.Column{Table: c.Table, Name: strings.ToLower(c.Name)}] = true
			}
		})
	}
	return read
}

func overlap(a, b map[ast.Column]bool) bool {
	for c := range a {
		if b[c] {
			return true
		}
	}
	return false
}
