package drift

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Drift is how a live object of ours differs from the desired one.
type Drift struct {
	// Repaired is the object to write.
	Repaired *kube.Object
	// Preview is Repaired with the API server's defaults, for a diff.
	Preview *kube.Object
	Fields  []string
	// Author is the other field manager, if it is known.
	Author string
	// Autoscaler is the HorizontalPodAutoscaler that has changed the replicas, if one has.
	Autoscaler string
	// Refusal is why the API server would not take the repair. Fields may then differ only in their form.
	Refusal error
}

// Detector asks the API server only about objects that someone else has touched, and remembers its answers.
type Detector struct {
	// harmless holds, for each object, the digest of the last difference that needed no repair.
	harmless sync.Map
}

// Owner is the field manager under which an object is written.
func Owner(o *kube.Object) client.FieldOwner {
	if _, released := helm.Owner(o); released {
		return helm.FieldManager
	}
	return kube.FieldManager
}

// Detect returns nil when the object needs no repair. With verify set, what Helm wrote is not trusted either.
// Where the object changes under the dry run, as a workload does in a rollout, the drift is that of its newer state.
func (d *Detector) Detect(ctx context.Context, c client.Client, desired, live *kube.Object, verify bool) (*Drift, error) {
	const tries = 10
	for try, uid := 1, live.GetUID(); ; try++ {
		found, err := d.detect(ctx, c, desired, live, verify)
		if !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) || try == tries {
			return found, err
		}
		// What was deleted meanwhile is for the next pass.
		live, err = kube.Get(ctx, c, kube.Identify(live))
		if live == nil || live.GetUID() != uid {
			return nil, err
		}
	}
}

func (d *Detector) detect(ctx context.Context, c client.Client, desired, live *kube.Object, verify bool) (*Drift, error) {
	merged := Merge(desired, live)
	want, have := kube.Content(merged), kube.Content(live)
	paths := differences("", want.Object, have.Object, false)
	if len(paths) == 0 && !verify && untouched(live) {
		return nil, nil
	}
	pair := kube.Digest(want, have)
	if known, _ := d.harmless.Load(kube.Ref(live)); known == pair {
		return nil, nil
	}
	// A dry run fills in the defaults and whatever admission adds, so what is left is real.
	preview := merged.DeepCopy()
	err := c.Update(ctx, preview, client.DryRunAll, Owner(desired))
	switch {
	case err == nil:
		paths = differences("", kube.Content(preview).Object, have.Object, true)
	case apierrors.IsForbidden(err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err):
		preview = merged
	default:
		return nil, err
	}
	if len(paths) > 0 {
		return &Drift{Repaired: merged, Preview: preview, Fields: paths, Author: author(live, paths)}, nil
	}
	if err == nil {
		d.harmless.Store(kube.Ref(live), pair)
	}
	return nil, nil
}

// differences lists the paths at which have is not want. Unless exact, fields that only have holds do not count.
func differences(path string, want, have any, exact bool) []string {
	var paths []string
	wantMap, wantIsMap := want.(map[string]any)
	haveMap, haveIsMap := have.(map[string]any)
	wantList, wantIsList := want.([]any)
	haveList, _ := have.([]any)
	switch {
	case wantIsMap && (haveIsMap || have == nil && !exact):
		keys := slices.Collect(maps.Keys(wantMap))
		if exact {
			keys = slices.AppendSeq(keys, maps.Keys(haveMap))
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, differences(strings.TrimPrefix(path+"."+key, "."), wantMap[key], haveMap[key], exact)...)
		}
	case wantIsList && len(wantList) == len(haveList):
		for i := range wantList {
			paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), wantList[i], haveList[i], exact)...)
		}
	case reflect.DeepEqual(want, have):
	case !exact && (want == nil || have == nil && (want == false || want == "") || sameQuantity(path, want, have)):
	default:
		paths = append(paths, path)
	}
	return paths
}

func sameQuantity(path string, a, b any) bool {
	if !strings.Contains(path, ".resources.") {
		return false
	}
	x, errX := resource.ParseQuantity(fmt.Sprint(a))
	y, errY := resource.ParseQuantity(fmt.Sprint(b))
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// Immutable names a field in which live cannot be updated to desired, or returns "".
func Immutable(desired, live *kube.Object) string {
	field := func(o *kube.Object, path string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(path, ".")...)
		return value
	}
	differs := func(path string) bool { return !reflect.DeepEqual(field(desired, path), field(live, path)) }
	switch {
	case (kube.Is(desired, kube.Deployment) || kube.Is(desired, kube.DaemonSet)) && differs("spec.selector"):
		return "spec.selector"
	case (kube.Is(desired, kube.RoleBinding) || kube.Is(desired, kube.ClusterRoleBinding)) &&
		(differs("roleRef.kind") || differs("roleRef.name")):
		return "roleRef"
	case kube.Is(desired, kube.Service) && (field(desired, "spec.clusterIP") == "None") != (field(live, "spec.clusterIP") == "None"):
		return "spec.clusterIP"
	case kube.Is(desired, kube.Secret) && differs("type"):
		return "type"
	case field(live, "immutable") == true && (differs("immutable") || differs("data")):
		return "data"
	}
	return ""
}

// DetectApplied is Detect for an object that is written by server-side apply: only the fields of the render count.
func (d *Detector) DetectApplied(ctx context.Context, c client.Client, desired, live *kube.Object) (*Drift, error) {
	want, have := kube.Content(desired), kube.Content(live)
	paths := differences("", want.Object, have.Object, false)
	if len(paths) == 0 {
		return nil, nil
	}
	pair := kube.Digest(want, have)
	if known, _ := d.harmless.Load(kube.Ref(live)); known == pair {
		return nil, nil
	}
	// Only the API server knows how lists merge, and what admission changes.
	preview, err := Apply(ctx, c, desired, []string{metav1.DryRunAll})
	switch {
	case err == nil && preview.GetResourceVersion() != live.GetResourceVersion():
		// It has changed meanwhile, perhaps only in its status.
		newer, err := kube.Get(ctx, c, kube.Identify(live))
		if newer == nil {
			return nil, err
		}
		have = kube.Content(newer)
		fallthrough
	case err == nil:
		paths = differences("", kube.Content(preview).Object, have.Object, true)
	case kube.Refused(err), apierrors.IsInternalError(err):
		return &Drift{Repaired: desired, Fields: paths, Refusal: kube.WithoutData(desired, err)}, nil
	default:
		return nil, err
	}
	if len(paths) == 0 {
		d.harmless.Store(kube.Ref(live), pair)
		return nil, nil
	}
	return &Drift{Repaired: desired, Preview: preview, Fields: paths, Author: author(live, paths)}, nil
}
