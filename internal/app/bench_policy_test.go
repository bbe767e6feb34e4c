package app_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/sql/policy"
)

// BenchmarkRowPolicy measures what the manager's row rule adds on PostgreSQL. For each retail question
// that is read directly, it divides the database's best time for the manager by that for the operator,
// who asks the same question (vs-all) or, where that gives the same rows, names the region (vs-filter).
// RETAIL_URL names a database to use in place of the demo's.
func BenchmarkRowPolicy(b *testing.B) {
	url := os.Getenv("RETAIL_URL")
	if url == "" {
		url = apptest.Demo(b, "postgres")
	}
	p := apptest.Retail(b, url)
	p.Edit("wenshu.yaml", "url: ${RETAIL_URL}", "url: ${RETAIL_URL}\n    timeout: 1m")
	a := p.Open()
	type pair struct {
		unit     string
		requests [2]app.Request
		best     [2]float64
	}
	var pairs []*pair
	for _, c := range retailCases(b) {
		own := app.Request{User: manager, Question: c.Question, Now: c.Now}
		answer := a.Ask(b.Context(), own)
		if !answer.Scoped {
			continue
		}
		all := app.Request{User: policy.Operator, Question: c.Question, Now: c.Now}
		filtered := all
		filtered.Question = manager.Attrs["region"] + c.Question
		pairs = append(pairs, &pair{unit: "vs-all", requests: [2]app.Request{own, all}})
		if outcomeOf(a.Ask(b.Context(), filtered)) == outcomeOf(answer) {
			pairs = append(pairs, &pair{unit: "vs-filter", requests: [2]app.Request{own, filtered}})
		}
	}
	for b.Loop() {
		for _, p := range pairs {
			for i, r := range p.requests {
				if took := a.Ask(b.Context(), r).Timing.Database; p.best[i] == 0 || took < p.best[i] {
					p.best[i] = took
				}
			}
		}
	}
	ratios := samples{}
	for _, p := range pairs {
		ratio := p.best[0] / p.best[1]
		if ratios.add(p.unit, ratio); ratio > 2 {
			b.Logf("%s %s: %.1f ms against %.1f ms", p.unit, p.requests[0].Question, p.best[0], p.best[1])
		}
	}
	for unit, values := range ratios {
		logs := 0.0
		for _, v := range values {
			logs += math.Log(v)
		}
		b.ReportMetric(float64(len(values)), unit+"-questions")
		b.ReportMetric(math.Exp(logs/float64(len(values))), unit+"-geomean")
		b.ReportMetric(slices.Max(values), unit+"-max")
	}
	b.ReportMetric(0, "ns/op")
}
