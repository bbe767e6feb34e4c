package disclose

import (
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/lang"
	"wenshu/internal/skill"
	"wenshu/internal/sql/check"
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
		shown := &example{question: e.Question, text: "Q: " + lang.OneLine(e.Question) + "\nSQL: " + sql, source: s.Name}
		for _, t := range e.Tables {
			if r := l.stored(s.Name, t); r != nil {
				shown.reads = appendNew(shown.reads, r)
			}
		}
		if e.Restricted && (privateValue(e.Question) || privateValue(sql) || !l.knowsValues(sql) || slices.ContainsFunc(e.Tests, shown.picksByNumber)) {
			continue
		}
		for _, owner := range l.model.Skills {
			if slices.ContainsFunc(owner.Examples, func(own skill.Example) bool { return own.Query == e.Query }) {
				shown.of = owner
			}
		}
		l.examples = append(l.examples, shown)
	}
}

// picksByNumber reports whether a test finds rows by a number that is no labelled code.
// That may be the id of a hidden row, which the question then names.
func (e *example) picksByNumber(t check.Test) bool {
	if t.Op != "in" || !t.Stored || !t.Values[0].Type.Numeric() {
		return false
	}
	return !slices.ContainsFunc(e.reads, func(r *relation) bool {
		return slices.ContainsFunc(t.Columns, func(tested check.Column) bool {
			c := r.column(tested.Name)
			return strings.EqualFold(r.table.Name, tested.Table) && c != nil && c.meaning != nil
		})
	})
}

var sqlText = regexp.MustCompile(`'(?:[^']|'')*'`)

// calendarText matches dates, the constants that date functions take, and punctuation.
var calendarText = regexp.MustCompile(`(?i)^((19|20)\d\d([-/]?\d\d){0,2}([ T][\d:.]+)?|` +
	`[\d -]*(second|minute|hour|day|week|month|quarter|year)s?|(yyyy|mm|dd|hh24|mi|ss|[年月日]|[^\pL\pN])*)$`)

// knowsValues reports whether each name that a query spells out is a code, or a value of the user's own rows.
func (l *Library) knowsValues(sql string) bool {
	for _, quoted := range sqlText.FindAllString(sql, -1) {
		text := strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")
		known := calendarText.MatchString(text) ||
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
