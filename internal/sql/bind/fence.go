package bind

import (
	"slices"
	"strings"

	"wenshu/internal/table"
)

// An engine may test a query's own conditions before a policy's. If one of them
// fails on a hidden row, the error tells that the row exists. A fence prevents
// that, but also keeps the engine from its indexes, so it is used only where
// something can fail. Whatever is not known to be harmless counts as able to.

// harmless is the primitives that give a result for every value.
var harmless = []string{
	OpColumn, opNull, OpCase, "and", "or", "not", "=", "<>", "<", "<=", ">", ">=", "in", "is null", "is distinct from",
	"coalesce", "nullif", "exists", "in query", "to text", "from bool", opWallClock,
	"quarter", "month", "week", "day", "isodow", "dow", "hour", // not the year, which can be infinite
	"count", "count rows", "sum", "avg", "min", "max", "row_number", "rank", "dense_rank",
}

// canFail reports whether a statement could fail on a row that a scan hides, given
// its queries, the outermost first, and the columns that they use of each relation.
func canFail(queries []*Query, used map[*Relation][]int) (found bool) {
	early := early(queries)
	for _, q := range queries {
		exprs, known := early[q]
		if !known {
			exprs = q.exprs()
		}
		for _, r := range relations(q.From) {
			if r.Scan != nil {
				exprs = append(exprs, r.Scan.project(used[r]).Items...)
			}
		}
		for _, e := range exprs {
			e.Walk(func(e *Expr) { found = found || e.canFail() })
		}
	}
	return found
}

func (e *Expr) canFail() bool {
	switch e.Op {
	case OpLiteral: // an engine may widen the numbers that meet it, until they overflow
		return e.Type.Numeric() && (len(e.Value) > 19 || e.scale > 6)
	case "to date", "to timestamp":
		return e.Args[0].Type == table.Text || e.stored != nil
	case "to int", "to float", "to decimal", "to bool": // NULL is given a type this way
		return e.Args[0].Op != opNull
	case "subquery": // fails on a second row
		return e.Query.Set != nil || !e.Query.Aggregated || len(e.Query.GroupBy) > 0
	case "+ interval", "- interval", "+ days", "- days": // a stored date, moved as far as a comparison of periods moves it
		date, by := e.Args[0], e.Args[1].Value
		for date.Op == "to date" || date.Op == "to timestamp" || date.Op == opWallClock {
			date = date.Args[0]
		}
		return date.Op != OpColumn || date.Relation.Table == nil || by == "" || len(by) > 3
	}
	return !slices.Contains(harmless, e.Op) && !strings.HasPrefix(e.Op, "trunc ") && !strings.HasPrefix(e.Op, "interval ")
}

// early returns, for the queries at the top of a statement, only those expressions that an engine
// could compute before the rows are grouped. By the time of the others, hidden rows are gone.
func early(queries []*Query) map[*Query][]*Expr {
	mentions, found := map[*Query]int{}, map[*Query][]*Expr{}
	for _, q := range queries {
		for _, r := range relations(q.From) {
			mentions[r.Definition()]++
		}
	}
	var grouped func(*Query) bool // reports whether each row of a query is a group
	grouped = func(q *Query) bool {
		all := true
		for _, s := range q.selects() {
			crossed := s.From != nil && !slices.ContainsFunc(joins(s.From), func(j *Join) bool { return j.On != nil })
			switch {
			case crossed && safeFilter(s.Where) && safeFilter(s.Having) && !slices.ContainsFunc(relations(s.From), func(r *Relation) bool {
				return r.Definition() == nil || mentions[r.Definition()] != 1 || !grouped(r.Definition())
			}):
				found[s] = nil
			case s.Aggregated:
				found[s] = s.ungrouped()
			default:
				all = false
			}
		}
		return all
	}
	grouped(queries[0])
	return found
}

// ungrouped returns the expressions of an aggregated query that may be computed on single rows.
func (q *Query) ungrouped() []*Expr {
	rows := Query{From: q.From, Where: q.Where, GroupBy: q.GroupBy}
	if !safeFilter(q.Having) {
		rows.Having = q.Having
	}
	list := rows.exprs()
	for _, e := range q.exprs() {
		e.Walk(func(e *Expr) {
			if e.aggregate {
				list = append(list, e.children()...)
			}
		})
	}
	return list
}

// safeFilter reports whether a condition on groups cannot fail on a hidden row. An engine may
// move a part that reads a key under the grouping, with all that the part uses.
func safeFilter(condition *Expr) bool {
	return !slices.ContainsFunc(conjuncts(condition), func(e *Expr) bool { return !e.keyless() && e.hidesFailure() })
}

// hidesFailure reports whether e could fail, with the columns of subqueries written out.
func (e *Expr) hidesFailure() bool {
	if e.Op == OpColumn {
		q := e.Relation.Definition()
		return q != nil && slices.ContainsFunc(q.selects(), func(s *Query) bool { return s.Items[e.Column].hidesFailure() })
	}
	return e.canFail() || e.Query != nil || slices.ContainsFunc(e.Args, (*Expr).hidesFailure)
}

// keyless reports whether e reads only constants and the results of aggregates and windows.
func (e *Expr) keyless() bool {
	switch {
	case e.aggregate || e.Over != nil:
		return true
	case e.Op == OpColumn:
		q := e.Relation.Definition()
		return q != nil && q.Set == nil && q.Items[e.Column].keyless()
	}
	return e.Query == nil && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.keyless() })
}

// fenced returns the scan of r behind a fence, with a copy of each part of the outer condition
// that compares one of its columns with constants, so that an index can still serve.
// Such a part rejects NULL, so the copy changes no result even under an outer join.
func (r *Relation) fenced(outer *Expr) *Scan {
	var copied []*Expr
	for _, e := range conjuncts(outer) {
		if column := e.tested(); column != nil && column.Relation == r && !r.Scan.Masked[column.Column] {
			copied = append(copied, e.testing(r.Scan.Items[column.Column]))
		}
	}
	s := r.Scan.where(append(conjuncts(r.Scan.Where), copied...))
	s.Fenced, s.copied = true, copied
	return s
}

// testing returns the comparison e, made of another column.
func (e Expr) testing(column *Expr) *Expr {
	e.Args = append([]*Expr{column}, e.Args[1:]...)
	return &e
}

// tested returns the column that e harmlessly compares with constants, if that is all that it does.
func (e *Expr) tested() *Expr {
	if !slices.Contains([]string{"=", "<>", "<", "<=", ">", ">=", "in"}, e.Op) || e.Args[0].Op != OpColumn ||
		slices.ContainsFunc(e.Args[1:], func(arg *Expr) bool { return !arg.constant() || arg.canFail() }) {
		return nil
	}
	return e.Args[0]
}
