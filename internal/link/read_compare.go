package link

import (
	"slices"
	"time"

	"wenshu/internal/metric"
	"wenshu/internal/period"
)

func (r *reader) readComparison() error {
	c, q := r.comparison, &r.q
	current := r.resolve(q.Period)
	switch {
	case c.base != nil:
		if err := r.readBase(current); err != nil {
			return err
		}
	case c.step && (q.Grain == c.unit || q.Grain == "" && current.Previous == c.unit.Step()):
		q.Compare, q.Against = metric.Previous, ""
	case c.step && q.Period != "" && current.Unit != period.Day && q.Grain != period.Day && c.unit != period.Year:
		return unclear{} // a year "month over month" is a series; a month "week over week" is nothing
	case c.unit != "":
		q.Compare, q.Against = c.unit, ""
	}
	if r.adds() && c.said() && r.last.Query.Compare != "" { // 环比也看看
		if q.Compare = combined(r.last.Query.Compare, q.Compare); q.Compare == "" {
			return unclear{}
		}
	}
	if c.alone && c.changes == nil && !r.has("versus") {
		if err := r.readEarlier(); err != nil {
			return err
		}
	}
	if r.compared() {
		r.take("versus")
		return nil
	}
	// With nothing to compare to, only "how did it change" has a meaning: the trend.
	if i := slices.IndexFunc(c.changes, func(c change) bool { return c.sign != 0 || c.rate || q.Grain == "" }); i >= 0 {
		return c.changes[i].unclear()
	}
	return nil
}

// readEarlier reads 去年同期 with no word that compares. Beside a period, it asks
// for both figures; on its own in a follow-up, it moves the question to that period.
func (r *reader) readEarlier() error {
	q := &r.q
	if r.periods != nil && !r.selects() && q.Share == nil || r.adds() {
		return nil
	}
	current := r.resolve(q.Period)
	days, shift := current.Whole, q.Compare.Step()
	if r.comparison.same {
		days = current.Range
	}
	switch q.Compare {
	case metric.Previous:
		shift = current.Previous
	case period.Year:
		shift = current.YearAgo
	}
	if r.last == nil || r.periods != nil || r.firstFigure().asked != nil && r.last.Query.Compare != "" || shift == (period.Shift{}) || days.Start.IsZero() || r.comparison.step && q.Grain != "" && current.Previous != r.comparison.unit.Step() {
		return unclear{}
	}
	days = shift.Back(days)
	first, last := days.Start, days.End.AddDate(0, 0, -1)
	q.Period, q.Compare, q.Against = first.Format(time.DateOnly)+" to "+last.Format(time.DateOnly), r.last.Query.Compare, r.last.Query.Against
	return nil
}

// readBase reads a named period to compare with, as 同比 or 环比 where it is one of those.
func (r *reader) readBase(current period.Period) error {
	base, q := r.comparison.base.period, &r.q
	q.Compare, q.Against = "", ""
	covers := func(s period.Shift) bool {
		back := s.Back(current.Range)
		return s != period.Shift{} && !back.Start.Before(base.Start) && !back.End.After(base.End)
	}
	switch same := r.comparison.same; {
	case base.Range == current.Range && !base.Dated && !base.Floating && current.Floating && q.Grain == "": // 4月比上月, asked in May
		q.Compare = metric.Previous
	case current.Start.IsZero() || base.End.After(current.Start):
	case current.Range != current.Whole && base.Entire: // 今年比去年全年
	case current.YearAgo.Back(current.Whole) == base.Whole || base.Unit.Step().Months == 12 && covers(current.YearAgo):
		q.Compare = period.Year
	case current.Previous.Back(current.Whole) == base.Whole && q.Grain == "":
		q.Compare = metric.Previous
	case base.Unit != "" && (same || base.Unit == current.Unit) && covers(base.Unit.Step()):
		q.Compare = base.Unit
	case base.Unit == current.Unit && q.Grain == "" && !same && (!base.Floating || !current.Dated):
		q.Against = r.comparison.base.text
	}
	if q.Compare == "" && q.Against == "" {
		return unclear{r.comparison.base.text}
	}
	return nil
}
