package sizing

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// switched is when the VPA of a test began to act.
var switched = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

type edit func(*corev1.Pod)

// pod is a day old and ready, with one container that requests a core.
func pod(name string, edits ...edit) *corev1.Pod {
	p := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), CreationTimestamp: metav1.NewTime(switched.Add(-24 * time.Hour))},
		Spec:       corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "app"}}},
		Status: corev1.PodStatus{
			Phase:             corev1.PodRunning,
			Conditions:        []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{{Name: "app", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}},
		},
	}
	for _, e := range slices.Concat([]edit{cpu("1")}, edits) {
		e(p)
	}
	return p
}

func cpu(amount string) edit {
	return func(p *corev1.Pod) {
		p.Spec.Containers[0].Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse(amount)}
	}
}

var shrunk = cpu("100m")

func unready(p *corev1.Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse }

func backingOff(p *corev1.Pod) {
	unready(p)
	p.Status.ContainerStatuses[0].State = corev1.ContainerState{}
}

func pending(p *corev1.Pod) {
	backingOff(p)
	p.Status.Phase, p.Spec.NodeName = corev1.PodPending, ""
}

func created(after time.Duration) edit {
	return func(p *corev1.Pod) { p.CreationTimestamp = metav1.NewTime(switched.Add(after)) }
}

func restarted(count int32, reason string, after time.Duration) edit {
	return func(p *corev1.Pod) {
		status := &p.Status.ContainerStatuses[0]
		status.RestartCount = count
		status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
			Reason: reason, ExitCode: 1, FinishedAt: metav1.NewTime(switched.Add(after)),
		}
	}
}

func restartsOnResize(p *corev1.Pod) {
	p.Spec.Containers[0].ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: "cpu", RestartPolicy: corev1.RestartContainer}}
}

func resizeHeld(reason string) edit {
	return func(p *corev1.Pod) {
		held := corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: reason}
		p.Status.Conditions = append(p.Status.Conditions, held)
	}
}

func pods(all ...*corev1.Pod) []*corev1.Pod { return all }

// sight is what a soak sees at some minute, and what it must make of that.
type sight struct {
	minute float64
	pods   []*corev1.Pod
	want   verdict
	says   string
}

