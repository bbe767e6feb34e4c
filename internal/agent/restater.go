package agent

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/fault"
	"wenshu/internal/link"
	"wenshu/internal/llm"
	"wenshu/internal/trace"
)

// maxSynonyms is how many words of one question a model is asked about.
const maxSynonyms = 2

// isLoose reports whether the question looks like a metric question in loose words, and not like one that needs SQL.
func (q *question) isLoose() bool {
	unknown := q.all("binding")
	return q.hasMetrics() && q.has(contents...) && !q.followsSQL() && !q.has("inexpressible") && utf8.RuneCountInString(q.text) <= maxDrafted &&
		len(unknown) <= maxSynonyms && !slices.ContainsFunc(unknown, func(w word) bool { return negates(w.Text) })
}

// askRestater tries the question in steps that a small model can take, though it cannot write a query
// and its glosses: to say the question more plainly, to name what a word is a synonym of, and to confirm
// that two terms mean the same. Code does the rest. If that leads nowhere, the writer is asked.
func (s *state) askRestater(ctx context.Context) error {
	if !s.isLoose() {
		return nil
	}
	if err := s.restateInSteps(ctx); !fault.Is(err, fault.ModelFailed) { // a reply may have run on, or been cut off
		return err
	}
	return nil
}

func (s *state) restateInSteps(ctx context.Context) error {
	text, err := s.say(ctx, "paraphrase", printable(s.Question))
	if text == "" {
		return err
	}
	p := &paraphrase{Question: text}
	r, objections := s.readAs(p)
	for len(p.Words) < maxSynonyms && len(objections) > 0 && objections[0].Kind == "unknown" {
		text, err := s.say(ctx, "synonym", objections[0].Word)
		means := s.read(text)
		if len(means.words) != 1 || !means.has(contents...) {
			return err
		}
		p.Words = append(p.Words, gloss{objections[0].Word, means.words[0].Text})
		r, objections = s.readAs(p)
	}
	if trace.Step(ctx, "check")(map[string]any{"paraphrase": p, "objections": objections}); objections != nil {
		return nil
	}
	for _, g := range r.guesses {
		// Small models confuse the nicknames of places and brands, and then confirm them.
		unlisted := slices.ContainsFunc(s.read(g.Means).all("value"), func(w word) bool { return len(s.Linker.Values(w.Values[0].Dimension)) > maxLabels })
		if unlisted && (!hasHan(g.Said) || !strings.ContainsAny(g.Said, g.Means)) {
			return nil
		}
		if verdict, err := s.say(ctx, "same", "“"+g.Said+"” / “"+g.Means+"”"); strings.Trim(link.Normalize(verdict), ".。") != "same" {
			return err
		}
	}
	s.acceptReading(p, r)
	return nil
}

// say returns a model's one line for a small task. The task's template is its instructions
// and then examples, one a line, as "text => reply".
func (s *state) say(ctx context.Context, task, text string) (string, error) {
	sections := slices.DeleteFunc(s.catalogue(), func(c section) bool { return c.Title == "Notes" })
	prompt, err := render(task+".tmpl", map[string]any{"Sections": sections, "Lang": s.lang()})
	if err != nil {
		return "", err
	}
	instructions, examples, _ := strings.Cut(prompt, "\n---\n")
	messages := []*schema.Message{schema.SystemMessage(instructions)}
	for line := range strings.Lines(examples) {
		said, reply, _ := strings.Cut(strings.TrimSpace(line), " => ")
		messages = append(messages, schema.UserMessage(said), schema.AssistantMessage(reply, nil))
	}
	reply, err := s.ask(ctx, llm.Call{Job: llm.Writer, Messages: append(messages, schema.UserMessage(text))})
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply.Content), "\n")
	return clip(printable(line), maxDrafted), nil
}

func (s *state) acceptReading(p *paraphrase, r reading) {
	s.outcome = Outcome{Plan: r.plan, Notes: r.notes, Recipe: s.recipe(paraphrased, p, p.Words, "")}
}
