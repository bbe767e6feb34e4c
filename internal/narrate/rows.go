package narrate

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/table"
)

func (w *writer) quantity(c metric.Column, d decimal.Decimal) string {
	return w.figureFormat(c).spoken(d, c.Metric.Scaled(), w.in)
}

// number returns one of m's figures in a row; ok is false if it is NULL or was not computed.
func (w *writer) number(row []any, m *skill.Metric, role metric.Role) (_ decimal.Decimal, ok bool) {
	if i := w.column(m, role); i >= 0 {
		return table.Number(row[i])
	}
	return decimal.Decimal{}, false
}

// figure writes one of m's figures in a row. A metric's value may also be a date or a text.
func (w *writer) figure(row []any, m *skill.Metric, role metric.Role) string {
	i := w.column(m, role)
	if d, ok := table.Number(row[i]); ok {
		return w.quantity(w.Columns[i], d)
	}
	if row[i] == nil {
		return w.say("no value", "没有数值")
	}
	return w.cell(row, i)
}

func (w *writer) cell(row []any, column int) string {
	return Format{}.Cell(row[column], w.Table.Columns[column].Type, w.in)
}

// valued puts a figure after its name. Chinese has a space only before digits, and 为 after a bracket.
func (w *writer) valued(name, figure string) string {
	switch first, _ := utf8.DecodeRuneInString(figure); {
	case w.in == lang.Zh && isHan(first):
		return name + figure
	case strings.HasSuffix(name, "）"):
		return name + "为 " + figure
	}
	return name + " " + figure
}

// figures writes m's value in a row, then each figure that was asked of it.
func (w *writer) figures(row []any, m *skill.Metric) []string {
	clauses := []string{w.figure(row, m, metric.Value)}
	if row[w.column(m, metric.Value)] == nil {
		return clauses
	}
	for _, c := range w.Columns {
		switch {
		case c.Metric != m || c.Role == metric.Value:
		case c.Role == metric.Growth || c.Role == metric.SecondGrowth:
			clauses = append(clauses, w.growth(row, m, c.Role))
		case c.Role == metric.Part && len(w.keys()) == 0 && row[w.column(m, c.Role)] != nil:
			clauses = append(clauses, w.say("%s of %s overall", "占整体（%[2]s）的 %[1]s", w.figure(row, m, c.Role), w.figure(row, m, metric.Whole)))
		case c.Role == metric.Part || c.Role == metric.RunningTotal || c.Role == metric.Mean || c == w.lead():
			clauses = append(clauses, w.valued(w.role(c.Role), w.figure(row, m, c.Role)))
		}
	}
	return clauses
}

// growth writes how m changed. A percentage moves by points, and relatively as well.
func (w *writer) growth(row []any, m *skill.Metric, role metric.Role) string {
	words, priorRole, priorDays := w.comparison(), metric.Prior, w.PriorRange
	if role == metric.SecondGrowth {
		words, priorRole, priorDays = comparisons[metric.Previous], metric.SecondPrior, w.SecondRange
	}
	versus := words.versus.In(w.in)
	value, changed := w.number(row, m, metric.Value)
	growth, grew := w.number(row, m, role)
	prior, hasPrior := w.number(row, m, priorRole)
	change := value.Sub(prior)
	if w.Query.Against != "" && len(w.keys()) == 0 && grew {
		versus = w.aside(versus, w.quantity(metric.Column{Metric: m}, prior))
	}
	pick := func(up, down string) string {
		if change.IsNegative() {
			return down
		}
		return up
	}
	direction, percent := w.in.Pick(pick("up", "down"), pick("增长", "下降")), hundredths(growth.Abs())
	switch {
	case !changed || !hasPrior || prior.IsZero() && !w.hasData(priorDays):
		return w.say("growth not computable (no data for %s)", "%s没有数据，无法计算增长率", words.prior.In(w.in))
	case change.IsZero():
		return w.say("unchanged %s", "%s持平", versus)
	case m.Format == skill.Percent:
		points := w.say("%s %s percentage points %s", "%[3]s%[1]s %[2]s 个百分点", w.in.Pick(direction, pick("上升", "下降")), hundredths(change.Abs()), versus)
		if !grew {
			return w.clauses(points, w.say("relative growth not computable", "相对增长率无法计算"))
		}
		return w.clauses(points, w.say("or %[2]s%% in relative terms", "相对%s %s%%", direction, percent))
	case !grew:
		return w.say("growth not computable (0 for %s)", "%s为 0，无法计算增长率", words.prior.In(w.in))
	}
	return w.say("%s %s%% %s", "%[3]s%[1]s %[2]s%%", direction, percent, versus)
}

