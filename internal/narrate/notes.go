package narrate

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// notes returns what a reader must know so as not to misread the result.
func (w *writer) notes() (notes []string) {
	if len(w.Table.Rows) == 0 {
		return nil
	}
	for _, note := range []func() string{
		w.truncation, w.tie, w.trueZero, w.unfinished, w.lateStart, w.earlyEnd, w.priorGap, w.unequalPeriods, w.negativePrior,
		w.wholePlans, w.snapshot, w.runningStart, w.unranked, w.absentGroups, w.droppedRows, w.recounts, w.namesakes,
	} {
		if text := note(); text != "" {
			notes = append(notes, w.sentences(text))
		}
	}
	return notes
}

// when is say, if the condition holds.
func (w *writer) when(holds bool, en, zh string, args ...any) string {
	if !holds {
		return ""
	}
	return w.say(en, zh, args...)
}

func (w *writer) truncation() string {
	return w.when(w.Table.Truncated, "the result has more than %s rows and was cut there; narrow the question to see the rest",
		"结果超过 %s 行，已被截断；请缩小范围以查看其余部分", count(len(w.Table.Rows)))
}

func (w *writer) tie() string {
	return w.when(w.Tied, "the ranking cuts through a tie: rows with the same figure as one that is listed were left out",
		"名次的分界处有并列：另有数值相同的行未列出")
}

func (w *writer) trueZero() string {
	return w.when(w.Empty, "no records match, so the count is 0", "没有符合条件的记录，因此计数为 0")
}

func (w *writer) unfinished() string {
	if !w.flows() || !w.Partial() || w.endsEarly() {
		return ""
	}
	note := w.say("the period is not over: the figures run through %s", "本期尚未结束，数据统计到 %s", iso(dayBefore(w.covered(w.Range).End)))
	if w.SetsFactsAgainstPlans() && w.Range.End.After(w.DataEnd) {
		note += w.say("; plans are for the whole period", "；目标、预算类指标按整个期间计")
	}
	if w.Compared && (w.Query.Against == "" || w.PriorCut) {
		note += w.say(", and are compared with the same part of the other period, %s", "；对比期间取相同的进度，即 %s", w.dates(w.PriorRange))
	}
	return note
}

func (w *writer) lateStart() string {
	return w.when(w.flows() && !w.Range.Start.IsZero() && w.Range.Start.Before(w.Data.Start),
		"the data starts on %s, after the period does%s", "数据从 %s 才开始，晚于所问期间的起点%s", iso(w.Data.Start), w.missingDays())
}

func (w *writer) endsEarly() bool {
	end := w.Data.End
	return w.flows() && !end.IsZero() && end.Before(w.DataEnd) && end.Before(w.Range.End)
}

func (w *writer) earlyEnd() string {
	return w.when(w.endsEarly(), "the data ends on %s, before the period does%s", "数据只到 %s，早于所问期间的终点%s", iso(dayBefore(w.Data.End)), w.missingDays())
}

// missingDays says what else is affected when the data does not span the period.
func (w *writer) missingDays() string {
	return w.when(w.Query.Average != "", "; the average counts the missing days too", "；求平均时，没有数据的日子也计入天数") +
		w.when(w.Compared, "; the period compared with was not shortened to match", "；对比期间没有相应缩短")
}

func (w *writer) priorGap() string {
	switch {
	case !w.priorHasGap():
		return ""
	case w.hasData(w.PriorRange):
		return w.say("the period compared with has data only for %s, so the comparison is not like for like",
			"对比期间只有 %s 有数据，两期不完全可比", w.dates(w.covered(w.PriorRange)))
	}
	return w.say("the period compared with lies outside the data, which covers %s", "对比期间不在数据范围（%s）之内", w.dates(w.Data))
}

// unequalPeriods ignores a difference of under 1%, such as a leap day in a year.
func (w *writer) unequalPeriods() string {
	days, prior := w.Range.Days(), w.PriorRange.Days()
	return w.when(w.flows() && w.Query.Against != "" && days*prior > 0 && max(days-prior, prior-days)*100 > days,
		"the periods differ in length: %d days against %d", "两个期间长度不同：%d 天对 %d 天", days, prior)
}

func (w *writer) negativePrior() string {
	return w.when(w.Compared && slices.ContainsFunc(w.Metrics, func(m *skill.Metric) bool {
		return slices.ContainsFunc(w.Table.Rows, func(row []any) bool {
			prior, _ := w.number(row, m, metric.Prior)
			return prior.IsNegative()
		})
	}), "where the earlier figure is negative, growth is the change divided by its absolute value", "对比期数值为负时，增长率按变化量除以其绝对值计算")
}

