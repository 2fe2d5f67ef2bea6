package sizing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// limits are the times by which a soak is judged.
type limits struct {
	// soak is how long the pods must run after the last of them has changed.
	soak time.Duration
	// timeout is how long VPA may take to change the next pod.
	timeout time.Duration
}

// moment is longer than a hiccup of a readiness probe, and than the start of a quick program.
const moment = 30 * time.Second

// patience is how long a pod may be missing, Pending or starting. A short soak still gives a new pod time to start.
func (l limits) patience() time.Duration { return min(l.timeout, max(l.soak, moment)) }

// relapse is how long a pod that was ready may be unready. It is short, since the updater goes on to the next pod regardless.
func (l limits) relapse() time.Duration { return min(l.timeout, l.soak, moment) }

// recentRestart is how long after a restart a pod counts as ailing.
const recentRestart = time.Hour

// soak judges the pods of one workload while VPA changes them. It does no I/O.
type soak struct {
	limits
	pods map[types.UID]*watchedPod
	// due has the names of the pods that VPA should change, and has not yet.
	due map[types.UID]string
	// sawChange is set once a pod has been resized or replaced.
	sawChange bool
	// wanted is the number of pods that must exist.
	wanted int
	// changedAt is when a pod last changed, busyAt when the updater last had cause to wait, and completeAt when no pod was missing.
	changedAt, busyAt, completeAt time.Time
}

// watchedPod is what a soak remembers of a pod.
type watchedPod struct {
	sizes sizes
	// ailing is set for a pod that was unwell before. Its troubles count only once VPA has changed it.
	ailing bool
	// resized is set after the first resize. Later ones do not start the soak anew, or it might never end.
	resized bool
	// started is set once it has been ready, until a resize restarts it.
	started bool
	// restarts is the count up to which each container has done no wrong.
	restarts map[string]int32
	// readyAt and settledAt are when it was last ready, and last had the size of its spec.
	readyAt, settledAt time.Time
}

// verdict is the state of a soak.
type verdict int

const (
	// changing waits for VPA to change the pods that are due.
	changing verdict = iota
	// watching waits for the soak to end.
	watching
	passed
	harmed
	// stalled has waited too long for VPA. The pods may no longer be due.
	stalled
	// lacking has had too few pods for too long. The workload may have been scaled down.
	lacking
)

// newSoak starts from the pods as they are. For a soak that was interrupted, the record tells which have changed since.
func newSoak(l limits, r *record, pods []*corev1.Pod, due []string, wanted int, now time.Time) *soak {
	s := &soak{
		limits: l, pods: map[types.UID]*watchedPod{}, due: map[types.UID]string{}, wanted: wanted, changedAt: now, busyAt: now, completeAt: now,
	}
	for _, pod := range pods {
		w := s.watch(pod, now)
		changed := r.Stage == soaking && (pod.CreationTimestamp.After(r.Since) || !w.sizes.equal(r.earlier(pod)))
		w.ailing, w.started = !changed && !isReady(pod), isReady(pod)
		for _, status := range statusesOf(pod) {
			w.restarts[status.Name] = status.RestartCount
			switch last := status.LastTerminationState.Terminated; {
			case last == nil:
			case changed && last.FinishedAt.After(r.Since) && (last.Reason == oomKilled || !restartedByResize(pod, status.Name, r)):
				w.restarts[status.Name]--
			case !changed && now.Sub(last.FinishedAt.Time) < recentRestart:
				w.ailing = true
			}
		}
		if slices.Contains(due, pod.Name) {
			s.due[pod.UID] = pod.Name
		}
	}
	return s
}

const oomKilled = "OOMKilled"

func statusesOf(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses)
}

func restartedByResize(pod *corev1.Pod, container string, r *record) bool {
	return !pod.CreationTimestamp.After(r.Since) && slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return c.Name == container && restartsFor(&c, r.earlier(pod)[container], sizeOf(&c.Resources))
	})
}

func (s *soak) watch(pod *corev1.Pod, now time.Time) *watchedPod {
	if s.pods[pod.UID] == nil {
		s.pods[pod.UID] = &watchedPod{sizes: sizesOf(pod), restarts: map[string]int32{}, readyAt: now, settledAt: now}
	}
	return s.pods[pod.UID]
}

// judge takes the pods as they are now. It says what is wrong, or what it waits for.
func (s *soak) judge(pods []*corev1.Pod, now time.Time) (verdict, string) {
	s.noteChanges(pods, now)
	var unready []string
	for _, pod := range pods {
		w := s.pods[pod.UID]
		if w.ailing || pod.DeletionTimestamp != nil {
			continue
		}
		if harm := cmp.Or(w.crash(pod), s.lingering(w, pod, now)); harm != "" {
			return harmed, harm
		}
		if !isReady(pod) && !hasEnded(pod) {
			unready, s.busyAt = append(unready, pod.Name), now
		}
	}
	present := len(slices.DeleteFunc(slices.Clone(pods), hasEnded))
	if present >= s.wanted {
		s.completeAt = now
	}
	switch {
	case now.Sub(s.completeAt) > s.patience():
		return lacking, fmt.Sprintf("only %d of its %d pods have existed for %s", present, s.wanted, s.patience())
	case len(s.due) > 0 && now.Sub(s.changedAt) > s.timeout && now.Sub(s.busyAt) > s.timeout:
		return stalled, fmt.Sprintf("VPA has not changed Pod %s within %s", slices.Min(slices.Collect(maps.Values(s.due))), s.timeout)
	case len(s.due) > 0:
		return changing, fmt.Sprintf("for VPA to change its pods, %d to go", len(s.due))
	case now.Sub(s.changedAt) < s.soak:
		return watching, fmt.Sprintf("for its pods to run for %s without harm", s.soak)
	case len(unready) > 0:
		return watching, "for Pod " + unready[0] + " to be ready"
	case present < s.wanted:
		return watching, "for its missing pods"
	}
	return passed, ""
}

