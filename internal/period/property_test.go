package period

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"wenshu/internal/fault"
)

// clocks returns the awkward days and some random ones, at 10:00 UTC.
func clocks(random int) []time.Time {
	var all []time.Time
	for iso := range strings.FieldsSeq("2026-01-01 2024-01-01 2024-02-29 2025-03-01 2025-03-31 2026-12-31") {
		all = append(all, day(iso).Add(10*time.Hour))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range random {
		all = append(all, addDays(all[0], rng.IntN(4000)-2000))
	}
	return all
}

func checkPeriod(t *testing.T, c *Calendar, phrase string, now time.Time, p Period) {
	t.Helper()
	check := func(ok bool, want string) {
		if !ok {
			t.Errorf("%q on %s is %s: want %s", phrase, now.Format(time.DateOnly), show(p.Range), want)
		}
	}
	for _, bound := range []time.Time{p.Start, p.End, p.Whole.Start, p.Whole.End} {
		check(bound.Location() == time.UTC && bound.Equal(date(bound.Date())), "midnight UTC")
	}
	check(p.Label.En != "" && p.Label.Zh != "", "labels")
	if p.open() {
		check(p.Range != Range{} && p.Whole == p.Range && p.Previous == Shift{} && p.YearAgo == Shift{}, "one bound and no comparisons")
		return
	}
	check(p.Start.Before(p.End), "start before end")
	check(p.Whole.Start.Equal(p.Start) && !p.Whole.End.Before(p.End), "the range to begin its whole")
	check(p.Unit == "" || c.bucket(p.Start, p.Unit, 0).Range == p.Whole, "the whole to be one unit")
	for _, s := range []Shift{p.Previous, p.YearAgo} {
		back := s.Back(p.Range)
		check(s.Months >= 0 && s.Days >= 0 && s.Months*s.Days == 0 && back.Start.Before(back.End), "a shift into the past")
	}
	check(p.Previous == Shift{} || !p.Previous.Back(p.Range).End.After(p.Start), "the previous period to be over")
}

// Every phrase, under every calendar and clock, is a sound period whose labels read back as the same days.
func TestPeriodsAreSound(t *testing.T) {
	cases := phraseCases(t)
	for name := range configs {
		c := calendar(t, name)
		for _, now := range clocks(3) {
			read := map[string]bool{}
			for _, pc := range cases {
				p, err := c.Resolve(pc.phrase, now)
				if err != nil {
					continue
				}
				checkPeriod(t, c, pc.phrase, now, p)
				for _, label := range []string{p.Label.En, p.Label.Zh} {
					if read[label] {
						continue
					}
					read[label] = true
					if again, err := c.Resolve(label, now); err != nil || again.Range != p.Range {
						t.Errorf("%s: %q is %s, but its label %q is %s, %v", name, pc.phrase, show(p.Range), label, show(again.Range), err)
					}
				}
			}
		}
	}
}

// Buckets tile time, and Offset gives SQL the same ones.
func TestBuckets(t *testing.T) {
	plain := calendar(t, "default")
	weekdays := strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	for month := 1; month <= 12; month++ {
		c, err := NewCalendar(Config{FiscalYearStart: month, WeekStart: weekdays[month%7]})
		if err != nil {
			t.Fatal(err)
		}
		for _, now := range clocks(40) {
			d := c.Today(now)
			if int(c.Floor(d, FiscalYear).Month()) != month || !strings.EqualFold(c.Floor(d, Week).Weekday().String(), weekdays[month%7]) {
				t.Errorf("calendar %d starts the year or week of %v on the wrong day", month, d)
			}
			for _, u := range []Unit{Day, Week, Month, Quarter, Year, FiscalQuarter, FiscalYear} {
				start := c.Floor(d, u)
				bucket := Range{start, u.Step().Forward(start)}
				if !bucket.holds(d) || c.Floor(bucket.last(), u) != start || c.Floor(bucket.End, u) != bucket.End {
					t.Errorf("calendar %d: the %s of %v is %s", month, u, d, show(bucket))
				}
				base, by := c.Offset(u)
				if got := by.Forward(plain.Floor(by.Back(oneDay(d)).Start, base)); got != start {
					t.Errorf("calendar %d: Offset puts the %s of %v at %v, want %v", month, u, d, got, start)
				}
				if p, err := c.Resolve(c.BucketLabel(d, u).Zh, now); err != nil || p.Range != bucket {
					t.Errorf("calendar %d: %v is %s, %v; want %s", month, c.BucketLabel(d, u), show(p.Range), err, show(bucket))
				}
			}
		}
	}
}

func TestOnlyTheCalendarsZoneMatters(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	for _, hours := range []int{-11, 0, 14} {
		time.Local = time.FixedZone("process", hours*60*60)
		now := day("2025-12-31").Add(16 * time.Hour).Local()
		for name, want := range map[string]string{"default": "2026-01-01", "rolling": "2025-12-31"} {
			if p, err := calendar(t, name).Resolve("今天", now); err != nil || show(p.Range) != want {
				t.Errorf("at UTC%+d, today in the %s calendar is %s, %v; want %s", hours, name, show(p.Range), err, want)
			}
		}
	}
}

// checkText checks that whatever Find offers is sound and is what Resolve gives.
func checkText(t *testing.T, c *Calendar, text string, now time.Time) {
	t.Helper()
	if p, err := c.Resolve(text, now); err == nil {
		checkPeriod(t, c, text, now, p)
	} else if !fault.Is(err, fault.UnknownPeriod) {
		t.Errorf("%q: %v", text, err)
	}
	text = normalize(text)
	if value, length := Number(text); length > len(text) || value.IsNegative() || !utf8.ValidString(text[:length]) {
		t.Errorf("Number(%q) = %s, %d", text, value, length)
	}
	for _, m := range c.Find(text, now) {
		phrase := text[m.Start:m.End]
		checkPeriod(t, c, phrase, now, m.Period)
		if p, err := c.Resolve(phrase, now); len(phrase) <= maxPhrase && (err != nil || p.Range != m.Period.Range) {
			t.Errorf("%q in %q is %s, but alone %s, %v", phrase, text, show(m.Period.Range), show(p.Range), err)
		}
	}
}

func allCalendars(t testing.TB) []*Calendar {
	var calendars []*Calendar
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		calendars = append(calendars, calendar(t, name))
	}
	return calendars
}

