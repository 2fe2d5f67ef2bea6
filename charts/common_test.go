package charts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

// everything sets each value that all charts have.
const everything = `
commonLabels: {team: a, app.kubernetes.io/name: other}
commonAnnotations: {owner: ann}
serviceAccount: {annotations: {role: b}}
env: [{name: PROXY, value: c}]
envFrom: [{secretRef: {name: d}}]
podSecurityContext: {runAsUser: 1000680000}
securityContext: {readOnlyRootFilesystem: false, capabilities: {add: [NET_BIND_SERVICE]}}
extraVolumes: [{name: scratch, emptyDir: {}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
rbac: {extraRules: [{apiGroups: [""], resources: [nodes], verbs: [list]}]}
podDisruptionBudget: {maxUnavailable: 50%}
networkPolicy: {enabled: true}
monitoring: {enabled: true, labels: {release: prometheus}, interval: 20s}
`

const issued = "certificates: {issuerRef: {name: corporate, kind: ClusterIssuer}}\n"

// eachChart gives the values to every chart.
func eachChart(t *testing.T, r release, check func(*testing.T, objects)) {
	for name := range all {
		r := r
		r.chart = name
		if name == "manager" {
			r.values += "\nimage: addonctl"
		}
		t.Run(name, func(t *testing.T) { check(t, r.render(t)) })
	}
}

func named[T any](t *testing.T, rendered objects, kind, name string) *T {
	other := func(o *unstructured.Unstructured) bool { return o.GetName() != name }
	found := ofKind[T](t, slices.DeleteFunc(slices.Clone(rendered), other), kind)
	require.Len(t, found, 1, "%s %s", kind, name)
	return found[0]
}

func TestTheCommonValuesReachEveryComponent(t *testing.T) {
	eachChart(t, release{values: everything}, func(t *testing.T, rendered objects) {
		for _, o := range rendered {
			assert.Equal(t, "a", o.GetLabels()["team"], o.GetName())
			assert.NotEqual(t, "other", o.GetLabels()["app.kubernetes.io/name"], o.GetName())
			assert.Equal(t, "ann", o.GetAnnotations()["owner"], o.GetName())
		}
		for _, d := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
			pod := d.Spec.Template.Spec
			container := pod.Containers[0]
			assert.Equal(t, "a", d.Spec.Template.Labels["team"])
			assert.Equal(t, "b", named[corev1.ServiceAccount](t, rendered, "ServiceAccount", pod.ServiceAccountName).Annotations["role"])
			assert.Contains(t, container.Env, corev1.EnvVar{Name: "PROXY", Value: "c"})
			assert.Equal(t, "d", container.EnvFrom[0].SecretRef.Name)
			assert.EqualValues(t, 1000680000, *pod.SecurityContext.RunAsUser)
			assert.True(t, *pod.SecurityContext.RunAsNonRoot, "the other defaults stay")
			assert.False(t, *container.SecurityContext.ReadOnlyRootFilesystem)
			assert.Len(t, container.SecurityContext.Capabilities.Drop, 1)
			assert.Contains(t, container.VolumeMounts, corev1.VolumeMount{Name: "scratch", MountPath: "/scratch"})
			assert.NotNil(t, pod.Volumes[len(pod.Volumes)-1].EmptyDir)
			assert.Equal(t, "50%", named[policyv1.PodDisruptionBudget](t, rendered, "PodDisruptionBudget", d.Name).Spec.MaxUnavailable.StrVal)
			binding := named[rbacv1.RoleBinding](t, rendered, "ClusterRoleBinding", "addonctl-"+strings.TrimPrefix(d.Name, "addonctl-")+"-extra")
			assert.Equal(t, pod.ServiceAccountName, binding.Subjects[0].Name)
			assert.Equal(t, []rbacv1.PolicyRule{rule("", "nodes", "list")}, rendered.rulesOf(t, binding))
		}
	})
}

