package prove

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

func object(t *testing.T, kind kube.Kind, fields string) *kube.Object {
	t.Helper()
	o := &kube.Object{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), &o.Object))
	o.SetGroupVersionKind(kind.GroupVersionKind)
	o.SetName("a")
	return o
}

func TestARolloutIsJudgedByItsStrategy(t *testing.T) {
	const (
		done     = Kind(-1)
		onDelete = "updateStrategy: {type: OnDelete}"
		twoOld   = "replicas: 2, availableReplicas: 2"
		twoNodes = "desiredNumberScheduled: 2, currentNumberScheduled: 2, "
	)
	for name, c := range map[string]struct {
		kind                   kube.Kind
		rendered, spec, status string
		want                   Kind
	}{
		"no replicas":           {kube.Deployment, "replicas: 0", "replicas: 0", "", done},
		"on its way to none":    {kube.Deployment, "replicas: 0", "replicas: 0", twoOld, Surging},
		"an HPA scaled it up":   {kube.Deployment, "replicas: 1", "replicas: 2", twoOld + ", updatedReplicas: 2", done},
		"an HPA wants more":     {kube.Deployment, "replicas: 2", "replicas: 3", twoOld + ", updatedReplicas: 2", Short},
		"an old pod is left":    {kube.Deployment, "", "replicas: 1", twoOld + ", updatedReplicas: 1", Surging},
		"the chart pauses it":   {kube.Deployment, "paused: true", "replicas: 2, paused: true", twoOld, done},
		"paused from the start": {kube.Deployment, "paused: true", "paused: true", "", Down},
		"someone pauses it":     {kube.Deployment, "", "replicas: 2, paused: true", twoOld, Surging},

		"no node":            {kube.DaemonSet, "", "", "", done},
		"one node is broken": {kube.DaemonSet, "", "", twoNodes + "numberAvailable: 1, updatedNumberScheduled: 2", Short},
		"old daemons":        {kube.DaemonSet, "", "", twoNodes + "numberAvailable: 2", Surging},
		"daemons on delete":  {kube.DaemonSet, "", onDelete, twoNodes + "numberAvailable: 2", done},

		"old members":        {kube.StatefulSet, "", "replicas: 2", twoOld, Surging},
		"members on delete":  {kube.StatefulSet, "", "replicas: 2, " + onDelete, twoOld, done},
		"on delete and down": {kube.StatefulSet, "", "replicas: 2, " + onDelete, "replicas: 2", Down},
		"before a partition": {kube.StatefulSet, "", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", twoOld, Surging},
		"up to a partition": {
			kube.StatefulSet, "", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}", twoOld + ", updatedReplicas: 1", done,
		},
	} {
		want := object(t, c.kind, "spec: {"+c.rendered+"}")
		live := object(t, c.kind, fmt.Sprintf("spec: {%s}, status: {%s}", c.spec, c.status))
		got := done
		if p := progressOf(want, live); !p.complete() {
			got = incomplete(live, "a", p, time.Now()).Kind
		}
		assert.Equal(t, c.want, got, name)

		live.SetGeneration(1)
		assert.False(t, progressOf(want, live).complete(), "%s, before the controller sees it", name)
	}
}

