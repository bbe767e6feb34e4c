package dialect

import (
	"math"
	"slices"
	"strings"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// portable returns what SQLite and MySQL spell as PostgreSQL does. Both take NULL
// for the smallest value, and a name in double quotes for text.
func portable(name string) *Dialect {
	d := &Dialect{Name: name, templates: map[string]template{}, reserved: map[string]bool{}, nameMark: "`", nullsSmallest: true}
	postgres := likePostgres()
	for op := range strings.SplitSeq("null,literal:bool,literal:int,literal:decimal,literal:duration,literal:text,rescale,subquery,exists,fence,"+
		"not,=,<>,<,<=,>,>=,is null,not is null,in,in query,coalesce,nullif,+,-,*,neg,/:float,abs,sqrt,power,replace,"+
		"count,count rows,sum,min,max,row_number,rank,dense_rank,ntile,lag,lead,first_value,last_value", ",") {
		d.templates[op] = postgres.templates[op]
	}
	d.define(atom, map[string]string{
		"from bool": "{0}", "to bool:bool": "{0}", "to bool:": "{0}",
		"to text:bool":   "CASE {0} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END",
		"times interval": "{0} * {1}", // the unit follows the number
	})
	d.formatText = func(text string) string { return strings.ReplaceAll(text, "%", "%%") }
	return d
}

func apply(op string, t table.Type, args ...*bind.Expr) *bind.Expr {
	return &bind.Expr{Op: op, Type: t, Args: args}
}

func literal(t table.Type, value string) *bind.Expr {
	return &bind.Expr{Op: bind.OpLiteral, Type: t, Value: value}
}

// respelt returns e as another primitive, of other arguments.
func respelt(e *bind.Expr, op string, args ...*bind.Expr) *bind.Expr {
	c := *e
	c.Op, c.Args = op, args
	return &c
}

// skippingNulls spells greatest or least for an engine on which one NULL makes the result NULL.
func skippingNulls(e *bind.Expr) *bind.Expr {
	if len(e.Args) == 1 {
		return apply("rescale", e.Type, e.Args[0])
	}
	constant := slices.IndexFunc(e.Args, func(arg *bind.Expr) bool { return arg.Op == bind.OpLiteral })
	args := slices.Clone(e.Args)
	for i, arg := range e.Args {
		switch {
		case arg.Op == bind.OpLiteral:
		case constant >= 0:
			args[i] = apply("coalesce", e.Type, arg, e.Args[constant])
		default:
			args[i] = apply("coalesce", e.Type, slices.Concat(e.Args[i:], e.Args[:i])...)
		}
	}
	return respelt(e, e.Op, args...)
}

// derived returns SELECT * FROM (q).
func derived(q *bind.Query) *bind.Query {
	from := &bind.Relation{Query: q, Columns: q.Columns}
	outer := &bind.Query{Columns: q.Columns, From: from}
	for i, c := range q.Columns {
		outer.Items = append(outer.Items, &bind.Expr{Op: bind.OpColumn, Type: c.Type, Relation: from, Column: i})
	}
	return outer
}

// plainClauses returns a copy of q with no branch in parentheses, no OFFSET without a
// LIMIT, and no name in ORDER BY that could be taken for a column of another table.
func plainClauses(q *bind.Query) *bind.Query {
	c := *q
	if q.Set != nil && len(q.OrderBy) > 0 {
		c = *derived(&bind.Query{Columns: q.Columns, With: q.With, Set: q.Set})
		c.Limit, c.Offset = q.Limit, q.Offset
	}
	c.OrderBy = slices.Clone(q.OrderBy)
	for i, o := range c.OrderBy {
		if o.Expr == nil && c.Items[o.Output].Op == bind.OpColumn {
			c.OrderBy[i].Expr = c.Items[o.Output]
		}
	}
	if q.Offset > 0 && q.Limit == nil {
		c.Limit = new(int64(math.MaxInt64))
	}
	if c.Set != nil {
		set := *q.Set
		for _, side := range []**bind.Query{&set.Left, &set.Right} {
			if !bare(q.Set, *side) {
				*side = derived(*side)
			}
		}
		c.Set = &set
	}
	return &c
}
