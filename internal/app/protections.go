package app

import (
	"context"

	"wenshu/internal/lang"
	"wenshu/internal/project"
)

// checkProtections says which safeguards hold on a source, and warns of those that do not.
func (a *App) checkProtections(ctx context.Context, s project.Source, report *Report) {
	p, err := a.sources[s.Name].Protections(ctx)
	if err != nil {
		report.Warnings.Add(s.Place, err)
		return
	}
	mode := lang.Text{En: "the engine refuses writes", Zh: "引擎拒绝写入"}
	if !p.ReadOnly {
		mode = lang.Text{En: "the engine has no read-only mode here, so only wenshu and the account's rights stop writes", Zh: "引擎在此没有只读模式，只靠问数和账号权限阻止写入"}
	}
	stopper := lang.Text{En: "wenshu", Zh: "问数"}
	if p.EngineTimes {
		stopper = lang.Text{En: "the engine", Zh: "引擎"}
	}
	cost := lang.Text{En: "the engine has no cost estimate", Zh: "引擎不提供代价估计"}
	if p.MaxCost > 0 {
		cost = lang.Textf("an estimated cost of at most %.0f", "估计代价不超过 %.0f", p.MaxCost)
	} else if p.Estimates {
		cost = lang.Text{En: "no max_cost is set", Zh: "未设置 max_cost"}
	}
	report.Passed = append(report.Passed, lang.Textf(
		"source %s: %s; %s stops a query after %s; at most %d rows, and %d queries at once; %s",
		"数据源 %s：%s；%s在 %s 后终止查询；最多 %d 行、%d 个并发查询；%s", s.Name, mode, stopper, p.Timeout, p.MaxRows, p.MaxConcurrent, cost))
	if p.CanWrite {
		report.Warnings.Addf(s.Place, "the account of source %s can write; give wenshu one that can only SELECT",
			"数据源 %s 的账号有写权限；请为问数提供只能 SELECT 的账号", s.Name)
	}
}
