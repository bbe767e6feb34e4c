package agent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// sentence is a question as the checks see it: the linker's spans and the unknown
// phrases between them, less politeness and particles.
type sentence struct {
	text    string
	words   []word
	direct  *metric.Query // what the direct reader makes of it, or nil
	unclear string        // or where it stuck, if it can tell
}

// word is a span or an unknown phrase. Beside those of function words, its tags are
// period, metric, dimension, entity, value, term, number and verb (a verb or unit
// of some metric); unknown, and binding if it cannot be left out; stray; and
// inexpressible, with beyond if SQL can express it and refused if not.
type word struct {
	link.Span
	strange string // of an unknown phrase: its parts that are no function word
}

// The kinds of word, by their tags.
var (
	names        = []string{"metric", "dimension", "value", "term", "verb"}
	negations    = []string{"not", "un", "except"}
	bounds       = []string{"gt", "ge", "lt", "le", "orabove", "orbelow"}
	comparisons  = []string{"compare", "step", "prior"}
	changes      = []string{"rise", "fall", "change", "rate"}
	shares       = []string{"share", "takes"}
	superlatives = []string{"highest", "lowest", "best", "worst", "fastest"}
	ranks        = append([]string{"top", "bottom", "nth"}, superlatives...)
	followUps    = []string{"ne", "instead", "also", "that", "it", "among", "only"}
	orders       = []string{"ranking", "ascending", "descending"}
)

func (w word) is(tags ...string) bool {
	return slices.ContainsFunc(w.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
}

// slight reports whether w is a single character, which may be a piece of some longer word.
func (w word) slight() bool { return utf8.RuneCountInString(w.Text) == 1 && hasHan(w.Text) }

// at returns word i, or a stop beyond either end.
func (s sentence) at(i int) word {
	if i < 0 || i >= len(s.words) {
		return word{Span: link.Span{Tags: []string{"stop"}}}
	}
	return s.words[i]
}

// past returns the place of the nearest word to i, in direction +1 or -1, that has none of the tags.
func (s sentence) past(i, direction int, tags ...string) int {
	for i += direction; 0 <= i && i < len(s.words) && s.words[i].is(tags...); {
		i += direction
	}
	return i
}

func (s sentence) all(tags ...string) []word {
	return slices.DeleteFunc(slices.Clone(s.words), func(w word) bool { return !w.is(tags...) })
}

func (s sentence) has(tags ...string) bool {
	return slices.ContainsFunc(s.words, func(w word) bool { return w.is(tags...) })
}

// without returns the text with some of its words blanked.
func (s sentence) without(words []word) string {
	text := []byte(s.text)
	for _, w := range words {
		copy(text[w.Start:], strings.Repeat(" ", w.End-w.Start))
	}
	return string(text)
}

// newSentence lays the reading of a text over it.
func newSentence(text string, reading link.Reading) sentence {
	s := sentence{text: link.Normalize(text), direct: reading.Query, unclear: reading.Unclear}
	if slip := reading.Slip; slip.Typed != "" {
		s.text = strings.Replace(s.text, slip.Typed, slip.Meant, 1)
	}
	at := 0
	gap := func(end int) {
		if text := strings.TrimSpace(s.text[at:end]); text != "" {
			start := at + strings.Index(s.text[at:], text)
			s.words = append(s.words, word{link.Span{Text: text, Start: start, End: start + len(text), Tags: []string{"unknown"}}, text})
		}
	}
	for _, span := range reading.Spans {
		gap(span.Start)
		at, s.words = span.End, append(s.words, word{Span: tagged(span)})
	}
	gap(len(s.text))
	unnamed := func(stretch sentence) bool { return len(stretch.words) > 1 || !stretch.has(names...) } // by any skill
	s.joinListed("beyond", unnamed, "inexpressible", "beyond")
	s.joinListed("refused", unnamed, "inexpressible", "refused")
	s.joinListed("idle", func(stretch sentence) bool { return stretch.has("unknown") && !stretch.has(contents...) }, "unknown")
	s.markQuestions()
	s.joinUnknown()
	for i, w := range s.words {
		if w.is("unknown") && s.binds(i) {
			s.words[i].Tags = []string{"unknown", "binding"}
		} else if s.direct == nil && s.isStray(i) {
			s.words[i].Tags = append(s.words[i].Tags, "stray")
		}
	}
	s.words = slices.DeleteFunc(s.words, func(w word) bool { return w.is("ignore", "of") && !w.is(names...) })
	return s
}

// find returns where part first stands in text, from an offset on and not within a Latin word; or -1.
func find(text, part string, from int) int {
	within := func(i int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i:])
		return unicode.Is(unicode.Latin, before) && unicode.Is(unicode.Latin, after)
	}
	for ; part != "" && from < len(text); from++ {
		if strings.HasPrefix(text[from:], part) && !within(from) && !within(from+len(part)) {
			return from
		}
	}
	return -1
}

