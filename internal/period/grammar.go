package period

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// phraseGrammar is compiled on first use. Its symbols, from the bottom up:
//
//	Part    a floating period: 3月, Q1, Friday, 5号, a named period
//	Inner   a Part that needs its frame said: 前三天, the last week
//	Spot    one period, narrowed by any Parts: 2025年3月5日, 最近7天
//	Point   a Spot with words that leave it one period: 双11当天, the whole of May
//	Stretch from or to Points: 1月到3月, since May, 截至2月底
//	Phrase  what Resolve and Find look for
var phraseGrammar = sync.OnceValue(func() grammar {
	return compile(slices.Concat(
		numberRules(), unitRules(), yearRules(), relativeRules(), partRules(), dateRules(), pointRules(), stretchRules()))
})

func numberRules() []rule {
	return slices.Concat([]rule{
		{"Count", "Num", number(1, 9999, 0)},
		{"Count", "两|俩", value(2)},
		{"Count", "仨", value(3)},
		{"M", "Num", number(1, 12, 0)},
		{"D", "Num", number(1, 31, 0)},
		{"MM", "Digits", number(1, 12, 0)},
		{"DD", "Digits", number(1, 31, 0)},
		{"YYYY", "Spelled", number(minYear, maxYear, 4)},
		{"YY", "Spelled", func(r *reader, a args) *node {
			if utf8.RuneCountInString(a[0].text) != 2 {
				return nil
			}
			return &node{n: r.fullYear(a[0].n)}
		}},
		{"Ordinal", "Digits st|nd|rd|th", number(1, 366, 0)},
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
		numbered("MonthWord", 1, `january|jan february|feb march|mar april|apr may june|jun july|jul august|aug
			september|sept|sep october|oct november|nov december|dec`),
		numbered("Weekday", 0, "sunday monday tuesday wednesday thursday friday saturday"),
		numbered("ShortWeekday", 0, "sun mon tue|tues wed thu|thur|thurs fri sat"),
		numbered("DayOfWeek", 0, "日|天 一 二 三 四 五 六"),
	)
}

func unitRules() []rule {
	var rules []rule
	for _, u := range []struct {
		unit      Unit
		plain     bool
		one, many string
	}{
		{Day, true, "天|日|自然日|day", "days"},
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
	}...)
}

func yearRules() []rule {
	plain := func(r *reader, a args) *node { return r.year(a[0].n, Year, true) }
	kind := func(r *reader, number, unit *node) *node {
		if unit.plain || unit.unit.Step() != Year.Step() {
			return nil
		}
		return r.year(number.n, unit.unit, false)
	}
	return []rule{
		{"Year", "YYYY 年|年度|年份", plain},
		{"Year", "year YYYY", plain},
		{"Year", "YYYY", func(r *reader, a args) *node { return riskyUnless(a[0].n >= 1990 && a[0].n <= 2099, plain(r, a)) }},
		{"Year", "YY 年|年度", func(r *reader, a args) *node { // 15年 is as likely fifteen years
			age := r.today.Year() - a[0].n
			return riskyUnless(age >= -1 && age < 10 || a[0].text[0] == '0', plain(r, a))
		}},
		{"Year", "' YY", alone(plain)},
		{"Year", "Num 年", plain},
		{"Year", "Num", loose(plain)},
		{"Year", "YYYY|YY 年? Unit", func(r *reader, a args) *node { return kind(r, a[0], a[1]) }},
		{"Year", "Unit '|-? YYYY|YY", func(r *reader, a args) *node { return kind(r, a[1], a[0]) }},
		{"Year", "fiscal YYYY", func(r *reader, a args) *node { return r.year(a[0].n, FiscalYear, false) }},
		{"Spot", "Year", same},
		{"Spot", "YY Coded", func(r *reader, a args) *node { return nest(plain(r, a), a[1]) }},
		{"Spot", "Coded YY", func(r *reader, a args) *node { return nest(r.year(a[1].n, Year, true), a[0]).withRisk(risky) }},
		{"Stretch", "从|自? YY To|Dash YY 年", func(r *reader, a args) *node {
			return r.between(plain(r, a), r.year(a[1].n, Year, true)).withRisk(safe)
		}},
	}
}

