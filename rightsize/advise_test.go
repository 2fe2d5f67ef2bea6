package rightsize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/doctor/snapshot"
)

var now = time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)

func ago(length time.Duration) string { return now.Add(-length).Format(time.RFC3339) }

// scene is the workload shop/web with its VPA. What is empty has a default: see objects.
type scene struct {
	kind, spec, status, pod string
	targets, policy         string
	age                     time.Duration
	others                  []string
}

func box(name, cpu, memory string, more ...string) string {
	return fmt.Sprintf("{name: %s, resources: {requests: {cpu: %s, memory: %s}}, %s}", name, cpu, memory, strings.Join(more, ", "))
}

func target(name, cpu, memory string, more ...string) string {
	return fmt.Sprintf("{containerName: %s, target: {cpu: %s, memory: %s}, %s}", name, cpu, memory, strings.Join(more, ", "))
}

func containers(all ...string) string { return "containers: [" + strings.Join(all, ", ") + "]" }

func object(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: shop}, %s}", apiVersion, kind, name, rest)
}

func checkpoint(container string, span time.Duration, samples int) string {
	return object("autoscaling.k8s.io/v1", "VerticalPodAutoscalerCheckpoint", "web-"+container, fmt.Sprintf(
		"spec: {vpaObjectName: web, containerName: %s}, status: {firstSampleStart: %q, lastSampleStart: %q, totalSamplesCount: %d}",
		container, ago(span), ago(0), samples))
}

func pod(name, ownerKind, spec, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, labels: {app: web},
		ownerReferences: [{apiVersion: apps/v1, kind: %s, name: web, controller: true}]}, spec: {%s}, status: {phase: Running, %s}}`,
		name, ownerKind, spec, status)
}

func hpa(metric string) string {
	return object("autoscaling/v2", "HorizontalPodAutoscaler", "web",
		"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9, metrics: ["+metric+"]}")
}

func limitRange(item string) string {
	return object("v1", "LimitRange", "bounds", "spec: {limits: [{type: Container, "+item+"}]}")
}

func (s scene) objects() []string {
	kind, apiVersion := cmp.Or(s.kind, "Deployment"), "apps/v1"
	spec := "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {" +
		cmp.Or(s.pod, containers(box("app", "1", "1Gi"))) + "}}, " + s.spec
	if kind == "CronJob" {
		apiVersion, spec = "batch/v1", "jobTemplate: {spec: {"+spec+"}}"
	}
	vpa := fmt.Sprintf(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler,
		metadata: {name: web, namespace: shop, creationTimestamp: %q},
		spec: {targetRef: {apiVersion: %s, kind: %s, name: web}, updatePolicy: {updateMode: "Off"}, resourcePolicy: {containerPolicies: [%s]}},
		status: {recommendation: {containerRecommendations: [%s]}}}`,
		ago(cmp.Or(s.age, 8*day)), apiVersion, kind, s.policy, cmp.Or(s.targets, target("app", "120m", "300Mi")))
	return append([]string{object(apiVersion, kind, "web", "spec: {"+spec+"}, status: {"+s.status+"}"), vpa}, s.others...)
}

func (s scene) read(t *testing.T) *snapshot.Snapshot {
	t.Helper()
	read, err := snapshot.Read([]string{"-"}, strings.NewReader("# A dump.\n"+strings.Join(s.objects(), "\n---\n")), "")
	require.NoError(t, err)
	read.Taken = now
	return read
}

func (s scene) advise(t *testing.T) Workload {
	t.Helper()
	r := Advise(s.read(t), Options{MinHistory: DefaultMinHistory, Scope: Scope{Namespace: "shop"}})
	require.Len(t, r.Workloads, 1)
	require.Equal(t, r.Workloads[0].Total, r.Total)
	return r.Workloads[0]
}

// outcome is the advice or the reason, and then the notes: "700Mi AboveLimit".
func outcome(c Container, name Resource) string {
	words := []string{string(c.Withheld[name].Reason)}
	if advice, advised := c.Advice[name]; advised {
		words[0] += Quantity(name, advice)
	}
	for _, note := range c.Notes {
		if note.Resource == name {
			words = append(words, string(note.Code))
		}
	}
	return strings.Join(words, " ")
}