func tagged(s link.Span) link.Span {
	entity := slices.ContainsFunc(s.Dimensions, func(d *skill.Dimension) bool { return d.Entity != nil })
	verb := s.Implied != nil && s.Tags == nil && s.Dimensions == nil && s.Metrics == nil
	s.Tags = slices.Clone(s.Tags)
	for tag, has := range map[string]bool{
		"period": s.Period != nil, "metric": s.Metrics != nil, "dimension": s.Dimensions != nil, "entity": entity,
		"value": s.Values != nil, "term": s.Terms != nil, "number": s.Number != "" && s.Period == nil, "verb": verb,
	} {
		if has {
			s.Tags = append(s.Tags, tag)
		}
	}
	return s
}

// join makes one word of those from i to j.
func (s *sentence) join(i, j int, tags ...string) {
	start, end := s.words[i].Start, s.words[j].End
	joined := word{Span: link.Span{Text: s.text[start:end], Start: start, End: end, Tags: tags}}
	for _, w := range s.words[i : j+1] {
		joined.strange += w.strange
	}
	s.words = slices.Replace(s.words, i, j+1, joined)
}

// joinListed makes one word, with the tags, of each stretch that is in a list of words.yaml and whose words pass a test.
func (s *sentence) joinListed(list string, test func(stretch sentence) bool, tags ...string) {
	for _, found := range patterns()[list].FindAllStringIndex(s.text, -1) {
		i := slices.IndexFunc(s.words, func(w word) bool { return w.End > found[0] })
		j := slices.IndexFunc(s.words, func(w word) bool { return w.End >= found[1] })
		if test(sentence{words: s.words[i : j+1]}) {
			s.join(i, j, tags...)
		}
	}
}

// markQuestions takes the negation in 高不高 and 有没有 for the question that it is.
func (s *sentence) markQuestions() {
	for i, w := range s.words {
		before, _ := utf8.DecodeLastRuneInString(s.text[:w.Start])
		if w.is("un", "not") && hasHan(w.Text) && !s.at(i+1).is(names...) && asksWhether(string(before)+s.text[w.Start:]) {
			s.words[i].Tags = []string{"whether"}
		}
	}
}

func asksWhether(text string) bool {
	r := []rune(text)
	return len(r) > 2 && r[0] == r[2] && (r[1] == '不' || r[1] == '没')
}

// joinUnknown grows each unknown phrase over the pieces of it that happen to be function words, as 额 is in 大额.
func (s *sentence) joinUnknown() {
	for i := 0; i < len(s.words); {
		next := s.at(i + 1)
		bridges := utf8.RuneCountInString(next.Text) == 1 && !next.is("stop", "of", "value") && s.at(i+2).is("unknown")
		switch {
		case !s.at(i).is("unknown"):
			i++
		case next.is("unknown"), bridges, next.Text == "up" && !s.at(i+2).is("number", "to", "by", "period", "than", "stop"), // dig up
			s.isPiece(i+1) && (!next.is("show") || s.at(i+2).is("of")):
			s.join(i, i+1, "unknown")
		case s.isPiece(i-1) && !s.at(i-1).is("prep", "from", "origin", "show", "that"):
			s.join(i-1, i, "unknown")
			i--
		default:
			i++
		}
	}
}

// isPiece reports whether word i is a character that does no work where it stands.
func (s sentence) isPiece(i int) bool {
	w := s.at(i)
	works := w.is("of", "stop", "ignore", "speaker", "be", "and", "each", "by", "un", "not", "howmuch", "money", "than", "takes", "ne", "it", "which", "adds") ||
		w.is("number") && w.Text != "一" || w.is(ranks...) && s.at(i+1).is("number") || w.is("unit", "counter") && s.at(i-1).is("each", "by", "which", "number")
	return w.slight() && !works && !w.is(names...) && !w.is("period")
}

// negation returns the place of the word that negates name i or the list that it is in, or -1.
// A negated verb does not reach a name: those who 没买 one thing are not the sales of the others.
func (s sentence) negation(i int) int {
	listed := []string{"value", "term", "dimension", "and", "plus", "tail", "this", "counter"}
	if j := s.past(i, -1, append(listed, "prep", "from", "be")...); s.at(j).is("not", "un") && !s.isAfterthought(j) {
		return j
	}
	if j := s.past(i, +1, listed...); s.at(j).is("except") || s.isAfterthought(j) {
		return j
	}
	return -1
}

// isAfterthought reports whether word i negates what came before it: 抖音的不要.
func (s sentence) isAfterthought(i int) bool {
	return s.at(i).is("not") && !s.at(s.past(i, +1, "prep", "from", "be")).is(names...)
}
