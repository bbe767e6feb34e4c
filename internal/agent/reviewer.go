package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cloudwego/eino/schema"

	"wenshu/internal/disclose"
	"wenshu/internal/llm"
	"wenshu/internal/table"
	"wenshu/internal/trace"
)

// What the reviewer sees of a result, beside the setting for rows.
const (
	maxColumns = 12
	maxCell    = 40 // characters
)

// verdict is the arguments of the reviewer's one tool.
type verdict struct {
	Reason  string `json:"reason"`
	Correct any    `json:"correct"` // a bool, or one in quotes
}

// review has a second model read the candidate. It starts afresh each time, with the writer's
// explanation and doubts. Its words go to the writer alone, so a cell that it obeys can cost
// a repair or a review, but cannot reach the user or pass a check.
func (s *state) review(ctx context.Context) error {
	v, err := s.askReviewer(ctx)
	if err != nil {
		return err
	}
	trace.Step(ctx, "review")(v)
	switch s.reviews++; {
	case fmt.Sprint(v.Correct) == "true":
		s.accept()
	case v.Correct != nil || s.reviews == maxReviews: // else it gave no verdict, and is asked again
		s.candidate, s.objections = nil, []objection{{Kind: "reviewer", Detail: clip(printable(v.Reason), maxQuery)}}
	}
	return nil
}

func (s *state) askReviewer(ctx context.Context) (v verdict, err error) {
	c := s.candidate
	p := struct {
		page
		SQL, Explanation, Doubts, Result string
		Notes                            []string
	}{s.page(), c.SQL, clip(printable(c.Explanation), maxExplanation), clip(printable(c.Doubts), maxExplanation), sample(c.rows, s.Settings.Rows), nil}
	if p.Tables = *s.excerpt; s.has("period") {
		p.Dates = s.periods()
	}
	p.Tables.Specific = strings.TrimSpace(p.Tables.Specific + "\n" + s.loaded)
	for _, note := range c.notes {
		p.Notes = append(p.Notes, note.En)
	}
	system, err := render("reviewer.tmpl", p)
	if err != nil {
		return v, err
	}
	user, err := render("candidate.tmpl", p)
	if err != nil {
		return v, err
	}
	reply, err := s.ask(ctx, llm.Call{
		Job: llm.Reviewer, Escalated: s.reviews > 0, Messages: []*schema.Message{schema.SystemMessage(system), schema.UserMessage(user)}, Tools: toolsNamed("verdict"),
	})
	if err != nil || len(reply.ToolCalls) != 1 || json.Unmarshal([]byte(reply.ToolCalls[0].Function.Arguments), &v) != nil {
		return verdict{}, err
	}
	return v, nil
}

// sample describes a result with its first rows, as JSON so that no cell can pass for a line of the prompt.
func sample(t *table.Table, most int) string {
	described := struct {
		Count   int        `json:"row_count"`
		Cut     bool       `json:"more_rows_were_cut,omitempty"`
		Columns []string   `json:"columns"`
		Rows    [][]string `json:"first_rows,omitempty"`
	}{Count: len(t.Rows), Cut: t.Truncated}
	columns := t.Columns[:min(len(t.Columns), maxColumns)]
	var private []bool
	for i, c := range columns {
		described.Columns, private = append(described.Columns, c.Name), append(private, disclose.PrivateColumn(t, i))
	}
	for _, row := range t.Rows[:min(len(t.Rows), most)] {
		var cells []string
		for i, c := range columns {
			switch {
			case row[i] == nil:
				cells = append(cells, "NULL")
			case private[i]:
				cells = append(cells, "(private)")
			default:
				cells = append(cells, clip(c.Type.Format(row[i]), maxCell))
			}
		}
		described.Rows = append(described.Rows, cells)
	}
	return compact(described)
}
