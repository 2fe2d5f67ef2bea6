package charts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// hollow sets every pod field, with the empty values that people leave in such fields.
const hollow = `{replicas: 3, priorityClassName: "", podLabels: {}, podAnnotations: {a: ""}, nodeSelector: {role: ""},
  resources: {limits: {}}, extraArgs: {}, tolerations: [{key: "", operator: Exists, value: "", tolerationSeconds: 0}],
  topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: []}],
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
    {topologyKey: zone, namespaces: [], labelSelector: {matchLabels: {}}}]}}`

var samples = map[string]release{
	"vpa":            {chart: "vpa"},
	"metrics-server": {chart: "metrics-server"},
	"manager":        {chart: "manager", values: "image: example.com/addonctl:1"},
	"vpa, tuned": {chart: "vpa", namespace: "123", kubernetes: "1.29.0", values: `
imagePullSecrets: [{name: mirror}]
webhook: {namespaceSelector: {matchLabels: {}}, objectSelector: {matchExpressions: []}}
recommender: ` + hollow + "}\nupdater: " + hollow + "}\nadmissionController: " + hollow + "}"},
	"keda": {chart: "keda", namespace: "keda"},
	"keda, tuned": {chart: "keda", namespace: "123", version: "2.16.1", kubernetes: "1.29.0", values: `
operator: ` + hollow + "}\nmetricsAdapter: " + hollow + "}\nwebhooks: " + hollow + ", objectSelector: {matchExpressions: []}}"},
	"metrics-server, tuned": {
		chart: "metrics-server", namespace: "true", values: hollow + ", imagePullSecrets: [], kubeletInsecureTLS: true}",
	},
	"manager, tuned": {
		chart: "manager", namespace: "ops", values: hollow + ", image: addonctl, namespaces: [a, '1'], fleet: {enabled: true}}",
	},
}

func eachSample(t *testing.T, check func(*testing.T, release, objects)) {
	for name, r := range samples {
		t.Run(name, func(t *testing.T) { check(t, r, r.render(t)) })
	}
}

func TestObjectsAreMarkedAndPlaced(t *testing.T) {
	clusterScoped := []string{
		"ClusterRole", "ClusterRoleBinding", "APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
	}
	eachSample(t, func(t *testing.T, r release, rendered objects) {
		seen := map[string]bool{}
		for i, object := range rendered {
			name := rendered.names()[i]
			assert.False(t, seen[name], "%s is rendered twice", name)
			seen[name] = true
			assert.Subset(t, object.GetLabels(), map[string]string{
				"addonctl.dev/addon": r.chart, "app.kubernetes.io/name": r.chart,
				"app.kubernetes.io/instance": "addonctl-" + r.chart, "app.kubernetes.io/managed-by": "Helm",
			}, name)
			assert.NotEmpty(t, object.GetLabels()["app.kubernetes.io/component"], name)
			assert.NotContains(t, []string{"Secret", "CustomResourceDefinition", "Job"}, object.GetKind())
			if object.GetNamespace() == "" {
				assert.Contains(t, clusterScoped, object.GetKind(), "%s has no namespace", name)
			}
			if strings.Contains(object.GetKind(), "Role") {
				assert.True(t, strings.HasPrefix(object.GetName(), "addonctl-"+r.chart), name)
			}
		}
	})
}

// A field that does not survive its Go type would be dropped by the API server, and look like drift for ever.
func TestEveryFieldSurvivesTheAPIServer(t *testing.T) {
	eachSample(t, func(t *testing.T, _ release, rendered objects) {
		for i, object := range rendered {
			if object.GetKind() == "APIService" {
				continue
			}
			typed, err := scheme.Scheme.New(object.GroupVersionKind())
			require.NoError(t, err)
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true))
			stored, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
			require.NoError(t, err)
			assertKept(t, rendered.names()[i], object.Object, stored)
		}
	})
}

func assertKept(t *testing.T, path string, sent, stored any) {
	require.NotNil(t, stored, "%s is dropped", path)
	switch sent := sent.(type) {
	case map[string]any:
		for key, value := range sent {
			assertKept(t, path+"."+key, value, stored.(map[string]any)[key])
		}
	case []any:
		for i, value := range sent {
			assertKept(t, path+"[]", value, stored.([]any)[i])
		}
	default:
		assert.Equal(t, sent, stored, path)
	}
}

