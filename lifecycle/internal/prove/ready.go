package prove

import (
	"cmp"

	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// unready judges every kind by kstatus, except Deployments: their pods are read too, to say why.
func unready(set *desire.Set, live desire.Objects) []Fault {
	var faults []Fault
	for _, want := range set.Released {
		o := live.Ours(set.Def, kube.Ref(want))
		if o == nil || kube.Is(o, kube.Deployment) {
			continue
		}
		result, err := status.Compute(o)
		if err != nil || result.Status != status.InProgressStatus && result.Status != status.FailedStatus {
			continue
		}
		fault := Fault{Kind: Short, Component: cmp.Or(desire.Component(want), o.GetName()), Since: o.GetCreationTimestamp().Time}
		fault.Finding = addon.Finding{
			Code: addon.RolloutIncomplete, Severity: addon.Error, Object: kube.Ref(o), Message: "it is not ready: " + result.Message,
			Remedy: "wait, or look closer with kubectl describe",
		}
		if result.Status == status.FailedStatus {
			fault.Kind = Diagnosed
		}
		faults = append(faults, fault)
	}
	return faults
}
