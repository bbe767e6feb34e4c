package agent

import (
	"strings"
	"testing"

	"wenshu/internal/llm/llmtest"
)

// Each line of testdata/paraphrases.txt is a question, a model's replies to the restater, and a direct question that means the same, or -.
func TestRestater(t *testing.T) {
	f := load(t, "retail")
	for line := range strings.Lines(readFile(t, "testdata/paraphrases.txt")) {
		fields := strings.Split(strings.TrimSpace(line), " | ")
		if len(fields) != 3 {
			continue
		}
		var script []llmtest.Reply
		for reply := range strings.SplitSeq(fields[1], " ; ") {
			script = append(script, llmtest.Say(reply))
		}
		server := llmtest.New(t, script...)
		s := &state{question: newQuestion(served(t, f.request(fields[0]), server))}
		if err := s.askRestater(t.Context()); err != nil || len(server.Requests()) != len(script) {
			t.Errorf("%s: %v after %d calls", fields[0], err, len(server.Requests()))
		}
		got := s.outcome.Plan
		if fields[2] == "-" {
			if got != nil {
				t.Errorf("%s is answered with %s", fields[0], compact(got.Query))
			}
			continue
		}
		want, err := s.compile(*f.request(fields[2]).Reading.Query)
		if err != nil || got == nil || essence(got) != essence(want) || len(s.outcome.Notes) == 0 {
			t.Errorf("%s is not answered as %s, with a note (%v)", fields[0], fields[2], err)
			continue
		}
		again := f.request(fields[0])
		again.Recalled = s.outcome.Recipe
		if o, err := Run(t.Context(), again); err != nil || !o.Reused || essence(o.Plan) != essence(want) {
			t.Errorf("%s is not recalled (%v)", fields[0], err)
		}
	}
}
