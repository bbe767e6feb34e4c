package ast

import (
	"slices"
	"strconv"
	"time"

	"wenshu/internal/table"
)

// Col refers to a column; an empty table leaves it unqualified.
func Col(table, name string) Expr { return &Column{Table: table, Name: name} }

// Fn applies an operator or a function.
func Fn(name string, args ...Expr) *Call { return &Call{Name: name, Args: args} }

// Null is the NULL literal.
func Null() Expr { return &Literal{} }

// Text is a string literal. Compared with a number or a date, it is read as one.
func Text(s string) Expr { return &Literal{Type: table.Text, Value: s} }

// Int is an integer literal.
func Int(n int) Expr { return &Literal{Type: table.Int, Value: strconv.Itoa(n)} }

// Date is a date literal.
func Date(day time.Time) Expr { return &Literal{Type: table.Date, Value: day.Format(time.DateOnly)} }

// And joins the conditions that are not nil. It returns nil if there are none.
func And(conditions ...Expr) Expr { return connect("and", conditions) }

// Or is like And.
func Or(conditions ...Expr) Expr { return connect("or", conditions) }

func connect(op string, conditions []Expr) Expr {
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(e Expr) bool { return e == nil })
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return Fn(op, conditions...)
}
