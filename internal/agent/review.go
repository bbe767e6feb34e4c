package agent

import (
	"slices"

	"github.com/shopspring/decimal"

	"wenshu/internal/metric"
)

// review holds a plan up to a sentence. Each word must have left its mark on the
// plan (missing_*.go), and each part of the plan must have been asked for (unasked.go).
// It knows less grammar than the direct reader, so it accepts any order of words.
type review struct {
	*question
	sentence
	plan *metric.Plan
	q    metric.Query // of the plan
	when timing
}

// demand is what words with some tags ask of a plan, with the kind of objection if it is not met.
type demand struct {
	tags []string
	met  func(r *review, i int) bool
	kind string
}

// demandOf returns the first demand that fits a word, or nil.
func demandOf(w word) *demand {
	for _, d := range demands() {
		if w.is(d.tags...) {
			return &d
		}
	}
	return nil
}

func never(*review, int) bool { return false }

func demands() []demand {
	return []demand{
		{[]string{"stray"}, never, "unknown"},
		{[]string{"inexpressible"}, never, "inexpressible"},
		{[]string{"period"}, (*review).hasPeriod, "period"},
		{[]string{"metric", "value", "term", "dimension"}, (*review).hasName, "name"},
		{[]string{"verb"}, (*review).hasVerb, "verb"},
		{[]string{"number"}, (*review).hasNumber, "number"},
		{negations, (*review).hasNegation, "negation"},
		{bounds, (*review).hasThreshold, "threshold"},
		{[]string{"between"}, (*review).hasRange, "threshold"},
		{comparisons, (*review).hasComparison, "comparison"},
		{[]string{"than"}, (*review).hasSides, "comparison"},
		{[]string{"apart", "versus"}, (*review).hasList, "grouping"},
		{changes, (*review).hasChange, "comparison"},
		{shares, (*review).hasShare, "share"},
		{[]string{"howpercent"}, (*review).hasPercent, "percentage"},
		{ranks, (*review).hasRank, "rank"},
		{orders, (*review).hasOrder, "rank"},
		{[]string{"unit", "grain", "when", "trend"}, (*review).hasGrain, "grain"},
		{[]string{"mean", "average"}, (*review).hasAverage, "average"},
		{[]string{"running", "weekend", "weekdays", "end"}, (*review).hasDays, "days"},
		{[]string{"it"}, (*review).hasFocus, "focus"},
		{[]string{"howmuch", "numberof", "count", "together"}, (*review).answers, "groups"},
	}
}

// review returns the objections to a plan for s.
func (q *question) review(s sentence, plan *metric.Plan) []objection {
	r := q.newReview(s, plan)
	return slices.Concat(r.unmet(), r.forgotten(), r.unasked())
}

func (q *question) newReview(s sentence, plan *metric.Plan) *review {
	r := &review{question: q, sentence: s, plan: plan, q: plan.Query}
	r.when = r.timing()
	return r
}

// unmet returns the words that have left no mark on the plan.
func (r *review) unmet() (objections []objection) {
	for i, w := range r.words {
		if d := demandOf(w); d != nil && !d.met(r, i) {
			objections = append(objections, objection{Kind: d.kind, Word: w.Text})
		}
	}
	return objections
}

// conditions returns the filters of the plan and of its share.
func (r *review) conditions() []metric.Condition { return slices.Concat(r.plan.Filters, r.plan.Parts) }

// number returns the decimal that text holds, or zero.
func number(text string) decimal.Decimal {
	const longest = 40
	if len(text) > longest {
		return decimal.Zero
	}
	n, err := decimal.NewFromString(text)
	if err != nil || n.Exponent() > longest || n.Exponent() < -longest {
		return decimal.Zero
	}
	return n
}
