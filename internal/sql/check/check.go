// Package check finds the queries that run and yet give a wrong number: a sum
// that a join inflates, a join with no condition, a value that its column does
// not hold, a bound that loses the last day, a time series with no order.
//
// It reads the bound tree. Where the tree and the declared keys leave a doubt it
// asks the data, through a Probe that runs as the asking user, so a finding
// tells nothing that the user could not have selected.
package check

import (
	"slices"

	"wenshu/internal/lang"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// Kind is the stable name of a kind of finding.
type Kind string

// The kinds.
const (
	FanOut       Kind = "fan_out"
	NoCondition  Kind = "no_join_condition"
	UnknownValue Kind = "unknown_value"
	LastDay      Kind = "last_day"
	NoOrder      Kind = "no_order"
)

// Finding is one reason to doubt a query.
type Finding struct {
	Kind       Kind
	Definite   bool      // the schema or the data bears it out, so it is worth a repair
	Text       lang.Text // the fault and the fix
	Pos        int       // as in a fault
	Candidates []string  // the nearest values
}

// Probe runs a query as the asking user. It returns nil if that fails or takes too long.
type Probe func(query *ast.Select, maxRows int) *table.Table

type checker struct {
	probe    Probe
	findings []Finding
	repeats  map[repeatKey]verdict
	steps    int
}

// Review returns what is doubtful in s.
func Review(s *bind.Statement, probe Probe) []Finding {
	c := &checker{probe: probe, repeats: map[repeatKey]verdict{}}
	c.query(s.Query)
	c.order(s.Query)
	return c.findings
}

func (c *checker) report(f Finding) {
	if !slices.ContainsFunc(c.findings, func(other Finding) bool { return other.Text == f.Text }) {
		c.findings = append(c.findings, f)
	}
}

// query checks q and the queries in it.
func (c *checker) query(q *bind.Query) {
	for _, cte := range q.With {
		c.query(cte.Query)
	}
	if q.Set != nil {
		c.query(q.Set.Left)
		c.query(q.Set.Right)
		return
	}
	b := blockOf(q)
	for _, r := range b.relations {
		if r.Query != nil {
			c.query(r.Query)
		}
	}
	c.unjoined(b)
	exprs := slices.Concat(q.Items, b.conditions, []*bind.Expr{q.Having})
	for _, o := range q.OrderBy {
		exprs = append(exprs, o.Expr)
	}
	for _, root := range exprs {
		root.Walk(func(e *bind.Expr) {
			switch e.Op {
			case "sum", "avg", "median", "percentile_cont", "stddev_samp":
				c.fanOut(b, e)
			case "=", "<>", "in":
				c.values(e)
			case "<=", ">=":
				c.lastDay(e)
			}
			if e.Query != nil {
				c.query(e.Query)
			}
		})
	}
}
