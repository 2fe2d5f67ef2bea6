package desire

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

func placed(t *testing.T, text string) *kube.Object {
	t.Helper()
	o := &kube.Object{}
	require.NoError(t, utilyaml.Unmarshal([]byte(text), &o.Object))
	require.NoError(t, placerFor(t).place(o))
	return o
}

func placerFor(t *testing.T) *placer {
	t.Helper()
	return &placer{
		def: &addon.Definition{Name: "a"}, release: helm.Name{Namespace: "home", Name: "a"},
		mapper: testrestmapper.TestOnlyStaticRESTMapper(kube.Scheme()),
	}
}

func TestNoFormOfASecretIsShown(t *testing.T) {
	set := &Set{Released: []*kube.Object{placed(t, `{apiVersion: v1, kind: Secret, metadata: {name: s},
		stringData: {url: "db://user:hunter2@host", short: pw, random: generated-key}}`)}}
	own := map[string]any{"password": "hunter2", "short": "pw", "replicas": 3.0, "debug": true, "image": "nginx"}
	read := map[string]any{"token": "a \"quoted\" token", "pin": 123456.0, "pem": "first line of a key\nsecond line of it"}
	set.noteSensitive(sources{read}, own)
	secrets := Secrets{nil, set}

	assert.Equal(t, map[string]any{"password": hidden, "short": hidden, "replicas": 3.0, "debug": true, "image": "nginx"}, secrets.Values(own))
	for _, secret := range []string{
		"hunter2", "aHVudGVyMg==", `a "quoted" token`, `a \"quoted\" token`, "123456", "second line of it", "generated-key",
		"a+%22quoted%22+token", "dXNlcjpodW50ZXIy",
	} {
		assert.Equal(t, "it says (hidden).", secrets.Text("it says "+secret+"."))
	}
	err := secrets.Error(fmt.Errorf("hunter2: %w", io.EOF))
	assert.ErrorIs(t, err, io.EOF)
	assert.EqualError(t, err, "(hidden): EOF")

	config := func(value string) *kube.Object {
		return placed(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {v: "+value+"}}")
	}
	assert.Contains(t, secrets.Diff(config("old"), config("x-hunter2")), "+  v: x-(hidden)")
	assert.Contains(t, secrets.Diff(config("pw"), config("hunter2")), "only what is hidden changes")
	assert.ElementsMatch(t, []string{"hunter2", "pw"}, set.SensitiveIn(record.Spec{Values: own}))
}

func TestPlacingAnObject(t *testing.T) {
	const marks = "labels: {addonctl.dev/addon: a}"
	for name, c := range map[string]struct{ rendered, written string }{
		"a namespace is filled in, and nulls go": {
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: x, annotations: null}, data: null}",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: home, " + marks + "}}",
		},
		"the last of a variable counts": {
			"{apiVersion: v1, kind: Pod, metadata: {namespace: b}, spec: {containers: [{env: [{name: A, value: '1'}, {name: B}, {name: A}]}]}}",
			"{apiVersion: v1, kind: Pod, metadata: {namespace: b, " + marks + "}, spec: {containers: [{env: [{name: B}, {name: A}]}]}}",
		},
		"stringData wins over data": {
			"{apiVersion: v1, kind: Secret, metadata: {}, data: {a: eA==, b: eA==}, stringData: {a: z}}",
			"{apiVersion: v1, kind: Secret, metadata: {namespace: home, " + marks + "}, data: {a: eg==, b: eA==}}",
		},
		"aggregated rules are not ours": {
			"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {namespace: b}, aggregationRule: {}, rules: []}",
			"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {" + marks + "}, aggregationRule: {}}",
		},
		"nor is a placeholder for a CA": {
			"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: [{clientConfig: {caBundle: Cg==}}]}",
			"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {" + marks + "}, " +
				"webhooks: [{clientConfig: {}, failurePolicy: Fail}]}",
		},
	} {
		var want map[string]any
		require.NoError(t, utilyaml.Unmarshal([]byte(c.written), &want))
		assert.Equal(t, want, placed(t, c.rendered).Object, name)
	}
}
