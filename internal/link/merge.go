package link

import (
	"slices"
	"time"

	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// This file puts what a question says into the query, which in a follow-up already holds the last turn's.

func same(a metric.Filter) func(metric.Filter) bool {
	return func(b metric.Filter) bool {
		return a.Name == b.Name && a.Op == b.Op && slices.Equal(a.Values, b.Values)
	}
}

func without(filters []metric.Filter, f metric.Filter) []metric.Filter {
	return those(filters, func(other metric.Filter) bool { return !same(f)(other) })
}

func (r *reader) mergeMetrics(found []*skill.Metric) error {
	q := &r.q
	switch {
	case found == nil:
	case r.adds():
		for _, m := range found {
			r.metrics = add(r.metrics, m)
		}
	case r.last != nil && r.has("among") && !slices.Equal(found, r.metrics): // 其中新客多少
		return r.flags["among"][0].unclear()
	default:
		r.metrics = found
	}
	q.Metrics = nil
	for _, m := range r.metrics {
		q.Metrics = append(q.Metrics, m.Name)
	}
	if q.Order != nil && !slices.Contains(q.Metrics, q.Order.Metric) {
		q.Order.Metric = sole(q.Metrics)
	}
	if q.Order != nil && q.Order.Metric == "" || !all(q.Having, func(t metric.Threshold) bool { return slices.Contains(q.Metrics, t.Metric) }) {
		return unclear{}
	}
	return nil
}

func (r *reader) mergeFilters() error {
	q := &r.q
	inherited := slices.Clone(q.Filters)
	for _, c := range r.conditions {
		onSame := func(f metric.Filter) bool { return f.Name == c.Name }
		switch old := sole(those(inherited, onSame)); {
		case r.last == nil:
		case q.Share != nil && slices.ContainsFunc(q.Share.Of, onSame) && c.Op == metric.In && !c.apart && !r.adds(): // 华南呢, after 华东's share
			if q.Share.Of = []metric.Filter{c.Filter}; r.has("share") {
				r.conditions = nil
			}
			continue
		case c.Op == metric.NotIn && old.Op != metric.In && !r.has("instead", "ne"): // one more exception
		case r.adds(), old.Name != "" && old.Op != c.Op, old.Name == "" && r.mayReplace(c, inherited):
			return c.unclear()
		case r.has("share") && !r.has("among") && old.Name != "" && c.dimension != nil && len(c.dimension.Stored(old.Values...)) > 1: // 天猫占多少, after 线上
			return c.unclear()
		case !r.has("share") || !r.has("among"):
			q.Filters = without(q.Filters, old)
		}
		if r.last != nil && slices.Contains(q.By, c.Name) && c.Op == metric.In && !r.mentionsGroup(c.dimension) {
			if chose(q) || q.Share != nil { // one of the groups on its own has no rank, and its share is of all of them
				return c.unclear()
			}
			if c.single() {
				r.regroup(those(q.By, func(name string) bool { return name != c.Name }))
			}
		}
		q.Filters = append(without(q.Filters, c.Filter), c.Filter)
	}
	return nil
}

func (r *reader) mentionsGroup(d *skill.Dimension) bool {
	return slices.ContainsFunc(r.groups, func(g group) bool { return slices.Contains(g.dimensions, d) })
}

// mayReplace reports whether a new filter might stand in place of an old one on
// another dimension, as a city might for a region, rather than narrow it.
func (r *reader) mayReplace(c condition, inherited []metric.Filter) bool {
	if r.has("only", "among") || c.Op != metric.In {
		return false
	}
	// Whether a is an attribute of b's things; every attribute of an event is reached from it.
	describes := func(a, b *skill.Dimension) bool {
		return r.home(b).Time == nil && r.model.Reaches(r.home(b), r.expr(a))
	}
	return r.q.Share != nil && r.q.Share.Of != nil || slices.ContainsFunc(inherited, func(f metric.Filter) bool {
		old, d := r.model.Dimension(f.Name), c.dimension
		switch {
		case slices.ContainsFunc(r.conditions, func(c condition) bool { return c.Name == f.Name }):
			return false
		case r.has("instead") || r.expr(old) == nil || r.expr(d) == nil:
			return true
		}
		return r.home(old) == r.home(d) || describes(old, d) || describes(d, old) || c.values != nil && c.values[0].valueOf(old) != ""
	})
}

func (r *reader) mergeGroups(by []string) error {
	q := &r.q
	switch {
	case r.last == nil:
		q.By = by
	case by == nil:
		if r.grains == nil && !r.has("trend", "share") && !r.selects() && r.has("together", "total", "whole") && r.dropped == nil { // 加起来呢
			if chose(q) || q.Share != nil && q.Share.Of != nil {
				return unclear{}
			}
			q.Grain, q.Running, q.Average = "", false, ""
			r.take("together")
			r.regroup(nil)
		}
	case slices.Equal(by, q.By):
	case r.replacesGroups():
		r.replaceGroups(by)
	case r.has("also") && r.has("split") && !chose(q) && q.Share == nil: // 再按品类拆
		for _, name := range by {
			q.By = add(q.By, name)
		}
	default:
		return unclear{}
	}
	q.Show = those(q.Show, func(name string) bool { return !slices.Contains(q.By, name) })
	for _, c := range r.conditions { // namesakes are never added together
		if r.hasNamesake(c.Filter) {
			if r.selects() || r.has("share") {
				return c.unclear()
			}
			q.By = add(q.By, c.Name)
		}
	}
	return nil
}

// replacesGroups reports whether new groupings take the place of the old, rather than split them further.
func (r *reader) replacesGroups() bool {
	switch {
	case r.has("instead"), r.subject != nil && !r.has("among"), r.q.By == nil && !chose(&r.q):
		return true
	case r.has("also", "split", "among", "apart"):
		return false
	}
	return !chose(&r.q) || r.has("ne", "then")
}

// replaceGroups groups by other dimensions. A rank carries over to them, and a
// filter on one of them gives way: 各大区呢 after 华东.
func (r *reader) replaceGroups(by []string) {
	q, old := &r.q, r.last.Query
	order, limit, show := q.Order, q.Limit, those(q.Show, func(name string) bool { return !slices.Contains(old.Show, name) })
	if q.Share != nil && slices.ContainsFunc(q.Share.Of, func(f metric.Filter) bool { return slices.Contains(by, f.Name) }) {
		q.Share = &metric.Share{Within: those(q.Keys(), func(key string) bool { return key == metric.TimeKey })}
	}
	r.regroup(by)
	if q.Show = show; !r.selects() && old.Per == nil && old.By != nil && !r.has("it") {
		q.Order, q.Limit = order, limit
	}
	q.Filters = those(q.Filters, func(f metric.Filter) bool {
		return !slices.Contains(by, f.Name) || r.namesFilter(f.Name) || f.Op != metric.In || len(r.model.Dimension(f.Name).Stored(f.Values...)) > 1
	})
}

// regroup replaces the groupings, and forgets what depended on the old ones.
func (r *reader) regroup(by []string) {
	q := &r.q
	q.By, q.Show, q.Having, q.Order, q.Limit, q.Offset, q.Per = by, nil, nil, nil, 0, 0, nil
	switch {
	case q.Share == nil:
	case q.Share.Of != nil:
		q.Share.Within = q.Keys()
	case by == nil:
		q.Share = nil
	default:
		q.Share.Within = those(q.Keys(), func(key string) bool { return key == metric.TimeKey })
	}
}

// mergeThresholds adds to the last turn's thresholds after 其中, and otherwise replaces those on the same figure.
func (r *reader) mergeThresholds(having []metric.Threshold) error {
	kept := those(r.q.Having, func(old metric.Threshold) bool {
		return r.has("among", "also") || all(having, func(t metric.Threshold) bool { return t.Figure != old.Figure })
	})
	if r.q.Limit > 0 || kept != nil && !r.has("among", "also", "only") {
		return unclear{}
	}
	r.q.Having = slices.Concat(kept, having)
	return nil
}

// recursNearer reports whether a phrase named days closer to a period the time before its latest.
func (r *reader) recursNearer(phrase string, to period.Period) bool {
	gap := func(p period.Period) time.Duration { return max(0, p.Start.Sub(to.End), to.Start.Sub(p.End)) }
	latest := r.resolve(phrase)
	before, err := r.calendar.Resolve(phrase, latest.Start.AddDate(0, 0, -1))
	return err == nil && !latest.Start.Before(to.End) && gap(before) <= gap(latest)
}

func (r *reader) mergePeriod(phrase string) error {
	q := &r.q
	if r.last == nil || q.Period == "" {
		q.Period = phrase
		return nil
	}
	was, now := r.resolve(q.Period), r.resolve(phrase)
	ok := true
	switch {
	case r.adds(): // 把上个月也加进来
		phrase, ok = r.through(q.Period, phrase)
		ok = ok && q.Grain != ""
	case now.Range == was.Range && r.has("also"): // 再上个月呢
		ok = false
	case now.Floating && r.recursNearer(phrase, was): // 15号呢 after 1月
		ok = false
	case now.Floating && was.Dated: // 4月呢 after 2024年3月: this year's or that year's?
		ok = now.Start.Year() == was.Start.Year()
	case now.Unit == period.Year && was.Unit != period.Year && (was.Floating || was.Dated): // 去年呢 after 2月
		ok = false
	}
	if !ok || q.Against != "" {
		return r.periods[0].unclear()
	}
	q.Period = phrase
	return nil
}
