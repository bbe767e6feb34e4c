package narrate

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
)

// sentence returns the answer, in the first shape that fits the result.
func (w *writer) sentence() string {
	q, shape := w.Query, w.breakdown
	switch {
	case len(w.Table.Rows) == 0:
		shape = w.nothing
	case len(w.keys()) == 0:
		shape = w.single
	case q.Per != nil:
		shape = w.rankedWithin
	case q.Limit > 0:
		shape = w.ranked
	case q.Having != nil || w.Metrics == nil:
		shape = w.listing
	case q.By == nil && q.Order == nil && len(w.Table.Rows) > 1:
		shape = w.trend
	}
	parts := shape()
	if w.Table.Truncated {
		parts = append(parts, w.say("only the first %s rows are shown", "结果不完整，仅显示前 %s 行", count(len(w.Table.Rows))))
	}
	return w.sentences(parts...)
}

func count(n int) string { return digits(decimal.NewFromInt(int64(n)), 0) }

func (w *writer) subject() string { return w.list(each(w.Metrics, w.metricName)) }

// counted says how many rows there are; of a truncated table, only that there are more.
func (w *writer) counted() string {
	n := len(w.Table.Rows)
	if w.Table.Truncated {
		return w.say("more than %s", "超过 %s 个", count(n))
	}
	return w.say("%s", "共 %s 个", count(n))
}

// nothing says that no row matched, which is not a figure of zero, and when there is data.
func (w *writer) nothing() []string {
	_, inData := w.covered(w.Range)
	subject, finding := w.subject(), w.say("no matching records", "没有符合条件的记录")
	switch q := w.Query; {
	case w.Metrics == nil:
		subject = w.noun(w.keys(), 0)
	case w.timed() && !inData:
	case q.Offset > 0:
		subject, finding = w.byKeys(), w.say("nothing is ranked number %d", "没有第 %d 名", q.Offset+1)
	case q.Having != nil:
		subject, finding = w.passing(0), w.say("none", "没有")
	}
	parts := []string{w.say("%s: %s", "%s：%s", w.about(subject), finding), ""}
	if !w.Data.End.IsZero() {
		parts[1] = w.say("the data covers %s", "现有数据的日期为 %s", w.dates(w.data()))
	}
	return parts
}

// single: 2026年2月华东销售额 94.68 万元，同比增长 24.13%。
func (w *writer) single() []string {
	row := w.Table.Rows[0]
	figures := strings.Join(w.everything(row), w.in.Pick("; ", "；"))
	if len(w.Metrics) == 1 {
		return []string{w.say("%s: %s", "%s %s", w.about(w.subject()), figures)}
	}
	return []string{joined([]string{w.about(""), figures}, w.in.Pick(": ", "："))}
}

func (w *writer) byKeys() string {
	return w.say("%s by %s", "各%[2]s的%[1]s", w.subject(), w.list(each(w.keys(), w.name)))
}

// breakdown gives the number of groups, their total, and the highest and lowest.
func (w *writer) breakdown() []string {
	rows, head := w.Table.Rows, w.about(w.byKeys())
	if len(rows) == 1 && !w.Table.Truncated {
		return []string{w.say("%s: only %s", "%s：只有%s", head, w.entry(rows[0]))}
	}
	size := w.say("%s groups", "%s", w.counted())
	if len(w.keys()) > 1 {
		size = strings.Replace(size, "个", "组", 1)
	}
	return []string{w.say("%s: %s", "%s：%s", head, w.clauses(size, w.totals())), w.highAndLow()}
}

// highAndLow names the extremes. A truncated table shows only the one that it is sorted by.
func (w *writer) highAndLow() string {
	highest, lowest := w.extremes()
	lead := w.lead()
	if w.Table.Truncated {
		switch {
		case lead != w.Sorted():
			return ""
		case w.ascending():
			highest = nil
		default:
			lowest = nil
		}
	} else if len(highest) > 0 && &highest[0][0] == &lowest[0][0] {
		if len(highest) > 1 && len(highest) == len(w.Table.Rows) {
			return w.say("%s: %s in each", "%s均为 %s", w.name(lead), w.figure(highest[0], lead.Metric, lead.Role))
		}
		lowest = nil
	}
	return joined([]string{w.extreme(highest, w.say("highest", "最高"), true), w.extreme(lowest, w.say("lowest", "最低"), highest == nil)}, w.in.Pick("; ", "，"))
}

// extreme names the first of rows, which tie. If introduced, it says which figure is meant, where that is in doubt.
func (w *writer) extreme(rows [][]any, word string, introduce bool) string {
	if rows == nil {
		return ""
	}
	if lead := w.lead(); introduce && (len(w.Metrics) > 1 || lead.Role != metric.Value) {
		word = w.say("%s %s", "%[2]s%[1]s", word, w.name(lead))
	}
	if len(rows) > 1 {
		return w.say("joint %s: %s, among others", "%s的是%s等，有并列", word, w.entry(rows[0]))
	}
	return w.say("%s: %s", "%s的是%s", word, w.entry(rows[0]))
}

