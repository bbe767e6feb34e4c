package agent

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/period"
)

//go:embed words.yaml
var wordFile []byte

// lists returns the lists of words.yaml, each with its longest words first.
var lists = sync.OnceValue(func() map[string][]string {
	var texts map[string]string
	if err := yaml.Unmarshal(wordFile, &texts); err != nil {
		panic(err) // the file is embedded
	}
	lists := map[string][]string{}
	for name, text := range texts {
		lists[name] = strings.Fields(text)
		slices.SortStableFunc(lists[name], func(a, b string) int { return len(b) - len(a) })
	}
	return lists
})

// patterns returns for each list the expression that finds its words, the English ones whole.
var patterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	for name, list := range lists() {
		var choices []string
		for _, w := range list {
			if !hasHan(w) {
				w = `\b` + w + `\b`
			}
			choices = append(choices, w)
		}
		patterns[name] = regexp.MustCompile(strings.Join(choices, "|"))
	}
	return patterns
})

func hasHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// sameUnit reports whether u is the unit that a function word names, or its fiscal form.
func sameUnit(u period.Unit, w word) bool { return u != "" && u.Step() == w.Unit.Step() }

// negates reports whether a phrase may be a negation. One inside a Chinese word, as in 对不起, is part of that word.
func negates(phrase string) bool {
	if runes := []rune(phrase); len(runes) == 3 && hasHan(phrase) {
		phrase = string(runes[0]) + " " + string(runes[2])
	}
	return patterns()["negative"].MatchString(phrase)
}
