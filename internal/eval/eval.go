package eval

import (
	"cmp"
	"context"
	"slices"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/sql/policy"
)

// Verdict is how a case came out.
type Verdict string

// The verdicts.
const (
	Right      Verdict = "right"
	Wrong      Verdict = "wrong"
	Unanswered Verdict = "unanswered"
)

// Outcome is one case with its answer.
type Outcome struct {
	ID       string      `json:"id"`
	Kind     string      `json:"kind"`
	Question string      `json:"question"`
	History  []string    `json:"history,omitempty"`
	Verdict  Verdict     `json:"verdict"`
	Expect   string      `json:"expect"`
	Expected [][]any     `json:"expected,omitempty"`
	Answer   *app.Answer `json:"answer"`
}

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
	Failures []Outcome `json:"failures"`
}

// Run asks each of one or more cases in a conversation of its own. It stops at what would fail
// every case, or make the score meaningless: a broken project or reference.
func Run(ctx context.Context, a *app.App, cases []Case, progress func(done int)) (*Report, error) {
	var outcomes []Outcome
	stored := storedPlaces(cases)
	for i, c := range cases {
		progress(i)
		places := stored
		if c.Expect == "rows" && c.Rows == nil {
			rows, err := a.Reference(ctx, c.Source, c.SQL)
			if err == nil && rows.Truncated {
				err = fault.New(fault.BadCases, "it has more rows than the source's `max_rows`", "行数超过了数据源的 `max_rows`")
			}
			if err != nil {
				return nil, fault.New(fault.From(err).Code, "%s: the reference SQL failed: %s", "%s：参考 SQL 执行失败：%s", c.ID, fault.From(err).Message()).Because(fault.From(err).Cause)
			}
			c.Rows, places = rows.JSONRows(), referencePlaces
		}
		answer := &app.Answer{}
		for _, question := range append(slices.Clone(c.History), c.Question) {
			answer = a.Ask(ctx, app.Request{User: policy.Operator, Question: question, Now: c.Now, Conversation: answer.Conversation})
		}
		if slices.Contains([]fault.Code{fault.Cancelled, fault.Unreachable, fault.BadProject, fault.ModelAuth}, answer.Error) {
			return nil, fault.New(answer.Error, "%s: %s", "%s：%s", c.ID, answer.Text)
		}
		outcomes = append(outcomes, Outcome{c.ID, c.Kind, c.Question, c.History, judge(c, answer, places), c.Expect, c.Rows, answer})
	}
	report := &Report{
		Total:    tally("all", outcomes),
		Kinds:    tallies(outcomes, func(o Outcome) string { return o.Kind }),
		Routes:   tallies(outcomes, func(o Outcome) string { return string(o.Answer.Route) }),
		Failures: slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Verdict == Right }),
	}
	return report, nil
}

func judge(c Case, a *app.Answer, places int32) Verdict {
	switch {
	case c.Expect == "clarify" && a.Status == app.Clarify, c.Expect == "decline" && a.Status == app.Declined:
		return Right
	case a.Status != app.Answered:
		return Unanswered
	case c.Expect == "rows" && !a.Truncated && Match(c.Rows, a.Rows, c.Ordered, places):
		return Right
	}
	return Wrong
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
