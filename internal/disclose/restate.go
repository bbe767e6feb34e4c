package disclose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// restated is a skill's expression as SQL over stored tables, for a model to
// read. It is never run: what the model writes from it goes through the door.
type restated struct {
	sql     string
	columns []*column
	roles   []string // "table AS role", for each table that has several
	ok      bool     // the user's own SQL can read all that it does
}

func (s restated) withRoles() string {
	if s.roles == nil {
		return s.sql
	}
	return s.sql + " (" + strings.Join(s.roles, ", ") + ")"
}

func (l *Library) restate(e ast.Expr) restated {
	s := restated{ok: true}
	s.sql = spell(e, func(c *ast.Column) string {
		found := l.columnOf(c)
		if found == nil {
			s.ok = false
			return ""
		}
		if s.columns = appendNew(s.columns, found); len(found.of.roles) > 1 && quote(c.Table) != found.of.name {
			s.roles = appendNew(s.roles, found.of.name+" AS "+quote(c.Table))
			return quote(c.Table) + "." + quote(found.Name)
		}
		return found.sql()
	})
	return s
}

// binding is how tightly each operator holds its operands.
var binding = map[string]int{
	"or": 1, "and": 2, "not": 3, "is null": 4, "is distinct from": 4,
	"=": 5, "<>": 5, "<": 5, "<=": 5, ">": 5, ">=": 5, "like": 5, "ilike": 5, "in": 5,
	"||": 6, "+": 7, "-": 7, "*": 8, "/": 8, "%": 8, "neg": 9,
}

// spell prints an expression that has no subquery and no window, as a skill's never do.
func spell(e ast.Expr, name func(*ast.Column) string) string {
	switch e := e.(type) {
	case *ast.Column:
		return name(e)
	case *ast.Literal:
		return literal(e.Type, e.Value)
	case *ast.Interval:
		return fmt.Sprintf("interval '%d %s'", e.N, e.Unit)
	case *ast.Cast:
		to := string(e.To)
		if e.Precision > 0 {
			to += fmt.Sprintf("(%d,%d)", e.Precision, e.Scale)
		}
		return "cast(" + spell(e.Expr, name) + " as " + to + ")"
	case *ast.Case:
		words := []string{"case"}
		for _, w := range e.Whens {
			words = append(words, "when", spell(w.If, name), "then", spell(w.Then, name))
		}
		if e.Else != nil {
			words = append(words, "else", spell(e.Else, name))
		}
		return strings.Join(words, " ") + " end"
	case *ast.Call:
		return spellCall(e, name)
	}
	return ""
}

func spellCall(c *ast.Call, name func(*ast.Column) string) string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = spell(arg, name)
		if inner, ok := arg.(*ast.Call); ok && binding[inner.Name] > 0 {
			outer, own := binding[c.Name], binding[inner.Name]
			if own < outer || own == outer && (i > 0 || own <= binding["="] || c.Name == "neg") {
				args[i] = "(" + args[i] + ")"
			}
		}
	}
	switch {
	case c.Name == "neg":
		return "-(" + args[0] + ")"
	case c.Name == "not":
		if inner, ok := c.Args[0].(*ast.Call); ok && inner.Name == "is null" {
			return strings.TrimSuffix(args[0], "null") + "not null"
		}
		return "not " + args[0]
	case c.Name == "is null":
		return args[0] + " is null"
	case c.Name == "in":
		return args[0] + " in (" + strings.Join(args[1:], ",") + ")"
	case binding[c.Name] > 0:
		return strings.Join(args, " "+c.Name+" ")
	case c.Name == "count" && len(args) == 0:
		args = []string{"*"}
	case c.Distinct:
		args[0] = "distinct " + args[0]
	}
	text := c.Name + "(" + strings.Join(args, ", ") + ")"
	if c.Filter != nil {
		text += " filter (where " + spell(c.Filter, name) + ")"
	}
	return text
}

func literal(t table.Type, value string) string {
	switch t {
	case "":
		return "null"
	case table.Text:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case table.Date, table.Timestamp:
		return string(t) + " '" + value + "'"
	}
	return value
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// reserved is the words that the parser does not take as bare names.
var reserved = strings.Fields(`all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate collation
	column concurrently constraint create cross default deferrable desc describe distinct do else end except false fetch for foreign freeze from full glob
	group having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit natural not notnull null offset on only or order
	outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar some summarize
	symmetric table tablesample then to trailing true union unique unpack unpivot using variadic verbose when where window with`)

func quote(name string) string {
	if _, taken := slices.BinarySearch(reserved, strings.ToLower(name)); plainName.MatchString(name) && !taken {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

var sqlSpace = regexp.MustCompile(`'[^']*'|"[^"]*"|(?:\s|--.*|(?s:/\*.*?\*/))+`)

// oneLineSQL drops a query's comments and line breaks.
func oneLineSQL(sql string) string {
	return strings.Trim(sqlSpace.ReplaceAllStringFunc(sql, func(part string) string {
		if part[0] == '\'' || part[0] == '"' {
			return part
		}
		return " "
	}), " ;")
}
