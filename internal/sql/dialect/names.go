package dialect

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/sql/bind"
)

// maxName leaves room for a number within PostgreSQL's 63 bytes, past which it cuts names silently.
const maxName = 56

// names is a set of names that differ in more than case, as some engines ignore it.
type names map[string]bool

// take adds and returns a name like wanted, numbered if that is taken.
func (n names) take(wanted string) string {
	base := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r >= utf8.RuneError { // MySQL takes none of four bytes
			return '_'
		}
		return r
	}, wanted)
	if len(base) > maxName {
		base = strings.ToValidUTF8(base[:maxName], "")
	}
	base = strings.TrimSpace(base)
	name := base
	for i := 2; name == "" || n[strings.ToLower(name)]; i++ {
		name = base + strconv.Itoa(i)
	}
	n[strings.ToLower(name)] = true
	return name
}

// name writes an identifier, in quotes only if it needs them.
func (p *printer) name(name string) {
	needsQuotes := p.quotesAll || p.reserved[name]
	for i, r := range name {
		plain := 'a' <= r && r <= 'z' || r == '_' || i > 0 && '0' <= r && r <= '9' || !p.asciiNames && unicode.Is(unicode.Han, r)
		needsQuotes = needsQuotes || !plain
	}
	if p.nameEscapes {
		name = doubleBackslashes(name)
	}
	if needsQuotes {
		mark := cmp.Or(p.nameMark, `"`)
		name = mark + strings.ReplaceAll(name, mark, mark+mark) + mark
	}
	p.write(name)
}

// columnNames returns the names under which q's columns are printed.
func (p *printer) columnNames(q *bind.Query) []string {
	if list, ok := p.columns[q]; ok {
		return list
	}
	taken, list := names{}, make([]string, len(q.Columns))
	for i, c := range q.Columns {
		list[i] = taken.take(c.Name)
	}
	p.columns[q] = list
	return list
}

func (p *printer) columnName(column *bind.Expr) string {
	switch r := column.Relation; {
	case r.Scan != nil:
		return p.scanColumn(r.Scan, r.Columns[column.Column].Name)
	case r.CTE != nil:
		return p.columnNames(r.CTE.Query)[column.Column]
	case r.Query != nil:
		return p.columnNames(r.Query)[column.Column]
	default:
		return r.Columns[column.Column].Name
	}
}

// nameRelations gives an alias to each relation of a source, and returns the aliases.
func (p *printer) nameRelations(source bind.Source) []string {
	switch s := source.(type) {
	case *bind.Join:
		return append(p.nameRelations(s.Left), p.nameRelations(s.Right)...)
	case *bind.Relation:
		wanted := s.Name
		switch {
		case s.Table != nil:
			wanted = initials(s.Table.Name)
		case s.CTE != nil:
			wanted = p.ctes[s.CTE]
		}
		if wanted == "" || p.reserved[wanted] {
			wanted += "t"
		}
		p.aliases[s] = p.inScope.take(wanted)
		return []string{p.aliases[s]}
	}
	return nil
}

// initials abbreviates order_items or OrderItems to oi. A name in another script stays whole.
func initials(name string) string {
	var short []rune
	previous := '_'
	for _, r := range name {
		if r > unicode.MaxASCII {
			return name
		}
		if unicode.IsLetter(r) && (!unicode.IsLetter(previous) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			short = append(short, unicode.ToLower(r))
		}
		previous = r
	}
	return string(short)
}
