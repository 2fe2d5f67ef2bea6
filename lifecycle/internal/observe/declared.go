package observe

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/prove"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// readDefinition reads what a request would write beside the Addon.
func (r *reading) readDefinition(ctx context.Context) (err error) {
	request := r.want.Request
	if request.Definition != nil {
		if r.Definition, err = kube.Get(ctx, r.Cluster, kube.Named(kube.AddonDefinition, "", r.Def.Name)); err != nil {
			return err
		}
	}
	for _, archive := range request.Charts {
		// Reading it finds a damaged one too, which the command can replace.
		stored, err := charts.Load(ctx, r.Cluster, archive.Digest)
		if err != nil {
			return err
		}
		if stored == nil {
			r.Unstored = append(r.Unstored, archive)
		}
	}
	if request.Adoption != nil && request.Adoption.Values != nil {
		r.ValuesSecret, err = kube.Get(ctx, r.Cluster, kube.Identify(request.Adoption.Values))
	}
	return err
}

func (r *reading) readDeclared(ctx context.Context) error {
	if !r.claimRelease() {
		return nil
	}
	if err := r.readRelease(ctx); err != nil {
		return err
	}
	if r.want.Set == nil {
		if err := r.all(ctx, r.readInstances, r.readDependents, r.readHooks); err != nil {
			return err
		}
		return r.readCRDUsers(ctx)
	}
	return r.all(ctx, r.readInstances, r.readSameNames, r.readDrift, r.readFailing, r.readHooks, r.readStuckPods)
}

// claimRelease reports whether the release with our name is ours or absent. Nothing of another's counts as ours.
func (r *reading) claimRelease() bool {
	head, madeFor := helm.Last(r.Revisions), helm.MadeFor(r.Revisions)
	if r.Release.Head.Release.Name == "" {
		r.Revisions = nil // Nothing of ours is installed, or about to be.
		return true
	}
	r.Consent = slices.Clone(r.Record.Consent)
	if adoption := r.want.Request.Adoption; adoption != nil {
		r.Consent = merged(r.Consent, []types.UID{adoption.Head.Metadata.GetUID()})
	}
	adopting := head.Installed() && slices.Contains(r.Consent, head.Metadata.GetUID())
	if !head.Installed() || madeFor == r.Def.Name || adopting {
		r.ownsRelease = adopting || r.Record.Proven != nil
		return true
	}
	if r.want.Set != nil {
		r.Others = adopt.ForeignRelease(r.Def, head.Release, madeFor)
	}
	r.Revisions, r.Release, r.Live = nil, Release{}, desire.Objects{}
	return false
}

// readSameNames classifies the objects that have the names of the chart's, and are not ours.
func (r *reading) readSameNames(ctx context.Context) error {
	var sameNames []*kube.Object
	for _, want := range r.want.Released {
		if live := r.Live[kube.Ref(want)]; live != nil && r.Ours(kube.Ref(want)) == nil {
			sameNames = append(sameNames, live)
		}
	}
	for _, crd := range r.want.CRDs {
		if crd.Live != nil && crd.Holder == "" && crd.Live.GetLabels()[addon.AddonLabel] != r.Def.Name {
			sameNames = append(sameNames, crd.Live)
		}
	}
	if len(sameNames) == 0 {
		return nil
	}
	// Without a revision of ours, a release of our name may be someone else's that is stored elsewhere.
	claims, err := adopt.ReadClaims(ctx, r.Cluster, r.Def, helm.Last(r.Revisions).Release, sameNames)
	for _, claim := range claims {
		if claim.NeedsConsent() && (r.want.Request.TakeOver || r.ownsRelease && claim.Release == r.Release.Head.Release) {
			r.Consent = merged(r.Consent, []types.UID{claim.Object.GetUID()})
		}
	}
	r.Others = adopt.ClassifyClaims(r.Def, claims, r.Consent)
	return err
}

// readHooks reads the hooks' objects while an operation is due or under way.
func (r *reading) readHooks(ctx context.Context) error {
	set := cmp.Or(r.want.Set, r.want.Installed)
	r.Hooks, r.HookLogs = desire.Objects{}, map[addon.ObjectRef]string{}
	if set == nil || r.Release.Current {
		return nil
	}
	progress := *cmp.Or(r.Record.Progress, &record.Progress{})
	var reads []read
	if slices.ContainsFunc(set.Hooks, func(hook chart.Hook) bool { return desire.Runs(hook.Object) }) {
		reads = append(reads, r.readDeadWebhooks)
	}
	for _, hook := range set.Hooks {
		reads = append(reads, func(ctx context.Context) error {
			live, err := kube.Get(ctx, r.Cluster, kube.Identify(desire.HookObject(hook, progress)))
			if live == nil {
				return err
			}
			log := ""
			if desire.OfThisRun(live, progress) && desire.StateOfHook(live) == desire.HookFailed && progress.Failure == nil {
				log = prove.LogTail(ctx, r.Cluster, live)
			}
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.Hooks[kube.Ref(live)], r.HookLogs[kube.Ref(live)] = live, log
			return nil
		})
	}
	return r.all(ctx, reads...)
}

