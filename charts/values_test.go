package charts_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
)

func TestBadValuesAreRefusedWithTheCure(t *testing.T) {
	for _, c := range []struct{ chart, values, want string }{
		{"vpa", "admissionController: {enabled: false}", "updater.enabled=false"},
		{"vpa", "{recommender: {enabled: false}, updater: {enabled: false}, admissionController: {enabled: false}}", "addonctl disable vpa"},
		{"vpa", "admissionController: {extraArgs: {port: 9000}}", "set webhook.port"},
		{"vpa", "admissionController: {extraArgs: {register_webhook: 'true'}}", "addonctl registers the webhook"},
		{"vpa", "admissionController: {extraArgs: {tls-cert-file: /x}}", "certificates.lifetime"},
		{"vpa", "recommender: {extraArgs: {address: ':1'}}", "8942"},
		{"vpa", "updater: {replicas: 2, extraArgs: {leader-elect: 'false'}}", "updater.replicas=1"},
		{
			"vpa", "updater: {resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}}",
			"updater.resources.requests.memory (1Gi) is above its limit (1G)",
		},
		{
			"vpa", "updater: {resources: {limits: {memory: 512m}}}",
			"updater.resources.limits.memory (512m) is under a megabyte; did you mean 512Mi?",
		},
		{"metrics-server", "resources: {requests: {memory: 200}}", "did you mean 200Mi?"},
		{"vpa", "webhook: {port: 8944}", "choose another port"},
		{"vpa", "{webhook: {port: 10250}, admissionController: {hostNetwork: true}}", "kubelet"},
		{"vpa", "recommender: {extraArgs: {storage: Off}}", "boolean"},
		{"vpa", "recommender: {extraArgs: {--v: 4}}", "--v"},
		{"vpa", "recommender: {replica: 2}", "replica"},
		{"vpa", "recommender: {replicas: 0}", "replicas"},
		{"vpa", "recommender: {resources: {requests: {memory: 1GB}}}", "memory"},
		{"vpa", "recommender: {tolerations: [{efect: NoSchedule}]}", "efect"},
		{"vpa", "recommender: {image: {repository: 'example.com/a:1'}}", "repository"},
		{"vpa", "image: {registry: 'https://example.com'}", "registry"},
		{"vpa", "certificates: {lifetime: 30d}", "lifetime"},
		{"vpa", "certificates: {lifetime: 0h0s}", "lifetime"},
		{"vpa", "webhook: {timeoutSeconds: 31}", "timeoutSeconds"},
		{"metrics-server", "extraArgs: {secure-port: 4443}", "set port"},
		{"metrics-server", "{hostNetwork: true, port: 10250}", "kubelet"},
		{"vpa", "env: [{name: NAMESPACE, value: a}]", `env cannot have the name "NAMESPACE": the chart has its own`},
		{"vpa", "updater: {env: [{name: A}, {name: A}]}", `updater.env cannot have the name "A": it is there already`},
		{"vpa", "updater: {env: [{name: A, vaule: b}]}", "vaule"},
		{"metrics-server", "extraVolumes: [{name: tls, emptyDir: {}}]", `extraVolumes cannot have the name "tls"`},
		{"metrics-server", "extraVolumeMounts: [{name: tls, mountPath: /etc/tls-certs}]", "cannot have the mountPath"},
		{"vpa", "updater: {extraVolumeMounts: [{name: a, mountPath: /a}]}", "add it to updater.extraVolumes"},
		{"metrics-server", "podDisruptionBudget: {minAvailable: 1, maxUnavailable: 1}", "unset one"},
		{"metrics-server", "podDisruptionBudget: {minAvailable: 101%}", "minAvailable"},
		{"metrics-server", "securityContext: {runAsUser: 0}", "securityContext.runAsNonRoot=false"},
		{"vpa", "commonAnnotations: {addonctl.dev/waits-for: webhook}", "remove it"},
		{"vpa", "certificates: {issuerRef: {kind: Issuer}}", "certificates.issuerRef.name"},
		{"vpa", "rbac: {extraRules: [{apiGroups: [''], resources: [pods/eviction], verbs: [create]}]}", "before the webhook is proven"},
		{"vpa", "updater: {rbac: {extraRules: [{apiGroups: ['*'], resources: ['*/resize'], verbs: ['*']}]}}", "patch pods/resize"},
		{"vpa", "updater: {rbac: {extraRules: [{apiGroups: ['*'], resources: ['*'], verbs: [patch]}]}}", "patch pods"},
		{"manager", "", "image is required"},
		{"manager", "{image: a, extraArgs: {fleet: 'true'}}", "fleet.enabled"},
	} {
		_, err := release{chart: c.chart, values: c.values}.try()
		assert.ErrorContains(t, err, c.want, c.values)
	}
}

