package metric

import (
	"slices"
	"strconv"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// The columns that the compiler adds for its own use.
const (
	found        = "rows_found"    // rows that were read for the period asked
	snapshotDate = "snapshot_date" // the day that a snapshot metric was read on
)

// scan is one pass over a fact, shared by the aggregates that group it alike.
type scan struct {
	role   Role
	leaves []*skill.Metric
	scopes []scope
}

// scans returns the passes that the query needs.
func (p *Plan) scans() ([]*scan, error) {
	roles := []Role{Value}
	if p.Compared {
		roles = append(roles, Prior)
	}
	if p.Query.Compare == Both {
		roles = append(roles, SecondPrior)
	}
	if p.Query.Share != nil {
		roles = append(roles, Whole)
	}
	var scans []*scan
	for _, role := range roles {
		for _, leaf := range p.leaves {
			s, err := p.scope(leaf, role)
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(scans, func(other *scan) bool { return other.role == role && other.admits(leaf, s) })
			if i < 0 {
				i, scans = len(scans), append(scans, &scan{role: role})
			}
			scans[i].leaves, scans[i].scopes = append(scans[i].leaves, leaf), append(scans[i].scopes, s)
		}
	}
	return scans, nil
}

func (sc *scan) admits(leaf *skill.Metric, s scope) bool {
	first := sc.leaves[0]
	return leaf.Per == nil && first.Per == nil && leaf.Snapshot == first.Snapshot && s.root == sc.scopes[0].root &&
		slices.EqualFunc(leaf.Times, first.Times, func(a, b *skill.Time) bool { return ast.Equal(a.Expr, b.Expr) }) &&
		slices.EqualFunc(s.keys, sc.scopes[0].keys, func(a, b ast.Item) bool { return ast.Equal(a.Expr, b.Expr) })
}

// query returns the scan's SELECT: its keys, then its measures.
func (p *Plan) query(sc *scan) *ast.Select {
	root, keys := sc.scopes[0].root, sc.scopes[0].keys
	where, own := sc.conditions()
	var measures []ast.Item
	for i, leaf := range sc.leaves {
		e := leaf.Expr
		if root != leaf.Table {
			e = leaf.Repeatable()
		}
		e = leaf.RewriteAggregates(e, func(call ast.Call) ast.Expr {
			call.Filter = ast.And(call.Filter, own[i])
			return &call
		})
		measures = append(measures, ast.Item{Expr: e, Alias: Column{Role: sc.role, Metric: leaf}.alias()})
	}
	if p.Metrics == nil {
		measures = nil
	}
	// A group with nothing in the part but something in the whole has a share: zero.
	if sc.role == Value || sc.role == Whole && p.wholeHasEveryKey() {
		measures = append(measures, ast.Item{Expr: ast.Fn("count"), Alias: found})
	}
	first := sc.leaves[0]
	if first.Snapshot && sc.role == Value {
		t := first.Times[0]
		measures = append(measures, ast.Item{Expr: t.Date(ast.Fn("max", t.Expr)), Alias: snapshotDate})
	}
	if first.Per != nil {
		return p.perEntity(first, root, keys, measures, where)
	}
	return grouped(read(p.model, root, slices.Concat(keys, measures), where...), len(keys))
}

func (p *Plan) wholeHasEveryKey() bool { return len(p.Query.Share.Within) == len(p.Query.Keys()) }

// conditions splits the scan's conditions into those for WHERE and each
// aggregate's own, so that one metric's filter never affects its neighbours.
func (sc *scan) conditions() (where, own []ast.Expr) {
	for _, e := range sc.scopes[0].where {
		if !contains(where, e) && !slices.ContainsFunc(sc.scopes[1:], func(s scope) bool { return !contains(s.where, e) }) {
			where = append(where, e)
		}
	}
	for _, s := range sc.scopes {
		own = append(own, ast.And(slices.DeleteFunc(slices.Clone(s.where), func(e ast.Expr) bool { return contains(where, e) })...))
	}
	if !slices.Contains(own, nil) {
		where = append(where, ast.Or(own...))
	}
	return where, own
}

// perEntity aggregates twice: by keys and entity, then by keys alone.
func (p *Plan) perEntity(leaf *skill.Metric, root *skill.Table, keys, measures []ast.Item, where []ast.Expr) *ast.Select {
	inner := append(slices.Clone(keys), ast.Item{Expr: leaf.Per, Alias: "entity"})
	hoist := func(call ast.Call) ast.Expr {
		alias := "value" + strconv.Itoa(len(inner)-len(keys))
		inner = append(inner, ast.Item{Expr: &call, Alias: alias})
		return ast.Col("", alias)
	}
	measures[0].Expr = leaf.RewriteAggregates(measures[0].Expr, hoist)
	measures = slices.DeleteFunc(measures, func(m ast.Item) bool { return m.Alias == snapshotDate })
	entities := grouped(read(p.model, root, inner, append(where, isSet(leaf.Per))...), len(keys)+1)
	outer := &ast.Select{Items: append(passOn(aliasesOf(keys)), measures...), From: &ast.Derived{Query: entities, Alias: "entities"}}
	return grouped(outer, len(keys))
}

// stack returns one row for each group, with the measures of all the scans.
func stack(scans []*ast.Select, keys []string) *ast.Select {
	if len(scans) == 1 {
		return scans[0]
	}
	var names []string
	for _, s := range scans {
		for _, name := range aliasesOf(s.Items) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	var union *ast.Select
	for _, s := range scans {
		own, has := s.Items, aliasesOf(s.Items)
		s.Items = nil
		for _, name := range names {
			item := ast.Item{Expr: ast.Null(), Alias: name}
			if i := slices.Index(has, name); i >= 0 {
				item = own[i]
			}
			s.Items = append(s.Items, item)
		}
		if union != nil {
			s = &ast.Select{Set: &ast.SetOp{Op: "UNION", All: true, Left: union, Right: s}}
		}
		union = s
	}
	// Each measure comes from one scan, so max picks its only value.
	items := passOn(names)
	for i := range items[len(keys):] {
		item := &items[len(keys)+i]
		item.Expr = ast.Fn("max", item.Expr)
	}
	return grouped(&ast.Select{Items: items, From: &ast.Derived{Query: union, Alias: "facts"}}, len(keys))
}
