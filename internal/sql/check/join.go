package check

import (
	"slices"

	"wenshu/internal/lang"
	"wenshu/internal/sql/bind"
)

// unjoined reports two tables that no chain of conditions ties together. Pairing
// a table with a total, a chosen row or a list of distinct values is usually meant.
func (c *checker) unjoined(b *block) {
	part := map[*bind.Relation]int{}
	for i, r := range b.relations {
		part[r] = i
	}
	for _, e := range b.conditions {
		tied := b.reads(e)
		for _, r := range tied {
			from, to := part[r], part[tied[0]]
			for other := range part {
				if part[other] == from {
					part[other] = to
				}
			}
		}
	}
	apart := func(from *bind.Relation) func(*bind.Relation) bool {
		return func(r *bind.Relation) bool { return part[r] != part[from] }
	}
	tables := slices.DeleteFunc(slices.Clone(b.relations), func(r *bind.Relation) bool { return !holdsRecords(r) })
	if len(tables) == 0 || !slices.ContainsFunc(tables, apart(tables[0])) {
		return
	}
	f := c.fix(b, nil, nil)
	if tables = slices.DeleteFunc(tables, func(r *bind.Relation) bool { return f.rows[r] == safe }); len(tables) == 0 {
		return
	}
	if i := slices.IndexFunc(tables, apart(tables[0])); i >= 0 {
		c.report(Finding{Kind: NoCondition, Definite: true, Text: lang.Textf(
			"No condition joins %s to %s, so each row of one is paired with every row of the other. Unless that is meant, join them with ON.",
			"%s 与 %s 之间没有关联条件，两边的行会两两组合。如果不是有意如此，请用 ON 写明关联条件。", nameOf(tables[0]), nameOf(tables[i]))})
	}
}

// holdsRecords reports whether the rows of r are those of a table.
func holdsRecords(r *bind.Relation) bool {
	q := r.Definition()
	if q == nil {
		return true
	}
	from, ok := q.From.(*bind.Relation)
	return ok && passesRows(q) && q.Limit == nil && holdsRecords(from)
}
