package skill

import "wenshu/internal/sql/ast"

// IsOtherRole reports whether other is the same stored table as t, under another name.
func (t *Table) IsOtherRole(other *Table) bool {
	if t == nil || other == nil || t == other || t.Source != other.Source {
		return false
	}
	a, aStored := t.From.(*ast.Table)
	b, bStored := other.From.(*ast.Table)
	return aStored && bStored && a.Schema == b.Schema && a.Name == b.Name
}
