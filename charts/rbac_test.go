package charts_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/component-helpers/auth/rbac/validation"
)

func rule(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

// builtIn holds the roles of Kubernetes' own that the charts bind.
var builtIn = map[string][]rbacv1.PolicyRule{
	"system:auth-delegator": {
		rule("authentication.k8s.io", "tokenreviews", "create"), rule("authorization.k8s.io", "subjectaccessreviews", "create"),
	},
	"extension-apiserver-authentication-reader": {rule("", "configmaps", "get", "list", "watch")},
}

// rulesOf gives what a binding grants. A ClusterRole converts to a Role, and its binding to a RoleBinding.
func (o objects) rulesOf(t *testing.T, binding *rbacv1.RoleBinding) []rbacv1.PolicyRule {
	for _, role := range ofKind[rbacv1.Role](t, o, binding.RoleRef.Kind) {
		if role.Name == binding.RoleRef.Name && (role.Namespace == binding.Namespace || binding.RoleRef.Kind == "ClusterRole") {
			return role.Rules
		}
	}
	require.Contains(t, builtIn, binding.RoleRef.Name, "%s binds a role that does not exist", binding.Name)
	return builtIn[binding.RoleRef.Name]
}

// held gives all that the objects grant in a namespace, or everywhere.
func (o objects) held(t *testing.T, namespace string) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, binding := range ofKind[rbacv1.RoleBinding](t, o, "RoleBinding", "ClusterRoleBinding") {
		if binding.Namespace == "" || binding.Namespace == namespace {
			rules = append(rules, o.rulesOf(t, binding)...)
		}
	}
	return rules
}

func allows(held []rbacv1.PolicyRule, wanted ...rbacv1.PolicyRule) bool {
	covered, _ := validation.Covers(held, wanted)
	return covered
}

func TestManagerCanWriteAndGrantTheAddons(t *testing.T) {
	for _, r := range []release{
		{chart: "vpa", namespace: "addons", values: everything + issued + "recommender: {extraArgs: {use-external-metrics: 'true'}}"},
		{chart: "metrics-server", namespace: "addons", values: everything + issued},
		{chart: "keda", namespace: "addons", values: everything + issued},
		{chart: "keda", namespace: "addons", values: narrowKEDA},
	} {
		wide := map[string]string{"keda": "rbac: {addons: [keda]}"}[r.chart]
		manager := release{chart: "manager", namespace: "ops", values: "{image: a, namespaces: [addons], " + wide + "}"}.render(t)
		rendered := r.render(t)
		need := func(namespace, why string, rules ...rbacv1.PolicyRule) {
			_, missing := validation.Covers(manager.held(t, namespace), rules)
			assert.Empty(t, missing, why)
		}
		for _, role := range ofKind[rbacv1.Role](t, rendered, "Role", "ClusterRole") {
			need(role.Namespace, role.Name, role.Rules...)
		}
		for _, binding := range ofKind[rbacv1.RoleBinding](t, rendered, "RoleBinding", "ClusterRoleBinding") {
			need(binding.Namespace, binding.Name, rendered.rulesOf(t, binding)...)
		}
		for _, object := range rendered {
			resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
			change := rule(resource.Group, resource.Resource, "update", "patch", "delete")
			change.ResourceNames = []string{object.GetName()}
			need(object.GetNamespace(), object.GetName(), change, rule(resource.Group, resource.Resource, "get", "list", "watch", "create"))
		}
	}
}

func TestManagerHoldsNoMore(t *testing.T) {
	manager := release{chart: "manager", values: "{image: a, fleet: {enabled: true, namespace: fleet}}"}.render(t)
	for _, forbidden := range []rbacv1.PolicyRule{
		rule("", "secrets", "get"), rule("", "secrets", "list"), rule("", "pods", "create"), rule("", "pods", "delete"),
		rule("apps", "deployments", "update"), rule("addonctl.dev", "addons", "update"), rule("", "namespaces", "delete"),
		rule("addonctl.dev", "addondefinitions", "create"), rule("addonctl.dev", "addondefinitions", "update"),
		rule(rbacv1.GroupName, "clusterroles", "update"), rule("apiextensions.k8s.io", "customresourcedefinitions", "delete"),
	} {
		assert.False(t, allows(manager.held(t, "default"), forbidden), "%v", forbidden)
	}
	assert.True(t,
		allows(manager.held(t, "fleet"), rule("", "secrets", "get", "list", "watch"), rule("coordination.k8s.io", "leases", "update")))
	assert.False(t, allows(manager.held(t, "fleet"), rule("", "secrets", "update")))
	assert.Contains(t, manager.container(t, "addonctl-manager").Args, "--fleet-namespace=fleet")
}

func TestNoRoleHasAWildcardOrAnEscape(t *testing.T) {
	eachSample(t, func(t *testing.T, _ release, rendered objects) {
		for _, role := range ofKind[rbacv1.Role](t, rendered, "Role", "ClusterRole") {
			if role.Name == "addonctl-keda-operator" {
				continue // It scales any kind unless rbac.scaledKinds says otherwise.
			}
			for _, r := range role.Rules {
				assert.Subset(t, []string{"get", "list", "watch", "create", "update", "patch", "delete"}, r.Verbs, role.Name)
				if slices.Contains(r.Resources, "*") {
					assert.Equal(t, rule("external.metrics.k8s.io", "*", "list"), r, "only a metric can have any name")
				}
				if slices.Contains(r.APIGroups, "*") {
					assert.Equal(t, rule("*", "*/scale", "get"), r, role.Name)
				}
			}
		}
	})
}

func TestOnlyTheWaitingBindingTouchesPods(t *testing.T) {
	rendered := release{chart: "vpa"}.render(t)
	var waiting []string
	for _, binding := range ofKind[rbacv1.RoleBinding](t, rendered, "RoleBinding", "ClusterRoleBinding") {
		waits := binding.Annotations["addonctl.dev/waits-for"] == "webhook"
		if waits {
			waiting = append(waiting, binding.Name+" for "+binding.Subjects[0].Name)
		}
		for _, touch := range []rbacv1.PolicyRule{
			rule("", "pods/eviction", "create"), rule("", "pods/resize", "patch"), rule("", "pods", "patch"),
		} {
			assert.Equal(t, waits, allows(rendered.rulesOf(t, binding), touch), binding.Name)
		}
		if binding.Namespace == "" && !waits {
			assert.True(t, allows(rendered.rulesOf(t, binding), rule("example.com", "queues/scale", "get")), binding.Name)
		}
	}
	assert.Equal(t, []string{"addonctl-vpa-evictions for vpa-updater"}, waiting)
}
