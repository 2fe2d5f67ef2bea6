package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/internal/crashlog"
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
	// Exits are those of the containers that have been restarted.
	Exits []Exit `json:"exits,omitempty"`
	// Infeasible is the kubelet's reason to refuse a resize in place.
	Infeasible string `json:"infeasible,omitempty"`
	// OOMKills are those that the status still shows.
	OOMKills []OOMKill `json:"oomKills,omitempty"`
	// UnmarkedOwner is an owner without a "controller" field that is listed before the controller.
	UnmarkedOwner *Reference `json:"unmarkedOwner,omitempty"`
	// Log holds the recent errors of a pod that serves metrics.
	Log []string `json:"log,omitempty"`
	// CrashCause is the line of a component's log that says why it ended.
	CrashCause string `json:"crashCause,omitempty"`
}

// Active reports whether the pod has neither ended nor been deleted.
func (p *Pod) Active() bool {
	return !p.Deleting && p.Phase != corev1.PodSucceeded && p.Phase != corev1.PodFailed
}

// PodSpec is the spec of a pod or of a pod template.
type PodSpec struct {
	Containers []Container `json:"containers,omitempty"`
	// Requests and Limits are those of the pod as a whole, with the API server's defaults.
	Requests      Amounts              `json:"requests,omitzero"`
	Limits        Amounts              `json:"limits,omitzero"`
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
	// Actual is what the container runs with, while a resize in place has not reached it.
	Actual *Resources `json:"actual,omitempty"`
	// RestartsFor lists the resources whose resize in place restarts the container.
	RestartsFor []corev1.ResourceName `json:"restartsFor,omitempty"`
	// Unobserved is set for a container that a webhook added after VPA's had seen the pod.
	Unobserved bool `json:"unobserved,omitempty"`
}

// Resources are the requests and limits of a container.
type Resources struct {
	Requests Amounts `json:"requests,omitzero"`
	Limits   Amounts `json:"limits,omitzero"`
}

func podOf(pod *corev1.Pod) *Pod {
	trimmed := &Pod{Meta: metaOf(KindPod, &pod.ObjectMeta), Spec: podSpecOf(&pod.Spec, pod.Namespace), Node: pod.Spec.NodeName}
	trimmed.readStatus(&pod.Status)
	if observed, found := pod.Annotations["vpaObservedContainers"]; found {
		names := strings.Split(observed, ", ")
		for i, c := range pod.Spec.Containers {
			trimmed.Spec.Containers[i].Unobserved = !slices.Contains(names, c.Name)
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
		trimmed.Requests, trimmed.Limits = amountsOf(spec.Resources.Requests), amountsOf(spec.Resources.Limits)
		if len(spec.Resources.Limits) > 0 {
			trimmed.Requests = trimmed.Requests.Or(trimmed.containerRequests()).Or(trimmed.Limits)
		}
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

// Total adds up an amount of each container as the scheduler does. An init container runs beside the sidecars before it only.
func (s *PodSpec) Total(of func(Container) int64) int64 {
	var running, sidecars, starting int64
	for _, c := range s.Containers {
		switch {
		case c.Sidecar:
			sidecars += of(c)
		case c.Init:
			starting = max(starting, sidecars+of(c))
		default:
			running += of(c)
		}
	}
	return max(running+sidecars, starting)
}

// containerRequests adds up each resource that any container requests.
func (s *PodSpec) containerRequests() Amounts {
	sum := func(name corev1.ResourceName) *int64 {
		requested := false
		total := s.Total(func(c Container) int64 {
			request, set := c.Requests.Get(name)
			requested = requested || set
			return request
		})
		if !requested {
			return nil
		}
		return &total
	}
	return Amounts{CPU: sum(corev1.ResourceCPU), Memory: sum(corev1.ResourceMemory)}
}

// conditionTaint reports whether a taint only mirrors a node's present condition.
func conditionTaint(key string) bool { return strings.HasPrefix(key, "node.kubernetes.io/") }

func containerOf(c *corev1.Container, init bool) Container {
	limits := amountsOf(c.Resources.Limits)
	var restartsFor []corev1.ResourceName
	for _, policy := range c.ResizePolicy {
		if policy.RestartPolicy == corev1.RestartContainer {
			restartsFor = append(restartsFor, policy.ResourceName)
		}
	}
	return Container{
		Name:    c.Name,
		Init:    init,
		Sidecar: init && c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways,
		// The API server gives a pod the limit as its request, where the template has only a limit.
		Requests:    amountsOf(c.Resources.Requests).Or(limits),
		Limits:      limits,
		RestartsFor: restartsFor,
	}
}

// AddLog keeps the last scrape errors, and the cause of a crash, from the log of a pod that the snapshot holds.
func (s *Snapshot) AddLog(pod Key, log string) {
	const maxLines, maxLength = 20, 600
	held := s.Pods[pod]
	if held == nil {
		return
	}
	s.Cover(Key{KindLog, pod.Namespace, pod.Name})
	if held.Crashing(s.Now()) {
		held.CrashCause = cmp.Or(held.CrashCause, crashlog.Cause(log))
	}
	var lines []string
	for line := range strings.Lines(log) {
		if strings.Contains(line, "Failed to scrape node") || strings.Contains(line, "unable to fully scrape") {
			lines = append(lines, strings.ToValidUTF8(strings.Clone(strings.TrimSpace(line[:min(len(line), maxLength)])), ""))
		}
	}
	held.Log = lines[max(0, len(lines)-maxLines):]
}