func relativeRules() []rule {
	shifted := func(u Unit, offset int) action {
		return func(r *reader, _ args) *node { return r.relative(r.plainUnit(u), offset) }
	}
	inWeek := func(r *reader, offset, part *node) *node { return nest(r.relative(&node{unit: Week}, offset.n), part) }
	recent := func(r *reader, a args) *node { return fixed(r.recent(max(a[0].n, 1), a[0].unit, a[0].plain)) }
	return []rule{
		{"Offset", "本|这|这个|这一|当前|this|current", value(0)},
		{"Offset", "上|上个|上一|上一个|last|previous|prior", value(-1)},
		{"Offset", "上上|上上个", value(-2)},
		{"Offset", "上上上|上上上个", value(-3)},
		{"Offset", "下|下个|下一|下一个|next", value(1)},
		{"Offset", "下下|下下个", value(2)},
		{"Relative", "Offset Unit", func(r *reader, a args) *node {
			return when(a[1].unit != Day, r.relative(a[1], a[0].n))
		}},
		{"Relative", "当 Unit", loose(func(r *reader, a args) *node { return r.relative(a[0], 0) })}, // or "that month"
		{"Relative", "Unit before_last", func(r *reader, a args) *node { return r.relative(a[0], -2) }},
		{"Relative", "今天|今日|本日|today", shifted(Day, 0)},
		{"Relative", "昨天|昨日|yesterday", shifted(Day, -1)},
		{"Relative", "last|previous day", loose(shifted(Day, -1))},
		{"Relative", "前天|前日|day_before_yesterday", shifted(Day, -2)},
		{"Relative", "大前天", shifted(Day, -3)},
		{"Relative", "明天|明日|tomorrow", shifted(Day, 1)},
		{"Relative", "后天|day_after_tomorrow", shifted(Day, 2)},
		{"Relative", "今年", shifted(Year, 0)},
		{"Relative", "去年", shifted(Year, -1)},
		{"Relative", "前年", shifted(Year, -2)},
		{"Relative", "大前年", shifted(Year, -3)},
		{"Relative", "明年", shifted(Year, 1)},
		{"Relative", "Length ago", func(r *reader, a args) *node { return r.relative(a[0], -a[0].n) }},
		{"Relative", "a Unit ago", func(r *reader, a args) *node { return r.relative(a[0], -1) }},
		{"Relative", "Length 前", loose(func(r *reader, a args) *node { return r.relative(a[0], -a[0].n) })}, // or "earlier than that"
		{"Relative", "Offset 周末|weekend", func(r *reader, a args) *node { return inWeek(r, a[0], weekend()) }},
		{"Relative", "Offset Weekday", func(r *reader, a args) *node {
			if day := nthWeekday(a[1].n, 1, Week); a[0].n != -1 || a[0].chinese() {
				return inWeek(r, a[0], day)
			}
			return r.lastOf(nthWeekday(a[1].n, 1, Week))
		}},
		{"Relative", "last MonthName", func(r *reader, a args) *node { return r.lastOf(r.month(a[0].n)) }},
		{"Relative", "this MonthName", func(r *reader, a args) *node {
			return nest(r.relative(&node{unit: Year}, 0), r.month(a[0].n))
		}},

		{"Past", "最近|近|过去|最近的|过去的|最近这|last|past|previous|prior|trailing|rolling|recent|most_recent", nil},
		{"Recent", "Past Length", recent},
		{"Recent", "past|the_last Unit", func(r *reader, a args) *node { return when(a[0].unit != Day, recent(r, a)) }},
		{"Recent", "ttm|ltm", func(r *reader, _ args) *node { return fixed(r.recent(12, Month, false)) }},
		{"Recent", "Length 内|以内|之内|来|以来", loose(recent)}, // or within that time of some event
		{"Recent", "Past Count 个? 完整|完整的|整|full|complete|whole Unit|Units", func(r *reader, a args) *node {
			return fixed(r.counted(a[0].n, a[1].unit, countWhole))
		}},
		{"Recent", "这|these Length", func(r *reader, a args) *node {
			n, u := a[0].n, a[0].unit
			return when(n > 1 || u == Month, fixed(r.counted(n, u, countCurrent).or(r.counted(n, u, countWhole))))
		}},
		{"Recent", "前 Length", func(r *reader, a args) *node {
			n, u := a[0].n, a[0].unit
			if strings.HasSuffix(a[0].text, "季度") && !strings.Contains(a[0].text, "个") { // 前三季度 is a set phrase
				return r.run(r.quarter(1, u), r.quarter(n, u))
			}
			other := r.counted(n, u, countCurrent)
			if first := nest(r.relative(r.plainUnit(Year), 0), r.slice(u, 0, n)); u == Month && n < 12 {
				other = r.eval(first)
			}
			return fixed(r.counted(n, u, countWhole).or(other))
		}},

		{"ToDate", "Unit -? to -? date", func(r *reader, a args) *node { return r.relative(a[0], 0) }},
		{"ToDate", "wtd", shifted(Week, 0)},
		{"ToDate", "mtd", shifted(Month, 0)},
		{"ToDate", "qtd", shifted(Quarter, 0)},
		{"ToDate", "ytd", shifted(Year, 0)},
		{"ToDate", "fytd|fiscal_ytd", func(r *reader, _ args) *node { return r.relative(&node{unit: FiscalYear}, 0) }},
		{"Spot", "Relative|Recent|ToDate", same},
	}
}

