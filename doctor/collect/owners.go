package collect

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Owners reads the VPAs, the pods and the pods' owners of a namespace, or of all if that is empty.
// That is enough to find the target that works for each workload, and much less than Workloads reads.
func Owners(ctx context.Context, core corev1client.CoreV1Interface, now time.Time, namespace string) (*snapshot.Snapshot, error) {
	r := newReader(core, now)
	r.s.Namespace = namespace
	served, err := r.discover(ctx)
	if err != nil {
		return nil, err
	}
	err = r.read(ctx, list(namespace, snapshot.KindVPA, snapshot.KindPod,
		snapshot.KindDeployment, snapshot.KindReplicaSet, snapshot.KindStatefulSet, snapshot.KindDaemonSet,
		snapshot.KindReplicationController, snapshot.KindJob, snapshot.KindCronJob)...)
	if err != nil {
		return nil, err
	}
	if err := r.customOwners(ctx, served, everyWorkload); err != nil {
		return nil, err
	}
	owners := r.customControllers(served)
	if len(owners) == 0 {
		return r.s, nil
	}
	if err := r.scales(ctx, served, owners); err != nil {
		return nil, err
	}
	// VPA asks for the scale of each custom owner, so its components and their rights matter too.
	rights := list(namespace, snapshot.KindRole, snapshot.KindRoleBinding, snapshot.KindClusterRole, snapshot.KindClusterRoleBinding)
	return r.s, r.read(ctx, append(rights, builtIn(snapshot.KindDeployment).in(""))...)
}

// customControllers are the custom objects that control a pod or a built-in workload.
func (r *reader) customControllers(served map[snapshot.Kind]resource) map[snapshot.Key]bool {
	owners := map[snapshot.Key]bool{}
	note := func(m *snapshot.Meta) {
		if m.Owner == nil {
			return
		}
		if key := m.Owner.Key(m.Namespace); served[key.Kind].namespaced {
			owners[key] = true
		}
	}
	for _, pod := range r.s.Pods {
		note(&pod.Meta)
	}
	for _, workload := range r.s.Workloads {
		note(&workload.Meta)
	}
	return owners
}

// scales reads the owners that the caller may not list through their scale, as VPA does. The manager has only that right.
func (r *reader) scales(ctx context.Context, served map[snapshot.Kind]resource, owners map[snapshot.Key]bool) error {
	for key := range owners {
		if !r.s.APIs[key.Kind].Scalable || r.s.KnowsObject(key) {
			continue
		}
		q := query{resource: served[key.Kind], namespace: key.Namespace, name: key.Name + "/scale"}
		data, err := r.page(ctx, q, "")
		if apierrors.IsNotFound(err) {
			r.s.Cover(key)
		}
		if err != nil {
			// The owner stays unknown, for the reason that its list gave.
			continue
		}
		var scale autoscalingv1.Scale
		if err := json.Unmarshal(data, &scale); err != nil {
			return fmt.Errorf("read the scale of %s: %w", key, err)
		}
		if r.s.Customs == nil {
			r.s.Customs = snapshot.Table[*snapshot.Custom]{}
		}
		r.s.Customs[key] = &snapshot.Custom{
			Meta:      snapshot.Meta{Key: key, UID: scale.UID},
			HasStatus: true, Resolved: true, Replicas: new(int64(scale.Spec.Replicas)), Selector: scale.Status.Selector,
		}
	}
	return ctx.Err()
}
