package collect

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Cluster reads all that doctor needs for the VPAs and HPAs of a namespace, or of all if that is empty.
// It sends one paged list for each kind, and nothing for each object.
func Cluster(ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string) (*snapshot.Snapshot, error) {
	r := newReader(core, now)
	r.s.Namespace = namespace
	served, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	// VPA may run in any namespace, so all Deployments are read, even for one namespace.
	first := append(list(namespace, snapshot.KindVPA, snapshot.KindHPA), builtIn(snapshot.KindDeployment).in(""))
	if err := r.read(ctx, first...); err != nil {
		return nil, err
	}
	if r.s.HasAutoscalers() {
		if err := r.read(ctx, r.workloadQueries(namespace)...); err != nil {
			return nil, err
		}
		if err := r.customOwners(ctx, served); err != nil {
			return nil, err
		}
	}
	if err := r.install(ctx, namespace, snapshot.VPACRDs); err != nil {
		return nil, err
	}
	// A release can be stuck before it has made any Deployment.
	if err := r.read(ctx, releases(namespace), releases(metav1.NamespaceSystem)); err != nil {
		return nil, err
	}
	return r.s, nil
}

// workloadQueries are the reads of the pods, their built-in owners, and whatever limits them.
func (r *reader) workloadQueries(namespace string) []query {
	queries := list(namespace, snapshot.KindPod, snapshot.KindNode,
		snapshot.KindDeployment, snapshot.KindReplicaSet, snapshot.KindStatefulSet, snapshot.KindDaemonSet,
		snapshot.KindReplicationController, snapshot.KindJob, snapshot.KindCronJob,
		snapshot.KindRole, snapshot.KindRoleBinding, snapshot.KindClusterRole, snapshot.KindClusterRoleBinding)
	if r.s.Groups["metrics.k8s.io"] {
		queries = append(queries, nodeMetrics.in(""))
	} else {
		r.s.MarkUnread(snapshot.KindNodeMetrics, "the metrics API does not answer")
	}
	if len(r.s.VPAs) > 0 {
		queries = append(queries, list(namespace, snapshot.KindBudget, snapshot.KindLimitRange, snapshot.KindQuota)...)
		queries = append(queries, get(snapshot.KindNamespace, "", namespace))
	}
	return queries
}

// customOwners reads the custom kinds that are targets or owners, and then those that own them.
func (r *reader) customOwners(ctx context.Context, served map[snapshot.Kind]resource) error {
	for done := map[snapshot.Kind]bool{}; ; {
		var definitions, lists []query
		for kind := range r.referredKinds() {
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

// referredKinds are those of the targets and owners in the namespaces that have a VPA or an HPA.
func (r *reader) referredKinds() map[snapshot.Kind]bool {
	kinds, scaled := map[snapshot.Kind]bool{}, map[string]bool{}
	note := func(namespace string, reference *snapshot.Reference) {
		if reference != nil && scaled[namespace] {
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
