package bind

import (
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// scope is the names that one query brings into view.
type scope struct {
	parent    *scope
	ctes      []*CTE
	fields    []field // empty while FROM is bound, but for a join's own in its ON
	outputs   *Query  // set once its items are bound: later clauses may use their names
	filtering bool    // binding a WHERE or an ON
	grouping  bool    // binding one of several grouping sets
	escapes   []*Expr // its columns that subqueries have used
}

// field is a column in view.
type field struct {
	relation *Relation
	index    int
	merged   *Expr // the value of a USING column, which no table name reaches
	shadowed bool  // by a USING column, so that only a table name reaches it
}

func (f field) name() string { return f.relation.Columns[f.index].Name }

// visible returns the fields that a table name reaches or, given none, that a bare name does.
func visible(fields []field, qualifier string) []field {
	if qualifier == "" {
		return without(fields, func(f field) bool { return f.shadowed })
	}
	fields = without(fields, func(f field) bool { return f.merged != nil })
	return catalog.Match(fields, qualifier, func(f field) string { return f.relation.Name })
}

// inSchema keeps, if c names a schema, only the fields of the stored table that it names.
func (b *binder) inSchema(fields []field, c *ast.Column) []field {
	if c.Schema == "" {
		return fields
	}
	named, err := b.Catalog.Table(c.Schema, c.Table)
	return without(fields, func(f field) bool {
		t := f.relation.Table
		return err != nil || t == nil || t.Schema != named.Schema || t.Name != named.Name
	})
}

func without(fields []field, drop func(field) bool) []field {
	if !slices.ContainsFunc(fields, drop) {
		return fields
	}
	return slices.DeleteFunc(slices.Clone(fields), drop)
}

// lookup finds the one field with that name, if any has it.
func lookup(fields []field, name string) (field, bool) {
	found := catalog.Match(fields, name, field.name)
	if len(found) > 1 {
		err := ambiguous(name)
		for _, f := range found {
			err.Candidates = append(err.Candidates, qualified(f.relation.Name, f.name()))
		}
		panic(err)
	}
	if len(found) == 0 {
		return field{}, false
	}
	return found[0], true
}

func (b *binder) column(c *ast.Column) *Expr {
	if c.Schema == "" && c.Table == attributes && b.Attribute != nil {
		return b.attribute(c.Name)
	}
	var known []field
	for s := b.scope; s != nil; s = s.parent {
		fields := visible(b.inSchema(s.fields, c), c.Table)
		if f, ok := lookup(fields, c.Name); ok {
			if column := f.relation.Columns[f.index]; column.Type == "" {
				panic(unreadableColumn(column))
			}
			e := b.value(f)
			if s != b.scope {
				s.escapes = append(s.escapes, e)
			}
			return e
		}
		if s == b.scope && s.outputs != nil && c.Table == "" {
			if i := outputNamed(s.outputs, c.Name); i >= 0 {
				return s.outputs.Items[i]
			}
		}
		if known = append(known, fields...); c.Table != "" && len(fields) > 0 {
			break
		}
	}
	if c.Table != "" && len(known) == 0 {
		panic(b.unknownQualifier(qualified(c.Schema, c.Table)))
	}
	err := unknownColumn(c.Table, c.Name, known)
	for _, f := range b.scope.fields {
		if c.Table != "" && f.relation.Name != "" && strings.EqualFold(f.name(), c.Name) {
			err.Candidates = []string{qualified(f.relation.Name, f.name())} // it is another table's
		}
	}
	panic(err)
}

// outputNamed returns the index of q's column with that name, or -1.
func outputNamed(q *Query, name string) int {
	indexes := make([]int, len(q.Columns))
	for i := range indexes {
		indexes[i] = i
	}
	found := catalog.Match(indexes, name, func(i int) string { return q.Columns[i].Name })
	if len(found) == 0 {
		return -1
	}
	for _, i := range found[1:] {
		if q.Set != nil || !q.Items[i].Equal(q.Items[found[0]]) {
			panic(ambiguous(name))
		}
	}
	return found[0]
}

// value reads a field as its type, whatever form it is stored in.
func (b *binder) value(f field) *Expr {
	if f.merged != nil {
		return f.merged
	}
	c := &f.relation.Columns[f.index]
	raw := &Expr{Op: OpColumn, Type: c.Type, Relation: f.relation, Column: f.index, scale: c.Scale, Pos: b.pos}
	raw.width, raw.size = f.relation.bulk(f.index)
	var e *Expr
	switch c.Form {
	case catalog.Plain, catalog.Narrow:
		if raw.narrow = c.Form == catalog.Narrow; c.Type == "" {
			raw.Type = unreadable
		}
		return raw
	case catalog.Instant:
		e = b.wallClock(raw.as(instant))
	case catalog.Single:
		e = call("from single", table.Float, raw)
	default:
		e = call("to "+string(c.Type), c.Type, raw)
	}
	e.stored = c
	return e
}

func qualified(qualifier, name string) string {
	if qualifier == "" {
		return name
	}
	return qualifier + "." + name
}

func ambiguous(name string) *fault.Error {
	return fault.New(fault.UnknownColumn,
		"several columns are named %q; add the table's name and match the case", "有多列名为 %q；请加上表名并注意大小写", name)
}

func unknownColumn(qualifier, name string, known []field) *fault.Error {
	names := make([]string, len(known))
	for i, f := range known {
		names[i] = f.name()
	}
	return fault.New(fault.UnknownColumn, "there is no column %q", "找不到列 %q", qualified(qualifier, name)).Suggest(name, names)
}

func (b *binder) unknownQualifier(name string) *fault.Error {
	var names []string
	for s := b.scope; s != nil; s = s.parent {
		for _, f := range s.fields {
			names = append(names, f.relation.Name)
		}
	}
	return fault.New(fault.UnknownTable, "no table in FROM is called %q", "FROM 中没有名为 %q 的表", name).Suggest(name, names)
}

func unreadableColumn(c catalog.Column) *fault.Error {
	return fault.New(fault.Unsupported,
		"column %q has the type %s, which is not supported; leave it out, or convert it in a view",
		"列 %q 的类型 %s 不受支持；请不要使用该列，或在视图中转换它", c.Name, c.Native)
}
