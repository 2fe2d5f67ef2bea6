package kit

import (
	"fmt"

	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Remove deletes objects, and waits until the CRDs among them are gone or replaced.
func (c Cluster) Remove(refs ...string) {
	c.T.Helper()
	var crds []*unstructured.Unstructured
	for _, ref := range refs {
		if Named(ref).GetKind() == "CustomResourceDefinition" {
			if crd := c.Find(ref); crd != nil {
				crds = append(crds, crd)
			}
		}
		require.NoError(c.T, client.IgnoreNotFound(c.Delete(c.T.Context(), Named(ref), client.PropagationPolicy("Background"))))
	}
	for _, crd := range crds {
		c.Eventually(Ref(crd)+" is gone", func() bool {
			live := c.Find(Ref(crd))
			if live == nil || live.GetUID() != crd.GetUID() {
				return true
			}
			c.retryFailedDeletion(live)
			return false
		})
	}
}

// retryFailedDeletion touches a CRD whose objects the API server failed to list, as it does while their storage starts.
// Its own retry can be lost to a stale cache, and the next comes only with the resync, after 5 minutes.
func (c Cluster) retryFailedDeletion(live *unstructured.Unstructured) {
	c.T.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	require.NoError(c.T, runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &crd))
	if state := apihelpers.FindCRDCondition(&crd, apiextensionsv1.Terminating); state == nil || state.Reason != "InstanceDeletionFailed" {
		return
	}
	touch := fmt.Appendf(nil, `{"metadata": {"resourceVersion": %[1]q, "annotations": {"sandbox.test/retry": %[1]q}}}`, crd.ResourceVersion)
	if err := c.Patch(c.T.Context(), live, client.RawPatch(types.MergePatchType, touch)); !apierrors.IsConflict(err) {
		require.NoError(c.T, client.IgnoreNotFound(err))
	}
}