func partRules() []rule {
	quarter := func(r *reader, a args) *node { return r.quarter(a[0].n, r.Plain(Quarter)) }
	half := func(nth int) action { return func(r *reader, _ args) *node { return r.half(nth) } }
	day := func(_ *reader, a args) *node { return dayOfMonth(a[0].n) }
	days := func(r *reader, a args) *node { return r.run(dayOfMonth(a[0].n), dayOfMonth(a[1].n)) }
	week := func(r *reader, a args) *node {
		return when(a[0].n <= 53, r.slice(Week, a[0].n-1, 1).with(func(n *node) { n.cycle = Year }))
	}
	return []rule{
		{"MonthName", "MonthWord", same},
		{"Weekday", "周|星期|礼拜 DayOfWeek", same},

		{"Part", "M 月|月份", func(r *reader, a args) *node { return r.month(a[0].n) }},
		{"Part", "元月|元月份", func(r *reader, _ args) *node { return r.month(1) }},
		{"Part", "MonthName", func(r *reader, a args) *node { return r.month(a[0].n) }},
		{"Part", "M To|Dash M 月|月份", func(r *reader, a args) *node { return r.run(r.month(a[0].n), r.month(a[1].n)) }},

		{"Coded", "q Digits", quarter},
		{"Coded", "h Digits", func(r *reader, a args) *node { return r.half(a[0].n) }},
		{"Part", "Coded 季度?", same},
		{"Part", "M 季度", quarter},
		{"Part", "quarter M", quarter},
		{"Part", "Digits q", alone(quarter)},
		{"Part", "Digits h", alone(func(r *reader, a args) *node { return r.half(a[0].n) })},
		{"Part", "Nth Unit", func(r *reader, a args) *node {
			return when(a[1].unit.Step() == Quarter.Step(), r.quarter(a[0].n, a[1].unit))
		}},
		{"Part", "M 财季", func(r *reader, a args) *node { return r.quarter(a[0].n, FiscalQuarter) }},
		{"Part", "fq|fiscal_q Digits", func(r *reader, a args) *node { return r.quarter(a[0].n, FiscalQuarter) }},
		{"Part", "第? M To|Dash 第? M 季度", func(r *reader, a args) *node {
			return r.run(quarter(r, a), r.quarter(a[1].n, r.Plain(Quarter)))
		}},
		{"Part", "上半年", half(1)},
		{"Part", "下半年", half(2)},
		{"Part", "first|1st half", alone(half(1))},
		{"Part", "second|2nd half", alone(half(2))},

		{"Part", "第 Count 周", func(r *reader, a args) *node { return when(a[0].n > 5, week(r, a)) }}, // else perhaps the month's
		{"Part", "week Count", alone(week)},
		{"Part", "w Count", alone(week)},
		{"Part", "Weekday", func(_ *reader, a args) *node { return nthWeekday(a[0].n, 1, Week) }},
		{"Part", "Nth Weekday", alone(func(_ *reader, a args) *node { return nthWeekday(a[1].n, a[0].n, Month) })},

		{"Part", "上旬", is(partOfMonth(1, 10))},
		{"Part", "中旬", is(partOfMonth(11, 20))},
		{"Part", "下旬", is(partOfMonth(21, 0))},
		{"Part", "上半月", is(partOfMonth(1, 15))},
		{"Part", "下半月", is(partOfMonth(16, 0))},
		{"Part", "D 号", day},
		{"Part", "D 日", alone(day)},
		{"Part", "D To|Dash D 号|日", days},
		{"Spot", "Part", same},

		{"Final", "最后|最后的|last|final", nil},
		{"Inner", "Nth Unit", func(r *reader, a args) *node { return r.slice(a[1].unit, a[0].n-1, 1) }},
		{"Inner", "前|头|first Length", func(r *reader, a args) *node { return r.slice(a[0].unit, 0, a[0].n) }},
		{"Inner", "Final Length|Unit", func(r *reader, a args) *node {
			n := max(a[0].n, 1)
			return r.slice(a[0].unit, -n, n)
		}},
		{"Inner", "Final 一个? Weekday", func(_ *reader, a args) *node { return nthWeekday(a[0].n, -1, Month) }},
		{"Inner", "本月|这个月|this_month", func(r *reader, _ args) *node { return r.month(int(r.today.Month())) }},
		{"Inner", "今天|今日|today|this_day", func(r *reader, _ args) *node { return r.monthDay(int(r.today.Month()), r.today.Day()) }},

		{"Spot", "Spot 的|'s? Part|Inner", inside},
		{"Spot", "Year ,|Sep Part", inside},
		{"Spot", "Spot D", loose(func(_ *reader, a args) *node { return when(a[0].chinese(), nest(a[0], dayOfMonth(a[1].n))) })},
		{"Spot", "Spot of|in|,|-|/? Spot", func(_ *reader, a args) *node {
			return when(!a[1].chinese(), nest(a[1], a[0]).withRisk(max(a[0].risk.joined(), a[1].risk.joined())))
		}},
		{"Spot", "Inner of|in the? Spot", func(_ *reader, a args) *node { return nest(a[1], a[0]) }},
		{"Spot", "Part|Inner of the Unit", func(_ *reader, a args) *node { return nest(each(a[1].unit), a[0]) }},
	}
}

