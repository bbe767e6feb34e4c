package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"wenshu/internal/disclose"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/check"
	"wenshu/internal/table"
)

// missing returns what the question or the skills ask for, and the SQL lacks.
func (a *audit) missing() (objections []objection) {
	for i, w := range a.words {
		if kind, excusable := a.lacks(i); kind != "" && (!excusable || !a.glossed(w.Start, w.End)) {
			o := objection{Kind: kind, Word: w.Text, Excusable: excusable}
			switch kind {
			case "dates":
				o.Detail = limits(w.Period.Range)
			case "refused":
				o.note = refusal(w).note
			}
			objections = append(objections, o)
		}
	}
	for _, g := range a.glosses { // one that only gives a value another name
		means := a.read(g.Means)
		if w := means.at(0); a.governed && len(means.all("value", "dimension")) == len(means.words) && w.is("value") && !w.is("metric", "dimension", "term") &&
			!a.hasValue(w, false) && (!a.has(negations...) || !a.hasValue(w, true)) {
			objections = append(objections, objection{Kind: "value", Word: w.Text})
		}
	}
	return slices.Concat(objections, a.missingMatches(), a.missingDefaults(), a.missingFilters(), a.forgotten())
}

// lacks returns the kind of objection if the SQL has no trace of word i, and whether a gloss may explain that away.
func (a *audit) lacks(i int) (kind string, excusable bool) {
	w := a.words[i]
	quantity := w.is("number") && !w.is("period") && w.Number != "1" &&
		(unicode.IsDigit(rune(w.Text[0])) || slices.ContainsFunc([]int{i - 1, i + 1, i + 2}, func(j int) bool { return a.at(j).is(bounds...) || a.at(j).is(ranks...) }))
	switch {
	case w.is("refused") && !a.inSchema(w), w.is("instead") && a.History == nil && a.governed:
		return "refused", !a.governed
	case w.is("period") && !a.hasPeriod(i) && !a.isAside(a.sentence, i):
		return "dates", !a.governed || len(a.all("period")) > 1
	case w.is("value") && !w.is("metric", "dimension", "term") && !a.hasValue(w, a.negation(i) >= 0):
		return "value", w.slight()
	case w.is("term") && !slices.ContainsFunc(w.Terms, a.hasTerm), w.is("metric") && !w.is("dimension", "value") && !slices.ContainsFunc(w.Metrics, a.hasMetric):
		return "definition", w.is("metric") && w.Implied != nil // it is also a noun or a verb
	case w.is(negations...) && !a.excludes():
		return "exclusion", !a.governed || !a.has("value", "term")
	case quantity && !a.hasNumber(i):
		return "number", true
	case a.governed && a.isUndefined(i):
		return "undefined", true
	}
	return "", false
}

// isUndefined reports whether word i is unknown and stands where a business word would: it narrows a noun, or is all that is asked for.
func (a *audit) isUndefined(i int) bool {
	w := a.words[i]
	narrows := a.at(i+1).is("dimension", "metric") || !a.has("metric", "verb", "dimension")
	suffix := w.slight() && a.at(i-1).is("average", "mean", "highest", "lowest") // 平均值
	return w.is("binding") && narrows && !suffix && !a.isLogic(w.Text) && !a.inSchema(w) &&
		!slices.ContainsFunc(a.constants(), func(value string) bool { return strings.Contains(link.Normalize(value), w.Text) })
}

// inSchema reports whether the names or comments of the tables have the word.
func (a *audit) inSchema(w word) bool {
	return !w.slight() && strings.Contains(strings.ToLower(a.excerpt.Stable+a.excerpt.Specific), w.Text)
}

func (a *audit) hasMetric(m *skill.Metric) bool {
	return !m.Any(func(leaf *skill.Metric) bool {
		return physical(leaf.Table) != "" && !a.reads(leaf.Table) || !a.follows(leaf.Expr) || !a.obeys(leaf.Filter)
	})
}

func (a *audit) hasTerm(t *skill.Term) bool {
	if t.Metric != nil {
		return a.hasMetric(t.Metric)
	}
	return a.obeys(t.Expr) || a.has(negations...) && a.follows(t.Expr)
}

