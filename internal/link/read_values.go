package link

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// This file finds the stored values that may be meant in another sense. That a
// word is in the data does not show that the asker knew it was.

// hasSecondSense reports whether a filter's word may be no filter where it stands.
func (r *reader) hasSecondSense(c condition) bool {
	home := r.home(c.dimension)
	if c.values == nil {
		return false
	}
	value := c.values[len(c.values)-1]
	switch {
	case r.isAddressed(c):
		return true
	case home == nil:
		return r.metrics != nil && !c.labelled && hasTrait(value.text, "everyday")
	case isState(c.dimension) && r.isEvent(c, value):
		return true
	case c.labelled || len(c.values) > 1 || c.head != nil && slices.Contains(c.head.tables, home) || r.endsInNoun(value.text, home):
		return false
	}
	own := r.everyLeaf(func(m *skill.Metric) bool { return m.Table == home || m.Times != nil && m.Times[0].Table == home })
	// It makes one noun with the word after it, or is that verb's subject.
	compound := !value.beforeOf && (c.head != nil || c.next.is("metric", "counted", "noun", "verb") && !value.done && (r.english || c.next.start == value.end))
	switch {
	case hasTrait(value.text, "everyday"): // 普通订单, 产量正常吗
		meant := own && (compound || value.beforeOf) || r.last != nil && r.inLastQuery(c.dimension) || r.isDefaultOf(c)
		return !meant
	case value.done && !own: // 生产了多少小时, where 生产 is a job
		return true
	case value.afterOf && c.before.is("metric") && !r.has("share"): // 产量的方向
		return true
	case !compound || own:
		return false
	case hasTrait(value.text, "device"): // 手机下单
		return r.every((*skill.Metric).IsCount)
	case isState(c.dimension): // 维修工时 are not the hours of machines now under repair
		return home.Time == nil || r.isParty(home)
	}
	// 物流退款 and 钻石销量 say nothing of customers. Longer words seldom have a second sense.
	short := latin(value.text) || utf8.RuneCountInString(value.text) <= 2
	return short && c.dimension.Entity == nil && r.isParty(home) && !r.every(func(m *skill.Metric) bool { return m.Counted() == home || r.countsOnce(m, home) })
}

// isAddressed reports whether a name may be that of who asks, or whom something is to be done for: 张三要, 我是张三, 给张三退款.
func (r *reader) isAddressed(c condition) bool {
	if r.last != nil || c.tail.beforeOf || c.labelled || c.head != nil {
		return false
	}
	closes := c.next == nil || c.next.is("stop")
	return c.next.is("wants", "tell") || c.before.is("tell") && !c.before.is("wants") || c.before.is("be") && c.at == 1 && closes ||
		c.before.is("directed") && c.before.is("show") && (closes || c.next.is("show") || r.periods == nil && r.firstFigure().asked == nil)
}

// hidesValue reports whether a function word stands where the value of that name would: 公司贷款余额, 通过的申请金额.
func (r *reader) hidesValue() bool {
	for i, t := range r.tokens {
		if t.is("value", "metric", "term", "period", "dimension", "verb") || utf8.RuneCountInString(t.text) < 2 || latin(t.text) ||
			i+1 == len(r.tokens) || !r.tokens[i+1].is("metric", "noun") {
			continue
		}
		if slices.ContainsFunc(r.words.valuesOf(t.text), func(v Value) bool { return r.home(v.Dimension) != nil }) {
			return true
		}
	}
	return false
}

// namesThingInstead reports whether a value that the metrics do not have is also a noun, as 医生 is both a job and an entity.
func (r *reader) namesThingInstead(c condition) bool {
	return r.metrics != nil && r.home(c.dimension) == nil && slices.ContainsFunc(c.values, func(t *token) bool {
		e := r.words.entries[t.text]
		return e != nil && e.tables != nil
	})
}

