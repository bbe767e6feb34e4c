package narrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/chart"
	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/table"
)

// Listed is how to show rows whose meaning is not known. Its text quotes cells
// and column names, so whoever shows it must treat it as plain text.
type Listed struct {
	Text    string
	Roles   []metric.Role // one for each column
	Formats []Format      // likewise
	Chart   chart.Spec
}

// Listing describes the result of free SQL from its names, types and values alone.
// It guesses no unit and adds nothing up, and what it calls highest is so among these rows.
func Listing(t *table.Table, in lang.Lang) Listed {
	l := lister{writer: &writer{in: in}, t: t, layout: layOut(t)}
	return Listed{capital(l.sentence()), l.roles, l.formats, l.chart(t)}
}

// The most that a sentence holds.
const (
	maxEntries = 5
	maxNames   = 10
	maxFields  = 6
	maxQuoted  = 60 // characters of a cell or a name
)

type lister struct {
	*writer // for its language only
	layout
	t *table.Table
}

func (l lister) sentence() string {
	rows := l.t.Rows
	switch {
	case l.t.Truncated:
		return l.sentences(l.say("there are more than %[1]s rows, and only the first %[1]s are shown", "结果超过 %[1]s 行，仅显示前 %[1]s 行", count(len(rows))),
			l.when(len(rows) > 0, "they begin with %s", "开头是%s", l.entries(maxSpoken)))
	case len(rows) == 0:
		return l.sentences(l.say("no matching records", "没有符合条件的记录"))
	case len(rows) == 1 && blank(rows[0]):
		return l.sentences(l.say("there is no value, which is not the same as zero: no record matches, or those that do hold none", "没有数值（不等于零）：没有符合条件的记录，或这些记录没有填写该项"))
	case len(rows) == 1 && len(rows[0]) == 1:
		return l.sentences(l.single())
	case len(rows) == 1:
		return l.sentences(l.fields(rows[0], l.having(metric.Time, metric.Group, metric.Attribute, metric.Value), maxFields))
	}
	keys, figures := l.labels(), l.having(metric.Value)
	if keys == nil || figures == nil {
		limit := maxEntries
		if len(rows[0]) == 1 && len(rows) <= maxNames {
			limit = maxNames
		}
		return l.sentences(l.say("%s results: %s", "共 %s 条结果：%s", count(len(rows)), l.entries(limit)))
	}
	head := l.say("%s by %s", "按%[2]s列出的%[1]s", l.names(figures[:min(len(figures), maxSpoken)]), l.names(keys))
	if len(rows) <= maxEntries {
		return l.sentences(l.say("%s: %s", "%s：%s", head, l.entries(maxEntries)))
	}
	return l.sentences(l.say("%s: %s rows", "%s：共 %s 行", head, count(len(rows))), l.course(figures[0]), l.highAndLow(figures[0]))
}

func blank(row []any) bool { return !slices.ContainsFunc(row, func(v any) bool { return v != nil }) }

func (l lister) single() string {
	if name := l.t.Columns[0].Name; name == "" || strings.ContainsAny(name, "(?") { // an expression
		return l.say("the result is %s", "结果为%s", l.spaced(l.cell(l.t.Rows[0], 0)))
	}
	return l.field(l.t.Rows[0], 0)
}

// spaced sets Latin text and digits apart from the Chinese before them.
func (l lister) spaced(text string) string {
	if l.in == lang.Zh && !isHan([]rune(text)[0]) {
		return " " + text
	}
	return text
}

func quoted(text string) string { return cmp.Or(lang.Clip(text, maxQuoted), `""`) }

func (l lister) name(column int) string {
	return quoted(strings.ReplaceAll(l.t.Columns[column].Name, "_", " "))
}

func (l lister) names(columns []int) string { return l.list(each(columns, l.name)) }

// cell writes a cell as the table does, and says so if that rounds it.
func (l lister) cell(row []any, column int) string {
	f := l.formats[column]
	text := f.Cell(row[column], l.t.Columns[column].Type, l.in)
	d, isNumber := table.Number(row[column])
	switch {
	case !f.Numeric():
		return quoted(text)
	case !isNumber:
		return l.say("no value", "没有数值")
	case !denoised(d).Equal(d.Round(*f.Places)):
		return l.say("about %s", "约 %s", text)
	}
	return text
}

func (l lister) field(row []any, column int) string {
	return l.say("%s: %s", "%s：%s", l.name(column), l.cell(row, column))
}

func (l lister) fields(row []any, columns []int, limit int) string {
	parts := each(columns[:min(len(columns), limit)], func(c int) string { return l.field(row, c) })
	return l.clauses(append(parts, l.when(len(columns) > limit, "more in the table", "其余见表格"))...)
}

// label names a row by its keys, or by its first column if it has none.
func (l lister) label(row []any) string {
	keys := l.labels()
	if keys == nil {
		return l.cell(row, 0)
	}
	return strings.Join(each(keys[:min(len(keys), maxSpoken)], func(c int) string { return l.cell(row, c) }), " / ")
}

// entry writes a row: its label, then its figures or, with none, its attributes.
func (l lister) entry(row []any) string {
	rest := l.having(metric.Value)
	switch {
	case l.labels() == nil:
		rest = rest[min(1, len(rest)):]
	case len(rest) == 1:
		return l.aside(l.label(row), l.cell(row, rest[0]))
	case rest == nil:
		rest = l.having(metric.Attribute)
	}
	return l.aside(l.label(row), l.fields(row, rest[:min(len(rest), maxSpoken)], maxSpoken))
}

func (l lister) entries(limit int) string {
	rows := l.t.Rows
	text := strings.Join(each(rows[:min(len(rows), limit)], l.entry), l.in.Pick("; ", "、"))
	return text + l.when(len(rows) > limit, "; and others", "等")
}

// course says where a series in time starts and ends.
func (l lister) course(figure int) string {
	keys, rows := l.labels(), l.t.Rows
	if len(keys) > 1 || l.roles[keys[0]] != metric.Time || !inOrder(l.t, keys[0]) {
		return ""
	}
	at := func(row []any) string { return l.aside(l.cell(row, figure), l.label(row)) }
	return l.say("%s from %s to %s", "%s从%s到%s", l.name(figure), l.spaced(at(rows[0])), l.spaced(at(rows[len(rows)-1])))
}

func (l lister) highAndLow(figure int) string {
	highest, lowest := extremes(l.t.Rows, func(row []any) (decimal.Decimal, bool) { return table.Number(row[figure]) })
	switch {
	case len(highest) == len(l.t.Rows):
		return l.say("%s: %s in each", "%s均为 %s", l.name(figure), l.cell(highest[0], figure))
	case highest == nil || &highest[0][0] == &lowest[0][0]:
		return ""
	}
	first := func(rows [][]any) string {
		return l.spaced(l.aside(l.label(rows[0]), l.cell(rows[0], figure), l.when(len(rows) > 1, "tied", "有并列")))
	}
	return l.say("among these, highest %s: %s; lowest: %s", "其中%s最高的是%s，最低的是%s", l.name(figure), first(highest), first(lowest))
}
