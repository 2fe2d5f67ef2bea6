package catalog_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
)

// declare lays YAML over a spec with one version.
func declare(t *testing.T, name, text string) (*addon.Definition, error) {
	t.Helper()
	var spec v1alpha1.AddonDefinitionSpec
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &spec))
	if spec.Versions == nil {
		spec.Versions = []v1alpha1.ChartVersion{{Version: "1.0.0", Chart: "./chart"}}
	}
	return catalog.Declare(name, spec)
}

func TestDeclareBuildsTheAddon(t *testing.T) {
	def, err := declare(t, "certs", `
namespace: certs
versions: [{version: v1.10.0, chart: c}, {version: 1.9.2, chart: a}, {version: 1.10.0-rc.1, chart: b}]
needs: [{addon: metrics-server, version: ">=0.7"}, {api: monitoring.coreos.com/v1}]
proofs:
  - {name: webhook, denied: {by: hook.example.com, object: {apiVersion: example.com/v1, kind: Issuer}}}
  - {name: defaults, admitted: {object: {apiVersion: networking.k8s.io/v1, kind: Ingress}, expect: has(self.spec)}}
  - {name: api, get: {path: /apis/apps/v1/namespaces/shop/deployments/proxy/scale}}
  - {name: list, get: {path: "/api/v1/nodes?labelSelector=a%3Db&limit=1"}}
  - {name: ready, get: {path: /readyz, expect: "self == 'ok'"}}
`)
	require.NoError(t, err)
	assert.False(t, def.BuiltIn())
	assert.Equal(t, "certs", def.Title)
	var rows []string
	for _, v := range def.Versions {
		rows = append(rows, v.Number+" "+v.Declared.Chart)
	}
	assert.Equal(t, []string{"1.9.2 a", "1.10.0-rc.1 b", "v1.10.0 c"}, rows)
	assert.Equal(t, []addon.Need{{Addon: "metrics-server", Version: ">=0.7"}, {API: "monitoring.coreos.com/v1"}}, def.Needs)

	rule := func(verb, group, resource string, names ...string) []rbacv1.PolicyRule {
		return []rbacv1.PolicyRule{{Verbs: []string{verb}, APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: names}}
	}
	var namespaces []string
	for i, rules := range [][]rbacv1.PolicyRule{
		nil, rule("create", "networking.k8s.io", "ingresses"), rule("get", "apps", "deployments/scale", "proxy"), rule("list", "", "nodes"), nil,
	} {
		assert.Equal(t, addon.WholeAddon, def.Proofs[i].Component)
		assert.Equal(t, rules, def.Proofs[i].Rules, def.Proofs[i].Name)
		namespaces = append(namespaces, def.Proofs[i].RulesIn("own"))
	}
	assert.Equal(t, []string{"own", "own", "shop", "", ""}, namespaces)
}

func TestDeclareChecksTheName(t *testing.T) {
	for name, problem := range map[string]string{
		"vpa": "built-in", "manager": "reserved", "manager-install": "reserved", "backup-x": "reserved", "chart-x": "reserved",
		"hub-x": "reserved", "addonctl-x": "addonctl's own", "": "cannot name", "A": "cannot name", "a.b": "cannot name",
		strings.Repeat("a", 53): "at most 52",
	} {
		_, err := declare(t, name, "{}")
		assert.ErrorContains(t, err, "metadata.name: ", name)
		assert.ErrorContains(t, err, problem, name)
	}
	for _, name := range []string{"chartmuseum", "addonctl-x", "cert-manager", strings.Repeat("a", 52)} {
		_, err := declare(t, name, "releaseName: vpa.x")
		assert.NoError(t, err, name)
	}
}

