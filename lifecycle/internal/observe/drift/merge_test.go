package drift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

const (
	deployment = "apiVersion: apps/v1\nkind: Deployment\n"
	webhook    = "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\n"
)

func fromYAML(t *testing.T, text string) *kube.Object {
	t.Helper()
	o := &kube.Object{}
	require.NoError(t, yaml.Unmarshal([]byte("---\n"+text), &o.Object))
	return o
}

func pod(spec string) string { return "spec: {template: {spec: {" + spec + "}}}" }

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ kind, desired, live, want string }{
		"others' marks stay, ours are put right, and one that we dropped goes": {
			deployment,
			`metadata: {name: a, labels: {ours: right}}`,
			`metadata: {name: a, resourceVersion: "7", finalizers: [f], labels: {ours: wrong, team: x, dropped: x},
  managedFields: [{manager: helm, fieldsV1: {"f:metadata": {"f:labels": {"f:dropped": {}}}}}]}`,
			`metadata: {name: a, resourceVersion: "7", finalizers: [f], labels: {ours: right, team: x}}`,
		},
		"a restart stays, and a scaling does not": {
			deployment,
			`spec: {replicas: 1, template: {}}`,
			`spec: {replicas: 0, template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}`,
			`spec: {replicas: 1, template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}`,
		},
		"a sidecar stays in its place, with its volume and environment": {
			deployment,
			pod(`containers: [{name: main, image: right}]`),
			pod(`containers: [{name: proxy}, {name: main, image: wrong, env: [{name: PROXY}], ` +
				`volumeMounts: [{name: mesh, mountPath: /mesh}]}], volumes: [{name: mesh}]`),
			pod(`containers: [{name: proxy}, {name: main, image: right, env: [{name: PROXY}], ` +
				`volumeMounts: [{name: mesh, mountPath: /mesh}]}], volumes: [{name: mesh}]`),
		},
		"a mount that hides ours goes": {
			deployment,
			pod(`containers: [{name: main, volumeMounts: [{name: tls, mountPath: /tls}]}], volumes: [{name: tls}]`),
			pod(`containers: [{name: main, volumeMounts: [{name: other, mountPath: /tls}]}], volumes: [{name: tls}]`),
			pod(`containers: [{name: main, volumeMounts: [{name: tls, mountPath: /tls}]}], volumes: [{name: tls}]`),
		},
		"a platform's pull secret stays": {
			"apiVersion: v1\nkind: ServiceAccount\n", ``, `imagePullSecrets: [{name: dockercfg}]`, `imagePullSecrets: [{name: dockercfg}]`,
		},
		"of a webhook, only AKS's exclusions stay": {
			webhook,
			`webhooks: [{name: vpa.k8s.io}]`,
			`webhooks: [{name: extra}, {name: vpa.k8s.io, namespaceSelector: {matchExpressions: [{key: stale, operator: Exists},
  {key: control-plane, operator: In, values: ["true"]}, {key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}]}}]`,
			`webhooks: [{name: vpa.k8s.io, namespaceSelector: ` +
				`{matchExpressions: [{key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}]}}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			desired, live := fromYAML(t, c.kind+c.desired), fromYAML(t, c.kind+c.live)
			merged := Merge(desired, live)
			assert.Equal(t, fromYAML(t, c.kind+c.want), merged)
			assert.Equal(t, merged, Merge(desired, merged), "a repair needs no second one")
			assert.Equal(t, fromYAML(t, c.kind+c.desired), desired)
			assert.Equal(t, fromYAML(t, c.kind+c.live), live)
		})
	}
}

func TestWhoTouchedAnObject(t *testing.T) {
	const (
		helm       = `{manager: helm, time: "2030-01-01T00:00:09Z", fieldsV1: {"f:spec": {}}}`
		controller = `{manager: controller, subresource: status, time: "2030-01-01T00:00:08Z", fieldsV1: {"f:status": {}}}`
		labeller   = `{manager: labeller, time: "2030-01-01T00:00:07Z", fieldsV1: {"f:metadata": {}}}`
		later      = `{manager: later, time: "2030-01-01T00:00:02Z", fieldsV1: {"f:spec": {}}}`
		earlier    = `{manager: earlier, time: "2030-01-01T00:00:01Z", fieldsV1: {"f:spec": {}}}`
	)
	quiet := fromYAML(t, "metadata: {managedFields: ["+helm+","+controller+","+labeller+"]}")
	assert.True(t, untouched(quiet))
	assert.Empty(t, author(quiet, []string{"spec.replicas"}))

	edited := fromYAML(t, "metadata: {managedFields: ["+helm+","+labeller+","+later+","+earlier+"]}")
	assert.False(t, untouched(edited))
	assert.Equal(t, "later", author(edited, []string{"spec.containers[0].image"}))

	assert.False(t, untouched(fromYAML(t, "metadata: {}")), "without managed fields, nobody can tell")
}
