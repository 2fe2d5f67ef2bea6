package denial

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/internal/selectors"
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
	example, found := selectors.Example(ProbeName, from)
	if !found {
		return nil, fmt.Errorf("its objectSelector (%s) can match nothing", metav1.FormatLabelSelector(from))
	}
	return example, nil
}
