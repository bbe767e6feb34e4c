package period

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// Config is the calendar block of wenshu.yaml. Every field is optional.
type Config struct {
	Timezone        string  `yaml:"timezone,omitempty" json:"timezone,omitempty" jsonschema:"IANA time zone that decides what day it is. Default: Asia/Shanghai"`
	WeekStart       string  `yaml:"week_start,omitempty" json:"week_start,omitempty" jsonschema:"First day of the week, monday to sunday. Default: monday"`
	FiscalYearStart int     `yaml:"fiscal_year_start,omitempty" json:"fiscal_year_start,omitempty" jsonschema:"Month in which the fiscal year starts, 1 to 12. Default: 1"`
	FiscalYearName  string  `yaml:"fiscal_year_name,omitempty" json:"fiscal_year_name,omitempty" jsonschema:"Whether a fiscal year is named after the calendar year of its start or of its end. Default: end"`
	PlainPeriods    string  `yaml:"plain_periods,omitempty" json:"plain_periods,omitempty" jsonschema:"Whether Q1, last quarter and this year mean the calendar or the fiscal ones. Default: calendar"`
	DataThrough     string  `yaml:"data_through,omitempty" json:"data_through,omitempty" jsonschema:"Last day that has data, today or yesterday. Default: today"`
	Recent          string  `yaml:"recent,omitempty" json:"recent,omitempty" jsonschema:"What the last N weeks, months, quarters or years are: whole (those before the current one), current (including it) or rolling (counted back from the last day with data). Default: whole"`
	DefaultPeriod   string  `yaml:"default_period,omitempty" json:"default_period,omitempty" jsonschema:"Time phrase used when a question names no time. Default: all data"`
	Periods         []Named `yaml:"periods,omitempty" json:"periods,omitempty" jsonschema:"Named periods such as promotions and holidays. One that shares a name with a built-in festival replaces it"`
}

// Named is a period known by name. It recurs from Start to End, or happens on
// its Dates, or both: Dates then replace the rule in their years.
type Named struct {
	Name     string   `yaml:"name" json:"name" jsonschema:"What the period is called"`
	Synonyms []string `yaml:"synonyms,omitempty" json:"synonyms,omitempty" jsonschema:"Its other names"`
	Start    string   `yaml:"start,omitempty" json:"start,omitempty" jsonschema:"First day in every year, as MM-DD"`
	End      string   `yaml:"end,omitempty" json:"end,omitempty" jsonschema:"Last day, as MM-DD; it may lie in the next year. Default: start"`
	Day      string   `yaml:"day,omitempty" json:"day,omitempty" jsonschema:"The day itself within a longer period, as MM-DD"`
	Lunar    bool     `yaml:"lunar,omitempty" json:"lunar,omitempty" jsonschema:"Whether start, end and day are in the Chinese lunar calendar"`
	Dates    []Dates  `yaml:"dates,omitempty" json:"dates,omitempty" jsonschema:"Exact dates, at most one entry a year. They replace start and end in that year"`
}

// Dates is one occurrence of a named period.
type Dates struct {
	Start string `yaml:"start" json:"start" jsonschema:"First day, as YYYY-MM-DD"`
	End   string `yaml:"end,omitempty" json:"end,omitempty" jsonschema:"Last day, as YYYY-MM-DD. Default: start"`
	Day   string `yaml:"day,omitempty" json:"day,omitempty" jsonschema:"The day itself, as YYYY-MM-DD"`
}

// NewCalendar checks cfg. Its error joins one [fault.BadProject] for each problem, naming the key.
func NewCalendar(cfg Config) (*Calendar, error) {
	var p problems
	weekdays := strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	c := &Calendar{
		weekStart:     time.Weekday(slices.Index(weekdays, p.oneOf("week_start", cfg.WeekStart, weekdays...))+1) % 7,
		fiscalStart:   time.January,
		plainFiscal:   p.oneOf("plain_periods", cfg.PlainPeriods, "calendar", "fiscal") == "fiscal",
		counting:      counting(p.oneOf("recent", cfg.Recent, string(countWhole), string(countCurrent), string(countRolling))),
		defaultPeriod: cfg.DefaultPeriod,
		names:         nameGrammar(p.festivals(cfg.Periods)),
	}
	var err error
	if c.zone, err = time.LoadLocation(cmp.Or(cfg.Timezone, "Asia/Shanghai")); err != nil || c.zone == time.Local {
		p.add("timezone", "%q is not a time zone; use an IANA name such as Asia/Shanghai",
			"%q 不是时区；请使用 IANA 名称，如 Asia/Shanghai", cfg.Timezone)
		c.zone = time.UTC
	}
	if cfg.FiscalYearStart < 0 || cfg.FiscalYearStart > 12 {
		p.add("fiscal_year_start", "%d is not a month; use 1 to 12", "%d 不是月份；请填 1 到 12", cfg.FiscalYearStart)
	} else if cfg.FiscalYearStart > 0 {
		c.fiscalStart = time.Month(cfg.FiscalYearStart)
	}
	if p.oneOf("fiscal_year_name", cfg.FiscalYearName, "end", "start") == "end" && c.fiscalStart != time.January {
		c.fiscalNameLead = 1
	}
	if p.oneOf("data_through", cfg.DataThrough, "today", "yesterday") == "yesterday" {
		c.lag = 1
	}
	if cfg.DefaultPeriod != "" {
		if _, err := c.Resolve(cfg.DefaultPeriod, time.Now()); err != nil {
			p.add("default_period", "%s", "%s", fault.From(err).Text)
		}
	}
	if len(p) > 0 {
		return nil, errors.Join(p...)
	}
	return c, nil
}

