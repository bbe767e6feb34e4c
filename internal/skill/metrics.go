package skill

import (
	"cmp"
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/yamlfile"
)

var currencies = []string{"元", "万元", "亿元", "美元", "欧元", "港元", "日元", "英镑", "¥", "￥", "$", "€", "£", "CNY", "RMB", "USD", "EUR", "GBP", "HKD", "JPY"}

func (l *loader) defineMetrics(f *file) {
	for name, at := range f.root.Get("metrics").Keys {
		spec := f.Metrics[name]
		m := &Metric{
			Names: l.names(f, name, spec.namesSpec, at), Unit: spec.Unit, Format: Format(spec.Format),
			Verbs: words(spec.Verbs), Counts: words(spec.Counts), Hidden: spec.Hidden, Snapshot: spec.Snapshot, AllTime: spec.AllTime,
		}
		l.Metrics, l.metrics[name] = append(l.Metrics, m), m
		m.Definition = cmp.Or(m.Description, spec.Formula, written(spec))
		l.oneOf(at, "format", spec.Format, string(Number), string(Money), string(Percent))
		if m.Format == "" && slices.Contains(currencies, m.Unit) {
			m.Format = Money
		}
		m.Format = cmp.Or(m.Format, Number)
		if m.Unit == "%" {
			l.Addf(at.At("unit"), "for a percentage, compute the fraction and write `format: percent` with no unit", "百分比请计算为小数，写 `format: percent`，不写单位")
		}
		switch {
		case spec.Formula != "":
			for _, key := range []string{"table", "sql", "filter", "defaults", "time", "per", "snapshot", "all_time"} {
				if at.Has(key) {
					l.Addf(at.At(key), "a formula has no `%s`; put it on the metrics that the formula uses", "公式指标不能有 `%s`；请写在公式引用的指标上", key)
				}
			}
			m.Formula = l.parse(spec.Formula, at.At("formula"))
		case spec.Table == "" || spec.SQL == "":
			l.Addf(at.Place, "a metric needs `table` and `sql`, or else `formula`", "指标须有 `table` 和 `sql`，或 `formula`")
		default:
			l.defineAggregate(m, spec, at)
		}
	}
}

// written is the definition of an aggregate that has no description.
func written(spec metricSpec) string {
	text := spec.SQL + " FROM " + spec.Table
	if spec.Filter != "" {
		text += " WHERE " + spec.Filter
	}
	return strings.Join(strings.Fields(text), " ")
}

func (l *loader) defineAggregate(m *Metric, spec metricSpec, at yamlfile.Node) {
	t := find(l, l.tables, aTable, spec.Table, at.At("table"))
	if t == nil {
		return
	}
	row := func(key, text string) ast.Expr { return l.reached(t, l.expr(text, t, at.At(key)), at.At(key)) }
	m.Table, m.Filter, m.Per = t, row("filter", spec.Filter), row("per", spec.Per)
	for _, text := range spec.Time {
		if time := l.time(text, t, at.At("time")); time != nil {
			m.Times = append(m.Times, time)
		}
	}
	if spec.Time == nil && t.Time != nil {
		m.Times = []*Time{t.Time}
	}
	if (m.Snapshot || m.AllTime) && len(m.Times) != 1 {
		l.Addf(at.Place, "a snapshot or all_time metric needs one `time` column, here or on its table", "快照或 all_time 指标须有且只有一个 `time` 列（写在指标或表上）")
	}
	for name, place := range at.Get("defaults").Keys {
		d := find(l, l.dimensions, aDimension, name, place.Place)
		if d == nil || d.Exprs == nil {
			continue
		}
		if l.Pick(t, d.Exprs) == nil {
			l.reached(t, d.Exprs[0], place.Place)
		}
		if len(spec.Defaults[name]) == 0 {
			l.Addf(place.Place, "name at least one value of %s", "请至少写出 %s 的一个取值", name)
		}
		m.Defaults = append(m.Defaults, Default{d, l.values(d, spec.Defaults[name], place.Place)})
	}
	if e := l.parse(spec.SQL, at.At("sql")); e != nil {
		l.checkAggregates(m, e, spec.Per != "", at.At("sql"))
		m.Expr = l.reached(t, l.qualify(e, t, at.At("sql")), at.At("sql"))
	}
	m.Leaves, m.Kind = []*Metric{m}, kindOf(m.Expr, m.aggregateKind)
}

