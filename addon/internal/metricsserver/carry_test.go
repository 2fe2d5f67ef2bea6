package metricsserver

import (
	"testing"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
)

func TestCarry(t *testing.T) {
	for name, c := range map[string]struct {
		pod, values string
		lost        []string
	}{
		"upstream's YAML": {pod: `
nodeSelector: {kubernetes.io/os: linux}, volumes: [{name: tmp-dir, emptyDir: {}}],
containers: [{image: "registry.k8s.io/metrics-server/metrics-server:v0.7.1", args: [--cert-dir=/tmp, --secure-port=10250,
  "--kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname", --kubelet-use-node-status-port, --metric-resolution=15s,
  --kubelet-insecure-tls]}]`,
			values: `kubeletInsecureTLS: true`},
		"upstream's chart on the host's network": {pod: `
hostNetwork: true, priorityClassName: system-node-critical,
containers: [{name: server, image: "mirror.example/metrics-server/metrics-server:v0.8.0", resources: {requests: {memory: 1Gi}},
  args: [--secure-port=10251, --metric-resolution=30s, --kubelet-insecure-tls=false, --authorization-always-allow-paths=/metrics,
    --kubelet-preferred-address-types=InternalIP, --kubelet-preferred-address-types=Hostname]},
  {name: nanny, image: example.com/addon-resizer}]`,
			values: `
hostNetwork: true
port: 10251
priorityClassName: system-node-critical
image: {registry: mirror.example}
resources: {requests: {memory: 1Gi}}
extraArgs: {metric-resolution: 30s, authorization-always-allow-paths: /metrics, kubelet-preferred-address-types: "InternalIP,Hostname"}`,
			lost: []string{"extra container nanny"}},
		"files": {pod: `
containers: [{image: "mirror.example/k8s-metrics-server:v0.8.0", args: [--kubelet-client-key=/keys/key, --tls-cert-file=/tls/crt,
  --kubelet-certificate-authority=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt]}]`,
			values: `
image: {repository: mirror.example/k8s-metrics-server}
extraArgs: {kubelet-certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt}`,
			lost: []string{"--kubelet-client-key, since it names a file"}},
		"volumes with our names": {pod: `
volumes: [{name: tmp, emptyDir: {}}, {name: tls, configMap: {name: ca}}, {name: mine, secret: {secretName: a}}],
containers: [{image: "registry.k8s.io/metrics-server/metrics-server:v0.8.0",
  args: [--cert-dir=/tmp, --tls-cert-file=/serving/crt, --kubelet-certificate-authority=/ca/ca.crt],
  volumeMounts: [{name: tmp, mountPath: /tmp}, {name: tls, mountPath: /ca}, {name: mine, mountPath: /etc/tls-certs}]}]`,
			values: `
extraVolumes: [{name: extra-tls, configMap: {name: ca}}]
extraVolumeMounts: [{name: extra-tls, mountPath: /ca}]
extraArgs: {kubelet-certificate-authority: /ca/ca.crt}`,
			lost: []string{"volume mine, since our chart mounts its own"}},
		"security contexts": {pod: `
securityContext: {runAsUser: 65534, fsGroup: 2000},
containers: [{image: "registry.k8s.io/metrics-server/metrics-server:v0.8.0", securityContext: {runAsUser: 0, runAsGroup: 65534,
  readOnlyRootFilesystem: false, allowPrivilegeEscalation: false, seccompProfile: {type: RuntimeDefault}}}]`,
			values: `
podSecurityContext: {fsGroup: 2000}
securityContext: {runAsUser: 0, runAsNonRoot: false, readOnlyRootFilesystem: false}`},
		"a proxy with a login": {pod: `
containers: [{image: "registry.k8s.io/metrics-server/metrics-server:v0.8.0", envFrom: [{secretRef: {name: a}}],
  env: [{name: HTTPS_PROXY, value: "http://a:b@proxy"}, {name: NO_PROXY, value: first}, {name: NO_PROXY, value: last}]}]`,
			values: `{env: [{name: NO_PROXY, value: last}], envFrom: [{secretRef: {name: a}}]}`,
			lost:   []string{"HTTPS_PROXY, since it holds a credential"}},
		"what our chart refuses": {pod: `
hostNetwork: true,
containers: [{image: "docker.io/bitnami/metrics-server:0.7.2-debian-12", args: [--secure-port=10250, --bind-address=10.0.0.1,
  --tls-sni-cert-key=a, --logtostderr]}]`,
			values: `hostNetwork: true`,
			lost:   []string{"image docker.io/bitnami/metrics-server,", "--secure-port", "--bind-address", "--tls-sni-cert-key", "--logtostderr"}},
	} {
		t.Run(name, func(t *testing.T) {
			earlier := carrytest.Read(t, recogniser{}, "{kind: Deployment, spec: {template: {spec: {"+c.pod+"}}}}")
			carrytest.Surround(&earlier, carrytest.Render(t, recogniser{}, charts.MetricsServer(), "0.8.1", nil))
			carried := recogniser{}.Carry(earlier)
			carrytest.Expect(t, carried, c.values, c.lost...)
			carrytest.Render(t, recogniser{}, charts.MetricsServer(), "0.8.1", carried.Values)
		})
	}
}

func TestNothingToCarry(t *testing.T) {
	carrytest.Expect(t, recogniser{}.Carry(addon.Earlier{}), "{}")
}
