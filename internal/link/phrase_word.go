package link

import "slices"

// This file reads the words that say nothing alone. Each is allowed only where it has its harmless meaning.

// opens reports whether the phrase is the first of its clause that means anything.
func (f *frame) opens() bool {
	return f.neighbour(f.here.at, -1).kind == aStop && !slices.ContainsFunc(f.verbs, func(v mention) bool { return v.clause == f.here.clause })
}

func (f *frame) closes() bool { return f.next == nil || f.next.is("stop") }

// aside reads why the question is asked.
func (f *frame) aside(p phrase) bool { return f.opens() && (p.has("wants", "use") || f.closes()) }

// opening reads words that mean "as before" at the start of a clause, and something else later on.
func (f *frame) opening(p phrase) bool {
	switch {
	case p.has("only") && f.figures == nil && f.verbs == nil && f.closes(): // Tmall only
	case p.has("only") && (f.next.is("top", "bottom") || !f.english && f.verbs == nil): // 按销售额只取前三
	case !f.opens(), p[0].is("and") && f.here.clause > 0, p[0].is("now") && f.here.at > 0:
		return false
	}
	f.flag(p[0].as)
	if p[0].is("merely") && f.here.clause == 0 {
		f.merely = true
	}
	return true
}

func (f *frame) conjunction(p phrase) bool {
	if p[0].beforeOf || p[0].is("left") && f.next.is("howmuch") || p[0].is("also") && (f.figures == nil || f.closes()) { // 还有多少; 加上 in a follow-up
		return false
	}
	if p.has("cross") { // 大区×品类
		if f.neighbour(f.here.at, -1).kind != aGroup {
			return false
		}
		f.flag("split")
	}
	f.as(aConjunction)
	f.here.segment++
	return true
}

func (f *frame) stop(p phrase) bool {
	if p.has("with") && f.next.is("value", "term") {
		return false
	}
	f.here.segment++
	if p.has("stop") {
		f.as(aStop)
		f.here.clause++
	}
	return true
}

func (f *frame) preposition(p phrase) bool {
	switch {
	case p.has("origin") && f.next.is("value"):
		f.flag("origin")
		return true
	case p.has("between"): // compare revenue between A and B
		return f.has("versus") && f.next.is("value")
	case p.has("origin"), p.has("from") && f.next.is("period"): // from March: since, or in?
		return false
	case f.next.is("verb") && !f.english: // 在发货
		return true
	}
	if !f.next.is("period", "value", "term", "metric", "dimension", "which", "each", "all", "not", "whole", "total", "marker",
		"end", "weekend", "weekdays", "counted", "numberof", "now", "it", "that", "average", "grain", "descending", "ascending") {
		return false
	}
	f.opened = f.here.at
	return true
}

// postposition reads 里 and 其中, which make a whole of what came before, back to any 在.
func (f *frame) postposition(p phrase) bool {
	last := place{kind: aStop}
	if f.here.at > 0 {
		last = f.places[f.here.at-1]
	}
	switch {
	case p.has("among"):
		f.flag("among")
		f.opened = 0
	case p.has("suffix"):
		return last.kind == aGroup || f.prev.is("metric") && !p[0].is("briefly")
	case last.kind == aFilter && p[0].is("internal"), last.kind == aStop || last.kind == aChange || last.kind == aWord && !f.prev.is("whole", "verb", "noun"):
		return false
	}
	for i := range f.filters {
		f.filters[i].scope = f.filters[i].scope || f.filters[i].at >= f.opened
	}
	for i := range f.groups {
		f.groups[i].scope = f.groups[i].at >= f.opened
		f.groups[i].internal = f.groups[i].internal || f.groups[i].at == last.at && p[0].is("internal")
	}
	return true
}

// word notes a word under each of its tags that is a flag: any one use explains it.
func (f *frame) word(p phrase) bool {
	t := p[0]
	if t.as == "both" {
		if t = p[1]; !t.is("which", "light", "apart") {
			return false
		}
	}
	if t.is("whole") && f.prev.is("versus") { // the whole is a second question
		return false
	}
	for _, tag := range t.tags {
		if slices.Contains(flagTags, tag) {
			f.flag(tag)
		}
	}
	return true
}

// request reads 查一下 and 做张表. Before a figure, a verb such as 做 or 出 is a light one instead.
func (f *frame) request(p phrase) bool {
	if len(p) == 1 && p[0].is("light") && f.next.is("howmuch") {
		f.flag("light")
		return true
	}
	if len(p) == 1 && slices.ContainsFunc(p[0].tags, func(tag string) bool { return tag != "show" && slices.Contains(flagTags, tag) }) {
		return f.word(p)
	}
	return !p.has("inside") || p.has("layout")
}

func (f *frame) filler(p phrase) bool {
	switch p[0].as {
	case "just", "both": // but not 又下单的, 都买过的
		if p[0].as == "both" && f.next.is("show", "be") && f.quantifies() {
			return false
		}
		return f.next.is("show", "be", "by", "only", "which", "howmuch", "adds") || p[0].as == "just" && f.opens() && !f.next.is("verb") || f.closes()
	case "entire": // 整个华东, but 整个品类 is one that was named before
		return f.next.is("value", "layout", "whole")
	case "along": // 一起看, but not 一起买
		return f.next.is("show") || f.closes()
	case "reach": // 完成到多少
		return f.prev.is("verb", "light") && f.next.is("howmuch", "howpercent")
	case "label": // 指标改成…
		return f.opens() && f.next.is("stop", "instead", "be", "show")
	case "thing": // 卖了多少件东西, 发往上海的货
		return p[0].afterOf || f.prev.is("counted", "verb", "marker") || f.next.is("best", "worst")
	case "whether": // 涨了没
		return f.closes() && f.prev.is("rise", "fall", "more", "less", "term", "light")
	}
	return true
}

// quantifies reports whether 都来 or 都有 makes a claim of every group (每月都有下单的), and does not ask about each.
func (f *frame) quantifies() bool {
	i := slices.IndexFunc(f.tokens, func(t token) bool { return t.start >= f.next.end })
	return i >= 0 && !f.tokens[i].is("howmuch", "howpercent", "which", "stop") && (f.next.is("be") || f.tokens[i].is("verb", "metric"))
}

func (*frame) nothing(phrase) bool { return true }
