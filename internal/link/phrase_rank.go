package link

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
)

type rank struct {
	place
	said        bool
	superlative *token
	direction   int     // +1: from high to low
	top         bool    // 前N, 后N or 第N was said
	counter     mention // 家 in 最差的两家
	limit       int
	offset      int
}

type threshold struct {
	place
	op      metric.Op
	value   decimal.Decimal
	percent bool
	units   []*token
}

func (f *frame) share(p phrase) bool {
	if p[0].is("howpercent") && (f.comparison.said() || f.comparison.changes != nil) {
		return false // 涨了几成
	}
	f.as(aShare)
	f.flag("share", p[0].as)
	return true
}

// ranks notes a phrase that ranks in a direction; 0 leaves that to other words.
func (f *frame) ranks(direction int) bool {
	r := &f.rank
	if direction != 0 && r.direction != 0 && direction != r.direction {
		return false
	}
	r.direction = cmp.Or(r.direction, direction)
	if f.as(aRank); !r.said {
		r.place, r.said = f.here, true
	}
	return true
}

func (f *frame) superlative(p phrase) bool {
	direction := +1
	if p.has("lowest", "worst") {
		direction = -1
	}
	if f.rank.superlative != nil || p.has("counted") && (!p[0].is("most") || !f.english) || !f.ranks(direction) {
		return false
	}
	f.rank.superlative, f.rank.place = p[0].token, f.here
	if p.has("counted") { // the most customers
		f.figures = append(f.figures, figure{place: f.here, units: p.all("counted")})
	}
	if verb := p.first("verb"); verb != nil { // 最赚钱
		f.verbs = append(f.verbs, mention{f.here, verb})
	}
	return true
}

// maxLimit is the largest N of a top N.
const maxLimit = 1000

// limit notes how many rows are asked for.
func (f *frame) limit(number *token) bool {
	n := number.number
	if !n.IsInteger() || n.Sign() <= 0 || n.GreaterThan(decimal.NewFromInt(maxLimit)) || f.rank.limit != 0 && f.rank.limit != int(n.IntPart()) {
		return false
	}
	f.rank.limit = int(n.IntPart())
	return true
}

func (f *frame) top(p phrase) bool {
	direction := 0 // 前 follows whichever order other words give
	if p.has("bottom", "less") {
		direction = -1
	}
	nth := p.has("nth", "ordinal")
	if nth && f.rank.limit != 0 || p.has("ordinal") && !f.next.is("highest", "lowest", "best", "worst") || f.rank.top && f.rank.superlative == nil ||
		f.next.is("percent") || !f.limit(p.first("number", "ordinal")) || !f.ranks(direction) {
		return false
	}
	if f.rank.top = true; nth {
		f.rank.limit, f.rank.offset = 1, f.rank.limit-1
	}
	return true
}

// howMany reads the number in 最高的五个 and in 哪三个.
func (f *frame) howMany(p phrase) bool {
	if !p.has("which", "counter") && !f.next.is("highest", "lowest", "best", "worst") || f.next.is("unit") {
		return false
	}
	if !f.limit(p.first("number")) {
		return false
	}
	f.rank.counter = mention{f.here, p.first("counter")}
	return true
}

func (f *frame) sorted(p phrase) bool {
	if n := len(f.grains); n > 0 && f.grains[n-1].at == f.here.at-1 && f.grains[n-1].manner == each {
		return p.has("ranking") && f.closes() // 按月排 is in order of time
	}
	if p.has("ascending") && f.rank.top && f.rank.direction == 0 {
		return false // the top five, from low to high
	}
	return f.ranks(map[string]int{"descending": +1, "ascending": -1}[p[0].as])
}

// sortedBy reads the 按 of 按销售额排 and of 按去年算.
func (f *frame) sortedBy(phrase) bool {
	if !f.next.is("metric", "counted", "amount", "numberof", "verb", "period", "total", "mean", "average",
		"compare", "step", "rise", "fall", "change", "share", "descending", "ascending") || f.english && f.next.is("period") { // "by March" is a deadline
		return false
	}
	f.sortKeys = append(f.sortKeys, f.here)
	return true
}

func (f *frame) threshold(p phrase) bool { return f.addThreshold(comparator(p), p) }

// band reads 在10万到30万之间. Both ends need the same unit: 10到30万 may start at ten.
func (f *frame) band(p phrase) bool {
	i := slices.IndexFunc(p, func(w word) bool { return w.as == "to" })
	low, high := p[:i], p[i:]
	const sameScale = 1000
	if low.has("percent") != high.has("percent") || high.first("number").number.GreaterThan(low.first("number").number.Mul(decimal.NewFromInt(sameScale))) {
		return false
	}
	return f.addThreshold(metric.GreaterOrEqual, low) && f.addThreshold(metric.LessOrEqual, high)
}

func (f *frame) addThreshold(op metric.Op, p phrase) bool {
	if slices.ContainsFunc(p[1:], func(w word) bool { return w.afterOf }) {
		return false
	}
	t := threshold{f.as(aThreshold), op, p.first("number").number, p.has("percent", "percentof"), p.all("money", "counted", "counter")}
	if t.percent {
		t.value = t.value.Shift(-2)
	}
	f.thresholds = append(f.thresholds, t)
	return true
}
