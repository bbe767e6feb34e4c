package period

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

var configs = map[string]Config{
	"default":  {},
	"current":  {Recent: "current", WeekStart: "sunday"},
	"rolling":  {Recent: "rolling", DataThrough: "yesterday", Timezone: "America/New_York"},
	"april":    {FiscalYearStart: 4},
	"february": {FiscalYearStart: 2, FiscalYearName: "start", PlainPeriods: "fiscal"},
	"shop": {DataThrough: "yesterday", Periods: []Named{
		{Name: "618", Start: "06-01", End: "06-18", Day: "06-18"},
		{
			Name: "双11", Synonyms: []string{"双十一", "Double 11"}, Start: "11-01", End: "11-11", Day: "11-11",
			Dates: []Dates{{Start: "2024-10-21", End: "2024-11-11", Day: "2024-11-11"}},
		},
		{Name: "国庆假期", Start: "10-01", End: "10-08"},
		{Name: "年货节", Start: "12-23", End: "01-15", Lunar: true},
		{Name: "冬促", Start: "12-20", End: "01-05"},
		{Name: "店庆", Dates: []Dates{{Start: "2024-05-10", End: "2024-05-12"}}},
	}},
}

type phraseCase struct {
	calendar     *Calendar
	now          time.Time
	phrase, want string
	found        bool
}

