package act

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func (a *Actor) writeSpec(ctx context.Context, name string, spec v1alpha1.AddonSpec) error {
	next := &v1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	if a.Addon != nil {
		next = a.Addon.DeepCopy()
		next.Spec = spec
	}
	noteLastApplied(next)
	var err error
	switch {
	case a.Addon == nil && a.NewAPI:
		// For the sake of its peers, an API server delays a create of a new kind by two seconds. It does not delay an apply.
		applied := kube.Content(kube.From(next, kube.Addon))
		err = a.Cluster.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied))
		next = kube.As[v1alpha1.Addon](applied)
	case a.Addon == nil:
		err = a.Cluster.Create(ctx, next)
	default:
		err = a.Cluster.Update(ctx, next)
	}
	if err == nil {
		a.Addon = next
	}
	return err
}

// noteLastApplied tells kubectl apply of the spec. It removes only the keys that it finds there, and merges with all others.
func noteLastApplied(a *v1alpha1.Addon) {
	applied := map[string]any{
		"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.Kind, "metadata": map[string]string{"name": a.Name},
	}
	_ = json.Unmarshal([]byte(a.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // Mostly there is none to start from.
	applied["spec"] = a.Spec
	text, err := json.Marshal(applied)
	utilruntime.Must(err) // All of it comes from JSON.
	metav1.SetMetaDataAnnotation(&a.ObjectMeta, corev1.LastAppliedConfigAnnotation, string(text))
}
