package metric

import (
	"slices"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// route is a table whose rows are read, and the way from it to each table that it reaches.
type route struct {
	model *skill.Model
	root  *skill.Table
	via   *skill.Table // if not nil, whatever this reaches is reached through it
}

func from(model *skill.Model, root *skill.Table) route { return route{model: model, root: root} }

// fromDetail returns the route of details that are read on their parent's behalf.
// An order's store is still the order's, even if each line has a store of its own.
func fromDetail(model *skill.Model, detail, parent *skill.Table) route {
	r := from(model, detail)
	if slices.ContainsFunc(parent.Reached(), func(t *skill.Table) bool { return !detail.Passes(parent, t) }) {
		r.via = parent
	}
	return r
}

func (r route) path(to *skill.Table) []*skill.Join {
	if r.via != nil {
		if rest, ok := r.via.Path(to); ok {
			first, _ := r.root.Path(r.via)
			return append(first, rest...)
		}
	}
	path, _ := r.root.Path(to)
	return path
}

// arrival returns the last join on the way to a table, or nil for the root.
func (r route) arrival(to *skill.Table) *skill.Join {
	if path := r.path(to); path != nil {
		return path[len(path)-1]
	}
	return nil
}

// value returns a dimension's or a term's expression as the rows of r have it.
func (r route) value(e ast.Expr) ast.Expr {
	if j := r.arrival(r.model.Home(e)); j != nil {
		return j.Beyond(e)
	}
	return e
}

// matched returns the condition that leaves out rows with no match on the way
// to e, where a join asks for that.
func (r route) matched(e ast.Expr) ast.Expr {
	var conditions []ast.Expr
	for _, t := range r.model.TablesOf(e) {
		for _, j := range r.path(t) {
			if j.DropUnmatched {
				conditions = append(conditions, j.Found())
			}
		}
	}
	return ast.And(conditions...)
}

// read returns a SELECT of items over the rows that pass where. It joins only
// the tables that those use, and those whose filters cascade. Every join is a
// LEFT JOIN to a unique key, so joining neither adds a row nor loses one.
func (r route) read(items []ast.Item, where ...ast.Expr) *ast.Select {
	needed := r.model.TablesOf(ast.And(where...))
	for _, item := range items {
		needed = append(needed, r.model.TablesOf(item.Expr)...)
	}
	for _, t := range r.root.Reached() {
		if cascades(t) {
			needed = append(needed, t)
		}
	}

	source, exists := r.root.From, []ast.Expr{r.root.Filter}
	var joined []*skill.Join
	for _, t := range needed {
		for _, j := range r.path(t) {
			if slices.Contains(joined, j) {
				continue
			}
			joined = append(joined, j)
			on := j.On()
			if cascades(j.To) {
				exists = append(exists, ast.Or(j.To.Filter, ast.Fn("is null", j.Keys[0])))
			} else {
				on = ast.And(on, j.To.Filter)
			}
			source = &ast.Join{Kind: "LEFT", Left: source, Right: j.To.From, On: on}
		}
	}
	return &ast.Select{Items: items, From: source, Where: ast.And(append(exists, where...)...)}
}

func cascades(t *skill.Table) bool { return t.Cascade && t.Filter != nil }
