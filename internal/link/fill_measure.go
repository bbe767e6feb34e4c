package link

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
)

// This file holds the rules that fill a frame's time, comparison, share, rank and thresholds.

func (f *frame) period(p phrase) bool {
	f.periods = append(f.periods, when{f.as(aPeriod), p.first("period")})
	if p.has("end") {
		f.flag("end")
	}
	return true
}

func (f *frame) grain(p phrase) bool {
	t := p.first("unit", "grain")
	g := grain{unit: t.unit}
	switch {
	case p.has("by", "each", "grain"):
		g.manner = each
	case p.has("which"):
		g.manner = which
	case p.has("number"):
		// 最高的三天 ranks days. Anywhere else, 三天 is a length of time.
		if g.manner = counted; f.rank.superlative == nil || !f.limit(p.first("number")) {
			return false
		}
	case f.prev.is("number", "counter") && !t.afterOf && !latin(t.text):
		return false // 前3天
	}
	if p.first("which").is("several") || latin(t.text) && g.manner != each && t.text[len(t.text)-1] == 's' {
		f.flag("several")
	}
	if p.has("end") {
		f.flag("end")
	}
	g.place = f.as(aGroup)
	f.grains = append(f.grains, g)
	return true
}

func latin(text string) bool { return text[0] < 0x80 }

func (f *frame) perUnit(p phrase) bool {
	if f.mean != "" {
		return false
	}
	f.mean = p.first("mean").unit
	return true
}

func (f *frame) compare(p phrase) bool {
	c := comparison{base: p.first("period"), same: p.has("same"), changes: f.comparison.changes}
	c.alone = p.has("prior", "same") && !p.has("than", "versus")
	if t := p.first("compare", "step", "prior"); t != nil {
		c.unit, c.step = t.unit, !t.is("compare")
		if unit := p.first("unit"); unit != nil {
			if t.unit != metric.Previous || t.afterOf {
				return false
			}
			c.unit, c.step = unit.unit, true
		}
	}
	// 同比 may be said twice, but a query makes one comparison.
	if old := f.comparison; (old.unit != "" || old.base != nil) && (old.unit != c.unit || old.base != nil || c.base != nil) {
		return false
	}
	f.comparison = c
	f.as(aChange)
	return true
}

func (f *frame) change(p phrase) bool {
	t := p.first("rise", "fall", "change")
	c := change{place: f.as(aChange), rate: t.is("rate") || p.has("share")}
	if p.has("rise") {
		c.sign = +1
	} else if p.has("fall") {
		c.sign = -1
	}
	f.comparison.changes = append(f.comparison.changes, c)
	if p.has("by") {
		f.flag("sortedby")
	}
	return true
}

func (f *frame) share(p phrase) bool {
	f.as(aShare)
	f.flag("share")
	if p.has("takes") {
		f.flag("takes")
	}
	if p.has("by") {
		f.flag("sortedby")
	}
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
	if f.rank.superlative != nil || p.has("counted") && (!p[0].is("most") || p[1].afterOf || !latin(p[0].text)) {
		return false
	}
	if !f.ranks(direction) {
		return false
	}
	f.rank.superlative, f.rank.place = p[0].token, f.here
	if p.has("counted") {
		f.figures = append(f.figures, figure{place: f.here, units: p.all("counted")})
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
	if p.has("bottom", "low") {
		direction = -1
	}
	if p.has("nth") && f.rank.limit != 0 || f.rank.offset > 0 || f.next.is("percent") || !f.limit(p.first("number")) || !f.ranks(direction) {
		return false
	}
	if p.has("nth") {
		f.rank.limit, f.rank.offset = 1, f.rank.limit-1
	}
	f.flag("top")
	return true
}

// howMany reads the number in 最高的五个 and in 哪三个.
func (f *frame) howMany(p phrase) bool {
	if !p.has("which", "counter") && !f.next.is("highest", "lowest", "best", "worst") || f.next.is("unit") {
		return false
	}
	return f.limit(p.first("number"))
}

func (f *frame) sorted(p phrase) bool {
	return f.ranks(map[string]int{"descending": +1, "ascending": -1}[p[0].as])
}

func (f *frame) threshold(p phrase) bool {
	if slices.ContainsFunc(p[1:], func(w word) bool { return w.afterOf }) {
		return false
	}
	t := threshold{op: comparator(p), value: p.first("number").number, percent: p.has("percent", "percentof"), units: p.all("money", "counted", "counter")}
	if t.percent {
		t.value = t.value.Shift(-2)
	}
	t.place = f.as(aThreshold)
	f.thresholds = append(f.thresholds, t)
	return true
}

// sortedBy reads the 按 of 按本月销售额排.
func (f *frame) sortedBy(phrase) bool {
	f.flag("sortedby")
	return f.next.is("period", "total", "mean", "average", "compare", "step", "verb", "numberof")
}
