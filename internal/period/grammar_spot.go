package period

import "strings"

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
			return riskyUnless(r.likelyYear(a[0].n) || a[0].text[0] == '0', plain(r, a))
		}},
		{"Year", "' YY", alone(plain)},
		{"Year", "Num 年", plain},
		{"Year", "Num", loose(plain)},
		{"Year", "YYYY|YY 年? Unit", func(r *reader, a args) *node { return kind(r, a[0], a[1]) }},
		{"Year", "Unit '|-? YYYY|YY", func(r *reader, a args) *node { return kind(r, a[1], a[0]) }},
		{"Year", "fiscal YYYY", func(r *reader, a args) *node { return r.year(a[0].n, FiscalYear, false) }},
		{"Spot", "Year", same},
		{"Spot", "YY Coded", func(r *reader, a args) *node { return nest(plain(r, a), a[1]) }},
		{"Spot", "Coded YY", loose(func(r *reader, a args) *node { return nest(r.year(a[1].n, Year, true), a[0]) })},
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
		{"Relative", "Duration 前", loose(func(r *reader, a args) *node { return r.relative(a[0], -a[0].n) })}, // or "earlier than that"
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
		{"Recent", "Duration 内|以内|之内|来|以来", loose(recent)}, // or within that time of some event
		{"Full", "完整|完整的|整|full|complete|whole", nil},
		{"Recent", "Past Full Unit", func(r *reader, a args) *node { return fixed(r.counted(1, a[0].unit, countWhole)) }},
		{"Recent", "Past Count 个? Full Unit|Units", func(r *reader, a args) *node {
			return fixed(r.counted(a[0].n, a[1].unit, countWhole))
		}},
		{"Recent", "这|these Length", func(r *reader, a args) *node {
			n, u := a[0].n, a[0].unit
			return when(n > 1 || u == Month, fixed(r.counted(n, u, countCurrent).or(r.counted(n, u, countWhole))))
		}},
		{"Recent", "前 Length", loose(func(r *reader, a args) *node { // the previous ones, or the first
			n, u := a[0].n, a[0].unit
			frame := r.plainUnit(Year)
			if u.Step().Months == 0 {
				frame = r.plainUnit(Month)
			}
			other := r.counted(n, u, countCurrent)
			if first := nest(r.relative(frame, 0), r.slice(u, 0, n)); first != nil && !r.eval(first).refused() {
				other = r.eval(first)
			}
			return when(!strings.HasSuffix(a[0].text, "季度"), fixed(r.counted(n, u, countWhole).or(other)))
		})},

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
	fiscalHalf := func(nth int) action {
		return func(r *reader, _ args) *node { return r.half(nth).with(func(n *node) { n.cycle = FiscalYear }) }
	}
	day := func(_ *reader, a args) *node { return dayOfMonth(a[0].n) }
	days := func(r *reader, a args) *node { return r.run(dayOfMonth(a[0].n), dayOfMonth(a[1].n)) }
	week := func(r *reader, a args) *node {
		return when(a[0].n <= 53, r.slice(Week, a[0].n-1, 1).with(func(n *node) { n.cycle = Year }))
	}
	return []rule{
		{"Part", "M 月|月份", func(r *reader, a args) *node { return r.month(a[0].n) }},
		{"Part", "元月|元月份", func(r *reader, _ args) *node { return r.month(1) }},
		{"Part", "month_of? MonthName", func(r *reader, a args) *node { return r.month(a[0].n) }},
		{"Part", "M To|Dash M 月|月份", func(r *reader, a args) *node { return r.run(r.month(a[0].n), r.month(a[1].n)) }},

		{"Coded", "q Digits", quarter},
		{"Coded", "h Digits", func(r *reader, a args) *node { return r.half(a[0].n) }},
		{"Coded", "Digits q", alone(quarter)},
		{"Coded", "Digits h", alone(func(r *reader, a args) *node { return r.half(a[0].n) })},
		{"Part", "Coded 季度?", same},
		{"Part", "M 季度", quarter},
		{"Part", "quarter M", quarter},
		{"Part", "Nth Unit", func(r *reader, a args) *node {
			return when(a[1].unit.Step() == Quarter.Step(), r.quarter(a[0].n, a[1].unit))
		}},
		{"Part", "M 财季", func(r *reader, a args) *node { return r.quarter(a[0].n, FiscalQuarter) }},
		{"Part", "fq|fiscal_q Digits", func(r *reader, a args) *node { return r.quarter(a[0].n, FiscalQuarter) }},
		{"Part", "第? M To|Dash 第? M 季度", func(r *reader, a args) *node {
			return r.run(quarter(r, a), r.quarter(a[1].n, r.Plain(Quarter)))
		}},
		{"Part", "前 Count 季度", func(r *reader, a args) *node { return r.run(r.quarter(1, r.Plain(Quarter)), quarter(r, a)) }},
		{"Part", "上半年", half(1)},
		{"Part", "下半年", half(2)},
		{"Part", "上半财年", fiscalHalf(1)},
		{"Part", "下半财年", fiscalHalf(2)},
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
		{"Same", "本月|这个月|this_month", func(r *reader, _ args) *node { return r.month(int(r.today.Month())) }},
		{"Same", "今天|今日|today|this_day", func(r *reader, _ args) *node { return r.monthDay(int(r.today.Month()), r.today.Day()) }},

		{"Spot", "Spot 的|'s? Part|Inner|Same", inside},
		{"Spot", "Same Relative", func(_ *reader, a args) *node { return when(!a[1].chinese(), nest(a[1], a[0])) }},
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
		{"Spot", "MonthName . YYYY", func(r *reader, a args) *node { return r.date(a[1].n, a[0].n, 0) }},
		{"Spot", "MonthName - YY", func(r *reader, a args) *node { return when(r.likelyYear(a[1].n), r.date(a[1].n, a[0].n, 0)) }},
		{"Spot", "YYYY Sep MonthName Sep DD", ymd(0, 1, 2)},
		{"Spot", "Day|Days of Spot", daysOf},
		{"Spot", "Days Relative", loose(daysOf)},
		{"Spot", "between the? Day and the? Day of? Spot", func(r *reader, a args) *node { return daysOf(r, args{days(r, a), a[2]}) }},
	}
}
