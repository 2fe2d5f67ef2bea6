package upstream

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/test/internal/programs"
)

// question is the input of test/programs/updater.
type question struct {
	VPA         object
	StatefulSet *appsv1.StatefulSet
	DaemonSet   *appsv1.DaemonSet
	LimitRange  *corev1.LimitRange
	Pods        []*corev1.Pod
}

func (d dice) updatePolicy() object {
	policy := object{"updateMode": oneOf(d, "Recreate", "Recreate", "InPlaceOrRecreate")}
	if d.oneIn(3) {
		policy["minReplicas"] = oneOf(d, 1, 3)
	}
	var requirements []object
	for range oneOf(d, 0, 0, 1, 2) {
		requirements = append(requirements, object{
			"resources":         oneOf(d, resources, resources[:1], resources[1:]),
			"changeRequirement": oneOf(d, "TargetHigherThanRequests", "TargetLowerThanRequests"),
		})
	}
	policy["evictionRequirements"] = requirements
	return policy
}

// live gives a pod a status. Its times are far enough from each threshold that the test's own duration cannot matter.
func (d dice) live(pod *corev1.Pod) {
	ago := func(age time.Duration) metav1.Time { return metav1.NewTime(time.Now().Add(-age)) }
	pod.Status.Phase = corev1.PodPending
	if d.oneIn(12) {
		return
	}
	pod.Spec.NodeName, pod.Status.StartTime = "node", new(ago(oneOf(d, time.Hour, 13*time.Hour)))
	if d.oneIn(12) {
		return
	}
	pod.Status.Phase = corev1.PodRunning
	if !d.oneIn(5) {
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	}
	for _, c := range pod.Spec.Containers {
		status := corev1.ContainerStatus{Name: c.Name}
		if d.oneIn(3) {
			since, ran := oneOf(d, 0, time.Hour), oneOf(d, time.Minute, time.Minute, time.Hour)
			status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
				Reason: oneOf(d, "OOMKilled", "OOMKilled", "Error"), StartedAt: ago(since + ran), FinishedAt: ago(since),
			}
		}
		if d.oneIn(10) {
			status.Resources = new(d.container(c.Name, false).Resources)
		}
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
	}
}

func (d dice) question(namespace string) question {
	meta, spec, replicas := metav1.ObjectMeta{Namespace: namespace, Name: "web"}, d.podSpec(), oneOf[int32](d, 1, 2, 2, 3, 4, 5)
	kind := oneOf(d, "StatefulSet", "StatefulSet", "DaemonSet")
	q := question{VPA: d.vpa(meta, kind, spec, d.updatePolicy()), LimitRange: d.limitRange(namespace)}
	var ready int32
	for i := range max(replicas-oneOf[int32](d, 0, 0, 0, 1), 1) {
		pod := podOf(meta, kind, fmt.Sprint("web-", i), spec)
		d.live(pod)
		q.Pods, ready = append(q.Pods, pod), ready+int32(len(pod.Status.Conditions))
	}
	set := statefulSet(meta, spec, replicas)
	if kind == "StatefulSet" {
		q.StatefulSet = set
		return q
	}
	q.DaemonSet = &appsv1.DaemonSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: kind}, ObjectMeta: meta,
		Spec:   appsv1.DaemonSetSpec{Selector: set.Spec.Selector, Template: set.Spec.Template},
		Status: appsv1.DaemonSetStatus{DesiredNumberScheduled: replicas, NumberReady: ready},
	}
	return q
}

func (q question) dump(t *testing.T) string {
	t.Helper()
	objects := []any{component("updater", *updater), q.VPA, q.LimitRange}
	if q.DaemonSet != nil {
		objects = append(objects, q.DaemonSet)
	} else {
		objects = append(objects, q.StatefulSet)
	}
	for _, pod := range q.Pods {
		objects = append(objects, pod)
	}
	return encode(t, objects...)
}

func askUpdater(t *testing.T, questions []question) (answers [][]string) {
	t.Helper()
	program, err := programs.UpdaterPicks(t.Context(), *updater)
	require.NoError(t, err)
	input, err := json.Marshal(questions)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Stdin = bytes.NewReader(input)
	result, err := programs.Run(cmd)
	require.NoError(t, err)
	require.Zero(t, result.Code, result.Stderr)
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &answers))
	return answers
}

func TestDoctorPicksThePodsThatTheUpdaterPicks(t *testing.T) {
	t.Parallel()
	d := newDice()
	questions := make([]question, 600)
	for i := range questions {
		questions[i] = d.question(fmt.Sprint("case-", i))
	}
	actions := map[string]int{}
	for i, want := range askUpdater(t, questions) {
		dump := questions[i].dump(t)
		pods := explain(t, dump, "web").Explanation.Pods
		if len(pods) == 0 {
			// Doctor foresees nothing for a workload whose pods are all Pending, and reports that instead.
			continue
		}
		if want == nil {
			require.Contains(t, fmt.Sprint(pods), "crashes", dump)
			continue
		}
		var got []string
		for _, pod := range pods {
			actions[string(pod.Action)]++
			if pod.Action == "Evict" || pod.Action == "InPlace" {
				got = append(got, pod.Name)
			}
		}
		assert.ElementsMatch(t, want, got, "%+v\n%s", pods, dump)
	}
	t.Log(actions)
	for _, action := range []string{"Stay", "InPlace", "Evict", "Blocked"} {
		assert.Greater(t, actions[action], 100, "too few pods were foreseen as %s for the comparison to mean much", action)
	}
}
