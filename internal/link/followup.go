package link

import (
	"reflect"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// Turn is what a follow-up may refer to.
type Turn struct {
	Query *metric.Query   `json:"query,omitempty"` // nil if the question was not understood
	Focus []metric.Filter `json:"focus,omitempty"` // picks the rows that a rank or threshold chose
}

// chose reports whether a query keeps only some of its groups.
func chose(q *metric.Query) bool { return q.Limit > 0 || q.Having != nil }

// resume decides whether the question follows on from the last, and if so starts from its query.
func (r *reader) resume() error {
	ne := slices.ContainsFunc(r.flags["ne"], func(p place) bool { return !p.before.is("howmuch") }) // 多少呢 only softens
	r.take("ne", "then", "only")
	lists := !r.selects() && r.figures == nil && r.asksWhich() && r.filters != nil
	dated := r.periods != nil || r.has("now", "ever", "sofar") || lists
	names := r.verbs != nil || lists || r.selects() && r.groups != nil && r.rank.superlative.is("best", "worst") ||
		slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.named != nil || fig.units != nil && dated })
	whole := names && dated
	// 那 and 再 may as well begin a new question, if it is a whole one.
	cued := ne || r.has("instead", "adds", "that", "it") || r.has("then", "also", "only", "among") && !whole
	switch {
	case r.last == nil:
		if len(r.figures) > 1 || r.comparison.said() || r.has("share") || r.figures != nil && slices.ContainsFunc(r.filters, filter.isThreshold) { // 同比也要
			r.take("also")
		}
		return nil
	case !cued && whole && !r.has("then", "also", "among"):
		r.last = nil
		return nil
	case r.last.Query == nil:
		return unclear{}
	case !cued && names:
		return r.startOver()
	}
	if i := slices.IndexFunc(r.periods, func(p mention) bool { return showsTrait(p.token.text, "relative") }); i >= 0 && r.last.Query.Period != "" &&
		!r.comparison.said() && r.resolve(r.last.Query.Period).Whole.End.Before(r.calendar.Today(r.now)) {
		return unclear{r.periods[i].token.text}
	}
	r.q = r.last.Query.Clone()
	for _, name := range r.q.Metrics {
		if r.metrics = append(r.metrics, r.model.Metric(name)); slices.Contains(r.metrics, nil) {
			return unclear{name} // the skill has changed
		}
	}
	r.take("instead", "that", "among", "also")
	if err := r.dropNamed(); err != nil {
		return err
	}
	return r.point()
}

// startOver reads a question that names its own metric. It keeps the last
// period, and is in doubt if there is anything else that it might keep.
func (r *reader) startOver() error {
	old := r.last.Query
	regroups := r.groups != nil || r.grains != nil || r.has("trend", "total", "whole")
	if !all(old.AllFilters(), func(f metric.Filter) bool { return r.mentions(f.Name) }) || len(old.Keys()) > 0 && !regroups || old.Days != "" && r.days == "" ||
		old.Limit == 1 && r.selects() && !slices.ContainsFunc(old.By, r.mentions) { // 哪个商品最好, after the best category
		return unclear{}
	}
	r.take("also")
	r.q.Period, r.lastPeriod, r.last = old.Period, r.periods == nil && old.Period != "", nil
	return nil
}

// mentions reports whether the question filters or groups by the named dimension.
func (r *reader) mentions(name string) bool {
	return r.namesFilter(name) || r.mentionsGroup(r.model.Dimension(name))
}

func (r *reader) namesFilter(name string) bool {
	return slices.ContainsFunc(r.filters, func(c filter) bool { return slices.Contains(c.dimensions, r.model.Dimension(name)) })
}

// adds reports whether "also" means "as well as": 再看看 only asks again.
func (r *reader) adds() bool { return r.last != nil && r.has("adds") }

// dropNamed takes out of the query what 不限渠道, 不看销售额 and 把华东换成… name.
func (r *reader) dropNamed() error {
	q := &r.q
	for _, t := range r.dropped {
		if r.has("share") && !r.has("instead") { // 占全渠道多少
			continue
		}
		before := len(q.Filters) + len(q.By) + len(r.metrics)
		for _, d := range t.dimensions {
			q.Filters = those(q.Filters, func(f metric.Filter) bool { return f.Name != d.Name })
			if slices.Contains(q.By, d.Name) {
				r.regroup(those(q.By, func(name string) bool { return name != d.Name }))
			}
		}
		for _, v := range t.values {
			q.Filters = without(q.Filters, metric.Filter{Name: v.Dimension.Name, Op: metric.In, Values: []string{v.Value}})
		}
		if len(r.metrics) > 1 || r.figures != nil {
			r.metrics = those(r.metrics, func(m *skill.Metric) bool { return !slices.Contains(t.metrics, m) })
		}
		if r.has("instead") && before == len(q.Filters)+len(q.By)+len(r.metrics) && (!t.is("period") || t.period.Range != r.resolve(q.Period).Range) {
			return unclear{t.text}
		}
	}
	return nil
}