func TestPodsAreRestrictedAndProbed(t *testing.T) {
	eachSample(t, func(t *testing.T, _ release, rendered objects) {
		for _, deployment := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
			pod := deployment.Spec.Template.Spec
			assert.Contains(t, rendered.names(), "ServiceAccount "+deployment.Namespace+"/"+pod.ServiceAccountName)
			assert.False(t, pod.HostNetwork)
			assert.True(t, *pod.SecurityContext.RunAsNonRoot)
			assert.Positive(t, *pod.SecurityContext.RunAsUser)
			assert.Equal(t, corev1.SeccompProfileTypeRuntimeDefault, pod.SecurityContext.SeccompProfile.Type)
			require.Len(t, pod.Containers, 1)
			container := pod.Containers[0]
			assert.Contains(t, []string{deployment.Labels["app.kubernetes.io/component"], deployment.Name}, container.Name)
			assert.False(t, *container.SecurityContext.AllowPrivilegeEscalation)
			assert.True(t, *container.SecurityContext.ReadOnlyRootFilesystem)
			assert.Equal(t, &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}, container.SecurityContext.Capabilities)
			assert.Len(t, container.Resources.Requests, 2)
			assert.EqualValues(t, 1, container.StartupProbe.PeriodSeconds)
			if container.Name != "metrics-server" {
				assert.Zero(t, container.ReadinessProbe.InitialDelaySeconds)
			}
			for _, volume := range pod.Volumes {
				pair := []corev1.KeyToPath{{Key: "tls.crt", Path: "tls.crt"}, {Key: "tls.key", Path: "tls.key"}}
				assert.Subset(t, volume.Secret.Items, pair)
				assert.Subset(t, append(pair, corev1.KeyToPath{Key: "ca.crt", Path: "ca.crt"}), volume.Secret.Items, "no pod gets the next key")
			}
		}
	})
}

func TestNothingBlocksADrain(t *testing.T) {
	eachSample(t, func(t *testing.T, _ release, rendered objects) {
		budgets := map[string]*policyv1.PodDisruptionBudget{}
		for _, budget := range ofKind[policyv1.PodDisruptionBudget](t, rendered, "PodDisruptionBudget") {
			budgets[budget.Name] = budget
		}
		for _, deployment := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
			for _, spread := range deployment.Spec.Template.Spec.TopologySpreadConstraints {
				assert.Equal(t, corev1.ScheduleAnyway, spread.WhenUnsatisfiable)
				assert.Equal(t, deployment.Spec.Selector, spread.LabelSelector)
			}
			budget, has := budgets[deployment.Name]
			require.Equal(t, *deployment.Spec.Replicas > 1, has, deployment.Name)
			if has {
				assert.Equal(t, 1, budget.Spec.MaxUnavailable.IntValue())
				assert.Equal(t, policyv1.AlwaysAllow, *budget.Spec.UnhealthyPodEvictionPolicy)
				assert.Equal(t, deployment.Spec.Selector, budget.Spec.Selector)
			}
		}
	})
}

func TestServersRollWithoutAGap(t *testing.T) {
	for _, server := range []struct{ chart, deployment, onHost string }{
		{"vpa", "vpa-admission-controller", "admissionController: {hostNetwork: true}"},
		{"metrics-server", "metrics-server", "hostNetwork: true"},
	} {
		rendered := release{chart: server.chart, kubernetes: "v1.30.1-eks-1"}.render(t)
		deployment, container := rendered.deployment(t, server.deployment), rendered.container(t, server.deployment)
		assert.Zero(t, deployment.Spec.Strategy.RollingUpdate.MaxUnavailable.IntValue())
		assert.Positive(t, container.Lifecycle.PreStop.Sleep.Seconds)
		service := ofKind[corev1.Service](t, rendered, "Service")[0]
		assert.Equal(t, deployment.Spec.Selector.MatchLabels, service.Spec.Selector)
		assert.Equal(t, container.Ports[0].Name, service.Spec.Ports[0].TargetPort.StrVal)

		assert.Equal(t, rendered, release{chart: server.chart, kubernetes: "1.30.9"}.render(t), "a patch changes nothing")
		assert.Nil(t, release{chart: server.chart, kubernetes: "1.29.9"}.render(t).container(t, server.deployment).Lifecycle)

		onHost := release{chart: server.chart, values: server.onHost}.render(t).deployment(t, server.deployment)
		assert.Zero(t, onHost.Spec.Strategy.RollingUpdate.MaxSurge.IntValue(), "a second pod could not have the port")
		assert.True(t, onHost.Spec.Template.Spec.HostNetwork)
		assert.NotEqualValues(t, 10250, onHost.Spec.Template.Spec.Containers[0].Ports[0].ContainerPort, "the kubelet has it")
	}
}

