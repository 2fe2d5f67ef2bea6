package observe

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Handover is the move of an aggregated API from the old install to ours, by way of a stand-in, so that no read of it fails.
type Handover struct {
	API     desire.API
	StandIn desire.StandIn
	// Redirected says that the APIService calls the stand-in.
	Redirected bool
}

// readHandover finds out whether a take-over needs a stand-in, or has one that serves.
func (r *reading) readHandover(ctx context.Context) error {
	t := r.TakeOver
	if r.want.Set == nil || t.Undo != nil || r.Record.Proven != nil {
		return nil
	}
	api, served := r.want.Set.API()
	if !served {
		return nil
	}
	route := t.Old[kube.Ref(api.APIService)]
	if route == nil {
		return nil
	}
	// A stand-in cannot do without the other parts of ours, which start only once the old ones have stopped.
	if slices.ContainsFunc(t.Consent.Objects, func(old record.OldObject) bool { return old.StopOrder > 0 }) {
		r.noteInterruption(api, "the old install must stop before ours starts")
		return nil
	}
	oldPods, selectorKeys := t.oldWorkloads()
	standIn, err := r.want.Set.StandIn(api, selectorKeys, r.Now)
	if err != nil {
		return err
	}
	handover := &Handover{API: api, StandIn: standIn, Redirected: slices.Contains(kube.ServicesBehind(route), kube.Ref(standIn.Service))}
	if !handover.Redirected {
		if oldPods == 0 {
			return nil // The API is away already.
		}
		if fits, err := r.fitsBeside(ctx, api, oldPods); !fits {
			return err
		}
	}
	t.Handover = handover
	return r.checkNames(ctx, standIn)
}

// checkNames blocks a take-over whose stand-in would need the name of someone else's object.
func (r *reading) checkNames(ctx context.Context, standIn desire.StandIn) error {
	for _, o := range standIn.Objects() {
		if r.Record.Names(kube.Ref(o)) {
			continue
		}
		live, err := kube.Get(ctx, r.Cluster, kube.Identify(o))
		if err != nil {
			return err
		}
		if live != nil && !desire.Ours(r.Def, live) {
			r.Others.Blockers = append(r.Others.Blockers, addon.Finding{
				Code: addon.NameTaken, Severity: addon.Error, Object: kube.Ref(o),
				Message: "the take-over needs this name for its stand-in", Remedy: "rename or remove that object",
			})
		}
	}
	return nil
}

// oldWorkloads counts the ready pods of the old install, and lists the labels by which it selects them.
func (t *TakeOver) oldWorkloads() (pods int32, selectorKeys []string) {
	for _, old := range t.Consent.Objects {
		if live := t.Old[old.ObjectRef]; live != nil && old.Pods != "" {
			pods += kube.As[appsv1.Deployment](live).Status.AvailableReplicas
		}
		requirements, _ := labels.ParseToRequirements(old.Pods) // It comes from the API server.
		for _, requirement := range requirements {
			selectorKeys = append(selectorKeys, requirement.Key())
		}
	}
	return pods, selectorKeys
}

// fitsBeside is false when every node's port is needed by a pod of the old install, or of ours. It then warns of the gap.
func (r *reading) fitsBeside(ctx context.Context, api desire.API, oldPods int32) (bool, error) {
	ours := kube.As[appsv1.Deployment](api.Deployment).Spec
	if !ours.Template.Spec.HostNetwork {
		return true, nil
	}
	needed := int(max(oldPods, ptr.Deref(ours.Replicas, 1))) + 1
	nodes := &metav1.PartialObjectMetadataList{}
	nodes.SetGroupVersionKind(kube.Node.GroupVersion().WithKind("NodeList"))
	if err := r.Cluster.List(ctx, nodes, client.Limit(needed)); err != nil || len(nodes.Items) >= needed {
		return err == nil, err
	}
	r.noteInterruption(api, "its pods use the host's network, and no node is left for one more")
	return false, nil
}

func (r *reading) noteInterruption(api desire.API, why string) {
	r.Others.Notes = append(r.Others.Notes, addon.Finding{
		Code: addon.APIInterrupted, Severity: addon.Warning, Object: kube.Ref(api.APIService),
		Message: why + ", so this API is away until ours is ready",
	})
}
