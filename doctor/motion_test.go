package doctor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func (o objects) leaving() objects {
	return o.with("namespace: shop", `namespace: shop, deletionTimestamp: "2020-01-01T00:00:00Z"`)
}

func (o objects) fresh() objects {
	return o.with("namespace: shop", `namespace: shop, creationTimestamp: "`+time.Now().UTC().Format(time.RFC3339)+`"`)
}

func (o objects) pending(reason string) objects {
	return o.with(running, `status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: "`+reason+`"}}}]}`)
}

// counting gives workloads the number of pods that their controller last saw.
func (o objects) counting(pods string) objects {
	return o.with("spec: {replicas", "status: {replicas: "+pods+"}, spec: {replicas")
}

// An eviction is VPA at work, so no moment of one may look like a fault, whatever the status of a budget or a quota has caught up with.
func TestNoMomentOfAnEvictionIsAFault(t *testing.T) {
	for kind, c := range map[string]struct {
		owners objects
		direct string
	}{
		"Deployment":  {workload("Deployment", "") + workload("ReplicaSet", "Deployment"), "ReplicaSet"},
		"StatefulSet": {workload("StatefulSet", ""), "StatefulSet"},
	} {
		evicted, next := pod("b", c.direct).leaving(), pod("c", c.direct).fresh()
		for moment, m := range map[string]struct {
			pods objects
			// counted is the number of pods in the status, beside those that stay.
			counted int
		}{
			"the pod is told to stop":  {evicted, 1},
			"its controller knows":     {evicted, 0},
			"it is gone unnoticed":     {"", 1},
			"the next is made":         {next.pending(""), 0},
			"the next starts":          {next.pending("ContainerCreating"), 1},
			"the next runs beside it":  {evicted + next, 1},
			"the status has to follow": {next, 0},
		} {
			counts := []string{"0", "1", "2"}
			pair := c.owners.counting(counts[m.counted+1]) + pod("a", c.direct) + m.pods + vpa(kind)
			for setUp, o := range map[string]objects{
				"two pods": pair,
				"one pod": c.owners.with("replicas: 2", "replicas: 1").counting(counts[m.counted]) + m.pods +
					vpa(kind).mode("Recreate, minReplicas: 1"),
				"a budget": pair + budget("minAvailable: 1").with("spec:", "status: {expectedPods: 1}, spec:"),
			} {
				t.Run(kind+"/"+moment+"/"+setUp, func(t *testing.T) {
					s := read(t, o)
					live(snapshot.KindPod)(s)
					assert.Empty(t, problems(doctor.Examine(s, "")))
					requireSameWhenSaved(t, s)
				})
			}
		}
	}
}

func TestAWorkloadThatWaitsForAPodGetsANote(t *testing.T) {
	o := workload("StatefulSet", "") + pod("a", "StatefulSet") + pod("b", "StatefulSet").leaving() + vpa("StatefulSet")
	findings := doctor.Examine(read(t, o), "").Findings
	require.Len(t, findings, 1)
	assert.Equal(t, addon.TooFewReplicas, findings[0].Code)
	assert.Equal(t, addon.Info, findings[0].Severity)
	assert.Contains(t, findings[0].Message, "1 of its 2 pods")
}

func motionScenarios() scenarios {
	owners, v := workload("Deployment", "")+workload("ReplicaSet", "Deployment"), vpa("Deployment")
	a, evicted := pod("a", "ReplicaSet"), pod("b", "ReplicaSet").leaving()
	alone, mayStop := owners.with("replicas: 2", "replicas: 1"), v.mode("Recreate, minReplicas: 1")
	neighbour := (workload("StatefulSet", "") + pod("x", "StatefulSet") + pod("y", "StatefulSet").leaving()).with("app: web", "app: db")
	both := budget("minAvailable: 3").with("matchLabels: {app: web}", "matchExpressions: [{key: app, operator: Exists}]")
	return scenarios{
		addon.TooFewReplicas: {
			{name: "a custom owner replaces a pod", objects: scalable("Pool", "") + pod("a", "Pool") + pod("b", "Pool").leaving() + vpa("Pool")},
			{name: "a DaemonSet replaces a pod",
				objects: workload("DaemonSet", "").with("spec: {replicas: 2, ", "status: {desiredNumberScheduled: 2}, spec: {") +
					pod("a", "DaemonSet") + pod("b", "DaemonSet").leaving() + vpa("DaemonSet")},
			{name: "scaled down to one", objects: alone.counting("2") + a + evicted + v, on: "size", says: says("Run more replicas")},
			{name: "one new pod", objects: alone + a.fresh() + v, on: "size"},
			{
				name: "too few even when all are back", objects: owners + a + evicted + v.mode("Recreate, minReplicas: 3"), on: "size",
				says: says(`"minReplicas":2`),
			},
			{
				name: "the second pod never comes", objects: owners.counting("1") + a + v, on: "size",
				says: says("should have 2", "describe deployment/web"),
			},
		},
		addon.NoPodsMatched: {
			{
				name: "the next pod finds no node",
				objects: alone +
					a.fresh().with(running, `status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}`) +
					mayStop, on: "size",
			},
			{name: "the next pod has no image", objects: alone + a.fresh().pending("ImagePullBackOff") + mayStop, on: "size"},
			{name: "the next pod never starts", objects: alone + a.pending("ContainerCreating") + mayStop, on: "size"},
			{name: "no pod has ever run", objects: alone + a.fresh().pending("") + mayStop.silent(), on: "size"},
			{
				name: "scaled to zero just now", objects: owners.with("replicas: 2", "replicas: 0").counting("1") + evicted + v, on: "size",
				says: says("scaled to zero"),
			},
			{name: "a DaemonSet that makes no pod",
				objects: workload("DaemonSet", "").with("spec: {replicas: 2, ", "status: {desiredNumberScheduled: 2}, spec: {") + vpa("DaemonSet"),
				prepare: live(snapshot.KindPod), on: "size"},
		},
		addon.EvictionBlocked: {
			{name: "a neighbour under the same budget replaces a pod", objects: deployment("") + v + neighbour + both},
			{name: "no pod to spare even when all are back", objects: owners + a + evicted + v + budget("minAvailable: 2"), on: "size"},
		},
		addon.ResourceQuotaConflict: {
			{
				name:    "an evicted pod still counts as used",
				objects: deployment("") + pod("c", "ReplicaSet").leaving() + v + quota("requests.memory: 2Gi", "requests.memory: 384Mi"),
			},
		},
	}
}
