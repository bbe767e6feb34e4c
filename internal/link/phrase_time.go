package link

import (
	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
	"wenshu/internal/period"
)

// grain is a unit of time to group by.
type grain struct {
	place
	unit   period.Unit
	manner manner
}

type comparison struct {
	unit    period.Unit // as in metric.Query.Compare
	step    bool        // unit was named as the step of a 环比
	base    *token      // a named period
	same    bool        // the same days of the earlier period are meant
	alone   bool        // an earlier period was named with no word that compares
	changes []change
}

func (c comparison) said() bool { return c.unit != "" || c.base != nil }

// change is a word for growth, with its direction.
type change struct {
	place
	sign     int
	rate     bool
	singling bool // it picks out those that changed so: 下降的
}

func (f *frame) period(p phrase) bool {
	t := p.first("period")
	if unit := p.first("unit"); unit != nil { // 上周七天 repeats the period's length
		n, step := int(p.first("number").number.IntPart()), unit.unit.Step()
		if !t.period.Start.AddDate(0, n*step.Months, n*step.Days).Equal(t.period.End) || f.next.is("point", "average") {
			return false
		}
	}
	if f.next.is("wants", "tell") && !t.beforeOf { // 昨天问的, 下周要
		return false
	}
	f.periods = append(f.periods, mention{f.as(aPeriod), t})
	if p.has("end") {
		f.flag("end")
	}
	return true
}

func isOne(number *token) bool { return number.number.Equal(decimal.NewFromInt(1)) }

func (f *frame) grain(p phrase) bool {
	t := p.first("unit", "grain", "when")
	g := grain{unit: t.unit, manner: mannerOf(p)}
	switch {
	case p.has("point"): // 一天一个数
		if g.manner = each; !isOne(p[0].token) {
			return false
		}
	case g.manner == counted: // 最高的三天 ranks days; anywhere else, 三天 is a length of time
		if f.rank.superlative == nil || !f.limit(p.first("number")) {
			return false
		}
	case p.has("by") && t.is("dayname"): // 按星期 may be by day of the week
		return false
	case p.has("this") && !f.rank.said: // 那天 points into an answer
		return false
	case g.manner == bare && f.prev.is("number", "counter") && !t.afterOf && !f.english:
		return false // 前3天
	}
	if p.first("which").is("several") || t.is("plural") && g.manner != each {
		f.flag("several")
	}
	if p.has("end") {
		f.flag("end")
	}
	g.place = f.as(aGroup)
	f.grains = append(f.grains, g)
	return true
}

func (f *frame) kindOfDay(p phrase) bool {
	if f.days != "" {
		return false
	}
	f.as(aFilter)
	f.days = metric.Days(p[0].as)
	return true
}

// perUnit reads 日均 and 平均一天.
func (f *frame) perUnit(p phrase) bool {
	if f.mean != "" || p.has("number") && !isOne(p.first("number")) {
		return false
	}
	f.mean = p.first("mean", "unit").unit
	return true
}

func (f *frame) compare(p phrase) bool {
	old := f.comparison
	c := comparison{base: p.first("period"), same: p.has("same") || p.first("prior").is("aligned"), alone: p.has("prior", "same") && !p.has("than", "versus"), changes: old.changes}
	if t := p.first("compare", "step", "prior"); t != nil {
		c.unit, c.step = t.unit, !t.is("compare") && t.unit != period.Year
		if unit := p.first("unit"); unit != nil { // 周环比
			if t.unit != metric.Previous || t.afterOf {
				return false
			}
			c.unit, c.step = unit.unit, true
		}
	}
	if c.alone && f.prev.is("period") { // 2月的前一个月 is one period
		return false
	}
	if old.said() {
		if c.unit = combined(old.unit, c.unit); c.unit == "" || old.base != nil || c.base != nil {
			return false
		}
	}
	f.comparison = c
	if f.as(aChange); p.has("end") {
		f.flag("end")
	}
	return true
}

// combined returns the comparison that makes both a and b, or "" if there is none.
func combined(a, b period.Unit) period.Unit {
	switch {
	case a == b:
		return a
	case a == period.Year && b == metric.Previous, a == metric.Previous && b == period.Year:
		return metric.Both
	}
	return ""
}

func (f *frame) change(p phrase) bool {
	c := change{place: f.as(aChange), rate: p[0].is("rate") || p.has("ratio")}
	if p.has("rise", "more") {
		c.sign = +1
	} else if p.has("fall", "less") {
		c.sign = -1
	}
	c.singling = c.sign != 0 && !c.rate && p[0].beforeOf && !f.next.is("howmuch", "howpercent", "ratio", "amount", "money")
	f.comparison.changes = append(f.comparison.changes, c)
	return true
}
