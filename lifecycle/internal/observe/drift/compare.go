package drift

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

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
	case kube.Is(desired, kube.Deployment) && differs("spec.selector"):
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
