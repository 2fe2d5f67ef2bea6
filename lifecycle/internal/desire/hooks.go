package desire

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// runAnnotation is on a hook's object, with the try and the stage that created it.
const runAnnotation = "addonctl.dev/hook-run"

func runOf(progress record.Progress) string { return progress.Try + "/" + string(progress.Stage) }

// HookObject is what is created for a hook at some point of an operation.
func HookObject(hook chart.Hook, progress record.Progress) *kube.Object {
	o := hook.Object.DeepCopy()
	if o.GetName() == "" {
		// A name that the API server chose could not be found again after a crash.
		o.SetName(fmt.Sprintf("%.56s%.6s", o.GetGenerateName(), kube.Digest(runOf(progress), hook.Object)))
	}
	kube.Annotate(o, runAnnotation, runOf(progress))
	if Expires(o) {
		// It must not delete itself before a pass has seen how it ended.
		unstructured.RemoveNestedField(o.Object, "spec", "ttlSecondsAfterFinished")
	}
	return o
}

// OfThisRun reports whether a live object was created at this point of the operation.
func OfThisRun(live *kube.Object, progress record.Progress) bool {
	return live != nil && live.GetAnnotations()[runAnnotation] == runOf(progress)
}

// MadeAsHook reports whether an object was created as a hook, at any point.
func MadeAsHook(live *kube.Object) bool { return live.GetAnnotations()[runAnnotation] != "" }

// HookState is how a hook's object stands.
type HookState int

// The states of a hook's object.
const (
	HookRunning HookState = iota
	HookSucceeded
	HookFailed
)

// Runs reports whether a hook's object has work to finish. Any other has succeeded once it exists.
func Runs(o *kube.Object) bool { return kube.Is(o, kube.Job) || kube.Is(o, kube.Pod) }

// StateOfHook judges a hook's live object as Helm does.
func StateOfHook(live *kube.Object) HookState {
	phase, _, _ := unstructured.NestedString(live.Object, "status", "phase")
	switch {
	case !Runs(live), phase == string(corev1.PodSucceeded), kube.ConditionTrue(live, "Complete"):
		return HookSucceeded
	case phase == string(corev1.PodFailed), kube.ConditionTrue(live, "Failed"):
		return HookFailed
	}
	return HookRunning
}
