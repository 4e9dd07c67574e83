// Package lists has the few operations on slices that the standard library lacks.
// None changes its argument, which may be shared, and none returns nil, which JSON would print as null.
package lists

// Where returns the items that pass.
func Where[T any](items []T, pass func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if pass(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns a value of each item.
func Map[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Distinct lists a value of the items, once each, in their order.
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

// WithoutRepeats keeps the first of each value.
func WithoutRepeats[T comparable](values []T) []T {
	return Unique(values, func(value T) T { return value })
}

// Unique keeps the first item with each key.
func Unique[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return Where(items, func(item T) bool {
		k := key(item)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

// GroupBy keeps the items' order within each group.
func GroupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		k := key(item)
		groups[k] = append(groups[k], item)
	}
	return groups
}

// Set is for asking whether a value is among many.
func Set[T comparable](values []T) map[T]bool {
	set := make(map[T]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// First returns at most so many of the items, in the same array.
func First[T any](items []T, most int) []T { return items[:min(len(items), most)] }
