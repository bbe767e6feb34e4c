package agent

import (
	"slices"
	"strings"
	"testing"

	"wenshu/internal/metric"
	"wenshu/internal/period"
)

// eachRead calls test for each of the linker's questions that the direct reader reads as written.
func eachRead(t *testing.T, test func(turns string, q *question, plan *metric.Plan)) {
	for _, example := range []string{"retail", "freight"} {
		f, n := load(t, example), 0
		for line := range strings.Lines(readFile(t, linkData+example+".txt")) {
			turns, _, isCase := strings.Cut(line, " ⇒ ")
			if !isCase {
				continue
			}
			if q := newQuestion(f.request(turns)); q.direct != nil && !q.has("unknown") {
				if plan, err := q.compile(*q.direct); err == nil {
					n++
					test(turns, q, plan)
				}
			}
		}
		if n < 100 {
			t.Errorf("only %d questions of %s were read", n, example)
		}
	}
}

func TestFlatFormKeepsTheQuery(t *testing.T) {
	eachRead(t, func(turns string, q *question, plan *metric.Plan) {
		c := &call{}
		if objections := decode(compact(q.flatten(plan.Query)), c); objections != nil {
			t.Fatal(turns, objections)
		}
		if got, _, objections := q.judge(c); got == nil || essence(got) != essence(plan) {
			t.Errorf("%s: %s is refused or changed: %v", turns, compact(c), objections)
		}
	})
}

// The review must stand without the direct reader, so these two tests do not let it ask.
func TestReviewAcceptsRightQueries(t *testing.T) {
	total, refused := 0, 0
	eachRead(t, func(turns string, q *question, plan *metric.Plan) {
		total++
		if objections := q.review(q.sentence, plan); objections != nil {
			refused++
			t.Log(turns, objections)
		}
	})
	if t.Logf("refused %d of %d", refused, total); refused*10 > total {
		t.Error("more than 10% of right queries are refused")
	}
}

func TestReviewRefusesChangedQueries(t *testing.T) {
	mutations := map[string]func(*question, *metric.Query){
		"no period":      func(_ *question, q *metric.Query) { q.Period = "" },
		"other period":   func(_ *question, q *metric.Query) { q.Period = "2019年" },
		"no filter":      func(_ *question, q *metric.Query) { q.Filters = q.Filters[min(1, len(q.Filters)):] },
		"no grouping":    func(_ *question, q *metric.Query) { q.By = nil },
		"no grain":       func(_ *question, q *metric.Query) { q.Grain = "" },
		"no comparison":  func(_ *question, q *metric.Query) { q.Compare, q.Against = "", "" },
		"no share":       func(_ *question, q *metric.Query) { q.Filters, q.Share = q.AllFilters(), nil },
		"no threshold":   func(_ *question, q *metric.Query) { q.Having = nil },
		"no limit":       func(_ *question, q *metric.Query) { q.Limit, q.Offset, q.Per = 0, 0, nil },
		"no average":     func(_ *question, q *metric.Query) { q.Average = "" },
		"no days":        func(_ *question, q *metric.Query) { q.Days = "" },
		"other limit":    func(_ *question, q *metric.Query) { q.Limit = 37 },
		"weekends alone": func(_ *question, q *metric.Query) { q.Days = metric.Weekend },
		"fewer metrics":  func(_ *question, q *metric.Query) { q.Metrics = q.Metrics[:min(1, len(q.Metrics))] },
		"other comparison": func(_ *question, q *metric.Query) {
			q.Compare = map[period.Unit]period.Unit{period.Year: metric.Previous, metric.Previous: period.Year}[q.Compare]
		},
		"negated": func(_ *question, q *metric.Query) {
			for i := range q.Filters {
				q.Filters[i].Op = q.Filters[i].Op.Negated()
			}
			for i := range q.Having {
				q.Having[i].Op = q.Having[i].Op.Negated()
			}
		},
		"reversed": func(_ *question, q *metric.Query) {
			if q.Order != nil && q.Limit > 0 {
				q.Order.Ascending = !q.Order.Ascending
			}
		},
		"one more filter": func(asked *question, q *metric.Query) {
			for _, d := range asked.Model.Dimensions {
				if len(d.Codes) > 3 && !strings.Contains(compact(q), d.Name) {
					q.Filters = append(q.Filters, metric.Filter{Name: d.Name, Op: metric.NotIn, Values: []string{d.Codes[0].Label}})
					return
				}
			}
		},
	}
	total, missed := 0, 0
	eachRead(t, func(turns string, q *question, plan *metric.Plan) {
		for name, mutate := range mutations {
			query := plan.Query.Clone()
			mutate(q, &query)
			changed, err := q.compile(query)
			if err != nil || essence(changed) == essence(plan) {
				continue
			}
			if total++; q.review(q.sentence, changed) == nil {
				missed++
				t.Log(name, ": ", turns)
			}
			if q.compare(q.sentence, changed) == nil {
				t.Errorf("%s: %s passes, although the direct reader disagrees", turns, name)
			}
		}
	})
	if t.Logf("missed %d of %d", missed, total); missed*100 > total {
		t.Error("more than 1% of changed queries pass")
	}
}

