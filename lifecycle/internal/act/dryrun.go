package act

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
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
)

// trial is a write to try. An object with a resourceVersion is updated, and any other created.
type trial struct {
	object *kube.Object
	// of is the workload whose pod is tried, if it is one.
	of *kube.Object
}

// DryRun sends the plan's writes as server-side dry runs, and a pod of every workload that changes.
func DryRun(
	ctx context.Context, c *kube.Cluster, want *desire.Desired, seen *observe.Observed, steps []plan.Step,
) ([]addon.Finding, error) {
	all := trials(want, seen, steps)
	findings := make([][]addon.Finding, len(all))
	defaultAccount := sync.OnceValue(func() bool {
		// An account that cannot be read counts as absent.
		account, _ := kube.Get(ctx, c, kube.Named(kube.ServiceAccount, want.Set.Namespace(), "default"))
		return account != nil
	})
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range all {
		group.Go(func() (err error) {
			namespaceMissing := seen.Namespace.Missing && t.object.GetNamespace() == want.Set.Namespace()
			if namespaceMissing || t.of != nil && !runsAsAnAccount(seen, t.object, defaultAccount) {
				return nil
			}
			if t.object.GetResourceVersion() == "" {
				err = c.Create(ctx, t.object, client.DryRunAll, drift.Owner(t.object))
			} else {
				err = c.Update(ctx, t.object, client.DryRunAll, drift.Owner(t.object))
			}
			// Any other failure is no verdict on the change: it may come from a dead webhook that the plan removes.
			if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
				findings[i] = []addon.Finding{t.refusal(err)}
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.Concat(findings...), err
}

func (t trial) refusal(err error) addon.Finding {
	finding := addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: kube.Ref(t.object),
		Message: "the API server would reject it: " + err.Error(),
		Remedy:  "change the add-on's values, or the quota or the policy that the message names",
	}
	if t.of != nil {
		finding.Code, finding.Object, finding.Message = addon.PodRejected, kube.Ref(t.of), "the API server would reject its pods: "+err.Error()
	}
	return finding
}

// runsAsAnAccount gives the pod an account that exists, since admission refuses any other.
func runsAsAnAccount(seen *observe.Observed, pod *kube.Object, defaultExists func() bool) bool {
	spec, _ := pod.Object["spec"].(map[string]any)
	name, _ := spec["serviceAccountName"].(string)
	if seen.Live[kube.Named(kube.ServiceAccount, pod.GetNamespace(), name).ObjectRef] != nil {
		return true
	}
	delete(spec, "serviceAccountName")
	return defaultExists()
}

func trials(want *desire.Desired, seen *observe.Observed, steps []plan.Step) []trial {
	var all []trial
	for _, step := range steps {
		switch op := step.Op.(type) {
		case plan.Create:
			if !kube.Is(op.Object, kube.CRD) { // Ours are valid, and checking one costs as much as all the rest.
				all = append(all, trial{object: op.Object.DeepCopy()})
			}
		case plan.Update:
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Replace:
			// Validation and admission come before the check that the name is free.
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Deploy:
			all = append(all, revisionTrials(want, seen, op)...)
		}
	}
	return all
}

func revisionTrials(want *desire.Desired, seen *observe.Observed, op plan.Deploy) []trial {
	var all []trial
	for _, write := range op.Writes {
		if write.Live == nil {
			all = append(all, trial{object: write.Want.DeepCopy()})
		} else {
			all = append(all, trial{object: drift.Merge(write.Want, write.Live)})
		}
	}
	for _, o := range op.Objects {
		if ref := kube.Ref(o); kube.Is(o, kube.Deployment) && (seen.Ours(ref) == nil || want.Changes(ref)) {
			template := kube.As[appsv1.Deployment](o).Spec.Template
			pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
			pod.Namespace, pod.Name = o.GetNamespace(), o.GetName()+"-trial"
			all = append(all, trial{object: kube.From(pod, kube.Pod), of: o})
		}
	}
	return all
}
