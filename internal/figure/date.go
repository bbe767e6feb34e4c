package figure

import (
	"slices"
	"strings"
	"time"

	"wenshu/internal/period"
	"wenshu/internal/table"
)

// date is the parts of a moment that are stated. The others are 0, so a clock's parts count from 1.
type date [len(parts)]int

const parts = "yqmdhis" // as the groups of a spelling are named

const (
	year = iota
	quarter
	month
	day
	hour
)

func dateOf(t time.Time) date {
	return date{t.Year(), (int(t.Month()) + 2) / 3, int(t.Month()), t.Day(), t.Hour() + 1, t.Minute() + 1, t.Second() + 1}
}

// within reports whether known has every part that d states.
func (d date) within(known date) bool {
	for i, part := range d {
		if part != 0 && part != known[i] {
			return false
		}
	}
	return true
}

// spreadOver reports whether a row holds d as whole numbers, as one grouped by year and month does.
func (d date) spreadOver(row []any) bool {
	for i, part := range d {
		same := func(cell any) bool {
			n, ok := table.Number(cell)
			return ok && n.IsInteger() && n.IntPart() == int64(part)
		}
		if part != 0 && (i != quarter || d[month] == 0) && (i >= hour || !slices.ContainsFunc(row, same)) {
			return false
		}
	}
	return true
}

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

// spellings are the ways to write a date, the longer before the shorter.
var spellings = func() (all []pattern) {
	const small = `\d{1,2}|[一二三四五六七八九十]{1,3}`
	expand := strings.NewReplacer(
		"YEAR", `(?P<y>[12]\d{3}|[一二][〇零一二三四五六七八九]{3})`,
		"NAME", `(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`,
		"MONTH", `(?P<m>1[0-2]|0?[1-9])`,
		"DAY", `(?P<d>3[01]|[12]\d|0?[1-9])`,
		"CLOCK", `(?P<h>\d{1,2}):(?P<i>\d\d)(?::(?P<s>\d\d)(?:\.\d+)?)?`,
	)
	for _, spelling := range []string{
		`YEAR[-/.]MONTH[-/.]DAY(?:[ t]CLOCK|\b)`, `YEAR[-/]MONTH\b`, `MONTH/DAY/YEAR\b`, `DAY[/.]MONTH[/.]YEAR\b`,
		`(?:YEAR ?年 ?)?(?P<m>` + small + `) ?月(?: ?(?P<d>` + small + `) ?[日号])?`,
		`(?:YEAR ?年 ?)?第?(?P<q>[1-4一二三四]) ?季度`, `YEAR[ 年-]?q(?P<q>[1-4])\b`, `q(?P<q>[1-4])\b(?: YEAR\b)?`,
		`NAME DAY(?:st|nd|rd|th)?\b(?:,? YEAR\b)?`, `DAY(?:st|nd|rd|th)? (?:of )?NAME(?:,? YEAR\b)?`, `NAME,? YEAR\b`, `CLOCK`,
	} {
		all = append(all, starts(expand.Replace(spelling)))
	}
	return all
}()

// readDate reads the date that text begins with. Its length is 0 if there is none.
func readDate(text string) (d date, length int) {
	for _, spelling := range spellings {
		groups := spelling().FindStringSubmatch(text)
		if groups == nil {
			continue
		}
		for i, name := range spelling().SubexpNames() {
			if name == "" || groups[i] == "" {
				continue
			}
			part := strings.Index(parts, name)
			if n, size := period.Number(groups[i]); size > 0 {
				d[part] = int(n.IntPart())
			} else {
				d[part] = strings.Index(months, groups[i][:3])/len("jan ") + 1
			}
			if part >= hour {
				d[part]++
			} else if d[part] == 0 { // 三四月, or a day 0
				d[part] = -1
			}
		}
		if d[month] != 0 {
			d[quarter] = (d[month] + 2) / 3
		}
		return d, len(groups[0])
	}
	return d, 0
}
