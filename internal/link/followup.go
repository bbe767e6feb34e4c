package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// Turn is what a follow-up may refer to.
type Turn struct {
	Query *metric.Query   `json:"query,omitempty"` // nil if the question was not understood
	Focus []metric.Filter `json:"focus,omitempty"` // picks the rows that a rank or threshold chose
}

// resume decides whether the question follows on from the last, and if so starts from its query.
func (r *reader) resume() error {
	ne := slices.ContainsFunc(r.flags["ne"], func(p place) bool { // 多少呢 only softens
		return !slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.asked != nil && fig.at == p.at-1 })
	})
	r.take("ne", "then", "only")
	cued := ne || r.has("then", "instead", "also", "that", "it") || r.has("only", "among") && r.periods == nil
	names := r.verbs != nil || slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.named != nil || fig.units != nil }) ||
		!r.selects() && r.figures == nil && r.asksWhich() && r.filters != nil
	dated := r.periods != nil || r.has("now", "ever", "sofar")
	switch {
	case r.last == nil:
		if len(r.figures) > 1 || r.comparison.said() || r.has("share") { // 同比也要
			r.take("also")
		}
		return nil
	case !cued && dated && (names || r.selects() && r.groups != nil && r.rank.superlative.is("best", "worst")), !cued && names && r.figures == nil && r.verbs == nil:
		r.last = nil
		return nil
	case r.last.Query == nil:
		return unclear{}
	}
	r.q = r.last.Query.Clone()
	for _, name := range r.q.Metrics {
		if r.metrics = append(r.metrics, r.model.Metric(name)); slices.Contains(r.metrics, nil) {
			return unclear{name} // the skill has changed
		}
	}
	if !cued && names {
		// A whole question with no period keeps the last one's, and nothing else can be assumed.
		if slices.ContainsFunc(r.q.AllFilters(), func(f metric.Filter) bool { return !r.mentions(f.Name) }) || len(r.q.Keys()) > 0 && r.groups == nil && r.grains == nil && !r.has("trend") {
			return unclear{}
		}
		r.q, r.metrics, r.last = metric.Query{Period: r.q.Period}, nil, nil
		return nil
	}
	r.take("instead", "that", "among")
	if err := r.dropNamed(); err != nil {
		return err
	}
	return r.point()
}

// mentions reports whether the question filters or groups by the named dimension.
func (r *reader) mentions(name string) bool {
	return r.namesFilter(name) || slices.ContainsFunc(r.groups, func(g group) bool { return slices.Contains(g.dimensions, r.model.Dimension(name)) })
}

func (r *reader) namesFilter(name string) bool {
	return slices.ContainsFunc(r.filters, func(c filter) bool { return slices.Contains(c.dimensions, r.model.Dimension(name)) })
}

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
			q.Filters = those(q.Filters, func(f metric.Filter) bool {
				return !sameFilter(f, metric.Filter{Name: v.Dimension.Name, Op: metric.In, Values: []string{v.Value}})
			})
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
	q, focus := &r.q, r.last.Focus
	named := func(f metric.Filter) bool {
		return r.pointed == nil || slices.Contains(r.pointed.dimensions, r.model.Dimension(f.Name))
	}
	if q.Limit == 0 && q.Having == nil { // 它 is what the last question named
		if r.pointed != nil && !slices.ContainsFunc(q.Filters, named) || q.By != nil && r.pointed == nil && !latin(r.flags["it"][0].text) {
			return r.flags["it"][0].unclear()
		}
		return nil
	}
	if len(focus) != 1 || !named(focus[0]) || slices.ContainsFunc(focus[0].Values, func(v string) bool { return r.isShared(focus[0].Name, v) }) {
		return r.flags["it"][0].unclear()
	}
	q.Filters = append(those(q.Filters, func(f metric.Filter) bool { return f.Name != focus[0].Name }), focus[0])
	by := q.By
	if r.regroup(nil); len(focus[0].Values) > 1 {
		if !r.has("apart") || r.groups != nil {
			return r.flags["it"][0].unclear()
		}
		q.By = by
	}
	return nil
}

// regroup replaces the groupings, and forgets what depended on the old ones.
func (r *reader) regroup(by []string) {
	q := &r.q
	q.By, q.Show, q.Having, q.Order, q.Limit, q.Offset, q.Per = by, nil, nil, nil, 0, 0, nil
	if q.Share != nil && q.Share.Of != nil {
		q.Share.Within = q.Keys()
	} else if q.Share != nil && by == nil {
		q.Share = nil
	}
}

func (r *reader) mergeMetrics(found []*skill.Metric) error {
	q, old := &r.q, r.metrics
	if r.last != nil && found != nil && !slices.Equal(found, old) && r.adds() {
		for _, m := range found {
			old = add(old, m)
		}
		found = old
	}
	if r.last != nil && found != nil && !slices.Equal(found, old) && r.has("among") { // 其中新客多少
		return r.flags["among"][0].unclear()
	}
	if found != nil {
		r.metrics = found
	}
	q.Metrics = nil
	for _, m := range r.metrics {
		q.Metrics = append(q.Metrics, m.Name)
	}
	if slices.ContainsFunc(q.Having, func(t metric.Threshold) bool { return !slices.Contains(q.Metrics, t.Metric) }) {
		return unclear{}
	}
	if q.Order != nil && !slices.Contains(q.Metrics, q.Order.Metric) {
		if len(q.Metrics) != 1 {
			return unclear{}
		}
		q.Order.Metric = q.Metrics[0]
	}
	if r.last != nil {
		r.take("also")
	}
	return nil
}

