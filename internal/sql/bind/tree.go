package bind

import (
	"reflect"
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// Statement is a bound query.
type Statement struct {
	*Query
	Tables []*catalog.Table // those it reads, once for each mention
}

// Query is one SELECT or, if Set is not nil, a set operation.
type Query struct {
	Columns []catalog.Column // of its result; names may repeat
	With    []*CTE
	Set     *SetOp

	Distinct   bool
	Items      []*Expr
	From       Source // nil if there is none
	Where      *Expr
	Aggregated bool
	GroupBy    []*Expr // holds no constant
	Having     *Expr

	OrderBy []Order
	Limit   *int64
	Offset  int64
}

// CTE is a named query.
type CTE struct {
	Name  string
	Query *Query
}

// SetOp combines two queries whose columns have the same types.
type SetOp struct {
	Op          string // UNION, UNION ALL, INTERSECT and so on
	Left, Right *Query
}

// Order is a sort key: Expr, or if that is nil the query's column at index Output.
type Order struct {
	Expr             *Expr
	Output           int
	Desc, NullsFirst bool
}

// Source is a *Relation or a *Join.
type Source interface{ source() }

// Relation is one mention of a Table, a CTE or a derived Query.
type Relation struct {
	Table *catalog.Table
	CTE   *CTE
	Query *Query
	Scan  *Scan // read in place of Table, if a policy restricts that

	Series []*Expr // the bounds, if Query stands for generate_series

	Name    string // what the author calls it; may be empty
	Columns []catalog.Column
	scope   *scope
}

// Join joins two sources. On is nil for a CROSS join.
type Join struct {
	Kind        string
	Left, Right Source
	On          *Expr
}

func (*Relation) source() {}
func (*Join) source()     {}

// Expr is a typed expression: a primitive, which each dialect must spell,
// applied to arguments. Every conversion that it needs is already among them.
type Expr struct {
	Op   string
	Type table.Type // empty for a bare NULL
	Args []*Expr

	Value    string    // of a literal or an interval
	Relation *Relation // of a column
	Column   int       // its index in the relation
	Query    *Query    // of a subquery
	Distinct bool      // of an aggregate
	Filter   *Expr     // of an aggregate
	Over     *Window
	Pos      int // of a column or a call, in the text that it was parsed from

	scale     int             // of a decimal
	narrow    bool            // an integer that an engine may hold in less than 64 bits
	size      int             // nodes, counting a shared one each time
	width     int             // of a text: see storedWidth
	aggregate bool            // it is an aggregate
	holds     content         // it is or contains these, outside subqueries
	stored    *catalog.Column // it is this column, converted from its stored form in Args[0]
	written   *ast.Select     // a subquery's text
	outer     []*Expr         // the columns of the enclosing query that a subquery uses
	unit      string          // of an interval
}

// The primitives that are not spelt by a template alone.
const (
	OpColumn  = "column"
	OpLiteral = "literal"
	OpCase    = "case"   // Args are pairs of condition and result, then perhaps an ELSE
	OpFormat  = "format" // Args are text literals and the codes of a date format
)

const opNull = "null"

// Window is an OVER clause.
type Window struct {
	PartitionBy []*Expr
	OrderBy     []Order
	Frame       *ast.Frame
}

type content uint8

const (
	aggregates content = 1 << iota
	windows
)

// The types that only parts of an expression can have.
const (
	interval   table.Type = "interval"
	duration   table.Type = "duration" // between two timestamps, as float seconds
	age        table.Type = "age"      // in calendar years and months
	instant    table.Type = "instant"
	unreadable table.Type = "unreadable"
)

// children returns the expressions directly under e, outside any subquery.
func (e *Expr) children() []*Expr {
	list := slices.Clip(e.Args)
	if e.Filter != nil {
		list = append(list, e.Filter)
	}
	if e.Over != nil {
		list = append(list, e.Over.PartitionBy...)
		for _, o := range e.Over.OrderBy {
			list = append(list, o.Expr)
		}
	}
	return list
}

// Equal reports whether two expressions are the same computation.
func (e *Expr) Equal(other *Expr) bool {
	if e == other || e == nil || other == nil {
		return e == other
	}
	return e.size == other.size && e.Op == other.Op && e.Type == other.Type && e.Value == other.Value &&
		e.Relation == other.Relation && e.Column == other.Column && e.written == other.written &&
		e.Distinct == other.Distinct && e.Filter.Equal(other.Filter) && e.Over.equal(other.Over) &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

func (w *Window) equal(other *Window) bool {
	if w == nil || other == nil {
		return w == other
	}
	return reflect.DeepEqual(w.Frame, other.Frame) && slices.EqualFunc(w.PartitionBy, other.PartitionBy, (*Expr).Equal) &&
		slices.EqualFunc(w.OrderBy, other.OrderBy, func(a, b Order) bool {
			return a.Desc == b.Desc && a.NullsFirst == b.NullsFirst && a.Expr.Equal(b.Expr)
		})
}

// Scale returns the digits after the point of a decimal, or catalog.AnyScale.
func (e *Expr) Scale() int { return e.scale }

// Correlated reports whether e is a subquery that uses a column of the query around it.
func (e *Expr) Correlated() bool { return len(e.outer) > 0 }

func (e *Expr) constant() bool { return e.Op == OpLiteral || e.Op == opNull }

func (e *Expr) isLiteral(t table.Type) bool { return e.Op == OpLiteral && e.Type == t }

// as returns e with another type that the engines represent alike.
func (e *Expr) as(t table.Type) *Expr {
	c := *e
	c.Type = t
	return &c
}

// call applies a primitive.
func call(op string, t table.Type, args ...*Expr) *Expr {
	return measured(&Expr{Op: op, Type: t, Args: args})
}

// measured fills in what e inherits from its children.
func measured(e *Expr) *Expr {
	e.size = 1
	for _, child := range e.children() {
		e.size += child.size
		e.holds |= child.holds
	}
	if e.size > maxNodes {
		panic(tooComplex())
	}
	if e.Type == table.Text {
		e.widen()
	}
	return e
}
