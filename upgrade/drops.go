package upgrade

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
)

// Drops lists the fields that next would prune and the enum values that it would refuse, in the versions that both CRDs serve.
// An entry is like `v1 spec.size`, `v1 spec.mode="Auto"`, or `v1 spec.extra.*` for the fields that live keeps without naming them.
func Drops(next, live *apiextensionsv1.CustomResourceDefinition) []string {
	if next == nil || live == nil {
		return nil
	}
	var drops []string
	for _, v := range live.Spec.Versions {
		servedNext := func(n apiextensionsv1.CustomResourceDefinitionVersion) bool { return n.Name == v.Name && n.Served }
		before, after := schemaOf(live, v.Name), schemaOf(next, v.Name)
		if !v.Served || !slices.ContainsFunc(next.Spec.Versions, servedNext) || before == nil || after == nil {
			continue
		}
		for _, path := range dropped(after, before, "") {
			drops = append(drops, v.Name+" "+strings.TrimPrefix(path, "."))
		}
	}
	return drops
}

func dropped(next, live *schemaProps, path string) []string {
	var paths []string
	for _, value := range live.Enum {
		same := func(other apiextensionsv1.JSON) bool { return bytes.Equal(other.Raw, value.Raw) }
		if len(next.Enum) > 0 && !slices.ContainsFunc(next.Enum, same) {
			paths = append(paths, path+"="+string(value.Raw))
		}
	}
	keepsUnknown := ptr.Deref(next.XPreserveUnknownFields, false)
	descend := func(after, before *schemaProps, step string) {
		switch {
		case before == nil, after == anything:
		case before == anything && after != nil:
			// A map keeps every key.
		case after != nil:
			paths = append(paths, dropped(after, before, path+step)...)
		case !keepsUnknown:
			paths = append(paths, path+step)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(live.Properties)) {
		// The API server keeps these in every resource, whatever its schema says.
		if (path == "" || next.XEmbeddedResource) && slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) {
			continue
		}
		descend(cmp.Or(property(next, name), otherFields(next)), property(live, name), "."+name)
	}
	descend(listItems(next), listItems(live), "[]")
	descend(otherFields(next), otherFields(live), ".*")
	return paths
}

func property(s *schemaProps, name string) *schemaProps {
	if named, ok := s.Properties[name]; ok {
		return &named
	}
	return nil
}

// otherFields is the schema of the fields that s keeps without naming them, or nil if it prunes them.
func otherFields(s *schemaProps) *schemaProps {
	if values := mapValues(s); values != nil {
		return values
	}
	if ptr.Deref(s.XPreserveUnknownFields, false) || s.AdditionalProperties != nil && s.AdditionalProperties.Allows {
		return anything
	}
	return nil
}

// anything stands for the schema of a field that is kept as it is.
var anything = &schemaProps{XPreserveUnknownFields: ptr.To(true)}
