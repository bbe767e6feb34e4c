package period

func pointRules() []rule {
	weekOf := func(r *reader, a args) *node {
		return when(a[0].unit == Day, a[0].then(Week, func(s span) span { return s.derive(r.bucket(s.Start, Week, 0).Range) }))
	}
	sevenDays := func(from int) action {
		return func(_ *reader, a args) *node {
			return when(a[0].unit == Day, a[0].then("", func(s span) span {
				return s.derive(Range{addDays(s.Start, from), addDays(s.Start, from+7)})
			}))
		}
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
		{"Point", "the? week_commencing|week_beginning|week_starting|w/c Spot", sevenDays(0)},
		{"Point", "the? week_ending|week_ended|w/e Spot", sevenDays(-6)},
	}
}

func stretchRules() []rule {
	between := func(r *reader, a args) *node { return r.between(a[0], a[1]) }
	since := func(r *reader, a args) *node { return r.since(a[0]) }
	open := func(bound func(*reader, *node) span) action {
		return func(r *reader, a args) *node { return fixed(bound(r, a[0])).withRisk(a[0].risk) }
	}
	through := open(func(r *reader, n *node) span { return r.upTo(n, endOf) })
	running := func(r *reader, a args) *node { // 2026 YTD, if that is this year
		return when(r.eval(a[0]).Range == r.eval(a[1]).Range, r.since(a[0]))
	}
	allData := func(r *reader, _ args) *node { return fixed(span{Range: Range{End: r.dataEnd}}) }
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
		{"Stretch", "between From and|To Until", between},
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
		{"Stretch", "Spot ToDate", running},
		{"Stretch", "ToDate Spot", running},

		{"Stretch", "AsOf|through|until|up_to|up_until|on_or_before|in_or_before Until", through},
		{"Stretch", "到 Until 为止", through},
		{"Stretch", "Until 及以前|及之前|or_earlier|and_earlier", through},
		{"Stretch", "AsOf Now", allData},
		{"Stretch", "SoFar 为止", allData},
		{"Stretch", "before|prior_to From", open(func(r *reader, n *node) span { return r.upTo(n, startOf) })},
		{"Stretch", "Point 之前|以前", open((*reader).before)},
		{"Stretch", "Point 前", loose(open((*reader).before))}, // or the start of 前五名
		{"Stretch", "from? From 及以后|及之后|onwards|onward|or_later|and_later", open(func(r *reader, n *node) span { return r.onFrom(n, startOf) })},
		{"Stretch", "on_or_after|in_or_after From", open(func(r *reader, n *node) span { return r.onFrom(n, startOf) })},
		{"Stretch", "after Until", open(func(r *reader, n *node) span { return r.onFrom(n, endOf) })},
		{"Stretch", "Point 之后|以后", open(func(r *reader, n *node) span { return r.onFrom(n, startOf).or(r.onFrom(n, endOf)) })},

		{"During", "期间|内|之内|以内|里|这段时间", nil},
		{"Phrase", "Point|Stretch", same},
		{"Phrase", "Stretch During|止|为止|之间|间", same},
		{"Phrase", "Point During", func(r *reader, a args) *node { // the days around a one-day festival are unknown
			return when(a[0].unit != Day && (!a[0].named || r.eval(a[0]).Days() != 1), a[0])
		}},
		{"Phrase", "Recent 来|以来", same},
		{"Phrase", "from the? Relative|Recent", same}, // orders from last month
		{"Prefaced", "在|于|in|on|for|during|over|within Phrase", same},
	}
}
