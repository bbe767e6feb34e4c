package agent

import (
	"slices"
	"strings"

	"wenshu/internal/disclose"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/check"
	"wenshu/internal/table"
)

// unasked returns the conditions and numbers of the SQL that come from neither the question, an earlier turn nor a skill.
func (a *audit) unasked() (objections []objection) {
	if a.uses.Tables == nil || a.uses.Dictates {
		return []objection{{Kind: "dictated"}}
	}
	for _, t := range a.uses.Tests {
		values := slices.DeleteFunc(slices.Clone(t.Values), func(c check.Constant) bool { return slices.Contains(a.defined, c.Value) || a.asksValue(t, c) })
		if len(values) > 0 && !a.asksDimension(t) {
			objections = append(objections, a.assumption(t, values[0]))
		}
	}
	for _, c := range a.uses.Constants {
		if c.Type.Numeric() && !slices.Contains(a.defined, c.Value) && !a.isMeasure(c) && !a.says(c.Value, a.meant) {
			objections = append(objections, objection{Kind: "constant", Word: c.Value})
		}
	}
	return objections
}

// assumption objects to a test of a value that nobody gave. Under skills, a value of a dimension
// needs a word that means it, and a threshold is a definition that the user must give.
func (a *audit) assumption(t check.Test, c check.Constant) objection {
	var columns []string
	for _, column := range t.Columns {
		columns = append(columns, column.String())
	}
	op := map[string]string{"in": "=", "like": "like"}[t.Op]
	if op == "" {
		op = t.Op
	}
	if t.Negated {
		op = "not " + op
	}
	text := clip(printable(strings.Join(columns, ", ")+" "+op+" "+strings.Join(valuesOf(t), ", ")), maxHint)
	o := objection{Kind: "assumed", Word: text, soft: true, note: lang.Textf("The model assumed a condition that was not asked for: %s.", "模型自行假设了一个条件：%s。", text)}
	_, isDate := a.days(c.Value)
	unknown := a.all("binding")
	switch {
	case !a.governed && c.Type == table.Text && !isDate: // a translation or a code, which the door has found in the data
		o.slight, o.note = true, lang.Textf("The model chose this condition: %s.", "这个条件由模型选定：%s。", text)
	case !a.governed:
	case len(unknown) > 0 && t.Op != "in" && t.Op != "like":
		return objection{Kind: "undefined", Word: unknown[0].Text, Detail: text}
	case len(unknown) == 0, slices.ContainsFunc(a.Model.Dimensions, func(d *skill.Dimension) bool { return d.Indexed && overlap(a.columns(d.Exprs...), t.Columns) }):
		o.soft = false
	}
	return o
}

func (a *audit) definedLiterals() (literals []string) {
	var exprs []ast.Expr
	for _, t := range a.Model.Tables {
		if a.reads(t) {
			exprs = append(exprs, t.Filter)
		}
	}
	var metrics []*skill.Metric
	for _, w := range slices.Concat(a.words, a.meant.words) {
		metrics = slices.Concat(metrics, w.Metrics, w.Implied)
		for _, d := range w.Dimensions {
			exprs = append(exprs, d.Exprs...)
		}
		for _, v := range w.Values {
			exprs = append(exprs, v.Dimension.Exprs...)
		}
		for _, t := range w.Terms {
			exprs, literals = append(exprs, t.Expr), append(literals, t.Value)
		}
	}
	a.earlier(func(q metric.Query) bool {
		for _, name := range q.Metrics {
			metrics = append(metrics, a.Model.Metric(name))
		}
		return false
	})
	for _, m := range slices.DeleteFunc(metrics, func(m *skill.Metric) bool { return m == nil }) {
		exprs = append(exprs, m.Formula)
		for _, leaf := range m.Leaves {
			exprs = append(exprs, leaf.Expr, leaf.Filter)
		}
	}
	ast.Walk(ast.And(exprs...), func(e ast.Expr) {
		if literal, ok := e.(*ast.Literal); ok {
			literals = append(literals, literal.Value)
		}
	})
	return literals
}

