package link

import (
	"slices"
	"time"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// reader turns one frame into a query. Each step reads some slots into q, which
// in a follow-up starts as the last turn's, and fails where it sees two readings.
type reader struct {
	*Linker
	*frame
	now  time.Time
	last *Turn // nil unless this is a follow-up
	q    metric.Query

	metrics    []*skill.Metric // of q
	conditions []condition     // the filters that this question names
	subject    *group          // what is ranked, cut or listed, unless that is time
	ranksTime  bool
}

func (l *Linker) read(text string, tokens []token, now time.Time, last *Turn) (*metric.Query, error) {
	f, err := parse(text, meaningful(tokens))
	if err != nil {
		return nil, err
	}
	r := &reader{Linker: l, frame: f, now: now, last: last}
	for _, step := range []func() error{
		r.checkConjunctions, r.resume, r.readMetrics, r.readFilters, r.readGroups, r.readTime,
		r.readComparison, r.readShare, r.readThresholds, r.readRank, r.readListing, r.finish,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &r.q, nil
}

// checkConjunctions requires that "and" joins like with like, and that a
// question asks one thing: in 华东销售额多少，家电销量多少 each filter has its own metric.
func (r *reader) checkConjunctions() error {
	for _, p := range r.places {
		if p.kind != aConjunction {
			continue
		}
		before, after := r.neighbour(p.at, -1).kind, r.neighbour(p.at, +1).kind
		if before == aStop && p.clause > 0 {
			before = aFigure
		}
		listable := func(k kind) bool { return slices.Contains([]kind{aFigure, aChange, aShare, aGroup, aRank}, k) }
		periods := before == aPeriod && (after == aPeriod || len(r.periods) == 1 && listable(after) && len(r.figures) > 1)
		if !periods && (!listable(before) || !listable(after)) {
			return p.unclear()
		}
	}
	if r.has("share") {
		return nil
	}
	for i, a := range r.figures {
		for _, b := range r.figures[i+1:] {
			echo := a.asked == nil && b.named == nil && b.verb == nil && a.clause == b.clause // 销售额华东是多少
			if !echo && (r.between(a.place, b.place, aFilter) || r.between(a.place, b.place, aPeriod) && (len(r.periods) > 1 || r.has("now") || a.asked != nil && b.bare())) {
				return b.unclear()
			}
		}
		for _, cue := range slices.Concat(r.flags["ne"], r.flags["among"]) { // 销售额多少，华东呢
			if cue.clause > a.clause && (a.asked != nil || r.has("among")) && slices.ContainsFunc(r.places, func(p place) bool {
				return p.clause == cue.clause && (p.kind == aFilter || p.kind == aPeriod)
			}) {
				return cue.unclear()
			}
		}
	}
	return nil
}

// finish takes the words that add nothing to a query that is otherwise whole, and requires that none is left.
func (r *reader) finish() error {
	grouped := len(r.q.Keys()) > 0
	if grouped {
		r.take("split", "name")
	}
	if grouped || len(r.metrics) > 1 {
		r.take("apart", "versus")
	}
	if r.q.Limit == 0 && r.q.Having == nil && r.metrics != nil {
		r.take("total")
	}
	if r.last == nil || r.q.Filters == nil || r.q.Share != nil || r.dropped != nil {
		r.take("whole")
	}
	if r.q.Period != "" || grouped { // else only the definition is asked for
		r.take("define")
	}
	if r.q.Compare != "" || r.q.Against != "" || r.q.Share != nil || r.every(func(m *skill.Metric) bool { return m.Format == skill.Percent }) {
		r.take("howpercent")
	}
	if r.everyLeaf(func(m *skill.Metric) bool { return !m.Snapshot }) && !r.every(isPlan) {
		r.take("light") // 完成了多少目标 and 新增多少库存 do not ask for the target or the stock
	}
	if slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool { return m.Any(isPlan) }) {
		r.take("actual") // beside a target; alone, 实际销售额 may be net of something
	}
	if r.comparison.said() || r.q.Share != nil {
		r.takeAfter(aConjunction, "it") // revenue and its growth
	}
	r.take("show")
	if p, left := r.untaken(); left {
		return p.unclear()
	}
	if r.metrics == nil && (r.q.By == nil || r.subject == nil && r.last == nil || r.q.Period != "") {
		return unclear{}
	}
	r.q.Version = metric.Version
	return nil
}

// isPlan reports whether m is recorded ahead for whole periods, as targets are.
func isPlan(m *skill.Metric) bool {
	return m.Formula == nil && m.Times != nil && m.Times[0].Grain != ""
}

// every reports whether the query has metrics, and all pass the test.
func (r *reader) every(test func(*skill.Metric) bool) bool {
	return r.metrics != nil && !slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool { return !test(m) })
}

// everyLeaf is like every, for the aggregates that the metrics are made of.
func (r *reader) everyLeaf(test func(*skill.Metric) bool) bool {
	return r.every(func(m *skill.Metric) bool { return !m.Any(func(leaf *skill.Metric) bool { return !test(leaf) }) })
}

// those returns the items that pass the test.
func those[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// narrow returns the items that pass the test or, if none does, all of them.
func narrow[T any](items []T, test func(T) bool) []T {
	if kept := those(items, test); kept != nil {
		return kept
	}
	return items
}

// sole returns the only item, or the zero value if there are none or several.
func sole[T any](items []T) (item T) {
	if len(items) == 1 {
		item = items[0]
	}
	return item
}
