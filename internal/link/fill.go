package link

import (
	"slices"
	"strings"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// This file holds the rules that fill a frame's figures, filters and groups.

func (f *frame) figure(p phrase) bool {
	fig := figure{verb: p.first("verb"), units: p.all("counted", "money", "counter", "amount"), asked: p.first("howmuch"), counts: p.has("count", "numberof")}
	if named := p.first("metric"); named != nil {
		fig.named = named.metrics
	} else if p[0].as == "howmuch" && fig.verb != nil && (fig.verb.verbOf != nil || fig.verb.metrics != nil) {
		return false // only 多少优惠 is a noun
	} else if p.has("howmuch", "numberof") && !fig.asked.is("much") {
		if f.next.is("dimension", "unit") {
			return false // how many brands, days: no metric counts those
		}
		fig.counts = fig.counts || fig.units == nil && f.next.is("value", "term")
	}
	fig.spaced = p[0].spaced && !(latin(p[0].text) && f.prev != nil && latin(f.prev.text))
	fig.place = f.as(aFigure)
	f.figures = append(f.figures, fig)
	if fig.verb != nil {
		f.verbs = append(f.verbs, verb{f.here, fig.verb})
	}
	if p.has("by") {
		f.flag("sortedby")
	}
	return true
}

// measuresNoun reports whether the next word makes a figure of a noun, as in 订单最多.
func (f *frame) measuresNoun(noun *token) bool {
	return noun.is("counted") && noun.metrics == nil && f.figures == nil && f.verbs == nil &&
		f.next.is("most", "trend", "compare", "gt", "ge", "lt", "le") && !f.next.afterOf
}

func (f *frame) nounAsFigure(p phrase) bool {
	if !f.measuresNoun(p[0].token) {
		return false
	}
	f.figures = append(f.figures, figure{place: f.as(aFigure), units: p.all("counted")})
	return true
}

func (f *frame) verb(p phrase) bool {
	f.verbs = append(f.verbs, verb{f.here, p[0].token})
	return true
}

func (f *frame) filter(p phrase) bool {
	c := filter{values: p.all("value"), op: metric.In, head: p.first("entity"), summed: p.has("plus"), opposed: p.has("versus")}
	for _, v := range c.values[0].values {
		c.dimensions = add(c.dimensions, v.Dimension)
	}
	keep := func(test func(*skill.Dimension) bool) {
		c.dimensions = slices.DeleteFunc(c.dimensions, func(d *skill.Dimension) bool { return !test(d) })
	}
	for i, w := range p {
		switch w.as {
		case "value":
			keep(func(d *skill.Dimension) bool { return w.valueOf(d) != "" })
		case "dimension":
			keep(func(d *skill.Dimension) bool { return slices.Contains(w.dimensions, d) })
		case "tail":
			keep(func(d *skill.Dimension) bool { return strings.Contains(strings.Join(d.Words(), " "), w.text) })
		case "marker":
			keep(func(d *skill.Dimension) bool { return slices.Contains(w.marks, d) })
			c.marker = w.token
			if i > 0 && p[i-1].as != "not" && i == len(p)-1 && f.next.is("value", "each", "which") {
				return false // it marks what follows
			}
		case "not", "except":
			c.op = metric.NotIn
		}
		if w.afterOf && i > 0 && (w.as == "value" || w.as == "tail") {
			return false
		}
	}
	if f.measuresNoun(c.head) {
		return false
	}
	named := p.has("dimension", "tail", "entity")
	if len(c.dimensions) == 0 || !named && slices.ContainsFunc(c.values, func(t *token) bool { return t.is("weak") }) {
		return false
	}
	if marker := p.first("marker"); marker.is("verb") {
		f.verbs = append(f.verbs, verb{place{at: -1}, marker})
	}
	return f.addFilter(c, p)
}

// valueOf returns the one value of d that t names, or "".
func (t *token) valueOf(d *skill.Dimension) string {
	var found []string
	for _, v := range t.values {
		if v.Dimension == d {
			found = append(found, v.Value)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

func (f *frame) addFilter(c filter, p phrase) bool {
	// Where a negation ends is unclear in 不含华东家电 and in 华东家电以外.
	if p.has("not", "un") && !p.has("except") && f.next.is("value", "term") && !f.next.afterOf ||
		p.has("except") && !p.has("not") && f.neighbour(f.here.at, -1).kind == aFilter {
		return false
	}
	c.source = f.prev.is("from", "be")
	c.scope = f.prev.is("prep") && !c.source && !f.prev.is("partitive")
	c.place = f.as(aFilter)
	f.filters = append(f.filters, c)
	return true
}

func (f *frame) term(p phrase) bool {
	c := filter{term: p.first("term").terms[0], op: metric.In, head: p.first("entity")}
	if p.has("not", "un", "except") {
		c.op = metric.NotIn
	}
	return f.addFilter(c, p)
}

func (f *frame) numericFilter(p phrase) bool {
	d := p[0].token
	if p.has("percent", "percentof", "counted", "counter") || d.is("entity") || d.metrics != nil {
		return false
	}
	return f.addFilter(filter{dimensions: d.dimensions, op: comparator(p), number: p.first("number").number.String()}, p)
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

func (f *frame) group(p phrase) bool {
	g := group{marker: p.first("marker"), every: p.first("each").is("every")}
	switch {
	case p.has("each", "by", "cross"):
		g.manner = each
	case p.has("which"):
		g.manner = which
	case p.has("number"):
		g.manner = counted
	case p.has("other", "all"):
		g.manner = rest
	}
	var groups []group
	for _, w := range p {
		switch {
		case w.as == "entity" && len(groups) > 0:
			groups[0].head = w.token
		case w.as == "entity":
			g.owner = w.token
		case w.as == "located":
			g.linked = true
		case w.as == "dimension":
			g.token, g.linked = w.token, g.linked || w.afterOf
			groups = append(groups, g)
			g.owner = nil
		}
	}
	first := groups[0]
	switch {
	case first.owner != nil && first.is("entity"), first.head != nil && first.is("entity"):
		return false // one entity does not describe another
	case f.measuresNoun(first.head):
		return false
	case first.marker != nil && !slices.ContainsFunc(first.dimensions, func(d *skill.Dimension) bool { return slices.Contains(first.marker.marks, d) }):
		return false
	case g.manner == each && (first.metrics != nil || p[0].is("per") && first.is("entity")):
		return false // "by orders" sorts, and "per customer" averages
	case g.manner == counted && !f.limit(p.first("number")):
		return false
	}
	if g.manner == which && p.first("which").is("several") || first.plural && g.manner != each {
		f.flag("several")
	}
	if p.has("other") {
		f.flag("other")
	}
	for _, g := range groups {
		g.place = f.as(aGroup)
		f.groups = append(f.groups, g)
	}
	return true
}

// pronoun reads 这家店, which points into the last answer.
func (f *frame) pronoun(p phrase) bool {
	f.flag("it")
	f.pointed = p.first("dimension")
	return true
}

func (f *frame) drop(p phrase) bool {
	t := p.first("metric", "value", "period", "dimension")
	if p.has("all") && (t.is("entity") || t.afterOf) {
		return false
	}
	if p.has("instead") && !f.next.is("metric", "value", "period") {
		return false
	}
	f.dropped = append(f.dropped, t)
	if f.flag("dropped"); !p.has("all") {
		f.flag("instead")
	}
	return true
}

// opening reads words that mean "as before" at the start of a clause, and something else later on.
func (f *frame) opening(p phrase) bool {
	if p.has("only") && f.figures == nil && f.verbs == nil && (f.next == nil || f.next.is("stop")) { // Tmall only
		f.flag("only")
		return true
	}
	if f.neighbour(f.here.at, -1).kind != aStop || p.has("then") && f.here.clause > 0 && p[0].is("and") || len(f.verbs) > 0 && p.has("only") && !f.prev.is("stop") {
		return false
	}
	if p[0].is("now") && f.here.at > 0 {
		return false
	}
	f.flag(p[0].as)
	return true
}

func (f *frame) conjunction(p phrase) bool {
	if p[0].is("be") && f.next.is("howmuch") {
		return false // 还有多少
	}
	f.as(aConjunction)
	f.here.segment++
	return true
}

func (f *frame) stop(p phrase) bool {
	f.here.segment++
	if p.has("stop") {
		f.as(aStop)
		f.here.clause++
	}
	return true
}

func (f *frame) preposition(p phrase) bool {
	if p.has("origin") {
		f.flag("origin")
		return f.next.is("value")
	}
	if p.has("from") && f.next.is("period") {
		return false // from March: since, or in?
	}
	return f.next.is("period", "value", "term", "metric", "dimension", "which", "each", "all", "not", "whole", "total",
		"end", "weekend", "weekdays", "counted", "numberof", "now", "it", "that", "average", "grain", "descending", "ascending")
}

// postposition reads 里 and 其中, which make a whole of what came before.
func (f *frame) postposition(p phrase) bool {
	if p.has("among") {
		f.flag("among")
	} else if f.here.at == 0 || f.places[f.here.at-1].kind == aWord && !f.prev.is("whole", "verb", "weekend", "weekdays") {
		return false
	}
	if p.has("suffix") {
		return f.places[f.here.at-1].kind == aGroup || f.places[f.here.at-1].kind == aFigure && f.prev.is("metric") && !p[0].is("briefly")
	}
	for i := range f.filters {
		f.filters[i].scope = true
	}
	for i := range f.groups {
		f.groups[i].scope = true
	}
	return true
}

// word notes a word under each of its tags that is a flag: any one use explains it.
func (f *frame) word(p phrase) bool {
	for _, tag := range p[0].tags {
		if slices.Contains(flagTags, tag) {
			f.flag(tag)
		}
	}
	return true
}

func (*frame) nothing(phrase) bool { return true }

var flagTags = strings.Fields("light split versus apart together total whole trend running average now sofar ever end weekend weekdays more howpercent " +
	"name define which several ne instead also adds that it show")