// TestGeneratedPhrases expands the grammar at random, which reaches deeper than mutated bytes do.
func TestGeneratedPhrases(t *testing.T) {
	numbers := strings.Fields("0 1 2 3 4 9 12 25 29 31 53 2024 2026 9999 202502")
	patterns := map[string][]string{
		"Digits": numbers, "Spelled": numbers, "Num": append(strings.Fields("一 三 十二 two"), numbers...),
		"Part": {"春节", "双11", "冬促", "店庆", "腊八"},
	}
	for _, ru := range phraseRules() {
		patterns[ru.head] = append(patterns[ru.head], ru.pattern)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	pick := func(list []string) string { return list[rng.IntN(len(list))] }
	var expand func(symbol string) string
	expand = func(symbol string) string {
		if patterns[symbol] == nil {
			return strings.ReplaceAll(symbol, "_", " ")
		}
		var words []string
		for field := range strings.FieldsSeq(pick(patterns[symbol])) {
			if field, optional := strings.CutSuffix(field, "?"); !optional || rng.IntN(3) == 0 {
				words = append(words, expand(pick(strings.Split(field, "|"))))
			}
		}
		return strings.Join(words, " ")
	}
	calendars, nows := allCalendars(t), clocks(7)
	for i := range 5000 {
		checkText(t, calendars[i%len(calendars)], expand(pick([]string{"Phrase", "Stretch", "Spot"})), nows[i%len(nows)])
	}
}

func FuzzText(f *testing.F) {
	for _, text := range []string{
		"25年9月到26年2月逐月", "去年双11当天", "截至上个月底", "最近三个月", "2025财年第一季度", "上周三(周三)", "春节以来", "1.5万5千",
		"from Aug 15 to Sep 10, 2025", "the last 14 days", "2026-02-01", "two hundred and five", "Q1-Q3 FY25",
	} {
		f.Add(text, uint16(len(text)*1000))
	}
	calendars := allCalendars(f)
	f.Fuzz(func(t *testing.T, text string, seed uint16) {
		checkText(t, calendars[int(seed)%len(calendars)], text, addDays(day("2020-01-01"), int(seed)/16))
	})
}
