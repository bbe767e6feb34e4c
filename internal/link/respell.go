package link

import (
	"slices"
	"unicode/utf8"

	"github.com/mozillazg/go-pinyin"
)

// Slip is a word typed with one wrong character of the right sound, as pinyin input leaves them.
type Slip struct{ Typed, Meant string }

// minRespelt is the length of the shortest business word that is respelt. Two
// characters of one sound are often two real words, as 应收 and 营收 are.
const minRespelt = 3

// respellable returns the words that a slip may be of.
func (v *vocabulary) respellable() [][]rune {
	var words [][]rune
	for word, e := range v.entries {
		if utf8.RuneCountInString(word) >= minRespelt && !latin(word) && (e.metrics != nil || e.dimensions != nil) {
			words = append(words, []rune(word))
		}
	}
	for word, w := range lexicon() {
		if !latin(word) && slices.ContainsFunc(w.tags, func(tag string) bool { return tag == "compare" || tag == "trend" }) {
			words = append(words, []rune(word))
		}
	}
	return words
}

// respellings returns each text that mends one slip, at a character that is part of no longer known word.
func (l *Linker) respellings(text string, way []token) map[string]Slip {
	runes := []rune(text)
	mended := map[string]Slip{}
	for _, t := range way {
		at := utf8.RuneCountInString(text[:t.start])
		if utf8.RuneCountInString(t.text) != 1 || latin(t.text) {
			continue
		}
		for _, word := range l.respellable() {
			for i := range word {
				start, end := at-i, at-i+len(word)
				if start >= 0 && end <= len(runes) && word[i] != runes[at] && slices.Equal(runes[start:at], word[:i]) &&
					slices.Equal(runes[at+1:end], word[i+1:]) && soundAlike(word[i], runes[at]) {
					mended[string(slices.Concat(runes[:start], word, runes[end:]))] = Slip{string(runes[start:end]), string(word)}
				}
			}
		}
	}
	return mended
}

// Homophones reports whether two Chinese words sound alike, tones aside.
func Homophones(a, b string) bool {
	return slices.EqualFunc([]rune(a), []rune(b), func(a, b rune) bool { return a == b || soundAlike(a, b) })
}

func soundAlike(a, b rune) bool {
	toneless := pinyin.Args{Style: pinyin.Normal, Heteronym: true, Fallback: pinyin.Fallback}
	sounds := pinyin.SinglePinyin(a, toneless)
	return slices.ContainsFunc(pinyin.SinglePinyin(b, toneless), func(sound string) bool { return slices.Contains(sounds, sound) })
}
