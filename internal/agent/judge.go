package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// judge returns the plan of a call with its notes, or the objections to it.
func (q *question) judge(c *call) (*metric.Plan, []lang.Text, []objection) {
	if q.followsSQL() {
		return nil, nil, []objection{{Kind: "carries"}}
	}
	text, glosses, objections := q.restate(c.Words)
	s := q.read(text)
	var quoted, ignored []word
	for _, w := range s.all("unknown") {
		switch {
		case c.quotes(w, s):
			quoted = append(quoted, w)
		case !w.is("binding"):
			ignored = append(ignored, w)
		case !slices.ContainsFunc(objections, func(o objection) bool { return strings.Contains(o.Word, w.Text) }):
			objections = append(objections, objection{Kind: "unknown", Word: w.Text})
		}
	}
	for _, w := range s.all("inexpressible") {
		if w.is("refused") {
			objections = append(objections, refusal(w))
		} else {
			objections = append(objections, objection{Kind: "inexpressible", Word: w.Text})
		}
	}
	query, err := q.query(c)
	var plan *metric.Plan
	if err == nil {
		plan, err = q.compile(query)
	}
	if fault.Is(err, fault.UnknownPeriod) { // its own text asks for dates
		return nil, nil, append(objections, objection{Kind: "date", err: err})
	} else if err != nil {
		return nil, nil, append(objections, objection{Kind: "invalid", Detail: err.Error(), err: err})
	}
	if objections != nil {
		return nil, nil, objections
	}
	s = q.read(s.without(ignored))
	objections = q.compare(s, plan)
	// Where code has no reading, the model must show its own.
	if s.direct == nil && glosses == nil && quoted == nil && (q.draft == nil || essence(q.draft) != essence(plan)) {
		objections = append(objections, objection{Kind: "unclear", Word: s.unclear})
	}
	if objections != nil {
		return nil, nil, objections
	}
	return plan, q.notes(glosses, quoted, ignored), nil
}

// quotes reports whether the call takes an unknown phrase as said: as a value
// that the index does not hold, or as part of its period.
func (c *call) quotes(w word, s sentence) bool {
	said := []string{c.Period, c.Against}
	for _, f := range c.Filters {
		for _, value := range f.Values {
			said = append(said, string(value))
		}
	}
	return slices.ContainsFunc(said, func(text string) bool { return s.quoted(text, w) })
}

// quoted reports whether text stands in the sentence, and covers w there.
func (s sentence) quoted(text string, w word) bool {
	text = link.Normalize(text)
	start := find(s.text, text, max(0, w.End-len(text)))
	return start >= 0 && start <= w.Start
}

// compare checks a plan against the restated question. If the direct reader can read that, the two must agree.
func (q *question) compare(s sentence, plan *metric.Plan) []objection {
	if s.direct == nil {
		return q.review(s, plan)
	}
	direct, err := q.compile(*s.direct)
	switch {
	case err != nil:
		return q.review(s, plan)
	case essence(direct) == essence(plan):
		return nil
	}
	return append(q.review(s, plan), objection{Kind: "differs", Detail: compact(q.flatten(*s.direct))})
}

// essence returns a text that is the same for plans that give the same figures.
func essence(p *metric.Plan) string {
	q := p.Query
	set := func(list []string) []string { return slices.Sorted(slices.Values(list)) }
	conditions := func(list []metric.Condition) (texts []string) {
		for _, c := range list {
			texts = append(texts, fmt.Sprint(c.Name, c.Op, set(stored(c))))
		}
		return set(texts)
	}
	var tests, within []string
	for _, t := range q.Having {
		tests = append(tests, fmt.Sprint(t.Metric, cmp.Or(t.Role, metric.Value), t.Op, number(t.Value)))
	}
	if q.Share != nil {
		within = append(set(q.Share.Within), "share")
	}
	return fmt.Sprint(set(q.Metrics), set(q.By), set(q.Show), conditions(p.Filters), conditions(p.Parts), within, p.Range, p.PriorRange,
		[]any{q.Compare == metric.Both, p.Grain, q.Days, q.Average, q.Running, q.Limit, q.Offset}, set(tests), order(p), set(q.Per))
}

// order returns what a plan is sorted by, its default included.
func order(p *metric.Plan) metric.Order {
	var o metric.Order
	if p.Query.Order != nil {
		o = *p.Query.Order
	} else if p.Metrics != nil && (p.Grain == "" || p.Query.Limit > 0) {
		o.Metric = p.Metrics[0].Name
	}
	o.Role = cmp.Or(o.Role, metric.Value)
	return o
}

func stored(c metric.Condition) []string {
	if c.Dimension == nil {
		return nil
	}
	return c.Dimension.Stored(c.Values...)
}

// notes names the words whose meaning rests on the model alone.
func (q *question) notes(glosses []gloss, quoted, ignored []word) (notes []lang.Text) {
	for _, g := range glosses {
		notes = append(notes, g.note())
	}
	if quoted != nil {
		notes = append(notes, lang.Textf("The model took %s for a value or a period.", "模型把%s当作取值或期间。", quote(quoted)))
	}
	if len(ignored) > 0 {
		notes = append(notes, lang.Textf("The model took %s to make no difference to the query.", "模型认为%s不影响查询。", quote(ignored)))
	}
	if notes == nil && q.unclear != "" {
		notes = append(notes, decided(q.unclear))
	}
	return notes
}

func quote(words []word) lang.Text {
	var texts []string
	for _, w := range words {
		texts = append(texts, printable(w.Text))
	}
	return lang.Text{En: `"` + strings.Join(texts, `", "`) + `"`, Zh: "“" + strings.Join(texts, "”“") + "”"}
}
