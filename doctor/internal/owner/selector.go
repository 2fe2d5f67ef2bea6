package owner

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// Selection is how a target finds its pods. Exactly one of Selector, Fault and Unknown is set.
type Selection struct {
	Selector labels.Selector
	// Fault says why the target has no selector, and Remedy how it gets one.
	Fault, Remedy string
	// Unknown says why the snapshot cannot tell.
	Unknown string
}

// Selection reads the selector of a WellKnown or a Scalable link.
func (x *Index) Selection(l Link) Selection {
	if l.Workload != nil {
		return workloadSelection(l.Workload)
	}
	if l.CRD == nil || l.CRD.Scale == nil || !l.Custom.Resolved {
		return Selection{Unknown: x.s.Why(snapshot.KindCRD)}
	}
	path := l.CRD.Scale.SelectorPath
	selector, err := labels.Parse(l.Custom.Selector)
	fill := fmt.Sprintf("Have its operator write the pods' selector, as a string such as %s, to %s.", x.exampleSelector(l), path)
	switch {
	case path == "":
		patch := fmt.Sprintf(`[{"op":"add","path":"/spec/versions/%d/subresources/scale/labelSelectorPath","value":".status.selector"}]`,
			l.CRD.Scale.Version)
		return Selection{
			Fault: fmt.Sprintf("the CRD of %s declares /scale without labelSelectorPath", l.Kind),
			Remedy: fmt.Sprintf("Have the operator write the pods' selector, as a string such as %s, to a field that the CRD's schema keeps, "+
				"and name that field in the CRD:\n%s",
				x.exampleSelector(l), finding.Kubectl("patch", l.CRD.Key, "--type=json", "-p", patch)),
		}
	case err != nil:
		return Selection{Fault: fmt.Sprintf("%s of %s is %q, which is no label selector", path, l.Reference, l.Custom.Selector), Remedy: fill}
	case l.Custom.Selector != "":
		return Selection{Selector: selector}
	case !x.Observed && !l.Custom.HasStatus && strings.HasPrefix(path, ".status"):
		return Selection{Unknown: "a manifest lacks the status that holds the selector of a " + l.Kind}
	}
	return Selection{Fault: fmt.Sprintf("%s of %s, where its /scale reads the selector, holds no string", path, l.Reference), Remedy: fill}
}

func workloadSelection(w *snapshot.Workload) Selection {
	selector, err := metav1.LabelSelectorAsSelector(w.Selector)
	switch {
	case w.Selector == nil && w.Kind == snapshot.KindJob:
		return Selection{Unknown: "a Job gets its selector from the API server"}
	case w.Selector == nil && w.Kind == snapshot.KindCronJob:
		return Selection{
			Fault:  fmt.Sprintf("the pod template of CronJob %s has no labels, and VPA takes those as the selector", w.Name),
			Remedy: "Label the pod template:\n" + finding.Patch(w.Key, "spec.jobTemplate.spec.template.metadata.labels.cronjob", w.Name),
		}
	case w.Selector == nil || err != nil || selector.Empty():
		return Selection{
			Fault:  fmt.Sprintf("%s has no valid spec.selector", ReferenceTo(w)),
			Remedy: "Give it a selector that matches the labels of its pod template.",
		}
	}
	return Selection{Selector: selector}
}

func (x *Index) exampleSelector(l Link) string {
	for _, child := range x.children[l.Key] {
		if w := x.s.Workloads[child]; w != nil && w.Selector != nil {
			return fmt.Sprintf("%q", metav1.FormatLabelSelector(w.Selector))
		}
	}
	return `"app=NAME"`
}

// SetReplicas is the remedy for a link whose scale fails.
func SetReplicas(l Link, pods int) string {
	return "Set the field to the number of pods that should run:\n" + finding.Patch(l.Key, l.CRD.Scale.ReplicasPath, max(pods, 1))
}
