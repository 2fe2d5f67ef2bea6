package doctor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
)

func init() { register(kedaInstallScenarios, scaledObjectScenarios) }

const (
	queueTrigger = "{type: rabbitmq, metadata: {value: '10'}, authenticationRef: {name: broker}}"
	cpuTrigger   = "{type: cpu, metricType: Utilization, metadata: {value: '70'}}"
	scaledReady  = `{type: Ready, status: "True"}`
	longAgo      = `creationTimestamp: "2026-01-01T00:00:00Z", `
)

func scaledObject() objects {
	return doc("{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: jobs, namespace: shop}, "+
		"spec: {scaleTargetRef: {name: web}, maxReplicaCount: 8, triggers: [%s]}, status: {conditions: [%s]}}", queueTrigger, scaledReady)
}

func (o objects) unapplied() objects { return o.with(", status: {conditions: ["+scaledReady+"]}", "") }

func (o objects) setting(fields string) objects { return o.with("triggers:", fields+", triggers:") }

func (o objects) annotated(annotation string) objects {
	return o.with("name: jobs,", "name: jobs, annotations: {"+annotation+"},")
}

func (o objects) reporting(kind, status, reason, message string) objects {
	return o.with(scaledReady, fmt.Sprintf("{type: %s, status: %q, reason: %s, message: %q}", kind, status, reason, message))
}

func kedaHPA() objects {
	const owner = "ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: jobs, controller: true}]"
	return hpa("Deployment").with("name: count", "name: keda-hpa-jobs, "+owner, onCPU, onExternal, "minReplicas: 2", "minReplicas: 1")
}

func kedaOperator() objects { return component("keda").with("1.6.0", "2.20.2") }

// asleep is a Deployment of a cluster that is scaled to zero.
func asleep() objects {
	return workload("Deployment", "").with("replicas: 2", "replicas: 0", "name: web,", longAgo+"name: web,")
}

