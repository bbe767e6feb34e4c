package disclose

import (
	"slices"
	"strings"

	"wenshu/internal/search"
	"wenshu/internal/skill"
)

// read finds what a question points to, and starts a page on the source that it is most likely about.
func (l *Library) read(n Need, budget int) *selection {
	s := &selection{Library: l, page: newPage(budget, ""), earlier: l.readEarlier(n.Earlier), chinese: strings.ContainsFunc(n.Text, search.IsHan)}
	s.widest, s.terms = budget/3, l.compounds.expand(n.Text).Merge(earlierWeight, search.Of(n.Earlier...))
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
	unnamed := fold(n.Text) // a value within the name of a definition is not meant
	for _, m := range s.named {
		if m.said != "" {
			unnamed = strings.ReplaceAll(unnamed, m.said, " ")
		}
	}
	for _, m := range l.values.find(n.Text) {
		if strings.Contains(unnamed, m.said) || !slices.ContainsFunc(s.named, func(d mention) bool { return d.said != m.said && strings.Contains(d.said, m.said) }) {
			s.matches = append(s.matches, m)
		}
	}

	own, scores := l.rank(s.terms, s.matches, slices.Concat(s.named, s.implied))
	s.scores = scores
	for _, i := range search.Best(scores, weakest) {
		if r := l.relations[i]; r.query == "" || !l.explains(r) { // else it comes with its definitions
			s.ranked = append(s.ranked, r)
		}
	}
	s.relevant = map[*relation]bool{}
	for _, i := range search.Best(own, detailed) {
		s.relevant[l.relations[i]] = true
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
