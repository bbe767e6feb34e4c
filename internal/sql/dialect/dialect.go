// Package dialect prints a bound statement as the SQL of one engine. It is the
// only maker of SQL text, and users read what it makes.
//
// A dialect is mostly data: a template for each of the binder's primitives. A
// missing template means that the engine cannot run the query. The printer
// chooses every alias itself and qualifies every column, so no name in a query
// can capture another; values reach the text only through the dialect's escaper.
package dialect

import (
	"strings"

	"wenshu/internal/sql/bind"
)

// Dialect is how one engine spells SQL.
type Dialect struct {
	Name string

	// templates spell the primitives. "op:type" is preferred to "op" when the
	// first argument, or a literal itself, has that type; "not op" spells NOT op.
	templates map[string]template
	reserved  map[string]bool // the words that need quotes as names
	quote     func(text string) string
	quotesAll bool   // every name gets quotes
	nameMark  string // what a name is quoted with, if not double quotes

	// reshape, if set, returns a query in a form that the engine has, or names the construct that it lacks.
	reshape       func(q *bind.Query) (_ *bind.Query, lacks string)
	nullsSmallest bool // NULL sorts as the smallest value

	// formats spell the codes of a date format, and formatText the text between them.
	formats    map[string]string
	formatText func(text string) string

	// nullsFirstInDesc is set if NULL sorts as the largest value. Otherwise it comes last both ways.
	nullsFirstInDesc bool

	// recast, if set, turns an expression that no template fits into one that the dialect has templates for.
	recast func(e *bind.Expr) *bind.Expr

	asciiNames  bool // any other name needs quotes
	nameEscapes bool // a backslash in a quoted name must be doubled
	offsetFirst bool // OFFSET comes before LIMIT
}

// template is SQL with placeholders:
//
//	{0} {1} {2}  an argument, in parentheses if its place needs them
//	{all} {rest} every argument, or all but the first, with commas between
//	{value}      the digits of a number or the word for a truth value
//	{text}       the value as a string literal
//	{query}      a subquery in parentheses
//	{distinct}   DISTINCT, if an aggregate has it
//	{rows}       the FILTER and OVER clauses
//
// A template that is only {0} leaves its argument as it is.
type template struct {
	text  string
	level level
}

// level is how tightly an expression holds together.
type level int

const (
	loosest level = iota
	disjunction
	conjunction
	negation
	comparison
	concatenation
	sum
	product
	prefix
	atom
)

func (d *Dialect) define(l level, templates map[string]string) {
	for op, text := range templates {
		d.templates[op] = template{text, l}
	}
}

// each defines a template for each name; $ in op and text stands for the name, and ^ in text for it in capitals.
func (d *Dialect) each(l level, op, text, names string) {
	for name := range strings.FieldsSeq(names) {
		spelt := strings.ReplaceAll(strings.ReplaceAll(text, "$", name), "^", strings.ToUpper(name))
		d.templates[strings.ReplaceAll(op, "$", name)] = template{spelt, l}
	}
}

func (d *Dialect) reserve(words string) {
	for word := range strings.FieldsSeq(words) {
		d.reserved[word] = true
	}
}

// doubleQuotes is the escaper of standard SQL, in which a backslash is an ordinary character.
func doubleQuotes(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