func TestMetricsServerGetsNoTrafficBeforeItsSecondScrape(t *testing.T) {
	for args, seconds := range map[string]int32{
		"": 17, "metric-resolution: 1m30s": 92, "metric_resolution: 30s": 32,
		"metric-resolution: 20s, metric_resolution: 30s": 32, "metric-resolution: 60": 2, "metric-resolution: -1m": 2,
	} {
		container := release{chart: "metrics-server", values: "extraArgs: {" + args + "}"}.render(t).container(t, "metrics-server")
		assert.Equal(t, seconds, container.ReadinessProbe.InitialDelaySeconds, args)
	}
}

func TestOnlyOneUpdaterActs(t *testing.T) {
	single := release{chart: "vpa"}.render(t)
	assert.Equal(t, appsv1.RecreateDeploymentStrategyType, single.deployment(t, "vpa-updater").Spec.Strategy.Type)

	replicated := release{chart: "vpa", namespace: "vpa", values: "{updater: {replicas: 2}, recommender: {replicas: 2}}"}.render(t)
	for _, name := range []string{"vpa-updater", "vpa-recommender"} {
		assert.Contains(t, single.container(t, name).Args, "--leader-elect=false")
		assert.Subset(t, replicated.container(t, name).Args, []string{"--leader-elect=true", "--leader-elect-resource-namespace=vpa"})
	}
}

func TestRecommendationsOnly(t *testing.T) {
	rendered := release{chart: "vpa", values: "{updater: {enabled: false}, admissionController: {enabled: false}}"}.render(t)
	require.NotEmpty(t, rendered)
	for _, object := range rendered {
		assert.Equal(t, "recommender", object.GetLabels()["app.kubernetes.io/component"], object.GetName())
	}
}

func TestWebhookNeverGatesOurPods(t *testing.T) {
	rendered := release{chart: "vpa", values: `
webhook: {failurePolicy: Fail, objectSelector: {matchLabels: {team: a}, matchExpressions: [{key: skip, operator: DoesNotExist}]}}
recommender: {podLabels: {team: a, app: other, addonctl.dev/addon: other, app.kubernetes.io/component: other}}`}.render(t)
	webhook := ofKind[admissionv1.MutatingWebhookConfiguration](t, rendered, "MutatingWebhookConfiguration")[0].Webhooks[0]
	assert.Equal(t, admissionv1.Fail, *webhook.FailurePolicy)
	selector, err := metav1.LabelSelectorAsSelector(webhook.ObjectSelector)
	require.NoError(t, err)
	assert.True(t, selector.Matches(labels.Set{"team": "a"}))
	assert.False(t, selector.Matches(labels.Set{"team": "b"}))
	assert.False(t, selector.Matches(labels.Set{"team": "a", "skip": ""}))

	ours := rendered.deployment(t, "vpa-recommender").Spec.Template.Labels
	assert.False(t, selector.Matches(labels.Set(ours)))
	assert.Equal(t, map[string]string{
		"team": "a", "app": "vpa-recommender", "addonctl.dev/addon": "vpa", "app.kubernetes.io/name": "vpa",
		"app.kubernetes.io/instance": "addonctl-vpa", "app.kubernetes.io/component": "recommender",
	}, ours)
}

func TestReplicasThatMustStayApartCanStillRoll(t *testing.T) {
	const apart = "replicas: 2, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}"
	deployments := ofKind[appsv1.Deployment](t, release{chart: "metrics-server", values: "{" + apart + "}"}.render(t), "Deployment")
	values := fmt.Sprintf("{recommender: {%[1]s}, updater: {%[1]s}, admissionController: {%[1]s}}", apart)
	deployments = append(deployments, ofKind[appsv1.Deployment](t, release{chart: "vpa", values: values}.render(t), "Deployment")...)
	require.Len(t, deployments, 4)
	for _, d := range deployments {
		assert.True(t,
			d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType || d.Spec.Strategy.RollingUpdate.MaxUnavailable.IntValue() == 1, d.Name)
	}
}
