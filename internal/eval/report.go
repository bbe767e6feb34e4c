package eval

import (
	"cmp"
	"slices"
)

// Tally sums some outcomes. Earlier turns of a conversation are not counted.
type Tally struct {
	Name       string  `json:"name"`
	Cases      int     `json:"cases"`
	Right      int     `json:"right"`
	Wrong      int     `json:"wrong"`
	Unanswered int     `json:"unanswered"`
	Calls      int     `json:"model_calls"`
	Tokens     int     `json:"tokens"`
	MedianMS   float64 `json:"median_ms"`
	P95MS      float64 `json:"p95_ms"`
}

// Report is the score of a set.
type Report struct {
	Total    Tally     `json:"total"`
	Kinds    []Tally   `json:"kinds"`
	Routes   []Tally   `json:"routes"`
	Coverage *Coverage `json:"coverage,omitempty"`
	Failures []Outcome `json:"failures"`
}

// Score sums one or more outcomes.
func Score(outcomes []Outcome) *Report {
	r := &Report{
		Total:    tally("all", outcomes),
		Kinds:    tallies(outcomes, func(o Outcome) string { return o.Kind }),
		Routes:   tallies(outcomes, func(o Outcome) string { return string(o.Answer.Route) }),
		Failures: slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Verdict == Right }),
	}
	for i := range r.Failures {
		r.Failures[i].Trace = nil
	}
	return r
}

// tallies returns a tally for each name, in the order that names first appear.
func tallies(outcomes []Outcome, nameOf func(Outcome) string) []Tally {
	var names []string
	groups := map[string][]Outcome{}
	for _, o := range outcomes {
		name := cmp.Or(nameOf(o), "none")
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], o)
	}
	all := make([]Tally, len(names))
	for i, name := range names {
		all[i] = tally(name, groups[name])
	}
	return all
}

func tally(name string, outcomes []Outcome) Tally {
	t := Tally{Name: name, Cases: len(outcomes)}
	counts := map[Verdict]*int{Right: &t.Right, Wrong: &t.Wrong, Unanswered: &t.Unanswered}
	var times []float64
	for _, o := range outcomes {
		*counts[o.Verdict]++
		t.Calls += o.Answer.Usage.Calls
		t.Tokens += o.Answer.Usage.PromptTokens + o.Answer.Usage.CompletionTokens
		times = append(times, o.Answer.Timing.Total)
	}
	slices.Sort(times)
	t.MedianMS, t.P95MS = times[len(times)/2], times[len(times)*95/100]
	return t
}
