package skill

import (
	"slices"

	"wenshu/internal/sql/ast"
)

// Path returns the joins that lead from t to another table, and whether any do.
func (t *Table) Path(to *Table) ([]*Join, bool) {
	path, ok := t.paths[to]
	return path, ok
}

// Reached returns t and every table that its joins lead to, nearest first.
func (t *Table) Reached() []*Table {
	reached := []*Table{t}
	for i := 0; i < len(reached); i++ {
		for _, j := range reached[i].Joins {
			if !slices.Contains(reached, j.To) {
				reached = append(reached, j.To)
			}
		}
	}
	return reached
}

// TablesOf returns the tables whose columns e reads.
func (m *Model) TablesOf(e ast.Expr) []*Table {
	var tables []*Table
	ast.Walk(e, func(e ast.Expr) {
		if c, ok := e.(*ast.Column); ok && !slices.Contains(tables, m.tables[c.Table]) {
			tables = append(tables, m.tables[c.Table])
		}
	})
	return tables
}

// Reaches reports whether each row of from has one value of e.
func (m *Model) Reaches(from *Table, e ast.Expr) bool {
	return !slices.ContainsFunc(m.TablesOf(e), func(t *Table) bool {
		_, ok := from.paths[t]
		return !ok
	})
}

// Pick returns the first of exprs that from reaches, or nil.
func (m *Model) Pick(from *Table, exprs []ast.Expr) ast.Expr {
	for _, e := range exprs {
		if m.Reaches(from, e) {
			return e
		}
	}
	return nil
}

// Read returns the one of exprs that an aggregate reads: the first that its table
// reaches, or else that a table of its details does. It returns nil if there is none.
func (m *Model) Read(leaf *Metric, exprs []ast.Expr) ast.Expr {
	for _, from := range append([]*Table{leaf.Table}, leaf.Table.Details...) {
		if e := m.Pick(from, exprs); e != nil {
			return e
		}
	}
	return nil
}

// Fits reports whether every aggregate of a metric can read one of exprs.
func (m *Model) Fits(metric *Metric, exprs []ast.Expr) bool {
	return !metric.Any(func(leaf *Metric) bool { return m.Read(leaf, exprs) == nil })
}

// Home returns the table among e's own that reaches the others, or nil.
func (m *Model) Home(e ast.Expr) *Table {
	for _, t := range m.TablesOf(e) {
		if m.Reaches(t, e) {
			return t
		}
	}
	return nil
}

// findPaths gives t the shortest path to each table that it reaches. Two equally
// short paths are two roles, which the author must name.
func (l *loader) findPaths(t *Table) {
	t.paths = map[*Table][]*Join{t: nil}
	for _, via := range t.Reached() {
		for _, j := range via.Joins {
			path, known := t.paths[j.To]
			if !known {
				t.paths[j.To] = append(slices.Clone(t.paths[via]), j)
			} else if len(path) == len(t.paths[via])+1 {
				l.Addf(j.Place, "%[1]s reaches %[2]s both through %[3]s and through %[4]s; declare %[2]s once for each role, under two names with the same `table`",
					"%[1]s 经 %[3]s 和经 %[4]s 都能到达 %[2]s；请为每种角色各声明一次 %[2]s（名称不同，`table` 相同）",
					t.Name, j.To.Name, path[len(path)-1].From.Name, via.Name)
			}
		}
	}
}