func TestSoak(t *testing.T) {
	healthy, small := pods(pod("a")), pods(pod("a", shrunk))
	starved := pods(pod("a", backingOff, restarted(7, oomKilled, -time.Minute)))
	for name, c := range map[string]struct {
		before []*corev1.Pod
		sights []sight
	}{
		"it lasts from the change, not from the switch": {healthy, []sight{
			{1, healthy, changing, "1 to go"}, {4, small, watching, ""}, {13, small, watching, ""}, {14, small, passed, ""},
		}},
		"a later resize does not prolong it": {healthy, []sight{{1, small, watching, ""}, {11, pods(pod("a", cpu("90m"))), passed, ""}}},
		"an OOM kill": {healthy, []sight{
			{1, small, watching, ""}, {9, pods(pod("a", shrunk, restarted(1, oomKilled, 0))), harmed, "app of Pod a was OOM-killed"},
		}},
		"a restart of a new pod": {healthy, []sight{{1, pods(pod("b", shrunk, restarted(1, "Error", 0))), harmed, "exit status 1"}}},
		"an OOM kill without a restart": {healthy, []sight{{1, pods(pod("b", func(p *corev1.Pod) {
			p.Status.Phase = corev1.PodFailed
			p.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: oomKilled}}
		})), harmed, "OOM-killed"}}},
		"an eviction by the kubelet": {healthy, []sight{
			{1, pods(pod("a", shrunk, func(p *corev1.Pod) { p.Status.Reason = "Evicted" })), harmed, "the kubelet has ended"},
		}},
		"old restarts": {pods(pod("a", restarted(3, "Error", -5*time.Hour))), []sight{
			{1, pods(pod("a", shrunk, restarted(3, "Error", -5*time.Hour))), watching, ""},
			{2, pods(pod("a", shrunk, restarted(4, "Error", 0))), harmed, "restarted"},
		}},
		"one restart that the resize policy asks for": {pods(pod("a", restartsOnResize)), []sight{
			{1, pods(pod("a", restartsOnResize, shrunk, restarted(1, "Completed", 0))), watching, ""},
			{2, pods(pod("a", restartsOnResize, shrunk, restarted(2, "Error", 0))), harmed, "restarted"},
		}},
		"a starved pod is blamed only after its change": {starved, []sight{
			{1, pods(pod("a", backingOff, restarted(8, oomKilled, 0))), changing, ""},
			{2, pods(pod("a", cpu("2"), backingOff, restarted(8, oomKilled, 0))), watching, ""},
			{3, pods(pod("a", cpu("2"), restarted(9, oomKilled, 0))), watching, ""},
			{4, pods(pod("a", cpu("2"), restarted(10, oomKilled, 0))), harmed, "OOM-killed"},
		}},
		"a pod that stays Pending": {healthy, []sight{
			{1, pods(pod("b", pending)), watching, ""}, {6.1, pods(pod("b", pending)), harmed, "Pending for 5m"},
		}},
		"a pod that is unready at the end": {healthy, []sight{
			{1, small, watching, ""}, {10.9, small, watching, ""}, {11.1, pods(pod("a", shrunk, unready)), watching, "to be ready"},
			{11.5, pods(pod("a", shrunk, unready)), harmed, "unready for 30s"},
		}},
		"a slow start after the restart of a resize": {pods(pod("a", restartsOnResize)), []sight{
			{1, pods(pod("a", restartsOnResize, shrunk)), watching, ""},
			{5, pods(pod("a", restartsOnResize, shrunk, unready, restarted(1, "Completed", 0))), watching, ""},
			{6.1, pods(pod("a", restartsOnResize, shrunk, unready, restarted(1, "Completed", 0))), harmed, "unready for 5m"},
		}},
		"a pod that does not come back": {healthy, []sight{{1, nil, watching, ""}, {5.1, nil, lacking, "only 0 of its 1"}}},
		"an updater that does nothing":  {healthy, []sight{{5.1, healthy, stalled, "has not changed Pod a"}}},
		"a resize that the kubelet defers": {healthy, []sight{
			{9, pods(pod("a", shrunk, resizeHeld("Deferred"))), watching, ""}, {18, small, watching, ""}, {19, small, passed, ""},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSoak(limits{10 * time.Minute, 5 * time.Minute}, &record{}, c.before, []string{"a"}, 1, switched)
			for _, seen := range c.sights {
				got, text := s.judge(seen.pods, switched.Add(time.Duration(seen.minute*float64(time.Minute))))
				assert.Equal(t, seen.want, got, "at minute %v: %s", seen.minute, text)
				assert.Contains(t, text, seen.says)
			}
		})
	}
}

func TestAResumedSoakCountsWhatHappenedInBetween(t *testing.T) {
	r := &record{Stage: soaking, Since: switched, Usual: sizesOf(pod("a"))}
	for name, c := range map[string]struct {
		pod  *corev1.Pod
		want verdict
	}{
		"a resized pod was killed":       {pod("a", shrunk, restarted(1, oomKilled, time.Minute)), harmed},
		"a new pod has restarted":        {pod("b", created(time.Minute), restarted(1, "Error", 2*time.Minute)), harmed},
		"the restart was before":         {pod("a", shrunk, restarted(1, oomKilled, -time.Minute)), watching},
		"the resize asked for a restart": {pod("a", shrunk, restartsOnResize, restarted(1, "Completed", time.Minute)), watching},
		"VPA has not changed the pod":    {pod("a", restarted(1, oomKilled, time.Minute)), watching},
	} {
		now := switched.Add(20 * time.Minute)
		got, text := newSoak(limits{time.Minute, time.Minute}, r, pods(c.pod), nil, 1, now).judge(pods(c.pod), now)
		assert.Equal(t, c.want, got, "%s: %s", name, text)
	}
}
