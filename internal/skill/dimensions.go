package skill

import (
	"slices"

	"wenshu/internal/fault"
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
		if len(spec.SQL) == 0 {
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
		members := spec.Groups[name]
		if len(members) == 0 || slices.ContainsFunc(members, func(m string) bool { return m != name && spec.Groups[m] != nil }) {
			l.Addf(group.Place, "a group lists values, not other groups", "分组须列出取值，不能包含其他分组")
			members = list{name}
		} else {
			members = l.values(d, members, group.Place)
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
	if d.Codes == nil || slices.ContainsFunc(d.Codes, func(c Code) bool { return c.Label == "" }) {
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
			l.suggest(l.Addf(at, "%s has no label %q", "%s 没有名为 %q 的取值", d.Name, value), value, slices.Values(labels))
		}
	}
	return values
}
