package hpa

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/ordered"
)

// stranger is another workload, or a pod without an owner, that the target's selector matches.
type stranger struct {
	key  snapshot.Key
	pods []*snapshot.Pod
}

func (s stranger) String() string {
	if s.key.Kind == snapshot.KindPod {
		return "Pod " + s.key.Name
	}
	return "the pods of " + s.key.Kind.Name() + " " + s.key.Name
}

// findStrangers lists what the selector matches beside the target's own pods.
func (e *exam) findStrangers() []stranger {
	var strangers []stranger
	hasOwn := false
	running := slices.DeleteFunc(slices.Clone(e.pods), func(pod *snapshot.Pod) bool {
		// A Job in a manifest runs once, and often before the target does.
		return !pod.Active() || e.Idle(pod) || owner.IsTemplate(pod) && !e.Observed && pod.Owner.Kind == snapshot.KindJob.Name()
	})
	for _, pods := range ordered.Groups(running, e.workloadOf) {
		if key := e.workloadOf(pods[0]); key == e.target.Key {
			hasOwn = true
		} else {
			strangers = append(strangers, stranger{key, pods})
		}
	}
	if !hasOwn {
		// Some operators run their pods without an owner reference that leads to the target.
		return nil
	}
	return strangers
}

// workloadOf names the target for a pod that is or may be its own, and else the pod's workload.
func (e *exam) workloadOf(pod *snapshot.Pod) snapshot.Key {
	if pod.Owner == nil {
		return pod.Key
	}
	direct := e.Of(pod)
	chain := e.Beyond(direct)
	end := chain.End()
	unread := end.Workload == nil && end.Custom == nil
	switch dash := strings.LastIndex(end.Name, "-"); {
	case chain.Has(e.target.Key), unread && e.target.Workload == nil:
		return e.target.Key
	case unread && end.Key.Kind == snapshot.KindReplicaSet && dash > 0:
		// A Deployment names its ReplicaSets after itself.
		return snapshot.Key{Kind: snapshot.KindDeployment, Namespace: pod.Namespace, Name: end.Name[:dash]}
	case unread && end.Key.Kind == snapshot.KindReplicaSet && end.Name == e.target.Name:
		return e.target.Key
	}
	if top, found := direct.Top(); found {
		return top.Key
	}
	return direct.End().Key
}

// foreignPods checks that the average over the selected pods is one over the target's.
func (e *exam) foreignPods() {
	averaged := e.metrics(
		autoscalingv2.ResourceMetricSourceType, autoscalingv2.ContainerResourceMetricSourceType, autoscalingv2.PodsMetricSourceType)
	if len(averaged) == 0 || len(e.strangers) == 0 {
		return
	}
	var names []string
	for _, other := range e.strangers {
		names = append(names, other.String())
	}
	e.warn(addon.HPASelectsForeignPods,
		fmt.Sprintf("The selector of %s also matches %s. The HPA averages %s over all of them, so it scales on load that is not its own.",
			e.target.Reference, finding.List(names), averaged[0].Name), e.separate(e.strangers))
}

// separate is the remedy that makes the target's selector match only its own pods.
func (e *exam) separate(strangers []stranger) string {
	w := e.target.Workload
	if w == nil || !slices.ContainsFunc(strangers, func(s stranger) bool { return s.key.Kind != snapshot.KindPod && !isBatch(s.key) }) {
		return fmt.Sprintf("Give the other pods labels that the selector of %s does not match:\n%s",
			e.target.Reference, finding.Kubectl("edit", strangers[0].key))
	}
	key, exists := ownLabel(w, strangers)
	value := w.PodLabels[key]
	if !exists {
		value = strings.TrimRight(w.Name[:min(len(w.Name), content.LabelValueMaxLength)], "-.")
	}
	label := "{" + finding.JSON(key) + ":" + finding.JSON(value) + "}"
	steps := []string{fmt.Sprintf("Add %s=%s to the selector of %s, in its manifest too. "+
		"A selector cannot change, so make the object again and leave its pods running:", key, value, e.target.Reference)}
	if !exists {
		steps = append(steps, finding.Kubectl("patch", w.Key, "--type=merge", "-p", `{"spec":{"template":{"metadata":{"labels":`+label+`}}}}`),
			finding.Kubectl("rollout status", w.Key))
	}
	narrowed := finding.Kubectl("patch", w.Key, "--type=merge", "-p", `{"spec":{"selector":{"matchLabels":`+label+`}}}`,
		"--dry-run=client", "-o", "json")
	return strings.Join(append(steps, narrowed+" | kubectl replace --force --cascade=orphan -f -"), "\n")
}

func isBatch(key snapshot.Key) bool {
	return key.Kind == snapshot.KindJob || key.Kind == snapshot.KindCronJob
}

// ownLabel finds a label that sets a workload's pods apart from the strangers, or proposes a new one.
func ownLabel(w *snapshot.Workload, strangers []stranger) (key string, exists bool) {
	for _, key := range slices.Sorted(maps.Keys(w.PodLabels)) {
		// A label that changes with each release would break the next one.
		changes := strings.Contains(key, "version") || strings.Contains(key, "chart")
		shares := func(s stranger) bool {
			return slices.ContainsFunc(s.pods, func(pod *snapshot.Pod) bool { return pod.Labels[key] == w.PodLabels[key] })
		}
		if !changes && !slices.ContainsFunc(strangers, shares) {
			return key, true
		}
	}
	return "workload", false
}
