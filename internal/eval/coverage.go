package eval

import (
	"cmp"
	"maps"
	"slices"

	"wenshu/internal/app"
	"wenshu/internal/skill"
)

// Coverage says how much of the skills a set exercises, and which words they lack.
type Coverage struct {
	Metrics    Use     `json:"metrics"`
	Dimensions Use     `json:"dimensions"`
	Terms      Use     `json:"terms"`
	Unknown    []Count `json:"unknown_words"`
}

// Use parts the definitions of one kind by whether any answer's metric query names them.
type Use struct {
	Used   []Count  `json:"used"`
	Unused []string `json:"unused"`
}

// Count is the number of cases that have a name or a word. Lists of them have the commonest first.
type Count struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
}

// Cover returns the coverage of a project's skills by the outcomes that were asked of it, or nil if none was.
func Cover(m *skill.Model, outcomes []Outcome) *Coverage {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.DB != "" })
	if len(outcomes) == 0 {
		return nil
	}
	metrics, others, unknown := map[string]int{}, map[string]int{}, map[string]int{}
	for _, o := range outcomes {
		add(unknown, o.Unknown)
		if q := o.Answer.Query; q != nil && o.Answer.Status == app.Answered {
			names, filters := slices.Concat(q.By, q.Show), q.Filters
			if q.Share != nil {
				filters = slices.Concat(filters, q.Share.Of)
			}
			for _, f := range filters {
				names = append(names, f.Name)
			}
			add(metrics, q.Metrics)
			add(others, names)
		}
	}
	return &Coverage{
		Metrics:    use(m.Metrics, func(d *skill.Metric) string { return d.Name }, metrics),
		Dimensions: use(m.Dimensions, func(d *skill.Dimension) string { return d.Name }, others),
		Terms:      use(m.Terms, func(d *skill.Term) string { return d.Name }, others),
		Unknown:    ranked(unknown),
	}
}

func add(counts map[string]int, names []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		counts[name]++
	}
}

func use[T any](definitions []T, nameOf func(T) string, counts map[string]int) Use {
	used, unused := map[string]int{}, []string{}
	for _, d := range definitions {
		if name := nameOf(d); counts[name] > 0 {
			used[name] = counts[name]
		} else {
			unused = append(unused, name)
		}
	}
	return Use{ranked(used), unused}
}

func ranked(counts map[string]int) []Count {
	all := []Count{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		all = append(all, Count{name, counts[name]})
	}
	slices.SortStableFunc(all, func(a, b Count) int { return cmp.Compare(b.Cases, a.Cases) })
	return all
}