// adds reports whether "also" means "as well as": 再看看 only asks again.
func (r *reader) adds() bool { return r.last != nil && r.has("adds") }

func (r *reader) mergeFilters() error {
	q := &r.q
	inherited := slices.Clone(q.Filters)
	for _, c := range r.conditions {
		same := func(f metric.Filter) bool { return f.Name == c.Name }
		switch i := slices.IndexFunc(inherited, same); {
		case r.last == nil:
		case q.Share != nil && slices.ContainsFunc(q.Share.Of, same) && c.Op == metric.In && !c.apart && !r.adds():
			q.Share.Of = []metric.Filter{c.Filter}
			if r.has("share") {
				r.conditions = nil
			}
			continue
		case r.adds(), i >= 0 && inherited[i].Op != c.Op:
			return c.unclear()
		case i >= 0 && (!r.has("share") || !r.has("among")):
			q.Filters = those(q.Filters, func(f metric.Filter) bool { return !sameFilter(f, inherited[i]) })
		case r.mayReplace(c, inherited):
			return c.unclear()
		}
		if r.last != nil && slices.Contains(q.By, c.Name) && c.Op == metric.In {
			// One of the groups, on its own: its share is then of all of them, and it has no rank.
			if q.Limit > 0 || q.Having != nil || q.Share != nil {
				return c.unclear()
			}
			if len(c.dimension.Stored(c.Values...)) == 1 {
				r.regroup(those(q.By, func(name string) bool { return name != c.Name }))
			}
		}
		if !slices.ContainsFunc(q.Filters, func(f metric.Filter) bool { return sameFilter(f, c.Filter) }) {
			q.Filters = append(q.Filters, c.Filter)
		}
	}
	return nil
}

// mayReplace reports whether a new filter might stand in place of an old one on
// another dimension, as a city might for a region, rather than narrow it.
func (r *reader) mayReplace(c condition, inherited []metric.Filter) bool {
	if r.has("only", "among") || c.Op != metric.In {
		return false
	}
	if r.q.Share != nil && r.q.Share.Of != nil {
		return true
	}
	return slices.ContainsFunc(inherited, func(f metric.Filter) bool {
		old := r.model.Dimension(f.Name)
		if slices.ContainsFunc(r.conditions, func(c condition) bool { return c.Name == f.Name }) {
			return false
		}
		return r.has("instead") || old == nil || c.dimension == nil || r.expr(old) == nil || r.expr(c.dimension) == nil ||
			r.model.Reaches(r.model.Home(r.expr(old)), r.expr(c.dimension)) && r.model.Home(r.expr(old)).Time == nil ||
			r.model.Reaches(r.model.Home(r.expr(c.dimension)), r.expr(old)) && r.model.Home(r.expr(c.dimension)).Time == nil ||
			r.model.Home(r.expr(old)) == r.model.Home(r.expr(c.dimension))
	})
}

func (r *reader) mergeGroups(by []string) error {
	q := &r.q
	switch {
	case r.last == nil:
		q.By = by
	case by == nil:
		if q.By != nil && r.has("together") && r.grains == nil { // 加起来呢
			if q.Limit > 0 || q.Having != nil {
				return r.flags["together"][0].unclear()
			}
			r.take("together")
			r.regroup(nil)
		} else if len(q.Keys()) > 0 && r.has("total") && r.figures == nil {
			return r.flags["total"][0].unclear()
		}
	case slices.Equal(by, q.By):
	case q.By == nil && q.Limit == 0 && q.Having == nil, !r.has("also", "split", "among", "apart") && (q.Limit == 0 && q.Having == nil || r.has("ne", "then")), r.has("instead"), r.subject != nil && !r.has("among"):
		r.replaceGroups(by)
	case r.has("also") && r.has("split") && q.Limit == 0 && q.Having == nil && q.Share == nil:
		for _, name := range by {
			q.By = add(q.By, name)
		}
	default:
		return unclear{}
	}
	// Namesakes are never added together.
	for _, c := range r.conditions {
		if c.Op == metric.In && slices.ContainsFunc(c.Values, func(v string) bool { return r.isShared(c.Name, v) }) {
			if r.selects() || r.has("share") {
				return c.unclear()
			}
			q.By = add(q.By, c.Name)
		}
	}
	return nil
}

// replaceGroups groups by other dimensions. A rank carries over to them, and a
// filter on one of them gives way: 各大区呢 after 华东.
func (r *reader) replaceGroups(by []string) {
	q := &r.q
	order, limit, show := q.Order, q.Limit, q.Show
	if r.regroup(by); r.subject != nil {
		q.Show = those(show, func(name string) bool { return !slices.Contains(r.last.Query.Show, name) })
	}
	if !r.selects() && r.last.Query.Per == nil && r.last.Query.By != nil && !r.has("it") {
		q.Order, q.Limit = order, limit
	}
	q.Filters = those(q.Filters, func(f metric.Filter) bool {
		d := r.model.Dimension(f.Name)
		return !slices.Contains(by, f.Name) || r.namesFilter(f.Name) || f.Op != metric.In || len(d.Stored(f.Values...)) > 1
	})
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
	case now.Floating && was.Dated: // 4月呢 after 2024年3月: this year's or that year's?
		ok = now.Start.Year() == was.Start.Year()
	case now.Unit == period.Year && was.Unit != period.Year && (was.Floating || was.Dated): // 去年呢 after 2月
		ok = false
	}
	if !ok || q.Against != "" {
		return r.periods[0].place.unclear()
	}
	q.Period = phrase
	return nil
}
