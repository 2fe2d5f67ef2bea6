package sizing

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// setup is a workload named web, with one container and a VPA that recommends 100m and 300Mi.
type setup struct {
	kind, resources, metadata, mode, more, kubernetes string
	names                                             []string
	minHistory                                        time.Duration
}

func (u setup) plan(t *testing.T) (*plan, error) {
	template := fmt.Sprintf("{metadata: {labels: {app: web}}, spec: {containers: [{name: app, resources: %s}]}}",
		cmp.Or(u.resources, "{requests: {cpu: 1, memory: 100Mi}}"))
	workload := "apiVersion: apps/v1, kind: Deployment, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: " + template + "}"
	if u.kind == "CronJob" {
		workload = "apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: " + template + "}}}"
	}
	text := fmt.Sprintf(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web, namespace: default, %s},
 spec: {targetRef: {apiVersion: apps/v1, kind: %s, name: web}, updatePolicy: {updateMode: %q}},
 status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 100m, memory: 300Mi}}]}}}`,
		cmp.Or(u.metadata, ourLabel), cmp.Or(u.kind, "Deployment"), cmp.Or(u.mode, modeOff))
	s := read(t, "{metadata: {name: web}, "+workload+"}\n---\n"+text+"\n---\n"+u.more)
	s.KubernetesVersion, s.Probes = cmp.Or(u.kubernetes, "v1.34.0"), map[string]snapshot.Probe{"webhook": {Passed: true}}
	s.Cover(snapshot.Key{Kind: snapshot.KindHPA})
	s.Cover(snapshot.Key{Kind: snapshot.KindScaledObject})
	v := vpa{&unstructured.Unstructured{}}
	require.NoError(t, yaml.Unmarshal([]byte(text), &v.Object))
	selection := Selection{Scope: rightsize.Scope{Namespace: "default"}, Names: u.names}
	return makePlan(s, map[snapshot.Key]vpa{v.key(): v}, ApplyOptions{Selection: selection, MinHistory: u.minHistory})
}

const hpaOnCPU = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
 spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9,
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]}}`

func recorded(stage stage, harm string) string {
	return fmt.Sprintf(`%s, annotations: {%s: '{"format":1,"stage":%q,"mode":"Off","harm":%q}'}`, ourLabel, recordAnnotation, stage, harm)
}

func TestWhatApplyPlans(t *testing.T) {
	const (
		both       = "[{containerName: '*', controlledValues: RequestsOnly}]"
		onlyMemory = "[{containerName: '*', controlledValues: RequestsOnly, controlledResources: [memory]}]"
		theirs     = "labels: {team: shop}"
		week       = rightsize.DefaultMinHistory
	)
	web := []string{"web"}
	for name, c := range map[string]struct {
		setup
		outcome            report.Outcome
		mode, policy, says string
	}{
		"both resources":   {setup{}, report.Planned, modeInPlace, both, "app cpu 1 100m"},
		"an older cluster": {setup{kubernetes: "v1.32.0"}, report.Planned, modeRecreate, both, ""},
		"a CronJob":        {setup{kind: "CronJob"}, report.Planned, modeInitial, both, ""},
		"a short history":  {setup{minHistory: week}, report.Planned, modeInPlace, onlyMemory, "app memory 100Mi 300Mi"},
		"an HPA on CPU":    {setup{more: hpaOnCPU}, report.Planned, modeInPlace, onlyMemory, "HPA"},
		"an HPA on a CPU that fits": {
			setup{more: hpaOnCPU, resources: "{requests: {cpu: 100m, memory: 100Mi}}"}, report.Planned, modeInPlace, onlyMemory, "HPA",
		},
		"no node has the memory": {
			setup{more: "{apiVersion: v1, kind: Node, metadata: {name: small}, status: {allocatable: {cpu: 4, memory: 200Mi}}}"},
			report.Planned, modeInPlace, strings.Replace(onlyMemory, "memory", "cpu", 1), "RecommendationUnschedulable",
		},
		"all is withheld": {setup{minHistory: week, resources: "{requests: {cpu: 1, memory: 1Gi}}"}, report.LeftOut, "", "", "Each change"},
		"it fits":         {setup{resources: "{requests: {cpu: 100m, memory: 300Mi}}"}, report.Unchanged, "", "", "fit"},
		"a limit below the target": {
			setup{resources: "{requests: {cpu: 100m, memory: 100Mi}, limits: {memory: 200Mi}}"}, report.Planned, modeInPlace, both, "100Mi 200Mi",
		},
		"a Guaranteed pod":      {setup{resources: "{limits: {cpu: 1, memory: 1Gi}}"}, report.Planned, modeInPlace, both, "to Burstable"},
		"at its limit":          {setup{resources: "{requests: {cpu: 100m}, limits: {memory: 200Mi}}"}, report.LeftOut, "", "", "at its limit"},
		"someone else's":        {setup{metadata: theirs}, report.LeftOut, "", "", "not ours"},
		"someone else's, named": {setup{metadata: theirs, names: web}, report.Planned, modeInPlace, "null", ""},
		"one that acts":         {setup{metadata: theirs, names: web, mode: modeRecreate}, report.Unchanged, "", "", "acts already"},
		"one that Goldilocks owns": {
			setup{metadata: "labels: {creator: Fairwinds, source: goldilocks}", names: web}, report.LeftOut, "", "", "Goldilocks owns",
		},
		"one that Flux owns": {
			setup{metadata: "labels: {kustomize.toolkit.fluxcd.io/name: apps}", names: web}, report.InGit, modeInPlace, "null",
			"updateMode: InPlaceOrRecreate",
		},
		"stepped back before":   {setup{metadata: recorded(steppedBack, "it hurt")}, report.LeftOut, "", "", "it hurt"},
		"stepped back, named":   {setup{metadata: recorded(steppedBack, "it hurt"), names: web}, report.Planned, modeInPlace, both, ""},
		"killed in its soak":    {setup{metadata: recorded(soaking, ""), mode: modeRecreate}, report.Planned, modeRecreate, "null", "soak"},
		"killed stepping back":  {setup{metadata: recorded(restoring, "it hurt")}, report.Planned, "", "", "it hurt"},
		"killed in an undo":     {setup{metadata: recorded(restoring, "")}, report.LeftOut, "", "", "rightsize undo -n default web"},
		"switched off by hand":  {setup{metadata: recorded(applied, "")}, report.LeftOut, "", "", "by hand"},
		"with a damaged record": {setup{metadata: recorded("", "")}, report.LeftOut, "", "", "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := c.plan(t)
			require.NoError(t, err)
			require.Len(t, p.changes, 1)
			got := p.changes[0]
			require.Equal(t, c.outcome, got.Outcome, got.Reason)
			assert.Equal(t, c.mode, got.Mode)
			assert.Contains(t, fmt.Sprint(got.SizedWorkload), c.says)
			if c.policy != "" {
				assertPolicies(t, c.policy, got.after)
			}
		})
	}
}

func TestATurnChangesNoRequestThatThePlanLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		shown, now setup
		want       report.Outcome
	}{
		"the HPA has gone":  {setup{more: hpaOnCPU}, setup{}, report.LeftOut},
		"it is still there": {setup{more: hpaOnCPU}, setup{more: hpaOnCPU}, report.Planned},
		"an HPA has come":   {setup{}, setup{more: hpaOnCPU}, report.Planned},
	} {
		shown, err := c.shown.plan(t)
		require.NoError(t, err)
		now, err := c.now.plan(t)
		require.NoError(t, err)
		now.changes[0].keepTo(shown.changes[0])
		assert.Equal(t, c.want, now.changes[0].Outcome, name)
	}
}

func TestAMistypedNameIsRefused(t *testing.T) {
	_, err := setup{names: []string{"wbe"}}.plan(t)
	var refusal *report.InputError
	require.ErrorAs(t, err, &refusal)
	assert.Contains(t, refusal.Message, `did you mean "web"`)
}

func assertPolicies(t *testing.T, want string, v vpa) {
	t.Helper()
	got, err := yaml.Marshal(v.get("resourcePolicy", "containerPolicies"))
	require.NoError(t, err)
	assert.YAMLEq(t, want, string(got))
}

func TestNarrowingKeepsWhatTheAuthorWrote(t *testing.T) {
	for name, c := range map[string]struct{ before, excluded, want string }{
		"one container inherits the general policy": {
			"[{containerName: '*', maxAllowed: {cpu: 2}}]", "app/cpu",
			"[{containerName: '*', maxAllowed: {cpu: 2}}, {containerName: app, maxAllowed: {cpu: 2}, controlledResources: [memory]}]",
		},
		"a resource of every container": {
			"[{containerName: log, minAllowed: {cpu: 1}}]", "app/cpu log/cpu",
			"[{containerName: log, minAllowed: {cpu: 1}, controlledResources: [memory]}, {containerName: '*', controlledResources: [memory]}]",
		},
		"nothing is left of a container": {
			"[{containerName: '*'}, {containerName: app, controlledResources: [cpu], controlledValues: RequestsAndLimits}]", "app/cpu",
			"[{containerName: '*'}, {containerName: app, controlledResources: [cpu], mode: 'Off'}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var before []any
			require.NoError(t, yaml.Unmarshal([]byte(c.before), &before))
			v, excluded := offVPA(), exclusions{}
			v.set(before, "resourcePolicy", "containerPolicies")
			for word := range strings.FieldsSeq(c.excluded) {
				container, resource, _ := strings.Cut(word, "/")
				excluded[request{container, rightsize.Resource(resource)}] = "withheld"
			}
			for range 2 {
				narrow(v, []string{"app", "log"}, excluded)
				assertPolicies(t, c.want, v)
			}
		})
	}
}
