package bind

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// group sets q's GROUP BY and, if q aggregates, checks that all it computes has one value in each group.
func (b *binder) group(q *Query, keys []*Expr) {
	computed := slices.Clone(q.Items)
	for _, o := range q.OrderBy {
		if o.Expr != nil {
			computed = append(computed, o.Expr)
		}
	}
	q.Aggregated = len(keys) > 0 || q.Having != nil || slices.ContainsFunc(computed, func(e *Expr) bool { return e.holds&aggregates != 0 })
	if !q.Aggregated {
		return
	}
	for _, key := range keys {
		if key.comparesAsStored() {
			key = key.Args[0]
		}
		if !key.constant() && !slices.ContainsFunc(q.GroupBy, key.Equal) {
			q.GroupBy = append(q.GroupBy, key)
		}
	}
	if q.Having != nil {
		computed = append(computed, q.Having)
	}
	for _, e := range computed {
		b.requireGrouped(q, e)
	}
	// Engines refuse constant keys. Without them, no rows must still make no group.
	if len(keys) > 0 && len(q.GroupBy) == 0 {
		conditions := []*Expr{call(">", table.Bool, call("count rows", table.Int), integer(0))}
		if q.Having != nil {
			conditions = append(conditions, q.Having)
		}
		q.Having = connect("and", conditions)
	}
}

func (b *binder) requireGrouped(q *Query, e *Expr) {
	if e.aggregate || slices.ContainsFunc(q.GroupBy, e.Equal) {
		return
	}
	if e.Op == OpColumn && e.Relation.scope == b.scope {
		if !determined(e.Relation, q) {
			b.pos = e.Pos
			fail(fault.Syntax, "column %q must be in GROUP BY or inside an aggregate", "列 %q 必须出现在 GROUP BY 或聚合函数中",
				qualified(e.Relation.Name, e.Relation.Columns[e.Column].Name))
		}
		q.GroupBy = append(q.GroupBy, readable(e))
	}
	for _, child := range e.Operands() {
		b.requireGrouped(q, child)
	}
}

// determined reports whether the keys of q pick out one row of r.
func determined(r *Relation, q *Query) bool {
	if r.Table == nil {
		return false
	}
	grouped := map[string]bool{}
	for _, key := range q.GroupBy {
		if key.Relation == r && !r.Columns[key.Column].Nullable {
			grouped[r.Columns[key.Column].Name] = true
		}
	}
	// A column that must equal a key is as good as grouped, and is not NULL.
	for _, e := range append(equalities(q.Where), joinEqualities(q.From)...) {
		for _, side := range e.Args {
			if side.Relation == r && (slices.ContainsFunc(q.GroupBy, e.Args[0].Equal) || slices.ContainsFunc(q.GroupBy, e.Args[1].Equal)) {
				grouped[r.Columns[side.Column].Name] = true
			}
		}
	}
	return slices.ContainsFunc(r.Table.Keys(), func(unique []string) bool {
		return !slices.ContainsFunc(unique, func(column string) bool { return !grouped[column] })
	})
}

// equalities returns the parts of a condition that say that two values of one type are equal.
func equalities(e *Expr) (found []*Expr) {
	switch {
	case e == nil:
	case e.Op == "=" && e.Args[0].Type == e.Args[1].Type:
		return []*Expr{e}
	case e.Op == "and":
		for _, part := range e.Args {
			found = append(found, equalities(part)...)
		}
	}
	return found
}

// joinEqualities returns those of the inner joins in source.
func joinEqualities(source Source) []*Expr {
	j, ok := source.(*Join)
	if !ok {
		return nil
	}
	found := append(joinEqualities(j.Left), joinEqualities(j.Right)...)
	if j.Kind == "INNER" {
		found = append(found, equalities(j.On)...)
	}
	return found
}

// comparesAsStored reports whether e converts a column whose stored values are
// equal exactly when the converted ones are.
func (e *Expr) comparesAsStored() bool {
	return e.stored != nil && slices.Contains([]catalog.Form{catalog.Padded, catalog.UUID, catalog.Enum}, e.stored.Form)
}
