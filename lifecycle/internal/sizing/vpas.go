// Package sizing makes the changes of right-sizing: it creates VPAs, lets them act, and takes that back.
//
// Observe, Apply and Undo are the three commands. What they must remember is in a record on each VPA. The decisions are pure:
// plan.go chooses the workloads, soak.go judges their pods, and restore.go picks the next pod to give its requests back.
package sizing

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"
	"k8s.io/client-go/util/retry"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Label with the value Observed marks our VPAs, and the namespaces in which the manager makes them.
const (
	Label    = "addonctl.dev/rightsize"
	Observed = "observe"
)

// The update modes.
const (
	modeOff      = "Off"
	modeInitial  = "Initial"
	modeRecreate = "Recreate"
	modeInPlace  = "InPlaceOrRecreate"
)

// parallelWrites keeps a large cluster's wait short, within one client's share of the API server.
const parallelWrites = 16

// VPAKind is where VPAs are served.
var VPAKind = kube.Kind{
	GroupVersionKind: schema.GroupVersionKind{Group: snapshot.KindVPA.Group(), Version: "v1", Kind: snapshot.KindVPA.Name()},
	Resource:         "verticalpodautoscalers", Namespaced: true,
}

func isOurs(labels map[string]string) bool { return labels[Label] == Observed }

// vpa is a whole VerticalPodAutoscaler, so that a write keeps the fields that we do not know.
type vpa struct{ *unstructured.Unstructured }

func (v vpa) key() snapshot.Key {
	return snapshot.Key{Kind: snapshot.KindVPA, Namespace: v.GetNamespace(), Name: v.GetName()}
}

func (v vpa) clone() vpa { return vpa{v.DeepCopy()} }

// get returns a field of the spec, or nil.
func (v vpa) get(path ...string) any {
	value, _, _ := unstructured.NestedFieldCopy(v.Object, append([]string{"spec"}, path...)...)
	return value
}

// set writes a field of the spec, or with nil removes it.
func (v vpa) set(value any, path ...string) {
	path = append([]string{"spec"}, path...)
	if value == nil {
		unstructured.RemoveNestedField(v.Object, path...)
		return
	}
	_ = unstructured.SetNestedField(v.Object, value, path...) // The CRD's schema makes each parent an object.
}

func (v vpa) mode() string {
	mode, _ := v.get("updatePolicy", "updateMode").(string)
	return mode
}

func (v vpa) setMode(mode string) { v.set(mode, "updatePolicy", "updateMode") }

// policy is the resourcePolicy, or nil.
func (v vpa) policy() any { return v.get("resourcePolicy") }

func (v vpa) setPolicy(policy any) { v.set(policy, "resourcePolicy") }

// trimmed is the VPA as doctor reads it.
func (v vpa) trimmed() (*snapshot.VPA, error) {
	data, err := v.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var s snapshot.Snapshot
	err = s.AddAs(snapshot.KindVPA, data)
	return s.VPAs[v.key()], err
}

// keeper names what would put its own version of the VPA back, or is empty.
func (v vpa) keeper() string {
	if tracker, tracked := adopt.TrackerOf(v); tracked {
		return tracker.Name
	}
	if release := v.GetAnnotations()[helm.ReleaseNameAnnotation]; release != "" {
		return "Helm release " + release
	}
	if owner := metav1.GetControllerOfNoCopy(v); owner != nil {
		return owner.Kind + " " + owner.Name
	}
	return ""
}

// vpas reads and writes the VPAs of a cluster.
type vpas struct {
	dynamic.NamespaceableResourceInterface
}

func vpasOf(c *kube.Cluster) (vpas, error) {
	client, err := dynamic.NewForConfigAndClient(c.Config, c.HTTP)
	if err != nil {
		return vpas{}, err
	}
	return vpas{client.Resource(VPAKind.GroupVersion().WithResource(VPAKind.Resource))}, nil
}

func (c vpas) all(ctx context.Context, namespace string) (map[snapshot.Key]vpa, error) {
	all := map[snapshot.Key]vpa{}
	pages := pager.New(func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
		return c.Namespace(namespace).List(ctx, o)
	})
	err := pages.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(o runtime.Object) error {
		v := vpa{o.(*unstructured.Unstructured)}
		all[v.key()] = v
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the VPAs: %w", err)
	}
	return all, nil
}

func (c vpas) read(ctx context.Context, key snapshot.Key) (vpa, error) {
	o, err := c.Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
	return vpa{o}, err
}

// edit changes the newest copy of a VPA. It tries again when the recommender has written the status in between.
func (c vpas) edit(ctx context.Context, key snapshot.Key, change func(vpa) error) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		v, err := c.read(ctx, key)
		if err != nil {
			return err
		}
		if err := change(v); err != nil {
			return err
		}
		_, err = c.Namespace(key.Namespace).Update(ctx, v.Unstructured, metav1.UpdateOptions{FieldManager: kube.FieldManager})
		return err
	})
}

// ErrNoVPA means that the cluster does not serve VerticalPodAutoscalers.
var ErrNoVPA = errors.New("the cluster has no VPA; install it with: addonctl enable vpa")

// requireVPAs fails unless a snapshot holds all VPAs of its scope. Without that, a workload could get a second one.
func requireVPAs(s *snapshot.Snapshot) error {
	_, served := s.Groups[snapshot.KindVPA.Group()]
	switch {
	case s.Groups != nil && !served:
		return ErrNoVPA
	case !s.Knows(snapshot.KindVPA, s.Namespace):
		return &report.FindingError{Finding: addon.Finding{
			Code: addon.PermissionDenied, Severity: addon.Error,
			Message: s.Why(snapshot.KindVPA), Remedy: "have list on " + snapshot.VPACRDs[0] + " granted",
		}}
	}
	return nil
}
