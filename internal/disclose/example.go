package disclose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"wenshu/internal/skill"
)

// example is a verified example as it is shown.
type example struct {
	question, text string
	source         string
	reads          []*relation
	of             *skill.Skill
}

func (l *Library) addExamples(s Source) {
	for _, e := range s.Examples {
		sql := oneLineSQL(e.SQL)
		if e.Limited && !l.knowsValues(sql) {
			continue
		}
		shown := &example{question: e.Question, text: "Q: " + oneLine(e.Question) + "\nSQL: " + sql, source: s.Name}
		for _, t := range e.Tables {
			if r := l.stored(s.Name, t); r != nil {
				shown.reads = appendNew(shown.reads, r)
			}
		}
		for _, owner := range l.model.Skills {
			if slices.ContainsFunc(owner.Examples, func(own skill.Example) bool { return own.Query == e.Query }) {
				shown.of = owner
			}
		}
		l.examples = append(l.examples, shown)
	}
}

var sqlText = regexp.MustCompile(`'(?:[^']|'')*'`)

// calendarText matches the constants that date functions take.
var calendarText = regexp.MustCompile(`(?i)^[\d -]*((second|minute|hour|day|week|month|quarter|year)s?|(yyyy|mm|dd|hh24|mi|ss|\W)+)$`)

// knowsValues reports whether each name that a query spells out is a code, or a value of the user's own rows.
func (l *Library) knowsValues(sql string) bool {
	for _, quoted := range sqlText.FindAllString(sql, -1) {
		text := strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")
		known := !strings.ContainsFunc(text, unicode.IsLetter) || calendarText.MatchString(text) ||
			slices.ContainsFunc(l.values.beginning(fold(text)), func(v storedValue) bool { return v.stored == text }) ||
			slices.ContainsFunc(l.model.Dimensions, func(d *skill.Dimension) bool {
				return slices.ContainsFunc(d.Codes, func(c skill.Code) bool { return c.Stored == text })
			})
		if !known {
			return false
		}
	}
	return true
}
