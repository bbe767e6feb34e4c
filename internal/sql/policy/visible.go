package policy

import (
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/bind"
)

// Visible returns the catalog as a user's queries find it: no hidden table or
// column, masked columns marked, and no key or comment that names what is hidden.
func (p *Policy) Visible(user User, source string, env bind.Env) (*catalog.Catalog, error) {
	if p == nil {
		p = &Policy{}
	}
	g, err := p.guard(user, source, env)
	if err != nil {
		return nil, err
	}
	own := g.env()
	var tables []*catalog.Table
	for _, stored := range own.Catalog.Tables {
		scan, err := own.Guard.Table(stored)
		if err != nil {
			return nil, err
		}
		tables = append(tables, asScanned(*stored, scan))
	}
	visible := catalog.New(tables)
	hidden := hiddenNames(env.Catalog, visible)
	for _, t := range tables {
		t.ForeignKeys = slices.DeleteFunc(slices.Clone(t.ForeignKeys), func(k catalog.ForeignKey) bool {
			to, err := visible.Table(k.Schema, k.Name)
			return err != nil || !exact(t, k.Columns) || !exact(to, k.Keys)
		})
		t.Comment = hidden.censor(t.Comment)
		for i := range t.Columns {
			t.Columns[i].Comment = hidden.censor(t.Columns[i].Comment)
		}
	}
	return visible, nil
}

// asScanned returns t with the columns and keys that its scan, if it has one, lets through.
func asScanned(t catalog.Table, r *bind.Relation) *catalog.Table {
	stored := t
	if t.Columns = slices.Clone(t.Columns); r == nil {
		return &t
	}
	t.Columns = slices.Clone(r.Columns)
	for i, c := range t.Columns {
		t.Columns[i].Masked, t.Columns[i].Comment = r.Scan.Masked[i], stored.Column(c.Name).Comment
	}
	if t.Unique = slices.DeleteFunc(slices.Clone(t.Unique), func(key []string) bool { return !exact(&t, key) }); !exact(&t, t.PrimaryKey) {
		t.PrimaryKey = nil
	}
	return &t
}

// exact reports whether t has all of the columns, with no mask.
func exact(t *catalog.Table, columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool {
		return !slices.ContainsFunc(t.Columns, func(c catalog.Column) bool { return c.Name == name && !c.Masked })
	})
}

// names is a set of names in lower case.
type names map[string]bool

func namesIn(c *catalog.Catalog) names {
	all := names{}
	for _, t := range c.Tables {
		all[strings.ToLower(t.Name)] = true
	}
	return all
}

// hiddenNames returns the names of the hidden tables, and of the hidden columns
// of visible ones, less those that something visible has too.
func hiddenNames(whole, visible *catalog.Catalog) names {
	hidden, seen := namesIn(whole), namesIn(visible)
	for _, t := range visible.Tables {
		for _, c := range t.Columns {
			seen[strings.ToLower(c.Name)] = true
		}
		if stored, err := whole.Table(t.Schema, t.Name); err == nil {
			for _, c := range stored.Columns {
				hidden[strings.ToLower(c.Name)] = true
			}
		}
	}
	for name := range seen {
		delete(hidden, name)
	}
	return hidden
}

var identifier = regexp.MustCompile(`\w+`)

// censor returns a comment, or nothing if it holds one of the names.
func (n names) censor(comment string) string {
	text := strings.ToLower(comment)
	for name := range n {
		// A name of plain letters must be a whole word. Chinese has no spaces to tell by.
		if strings.Contains(text, name) && (identifier.FindString(name) != name || slices.Contains(identifier.FindAllString(text, -1), name)) {
			return ""
		}
	}
	return comment
}
