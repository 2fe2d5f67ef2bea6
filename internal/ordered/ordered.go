// Package ordered groups items and drops repeats, and keeps the order in which they first appear.
package ordered

// Groups returns the lists of items that share a key.
func Groups[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		if place, seen := places[key(item)]; seen {
			groups[place] = append(groups[place], item)
		} else {
			places[key(item)] = len(groups)
			groups = append(groups, []T{item})
		}
	}
	return groups
}

// Distinct drops the items that repeat. It returns nil for none.
func Distinct[T comparable](items []T) (kept []T) {
	for _, group := range Groups(items, func(item T) T { return item }) {
		kept = append(kept, group[0])
	}
	return kept
}
