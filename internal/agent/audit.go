package agent

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/disclose"
	"wenshu/internal/figure"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/check"
	"wenshu/internal/table"
)

// audit holds free SQL up to a question, as review does a plan. What the question names must be
// among what the SQL uses (audit_missing.go), as must the skills' filters (audit_skills.go), and
// what the SQL tests must have been asked for (audit_unasked.go). SQL has many layouts, so how
// the parts combine is left to the reviewer.
type audit struct {
	*question
	uses    check.Uses
	glosses []gloss
	meant   sentence         // what the glosses say that their phrases mean
	excerpt disclose.Excerpt // with the stored values that the question's text matches
	before  check.Uses       // of the last turn's SQL
	defined []string         // the literals of the definitions that the question leans on

	// The SQL reads a table that has metrics, so the skills say what words mean. Otherwise
	// the model is the only judge of that, and a word that code matched may be a coincidence.
	governed bool
}

func (s *state) newAudit(ctx context.Context, glosses []gloss, uses check.Uses) *audit {
	a := &audit{question: s.question, uses: uses, excerpt: *s.excerpt}
	var meanings []string
	for _, g := range glosses {
		g = gloss{link.Normalize(g.Said), clip(link.Normalize(g.Means), maxHint)}
		if !strings.Contains(g.Said, g.Means) && find(s.text, g.Said, 0) >= 0 && len(a.glosses) < maxHints {
			a.glosses, meanings = append(a.glosses, g), append(meanings, g.Means)
		}
	}
	a.meant = s.read(strings.Join(meanings, " ; "))
	a.defined = a.definedLiterals()
	a.governed = slices.ContainsFunc(s.Model.Metrics, func(m *skill.Metric) bool { return m.Table != nil && a.reads(m.Table) }) ||
		slices.ContainsFunc(s.Model.Dimensions, func(d *skill.Dimension) bool { return s.hasMetrics() && a.reads(d.Entity) })
	if sql := s.lastSQL(); sql != "" {
		if earlier, err := s.Prepare(ctx, s.excerpt.Source, sql); err == nil { // its tables may be gone
			a.before = earlier.Uses
		}
	}
	return a
}

// glossed reports whether the model has said what it takes a stretch of the question to mean.
func (a *audit) glossed(start, end int) bool {
	return slices.ContainsFunc(a.glosses, func(g gloss) bool {
		at := find(a.text, g.Said, max(0, start-len(g.Said)+1))
		return at >= 0 && at < end
	})
}

// notes names the words whose meaning rests on the model alone.
func (a *audit) notes(known figure.Known) (notes []lang.Text) {
	for _, g := range a.glosses {
		if a.fit(g.Means, maxHint, known) == "" {
			notes = append(notes, decided(g.Said))
		} else {
			notes = append(notes, g.note())
		}
	}
	return notes
}

// known adds to the question's numbers those that the SQL tests and computes with, which have their own checks.
func (a *audit) known() figure.Known {
	known := a.question.known()
	known.Calculations = append(known.Calculations, one) // 100%
	for _, t := range a.uses.Tests {
		known.Texts = append(known.Texts, valuesOf(t)...)
	}
	for _, c := range a.uses.Constants {
		if c.Type != table.Text {
			known.Texts = append(known.Texts, c.Value)
		}
	}
	return known
}

// mislabelled objects to a figure in the text that the model puts into the result: a column's name, or a label.
func (a *audit) mislabelled() []objection {
	known := a.known()
	for n := range maxSmall + 1 {
		known.Calculations = append(known.Calculations, decimal.NewFromInt(int64(n)))
	}
	labels := slices.Clone(a.uses.Outputs)
	for _, c := range a.uses.Constants {
		if _, isDate := a.days(c.Value); c.Type == table.Text && (!isDate || !strings.Contains(c.Value, "-")) {
			labels = append(labels, c.Value)
		}
	}
	if numbers := figure.Unverified(strings.Join(labels, " ; "), known); numbers != nil {
		return []objection{{Kind: "figure", Word: "labels", Detail: clip(strings.Join(numbers, ", "), maxHint)}}
	}
	return nil
}

