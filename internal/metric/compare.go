package metric

import (
	"cmp"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/period"
)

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
	if w.Grain.Step().Months > 0 && shift.Months > 0 && !w.Range.End.IsZero() && w.Range.End.Day() == 1 {
		days.End = w.Range.End.AddDate(0, -shift.Months, 0)
	}
	return days, shift, nil
}

// resolveAgainst compares with a named period, cut to the same elapsed part
// when the period asked is of the same kind and still running.
func (p *Plan) resolveAgainst(now time.Time) error {
	against, err := p.calendar.Resolve(p.Query.Against, now)
	p.PriorRange, p.PriorLabel, p.against = against.Range, against.Label, against.Whole
	own := p.Period.Whole
	if err != nil || !p.Partial() || own.Days() == 0 {
		return err
	}
	shift := period.Shift{Months: 12*(own.Start.Year()-against.Start.Year()) + int(own.Start.Month()-against.Start.Month())}
	if shift.Back(own) != against.Whole {
		if against.Unit != p.Period.Unit || against.Whole.Days() != own.Days() {
			return nil
		}
		shift = period.Shift{Days: period.Range{Start: against.Start, End: own.Start}.Days()}
	}
	p.PriorRange = shift.Back(p.Range)
	p.PriorCut = against.End.After(p.PriorRange.End)
	return nil
}

// checkShift refuses a trend whose buckets have no like counterpart that far back.
func (p *Plan) checkShift(s period.Shift) error {
	switch {
	case p.Grain == period.Week && s.Months%12 != 0:
		return unanswerable("weeks do not repeat from month to month; compare with the week before, or ask by day or month", "周与月份不对齐；请与上一周对比，或改为按日、按月")
	case p.Grain == period.Day && p.Query.Days != "" && !isMultiple(s, period.Week):
		return unanswerable("those days would be compared with other days of the week; compare with a week earlier", "这样会与不同的星期几对比；请改为与上周同日对比")
	}
	return nil
}
