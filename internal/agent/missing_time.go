package agent

import (
	"slices"

	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// timing says where the plan's period came from.
type timing struct {
	asked bool
	from  []word // the periods of the question that make it up
}

// timing looks for the plan's period among those said, alone or put together, and those of earlier turns.
func (r *review) timing() timing {
	said := r.all("period")
	is := func(phrase string) bool {
		p, err := r.Calendar.Resolve(phrase, r.Now)
		return err == nil && r.q.Period != "" && r.isPeriod(p)
	}
	if quoted := slices.DeleteFunc(slices.Clone(r.words), func(w word) bool { return !r.quoted(r.q.Period, w) }); len(quoted) > 1 || len(quoted) == 1 && quoted[0].Text == link.Normalize(r.q.Period) {
		return timing{true, quoted}
	}
	for i, a := range said {
		for _, b := range said[i+1:] { // 去年华东2月
			if b.Period.Floating && (is(a.Text+b.Text) || is(b.Text+" "+a.Text)) || a.Period.Floating && is(a.Text+" "+b.Text) {
				return timing{true, []word{a, b}}
			}
		}
	}
	if i := slices.IndexFunc(said, func(w word) bool { return is(w.Text) || r.has("end", "sofar") && is("截至"+w.Text) }); i >= 0 {
		return timing{true, said[i : i+1]}
	}
	var ranges []period.Range
	for _, w := range said {
		ranges = append(ranges, w.Period.Range)
	}
	if r.fills(ranges) {
		return timing{true, said}
	}
	if r.last != nil && r.has("adds") {
		if was, err := r.Calendar.Resolve(r.last.Query.Period, r.Now); err == nil && r.fills(append(ranges, was.Range)) {
			return timing{true, said}
		}
	}
	untilNow := r.has("now", "sofar", "ever") && r.plan.Period.Start.IsZero()
	return timing{asked: r.q.Period == "" || untilNow || r.earlier(func(q metric.Query) bool { return is(q.Period) })}
}

func (r *review) isPeriod(p period.Period) bool {
	return p.Range == r.plan.Period.Range || p.Whole == r.plan.Period.Whole
}

// fills reports whether the ranges, end to end, are the plan's period.
func (r *review) fills(ranges []period.Range) bool {
	slices.SortFunc(ranges, func(a, b period.Range) int { return a.Start.Compare(b.Start) })
	end := r.plan.Period.Start
	for _, part := range ranges {
		if !part.Start.Equal(end) {
			return false
		}
		end = part.End
	}
	return len(ranges) > 1 && r.q.Period != "" && end.Equal(r.plan.Period.End)
}

func (r *review) hasPeriod(i int) bool {
	w := r.words[i]
	return slices.ContainsFunc(r.when.from, func(part word) bool { return part.Start == w.Start || part.Text == w.Text }) ||
		r.isBase(i) || r.isAside(r.sentence, i) || r.last != nil && r.at(i+1).is("instead") ||
		slices.ContainsFunc(r.q.Filters, func(f metric.Filter) bool { return r.boundsDate(w, f.Name) })
}

// isBase reports whether period i is what the plan compares with.
func (r *review) isBase(i int) bool {
	base, prior := r.words[i].Period.Whole, r.plan.PriorRange
	if !r.plan.Compared || prior.Start.Before(base.Start) || prior.End.After(base.End) {
		return false
	}
	// A longer period stands for the same days in it: 比去年.
	return prior.Start.Equal(base.Start) && r.q.Against != "" || r.q.Against == "" &&
		(prior.Start.Equal(base.Start) && r.words[i].Period.Unit == r.plan.Period.Unit || prior == base || r.q.Compare.Step() == r.words[i].Period.Unit.Step() && r.q.Compare != metric.Previous)
}

// boundsDate reports whether the plan puts the named date in period w.
func (r *review) boundsDate(w word, name string) bool {
	return !slices.ContainsFunc(dateBounds(name, w.Period.Range), func(bound metric.Filter) bool {
		return !slices.ContainsFunc(r.q.Filters, func(f metric.Filter) bool { return sameFilter(f, bound) })
	})
}

func (r *review) hasComparison(i int) bool {
	w, p := r.words[i], r.plan
	if r.q.Compare == metric.Both || slices.Contains(lists()["both"], w.Text) {
		return r.q.Compare == metric.Both
	}
	step := w.Unit.Step()
	if step == (period.Shift{}) || !p.Compared {
		return p.Compared && (r.q.Compare == metric.Previous || r.at(i-1).is("unit") && sameUnit(r.q.Compare, r.at(i-1)) || p.Grain == "" && p.PriorRange == p.Period.Previous.Back(p.Range))
	}
	return r.q.Compare.Step() == step || r.q.Compare == metric.Previous && p.Grain.Step() == step || p.PriorRange == step.Back(p.Range)
}

// hasSides reports whether the plan has two things to set side by side.
func (r *review) hasSides(int) bool {
	return r.plan.Compared || len(r.q.Keys()) > 0 || len(r.q.Metrics) > 1 || r.q.Share != nil
}

// hasChange requires a comparison, though a trend shows how something changed. "Which fell" also needs a test.
func (r *review) hasChange(i int) bool {
	w := r.words[i]
	if !r.plan.Compared {
		return r.plan.Grain != "" && !w.is("rate", "rise", "fall") || w.is("change") && r.has("than") && len(r.q.Metrics) > 1
	}
	picks := slices.ContainsFunc(r.words, func(w word) bool { return w.is("which") && !w.is("show") }) || r.at(i+1).is("dimension")
	return !picks || r.q.By == nil || w.is("rate", "change") || r.q.Limit > 0 || slices.ContainsFunc(r.q.Having, func(t metric.Threshold) bool {
		return r.has(bounds...) || w.is("fall") == (t.Op == metric.Less)
	})
}

func (r *review) hasGrain(i int) bool {
	w := r.words[i]
	switch {
	case w.is("trend"):
		return r.plan.Grain != ""
	case r.at(i + 1).is(comparisons...): // 日环比
		return true
	case r.at(i-1).Text == "一" && r.at(i-2).is("period") && sameUnit(r.at(i-2).Period.Unit, w): // 昨天一天
		return true
	case r.at(r.past(i, -1, "counter")).is("howmuch"): // 有几天
		return false
	}
	return sameUnit(r.plan.Grain, w) || sameUnit(r.q.Average, w) || r.q.Show != nil && r.plan.Metrics == nil ||
		w.is("unit") && r.plan.Metrics == nil && len(r.q.By) > 1
}

func (r *review) hasAverage(i int) bool {
	if w := r.words[i]; w.is("mean") {
		return sameUnit(r.q.Average, w)
	}
	return !r.at(i-1).is(bounds...) && (r.q.Average != "" || r.isMean())
}

// isMean reports whether some metric may itself be an average.
func (r *review) isMean() bool {
	return slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool { return m.Kind == skill.Other })
}

func (r *review) hasDays(i int) bool {
	switch w := r.words[i]; {
	case w.is("running"):
		return r.q.Running || r.plan.Grain == ""
	case w.is("end"): // of a period: a stock, or all up to then
		return r.plan.Period.Start.IsZero() || !slices.ContainsFunc(r.plan.Metrics, func(m *skill.Metric) bool {
			return !m.Any(func(leaf *skill.Metric) bool { return leaf.Snapshot })
		})
	default:
		return w.is(string(r.q.Days))
	}
}
