// Package selectors reasons about label selectors.
package selectors

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Example makes up labels that all the selectors match, if there are any. Nil selects everything, as in a webhook.
// A label that must exist with none of the values that the selectors name gets the value other.
func Example(other string, selectors ...*metav1.LabelSelector) (example labels.Set, found bool) {
	byKey := map[string][]labels.Requirement{}
	for _, written := range selectors {
		selector, err := metav1.LabelSelectorAsSelector(written)
		if err != nil {
			return nil, false
		}
		requirements, _ := selector.Requirements()
		for _, r := range requirements {
			byKey[r.Key()] = append(byKey[r.Key()], r)
		}
	}
	for key, requirements := range byKey {
		candidates := []labels.Set{{}, {key: other}}
		for _, r := range requirements {
			for _, value := range r.ValuesUnsorted() {
				candidates = append(candidates, labels.Set{key: value})
			}
		}
		all := labels.NewSelector().Add(requirements...)
		i := slices.IndexFunc(candidates, func(set labels.Set) bool { return all.Matches(set) })
		if i < 0 {
			return nil, false
		}
		example = labels.Merge(example, candidates[i])
	}
	return example, true
}
