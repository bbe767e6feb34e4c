package bind

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/ast"
)

// Scan is what is read in place of a table: a SELECT of the permitted rows, with an item for each permitted column.
type Scan struct {
	*Query
	Written *ast.Select // what Query was bound from
	Masked  []bool      // for each column of the relation
	Fenced  bool        // the engine must not move the conditions of the outer query into it
	copied  []*Expr     // those of them that are harmless, and were copied in
}

// Seal completes a statement that was bound with a guard. It fences the scans if the
// statement could fail on a row that one of them hides, and cuts each down to what is
// needed. It reports whether any scan hides rows, and whether a masked column is used.
func (s *Statement) Seal() (limited, masked bool) {
	var queries []*Query
	used := map[*Relation][]int{}
	s.walk(map[*Query]bool{}, func(q *Query) {
		queries = append(queries, q)
		limited = limited || slices.ContainsFunc(relations(q.From), func(r *Relation) bool { return r.Scan != nil && r.Scan.Where != nil })
		for _, e := range q.exprs() {
			e.Walk(func(e *Expr) {
				if e.Op == OpColumn && !slices.Contains(used[e.Relation], e.Column) {
					used[e.Relation] = append(used[e.Relation], e.Column)
				}
			})
		}
	})
	fenced := limited && canFail(queries, used)
	for _, q := range queries {
		for _, r := range relations(q.From) {
			if fenced && r.Scan != nil && r.Scan.Where != nil {
				r.Scan = r.fenced(q.Where)
			}
		}
		shareJoins(q.From)
		for _, r := range relations(q.From) {
			if r.Scan == nil {
				continue
			}
			masks := slices.ContainsFunc(used[r], func(i int) bool { return r.Scan.Masked[i] })
			if masked = masked || masks; r.Scan.Where == nil && !masks && r.Scan.stored() {
				r.Scan = nil // the table itself will do
				continue
			}
			r.Scan = r.Scan.project(used[r])
		}
	}
	return limited, masked
}

// stored reports whether s reads a table of the database, not one that a skill defines.
func (s *Scan) stored() bool { return s.From.(*Relation).Table != nil }

// where returns s with other conditions.
func (s Scan) where(conditions []*Expr) *Scan {
	s.Query = new(*s.Query)
	if s.Where = nil; len(conditions) > 0 {
		s.Where = connect("and", conditions)
	}
	return &s
}

// project returns s with only the columns at the indexes, or with a constant if there are none.
func (s Scan) project(indexes []int) *Scan {
	all := s.Query
	s.Query = new(*all)
	s.Items, s.Columns = nil, nil
	for _, i := range slices.Sorted(slices.Values(indexes)) {
		s.Items, s.Columns = append(s.Items, all.Items[i]), append(s.Columns, all.Columns[i])
	}
	if s.Items == nil {
		s.Items, s.Columns = []*Expr{integer(1)}, []catalog.Column{{Name: "present"}}
	}
	return &s
}