// trend gives the first and last buckets, the total and the peak.
func (w *writer) trend() []string {
	rows, lead := w.Table.Rows, w.lead()
	at := func(row []any) string {
		return w.aside(w.figure(row, lead.Metric, lead.Role), append([]string{w.label(row)}, w.remarks(row)...)...)
	}
	head, first, last := w.about(w.byKeys()), rows[0], rows[len(rows)-1]
	name := ""
	if len(w.Metrics) > 1 || lead.Role != metric.Value {
		name = w.name(lead) + w.in.Pick(" ", "")
	}
	if w.Table.Truncated {
		return []string{w.say("%s: %sstarting at %s", "%s：%s起初为 %s", head, name, at(first))}
	}
	parts := []string{w.say("%s: %sfrom %s to %s", "%s：%s从 %s到 %s", head, name, at(first), at(last))}
	if w.Compared && last[w.column(lead.Metric, metric.Value)] != nil {
		parts = append(parts, w.say("%s: %s", "%s%s", w.label(last), w.growth(last, lead.Metric)))
	}
	if lead.Role == metric.RunningTotal {
		return parts
	}
	highest, _ := w.extremes()
	if len(highest) == len(rows) {
		highest = nil
	}
	return append(parts, joined([]string{w.extreme(highest, w.say("peak", "最高"), false), w.totals()}, w.in.Pick("; ", "，")))
}

func (w *writer) ascending() bool { return w.Query.Order != nil && w.Query.Order.Ascending }

// places names the n rows that a rank kept: 销售额最高的 5 个门店.
func (w *writer) places(n int) string {
	noun, figure := w.noun(w.among(w.Query.Per, false), n), w.name(w.lead())
	end, from := w.say("highest", "最高"), w.say("from the top", "")
	if w.ascending() {
		end, from = w.say("lowest", "最低"), w.say("from the bottom", "倒数")
	}
	switch skipped := w.Query.Offset; {
	case skipped > 0 && n == 1:
		return w.say("the %s ranked number %d %s by %s", "%[4]s排名%[3]s第 %[2]d 的%[1]s", noun, skipped+1, from, figure)
	case skipped > 0:
		return w.say("the %s ranked %d to %d %s by %s", "%[5]s排名%[4]s第 %[2]d 至 %[3]d 的%[1]s", noun, skipped+1, skipped+n, from, figure)
	case n == 1:
		return w.say("the %s with the %s %s", "%[3]s%[2]s的%[1]s", noun, end, figure)
	}
	return w.say("the %d %s with the %s %s", "%[4]s%[3]s的 %[1]d 个%[2]s", n, noun, end, figure)
}

func (w *writer) rankRemarks() []string {
	remarks := []string{w.thresholds()}
	if w.Tied {
		remarks = append(remarks, w.say("tied with others not shown", "另有并列未列出"))
	}
	return remarks
}

// ranked lists the top, the bottom or the Nth.
func (w *writer) ranked() []string {
	return []string{w.say("%s: %s", "%s是%s", w.about(w.places(len(w.Table.Rows)), w.rankRemarks()...), w.entries(w.Table.Rows))}
}

// rankedWithin lists the first row of each group.
func (w *writer) rankedWithin() []string {
	groups := w.among(w.Query.Per, true)
	firsts := slices.CompactFunc(slices.Clone(w.Table.Rows), func(a, b []any) bool { return w.key(a, groups) == w.key(b, groups) })
	head := w.about(w.say("%s in each %s", "各%[2]s%[1]s", w.places(w.Query.Limit), w.list(each(groups, w.name))), w.rankRemarks()...)
	if w.Query.Limit == 1 {
		return []string{w.say("%s: %s", "%s：%s", head, w.entries(firsts))}
	}
	return []string{w.say("%s: see the table", "%s见下表", head), w.say("first in their groups: %s", "各组排在首位的是%s", w.entries(firsts))}
}

// key identifies a row by some of its columns.
func (w *writer) key(row []any, columns []metric.Column) string {
	return strings.Join(each(columns, func(c metric.Column) string { return w.cell(row, slices.Index(w.Columns, c)) }), "\x00")
}

// passing names n rows that passed the thresholds, if there are any.
func (w *writer) passing(n int) string {
	if w.Query.Having == nil {
		return w.noun(w.keys(), n)
	}
	return w.say("%s with %s", "%[2]s的%[1]s", w.noun(w.keys(), n), w.thresholds())
}

// listing counts and names the values of a dimension, or the rows that passed a threshold.
func (w *writer) listing() []string {
	rows := w.Table.Rows
	head := w.about(w.passing(len(rows)))
	if len(rows) == 1 && !w.Table.Truncated {
		return []string{w.say("%s: %s", "%s：%s", head, w.entries(rows))}
	}
	return []string{w.say("%s, %s in all: %s", "%s%s：%s", head, w.counted(), w.entries(rows))}
}
