package period

import (
	"encoding/json"
	"strings"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

func TestShiftBack(t *testing.T) {
	for _, tc := range []struct {
		shift            Shift
		start, end, want string
	}{
		{Shift{Months: 1}, "2026-03-01", "2026-04-01", "2026-02-01..2026-02-28"},
		{Shift{Months: 1}, "2026-02-01", "2026-03-01", "2026-01-01..2026-01-31"},
		{Shift{Months: 1}, "2026-03-01", "2026-03-31", "2026-02-01..2026-02-28"},
		{Shift{Months: 1}, "2026-03-31", "2026-04-01", "2026-02-28"},
		{Shift{Months: 12}, "2025-02-01", "2025-03-01", "2024-02-01..2024-02-29"},
		{Shift{Months: 12}, "2025-02-28", "2025-03-01", "2024-02-28"},
		{Shift{Months: 12}, "2024-02-29", "2024-03-01", "2023-02-28"},
		{Shift{Days: 7}, "2026-01-01", "2026-01-03", "2025-12-25..2025-12-26"},
	} {
		if got := show(tc.shift.Back(Range{day(tc.start), day(tc.end)})); got != tc.want {
			t.Errorf("%v gives %s", tc, got)
		}
	}
	if got := show(Year.Step().Back(Range{End: day("2026-03-01")})); got != "..2025-02-28" {
		t.Errorf("an open range gives %s", got)
	}
}

func TestRangeJSON(t *testing.T) {
	for text, r := range map[string]Range{
		`{"start":"2026-02-01","end":"2026-03-01"}`: {day("2026-02-01"), day("2026-03-01")},
		`{"end":"2026-03-01"}`:                      {End: day("2026-03-01")},
		`{}`:                                        {},
	} {
		if got, err := json.Marshal(r); err != nil || string(got) != text {
			t.Errorf("wrote %s, %v; want %s", got, err, text)
		}
		var got Range
		if err := json.Unmarshal([]byte(text), &got); err != nil || got != r {
			t.Errorf("read %s as %v, %v", text, got, err)
		}
	}
	if json.Unmarshal([]byte(`{"start":"2026-02-30"}`), new(Range)) == nil {
		t.Error("read an impossible date")
	}
}

func TestNewCalendarReportsEveryProblem(t *testing.T) {
	_, err := NewCalendar(Config{
		Timezone: "Local", WeekStart: "mon", FiscalYearStart: 13, FiscalYearName: "middle", PlainPeriods: "lunar",
		DataThrough: "tomorrow", Recent: "some", DefaultPeriod: "lately",
		Periods: []Named{
			{Start: "13-01", End: "02-30"},
			{Name: "a", Start: "12-20", End: "01-05", Day: "01-06"},
			{Name: "b", Synonyms: []string{"A"}},
			{Name: "c", Start: "02-30", End: "03-31", Lunar: true},
			{Name: "d", Dates: []Dates{
				{Start: "2025-1-1"}, {Start: "2025-02-02", End: "2025-02-01"}, {Start: "2025-02-02", Day: "2025-02-03"},
				{Start: "2025-03-01"}, {Start: "2025-04-01"},
			}},
		},
	})
	keys := strings.Fields(`timezone week_start fiscal_year_start fiscal_year_name plain_periods data_through recent default_period
		periods[0].name periods[0].start periods[0].end periods[1].day periods[2].start periods[2].synonyms[0] periods[3].end
		periods[4].dates[0].start periods[4].dates[1].end periods[4].dates[2].day periods[4].dates[4]`)
	if !fault.Is(err, fault.BadProject) {
		t.Fatalf("got %v", err)
	}
	all := err.(interface{ Unwrap() []error }).Unwrap()
	var zh []string
	for _, problem := range all {
		zh = append(zh, fault.From(problem).In(lang.Zh))
	}
	for _, key := range keys {
		if !strings.Contains(err.Error(), "calendar."+key+": ") || !strings.Contains(strings.Join(zh, "\n"), "calendar."+key+"：") {
			t.Errorf("no problem names %s", key)
		}
	}
	if len(all) != len(keys) {
		t.Errorf("got %d problems, want %d:\n%v", len(all), len(keys), err)
	}
}
