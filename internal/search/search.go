// Package search ranks texts in Chinese, English or both by BM25, over an
// inverted index in memory. Callers weigh a document's fields as they add them
// to its [Terms], and keep their own list of what the documents stand for.
package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The usual constants of BM25: how soon repeats stop counting, and how much a document's length counts against it.
const (
	saturation = 1.2
	lengthBias = 0.75
)

// Index is a set of documents. It is never changed once built.
type Index struct {
	size     int
	postings map[string][]posting
}

// posting is a term's whole score in one document, so a search only adds.
type posting struct {
	document int32
	score    float32
}

// New indexes documents, which are known by their positions from then on.
func New(documents []Terms) *Index {
	x := &Index{size: len(documents), postings: map[string][]posting{}}
	lengths, total := make([]float64, len(documents)), 0.0
	for i, d := range documents {
		for _, count := range d {
			lengths[i] += count
		}
		total += lengths[i]
	}
	for i, d := range documents {
		damping := saturation * (1 - lengthBias + lengthBias*lengths[i]*float64(x.size)/total)
		for term, count := range d {
			x.postings[term] = append(x.postings[term], posting{int32(i), float32(count * (saturation + 1) / (count + damping))})
		}
	}
	for _, list := range x.postings {
		rarity := float32(math.Log(1 + (float64(x.size-len(list))+0.5)/(float64(len(list))+0.5)))
		for i := range list {
			list[i].score *= rarity
		}
	}
	return x
}

// Scores returns the score of every document. A term of the query counts by its weight, up to 1.
func (x *Index) Scores(query Terms) []float64 {
	scores := make([]float64, x.size)
	for _, term := range slices.Sorted(maps.Keys(query)) { // in one order, so that ties stay ties
		weight := min(query[term], 1)
		for _, p := range x.postings[term] {
			scores[p.document] += weight * float64(p.score)
		}
	}
	return scores
}

// Best returns the positions of the scores that are above zero and at least a share of the highest, best first.
func Best(scores []float64, share float64) []int {
	var best []int
	top := slices.Max(append(scores[:len(scores):len(scores)], 0))
	for i, score := range scores {
		if score > 0 && score >= share*top {
			best = append(best, i)
		}
	}
	slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return best
}
