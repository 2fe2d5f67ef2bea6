package manifests

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"addonctl.dev/addonctl/addon/catalog"
)

func schemaFields(schema apiextensionsv1.JSONSchemaProps) (known fields) {
	if schema.Items != nil {
		return schemaFields(*schema.Items.Schema)
	}
	for name, property := range schema.Properties {
		if known == nil {
			known = fields{}
		}
		known[name] = schemaFields(property)
	}
	return known
}

func TestTheFieldsAreThoseOfTheNewestCRDs(t *testing.T) {
	assert.Equal(t, map[string]fields{"v1": vpaSpec}, servedFields(t, "vpa", "VerticalPodAutoscaler"))
	assert.Equal(t, map[string]fields{"v1alpha1": scaledObjectSpec}, servedFields(t, "keda", "ScaledObject"))
}

func servedFields(t *testing.T, addon, kind string) map[string]fields {
	versions := catalog.Default().Find(addon).Versions
	served := map[string]fields{}
	for _, text := range versions[len(versions)-1].CRDs {
		var crd apiextensionsv1.CustomResourceDefinition
		require.NoError(t, json.Unmarshal([]byte(text), &crd))
		for _, version := range crd.Spec.Versions {
			if crd.Spec.Names.Kind == kind && version.Served {
				served[version.Name] = schemaFields(version.Schema.OpenAPIV3Schema.Properties["spec"])
			}
		}
	}
	return served
}
