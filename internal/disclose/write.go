package disclose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/search"
	"wenshu/internal/table"
)

// What one line may hold.
const (
	maxComment = 120 // characters
	maxNamed   = 12  // columns that a cut table names without describing them
	maxListed  = 12  // values in a complete list
	listCost   = 40  // tokens of a complete list
	maxSample  = 24  // characters of an example value
)

// write prepares the texts of a relation that no question changes.
func (r *relation) write() {
	for _, c := range r.columns {
		if c.private {
			c.values = link.Column{}
		}
		c.terms = search.Of(c.Name).Add(1, c.names...).Add(0.7, c.Comment)
		c.line = c.describe()
	}
	r.full, r.brief = r.inFull(r.columns), r.inBrief(r.columns)
	r.cost, r.briefCost = Tokens(r.full), Tokens(r.brief)
}

// inFull gives each of some columns a line.
func (r *relation) inFull(columns []*column) string {
	if r.query != "" {
		return r.inBrief(columns)
	}
	lines := []string{"TABLE " + r.name + remark(r.about())}
	for _, c := range columns {
		lines = append(lines, c.line)
	}
	if rest := slices.DeleteFunc(slices.Clone(r.columns), func(c *column) bool { return slices.Contains(columns, c) }); len(rest) > 0 {
		var names []string
		for _, c := range rest[:min(len(rest), maxNamed)] {
			names = append(names, quote(c.Name))
		}
		lines = append(lines, fmt.Sprintf("(%d more columns, such as %s: load_skill %s)", len(rest), strings.Join(names, ", "), r.name))
	}
	return strings.Join(append(lines, r.ruleLines()...), "\n") + "\n"
}

// inBrief names some columns on one line, with only what it would be wrong to leave out.
func (r *relation) inBrief(columns []*column) string {
	var names []string
	for _, c := range columns {
		name := quote(c.Name) + c.references()
		if c.meaning != nil {
			name += " [" + strings.Join(c.meaning, "; ") + "]"
		}
		if r.query == "" || c.joins != nil || c.meaning != nil {
			names = append(names, name)
		}
	}
	if more := len(r.columns) - len(columns); more > 0 {
		names = append(names, fmt.Sprintf("%d more columns", more))
	}
	head := "TABLE " + r.name + "(" + strings.Join(names, ", ") + ")" + remark(r.about())
	if r.query != "" {
		head = "WITH " + r.name + " AS (" + r.query + ")" + remark(strings.Join(append([]string{"not stored: copy this clause to use it"}, names...), "; "))
	}
	return strings.Join(append([]string{head}, r.ruleLines()...), "\n") + "\n"
}

func (r *relation) ruleLines() (lines []string) {
	for _, rule := range r.rules {
		lines = append(lines, "! "+rule)
	}
	if r.needs != nil {
		lines = append(lines, "! always leave out rows that lead to a filtered-out row of "+strings.Join(names(r.needs), " or "))
	}
	return lines
}

func (c *column) references() string {
	if c.joins == nil {
		return ""
	}
	if c.roles != nil {
		return " -> " + strings.Join(c.joins, " -> ") + " (as " + strings.Join(c.roles, ", ") + ")"
	}
	return " -> " + strings.Join(c.joins, " -> ")
}

func (c *column) describe() string {
	line := quote(c.Name) + " " + string(c.Type)
	if c.key {
		line += " PK"
	}
	comment := lang.Clip(cmp.Or(c.Comment, strings.Join(c.names, ", ")), maxComment)
	const label = 5 // tokens in which a comment can only name a key
	if (c.key || c.joins != nil) && c.Type == table.Int && Tokens(comment) <= label || slices.Equal(search.Words(comment), search.Words(c.Name)) {
		comment = ""
	}
	var notes []string
	if comment != "" {
		notes = append(notes, comment)
	}
	for _, m := range c.meaning {
		if !says(bare.Replace(strings.ReplaceAll(comment, " ", "")), strings.Fields(bare.Replace(strings.TrimPrefix(m, dateAs)))) {
			notes = append(notes, m)
		}
	}
	if c.Masked {
		notes = append(notes, "masked already")
	}
	if values := c.listValues(comment); values != "" {
		notes = append(notes, values)
	}
	return line + c.references() + remark(strings.Join(notes, "; "))
}

// listValues gives all of a column's values if they are few, or else an example, unless its comment has them.
func (c *column) listValues(comment string) string {
	values := c.values.Values
	if len(values) == 0 || c.joins != nil || slices.ContainsFunc(c.meaning, func(m string) bool { return strings.HasPrefix(m, dateAs) }) {
		return ""
	}
	if c.namesPeople() {
		return ""
	}
	if c.values.Complete && len(values) <= maxListed && c.Type == table.Text {
		if says(comment, values) {
			return ""
		}
		if list := storedList(table.Text, values); Tokens(list) <= listCost && list == lang.OneLine(list) {
			return "in (" + list + ")"
		}
	}
	i := slices.IndexFunc(values, func(v string) bool { return v != "" && v == lang.Clip(v, maxSample) })
	if i < 0 || slices.ContainsFunc(values[:min(len(values), 100)], func(v string) bool { return len(v) > 3 && strings.Contains(comment, v) }) {
		return ""
	}
	return "e.g. " + storedLiteral(c.Type, values[i])
}

// bare leaves a code next to its label, however the two were written.
var bare = strings.NewReplacer("'", "", "=", "", ":", "", "：", "")

const dateAs = "a date as "

func says(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func remark(text string) string {
	if text == "" {
		return ""
	}
	return " -- " + text
}
