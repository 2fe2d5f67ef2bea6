package sizing

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/lifecycle/report"
)

// kubeletPatience is how long a pod may wait for its resize before it is evicted instead.
const kubeletPatience = time.Minute

// restoration chooses how each pod gets its earlier sizes back. It does no I/O.
type restoration struct {
	record *record
	// template has the sizes of the pod template as it is now.
	template sizes
	batch    bool
	// cannotResize says why no pod can be resized in place, or is empty.
	cannotResize string
	// fewestReady is how many pods must be ready before a ready one is evicted.
	fewestReady int
	// refused has the API server's reason for each resize that it has refused.
	refused       map[types.UID]string
	resizingSince map[types.UID]time.Time
}

func newRestoration(r *record, w *doctor.Workload, pods []*corev1.Pod, cannotResize string) *restoration {
	// A pod that is missing counts as unready. Otherwise each new run would evict one more while no replacement can be made.
	return &restoration{
		record: r, template: templateSizes(w.Template), batch: isBatch(w), cannotResize: cannotResize,
		fewestReady: max(w.Replicas-r.Unready, min(countReady(pods), w.Replicas)),
		refused:     map[types.UID]string{}, resizingSince: map[types.UID]time.Time{},
	}
}

func countReady(pods []*corev1.Pod) int {
	return len(slices.DeleteFunc(active(pods), func(pod *corev1.Pod) bool { return !isReady(pod) }))
}

// move is the next thing that one pod needs.
type move struct {
	report.PodChange
	pod *corev1.Pod
	// goal is nil for a resize that only waits for the kubelet.
	goal sizes
}

// moves lists the pods that lack their earlier sizes, the unready ones first.
func (r *restoration) moves(pods []*corev1.Pod, now time.Time) (moves []move) {
	for _, ready := range []bool{false, true} {
		for _, pod := range active(pods) {
			if isReady(pod) != ready || !r.touched(pod) {
				continue
			}
			if m, needed := r.moveFor(pod, now); needed {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

// touched reports whether VPA may have sized a pod. One that was made after the switch to Off is right as it is.
func (r *restoration) touched(pod *corev1.Pod) bool {
	// The admission controller may hear of the switch a moment late.
	return !pod.CreationTimestamp.After(r.record.Since) || sizedByVPA(pod)
}

// sizedByVPA reads the marks of the admission controller and the updater.
func sizedByVPA(pod *corev1.Pod) bool {
	return pod.Annotations["vpaUpdates"] != "" || pod.Annotations["vpaInPlaceUpdated"] != ""
}

// unknown names a container that VPA may have sized, and of which nothing tells the earlier size: a sidecar that is injected
// since the apply, or into a workload that had no pod then. Only a new pod shows it. It is empty if there is none.
func (r *restoration) unknown(pod *corev1.Pod) string {
	for i := range pod.Spec.Containers {
		name := pod.Spec.Containers[i].Name
		_, recorded := r.record.earlier(pod)[name]
		if _, written := r.template[name]; !recorded && !written && sizedByVPA(pod) {
			return name
		}
	}
	return ""
}

// goal is the earlier sizes, except where the template has changed since: that is the user's newer wish.
func (r *restoration) goal(pod *corev1.Pod) sizes {
	goal := sizesOf(pod)
	for name := range goal {
		written, inTemplate := r.template[name]
		if earlier, known := r.record.earlier(pod)[name]; inTemplate && (!known || written != r.record.Template[name]) {
			goal[name] = written
		} else if known {
			goal[name] = earlier
		}
	}
	return goal
}

func (r *restoration) moveFor(pod *corev1.Pod, now time.Time) (m move, needed bool) {
	m = move{PodChange: report.PodChange{Name: pod.Name, Action: report.InPlace}, pod: pod}
	switch goal, unknown := r.goal(pod), r.unknown(pod); {
	case unknown != "":
		m.Why = "the earlier size of its container " + unknown + " is not known"
	case !goal.equal(sizesOf(pod)):
		m.goal, m.Why = goal, r.whyNotInPlace(pod, goal)
	case !isResizing(pod):
		return m, false
	case r.resizingSince[pod.UID].IsZero():
		r.resizingSince[pod.UID] = now
	case condition(pod, corev1.PodResizePending).Reason == corev1.PodReasonInfeasible, now.Sub(r.resizingSince[pod.UID]) > kubeletPatience:
		m.Why = "its node does not grant the resize"
	}
	switch {
	case m.Why != "" && r.batch:
		m.Action, m.Why = report.Stay, "it runs to its end, since "+m.Why
	case m.Why != "":
		m.Action = report.Evict
	}
	return m, true
}

func (r *restoration) whyNotInPlace(pod *corev1.Pod, goal sizes) string {
	switch {
	case r.cannotResize != "":
		return r.cannotResize
	case r.refused[pod.UID] != "":
		return r.refused[pod.UID]
	case pod.Spec.NodeName == "":
		return "it has no node"
	}
	for i := range pod.Spec.Containers {
		c := &pod.Spec.Containers[i]
		switch now := sizeOf(&c.Resources); {
		case goal[c.Name].drops(now):
			return "a resize cannot remove a request"
		case isReady(pod) && restartsFor(c, now, goal[c.Name]):
			// Only an eviction asks the disruption budget.
			return "a resize would restart the container " + c.Name
		}
	}
	return ""
}