// With no cluster, any read would panic.
func TestLiveObjectsAreJudgedWithoutARead(t *testing.T) {
	widget := kube.Kind{GroupVersionKind: kube.Addon.GroupVersion().WithKind("Widget")}
	const service = "service: {namespace: ns, name: s}"
	for name, c := range map[string]struct {
		kind           kube.Kind
		rendered, live string
		fault          Kind
		code           addon.Code
		message        string
	}{
		"plain":   {kind: kube.ConfigMap, live: "data: {}"},
		"missing": {kind: kube.ConfigMap, fault: Diagnosed, code: addon.Drifted, message: "missing"},
		"terminating": {
			kind: kube.Secret, live: "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}", fault: Down, code: addon.DeletionHeld,
		},
		"scaled to zero": {
			kind: kube.Deployment, rendered: "spec: {replicas: 1}", live: "spec: {replicas: 0}", fault: Diagnosed, code: addon.Drifted,
		},
		"meant to be zero":     {kind: kube.Deployment, rendered: "spec: {replicas: 0}", live: "spec: {replicas: 0}"},
		"a Job that cleans up": {kind: kube.Job, rendered: "spec: {ttlSecondsAfterFinished: 0}"},
		"a suspended Job":      {kind: kube.Job, live: "spec: {suspend: true}"},
		"a failed Job": {
			kind: kube.Job, live: "status: {conditions: [{type: Failed, status: 'True', message: too often}]}",
			fault: Diagnosed, code: addon.RolloutIncomplete, message: "too often",
		},
		"a resource that is not ready": {
			kind: widget, live: "status: {conditions: [{type: Ready, status: 'False', message: no issuer}]}",
			fault: Down, code: addon.RolloutIncomplete, message: "no issuer",
		},
		"an available API": {kind: kube.APIService, live: "status: {conditions: [{type: Available, status: 'True'}]}"},
		"a dead API": {
			kind: kube.APIService, live: "status: {conditions: [{type: Available, status: 'False', reason: MissingEndpoints}]}",
			fault: Down, code: addon.APIServiceUnavailable, message: "MissingEndpoints",
		},
		"a webhook with a URL": {kind: kube.MutatingWebhook, live: "webhooks: [{name: w, clientConfig: {url: 'https://w.test'}}]"},
		"a blank CA bundle": {
			kind: kube.ValidatingWebhook, live: "webhooks: [{name: w, clientConfig: {caBundle: Cg==, " + service + "}}]",
			fault: Down, code: addon.WebhookNotReady, message: "the webhook w has no CA bundle",
		},
		"a conversion without a CA bundle": {
			kind: kube.CRD, live: "spec: {conversion: {webhook: {clientConfig: {" + service + "}}}}",
			fault: Down, code: addon.WebhookNotReady, message: "its conversion webhook has no CA bundle",
		},
	} {
		set := &desire.Set{Def: &addon.Definition{Name: "toy", Declared: &v1alpha1.AddonDefinitionSpec{}}}
		o := Options{Live: desire.Objects{}}
		want := object(t, c.kind, c.rendered)
		if c.live != "" {
			o.Live[kube.Ref(want)] = object(t, c.kind, c.live)
		}
		if c.kind == kube.CRD {
			o.CRDs = []*kube.Object{o.Live[kube.Ref(want)]}
		} else {
			set.Released = []*kube.Object{want}
		}
		health, err := Examine(t.Context(), nil, set, o)
		require.NoError(t, err, name)
		if c.code == "" {
			assert.Empty(t, health.Faults, name)
			continue
		}
		require.Len(t, health.Faults, 1, name)
		fault := health.Faults[0]
		assert.Equal(t, c.fault, fault.Kind, name)
		assert.Equal(t, c.code, fault.Code, name)
		assert.Contains(t, fault.Message, c.message, name)
		assert.NotEmpty(t, fault.Component, name)
	}
}

func TestComponentsAreNamedAfterTheirWorkloads(t *testing.T) {
	const spec = "spec: {replicas: 3, template: {spec: {containers: [{image: i}]}}}"
	set := &desire.Set{Def: &addon.Definition{Declared: &v1alpha1.AddonDefinitionSpec{}}}
	set.Released = []*kube.Object{object(t, kube.Deployment, spec), object(t, kube.DaemonSet, ""), object(t, kube.StatefulSet, spec)}
	set.Released[0].SetName("b")
	o := Options{Live: desire.Objects{}, ScaledByOthers: func(addon.ObjectRef) bool { return true }}
	for _, want := range set.Released {
		o.Live[kube.Ref(want)] = object(t, kube.Kind{GroupVersionKind: want.GroupVersionKind()}, "spec: {replicas: 0}")
	}
	health, err := Examine(t.Context(), nil, set, o)
	require.NoError(t, err)
	assert.Empty(t, health.Faults)
	assert.Equal(t, []report.Component{{Name: "b", Image: "i"}, {Name: "DaemonSet a"}, {Name: "StatefulSet a", Image: "i"}}, health.Components)
}

func TestAnOverdueChangeMakesItsOwnFaultsFinal(t *testing.T) {
	now := time.Now()
	health, _ := Health{Faults: []Fault{
		{Component: "a", Kind: Surging, Since: now}, {Component: "b", Kind: Consequence, Verdict: addon.Failed},
		{Component: "c", Kind: Consequence, Verdict: addon.Inconclusive}, {Kind: Down},
	}}.Aged(Timeline{Began: now, Now: now, Overdue: true})
	for i, age := range []Age{Final, Final, New, New} {
		assert.Equal(t, age, health.Faults[i].Age, i)
	}
}

func TestOnlyARejectionAfterTheNewestPodCounts(t *testing.T) {
	event := func(reason string, second int64) corev1.Event {
		return corev1.Event{Reason: reason, Message: fmt.Sprint(second), LastTimestamp: metav1.Unix(second, 0)}
	}
	events := []corev1.Event{event("FailedCreate", 20), event("FailedCreate", 10), event("SuccessfulDelete", 30)}
	assert.Equal(t, "20", rejection(events, nil))
	assert.Empty(t, rejection(events, []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Unix(20, 0)}}}))
}

func TestTail(t *testing.T) {
	assert.Empty(t, tail(" \n"))
	long := strings.Repeat("x", 3000)
	for log, want := range map[string]string{
		strings.Repeat("a\n", 30) + "end\n": strings.Repeat("a\n", 19) + "end",
		"\x1b[31mred\r\n":                   "[31mred",
		long + "\n" + long + "\nend":        long + "\nend",
		"start\n" + long + long:             "start\n[a line of 6000 bytes]",
	} {
		assert.Equal(t, want, tail(log))
	}
}
