package link

import (
	"regexp"
	"slices"
	"strings"
)

// word is a token in a phrase, with the tag that the pattern took it as.
type word struct {
	*token
	as string
}

// phrase is a run of tokens that a pattern matched.
type phrase []word

// all returns the tokens taken as any of the tags.
func (p phrase) all(tags ...string) []*token {
	var tokens []*token
	for _, w := range p {
		if slices.Contains(tags, w.as) {
			tokens = append(tokens, w.token)
		}
	}
	return tokens
}

// first returns the first token taken as any of the tags, or nil.
func (p phrase) first(tags ...string) *token {
	if i := slices.IndexFunc(p, func(w word) bool { return slices.Contains(tags, w.as) }); i >= 0 {
		return p[i].token
	}
	return nil
}

func (p phrase) has(tags ...string) bool { return p.first(tags...) != nil }

// pattern extends a phrase over the tokens after it, and calls found for each way it can.
type pattern func(tokens []token, sofar phrase, found func(phrase))

var patternPart = regexp.MustCompile(`[a-z|]+|[()?*]`)

// compile reads a pattern: a sequence of elements, each a choice of tags (a|b)
// or a sequence in parentheses, and each optionally followed by ? or *.
func compile(source string) pattern {
	p, _ := sequence(patternPart.FindAllString(source, -1))
	return p
}

func sequence(parts []string) (pattern, []string) {
	if len(parts) == 0 || parts[0] == ")" {
		return func(_ []token, sofar phrase, found func(phrase)) { found(sofar) }, parts
	}
	head, parts := choice(strings.Split(parts[0], "|")), parts
	if parts[0] == "(" {
		head, parts = sequence(parts[1:])
	}
	if parts = parts[1:]; len(parts) > 0 && (parts[0] == "?" || parts[0] == "*") {
		head, parts = repeat(head, parts[0] == "*"), parts[1:]
	}
	tail, parts := sequence(parts)
	return func(tokens []token, sofar phrase, found func(phrase)) {
		head(tokens, sofar, func(p phrase) { tail(tokens, p, found) })
	}, parts
}

func choice(tags []string) pattern {
	return func(tokens []token, sofar phrase, found func(phrase)) {
		if len(sofar) == len(tokens) {
			return
		}
		t := &tokens[len(sofar)]
		if i := slices.IndexFunc(tags, func(tag string) bool { return slices.Contains(t.tags, tag) }); i >= 0 {
			found(append(slices.Clip(sofar), word{t, tags[i]}))
		}
	}
}

func repeat(p pattern, many bool) pattern {
	var again pattern
	again = func(tokens []token, sofar phrase, found func(phrase)) {
		p(tokens, sofar, func(longer phrase) {
			if many {
				again(tokens, longer, found)
			} else {
				found(longer)
			}
		})
		found(sofar)
	}
	return again
}
