package sqlitefn

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// Time reads text in the forms of SQLite's own date functions as a wall clock in zone, labelled UTC.
func Time(s string, zone *time.Location) (time.Time, bool) {
	const day = len(time.DateOnly)
	if len(s) > day && s[day] == 'T' {
		s = s[:day] + " " + s[day+1:]
	}
	layouts := []string{time.DateTime, "2006-01-02 15:04"}
	if len(s) == day {
		layouts = []string{time.DateOnly}
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, s); err == nil {
			return t, t.Year() > 0
		}
		if t, err := time.Parse(layout+"Z07:00", s); err == nil {
			return wallClock(t, zone), t.Year() > 0
		}
	}
	return time.Time{}, false
}

func wallClock(t time.Time, zone *time.Location) time.Time { return relabel(t.In(zone), time.UTC) }

func relabel(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone)
}

func (a *arguments) time(i int) time.Time {
	s, _ := a.value(i).(string)
	t, ok := Time(s, a.zone)
	if !ok {
		a.fail("'%.40v' is not a date of the form YYYY-MM-DD or YYYY-MM-DD HH:MM:SS", a.value(i))
	}
	return t
}

// moment returns t as SQLite holds a value of that type.
func (a *arguments) moment(t time.Time, as table.Type) any {
	if t.Year() < 1 || t.Year() > 9999 {
		a.fail("a date lies outside the years 1 to 9999")
	}
	return as.Format(t)
}

// civil returns the time that has these parts, which must exist.
func (a *arguments) civil(year, month, day, hour, minute, second int) time.Time {
	s := fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d", year, month, day, hour, minute, second)
	t, ok := Time(s, a.zone)
	if !ok {
		a.fail("%s does not exist", s)
	}
	return t
}

func timeFunctions() map[string]function {
	return map[string]function{
		"to_date":      func(a *arguments) any { return a.moment(a.time(0), table.Date) },
		"to_timestamp": func(a *arguments) any { return a.moment(a.time(0), table.Timestamp) },
		"date_trunc":   func(a *arguments) any { return a.moment(bind.Truncate(a.time(1), a.text(0)), table.Timestamp) },
		"add_time":     func(a *arguments) any { return a.moment(bind.Add(a.time(0), a.small(1), a.text(2)), table.Timestamp) },
		"make_date": func(a *arguments) any {
			return a.moment(a.civil(a.small(0), a.small(1), a.small(2), 0, 0, 0), table.Date)
		},
		"wall_clock": func(a *arguments) any {
			const far = 1e12 // past the year 9999
			seconds := max(-far, min(a.float(0), far))
			return a.moment(wallClock(time.UnixMicro(int64(math.Round(seconds*1e6))), a.zone), table.Timestamp)
		},
		"unix_time":       func(a *arguments) any { return float64(relabel(a.time(0), a.zone).UnixMicro()) / 1e6 },
		"seconds_between": func(a *arguments) any { return float64(a.time(0).UnixMicro()-a.time(1).UnixMicro()) / 1e6 },
		"months_between":  func(a *arguments) any { return months(a.time(0), a.time(1)) },
		"strptime":        strptime,
		"format_time":     formatTime,
	}
}

// months counts the whole months in an age.
func months(to, from time.Time) int64 {
	if to.Before(from) {
		return -months(from, to)
	}
	n := int64(to.Year()-from.Year())*12 + int64(to.Month()-from.Month())
	if to.Sub(bind.Truncate(to, "month")) < from.Sub(bind.Truncate(from, "month")) {
		n--
	}
	return n
}

// formatCode matches a code of a date format.
const formatCode = `%.`

func strptime(a *arguments) any {
	pattern := a.compile(formatCode).ReplaceAllStringFunc(regexp.QuoteMeta(a.text(1)), func(code string) string {
		switch code {
		case "%%":
			return "%"
		case "%Y":
			return `(?P<Y>\d{4})`
		}
		return `(?P<` + code[1:] + `>\d\d?)`
	})
	re := a.compile("^" + pattern + "$")
	match := re.FindStringSubmatch(strings.TrimSpace(a.text(0)))
	if match == nil {
		a.fail("%.40q does not have the format %q", a.text(0), a.text(1))
	}
	part := func(code string, otherwise int) int {
		if n, err := strconv.Atoi(nth(match, re.SubexpIndex(code))); err == nil {
			return n
		}
		return otherwise
	}
	return a.moment(a.civil(part("Y", 1), part("m", 1), part("d", 1), part("H", 0), part("M", 0), part("S", 0)), table.Timestamp)
}

var layouts = map[string]string{
	"%Y": "2006", "%y": "06", "%m": "01", "%d": "02", "%j": "002", "%H": "15", "%M": "04", "%S": "05",
	"%B": "January", "%b": "Jan", "%A": "Monday", "%a": "Mon", "%%": "%",
}

func formatTime(a *arguments) any {
	t := a.time(0)
	year, week := t.ISOWeek()
	return a.compile(formatCode).ReplaceAllStringFunc(a.text(1), func(code string) string {
		switch code {
		case "%G":
			return fmt.Sprintf("%04d", year)
		case "%V":
			return fmt.Sprintf("%02d", week)
		case "%u":
			return strconv.Itoa((int(t.Weekday())+6)%7 + 1)
		}
		return t.Format(layouts[code])
	})
}