func dateRules() []rule {
	ymd := func(y, m, d int) action {
		return func(r *reader, a args) *node { return r.date(a[y].n, a[m].n, a[d].n) }
	}
	monthDay := func(r *reader, a args) *node { return r.monthDay(a[0].n, a[1].n) }
	yearMonth := func(r *reader, a args) *node { return r.date(a[0].n, a[1].n, 0) }
	days := func(r *reader, a args) *node { return r.run(a[0], a[1]) }
	daysOf := func(_ *reader, a args) *node { return when(!a[1].chinese(), nest(a[1], a[0])) }
	return []rule{
		{"Spot", "YYYY Sep MM Sep DD 日|号?", ymd(0, 1, 2)},
		{"Spot", "YYYY MM DD", loose(ymd(0, 1, 2))},
		{"Spot", "MM Sep DD Sep YYYY", ymd(2, 0, 1)},
		{"Spot", "DD Sep MM Sep YYYY", ymd(2, 1, 0)},
		{"Spot", "YYYY -|/ MM", yearMonth},
		{"Spot", "YYYY . MM", alone(yearMonth)},
		{"Spot", "MM -|/ YYYY", alone(func(r *reader, a args) *node { return r.date(a[1].n, a[0].n, 0) })},
		{"Spot", "MM Sep DD", loose(monthDay)},
		{"Spot", "MM .|/ DD 日|号", monthDay},
		{"Spot", "DD Sep MM", loose(func(r *reader, a args) *node { return when(a[0].n > 12, r.monthDay(a[1].n, a[0].n)) })},
		{"Spot", "Digits", func(r *reader, a args) *node {
			switch n := a[0].n; len(a[0].text) {
			case len("200601"):
				return riskyUnless(n >= 199001 && n <= 209912, r.date(n/100, n%100, 0))
			case len("20060102"):
				return when(n%100 > 0, riskyUnless(n >= 19900101 && n <= 20991231, r.date(n/1e4, n/100%100, n%100)))
			}
			return nil
		}},

		// English days of the month. A bare number is one only beside the month's name.
		{"Day", "DD", loose(func(_ *reader, a args) *node { return dayOfMonth(a[0].n) })},
		{"Day", "Ordinal", alone(func(_ *reader, a args) *node { return dayOfMonth(a[0].n) })},
		{"Days", "Day To|Dash the? Day", days},
		{"Spot", "the Day", same},
		{"Spot", "MonthName Sep|the? Day|Days", func(r *reader, a args) *node { return nest(r.month(a[0].n), a[1]).withRisk(safe) }},
		{"Spot", "Day|Days -? MonthName", func(r *reader, a args) *node { return nest(r.month(a[1].n), a[0]).withRisk(safe) }},
		{"Spot", "YYYY Sep MonthName Sep DD", ymd(0, 1, 2)},
		{"Spot", "Day|Days of Spot", daysOf},
		{"Spot", "Days Relative", loose(daysOf)},
		{"Spot", "between the? Day and the? Day of? Spot", func(r *reader, a args) *node { return daysOf(r, args{days(r, a), a[2]}) }},
	}
}