func TestAdviceForAContainer(t *testing.T) {
	limited := func(requests, limits string) string {
		return containers("{name: app, resources: {requests: {" + requests + "}, limits: {" + limits + "}}}")
	}
	killed := func(since time.Duration) []string {
		return []string{pod("web-1", "Deployment", containers(box("app", "1", "1Gi")),
			fmt.Sprintf("containerStatuses: [{name: app, lastState: {terminated: {reason: OOMKilled, finishedAt: %q}}}]", ago(since)))}
	}
	const utilisation = "target: {type: Utilization, averageUtilization: 70}"
	scaledObject := func(metricType string) []string {
		return []string{object("keda.sh/v1alpha1", "ScaledObject", "web",
			"spec: {scaleTargetRef: {name: web}, triggers: [{type: memory, metricType: "+metricType+", metadata: {value: '70'}}]}")}
	}
	recommender := `{apiVersion: apps/v1, kind: Deployment, metadata: {name: vpa-recommender, namespace: kube-system},
		spec: {template: {spec: {containers: [{name: recommender, image: "registry.k8s.io/autoscaling/vpa-recommender:1.6.0",
		args: [--pod-recommendation-min-cpu-millicores=15]}]}}}}`

	for name, c := range map[string]struct {
		scene
		cpu, memory string
		verdict     Verdict
	}{
		"oversized":        {scene{}, "120m", "300Mi", Oversized},
		"rounded up":       {scene{targets: target("app", "121m", "297164212")}, "125m", "284Mi", Oversized},
		"under 10%":        {scene{targets: target("app", "901m", "1126Mi")}, "CloseEnough", "CloseEnough", Fits},
		"10%":              {scene{targets: target("app", "900m", "1127Mi")}, "900m", "1127Mi", Short},
		"10% only rounded": {scene{targets: target("app", "1096m", "1Gi")}, "CloseEnough", "CloseEnough", Fits},
		"rounding turns no reduction into a rise": {
			scene{pod: containers(box("app", "18m", "1Gi")), targets: target("app", "16m", "1Gi")}, "CloseEnough", "CloseEnough", Fits,
		},
		"no request":                 {scene{pod: containers("{name: app}")}, "120m", "300Mi", Short},
		"a limit is the request":     {scene{pod: limited("", "cpu: 125m")}, "CloseEnough", "300Mi", Short},
		"young: only the rise":       {scene{age: day, targets: target("app", "2", "300Mi")}, "2", "ShortHistory", Short},
		"a minute short of a week":   {scene{age: 7*day - time.Minute}, "ShortHistory", "ShortHistory", Held},
		"a week":                     {scene{age: 7 * day}, "120m", "300Mi", Oversized},
		"above the limit":            {scene{pod: limited("cpu: 50m", "cpu: 100m, memory: 200Mi")}, "120m AboveLimit", "300Mi AboveLimit", Short},
		"not rounded past the limit": {scene{pod: limited("cpu: 50m", "cpu: 123m"), targets: target("app", "121m", "1Gi")}, "123m", "1Gi", Short},
		"guaranteed":                 {scene{pod: limited("", "cpu: 1, memory: 1Gi")}, "120m LosesGuaranteedQoS", "300Mi", Oversized},

		"the floor": {scene{targets: target("app", "25m", "262144k")}, "25m Floor", "250Mi Floor", Oversized},
		"a rise to the floor": {
			scene{pod: containers(box("app", "10m", "32Mi")), targets: target("app", "25m", "262144k")}, "25m Floor", "250Mi Floor", AtFloor,
		},
		"the least it can measure": {scene{targets: target("app", "11m", "11500k")}, "15m Floor", "11Mi Floor", Oversized},
		"a share of the floor": {
			scene{targets: target("app", "12m", "131072k") + "," + target("proxy", "1", "1Gi")}, "15m Floor", "125Mi Floor", Oversized,
		},
		"the recommender's own floor": {
			scene{targets: target("app", "15m", "250Mi"), others: []string{recommender}}, "15m Floor", "250Mi Floor", Oversized,
		},
		"a policy's bounds": {
			scene{
				policy:  "{containerName: '*', maxAllowed: {cpu: 122m}, minAllowed: {memory: 300Mi}}",
				targets: target("app", "122m", "300Mi", "uncappedTarget: {cpu: 3, memory: 250Mi}"),
			}, "122m Capped", "300Mi Capped", Oversized,
		},
		"a policy leaves it out": {scene{policy: "{containerName: app, controlledResources: [cpu]}"}, "120m", "NoTarget", Oversized},
		"no recommendation":      {scene{targets: " "}, "NoTarget", "NoTarget", Unmeasured},
		"a LimitRange": {
			scene{
				pod:    limited("cpu: 1", "cpu: 2, memory: 1Gi"),
				others: []string{limitRange("min: {memory: 400Mi}, maxLimitRequestRatio: {cpu: 4}")},
			},
			"500m Capped", "400Mi Capped", Oversized,
		},
		"a LimitRange's default": {
			scene{pod: containers("{name: app}"), others: []string{limitRange("defaultRequest: {cpu: 125m, memory: 1Gi}")}},
			"CloseEnough", "300Mi", Oversized,
		},

		"an HPA": {
			scene{others: []string{hpa("{type: Resource, resource: {name: cpu, " + utilisation + "}}")}}, "Autoscaled", "300Mi", Oversized,
		},
		"an HPA withholds a rise too": {
			scene{targets: target("app", "2", "1Gi"), others: []string{hpa("")}}, "Autoscaled", "CloseEnough", Held,
		},
		"an HPA on an amount": {
			scene{others: []string{hpa("{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}")}},
			"120m", "300Mi", Oversized,
		},
		"an HPA on another container": {
			scene{others: []string{hpa("{type: ContainerResource, containerResource: {name: cpu, container: proxy, " + utilisation + "}}")}},
			"120m", "300Mi", Oversized,
		},
		"a ScaledObject":              {scene{others: scaledObject("Utilization")}, "120m", "Autoscaled", Oversized},
		"a ScaledObject on an amount": {scene{others: scaledObject("AverageValue")}, "120m", "300Mi", Oversized},
		"an OOM kill":                 {scene{others: killed(time.Hour)}, "120m", "RecentOOM OOMKilled", OOMKilled},
		"an OOM kill that ended the pod": {
			scene{others: []string{strings.NewReplacer("Running", "Failed", "lastState", "state").Replace(killed(time.Hour)[0])}},
			"120m", "RecentOOM OOMKilled", OOMKilled,
		},
		"an OOM kill long ago": {scene{others: killed(30 * day)}, "120m", "300Mi", Oversized},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.advise(t)
			assert.Equal(t, c.cpu, outcome(w.Containers[0], CPU))
			assert.Equal(t, c.memory, outcome(w.Containers[0], Memory))
			assert.Equal(t, c.verdict, w.Verdict)
		})
	}
}

