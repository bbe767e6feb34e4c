package metric

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/period"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// The limits of one query.
const (
	maxMetrics    = 20
	maxDimensions = 12
	maxConditions = 50
	maxValues     = 1000
)

// Plan is a compiled query, with what is needed to explain its result.
type Plan struct {
	Query  Query
	Source string
	Select *ast.Select

	Metrics []*skill.Metric
	Filters []Condition
	Parts   []Condition // the filters of the share
	Assumed []Condition // default filters that were applied
	Columns []Column    // of the finished table
	When

	model      *skill.Model
	by, show   []*skill.Dimension
	leaves     []*skill.Metric
	thresholds []threshold
	order      Column // a figure, or zero in a listing or a plain trend
	overlaps   bool   // a row of some fact can count in several groups
}

// Condition is a Filter with what it names: a Dimension or a Term.
type Condition struct {
	Filter
	Dimension *skill.Dimension
	Term      *skill.Term
}

// Column describes a column of the result. Groups and attributes have a
// Dimension; figures have a Metric.
type Column struct {
	Role      Role
	Dimension *skill.Dimension
	Metric    *skill.Metric
}

// alias is the column's name in SQL.
func (c Column) alias() string {
	switch c.Role {
	case Time:
		return TimeKey
	case Group, Attribute:
		return c.Dimension.Name
	case Value:
		return c.Metric.Name
	}
	return c.Metric.Name + "_" + string(c.Role)
}

type threshold struct {
	Column
	op    Op
	value decimal.Decimal
}

