package agent

import (
	"slices"
	"strings"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

const (
	maxCatalogue = 3000 // bytes
	maxLabels    = 10   // a dimension with more is listed without them
	maxNotes     = 400  // characters of one skill's notes
)

// section is one line of the catalogue.
type section struct {
	Title   string
	Entries []string
}

type entry struct {
	title, text string
	rank        int // the lowest are kept
}

// catalogue lists what a query may name. If that is too much, it keeps what the
// question and the earlier turns name, then what resembles the unknown words,
// then the rest of the same skills.
func (q *question) catalogue() (sections []section) {
	entries, size := q.entries(), 0
	byRank := slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int { return a.rank - b.rank })
	for _, e := range byRank {
		if size += len(e.text) + len(", "); size > maxCatalogue {
			e.text = ""
		}
	}
	for _, e := range entries {
		if e.text == "" {
			continue
		}
		if len(sections) == 0 || sections[len(sections)-1].Title != e.title {
			sections = append(sections, section{Title: e.title})
		}
		last := &sections[len(sections)-1]
		last.Entries = append(last.Entries, e.text)
	}
	return sections
}

func (q *question) entries() (entries []*entry) {
	linked, skills := q.linked()
	unknown := q.all("unknown")
	add := func(title string, n *skill.Names, detail string) {
		e := &entry{title, q.label(n.Name) + detail, 4}
		switch {
		case linked[n.Name]:
			e.rank = 0
		case slices.ContainsFunc(unknown, func(w word) bool { return resembles(w.Text, n) }):
			e.rank = 1
		case skills[n.Skill]:
			e.rank = 2
		}
		entries = append(entries, e)
	}
	for _, m := range q.Model.Metrics {
		if !m.Hidden {
			add("Metrics", &m.Names, "")
		}
	}
	for _, d := range q.Model.Dimensions {
		labels := ""
		if values := q.Linker.Values(d); d.Entity == nil && len(values) > 0 && len(values) <= maxLabels {
			labels = "(" + strings.Join(values, ",") + ")"
		}
		add("Dimensions", &d.Names, labels)
	}
	for _, t := range q.Model.Terms {
		if t.Metric == nil {
			add("Terms", &t.Names, "")
		} else {
			add("Terms", &t.Names, " (having "+q.label(t.Metric.Name)+" "+t.Op+" "+t.Value+")")
		}
	}
	for _, s := range q.Model.Skills {
		e := &entry{"Notes", clip(printable(s.Notes), maxNotes), 5}
		if skills[s] {
			e.rank = 3
		}
		entries = append(entries, e)
	}
	return entries
}

// linked returns the names that the question and the earlier turns may mean, and their skills.
func (q *question) linked() (map[string]bool, map[*skill.Skill]bool) {
	linked, skills := map[string]bool{}, map[*skill.Skill]bool{}
	note := func(n *skill.Names) {
		if n != nil {
			linked[n.Name], skills[n.Skill] = true, true
		}
	}
	for _, w := range q.words {
		for _, m := range slices.Concat(w.Metrics, w.Implied[:min(len(w.Implied), maxHints)]) {
			note(&m.Names)
		}
		for _, d := range w.Dimensions {
			note(&d.Names)
		}
		for _, v := range w.Values {
			note(&v.Dimension.Names)
		}
		for _, t := range w.Terms {
			note(&t.Names)
		}
	}
	q.earlier(func(query metric.Query) bool {
		for _, name := range slices.Concat(query.Metrics, query.By) {
			note(q.named(name))
		}
		return false
	})
	return linked, skills
}

// resembles reports whether some name shares an English word, or two characters in a row, with text.
func resembles(text string, n *skill.Names) bool {
	parts := strings.Fields(text)
	if runes := []rune(text); hasHan(text) {
		for i := 1; i < len(runes); i++ {
			parts = append(parts, string(runes[i-1:i+1]))
		}
	}
	return slices.ContainsFunc(n.Words(), func(name string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return len(part) > 3 && strings.Contains(strings.ToLower(name), part) })
	})
}
