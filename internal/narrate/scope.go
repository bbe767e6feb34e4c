package narrate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// maxNamed is the most values of one filter that a sentence names.
const maxNamed = 4

var operators = map[metric.Op]lang.Text{
	metric.Equal: both("equal to", "等于"), metric.NotEqual: both("other than", "不等于"),
	metric.Less: both("below", "低于"), metric.LessOrEqual: both("at most", "不高于"),
	metric.Greater: both("above", "高于"), metric.GreaterOrEqual: both("at least", "不低于"),
}

var dateOperators = map[metric.Op]lang.Text{
	metric.Less: both("before", "早于"), metric.LessOrEqual: both("on or before", "不晚于"),
	metric.Greater: both("after", "晚于"), metric.GreaterOrEqual: both("on or after", "不早于"),
}

// about returns subject with its period and filters: 2026年2月华东销售额（不含线上）.
// Filters that name things stand in the phrase, and the others after it.
func (w *writer) about(subject string, remarks ...string) string {
	var named []string
	asides := []string{w.asOf(), w.when(w.priorHasGap() && w.hasData(w.PriorRange), "the period compared with has only partial data", "对比期间数据不全")}
	for _, c := range slices.Concat(w.Filters, w.Parts) {
		if c.Op == metric.In && w.speaksForItself(c) {
			named = append(named, w.list(w.things(c)))
		} else {
			asides = append(asides, w.restriction(c))
		}
	}
	if w.in == lang.Zh {
		if w.Metrics == nil && named != nil {
			subject = "的" + subject
		}
		return w.aside(glued(slices.Concat([]string{w.period(), w.kindOfDay()}, named, []string{subject})), append(asides, remarks...)...)
	}
	parts := []string{subject, prefixed("for ", w.series(named)), prefixed("on ", w.kindOfDay()), w.period()}
	return w.aside(joined(parts, " "), append(asides, remarks...)...)
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// glued runs Chinese words together, with a space only between Latin letters or digits.
func glued(words []string) (text string) {
	for _, word := range words {
		if text != "" && word != "" && text[len(text)-1] < utf8.RuneSelf && word[0] < utf8.RuneSelf {
			text += " "
		}
		text += word
	}
	return text
}

// speaksForItself reports whether a filter is clear without its dimension's
// name: it has a few values, none is a number or a single character, and the
// dimension is not a role that verbs choose, such as origin or destination.
func (w *writer) speaksForItself(c metric.Condition) bool {
	return len(c.Values) <= maxNamed && (c.Dimension == nil || c.Dimension.Verbs == nil) && !slices.ContainsFunc(c.Values, func(value string) bool {
		return utf8.RuneCountInString(value) < 2 || !strings.ContainsFunc(value, unicode.IsLetter)
	})
}

// things returns the term or the values that a filter names.
func (w *writer) things(c metric.Condition) []string {
	if c.Term != nil {
		return []string{c.Term.Label.In(w.in)}
	}
	return each(c.Values, func(value string) string { return w.value(c.Dimension, value) })
}

// value writes a value of d. In English, a Chinese one follows its first alias that is not Chinese.
func (w *writer) value(d *skill.Dimension, value string) string {
	if w.in == lang.En && hasHan(value) {
		if i := slices.IndexFunc(d.Aliases[value], func(alias string) bool { return !hasHan(alias) }); i >= 0 {
			return w.aside(d.Aliases[value][i], value)
		}
	}
	return value
}

// restriction writes a filter as a remark: 不含华东, 标价高于 1000.
func (w *writer) restriction(c metric.Condition) string {
	name, things := c.Names().Label.In(w.in), w.things(c)
	values := w.series(things)
	if len(things) > maxNamed {
		values = w.say("%s and %[2]d more", "%s等 %[3]d 项", w.series(things[:maxNamed-1]), len(things)-maxNamed+1, len(things))
	}
	switch {
	case c.Op == metric.NotIn && w.speaksForItself(c):
		return w.say("excluding %s", "不含%s", values)
	case c.Op == metric.NotIn:
		return w.say("%s not %s", "%s不是%s", name, values)
	case c.Op == metric.In && c.Term != nil:
		return values
	case c.Op == metric.In:
		return w.say("%s: %s", "%s：%s", name, values)
	}
	return w.say("%s %s", "%s%s", name, w.test(c.Op, c.Values[0]))
}

// test writes a comparison with a number or a date.
func (w *writer) test(op metric.Op, value string) string {
	word, dated := dateOperators[op]
	if isDate := len(value) >= len("2006-01-02") && value[4] == '-'; !dated || !isDate {
		word = operators[op]
	}
	return word.In(w.in) + " " + value
}

// limit writes the test of a threshold, with every digit of its value.
func (w *writer) limit(t metric.Threshold) string {
	c := w.columnOf(t.Figure)
	value, f := decimal.RequireFromString(t.Value), w.figureFormat(c) // the compiler has checked it
	exact := func(d decimal.Decimal) string {
		_, fraction, _ := strings.Cut(d.String(), ".")
		return digits(d, int32(len(fraction)))
	}
	switch short, word := shortened(value, w.in); {
	case f.Style == Points:
		return w.test(t.Op, exact(value.Shift(2))+w.in.Pick(" pp", " 个百分点"))
	case f.Style == Percent || f.Style == Growth:
		return w.test(t.Op, exact(value.Shift(2))+"%")
	case !c.Metric.Scaled() && short.Equal(short.Round(decimals)):
		return w.test(t.Op, withUnit(exact(short), word, f.Unit))
	}
	return w.test(t.Op, withUnit(exact(value), "", f.Unit))
}

// thresholds writes what a row had to pass: 销售额高于 100 万元且毛利率低于 20%.
func (w *writer) thresholds() string {
	return strings.Join(each(w.Query.Having, func(t metric.Threshold) string {
		return w.say("%s %s", "%s%s", w.name(w.columnOf(t.Figure)), w.limit(t))
	}), w.in.Pick(" and ", "且"))
}

// among returns the keys that are named, or with want false, those that are not.
func (w *writer) among(names []string, want bool) (keys []metric.Column) {
	for i, name := range w.Query.Keys() {
		if slices.Contains(names, name) == want {
			keys = append(keys, w.Columns[i])
		}
	}
	return keys
}

// noun names what n rows with these keys are: stores, 门店, region–channel combinations.
func (w *writer) noun(keys []metric.Column, n int) string {
	noun := strings.Join(each(keys, w.name), w.in.Pick("–", "与"))
	if len(keys) > 1 {
		noun += w.in.Pick(" combination", "的组合")
	}
	stem, endsInY := strings.CutSuffix(noun, "y")
	switch {
	case n == 1 || w.in == lang.Zh || hasHan(noun) && len(keys) == 1:
		return noun
	case endsInY && stem != "" && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return stem + "ies"
	case slices.ContainsFunc([]string{"x", "ss", "us", "ch", "sh"}, func(end string) bool { return strings.HasSuffix(noun, end) }):
		return noun + "es"
	case strings.HasSuffix(noun, "s"):
		return noun
	}
	return noun + "s"
}
