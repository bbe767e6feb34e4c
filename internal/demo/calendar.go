package demo

import (
	"iter"
	"math"
	"time"

	"github.com/6tail/lunar-go/calendar"

	"wenshu/internal/fault"
)

// Days and timestamps are Beijing wall-clock readings held in UTC.
const oneDay = 24 * time.Hour

var (
	firstSignup = time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC)
	firstDay    = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	// finalDay bounds the data at under a million orders.
	finalDay = time.Date(2040, 12, 31, 0, 0, 0, 0, time.UTC)
)

// Yesterday returns the last day that the retailer has data for at the moment now.
func Yesterday(now time.Time) time.Time {
	return dateOf(now.In(time.FixedZone("Beijing", 8*60*60))).Add(-oneDay)
}

// lastDay returns t's date, if the data can end there.
func lastDay(t time.Time) (time.Time, error) {
	day := dateOf(t)
	if day.Before(firstDay) || day.After(finalDay) {
		return day, fault.New(fault.UnknownPeriod,
			"the demo data cannot end on %s: its last day must be from %s to %s; check the date given and this computer's clock",
			"演示数据不能截止于 %s：最后一天须在 %s 至 %s 之间；请检查所给日期和本机时钟",
			date(day), date(firstDay), date(finalDay))
	}
	return day, nil
}

func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

func monthOf(t time.Time) time.Time { return dateOf(t).AddDate(0, 0, 1-t.Day()) }
func isMonthEnd(day time.Time) bool { return day.Add(oneDay).Day() == 1 }

// serial numbers a day as yyyymmdd.
func serial(day time.Time) int {
	y, m, d := day.Date()
	return y*10_000 + int(m)*100 + d
}

// days yields first to last inclusive.
func days(first, last time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for day := first; !day.After(last) && yield(day); {
			day = day.Add(oneDay)
		}
	}
}

// traffic says how busy each day is.
type traffic struct {
	Daily, Growth, Weekend, Festival float64
	Months                           [12]float64
	Promotions                       []struct {
		From, To string // MM-DD
		Lift     float64
	}
}

// orders returns how many orders to expect on day.
func (t *traffic) orders(day time.Time) float64 {
	n := t.Daily * t.size(day) * t.Months[day.Month()-1] * t.lift(day)
	if day.Weekday() == time.Saturday || day.Weekday() == time.Sunday {
		n *= t.Weekend
	}
	if isFestival(day) {
		n *= t.Festival
	}
	return n
}

// size returns the company's size on day, as a multiple of its size on firstDay.
func (t *traffic) size(day time.Time) float64 {
	years := float64(day.Sub(firstDay)/oneDay) / 365
	return math.Sqrt(1 + 2*t.Growth*years)
}

// lift returns how many times busier a promotion makes day: 1 if there is none.
func (t *traffic) lift(day time.Time) float64 {
	monthDay := day.Format("01-02")
	for _, p := range t.Promotions {
		if p.From <= monthDay && monthDay <= p.To {
			return p.Lift
		}
	}
	return 1
}

// isFestival reports whether day is from the eve to the fifth day of the lunar year.
func isFestival(day time.Time) bool {
	if day.Month() > time.February {
		return false
	}
	newYear := calendar.NewSolarFromJulianDay(calendar.NewLunarMonthFromYm(day.Year(), 1).GetFirstJulianDay())
	since := day.YearDay() - time.Date(day.Year(), time.Month(newYear.GetMonth()), newYear.GetDay(), 0, 0, 0, 0, time.UTC).YearDay()
	return -1 <= since && since <= 4
}
