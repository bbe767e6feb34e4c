package period

import "strings"

// A rule makes a head symbol from a pattern: elements separated by spaces, each
// a choice a|b, optional if it ends in ?. A capitalised choice is a symbol; any
// other is literal text, with _ for a space.
//
// The action gets the meanings of the pattern's symbols, in order, and returns
// the head's, or nil if the rule does not apply. A rule without an action
// defines words that mean nothing by themselves; actions do not get those.
type rule struct {
	head, pattern string
	action        action
}

type (
	action func(r *reader, a args) *node
	args   [4]*node
)

// A grammar holds rules by the token or symbol that they begin with.
type grammar map[string][]production

// A production is a rule with its first choice made.
type production struct {
	*rule
	first choice
	rest  []element
}

type element struct {
	choices  []choice
	optional bool
}

// A choice is a symbol or a run of literal tokens.
type choice struct {
	symbol string
	words  []string
}

func literalChoice(text string) choice {
	var c choice
	for _, t := range tokenize(text) {
		c.words = append(c.words, t.text)
	}
	return c
}

func compile(rules []rule) grammar {
	g := grammar{}
	for i := range rules {
		var elements []element
		for field := range strings.FieldsSeq(rules[i].pattern) {
			var e element
			field, e.optional = strings.CutSuffix(field, "?")
			for text := range strings.SplitSeq(field, "|") {
				if 'A' <= text[0] && text[0] <= 'Z' {
					e.choices = append(e.choices, choice{symbol: text})
				} else {
					e.choices = append(e.choices, literalChoice(strings.ReplaceAll(text, "_", " ")))
				}
			}
			elements = append(elements, e)
		}
		for at, e := range elements {
			for _, c := range e.choices {
				g.add(production{&rules[i], c, elements[at+1:]})
			}
			if !e.optional {
				break
			}
		}
	}
	return g
}

func (g grammar) add(p production) {
	key := p.first.symbol
	if key == "" {
		key = p.first.words[0]
	}
	g[key] = append(g[key], p)
}

// An item is a symbol found from some token up to the token end.
type item struct {
	symbol string
	end    int
	node   *node
}

// A chart holds every symbol in a text, by its first token.
type chart struct {
	reader *reader
	text   string
	tokens []token
	items  [][]item
	start  int // the token being worked on
}

// parse fills a chart from the last token to the first, so that whatever a rule
// needs after its first element is already there. No rule repeats without
// narrowing its period, which bounds the work per token.
func (r *reader) parse(text string) *chart {
	c := &chart{reader: r, text: text, tokens: tokenize(text)}
	c.items = make([][]item, len(c.tokens)+1)
	rules := phraseGrammar()
	for c.start = len(c.tokens) - 1; c.start >= 0; c.start-- {
		t := c.tokens[c.start]
		for _, kind := range t.kinds {
			c.items[c.start] = append(c.items[c.start], item{kind, c.start + 1, &node{text: t.text, n: t.n}})
		}
		for _, g := range [...]grammar{rules, r.names} {
			for _, p := range g[t.text] {
				if p.first.symbol == "" && c.spells(c.start, p.first.words) {
					c.match(p.rule, p.rest, c.start+len(p.first.words), args{})
				}
			}
		}
		for i := 0; i < len(c.items[c.start]); i++ { // grows as rules match
			it := c.items[c.start][i]
			for _, p := range rules[it.symbol] {
				c.match(p.rule, p.rest, it.end, args{it.node})
			}
		}
	}
	return c
}

// spells reports whether words begin at a token. A space breaks a Chinese word.
func (c *chart) spells(at int, words []string) bool {
	for i, word := range words {
		if at+i >= len(c.tokens) || c.tokens[at+i].text != word {
			return false
		}
		if i > 0 && c.tokens[at+i-1].end < c.tokens[at+i].start && hasHan(word) && hasHan(words[i-1]) {
			return false
		}
	}
	return true
}

// match applies ru in every way that the rest of its pattern fits from token at.
func (c *chart) match(ru *rule, rest []element, at int, a args) {
	if len(rest) == 0 {
		c.apply(ru, at, a)
		return
	}
	if rest[0].optional {
		c.match(ru, rest[1:], at, a)
	}
	for _, ch := range rest[0].choices {
		if ch.symbol == "" {
			if c.spells(at, ch.words) {
				c.match(ru, rest[1:], at+len(ch.words), a)
			}
			continue
		}
		for _, it := range c.items[at] {
			if it.symbol == ch.symbol {
				c.match(ru, rest[1:], it.end, a.with(it.node))
			}
		}
	}
}

func (a args) with(n *node) args {
	i := 0
	for a[i] != nil {
		i++
	}
	a[i] = n
	return a
}

func (c *chart) apply(ru *rule, end int, a args) {
	it := item{symbol: ru.head, end: end}
	if ru.action != nil {
		made := ru.action(c.reader, a)
		if made == nil {
			return
		}
		it.node = made
		if text := c.text[c.tokens[c.start].start:c.tokens[end-1].end]; made.text != text {
			it.node = made.with(func(n *node) { n.text = text })
		}
	}
	c.items[c.start] = append(c.items[c.start], it)
}