func (r *reading) readDeadWebhooks(ctx context.Context) error {
	for _, id := range r.Record.Objects {
		live := r.Ours(id.ObjectRef)
		if live == nil || !kube.Routes(live) {
			continue
		}
		relaxed := live.DeepCopy()
		for _, webhook := range kube.Maps(relaxed.Object, "webhooks") {
			service := kube.ServiceAt(webhook, "clientConfig")
			if webhook["failurePolicy"] != "Fail" || len(service) == 0 || !judgesPods(webhook) {
				continue
			}
			served, err := kube.HasEndpoint(ctx, r.Cluster, service[0])
			if err != nil {
				return err
			}
			if !served {
				webhook["failurePolicy"] = "Ignore"
			}
		}
		if !reflect.DeepEqual(relaxed, live) {
			r.Relaxed = append(r.Relaxed, relaxed)
		}
	}
	return nil
}

func judgesPods(webhook map[string]any) bool {
	return slices.ContainsFunc(kube.Maps(webhook, "rules"), func(rule map[string]any) bool {
		has := func(field string, wanted ...string) bool {
			listed, _, _ := unstructured.NestedStringSlice(rule, field)
			return slices.ContainsFunc(listed, func(item string) bool { return item == "*" || slices.Contains(wanted, item) })
		}
		return has("apiGroups", "") && has("resources", "pods", "*/*") && has("operations", "CREATE")
	})
}

func (r *reading) readStuckPods(ctx context.Context) error {
	for _, want := range r.want.Released {
		live := r.Ours(kube.Ref(want))
		if live == nil || !kube.Is(live, kube.StatefulSet) {
			continue
		}
		set := kube.As[appsv1.StatefulSet](live)
		rolls := set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateStatefulSetStrategyType && set.Status.ObservedGeneration == set.Generation
		if !rolls || set.Status.ReadyReplicas == set.Status.Replicas {
			continue
		}
		var pods corev1.PodList
		if err := r.Cluster.List(ctx, &pods, client.InNamespace(set.Namespace), client.HasLabels{appsv1.StatefulSetRevisionLabel}); err != nil {
			return err
		}
		for _, pod := range pods.Items {
			revision := pod.Labels[appsv1.StatefulSetRevisionLabel]
			replaced := revision != set.Status.CurrentRevision && revision != set.Status.UpdateRevision
			ready := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
			})
			if metav1.IsControlledBy(&pod, set) && replaced && !ready && pod.DeletionTimestamp == nil {
				r.StuckPods = append(r.StuckPods, kube.From(&pod, kube.Pod))
			}
		}
	}
	return nil
}

func (r *reading) rulesFor(live *kube.Object) drift.Rules {
	rules := drift.Rules{Ignore: r.want.Accepted.Ignore, KeepData: slices.Contains(r.Record.KeptSecrets, live.GetUID())}
	if r.want.Target.Frozen.TakenFrom > 0 && r.Release.Current {
		rules.FoundTemplate = r.Record.FoundTemplates[live.GetUID()]
	}
	before := cmp.Or(r.want.Before, r.want.Installed)
	goesBack := r.Record.Proven.Same(r.want.Target) || r.want.Request.Revision != nil ||
		r.Record.Progress != nil && r.Record.Progress.Operation == record.Rollback
	// A claim that has grown cannot shrink again.
	if r.Release.Current || before == nil || goesBack && kube.Is(live, kube.Claim) {
		return rules
	}
	rules.Before = before.Find(kube.Ref(live))
	unchanged := func(text string) bool { return slices.Contains(before.Sensitive, text) }
	rules.Chosen = slices.DeleteFunc(slices.Clone(r.want.Set.Sensitive), unchanged)
	return rules
}

// yield finds the fields in which each live object is left as it is.
func (r *reading) yield(ctx context.Context) error {
	r.Yielded = desire.Objects{}
	autoscalers := map[string]*autoscalingv2.HorizontalPodAutoscalerList{}
	for _, want := range r.want.Released {
		ref := kube.Ref(want)
		live := r.Ours(ref)
		if live == nil {
			continue
		}
		rules := r.rulesFor(live)
		if !r.Def.BuiltIn() && drift.ReplicasDiffer(want, live) {
			if autoscalers[ref.Namespace] == nil {
				autoscalers[ref.Namespace] = &autoscalingv2.HorizontalPodAutoscalerList{}
				if err := r.Cluster.List(ctx, autoscalers[ref.Namespace], client.InNamespace(ref.Namespace)); err != nil {
					return err
				}
			}
			rules.Autoscaled = slices.ContainsFunc(autoscalers[ref.Namespace].Items, func(hpa autoscalingv2.HorizontalPodAutoscaler) bool {
				return hpa.Spec.ScaleTargetRef.Kind == ref.Kind && hpa.Spec.ScaleTargetRef.Name == ref.Name
			})
		}
		if yielded := drift.Yield(want, live, rules); yielded != want {
			r.Yielded[ref] = yielded
		}
	}
	return nil
}
