package metric

import (
	"slices"

	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// defineFigures computes the result's figures from the totals: first each
// metric's amounts, then what is derived from them. The columns in kept go on.
func (b *builder) defineFigures(kept []string) {
	define := func(name string, e ast.Expr) {
		b.define(name, e)
		kept = append(kept, name)
	}
	for _, m := range b.Metrics {
		for _, role := range []Role{Value, Prior, SecondPrior, Whole, RunningTotal} {
			if _, read := b.rows[measure{role, m.Leaves[0]}]; read || role == RunningTotal && b.Query.Running {
				define(b.alias(Column{Role: role, Metric: m}), b.recorded(m, b.amount(m, role)))
			}
		}
	}
	listed := anyRows(b.listing())
	if b.Grain != "" && b.Compared {
		// A bucket with rows only in the prior period is a fall to zero, if its series has any rows now.
		listed = over(ast.Fn("max", listed), each(b.aliases(b.Query.By), column))
	}
	if define(b.spare(found), listed); b.windowed || b.Compared { // a prior is used three times
		b.then("figures", b.selecting(kept))
	}
	for _, c := range b.Columns {
		if b.exprs[b.alias(c)] == nil {
			b.define(b.alias(c), b.derived(c))
		}
	}
}

func (b *builder) derived(c Column) ast.Expr {
	amount := func(role Role) ast.Expr { return b.exprs[b.alias(Column{Role: role, Metric: c.Metric})] }
	prior := amount(Prior)
	switch c.Role {
	case Change:
		return ast.Fn("-", amount(Value), prior)
	case Part:
		return ast.Fn("/", amount(Value), amount(Whole))
	case Mean:
		return ast.Fn("/", &ast.Cast{Expr: amount(Value), To: table.Float}, b.divisor())
	case SecondGrowth:
		prior = amount(SecondPrior)
	}
	return ast.Fn("/", ast.Fn("-", amount(Value), prior), ast.Fn("abs", prior))
}

// listing returns the counts of rows that decide which groups are listed. One
// with nothing in the part of a share but something in the whole has a share: zero.
func (b *builder) listing() []string {
	return b.counts(func(m measure) bool {
		return m.role == Value || m.role == Whole && b.wholeHasEveryKey() || m.role == opening && b.Range.Start.Before(b.DataEnd)
	})
}

// counts returns the columns that count the rows of the chosen measures.
func (b *builder) counts(chosen func(measure) bool) (names []string) {
	for _, m := range b.measures() {
		if chosen(m) && !slices.Contains(names, b.rows[m]) {
			names = append(names, b.rows[m])
		}
	}
	return names
}

// anyRows returns a number that is positive if any of the counts is.
func anyRows(counts []string) ast.Expr {
	if len(counts) == 1 {
		return column(counts[0])
	}
	return ast.Fn("greatest", each(counts, column)...)
}

// amount returns a metric in the role of Value, Whole, RunningTotal or a prior.
func (b *builder) amount(m *skill.Metric, role Role) ast.Expr {
	total := func(leaf *skill.Metric) ast.Expr {
		if role == RunningTotal {
			return b.running(m, leaf)
		}
		return b.total(m, measure{role, leaf})
	}
	if m.Formula == nil {
		return total(m)
	}
	return ast.Rewrite(m.Formula, func(e ast.Expr) ast.Expr {
		if name, ok := e.(*ast.Column); ok {
			return total(b.model.Metric(name.Name))
		}
		return nil
	})
}

func (b *builder) running(m, leaf *skill.Metric) ast.Expr {
	e := b.total(m, measure{Value, leaf})
	if _, opens := b.rows[measure{opening, leaf}]; opens {
		before := column(b.alias(Column{Role: opening, Metric: leaf}))
		e = ast.Fn("coalesce", ast.Fn("+", before, e), before, e)
	}
	return over(ast.Fn("sum", e), each(b.aliases(b.Query.By), column), ast.Order{Expr: column(TimeKey)})
}

// total returns one aggregate of m. Where it has rows, it is what the database
// computed, even NULL. Where it has none, it is NULL unless known to be zero.
func (b *builder) total(m *skill.Metric, of measure) ast.Expr {
	value := b.spread(of.role, column(b.alias(Column{Role: of.role, Metric: of.leaf})))
	own := measure{Value, of.leaf}
	alwaysRead := slices.Equal(b.listing(), []string{b.rows[own]}) && (b.Grain == "" || !b.Compared)
	if of.role == Value && alwaysRead || of.role == Whole && (alwaysRead || len(b.leaves) == 1) {
		return value
	}
	hasRows := isPositive(b.spread(of.role, column(b.rows[of])))
	total := &ast.Case{Whens: []ast.When{{If: hasRows, Then: value}}}
	switch zero, ever := b.zeroIf(m, of); {
	case ever && zero == nil:
		total.Else = ast.Int(0)
	case ever && !ast.Equal(zero, hasRows):
		total.Whens = append(total.Whens, ast.When{If: zero, Then: ast.Int(0)})
	}
	return total
}

// spread gives each row the total of its whole, which lies in one row or is split over many.
func (b *builder) spread(role Role, e ast.Expr) ast.Expr {
	if role != Whole || b.wholeHasEveryKey() {
		return e
	}
	return over(ast.Fn("sum", e), each(b.aliases(b.Query.Share.Within), column))
}

// zeroIf returns the condition under which an aggregate of m that has no rows is
// zero: nil if it always is. ever is false if it never is.
func (b *builder) zeroIf(m *skill.Metric, of measure) (condition ast.Expr, ever bool) {
	switch {
	case of.leaf.Kind == skill.Other:
		return nil, false
	case !zeroWhenEmpty(of.leaf):
		// A missing snapshot or plan is unknown, unless the same group has other rows of it.
		return isPositive(b.spread(of.role, anyRows(b.counts(func(other measure) bool {
			return (other.role == of.role || of.role == Value && other.role == Whole && b.wholeHasEveryKey()) &&
				slices.Contains(m.Leaves, other.leaf) && other.leaf.Table == of.leaf.Table && other.leaf.Snapshot == of.leaf.Snapshot
		})))), true
	case of.role == Prior:
		return b.hasBegun(m, Prior, b.shift), true
	case of.role == SecondPrior:
		return b.hasBegun(m, SecondPrior, b.secondShift), true
	case b.Grain != "" && (b.Range.End.IsZero() || b.Range.End.After(b.DataEnd)):
		return ast.Fn("<", column(TimeKey), ast.Date(b.DataEnd)), true
	}
	return nil, b.DataEnd.After(b.Range.Start)
}

// hasBegun returns the condition that the days compared with exist and lie
// within the data: m has rows for them or for earlier ones, in any group.
func (b *builder) hasBegun(m *skill.Metric, role Role, shift period.Shift) ast.Expr {
	rows := anyRows(b.counts(func(other measure) bool {
		return other.role == role && slices.Contains(m.Leaves, other.leaf) && zeroWhenEmpty(other.leaf)
	}))
	var exists ast.Expr
	switch day := column(TimeKey); {
	case b.Grain != "":
		rows = over(ast.Fn("max", rows), nil, ast.Order{Expr: day})
		if b.Grain == period.Day && shift.Months != 0 {
			exists = sameDay(moved("-", day, shift), day)
		}
	case b.by != nil:
		rows = over(ast.Fn("max", rows), nil)
	}
	return ast.And(isPositive(rows), exists)
}

// zeroWhenEmpty reports whether no rows means zero, on days that have data.
func zeroWhenEmpty(m *skill.Metric) bool {
	return m.Kind >= skill.Distinct && !m.Any(func(leaf *skill.Metric) bool {
		return leaf.Snapshot || slices.ContainsFunc(leaf.Times, func(t *skill.Time) bool { return t.Grain != "" })
	})
}
