package link

import (
	"strings"
	"sync"
	"unicode/utf8"

	"wenshu/internal/skill"
)

// shelf holds the values of large dimensions that begin alike. Indexing every value
// would take a process longer than its answer, so a shelf is indexed when a question first reaches it.
type shelf struct {
	runs  []run
	once  sync.Once
	words map[string][]Value
}

type run struct {
	dimension *skill.Dimension
	values    []string
}

// shelfKey is how many bytes the values on a shelf share: one Chinese character, or three letters.
const shelfKey = 3

// shelvable reports whether normalising a value can change only the case of its first bytes.
func shelvable(value string) bool {
	if r, _ := utf8.DecodeRuneInString(value); '\u4e00' <= r && r <= '\u9fff' {
		return true
	}
	return len(value) > shelfKey && !strings.ContainsFunc(value[:shelfKey+1], func(r rune) bool { return r <= ' ' || r > '~' })
}

// shelve adds the values of a large dimension. It is quick if they are sorted.
func (v *vocabulary) shelve(d *skill.Dimension, stored []string) {
	v.longest = max(v.longest, maxWord)
	for len(stored) > 0 {
		first, n := stored[0], 1
		if shelvable(first) {
			for n < len(stored) && strings.HasPrefix(stored[n], first[:shelfKey]) && shelvable(stored[n]) {
				n++
			}
			key := strings.ToLower(first[:shelfKey])
			if v.shelves[key] == nil {
				v.shelves[key] = &shelf{}
			}
			v.shelves[key].runs = append(v.shelves[key].runs, run{d, stored[:n]})
		} else {
			v.addValue(Normalize(first), Value{d, first})
		}
		stored = stored[n:]
	}
}

func (s *shelf) find(word string) []Value {
	s.once.Do(func() {
		s.words = map[string][]Value{}
		for _, run := range s.runs {
			for _, value := range run.values {
				word := Normalize(value)
				s.words[word] = append(s.words[word], Value{run.dimension, value})
			}
		}
	})
	return s.words[word]
}
