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
	Inverts   bool       // it can turn a test around: NOT EXISTS, EXCEPT, IS NULL, a count of 0, or <> and < between columns
	Dictates  bool       // its result, or a number in it, was written out rather than read or computed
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
		u.Inverts = u.Inverts || strings.HasPrefix(q.Set.Op, "EXCEPT")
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
	operands := e.Operands()
	if subject, t, ok := testOf(e); ok {
		t.Negated = t.Negated != negated
		u.Tests, operands = append(u.Tests, t), []*bind.Expr{subject}
		u.Inverts = u.Inverts || !t.Stored && t.Op == "in" && t.Values[0].Value == "0"
	} else if e.Op != "not" && negated != (e.Op == "is null") || slices.Contains([]string{"<>", "<", "<=", "is distinct from"}, e.Op) {
		u.Inverts = true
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
	trail([]*bind.Expr{e}, func(e *bind.Expr) {
		if r := e.Relation; e.Op == bind.OpColumn && r.Table != nil {
			columns = add(columns, Column{strings.ToLower(r.Table.Name), strings.ToLower(r.Columns[e.Column].Name)})
		}
	})
	return columns
}

// trail visits some expressions, their operands, and those that fill the subqueries' columns among them.
func trail(exprs []*bind.Expr, visit func(*bind.Expr)) {
	for i := 0; i < len(exprs); i++ {
		exprs[i].Walk(func(e *bind.Expr) {
			if visit(e); e.Op == bind.OpColumn {
				exprs = add(slices.Clip(exprs), itemsAt(e.Relation.Definition(), e.Column)...)
			}
		})
	}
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
	reads := false
	for i, c := range q.Columns {
		if readsData(itemsAt(q, i)) {
			reads = true
		} else if c.Type.Numeric() {
			return true
		}
	}
	return !reads
}

// readsData reports whether some expression depends on the rows of a table.
func readsData(exprs []*bind.Expr) (reads bool) {
	trail(exprs, func(e *bind.Expr) {
		if e.Op == bind.OpColumn {
			reads = reads || e.Relation.Table != nil || e.Relation.Series != nil
		} else {
			counts := e.Op != bind.OpLiteral && len(e.Args) == 0 || e.Op == "count" || e.Op == "sum" || e.Over != nil
			reads = reads || counts
		}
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
