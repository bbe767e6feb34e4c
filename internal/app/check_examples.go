package app

import (
	"context"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// checkExamples runs the examples on the source as a model's SQL would be run, and reviews them likewise.
func (c *checker) checkExamples(ctx context.Context) {
	r := &reader{door: c.door, user: c.user, source: c.source, free: true, upkeep: true}
	for _, s := range c.model.Skills {
		ran, before := 0, len(c.Problems)
		for _, e := range s.Examples {
			if e.Source != c.source || c.down != nil {
				continue
			}
			ran++
			if _, err := r.rows(ctx, e.Query, 1); fault.Is(err, fault.Unreachable, fault.Cancelled) {
				c.down = err
			} else if err != nil {
				c.Add(e.Place, err)
			} else if findings, err := r.review(ctx, e.Query); err == nil {
				for _, f := range findings {
					c.report.Warnings.Addf(e.Place, "%s", "%s", f.Text)
				}
			}
		}
		if ran > 0 && len(c.Problems) == before && c.down == nil {
			c.report.Passed = append(c.report.Passed, lang.Textf("skill %s: its examples (%d) run", "技能 %s：%d 个 SQL 示例均可运行", s.Name, ran))
		}
	}
}
