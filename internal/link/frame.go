package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/period"
)

// kind is what a phrase does in its question.
type kind int

const (
	aWord   kind = iota // only sets a flag, or nothing
	aFigure             // names or asks for a metric
	aChange             // compares
	aShare
	aFilter
	aGroup
	aPeriod
	aRank
	aThreshold
	aConjunction
	aStop
)

// place is where a phrase stands.
type place struct {
	kind    kind
	text    string
	before  *token // the word before it, if any
	at      int    // among the question's phrases
	clause  int    // counts punctuation
	segment int    // counts conjunctions as well
}

// frame is the slots that a question's phrases fill, before they are read together.
type frame struct {
	english bool // the order of words is English
	tokens  []token
	places  []place
	flags   map[string][]place // words that mean something only with others; each must be taken
	taken   []int

	figures    []figure
	verbs      []mention
	markers    []*token  // verbs that also chose a filter's dimension
	nouns      []mention // that name no dimension
	filters    []filter
	groups     []group
	periods    []mention
	grains     []grain
	days       metric.Days
	mean       period.Unit // of 日均
	comparison comparison
	rank       rank
	sortKeys   []place // each 按 that no dimension follows
	thresholds []threshold
	merely     bool     // 仅线上 may be those who bought nowhere else
	pointed    *token   // 店 in 这家店
	dropped    []*token // what a follow-up takes out of the last query

	// The phrase being read.
	here       place
	prev, next *token
	opened     int // where the last preposition stood
}

// as gives the phrase being read its kind, and returns its place.
func (f *frame) as(k kind) place {
	f.here.kind = k
	return f.here
}

// says reports whether any word of the question has one of the tags.
func (f *frame) says(tags ...string) bool {
	return slices.ContainsFunc(f.tokens, func(t token) bool { return t.is(tags...) })
}

// where returns the phrases of some kinds.
func (f *frame) where(kinds ...kind) []place {
	return those(f.places, func(p place) bool { return slices.Contains(kinds, p.kind) })
}

// flag notes the phrase being read under each name.
func (f *frame) flag(names ...string) {
	for _, name := range names {
		f.flags[name] = append(f.flags[name], f.here)
	}
}

func (f *frame) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.flags[name] != nil })
}

// take reports whether any of the flags is set, and marks their words as understood.
func (f *frame) take(names ...string) bool {
	had := f.has(names...)
	for _, name := range names {
		for _, p := range f.flags[name] {
			f.taken = append(f.taken, p.at)
		}
	}
	return had
}

// takeAfter takes the flagged words that directly follow a phrase of some kind.
func (f *frame) takeAfter(k kind, name string) {
	for _, p := range f.flags[name] {
		if p.at > 0 && f.places[p.at-1].kind == k {
			f.taken = append(f.taken, p.at)
		}
	}
}

// untaken returns a flagged phrase that nothing has given a meaning to.
func (f *frame) untaken() (place, bool) {
	for _, p := range f.places {
		for _, places := range f.flags {
			if slices.ContainsFunc(places, func(flagged place) bool { return flagged.at == p.at }) && !slices.Contains(f.taken, p.at) {
				return p, true
			}
		}
	}
	return place{}, false
}

// between reports whether a phrase of one of the kinds stands between two others.
func (f *frame) between(a, b place, kinds ...kind) bool {
	return a.at < b.at && slices.ContainsFunc(f.places[a.at+1:b.at], func(p place) bool { return slices.Contains(kinds, p.kind) })
}

// neighbour returns the nearest phrase in a direction, +1 or -1, that is more than a word.
func (f *frame) neighbour(at, direction int) place {
	for i := at + direction; 0 <= i && i < len(f.places); i += direction {
		if f.places[i].kind != aWord {
			return f.places[i]
		}
	}
	return place{kind: aStop, at: -1}
}

// unclear is the error of a phrase that has no meaning where it stands, or more than one.
type unclear struct{ text string }

func (u unclear) Error() string { return "unclear: " + u.text }

func (p place) unclear() error { return unclear{p.text} }