// everything writes all the metrics of a row, by name if there are several.
func (w *writer) everything(row []any) []string {
	parts := each(w.Metrics, func(m *skill.Metric) string { return w.clauses(w.figures(row, m)...) })
	for i, m := range w.Metrics {
		if len(w.Metrics) > 1 {
			parts[i] = w.valued(w.metricName(m), parts[i])
		}
	}
	return parts
}

// label names a row by its keys.
func (w *writer) label(row []any) string {
	var names []string
	for i, c := range w.keys() {
		if day, ok := row[i].(time.Time); ok && c.Role == metric.Time {
			names = append(names, w.BucketLabel(day).In(w.in))
		} else {
			names = append(names, w.value(c.Dimension, w.cell(row, i)))
		}
	}
	return strings.Join(names, w.in.Pick(" / ", "·"))
}

// remarks returns a row's attributes, and a warning if its bucket is not whole.
func (w *writer) remarks(row []any) (remarks []string) {
	if days := w.short(row); days > 0 {
		remarks = append(remarks, w.say("only %d %s", "仅 %[1]d 天", days, map[bool]string{true: "day", false: "days"}[days == 1]))
	}
	for i, c := range w.Columns {
		if c.Role == metric.Attribute {
			remarks = append(remarks, w.say("%s: %s", "%s：%s", w.name(c), w.cell(row, i)))
		}
	}
	return remarks
}

// maxSpoken is the most metrics that are given for each of several rows.
const maxSpoken = 3

// entry writes a row: its name, its figures and any remarks. Where all its metrics
// would make a sentence too long, it gives the lead one.
func (w *writer) entry(row []any, remarks ...string) string {
	var figures []string
	remarks = append(w.remarks(row), remarks...)
	switch {
	case w.Metrics == nil:
		return w.aside(w.label(row), remarks...)
	case len(w.Table.Rows) == 1 || len(w.Metrics) <= maxSpoken && !w.Compared:
		figures = w.everything(row)
	default:
		figures = w.figures(row, w.lead().Metric)
	}
	if w.in == lang.Zh {
		return w.aside(w.label(row), append(figures, remarks...)...)
	}
	return w.aside(w.label(row)+" with "+w.clauses(figures...), remarks...)
}

// entries writes the first few rows, and says if there are more.
func (w *writer) entries(rows [][]any) string {
	const short, long = 5, 3
	n, separator := short, w.in.Pick(", ", "、")
	if len(w.Columns) > len(w.keys())+min(1, len(w.Metrics)) || len(rows) > short && w.Metrics != nil {
		n = long
	}
	if w.Metrics != nil {
		separator = w.in.Pick("; ", "、")
	}
	text := strings.Join(each(rows[:min(n, len(rows))], func(row []any) string { return w.entry(row) }), separator)
	if len(rows) > n {
		text += w.in.Pick(separator+"and others", "等")
	}
	return text
}

// extremes returns the rows with the highest and the lowest lead figure. A row
// with no name or no figure has no rank.
func (w *writer) extremes() (highest, lowest [][]any) {
	column, keys := slices.Index(w.Columns, w.lead()), len(w.keys())
	return extremes(w.Table.Rows, func(row []any) (decimal.Decimal, bool) {
		d, ok := table.Number(row[column])
		return d, ok && !slices.Contains(row[:keys], nil)
	})
}

func extremes(rows [][]any, figure func(row []any) (decimal.Decimal, bool)) (highest, lowest [][]any) {
	var high, low decimal.Decimal
	for _, row := range rows {
		d, ok := figure(row)
		if !ok {
			continue
		}
		if order := d.Cmp(high); highest == nil || order > 0 {
			high, highest = d, [][]any{row}
		} else if order == 0 {
			highest = append(highest, row)
		}
		if order := d.Cmp(low); lowest == nil || order < 0 {
			low, lowest = d, [][]any{row}
		} else if order == 0 {
			lowest = append(lowest, row)
		}
	}
	return highest, lowest
}

// totals writes the total of each metric that has one.
func (w *writer) totals() string {
	return w.clauses(each(w.Metrics, func(m *skill.Metric) string {
		column, name := w.column(m, metric.Value), ""
		total, ok := w.Total(column)
		if !ok || len(w.Table.Rows) < 2 {
			return ""
		}
		if len(w.Metrics) > 1 {
			name = w.metricName(m) + w.in.Pick(" ", "")
		}
		return w.say("%s%s in total", "%s合计 %s", name, w.quantity(w.Columns[column], total))
	})...)
}