// noteChanges finds the pods that were resized or replaced.
func (s *soak) noteChanges(pods []*corev1.Pod, now time.Time) {
	waitedFor := len(s.due)
	unchanged := map[types.UID]bool{}
	for _, pod := range pods {
		s.sawChange = s.sawChange || s.pods[pod.UID] == nil
		w := s.watch(pod, now)
		if !sizesOf(pod).equal(w.sizes) {
			s.sawChange = true
			if !w.resized {
				s.changedAt = now
			}
			w.noteResize(pod, now)
		}
		switch {
		case !isResizing(pod):
			w.settledAt = now
		case !w.ailing:
			s.changedAt = now
		}
		unchanged[pod.UID] = !w.resized && pod.DeletionTimestamp == nil && !hasEnded(pod)
	}
	maps.DeleteFunc(s.due, func(uid types.UID, _ string) bool { return !unchanged[uid] })
	if len(s.due) < waitedFor {
		s.changedAt = now
	}
}

// noteResize excuses the restarts that the new size is not to blame for.
func (w *watchedPod) noteResize(pod *corev1.Pod, now time.Time) {
	if w.ailing {
		w.readyAt, w.settledAt, w.started = now, now, false
		for _, status := range statusesOf(pod) {
			w.restarts[status.Name] = status.RestartCount
			if status.State.Running == nil {
				// The start that follows its last crash is still to come.
				w.restarts[status.Name]++
			}
		}
	}
	after := sizesOf(pod)
	for i := range pod.Spec.Containers {
		if c := &pod.Spec.Containers[i]; restartsFor(c, w.sizes[c.Name], after[c.Name]) {
			w.restarts[c.Name]++
			w.started = false
		}
	}
	w.sizes, w.ailing, w.resized = after, false, true
}

// crash describes an OOM kill, a new restart or the kubelet's giving up on a pod. It is empty if there is none.
func (w *watchedPod) crash(pod *corev1.Pod) string {
	if reason := pod.Status.Reason; reason == "Evicted" || strings.HasPrefix(reason, "OutOf") {
		return fmt.Sprintf("the kubelet has ended Pod %s (%s)", pod.Name, reason)
	}
	for _, status := range statusesOf(pod) {
		subject := fmt.Sprintf("the container %s of Pod %s", status.Name, pod.Name)
		ended, last := status.State.Terminated, status.LastTerminationState.Terminated
		restarted, excused := status.RestartCount > w.restarts[status.Name], status.RestartCount < w.restarts[status.Name]
		switch {
		case !excused && ended != nil && ended.Reason == oomKilled, restarted && last != nil && last.Reason == oomKilled:
			return subject + " was OOM-killed"
		case restarted && last != nil:
			return fmt.Sprintf("%s restarted after exit status %d", subject, last.ExitCode)
		case restarted:
			return subject + " restarted"
		}
	}
	return ""
}

// lingering describes a pod that has been Pending, unready or half resized for too long. It is empty if it has not.
func (s *soak) lingering(w *watchedPod, pod *corev1.Pod, now time.Time) string {
	if isReady(pod) || hasEnded(pod) {
		w.readyAt = now
		// A pod is still ready for a moment before the restart that its resize asks for.
		w.started = !slices.ContainsFunc(statusesOf(pod), func(c corev1.ContainerStatus) bool { return c.RestartCount < w.restarts[c.Name] })
	}
	patience := s.patience()
	if w.started {
		patience = s.relapse()
	}
	// The updater itself waits five minutes for a deferred resize, and then evicts.
	resizePatience := 2 * s.timeout
	switch {
	case now.Sub(w.settledAt) > resizePatience:
		return fmt.Sprintf("the kubelet has not resized Pod %s within %s", pod.Name, resizePatience)
	case now.Sub(w.readyAt) <= patience:
		return ""
	case pod.Status.Phase != corev1.PodPending:
		return fmt.Sprintf("Pod %s has been unready for %s", pod.Name, patience)
	}
	harm := fmt.Sprintf("Pod %s has been Pending for %s", pod.Name, patience)
	if why := condition(pod, corev1.PodScheduled).Message; why != "" {
		harm += ": " + strings.TrimSuffix(why, ".")
	}
	return harm
}

// keepDue forgets the pods that are no longer due, and reports whether any is left.
func (s *soak) keepDue(names []string) bool {
	maps.DeleteFunc(s.due, func(_ types.UID, name string) bool { return !slices.Contains(names, name) })
	return len(s.due) > 0
}
