package link

import "slices"

// This file checks the order of phrases. A query has one set of filters and
// groups, applied before its one selection; a sentence can say more than that.

// checkOneQuestion requires that "and" joins like with like, and that nothing
// applies to only one of several figures, as in 华东的销售额和家电的销量.
func (r *reader) checkOneQuestion() error {
	for _, p := range r.where(aConjunction) {
		if !r.joinsAlike(p) {
			return p.unclear()
		}
	}
	listed := slices.ContainsFunc(r.filters, func(c filter) bool { return len(c.values) > 1 && !r.has("apart") })
	for _, p := range r.flags["together"] { // 成本和赔款加起来
		if len(r.metrics) > 1 && p.at > r.firstFigure().at && !listed {
			return p.unclear()
		}
	}
	if r.has("share") {
		return nil
	}
	for i, a := range r.figures {
		for _, b := range r.figures[i+1:] {
			if r.askedApart(a, b) {
				return b.unclear()
			}
		}
		for _, cue := range slices.Concat(r.flags["ne"], r.flags["among"]) { // 销售额多少，华东呢
			narrows := slices.ContainsFunc(r.where(aFilter, aPeriod), func(p place) bool { return p.clause == cue.clause })
			if narrows && cue.clause > a.clause && (a.asked != nil || r.has("among")) {
				return cue.unclear()
			}
		}
	}
	return nil
}

func (r *reader) joinsAlike(and place) bool {
	before, after := r.neighbour(and.at, -1), r.neighbour(and.at, +1)
	listable := func(p place) bool { return slices.Contains([]kind{aFigure, aChange, aShare, aGroup}, p.kind) }
	switch {
	case after.kind == aRank: // 并按降序排列
		return !r.rank.top && r.rank.superlative == nil
	case before.kind == aPeriod:
		return after.kind == aPeriod || listable(after) && len(r.periods) == 1 && len(r.figures) > 1
	}
	return listable(after) && (listable(before) || before.kind == aRank || before.kind == aStop && and.clause > 0)
}

// askedApart reports whether b, a later figure than a, has a scope of its own.
func (r *reader) askedApart(a, b figure) bool {
	between := func(kinds ...kind) bool { return r.between(a.place, b.place, kinds...) }
	if a.asked == nil && b.named == nil && b.verb == nil && a.clause == b.clause { // 销售额华东是多少
		return false
	}
	overall := slices.ContainsFunc(slices.Concat(r.flags["whole"], r.flags["total"]), func(p place) bool { return a.at < p.at && p.at < b.at })
	switch {
	case between(aFilter):
		return true
	case between(aPeriod) && (len(r.periods) > 1 || r.has("now") || a.asked != nil && b.bare()):
		return true
	case overall && len(r.where(aFilter, aGroup)) > 0 && (b.named != nil || a.asked != nil): // 华东销售额和总销售额
		return true
	case b.named != nil && between(aConjunction):
		return between(aGroup) && !between(aRank, aThreshold) || a.metric == b.metric && r.neighbour(b.at, +1).kind != aChange
	}
	return false
}

// checkSelection refuses what is asked about the chosen rows once they are
// chosen: a further filter or split, their number, their total or their share.
func (r *reader) checkSelection() error {
	chosen := r.where(aRank, aThreshold)
	for _, c := range r.comparison.changes {
		if r.singles(c) {
			chosen = append(chosen, c.place)
		}
	}
	for _, c := range those(r.filters, filter.isThreshold) {
		chosen = append(chosen, c.place)
	}
	if chosen == nil || r.q.Limit == 0 && r.q.Having == nil {
		return nil
	}
	first := slices.MinFunc(chosen, func(a, b place) int { return a.at - b.at })
	done := first.at // where both the selection and its subject have been said
	if r.subject != nil && r.subject.clause == first.clause {
		done = max(done, r.subject.at)
	}
	for _, p := range r.places[done+1:] {
		if !r.mayFollowSelection(p, first) {
			return p.unclear()
		}
	}
	for _, fig := range r.figures { // 有多少家门店超过…; 销售额多少，哪家最高
		if fig.asked != nil && fig.at < first.at {
			return fig.unclear()
		}
	}
	for _, p := range slices.Concat(r.flags["total"], r.flags["together"]) {
		totalled := r.neighbour(p.at, +1)
		if r.q.Limit != 1 && (p.at > first.at && !r.english || r.between(totalled, first, aFigure)) {
			return p.unclear()
		}
	}
	if r.english && slices.ContainsFunc(r.flags["takes"], func(p place) bool { return p.at < first.at }) {
		return first.unclear() // what share did the top five have
	}
	r.take("total")
	return nil
}

func (r *reader) mayFollowSelection(p, first place) bool {
	sameClause := p.clause == first.clause
	among := slices.ContainsFunc(slices.Concat(r.flags["which"], r.flags["among"]), func(w place) bool { return w.clause == p.clause && w.at < p.at })
	switch p.kind {
	case aFilter, aPeriod: // in English they come last; in Chinese only as an afterthought
		return r.english || !sameClause && !among
	case aThreshold:
		return r.q.Limit == 0
	case aShare:
		return r.english || p.segment > first.segment || r.q.Limit == 1 || r.has("apart") || r.isSortKey(p)
	case aFigure:
		fig := r.figureAt(p)
		return fig.asked == nil && (fig.named != nil || !fig.counts) || r.q.Limit == 1 || r.has("apart")
	}
	return true
}

// isSortKey reports whether a 按 introduces the phrase.
func (r *reader) isSortKey(p place) bool {
	return slices.ContainsFunc(r.sortKeys, func(by place) bool { return by.segment == p.segment && by.at < p.at })
}
