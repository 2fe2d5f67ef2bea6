package kit

import (
	"encoding/json"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/v1alpha1"
)

// AwaitOffer waits until an Addon's status speaks of its spec, and shows a take-over.
func (c Cluster) AwaitOffer(name string) (offer v1alpha1.TakeOver) {
	c.T.Helper()
	c.Eventually(name+" shows a take-over", func() bool {
		a := c.Addon(name)
		if a.Status.TakeOver != nil {
			offer = *a.Status.TakeOver
		}
		return a.Status.TakeOver != nil && a.Status.ObservedGeneration == a.Generation
	})
	return offer
}

// Commit applies an enabled Addon with kubectl, as a GitOps tool would. It holds the ID and the values of the take-over, if that has any.
func (c Cluster) Commit(name string, consent v1alpha1.TakeOver) {
	c.T.Helper()
	a := v1alpha1.Addon{Spec: v1alpha1.AddonSpec{Enabled: new(true), Values: consent.Values}}
	a.APIVersion, a.Kind, a.Name, a.Spec.ValuesFrom = v1alpha1.GroupVersion.String(), v1alpha1.Kind, name, consent.ValuesFrom
	if consent.ID != "" {
		a.Annotations = map[string]string{v1alpha1.TakeOverAnnotation: consent.ID}
	}
	text, err := json.Marshal(a)
	require.NoError(c.T, err)
	c.Pipe(string(text), "apply", "-f", "-")
}
