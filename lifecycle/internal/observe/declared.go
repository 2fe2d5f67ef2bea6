package observe

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// readDefinition reads the AddonDefinition, the charts and the Secret of values that the request would write.
func (r *reading) readDefinition(ctx context.Context) (err error) {
	request := r.want.Request
	if request.Definition != nil {
		r.Definition, err = kube.Get(ctx, r.Cluster, kube.Named(kube.AddonDefinition, "", r.Def.Name))
		if err != nil {
			return err
		}
	}
	for _, archive := range request.Charts {
		// Loading the whole chart also shows whether it is damaged. The command then stores it again.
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
	adoption := r.want.Request.Adoption
	if adoption.Moves() {
		r.Revisions, r.Release.Head = adoption.Heads, adoption.Head
	}
	if !r.claimRelease() {
		return nil
	}
	if err := r.readRelease(ctx); err != nil {
		return err
	}
	if adoption.Moves() {
		// The plan moves the records first, and its later steps find them in their new place.
		r.Revisions = adoption.AfterMove()
		r.Release.Head = helm.Last(r.Revisions)
	}
	if r.want.Set == nil {
		if err := r.all(ctx, r.readInstances, r.readDependents, r.readHooks); err != nil {
			return err
		}
		return r.readCRDUsers(ctx)
	}
	if err := r.all(ctx, r.readInstances, r.readSameNames, r.readDrift, r.readFailing, r.readHooks, r.readStuckPods); err != nil {
		return err
	}
	return r.all(ctx, r.readAdoption)
}

// claimRelease reports whether the release with our name is ours or absent.
// If it is someone else's, its revisions and objects are dropped from what was read.
func (r *reading) claimRelease() bool {
	head, madeFor := helm.Last(r.Revisions), helm.MadeFor(r.Revisions)
	if r.Release.Head.Release.Name == "" {
		r.Revisions = nil // Nothing of ours is installed, or about to be.
		return true
	}
	r.Consent = slices.Clone(r.Record.Consent)
	if adoption := r.want.Request.Adoption; adoption != nil {
		r.Consent = merged(r.Consent, []types.UID{adoption.Head.UID()})
	}
	adopting := head.Installed() && slices.Contains(r.Consent, head.UID())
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
	storedElsewhere := func(claim adopt.Claim) bool { return claim.Holder != "" && claim.Release == r.Release.Head.Release }
	if !r.want.Request.TakeOver && slices.ContainsFunc(claims, storedElsewhere) {
		r.Others = adopt.ForeignRelease(r.Def, r.Release.Head.Release, "")
	}
	return err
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
