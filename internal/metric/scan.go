package metric

import (
	"slices"
	"strconv"

	"wenshu/internal/sql/ast"
)

// scan is one pass over a fact, shared by the measures that read and group it alike.
type scan []*scope

// measures returns what must be aggregated, Value first.
func (p *Plan) measures() []measure {
	q := p.Query
	needed := map[Role]bool{Value: true, Prior: p.Compared, SecondPrior: q.Compare == Both, Whole: q.Share != nil, opening: q.Running && !p.Range.Start.IsZero()}
	var measures []measure
	for _, role := range []Role{Value, Prior, SecondPrior, Whole, opening} {
		for _, leaf := range p.leaves {
			if needed[role] && (role != opening || leaf.AllTime) {
				measures = append(measures, measure{role, leaf})
			}
		}
	}
	return measures
}

// scans returns the passes that the query needs.
func (p *Plan) scans() ([]scan, error) {
	var scans []scan
	for _, m := range p.measures() {
		s, err := p.scope(m)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(scans, func(sc scan) bool { return sc[0].shares(s) })
		if i < 0 {
			i, scans = len(scans), append(scans, nil)
		}
		scans[i] = append(scans[i], s)
	}
	return scans, nil
}

func (s *scope) shares(other *scope) bool {
	return s.leaf.Per == nil && other.leaf.Per == nil && s.route == other.route && ast.Equal(ast.And(s.fixed...), ast.And(other.fixed...)) &&
		slices.EqualFunc(s.keys, other.keys, func(a, b ast.Item) bool { return a.Alias == b.Alias && ast.Equal(a.Expr, b.Expr) })
}

// query returns a scan's SELECT: its keys, its measures, and how many rows each read.
func (b *builder) query(sc scan) *ast.Select {
	first := sc[0]
	where, own := sc.conditions()
	var values, counts []ast.Item
	for i, s := range sc {
		if b.Metrics != nil {
			values = append(values, ast.Item{Expr: s.aggregate(own[i]), Alias: b.alias(Column{Role: s.role, Metric: s.leaf})})
		}
		if same := slices.IndexFunc(own, func(e ast.Expr) bool { return ast.Equal(e, own[i]) }); same < i {
			b.rows[s.measure] = b.rows[sc[same].measure]
			continue
		}
		b.rows[s.measure] = b.spare("rows" + strconv.Itoa(len(b.rows)+1))
		counts = append(counts, ast.Item{Expr: &ast.Call{Name: "count", Filter: own[i]}, Alias: b.rows[s.measure]})
	}
	if first.leaf.Per != nil {
		return b.perEntity(first, values[0], counts[0], where)
	}
	if first.leaf.Snapshot && first.role == Value {
		t := first.leaf.Times[0]
		counts = append(counts, ast.Item{Expr: t.Date(ast.Fn("max", t.Expr)), Alias: b.spare(snapshotDate)})
	}
	return grouped(first.route.read(slices.Concat(first.keys, values, counts), where...), len(first.keys))
}

// conditions splits the scan's conditions into those for WHERE and each
// measure's own, so that one metric's filter never affects its neighbours.
func (sc scan) conditions() (where, own []ast.Expr) {
	var common, either []ast.Expr
	for _, e := range sc[0].where {
		if !contains(common, e) && !slices.ContainsFunc(sc[1:], func(s *scope) bool { return !contains(s.where, e) }) {
			common = append(common, e)
		}
	}
	for _, s := range sc {
		e := ast.And(slices.DeleteFunc(slices.Clone(s.where), func(e ast.Expr) bool { return contains(common, e) })...)
		if own = append(own, e); !contains(either, e) {
			either = append(either, e)
		}
	}
	if !slices.Contains(own, nil) {
		common = append(common, ast.Or(either...))
	}
	return slices.Concat(sc[0].fixed, common), own
}

// aggregate returns the measure's expression over the rows of its scan that pass own.
func (s *scope) aggregate(own ast.Expr) ast.Expr {
	e := s.leaf.Expr
	if s.route.root != s.leaf.Table {
		e = s.leaf.Repeatable()
	}
	return s.leaf.RewriteAggregates(e, func(call ast.Call) ast.Expr {
		picks := s.leaf.Per == nil && picksRows(&call)
		if own != nil && len(call.Args) > 0 && !isColumn(call.Args[0]) {
			// FILTER would not stop an engine from computing the argument, which may fail on other rows.
			call.Args = []ast.Expr{&ast.Case{Whens: []ast.When{{If: own, Then: call.Args[0]}}}}
		} else {
			call.Filter = ast.And(call.Filter, own)
		}
		if picks {
			return ast.Fn("coalesce", &call, ast.Int(0))
		}
		return &call
	})
}

// picksRows reports whether a call is a sum of only some rows, which is zero where it picks none.
func picksRows(call *ast.Call) bool {
	if call.Name != "sum" || len(call.Args) != 1 {
		return false
	}
	choice, ok := call.Args[0].(*ast.Case)
	return call.Filter != nil || ok && choice.Else == nil
}

func isColumn(e ast.Expr) bool {
	_, ok := e.(*ast.Column)
	return ok
}

// perEntity aggregates twice: by keys and entity, then by keys alone.
func (b *builder) perEntity(s *scope, value, count ast.Item, where []ast.Expr) *ast.Select {
	inner := append(slices.Clone(s.keys), ast.Item{Expr: s.leaf.Per, Alias: b.spare("entity")})
	value.Expr = s.leaf.RewriteAggregates(value.Expr, func(call ast.Call) ast.Expr {
		alias := b.spare("value" + strconv.Itoa(len(inner)-len(s.keys)))
		inner = append(inner, ast.Item{Expr: &call, Alias: alias})
		return column(alias)
	})
	entities := grouped(s.route.read(inner, append(where, isSet(s.leaf.Per))...), len(s.keys)+1)
	outer := &ast.Select{Items: append(passOn(aliasesOf(s.keys)), value, count), From: &ast.Derived{Query: entities, Alias: "entities"}}
	return grouped(outer, len(s.keys))
}

// stack returns one row for each group, with the measures of all the scans.
func stack(scans []*ast.Select, keys []string) *ast.Select {
	if len(scans) == 1 {
		return scans[0]
	}
	if len(keys) == 0 {
		return sideBySide(scans)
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
	// Each measure comes from one scan, so max picks its only value, and the latest snapshot.
	items := passOn(names)
	for i := range items[len(keys):] {
		item := &items[len(keys)+i]
		item.Expr = ast.Fn("max", item.Expr)
	}
	return grouped(&ast.Select{Items: items, From: &ast.Derived{Query: union, Alias: "facts"}}, len(keys))
}

// sideBySide joins scans of one row each. For a union, PostgreSQL would start a worker for each, however short.
func sideBySide(scans []*ast.Select) *ast.Select {
	joined := &ast.Select{}
	for n, s := range scans {
		fact := &ast.Derived{Query: s, Alias: "fact" + strconv.Itoa(n+1)}
		if n == 0 {
			joined.From = fact
		} else {
			joined.From = &ast.Join{Kind: "CROSS", Left: joined.From, Right: fact}
		}
		for _, name := range aliasesOf(s.Items) {
			e := ast.Col(fact.Alias, name)
			if i := slices.Index(aliasesOf(joined.Items), name); i >= 0 { // the latest snapshot
				joined.Items[i].Expr = ast.Fn("greatest", joined.Items[i].Expr, e)
			} else {
				joined.Items = append(joined.Items, ast.Item{Expr: e, Alias: name})
			}
		}
	}
	return joined
}
