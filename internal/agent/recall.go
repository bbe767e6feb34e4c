package agent

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/trace"
)

// Recipe is a call that was accepted, kept so that the same question needs no model again. It is stored as JSON.
type Recipe struct {
	Tool      string   `json:"tool"`
	Arguments string   `json:"arguments"`
	Dates     []string `json:"dates,omitempty"`   // the first, last and next day of each period of the question, as it was then
	OnlyOn    string   `json:"only_on,omitempty"` // the day, if the call has dates that cannot be told from those
}

// paraphrased is the tool of a recipe whose arguments are a paraphrase. No model may call it, since its guesses count as confirmed.
const paraphrased = "paraphrase"

var (
	isoDate = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	divisor = regexp.MustCompile(`/[\s(]*([\d.]+)`)
	// A year, the length of a month, quarter or year, or a test of a month's number may have been worked out from today.
	datePart = regexp.MustCompile(`(?i)\b((19|20)\d\d\d*|2[89]|3[01]|9[0-2]|36[56]|month|quarter|\d{10,13})\b`)
)

// recipe returns the recipe of an accepted call, with its glosses and its SQL, if any.
func (q *question) recipe(tool string, arguments any, glosses []gloss, sql string) *Recipe {
	r := &Recipe{Tool: tool, Arguments: compact(arguments)}
	if sql != "" {
		r.Dates = q.dates()
	}
	foreign := slices.ContainsFunc(isoDate.FindAllString(sql, -1), func(day string) bool { return !slices.Contains(r.Dates, day) })
	rest := isoDate.ReplaceAllString(sql, "")
	derived := slices.ContainsFunc(datePart.FindAllString(rest, -1), func(part string) bool {
		return q.has("period") || unicode.IsDigit(rune(part[0])) && len(part) >= 4 && !strings.Contains(q.text, part)
	})
	derived = derived || slices.ContainsFunc(q.all("period"), func(w word) bool { // an average over the days or months so far
		const daysInMonth = 30.4
		days := float64(w.Period.Days())
		return slices.ContainsFunc(divisor.FindAllStringSubmatch(rest, -1), func(match []string) bool {
			n := number(match[1]).InexactFloat64()
			return math.Abs(n-days) <= 1 || math.Abs(n-days/daysInMonth) <= 1
		})
	})
	if foreign || derived || slices.ContainsFunc(glosses, func(g gloss) bool {
		return strings.ContainsFunc(g.Means, unicode.IsDigit) || q.read(g.Means).has("period")
	}) {
		r.OnlyOn = q.today()
	}
	return r
}

func (q *question) today() string { return q.Calendar.Today(q.Now).Format(time.DateOnly) }

func (q *question) dates() (dates []string) {
	for _, w := range q.all("period") {
		for _, day := range []time.Time{w.Period.Start, w.Period.End.AddDate(0, 0, -1), w.Period.End} {
			dates = append(dates, day.Format(time.DateOnly))
		}
	}
	return dates
}

// renewed returns the recipe's arguments with the dates of q, or "" if it cannot tell them.
func (r *Recipe) renewed(q *question) string {
	if r.OnlyOn != "" && r.OnlyOn != q.today() {
		return ""
	}
	now, moved := q.dates(), map[string]string{}
	for i, old := range r.Dates {
		if len(now) != len(r.Dates) || moved[old] != "" && moved[old] != now[i] && strings.Contains(r.Arguments, old) {
			return ""
		}
		moved[old] = now[i]
	}
	return isoDate.ReplaceAllStringFunc(r.Arguments, func(day string) string {
		if moved[day] != "" {
			return moved[day]
		}
		return day
	})
}

// recall tries the call that answered this question before. It must pass every check in code again.
func (s *state) recall(ctx context.Context) error {
	if s.Recalled == nil {
		return nil
	}
	f := schema.FunctionCall{Name: s.Recalled.Tool, Arguments: s.Recalled.renewed(s.question)}
	if f.Arguments == "" {
		return nil
	}
	end := trace.Step(ctx, "recall")
	trial := &state{question: s.question, refusals: maxRefusals} // its doubts were answered the first time
	objections, err := trial.redo(ctx, f)
	end(map[string]any{"call": f, "objections": objections})
	if err != nil || objections != nil {
		return err
	}
	if trial.candidate != nil {
		trial.accept()
	}
	s.outcome = trial.outcome
	s.outcome.Reused = true
	return nil
}

func (s *state) redo(ctx context.Context, f schema.FunctionCall) ([]objection, error) {
	if f.Name != paraphrased {
		return s.call(ctx, f)
	}
	return with(ctx, f, func(_ context.Context, p *paraphrase) ([]objection, error) {
		r, objections := s.readAs(p)
		s.acceptReading(p, r)
		return objections, nil
	})
}
