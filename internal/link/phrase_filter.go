package link

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// filter is a term, or values of one dimension.
type filter struct {
	place
	term        *skill.Term
	dimensions  []*skill.Dimension // those that hold every value
	values      []*token
	op          metric.Op
	number      string // of a comparison
	head        *token // the noun that it describes
	marker      *token // the verb that chose its dimension
	tail, next  *token // its last word, and the one after
	labelled    bool   // a word for its dimension, or a marker, stands with the values
	summed      bool   // its values were joined by "plus"
	opposed     bool   // or by "versus"
	scope       bool   // it is the whole of a share, not the part
	attributive bool   // 的 makes it describe something
	source      bool   // it answers "from where": the part of a share
}

// isThreshold reports whether the filter is a term that tests a metric.
func (c filter) isThreshold() bool { return c.term != nil && c.term.Metric != nil }

func (f *frame) filter(p phrase) bool {
	c := filter{values: p.all("value"), head: p.first("noun", "entity"), marker: p.first("marker"), summed: p.has("plus"), opposed: p.has("versus")}
	c.dimensions = holders(p)
	named := p.has("dimension", "tail", "noun", "entity")
	c.labelled, c.tail, c.next = p.has("dimension", "tail", "entity", "marker"), p[len(p)-1].token, f.next
	switch count := p.first("number"); {
	case c.dimensions == nil, f.measuresNoun(c.head):
		return false
	case !named && slices.ContainsFunc(c.values, func(t *token) bool { return t.is("weak") }):
		return false
	case slices.ContainsFunc(p[1:], func(w word) bool {
		return w.afterOf && w.as == "tail" || w.afterOf && w.as == "value" && len(c.values) > 1
	}):
		return false
	case count != nil && (len(c.values) == 1 || !count.number.Equal(decimal.NewFromInt(int64(len(c.values))))):
		return false // 这两个行业 only sums up a list
	case p.has("not") && p.has("stop"):
		return false // 不算线下，天猫占多少
	case p[len(p)-1].as == "marker" && (f.next.is("value", "each", "which") || leadsOn(p[len(p)-1].text) && !f.english):
		return false // it marks what follows
	case p[0].as == "marker" && f.prev.is("value") && !leadsOn(c.marker.text):
		return false // between two values, 发往 marks the second, but 发出 may not
	}
	if !f.addFilter(c, p) {
		return false
	}
	if c.marker.is("verb") {
		f.markers = append(f.markers, c.marker)
	}
	if p.has("instead") {
		f.flag("instead")
	}
	return true
}

// leadsOn reports whether a verb ends in a preposition, which takes the word after it.
func leadsOn(verb string) bool {
	last, _ := utf8.DecodeLastRuneInString(verb)
	return latin(verb) || slices.Contains(lexicon()[string(last)].tags, "toward")
}

// holders returns the dimensions that hold every value in p, and that its other words allow.
func holders(p phrase) []*skill.Dimension {
	var candidates []*skill.Dimension
	for _, v := range p.first("value").values {
		candidates = add(candidates, v.Dimension)
	}
	return those(candidates, func(d *skill.Dimension) bool {
		return !slices.ContainsFunc(p, func(w word) bool {
			switch w.as {
			case "value":
				return w.valueOf(d) == ""
			case "dimension":
				return !slices.Contains(w.dimensions, d)
			case "tail":
				return !strings.Contains(strings.Join(d.Words(), " "), w.text)
			case "marker":
				return !slices.Contains(w.marks, d)
			}
			return false
		})
	})
}

// valueOf returns the one value of d that t names, or "".
func (t *token) valueOf(d *skill.Dimension) string {
	return sole(those(t.values, func(v Value) bool { return v.Dimension == d })).Value
}

func (f *frame) term(p phrase) bool {
	return f.addFilter(filter{term: p.first("term").terms[0], head: p.first("noun")}, p)
}

func (f *frame) numericFilter(p phrase) bool {
	d := p[0].token
	if p.has("percent", "percentof", "counted", "counter") || d.is("entity") || d.metrics != nil {
		return false
	}
	return f.addFilter(filter{dimensions: d.dimensions, op: comparator(p), number: p.first("number").number.String()}, p)
}

func (f *frame) addFilter(c filter, p phrase) bool {
	before, after := p.has("not", "un"), p.has("except", "after")
	switch {
	case len(p.all("not")) > 1, p.has("after") && !before, p[0].is("fall") && !f.opens(), before && p.has("except") && (!p[0].is("besides") || !p.first("except").is("beyond")):
		return false
	// Where a negation ends is unclear in 不含华东家电 and in 华东家电以外.
	case before && !after && f.next.is("value", "term", "marker") && !f.next.afterOf, after && !before && f.neighbour(f.here.at, -1).kind == aFilter:
		return false
	case after && p[len(p)-1].is("not") && f.next.is("value", "term", "metric"):
		return false // in 华东不算家电 the word negates what follows
	case before || after:
		c.op = metric.NotIn
	case c.op == "":
		c.op = metric.In
	}
	c.source, c.attributive = f.prev.is("from", "be"), slices.ContainsFunc(p, func(w word) bool { return w.beforeOf })
	c.scope = f.prev.is("prep") && !f.prev.is("partitive", "means") && (f.english || p[len(p)-1].beforeOf && f.next.is("share"))
	c.place = f.as(aFilter)
	f.filters = append(f.filters, c)
	return true
}

func comparator(p phrase) metric.Op {
	switch {
	case p.has("gt"):
		return metric.Greater
	case p.has("lt"):
		return metric.Less
	case p.has("ge", "orabove"):
		return metric.GreaterOrEqual
	}
	return metric.LessOrEqual
}
