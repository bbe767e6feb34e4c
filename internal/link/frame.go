package link

import (
	"slices"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
	"wenshu/internal/period"
	"wenshu/internal/skill"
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
	at      int // among the question's phrases
	clause  int // counts punctuation
	segment int // counts conjunctions as well
}

// frame is the slots that a question's phrases fill, before they are read together.
type frame struct {
	places []place
	flags  map[string][]place // words that mean something only with others; each must be taken
	taken  []int

	figures    []figure
	verbs      []verb
	filters    []filter
	groups     []group
	periods    []when
	grains     []grain
	comparison comparison
	rank       rank
	thresholds []threshold
	mean       period.Unit // of 日均
	pointed    *token      // 店 in 这家店
	dropped    []*token    // what a follow-up takes out of the last query

	// The phrase being read.
	here place
	prev *token
	next *token
}

// figure is a metric by name, or asked for by a verb and units.
type figure struct {
	place
	named  []*skill.Metric
	metric *skill.Metric // once it is known
	verb   *token
	units  []*token
	asked  *token // how much, how many
	counts bool   // it can only be a count
	spaced bool   // a space parts it from Chinese text before it
}

type verb struct {
	place
	*token
}

// filter is a term, or values of one dimension.
type filter struct {
	place
	term       *skill.Term
	dimensions []*skill.Dimension // those that hold every value
	values     []*token
	op         metric.Op
	number     string // of a comparison
	head       *token // the entity that it describes
	marker     *token // the verb that chose its dimension
	summed     bool   // its values were joined by "plus"
	opposed    bool   // or by "versus"
	scope      bool   // it is the whole of a share, not the part
	source     bool   // it answers "from where": the part of a share
}

// manner is how a dimension was mentioned.
type manner int

const (
	bare    manner = iota
	each           // 各大区, by region
	which          // 哪个大区
	counted        // 五家店
	rest           // 所有门店, 其他品类: one by one or together, as other words say
)

// group is a mention of a dimension.
type group struct {
	place
	*token
	manner manner
	owner  *token // 客户 in 客户所在城市
	head   *token // 客户 in 各等级客户
	marker *token
	every  bool // "in each region"
	linked bool // owner and dimension are joined by a word, not a compound
	scope  bool
}

type when struct {
	place
	*token
}

// grain is a unit of time to group by.
type grain struct {
	place
	unit   period.Unit
	manner manner
}

type comparison struct {
	unit    period.Unit // as in metric.Query.Compare
	step    bool        // unit was named as the step of a 环比
	alone bool // an earlier period was named with no word that compares
	base    *token      // a named period
	same    bool        // the same days of base
	changes []change
}

// change is a word for growth, with its direction.
type change struct {
	place
	sign int
	rate bool
}

type rank struct {
	place
	said        bool
	superlative *token
	direction   int // +1: from high to low
	limit       int
	offset      int
}

type threshold struct {
	place
	op      metric.Op
	value   decimal.Decimal
	percent bool
	units   []*token
}

// as gives the phrase being read its kind, and returns its place.
func (f *frame) as(k kind) place {
	f.here.kind = k
	return f.here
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
