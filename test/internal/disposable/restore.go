package disposable

import (
	"context"
	"fmt"
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// madeKinds are those that the tests and the add-ons make. Custom resources go with their CRD.
// Pods are listed first: once they are gone, nothing can add to the kinds after them.
var madeKinds = slices.Concat(workloadKinds, []string{
	"v1 Namespace", "v1 Service", "v1 ServiceAccount", "v1 Secret", "v1 ConfigMap", "coordination.k8s.io/v1 Lease",
	"policy/v1 PodDisruptionBudget", "autoscaling/v2 HorizontalPodAutoscaler",
	"rbac.authorization.k8s.io/v1 Role", "rbac.authorization.k8s.io/v1 RoleBinding",
	"rbac.authorization.k8s.io/v1 ClusterRole", "rbac.authorization.k8s.io/v1 ClusterRoleBinding",
}, extensionKinds)

// Baseline is what a cluster held before a test.
type Baseline struct {
	client client.Client
	held   sets.Set[string]
}

// Note takes the baseline of a cluster that passes Check.
func Note(ctx context.Context, c client.Client) (*Baseline, error) {
	if err := Check(ctx, c); err != nil {
		return nil, err
	}
	objects, err := list(ctx, c, madeKinds)
	if err != nil {
		return nil, err
	}
	b := &Baseline{client: c, held: sets.New[string]()}
	for _, o := range objects {
		b.held.Insert(ref(o))
	}
	// The controller manager makes a controller's account only when it first needs it.
	var bindings rbacv1.ClusterRoleBindingList
	if err := c.List(ctx, &bindings); err != nil {
		return nil, err
	}
	for _, binding := range bindings.Items {
		for _, subject := range binding.Subjects {
			b.held.Insert(subject.Kind + " " + subject.Namespace + "/" + subject.Name)
		}
	}
	return b, nil
}

// Restore deletes what has been added since, and waits until it is gone. It undoes no edit.
func (b *Baseline) Restore(ctx context.Context) error {
	var left []string
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		objects, err := list(ctx, b.client, madeKinds)
		if err != nil {
			return false, err
		}
		left = nil
		// Backwards, webhooks go before their pods, and owners before what they would make again.
		for _, o := range slices.Backward(slices.DeleteFunc(objects, b.holds)) {
			left = append(left, ref(o))
			if o.DeletionTimestamp != nil {
				continue
			}
			err := b.client.Delete(ctx, o, client.PropagationPolicy(metav1.DeletePropagationBackground))
			if client.IgnoreNotFound(err) != nil {
				return false, err
			}
		}
		return len(left) == 0, nil
	})
	if err != nil {
		return fmt.Errorf("clean the cluster of %q: %w", left, err)
	}
	return nil
}

// holds reports whether the object is the cluster's own, as a new pod of its DNS is.
func (b *Baseline) holds(o *object) bool {
	return b.held.Has(ref(o)) || slices.ContainsFunc(o.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == "Node" || b.held.Has(owner.Kind+" "+o.Namespace+"/"+owner.Name)
	})
}
