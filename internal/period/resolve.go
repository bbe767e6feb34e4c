package period

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// Period is what a time phrase means on one day. It marshals as its Range alone.
type Period struct {
	// Range is the days meant. This week, month, quarter or year and "X to date"
	// end with the data, but keep at least their first day. A period named
	// outright is whole even while it runs.
	Range
	Whole    Range // the full period that a to-date Range is part of; otherwise Range
	Unit     Unit  // set if Whole is exactly one bucket
	Previous Shift // to the period before (环比); zero if a bound is open or there is none
	YearAgo  Shift // to the same period last year (同比); zero if a bound is open
	Entire   bool  // all of it was asked for in so many words: 全年, 整个
	Floating bool  // no year was said or implied, so the latest to have begun was taken
	Dated    bool  // a year was said: 2024年3月 or 去年, but not 上个月
	Label    lang.Text
}

// maxPhrase is the most characters that Resolve reads.
const maxPhrase = 200

// Resolve returns the period that the whole of phrase names, or a
// [fault.UnknownPeriod] that says why there is none.
func (c *Calendar) Resolve(phrase string, now time.Time) (Period, error) {
	if utf8.RuneCountInString(phrase) > maxPhrase {
		return Period{}, fault.New(fault.UnknownPeriod,
			"a time phrase may have at most %d characters", "时间说法最多 %d 个字符", maxPhrase)
	}
	r := c.reader(now)
	chart := r.parse(normalize(phrase))
	readings := chart.readings(0, "Phrase", "Prefaced")
	if len(readings) == 0 || readings[len(readings)-1].end != len(chart.tokens) {
		return Period{}, fault.New(fault.UnknownPeriod,
			"%q is not a known period; give dates such as 2025-03-01 to 2025-03-15, or define it under calendar.periods",
			"无法识别时间 %q；请写明日期（如 2025-03-01到2025-03-15），或在 calendar.periods 中定义", phrase)
	}
	s := readings[len(readings)-1].span
	if s.refused() {
		return Period{}, r.explain(phrase, s)
	}
	return r.period(s), nil
}

func normalize(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// A reading is what a run of tokens means, all its parses considered.
type reading struct {
	span
	end  int
	risk risk
}

// readings returns what the symbols found at token start mean, shortest first.
// Parses of the same tokens that name different days make an ambiguous reading.
func (c *chart) readings(start int, symbols ...string) []reading {
	var found []reading
	for _, it := range c.items[start] {
		if !slices.Contains(symbols, it.symbol) {
			continue
		}
		s := c.reader.eval(it.node)
		if s.outOfBounds() {
			s = s.refuse(outOfBounds)
		}
		if i := slices.IndexFunc(found, func(f reading) bool { return f.end == it.end }); i >= 0 {
			found[i].span, found[i].risk = found[i].or(s), min(found[i].risk, it.node.risk)
		} else {
			found = append(found, reading{s, it.end, it.node.risk})
		}
	}
	slices.SortFunc(found, func(a, b reading) int { return cmp.Compare(a.end, b.end) })
	return found
}

func (s span) outOfBounds() bool {
	beyond := func(day time.Time) bool { return day.Year() < minYear || day.Year() > maxYear }
	return s.Range == Range{} || !s.Start.IsZero() && beyond(s.Start) || !s.End.IsZero() && beyond(s.last())
}

func (r *reader) explain(phrase string, s span) error {
	refuse := func(en, zh string, args ...any) error {
		return fault.New(fault.UnknownPeriod, "%q "+en, "时间 %q "+zh, append([]any{phrase}, args...)...)
	}
	switch s.refusal {
	case ambiguous:
		return refuse("is ambiguous: it may mean %s, or %s; say which", "有歧义：可能指%s，也可能指%s；请写明是哪一个",
			r.period(s).Label, r.period(*s.rival).Label)
	case backwards:
		return refuse("ends before it starts; put the earlier date first", "的结束早于开始；请把较早的日期写在前面")
	case wrongWeekday:
		return refuse("has the wrong weekday for %s; check the date", "的星期与%s不符；请核对日期", r.label(s.Range, Day))
	case noDayItself:
		return refuse("names one day of %s, but calendar.periods gives it no day; give the date",
			"指%s中的一天，但 calendar.periods 没有为它设置 day；请写明日期", s.label)
	case outOfBounds:
		return refuse("reaches outside the years %d to %d", "超出了 %d 年至 %d 年的范围", minYear, maxYear)
	}
	return refuse("is an impossible date: the calendar has no such day or period; check it", "在日历中不存在；请核对日期")
}
