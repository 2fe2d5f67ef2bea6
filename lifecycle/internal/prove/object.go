package prove

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// stalledPatience lets a controller see a new spec, and withdraw what it said of the old one.
const stalledPatience = 30 * time.Second

// notCurrent judges an object by kstatus. One whose status has a shape that kstatus cannot read counts as current.
func notCurrent(o *kube.Object) *Fault {
	result, err := status.Compute(o)
	suspended, _, _ := unstructured.NestedBool(o.Object, "spec", "suspend")
	if err != nil || result.Status == status.CurrentStatus || kube.Is(o, kube.Job) && suspended {
		return nil
	}
	fault := newFault(kube.Ref(o), kube.Ref(o).String())
	fault.Message = strings.TrimSuffix("it is not ready: "+phrase.Message(result.Message), ": ")
	fault.Remedy = "wait, or look closer: " + describe(o)
	switch {
	case result.Status != status.FailedStatus:
	case kube.Is(o, kube.Job):
		fault.setCause(addon.RolloutIncomplete, 0, "it has failed: "+cmp.Or(jobFailure(o), result.Message),
			fmt.Sprintf("see why: kubectl logs -n %s job/%s", o.GetNamespace(), o.GetName()))
	default:
		fault.setCause(addon.RolloutIncomplete, stalledPatience, fault.Message, "see why: "+describe(o))
	}
	return fault
}

// unavailable judges an APIService, of which kstatus knows nothing.
func unavailable(o *kube.Object) *Fault {
	available, why := condition(o, "Available")
	if available {
		return nil
	}
	fault := newFault(kube.Ref(o), kube.Ref(o).String())
	fault.Code = addon.APIServiceUnavailable
	fault.Message = "it is not available: " + cmp.Or(why, "the API server has not checked it yet")
	fault.Remedy = "check the pods behind it, and that the API server reaches them (firewall, NetworkPolicy): " + describe(o)
	return fault
}

// jobFailure says why a Job has failed, or is empty.
func jobFailure(job *kube.Object) string {
	if failed, why := condition(job, "Failed"); failed {
		return why
	}
	return ""
}

func condition(o *kube.Object, name string) (holds bool, why string) {
	for _, c := range kube.Maps(o.Object, "status", "conditions") {
		if c["type"] == name {
			message, _ := c["message"].(string)
			reason, _ := c["reason"].(string)
			return c["status"] == "True", phrase.Message(cmp.Or(message, reason))
		}
	}
	return false, ""
}

// removesItself reports whether the object is a Job that asks to be deleted when it is done.
func removesItself(o *kube.Object) bool {
	ttl, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "ttlSecondsAfterFinished")
	return ttl != nil && kube.Is(o, kube.Job)
}

func describe(o *kube.Object) string {
	command := "kubectl describe " + shell.Quote(strings.ToLower(o.GroupVersionKind().GroupKind().String())) + " " + shell.Quote(o.GetName())
	if o.GetNamespace() == "" {
		return command
	}
	return command + " -n " + o.GetNamespace()
}
