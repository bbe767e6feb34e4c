package dialect

import (
	"slices"
	"strconv"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/bind"
)

// expr writes e, in parentheses if it holds together less tightly than its place needs.
func (p *printer) expr(e *bind.Expr, needed level) {
	if p.err != nil {
		return
	}
	e, t := p.template(e)
	if t.text == "{0}" {
		p.expr(e.Args[0], needed)
		return
	}
	if t.level < needed {
		p.write("(")
		defer p.write(")")
	}
	switch e.Op {
	case bind.OpColumn:
		p.name(p.aliases[e.Relation])
		p.write(".")
		p.name(p.columnName(e))
	case bind.OpCase:
		p.choice(e.Args)
	case bind.OpFormat:
		p.format(e.Args)
	case "and", "or":
		p.chain(e, func() { p.write(" ", strings.ToUpper(e.Op), " ") })
	default:
		p.fill(t, e)
	}
}

// template returns the template of e and the expression to fill it with.
func (p *printer) template(e *bind.Expr) (*bind.Expr, template) {
	if p.recast != nil {
		e = p.recast(e)
	}
	switch e.Op {
	case bind.OpColumn, bind.OpCase, bind.OpFormat:
		return e, template{level: atom}
	case "and":
		return e, template{level: conjunction}
	case "or":
		return e, template{level: disjunction}
	case "not":
		if t, ok := p.templates["not "+e.Args[0].Op]; ok {
			return e.Args[0], t
		}
	}
	variant := e.Type
	if len(e.Args) > 0 {
		variant = e.Args[0].Type
	}
	t, ok := p.templates[e.Op+":"+string(variant)]
	if !ok {
		if t, ok = p.templates[e.Op]; !ok {
			p.unsupported(e.Op)
		}
	}
	if strings.HasPrefix(t.text, "{value}") && strings.HasPrefix(e.Value, "-") && e.Type != "interval" { // an interval's unit must stay outside parentheses
		t.level = prefix
	}
	return e, t
}

func (p *printer) unsupported(what string) {
	p.err = fault.New(fault.Unsupported, "%s has no way to compute %q", "%s 无法计算 %q", p.Name, what)
}

// chain writes the parts of an AND or an OR, with those of a nested one of its kind among them.
func (p *printer) chain(e *bind.Expr, separate func()) {
	for i, part := range e.Args {
		if i > 0 {
			separate()
		}
		if part.Op == e.Op {
			p.chain(part, separate)
		} else {
			p.expr(part, negation)
		}
	}
}

func (p *printer) fill(t template, e *bind.Expr) {
	for rest := t.text; rest != ""; {
		text, after, found := strings.Cut(rest, "{")
		if p.write(text); !found {
			return
		}
		before := t.text[:len(t.text)-len(after)-1]
		var placeholder string
		placeholder, rest, _ = strings.Cut(after, "}")
		switch placeholder {
		case "all":
			p.list(e.Args)
		case "rest":
			p.list(e.Args[1:])
		case "value":
			p.write(e.Value)
		case "text":
			p.write(p.quote(e.Value))
		case "query":
			p.nested(e.Query, false)
		case "distinct":
			if e.Distinct {
				p.write("DISTINCT ")
			}
		case "rows":
			p.rows(e)
		default:
			p.expr(e.Args[placeholder[0]-'0'], t.needs(before, rest))
		}
	}
}

// needs returns the level that an argument must have between two parts of t.
func (t template) needs(before, after string) level {
	opened := slices.ContainsFunc([]string{"(", ", ", "{distinct}", "FROM ", "BY "}, func(s string) bool { return strings.HasSuffix(before, s) })
	switch {
	case opened && (strings.HasPrefix(after, ")") || strings.HasPrefix(after, ",")):
		return loosest
	case strings.HasPrefix(after, "::") || strings.HasPrefix(after, " AT "):
		return atom
	case before == "" && t.level > comparison: // these operators group to the left
		return t.level
	}
	return min(t.level+1, atom)
}

func (p *printer) list(list []*bind.Expr) {
	for i, e := range list {
		if i > 0 {
			p.write(", ")
		}
		p.expr(e, loosest)
	}
}

func (p *printer) choice(args []*bind.Expr) {
	p.write("CASE")
	for i, e := range args {
		switch {
		case i%2 == 1:
			p.write(" THEN ")
		case i == len(args)-1:
			p.write(" ELSE ")
		default:
			p.write(" WHEN ")
		}
		p.expr(e, loosest)
	}
	p.write(" END")
}

func (p *printer) format(pieces []*bind.Expr) {
	var format strings.Builder
	for _, piece := range pieces {
		if piece.Op == bind.OpLiteral {
			format.WriteString(p.formatText(piece.Value))
		} else if code, ok := p.formats[piece.Op]; ok {
			format.WriteString(code)
		} else {
			p.unsupported(piece.Op)
		}
	}
	p.write(p.quote(format.String()))
}

// rows writes the FILTER and OVER clauses of e.
func (p *printer) rows(e *bind.Expr) {
	if e.Filter != nil {
		p.write(" FILTER (WHERE ")
		p.expr(e.Filter, loosest)
		p.write(")")
	}
	w := e.Over
	if w == nil {
		return
	}
	p.write(" OVER (")
	space := ""
	if len(w.PartitionBy) > 0 {
		p.write("PARTITION BY ")
		p.list(w.PartitionBy)
		space = " "
	}
	if len(w.OrderBy) > 0 {
		p.write(space, "ORDER BY ")
		p.orders(w.OrderBy, nil)
		space = " "
	}
	if w.Frame != nil {
		p.write(space, "ROWS BETWEEN ", frameBound(w.Frame.From, "PRECEDING"), " AND ", frameBound(w.Frame.To, "FOLLOWING"))
	}
	p.write(")")
}

func frameBound(offset *int64, side string) string {
	switch {
	case offset == nil:
		return "UNBOUNDED " + side
	case *offset == 0:
		return "CURRENT ROW"
	case *offset < 0:
		return strconv.FormatInt(*offset, 10)[1:] + " PRECEDING"
	}
	return strconv.FormatInt(*offset, 10) + " FOLLOWING"
}
