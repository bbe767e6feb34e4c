package disclose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wenshu/internal/lang"
	"wenshu/internal/search"
)

const (
	// MaxValue is the most characters in a value that a question can be matched with.
	MaxValue = 60
	// maxIndexed is the most values of one column that are kept. A larger one is a dimension's, and the linker finds those.
	maxIndexed = 10_000
	// maxAlike is the most values that a part of a name may stand for.
	maxAlike = 3
	// partWeight is what a part of a value counts for, against 1 for all of it.
	partWeight = 0.4
)

// valueIndex is stored values in the order of their keys, so that those with one beginning lie together.
type valueIndex []storedValue

type storedValue struct {
	key, stored string
	column      *column
}

// match is a stored value that a question says.
type match struct {
	said, stored string
	column       *column
	weight       float64 // how much it tells of the table: less if many hold it, or only a part was said
}

func fold(text string) string { return strings.ToLower(lang.OneLine(norm.NFKC.String(text))) }

func indexValues(relations []*relation) (x valueIndex) {
	for _, r := range relations {
		for _, c := range r.columns {
			for _, v := range c.values.Values {
				if key := fold(v); utf8.RuneCountInString(key) <= MaxValue && strings.ContainsFunc(key, unicode.IsLetter) && !strings.ContainsFunc(v, unicode.IsControl) {
					x = append(x, storedValue{key, v, c})
				}
			}
		}
	}
	slices.SortFunc(x, func(a, b storedValue) int {
		return cmp.Or(strings.Compare(a.key, b.key), a.column.of.id-b.column.of.id)
	})
	return x
}

// beginning returns the values whose keys begin with prefix.
func (x valueIndex) beginning(prefix string) valueIndex {
	at := func(key string) int {
		i, _ := slices.BinarySearchFunc(x, key, func(v storedValue, key string) int { return strings.Compare(v.key, key) })
		return i
	}
	return x[at(prefix):at(prefix+"\xff")]
}

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !search.IsHan(r)
}

// find returns the values that a question says, in whole or by their first half. None lies within a longer one of its column's table.
func (x valueIndex) find(question string) (found []match) {
	text := []rune(fold(question))
	covered := map[*relation]int{}
	for start := range text {
		if start > 0 && inWord(text[start-1]) && inWord(text[start]) {
			continue
		}
		var ends []int
		for end, near := start+1, x; end <= len(text); end++ {
			if near = near.beginning(string(text[start:end])); len(near) == 0 {
				break
			}
			rest := text[end:]
			if len(rest) > 0 && rest[0] == 's' && end-start > 2 { // a plural
				rest = rest[1:]
			}
			if len(rest) == 0 || !inWord(rest[0]) || !inWord(text[end-1]) {
				ends = append(ends, end)
			}
		}
		for _, end := range slices.Backward(ends) {
			matches := slices.DeleteFunc(x.meant(string(text[start:end]), text[end:], question), func(m match) bool { return covered[m.column.of] >= end })
			for _, m := range matches {
				covered[m.column.of] = end
			}
			found = append(found, matches...)
		}
	}
	return found
}

// shortened reports whether a question skips to the last character of the rest of a value, as Chinese does to shorten a name.
func shortened(rest string, after []rune) bool {
	return len(after) > 0 && search.IsHan(after[0]) && strings.HasSuffix(rest, string(after[0])) && !strings.HasPrefix(rest, string(after[0]))
}

// meant returns the values that some words of a question stand for.
func (x valueIndex) meant(said string, after []rune, question string) []match {
	length := utf8.RuneCountInString(said)
	if length < 2 || said != strings.TrimSpace(said) {
		return nil
	}
	common := len(said) < 3 || len(search.Of(said)) == 0 // such as "in" or "the": only a code in capitals is meant
	var whole, begun []match
	for _, v := range x.beginning(said) {
		switch {
		case common && (v.stored == said || !strings.Contains(question, v.stored) || strings.ToUpper(v.stored) != v.stored):
		case v.key == said:
			whole = append(whole, match{said, v.stored, v.column, 1})
		case shortened(v.key[len(said):], after):
			begun = append(begun, match{said + string(after[0]), v.stored, v.column, partWeight})
		case len(said) > 3 && 2*length >= utf8.RuneCountInString(v.key) && !inWord([]rune(v.key)[length]):
			begun = append(begun, match{said, v.stored, v.column, partWeight})
		}
	}
	distinct := len(slices.CompactFunc(slices.Clone(begun), func(a, b match) bool { return a.stored == b.stored }))
	if distinct > maxAlike {
		begun = nil
	}
	begun = slices.DeleteFunc(begun, func(m match) bool {
		return slices.ContainsFunc(whole, func(w match) bool { return w.column.of == m.column.of && w.said == m.said })
	})
	all := slices.Concat(whole, begun)
	for i := range all {
		all[i].weight /= 1 + float64(len(all)-1)/4
	}
	return all
}
