package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/upgrade"
)

const vpaCRD = "verticalpodautoscalers.autoscaling.k8s.io"

func crdOf(t *testing.T, v addon.Version) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	require.Contains(t, upgrade.CRDNames(v), vpaCRD)
	crd, ok := upgrade.ChooseCRD(vpa, v, vpaCRD, nil)
	require.True(t, ok)
	return crd
}

func v1Schema(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.JSONSchemaProps {
	for _, v := range crd.Spec.Versions {
		if v.Name == "v1" {
			return v.Schema.OpenAPIV3Schema
		}
	}
	return nil
}

func TestACRDIsNeverDowngraded(t *testing.T) {
	for i, wanted := range vpa.Versions {
		for j, installed := range vpa.Versions {
			later := vpa.Versions[max(i, j)]
			live := crdOf(t, installed)

			chosen, ok := upgrade.ChooseCRD(vpa, wanted, vpaCRD, live)
			require.True(t, ok)
			assert.Equal(t, later.Number, chosen.Annotations[addon.VersionAnnotation])

			delete(live.Annotations, addon.VersionAnnotation)
			chosen, ok = upgrade.ChooseCRD(vpa, wanted, vpaCRD, live)
			require.True(t, ok)
			assert.True(t, upgrade.SameCRD(crdOf(t, later), chosen), "%s over an unmarked %s", wanted.Number, installed.Number)
		}
	}
}

func TestACRDFromTheFutureIsLeftAlone(t *testing.T) {
	for name, edit := range map[string]func(*apiextensionsv1.CustomResourceDefinition){
		"by its mark": func(crd *apiextensionsv1.CustomResourceDefinition) {
			crd.Annotations[addon.VersionAnnotation] = "9.0.0"
		},
		"by a field": func(crd *apiextensionsv1.CustomResourceDefinition) {
			v1Schema(crd).Properties["spec"].Properties["invented"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
		},
		"by a mode": func(crd *apiextensionsv1.CustomResourceDefinition) {
			v1Schema(crd).Properties["spec"].Properties["updatePolicy"].Properties["updateMode"].Enum[0].Raw = []byte(`"Invented"`)
		},
	} {
		live := crdOf(t, vpa.Versions[0])
		edit(live)
		_, ok := upgrade.ChooseCRD(vpa, vpa.Versions[0], vpaCRD, live)
		assert.False(t, ok, name)
	}
}

func TestACRDBetweenTwoVersionsIsMovedOnlyWhenItMustBe(t *testing.T) {
	wanted, later := vpa.Versions[1], vpa.Versions[2]
	withBoost := func(v addon.Version) *apiextensionsv1.CustomResourceDefinition {
		live := crdOf(t, v)
		delete(live.Annotations, addon.VersionAnnotation)
		boost := v1Schema(crdOf(t, later)).Properties["spec"].Properties["startupBoost"]
		v1Schema(live).Properties["spec"].Properties["startupBoost"] = boost
		return live
	}
	_, ok := upgrade.ChooseCRD(vpa, wanted, vpaCRD, withBoost(wanted))
	assert.False(t, ok, "it has all that the wanted version needs")

	older := withBoost(vpa.Versions[0])
	chosen, ok := upgrade.ChooseCRD(vpa, wanted, vpaCRD, older)
	require.True(t, ok)
	assert.Equal(t, later.Number, chosen.Annotations[addon.VersionAnnotation])
	assert.Equal(t, []string{"spec.startupBoost"}, upgrade.FieldsBeyond(wanted, older))
	assert.Subset(t, upgrade.FieldsBeyond(wanted, chosen),
		[]string{"spec.updatePolicy.updateMode", "spec.resourcePolicy.containerPolicies.startupBoost"})
}

func TestSameCRDIgnoresDescriptionsAndDefaults(t *testing.T) {
	want, live := crdOf(t, vpa.Versions[0]), crdOf(t, vpa.Versions[0])
	v1Schema(live).Description = "upstream's words"
	live.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
	assert.True(t, upgrade.SameCRD(want, live))
	assert.False(t, upgrade.SameCRD(crdOf(t, vpa.Versions[1]), live))
	assert.False(t, upgrade.SameCRD(want, nil))
}

func TestStaleStoredVersions(t *testing.T) {
	want, live := crdOf(t, vpa.Versions[0]), crdOf(t, vpa.Versions[0])
	live.Status.StoredVersions = []string{"v1beta1", "v1", "v1beta2"}
	assert.Equal(t, []string{"v1beta1", "v1beta2"}, upgrade.StaleStoredVersions(want, live))
	assert.Empty(t, upgrade.StaleStoredVersions(want, nil))
}