// hasValue reports whether some test tells a value from the others of its dimension, the right way
// round. If the SQL turns tests around, and the question has a cause to, either way may be right.
func (a *audit) hasValue(w word, negated bool) bool {
	eitherWay := a.uses.Inverts && (a.has(negations...) || patterns()["negative"].MatchString(a.text))
	return slices.ContainsFunc(w.Values, func(v link.Value) bool {
		tests, plain := a.testsOn(v.Dimension)
		if !plain {
			return slices.ContainsFunc(v.Dimension.Exprs, func(e ast.Expr) bool { return a.follows(e) })
		}
		members := v.Dimension.Stored(v.Value)
		inName := slices.ContainsFunc(a.constants(), func(value string) bool { return value != v.Value && strings.Contains(value, v.Value) }) // a city in a store's name
		return inName || slices.ContainsFunc(tests, func(t check.Test) bool {
			chosen := a.chosen(t, v.Dimension)
			return subset(members, chosen) && (!negated || eitherWay) || !overlap(members, chosen) && (negated || eitherWay)
		})
	})
}

// excludes reports whether the SQL has any way of leaving rows out, the bounds of periods aside.
func (a *audit) excludes() bool {
	for i, w := range a.words {
		if w.is("value") && a.negation(i) >= 0 && a.hasValue(w, true) { // it may list the rest
			return true
		}
	}
	return a.uses.Inverts || slices.ContainsFunc(a.uses.Tests, func(t check.Test) bool {
		_, isDate := a.days(t.Values[0].Value)
		return t.Negated || strings.HasPrefix(t.Op, "<") && !isDate || t.Values[0].Value == "0" || t.Values[0].Type == table.Bool
	})
}

// missingMatches returns the stored values that the question spells out, though no skill names them, and that the SQL lacks.
func (a *audit) missingMatches() (objections []objection) {
	for _, v := range a.excerpt.Values {
		said := link.Normalize(v.Said)
		at := find(a.text, said, 0)
		known := slices.ContainsFunc(a.words, func(w word) bool {
			return w.Start < at+len(said) && at < w.End && (w.is(contents...) || !w.is("unknown") && w.Start == at && (w.Text == said || w.is(ranks...)))
		}) || strings.Contains(strings.ToLower(fmt.Sprint(a.excerpt.Tables, a.uses.Columns)), said) // it has another sense
		used := slices.ContainsFunc(a.constants(), func(value string) bool {
			value = link.Normalize(strings.Trim(value, "%"))
			return value != "" && (strings.Contains(value, said) || strings.Contains(said, value)) ||
				slices.ContainsFunc(a.excerpt.Values, func(other disclose.Value) bool { return other.Said == v.Said && link.Normalize(other.Stored) == value })
		})
		o := objection{Kind: "match", Word: v.Said, Detail: v.Table + "." + v.Column, Excusable: true}
		if at >= 0 && !known && !used && !a.glossed(at, at+len(said)) && !slices.ContainsFunc(objections, func(other objection) bool { return other.Word == o.Word }) {
			objections = append(objections, o)
		}
	}
	return objections
}

// forgotten returns the conditions of the last turn that a follow-up drops without a word about them.
func (a *audit) forgotten() (objections []objection) {
	if !a.has("ne", "instead", "it") || a.has("any", "all", "whole", "not") {
		return nil
	}
	var kept []check.Column
	for _, t := range a.before.Tests {
		if t.Stored {
			kept = append(kept, t.Columns...)
		}
	}
	if a.last != nil {
		for _, f := range slices.DeleteFunc(slices.Clone(a.last.Query.Filters), func(f metric.Filter) bool { return a.Model.Dimension(f.Name) == nil }) {
			if columns := a.columns(a.Model.Dimension(f.Name).Exprs...); !overlap(columns, a.uses.Columns) {
				kept = append(kept, columns[:min(1, len(columns))]...)
			}
		}
	}
	if !a.has("period") && !a.meant.has("period") && !a.keepsDates() {
		objections = append(objections, objection{Kind: "forgotten", Word: "period"})
	}
	for _, c := range kept {
		if o := (objection{Kind: "forgotten", Word: "condition on " + c.String()}); !slices.Contains(a.uses.Columns, c) && !slices.Contains(objections, o) {
			o.soft, o.note = a.has("value") || !a.governed, lang.Textf("The last question's condition on %s was not kept.", "上一问对 %s 的条件没有沿用。", c)
			objections = append(objections, o)
		}
	}
	return objections
}
