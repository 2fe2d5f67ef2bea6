package act

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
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
	// applied is set for a write by server-side apply.
	applied *plan.Write
}

// DryRun sends the plan's writes as server-side dry runs, and a pod of every workload that changes.
func DryRun(
	ctx context.Context, c *kube.Cluster, want *desire.Desired, seen *observe.Observed, steps []plan.Step,
) ([]addon.Finding, error) {
	for _, step := range steps {
		if begin, begins := step.Op.(plan.Begin); begins {
			if err := begin.CheckSize(); err != nil {
				return []addon.Finding{{
					Code: addon.ChangeRejected, Severity: addon.Error, Object: step.Object, Message: err.Error(),
					Remedy: "change the values so that the chart renders less, or split it into two add-ons",
				}}, nil
			}
		}
	}
	all := trials(want, seen, steps)
	findings := make([][]addon.Finding, len(all))
	defaultAccount := sync.OnceValue(func() bool {
		// An account that cannot be read counts as absent.
		account, _ := kube.Get(ctx, c, kube.Named(kube.ServiceAccount, want.Set.Namespace(), "default"))
		return account != nil
	})
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32)
	for i, t := range all {
		group.Go(func() error {
			if t.of == nil || !seen.Namespace.Missing && runsAsAnAccount(seen, t.object, defaultAccount) {
				findings[i] = t.try(ctx, c, want, seen)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return slices.Concat(findings...), err
}

func (t trial) try(ctx context.Context, c *kube.Cluster, want *desire.Desired, seen *observe.Observed) []addon.Finding {
	namespace := kube.Named(kube.Namespace, "", t.object.GetNamespace()).ObjectRef
	comes := seen.Namespace.Missing && namespace.Name == want.Set.Namespace() || want.Wants(namespace) && seen.Live[namespace] == nil
	if comes && want.Def.BuiltIn() {
		return nil
	}
	sent := t.object.DeepCopy()
	var err error
	switch {
	case comes:
		// Its namespace is not there yet, and any other can tell whether it is valid.
		sent.SetNamespace(kube.HomeNamespace)
		sent.SetResourceVersion("")
		if t.applied != nil {
			_, err = drift.Apply(ctx, c, sent, []string{metav1.DryRunAll})
		} else {
			err = c.Create(ctx, sent, client.DryRunAll)
		}
		if apierrors.IsForbidden(err) || err != nil && existsAt(ctx, c, sent) {
			return nil
		}
	case t.applied != nil:
		err = apply(ctx, c, *t.applied, []string{metav1.DryRunAll})
	case sent.GetResourceVersion() == "":
		err = c.Create(ctx, sent, client.DryRunAll, drift.Owner(sent))
	default:
		err = c.Update(ctx, sent, client.DryRunAll, drift.Owner(sent))
	}
	// Any other failure is no verdict on the change: it may come from a dead webhook that the plan removes.
	othersWebhook := !want.Def.BuiltIn() && kube.WebhookFailed(err) && !slices.ContainsFunc(slices.Collect(maps.Values(seen.Live)),
		func(live *kube.Object) bool { return failedWebhook(live, err) >= 0 })
	if kube.Refused(err) || lacksNamespace(err) || othersWebhook {
		return []addon.Finding{want.Secrets().Finding(t.refusal(kube.WithoutData(t.object, err)))}
	}
	return nil
}

// existsAt reports whether an object may have the name of the stand-in. A dry run under that name would prove nothing.
func existsAt(ctx context.Context, c *kube.Cluster, standIn *kube.Object) bool {
	live, err := kube.Get(ctx, c, kube.Identify(standIn))
	return live != nil || err != nil
}

func lacksNamespace(err error) bool {
	var status apierrors.APIStatus
	return apierrors.IsNotFound(err) && errors.As(err, &status) && status.Status().Details != nil &&
		status.Status().Details.Kind == kube.Namespace.Resource
}

func (t trial) refusal(err error) addon.Finding {
	finding := addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: kube.Ref(t.object),
		Message: "the API server would reject it: " + err.Error(),
		Remedy:  "change the add-on's values, or the quota or the policy that the message names",
	}
	if fixed := t.fixedFields(); len(fixed) > 0 && apierrors.IsInvalid(err) {
		finding.Message, finding.Detail = "Kubernetes does not let a StatefulSet change "+phrase.Some(fixed), err.Error()
		finding.Remedy = "keep that as it is, through the values or a patch; or disable the add-on and enable it again, which keeps the claims"
	}
	if t.of != nil {
		finding.Code, finding.Object, finding.Message = addon.PodRejected, kube.Ref(t.of), "the API server would reject its pods: "+err.Error()
	}
	return finding
}

// fixedFields names the immutable fields of a StatefulSet that the write changes. The API server names only the others.
func (t trial) fixedFields() []string {
	if t.applied == nil || t.applied.Live == nil || !kube.Is(t.object, kube.StatefulSet) {
		return nil
	}
	want, have := kube.As[appsv1.StatefulSet](t.object).Spec, kube.As[appsv1.StatefulSet](t.applied.Live).Spec
	// The live templates have defaults, which the render leaves out.
	sameClaim := func(a, b corev1.PersistentVolumeClaim) bool {
		return equality.Semantic.DeepDerivative(a.ObjectMeta, b.ObjectMeta) && equality.Semantic.DeepDerivative(a.Spec, b.Spec) &&
			equality.Semantic.DeepEqual(a.Spec.Resources, b.Spec.Resources)
	}
	var fields []string
	for field, same := range map[string]bool{
		"spec.selector":             equality.Semantic.DeepEqual(want.Selector, have.Selector),
		"spec.serviceName":          want.ServiceName == have.ServiceName,
		"spec.podManagementPolicy":  cmp.Or(want.PodManagementPolicy, appsv1.OrderedReadyPodManagement) == have.PodManagementPolicy,
		"spec.volumeClaimTemplates": slices.EqualFunc(want.VolumeClaimTemplates, have.VolumeClaimTemplates, sameClaim),
	} {
		if !same {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// runsAsAnAccount gives the pod an account that exists, since admission refuses any other.
func runsAsAnAccount(seen *observe.Observed, pod *kube.Object, defaultExists func() bool) bool {
	spec, _ := pod.Object["spec"].(map[string]any)
	name, _ := spec["serviceAccountName"].(string)
	if seen.Live[kube.Named(kube.ServiceAccount, pod.GetNamespace(), name).ObjectRef] != nil {
		return true
	}
	delete(spec, "serviceAccountName")
	delete(spec, "serviceAccount")
	return defaultExists()
}

func trials(want *desire.Desired, seen *observe.Observed, steps []plan.Step) []trial {
	var all []trial
	for _, step := range steps {
		switch op := step.Op.(type) {
		case plan.Create:
			// Our own CRDs are valid, and checking one costs as much as all the rest. A hook's pod needs the hooks before it.
			ownCRD := kube.Is(op.Object, kube.CRD) && want.Def.BuiltIn()
			if !ownCRD && !kube.Is(op.Object, kube.Pod) {
				all = append(all, trial{object: op.Object.DeepCopy()})
			}
		case plan.Update:
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Replace:
			// Validation and admission come before the check that the name is free.
			all = append(all, trial{object: op.Object.DeepCopy()})
		case plan.Deploy:
			all = append(all, revisionTrials(want, seen, op)...)
		case plan.Apply:
			all = append(all, applyTrials(want, seen, op)...)
		}
	}
	var changedCRDs []*kube.Object
	for _, crd := range want.CRDs {
		if crd.ChangesSpec() {
			changedCRDs = append(changedCRDs, crd.Write)
		}
	}
	// The CRD that would judge such an object is not there yet.
	return slices.DeleteFunc(all, func(t trial) bool { return desire.DefinedBy(changedCRDs, t.object) != nil })
}

func applyTrials(want *desire.Desired, seen *observe.Observed, op plan.Apply) []trial {
	// A pod may need a class that the chart brings, or a label that its namespace is about to get.
	triesPods := len(want.Accepted.NamespaceLabels) == 0 && !slices.ContainsFunc(want.Released, func(o *kube.Object) bool {
		return slices.Contains([]string{"PriorityClass", "RuntimeClass", kube.Namespace.Kind}, o.GetKind()) && seen.Live[kube.Ref(o)] == nil
	})
	var all []trial
	for _, write := range op.Writes {
		if kube.Is(write.Want, kube.Pod) && write.Live == nil {
			continue
		}
		all = append(all, trial{object: write.Want, applied: &write})
		if triesPods && (write.Live == nil || write.Changed) && (kube.Is(write.Want, kube.Deployment) || kube.Is(write.Want, kube.DaemonSet)) {
			all = append(all, podTrial(write.Want))
		}
	}
	return all
}

func podTrial(workload *kube.Object) trial {
	template := kube.As[appsv1.Deployment](workload).Spec.Template
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = workload.GetNamespace(), workload.GetName()+"-trial"
	return trial{object: kube.From(pod, kube.Pod), of: workload}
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
			all = append(all, podTrial(o))
		}
	}
	return all
}