func TestAPolicyAdmitsEveryPortThatIsServed(t *testing.T) {
	eachChart(t, release{values: everything}, func(t *testing.T, rendered objects) {
		for _, d := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
			policy := named[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy", d.Name).Spec
			assert.Equal(t, *d.Spec.Selector, policy.PodSelector)
			assert.Equal(t, []networkingv1.NetworkPolicyEgressRule{{}}, policy.Egress)
			var served, admitted []int32
			for _, port := range d.Spec.Template.Spec.Containers[0].Ports {
				served = append(served, port.ContainerPort)
			}
			for _, rule := range policy.Ingress {
				for _, port := range rule.Ports {
					admitted = append(admitted, port.Port.IntVal)
				}
			}
			assert.ElementsMatch(t, served, admitted, d.Name)
		}
	})
	closed := release{chart: "metrics-server", values: "networkPolicy: {enabled: true, policyTypes: [Ingress], ingress: []}"}.render(t)
	policy := named[networkingv1.NetworkPolicy](t, closed, "NetworkPolicy", "metrics-server").Spec
	assert.Equal(t, []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}, policy.PolicyTypes)
	assert.Empty(t, policy.Ingress)
	assert.Empty(t, policy.Egress, "it must not open what the namespace's own policy closes")
}

func TestNumbersThatComeAsTextAreNumbers(t *testing.T) {
	rendered := release{chart: "metrics-server", values: `podDisruptionBudget: {minAvailable: "1"}
networkPolicy: {enabled: true, egress: [{ports: [{port: "53"}, {port: dns}, {protocol: UDP}]}]}`}.render(t)
	ports := named[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy", "metrics-server").Spec.Egress[0].Ports
	assert.EqualValues(t, 53, ports[0].Port.IntVal)
	assert.Equal(t, "dns", ports[1].Port.StrVal)
	budget := named[policyv1.PodDisruptionBudget](t, rendered, "PodDisruptionBudget", "metrics-server")
	assert.EqualValues(t, 1, budget.Spec.MinAvailable.IntVal)
}

func TestEveryMonitorLeadsToAPortOfItsPods(t *testing.T) {
	eachChart(t, release{values: everything}, func(t *testing.T, rendered objects) {
		rules := ofKind[unstructured.Unstructured](t, rendered, "PrometheusRule")
		require.Len(t, rules, 1)
		assert.Equal(t, "prometheus", rules[0].GetLabels()["release"])
		for _, d := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
			monitor := named[unstructured.Unstructured](t, rendered, "ServiceMonitor", d.Name)
			assert.Equal(t, "prometheus", monitor.GetLabels()["release"])
			selector, _, _ := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
			services := slices.DeleteFunc(ofKind[corev1.Service](t, rendered, "Service"), func(s *corev1.Service) bool {
				return !labels.SelectorFromSet(selector).Matches(labels.Set(s.Labels))
			})
			require.Len(t, services, 1)
			assert.Equal(t, d.Spec.Selector.MatchLabels, services[0].Spec.Selector)
			port := services[0].Spec.Ports[0]
			endpoints, _, _ := unstructured.NestedSlice(monitor.Object, "spec", "endpoints")
			assert.Subset(t, endpoints[0], map[string]any{"port": port.Name, "interval": "20s"})
			assert.Contains(t, d.Spec.Template.Spec.Containers[0].Ports,
				corev1.ContainerPort{Name: port.TargetPort.StrVal, ContainerPort: port.Port, Protocol: corev1.ProtocolTCP})
		}
	})
}