// point turns 它 into a filter on the rows that the last answer chose.
func (r *reader) point() error {
	if !r.take("it") {
		return nil
	}
	q, pronoun := &r.q, r.flags["it"][0]
	named := func(f metric.Filter) bool {
		return r.pointed == nil || slices.Contains(r.pointed.dimensions, r.model.Dimension(f.Name))
	}
	if !chose(q) { // 它 is what the last question named; 他们 may be those whom it counted
		if r.has("they") || r.pointed != nil && !slices.ContainsFunc(q.Filters, named) || q.By != nil && r.pointed == nil && !r.english {
			return pronoun.unclear()
		}
		return nil
	}
	focus, by := sole(r.last.Focus), q.By
	several := len(focus.Values) > 1
	if focus.Name == "" || !named(focus) || r.hasNamesake(focus) || several && (!r.has("apart") || r.groups != nil) {
		return pronoun.unclear()
	}
	q.Filters = append(those(q.Filters, func(f metric.Filter) bool { return f.Name != focus.Name }), focus)
	if r.regroup(nil); several {
		q.By = by
	}
	return nil
}

// checkFollowUp refuses to keep what the new words seem to leave behind.
func (r *reader) checkFollowUp() error {
	if r.periods == nil && r.everyLeaf(func(m *skill.Metric) bool { return m.Times == nil }) {
		r.q.Period = "" // what is not dated cannot keep one
	}
	if r.lastPeriod && r.q.Period != "" && (r.anyLeaf(isStock) || r.namesStatus()) {
		return unclear{} // 欠款最多的客户 is asked of now
	}
	if r.last == nil {
		return nil
	}
	old, q := r.last.Query, &r.q
	newMetric := !slices.Equal(q.Metrics[:min(len(q.Metrics), len(old.Metrics))], old.Metrics)
	kept := those(q.Filters, func(f metric.Filter) bool { return !r.namesFilter(f.Name) && slices.ContainsFunc(old.Filters, same(f)) })
	switch {
	case chose(old) && chose(q) && !r.has("it") && r.asksAboutChosen(newMetric):
	case r.unchanged() && !r.has("define"): // whatever was asked, it was not for the same again
	case (r.has("whole") || r.says("entire") || r.has("total", "together") && r.conditions == nil && !r.selects()) && !r.has("share") && r.dropped == nil && kept != nil: // 总的呢
	case q.Period == "" && !r.has("ever", "sofar") && r.metrics != nil && !r.everyLeaf(isStock) && r.wasOfNow(): // 销量呢, after the stock
	case newMetric && r.periods == nil && q.Period != "" && r.everyLeaf(func(m *skill.Metric) bool { return m.AllTime }) && r.verbs == nil: // 会员总数呢
	case newMetric && slices.ContainsFunc(kept, r.contradictsMetric): // 取消率呢, after the cancelled orders
	case old.Limit == 1 && !slices.Equal(old.By, q.By) && !r.has("it", "instead"): // 哪个门店最高, after the best region
	case newMetric && !r.has("instead", "adds") && slices.ContainsFunc(r.figures, mayRestrict): // 新客的呢
	case old.By != nil && q.By == nil && slices.ContainsFunc(r.filters, func(c filter) bool { return c.head.is("entity") && c.head.afterOf }): // 华东的门店呢
	case q.Days != "" && r.days == "" && r.resolve(q.Period).Days() == 1:
	default:
		return nil
	}
	return unclear{}
}

// wasOfNow reports whether the last query needed no period, being of stocks or a listing.
func (r *reader) wasOfNow() bool {
	return all(r.last.Query.Metrics, func(name string) bool { return all(r.model.Metric(name).Leaves, isStock) })
}

// mayRestrict reports whether a metric is named by a word for some of the rows, and so may only narrow the last one.
func mayRestrict(fig figure) bool {
	m := fig.metric
	if m == nil || fig.word == nil || fig.asked != nil || m.Formula != nil {
		return false
	}
	return m.IsCount() && m.Filter != nil && !showsTrait(fig.text, "count") || fig.word.beforeOf && slices.Contains(m.Verbs, fig.text)
}

// unchanged reports whether the follow-up would only repeat the last query.
func (r *reader) unchanged() bool {
	q, old := r.q, r.last.Query
	sameFilters := len(q.Filters) == len(old.Filters) && all(q.Filters, func(f metric.Filter) bool { return slices.ContainsFunc(old.Filters, same(f)) })
	q.Version, q.Filters = old.Version, old.Filters
	return sameFilters && reflect.DeepEqual(&q, old)
}

// asksAboutChosen reports whether a follow-up to a ranking may be about the rows
// that it chose, rather than for the ranking to be made again.
func (r *reader) asksAboutChosen(newMetric bool) bool {
	old := r.last.Query
	asked := slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.asked != nil })
	redoes := r.has("instead") || r.sortKeys != nil || r.rank.said
	return asked || r.has("apart") || r.has("among") && old.Limit > 0 || old.Limit > 1 && r.rank.limit == 0 && r.rank.superlative != nil && r.asksWhich() ||
		old.Limit == 1 && !redoes && (newMetric || !slices.Equal(old.By, r.q.By))
}

func (r *reader) contradictsMetric(f metric.Filter) bool {
	c := condition{Filter: f, dimension: r.model.Dimension(f.Name), filter: filter{term: r.model.Term(f.Name)}}
	return c.dimension == nil && c.term == nil || r.anyLeaf(func(leaf *skill.Metric) bool { return r.contradicts(leaf, r.model.Read(leaf, c.exprs())) })
}
