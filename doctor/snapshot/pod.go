package snapshot

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Pod is a pod.
type Pod struct {
	Meta
	Spec    PodSpec         `json:"spec"`
	Node    string          `json:"node,omitempty"`
	Phase   corev1.PodPhase `json:"phase,omitempty"`
	Ready   bool            `json:"ready,omitempty"`
	Started time.Time       `json:"started,omitzero"`
	// Waiting says why the pod is not scheduled, or why a container does not run.
	Waiting string `json:"waiting,omitempty"`
	// QuickOOM is set when a container last ran out of memory within ten minutes of its start.
	QuickOOM bool `json:"quickOOM,omitempty"`
	// OOMKills are those that the status still shows.
	OOMKills []OOMKill `json:"oomKills,omitempty"`
	// UnmarkedOwner is an owner without a "controller" field that is listed before the controller.
	UnmarkedOwner *Reference `json:"unmarkedOwner,omitempty"`
	// Log holds the recent errors of a pod that serves metrics.
	Log []string `json:"log,omitempty"`
}

// Active reports whether the pod has neither ended nor been deleted.
func (p *Pod) Active() bool {
	return !p.Deleting && p.Phase != corev1.PodSucceeded && p.Phase != corev1.PodFailed
}

// PodSpec is the spec of a pod or of a pod template.
type PodSpec struct {
	Containers []Container `json:"containers,omitempty"`
	// Requests are those of the pod as a whole.
	Requests      Amounts              `json:"requests,omitzero"`
	NodeSelector  map[string]string    `json:"nodeSelector,omitempty"`
	NodeAffinity  *corev1.NodeSelector `json:"nodeAffinity,omitempty"`
	Tolerations   []corev1.Toleration  `json:"tolerations,omitempty"`
	PriorityClass string               `json:"priorityClass,omitempty"`
	HasDeadline   bool                 `json:"hasDeadline,omitempty"`
	// Program is set when the pod runs a component of VPA or metrics-server.
	Program *Program `json:"program,omitempty"`
}

// Container is a container of any sort but ephemeral.
type Container struct {
	Name string `json:"name"`
	// Init is set for an init container, and Sidecar too if it keeps running.
	Init     bool    `json:"init,omitempty"`
	Sidecar  bool    `json:"sidecar,omitempty"`
	Requests Amounts `json:"requests,omitzero"`
	Limits   Amounts `json:"limits,omitzero"`
}

const quickOOM = 10 * time.Minute

func podOf(pod *corev1.Pod) *Pod {
	trimmed := &Pod{
		Meta:  metaOf(KindPod, &pod.ObjectMeta),
		Spec:  podSpecOf(&pod.Spec, pod.Namespace),
		Node:  pod.Spec.NodeName,
		Phase: pod.Status.Phase,
	}
	trimmed.OOMKills = oomKillsOf(&pod.Status)
	if pod.Status.StartTime != nil {
		trimmed.Started = pod.Status.StartTime.UTC()
	}
	for _, condition := range pod.Status.Conditions {
		switch {
		case condition.Type == corev1.PodReady:
			trimmed.Ready = condition.Status == corev1.ConditionTrue
		case condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse:
			trimmed.Waiting = condition.Reason
		}
	}
	for _, status := range pod.Status.ContainerStatuses {
		if waiting := status.State.Waiting; waiting != nil {
			trimmed.Waiting = waiting.Reason
		}
		if last := status.LastTerminationState.Terminated; last != nil && last.Reason == "OOMKilled" {
			trimmed.QuickOOM = trimmed.QuickOOM || last.FinishedAt.Sub(last.StartedAt.Time) < quickOOM
		}
	}
	first := slices.IndexFunc(pod.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Controller == nil || *o.Controller })
	if first >= 0 && pod.OwnerReferences[first].Controller == nil {
		owner := pod.OwnerReferences[first]
		trimmed.UnmarkedOwner = &Reference{owner.APIVersion, owner.Kind, owner.Name}
	}
	return trimmed
}

func podSpecOf(spec *corev1.PodSpec, namespace string) PodSpec {
	trimmed := PodSpec{
		Containers:    make([]Container, 0, len(spec.Containers)+len(spec.InitContainers)),
		NodeSelector:  spec.NodeSelector,
		PriorityClass: spec.PriorityClassName,
		HasDeadline:   spec.ActiveDeadlineSeconds != nil,
		Program:       programOf(spec, namespace),
	}
	for i := range spec.Containers {
		trimmed.Containers = append(trimmed.Containers, containerOf(&spec.Containers[i], false))
	}
	for i := range spec.InitContainers {
		trimmed.Containers = append(trimmed.Containers, containerOf(&spec.InitContainers[i], true))
	}
	if spec.Resources != nil {
		trimmed.Requests = amountsOf(spec.Resources.Requests).Or(amountsOf(spec.Resources.Limits))
	}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		trimmed.NodeAffinity = spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	for _, toleration := range spec.Tolerations {
		if !conditionTaint(toleration.Key) {
			trimmed.Tolerations = append(trimmed.Tolerations, toleration)
		}
	}
	return trimmed
}

// conditionTaint reports whether a taint only mirrors a node's present condition.
func conditionTaint(key string) bool { return strings.HasPrefix(key, "node.kubernetes.io/") }

func containerOf(c *corev1.Container, init bool) Container {
	limits := amountsOf(c.Resources.Limits)
	return Container{
		Name:    c.Name,
		Init:    init,
		Sidecar: init && c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways,
		// The API server gives a pod the limit as its request, where the template has only a limit.
		Requests: amountsOf(c.Resources.Requests).Or(limits),
		Limits:   limits,
	}
}

// AddLog keeps the last scrape errors in the log of a pod that the snapshot holds.
func (s *Snapshot) AddLog(pod Key, log string) {
	const maxLines, maxLength = 20, 600
	held := s.Pods[pod]
	if held == nil {
		return
	}
	s.Cover(Key{KindLog, pod.Namespace, pod.Name})
	var lines []string
	for line := range strings.Lines(log) {
		if strings.Contains(line, "Failed to scrape node") || strings.Contains(line, "unable to fully scrape") {
			lines = append(lines, strings.ToValidUTF8(strings.Clone(strings.TrimSpace(line[:min(len(line), maxLength)])), ""))
		}
	}
	held.Log = lines[max(0, len(lines)-maxLines):]
}
