package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// mysqlExpr refuses a form of a primitive by giving it a name that has no template.
func mysqlExpr(e *bind.Expr) *bind.Expr {
	if e = withWideText(e); e.Op == "min" && e.Args[0].Op == bind.OpColumn && (e.Type == table.Date || e.Type == table.Timestamp) {
		e = respelt(e, e.Op, apply("unless zero date", e.Type, e.Args[0]))
	}
	if e.Filter != nil || e.Over != nil || e.Distinct {
		return mysqlRows(e)
	}
	switch e.Op {
	case "greatest", "least":
		return skippingNulls(e)
	case "+", "-", "*", "neg":
		return withArgs(e, signed)
	case "like", "ilike", "like escape", "ilike escape":
		if e.Args[1].Op != bind.OpLiteral { // its collation might clash with the binary one
			e = respelt(e, e.Op, slices.Clone(e.Args)...)
			e.Args[1] = apply("to text", table.Text, e.Args[1])
		}
	case "in query":
		if q := e.Query; q.Limit != nil || q.Offset > 0 {
			e = respelt(e, e.Op, e.Args...)
			e.Query = derived(q)
		}
	case "left", "right":
		if !positive(e.Args[1]) {
			return respelt(e, e.Op+" or drop", e.Args...)
		}
	case "substr":
		if !positive(e.Args[1]) {
			return respelt(e, "substr from 0"+strings.Repeat(" for", len(e.Args)-2), e.Args...)
		}
	case "replace": // MySQL 9.6 allows for a replacement one character shorter, and cuts the result when it groups or sorts it
		if with := e.Args[2]; with.Op != bind.OpLiteral || utf8.RuneCountInString(with.Value) > 1 {
			return respelt(e, "replace longer", e.Args...)
		}
	case "trim", "ltrim", "rtrim":
		return mysqlTrim(e)
	case "regexp_extract":
		if e.Args[2].Value != "0" {
			return respelt(e, "regexp_extract of a group")
		}
	case "regexp_replace":
		return mysqlReplace(e)
	case "to_char":
		return withDayApart(e)
	case "to_date", "to_timestamp":
		return mysqlParse(e)
	case "wall clock", "instant":
		return mysqlZone(e)
	case bind.OpLiteral:
		if t, err := time.Parse("2006-01-02 15:04:05Z07:00", e.Value); e.Type == "instant" && err == nil {
			return literal(table.Timestamp, table.Timestamp.Format(t.UTC()))
		}
	}
	return e
}

func whole(n int64) *bind.Expr { return literal(table.Int, strconv.FormatInt(n, 10)) }

func positive(e *bind.Expr) bool { return e.Op == bind.OpLiteral && e.Value[0] > '0' }

// signed reads an unsigned column as a decimal. Arithmetic on it would fail below zero.
func signed(e *bind.Expr) *bind.Expr {
	if e.Op == bind.OpColumn && e.Type == table.Int && strings.Contains(e.Relation.Columns[e.Column].Native, "unsigned") {
		return apply("to decimal", e.Type, e, whole(20), whole(0))
	}
	return e
}

// mysqlTrim removes any of several characters, which TRIM would take for one word.
func mysqlTrim(e *bind.Expr) *bind.Expr {
	set := e.Args[1]
	switch {
	case set.Op != bind.OpLiteral:
		return respelt(e, e.Op+" of characters that are not constant")
	case utf8.RuneCountInString(set.Value) < 2:
		return e
	}
	var class strings.Builder
	for _, r := range set.Value {
		fmt.Fprintf(&class, `\x{%x}`, r)
	}
	pattern := map[string]string{"trim": `\A[$]+|[$]+\z`, "ltrim": `\A[$]+`, "rtrim": `[$]+\z`}[e.Op]
	return respelt(e, "replace all", e.Args[0], literal(table.Text, strings.ReplaceAll(pattern, "$", class.String())), literal(table.Text, ""))
}

func mysqlReplace(e *bind.Expr) *bind.Expr {
	with := e.Args[2]
	if with.Op != bind.OpLiteral || strings.ContainsAny(with.Value, `\$`) { // the two engines spell groups differently
		return respelt(e, "regexp_replace with groups or a computed replacement")
	}
	pattern, global := regexpFlags(e)
	if global {
		return respelt(e, "replace all", e.Args[0], pattern, with)
	}
	return respelt(e, "replace first", e.Args[0], pattern, with)
}

// mysqlParse supplies the month and the day that a format lacks, which would be zero.
func mysqlParse(e *bind.Expr) *bind.Expr {
	text, pieces := e.Args[0], e.Args[1].Args
	for _, code := range []string{"MM", "DD"} {
		if !slices.ContainsFunc(pieces, func(piece *bind.Expr) bool { return piece.Op == code }) {
			text = apply("||", table.Text, literal(table.Text, "01/"), text)
			pieces = append([]*bind.Expr{apply(code, table.Text), literal(table.Text, "/")}, pieces...)
		}
	}
	return respelt(e, e.Op, text, apply(bind.OpFormat, table.Text, pieces...))
}

// mysqlZone converts between UTC and a zone by listing the zone's offsets from 1970 to
// 2100. CONVERT_TZ needs tables that many servers lack, and then gives NULL.
func mysqlZone(e *bind.Expr) *bind.Expr {
	x := e.Args[0]
	zone, err := time.LoadLocation(e.Args[1].Value)
	if err != nil {
		return respelt(e, e.Args[1].Value)
	}
	var starts, shifts []*bind.Expr
	for t := time.Unix(0, 0).In(zone); !t.IsZero() && t.Year() < 2100; {
		_, offset := t.Zone()
		start, shift := t.Unix(), int64(offset)
		if e.Op == "instant" {
			start, shift = start+shift, -shift
		}
		if len(shifts) == 0 || shifts[len(shifts)-1].Value != whole(shift).Value {
			starts, shifts = append(starts, whole(start)), append(shifts, whole(shift))
		}
		_, end := t.ZoneBounds()
		if !end.IsZero() && !end.After(t) { // on the last day of a leap year
			end = t.AddDate(0, 0, 1)
		}
		t = end
	}
	if len(shifts) == 1 {
		return respelt(e, "+ seconds", x, shifts[0])
	}
	starts[0] = x
	return respelt(e, "+ seconds", x, apply("nth", table.Int, slices.Insert(shifts, 0, apply("passed", table.Int, starts...))...))
}
