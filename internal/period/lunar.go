package period

import (
	"math"
	"sync"
	"time"

	lunar "github.com/6tail/lunar-go/calendar"
)

// A lunarYear holds the months of a Chinese year, leap month aside.
type lunarYear struct {
	months   [12]Range
	qingming time.Time // the solar term
}

// lunarYears caches by year: the library works each out from astronomy and keeps only the last.
var lunarYears sync.Map

func lunarYearOf(year int) *lunarYear {
	if cached, ok := lunarYears.Load(year); ok {
		return cached.(*lunarYear)
	}
	source, y := lunar.NewLunarYear(year), new(lunarYear)
	for i := range y.months {
		month := source.GetMonth(i + 1)
		start := fromJulianDay(month.GetFirstJulianDay())
		y.months[i] = Range{start, addDays(start, month.GetDayCount())}
	}
	for i, term := range lunar.JIE_QI_IN_USE {
		if term == "清明" {
			y.qingming = fromJulianDay(source.GetJieQiJulianDays()[i])
		}
	}
	lunarYears.Store(year, y)
	return y
}

// fromJulianDay returns the day of a moment that the library gives in Beijing time.
func fromJulianDay(jd float64) time.Time {
	return date(2000, time.January, 1+int(math.Floor(jd+0.5-lunar.J2000)))
}
