package upstream

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// staged is a workload without pods in the cluster, and one pod from before its VPA that never gets a node.
type staged struct {
	meta       metav1.ObjectMeta
	spec       corev1.PodSpec
	vpa        object
	limitRange *corev1.LimitRange
	old        *corev1.Pod
}

func refused(err error) bool { return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) }

// stage returns false for a pod that the API server refuses even without VPA.
func (s *staged) stage(t *testing.T, c kit.Cluster) bool {
	t.Helper()
	s.old = podOf(s.meta, "", s.meta.Name+"-old", s.spec)
	s.old.Spec.SchedulerName = "none"
	err := c.Create(t.Context(), s.old)
	if refused(err) {
		return false
	}
	require.NoError(t, err)
	require.NoError(t, c.Create(t.Context(), statefulSet(s.meta, s.spec, 0)))
	vpa := c.Parse(encode(t, s.vpa))[0]
	require.NoError(t, c.Create(t.Context(), vpa))
	vpa.Object["status"] = c.Parse(encode(t, s.vpa))[0].Object["status"]
	require.NoError(t, c.Status().Update(t.Context(), vpa))
	return true
}

// admit asks the admission controller and the API server for the workload's next pod.
func (s *staged) admit(t *testing.T, c kit.Cluster) (*corev1.Pod, error) {
	t.Helper()
	pod := podOf(s.meta, "StatefulSet", s.meta.Name+"-0", s.spec)
	return pod, c.Create(t.Context(), pod, client.DryRunAll)
}

// resize asks the API server to give the old pod the sizes of the next one in place.
func (s *staged) resize(t *testing.T, c kit.Cluster, next *corev1.Pod) error {
	t.Helper()
	resized := s.old.DeepCopy()
	for i, container := range next.Spec.Containers {
		resized.Spec.Containers[i].Resources = container.Resources
	}
	return c.SubResource("resize").Patch(t.Context(), resized, client.StrategicMergeFrom(s.old), client.DryRunAll)
}

func stageNamespace(t *testing.T, c kit.Cluster, limitRange *corev1.LimitRange) {
	t.Helper()
	c.Plant(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}\n", limitRange.Namespace))
	if len(limitRange.Spec.Limits) > 0 {
		require.NoError(t, c.Create(t.Context(), limitRange.DeepCopy()))
	}
	c.Eventually("the namespace takes pods", func() bool { return c.Find("ServiceAccount "+limitRange.Namespace+"/default") != nil })
}

// awaitAdmissionController stages one more workload. Once that is resized, the controller has seen all before it.
func awaitAdmissionController(t *testing.T, c kit.Cluster, d dice) {
	t.Helper()
	last := staged{meta: metav1.ObjectMeta{Namespace: "default", Name: "last"}}
	last.spec.Containers = []corev1.Container{d.container("app", true)}
	last.vpa = d.vpa(last.meta, "StatefulSet", last.spec, object{"updateMode": "Initial"})
	require.True(t, last.stage(t, c))
	c.Eventually("the admission controller has caught up", func() bool {
		pod, err := last.admit(t, c)
		return err == nil && pod.Annotations["vpaUpdates"] != ""
	})
}

func raises(d doctor.Diagnosis, codes ...addon.Code) bool {
	return slices.ContainsFunc(d.Findings, func(f addon.Finding) bool { return f.Severity != addon.Info && slices.Contains(codes, f.Code) })
}

func assertSameSizes(t *testing.T, pod *corev1.Pod, d doctor.Diagnosis, dump string) {
	t.Helper()
	for _, row := range d.Explanation.Requests {
		name := corev1.ResourceName(row.Resource)
		show := func(list corev1.ResourceList) string {
			switch amount := list[name]; {
			case amount.IsZero():
				return ""
			case name == corev1.ResourceCPU:
				return snapshot.Format(name, amount.MilliValue())
			default:
				return snapshot.Format(name, amount.Value())
			}
		}
		i := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == row.Container })
		got := pod.Spec.Containers[i].Resources
		assert.Equal(t, []string{show(got.Requests), show(got.Limits)}, []string{row.NextRequest, row.NextLimit}, "%+v\n%s", row, dump)
	}
}

func TestDoctorForeseesWhatTheClusterDoesWithAResizedPod(t *testing.T) {
	t.Parallel()
	c, d := kit.Start(t, sandbox.Options{Workloads: sandbox.RealPrograms}), newDice()
	const version = "1.6.0"
	c.Change(0, "enable", "vpa", "--version", version)
	var all []*staged
	for i := range 12 {
		limitRange := d.limitRange(fmt.Sprint("case-", i))
		stageNamespace(t, c, limitRange)
		for j := range 20 {
			meta := metav1.ObjectMeta{Namespace: limitRange.Namespace, Name: fmt.Sprint("web", j)}
			s := &staged{meta: meta, spec: d.podSpec(), limitRange: limitRange}
			s.vpa = d.vpa(s.meta, "StatefulSet", s.spec, object{"updateMode": "InPlaceOrRecreate"})
			if s.stage(t, c) {
				all = append(all, s)
			}
		}
	}
	awaitAdmissionController(t, c, d)

	outcomes := map[string]int{}
	for _, s := range all {
		dump := encode(t, component("admission-controller", version), statefulSet(s.meta, s.spec, 2), s.vpa, s.limitRange)
		diagnosis := explain(t, dump, s.meta.Name)
		next, err := s.admit(t, c)
		// The API server ignores an admission controller that panics.
		skipped := err == nil && next.Annotations["vpaUpdates"] == ""
		assert.Equal(t, refused(err) || skipped, raises(diagnosis, addon.ResizedPodInvalid, addon.LimitRangeConflict),
			"%v\n%+v\n%s", err, diagnosis.Findings, dump)
		if refused(err) || skipped {
			outcomes[cmp.Or(string(apierrors.ReasonForError(err)), "skipped")]++
			continue
		}
		require.NoError(t, err)
		assertSameSizes(t, next, diagnosis, dump)
		err = s.resize(t, c, next)
		assert.Equal(t, err != nil, raises(diagnosis, addon.InPlaceImpossible), "%v\n%+v\n%s", err, diagnosis.Findings, dump)
		outcomes[map[bool]string{true: "in place", false: "not in place"}[err == nil]]++
	}
	t.Log(outcomes)
	for _, outcome := range []string{"Invalid", "Forbidden", "in place", "not in place"} {
		assert.Positive(t, outcomes[outcome], "no workload was %s, so the comparison means little", outcome)
	}
}
