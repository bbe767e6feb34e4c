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
	lastPeriod bool // q.Period is all that was kept of the last turn
}

func (l *Linker) read(text string, tokens []token, now time.Time, last *Turn) (*metric.Query, error) {
	f, err := parse(text, meaningful(tokens))
	if err != nil {
		return nil, err
	}
	r := &reader{Linker: l, frame: f, now: now, last: last}
	for _, step := range []func() error{
		r.resume, r.readMetrics, r.checkOneQuestion, r.readFilters, r.readGroups, r.readTime, r.readComparison,
		r.readShare, r.readThresholds, r.readRank, r.checkSelection, r.readListing, r.checkFollowUp, r.finish, r.checkSenses,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return &r.q, nil
}

// finish takes the words that add nothing to a query that is otherwise whole, and requires that none is left.
func (r *reader) finish() error {
	q := &r.q
	grouped, flows := len(q.Keys()) > 0, r.everyLeaf(func(m *skill.Metric) bool { return !m.Snapshot })
	for name, harmless := range map[string]bool{
		"show":     true,
		"whole":    true,
		"split":    grouped && (q.Show == nil || r.last != nil), // 前十客户的行业分布 counts them
		"together": len(r.metrics) == 1 && r.metrics[0].Kind == skill.Sum && !grouped && r.last == nil,
		"name":     grouped,
		"apart":    grouped || len(r.metrics) > 1,
		// In "compare Shanghai to Beijing", the verb takes the preposition.
		"versus": (grouped || len(r.metrics) > 1) && !slices.ContainsFunc(r.filters, func(c filter) bool { return c.marker != nil }),
		"total":  r.metrics != nil && q.Limit == 0 && q.Having == nil,
		// With nothing to compute, only the definition is asked for.
		"define":     q.Period != "" || grouped,
		"howpercent": r.compared() || q.Share != nil || r.every(func(m *skill.Metric) bool { return m.Format == skill.Percent }),
		// 完成了多少目标, 新增多少库存 and 目标还剩多少 do not ask for the target or the stock.
		"light": flows && !r.every(isPlan),
		"left":  r.metrics == nil || r.everyLeaf(isStock) || !r.every(isPlan) && (r.namesStatus() || slices.ContainsFunc(r.conditions, func(c condition) bool { return c.Op == metric.NotIn })),
		// Beside a target. Alone, 实际销售额 may be net of something.
		"actual": len(r.metrics) > 1 && slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool { return m.Any(isPlan) }),
	} {
		if harmless {
			r.take(name)
		}
	}
	if r.compared() || q.Share != nil {
		r.takeAfter(aConjunction, "it") // revenue and its growth
	}
	if p, left := r.untaken(); left {
		return p.unclear()
	}
	if r.metrics == nil && (q.By == nil || r.subject == nil && r.last == nil || q.Period != "") || r.merely && r.last == nil {
		return unclear{}
	}
	q.Version = metric.Version
	return nil
}

func (r *reader) compared() bool { return r.q.Compare != "" || r.q.Against != "" }

// isPlan reports whether m is recorded ahead for whole periods, as targets are.
func isPlan(m *skill.Metric) bool { return m.Times != nil && m.Times[0].Grain != "" }

// isStock reports whether an aggregate has a value at a moment, rather than over a period.
func isStock(leaf *skill.Metric) bool { return leaf.Snapshot || leaf.AllTime || leaf.Times == nil }

// every reports whether the query has metrics, and all pass the test.
func (r *reader) every(test func(*skill.Metric) bool) bool {
	return r.metrics != nil && all(r.metrics, test)
}

// everyLeaf is like every, for the aggregates that the metrics are made of.
func (r *reader) everyLeaf(test func(*skill.Metric) bool) bool {
	return r.every(func(m *skill.Metric) bool { return all(m.Leaves, test) })
}

func (r *reader) anyLeaf(test func(*skill.Metric) bool) bool {
	return slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool { return m.Any(test) })
}
