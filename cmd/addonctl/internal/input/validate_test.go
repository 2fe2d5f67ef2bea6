package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon/catalog"
)

func manifestOf(kind, name, spec string) string {
	return "---\napiVersion: addonctl.dev/v1alpha1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec:\n  " + spec + "\n"
}

func validateText(text string) (Valid, error) {
	return Validate(catalog.Default(), []string{"-"}, strings.NewReader(text))
}

const oneChart = `versions: [{version: 1.0.0, chart: "oci://example.test/web"}]`

func TestValidateTakesARepositoryOfManyClusters(t *testing.T) {
	valid, err := validateText(manifestOf("Addon", "vpa", "enabled: yes") + manifestOf("Addon", "vpa", "enabled: false") +
		manifestOf("Addon", "web", `version: "~2.0"`) + manifestOf("AddonDefinition", "web", oneChart) +
		manifestOf("AddonDefinition", "web", strings.Replace(oneChart, "1.0.0", "2.0.1", 1)) +
		manifestOf("Addon", "vpa", `extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]
  patches: [{patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {b: c}}"}]`) +
		"---\n{apiVersion: k3s.cattle.io/v1, kind: Addon, metadata: {name: other}}\n---\nresources: [vpa.yaml]\n" +
		"---\n- {op: add, path: /spec/version, value: auto}\n")
	require.NoError(t, err)
	assert.Equal(t, Valid{Addons: 4, Definitions: 2}, valid)
}

func TestValidateRefusesWhatACommitWouldBreak(t *testing.T) {
	vpa := func(spec string) string { return manifestOf("Addon", "vpa", spec) }
	web := func(spec string) string {
		return manifestOf("Addon", "web", spec) + manifestOf("AddonDefinition", "web", oneChart)
	}
	needing := func(name, other string) string {
		return manifestOf("AddonDefinition", name, oneChart+"\n  needs: [{addon: "+other+"}]")
	}
	for text, want := range map[string]string{
		vpa("values: {updater: {replica: 2}}"):                            "stdin:6: updater.replica",
		vpa("version: 1.6"):                                               "stdin:6: spec.version: the API server takes no number here",
		vpa("namespaceLabels: {audit: yes}"):                              "stdin:6: spec.namespaceLabels: the API server takes no bool",
		vpa(`retries: "3"`):                                               "stdin:6: spec.retries: the API server takes no string here",
		vpa("values: {updater: {extraArgs: {min-replica: 1}}}"):           "no such flag",
		vpa("values: {updater: {resources: {limits: {memory: 100}}}}"):    "under a megabyte",
		vpa(`patches: [{patch: "{kind: Service, metadata: {name: x}}"}]`): "patches[0]",
		web(`patches: [{target: {name: "("}, patch: "[]"}]`):              "patches[0]",
		web("version: 3.0.0"):                                             "no version of web",
		web("ignore: [{paths: [spec.replicas]}]"):                         "no JSON pointer",
		manifestOf("Adon", "vpa", "enabled: true"):                        "stdin:3: kind is",
		manifestOf("Addon", "vap", "enabled: true"):                       `did you mean "vpa"`,
		manifestOf("Addon", "reloader", "enabled: true"):                  "no AddonDefinition of that name",
		strings.Replace(vpa("enabled: true"), ".dev", ".io", 1):           "write addonctl.dev/v1alpha1",
		needing("one", "two") + needing("two", "one"):                     "cycle",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}":          "holds no Addon",
	} {
		_, err := validateText(text)
		assert.ErrorContains(t, err, want, text)
	}
}
