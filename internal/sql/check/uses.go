package check

import (
	"slices"
	"strconv"
	"strings"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// Uses is what a statement reads and tests, however it is laid out, so that it can
// be held up to a question. It holds only what the author wrote, and no row rule.
type Uses struct {
	Tables    []string
	Columns   []Column
	Outputs   []string // the names of its result's columns
	Tests     []Test
	Constants []Constant // those that no test compares with, limits included
	Excludes  bool       // it has some way of leaving rows out: NOT, <>, <, IS NULL, EXCEPT, = 0
	Dictates  bool       // a number in its result was written out, not read or computed
}

// Column is a stored column, named in lower case.
type Column struct{ Table, Name string }

func (c Column) String() string { return c.Table + "." + c.Name }

// Constant is a literal.
type Constant struct {
	Type  table.Type
	Value string
}

// Test compares something with constants, which stand on its right.
type Test struct {
	Columns []Column // that the subject is computed from
	Stored  bool     // the subject is the one column, as it is stored
	Op      string   // in, like, <, <=, > or >=
	Negated bool     // by NOT or <> on the test itself
	Values  []Constant
	Pos     int
}

// UsesOf returns what s reads and tests.
func UsesOf(s *bind.Statement) Uses {
	u := &Uses{Dictates: dictates(s.Query)}
	for _, c := range s.Columns {
		u.Outputs = append(u.Outputs, c.Name)
	}
	u.query(s.Query)
	return *u
}

func (u *Uses) query(q *bind.Query) {
	for _, cte := range q.With {
		u.query(cte.Query)
	}
	if q.Limit != nil {
		for _, n := range []int64{*q.Limit, q.Offset + 1} {
			u.Constants = add(u.Constants, Constant{table.Int, strconv.FormatInt(n, 10)})
		}
	}
	if q.Set != nil {
		u.Excludes = u.Excludes || strings.HasPrefix(q.Set.Op, "EXCEPT")
		u.query(q.Set.Left)
		u.query(q.Set.Right)
		return
	}
	b := blockOf(q)
	for _, r := range b.relations {
		switch {
		case r.Table != nil:
			u.Tables = add(u.Tables, strings.ToLower(r.Table.Name))
		case r.Series != nil:
			u.expr(r.Series[0], false)
			u.expr(r.Series[1], false)
		case r.Query != nil:
			u.query(r.Query)
		}
	}
	exprs := slices.Concat(q.Items, b.conditions, q.GroupBy, []*bind.Expr{q.Having})
	for _, o := range q.OrderBy {
		exprs = append(exprs, o.Expr)
	}
	for _, e := range exprs {
		u.expr(e, false)
	}
}

func (u *Uses) expr(e *bind.Expr, negated bool) {
	if e == nil {
		return
	}
	u.Excludes = u.Excludes || slices.Contains([]string{"not", "<>", "<", "<=", "is null", "is distinct from"}, e.Op)
	operands := e.Operands()
	if subject, t, ok := testOf(e); ok {
		t.Negated = t.Negated != negated
		u.Tests, operands = append(u.Tests, t), []*bind.Expr{subject}
		u.Excludes = u.Excludes || t.Values[0].Value == "0" || t.Values[0].Type == table.Bool
	}
	switch {
	case e.Op == bind.OpLiteral:
		u.Constants = add(u.Constants, Constant{e.Type, e.Value})
	case e.Op == bind.OpColumn && e.Relation.Table != nil:
		u.Columns = add(u.Columns, sources(e)...)
	case e.Op == "to decimal": // the rest is its size
		operands = operands[:1]
	case e.Query != nil:
		u.query(e.Query)
	}
	for _, operand := range operands {
		u.expr(operand, e.Op == "not" && !negated)
	}
}

// testOf reads e as a test, if it compares one thing with constants.
func testOf(e *bind.Expr) (subject *bind.Expr, t Test, ok bool) {
	t = Test{Op: e.Op, Pos: e.Pos}
	args := e.Args
	switch e.Op {
	case "=", "in", "<>", "is distinct from":
		t.Op, t.Negated = "in", e.Op != "=" && e.Op != "in"
	case "like", "ilike":
		t.Op, args = "like", args[:2]
	case "<", "<=", ">", ">=":
		if args[0].Op == bind.OpLiteral {
			t.Op = strings.NewReplacer("<", ">", ">", "<").Replace(e.Op)
		}
	default:
		return nil, t, false
	}
	for _, arg := range args {
		switch {
		case arg.Op == bind.OpLiteral:
			t.Values = append(t.Values, Constant{arg.Type, arg.Value})
		case subject != nil:
			return nil, t, false
		default:
			subject = arg
		}
	}
	if subject == nil || t.Values == nil {
		return nil, t, false
	}
	_, t.Stored = originOf(subject)
	t.Columns = sources(subject)
	return subject, t, true
}

// sources returns the stored columns that e is computed from, through subqueries in FROM.
func sources(e *bind.Expr) (columns []Column) {
	seen := map[*bind.Expr]bool{}
	var follow func(*bind.Expr)
	follow = func(e *bind.Expr) {
		if e.Op != bind.OpColumn {
			return
		}
		if r := e.Relation; r.Table != nil {
			columns = add(columns, Column{strings.ToLower(r.Table.Name), strings.ToLower(r.Columns[e.Column].Name)})
		}
		for _, item := range itemsAt(e.Relation.Definition(), e.Column) {
			if !seen[item] {
				seen[item] = true
				item.Walk(follow)
			}
		}
	}
	e.Walk(follow)
	return columns
}

// itemsAt returns the expressions that fill one column of q: one for each side of a set operation.
func itemsAt(q *bind.Query, column int) []*bind.Expr {
	switch {
	case q == nil:
		return nil
	case q.Set != nil:
		return append(itemsAt(q.Set.Left, column), itemsAt(q.Set.Right, column)...)
	}
	return q.Items[column : column+1]
}

func dictates(q *bind.Query) bool {
	for i, c := range q.Columns {
		if c.Type.Numeric() && !slices.ContainsFunc(itemsAt(q, i), readsData) {
			return true
		}
	}
	return false
}

// readsData reports whether e depends on any row.
func readsData(e *bind.Expr) (reads bool) {
	e.Walk(func(e *bind.Expr) {
		reads = reads || e.Op != bind.OpLiteral && len(e.Args) == 0 || e.Op == "count" || e.Op == "sum" || e.Over != nil
	})
	return reads
}

func add[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
