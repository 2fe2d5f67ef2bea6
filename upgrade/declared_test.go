package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/upgrade"
)

func TestADeclaredAddonFollowsItsTable(t *testing.T) {
	def, err := catalog.Declare("certs", v1alpha1.AddonDefinitionSpec{Versions: []v1alpha1.ChartVersion{
		{Chart: "c", Version: "1.18.2", Kubernetes: ">=1.29 <1.34"},
		{Chart: "c", Version: "v1.19.1", Kubernetes: "1.34 - 1.35"},
		{Chart: "c", Version: "1.19.2-rc.1", Kubernetes: "1.35"},
	}})
	require.NoError(t, err)
	const table = `: its table has 1.18.2 for ">=1.29 <1.34", v1.19.1 for "1.34 - 1.35", 1.19.2-rc.1 for "1.35"; `
	for _, c := range []struct{ constraint, kubernetes, installed, want, finding, noFit string }{
		{constraint: "auto", kubernetes: "1.33.9-eks-1", want: "1.18.2"},
		{constraint: "", kubernetes: "1.34.0-gke.1", want: "v1.19.1"},
		{constraint: "auto", kubernetes: "1.35.4", want: "1.19.2-rc.1"},
		{constraint: "auto", kubernetes: "1.33.0", installed: "9.0.0", want: "1.18.2"},
		{constraint: "~1.19", kubernetes: "1.35.4", want: "v1.19.1"},
		{constraint: "1.19.2-rc.1", kubernetes: "1.35.4", want: "1.19.2-rc.1"},
		{constraint: ">=1.18", kubernetes: "1.34.0", installed: "1.18.2", want: "v1.19.1"},
		{constraint: "~1.18", kubernetes: "1.34.0", installed: "1.18.2", want: "1.18.2", finding: "warning PinUnsupported"},
		{constraint: "~1.18", kubernetes: "1.34.0", installed: "v1.19.1",
			noFit: `no version of certs that meets "~1.18" fits Kubernetes 1.34.0` + table + "use auto, or a version that fits: v1.19.1"},
		{constraint: "auto", kubernetes: "1.36.0", installed: "v1.19.1", noFit: "no version of certs fits Kubernetes 1.36.0" + table + "add a"},
	} {
		require.NoError(t, upgrade.ValidateConstraint(def, c.constraint))
		choice, err := upgrade.Choose(def, c.constraint, version.MustParseSemantic(c.kubernetes), c.installed)
		if c.noFit != "" {
			assert.ErrorAs(t, err, new(*upgrade.NoFitError))
			assert.ErrorContains(t, err, c.noFit)
			continue
		}
		require.NoError(t, err, c)
		assert.Equal(t, c.want, choice.Version.Number, c)
		assert.Equal(t, c.finding, append(codes(choice.Findings), "")[0], c)
	}
	assert.ErrorContains(t, upgrade.ValidateConstraint(def, "1.19.2"), "no version of certs meets")
}

func TestMeetsAndBelow(t *testing.T) {
	assert.True(t, upgrade.Meets("0.8.0-rc.1", ">=0.7"))
	assert.True(t, upgrade.Meets("v1.0.0", ""))
	assert.False(t, upgrade.Meets("0.6.9", ">=0.7"))
	assert.False(t, upgrade.Meets("", ">=0.7"))
	assert.True(t, upgrade.Below("1.0.0-rc.1", "v1.0.0"))
	assert.False(t, upgrade.Below("1.10.0", "1.9.0"))
	assert.False(t, upgrade.Below("", "1.9.0"))
}

func TestDrops(t *testing.T) {
	crd := func(spec string, served bool) *apiextensionsv1.CustomResourceDefinition {
		schema := &apiextensionsv1.CustomResourceValidation{}
		require.NoError(t, yaml.UnmarshalStrict([]byte("openAPIV3Schema: {properties: {spec: "+spec+"}}"), schema))
		return &apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Served: served, Schema: schema}},
		}}
	}
	const open = "{x-kubernetes-preserve-unknown-fields: true}"
	for _, c := range []struct {
		live, next string
		want       []string
	}{
		{"{properties: {a: {}}}", "{properties: {a: {}, b: {}}}", nil},
		{"{properties: {a: {properties: {x: {}}}, b: {}}}", "{properties: {b: {}}}", []string{"v1 spec.a"}},
		{"{items: {properties: {a: {}}}}", "{items: {}}", []string{"v1 spec[].a"}},
		{"{enum: [A, B]}", "{enum: [A, C]}", []string{`v1 spec="B"`}},
		{"{enum: [A, B]}", "{}", nil},
		{"{properties: {a: {properties: {x: {}}}}}", open, nil},
		{open, open, nil},
		{open, "{properties: {a: {}}}", []string{"v1 spec.*"}},
		{"{properties: {a: {}}}", "{additionalProperties: {}}", nil},
		{"{additionalProperties: {properties: {a: {}}}}", "{additionalProperties: {}}", []string{"v1 spec.*.a"}},
	} {
		assert.Equal(t, c.want, upgrade.Drops(crd(c.next, true), crd(c.live, true)), c)
		assert.Empty(t, upgrade.Drops(crd(c.next, false), crd(c.live, true)), c)
	}
}