// asksDimension reports whether a test picks, or leaves out, only values of a dimension that were said or are some metric's default.
func (a *audit) asksDimension(t check.Test) bool {
	return slices.ContainsFunc(a.Model.Dimensions, func(d *skill.Dimension) bool {
		if !overlap(a.columns(d.Exprs...), t.Columns) {
			return false
		}
		if a.labels(d) {
			return true
		}
		var asked []string
		for _, w := range slices.Concat(a.words, a.meant.words) {
			for _, v := range w.Values {
				if v.Dimension == d {
					asked = append(asked, v.Value)
				}
			}
		}
		for _, e := range a.History {
			for _, f := range e.filters() {
				if f.Name == d.Name {
					asked = append(asked, f.Values...)
				}
			}
		}
		for _, m := range a.Model.Metrics {
			for _, own := range m.Defaults {
				if own.Dimension == d && subset(d.Stored(own.Values...), a.chosen(t, d)) { // a part of a default is another filter
					asked = append(asked, own.Values...)
				}
			}
		}
		asked = d.Stored(asked...)
		chosen, opposite := a.chosen(t, d), t
		opposite.Negated = !t.Negated
		bounded := t.Op != "in" && t.Op != "like" && slices.Contains(asked, t.Values[0].Value) // that code and above
		return len(asked) > 0 && (len(chosen) > 0 && subset(chosen, asked) || subset(a.chosen(opposite, d), asked) && len(chosen) > 0 || bounded)
	})
}

// labels reports whether the SQL spells out the labels of a coded dimension.
func (a *audit) labels(d *skill.Dimension) bool {
	return slices.ContainsFunc(d.Codes, func(c skill.Code) bool {
		return slices.Contains(a.uses.Constants, check.Constant{Type: table.Text, Value: c.Label})
	})
}

func (e Exchange) filters() []metric.Filter {
	if e.Query == nil {
		return nil
	}
	return slices.Concat(e.Query.AllFilters(), e.Focus)
}

// asksValue reports whether a test's constant was said, now or earlier, or is one that grammar alone can ask for.
func (a *audit) asksValue(t check.Test, c check.Constant) bool {
	text := link.Normalize(strings.Trim(c.Value, "%"))
	_, isDate := a.days(c.Value)
	n, small := number(c.Value), int64(2) // any, several
	if !t.Stored && (t.Op == "in" || a.has("weekend", "weekdays")) {
		small = maxSmall // a part of a date
	}
	switch {
	case text == "", c.Type == table.Bool, slices.ContainsFunc(a.before.Tests, func(old check.Test) bool { return slices.Contains(old.Values, c) }):
		return true
	case isDate && (a.has("period", "now", "sofar") || a.has(comparisons...) || a.meant.has("period") || a.earlier(func(q metric.Query) bool { return q.Period != "" })):
		return true
	case c.Type.Numeric() && n.IsInteger() && n.Abs().IntPart() <= small && (!t.Stored || t.Op != "in" || n.IsZero()):
		return true
	case c.Type.Numeric() && a.governed && t.Op != "in": // a gloss may convert a threshold, but not define one
		return a.says(c.Value) || a.says(c.Value, a.meant) && slices.ContainsFunc(a.glosses, func(g gloss) bool { return numbersIn(g.Said) != nil })
	case a.says(c.Value, a.meant), slices.ContainsFunc(a.all("value"), func(w word) bool { return strings.Contains(text, w.Text) }):
		return true
	}
	return !c.Type.Numeric() && slices.ContainsFunc(a.texts(a.meant), func(said string) bool { return find(said, text, 0) >= 0 }) ||
		slices.ContainsFunc(a.excerpt.Values, func(v disclose.Value) bool { return v.Stored == c.Value })
}

// texts returns the question, the earlier ones, and some more sentences.
func (a *audit) texts(more ...sentence) []string {
	texts := []string{a.text}
	for _, e := range a.History {
		texts = append(texts, link.Normalize(e.Question))
	}
	for _, s := range more {
		texts = append(texts, s.text)
	}
	return texts
}
