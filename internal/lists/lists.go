// Package lists has the few operations on slices that the standard library lacks. No function changes its argument,
// which may be shared. None returns nil, which JSON would print as null, except First when it is given nil.
package lists

// Where returns the items for which pass is true.
func Where[T any](items []T, pass func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if pass(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns the result of calling value on each item.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Distinct calls value on each item, and returns the results without repeats, in order of first appearance.
func Distinct[T any, V comparable](items []T, value func(T) V) []V {
	values, seen := []V{}, map[V]bool{}
	for _, item := range items {
		if v := value(item); !seen[v] {
			seen[v] = true
			values = append(values, v)
		}
	}
	return values
}

// WithoutRepeats returns the values in their order, keeping only the first occurrence of each.
func WithoutRepeats[T comparable](values []T) []T {
	return UniqueBy(values, func(value T) T { return value })
}

// UniqueBy returns the items in their order, keeping only the first item that has each key.
func UniqueBy[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return Where(items, func(item T) bool {
		k := key(item)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

// GroupBy maps each key to the items that have it, in their original order.
func GroupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		k := key(item)
		groups[k] = append(groups[k], item)
	}
	return groups
}

// Set returns a map in which each of the values is true, for quick membership tests.
func Set[T comparable](values []T) map[T]bool {
	set := make(map[T]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// First returns the start of items, with a length of at most limit. The result shares its array with items.
func First[T any](items []T, limit int) []T { return items[:min(len(items), limit)] }
