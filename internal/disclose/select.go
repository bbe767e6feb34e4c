package disclose

import (
	"cmp"
	"slices"
	"strings"

	"wenshu/internal/search"
	"wenshu/internal/skill"
)

// How a budget is spent.
var (
	leadingTables = 4    // that are shown in full before anything less sure
	weakest       = 0.25 // the share of the best table's score below which a table is not shown
	maxResembling = 3    // definitions that the question only resembles
	maxExamples   = 2
	maxValues     = 8
)

// selection is the choice of one excerpt.
type selection struct {
	*Library
	*page
	named, implied []mention
	matches        []match
	earlier        []*relation
	ranked         []*relation
}

// mention is a definition with the question's words for it.
type mention struct {
	*definition
	said string
}

// Select returns what to tell a model about the data, in no more than budget tokens as [Tokens] counts them.
func (l *Library) Select(n Need, budget int) Excerpt {
	s := l.read(n, budget)
	stable := s.showWhole(budget)

	for _, m := range s.named {
		if m.kind == plain {
			s.show(m.reads...)
		} else {
			s.define(m.definition, m.said)
		}
	}
	s.show(s.earlier...)
	sure := slices.Clone(s.order)
	leading := s.ranked[:min(len(s.ranked), leadingTables)]
	for _, r := range leading {
		s.show(r)
	}
	s.within(budget/5, s.writeNotes)
	s.within(budget/5, s.writeImplied)
	s.within(budget/4, func() { s.writeExamples(n.Text) })
	s.within(s.left-budget/5, func() { s.expandAll(slices.Concat(sure, leading, s.order)) })
	s.within(budget/8, s.writeResembling)
	s.within(s.left-budget/25, func() {
		for _, r := range s.ranked {
			s.show(r)
		}
	})
	found := s.writeValues()
	s.expandAll(s.order)
	s.writeNotes()
	s.writeDefaults()

	e := Excerpt{Source: s.source, Stable: stable, Specific: s.String(), Values: found}
	for _, r := range s.order {
		if r.query == "" {
			e.Tables = append(e.Tables, r.table.String())
		}
	}
	return e
}

// read finds what a question points to, and starts a page on the source that it is most likely about.
func (l *Library) read(n Need, budget int) *selection {
	s := &selection{Library: l, page: newPage(budget, ""), earlier: l.readEarlier(n.Earlier)}
	s.widest, s.terms = budget/3, search.Of(n.Text).Merge(earlierWeight, search.Of(n.Earlier...))
	mentions := func(list *[]mention, said string, names ...string) {
		for _, name := range names {
			if d := l.byName[name]; d != nil {
				*list = append(*list, mention{d, said})
			}
		}
	}
	for _, span := range n.Spans {
		for _, m := range span.Metrics {
			mentions(&s.named, span.Text, m.Name)
		}
		for _, t := range span.Terms {
			mentions(&s.named, span.Text, t.Name)
		}
		for _, d := range span.Dimensions {
			mentions(&s.named, span.Text, d.Name)
		}
		for _, m := range span.Implied {
			mentions(&s.implied, span.Text, m.Name)
		}
		for i, v := range span.Values {
			if i == 0 {
				mentions(&s.named, "", v.Dimension.Name)
			}
			s.addLinked(span.Text, v.Dimension, v.Value)
		}
	}
	s.matches = append(s.matches, l.values.find(n.Text)...)

	scores := l.rank(s.terms, s.matches)
	for _, i := range search.Best(scores, weakest) {
		s.ranked = append(s.ranked, l.relations[i])
	}
	if s.ranked == nil && len(l.model.Skills) < 2 { // no word is in common, as across languages, and no outline would help
		s.ranked = slices.Clone(l.relations)
		slices.SortStableFunc(s.ranked, func(a, b *relation) int { return len(b.joined) - len(a.joined) })
	}
	var likely []*relation
	for _, m := range s.named {
		if m.kind == figure {
			likely = append(likely, m.reads...)
		}
	}
	if likely = slices.Concat(likely, s.ranked, l.relations); len(likely) > 0 {
		s.source = likely[0].source
	} else if l.sources != nil {
		s.source = l.sources[0]
	}
	for _, m := range slices.Concat(s.named, s.implied) {
		for _, d := range append([]*definition{m.definition}, m.parts...) {
			for _, c := range d.columns {
				s.wanted[c] = true
			}
		}
	}
	for _, m := range s.matches {
		s.wanted[m.column] = true
	}
	return s
}

// addLinked adds a value that the linker found, which may have been said by a label, a group or an alias.
func (s *selection) addLinked(said string, d *skill.Dimension, value string) {
	for _, e := range d.Exprs {
		c := s.columnOf(e)
		if c == nil || c.private && d.Codes == nil {
			continue
		}
		for _, stored := range d.Stored(value) {
			if !privateValue(stored) && (len(d.Exprs) == 1 || !c.values.Complete || slices.Contains(c.values.Values, stored)) {
				s.matches = append(s.matches, match{said, stored, c, 1 / float64(len(d.Exprs))})
			}
		}
	}
}

// showWhole returns every table in full, if that leaves room for what a question may need besides.
func (s *selection) showWhole(budget int) string {
	room := budget / 4
	if len(s.definitions)+len(s.examples) == 0 {
		room = budget / 20
	}
	cost := 0
	for _, r := range s.relations {
		if r.query == "" {
			cost += r.cost
		}
	}
	if len(s.sources) > 1 || cost > budget-room {
		return ""
	}
	var whole strings.Builder
	for _, r := range s.relations {
		if r.query == "" {
			whole.WriteString(r.full)
			s.order, s.tables[r], s.full[r] = append(s.order, r), "", true
		}
	}
	s.left -= cost
	return whole.String()
}

func (s *selection) expandAll(list []*relation) {
	for _, r := range list {
		s.expand(r)
	}
}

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
	scores := s.definitionIndex.Scores(s.terms)
	score := func(m mention) float64 { return scores[slices.Index(s.definitions, m.definition)] }
	slices.SortStableFunc(s.implied, func(a, b mention) int { return cmp.Compare(score(b), score(a)) })
	for _, m := range s.implied {
		s.define(m.definition, "")
	}
	for _, m := range s.named {
		if m.kind == plain && (m.Description != "" || strings.ContainsAny(m.sql, " ")) {
			s.define(m.definition, m.said)
		}
	}
}

func (s *selection) writeResembling() {
	written := 0
	for _, i := range search.Best(s.definitionIndex.Scores(s.terms), 0.5) {
		if d := s.definitions[i]; d.kind != plain && !s.defined[d] && written < maxResembling {
			s.define(d, "")
			written++
		}
	}
}

// writeDefaults adds the first metric of each table shown in full that has none yet, since it says which rows count.
func (s *selection) writeDefaults() {
	covered := map[*relation]bool{}
	for d := range s.defined {
		if d.kind == figure && d.parts == nil {
			covered[d.reads[0]] = true
		}
	}
	for _, d := range s.definitions {
		if d.kind == figure && d.parts == nil && s.full[d.reads[0]] && !covered[d.reads[0]] && s.hasAll(d.reads) {
			covered[d.reads[0]] = true
			s.define(d, "")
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
		s.write(values, oneLine(line))
	}
	return found
}