func TestTotals(t *testing.T) {
	const sidecar = "restartPolicy: Always"
	app := containers(box("app", "1", "1Gi"))
	starting := func(all ...string) string { return app + ", initContainers: [" + strings.Join(all, ", ") + "]" }
	sum := func(millis, mebibytes int64) Sum { return Sum{millis, mebibytes * mebibyte} }
	resized := containers(box("app", "120m", "300Mi"))
	job := `{apiVersion: batch/v1, kind: Job, metadata: {name: web, namespace: shop,
		ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: web, controller: true}]}, spec: {template: {spec: {` + app + `}}}}`

	for name, c := range map[string]struct {
		scene
		replicas          int
		requested, change Sum
	}{
		"one replica by default": {scene{}, 1, sum(1000, 1024), sum(-880, -724)},
		"three replicas":         {scene{spec: "replicas: 3"}, 3, sum(3000, 3072), sum(-2640, -2172)},
		"zero replicas":          {scene{spec: "replicas: 0"}, 0, Sum{}, Sum{}},
		"a DaemonSet":            {scene{kind: "DaemonSet", status: "desiredNumberScheduled: 5"}, 5, sum(5000, 5120), sum(-4400, -3620)},
		"an idle CronJob":        {scene{kind: "CronJob"}, 0, Sum{}, Sum{}},
		"a running CronJob": {
			scene{kind: "CronJob", others: []string{job, strings.Replace(pod("web-1", "Job", app, ""), "apps/", "batch/", 1)}},
			1, sum(1000, 1024), sum(-880, -724),
		},
		"two containers": {
			scene{
				pod:     containers(box("app", "1", "1Gi"), box("proxy", "100m", "64Mi")),
				targets: target("proxy", "300m", "64Mi") + "," + target("app", "120m", "300Mi"),
			}, 1, sum(1100, 1088), sum(-680, -724),
		},
		"a sidecar adds":         {scene{pod: starting(box("proxy", "100m", "64Mi", sidecar))}, 1, sum(1100, 1088), sum(-880, -724)},
		"a small init container": {scene{pod: starting(box("setup", "100m", "64Mi"))}, 1, sum(1000, 1024), sum(-880, -724)},
		"a large init container": {scene{pod: starting(box("setup", "500m", "2Gi"))}, 1, sum(1000, 2048), sum(-500, 0)},
		"an init container after a sidecar": {
			scene{pod: starting(box("proxy", "100m", "64Mi", sidecar), box("setup", "500m", "2Gi"))}, 1, sum(1100, 2112), sum(-500, 0),
		},
		"an init container before a sidecar": {
			scene{pod: starting(box("setup", "500m", "2Gi"), box("proxy", "100m", "64Mi", sidecar))}, 1, sum(1100, 2048), sum(-600, 0),
		},
		"pod-level CPU": {scene{pod: app + ", resources: {requests: {cpu: 2}}"}, 1, sum(2000, 1024), sum(0, -724)},
		"an injected sidecar": {
			scene{others: []string{pod("web-1", "Deployment", containers(box("app", "1", "1Gi"), box("istio-proxy", "100m", "128Mi")), "")}},
			1, sum(1100, 1152), sum(-880, -724),
		},
		"most pods are resized": {
			scene{spec: "replicas: 3", others: []string{
				pod("web-1", "Deployment", app, ""), pod("web-2", "Deployment", resized, ""), pod("web-3", "Deployment", resized, ""),
			}}, 3, sum(360, 900), Sum{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.advise(t)
			assert.Equal(t, c.replicas, w.Replicas)
			assert.Equal(t, c.requested, w.Requested)
			assert.Equal(t, c.change, w.Total)
		})
	}
}

