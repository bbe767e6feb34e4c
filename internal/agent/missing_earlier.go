package agent

import (
	"slices"

	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// hasFocus requires that 它 be the rows that the last answer chose.
func (r *review) hasFocus(i int) bool {
	if r.last != nil && r.last.Focus == nil && r.words[i].is("they") { // those whom it counted
		return r.last.Query.By != nil
	}
	return r.last == nil || !slices.ContainsFunc(r.last.Focus, func(focus metric.Filter) bool {
		return !slices.ContainsFunc(r.q.AllFilters(), func(f metric.Filter) bool { return sameFilter(f, focus) })
	})
}

// forgotten returns the parts of the last query that a follow-up changed without a word about them.
// A question that names its own metric need keep only the period.
func (r *review) forgotten() (objections []objection) {
	if r.last == nil {
		return nil
	}
	last, q := r.last.Query, r.q
	forget := func(lost bool, part string) {
		if lost {
			objections = append(objections, objection{Kind: "forgotten", Word: part})
		}
	}
	forget(last.Period != "" && q.Period == "" && !r.has("period", "now", "ever", "sofar", "any"), "period")
	if r.has("metric", "verb") && !r.has("ne", "instead", "also", "that", "it") {
		return objections
	}
	for _, f := range last.Filters {
		kept := slices.Contains(q.By, f.Name) || slices.ContainsFunc(q.AllFilters(), func(now metric.Filter) bool { return now.Name == f.Name })
		replaced := r.has("value") && r.has("instead", "ne", "that")
		forget(!kept && !replaced && !r.has("any", "all", "whole", "not"), "filter on "+r.label(f.Name))
	}
	picksGroup := slices.ContainsFunc(r.words, func(w word) bool {
		return slices.ContainsFunc(w.Values, func(v link.Value) bool { return slices.Contains(last.By, v.Dimension.Name) })
	})
	if picksGroup || r.has("dimension", "together", "total", "it", "unit", "grain", "trend", "any", "all") {
		return objections // it may be grouped anew
	}
	reranks := r.has(ranks...) || r.has(orders...)
	forget(!slices.Equal(last.By, q.By), "`by`")
	forget(last.Grain != "" && q.Grain == "", "`grain`")
	forget(last.Limit != q.Limit && !reranks && !r.has("number"), "`limit`")
	forget(last.Order != nil && last.Order.Ascending != order(r.plan).Ascending && !reranks, "order")
	forget(last.Having != nil && q.Having == nil, "`having`")
	forget(last.Share != nil && q.Share == nil && !r.has("metric", "not"), "`share`")
	return objections
}
