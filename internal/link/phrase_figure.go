package link

import "wenshu/internal/skill"

// figure is a metric by name, or asked for by a verb and units.
type figure struct {
	place
	named  []*skill.Metric
	word   *token // that named it
	verb   *token
	units  []*token
	asked  *token // how much, how many
	counts bool   // it can only be a count
	had    bool   // 有多少, which asks for things rather than a sum
	spaced bool   // a space parts it from Chinese text before it

	metric *skill.Metric // once it is known
}

// bare reports whether the figure is a 多少 that leaves the metric to other words.
func (fig *figure) bare() bool {
	return fig.named == nil && fig.verb == nil && fig.units == nil && !fig.counts
}

// mention is a word, with its place.
type mention struct {
	place
	*token
}

func (f *frame) figure(p phrase) bool {
	fig := figure{verb: p.first("verb"), units: p.all("counted", "money", "counter", "amount"), asked: p.first("howmuch"), counts: p.has("count", "numberof")}
	fig.had = f.prev.is("have")
	switch named := p.first("metric"); {
	case named != nil:
		fig.named, fig.word = named.metrics, named
	case p[0].as == "howmuch" && fig.verb != nil && (fig.verb.verbOf != nil || fig.verb.metrics != nil):
		return false // only a word that is no verb of its own is a noun here: 多少优惠
	case len(p) == 1 && p[0].is("figure") && p[0].afterOf && f.figures != nil: // 上季度的数
		return true
	case p.has("howmuch", "numberof") && !fig.asked.is("much"):
		if f.next.is("dimension", "unit") {
			return false // how many brands, how many days: no metric counts those
		}
		fig.counts = fig.counts || fig.units == nil && f.next.is("value", "term")
	}
	fig.spaced = p[0].spaced && (!latin(p[0].text) || !latin(f.prev.text))
	fig.place = f.as(aFigure)
	f.figures = append(f.figures, fig)
	if fig.verb != nil {
		f.verbs = append(f.verbs, mention{f.here, fig.verb})
	}
	if p.has("howpercent") {
		f.flag("howpercent")
	}
	return true
}

// measuresNoun reports whether the next word makes a figure of a noun, as in 订单最多.
func (f *frame) measuresNoun(noun *token) bool {
	return noun.is("counted") && noun.metrics == nil && f.figures == nil && f.verbs == nil &&
		f.next.is("most", "trend", "compare", "gt", "ge", "lt", "le") && !f.next.afterOf
}

func (f *frame) nounAsFigure(p phrase) bool {
	if !f.measuresNoun(p[0].token) && (!f.prev.is("by") || p[0].is("dimension")) {
		return false
	}
	f.figures = append(f.figures, figure{place: f.as(aFigure), units: p.all("counted")})
	return true
}

func (f *frame) verb(p phrase) bool {
	f.verbs = append(f.verbs, mention{f.here, p[0].token})
	return true
}

func (f *frame) noun(p phrase) bool {
	if p[0].metrics != nil {
		return false
	}
	f.nouns = append(f.nouns, mention{f.here, p[0].token})
	return true
}
