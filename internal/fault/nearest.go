package fault

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns up to three of known that contain name, lie within it, or
// differ from it in at most half their characters; the closest comes first.
func Nearest(name string, known []string) []string {
	name = strings.ToLower(name)
	distance := map[string]int{}
	var near []string
	for _, k := range known {
		lower := strings.ToLower(k)
		if _, seen := distance[k]; seen || k == "" || name == "" {
			continue
		}
		d := levenshtein.ComputeDistance(name, lower)
		longer := max(utf8.RuneCountInString(name), utf8.RuneCountInString(lower))
		if 2*d <= longer || strings.Contains(lower, name) || strings.Contains(name, lower) {
			distance[k] = d
			near = append(near, k)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distance[a]-distance[b], cmp.Compare(a, b)) })
	return near[:min(3, len(near))]
}