func (w *writer) wholePlans() string {
	for _, m := range w.Metrics {
		for _, leaf := range m.Leaves {
			if leaf.Times != nil && w.whole(w.Range, leaf.Times[0].Grain) != w.Range {
				return w.say("%s: counted for each whole %s, not pro rata", "%s按整%s计入，不按天折算", w.metricName(leaf), metric.UnitName(leaf.Times[0].Grain).In(w.in))
			}
		}
	}
	return ""
}

func (w *writer) snapshot() string {
	if w.Snapshot.IsZero() {
		return ""
	}
	names := w.metricsWhere(func(m *skill.Metric) bool { return m.Any(isSnapshot) })
	if w.Grain != "" {
		return w.say("%s: from the last snapshot of each %s, the latest shown being that of %s", "%s取每%s的最后一次快照，表中最近的一次是 %s", names, metric.UnitName(w.Grain).In(w.in), iso(w.Snapshot))
	}
	return w.say("%s: from the snapshot of %s", "%s取自 %s 的快照", names, iso(w.Snapshot))
}

func (w *writer) runningStart() string {
	names := w.metricsWhere(func(m *skill.Metric) bool { return m.Any(func(leaf *skill.Metric) bool { return leaf.AllTime }) })
	return w.when(w.Query.Running && names != "" && !w.Range.Start.IsZero(),
		"the running total of %s includes everything before the period", "%s的累计值包含本期之前的全部数据", names)
}

func (w *writer) metricsWhere(test func(*skill.Metric) bool) string {
	return w.list(each(slices.DeleteFunc(slices.Clone(w.Metrics), func(m *skill.Metric) bool { return !test(m) }), w.metricName))
}

// groupsWhere names the dimensions grouped by that pass a test.
func (w *writer) groupsWhere(test func(column int, d *skill.Dimension) bool) string {
	var names []string
	for i, c := range w.keys() {
		if c.Dimension != nil && test(i, c.Dimension) {
			names = append(names, w.name(c))
		}
	}
	return joined(names, w.in.Pick(" or ", "或"))
}

// unranked warns of NULLs. A rank drops them in the database, so the result cannot show whether there were any.
func (w *writer) unranked() string {
	if w.Metrics == nil {
		return ""
	}
	if w.Query.Limit == 0 {
		names := w.groupsWhere(func(i int, _ *skill.Dimension) bool {
			return slices.ContainsFunc(w.Table.Rows, func(row []any) bool { return row[i] == nil })
		})
		return w.when(names != "", "records with no %s form the group (none), which is not ranked", "%s为空的记录归入“（空）”，不参与高低比较", names)
	}
	names := w.groupsWhere(func(_ int, d *skill.Dimension) bool {
		return d.Entity == nil && !w.Drops(d) && !slices.Contains(w.Query.Per, d.Name)
	})
	if lead := w.lead(); lead.Role == metric.Growth || lead.Role == metric.Change {
		names = joined([]string{names, w.name(lead)}, w.in.Pick(" or ", "或"))
	}
	return w.when(names != "", "records with no %s, if there are any, are left out of the ranking", "如有%s为空的记录，不参与排名", names)
}

// absentGroups warns that the lowest of all, those with no rows, cannot be seen.
func (w *writer) absentGroups() string {
	low := w.ascending() || slices.ContainsFunc(w.Query.Having, func(t metric.Threshold) bool {
		return t.Op == metric.Less || t.Op == metric.LessOrEqual || t.Op == metric.Equal
	})
	if !low || len(w.keys()) == 0 || w.lead().Metric.Kind == skill.Other {
		return ""
	}
	return w.say("%s with no matching records at all are not listed", "完全没有相关记录的%s不在其中", w.noun(w.among(w.Query.Per, false), 0))
}

func (w *writer) droppedRows() string {
	names := w.groupsWhere(func(_ int, d *skill.Dimension) bool { return w.Metrics != nil && w.Drops(d) })
	return w.when(names != "", "records with no %s are left out", "没有%s的记录未计入", names)
}

func (w *writer) recounts() string {
	names := w.metricsWhere(w.Recounts)
	return w.when(names != "" && len(w.Table.Rows) > 1, "%s: counted separately in each row, so the rows may not add up to the overall figure",
		"%s在每一行分别去重，各行相加不一定等于总数", names)
}

func (w *writer) namesakes() string {
	entities := w.groupsWhere(func(_ int, d *skill.Dimension) bool { return d.Entity != nil })
	if entities == "" {
		return ""
	}
	seen, keys := map[string]bool{}, w.keys()
	for _, row := range w.Table.Rows {
		key := w.key(row, keys)
		if seen[key] {
			return w.say("rows with the same name, such as %[2]s, are each a different %[1]s", "同名的%s（如%s）并非同一个，已分行列出", entities, w.label(row))
		}
		seen[key] = true
	}
	return ""
}
