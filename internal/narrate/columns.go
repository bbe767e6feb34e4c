package narrate

import (
	"slices"
	"strings"
	"time"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

// comparison holds the words for one way to compare.
type comparison struct {
	growth lang.Text // titles the growth
	prior  lang.Text // names the other period
	versus lang.Text // goes with "up" or "down"
}

func both(en, zh string) lang.Text { return lang.Text{En: en, Zh: zh} }

var (
	yearly      = comparison{both("YoY growth", "同比"), both("a year earlier", "上年同期"), both("year on year", "同比")}
	quarterly   = comparison{both("QoQ growth", "季环比"), both("a quarter earlier", "上季度同期"), both("quarter on quarter", "较上季度同期")}
	comparisons = map[period.Unit]comparison{
		metric.Previous: {both("growth", "环比"), both("the previous period", "上期"), both("on the previous period", "环比")},
		period.Day:      {both("DoD growth", "日环比"), both("a day earlier", "前一天"), both("day on day", "较前一天")},
		period.Week:     {both("WoW growth", "周环比"), both("a week earlier", "上周同期"), both("week on week", "较上周同期")},
		period.Month:    {both("MoM growth", "月环比"), both("a month earlier", "上月同期"), both("month on month", "较上月同期")},
		period.Quarter:  quarterly, period.FiscalQuarter: quarterly,
		period.Year: yearly, period.FiscalYear: yearly, metric.Both: yearly,
	}
)

func (w *writer) comparison() comparison {
	if w.Query.Against == "" {
		return comparisons[w.Query.Compare]
	}
	prior := w.PriorLabel
	if w.PriorCut {
		prior = lang.Textf("the same part of %s", "%s同期", prior)
	}
	return comparison{both("growth", "增长率"), prior, both("on "+prior.En, "较"+prior.Zh)}
}

// bucketName is the noun for the time column.
func (w *writer) bucketName() string {
	if name, ok := map[period.Unit]string{period.Day: "日期", period.Month: "月份", period.Year: "年份"}[w.Grain]; ok && w.in == lang.Zh {
		return name
	}
	return metric.UnitName(w.Grain).In(w.in)
}

// role names a figure that is computed from a metric.
func (w *writer) role(role metric.Role) string {
	switch role {
	case metric.Growth:
		return w.comparison().growth.In(w.in)
	case metric.Prior:
		return strings.TrimPrefix(w.comparison().prior.In(w.in), "the ")
	case metric.SecondGrowth:
		return w.say("growth on the previous period", "环比")
	case metric.SecondPrior:
		return w.say("previous period", "上期")
	case metric.Change:
		return w.say("change", "变化量")
	case metric.Part:
		return w.say("share", "占比")
	case metric.Whole:
		return w.say("overall", "整体")
	case metric.RunningTotal:
		return w.say("running total", "累计")
	case metric.Mean:
		unit := metric.UnitName(w.Query.Average)
		return w.say("%[1]sly average", "%[2]s均", strings.Replace(unit.En, "day", "dai", 1), unit.Zh)
	}
	return ""
}

// name returns what a sentence calls a column: 销售额同比, 日均销售额.
func (w *writer) name(c metric.Column) string {
	switch c.Role {
	case metric.Time:
		return w.bucketName()
	case metric.Group, metric.Attribute:
		return c.Dimension.Label.In(w.in)
	case metric.Value:
		return w.metricName(c.Metric)
	case metric.Prior, metric.SecondPrior:
		return w.say("%s, %s", "%[2]s%[1]s", w.metricName(c.Metric), w.role(c.Role))
	case metric.Whole:
		return w.say("overall %s", "整体%s", w.metricName(c.Metric))
	case metric.RunningTotal, metric.Mean:
		return w.say("%[2]s of %[1]s", "%[2]s%[1]s", w.metricName(c.Metric), w.role(c.Role))
	}
	return w.say("%s %s", "%s%s", w.metricName(c.Metric), w.role(c.Role))
}

// title heads a column. It names the metric only where there are several, and
// the unit only where that is a multiple, without which the cells would mislead.
func (w *writer) title(c metric.Column) string {
	title := w.name(c)
	if c.Metric == nil {
		return capital(title)
	}
	if len(w.Metrics) == 1 && c.Role != metric.Value {
		title = w.role(c.Role)
	}
	if c.Metric.Scaled() {
		title = w.aside(title, w.figureFormat(c).Unit)
	}
	return capital(title)
}

func (w *writer) format(column int) Format {
	switch c := w.Columns[column]; {
	case c.Metric != nil:
		return w.figureFormat(c)
	case c.Role != metric.Time:
		return Format{Style: Text}
	}
	f := Format{Style: Date}
	if w.Grain.Step().Months > 0 {
		f.Names = map[string]string{}
		for _, row := range w.Table.Rows {
			if day, ok := row[column].(time.Time); ok && f.Names[iso(day)] == "" {
				f.Names[iso(day)] = w.BucketLabel(day).In(w.in)
			}
		}
	}
	return f
}

func (w *writer) figureFormat(c metric.Column) Format {
	switch {
	case c.Role == metric.Growth || c.Role == metric.SecondGrowth:
		return Format{Style: Growth}
	case c.Role == metric.Change && c.Metric.Format == skill.Percent:
		return Format{Style: Points}
	case c.Role == metric.Part || c.Metric.Format == skill.Percent:
		return Format{Style: Percent}
	case c.Metric.Format == skill.Money:
		return Format{Style: Money, Unit: unitOf(c.Metric, w.in)}
	}
	return Format{Style: Number, Unit: unitOf(c.Metric, w.in)}
}

// column returns the index of one of m's figures, or -1.
func (w *writer) column(m *skill.Metric, role metric.Role) int {
	return slices.Index(w.Columns, metric.Column{Role: role, Metric: m})
}

// columnOf returns the column that a threshold tests.
func (w *writer) columnOf(f metric.Figure) metric.Column {
	m := w.Metrics[slices.Index(w.Query.Metrics, f.Metric)]
	if f.Role == "" {
		return metric.Column{Role: metric.Value, Metric: m}
	}
	return metric.Column{Role: f.Role, Metric: m}
}

// keys returns the columns that tell rows apart, which come first.
func (w *writer) keys() []metric.Column { return w.Columns[:len(w.Query.Keys())] }

// lead returns the figure that the question is about: the one that it ranks or
// tests, or else the one that says most about the first metric.
func (w *writer) lead() metric.Column {
	q, role := w.Query, metric.Value
	switch {
	case q.Order != nil || q.Limit > 0 || w.Table.Truncated && w.Grain == "":
		return w.Sorted()
	case q.Having != nil:
		return w.columnOf(q.Having[0].Figure)
	case q.Share != nil && (q.Share.Of != nil || q.Share.Within != nil):
		role = metric.Part
	case q.Running:
		role = metric.RunningTotal
	case q.Average != "":
		role = metric.Mean
	}
	return metric.Column{Role: role, Metric: w.Metrics[0]}
}
