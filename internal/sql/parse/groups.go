package parse

import "slices"

// startsSets reports whether tokens start with ROLLUP, CUBE or GROUPING SETS.
func startsSets(tokens []token) bool {
	return len(tokens) > 1 && ((tokens[0].is("rollup") || tokens[0].is("cube")) && tokens[1].is("(") || tokens[0].is("grouping") && tokens[1].is("sets"))
}

// padGroups gives each GROUP BY one more key, before its own, if the text has grouping sets.
// DuckDB's tree leaves out whatever is empty, and would lose the set of the grand total.
func padGroups(tokens []token) (padded []token, hasSets bool) {
	for i := range tokens {
		hasSets = hasSets || startsSets(tokens[i:])
	}
	if !hasSets {
		return tokens, false
	}
	for i, t := range tokens {
		if padded = append(padded, t); i > 0 && t.is("by") && tokens[i-1].is("group") {
			padded = append(padded, token{kind: quoted, text: "(padding)", pos: t.pos}, token{kind: symbol, text: ",", pos: t.pos})
		}
	}
	return padded, true
}

// groups returns the keys of n's GROUP BY and, unless it is a plain one, its sets.
func (c *converter) groups(n *node) (keys []*node, sets [][]int) {
	if !c.padded || n.Groups == nil {
		return n.Groups, nil
	}
	for _, set := range n.GroupSets {
		set = slices.DeleteFunc(set, func(key int) bool { return key == 0 })
		for i := range set {
			set[i]--
		}
		sets = append(sets, set)
	}
	if len(sets) == 1 && len(sets[0]) > 0 {
		sets = nil
	}
	return n.Groups[1:], sets
}

// commas counts those that separate the list in parentheses with which tokens start.
func commas(tokens []token) (n int) {
	depth := 0
	for _, t := range tokens {
		switch {
		case t.is("("):
			depth++
		case t.is(")") && depth == 1:
			return n
		case t.is(")"):
			depth--
		case t.is(",") && depth == 1:
			n++
		}
	}
	return n
}
