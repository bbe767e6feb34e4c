package skill

import (
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/yamlfile"
)

func (l *loader) defineDimensions(f *file) {
	for name, at := range f.root.Get("dimensions").Keys {
		spec := f.Dimensions[name]
		d := &Dimension{
			Names: l.names(f, name, spec.namesSpec, at), Verbs: words(spec.Verbs), DropNulls: spec.Nulls == "drop",
			Indexed: len(spec.Labels) == 0 && (spec.Index == nil || *spec.Index),
		}
		l.Dimensions, l.dimensions[name] = append(l.Dimensions, d), d
		l.oneOf(at, "nulls", spec.Nulls, "group", "drop")
		if len(spec.SQL) == 0 || slices.Contains(spec.SQL, "") {
			l.Addf(at.Place, "a dimension needs `sql`, such as table.column", "维度须有 `sql`，如 表名.列名")
		}
		for _, e := range l.exprs(spec.SQL, nil, at.At("sql")) {
			if l.housed(e, at.At("sql")) != nil {
				d.Exprs = append(d.Exprs, e)
			}
		}
		if spec.Entity && d.Exprs != nil {
			if d.Entity = l.Home(d.Exprs[0]); len(d.Exprs) > 1 || d.Entity.Key == nil {
				l.Addf(at.At("entity"), "an entity needs a single `sql`, on a table with a `key`", "实体维度只能有一个 `sql`，且其表须声明 `key`")
			}
		}
		l.defineValues(d, spec, at)
	}
}

func (l *loader) defineValues(d *Dimension, spec dimensionSpec, at yamlfile.Node) {
	for stored, place := range at.Get("labels").Keys {
		if spec.Labels[stored] == "" {
			l.Addf(place.Place, "the code %q has no label", "代码 %q 没有名称", stored)
		}
		d.Codes = append(d.Codes, Code{stored, spec.Labels[stored]})
	}
	var groups []Group
	for name, group := range at.Get("groups").Keys {
		members := l.values(d, spec.Groups[name], group.Place)
		if len(members) == 0 || slices.ContainsFunc(members, func(m string) bool { return m != name && spec.Groups[m] != nil }) {
			l.Addf(group.Place, "a group lists values, not other groups", "分组须列出取值，不能包含其他分组")
		}
		groups = append(groups, Group{name, members})
	}
	d.Groups, d.Aliases = groups, map[string][]string{}
	for value, alias := range at.Get("aliases").Keys {
		named := l.values(d, []string{value}, alias.Place)[0]
		d.Aliases[named] = append(d.Aliases[named], words(spec.Aliases[value])...)
	}
}

// values returns values as people see them: a code becomes its label. Only a
// coded dimension's can be checked without the data.
func (l *loader) values(d *Dimension, written []string, at fault.Place) []string {
	values := slices.Clone(written)
	if d.Codes == nil {
		return values
	}
	var labels []string
	for _, c := range d.Codes {
		labels = append(labels, c.Label)
	}
	for i, value := range values {
		if slices.Contains(labels, value) || d.Members(value) != nil {
			continue
		}
		if code := slices.IndexFunc(d.Codes, func(c Code) bool { return c.Stored == value }); code >= 0 {
			values[i] = labels[code]
		} else {
			l.Addf(at, "%s has no label %q", "%s 没有名为 %q 的取值", d.Name, value).Suggest(value, labels)
		}
	}
	return values
}

func (l *loader) defineTerms(f *file) {
	for name, at := range f.root.Get("terms").Keys {
		spec := f.Terms[name]
		t := &Term{Names: l.names(f, name, spec.namesSpec, at)}
		l.Terms, l.terms[name] = append(l.Terms, t), t
		switch {
		case (spec.SQL == "") == (spec.Having == ""):
			l.Addf(at.Place, "a term needs either `sql` or `having`", "术语须有 `sql` 或 `having` 之一")
		case spec.SQL != "":
			t.Expr = l.housed(l.expr(spec.SQL, nil, at.At("sql")), at.At("sql"))
		default:
			l.defineThreshold(t, l.parse(spec.Having, at.At("having")), at.At("having"))
		}
	}
}

func (l *loader) defineThreshold(t *Term, e ast.Expr, at fault.Place) {
	if call, ok := e.(*ast.Call); ok && slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, call.Name) {
		metric, isName := call.Args[0].(*ast.Column)
		if number, ok := call.Args[1].(*ast.Literal); isName && ok && number.Type.Numeric() {
			t.Metric, t.Op, t.Value = find(l, l.metrics, aMetric, metric.Name, at), call.Name, number.Value
			return
		}
	}
	l.Addf(at, "`having` compares a metric with a number, as in `name >= 1`", "`having` 须是指标与数字的比较，如 `指标 >= 1`")
}