func TestExtraArgsOverrideAndPrintPlainly(t *testing.T) {
	args := release{chart: "metrics-server", values: `extraArgs: {metric_resolution: 30s, unknown: "Off", empty: "", zero: 0,
  big: 104857600, huge: 1.5e+22, half: 0.5, tiny: 1.25e-7, minus: -1, pattern: "^a$"}`}.render(t).container(t, "metrics-server").Args
	assert.Subset(t, args, []string{
		"--metric-resolution=30s", "--unknown=Off", "--empty=", "--zero=0", "--big=104857600",
		"--huge=15000000000000000000000", "--half=0.5", "--tiny=0.000000125", "--minus=-1", "--pattern=^a$",
	})
	assert.NotContains(t, args, "--metric-resolution=15s")
	assert.NotContains(t, strings.Join(args, " "), "insecure", "never insecure unasked")
	assert.Contains(t, release{chart: "metrics-server", values: "kubeletInsecureTLS: true"}.render(t).container(t, "metrics-server").Args,
		"--kubelet-insecure-tls=true")
}

func TestTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`"`, "'", "\n", "\n---\n", "\r", "\t", " ", `\`, "{{ .Values }}", "$(NAMESPACE)", "$", "#", ": ", "%s", "<no value>",
		"null", "Off", "1e3", "é", "\u2028", "\u0085", "\x7f", "😀",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "")
		values := fmt.Sprintf("recommender: {extraArgs: {zz: %s}, podAnnotations: {note: %[1]s}, env: [{name: A, value: %[1]s}]}\n"+
			"commonAnnotations: {note: %[1]s}", strconv.Quote(text))
		deployment := release{chart: "vpa", values: values}.render(t).deployment(t, "vpa-recommender")
		pod := deployment.Spec.Template
		assert.Equal(t, text, deployment.Annotations["note"])
		assert.Equal(t, text, pod.Spec.Containers[0].Env[1].Value)
		assert.Equal(t, text, pod.Annotations["note"])
		args := pod.Spec.Containers[0].Args
		asKubeletExpands := strings.NewReplacer("$$", "$", "$(NAMESPACE)", "expanded")
		assert.Equal(t, "--zz="+text, asKubeletExpands.Replace(args[len(args)-1]))
	})
}

func TestDefaultRequestsGiveWayToLimits(t *testing.T) {
	for values, want := range map[string]string{
		"{limits: {memory: 64Mi}}":                   `{"limits":{"memory":"64Mi"},"requests":{"cpu":"100m","memory":"64Mi"}}`,
		"{limits: {memory: 200M, cpu: 0.05}}":        `{"limits":{"cpu":"50m","memory":"200M"},"requests":{"cpu":"50m","memory":"200M"}}`,
		"{limits: {memory: 4294967296, cpu: 2}}":     `{"limits":{"cpu":"2","memory":"4294967296"},"requests":{"cpu":"100m","memory":"200Mi"}}`,
		"{requests: {memory: 8Gi, cpu: 0}}":          `{"requests":{"cpu":"0","memory":"8Gi"}}`,
		"{requests: {cpu: 700m}, limits: {cpu: .7}}": `{"limits":{"cpu":"700m"},"requests":{"cpu":"700m","memory":"200Mi"}}`,
		"{limits: {ephemeral-storage: '1e9'}}":       `{"limits":{"ephemeral-storage":"1e9"},"requests":{"cpu":"100m","memory":"200Mi"}}`,
	} {
		got, err := json.Marshal(release{chart: "metrics-server", values: "resources: " + values}.render(t).container(t,
			"metrics-server").Resources)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got), values)
	}
}

func TestImages(t *testing.T) {
	digest := "sha256:" + strings.Repeat("ab", 32)
	for _, c := range []struct{ chart, values, want string }{
		{"vpa", "", "registry.k8s.io/autoscaling/vpa-updater:1.2.3"},
		{"vpa", "image: {registry: 'mirror.example:5000/k8s/', tag: t}", "mirror.example:5000/k8s/autoscaling/vpa-updater:t"},
		{"vpa", "{image: {registry: m, tag: t}, updater: {image: {repository: example.com/u, tag: own}}}", "example.com/u:own"},
		{"vpa", "updater: {image: {digest: '" + digest + "'}}", "registry.k8s.io/autoscaling/vpa-updater@" + digest},
		{"metrics-server", "", "registry.k8s.io/metrics-server/metrics-server:v1.2.3"},
		{"metrics-server", "image: {repository: ms, tag: t, digest: '" + digest + "'}", "ms:t@" + digest},
	} {
		name := map[string]string{"vpa": "vpa-updater", "metrics-server": "metrics-server"}[c.chart]
		container := release{chart: c.chart, values: c.values, version: "1.2.3"}.render(t).container(t, name)
		assert.Equal(t, c.want, container.Image)
		assert.Equal(t, corev1.PullIfNotPresent, container.ImagePullPolicy)
	}
}