// problems collects what is wrong with a Config.
type problems []error

func (p *problems) add(key, en, zh string, args ...any) {
	*p = append(*p, fault.New(fault.BadProject, "calendar.%s: %s", "calendar.%s：%s", key, lang.Textf(en, zh, args...)))
}

// oneOf returns value if it is among choices, else the first, which is the default.
func (p *problems) oneOf(key, value string, choices ...string) string {
	if lower := strings.ToLower(value); slices.Contains(choices, lower) {
		return lower
	}
	if value != "" {
		p.add(key, "%q is not one of %s", "%q 无效；可选 %s", value, strings.Join(choices, ", "))
	}
	return choices[0]
}

func (p *problems) festivals(periods []Named) []*festival {
	var festivals []*festival
	owners := map[string]int{}
	for i, named := range periods {
		key := fmt.Sprintf("periods[%d]", i)
		f := &festival{rule: p.yearlyRule(key, named), dates: p.dates(key, named.Dates), moves: named.Lunar}
		for j, name := range append([]string{named.Name}, named.Synonyms...) {
			field := key + ".name"
			if j > 0 {
				field = fmt.Sprintf("%s.synonyms[%d]", key, j-1)
			}
			switch owner, taken := owners[nameKey(name)]; {
			case nameKey(name) == "":
				p.add(field, "is empty; give a name", "为空；请填写名称")
			case taken && owner != i:
				p.add(field, "%q already names periods[%d]; use each name once", "%q 已是 periods[%d] 的名称；名称不能重复", name, owner)
			default:
				owners[nameKey(name)] = i
				f.names = append(f.names, name)
			}
		}
		festivals = append(festivals, f)
	}
	return festivals
}

func (p *problems) yearlyRule(key string, named Named) func(int) occurrence {
	if named.Start == "" {
		if len(named.Dates) == 0 || named.End != "" || named.Day != "" || named.Lunar {
			p.add(key+".start", "is missing; give start as MM-DD, or only dates", "缺失；请按 MM-DD 填写 start，或只填写 dates")
		}
		return nil
	}
	known := len(*p)
	start := p.monthDay(key+".start", named.Start, named.Lunar)
	end := cmp.Or(p.monthDay(key+".end", named.End, named.Lunar), start)
	day := p.monthDay(key+".day", named.Day, named.Lunar)
	if len(*p) > known {
		return nil
	}
	const wrap = 1300 // above any MMDD
	if day != 0 && (day-start+wrap)%wrap > (end-start+wrap)%wrap {
		p.dayOutside(key, named.Day)
	}
	return yearly(start, end, day, named.Lunar)
}

func (p *problems) dayOutside(key, day string) {
	p.add(key+".day", "%s must lie from start to end", "%s 必须在 start 和 end 之间", day)
}

// monthDay reads MM-DD; "" gives 0.
func (p *problems) monthDay(key, text string, lunar bool) monthDay {
	if lunar && text == "02-30" {
		return 230
	}
	day, err := time.Parse("01-02", text)
	if err == nil && (!lunar || day.Day() <= 30) {
		return monthDay(100*int(day.Month()) + day.Day())
	}
	if text != "" {
		p.add(key, "%q is not a day of the year; write MM-DD, such as 06-18", "%q 不是有效的月日；请写成 MM-DD，如 06-18", text)
	}
	return 0
}

func (p *problems) dates(key string, list []Dates) map[int]occurrence {
	if len(list) == 0 {
		return nil
	}
	byYear := map[int]occurrence{}
	for i, d := range list {
		key, known := fmt.Sprintf("%s.dates[%d]", key, i), len(*p)
		start := p.date(key+".start", d.Start)
		o := occurrence{Range: oneDay(start)}
		if d.End != "" {
			o.End = addDays(p.date(key+".end", d.End), 1)
		}
		if d.Day != "" {
			o.day = p.date(key+".day", d.Day)
		}
		switch _, taken := byYear[o.key().Year()]; {
		case len(*p) > known:
		case !o.holds(start):
			p.add(key+".end", "%s is before start", "%s 早于 start", d.End)
		case !o.holds(o.key()):
			p.dayOutside(key, d.Day)
		case taken:
			p.add(key, "is the second entry for %d; give one a year", "是 %d 年的第二项；每年只能有一项", o.key().Year())
		default:
			byYear[o.key().Year()] = o
		}
	}
	return byYear
}

func (p *problems) date(key, text string) time.Time {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		p.add(key, "%q is not a date; write YYYY-MM-DD", "%q 不是有效日期；请写成 YYYY-MM-DD", text)
	}
	return day
}
