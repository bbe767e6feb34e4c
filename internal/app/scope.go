package app

import (
	"slices"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/policy"
)

// noteScope says how a policy changed what the answer read. The caveats apply only if it limited the rows.
func (a *Answer) noteScope(scope policy.Scope, caveats ...lang.Text) {
	var notes []lang.Text
	if a.Scoped = scope.Limited; a.Scoped {
		notes = append([]lang.Text{{
			En: "Limited to your scope: rows that your role may not see are not counted.",
			Zh: "结果仅限你的权限范围：无权查看的数据未计入。",
		}}, caveats...)
	}
	if scope.Masked {
		notes = append(notes, lang.Text{En: "Some values are masked, also where they are compared or sorted.", Zh: "部分取值已脱敏，筛选和排序也按脱敏后的值进行。"})
	}
	for _, note := range notes {
		a.Notes = append(a.Notes, note.In(a.Lang))
	}
}

// caveats names the parts of a plan that, under a row rule, are not simply the user's part of the whole figure.
func (v *view) caveats(plan *metric.Plan) (notes []lang.Text) {
	if v.limited == nil {
		return nil
	}
	// A table that a query defines may compare rows with each other, as to find the first of its kind.
	recomputed := func(tables ...*skill.Table) bool {
		return slices.ContainsFunc(tables, func(t *skill.Table) bool {
			_, defined := t.From.(*ast.Derived)
			return defined && v.limited[t.Name]
		})
	}
	reads := func(exprs ...ast.Expr) bool { return recomputed(v.model.TablesOf(ast.And(exprs...))...) }
	note := func(text lang.Text) {
		if !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	scoped := func(n *skill.Names) {
		note(lang.Textf("%s is worked out from your scope alone, as if no other rows existed, so it can differ from your part of the overall figure.",
			"“%s”只按你权限范围内的数据判定，不考虑范围之外的记录，可能与全局口径不同。", n.Label))
	}
	for _, m := range plan.Metrics {
		if m.Any(func(leaf *skill.Metric) bool {
			exprs := []ast.Expr{leaf.Expr, leaf.Filter}
			for _, t := range leaf.Times {
				exprs = append(exprs, t.Expr)
			}
			return recomputed(leaf.Table) || reads(exprs...) || leaf.Per != nil && v.limited[leaf.Table.Name]
		}) {
			scoped(&m.Names)
		}
		if m.Any(func(leaf *skill.Metric) bool { return !v.limited[leaf.Table.Name] }) {
			note(lang.Textf("%s also counts rows that your scope does not limit.", "“%s”还用到了不受你的权限范围限制的数据。", m.Label))
		}
	}
	for _, c := range slices.Concat(plan.Filters, plan.Parts) {
		if c.Term != nil && reads(c.Term.Expr) || c.Dimension != nil && reads(c.Dimension.Exprs...) {
			scoped(c.Names())
		}
	}
	for _, c := range plan.Columns {
		if c.Dimension != nil && reads(c.Dimension.Exprs...) {
			scoped(&c.Dimension.Names)
		}
	}
	if plan.Query.Share != nil {
		note(lang.Text{En: "Shares are of the total in your scope, not of the overall total.", Zh: "占比的分母是你权限范围内的合计，不是全部数据的合计。"})
	}
	if plan.Query.Limit > 0 {
		note(lang.Text{En: "Ranks are within your scope.", Zh: "排名仅在你的权限范围内。"})
	}
	return notes
}
