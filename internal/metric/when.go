package metric

import (
	"cmp"
	"slices"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// maxBuckets bounds the buckets that are listed one by one: 27 years of days.
const maxBuckets = 10_000

// When is the resolved time of a query.
type When struct {
	Period  period.Period // as said, or the project's default; zero for all data
	Range   period.Range  // what is read: for a comparison or an average, only the days that have passed
	Grain   period.Unit
	DataEnd time.Time // the day after the last that the calendar says has data

	Compared    bool
	PriorRange  period.Range
	PriorLabel  lang.Text    // of a period that was named; else empty
	PriorCut    bool         // that period was cut to the part that has elapsed of this one
	SecondRange period.Range // the previous period, with Both

	calendar           *period.Calendar
	shift, secondShift period.Shift
}

// Partial reports whether the period has days still to come.
func (w When) Partial() bool {
	return w.Period.Whole.End.After(w.DataEnd) && w.Range.Start.Before(w.DataEnd)
}

// BucketLabel names the bucket that starts on day.
func (w When) BucketLabel(day time.Time) lang.Text { return w.calendar.BucketLabel(day, w.Grain) }

func isTimeless(m *skill.Metric) bool { return m.Times == nil }

func (p *Plan) resolveTime(now time.Time) (err error) {
	q := p.Query
	p.Compared = q.Compare != "" || q.Against != ""
	if i := slices.IndexFunc(p.leaves, isTimeless); i >= 0 {
		if q.Period != "" || q.Grain != "" || q.Days != "" || q.Average != "" || q.Running || p.Compared {
			return unanswerable("%s is not recorded by date, so it cannot be given for a period", "%s没有时间属性，不能按期间统计", p.leaves[i].Label)
		}
		return nil
	}
	isUnit := func(u period.Unit, or period.Unit) bool { return u == "" || u == or || u.Step() != period.Shift{} }
	if !isUnit(q.Grain, Auto) || !isUnit(q.Compare, Previous) && q.Compare != Both || !isUnit(q.Average, "") || !slices.Contains([]Days{"", Weekdays, Weekend}, q.Days) {
		return badQuery("unknown grain, comparison, average or kind of day", "未知的粒度、对比方式、平均方式或日期类型")
	}
	phrase := q.Period
	if phrase == "" && !slices.ContainsFunc(p.leaves, func(m *skill.Metric) bool { return m.Snapshot || m.AllTime }) {
		phrase = p.calendar.DefaultPeriod()
	}
	if phrase != "" {
		if p.Period, err = p.calendar.Resolve(phrase, now); err != nil {
			return err
		}
	}
	p.Range = p.Period.Range
	p.Grain = p.grain()
	if (p.Compared || q.Average != "") && p.Range.Start.Before(p.DataEnd) && (p.Range.End.IsZero() || p.Range.End.After(p.DataEnd)) {
		p.Range.End = p.DataEnd
	}
	if q.Running && p.Grain == "" {
		return badQuery("a running total needs a grain", "累计须指定时间粒度")
	}
	return cmp.Or(p.resolvePrior(now), p.checkAverage(), p.checkGrains())
}

func (p *Plan) grain() period.Unit {
	if p.Query.Grain != Auto {
		return p.Query.Grain
	}
	grain := period.Month
	if days := p.Range.Days(); 0 < days && days <= 31 {
		grain = period.Day
	}
	for _, t := range p.times() {
		if t.Grain != "" && !p.nests(t.Grain, grain) {
			grain = t.Grain
		}
	}
	return grain
}

// times returns the time columns of the query's facts.
func (p *Plan) times() []*skill.Time {
	var times []*skill.Time
	for _, leaf := range p.leaves {
		times = append(times, leaf.Times...)
	}
	return times
}

// nests reports whether each bucket of outer is made of whole buckets of inner.
func (w When) nests(inner, outer period.Unit) bool {
	in, out := inner.Step().Months, outer.Step().Months
	start := w.calendar.Floor(w.DataEnd, outer)
	return inner == outer || inner == period.Day || in > 0 && out >= in && w.startsBucket(start, inner)
}

func (w When) startsBucket(day time.Time, u period.Unit) bool {
	return day.IsZero() || w.calendar.Floor(day, u).Equal(day)
}

func (p *Plan) resolvePrior(now time.Time) (err error) {
	q := p.Query
	switch {
	case !p.Compared:
		return nil
	case q.Against != "" && (q.Compare != "" || p.Grain != ""):
		return badQuery("a named period to compare with goes with no other comparison and no grain", "指定对比期间时，不能再有其他对比方式或时间粒度")
	case p.Period.End.IsZero() && p.Grain == "":
		return fault.New(fault.NeedsPeriod, "which period should be compared?", "要对比哪个期间？")
	case q.Against != "":
		return p.resolveAgainst(now)
	case q.Compare == Both:
		if p.SecondRange, p.secondShift, err = p.earlier(Previous); err != nil {
			return err
		}
		q.Compare = period.Year
	}
	p.PriorRange, p.shift, err = p.earlier(q.Compare)
	return err
}

// earlier returns the days to compare with, and how far back they lie.
func (w When) earlier(compare period.Unit) (period.Range, period.Shift, error) {
	shift := compare.Step()
	switch {
	case compare == Previous && w.Grain != "":
		shift = w.Grain.Step()
	case compare == Previous:
		shift = w.Period.Previous
	case compare == period.Year:
		shift = cmp.Or(w.Period.YearAgo, shift)
	}
	if shift == (period.Shift{}) {
		return period.Range{}, shift, unanswerable("%s has no period before it to compare with; name one", "%s没有对应的上一期，请指明对比期间", w.Period.Label)
	}
	days := shift.Back(w.Range)
	// A last bucket that is a whole month is compared with a whole month.
	if w.Grain.Step().Months > 0 && shift.Months > 0 && w.Range.End.Day() == 1 {
		days.End = w.Range.End.AddDate(0, -shift.Months, 0)
	}
	return days, shift, nil
}

// resolveAgainst compares with a named period, cut to the same elapsed part
// when the period asked is of the same kind and still running.
func (p *Plan) resolveAgainst(now time.Time) error {
	against, err := p.calendar.Resolve(p.Query.Against, now)
	p.PriorRange, p.PriorLabel = against.Range, against.Label
	if err != nil || !p.Partial() || against.Unit == "" || against.Unit != p.Period.Unit {
		return err
	}
	from, to := p.Range.Start, against.Start
	shift := period.Shift{Months: 12*(from.Year()-to.Year()) + int(from.Month()-to.Month())}
	if against.Unit.Step().Months == 0 {
		shift = period.Shift{Days: period.Range{Start: to, End: from}.Days()}
	}
	p.PriorRange = shift.Back(p.Range)
	p.PriorCut = against.End.After(p.PriorRange.End)
	return nil
}

func (p *Plan) checkAverage() error {
	unit := p.Query.Average
	switch {
	case unit == "":
		return nil
	case p.Range.Start.IsZero():
		return fault.New(fault.NeedsPeriod, "over which period should the average be taken?", "要算哪个期间的平均？")
	case p.Range.Days() > maxBuckets:
		return badQuery("an average spans at most %d days", "求平均的期间最多 %d 天", maxBuckets)
	case !p.startsBucket(p.Range.Start, unit) || !p.startsBucket(p.Range.End, unit) || p.Grain != "" && !p.nests(unit, p.Grain):
		return unanswerable("%s is not made of whole, finished %ss; ask for the daily average, or for whole ones", "%[1]s不是由已结束的完整周期组成；请改问日均，或换成完整的期间", p.Period.Label, unit)
	}
	return nil
}

// checkGrains refuses to split rows that stand for whole periods.
func (p *Plan) checkGrains() error {
	for _, leaf := range p.leaves {
		for _, t := range leaf.Times {
			if t.Grain == "" {
				continue
			}
			whole := p.startsBucket(p.Period.Whole.Start, t.Grain) && p.startsBucket(p.Period.Whole.End, t.Grain) && p.startsBucket(p.PriorRange.Start, t.Grain)
			if !whole || p.Query.Days != "" || p.Grain != "" && !p.nests(t.Grain, p.Grain) || p.Query.Average != "" && !p.nests(t.Grain, p.Query.Average) {
				return unanswerable("%s is recorded only by %s, and cannot be split further", "%s只按%s记录，不能再细分", leaf.Label, UnitName(t.Grain))
			}
		}
	}
	return nil
}

// UnitName returns the name of a unit of time.
func UnitName(u period.Unit) lang.Text {
	return map[period.Unit]lang.Text{
		period.Day: {En: "day", Zh: "日"}, period.Week: {En: "week", Zh: "周"}, period.Month: {En: "month", Zh: "月"},
		period.Quarter: {En: "quarter", Zh: "季度"}, period.Year: {En: "year", Zh: "年"},
		period.FiscalQuarter: {En: "fiscal quarter", Zh: "财季"}, period.FiscalYear: {En: "fiscal year", Zh: "财年"},
	}[u]
}

// buckets returns the first days of the buckets of unit u that meet r, which must be bounded.
func (w When) buckets(r period.Range, u period.Unit) []time.Time {
	var days []time.Time
	for day := w.calendar.Floor(r.Start, u); day.Before(r.End) && len(days) <= maxBuckets; day = u.Step().Forward(day) {
		days = append(days, day)
	}
	return days
}

// holds reports whether a day is of the kind.
func (d Days) holds(day time.Time) bool {
	weekend := day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
	return d == "" || weekend == (d == Weekend)
}

// within returns the conditions that put t in r, on the bare column.
func (w When) within(t *skill.Time, r period.Range) ast.Expr {
	zone := w.calendar.Zone()
	var from, to ast.Expr
	if !r.Start.IsZero() {
		from = ast.Fn(">=", t.Expr, t.Bound(r.Start, zone))
	} else if w.Grain != "" || !r.End.IsZero() {
		from = t.IsSet(zone)
	}
	if end := r.End; !end.IsZero() {
		if t.Grain != "" && !w.startsBucket(end, t.Grain) {
			end = t.Grain.Step().Forward(w.calendar.Floor(end, t.Grain))
		}
		to = ast.Fn("<", t.Expr, t.Bound(end, zone))
	}
	return ast.And(from, to)
}

// bucket returns the first day of the bucket that a date falls in.
func (w When) bucket(date ast.Expr) ast.Expr {
	base, offset := w.calendar.Offset(w.Grain)
	if base == period.Day {
		return date
	}
	return moved("+", ast.Fn("date_trunc", ast.Text(string(base)), moved("-", date, offset)), offset)
}

func moved(op string, date ast.Expr, by period.Shift) ast.Expr {
	switch {
	case by.Months != 0:
		return ast.Fn(op, date, &ast.Interval{N: by.Months, Unit: "month"})
	case by.Days != 0:
		return ast.Fn(op, date, &ast.Interval{N: by.Days, Unit: "day"})
	}
	return date
}

// divisor returns the number of days, weeks or months that an average is taken over.
func (p *Plan) divisor() ast.Expr {
	counts := map[time.Time]int{}
	var starts []time.Time
	for _, day := range p.buckets(p.Range, p.Query.Average) {
		var start time.Time
		if p.Grain != "" {
			start = p.calendar.Floor(day, p.Grain)
		}
		if _, seen := counts[start]; !seen {
			starts, counts[start] = append(starts, start), 0
		}
		if p.Query.Average != period.Day || p.Query.Days.holds(day) {
			counts[start]++
		}
	}
	perBucket := &ast.Case{Else: ast.Int(counts[starts[0]])}
	for _, start := range starts {
		if counts[start] != counts[starts[0]] {
			perBucket.Whens = append(perBucket.Whens, ast.When{If: ast.Fn("=", ast.Col("", TimeKey), ast.Date(start)), Then: ast.Int(counts[start])})
		}
	}
	if perBucket.Whens == nil {
		return perBucket.Else
	}
	return perBucket
}
