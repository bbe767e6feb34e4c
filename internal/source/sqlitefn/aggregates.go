package sqlitefn

import (
	"database/sql/driver"
	"math"
	"slices"

	"github.com/shopspring/decimal"
	"modernc.org/sqlite"
)

// fold is the state of an aggregate.
type fold interface {
	// add takes in a value if sign is 1, and drops the oldest if it is -1.
	add(a *arguments, sign int)
	result(a *arguments) any
}

func aggregates() map[string]func() fold {
	return map[string]func() fold{
		"exact_sum":       func() fold { return &total{} },
		"only_row":        func() fold { return &only{} },
		"median":          func() fold { return &percentile{fraction: 0.5} },
		"percentile_cont": func() fold { return &percentile{} },
		"stddev_samp":     func() fold { return &sample{} },
	}
}

// aggregate adapts a fold to the driver.
type aggregate struct{ fold }

func (g aggregate) move(values []driver.Value, sign int) error {
	a := arguments{values: values}
	g.add(&a, sign)
	return a.err
}

func (g aggregate) Step(_ *sqlite.FunctionContext, values []driver.Value) error {
	return g.move(values, 1)
}

func (g aggregate) WindowInverse(_ *sqlite.FunctionContext, values []driver.Value) error {
	return g.move(values, -1)
}

func (g aggregate) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	var a arguments
	result := g.result(&a)
	return result, a.err
}

func (aggregate) Final(*sqlite.FunctionContext) {}

type total struct {
	sum   decimal.Decimal
	count int
}

func (t *total) add(a *arguments, sign int) {
	if a.value(0) == nil {
		return
	}
	if t.count += sign; sign > 0 {
		t.sum = t.sum.Add(a.exact(0))
	} else {
		t.sum = t.sum.Sub(a.exact(0))
	}
}

func (t *total) result(a *arguments) any {
	if t.count == 0 {
		return nil
	}
	return a.stored(t.sum)
}

// only is the value of a scalar subquery.
type only struct {
	value any
	seen  bool
}

func (o *only) add(a *arguments, _ int) {
	if o.seen {
		a.fail("a subquery used as a value gave more than one row")
	}
	o.value, o.seen = a.value(0), true
}

func (o *only) result(*arguments) any { return o.value }

// sample gives the standard deviation of its values.
type sample struct{ values []float64 }

func (s *sample) add(a *arguments, sign int) {
	switch {
	case a.value(0) == nil:
	case sign > 0:
		s.values = append(s.values, a.float(0))
	default:
		s.values = s.values[1:]
	}
}

func (s *sample) result(*arguments) any { return deviation(s.values) }

type percentile struct {
	sample
	fraction float64
}

func (p *percentile) add(a *arguments, sign int) {
	if p.sample.add(a, sign); len(a.values) > 1 {
		p.fraction = a.float(1)
	}
}

func (p *percentile) result(*arguments) any {
	if len(p.values) == 0 {
		return nil
	}
	sorted, at := slices.Sorted(slices.Values(p.values)), p.fraction*float64(len(p.values)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + (high-low)*(at-math.Floor(at))
}

func deviation(values []float64) any {
	if len(values) < 2 {
		return nil
	}
	var mean, squares float64
	for i, v := range values { // Welford's method
		step := v - mean
		mean += step / float64(i+1)
		squares += step * (v - mean)
	}
	return math.Sqrt(squares / float64(len(values)-1))
}
