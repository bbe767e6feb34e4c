// Package bind gives a query its meaning. It resolves every name against a
// catalog, infers every type, and builds a tree of its own in which all that the
// engines disagree about is explicit: conversions, the width of integers, the
// scale of decimals, division by zero, time zones. The language's functions are
// lowered to fewer primitives, so a dialect has only to spell those.
//
// Binding does no I/O and reads no clock. Inside the package an error is a
// panic with a *fault.Error, which Bind recovers.
package bind

import (
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
)

// The limits on a tree. They exceed the parser's, as a compiled metric query
// holds many parsed expressions.
const (
	maxDepth = 500
	maxNodes = 200_000
)

// Env is what a query's meaning depends on.
type Env struct {
	Catalog *catalog.Catalog
	Zone    *time.Location // in which instants are read; the engine must know it by name
	Now     time.Time
	Free    bool // the query is free SQL, in which a key held as text may meet one held as an integer

	Guard     Guard                               // nil reads every table as it is stored
	Attribute func(name string) (ast.Expr, error) // the value of user.name; set only for a policy's own rules
}

type binder struct {
	Env
	scope        *scope
	tables       []*catalog.Table
	pos          int // of the innermost node that has a position
	depth, nodes int
}

// Bind resolves and types query. Its errors are faults.
func Bind(query *ast.Select, env Env) (*Statement, error) {
	return run(env, func(b *binder) *Query {
		q := b.settled(query)
		requireReadable(q)
		requireNarrowRows(q)
		return q
	})
}

func run(env Env, bind func(*binder) *Query) (statement *Statement, err error) {
	b := binder{Env: env}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *fault.Error:
			failure.Pos, err = b.pos, failure
		default:
			panic(failure)
		}
	}()
	q := bind(&b)
	return &Statement{Query: q, Tables: b.tables}, nil
}

// enter counts a node and a level, and moves to pos if that is known. Pass its
// result to leave, but do not defer that: an error needs the innermost position.
func (b *binder) enter(pos int) (outer int) {
	b.depth++
	b.nodes++
	if b.depth > maxDepth || b.nodes > maxNodes {
		panic(tooComplex())
	}
	outer = b.pos
	if pos != 0 {
		b.pos = pos
	}
	return outer
}

func (b *binder) leave(outer int) {
	b.depth--
	b.pos = outer
}

func fail(code fault.Code, en, zh string, args ...any) { panic(fault.New(code, en, zh, args...)) }

func tooComplex() *fault.Error {
	return fault.New(fault.Unsupported,
		"the query is too complex (over %d levels or %d parts); simplify it",
		"查询过于复杂（超过 %d 层或 %d 个成分）；请简化", maxDepth, maxNodes)
}
