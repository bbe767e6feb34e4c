package disclose

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/search"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// definition is a metric, term or dimension in stored names and values.
type definition struct {
	*skill.Names
	sql     string
	columns []*column
	reads   []*relation
	parts   []*definition // the metrics that it is made of
	terms   search.Terms
	kind    kind
}

type kind int

const (
	figure    kind = iota
	condition      // a term, or a dimension that is more than a column
	plain          // a dimension that its column's line explains
)

// line states a definition, with the words that the question has for it.
func (d *definition) line(said string) string {
	text := d.Name
	if said != "" && !strings.EqualFold(said, d.Name) {
		text += " (" + said + ")"
	}
	return text + " = " + d.sql + remark(lang.OneLine(d.Description))
}

func (l *Library) register(d *definition, verbs []string) {
	d.terms = search.Of(d.Words()...).Add(0.5, verbs...).Add(0.3, d.Description)
	for _, c := range d.columns {
		d.reads = appendNew(d.reads, c.of)
	}
	for _, part := range d.parts {
		d.reads = appendNew(d.reads, part.reads...)
	}
	for _, r := range d.reads {
		r.words.Merge(0.5, d.terms)
	}
	l.definitions, l.byName[d.Name] = append(l.definitions, d), d
}

func (l *Library) addDimensions(index link.Values) {
	for _, d := range l.model.Dimensions {
		def := &definition{Names: &d.Names, kind: plain}
		var choices []string
		for _, e := range d.Exprs {
			s := l.restate(e)
			if !s.ok || d.Parts != nil {
				continue
			}
			choice := s.withRoles()
			if c := l.columnOf(e); c == nil {
				def.kind, choice = condition, strings.Join(append([]string{choice}, meaning(d, "")...), "; ")
			} else {
				c.names, c.meaning = appendNew(c.names, d.Name), appendNew(c.meaning, meaning(d, c.Type)...)
				if values, ok := index[d.Name]; ok && len(d.Exprs) == 1 && c.values.Values == nil {
					c.values = Shareable(values)
				}
			}
			if choices = append(choices, choice); def.columns == nil { // the others are only for facts that cannot reach the first
				def.columns = s.columns
			}
		}
		if def.sql = strings.Join(choices, ", or else "); choices == nil {
			continue
		}
		if d.Entity != nil {
			if key := l.restate(ast.Fn("", d.Entity.Key...)); key.ok && !slices.Equal(key.columns, def.columns) {
				def.sql += ", grouped by " + strings.Trim(key.sql, "()")
			}
		}
		l.register(def, d.Verbs)
	}
}

// meaning explains the codes and groups of a dimension whose values have a type, which may be unknown.
func meaning(d *skill.Dimension, t table.Type) (parts []string) {
	var codes []string
	for _, c := range d.Codes {
		codes = append(codes, storedLiteral(t, c.Stored)+"="+c.Label)
	}
	if codes != nil {
		parts = append(parts, strings.Join(codes, " "))
	}
	for _, g := range d.Groups {
		parts = append(parts, g.Name+"=("+storedList(t, d.Stored(g.Name))+")")
	}
	return parts
}

func storedLiteral(t table.Type, stored string) string {
	if _, err := decimal.NewFromString(stored); t == table.Bool || err == nil && (t == "" || t.Numeric()) {
		return stored
	}
	return literal(table.Text, stored)
}

func storedList(t table.Type, stored []string) string {
	list := make([]string, len(stored))
	for i, value := range stored {
		list[i] = storedLiteral(t, value)
	}
	return strings.Join(list, ",")
}

// among returns the condition that e is one of the stored values.
func (l *Library) among(e ast.Expr, stored []string) ast.Expr {
	var t table.Type
	if c := l.columnOf(e); c != nil {
		t = c.Type
	}
	args := []ast.Expr{e}
	for _, value := range stored {
		if storedLiteral(t, value) == value {
			args = append(args, &ast.Literal{Type: table.Int, Value: value})
		} else {
			args = append(args, ast.Text(value))
		}
	}
	if len(stored) == 1 {
		return ast.Fn("=", args...)
	}
	return ast.Fn("in", args...)
}

func (l *Library) addMetrics() {
	for _, m := range l.model.Metrics {
		if m.Formula == nil {
			l.addAggregate(m)
		}
	}
	for _, m := range l.model.Metrics {
		if m.Formula == nil || m.Any(func(leaf *skill.Metric) bool { return l.byName[leaf.Name] == nil }) {
			continue
		}
		d := &definition{Names: &m.Names, sql: spell(m.Formula, func(c *ast.Column) string { return quote(c.Name) })}
		for _, leaf := range m.Leaves {
			d.parts = append(d.parts, l.byName[leaf.Name])
		}
		l.register(d, m.Verbs)
	}
}

func (l *Library) addAggregate(m *skill.Metric) {
	home := l.byModel[m.Table]
	if home == nil || m.Hidden && !slices.Contains(l.model.Skills, m.Skill) { // of a skill that the user does not have
		return
	}
	d, ok := &definition{Names: &m.Names, reads: []*relation{home}}, true
	var roles []string
	clause := func(lead string, e ast.Expr) {
		if s := l.restate(e); e != nil {
			d.sql, d.columns, roles, ok = d.sql+lead+s.sql, appendNew(d.columns, s.columns...), appendNew(roles, s.roles...), ok && s.ok
		}
	}
	clause("", m.Expr)
	if !slices.ContainsFunc(d.columns, func(c *column) bool { return c.of == home }) {
		d.sql += " from " + home.name
	}
	conditions := []ast.Expr{m.Filter}
	for _, own := range m.Defaults {
		conditions = append(conditions, l.among(l.model.Pick(m.Table, own.Dimension.Exprs), own.Dimension.Stored(own.Values...)))
	}
	clause(" where ", ast.And(conditions...))
	clause(", inner aggregates per ", m.Per)
	for i, t := range m.Times {
		switch {
		case m.Snapshot:
			clause(", only on the period's last ", t.Expr)
		case i == 0:
			clause(", dated by ", t.Expr)
		default:
			clause(" and by ", t.Expr)
		}
	}
	if d.sql = (restated{sql: d.sql, roles: roles}).withRoles(); m.Scaled() {
		d.sql += ", in " + m.Unit
	}
	if ok {
		l.register(d, m.Verbs)
	}
}

func (l *Library) addTerms() {
	for _, t := range l.model.Terms {
		d := &definition{Names: &t.Names, kind: condition}
		if s := l.restate(t.Expr); t.Expr != nil && s.ok {
			d.sql, d.columns = s.withRoles(), s.columns
		} else if t.Metric != nil && l.byName[t.Metric.Name] != nil {
			m := l.byName[t.Metric.Name]
			d.sql, d.parts = quote(m.Name)+" "+t.Op+" "+t.Value, append([]*definition{m}, m.parts...)
		} else {
			continue
		}
		l.register(d, nil)
	}
}
