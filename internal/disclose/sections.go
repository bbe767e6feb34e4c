package disclose

import (
	"cmp"
	"slices"
	"strings"

	"wenshu/internal/lang"
	"wenshu/internal/search"
	"wenshu/internal/skill"
)

// writeNotes adds the notes of the skills whose tables are shown, the best tables' first.
func (s *selection) writeNotes() {
	var skills []*skill.Skill
	for _, m := range slices.Concat(s.named, s.implied) {
		if s.hasAll(m.reads) {
			skills = appendNew(skills, m.Skill)
		}
	}
	for _, r := range s.ranked {
		for _, t := range r.topics {
			if t.skill != nil && s.full[r] || t.skill != nil && s.has(r) && slices.Index(s.ranked, r) < leadingTables {
				skills = appendNew(skills, t.skill)
			}
		}
	}
	for _, t := range s.topics { // a skill with no tables may be about any
		if t.skill != nil && t.relations == nil && t.skill.Notes != "" {
			skills = appendNew(skills, t.skill)
		}
	}
	for _, own := range skills {
		lines := noteLines(own)
		if s.write(notes, lines...) {
			continue
		}
		var documents []search.Terms
		for _, line := range lines {
			documents = append(documents, search.Of(line))
		}
		for _, i := range search.Best(search.New(documents).Scores(s.terms), 0) {
			s.write(notes, lines[i])
		}
	}
}

// noteLines cuts a skill's notes into items and paragraphs, so that none is shown in part.
func noteLines(s *skill.Skill) (lines []string) {
	open := false
	for line := range strings.Lines(s.Notes) {
		text := strings.TrimSpace(line)
		switch {
		case text == "":
		case open && !strings.ContainsAny(line[:1], "-*#|0123456789"):
			lines[len(lines)-1] += "\n" + text
		default:
			lines = append(lines, text)
		}
		open = text != ""
	}
	return lines
}

// writeImplied adds the metrics that a verb or a unit may mean, those that the question most resembles first.
func (s *selection) writeImplied() {
	scores, implied := s.definitionIndex.Scores(s.terms), []*definition{}
	for _, m := range s.implied {
		scores[slices.Index(s.definitions, m.definition)] += valueScore
		implied = appendNew(implied, m.definition)
	}
	score := func(d *definition) float64 { return scores[slices.Index(s.definitions, d)] }
	slices.SortStableFunc(implied, func(a, b *definition) int { return cmp.Compare(score(b), score(a)) })
	for i, d := range implied[:min(len(implied), maxImplied)] {
		if i == 0 || !s.needsQuery(d) {
			s.define(d, "")
		}
	}
	for _, m := range s.named {
		if m.kind == plain && (m.Description != "" || strings.ContainsAny(m.sql, " ")) {
			s.define(m.definition, m.said)
		}
	}
}

// needsQuery reports whether d would bring in a defined table, which is long, and misleads if it is not meant.
func (s *selection) needsQuery(d *definition) bool {
	return slices.ContainsFunc(d.reads, func(r *relation) bool { return r.query != "" && !s.has(r) })
}

// writeResembling adds the definitions that fit the question best, of those with a whole word of it in a name.
func (s *selection) writeResembling() {
	written := 0
	for place, i := range search.Best(s.definitionIndex.Scores(s.terms), 0.5) {
		d := s.definitions[i]
		if d.kind != plain && !s.defined[d] && written < maxResembling && (place == 0 || !s.needsQuery(d)) && search.Of(d.Words()...).Meets(s.terms) {
			s.define(d, "")
			written++
		}
	}
}

// writeDefaults adds the main metrics of the tables that the question is about: their skill's
// default and each one's first. They say which rows count, and what an amount is.
func (s *selection) writeDefaults() {
	for _, own := range s.model.Skills {
		if m := own.DefaultMetric; m != nil && s.byName[m.Name] != nil && slices.ContainsFunc(s.byName[m.Name].reads, func(r *relation) bool { return s.relevant[r] && s.has(r) }) {
			s.define(s.byName[m.Name], "")
		}
	}
	seen := map[*relation]bool{}
	for _, d := range s.definitions {
		if home := d.reads[0]; d.kind == figure && d.parts == nil && !seen[home] && home.roles[0].Skill == d.Skill {
			if seen[home] = true; s.relevant[home] && s.hasAll(d.reads) {
				s.define(d, "")
			}
		}
	}
}

func (s *selection) writeExamples(question string) {
	best := search.Best(s.exampleIndex.Scores(search.Of(question)), 0.6)
	for _, i := range best[:min(len(best), maxExamples)] {
		if e := s.examples[i]; e.source == s.source && slices.ContainsFunc(e.reads, s.has) && s.show(e.reads...) {
			s.write(examples, e.text)
		}
	}
}

// writeValues returns the matched values of the tables shown, and states the surest.
func (s *selection) writeValues() (found []Value) {
	slices.SortStableFunc(s.matches, func(a, b match) int { return cmp.Compare(b.weight, a.weight) })
	type saying struct {
		said   string
		column *column
	}
	var order []saying
	stored := map[saying][]string{}
	for _, m := range s.matches {
		if key := (saying{m.said, m.column}); s.has(m.column.of) {
			order, stored[key] = appendNew(order, key), appendNew(stored[key], m.stored)
			found = appendNew(found, Value{m.said, m.column.of.table.String(), m.column.Name, m.stored})
		}
	}
	for _, key := range order[:min(len(order), maxValues)] {
		list := storedList(key.column.Type, stored[key])
		line := key.column.sql() + " = " + list
		if len(stored[key]) > 1 {
			line = key.column.sql() + " in (" + list + ")"
		}
		if fold(stored[key][0]) != fold(key.said) {
			line = key.said + ": " + line
		}
		s.write(values, lang.OneLine(line))
	}
	return found
}
