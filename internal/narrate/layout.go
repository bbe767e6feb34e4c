package narrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/chart"
	"wenshu/internal/metric"
	"wenshu/internal/search"
	"wenshu/internal/table"
)

// layout is what the columns of free SQL seem to be. Time and Group columns
// together tell the rows apart; an Attribute is not needed for that.
type layout struct {
	roles   []metric.Role
	formats []Format
}

// These match a column's name as [search.Spaced] gives it.
var (
	identifierName = regexp.MustCompile(`(^| )(\pL?id|no|code|key|zip|zipcode|postcode|phone|rank|ranking|rn)$|^id |(号|号码|编码|代码|邮编|电话|排名|名次)$`)
	yearName       = regexp.MustCompile(`\b(year|yr|fy)\b|年`)
	bucketName     = regexp.MustCompile(`^((\w+ )?(quarter|month|week|weekday|hour|date|dt)|day|季度|月|月份|周|日|星期|小时|.*日期)$`)
	aggregateName  = regexp.MustCompile(`\b(count|cnt|sum|avg|average|total|per|num|number of)\b|数|量|额|均`)
	timeText       = regexp.MustCompile(`^[12]\d{3}([-/](\d\d|[QW]\d\d?)([-/]\d\d([ T][\d:.]+)?)?)?$`)
)

// all reports whether every cell of a column that is not NULL passes a test.
func all(t *table.Table, column int, test func(cell any) bool) bool {
	return !slices.ContainsFunc(t.Rows, func(row []any) bool { return row[column] != nil && !test(row[column]) })
}

// wholeWithin tests for a whole number in a range.
func wholeWithin(low, high int64) func(any) bool {
	return func(cell any) bool {
		d, ok := table.Number(cell)
		return ok && d.IsInteger() && d.Cmp(decimal.New(low, 0)) >= 0 && d.Cmp(decimal.New(high, 0)) <= 0
	}
}

func roleOf(t *table.Table, i int) metric.Role {
	c, name := t.Columns[i], search.Spaced(t.Columns[i].Name)
	switch {
	case c.Type == table.Date || c.Type == table.Timestamp:
		return metric.Time
	case c.Type == table.Text && !identifierName.MatchString(name) && all(t, i, func(v any) bool { return timeText.MatchString(c.Type.Format(v)) }):
		return metric.Time
	case !c.Type.Numeric():
		return metric.Group
	case aggregateName.MatchString(name):
		return metric.Value
	case yearName.MatchString(name) && all(t, i, wholeWithin(1000, 2999)),
		bucketName.MatchString(name) && (all(t, i, wholeWithin(0, 53)) || all(t, i, wholeWithin(1900_01, 2999_12_31))):
		return metric.Time
	case identifierName.MatchString(name) && all(t, i, wholeWithin(0, 1<<63-1)):
		return metric.Attribute
	}
	return metric.Value
}

func layOut(t *table.Table) (l layout) {
	for i, c := range t.Columns {
		role, format := roleOf(t, i), Format{Style: Text}
		if role == metric.Value {
			format = Format{Style: Number, Places: new(places(t, i))}
		} else if c.Type == table.Date {
			format.Style = Date
		}
		l.roles, l.formats = append(l.roles, role), append(l.formats, format)
	}
	keys := l.labels()
	if ids := l.having(metric.Attribute); keys == nil && ids != nil {
		l.roles[ids[0]] = metric.Group
	}
	if len(keys) > 1 && len(t.Rows) > 1 && distinct(t, keys[0]) == len(t.Rows) {
		for _, i := range keys[1:] {
			l.roles[i] = metric.Attribute
		}
	}
	return l
}

func (l layout) having(roles ...metric.Role) (columns []int) {
	for i, role := range l.roles {
		if slices.Contains(roles, role) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (l layout) labels() []int { return l.having(metric.Time, metric.Group) }

// distinct counts the different rows that some columns make.
func distinct(t *table.Table, columns ...int) int {
	seen := map[string]bool{}
	for _, row := range t.Rows {
		seen[strings.Join(each(columns, func(i int) string { return Format{}.Cell(row[i], t.Columns[i].Type, "") }), "\x00")] = true
	}
	return len(seen)
}

// noise is the decimal place past which a float's digits come from its arithmetic.
const noise = 9

// denoised drops those digits, unless they are all that d has.
func denoised(d decimal.Decimal) decimal.Decimal {
	if rounded := d.Round(noise); !rounded.IsZero() {
		return rounded
	}
	return d
}

// places returns the decimals that show a column exactly or, if that takes too many, four digits of its largest figure.
func places(t *table.Table, column int) (needed int32) {
	var largest decimal.Decimal
	for _, row := range t.Rows {
		d, _ := table.Number(row[column])
		_, fraction, _ := strings.Cut(denoised(d).String(), ".")
		needed, largest = max(needed, int32(len(fraction))), decimal.Max(largest, d.Abs())
		if t.Columns[column].Type == table.Decimal {
			needed = max(needed, min(decimals, -d.Exponent()))
		}
	}
	if needed > maxDecimals {
		return min(max(4-magnitude(largest), decimals), maxDecimals)
	}
	return needed
}

// inOrder reports whether a column of times never falls from one row to the next.
func inOrder(t *table.Table, column int) bool {
	return slices.IsSortedFunc(t.Rows, func(a, b []any) int {
		x, _ := table.Number(a[column])
		y, _ := table.Number(b[column])
		return cmp.Or(x.Cmp(y), strings.Compare(table.Timestamp.Format(a[column]), table.Timestamp.Format(b[column])))
	})
}

func (l layout) chart(t *table.Table) chart.Spec {
	hints, keys := make([]chart.Hint, len(t.Columns)), l.labels()
	for i, c := range t.Columns {
		hints[i] = chart.Hint{Title: c.Name, Unit: c.Name}
		switch role := l.roles[i]; {
		case role == metric.Value:
			hints[i].Use = chart.Measure
		case role == metric.Time && len(l.having(metric.Time)) == 1 && (len(keys) > 1 || inOrder(t, i)): // ranked times make no line
			hints[i].Use = chart.Time
		case role != metric.Attribute:
			hints[i].Use = chart.Label
		}
	}
	spec := chart.Choose(t, hints...)
	if spec.Reason == chart.TooMany { // to name, but perhaps not to plot
		for _, i := range keys {
			hints[i].Use = 0
		}
		if unnamed := chart.Choose(t, hints...); unnamed.Kind == chart.Scatter {
			return unnamed
		}
	}
	return spec
}
