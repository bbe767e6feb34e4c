package agent

import (
	"slices"
	"strings"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/skill"
	"wenshu/internal/sql/check"
)

// missingDefaults returns the default filters that the SQL does not apply to a table that it reads. If the
// question names no metric of that table, they may not be meant.
func (a *audit) missingDefaults() (objections []objection) {
	for _, m := range a.Model.Metrics {
		for _, own := range m.Defaults {
			d := own.Dimension
			home := a.Model.Home(a.Model.Pick(m.Table, d.Exprs))
			if !a.reads(home) || a.names(d) || a.applies(own) || slices.ContainsFunc(objections, func(o objection) bool { return o.Word == a.label(d.Name) }) {
				continue
			}
			_, plain := a.testsOn(d)
			wanted, unwanted := a.wants(d, home)
			if wanted || !unwanted && plain && a.reads(m.Table) && !a.looksUp(m.Table) {
				objections = append(objections, objection{
					Kind: "default", Word: a.label(d.Name), Detail: strings.Join(own.Values, ", "), soft: !wanted,
					note: lang.Textf("Unlike the metrics, this is not limited to %s: %s.", "与指标的默认口径不同，这里没有限定%s为%s。", d.Label, strings.Join(own.Values, ", ")),
				})
			}
		}
	}
	return objections
}

// names reports whether the question speaks of a dimension or of a value of it, which replaces a default.
func (a *audit) names(d *skill.Dimension) bool {
	words := a.words
	if tests, _ := a.testsOn(d); tests != nil { // a gloss alone cannot lift it
		words = slices.Concat(words, a.meant.words)
	}
	return slices.ContainsFunc(words, func(w word) bool {
		return slices.Contains(w.Dimensions, d) || slices.ContainsFunc(w.Values, func(v link.Value) bool { return v.Dimension == d })
	})
}

func (a *audit) applies(own skill.Default) bool {
	tests, plain := a.testsOn(own.Dimension)
	want := own.Dimension.Stored(own.Values...)
	return !plain && overlap(a.columns(own.Dimension.Exprs...), a.uses.Columns) || a.columns(own.Dimension.Exprs...) == nil ||
		slices.ContainsFunc(tests, func(t check.Test) bool {
			chosen := a.chosen(t, own.Dimension)
			return subset(want, chosen) && subset(chosen, want)
		})
}

// wants reports whether some word means only metrics of a table that have a default on d, and whether some word names one that has none.
func (a *audit) wants(d *skill.Dimension, home *skill.Table) (wanted, unwanted bool) {
	defaulted := func(m *skill.Metric) bool {
		return m.Any(func(leaf *skill.Metric) bool { return leaf.DefaultOn(d) != nil })
	}
	elsewhere := func(m *skill.Metric) bool {
		return !m.Any(func(leaf *skill.Metric) bool { _, reaches := leaf.Table.Path(home); return reaches })
	}
	for _, w := range slices.Concat(a.words, a.meant.words) {
		senses := w.Metrics
		if senses == nil {
			senses = w.Implied
		}
		if senses = slices.DeleteFunc(slices.Clone(senses), elsewhere); len(senses) > 0 {
			all := !slices.ContainsFunc(senses, func(m *skill.Metric) bool { return !defaulted(m) })
			wanted, unwanted = wanted || all && (w.Metrics != nil || w.is("verb")), unwanted || !slices.ContainsFunc(senses, defaulted)
		}
	}
	return wanted, unwanted
}

// looksUp reports whether the SQL reads a table that joins t, so that t may only describe that one's rows.
func (a *audit) looksUp(t *skill.Table) bool {
	return slices.ContainsFunc(a.Model.Tables, func(from *skill.Table) bool {
		return a.reads(from) && slices.ContainsFunc(from.Joins, func(j *skill.Join) bool { return j.To == t })
	})
}

// missingFilters returns the always-on filters that the SQL lacks, of the tables that it reads or whose filters cascade to those.
func (a *audit) missingFilters() (objections []objection) {
	for _, t := range a.Model.Tables {
		otherRole := slices.ContainsFunc(a.Model.Tables, func(other *skill.Table) bool { return physical(other) == physical(t) && a.obeys(other.Filter) })
		applies := a.reads(t) && !a.looksUp(t) || t.Cascade && (a.reads(t) || a.looksUp(t))
		if t.Filter != nil && applies && !otherRole {
			objections = append(objections, objection{Kind: "filter", Word: physical(t)})
		}
	}
	return objections
}
