package dialect

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/bind"
)

const maxBytes = 4 << 20

type printer struct {
	*Dialect
	out    strings.Builder
	indent int
	err    error // the first; once it is set nothing more is printed

	tables  names // every table and CTE, so that no CTE hides a table
	inScope names // the aliases of the queries being printed
	ctes    map[*bind.CTE]string
	aliases map[*bind.Relation]string
	columns map[*bind.Query][]string
}

// Print returns the SQL of s, limited to one row more than maxRows: that row tells that there are more.
func (d *Dialect) Print(s *bind.Statement, maxRows int) (string, error) {
	p := printer{
		Dialect: d, tables: names{}, inScope: names{},
		ctes: map[*bind.CTE]string{}, aliases: map[*bind.Relation]string{}, columns: map[*bind.Query][]string{},
	}
	for _, t := range s.Tables {
		p.tables[strings.ToLower(t.Name)] = true
	}
	q := *s.Query
	if limit := min(int64(maxRows), math.MaxInt32) + 1; !oneRow(&q) && (q.Limit == nil || *q.Limit > limit) {
		q.Limit = &limit
	}
	if p.query(&q, true); p.err != nil {
		return "", p.err
	}
	return p.out.String(), nil
}

// oneRow reports whether q has at most one row by its form.
func oneRow(q *bind.Query) bool {
	return q.Set == nil && (q.From == nil || q.Aggregated && len(q.GroupBy) == 0)
}

func (p *printer) write(parts ...string) {
	for _, s := range parts {
		p.out.WriteString(s)
	}
	if p.out.Len() > maxBytes && p.err == nil {
		p.err = fault.New(fault.Unsupported, "the query would be longer than %d MB; simplify it", "查询将超过 %d MB；请简化", maxBytes>>20)
	}
}

// line starts a new line with text.
func (p *printer) line(text string) {
	p.write("\n")
	for range p.indent {
		p.write("  ")
	}
	p.write(text)
}

// nested writes q in parentheses, on lines of its own.
func (p *printer) nested(q *bind.Query, named bool) {
	p.write("(")
	p.indent++
	p.line("")
	p.query(q, named)
	p.indent--
	p.line(")")
}

// query writes q. Unless named, nothing outside it needs the names of its columns.
func (p *printer) query(q *bind.Query, named bool) {
	if p.reshape != nil {
		var lacks string
		if q, lacks = p.reshape(q); lacks != "" {
			p.unsupported(lacks)
			return
		}
	}
	named = named || len(q.OrderBy) > 0
	p.with(q.With)
	aliases := p.nameRelations(q.From)
	if q.Set != nil {
		p.branch(q.Set, q.Set.Left, named)
		p.line(q.Set.Op)
		p.line("")
		p.branch(q.Set, q.Set.Right, named)
	} else {
		p.body(q, named)
	}
	if len(q.OrderBy) > 0 {
		p.line("ORDER BY ")
		p.orders(q.OrderBy, p.columnNames(q))
	}
	if q.Offset > 0 && p.offsetFirst {
		p.line("OFFSET " + strconv.FormatInt(q.Offset, 10))
	}
	if q.Limit != nil {
		p.line("LIMIT " + strconv.FormatInt(*q.Limit, 10))
	}
	if q.Offset > 0 && !p.offsetFirst {
		p.line("OFFSET " + strconv.FormatInt(q.Offset, 10))
	}
	for _, alias := range aliases {
		delete(p.inScope, strings.ToLower(alias))
	}
}

func (p *printer) with(ctes []*bind.CTE) {
	for i, cte := range ctes {
		if i == 0 {
			p.write("WITH ")
		} else {
			p.write(", ")
		}
		if p.ctes[cte] == "" {
			p.ctes[cte] = p.tables.take(cte.Name)
		}
		p.name(p.ctes[cte])
		p.write(" AS ")
		p.nested(cte.Query, true)
	}
	if len(ctes) > 0 {
		p.line("")
	}
}

