package skill

import (
	"cmp"
	"slices"

	"wenshu/internal/sql/ast"
)

// maxReached bounds the tables that one table's joins lead to.
const maxReached = 1000

// Path returns the joins that lead from t to another table, and whether any do.
func (t *Table) Path(to *Table) (path []*Join, ok bool) {
	if to == nil {
		return nil, false
	}
	for j := t.arrivals[to.Name]; j != nil; j = t.arrivals[j.From.Name] {
		path = append(path, j)
	}
	slices.Reverse(path)
	return path, path != nil || to == t
}

// Passes reports whether t's path to a table is its path to via, and then via's.
func (t *Table) Passes(via, to *Table) bool {
	whole, _ := t.Path(to)
	first, _ := t.Path(via)
	rest, _ := via.Path(to)
	return slices.Equal(whole, append(first, rest...))
}

// Reached returns t and every table that its joins lead to, nearest first. Do not change the list.
func (t *Table) Reached() []*Table { return slices.Clip(t.reached) }

// nullProof are the functions that can make a value of NULLs.
var nullProof = []string{"coalesce", "is null", "is distinct from", "concat", "greatest", "least"}

// Beyond returns e, an expression on the rows of j.To, as NULL where the join
// finds no row: a store that is missing is not one that has no closing date. An
// expression that reads the join's key has allowed for that, and stays as it is.
func (j *Join) Beyond(e ast.Expr) ast.Expr {
	invents := false
	ast.Walk(e, func(e ast.Expr) {
		_, isCase := e.(*ast.Case)
		call, isCall := e.(*ast.Call)
		invents = invents || isCase || isCall && slices.Contains(nullProof, call.Name)
	})
	if !invents || overlap(columnsOf(e), columnsOf(j.Keys...)) {
		return e
	}
	return &ast.Case{Whens: []ast.When{{If: j.Found(), Then: e}}}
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
func (m *Model) Reaches(from *Table, e ast.Expr) bool { return from.reaches(e) }

func (t *Table) reaches(e ast.Expr) bool {
	ok := true
	ast.Walk(e, func(e ast.Expr) {
		c, isColumn := e.(*ast.Column)
		ok = ok && (!isColumn || c.Table == t.Name || t.arrivals[c.Table] != nil)
	})
	return ok
}

// Pick returns the first of exprs that from reaches, or nil.
func (m *Model) Pick(from *Table, exprs []ast.Expr) ast.Expr { return from.pick(exprs) }

func (t *Table) pick(exprs []ast.Expr) ast.Expr {
	if i := slices.IndexFunc(exprs, t.reaches); i >= 0 {
		return exprs[i]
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

// Home returns the table among e's own that reaches the others, or else the
// nearest that reaches them all, as a waybill does its two ends. It is nil if none does.
func (m *Model) Home(e ast.Expr) (home *Table) {
	own := m.TablesOf(e)
	for _, t := range own {
		if t.reaches(e) {
			return t
		}
	}
	for _, t := range m.Tables {
		if own != nil && t.reaches(e) && (home == nil || len(t.reached) < len(home.reached)) {
			home = t
		}
	}
	return home
}

// findPaths gives t the shortest path to each table that it reaches. Two equally
// short paths are two roles, which the author must name.
func (l *loader) findPaths(t *Table) {
	t.reached, t.arrivals = []*Table{t}, map[string]*Join{}
	type way struct {
		length int
		first  *Join
	}
	ways := map[*Table]way{t: {}}
	for i := 0; i < len(t.reached); i++ {
		via := t.reached[i]
		for _, j := range via.Joins {
			this := way{ways[via].length + 1, cmp.Or(ways[via].first, j)}
			switch other, known := ways[j.To]; {
			case !known && len(t.reached) > maxReached:
				l.Addf(t.Place, "the joins of %s lead to more than %d tables", "%s 关联到的表超过 %d 张", t.Name, maxReached)
				l.unjoined[t] = true
				return
			case !known:
				t.reached, t.arrivals[j.To.Name], ways[j.To] = append(t.reached, j.To), j, this
			case other.length == this.length && other.first != this.first: // else they part at a later table, and are reported there
				l.Addf(j.Place, "%[1]s reaches %[2]s both through %[3]s and through %[4]s; declare %[2]s once for each role, under two names with the same `table`",
					"%[1]s 经 %[3]s 和经 %[4]s 都能到达 %[2]s；请为每种角色各声明一次 %[2]s（名称不同，`table` 相同）",
					t.Name, j.To.Name, t.arrivals[j.To.Name].From.Name, via.Name)
			}
		}
	}
}
