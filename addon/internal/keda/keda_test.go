package keda

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry"
	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/upgrade"
)

func TestTheChartPassesOnlyFlagsThatTheProgramsKnow(t *testing.T) {
	built, _ := Definition().Version("2.20.2")
	install := carrytest.Render(t, recogniser{}, charts.KEDA(), built.Number, nil)
	for _, at := range places {
		for flag := range recognise.Flags(&install.Workloads[at.component].Spec.Template.Spec.Containers[0]) {
			assert.Contains(t, built.Programs[at.key+".extraArgs"].Flags, flag, at.component)
		}
	}
	assert.Len(t, slices.DeleteFunc(install.Webhooks, func(w admissionv1.MutatingWebhook) bool { return !recogniser{}.Webhook(&w) }), 6)
}

func TestEachKubernetesGetsAVersionThatUpstreamTestsOnIt(t *testing.T) {
	for minor, want := range map[uint]string{29: "2.16.1", 31: "2.16.1", 32: "2.18.3", 33: "2.20.2", 35: "2.20.2", 36: "2.21.0"} {
		choice, err := upgrade.Choose(Definition(), addon.AutoVersion, version.MajorMinor(1, minor), "")
		require.NoError(t, err)
		assert.Equal(t, want, choice.Version.Number)
		assert.Empty(t, choice.Findings, minor)
		assert.Len(t, upgrade.CRDNames(choice.Version), 6)
	}
}

func object(t *testing.T, text string) *unstructured.Unstructured {
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	o := &unstructured.Unstructured{}
	require.NoError(t, o.UnmarshalJSON(data))
	return o
}

func TestTheUpgradeCheckWarnsOfTokensOnTheWayTo221(t *testing.T) {
	warned := func(running string, to uint) (names []string) {
		enabled := upgrade.Enabled{Definition: Definition(), Version: running}
		enabled.Images = func(string, *version.Version) ([]string, error) { return nil, nil }
		for name, spec := range map[string]string{
			"bound": "boundServiceAccountToken: [{parameter: token, serviceAccountName: reader}]",
			"vault": "hashiCorpVault: {authentication: kubernetes}", "vault-token": "hashiCorpVault: {authentication: token}",
			"secret": "secretTargetRef: [{parameter: password}]",
		} {
			enabled.Objects = append(enabled.Objects, object(t, "{kind: TriggerAuthentication, metadata: {name: "+name+"}, spec: {"+spec+"}}"))
		}
		input := upgrade.Input{From: version.MajorMinor(1, to-1), To: version.MajorMinor(1, to), Addons: []upgrade.Enabled{enabled}}
		for _, finding := range upgrade.Check(input).Findings {
			if finding.Code == addon.RetiredFieldUsed {
				names = append(names, finding.Object.Name)
			}
		}
		return names
	}
	assert.Equal(t, []string{"bound", "vault"}, warned("2.20.2", 36))
	assert.Empty(t, warned("2.20.2", 35))
	assert.Empty(t, warned("2.21.0", 36))
}

func TestAWorkloadWakesToItsOriginalCountUnlessItIsPaused(t *testing.T) {
	for _, c := range []struct {
		annotations, status string
		want                int32
	}{
		{"", "originalReplicaCount: 3", 3},
		{"", "originalReplicaCount: 0", 1},
		{"", "", 1},
		{`autoscaling.keda.sh/paused: "false"`, "", 1},
		{`autoscaling.keda.sh/paused: "true"`, "originalReplicaCount: 3", 0},
		{`autoscaling.keda.sh/paused-replicas: "0"`, "", 0},
		{`autoscaling.keda.sh/paused-replicas: "2"`, "", 1},
	} {
		scaled, scales := scaledBy(object(t, fmt.Sprintf(
			"{kind: ScaledObject, metadata: {namespace: shop, annotations: {%s}}, spec: {scaleTargetRef: {name: web}}, status: {%s}}",
			c.annotations, c.status)))
		require.True(t, scales)
		assert.Equal(t, "Deployment shop/web", scaled.String())
		assert.Equal(t, c.want, scaled.Replicas, c)
	}
}

