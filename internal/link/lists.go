package link

import "slices"

// add appends an item that the list lacks.
func add[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// all reports whether every item passes the test.
func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// those returns the items that pass the test, or nil.
func those[T any](items []T, test func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// narrow returns the items that pass the test or, if none does, all of them.
func narrow[T any](items []T, test func(T) bool) []T {
	if kept := those(items, test); kept != nil {
		return kept
	}
	return items
}

// sole returns the only item, or the zero value if there are none or several.
func sole[T any](items []T) (item T) {
	if len(items) == 1 {
		item = items[0]
	}
	return item
}
