package upgradecheck

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

func TestOnlyARefusalIsSkipped(t *testing.T) {
	var r reader
	refusal := apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, "", errors.New("not you"))
	for range 2 {
		require.NoError(t, r.tolerate(fmt.Errorf("read: %w", refusal), addon.RemovedAPIInRelease))
	}
	require.NoError(t, r.tolerate(nil, addon.DrainBlocked))
	require.Error(t, r.tolerate(apierrors.NewServiceUnavailable("restarting"), addon.DrainBlocked))
	assert.Equal(t, []addon.Skipped{{Code: addon.RemovedAPIInRelease, Why: "secrets is forbidden: not you"}}, r.input.Skipped)
}

func TestParseRequests(t *testing.T) {
	requests, err := parseRequests([]byte(`# TYPE apiserver_requested_deprecated_apis gauge
apiserver_request_total{code="200",resource="pods"} 7
apiserver_requested_deprecated_apis{group="",removed_release="",resource="endpoints",subresource="",version="v1"} 1
apiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",subresource="status",version="v1beta1"} 1
apiserver_requested_deprecated_apis{group="batch",removed_release="1.21",resource="cronjobs",subresource="",version="v2alpha1"} 0
`))
	require.NoError(t, err)
	assert.Equal(t, []upgrade.Request{
		{APIVersion: "v1", Resource: "endpoints"},
		{APIVersion: "batch/v1beta1", Resource: "cronjobs", RemovedIn: "1.25"},
	}, requests)

	requests, err = parseRequests(nil)
	require.NoError(t, err)
	assert.Empty(t, requests)

	_, err = parseRequests([]byte(deprecatedMetric + "{group=\n"))
	assert.Error(t, err)
}

func TestFailingClosed(t *testing.T) {
	const configurations = `
- metadata: {name: policy}
  webhooks:
    - {name: by-default, rules: [{}], clientConfig: {service: {namespace: a, name: b}}}
    - {name: open, rules: [{}], failurePolicy: Ignore, clientConfig: {service: {namespace: a, name: b}}}
    - {name: by-url, rules: [{}], clientConfig: {url: "https://hook.example"}}
    - {name: no-rules, clientConfig: {service: {namespace: a, name: b}}}`
	var mutating []admissionv1.MutatingWebhookConfiguration
	var validating []admissionv1.ValidatingWebhookConfiguration
	require.NoError(t, yaml.UnmarshalStrict([]byte(configurations), &mutating))
	require.NoError(t, yaml.UnmarshalStrict([]byte(configurations), &validating))

	var got []string
	for _, w := range failingClosed(mutating, validating) {
		got = append(got, fmt.Sprint(w.Configuration, ", ", w.Name, ", ", w.Service))
	}
	assert.Equal(t, []string{
		"MutatingWebhookConfiguration policy, by-default, Service a/b", "ValidatingWebhookConfiguration policy, by-default, Service a/b",
	}, got)
}

func TestSpecInForce(t *testing.T) {
	vpa := catalog.Default().Find("vpa")
	stored := record.Record{Accepted: record.Spec{Enabled: new(true), Version: "1.5.1"}}
	written := func(spec map[string]any) *kube.Object { return &kube.Object{Object: map[string]any{"spec": spec}} }
	for live, want := range map[*kube.Object]string{
		nil:                       "1.5.1",
		written(map[string]any{}): "1.5.1",
		written(map[string]any{"version": "~1.6"}):                                         "~1.6",
		written(map[string]any{"version": "~1.6", "values": map[string]any{"typo": true}}): "1.5.1",
	} {
		spec := specInForce(vpa, live, stored)
		assert.True(t, spec.On())
		assert.Equal(t, want, spec.Version)
	}
	assert.False(t, specInForce(vpa, nil, record.Record{}).On())
}

func TestImagesFollowTheValues(t *testing.T) {
	got, err := images(helm.Chart{
		Files: catalog.Default().Find("vpa").Chart, Release: helm.Name{Namespace: "kube-system", Name: "addonctl-vpa"},
		AppVersion: "1.6.0", Kubernetes: "1.34",
		Values: map[string]any{"image": map[string]any{"registry": "mirror.example"}, "updater": map[string]any{"enabled": false}},
	})
	require.NoError(t, err)
	want := []string{"mirror.example/autoscaling/vpa-admission-controller:1.6.0", "mirror.example/autoscaling/vpa-recommender:1.6.0"}
	assert.Equal(t, want, got)
}
