package link

import (
	"embed"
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
	for _, name := range []string{"words/zh.yaml", "words/en.yaml"} {
		var lists map[string]string
		data, _ := wordFiles.ReadFile(name)
		if err := yaml.Unmarshal(data, &lists); err != nil {
			panic(err) // the files are embedded
		}
		for key, list := range lists {
			tag, unit, _ := strings.Cut(key, ".")
			for word := range strings.FieldsSeq(list) {
				word = Normalize(strings.ReplaceAll(word, "_", " "))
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

// Normalize folds width, case, apostrophes and runs of space. Questions and words are compared in this form.
func Normalize(text string) string {
	text = strings.ToLower(norm.NFKC.String(text))
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "’", "'")
}
