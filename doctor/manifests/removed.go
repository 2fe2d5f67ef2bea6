package manifests

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/upgrade"
)

// retiredVPA are the versions that no supported release of VPA serves.
var retiredVPA = []string{"autoscaling.k8s.io/v1beta1", "autoscaling.k8s.io/v1beta2"}

func everRemoved(apiVersion, kind string) bool {
	const farFuture = 999
	_, removed := upgrade.Removed(apiVersion, kind, version.MajorMinor(1, farFuture))
	return removed
}

// checkAPI leaves alone an object that a cluster has served.
func (o *object) checkAPI(kubernetes *version.Version) {
	apiVersion, kind := o.header.APIVersion, o.header.Kind
	if fromCluster(o.header) {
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