func TestDeclareNamesTheField(t *testing.T) {
	const object = "object: {apiVersion: v1, kind: Pod}"
	for text, problem := range map[string]string{
		"releaseName: addonctl-vpa":               "spec.releaseName: releases that start with",
		"releaseName: " + strings.Repeat("a", 54): "spec.releaseName: ",
		"namespace: a.b":                          "spec.namespace: ",
		"pullSecret: {namespace: a, name: ''}":    "spec.pullSecret.name: ",
		"values: [1]":                             "spec.values: they are not a map",

		"values: {a: " + strings.Repeat("a", 128<<10) + "}": "spec.values: they take 129 KiB",

		"versions: []": "spec.versions: there are 0",
		"versions: [{version: latest, chart: a}]": "spec.versions[0].version: ",
		"versions: [{version: 1.0.0}]":            "spec.versions[0].chart: it is empty",

		"versions: [{version: 1.0.0, chart: a}, {version: v1.0.0, chart: b}]": "spec.versions[1].version: v1.0.0 is also in row 0",
		"versions: [{version: 1.0.0, chart: a, kubernetes: new}]":             "spec.versions[0].kubernetes: ",
		"versions: [{version: 1.0.0, chart: a, digest: abc}]":                 "spec.versions[0].digest: ",
		"versions: [{version: 1.0.0, chart: a, repo: 'oci://r.example'}]":     "spec.versions[0].repo: it is not an http",
		"versions: [{version: 1.0.0, chart: a, repo: 'http://u:p@r.test'}]":   "spec.versions[0].repo: it holds a login",

		"needs: [{}]":                        "spec.needs[0]: name either",
		"needs: [{addon: a, api: v1}]":       "spec.needs[0]: name either",
		"needs: [{addon: certs}]":            "spec.needs[0].addon: an add-on that needs itself",
		"needs: [{addon: a, version: auto}]": "spec.needs[0].version: ",
		"needs: [{api: example.com}]":        "spec.needs[0].api: ",
		"needs: [{api: v1, version: '1'}]":   "spec.needs[0].version: only an addon",

		"proofs: [{name: a}]":           "spec.proofs[0]: give exactly one",
		"proofs: [{get: {path: /api}}]": "spec.proofs[0].name: ",

		"proofs: [{name: a, get: {path: /api}}, {name: a, get: {path: /api}}]": "spec.proofs[1].name: an earlier",
		"proofs: [{name: a, denied: {" + object + "}}]":                        "spec.proofs[0].denied.by: ",
		"proofs: [{name: a, admitted: {object: {kind: Pod}}}]":                 "spec.proofs[0].admitted.object: ",
		"proofs: [{name: a, admitted: {" + object + ", expect: 'self.'}}]":     "spec.proofs[0].admitted.expect: Syntax error",
		"proofs: [{name: a, get: {path: /api, expect: 'object.a'}}]":           "spec.proofs[0].get.expect: undeclared reference",
		"proofs: [{name: a, get: {path: /api, expect: 'size(self)'}}]":         "spec.proofs[0].get.expect: its result has the type int",
	} {
		_, err := declare(t, "certs", text)
		assert.ErrorContains(t, err, problem, text[:min(len(text), 100)])
	}
}

func TestDeclareNamesEveryProblem(t *testing.T) {
	_, err := declare(t, "vpa", "{namespace: A, needs: [{}], proofs: [{name: a}]}")
	for _, field := range []string{"metadata.name", "spec.namespace", "spec.needs[0]", "spec.proofs[0]"} {
		assert.ErrorContains(t, err, field+": ")
	}
}

func TestAProofReadsOnlyTheAPIServer(t *testing.T) {
	const pod = "/api/v1/namespaces/a/pods/b"
	for _, path := range []string{
		"", "/", "api/v1", "https://example.com/api", "//example.com/api", "/logs/syslog", "/debug/pprof/profile",
		pod + "/log", pod + "/exec", pod + "/attach", pod + "/portforward", pod + "/proxy/x", pod + "/proxy/", pod + "/%70roxy",
		pod + "//log", pod + "/status/../log", "/api/v1/nodes/n/proxy", "/api/v1/watch/pods", "/apis/apps/v1/watch/deployments",
		"/api/v1/pods?watch=1", "/api/v1/pods?limit=1&%77atch=true", "/api/v1/pods?limit=1;watch=1", "/api/v1/pods#x",
	} {
		_, err := declare(t, "certs", "proofs: [{name: a, get: {path: '"+path+"'}}]")
		assert.ErrorContains(t, err, "spec.proofs[0].get.path: ", path)
	}
}

func TestOrder(t *testing.T) {
	// Each word is an add-on, followed by those that it needs.
	for given, want := range map[string]string{
		"c a b":       "c a b",
		"ab b c":      "b a c",
		"d abc bc c":  "d c b a",
		"az b":        "a b",
		"xa ab bc ca": "the add-ons need each other in a cycle: a -> b -> c -> a; remove one of these needs from its AddonDefinition",
	} {
		var defs addon.Catalog
		for word := range strings.FieldsSeq(given) {
			def := &addon.Definition{Name: word[:1], Needs: []addon.Need{{API: "v1"}}}
			for _, need := range word[1:] {
				def.Needs = append(def.Needs, addon.Need{Addon: string(need)})
			}
			defs = append(defs, def)
		}
		ordered, err := catalog.Order(defs)
		if err == nil {
			assert.Equal(t, want, strings.Join(ordered.Names(), " "))
			continue
		}
		var cycle *catalog.CycleError
		require.ErrorAs(t, err, &cycle)
		assert.Equal(t, []string{"a", "b", "c"}, cycle.Names)
		assert.EqualError(t, err, want)
	}
}

func TestTheExampleIsAValidDefinition(t *testing.T) {
	text, err := os.ReadFile("../../examples/cert-manager.yaml")
	require.NoError(t, err)
	first, second, _ := strings.Cut(string(text), "\n---\n")
	var definition v1alpha1.AddonDefinition
	require.NoError(t, yaml.UnmarshalStrict([]byte(first), &definition))
	require.NoError(t, yaml.UnmarshalStrict([]byte(second), &v1alpha1.Addon{}))
	def, err := catalog.Declare(definition.Name, definition.Spec)
	require.NoError(t, err)
	assert.Len(t, def.Proofs, 2)
}
