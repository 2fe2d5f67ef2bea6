package manifests

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/upgrade"
)

// retiredVPA are the versions that no supported release of VPA serves.
var retiredVPA = []string{"autoscaling.k8s.io/v1beta1", "autoscaling.k8s.io/v1beta2"}

func everRemoved(apiVersion, kind string) bool {
	const farFuture = 999
	_, removed := upgrade.Removed(apiVersion, kind, version.MajorMinor(1, farFuture))
	return removed
}

// servedAPIs are those of each kind of autoscaler, the best first.
var servedAPIs = map[string][]string{
	snapshot.KindVPA.Name():          {"autoscaling.k8s.io/v1"},
	snapshot.KindHPA.Name():          {"autoscaling/v2", "autoscaling/v1"},
	snapshot.KindScaledObject.Name(): {"keda.sh/v1alpha1"},
}

// meantAPI returns the right apiVersion for an autoscaler in one that never had its kind, or "". Another's group may have a namesake.
func meantAPI(h folder.Header) string {
	served, kind := servedAPIs[h.Kind], snapshot.KindOf(h.APIVersion, h.Kind)
	if served == nil || slices.Contains(served, h.APIVersion) || kind.Custom() && kind != snapshot.KindScaledObject {
		return ""
	}
	wasServed := everRemoved(h.APIVersion, h.Kind) || kind == snapshot.KindVPA && slices.Contains(retiredVPA, h.APIVersion)
	if wasServed || fromCluster(h) || snapshot.Placeholder.MatchString(h.APIVersion) {
		return ""
	}
	return served[0]
}

// checkAPI leaves alone an object that a cluster has served.
func (o *object) checkAPI(kubernetes *version.Version) {
	apiVersion, kind := o.header.APIVersion, o.header.Kind
	if fromCluster(o.header) {
		return
	}
	if meant := meantAPI(o.header); meant != "" {
		o.fault(addon.APIRemoved, addon.Error, 0, fmt.Sprintf("%s has no kind %s, so the API server refuses this manifest.", apiVersion, kind),
			"Write apiVersion: "+meant+".")
		return
	}
	if slices.Contains(retiredVPA, apiVersion) {
		o.fault(addon.APIRemoved, addon.Error, 0, "VPA 1.3 and later do not serve "+apiVersion+", so the API server refuses this manifest.",
			"Write apiVersion: autoscaling.k8s.io/v1, and name the workload in spec.targetRef.")
	}
	replacement, removed := upgrade.Removed(apiVersion, kind, kubernetes)
	if !removed {
		return
	}
	since := kubernetes.Minor()
	for ; since > 0; since-- {
		if _, gone := upgrade.Removed(apiVersion, kind, version.MajorMinor(1, since-1)); !gone {
			break
		}
	}
	remedy := "Write apiVersion: " + replacement + ", and check its fields:\nkubectl explain " + kind + " --api-version=" + replacement
	switch {
	case replacement == "":
		remedy = "Remove the manifest: no other API has this kind."
	case apiVersion == "autoscaling/v2beta2":
		remedy = "Write apiVersion: autoscaling/v2. It has the same fields."
	case apiVersion == "autoscaling/v2beta1":
		remedy = "Write apiVersion: autoscaling/v2, and give each metric a target, such as target: {type: Utilization, averageUtilization: 70}."
	}
	o.fault(addon.APIRemoved, addon.Error, 0,
		fmt.Sprintf("Kubernetes 1.%d removed the %s of %s, so the API server refuses this manifest.", since, kind, apiVersion), remedy)
}