func phraseCases(t testing.TB) []phraseCase {
	data, err := os.ReadFile("testdata/phrases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []phraseCase
	var pc phraseCase
	for line := range strings.SplitSeq(string(data), "\n") {
		if fields := strings.Fields(line); strings.HasPrefix(line, "@") {
			pc.calendar, pc.now = calendar(t, fields[2]), day(fields[1]).Add(10*time.Hour)
		} else if phrases, want, ok := strings.Cut(line, " = "); ok && line[0] != '#' {
			for phrase := range strings.SplitSeq(phrases, " | ") {
				phrase, risky := strings.CutPrefix(phrase, "~")
				pc.phrase, pc.want, pc.found = phrase, want, !risky && want[0] != '!'
				cases = append(cases, pc)
			}
		}
	}
	return cases
}

func TestPhrases(t *testing.T) {
	for _, pc := range phraseCases(t) {
		p, err := pc.calendar.Resolve(pc.phrase, pc.now)
		if words, refused := strings.CutPrefix(pc.want, "! "); refused {
			if !fault.Is(err, fault.UnknownPeriod) || !strings.Contains(err.Error(), words) {
				t.Errorf("%s = %s, %v; want a refusal with %q", pc.phrase, show(p.Range), err, words)
			}
		} else if err != nil || show(p.Range) != pc.want {
			t.Errorf("%s = %s, %v; want %s", pc.phrase, show(p.Range), err, pc.want)
			continue
		}
		text := normalize(pc.phrase)
		if found := slices.Contains(pc.calendar.Find(text, pc.now), Match{0, len(text), p}); found != pc.found {
			t.Errorf("Find offers %s: %t, want %t", pc.phrase, found, pc.found)
		}
	}
}

var wednesday = day("2026-03-18")

func resolve(t *testing.T, c *Calendar, phrase string) Period {
	t.Helper()
	p, err := c.Resolve(phrase, wednesday)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestComparisons(t *testing.T) {
	c := calendar(t, "shop")
	for _, tc := range []struct {
		phrase            string
		unit              Unit
		previous, yearAgo string
	}{
		{"昨天", Day, "2026-03-16", "2025-03-17"},
		{"本周", Week, "2026-03-09..2026-03-10", "2025-03-16..2025-03-17"},
		{"本月", Month, "2026-02-01..2026-02-17", "2025-03-01..2025-03-17"},
		{"本季度", Quarter, "2025-10-01..2025-12-17", "2025-01-01..2025-03-17"},
		{"今年", Year, "2025-01-01..2025-03-17", "2025-01-01..2025-03-17"},
		{"年初至今", Year, "2025-01-01..2025-03-17", "2025-01-01..2025-03-17"},
		{"月初至今", Month, "2026-02-01..2026-02-17", "2025-03-01..2025-03-17"},
		{"25年2月", Month, "2025-01-01..2025-01-31", "2024-02-01..2024-02-29"},
		{"2026-02-01到2026-02-28", Month, "2026-01-01..2026-01-31", "2025-02-01..2025-02-28"},
		{"最近7天", "", "2026-03-04..2026-03-10", "2025-03-11..2025-03-17"},
		{"最近两周", "", "2026-02-16..2026-03-01", "2025-03-02..2025-03-15"},
		{"最近3个月", "", "2025-09-01..2025-11-30", "2024-12-01..2025-02-28"},
		{"去年下半年", "", "2025-01-01..2025-06-30", "2024-07-01..2024-12-31"},
		{"1-2月", "", "2025-11-01..2025-12-31", "2025-01-01..2025-02-28"},
		{"3月5日到9日", "", "2026-02-28..2026-03-04", "2025-03-05..2025-03-09"},
		{"上周末", "", "2026-03-07..2026-03-08", "2025-03-14..2025-03-15"},
		{"上旬", "", "", "2025-03-01..2025-03-10"},
		{"618", "", "", "2024-06-01..2024-06-18"},
		{"春节", "", "", "2025-01-28..2025-02-03"},
		{"春节当天", Day, "2026-02-16", "2025-01-29"},
		{"除夕到元宵节", "", "2026-01-31..2026-02-15", "2025-01-28..2025-02-12"},
		{"截至2月底", "", "", ""},
	} {
		p := resolve(t, c, tc.phrase)
		back := func(s Shift) string {
			if s == (Shift{}) {
				return ""
			}
			return show(s.Back(p.Range))
		}
		if p.Unit != tc.unit || back(p.Previous) != tc.previous || back(p.YearAgo) != tc.yearAgo {
			t.Errorf("%s: unit %q, previous %s, year ago %s; want %v", tc.phrase, p.Unit, back(p.Previous), back(p.YearAgo), tc)
		}
	}
}

func TestFloatingAndDated(t *testing.T) {
	c := calendar(t, "shop")
	for want, phrases := range map[[2]bool]string{
		{true, false}:  "2月 双11 Q3 周三 1-3月 3月1日以来 截至2月底 11月到昨天 双11当天",
		{false, true}:  "2024年3月 去年3月 去年 今年 去年11月到2月 去年双11当天 FY25 2026-02-01",
		{false, false}: "上个月 最近7天 上周三 本月5号 昨天",
	} {
		for phrase := range strings.FieldsSeq(phrases) {
			if p := resolve(t, c, phrase); [2]bool{p.Floating, p.Dated} != want {
				t.Errorf("%s: floating %t, dated %t; want %v", phrase, p.Floating, p.Dated, want)
			}
		}
	}
}

func TestLabels(t *testing.T) {
	for _, tc := range []struct{ calendar, phrase, zh, en string }{
		{"shop", "昨天", "2026年3月17日", "March 17, 2026"},
		{"shop", "上个月", "2026年2月", "February 2026"},
		{"shop", "上季度", "2025年第四季度", "Q4 2025"},
		{"shop", "下半年", "2025年下半年", "H2 2025"},
		{"shop", "去年", "2025年", "2025"},
		{"shop", "本月", "2026年3月1日至17日", "March 1–17, 2026"},
		{"shop", "今年", "2026年1月1日至3月17日", "January 1 – March 17, 2026"},
		{"shop", "近半年", "2025年9月至2026年2月", "September 2025 – February 2026"},
		{"shop", "近两年", "2024年至2025年", "2024–2025"},
		{"shop", "双十一", "2025年双11", "Double 11 2025"},
		{"shop", "国庆", "2025年国庆假期", "National Day 2025"},
		{"shop", "截至2月底", "截至2026年2月28日", "through February 28, 2026"},
		{"april", "上个财季", "2026财年Q3", "FY2026 Q3"},
		{"february", "去年", "2025财年", "FY2025"},
	} {
		if got := resolve(t, calendar(t, tc.calendar), tc.phrase).Label; got != (lang.Text{En: tc.en, Zh: tc.zh}) {
			t.Errorf("%s is labelled %v, want %s and %s", tc.phrase, got, tc.en, tc.zh)
		}
	}
}

func TestResolveRefusesLongText(t *testing.T) {
	_, err := calendar(t, "default").Resolve(strings.Repeat("年", maxPhrase+1), wednesday)
	if !fault.Is(err, fault.UnknownPeriod) || !strings.Contains(err.Error(), "at most 200") {
		t.Errorf("got %v", err)
	}
}

func calendar(t testing.TB, name string) *Calendar {
	t.Helper()
	c, err := NewCalendar(configs[name])
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func day(iso string) time.Time {
	d, err := time.Parse(time.DateOnly, iso)
	if err != nil {
		panic(err)
	}
	return d
}

// show writes the first and last days of r, or the only one.
func show(r Range) string {
	var first, last string
	if !r.Start.IsZero() {
		first = r.Start.Format(time.DateOnly)
	}
	if !r.End.IsZero() {
		last = r.last().Format(time.DateOnly)
	}
	if first == last {
		return first
	}
	return first + ".." + last
}