// isDefaultOf reports whether a filter only repeats the metrics' default: 有效订单的销售额.
func (r *reader) isDefaultOf(c condition) bool {
	return r.everyLeaf(func(m *skill.Metric) bool {
		d := m.DefaultOn(c.dimension)
		return d != nil && slices.Equal(d.Values, c.Values)
	})
}

// countsOnce reports whether m is in the unit of a party's own counts, as new patients are in 人.
func (r *reader) countsOnce(m *skill.Metric, party *skill.Table) bool {
	return m.IsCount() && m.Unit != "" && slices.ContainsFunc(r.model.Metrics, func(other *skill.Metric) bool { return other.Counted() == party && other.Unit == m.Unit })
}

// isEvent reports whether a state is said as something that happened in the
// period. The metric is dated by when its rows began, not when they came to that state.
func (r *reader) isEvent(c condition, value *token) bool {
	if r.q.Period == "" && r.periods == nil {
		return false
	}
	if r.everyLeaf(func(m *skill.Metric) bool { // what is cancelled is reported with the day that it would have counted in
		d := m.DefaultOn(c.dimension)
		return d != nil && d.Dimension == c.dimension && d.Dimension.Disjoint(slices.Concat(d.Values, c.Values)) && !r.isParty(m.Table)
	}) {
		return false
	}
	dated := r.words.entries[strings.TrimPrefix(value.text, "已")] // 已签收, where 签收 has a date of its own
	return value.done || c.next.is("howmuch") && !value.beforeOf && c.tail == value && !r.english ||
		r.english && c.next.is("period") && c.before.is("metric", "counted", "be") && !r.has("share") ||
		dated != nil && slices.ContainsFunc(dated.verbOf, func(m *skill.Metric) bool { return isLaterEvent(m) && !slices.Contains(r.metrics, m) })
}

func isState(d *skill.Dimension) bool { return showsTrait(Normalize(d.Name+" "+d.Label.En), "state") }

// isParty reports whether a table's rows have names and a time of their own, as
// customers do. They take part in events, and their attributes are not the events'.
func (l *Linker) isParty(t *skill.Table) bool {
	return t != nil && t.Time != nil && slices.ContainsFunc(l.model.Dimensions, func(d *skill.Dimension) bool {
		return d.Entity == t && (d.Indexed || slices.ContainsFunc(l.model.Metrics, func(m *skill.Metric) bool { return m.AllTime && m.Table == t }))
	})
}

// endsInNoun reports whether a value says what it describes: 大客户, 线上渠道.
func (r *reader) endsInNoun(value string, home *skill.Table) bool {
	for i := range value {
		if e := r.words.entries[value[i:]]; e != nil && i > 0 && slices.ContainsFunc(e.dimensions, func(d *skill.Dimension) bool { return r.home(d) == home }) {
			return true
		}
	}
	return strings.Contains(value, " ") && !hasTrait(value, "device")
}

var capitals = regexp.MustCompile(`\b[A-Z]+\b`)

// droppedCode returns a value that was typed in capitals and read as a function word: US, IT, grade A.
func (l *Linker) droppedCode(question string, reading Reading) string {
	if reading.Query == nil {
		return ""
	}
	filters := reading.Query.AllFilters()
	for _, at := range capitals.FindAllStringIndex(question, -1) {
		word := strings.ToLower(question[at[0]:at[1]])
		values := l.words.valuesOf(word)
		if word == "i" || word == "a" && at[0] == 0 && strings.HasPrefix(question, "A ") && latin(question[len(question)-1:]) ||
			values == nil || !slices.ContainsFunc(reading.Spans, func(s Span) bool { return s.Text == word && s.Tags != nil }) {
			continue
		}
		if !slices.ContainsFunc(values, func(v Value) bool {
			return slices.ContainsFunc(filters, func(f metric.Filter) bool { return slices.Contains(f.Values, v.Value) })
		}) {
			return word
		}
	}
	return ""
}