// Each line of testdata/calls.txt is a question, a call, and the kind of objection to it or "ok".
func TestCalls(t *testing.T) {
	f := load(t, "retail")
	for line := range strings.Lines(readFile(t, "testdata/calls.txt")) {
		fields := strings.Split(strings.TrimSpace(line), " | ")
		if len(fields) != 3 {
			continue
		}
		c := &call{}
		objections := decode(fields[1], c)
		if objections == nil {
			_, _, objections = newQuestion(f.request(fields[0])).judge(c)
		}
		if want := fields[2]; want == "ok" && objections != nil || want != "ok" && !slices.ContainsFunc(objections, func(o objection) bool { return o.Kind == want }) {
			t.Errorf("%s\n%s\nwant %s, got %v", fields[0], fields[1], want, objections)
		}
	}
}

// A model that only ever confirms the draft is the weakest that can answer at all.
func TestConfirmingTheDraft(t *testing.T) {
	f := load(t, "retail")
	for line := range strings.Lines(readFile(t, "testdata/drafts.txt")) {
		turns, same, isCase := strings.Cut(strings.TrimSpace(line), " | ")
		if !isCase {
			continue
		}
		q := newQuestion(f.request(turns))
		var got *metric.Plan
		if q.draft != nil {
			got, _, _ = q.judge(q.flatten(q.draft.Query))
		}
		if same == "-" {
			if got != nil {
				t.Errorf("%s is answered with %s", turns, compact(got.Query))
			}
			continue
		}
		want, err := q.compile(*f.request(same).Reading.Query)
		if err != nil || got == nil || essence(got) != essence(want) {
			t.Errorf("%s is not answered as %s (%v)", turns, same, err)
		}
	}
}

func FuzzJudge(f *testing.F) {
	project := load(f, "retail")
	for line := range strings.Lines(readFile(f, "testdata/calls.txt")) {
		if fields := strings.Split(line, " | "); len(fields) == 3 {
			f.Add(fields[0], fields[1])
		}
	}
	f.Fuzz(func(t *testing.T, turns, arguments string) {
		if len(turns) > 300 {
			return
		}
		q, c := newQuestion(project.request(strings.ToValidUTF8(turns, ""))), &call{}
		if _, err := (&state{question: q}).clarify(t.Context(), &clarifyCall{Question: strings.ToValidUTF8(arguments, "")}); err != nil {
			t.Error(err)
		}
		if decode(arguments, c) != nil {
			return
		}
		if plan, _, objections := q.judge(c); (plan == nil) == (objections == nil) {
			t.Errorf("plan %v, objections %v", plan, objections)
		}
	})
}