// checkAggregates checks that columns stand inside one aggregate, or two for a
// per-entity metric, and that no aggregate repeats a joined table's rows.
func (l *loader) checkAggregates(m *Metric, e ast.Expr, perEntity bool, at fault.Place) {
	want := 1
	if perEntity {
		want = 2
	}
	misplaced := !hasAggregate(e)
	var visit func(e ast.Expr, depth int) ast.Expr
	visit = func(e ast.Expr, depth int) ast.Expr {
		switch e := e.(type) {
		case *ast.Column:
			misplaced = misplaced || depth != want
		case *ast.Call:
			if e.IsAggregate() {
				depth++
				l.checkFanOut(m, e, at)
			}
			misplaced = misplaced || depth > want || e.Over != nil
		}
		return ast.MapChildren(e, func(child ast.Expr) ast.Expr { return visit(child, depth) })
	}
	visit(e, 0)
	switch {
	case misplaced && perEntity:
		l.Addf(at, "with `per`, every column stands inside two aggregates, as in avg(sum(amount))", "有 `per` 时，每个列须位于两层聚合之内，如 avg(sum(amount))")
	case misplaced:
		l.Addf(at, "every column must stand inside one aggregate, as in sum(amount); nested aggregates need `per`", "每个列须位于一层聚合之内，如 sum(amount)；嵌套聚合须声明 `per`")
	}
}

// checkFanOut refuses to sum or average values that all come from joined
// tables: each would count once for every row that points to it.
func (l *loader) checkFanOut(m *Metric, call *ast.Call, at fault.Place) {
	if call.Distinct || slices.Contains([]string{"count", "min", "max"}, call.Name) || len(call.Args) == 0 || hasAggregate(call.Args[0]) {
		return
	}
	var own bool
	var other string
	var values func(ast.Expr) ast.Expr
	values = func(e ast.Expr) ast.Expr {
		switch e := e.(type) {
		case *ast.Case: // conditions choose rows; only results are added
			for _, w := range e.Whens {
				ast.Rewrite(w.Then, values)
			}
			ast.Rewrite(e.Else, values)
			return e
		case *ast.Column:
			if e.Table == "" || e.Table == m.Table.Name {
				own = true
			} else {
				other = e.Table
			}
		}
		return nil
	}
	ast.Rewrite(call.Args[0], values)
	if !own && other != "" {
		l.Addf(at, "this counts a row of %[1]s once for every row of %[2]s; define the metric on %[1]s, or, if that is meant, through a computed column of %[2]s",
			"这会让 %[1]s 的一行按 %[2]s 的行数重复计算；请把指标定义在 %[1]s 上，若确需如此，请改用 %[2]s 的计算列", other, m.Table.Name)
	}
}

func (l *loader) defineFormulas(f *file) {
	for name := range f.root.Get("metrics").Keys {
		l.defineFormula(l.metrics[name], nil)
	}
}

// maxFormulaDepth bounds formulas that use formulas, and so ends any cycle.
const maxFormulaDepth = 8

// defineFormula finds the leaves of m and inlines the formulas that it uses.
func (l *loader) defineFormula(m *Metric, within []*Metric) {
	if m.Formula == nil || m.Leaves != nil {
		return
	}
	if slices.Contains(within, m) || len(within) > maxFormulaDepth {
		l.Addf(m.Place, "the formula of %s uses itself, or formulas more than %d deep", "%s 的公式引用了自身，或嵌套超过 %d 层", m.Name, maxFormulaDepth)
		m.Formula = nil
		return
	}
	before, size := len(l.Problems), 0
	leaves := []*Metric{}
	formula := ast.Rewrite(m.Formula, func(e ast.Expr) ast.Expr {
		name, ok := e.(*ast.Column)
		if !ok {
			return nil
		}
		used := find(l, l.metrics, aMetric, name.Name, m.Place)
		if used == nil {
			return name
		}
		l.defineFormula(used, append(within, m))
		for _, leaf := range used.Leaves {
			if !slices.Contains(leaves, leaf) {
				leaves = append(leaves, leaf)
			}
		}
		return cmp.Or(used.Formula, ast.Col("", used.Name))
	})
	ast.Walk(formula, func(ast.Expr) { size++ })
	m.Formula, m.Leaves = formula, leaves
	switch {
	case size > maxInlined:
		l.Addf(m.Place, "the formula expands to more than %d parts", "公式展开后超过 %d 个部分", maxInlined)
		m.Formula = nil
	case hasAggregate(formula) || isConstant(formula):
		l.Addf(m.Place, "a formula is arithmetic over other metrics; for an aggregate use `table` and `sql`", "公式只能是其他指标的运算；聚合请用 `table` 和 `sql`")
	case m.Any(func(leaf *Metric) bool { return leaf.Table.Source != leaves[0].Table.Source }):
		l.Addf(m.Place, "a formula cannot mix sources", "公式不能跨数据源")
	case len(l.Problems) == before:
		m.Kind = kindOf(formula, func(e ast.Expr) (Kind, bool) {
			if name, ok := e.(*ast.Column); ok && l.metrics[name.Name] != nil {
				return l.metrics[name.Name].Kind, true
			}
			return Other, false
		})
	}
}
