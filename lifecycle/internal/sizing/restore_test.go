package sizing

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/report"
)

func template(millicores int64) *snapshot.PodSpec {
	return &snapshot.PodSpec{Containers: []snapshot.Container{{Name: "app", Requests: snapshot.Amounts{CPU: &millicores}}}}
}

func workload(replicas int) *doctor.Workload {
	return &doctor.Workload{Template: template(1000), Replicas: replicas}
}

func offVPA() vpa {
	v := vpa{&unstructured.Unstructured{Object: map[string]any{}}}
	v.setMode(modeOff)
	return v
}

func TestHowAPodGetsItsRequestsBack(t *testing.T) {
	r := newRecord(offVPA(), workload(3), pods(pod("a"), pod("b"), pod("odd", cpu("3")))).at(restoring, switched)
	withMemory := func(p *corev1.Pod) { p.Spec.Containers[0].Resources.Requests["memory"] = resource.MustParse("1Gi") }
	marked := func(p *corev1.Pod) { p.Annotations = map[string]string{"vpaUpdates": "cpu request"} }
	injected := func(p *corev1.Pod) { p.Spec.Containers = append(p.Spec.Containers, corev1.Container{Name: "proxy"}) }
	for name, c := range map[string]struct {
		pod      *corev1.Pod
		kind     snapshot.Kind
		template int64
		want     report.PodAction
		goal     int64
	}{
		"one that VPA has not changed":           {pod: pod("a")},
		"a shrunk one":                           {pod: pod("a", shrunk), want: report.InPlace, goal: 1000},
		"one that differed before":               {pod: pod("odd", shrunk), want: report.InPlace, goal: 3000},
		"the template has changed since":         {pod: pod("a", shrunk), template: 200, want: report.InPlace, goal: 200},
		"VPA has added a request":                {pod: pod("a", withMemory), want: report.Evict, goal: 1000},
		"a restart needs the budget":             {pod: pod("a", shrunk, restartsOnResize), want: report.Evict, goal: 1000},
		"unless the pod is down already":         {pod: pod("a", shrunk, restartsOnResize, unready), want: report.InPlace, goal: 1000},
		"a sidecar that the record lacks":        {pod: pod("a", injected, marked), want: report.Evict},
		"unless VPA has not sized the pod":       {pod: pod("a", injected)},
		"a Pending one":                          {pod: pod("a", shrunk, pending), want: report.Evict, goal: 1000},
		"a Job's pod is never evicted":           {pod: pod("a", withMemory), kind: snapshot.KindCronJob, want: report.Stay, goal: 1000},
		"a new one with a LimitRange's defaults": {pod: pod("c", withMemory, created(time.Second))},
		"a new one that VPA has still sized":     {pod: pod("c", shrunk, marked, created(time.Second)), want: report.InPlace, goal: 1000},
		"its node has no room for the old size":  {pod: pod("a", resizeHeld(corev1.PodReasonInfeasible)), want: report.Evict},
	} {
		t.Run(name, func(t *testing.T) {
			w := &doctor.Workload{Template: template(1000)}
			if w.Kind = c.kind; c.template > 0 {
				w.Template = template(c.template)
			}
			plan := newRestoration(r, w, nil, "")
			plan.moves(pods(c.pod), switched)
			moves := plan.moves(pods(c.pod), switched)
			if c.want == "" {
				assert.Empty(t, moves)
				return
			}
			require.Len(t, moves, 1)
			assert.Equal(t, c.want, moves[0].Action, moves[0].Why)
			assert.Equal(t, size{CPU: c.goal}, moves[0].goal["app"])
		})
	}
}

func TestRestoringWaitsForAllPodsThatWereWellBefore(t *testing.T) {
	hurt := pods(pod("a", unready), pod("b", unready), pod("c"))
	w := &doctor.Workload{Replicas: 3}
	assert.Equal(t, 3, newRestoration(&record{}, w, hurt, "").fewestReady)
	assert.Equal(t, 2, newRestoration(&record{Unready: 1}, w, hurt, "").fewestReady)
	assert.Equal(t, 1, newRestoration(&record{Unready: 3}, w, hurt, "").fewestReady)
}

func TestAPodThatHasGoneMissingIsStillWanted(t *testing.T) {
	for name, c := range map[string]struct {
		before         []*corev1.Pod
		replicas, want int
	}{
		"its replacement cannot be made": {pods(pod("a"), pod("b"), pod("c")), 3, 3},
		"it was missing before":          {pods(pod("a"), pod("b")), 3, 2},
		"the workload was scaled down":   {pods(pod("a"), pod("b"), pod("c")), 2, 2},
	} {
		r, left := newRecord(offVPA(), workload(3), c.before), pods(pod("a"), pod("b"))
		assert.Equal(t, c.want, newRestoration(r, workload(c.replicas), left, "").fewestReady, name)
		assert.Equal(t, c.want, r.wanted(workload(c.replicas), left), name)
	}
}

func TestARecordOfARolloutGivesLaterPodsTheNewTemplate(t *testing.T) {
	rollout := pods(pod("old-1", cpu("200m")), pod("old-2", cpu("200m")), pod("new-1"))
	r := newRecord(offVPA(), workload(3), rollout)
	assert.Equal(t, sizes{"app": {CPU: 1000}}, r.earlier(pod("new-2")))
	assert.Equal(t, sizes{"app": {CPU: 200}}, r.earlier(pod("old-1")))

	// A webhook that overrides every pod would do so to a later one too.
	assert.Equal(t, sizes{"app": {CPU: 200}}, newRecord(offVPA(), workload(2), rollout[:2]).earlier(pod("new-2")))
}

// formatOne must stay readable: it is on the VPAs of users' clusters.
const formatOne = `{"format":1,"stage":"Applied","since":"2026-03-01T12:00:00Z","mode":"Off",` +
	`"usual":{"app":{"cpuMillis":1000}},"exceptions":{"odd":{"app":{"cpuMillis":3000}}},"template":{"app":{"cpuMillis":1000}},"unready":1}`

func TestTheRecordsFormat(t *testing.T) {
	v := offVPA()
	written := newRecord(v, workload(3), pods(pod("a"), pod("b", unready), pod("odd", cpu("3")))).at(applied, switched)
	require.NoError(t, v.setRecord(written))
	assert.JSONEq(t, formatOne, v.GetAnnotations()[recordAnnotation])
	back, err := v.record()
	require.NoError(t, err)
	assert.Equal(t, written, back)

	for text, says := range map[string]string{
		`{"format":2,"stage":["new"]}`: "format 2", `{"format":1`: "damaged", `null`: "damaged", `{"format":1,"stage":"Applied"}`: "damaged",
	} {
		v.SetAnnotations(map[string]string{recordAnnotation: text})
		_, err := v.record()
		assert.ErrorContains(t, err, says)
	}
}