func kedaInstallScenarios() scenarios {
	d, so, h, operator := deployment(""), scaledObject(), kedaHPA(), kedaOperator()
	served, cluster := adapter("keda-operator-metrics-apiserver"), live(snapshot.KindDeployment)
	crashing := operator.with("readyReplicas: 1", "readyReplicas: 0")
	failing := func(message string) objects {
		return d + so + operator + served + h.failing("FailedGetExternalMetric", message)
	}
	const external = "v1beta1.external.metrics.k8s.io"
	return scenarios{
		addon.ScalerMissing: {
			{name: "KEDA runs", objects: asleep() + so + h + operator + served, prepare: cluster},
			{name: "a dump of one namespace", objects: asleep() + so + h},
			{
				name: "manifests",
				objects: workload("Deployment", "").with("replicas: 2, ", "") + so.unapplied() +
					workload("Deployment", "").with("shop", "kube-system"),
			},
			{name: "KEDA answers from unknown images", objects: asleep() + so + h + served, prepare: cluster},
			{name: "at zero by hand, without KEDA", objects: asleep() + hpa("Deployment"), prepare: cluster},
			{
				name: "KEDA is gone", objects: asleep() + so.with("status: {", "status: {originalReplicaCount: 3, ") + h, prepare: cluster, on: "jobs",
				says: says("error", "\naddonctl enable keda\n", "scale deployment/web --replicas=3"),
			},
			{name: "its API is left", objects: asleep() + so + h + served.down("ServiceNotFound"), on: "jobs"},
			{name: "a dump of all namespaces", objects: asleep() + so + component("coredns"), on: "jobs"},
			{name: "only the adapter runs", objects: asleep() + so + component("keda-metrics-apiserver") + served, on: "jobs", says: says("again")},
			{name: "the operator crashes", objects: asleep() + so + crashing, on: "jobs", says: says("logs deployment/keda"), never: says("enable")},
			{
				name: "the operator is stopped", objects: asleep() + so + operator.with("{replicas: 1, s", "{replicas: 0, s"), on: "jobs",
				says: says("Start"),
			},
			{name: "only its HPA was read", objects: asleep() + h, prepare: cluster, on: "keda-hpa-jobs"},
		},
		addon.KEDANotRunning: {
			{name: "one of two operators runs", objects: d + so + h + crashing + operator.with("kube-system", "keda")},
			{name: "a dump without KEDA's namespace", objects: d + so + h + components()},
			{name: "gone", objects: d + so + h, prepare: cluster, on: "jobs", says: says("addonctl enable keda")},
			{name: "hides an old status", objects: d + so.reporting("Ready", "False", "TriggerError", "") + h + crashing, on: "jobs"},
			{name: "paused at zero", objects: asleep() + so.annotated("autoscaling.keda.sh/paused-replicas: '0'"), prepare: cluster, on: "jobs"},
			{
				name:    "a deletion waits",
				objects: d + so.with("name: jobs,", `name: jobs, deletionTimestamp: "2026-01-01T00:00:00Z",`), prepare: cluster,
				on: "jobs", says: says("finalizer"),
			},
		},
		addon.MetricsAdapterMismatch: {
			{
				name:    "KEDA under another name",
				objects: d + so + h + adapter("scaler") + operator + component("keda-adapter") + service("scaler", "keda-adapter", 1),
			},
			{
				name: "KEDA's HPA", objects: d + so + h + operator + adapter("datadog-metrics"), on: "keda-hpa-jobs",
				says: says("Datadog", "delete apiservice/"),
			},
			{name: "at zero", objects: asleep() + so + h + operator + adapter("agent"), on: "keda-hpa-jobs"},
			{
				name: "KEDA repeats the HPA's complaint as Ready", on: "keda-hpa-jobs",
				objects: d + so.reporting("Ready", "False", "HPAMetricsUnavailable", "") + h + adapter("agent"),
			},
			{
				name: "KEDA's labels are left on the APIService", on: "keda-hpa-jobs",
				objects: d + so + h + operator + component("keda-adapter") + adapter("agent").ours("keda"),
			},
			{name: "before there is an HPA", objects: d + so + adapter("prometheus-adapter"), on: "jobs"},
		},
		addon.CustomMetricsAPIMissing: {
			{
				name: "KEDA's", objects: d + so + h + operator.ours("keda") + api("apps"), on: "keda-hpa-jobs", says: says("enable keda"),
				never: says("prometheus"),
			},
		},
		addon.MetricsAPIUnavailable: {
			{name: "KEDA's adapter", objects: d + so + h + operator + served.down("FailedDiscoveryCheck"), on: external},
			{
				name: "KEDA's adapter finds no operator", objects: failing("timeout while waiting to establish gRPC connection"), on: external,
				says: says("DNS"),
			},
		},
		addon.TriggerFailing: {
			{
				name: "on the HPA controller's word", objects: failing("rpc error: code = Unknown desc = error when getting metric values"), on: "jobs",
			},
			{
				name: "on the word of both", on: "jobs", says: says("metric shop/s0: error"), never: says("LabelSelector"),
				objects: failing("metric shop/s0/&LabelSelector{MatchLabels:map[string]string{scaledobject.keda.sh/name: jobs,},"+
					"MatchExpressions:[]LabelSelectorRequirement{},}: error when getting metric values").
					reporting("Ready", "Unknown", "PartialTriggerError", ""),
			},
		},
	}
}

