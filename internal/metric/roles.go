package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// InRole selects the values of e that some row has in the role of e's table: of
// all the staff, those who are a visit's doctor. It returns nil unless the same
// stored table has another role.
func InRole(model *skill.Model, e ast.Expr) *ast.Select {
	role := model.Home(e)
	if !slices.ContainsFunc(model.Tables, role.IsOtherRole) {
		return nil
	}
	var referred []ast.Expr
	for _, t := range model.Tables {
		for _, j := range t.Joins {
			if j.To == role && len(j.Keys) == 1 {
				referred = append(referred, &ast.Subquery{In: j.Keys[0], Query: Rows(model, t, j.Columns[0])})
			}
		}
	}
	return grouped(from(model, role).read([]ast.Item{{Expr: e}}, isSet(e), ast.Or(referred...)), 1)
}
