package disclose

import (
	"fmt"
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// Load returns all that fits a budget about the skill, table or definition of a name.
func (l *Library) Load(name string, budget int) (string, error) {
	name = strings.TrimSpace(strings.NewReplacer(`"`, "", "`", "").Replace(name))
	skills := slices.DeleteFunc(slices.Clone(l.topics), func(t *topic) bool { return t.skill == nil })
	topics := catalog.Match(skills, name, func(t *topic) string { return t.skill.Name })
	tables := catalog.Match(l.relations, name, func(r *relation) string { return r.table.String() })
	if tables == nil {
		tables = catalog.Match(l.relations, name, func(r *relation) string { return r.table.Name })
	}
	if r := l.byModel[l.model.Table(name)]; tables == nil && r != nil {
		tables = []*relation{r}
	}
	var own []*definition
	switch {
	case topics != nil:
		tables = appendNew(tables, topics[0].relations...)
		own = slices.DeleteFunc(slices.Clone(l.definitions), func(d *definition) bool { return d.Skill != topics[0].skill })
	case tables != nil:
		own = slices.DeleteFunc(slices.Clone(l.definitions), func(d *definition) bool { return d.parts != nil || d.reads[0] != tables[0] })
	case l.byName[name] != nil:
		own, tables = []*definition{l.byName[name]}, l.byName[name].reads
	default:
		var known []string
		for _, t := range skills {
			known = append(known, t.skill.Name)
		}
		return "", fault.New(fault.UnknownTable, "there is no skill or table named %.60q", "没有名为 %.60q 的技能或表", name).Suggest(name, append(known, names(l.relations)...))
	}
	return l.load(topics, tables, own, budget), nil
}

func (l *Library) load(topics []*topic, tables []*relation, own []*definition, budget int) string {
	p := newPage(budget, "")
	if len(tables) > 0 {
		p.source = tables[0].source
	} else if len(own) > 0 {
		p.source = own[0].reads[0].source
	}
	p.within(budget-budget/10, func() {
		for _, t := range topics {
			p.within(budget/4, func() {
				for _, line := range noteLines(t.skill) {
					p.write(notes, line)
				}
			})
		}
		p.widest = p.left
		for _, r := range tables {
			p.show(r)
		}
	})
	missing := ""
	if left := slices.DeleteFunc(slices.Clone(tables), p.has); len(left) > 0 {
		missing = list("More tables, to load by name: ", names(left), ", ", p.left)
		p.left -= Tokens(missing)
	}
	define := func() {
		for _, d := range own {
			if d.kind != plain || len(own) == 1 {
				p.define(d, "")
			}
		}
	}
	if topics != nil {
		p.within(p.left/2, define)
	}
	for _, r := range tables {
		p.widest = p.left + Tokens(p.tables[r])
		p.expand(r)
	}
	define()
	for _, e := range l.examples {
		if topics != nil && e.of == topics[0].skill && p.hasAll(e.reads) {
			p.write(examples, e.text)
		}
	}
	return p.String() + missing
}

// Outline returns what can be loaded: a line for each skill, and the names of the tables that are in none.
func (l *Library) Outline(budget int) string {
	var loose []*relation
	for _, t := range l.topics {
		if t.skill == nil {
			loose = append(loose, t.relations...)
		}
	}
	tables := func(budget int) string { return list("Tables: ", names(loose), ", ", budget) }
	room := budget - Tokens(tables(budget/4))
	var text string
	for _, characters := range []int{200, 80, 40, 20, 10, 0} { // shorten every description before dropping any skill
		var lines []string
		for _, s := range l.model.Skills {
			if lines = append(lines, s.Name); characters > 0 && s.Description != "" {
				lines[len(lines)-1] += ": " + lang.Clip(s.Description, characters)
			}
		}
		if text = list("Skills:\n", lines, "\n", room); Tokens("Skills:\n"+strings.Join(lines, "\n")+"\n") <= room {
			break
		}
	}
	return text + tables(budget-Tokens(text))
}

func names(relations []*relation) (list []string) {
	for _, r := range relations {
		list = append(list, lang.OneLine(r.table.String()))
	}
	return list
}

// list joins as many items as fit a budget, and says how many do not.
func list(heading string, items []string, separator string, budget int) string {
	if whole := heading + strings.Join(items, separator) + "\n"; len(items) > 0 && Tokens(whole) <= budget {
		return whole
	}
	rest := func(n int) string { return fmt.Sprintf("and %d more\n", len(items)-n) }
	text, left := heading, budget-Tokens(heading)-Tokens(rest(0))
	for i, item := range items {
		if left -= Tokens(item + separator); left >= 0 {
			text += item + separator
		} else if i > 0 {
			return text + rest(i)
		} else {
			break
		}
	}
	return ""
}