func scaledObjectScenarios() scenarios {
	so, d, manifest := scaledObject(), deployment("")+kedaOperator(), workload("Deployment", "").with("replicas: 2, ", "")
	written, cpu := manifest+so.unapplied(), so.with(queueTrigger, cpuTrigger).setting("minReplicaCount: 1")
	checkFailed := func(message string) objects {
		return d + so.reporting("Ready", "False", "ScaledObjectCheckFailed", message)
	}
	takeOver := so.setting("advanced: {horizontalPodAutoscalerConfig: {name: count}}")
	oldForm := cpu.with("metricType: Utilization, metadata: {", "metadata: {type: Utilization, ")
	untouched := so.unapplied().with("name: jobs,", longAgo+"name: jobs,")
	return scenarios{
		addon.ScaledObjectInvalid: {
			{name: "idle at zero", objects: written.setting("minReplicaCount: 2, idleReplicaCount: 0")},
			{name: "CPU beside a queue", objects: written.with(queueTrigger, queueTrigger+", "+cpuTrigger)},
			{name: "metadata.type on 2.16", objects: d.with("2.20.2", "2.16.1") + oldForm},
			{name: "metadata.type on 2.20", objects: d + oldForm, on: "jobs", says: says("metricType")},
			{
				name: "idle above zero", objects: written.setting("minReplicaCount: 2, idleReplicaCount: 1"), on: "jobs",
				says: says("warning", "only 0"),
			},
			{name: "idle at the minimum", objects: written.setting("idleReplicaCount: 0"), on: "jobs", says: says("error")},
			{name: "minimum above maximum", objects: written.setting("minReplicaCount: 9"), on: "jobs", says: says(`"maxReplicaCount":9`)},
			{name: "only CPU, to zero", objects: written.with(queueTrigger, cpuTrigger), on: "jobs", says: says("error", `"minReplicaCount":1`)},
			{name: "no trigger", objects: written.with(queueTrigger, ""), on: "jobs"},
			{name: "a percent sign", objects: d + cpu.with("'70'", "'70%'"), on: "jobs", says: says("whole number")},
			{
				name: "one name twice", objects: written.with(queueTrigger, "{type: a, name: x}, {type: b, name: x}"), on: "jobs",
				says: says("triggers[1]"),
			},
		},
		addon.ScaledObjectPaused: {
			{name: "set to false", objects: d + so.annotated("autoscaling.keda.sh/paused: 'false'")},
			{name: "any other word", objects: d + so.annotated("autoscaling.keda.sh/paused: 'no'"), on: "jobs", says: says("keda.sh/paused-$")},
			{name: "at a count", objects: d + so.annotated("autoscaling.keda.sh/paused-replicas: '0'"), on: "jobs", says: says("held at 0")},
			{name: "one direction", objects: d + so.annotated("autoscaling.keda.sh/paused-scale-out: 'true'"), on: "jobs", says: says("gains no")},
		},
		addon.ScaledObjectNotReady: {
			{name: "a manifest beside KEDA", objects: d + so.unapplied()},
			{name: "just made", objects: d + untouched.with("2026-01-01T00:00:00Z", time.Now().Format(time.RFC3339))},
			{name: "not watched", objects: d + untouched, on: "jobs", says: says("WATCH_NAMESPACE")},
			{name: "a right", objects: checkFailed("deployments.apps is forbidden"), on: "jobs", says: says("Grant")},
			{name: "anything else", objects: checkFailed("failed to start a new scale loop"), on: "jobs", says: says("scale loop")},
		},
		addon.TriggerFailing: {
			{name: "inactive", objects: d + so.reporting("Active", "False", "ScalerNotActive", "")},
			{name: "a fallback that is not in use", objects: d + so.setting("fallback: {replicas: 3}")},
			{
				name: "all", objects: d + so.reporting("Ready", "False", "TriggerError", ""), on: "jobs",
				says: says("error", "rabbitmq", "TriggerAuthentication broker", "-n kube-system logs deployment/keda"),
			},
			{
				name: "at zero", objects: asleep() + kedaOperator() + so.reporting("Ready", "False", "TriggerError", ""), on: "jobs",
				says: says("wakes"),
			},
			{name: "some", objects: d + so.reporting("Ready", "Unknown", "PartialTriggerError", ""), on: "jobs", says: says("warning")},
			{
				name: "on its fallback", on: "jobs", says: says("warning", "s0-rabbitmq", "fallback"),
				objects: d + so.setting("fallback: {replicas: 3}").reporting("Fallback", "True", "FallbackExists", "").
					with("status: {", "status: {health: {s0-rabbitmq: {numberOfFailures: 9}}, "),
			},
			{
				name: "from the start", objects: checkFailed("failed to ensure HPA is correctly created: dial tcp"), on: "jobs", says: says("dial tcp"),
			},
		},
		addon.TargetNotFound: {
			{
				name: "ScaledObject", objects: d + so.with("{name: web}", "{name: webb}") + kedaHPA(), on: "jobs",
				says: says("patch scaledobject.keda.sh/jobs"),
			},
		},
		addon.TargetNotScalable: {
			{name: "ScaledObject", objects: plain("") + so.with("{name: web}", "{"+ref("Plain")+"}"), on: "jobs"},
		},
		addon.ReplicasContested: {
			{name: "applied above zero, which is a note", objects: d.applied(1) + so},
			{name: "applied at zero", objects: d.applied(0) + so + kedaHPA(), on: "jobs", says: says("stops its pods")},
		},
		addon.HPAMissingRequests: {{name: "a CPU trigger", objects: d.with(requests, "") + cpu, on: "jobs"}},
		addon.HPATargetImplausible: {
			{name: "a trigger", objects: d + cpu.with("Utilization", "AverageValue"), on: "jobs", says: says("/triggers/0/")},
		},
		addon.HPAAtMaximum: {
			{
				name: "KEDA's HPA", objects: d + cpu + kedaHPA().with(onExternal, onCPU).loaded(8, 140), on: "keda-hpa-jobs",
				says: says("maxReplicaCount"),
			},
		},
		addon.HPAConflict: {
			{name: "a ScaledObject and its HPA", objects: d + so + kedaHPA()},
			{name: "a VPA beside a queue trigger", objects: deployment("") + so + kedaHPA() + vpa("Deployment")},
			{
				name: "a VPA beside a CPU trigger, once", objects: deployment("") + cpu + kedaHPA().with(onExternal, onCPU) + vpa("Deployment"),
				on: "size", says: says("ScaledObject jobs"),
			},
			{name: "a ScaledObject takes an HPA over", objects: d + takeOver.annotated(snapshot.TransferHPA+": 'true'") + hpa("Deployment")},
			{name: "a ScaledObject only names an HPA", objects: d + takeOver + hpa("Deployment"), on: "jobs"},
			{name: "a ScaledObject beside an HPA", objects: written + hpa("Deployment"), on: "jobs", says: says("HPA count")},
			{
				name: "two ScaledObjects", objects: d + so + kedaHPA() + so.with("name: jobs", "name: more"), on: "more",
				says: says("ScaledObject jobs"),
			},
		},
	}
}

