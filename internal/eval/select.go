package eval

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
)

// Selection picks some of a file's cases. The zero Selection picks all.
type Selection struct {
	IDs, Kinds []string        // a case must have one of each list that is not empty
	Except     map[string]bool // by ID
	Sample     int             // at most this many of the rest, if it is not 0
	Seed       uint64
}

// From returns the cases that s picks, in their order. A larger sample with the same seed holds a smaller one.
func (s Selection) From(cases []Case) []Case {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool {
		return s.Except[c.ID] || len(s.IDs) > 0 && !slices.Contains(s.IDs, c.ID) || len(s.Kinds) > 0 && !slices.Contains(s.Kinds, c.Kind)
	})
	if s.Sample == 0 || s.Sample >= len(cases) {
		return cases
	}
	lot := func(c Case) []byte {
		sum := sha256.Sum256(fmt.Append(nil, s.Seed, " ", c.ID))
		return sum[:]
	}
	var lots [][]byte
	for _, c := range cases {
		lots = append(lots, lot(c))
	}
	slices.SortFunc(lots, bytes.Compare)
	return slices.DeleteFunc(cases, func(c Case) bool { return bytes.Compare(lot(c), lots[s.Sample]) >= 0 })
}
