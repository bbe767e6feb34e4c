package skill

import (
	"maps"
	"slices"
)

// Members returns the values in the named group, or nil if there is no such group.
func (d *Dimension) Members(name string) []string {
	for _, g := range d.Groups {
		if g.Name == name {
			return g.Members
		}
	}
	return nil
}

// Stored returns what the database holds for the given values, labels and groups.
func (d *Dimension) Stored(values ...string) []string {
	var stored []string
	for _, value := range values {
		members := d.Members(value)
		if members == nil {
			members = []string{value}
		}
		for _, member := range members {
			n := len(stored)
			for _, c := range d.Codes {
				if c.Label == member {
					stored = append(stored, c.Stored)
				}
			}
			if len(stored) == n {
				stored = append(stored, member)
			}
		}
	}
	return stored
}

// Named returns the stored values that the skills mention in groups, aliases and defaults.
func (d *Dimension) Named(m *Model) []string {
	named := slices.Collect(maps.Keys(d.Aliases))
	for _, g := range d.Groups {
		named = append(named, g.Name)
	}
	for _, metric := range m.Metrics {
		if own := metric.DefaultOn(d); own != nil && own.Dimension == d {
			named = append(named, own.Values...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(d.Stored(named...))))
}

// Disjoint reports whether no two of the values, labels and groups overlap.
func (d *Dimension) Disjoint(values []string) bool {
	stored := d.Stored(values...)
	return len(stored) == len(slices.Compact(slices.Sorted(slices.Values(stored))))
}
