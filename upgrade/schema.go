package upgrade

import (
	"bytes"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type schemaProps = apiextensionsv1.JSONSchemaProps

func schemaOf(crd *apiextensionsv1.CustomResourceDefinition, version string) *schemaProps {
	for _, v := range crd.Spec.Versions {
		if v.Name == version && v.Schema != nil {
			return v.Schema.OpenAPIV3Schema
		}
	}
	return nil
}

// covers reports whether next has every path and enum value that live names.
func covers(next, live *schemaProps) bool {
	if live == nil {
		return true
	}
	if next == nil {
		return false
	}
	for _, value := range live.Enum {
		same := func(other apiextensionsv1.JSON) bool { return bytes.Equal(other.Raw, value.Raw) }
		if len(next.Enum) > 0 && !slices.ContainsFunc(next.Enum, same) {
			return false
		}
	}
	keepsUnknown := next.XPreserveUnknownFields != nil && *next.XPreserveUnknownFields
	for name, property := range live.Properties {
		counterpart := mapValues(next)
		if named, ok := next.Properties[name]; ok {
			counterpart = &named
		}
		if (counterpart != nil || !keepsUnknown) && !covers(counterpart, &property) {
			return false
		}
	}
	return keepsUnknown || (covers(listItems(next), listItems(live)) && covers(mapValues(next), mapValues(live)))
}

func listItems(s *schemaProps) *schemaProps {
	if s.Items == nil {
		return nil
	}
	return s.Items.Schema
}

func mapValues(s *schemaProps) *schemaProps {
	if s.AdditionalProperties == nil {
		return nil
	}
	return s.AdditionalProperties.Schema
}

// dropDescriptions skips anyOf and its kin, where a structural schema may have none.
func dropDescriptions(s *schemaProps) {
	if s == nil {
		return
	}
	s.Description = ""
	for name, property := range s.Properties {
		dropDescriptions(&property)
		s.Properties[name] = property
	}
	dropDescriptions(listItems(s))
	dropDescriptions(mapValues(s))
}