// Compile checks q against the model and lowers it to a SELECT, with its
// periods resolved at now. A query that is well formed but has no right answer
// fails with [fault.Unanswerable].
func Compile(model *skill.Model, calendar *period.Calendar, now time.Time, q Query) (*Plan, error) {
	if q.Version > Version {
		return nil, badQuery("this query was stored by a newer wenshu; upgrade to run it", "该查询由更新版本的 wenshu 保存，请升级后再运行")
	}
	q.Version = Version
	p := &Plan{Query: q, model: model, When: When{calendar: calendar, DataEnd: calendar.DataEnd(now)}}
	for _, step := range []func() error{
		p.checkSize, p.resolveNames, p.resolveLeaves, func() error { return p.resolveTime(now) },
		p.checkArithmetic, p.resolveColumns, p.build,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func badQuery(en, zh string, args ...any) error { return fault.New(fault.BadQuery, en, zh, args...) }

func unanswerable(en, zh string, args ...any) error {
	return fault.New(fault.Unanswerable, en, zh, args...)
}

func (p *Plan) checkSize() error {
	q := p.Query
	filters := q.AllFilters()
	keys := q.Keys()
	ungrouped := func(name string) bool { return !slices.Contains(keys, name) }
	names := slices.Concat(q.Metrics, q.By, q.Show)
	switch {
	case len(q.Metrics) > maxMetrics || len(q.By)+len(q.Show) > maxDimensions || len(filters)+len(q.Having) > maxConditions ||
		slices.ContainsFunc(filters, func(f Filter) bool { return len(f.Values) > maxValues }):
		return badQuery("a query holds at most %d metrics, %d dimensions, %d conditions and %d values in each",
			"一个查询最多包含 %d 个指标、%d 个维度、%d 个条件，每个条件最多 %d 个取值", maxMetrics, maxDimensions, maxConditions, maxValues)
	case len(q.Metrics) == 0 && len(q.By) == 0:
		return badQuery("name a metric, or a dimension to list", "请指定一个指标，或一个要列出的维度")
	case len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
		return badQuery("a metric or dimension is named twice", "指标或维度重复")
	case q.Limit < 0 || q.Offset < 0 || q.Limit == 0 && (q.Offset > 0 || q.Per != nil):
		return badQuery("a rank needs a positive limit", "排名须有正整数的名次上限")
	case len(keys) == 0 && (q.Limit > 0 || q.Having != nil):
		return badQuery("a rank or threshold needs something to group by", "排名或阈值筛选须有分组")
	case slices.ContainsFunc(q.Per, ungrouped) || q.Share != nil && slices.ContainsFunc(q.Share.Within, ungrouped):
		return badQuery("a rank or share can only be taken within one of the groupings", "只能在已有的分组内排名或计算占比")
	case q.Per != nil && len(q.Per) >= len(keys):
		return badQuery("a rank within groups needs another grouping to rank", "组内排名须再有一个被排名的分组")
	case q.Share != nil && q.Share.Of == nil && len(q.Share.Within) >= len(keys):
		return badQuery("a share needs a grouping, or a condition whose share is asked", "占比须有分组，或指明求哪个条件的占比")
	}
	return nil
}

func (p *Plan) resolveNames() (err error) {
	for _, name := range p.Query.Metrics {
		m := p.model.Metric(name)
		if m == nil {
			return unknown(fault.UnknownMetric, "there is no metric %q", "没有指标 %q", name, p.model.Metrics)
		}
		p.Metrics = append(p.Metrics, m)
	}
	if p.by, err = mapAll(p.Query.By, p.dimension); err != nil {
		return err
	}
	if p.show, err = mapAll(p.Query.Show, p.dimension); err != nil {
		return err
	}
	if p.Filters, err = mapAll(p.Query.Filters, p.condition); err != nil || p.Query.Share == nil {
		return err
	}
	p.Parts, err = mapAll(p.Query.Share.Of, p.condition)
	return err
}

func mapAll[In, Out any](list []In, f func(In) (Out, error)) (mapped []Out, err error) {
	for _, item := range list {
		out, err := f(item)
		if err != nil {
			return nil, err
		}
		mapped = append(mapped, out)
	}
	return mapped, nil
}

func unknown[T interface{ Words() []string }](code fault.Code, en, zh, name string, defined []T) error {
	var known []string
	for _, d := range defined {
		known = append(known, d.Words()[0])
	}
	return fault.New(code, en, zh, name).Suggest(name, known)
}

func (p *Plan) dimension(name string) (*skill.Dimension, error) {
	if d := p.model.Dimension(name); d != nil {
		return d, nil
	}
	return nil, unknown(fault.UnknownDimension, "there is no dimension %q", "没有维度 %q", name, p.model.Dimensions)
}

func (p *Plan) condition(f Filter) (c Condition, err error) {
	c = Condition{Filter: f, Term: p.model.Term(f.Name)}
	listed := f.Op == In || f.Op == NotIn
	if c.Term != nil {
		if c.Term.Expr == nil || !listed || len(f.Values) > 0 {
			return c, badQuery("the term %s cannot filter rows in this way", "术语 %s 不能这样用作筛选", f.Name)
		}
		return c, nil
	}
	if c.Dimension, err = p.dimension(f.Name); err != nil {
		return c, err
	}
	if listed && len(f.Values) == 0 || !listed && (!f.Op.compares() || len(f.Values) != 1 || c.Dimension.Codes != nil) {
		return c, badQuery("a filter on %s needs `in` or `not_in` with values, or a comparison with one number or date", "对 %s 的筛选须是 `in`/`not_in` 加取值，或与一个数字、日期比较", f.Name)
	}
	return c, nil
}

// exprs returns the expressions that the condition may test.
func (c Condition) exprs() []ast.Expr {
	if c.Term != nil {
		return c.Term.Exprs()
	}
	return c.Dimension.Exprs
}

// Names returns the names of the dimension or term.
func (c Condition) Names() *skill.Names {
	if c.Term != nil {
		return &c.Term.Names
	}
	return &c.Dimension.Names
}

// resolveLeaves finds the aggregates to compute. A listing counts the rows of
// the table that holds what it lists, and shows no count.
func (p *Plan) resolveLeaves() error {
	for _, m := range p.Metrics {
		for _, leaf := range m.Leaves {
			if !slices.Contains(p.leaves, leaf) {
				p.leaves = append(p.leaves, leaf)
			}
		}
	}
	if p.Metrics == nil {
		t := p.listed()
		if t == nil {
			return unanswerable("no one table relates these; name a metric that does", "这些内容不在同一张表上，请指明一个指标")
		}
		p.leaves = []*skill.Metric{{Names: p.by[0].Names, Table: t, Expr: ast.Fn("count"), Kind: skill.Sum}}
	}
	p.Source = p.leaves[0].Table.Source
	if slices.ContainsFunc(p.leaves, func(m *skill.Metric) bool { return m.Table.Source != p.Source }) {
		return unanswerable("these metrics come from different sources; ask for them one at a time", "这些指标来自不同的数据源，请分开提问")
	}
	return nil
}

// listed returns the table of a listed dimension, or of a named entity, that
// reaches everything in the query.
func (p *Plan) listed() *skill.Table {
	var needed [][]ast.Expr
	var homes []*skill.Table
	for _, d := range p.by {
		needed = append(needed, d.Exprs)
		for _, e := range d.Exprs {
			homes = append(homes, p.model.Home(e))
		}
	}
	for _, c := range p.Filters {
		needed = append(needed, c.exprs())
		if c.Dimension != nil && c.Dimension.Entity != nil {
			homes = append(homes, c.Dimension.Entity)
		}
	}
	for _, t := range homes {
		if !slices.ContainsFunc(needed, func(exprs []ast.Expr) bool { return p.model.Pick(t, exprs) == nil }) {
			return t
		}
	}
	return nil
}

// checkArithmetic refuses shares, running totals and averages of figures that do not add up.
func (p *Plan) checkArithmetic() error {
	q := p.Query
	if p.Metrics == nil && (q.Share != nil || q.Limit > 0) {
		return badQuery("a share or a rank needs a metric", "占比或排名须有指标")
	}
	for _, m := range p.Metrics {
		overTime := q.Share != nil && p.Grain != "" && !slices.Contains(q.Share.Within, TimeKey)
		switch {
		case q.Share != nil && (m.Kind < skill.Distinct || overTime && m.Any(isSnapshot)):
			return unanswerable("%s does not add up, so it has no share", "%s不能相加，无法计算占比", m.Label)
		case q.Average != "" && !addsOverTime(m), q.Running && m.Any(func(leaf *skill.Metric) bool { return !addsOverTime(leaf) }):
			return unanswerable("%s does not add up over time, so it has no running total or average per period", "%s不能跨期相加，无法累计或按期平均", m.Label)
		}
	}
	return nil
}

func isSnapshot(m *skill.Metric) bool { return m.Snapshot }

func addsOverTime(m *skill.Metric) bool { return m.Kind >= skill.Events && !m.Any(isSnapshot) }

// resolveColumns lays out the result: labels, then the figures asked for, then
// those that they were computed from.
func (p *Plan) resolveColumns() error {
	q := p.Query
	if p.Grain != "" {
		p.Columns = append(p.Columns, Column{Role: Time})
	}
	for _, d := range p.by {
		p.Columns = append(p.Columns, Column{Role: Group, Dimension: d})
	}
	for _, d := range p.show {
		p.Columns = append(p.Columns, Column{Role: Attribute, Dimension: d})
	}
	has := map[Role]bool{
		Value: true, Growth: p.Compared, Prior: p.Compared, Change: p.Compared, Part: q.Share != nil,
		Whole: q.Share != nil && q.Share.Of != nil, RunningTotal: q.Running, Mean: q.Average != "",
		SecondGrowth: q.Compare == Both, SecondPrior: q.Compare == Both,
	}
	for _, roles := range [][]Role{{Value, Growth, SecondGrowth, Part, RunningTotal, Mean}, {Prior, Change, SecondPrior, Whole}} {
		for _, m := range p.Metrics {
			for _, role := range roles {
				if has[role] {
					p.Columns = append(p.Columns, Column{Role: role, Metric: m})
				}
			}
		}
	}
	var err error
	if p.thresholds, err = mapAll(q.Having, p.threshold); err != nil {
		return err
	}
	if q.Order != nil {
		p.order, err = p.figure(q.Order.Figure)
	} else if p.Metrics != nil && (p.Grain == "" || q.Limit > 0) {
		p.order = Column{Role: Value, Metric: p.Metrics[0]}
	}
	return err
}

func (p *Plan) figure(f Figure) (Column, error) {
	c := Column{Role: cmp.Or(f.Role, Value), Metric: p.model.Metric(f.Metric)}
	if c.Metric == nil || !slices.Contains(p.Columns, c) {
		return c, badQuery("the %s of %s is sorted or tested, but the query does not compute it", "排序或筛选用到了 %[2]s 的 %[1]s，但查询没有计算它", c.Role, f.Metric)
	}
	return c, nil
}

func (p *Plan) threshold(t Threshold) (threshold, error) {
	const maxDigits = 38
	value, err := decimal.NewFromString(t.Value)
	if exponent := int(value.Exponent()); err != nil || !t.Op.compares() || value.NumDigits()+max(exponent, -exponent) > maxDigits {
		return threshold{}, badQuery("a threshold compares a figure with a number, not %s %q", "阈值须是与数字的比较，不能是 %s %q", t.Op, t.Value)
	}
	column, err := p.figure(t.Figure)
	return threshold{column, t.Op, value}, err
}