// constants returns every literal of the SQL.
func (a *audit) constants() (values []string) {
	for _, c := range a.uses.Constants {
		values = append(values, c.Value)
	}
	for _, t := range a.uses.Tests {
		values = append(values, valuesOf(t)...)
	}
	return values
}

func valuesOf(t check.Test) (values []string) {
	for _, c := range t.Values {
		values = append(values, c.Value)
	}
	return values
}

// physical returns the name of the database's table behind t, or "" if a query defines it.
func physical(t *skill.Table) string {
	if from, ok := t.From.(*ast.Table); ok {
		return strings.ToLower(from.Name)
	}
	return ""
}

func (a *audit) reads(t *skill.Table) bool {
	return t != nil && slices.Contains(a.uses.Tables, physical(t))
}

// columns returns the stored columns that some definitions read.
func (a *audit) columns(exprs ...ast.Expr) (columns []check.Column) {
	ast.Walk(ast.And(exprs...), func(e ast.Expr) {
		if c, ok := e.(*ast.Column); ok && a.Model.Table(c.Table) != nil {
			if table := physical(a.Model.Table(c.Table)); table != "" {
				columns = append(columns, check.Column{Table: table, Name: strings.ToLower(c.Name)})
			}
		}
	})
	return columns
}

// follows reports whether the SQL uses every column of some definitions.
func (a *audit) follows(exprs ...ast.Expr) bool { return subset(a.columns(exprs...), a.uses.Columns) }

// obeys is like follows for a condition, and also refuses SQL that tests a column only in ways that bar the value which the condition requires.
func (a *audit) obeys(condition ast.Expr) bool {
	call, _ := condition.(*ast.Call)
	if call != nil && call.Name == "and" {
		return !slices.ContainsFunc(call.Args, func(part ast.Expr) bool { return !a.obeys(part) })
	}
	if call == nil || call.Name != "=" && call.Name != "in" {
		return a.follows(condition)
	}
	required, _ := call.Args[1].(*ast.Literal)
	tests := slices.DeleteFunc(slices.Clone(a.uses.Tests), func(t check.Test) bool { return !t.Stored || !overlap(t.Columns, a.columns(call.Args[0])) })
	return a.follows(condition) && (required == nil || len(tests) == 0 || slices.ContainsFunc(tests, func(t check.Test) bool { return passes(t, required.Value) != t.Negated }))
}

// testsOn returns the tests of a dimension, and whether it is a plain column, so that tests can be compared with its values.
func (a *audit) testsOn(d *skill.Dimension) (tests []check.Test, plain bool) {
	columns := a.columns(d.Exprs...)
	for _, t := range a.uses.Tests {
		if overlap(t.Columns, columns) {
			tests = append(tests, t)
		}
	}
	return tests, columns != nil && !slices.ContainsFunc(d.Exprs, func(e ast.Expr) bool { _, ok := e.(*ast.Column); return !ok })
}

// chosen returns the stored values of d that a test lets through, as far as they are known.
func (a *audit) chosen(t check.Test, d *skill.Dimension) []string {
	if t.Op == "in" && !t.Negated {
		return valuesOf(t)
	}
	return slices.DeleteFunc(d.Stored(a.Linker.Values(d)...), func(value string) bool { return passes(t, value) == t.Negated })
}

// passes reports whether a value meets a test, were it not negated. A pattern is taken as the text in it.
func passes(t check.Test, value string) bool {
	first := t.Values[0].Value
	order := number(value).Cmp(number(first))
	switch t.Op {
	case "in":
		return slices.ContainsFunc(t.Values, func(c check.Constant) bool {
			return strings.EqualFold(c.Value, value) || c.Type.Numeric() && number(c.Value).Equal(number(value))
		})
	case "like":
		return strings.Contains(strings.ToLower(value), strings.ToLower(strings.Trim(first, "%")))
	case "<", "<=":
		return order < 0 || order == 0 && t.Op == "<="
	}
	return order > 0 || order == 0 && t.Op == ">="
}

func subset[T comparable](part, whole []T) bool {
	return !slices.ContainsFunc(part, func(item T) bool { return !slices.Contains(whole, item) })
}
