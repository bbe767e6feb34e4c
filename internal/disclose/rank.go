package disclose

import (
	"maps"
	"slices"
	"strings"

	"wenshu/internal/search"
	"wenshu/internal/skill"
)

// topic is tables that belong together: a skill's, or else those that joins connect.
// A question is nearly always about one, so a word that fits any of its tables speaks for all.
type topic struct {
	skill     *skill.Skill // nil if it is none's
	relations []*relation
}

func (l *Library) addTopics() {
	for _, s := range l.model.Skills {
		t := &topic{skill: s}
		for _, own := range l.model.Tables {
			if r := l.byModel[own]; r != nil && own.Skill == s {
				t.relations, r.topics = appendNew(t.relations, r), appendNew(r.topics, t)
			}
		}
		l.topics = append(l.topics, t)
	}
	for _, r := range l.relations {
		if r.topics != nil {
			continue
		}
		t := &topic{relations: []*relation{r}}
		r.topics = []*topic{t}
		for i := 0; i < len(t.relations); i++ {
			for _, next := range t.relations[i].joined {
				if next.topics == nil {
					t.relations, next.topics = append(t.relations, next), r.topics
				}
			}
		}
		l.topics = append(l.topics, t)
	}
}

// The weights of the evidence for a table. docs/disclosure.md says how they were chosen.
const (
	nameWeight       = 3.0 // of a word of its name, against 1 for one of a column's
	descriptionShare = 3.0 // of the score of its skill's description, against 1 for that of its whole topic
	neighbourShare   = 0.3 // of its best neighbour's score
	valueScore       = 5.0 // of a value that one column holds, or of a definition that the linker found
	earlierWeight    = 0.4 // of a word of an earlier turn
)

func (l *Library) index() {
	var relations, topics, descriptions, definitions, examples []search.Terms
	for _, r := range l.relations {
		terms := search.Terms{}.Add(nameWeight, r.table.Name).Add(nameWeight/2, r.table.Comment)
		l.compounds.learn(r.table.Name)
		for _, c := range r.columns {
			l.compounds.learn(c.Name)
			terms.Merge(1, c.terms).Add(0.5, c.meaning...)
		}
		relations = append(relations, terms.Merge(1, r.words))
	}
	for _, t := range l.topics {
		terms := search.Terms{}
		if t.skill != nil {
			terms.Add(1, t.skill.Name, t.skill.Description)
		}
		descriptions = append(descriptions, maps.Clone(terms))
		for _, r := range t.relations {
			terms.Merge(1, relations[r.id])
		}
		topics = append(topics, terms)
	}
	for _, d := range l.definitions {
		definitions = append(definitions, d.terms)
	}
	for _, e := range l.examples {
		examples = append(examples, search.Of(e.question))
	}
	l.relationIndex, l.topicIndex, l.descriptionIndex = search.New(relations), search.New(topics), search.New(descriptions)
	l.definitionIndex, l.exampleIndex = search.New(definitions), search.New(examples)
}

// rank scores each relation by its own words, values and definitions alone, and then with its topic's and its neighbours'.
func (l *Library) rank(terms search.Terms, matches []match, mentions []mention) (own, scores []float64) {
	own, topics := l.relationIndex.Scores(terms), l.topicIndex.Scores(terms)
	type evidence struct {
		of   any
		said string
	}
	counted := map[evidence]bool{}
	count := func(score *float64, of any, m match) {
		if e := (evidence{of, m.said}); !counted[e] {
			counted[e], *score = true, *score+valueScore*m.weight
		}
	}
	for _, m := range matches {
		count(&own[m.column.of.id], m.column.of, m)
		for _, t := range m.column.of.topics {
			count(&topics[slices.Index(l.topics, t)], t, m)
		}
	}
	for _, m := range mentions {
		if home := m.reads[0]; !counted[evidence{home, m.said}] {
			counted[evidence{home, m.said}], own[home.id] = true, own[home.id]+valueScore
		}
	}
	scores = make([]float64, len(own))
	described := l.descriptionIndex.Scores(terms)
	for i, t := range l.topics {
		for _, r := range t.relations {
			scores[r.id] = max(scores[r.id], topics[i]+descriptionShare*described[i])
		}
	}
	for _, r := range l.relations {
		near := 0.0
		for _, other := range r.joined {
			near = max(near, own[other.id])
		}
		if scores[r.id] += own[r.id] + neighbourShare*near; scores[r.id] > 0 {
			scores[r.id] += float64(min(len(r.joined), 5)) / 100 // among equals, a hub
		}
	}
	return own, scores
}

// readEarlier returns the relations that the latest earlier SQL names.
func (l *Library) readEarlier(earlier []string) (read []*relation) {
	for _, text := range slices.Backward(earlier) {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" \t\r\n(),;", r) })
		if len(words) == 0 || words[0] != "select" && words[0] != "with" {
			continue
		}
		var named []string
		for i, word := range words[1:] {
			if words[i] == "from" || words[i] == "join" {
				named = append(named, strings.Trim(word[strings.LastIndex(word, ".")+1:], "\"`"))
			}
		}
		for _, r := range l.relations {
			if slices.Contains(named, strings.ToLower(r.table.Name)) {
				read = append(read, r)
			}
		}
		break
	}
	return read
}