func pointRules() []rule {
	weekOf := func(r *reader, a args) *node {
		return when(a[0].unit == Day, a[0].then(Week, func(s span) span { return s.derive(r.bucket(s.Start, Week, 0).Range) }))
	}
	sized := func(u Unit) action {
		return func(_ *reader, a args) *node { return when(a[0].unit.Step() == u.Step(), whole(a[0])) }
	}
	return []rule{
		{"Point", "the? Spot", same},
		{"Point", "Spot 当天|当日|那天|那一天|这天|这一天|全天", func(_ *reader, a args) *node { return dayItself(a[0]) }},
		{"Point", "Spot 整周|全周", sized(Week)},
		{"Point", "Spot 整月|全月|整个月|一整个月|当月|那个月", sized(Month)},
		{"Point", "Spot 整个季度|全季|全季度", sized(Quarter)},
		{"Point", "Spot 全年|整年|一整年|一年|全年度|那年|那一年|full_year", sized(Year)},
		{"Point", "the? full_year|full-year Spot", sized(Year)},
		{"Point", "整个|all_of|the_whole_of Spot", func(_ *reader, a args) *node { return whole(a[0]) }},
		{"Point", "Spot ,? Weekday", func(_ *reader, a args) *node { return onWeekday(a[0], a[1]) }},
		{"Point", "Spot ( Weekday )", func(_ *reader, a args) *node { return onWeekday(a[0], a[1]) }},
		{"Point", "Weekday|ShortWeekday ,? Spot", func(_ *reader, a args) *node { return when(!a[0].chinese(), onWeekday(a[1], a[0])) }},
		{"Point", "Spot 那周|那一周|当周|所在周|所在的周", weekOf},
		{"Point", "the? week of Spot", weekOf},
		{"Point", "the? week_commencing|week_beginning|week_starting|w/c Spot", func(_ *reader, a args) *node {
			return when(a[0].unit == Day, a[0].then("", func(s span) span { return s.derive(Range{s.Start, addDays(s.Start, 7)}) }))
		}},
	}
}

