package snapshot

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/internal/crashlog"
)

// Exit is how a container last ended.
type Exit struct {
	Container string    `json:"container"`
	Restarts  int32     `json:"restarts,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Code      int32     `json:"code,omitempty"`
	Started   time.Time `json:"started,omitzero"`
	Finished  time.Time `json:"finished,omitzero"`
}

// OutOfMemory reports whether the container was killed for its use of memory.
func (e Exit) OutOfMemory() bool { return e.Reason == "OOMKilled" }

// Unscheduled reports whether the pod waits for a node.
func (p *Pod) Unscheduled() bool { return p.Phase == corev1.PodPending && p.Node == "" }

// Crashing reports whether a container ends again and again. Between two crashes, the pod may be ready.
func (p *Pod) Crashing(now time.Time) bool {
	// The kubelet forgets a container's crashes once it has run for ten minutes.
	const forgotten, often = 10 * time.Minute, 3
	return p.Waiting == "CrashLoopBackOff" || slices.ContainsFunc(p.Exits, func(e Exit) bool {
		short := e.Finished.Sub(e.Started) < forgotten
		return e.Restarts >= often && short && (!p.Ready || now.Sub(e.Finished) < forgotten)
	})
}

func (p *Pod) readStatus(status *corev1.PodStatus) {
	p.Phase, p.OOMKills = status.Phase, oomKillsOf(status)
	if status.StartTime != nil {
		p.Started = status.StartTime.UTC()
	}
	for _, condition := range status.Conditions {
		switch holds := condition.Status == corev1.ConditionTrue; {
		case condition.Type == corev1.PodReady:
			p.Ready = holds
		case condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse:
			p.Waiting = condition.Reason
		case condition.Type == corev1.PodResizePending && holds && condition.Reason == corev1.PodReasonInfeasible:
			p.Infeasible = cmp.Or(condition.Message, condition.Reason)
		}
	}
	for i := range status.ContainerStatuses {
		p.readContainerStatus(&status.ContainerStatuses[i])
	}
}

func (p *Pod) readContainerStatus(status *corev1.ContainerStatus) {
	if waiting := status.State.Waiting; waiting != nil {
		p.Waiting = waiting.Reason
	}
	if last := status.LastTerminationState.Terminated; last != nil {
		p.Exits = append(p.Exits, Exit{status.Name, status.RestartCount, last.Reason, last.ExitCode, last.StartedAt.UTC(), last.FinishedAt.UTC()})
		if p.Spec.Program != nil {
			p.CrashCause = cmp.Or(crashlog.Cause(last.Message), p.CrashCause)
		}
	}
	i := slices.IndexFunc(p.Spec.Containers, func(c Container) bool { return c.Name == status.Name })
	if i < 0 || status.Resources == nil {
		return
	}
	c := &p.Spec.Containers[i]
	actual := Resources{amountsOf(status.Resources.Requests), amountsOf(status.Resources.Limits)}
	if !sameAmounts(actual.Requests, c.Requests) || !sameAmounts(actual.Limits, c.Limits) {
		c.Actual = &actual
	}
}

func sameAmounts(a, b Amounts) bool { return ptr.Equal(a.CPU, b.CPU) && ptr.Equal(a.Memory, b.Memory) }
