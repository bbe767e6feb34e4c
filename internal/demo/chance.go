package demo

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
)

// A subject is a kind of thing that is left to chance.
type subject uint64

const (
	aStore subject = iota
	aProduct
	aDayOfSignups
	aDayOfOrders
	anOrder
	aLine
	aShelf
	aSnapshot
	aMonthOfTargets
)

// dice is one stream of random draws.
type dice struct{ *rand.Rand }

// roll returns the stream of the subject with this id, the same every time.
func (s subject) roll(id int) dice {
	// Odd multipliers spread neighbouring ids across the generator's states.
	return dice{rand.New(rand.NewPCG(uint64(s+1)*0xbf58476d1ce4e5b9, uint64(id)*0x9e3779b97f4a7c15))}
}

func (d dice) chance(p float64) bool             { return d.Float64() < p }
func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// within returns a whole number of seconds below span.
func (d dice) within(span time.Duration) time.Duration {
	return time.Duration(d.Int64N(int64(span/time.Second))) * time.Second
}

// dayBefore returns a day up to n days before day.
func (d dice) dayBefore(day time.Time, n int) time.Time { return day.AddDate(0, 0, -1-d.IntN(n)) }

func oneOf[T any](d dice, values []T) T { return values[d.IntN(len(values))] }

// odds is a weighted choice among values.
type odds[T any] struct {
	values []T
	upTo   []float64 // running total of the weights
	total  float64
}

func weigh[T any](values []T, weight func(T) float64) odds[T] {
	var o odds[T]
	for _, v := range values {
		o.add(v, weight(v))
	}
	return o
}

func (o *odds[T]) add(value T, weight float64) {
	if weight > 0 {
		o.total += weight
		o.values, o.upTo = append(o.values, value), append(o.upTo, o.total)
	}
}

func (o *odds[T]) pick(d dice) T {
	i, _ := slices.BinarySearch(o.upTo, d.Float64()*o.total)
	return o.values[i]
}

// UnmarshalYAML reads a mapping of values to weights. It keeps their order, which a Go map would not.
func (o *odds[T]) UnmarshalYAML(node *yaml.Node) error {
	for pair := range slices.Chunk(node.Content, 2) {
		var value T
		var weight float64
		if err := errors.Join(pair[0].Decode(&value), pair[1].Decode(&weight)); err != nil {
			return err
		}
		o.add(value, weight)
	}
	return nil
}