func TestOnlyKEDAsOwnProgramsAreRecognised(t *testing.T) {
	for container, want := range map[string]string{
		"image: ghcr.io/kedacore/keda:2.14.0":                            operator,
		"image: mirror.example/any:1, command: [/usr/bin/keda-adapter]":  metricsAdapter,
		"image: mcr.example/oss/kedacore/keda-admission-webhooks:2.11.2": webhooks,
		"image: ghcr.io/kedacore/http-add-on-operator:0.9.0":             "",
		"image: mirror.example/keda:1, command: [kubectl]":               "",
	} {
		d := &appsv1.Deployment{}
		require.NoError(t, yaml.Unmarshal([]byte("containers: [{"+container+"}]"), &d.Spec.Template.Spec))
		part, _ := recogniser{}.Workload(d)
		assert.Equal(t, want, part.Component, container)
	}
}

func TestCarry(t *testing.T) {
	install := carrytest.Read(t, recogniser{}, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: keda-operator, namespace: keda}
spec:
  template:
    metadata: {labels: {azure.workload.identity/use: "true"}}
    spec:
      volumes: [{name: certificates, secret: {secretName: kedaorg-certs}}]
      containers:
        - image: ghcr.io/kedacore/keda:2.20.2
          args: [--leader-elect, --enable-cert-rotation=true, --zap-log-level=debug, --disable-compression=true]
          volumeMounts: [{name: certificates, mountPath: /certs}]
          env:
            - {name: WATCH_NAMESPACE, value: "shop,jobs"}
            - {name: KEDA_RESTRICT_SECRET_ACCESS, value: "true"}
            - {name: KEDA_HTTP_DEFAULT_TIMEOUT, value: "9000"}
            - {name: KEDA_HTTP_MIN_TLS_VERSION, value: TLS12}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: keda-metrics-apiserver, namespace: keda}
spec:
  replicas: 2
  template: {spec: {containers: [{image: "ghcr.io/kedacore/keda-metrics-apiserver:2.20.2", args: [--secure-port=6443]}]}}`)
	carrytest.Surround(&install, carrytest.Render(t, recogniser{}, charts.KEDA(), "2.20.2", nil))
	around := install.Surroundings[operator]
	around.LocalRules = []rbacv1.PolicyRule{carry.AnyVerb("argoproj.io", "rollouts/scale"), carry.AnyVerb("apps", "deployments/scale")}
	install.Surroundings[operator] = around

	carried := recogniser{}.Carry(install)
	carrytest.Expect(t, carried, `
watchNamespaces: [shop, jobs]
rbac: {restrictSecrets: true, scaledKinds: [{apiGroup: argoproj.io, resource: rollouts}]}
operator:
  podLabels: {azure.workload.identity/use: "true"}
  extraArgs: {zap-log-level: debug}
  env: [{name: KEDA_HTTP_DEFAULT_TIMEOUT, value: "9000"}]
metricsAdapter: {replicas: 2, port: 6443}
webhooks: {enabled: false}`)
	assert.Len(t, carrytest.Render(t, recogniser{}, charts.KEDA(), "2.20.2", carried.Values).Workloads, 2)

	second := install.Workloads[operator].DeepCopy()
	second.Spec.Template.Spec.Containers[0].Env[0].Value = "jobs,tenant"
	install.Further = append(install.Further, second)
	assert.Equal(t, []any{"shop", "jobs", "tenant"}, recogniser{}.Carry(install).Values["watchNamespaces"])
	second.Spec.Template.Spec.Containers[0].Env[0].Value = ""
	assert.NotContains(t, recogniser{}.Carry(install).Values, "watchNamespaces", "one of the two serves all")

	around.LocalRules = around.LocalRules[1:]
	install.Surroundings[operator] = around
	assert.Equal(t, map[string]any{"restrictSecrets": true, "scaledKinds": []any{}}, recogniser{}.Carry(install).Values["rbac"])
}