func TestHistory(t *testing.T) {
	const many = 1 << 20
	two := containers(box("app", "1", "1Gi"), box("proxy", "1", "1Gi"))
	for name, c := range map[string]struct {
		scene
		days       float64
		confidence Confidence
	}{
		"the VPA's age":           {scene{age: 23 * time.Hour}, 0.9, Low},
		"a day":                   {scene{age: day}, 1, Medium},
		"nearly a week":           {scene{age: 7*day - time.Minute}, 6.9, Medium},
		"an old VPA that is mute": {scene{targets: " "}, 0, Low},
		"a longer checkpoint":     {scene{age: time.Hour, others: []string{checkpoint("app", 9*day, many)}}, 9, High},
		"a shorter checkpoint":    {scene{others: []string{checkpoint("app", 2*day, many)}}, 2, Medium},
		"few samples":             {scene{others: []string{checkpoint("app", 9*day, 720)}}, 0.5, Low},
		"the newest container":    {scene{pod: two, others: []string{checkpoint("app", 9*day, many), checkpoint("proxy", day, many)}}, 1, Medium},
		"a container that's gone": {scene{others: []string{checkpoint("app", 9*day, many), checkpoint("old", day, many)}}, 9, High},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.advise(t)
			assert.InDelta(t, c.days, w.HistoryDays, 1e-9)
			assert.Equal(t, c.confidence, w.Confidence)
		})
	}
}