func TestAComponentAddsToTheTopAndWins(t *testing.T) {
	rendered := release{chart: "vpa", values: everything + `
updater: {env: [{name: PROXY, value: own}, {name: B, value: b}], podDisruptionBudget: {minAvailable: 0}, networkPolicy: {enabled: false},
  podSecurityContext: {fsGroup: 5}, rbac: {extraRules: [{apiGroups: [a], resources: [b], verbs: [get]}]}}
recommender: {podDisruptionBudget: {enabled: false}}`}.render(t)
	pod := rendered.deployment(t, "vpa-updater").Spec.Template.Spec
	assert.Equal(t, []corev1.EnvVar{{Name: "PROXY", Value: "own"}, {Name: "B", Value: "b"}}, pod.Containers[0].Env[1:])
	assert.EqualValues(t, 5, *pod.SecurityContext.FSGroup)
	assert.EqualValues(t, 1000680000, *pod.SecurityContext.RunAsUser)
	assert.Len(t, named[rbacv1.ClusterRole](t, rendered, "ClusterRole", "addonctl-vpa-updater-extra").Rules, 2)
	budget := named[policyv1.PodDisruptionBudget](t, rendered, "PodDisruptionBudget", "vpa-updater").Spec
	assert.Nil(t, budget.MaxUnavailable)
	assert.Zero(t, *budget.MinAvailable)
	assert.NotContains(t, rendered.names(), "NetworkPolicy kube-system/vpa-updater")
	assert.NotContains(t, rendered.names(), "PodDisruptionBudget kube-system/vpa-recommender")
	assert.Len(t, rendered.container(t, "vpa-recommender").Env, 2, "the others are as they were")
}

func TestOpenShiftChoosesTheUserOutsideKubeSystem(t *testing.T) {
	const api = "security.openshift.io/v1"
	for r, fixed := range map[release]bool{
		{namespace: "a"}: true, {namespace: "a", api: api}: false, {namespace: "kube-system", api: api}: true,
		{namespace: "a", values: "openShift: true"}: false, {namespace: "a", api: api, values: "openShift: false"}: true,
	} {
		eachChart(t, r, func(t *testing.T, rendered objects) {
			for _, d := range ofKind[appsv1.Deployment](t, rendered, "Deployment") {
				security := d.Spec.Template.Spec.SecurityContext
				assert.Equal(t, fixed, security.RunAsUser != nil, r)
				assert.Equal(t, fixed, security.RunAsGroup != nil, r)
				assert.True(t, *security.RunAsNonRoot)
			}
		})
	}
}

func TestExternalMetricsBringTheirRight(t *testing.T) {
	for args, granted := range map[string]bool{
		"": false, "use-external-metrics: 'false'": false, "use-external-metrics: 'true'": true, "use_external_metrics: 1": true,
	} {
		held := release{chart: "vpa", values: "recommender: {extraArgs: {" + args + "}}"}.render(t).held(t, "shop")
		assert.Equal(t, granted, allows(held, rule("external.metrics.k8s.io", "cpu", "list")), args)
	}
}

func TestAFlagRefersOnlyToTheUsersVariables(t *testing.T) {
	for variables, want := range map[string]string{
		"":                                  "--zz=$$(A) $$(B)",
		"env: [{name: A, value: a}]":        "--zz=$(A) $$(B)",
		"envFrom: [{secretRef: {name: a}}]": "--zz=$(A) $(B)",
	} {
		rendered := release{chart: "metrics-server", values: "extraArgs: {zz: $(A) $(B)}\n" + variables}.render(t)
		assert.Contains(t, rendered.container(t, "metrics-server").Args, want)
	}
}

func TestWithAnIssuerEveryUseOfTheCertificateFollows(t *testing.T) {
	for name := range all {
		if name == "manager" {
			continue
		}
		rendered := release{chart: name, namespace: "a", values: issued + "monitoring: {enabled: true}"}.render(t)
		certificates := ofKind[unstructured.Unstructured](t, rendered, "Certificate")
		require.Len(t, certificates, 1, name)
		own := certificates[0].GetName()
		assert.Subset(t, certificates[0].Object["spec"], map[string]any{
			"secretName": own + "-issued", "issuerRef": map[string]any{"name": "corporate", "kind": "ClusterIssuer"},
		})
		for _, o := range slices.DeleteFunc(rendered, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Certificate" }) {
			text, err := o.MarshalJSON()
			require.NoError(t, err)
			assert.NotContains(t, string(text), `"`+own+`"`, "%s uses the Secret that nothing fills", o.GetName())
			if strings.HasSuffix(o.GetKind(), "WebhookConfiguration") || o.GetKind() == "APIService" {
				assert.Equal(t, "a/"+own, o.GetAnnotations()["cert-manager.io/inject-ca-from"])
			}
		}
	}
}
