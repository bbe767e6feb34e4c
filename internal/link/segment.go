package link

import (
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// token is one sense of a span of the question. The grammar matches its tags;
// a span that is unknown has none.
type token struct {
	text       string
	start, end int
	tags       []string

	entry
	unit   period.Unit
	values []Value
	number decimal.Decimal
	period period.Period

	afterOf, beforeOf bool // 的 stood before it, or after
	done              bool // 了 or 过 stood after it
	afterWe           bool // 我们 stood anywhere before it
	hedged            bool // so did 大概, right after a unit of time or a dimension
	single            bool // "a" or "largest" stood before it
	unreal            bool // 能 or 要 stood before it
	spaced            bool // a space stood before it, and nothing else
}

func (t *token) is(tags ...string) bool {
	return t != nil && slices.ContainsFunc(t.tags, func(tag string) bool { return slices.Contains(tags, tag) })
}

func latin(text string) bool { return text[0] < utf8.RuneSelf }

// inWord reports whether offset i of text lies inside a Latin word or a run of digits.
func inWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return unicode.Is(unicode.Latin, before) && unicode.Is(unicode.Latin, after) || unicode.IsDigit(before) && unicode.IsDigit(after)
}

// lattice returns every sense of every span of text, by the offset that it starts at.
func (l *Linker) lattice(text string, now time.Time) [][]token {
	senses := make([][]token, len(text))
	for _, m := range l.calendar.Find(text, now) {
		senses[m.Start] = append(senses[m.Start], token{end: m.End, tags: []string{"period"}, period: m.Period})
	}
	for i, r := range text {
		if r == ' ' || inWord(text, i) {
			continue
		}
		if number, n := period.Number(text[i:]); n > 0 && !inWord(text, i+n) {
			senses[i] = append(senses[i], token{end: i + n, tags: []string{"number"}, number: number})
		}
		for end := i + 1; end <= min(len(text), i+l.words.longest); end++ {
			if (end == len(text) || utf8.RuneStart(text[end])) && !inWord(text, end) {
				senses[i] = append(senses[i], l.words.senses(text[i:end], end)...)
			}
		}
		for j := range senses[i] {
			senses[i][j].start, senses[i][j].text = i, text[i:senses[i][j].end]
		}
	}
	return senses
}

// senses returns what a word may be. Meanings that only the words around it can
// tell apart share a token; a metric, a term and a value each get their own.
func (v *vocabulary) senses(word string, end int) []token {
	var senses []token
	function, e := lexicon()[word], v.entries[word]
	t := token{end: end, tags: slices.Clip(function.tags), unit: function.unit}
	if t.is("number", "ordinal") {
		t.number = decimal.RequireFromString(string(function.unit))
	}
	if e != nil {
		t.entry = *e
		for tag, has := range map[string]bool{
			"dimension": e.dimensions != nil, "entity": e.dimensions != nil && e.tables != nil, "noun": e.tables != nil, "counted": e.countOf != nil,
			"verb": e.verbOf != nil || e.hintOf != nil, "marker": e.marks != nil,
		} {
			if has {
				t.tags = append(t.tags, tag)
			}
		}
		if e.metrics != nil {
			senses = append(senses, token{end: end, tags: []string{"metric"}, entry: entry{metrics: e.metrics, tables: e.tables}})
		}
		for _, term := range e.terms {
			senses = append(senses, token{end: end, tags: []string{"term"}, entry: entry{terms: []*skill.Term{term}}})
		}
	}
	if t.tags != nil {
		senses = append(senses, t)
	}
	if values := v.valuesOf(word); values != nil {
		value := token{end: end, tags: []string{"value"}, values: values}
		// A value that is also an everyday word, a letter or a number needs its dimension named.
		if _, n := period.Number(word); function.tags != nil || utf8.RuneCountInString(word) == 1 || n == len(word) {
			value.tags = append(value.tags, "weak")
		}
		senses = append(senses, value)
	} else if cores := v.cores[word]; cores != nil {
		senses = append(senses, token{end: end, tags: []string{"value", "weak"}, values: cores})
	}
	return senses
}

// maxReadings bounds the ways to divide one question that are compared.
const maxReadings = 128

// segmentations returns the ways to cover text with the fewest unknown
// characters and then the fewest tokens. all is false if there are too many.
func segmentations(text string, senses [][]token) (ways [][]token, all bool) {
	const unknownCost = 1000
	cost := make([]int, len(text)+1)
	best := make([][]token, len(text))
	for i := len(text) - 1; i >= 0; i-- {
		if text[i] == ' ' || !utf8.RuneStart(text[i]) {
			cost[i] = cost[i+1]
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		best[i], cost[i] = []token{{text: text[i : i+size], start: i, end: i + size}}, unknownCost+cost[i+size]
		for _, t := range senses[i] {
			if c := 1 + cost[t.end]; c < cost[i] {
				best[i], cost[i] = []token{t}, c
			} else if c == cost[i] {
				best[i] = append(best[i], t)
			}
		}
	}
	var walk func(i int, way []token) bool
	walk = func(i int, way []token) bool {
		for i < len(text) && text[i] == ' ' {
			i++
		}
		if i == len(text) {
			ways = append(ways, slices.Clone(way))
			return len(ways) <= maxReadings
		}
		for _, t := range best[i] {
			if !walk(t.end, append(way, t)) {
				return false
			}
		}
		return true
	}
	all = walk(0, nil)
	return ways, all
}

// meaningful returns the tokens less politeness and particles, which leave only
// a mark on their neighbours. A word that a skill has claimed is neither.
func meaningful(tokens []token) []token {
	var kept []token
	var we, hedged bool
	last := &token{}
	for i, t := range tokens {
		if t.afterWe, t.hedged = we, hedged; i > 0 {
			t.single, t.unreal = tokens[i-1].is("article", "size"), tokens[i-1].is("modal")
		}
		we, hedged = we || t.is("we"), hedged || t.is("roughly") && last.is("unit", "dimension", "grain")
		switch {
		case t.is("verb", "marker", "counted", "dimension"):
		case t.is("of"):
			last.beforeOf = true
			continue
		case t.is("ignore"):
			last.done = last.done || t.is("aspect")
			continue
		case t.is("complement") && i > 0 && tokens[i-1].is("verb", "marker", "light"): // 卖出去
			continue
		case t.is("speaker") && (last.is("show") || i+1 < len(tokens) && tokens[i+1].is("ignore", "show", "just", "be")): // 我想问, but not 我的业绩
			continue
		}
		t.afterOf, t.spaced = last.beforeOf, kept != nil && last.end == t.start-1 && tokens[i-1].end == last.end
		kept = append(kept, t)
		last = &kept[len(kept)-1]
	}
	return kept
}