func TestTheJSONHasItsDocumentedFields(t *testing.T) {
	r := Advise(scene{spec: "replicas: 3", age: 197 * time.Hour}.read(t), Options{MinHistory: DefaultMinHistory})
	encoded, err := json.Marshal(r.Workloads[0])
	require.NoError(t, err)
	assert.JSONEq(t, `{"object": {"kind": "Deployment", "namespace": "shop", "name": "web"}, "replicas": 3,
		"vpa": "web", "mode": "Off", "historyDays": 8.2, "confidence": "high", "verdict": "Oversized",
		"containers": [{"name": "app", "requests": {"cpu": "1", "memory": "1Gi"}, "target": {"cpu": "120m", "memory": "300Mi"},
			"advice": {"cpu": "120m", "memory": "300Mi"}, "withheld": {}}],
		"requested": {"cpuMillis": 3000, "memoryBytes": 3221225472}, "total": {"cpuMillis": -2640, "memoryBytes": -2277507072}}`, string(encoded))
}

func TestWithoutTheRightToReadHPAsNothingIsAdvised(t *testing.T) {
	s := scene{}.read(t)
	s.MarkUnread(snapshot.KindHPA, "you may not read them")
	r := Advise(s, Options{})
	assert.Equal(t, "Autoscaled", outcome(r.Workloads[0].Containers[0], CPU))
	assert.Equal(t, []string{"you may not read them"}, r.Unread)
}

func TestAResourceThatFitsIsStillBarredByAnHPA(t *testing.T) {
	c := scene{targets: target("app", "1", "1Gi"), others: []string{hpa("")}}.advise(t).Containers[0]
	assert.Contains(t, c.Barred[CPU], "the HPA web")
	assert.NotContains(t, c.Barred, Memory)
}

func TestOrderScopeAndMoney(t *testing.T) {
	s, err := snapshot.Read([]string{"testdata/shop.yaml"}, nil, "")
	require.NoError(t, err)
	names := func(r *Report) (all []string) {
		for _, w := range r.Workloads {
			all = append(all, w.Object.Name)
		}
		return all
	}
	r := Advise(s, Options{MinHistory: DefaultMinHistory})
	assert.Equal(t, []string{"images", "queue", "search", "web", "log-agent", "checkout", "new-ui", "invoices", "cache"}, names(r))
	assert.Equal(t, r.Total, r.Namespaces[0].Total.Plus(r.Namespaces[1].Total))
	assert.Nil(t, r.FreedPerMonth)
	assert.Equal(t, []string{"log-agent", "invoices"}, names(Advise(s, Options{MinHistory: day, Scope: Scope{Namespace: "platform"}})))

	web := Advise(s, Options{Scope: Scope{Selector: labels.SelectorFromSet(labels.Set{"app": "web"})}, Prices: &Prices{CPU: 25, Memory: 4}})
	assert.Equal(t, []string{"web"}, names(web))
	assert.InDelta(t, 74.48, *web.FreedPerMonth, 1e-9, "2.64 cores at 25, and 2172 MiB at 4 a GiB")
}

func TestAdviceIsSafeAndSettles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		request, wanted := 1+random.Int64N(1<<random.IntN(12)), 1+random.Int64N(1<<random.IntN(12))
		sized := func(request int64) Container {
			return scene{
				pod: containers(box("app", fmt.Sprint(request, "m"), "1Gi")), targets: target("app", fmt.Sprint(wanted, "m"), "1Gi"),
			}.advise(t).Containers[0]
		}
		c := sized(request)
		advice, advised := c.Advice[CPU]
		require.NotEqual(t, advised, c.Withheld[CPU].Message != "", "either advice or a reason")
		if advised {
			require.GreaterOrEqual(t, advice, wanted)
			require.Less(t, advice, wanted+steps[CPU])
			require.Equal(t, wanted < request, advice < request, "from %d to the target %d", request, wanted)
			require.Empty(t, sized(advice).Advice, "advice that was taken is not given again")
		}
	}
}
