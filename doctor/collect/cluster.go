package collect

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Cluster reads all that doctor needs for the VPAs, HPAs and ScaledObjects of a namespace, or of all if that is empty.
// It sends one paged list for each kind, and nothing for each object.
func Cluster(ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string) (*snapshot.Snapshot, error) {
	return newReader(core, now).cluster(ctx, namespace, autoscaled)
}

// Workloads reads what Cluster reads, also for the workloads that nothing scales, and the checkpoints of the VPAs.
func Workloads(ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string) (*snapshot.Snapshot, error) {
	return newReader(core, now).cluster(ctx, namespace, everyWorkload)
}

// scope says which workloads a snapshot is for.
type scope int

const (
	autoscaled scope = iota
	everyWorkload
)

func (r *reader) cluster(ctx context.Context, namespace string, scope scope) (*snapshot.Snapshot, error) {
	r.s.Namespace = namespace
	served, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.autoscalers(ctx, namespace); err != nil {
		return nil, err
	}
	if r.s.HasAutoscalers() || scope == everyWorkload {
		if err := r.read(ctx, r.workloadQueries(namespace, scope)...); err != nil {
			return nil, err
		}
		if err := r.customOwners(ctx, served, scope); err != nil {
			return nil, err
		}
	}
	if err := r.install(ctx, namespace, snapshot.VPACRDs); err != nil {
		return nil, err
	}
	// A release can be stuck before it has made any Deployment.
	if err := r.read(ctx, append(r.leaseRightsQueries(), releases(namespace), releases(metav1.NamespaceSystem))...); err != nil {
		return nil, err
	}
	return r.s, nil
}

func (r *reader) autoscalers(ctx context.Context, namespace string) error {
	// Without this, a user who may not read ScaledObjects would hear so on a cluster that has no KEDA.
	if _, served := r.s.Groups[snapshot.KindScaledObject.Group()]; !served && r.s.Groups != nil {
		r.s.Cover(snapshot.Key{Kind: snapshot.KindScaledObject})
	}
	// VPA and KEDA may run in any namespace, so all Deployments are read, even for one namespace.
	queries := list(namespace, snapshot.KindVPA, snapshot.KindHPA, snapshot.KindScaledObject)
	return r.read(ctx, append(queries, builtIn(snapshot.KindDeployment).in(""))...)
}

// workloadQueries are the reads of the pods, their built-in owners, and whatever limits them.
func (r *reader) workloadQueries(namespace string, scope scope) []query {
	queries := list(namespace, snapshot.KindPod, snapshot.KindNode,
		snapshot.KindDeployment, snapshot.KindReplicaSet, snapshot.KindStatefulSet, snapshot.KindDaemonSet,
		snapshot.KindReplicationController, snapshot.KindJob, snapshot.KindCronJob,
		snapshot.KindRole, snapshot.KindRoleBinding, snapshot.KindClusterRole, snapshot.KindClusterRoleBinding)
	if r.s.Groups["metrics.k8s.io"] {
		queries = append(queries, nodeMetrics.in(""))
	} else {
		r.s.MarkUnread(snapshot.KindNodeMetrics, "the metrics API does not answer")
	}
	if scope == everyWorkload {
		queries = append(queries, builtIn(snapshot.KindCheckpoint).in(namespace))
	}
	if len(r.s.VPAs) > 0 || scope == everyWorkload {
		queries = append(queries, list(namespace, snapshot.KindBudget, snapshot.KindLimitRange, snapshot.KindQuota)...)
		queries = append(queries, get(snapshot.KindNamespace, "", namespace))
	}
	return queries
}

// customOwners reads the custom kinds that are targets or owners, and then those that own them.
func (r *reader) customOwners(ctx context.Context, served map[snapshot.Kind]resource, scope scope) error {
	for done := map[snapshot.Kind]bool{}; ; {
		var definitions, lists []query
		for kind := range r.referredKinds(scope) {
			if api, found := served[kind]; found && !done[kind] {
				done[kind] = true
				definitions = append(definitions, get(snapshot.KindCRD, "", api.plural+"."+kind.Group()))
				if api.namespaced {
					lists = append(lists, api.in(r.s.Namespace))
				}
			}
		}
		if len(definitions) == 0 {
			return nil
		}
		// The CRD comes first, since it says which fields of an object to keep.
		if err := r.read(ctx, definitions...); err != nil {
			return err
		}
		if err := r.read(ctx, lists...); err != nil {
			return err
		}
	}
}

// referredKinds are those of the targets and owners in the namespaces that have workloads in scope.
func (r *reader) referredKinds(scope scope) map[snapshot.Kind]bool {
	// A Rollout can stand in for a Deployment that is a target, even before it owns anything.
	kinds, scaled := map[snapshot.Kind]bool{snapshot.KindRollout: true}, map[string]bool{}
	note := func(namespace string, reference *snapshot.Reference) {
		if reference != nil && (scaled[namespace] || scope == everyWorkload) {
			kinds[reference.Key(namespace).Kind] = true
		}
	}
	for _, vpa := range r.s.VPAs {
		scaled[vpa.Namespace] = true
		note(vpa.Namespace, vpa.Target)
	}
	for _, hpa := range r.s.HPAs {
		scaled[hpa.Namespace] = true
		note(hpa.Namespace, &hpa.Target)
	}
	for _, object := range r.s.ScaledObjects {
		scaled[object.Namespace] = true
		note(object.Namespace, &object.Target)
	}
	for _, pod := range r.s.Pods {
		note(pod.Namespace, pod.Owner)
	}
	for _, workload := range r.s.Workloads {
		note(workload.Namespace, workload.Owner)
	}
	for _, custom := range r.s.Customs {
		note(custom.Namespace, custom.Owner)
	}
	return kinds
}
