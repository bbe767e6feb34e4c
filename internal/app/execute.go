package app

import (
	"context"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/query"
	"wenshu/internal/skill"
)

// execute runs a plan through the door, and fills the answer from its result.
func (t *turn) execute(ctx context.Context, v *view, plan *metric.Plan) error {
	if err := v.fault(plan.Source); err != nil {
		return err
	}
	t.Progress(Querying)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	data := make(chan period.Range, 1)
	go func() { data <- t.dataRange(ctx, v, plan) }()

	raw, err := t.door.Run(ctx, query.Request{User: t.User, Source: plan.Source, Select: plan.Select})
	if err != nil {
		return blameSkill(err)
	}
	finished := time.Now()
	days := <-data
	t.waited += raw.Elapsed + time.Since(finished)

	result := plan.Finish(raw.Table, days)
	t.answer.SQL, t.memory.Focus = raw.SQL, result.Focus()
	t.answer.show(result)
	return nil
}

// blameSkill says where to look when a compiled query does not fit the database.
func blameSkill(err error) error {
	switch e := fault.From(err); e.Code {
	case fault.UnknownTable, fault.UnknownColumn, fault.TypeMismatch, fault.Unsupported:
		return fault.New(fault.BadProject, "a skill does not fit the database: %s; run `wenshu check` to find the line",
			"技能定义与数据库不符：%s；请运行 `wenshu check` 查看具体位置", e.Message()).Because(err)
	}
	return err
}

// extentTTL is how long the first and last dates of a table are remembered.
const extentTTL = time.Minute

type extentKey struct {
	scope string
	time  *skill.Time
}

type extent struct {
	period.Range
	takenAt time.Time
}

// dataRange returns the days that a plan's facts have rows for. It is zero if
// that is not known: an answer without its freshness is still right.
func (t *turn) dataRange(ctx context.Context, v *view, plan *metric.Plan) (days period.Range) {
	for _, column := range plan.Times() {
		key := extentKey{v.scope, column}
		cached, _ := t.extents.Load(key)
		e, _ := cached.(extent)
		if time.Since(e.takenAt) > extentTTL {
			rows, err := t.door.Run(ctx, query.Request{User: t.User, Source: plan.Source, Select: metric.Extent(v.model, column, t.project.Calendar.Zone())})
			if err != nil {
				t.log.Warn("cannot read the dates of "+column.Table.Name, "cause", err)
				return period.Range{}
			}
			e = extent{takenAt: time.Now()}
			if last, ok := rows.Rows[0][1].(time.Time); ok {
				e.Start, e.End = rows.Rows[0][0].(time.Time), column.End(last)
			}
			t.extents.Store(key, e)
		}
		if days.Start.IsZero() || !e.Start.IsZero() && e.Start.Before(days.Start) {
			days.Start = e.Start
		}
		if e.End.After(days.End) {
			days.End = e.End
		}
	}
	return days
}
