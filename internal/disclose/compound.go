package disclose

import (
	"math"
	"strings"

	"wenshu/internal/search"
)

// compounds is the long words of a schema's names, each with its terms. One may be
// several run together, as names are where the database folds their case.
type compounds map[string]search.Terms

const (
	minCompound    = 7   // letters
	minPart        = 4   // letters
	compoundWeight = 0.7 // of one that holds a word of the question, if no other does
)

func (k compounds) learn(name string) {
	for _, word := range search.Words(name) {
		if len(word) >= minCompound && k[word] == nil && !strings.ContainsFunc(word, search.IsHan) {
			k[word] = search.Of(word)
		}
	}
}

// expand returns the terms of a text, and of the compounds that hold its words.
func (k compounds) expand(text string) search.Terms {
	terms := search.Of(text)
	for _, word := range search.Words(text) {
		if word = strings.TrimSuffix(word, "s"); len(word) < minPart || strings.ContainsFunc(word, search.IsHan) || len(search.Of(word)) == 0 {
			continue
		}
		var holders []search.Terms
		for compound, own := range k {
			if len(compound) > len(word)+1 && strings.Contains(compound, word) {
				holders = append(holders, own)
			}
		}
		for _, own := range holders {
			terms.Merge(compoundWeight/math.Sqrt(float64(len(holders))), own)
		}
	}
	return terms
}
