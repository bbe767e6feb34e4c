package period

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

var phraseGrammar = sync.OnceValue(func() grammar { return compile(phraseRules()) })

// phraseRules returns the grammar. Its main symbols, from the bottom up:
//
//	Part    a floating period: 3月, Q1, Friday, 5号, a named period
//	Inner   a Part that needs its frame said: 前三天, the last week
//	Spot    one period, narrowed by any Parts: 2025年3月5日, 最近7天
//	Point   a Spot with words that leave it one period: 双11当天, the whole of May
//	Stretch from or to Points: 1月到3月, since May, 截至2月底
//	Phrase  what Resolve and Find look for
func phraseRules() []rule {
	return slices.Concat(
		numberRules(), unitRules(), yearRules(), relativeRules(), partRules(), dateRules(), pointRules(), stretchRules())
}

func numberRules() []rule {
	return slices.Concat([]rule{
		{"Count", "Num", number(1, 9999)},
		{"Count", "两|俩", value(2)},
		{"Count", "仨", value(3)},
		{"M", "Num", number(1, 12)},
		{"D", "Num", number(1, 31)},
		{"MM", "Digits", digits(1, 12, 2)},
		{"DD", "Digits", digits(1, 31, 2)},
		{"YYYY", "Spelled", digits(minYear, maxYear, 4)},
		{"YY", "Spelled", func(r *reader, a args) *node {
			if utf8.RuneCountInString(a[0].text) != 2 {
				return nil
			}
			return &node{n: r.fullYear(a[0].n)}
		}},
		{"Ordinal", "Digits st|nd|rd|th", number(1, 366)},
		{"Ordinal", "OrdinalWord", same},
		{"Ordinal", "twenty -? OrdinalWord", func(_ *reader, a args) *node { return &node{n: 20 + a[0].n} }},
		{"Ordinal", "thirtieth", value(30)},
		{"Ordinal", "thirty -? first", value(31)},
		{"Nth", "第 Count 个?", same},
		{"Nth", "首 个?", value(1)},
		{"Nth", "Ordinal", same},
		{"Sep", "-|/|.", nil},
		{"Dash", "-|--|~", nil},
		{"To", "到|至|直到|一直到|to|through|thru|until|till|up_to", nil},
	},
		numbered("OrdinalWord", 1, `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
			thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`),
		numbered("MonthName", 1, `january|jan february|feb march|mar april|apr may june|jun july|jul august|aug
			september|sept|sep october|oct november|nov december|dec`),
		numbered("Weekday", 0, "sunday monday tuesday wednesday thursday friday saturday"),
		numbered("ShortWeekday", 0, "sun mon tue|tues wed thu|thur|thurs fri sat"),
		numbered("Weekday", 0, `周日|周天|星期日|星期天|礼拜日|礼拜天 周一|星期一|礼拜一 周二|星期二|礼拜二
			周三|星期三|礼拜三 周四|星期四|礼拜四 周五|星期五|礼拜五 周六|星期六|礼拜六`),
	)
}

func unitRules() []rule {
	var rules []rule
	for _, u := range []struct {
		unit      Unit
		plain     bool
		one, many string
	}{
		{Day, true, "天|日|自然日|day", "days|d"},
		{Week, true, "周|星期|礼拜|自然周|week|calendar_week", "weeks|calendar_weeks"},
		{Month, true, "月|月份|自然月|month|calendar_month", "months|calendar_months"},
		{Quarter, true, "季度|季|quarter", "quarters"},
		{Year, true, "年|年度|year", "years"},
		{Quarter, false, "自然季度|calendar_quarter", "calendar_quarters"},
		{Year, false, "自然年|calendar_year|cy", "calendar_years"},
		{FiscalQuarter, false, "财季|财务季度|fiscal_quarter|financial_quarter|fq", "fiscal_quarters|financial_quarters"},
		{FiscalYear, false, "财年|财政年度|财务年度|会计年度|fiscal_year|financial_year|fy", "fiscal_years|financial_years"},
	} {
		named := func(r *reader, _ args) *node {
			if u.plain {
				return r.plainUnit(u.unit)
			}
			return &node{unit: u.unit}
		}
		rules = append(rules, rule{"Unit", u.one, named}, rule{"Units", u.many, named})
	}
	return append(rules, []rule{
		{"Length", "Count 个|-? Unit|Units", func(_ *reader, a args) *node {
			return &node{n: a[0].n, unit: a[1].unit, plain: a[1].plain}
		}},
		{"Length", "半年|half_year|half_a_year", is(&node{n: 6, unit: Month})},
		{"Length", "半个月|半月", is(&node{n: 15, unit: Day})},
		{"Duration", "Length", func(r *reader, a args) *node { // a Length that is not also a name, as 3月 and 25年 are
			n, text := a[0].n, a[0].text
			isMonth := strings.HasSuffix(text, "月") && a[0].unit == Month && !strings.ContainsAny(text, "个個两俩仨")
			isYear := strings.HasSuffix(text, "年") && (n >= 100 || n >= 10 && r.likelyYear(r.fullYear(n)))
			return when(!isMonth && !isYear, a[0])
		}},
	}...)
}

// numbered makes a rule for each of the choices in list, counting from first.
func numbered(head string, first int, list string) []rule {
	var rules []rule
	for i, pattern := range strings.Fields(list) {
		rules = append(rules, rule{head, pattern, value(first + i)})
	}
	return rules
}

func same(_ *reader, a args) *node   { return a[0] }
func inside(_ *reader, a args) *node { return nest(a[0], a[1]) }

func is(n *node) action  { return func(*reader, args) *node { return n } }
func value(n int) action { return is(&node{n: n}) }

func number(low, high int) action {
	return func(_ *reader, a args) *node { return when(a[0].n >= low && a[0].n <= high, a[0]) }
}

// digits is like number, for one written with at most width digits.
func digits(low, high, width int) action {
	inRange := number(low, high)
	return func(r *reader, a args) *node { return when(utf8.RuneCountInString(a[0].text) <= width, inRange(r, a)) }
}

func when(ok bool, n *node) *node {
	if !ok {
		return nil
	}
	return n
}

func loose(act action) action {
	return func(r *reader, a args) *node { return act(r, a).withRisk(risky) }
}

func alone(act action) action {
	return func(r *reader, a args) *node { return act(r, a).withRisk(riskyAlone) }
}

func riskyUnless(ok bool, n *node) *node {
	if ok {
		return n
	}
	return n.withRisk(riskyAlone)
}

func (r *reader) plainUnit(u Unit) *node { return &node{unit: r.Plain(u), plain: true} }
