package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// loneCharacter is the weight of one Chinese character, against 1 for a pair.
// Most words are pairs, but 店 must still find 门店.
const loneCharacter = 0.25

// Chinese characters that say nothing of a subject: ever, or unless they are part of a word.
const (
	particles = "的了吗呢哪么"
	vague     = "是有在和与及或个每各多少些最中不为其所这那什出"
)

// Terms is a text as weighted terms.
type Terms map[string]float64

// Of returns the terms of some texts.
func Of(texts ...string) Terms { return Terms{}.Add(1, texts...) }

// Add counts the terms of texts with a weight, and returns t. Chinese gives each
// pair of characters and each character, so no dictionary is needed. Other
// words are split as identifiers are, lower-cased and stemmed.
func (t Terms) Add(weight float64, texts ...string) Terms {
	for _, text := range texts {
		for _, word := range Words(text) {
			if runes := []rune(word); IsHan(runes[0]) {
				for i := range runes {
					if strings.ContainsRune(particles, runes[i]) {
						continue
					}
					if !strings.ContainsRune(vague, runes[i]) {
						t[string(runes[i])] += weight * loneCharacter
					}
					if i > 0 && !strings.ContainsRune(particles, runes[i-1]) {
						t[string(runes[i-1:i+1])] += weight
					}
				}
			} else if !english.IsStopWord(word) {
				t[english.Stem(word, true)] += weight
			}
		}
	}
	return t
}

// Merge adds other terms with a weight, and returns t.
func (t Terms) Merge(weight float64, other Terms) Terms {
	for term, count := range other {
		t[term] += weight * count
	}
	return t
}

// Meets reports whether t and other have a term in common that is more than one character.
func (t Terms) Meets(other Terms) bool {
	for term := range t {
		if other[term] > 0 && utf8.RuneCountInString(term) > 1 {
			return true
		}
	}
	return false
}

// Words cuts a text into lower-case words, numbers and runs of Chinese. An
// identifier is cut at _ and where its case changes: HTTPStatus_v2 is http, status, v, 2.
func Words(text string) []string {
	var words []string
	runes, start := []rune(norm.NFKC.String(text)), 0
	for i := 1; i <= len(runes); i++ {
		if i < len(runes) && continues(runes, i) {
			continue
		}
		if classOf(runes[start]) != other {
			words = append(words, strings.ToLower(string(runes[start:i])))
		}
		start = i
	}
	return words
}

// Spaced returns the [Words] of a name with a space between them, for a pattern to match.
func Spaced(name string) string { return strings.Join(Words(name), " ") }

func continues(runes []rune, i int) bool {
	if classOf(runes[i]) != classOf(runes[i-1]) {
		return false
	}
	if !unicode.IsUpper(runes[i]) {
		return true
	}
	// A capital after a capital starts a word if two small letters follow: IDs is one word.
	return unicode.IsUpper(runes[i-1]) && (i+2 >= len(runes) || !unicode.IsLower(runes[i+1]) || !unicode.IsLower(runes[i+2]))
}

type class int

const (
	other class = iota
	han
	letter
	digit
)

func classOf(r rune) class {
	switch {
	case IsHan(r):
		return han
	case unicode.IsLetter(r):
		return letter
	case unicode.IsDigit(r):
		return digit
	}
	return other
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }
