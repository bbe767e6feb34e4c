// Package sqlitefn gives SQLite the functions that its dialect prints. SQLite has
// no decimals and no dates, and its own functions answer 0 or NULL for a value that
// they cannot read. These compute exactly, or fail.
//
// A decimal is an integer, or a float that stands for its first 15 digits. A date or
// a timestamp is text in the form that table.Type.Format writes. So SQLite itself
// can compare, group and sort them all. No name here replaces one that a view may use.
package sqlitefn

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"time"

	"modernc.org/sqlite"
)

// function computes a value from arguments, none of which is NULL.
type function func(a *arguments) any

// arguments reads the values of one call. After a failure it goes on with zero values.
type arguments struct {
	values []driver.Value
	zone   *time.Location
	err    error
}

func (a *arguments) fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

func (a *arguments) text(i int) string {
	s, ok := a.value(i).(string)
	if !ok {
		a.fail("%.40v is not text", a.value(i))
	}
	return s
}

// Register adds the functions to d. Times with an offset, and Unix times, are read in zone.
func Register(d *sqlite.Driver, zone *time.Location) {
	for _, group := range []map[string]function{numberFunctions(), textFunctions(), timeFunctions()} {
		for name, f := range group {
			d.MustRegisterDeterministicScalarFunction(name, -1, func(_ *sqlite.FunctionContext, values []driver.Value) (driver.Value, error) {
				if slices.Contains(values, nil) {
					return nil, nil
				}
				a := arguments{values: values, zone: zone}
				result := f(&a)
				return result, a.err
			})
		}
	}
	for name, start := range aggregates() {
		d.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: -1, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return aggregate{start()}, nil },
		})
	}
}

// value returns an argument. One that is missing is NULL, which nothing can read.
func (a *arguments) value(i int) any {
	if i < len(a.values) {
		return a.values[i]
	}
	return nil
}
