package vpa

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// selectedNamespace finds a namespace in which the webhook is called.
func selectedNamespace(ctx context.Context, c client.Reader, from *metav1.LabelSelector, preferred string) (string, error) {
	selector, err := metav1.LabelSelectorAsSelector(from)
	if err != nil || from == nil || selector.Empty() {
		return preferred, err
	}
	var namespaces corev1.NamespaceList
	if err := c.List(ctx, &namespaces, client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return "", err
	}
	found := ""
	for _, namespace := range namespaces.Items {
		if namespace.DeletionTimestamp == nil && (found == "" || namespace.Name == preferred) {
			found = namespace.Name
		}
	}
	if found == "" {
		return "", fmt.Errorf("its namespaceSelector (%s) matches no namespace", selector)
	}
	return found, nil
}

// selectedLabels makes up labels that the selector matches.
func selectedLabels(from *metav1.LabelSelector) (map[string]string, error) {
	if from == nil {
		return nil, nil
	}
	selector, err := metav1.LabelSelectorAsSelector(from)
	if err != nil {
		return nil, err
	}
	requirements, _ := selector.Requirements()
	fits := func(key, value string) bool {
		for _, r := range requirements {
			if r.Key() == key && !r.Matches(labels.Set{key: value}) {
				return false
			}
		}
		return true
	}
	made := labels.Set{}
	maps.Copy(made, from.MatchLabels)
	for _, r := range requirements {
		if r.Matches(made) {
			continue
		}
		for _, value := range append(r.ValuesUnsorted(), probeName) {
			if fits(r.Key(), value) {
				made[r.Key()] = value
				break
			}
		}
	}
	if !selector.Matches(made) {
		return nil, fmt.Errorf("its objectSelector (%s) can match nothing", selector)
	}
	return made, nil
}
