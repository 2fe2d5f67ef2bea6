package charts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

const narrowKEDA = "watchNamespaces: [shop, '1']\nrbac: {restrictSecrets: true, scaledKinds: [{apiGroup: argoproj.io, resource: rollouts}]}"

func TestKEDAMayTouchNoWebhookOrAPIService(t *testing.T) {
	held := release{chart: "keda", namespace: "keda"}.render(t).held(t, "keda")
	for _, forbidden := range []rbacv1.PolicyRule{
		rule("admissionregistration.k8s.io", "validatingwebhookconfigurations", "patch"), rule("apiregistration.k8s.io", "apiservices", "patch"),
		rule("apiregistration.k8s.io", "apiservices", "update"), rule("", "secrets", "update"), rule("", "secrets", "create"),
	} {
		assert.False(t, allows(held, forbidden), "%v", forbidden)
	}
}

func TestKEDAsRightsCanBeNarrowed(t *testing.T) {
	rendered := release{chart: "keda", namespace: "keda", values: narrowKEDA}.render(t)
	scale := rule("argoproj.io", "rollouts/scale", "update")
	assert.True(t, allows(rendered.held(t, "shop"), scale, rule("batch", "jobs", "create")))
	assert.False(t, allows(rendered.held(t, "other"), scale))
	assert.False(t, allows(rendered.held(t, "shop"), rule("example.com", "queues/scale", "update")))
	assert.False(t, allows(rendered.held(t, "shop"), rule("", "secrets", "get")))
	assert.True(t, allows(rendered.held(t, "keda"), rule("", "secrets", "list")))

	_, err := release{chart: "keda", values: "rbac: {restrictSecrets: true}"}.try()
	assert.ErrorContains(t, err, "needs rbac.scaledKinds")
}

func TestKEDARestartsForACertificateOnlyWhereItCannotReload(t *testing.T) {
	for version, want := range map[string][]string{
		"2.16.1": {"keda-admission-webhooks"},
		"2.18.3": {"keda-admission-webhooks", "keda-operator", "keda-operator-metrics-apiserver"},
	} {
		var reloading []string
		for _, d := range ofKind[appsv1.Deployment](t, release{chart: "keda", version: version}.render(t), "Deployment") {
			if d.Annotations["addonctl.dev/reloads-certificate"] == "true" {
				reloading = append(reloading, d.Name)
			}
		}
		assert.ElementsMatch(t, want, reloading, version)
	}
}