// branch writes a side of a set operation, in parentheses unless no engine could misread it.
func (p *printer) branch(set *bind.SetOp, q *bind.Query, named bool) {
	if bare(set, q) {
		p.query(q, named)
	} else {
		p.nested(q, named)
	}
}

func bare(set *bind.SetOp, q *bind.Query) bool {
	chained := q.Set == nil || q.Set.Op == set.Op && strings.HasPrefix(set.Op, "UNION")
	return chained && len(q.With) == 0 && len(q.OrderBy) == 0 && q.Limit == nil && q.Offset == 0
}

func (p *printer) body(q *bind.Query, named bool) {
	p.write("SELECT")
	if q.Distinct {
		p.write(" DISTINCT")
	}
	p.items(q, named)
	if q.From != nil {
		p.line("FROM ")
		p.source(q.From)
	}
	p.clause("WHERE ", q.Where)
	for i, key := range q.GroupBy {
		if i == 0 {
			p.line("GROUP BY ")
		} else {
			p.write(", ")
		}
		if n := slices.IndexFunc(q.Items, key.Equal); n >= 0 && key.Op != bind.OpColumn {
			p.write(strconv.Itoa(n + 1))
		} else {
			p.expr(key, loosest)
		}
	}
	p.clause("HAVING ", q.Having)
}

func (p *printer) items(q *bind.Query, named bool) {
	names := p.columnNames(q)
	p.indent++
	for i, item := range q.Items {
		if i > 0 {
			p.write(",")
		}
		if len(q.Items) > 1 {
			p.line("")
		} else {
			p.write(" ")
		}
		p.expr(item, loosest)
		if named && (item.Op != bind.OpColumn || p.columnName(item) != names[i]) {
			p.write(" AS ")
			p.name(names[i])
		}
	}
	p.indent--
}

// clause writes a condition, if there is one, with a line for each part that must hold.
func (p *printer) clause(keyword string, condition *bind.Expr) {
	if condition == nil {
		return
	}
	p.line(keyword)
	if condition.Op != "and" {
		p.expr(condition, loosest)
		return
	}
	p.indent++
	p.chain(condition, func() { p.line("AND ") })
	p.indent--
}

func (p *printer) source(source bind.Source) {
	switch s := source.(type) {
	case *bind.Relation:
		p.relation(s)
	case *bind.Join:
		p.source(s.Left)
		p.line(strings.TrimPrefix(s.Kind+" JOIN ", "INNER "))
		if _, nested := s.Right.(*bind.Join); nested {
			p.write("(")
			p.indent++
			p.source(s.Right)
			p.indent--
			p.write(")")
		} else {
			p.source(s.Right)
		}
		if s.On != nil {
			p.write(" ON ")
			p.expr(s.On, loosest)
		}
	}
}

func (p *printer) relation(r *bind.Relation) {
	var path []string
	switch {
	case r.Scan != nil:
		p.scan(r.Scan)
	case r.Table != nil:
		path = r.Table.Path
	case r.CTE != nil:
		path = []string{p.ctes[r.CTE]}
	default:
		p.nested(r.Query, true)
	}
	for i, part := range path {
		if i > 0 {
			p.write(".")
		}
		p.name(part)
	}
	if alias := p.aliases[r]; len(path) != 1 || path[0] != alias {
		p.write(" AS ")
		p.name(alias)
	}
}

func (p *printer) orders(orders []bind.Order, outputs []string) {
	for i, o := range orders {
		if i > 0 {
			p.write(", ")
		}
		if o.Expr != nil {
			p.expr(o.Expr, loosest)
		} else {
			p.name(outputs[o.Output])
		}
		if o.Desc {
			p.write(" DESC")
		}
		switch first := o.Desc && p.nullsFirstInDesc || !o.Desc && p.nullsSmallest; {
		case o.NullsFirst && !first:
			p.write(" NULLS FIRST")
		case first && !o.NullsFirst:
			p.write(" NULLS LAST")
		}
	}
}
