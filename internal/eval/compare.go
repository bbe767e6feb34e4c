package eval

import "wenshu/internal/fault"

// Comparison is how a second run differs from a first, on the cases that both have.
type Comparison struct {
	Before   Tally    `json:"before"`
	After    Tally    `json:"after"`
	Gained   []Change `json:"gained"`   // right only after
	Lost     []Change `json:"lost"`     // right only before
	Changed  []Change `json:"changed"`  // between wrong and unanswered
	Unshared int      `json:"unshared"` // cases that only one run has
}

// Change is a case whose verdict differs.
type Change struct {
	ID       string  `json:"id"`
	Question string  `json:"question"`
	Before   Verdict `json:"before"`
	After    Verdict `json:"after"`
}

// Compare pairs the cases of two runs by ID and question.
func Compare(before, after []Outcome) (*Comparison, error) {
	earlier := map[string]Outcome{}
	for _, o := range before {
		earlier[o.ID] = o
	}
	c := &Comparison{Gained: []Change{}, Lost: []Change{}, Changed: []Change{}}
	var firsts, seconds []Outcome
	for _, second := range after {
		first, shared := earlier[second.ID]
		if !shared || first.Question != second.Question {
			continue
		}
		firsts, seconds = append(firsts, first), append(seconds, second)
		switch change := (Change{second.ID, second.Question, first.Verdict, second.Verdict}); {
		case first.Verdict == second.Verdict:
		case second.Verdict == Right:
			c.Gained = append(c.Gained, change)
		case first.Verdict == Right:
			c.Lost = append(c.Lost, change)
		default:
			c.Changed = append(c.Changed, change)
		}
	}
	if firsts == nil {
		return nil, fault.New(fault.BadCases, "the two runs have no case in common", "两次评测没有共同的用例")
	}
	c.Before, c.After, c.Unshared = tally("before", firsts), tally("after", seconds), len(before)+len(after)-2*len(firsts)
	return c, nil
}
