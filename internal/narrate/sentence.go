package narrate

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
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

// subject names the metrics, or in a listing, what is listed.
func (w *writer) subject() string {
	if w.Metrics == nil {
		return w.noun(w.keys(), 0)
	}
	return w.list(each(w.Metrics, w.metricName))
}

// counted says how many rows there are; of a truncated table, only that there are more.
func (w *writer) counted() string {
	if w.Table.Truncated {
		return w.say("more than %s", "超过 %s", count(len(w.Table.Rows)))
	}
	return w.say("%s", "共 %s", count(len(w.Table.Rows)))
}

// nothing says that no row matched, which is not a figure of zero, and when there is data.
func (w *writer) nothing() []string {
	q, inData := w.Query, !w.timed() || w.hasData(w.Range)
	finding := w.say("%s: no matching records", "%s：没有符合条件的记录", w.about(w.subject()))
	switch {
	case inData && q.Offset > 0:
		finding = w.say("%s: nothing is ranked number %d", "%s：没有第 %d 名", w.about(w.byKeys(), w.thresholds()), q.Offset+1)
	case inData && q.Having != nil:
		finding = w.about(w.say("no %s", "没有%s", w.passing(0)))
	}
	if w.Data.End.IsZero() {
		return []string{finding, w.when(!inData, "there is no data after %s yet", "%s 之后还没有数据", iso(dayBefore(w.DataEnd)))}
	}
	return []string{finding, w.say("the data covers %s", "现有数据的范围是 %s", w.dates(w.Data))}
}

// single: 2026年2月华东销售额 94.68 万元，同比增长 24.13%。
func (w *writer) single() []string {
	figures := strings.Join(w.everything(w.Table.Rows[0]), w.in.Pick("; ", "；"))
	if len(w.Metrics) == 1 {
		return []string{w.valued(w.about(w.subject())+w.in.Pick(":", ""), figures)}
	}
	return []string{joined([]string{w.about(""), figures}, w.in.Pick(": ", "："))}
}

func (w *writer) byKeys() string {
	return w.say("%s by %s", "%[2]s的%[1]s", w.subject(), w.every(w.keys()))
}

// every names groupings, to follow "by" or "each" in English: 每月各大区.
func (w *writer) every(keys []metric.Column) string {
	if w.in == lang.En {
		return w.list(each(keys, w.name))
	}
	return strings.Join(each(keys, func(c metric.Column) string {
		if c.Role == metric.Time {
			return "每" + metric.UnitName(w.Grain).Zh
		}
		return "各" + w.name(c)
	}), "")
}

// breakdown gives the number of groups, their total, and the highest and lowest.
func (w *writer) breakdown() []string {
	rows, head := w.Table.Rows, w.about(w.byKeys())
	if len(rows) == 1 && !w.Table.Truncated {
		return []string{w.say("%s: only %s", "%s：只有%s", head, w.entry(rows[0]))}
	}
	size := w.say("%s %s", "%s 个%s", w.counted(), w.noun(w.keys(), 0))
	if len(w.keys()) > 1 || slices.ContainsFunc(rows, func(row []any) bool { return row[0] == nil }) {
		size = w.say("%s groups", "%s 组", w.counted())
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

// extreme names the first of rows, which tie. With introduce, it says which figure is meant, where that is in doubt.
func (w *writer) extreme(rows [][]any, word string, introduce bool) string {
	if rows == nil {
		return ""
	}
	if lead := w.lead(); introduce && (len(w.Metrics) > 1 || lead.Role != metric.Value) {
		word = w.say("%s %s", "%[2]s%[1]s", word, w.name(lead))
	}
	return w.say("%s: %s", "%s的是%s", word, w.entry(rows[0], w.when(len(rows) > 1, "tied", "有并列")))
}

// trend gives the first and last buckets that have a figure, the total and the peak.
func (w *writer) trend() []string {
	lead, spoken := w.lead(), w.Metrics[:min(len(w.Metrics), maxSpoken)]
	courses := each(spoken, func(m *skill.Metric) string { return w.course(metric.Column{Role: lead.Role, Metric: m}) })
	if lead.Role != metric.RunningTotal {
		courses = append(courses, w.totals())
	}
	parts := []string{w.say("%s: %s", "%s：%s", w.about(w.byKeys()), joined(courses, w.in.Pick("; ", "，")))}
	if w.Table.Truncated {
		return parts
	}
	if last := w.Table.Rows[len(w.Table.Rows)-1]; w.Compared && last[w.column(lead.Metric, metric.Value)] != nil {
		which := w.label(last) + w.when(len(w.Metrics) > 1, ", %s", "%s", w.metricName(lead.Metric))
		parts = append(parts, w.say("%s: %s", "%s%s", which, w.growth(last, lead.Metric, metric.Growth)))
	}
	if highest, _ := w.extremes(); lead.Role != metric.RunningTotal && len(highest) < len(w.Table.Rows) {
		parts = append(parts, w.extreme(highest, w.say("highest", "最高"), true))
	}
	return parts
}

// course says where a figure starts and ends. The end of a truncated trend is not known.
func (w *writer) course(c metric.Column) string {
	column := slices.Index(w.Columns, c)
	rows := slices.DeleteFunc(slices.Clone(w.Table.Rows), func(row []any) bool { return row[column] == nil })
	at := func(row []any) string {
		return w.aside(w.figure(row, c.Metric, c.Role), append([]string{w.label(row)}, w.remarks(row)...)...)
	}
	name := w.when(len(w.Metrics) > 1 || c.Role != metric.Value, "%s ", "%s", w.name(c))
	switch {
	case len(rows) == 0:
		return name + w.figure(w.Table.Rows[0], c.Metric, c.Role)
	case len(rows) == 1 || w.Table.Truncated:
		return name + w.say("starting at %s", "起初为 %s", at(rows[0]))
	}
	return name + w.say("from %s to %s", "从 %s到 %s", at(rows[0]), at(rows[len(rows)-1]))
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
	head := w.about(w.say("%s in each %s", "%[2]s%[1]s", w.places(w.Query.Limit), w.every(groups)), w.rankRemarks()...)
	if w.Query.Limit == 1 {
		return []string{w.say("%s: %s", "%s：%s", head, w.entries(firsts))}
	}
	return []string{w.say("%s: see the table", "%s见表格", head), w.say("listed first in their groups: %s", "各组列在最前的是%s", w.entries(firsts))}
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
	return []string{w.say("%s, %s in all: %s", "%s%s 个：%s", head, w.counted(), w.entries(rows))}
}
