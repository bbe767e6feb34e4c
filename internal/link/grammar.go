package link

import (
	"slices"
	"strings"
	"sync"

	"wenshu/internal/lang"
)

// rule gives a meaning to the phrases that its pattern matches. fill may refuse
// a phrase, before it changes the frame.
type rule struct {
	pattern string
	fill    func(f *frame, p phrase) bool
}

// Parts that several patterns share.
const (
	values    = "value (this|it? dimension|tail)? (and|plus|versus|stop? value dimension|tail?)* (this? number counter? dimension|tail?)?"
	dimension = "(entity located?)? dimension (this? noun)?"
	quantity  = "percentof? number percent|money|counted|counter? counted?"
	flags     = "light|still|left|actual|apart|together|total|whole|trend|running|average|now|sofar|ever|end|howpercent|" +
		"name|define|which|ne|instead|also|that|it"
)

// rules is the grammar. Its tags are those of words/*.yaml, and those that the
// skills and the calendar give: metric, dimension, entity, noun, value, term,
// verb, marker, counted, period and number. At each position the longest phrase
// wins, and among equals the first rule.
var rules = []rule{
	{"few counter? dimension", (*frame).group}, // before 几家店 counts them

	// Metrics.
	{"metric", (*frame).figure},
	{"both? verb? howmuch|numberof counter? metric", (*frame).figure},
	{"both? verb? howmuch|numberof counted|money|counter*", (*frame).figure},
	{"howmuch verb", (*frame).figure},
	{"metric be? reach howmuch|howpercent counted|money|counter?", (*frame).figure},
	{"verb? counted counted* total? count", (*frame).figure},
	{"verb total? amount", (*frame).figure},
	{"count|amount|money", (*frame).figure},
	{"counted", (*frame).nounAsFigure},

	// Filters.
	{"not? marker? " + values + " noun? suffix? (both|just? except|marker|after)?", (*frame).filter},
	{"not? dimension be|not|instead? " + values + " except?", (*frame).filter},
	{"entity located? prep|from|marker " + values, (*frame).filter},
	{"not|un? term noun? (both|just? except|after)?", (*frame).term},
	{"dimension be? gt|ge|lt|le " + quantity, (*frame).numericFilter},
	{"dimension be|prep? " + quantity + " orabove|orbelow", (*frame).numericFilter},

	// Groupings.
	{"marker? by? each " + dimension + " (and|cross each? dimension)*", (*frame).group},
	{"marker? by " + dimension + " (and|cross dimension)*", (*frame).group},
	{"marker? which counter? " + dimension, (*frame).group},
	{"other|all each? dimension", (*frame).group},
	{"this? number counter? dimension", (*frame).group},
	{"own dimension", (*frame).ownGroup},
	{"it|this counter? dimension", (*frame).pronoun},
	{"this|located|marker? (entity located?)? dimension", (*frame).group},
	{"noun", (*frame).noun},

	// Time.
	{"period suffix? end?", (*frame).period},
	{"period this? number counter? unit", (*frame).period},
	{"end period", (*frame).period},
	{"weekend|weekdays", (*frame).kindOfDay},
	{"by|each each? counter? unit end?", (*frame).grain},
	{"which counter? unit", (*frame).grain},
	{"number counter? unit point?", (*frame).grain},
	{"this? unit end?", (*frame).grain},
	{"by? grain|when", (*frame).grain},
	{"by? mean", (*frame).perUnit},
	{"average number counter? unit", (*frame).perUnit},
	{"(number counter?)? unit average", (*frame).perUnit},

	// Comparisons.
	{"than? unit? compare|step|prior", (*frame).compare},
	{"and|than compare|prior versus", (*frame).compare},
	{"than same? period end? same? versus?", (*frame).compare},
	{"and period end? same? versus", (*frame).compare},
	{"period same", (*frame).compare},
	{"rise|fall|change|more|less ratio?", (*frame).change},

	// Shares, ranks and thresholds.
	{"takes|share", (*frame).share},
	{"highest|lowest|best|worst|fastest", (*frame).superlative},
	{"highest|lowest counted", (*frame).superlative},
	{"very verb money?", (*frame).superlative},
	{"top|bottom number counter?", (*frame).top},
	{"ordinal", (*frame).top},
	{"bottom? nth number counter|less|more?", (*frame).top},
	{"number layout", (*frame).nothing},
	{"which? number counter?", (*frame).howMany},
	{"ranking|descending|ascending briefly?", (*frame).sorted},
	{"gt|ge|lt|le " + quantity, (*frame).threshold},
	{"reach|prep? " + quantity + " orabove|orbelow", (*frame).threshold},
	{"between " + quantity + " to " + quantity + " inside?", (*frame).band},

	// Follow-ups.
	{"not metric", (*frame).drop},
	{"metric|value|period instead", (*frame).drop},
	{"any|all dimension", (*frame).drop},
	{"dimension any", (*frame).drop},

	// Talk around the question.
	{"soon? asker soon? occasion? wants", (*frame).aside},
	{"soon? wants? doing? occasion use?", (*frame).aside},
	{"soon? wants? doing task use?", (*frame).aside},
	{"show asker show", (*frame).aside},
	{"soon? task use", (*frame).aside},

	// Single words.
	{"verb", (*frame).verb},
	{"then|only", (*frame).opening},
	{"and|cross", (*frame).conjunction},
	{"stop|with", (*frame).stop},
	{"prep|from|origin|between", (*frame).preposition},
	{"inside|among|suffix", (*frame).postposition},
	{"split|versus briefly?", (*frame).word},
	{"by", (*frame).sortedBy},
	{"show briefly? layout? inside?", (*frame).request},
	{"both? " + flags, (*frame).word},
	{"just|both|entire|along|reach|label|thing|whether|layout", (*frame).filler},
	{"be", (*frame).nothing},
}

var flagTags = strings.Split("split|versus|several|adds|they|show|"+flags, "|")

var patterns = sync.OnceValue(func() []pattern {
	compiled := make([]pattern, len(rules))
	for i, r := range rules {
		compiled[i] = compile(r.pattern)
	}
	return compiled
})

// maxTokens is the length of the longest question that is read directly.
const maxTokens = 80

// parse reads tokens into a frame, phrase by phrase.
func parse(text string, tokens []token) (*frame, error) {
	type match struct {
		phrase
		fill func(*frame, phrase) bool
	}
	if len(tokens) > maxTokens {
		return nil, unclear{}
	}
	f := &frame{flags: map[string][]place{}, tokens: tokens, english: lang.Of(text) == lang.En}
	for len(tokens) > 0 {
		var matches []match
		for i, p := range patterns() {
			p(tokens, nil, func(p phrase) { matches = append(matches, match{p, rules[i].fill}) })
		}
		slices.SortStableFunc(matches, func(a, b match) int { return len(b.phrase) - len(a.phrase) })
		chosen := slices.IndexFunc(matches, func(m match) bool {
			n := len(m.phrase)
			if f.next = nil; n < len(tokens) {
				f.next = &tokens[n]
			}
			f.here.kind, f.here.before, f.here.text = aWord, f.prev, text[tokens[0].start:tokens[n-1].end]
			return m.fill(f, m.phrase)
		})
		if chosen < 0 {
			return nil, unclear{tokens[0].text}
		}
		n := len(matches[chosen].phrase)
		f.places, f.prev, tokens = append(f.places, f.here), &tokens[n-1], tokens[n:]
		f.here.at++
	}
	return f, nil
}
