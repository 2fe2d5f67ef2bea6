package vpa

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// obstacle is why something cannot happen, and its cure. The zero value is no obstacle.
type obstacle struct{ why, remedy string }

// validWhenResized checks that the API server accepts a new pod once VPA has resized it.
// The template counts too, since a rollout to one that is refused never makes a pod.
func (e *Exam) validWhenResized() bool {
	candidates := []*snapshot.Pod{e.pods[0]}
	if w := e.target.Workload; w != nil && !owner.IsTemplate(e.pods[0]) {
		candidates = append(candidates, owner.Template(w))
	}
	for _, pod := range candidates {
		if o := cmp.Or(e.zeroLimits(pod), e.abovePodLevel(pod, cpu), e.abovePodLevel(pod, memory)); o.why != "" {
			e.report(addon.ResizedPodInvalid, addon.Error,
				"The API server refuses a resized pod, so an evicted one does not come back: "+o.why+".", o.remedy)
			return false
		}
	}
	if hasPodLevel(e.pods[0]) && len(e.vpa.Recommendations) == 0 {
		e.report(addon.ResizedPodInvalid, addon.Info,
			"The pods set resources as a whole, which VPA never changes. The API server will refuse them if the containers outgrow those.",
			"Bound the containers with maxAllowed, so that together they stay within the pod's requests.")
	}
	return true
}

func hasPodLevel(pod *snapshot.Pod) bool {
	return pod.Spec.Requests.Or(pod.Spec.Limits) != snapshot.Amounts{}
}

// zeroLimits finds the limits of 0. VPA takes them for unset and leaves them alone, while the API server holds requests to them.
func (e *Exam) zeroLimits(pod *snapshot.Pod) obstacle {
	var first string
	var patches []containerPatch
	for _, c := range pod.Spec.Containers {
		var zero []corev1.ResourceName
		for _, name := range resources {
			if limit, set := c.Limits.Get(name); set && limit == 0 && e.outgrowsZero(pod, c, name) {
				zero = append(zero, name)
			}
		}
		if len(zero) > 0 {
			first = cmp.Or(first, fmt.Sprintf("%s has a %s limit of 0, which VPA leaves alone while it raises the request", c.Name, zero[0]))
			patches = append(patches, withoutLimits(c.Name, zero...))
		}
	}
	if first == "" {
		return obstacle{}
	}
	return obstacle{first, e.patchTemplate("A limit of 0 is a limit. Remove it from the pod template", podPatch{Containers: patches})}
}

func (e *Exam) outgrowsZero(pod *snapshot.Pod, c snapshot.Container, name corev1.ResourceName) bool {
	if then := e.admitted(pod, c, name); then.request > 0 {
		return then.request > then.limit
	}
	// Any recommendation will be above zero.
	_, recommended := e.recommendation(c)
	return !recommended && e.controls(c, name) && e.vpa.Policy(c.Name).Values != requestsOnly && amount(e.ranges.container.Default, name) == 0
}

// abovePodLevel finds containers that outgrow what the pod sets as a whole.
func (e *Exam) abovePodLevel(pod *snapshot.Pod, name corev1.ResourceName) obstacle {
	show := func(value int64) string { return snapshot.Format(name, value) }
	var why string
	if most, set := pod.Spec.Limits.Get(name); set {
		for _, c := range pod.Spec.Containers {
			if limit := e.admitted(pod, c, name).limit; limit > most && !c.Init {
				why = fmt.Sprintf("%s gets a %s limit of %s, above the pod-level limit of %s", c.Name, name, show(limit), show(most))
			}
		}
	}
	if most, set := pod.Spec.Requests.Get(name); set {
		if sum := ofContainers(pod, name, e.admitted).request; sum > most {
			why = fmt.Sprintf("its containers get %s requests of %s, above the pod-level request of %s", name, show(sum), show(most))
		}
	}
	if why == "" {
		return obstacle{}
	}
	const cure = "VPA never changes a pod's spec.resources. Raise them, bound the VPA with maxAllowed, or remove them"
	return obstacle{why, e.removePodLevel(cure)}
}

func (e *Exam) removePodLevel(heading string) string {
	return e.patchTemplate(heading, podPatch{Resources: json.RawMessage("null")})
}

// podPatch is a strategic merge patch of a pod's spec.
type podPatch struct {
	Containers []containerPatch `json:"containers,omitempty"`
	Resources  json.RawMessage  `json:"resources,omitempty"`
}

type containerPatch struct {
	Name      string `json:"name"`
	Resources struct {
		Limits map[corev1.ResourceName]*string `json:"limits"`
	} `json:"resources"`
}

func withoutLimits(container string, names ...corev1.ResourceName) containerPatch {
	patch := containerPatch{Name: container}
	patch.Resources.Limits = map[corev1.ResourceName]*string{}
	for _, name := range names {
		patch.Resources.Limits[name] = nil
	}
	return patch
}

// patchTemplate is a step that changes the target's pod template. It has a command where the template is the user's to change.
func (e *Exam) patchTemplate(heading string, patch podPatch) string {
	w := e.target.Workload
	if w == nil || w.Owner != nil || w.Kind == snapshot.KindJob || slices.ContainsFunc(patch.Containers, func(p containerPatch) bool {
		return !slices.ContainsFunc(w.Template.Containers, func(c snapshot.Container) bool { return c.Name == p.Name })
	}) {
		return heading + "."
	}
	// These types always encode.
	spec, _ := json.Marshal(patch)
	text := `{"spec":{"template":{"spec":` + string(spec) + `}}}`
	if w.Kind == snapshot.KindCronJob {
		text = `{"spec":{"jobTemplate":` + text + `}}`
	}
	return heading + ":\n" + finding.Kubectl("patch", w.Key, "-p", text)
}

// setPolicy is the command that sets a field, such as maxAllowed/cpu, in the policy that applies to a container.
func (e *Exam) setPolicy(container, field, value string) string {
	name := e.vpa.Policy(container).Container
	i := slices.IndexFunc(e.vpa.Policies, func(p snapshot.ContainerPolicy) bool { return p.Container == name })
	return e.replaceInPolicy(i, field, finding.JSON(value))
}

func (e *Exam) replaceInPolicy(index int, field, valueJSON string) string {
	patch := fmt.Sprintf(`[{"op":"replace","path":"/spec/resourcePolicy/containerPolicies/%d/%s","value":%s}]`, index, field, valueJSON)
	return finding.Kubectl("patch", e.vpa.Key, "--type=json", "-p", patch)
}
