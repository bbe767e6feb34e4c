package link

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

const maxSuggestions = 3

// Suggest returns questions near one that was not understood, each of which is
// read directly and compiles: with a typo mended, with only the parts that were
// understood, and then the skills' own samples.
func (l *Linker) Suggest(question string, reading Reading, now time.Time) []string {
	in := lang.Of(question)
	candidates := slices.Concat(l.mended(Normalize(question), reading.Unknown), l.recomposed(reading.Spans, in))
	for _, sameLanguage := range []bool{true, false} {
		for _, s := range l.model.Skills {
			for _, q := range s.Questions {
				if (lang.Of(q.Text) == in) == sameLanguage {
					candidates = append(candidates, q.Text)
				}
			}
		}
	}
	for _, m := range l.model.Metrics[:min(len(l.model.Metrics), 2*maxSuggestions)] {
		candidates = append(candidates, m.Label.In(in))
	}
	var working []string
	for _, text := range candidates {
		if q := l.Read(text, now, nil).Query; q != nil {
			if _, err := metric.Compile(l.model, l.calendar, now, *q); err == nil {
				working = add(working, text)
			}
		}
		if len(working) == maxSuggestions {
			break
		}
	}
	return working
}

// mended returns text with its one unknown word, or a stretch around it,
// replaced by a name that differs in one character.
func (l *Linker) mended(text string, unknown []string) []string {
	if len(unknown) != 1 {
		return nil
	}
	runes := []rune(text)
	before, _, _ := strings.Cut(text, unknown[0])
	from := utf8.RuneCountInString(before)
	to := from + utf8.RuneCountInString(unknown[0])
	names := slices.Concat(slices.Collect(maps.Keys(l.words.entries)), those(slices.Collect(maps.Keys(lexicon())), func(word string) bool {
		return slices.Contains(lexicon()[word].tags, "compare")
	}))
	for _, d := range l.model.Dimensions {
		if values := l.Values(d); len(values) <= maxSmall {
			names = append(names, values...)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(a, b) + 2*(len(b)-len(a)) }) // the longest first
	var mended []string
	for _, name := range names {
		n := utf8.RuneCountInString(name)
		if latin(unknown[0]) && n > 3 && levenshtein.ComputeDistance(unknown[0], name) == 1 {
			mended = append(mended, strings.Replace(text, unknown[0], name, 1))
		}
		for start := max(0, to-n); !latin(unknown[0]) && n > 1 && start <= from && start+n <= len(runes); start++ {
			if levenshtein.ComputeDistance(string(runes[start:start+n]), name) == 1 {
				mended = append(mended, string(runes[:start])+name+string(runes[start+n:]))
			}
		}
	}
	return mended[:min(len(mended), 10)]
}

// recomposed returns plain questions made of the spans that were understood.
func (l *Linker) recomposed(spans []Span, in lang.Lang) []string {
	var when, by string
	var values []string
	var metrics, implied []*skill.Metric
	for _, s := range spans {
		switch {
		case s.Period != nil && when == "":
			when = s.Text
		case s.Metrics != nil:
			metrics = append(metrics, s.Metrics...)
		case s.Values != nil:
			values = append(values, s.Values[0].Value)
		case s.Dimensions != nil && by == "" && s.Implied == nil:
			by = s.Dimensions[0].Label.In(in)
		}
		implied = append(implied, s.Implied...)
	}
	metrics = append(metrics, implied...)
	var questions []string
	for _, m := range metrics[:min(len(metrics), maxSuggestions)] {
		name := m.Label.In(in)
		ask := func(scope, grouping string) {
			if scope != "" && in == lang.En {
				scope = "for " + scope
			}
			english := strings.Join(strings.Fields(name+" "+scope+" "+grouping+" "+when), " ")
			questions = append(questions, in.Pick(english, when+scope+grouping+name))
		}
		scope := strings.Join(values, in.Pick(" ", ""))
		if by != "" {
			ask(scope, in.Pick("by ", "各")+by)
		}
		ask(scope, "")
		if len(values) > 1 {
			list := strings.Join(values, in.Pick(" and ", "和"))
			ask(list, in.Pick("separately", "各自的"))
			ask(list, in.Pick("combined", "合计"))
		}
	}
	return questions
}
