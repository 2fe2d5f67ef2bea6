// Package preflight finds, before the first write, all that would stop a plan halfway.
package preflight

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
)

// trial is a write to try. An object with a resourceVersion is updated, and any other created.
type trial struct {
	object *object.Object
	// of is the workload whose pod is tried, if it is one.
	of *object.Object
}

// DryRun sends the plan's writes as server-side dry runs, and a pod of every workload that changes.
func DryRun(ctx context.Context, c *cluster.Cluster, w *observe.World, steps []plan.Step) ([]addon.Finding, error) {
	all := trials(w, steps)
	findings := make([]*addon.Finding, len(all))
	defaultAccount := sync.OnceValue(func() bool {
		account, _ := object.Get(ctx, c, object.Named(cluster.ServiceAccount, w.Goal.Set.Namespace(), "default")) // Unreadable is as good as absent.
		return account != nil
	})
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range all {
		group.Go(func() (err error) {
			if w.NamespaceMissing && t.object.GetNamespace() == w.Goal.Set.Namespace() || t.of != nil && !runsAsAnAccount(w, t.object, defaultAccount) {
				return nil
			}
			if t.object.GetResourceVersion() == "" {
				err = c.Create(ctx, t.object, client.DryRunAll, drift.Owner(t.object))
			} else {
				err = c.Update(ctx, t.object, client.DryRunAll, drift.Owner(t.object))
			}
			// Any other failure is no verdict on the change: it may come from a dead webhook that the plan removes.
			if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
				findings[i] = t.refusal(err)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	var refusals []addon.Finding
	for _, finding := range findings {
		if finding != nil {
			refusals = append(refusals, *finding)
		}
	}
	return refusals, err
}

func (t trial) refusal(err error) *addon.Finding {
	finding := &addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: object.Ref(t.object),
		Message: "the API server would reject it: " + err.Error(),
		Remedy:  "change the add-on's values, or the quota or the policy that the message names",
	}
	if t.of != nil {
		finding.Code, finding.Object, finding.Message = addon.PodRejected, object.Ref(t.of), "the API server would reject its pods: "+err.Error()
	}
	return finding
}

// runsAsAnAccount gives the pod an account that exists, since admission refuses any other.
func runsAsAnAccount(w *observe.World, pod *object.Object, defaultExists func() bool) bool {
	spec, _ := pod.Object["spec"].(map[string]any)
	name, _ := spec["serviceAccountName"].(string)
	if w.Live[object.Named(cluster.ServiceAccount, pod.GetNamespace(), name).ObjectRef] != nil {
		return true
	}
	delete(spec, "serviceAccountName")
	return defaultExists()
}

func trials(w *observe.World, steps []plan.Step) []trial {
	var all []trial
	var planned []addon.ObjectRef
	for _, step := range steps {
		planned = append(planned, step.Object)
		switch op := step.Op.(type) {
		case plan.Create:
			if !object.Is(op.Object, cluster.CRD) { // Ours are valid, and checking one costs as much as all the rest.
				all = append(all, trial{object: op.Object.DeepCopy()})
			}
		case plan.Update:
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Replace:
			// Validation and admission come before the check that the name is free.
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Deploy:
			for _, want := range op.Objects {
				all = append(all, releasedTrials(w, want, slices.Contains(planned, object.Ref(want)))...)
			}
		}
	}
	return all
}

func releasedTrials(w *observe.World, want *object.Object, planned bool) []trial {
	ref := object.Ref(want)
	live := w.Ours(ref)
	if live != nil && w.Before != nil && object.Digest(w.Before.Find(ref)) == object.Digest(w.Goal.Set.Find(ref)) {
		return nil
	}
	var all []trial
	switch {
	case planned:
	case live == nil:
		all = append(all, trial{object: want.DeepCopy()})
	default:
		all = append(all, trial{object: drift.Merge(want, live)})
	}
	if object.Is(want, cluster.Deployment) {
		template := object.As[appsv1.Deployment](want).Spec.Template
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		pod.Namespace, pod.Name = want.GetNamespace(), want.GetName()+"-trial"
		all = append(all, trial{object: object.From(pod, cluster.Pod), of: want})
	}
	return all
}