var jobsKey = snapshot.Key{Kind: snapshot.KindScaledObject, Name: "jobs"}

func TestExplainSaysWhyAScaledObjectRests(t *testing.T) {
	so, d := scaledObject(), deployment("")+kedaOperator()
	lastActive := fmt.Sprintf("status: {lastActiveTime: %q, ", time.Now().Add(-90*time.Second).Format(time.RFC3339))
	for want, o := range map[string]objects{
		"keeps the target at zero": asleep() + kedaOperator() + so.reporting("Active", "False", "ScalerNotActive", ""),
		"KEDA scales to 0 in 3m":   d + so.reporting("Active", "False", "ScalerCooldown", "").with("status: {", lastActive),
		"only on the way to zero":  d + so.setting("minReplicaCount: 2").reporting("Active", "False", "ScalerNotActive", ""),
		"The HPA controller says: x": d + so +
			kedaHPA().with("status: {}", `status: {conditions: [{type: AbleToScale, status: "True", message: x}]}`),
	} {
		diagnosis := must(doctor.Explain(read(t, o), jobsKey))
		assert.Equal(t, doctor.Healthy, diagnosis.Objects[0].State, want)
		assert.Contains(t, diagnosis.Explanation.Next, want)
	}
}

func TestAScaledObjectAndItsHPAShareTheirState(t *testing.T) {
	so, h, operator := scaledObject(), kedaHPA(), kedaOperator()
	for want, o := range map[string]objects{
		"Healthy Healthy": asleep() + so + h.failing("ScalingDisabled", "zero") + operator,
		"Unclear Unclear": asleep() + so + h,
		"Faulty Blocked":  deployment("") + so.reporting("Ready", "False", "TriggerError", "") + h,
		"Blocked Faulty":  deployment("") + so + h + adapter("agent"),
	} {
		found := doctor.Examine(read(t, o), "").Objects
		require.Len(t, found, 2)
		assert.Equal(t, want, fmt.Sprint(found[0].State, " ", found[1].State))
	}
}

func TestASavedScaledObjectHoldsNoPassword(t *testing.T) {
	const said = "dial amqp://guest:hunter2@broker/ and Server=db;Password=hunter2;"
	o := scaledObject().with("value: '10'", "value: hunter2, host: hunter2").reporting("Ready", "False", "ScaledObjectCheckFailed", said)
	var saved strings.Builder
	require.NoError(t, read(t, o+kedaHPA().failing("FailedGetExternalMetric", said)).Save(&saved))
	assert.NotContains(t, saved.String(), "hunter2")
	assert.Contains(t, saved.String(), "@broker/")
}
