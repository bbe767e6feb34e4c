package dialect

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
)

// fence names the template of a clause that ends a subquery, changes none of its
// rows, and stops the engine from testing an outer condition before its own.
const fence = "fence"

// scan writes the permitted part of a table.
func (p *printer) scan(s *bind.Scan) {
	p.write("(")
	p.indent++
	p.line("")
	p.query(s.Query, true)
	if s.Fenced {
		t, ok := p.templates[fence]
		if !ok {
			p.unsupported(fence)
		}
		p.line(t.text)
	}
	p.indent--
	p.line(")")
}

// scanColumn returns the name under which a scan prints a column of its table.
func (p *printer) scanColumn(s *bind.Scan, name string) string {
	return p.columnNames(s.Query)[slices.IndexFunc(s.Columns, func(c catalog.Column) bool { return c.Name == name })]
}
