package link

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"wenshu/internal/period"
)

//go:embed words/*.yaml
var wordFiles embed.FS

// functionWord is what the language says of a word.
type functionWord struct {
	tags []string
	unit period.Unit // or, for a number or an ordinal, its digits
}

// lexicon returns the function words of both languages, which people mix.
var lexicon = sync.OnceValue(func() map[string]functionWord {
	words := map[string]functionWord{}
	for _, name := range []string{"zh", "en"} {
		for key, list := range wordLists(name) {
			tag, unit, _ := strings.Cut(key, ".")
			for _, word := range list {
				w := words[word]
				if w.tags = append(w.tags, tag); unit != "" {
					w.unit = period.Unit(unit)
				}
				words[word] = w
			}
		}
	}
	return words
})

var traits = sync.OnceValue(func() map[string][]string { return wordLists("traits") })

// hasTrait reports whether a word is on one of the lists in traits.yaml.
func hasTrait(word, trait string) bool { return slices.Contains(traits()[trait], word) }

// showsTrait reports whether any part of a name is.
func showsTrait(name, trait string) bool {
	return slices.ContainsFunc(traits()[trait], func(part string) bool { return strings.Contains(name, part) })
}

func wordLists(name string) map[string][]string {
	var file map[string]string
	data, _ := wordFiles.ReadFile("words/" + name + ".yaml")
	if err := yaml.Unmarshal(data, &file); err != nil {
		panic(err) // the files are embedded
	}
	lists := map[string][]string{}
	for key, list := range file {
		for word := range strings.FieldsSeq(list) {
			lists[key] = append(lists[key], Normalize(strings.ReplaceAll(word, "_", " ")))
		}
	}
	return lists
}

// Normalize folds width, case, apostrophes and runs of space. Questions and words are compared in this form.
func Normalize(text string) string {
	text = strings.ToLower(norm.NFKC.String(text))
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "’", "'")
}
