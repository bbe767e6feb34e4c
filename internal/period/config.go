package period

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
