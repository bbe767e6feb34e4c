package narrate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
)

func iso(day time.Time) string { return day.Format(time.DateOnly) }

func dayBefore(day time.Time) time.Time { return day.AddDate(0, 0, -1) }

// dates writes r with both ends included.
func (w *writer) dates(r period.Range) string {
	first, last := iso(r.Start), iso(dayBefore(r.End))
	switch {
	case r.Start.IsZero():
		return w.say("through %s", "截至 %s", last)
	case r.End.IsZero():
		return w.say("from %s", "%s 起", first)
	case first == last:
		return first
	}
	return w.say("%s to %s", "%s 至 %s", first, last)
}

func (w *writer) timed() bool { return w.Times() != nil }

// planned returns the unit that the rows stand for if they are plans, such as
// monthly targets, and not facts. Their dates say nothing of freshness.
func (w *writer) planned() period.Unit {
	if times := w.Times(); times != nil {
		return times[0].Grain
	}
	return ""
}

func isSnapshot(m *skill.Metric) bool { return m.Snapshot }

func (w *writer) onlySnapshots() bool {
	return !slices.ContainsFunc(w.Metrics, func(m *skill.Metric) bool {
		return m.Any(func(leaf *skill.Metric) bool { return !leaf.Snapshot })
	})
}

// whole extends r to the end of its last bucket of u, if u is set.
func (w *writer) whole(r period.Range, u period.Unit) period.Range {
	if u != "" && !r.End.IsZero() {
		r.End = u.Step().Forward(w.Calendar().Floor(dayBefore(r.End), u))
	}
	return r
}

// read returns the days that were asked for, or else all that have data.
func (w *writer) read() period.Range {
	switch {
	case w.Period.Range == period.Range{} && !w.Range.End.IsZero() && !w.Data.Start.IsZero(): // all the data, cut at today
		return period.Range{Start: w.Data.Start, End: w.Range.End}
	case w.Range != period.Range{}:
		return w.whole(w.Range, w.planned())
	case w.Grain == "" && !w.Snapshot.IsZero() && w.onlySnapshots():
		return period.Range{Start: w.Snapshot, End: w.Snapshot.AddDate(0, 0, 1)}
	}
	return w.Data
}

// covered returns the days of r that lie within the data, which ends when the
// calendar says if its dates are not known.
func (w *writer) covered(r period.Range) period.Range {
	return overlap(r, cmp.Or(w.Data, period.Range{End: w.DataEnd}))
}

// hasData reports whether any day of r lies within the data.
func (w *writer) hasData(r period.Range) bool { return w.covered(r) != period.Range{} }

// overlap returns the days of r that are in bounds, which has an end; zero if there are none.
func overlap(r, bounds period.Range) period.Range {
	if r.Start.Before(bounds.Start) {
		r.Start = bounds.Start
	}
	if r.End.IsZero() || r.End.After(bounds.End) {
		r.End = bounds.End
	}
	if !r.Start.Before(r.End) {
		return period.Range{}
	}
	return r
}

// period names the time that the answer is about, with its preposition in English.
func (w *writer) period() string {
	r, label := w.read(), w.Period.Label.In(w.in)
	switch {
	case r == period.Range{}:
		return ""
	case w.planned() != "":
		if label == "" || r != w.Range && !r.Start.IsZero() {
			label = w.span(r, w.planned())
		}
	case label == "" && r.Start.IsZero():
		return ""
	case label == "":
		label = w.span(r, period.Day)
	}
	switch {
	case w.in == lang.Zh || r.Start.IsZero():
		return label
	case w.Period.End.IsZero() && !w.Period.Start.IsZero():
		return "from " + label
	case r.Days() == 1 && w.Period.Days() <= 1:
		return "on " + label
	case w.Period.Unit.Step().Months > 0 && w.Period.Range == w.Period.Whole:
		return "in " + label
	}
	return "over " + label
}

// span names r by its first and last buckets.
func (w *writer) span(r period.Range, u period.Unit) string {
	ends := []string{w.Calendar().BucketLabel(r.Start, u).In(w.in), w.Calendar().BucketLabel(dayBefore(r.End), u).In(w.in)}
	return strings.Join(slices.Compact(ends), w.in.Pick(" – ", "至"))
}

// asOf says where the figures stop, if that is before the period's name implies.
func (w *writer) asOf() string {
	days := w.covered(w.Range)
	if days.End.IsZero() || w.planned() != "" || !days.End.Before(w.Period.End) {
		return ""
	}
	return w.say("through %s", "截至%s", w.Calendar().BucketLabel(dayBefore(days.End), period.Day).In(w.in))
}

// short returns how many days of a row's bucket were read, or 0 if all were.
func (w *writer) short(row []any) int {
	if w.Grain == "" || !w.flows() {
		return 0
	}
	day, _ := row[0].(time.Time)
	bucket := period.Range{Start: day, End: w.Grain.Step().Forward(day)}
	if days := overlap(w.covered(w.Range), bucket); days.Days() < bucket.Days() {
		return days.Days()
	}
	return 0
}

// flows reports whether the figures gather over days, so that a missing day changes them.
func (w *writer) flows() bool { return w.timed() && w.planned() == "" && !w.onlySnapshots() }

// priorHasGap reports whether the period compared with reaches outside the data.
func (w *writer) priorHasGap() bool {
	prior := w.PriorRange
	return w.Compared && w.flows() && !w.Data.End.IsZero() && (prior.End.After(w.Data.End) || !prior.Start.IsZero() && prior.Start.Before(w.Data.Start))
}

func (w *writer) kindOfDay() string {
	return map[metric.Days]lang.Text{metric.Weekdays: both("weekdays", "工作日"), metric.Weekend: both("weekends", "周末")}[w.Query.Days].In(w.in)
}

func (w *writer) freshness() string {
	if w.Data.End.IsZero() || w.planned() != "" {
		return ""
	}
	return w.say("Data through %s", "数据截至 %s", iso(dayBefore(w.Data.End)))
}
