package period

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"wenshu/internal/lang"
)

// A festival is a named period, built in or configured.
type festival struct {
	names []string
	rule  func(year int) occurrence // nil if it has only dates
	dates map[int]occurrence
	moves bool // its rule gives other dates each year
}

// An occurrence belongs to the year of its key day.
type occurrence struct {
	Range
	day time.Time // zero if not given
}

func (o occurrence) key() time.Time { return cmp.Or(o.day, o.Start) }

// A monthDay is a day of any year, written as the number MMDD.
type monthDay int

func (d monthDay) in(year int, lunar bool) time.Time {
	month, day := int(d/100), int(d%100)
	days := Range{date(year, time.Month(month), 1), date(year, time.Month(month+1), 1)}
	if lunar {
		days = lunarYearOf(year).months[month-1]
	}
	return addDays(days.Start, min(day, days.Days())-1)
}

// yearly returns the rule for start to end, which may cross a year end; day may
// be 0. A day that a month lacks is its last, so lunar 12-30 is always New Year's Eve.
func yearly(start, end, day monthDay, lunar bool) func(int) occurrence {
	return func(year int) occurrence {
		key := cmp.Or(day, start)
		if lunar && key >= 1201 { // the twelfth month goes with the new year that it leads to
			year--
		}
		if key < start {
			year--
		}
		on := func(d monthDay) time.Time {
			if d < start {
				return d.in(year+1, lunar)
			}
			return d.in(year, lunar)
		}
		o := occurrence{Range: Range{on(start), addDays(on(end), 1)}}
		if day != 0 {
			o.day = on(day)
		}
		return o
	}
}

func builtInFestivals() []*festival {
	named := func(names string, moves bool, rule func(int) occurrence) *festival {
		return &festival{names: strings.Split(names, "|"), rule: rule, moves: moves}
	}
	solar := func(names string, start, end monthDay) *festival {
		return named(names, false, yearly(start, end, start, false))
	}
	lunar := func(names string, day monthDay) *festival { return named(names, true, yearly(day, day, day, true)) }
	return []*festival{
		solar("元旦|元旦节|New Year's Day", 101, 101),
		solar("情人节|Valentine's Day", 214, 214),
		solar("妇女节|三八节|三八妇女节|Women's Day", 308, 308),
		solar("五一|劳动节|五一节|五一劳动节|五一假期|May Day", 501, 505),
		solar("儿童节|六一儿童节|Children's Day", 601, 601),
		solar("国庆|国庆节|国庆假期|国庆黄金周|十一假期|十一黄金周|National Day", 1001, 1007),
		solar("平安夜|Christmas Eve", 1224, 1224),
		solar("圣诞节|圣诞|Christmas|Christmas Day", 1225, 1225),
		named("春节|过年|Spring Festival|Chinese New Year|Lunar New Year", true, yearly(1230, 106, 101, true)),
		lunar("除夕|大年三十|Chinese New Year's Eve", 1230),
		lunar("大年初一|正月初一|Chinese New Year's Day", 101),
		lunar("元宵节|元宵|Lantern Festival", 115),
		lunar("端午节|端午|Dragon Boat Festival", 505),
		lunar("七夕|七夕节|Qixi", 707),
		lunar("中秋节|中秋|Mid-Autumn Festival", 815),
		lunar("重阳节|重阳|Double Ninth Festival", 909),
		lunar("腊八节|腊八|Laba Festival", 1208),
		named("清明节|清明|Qingming", true, func(year int) occurrence { return occurrence{Range: oneDay(lunarYearOf(year).qingming)} }),
	}
}

// nameKey is equal for names that are the same tokens.
func nameKey(name string) string { return strings.Join(literalChoice(normalize(name)).words, " ") }

// nameGrammar makes each name a Part. A configured period that shares a name
// with a built-in one replaces it, and takes over the names that no other has.
func nameGrammar(configured []*festival) grammar {
	g, owners := grammar{}, map[string]*festival{}
	claim := func(f *festival, names []string) {
		part := &rule{head: "Part", action: is(&node{cycle: Year, named: true, at: f.within})}
		for _, name := range names {
			if key := nameKey(name); owners[key] == nil {
				owners[key] = f
				g.add(production{rule: part, first: choice{words: strings.Fields(key)}})
			}
		}
	}
	for _, f := range configured {
		claim(f, f.names)
	}
	for _, f := range builtInFestivals() {
		heir := f
		if i := slices.IndexFunc(f.names, func(name string) bool { return owners[nameKey(name)] != nil }); i >= 0 {
			heir = owners[nameKey(f.names[i])]
			heir.names = append(heir.names, f.names...)
		}
		claim(heir, f.names)
	}
	return g
}

func (f *festival) in(year int) (occurrence, bool) {
	if o, ok := f.dates[year]; ok || f.rule == nil || year < minYear || year > maxYear {
		return o, ok
	}
	return f.rule(year), true
}

// within returns the occurrence in a calendar or fiscal year.
func (f *festival) within(frame span) span {
	year := frame.Start.Year()
	o, ok := f.in(year)
	if frame.last().Year() > year && (!ok || o.key().Before(frame.Start)) {
		year++
		o, ok = f.in(year)
		ok = ok && frame.holds(o.key())
	}
	if !ok {
		return frame.refuse(absent)
	}
	s := span{Range: o.Range, day: o.day, irregular: true, label: f.label(strconv.Itoa(year))}
	if before, ok := f.in(year - 1); ok && (f.moves || f.dates != nil) {
		from, to := before.Start, o.Start
		if !before.day.IsZero() && !o.day.IsZero() {
			from, to = before.day, o.day
		}
		s.yearAgo.Days = Range{from, to}.Days()
	}
	return s
}

// label uses the first name, or in English the first that is not Chinese.
func (f *festival) label(year string) lang.Text {
	english := max(0, slices.IndexFunc(f.names, func(name string) bool { return !hasHan(name) }))
	return lang.Text{En: f.names[english] + " " + year, Zh: year + "年" + f.names[0]}
}