func stretchRules() []rule {
	between := func(r *reader, a args) *node { return r.between(a[0], a[1]) }
	since := func(r *reader, a args) *node { return r.since(a[0]) }
	open := func(bound func(*reader, *node) span) action {
		return func(r *reader, a args) *node { return fixed(bound(r, a[0])).withRisk(a[0].risk) }
	}
	through := open(func(r *reader, n *node) span { return r.upTo(n, endOf) })
	// "The start of" a period opens a stretch just as the period does, but has no size.
	start := func(n *node) *node { return n.with(func(n *node) { n.unit = "" }) }
	return []rule{
		{"Since", "从|自|自从|from", nil},
		{"Now", "现在|目前|当前|如今|此刻|now|date|present|the_present", nil},
		{"AsOf", "截至|截止|截至到|截止到|as_of|as_at", nil},
		{"SoFar", "至今|迄今|到今|so_far", nil},
		{"SoFar", "To|Dash|AsOf Now", nil},

		{"From", "Point", same},
		{"From", "Spot 年|月? 初", func(_ *reader, a args) *node { return start(a[0]) }},
		{"From", "the? start|beginning of the? Spot", func(_ *reader, a args) *node { return start(a[0]) }},
		{"From", "Unit 初", func(r *reader, a args) *node { return start(r.relative(a[0], 0)) }},
		{"From", "the? start|beginning of the Unit", func(r *reader, a args) *node { return start(r.relative(a[0], 0)) }},
		{"Until", "Point", same},
		{"Until", "Spot 年|月? 底|末", func(_ *reader, a args) *node { return whole(a[0]) }},
		{"Until", "the? end of? the? Spot", func(_ *reader, a args) *node { return whole(a[0]) }},
		{"ItsEnd", "Unit 底|末", func(_ *reader, a args) *node { return when(a[0].unit != Day, each(a[0].unit)) }},
		{"ItsEnd", "the? end of the Unit", func(_ *reader, a args) *node { return each(a[0].unit) }},

		{"Stretch", "Since? From 起|开始? To Until|ItsEnd", between},
		{"Stretch", "Since? From Dash Until|ItsEnd", func(r *reader, a args) *node { // but 2020-05-26 is one day
			return when((a[0].unit.Step() == Year.Step()) == (a[1].unit.Step() == Year.Step()) || a[1].chinese(), between(r, a))
		}},
		{"Stretch", "Since? Day to|through|until Spot", func(r *reader, a args) *node {
			return when(a[1].unit == Day && !a[1].chinese(), between(r, a).withRisk(a[0].risk.joined()))
		}},
		{"Stretch", "between From and Until", between},
		{"Stretch", "From 和|与|跟 Until 之间", between},
		{"Stretch", "Spot AsOf Until", func(r *reader, a args) *node { return r.cutAt(a[0], a[1]) }},
		{"Stretch", "Since|between Spot", func(_ *reader, a args) *node { return when(a[0].run, a[0]) }},

		{"Stretch", "Since? From 起|开始|以来? SoFar", since},
		{"Stretch", "Since? From 以来|起", since},
		{"Stretch", "Since From 开始", since},
		{"Stretch", "since From", since},
		{"Stretch", "between From and Now", since},
		{"Stretch", "so_far in? Spot", since},
		{"Stretch", "Unit 至今", alone(func(r *reader, a args) *node { return r.relative(a[0], 0) })},
		{"Stretch", "Spot ToDate", func(r *reader, a args) *node { return when(r.eval(a[0]).Range == r.eval(a[1]).Range, a[1]) }},

		{"Stretch", "AsOf|through|until|up_to|up_until Until", through},
		{"Stretch", "到 Until 为止", through},
		{"Stretch", "Until 及以前|及之前|or_earlier|and_earlier", through},
		{"Stretch", "AsOf Now", func(r *reader, _ args) *node { return fixed(span{Range: Range{End: r.dataEnd}}) }},
		{"Stretch", "before|prior_to From", open(func(r *reader, n *node) span { return r.upTo(n, startOf) })},
		{"Stretch", "Point 之前|以前", open((*reader).before)},
		{"Stretch", "Point 前", loose(open((*reader).before))}, // or the start of 前五名
		{"Stretch", "from? From 及以后|及之后|onwards|onward|or_later|and_later", open(func(r *reader, n *node) span { return r.onFrom(n, startOf) })},
		{"Stretch", "after Until", open(func(r *reader, n *node) span { return r.onFrom(n, endOf) })},
		{"Stretch", "Point 之后|以后", open(func(r *reader, n *node) span { return r.onFrom(n, startOf).or(r.onFrom(n, endOf)) })},

		{"During", "期间|内|之内|以内|里|这段时间", nil},
		{"Phrase", "Point|Stretch", same},
		{"Phrase", "Stretch During|止|为止|之间|间", same},
		{"Phrase", "Point During", func(r *reader, a args) *node { // the days around a one-day festival are unknown
			return when(!a[0].named || r.eval(a[0]).Days() > 1, a[0])
		}},
		{"Phrase", "Recent 来|以来", same},
		{"Phrase", "from the? Relative|Recent", same}, // orders from last month
		{"Prefaced", "在|于|in|on|for|during|over|within Phrase", same},
	}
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

// number accepts low to high, written with that many digits unless width is 0.
func number(low, high, width int) action {
	return func(_ *reader, a args) *node {
		return when(a[0].n >= low && a[0].n <= high && (width == 0 || utf8.RuneCountInString(a[0].text) == width), a[0])
	}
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
