package upgrade

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"addonctl.dev/addonctl/addon"
)

// ChooseCRD gives the CRD of that name that should be in the cluster. live is the present one, or nil.
// A downgrade would prune users' fields, so the CRD may come from a later version than wanted.
// ok is false when live is best left alone: no version holds all that it does, or it lies between wanted and a later one.
func ChooseCRD(
	def *addon.Definition, wanted addon.Version, name string, live *apiextensionsv1.CustomResourceDefinition,
) (crd *apiextensionsv1.CustomResourceDefinition, ok bool) {
	var stamped string
	if live != nil {
		stamped = live.Annotations[addon.VersionAnnotation]
	}
	if below(newest(def).Number, stamped) {
		return nil, false
	}
	later := slices.DeleteFunc(slices.Clone(def.Versions), func(v addon.Version) bool { return !below(wanted.Number, v.Number) })
	for _, v := range append([]addon.Version{wanted}, later...) {
		text, candidate := findCRD(v, name)
		if candidate == nil || below(v.Number, stamped) {
			continue
		}
		if stored := StorageVersion(candidate); live != nil && !covers(schemaOf(candidate, stored), schemaOf(live, stored)) {
			continue
		}
		if v.Number != wanted.Number && !below(wanted.Number, stamped) && holdsAll(live, wanted) && !holdsAll(live, v) {
			return nil, false
		}
		// DeepCopy would share the enums with the cache.
		crd = decodeCRD(text)
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, addon.VersionAnnotation, v.Number)
		return crd, true
	}
	return nil, false
}

func holdsAll(live *apiextensionsv1.CustomResourceDefinition, v addon.Version) bool {
	if live == nil {
		return false
	}
	_, crd := findCRD(v, live.Name)
	return crd != nil && covers(schemaOf(live, StorageVersion(crd)), schemaOf(crd, StorageVersion(crd)))
}

// FieldsBeyond lists the fields of a live CRD that a version's own CRD would prune or narrow.
func FieldsBeyond(v addon.Version, live *apiextensionsv1.CustomResourceDefinition) []string {
	_, crd := findCRD(v, live.Name)
	if crd == nil {
		return nil
	}
	return beyond(schemaOf(crd, StorageVersion(crd)), schemaOf(live, StorageVersion(crd)), "")
}

func beyond(next, live *schemaProps, path string) []string {
	if covers(next, live) {
		return nil
	}
	var paths []string
	if next != nil {
		paths = beyond(listItems(next), listItems(live), path)
		for _, name := range slices.Sorted(maps.Keys(live.Properties)) {
			property := live.Properties[name]
			var counterpart *schemaProps
			if named, ok := next.Properties[name]; ok {
				counterpart = &named
			}
			paths = append(paths, beyond(counterpart, &property, path+"."+name)...)
		}
	}
	if len(paths) == 0 {
		return []string{strings.TrimPrefix(path, ".")}
	}
	return paths
}

// CRDNames lists the CRDs of a version.
func CRDNames(v addon.Version) []string {
	names := make([]string, len(v.CRDs))
	for i, text := range v.CRDs {
		names[i] = crdName(text)
	}
	return names
}

var crdNames sync.Map

// crdName keeps no schema in memory, since every pass asks for the names of all versions.
func crdName(text string) string {
	name, known := crdNames.Load(text)
	if !known {
		var crd metav1.PartialObjectMetadata
		utilruntime.Must(yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 16).Decode(&crd)) // The text is compiled in.
		name = crd.Name
		crdNames.Store(text, name)
	}
	return name.(string)
}

// SameCRD reports whether two CRDs have the same spec, apart from descriptions and the API server's defaults.
func SameCRD(want, live *apiextensionsv1.CustomResourceDefinition) bool {
	if want == nil || live == nil {
		return want == live
	}
	// The generated encoding is deterministic, takes empty for nil, and is many times faster than reflection.
	a, errA := bareSpec(want).Marshal()
	b, errB := bareSpec(live).Marshal()
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// StaleStoredVersions lists the versions, other than want's storage version, in which etcd may still hold objects.
func StaleStoredVersions(want, live *apiextensionsv1.CustomResourceDefinition) []string {
	if want == nil || live == nil {
		return nil
	}
	var stale []string
	for _, name := range live.Status.StoredVersions {
		if name != StorageVersion(want) {
			stale = append(stale, name)
		}
	}
	return stale
}

// parsedCRDs maps a CRD's text to its parsed form, which nobody may change.
var parsedCRDs sync.Map

func parseCRD(text string) *apiextensionsv1.CustomResourceDefinition {
	if cached, ok := parsedCRDs.Load(text); ok {
		return cached.(*apiextensionsv1.CustomResourceDefinition)
	}
	crd := decodeCRD(text)
	parsedCRDs.Store(text, crd)
	return crd
}

// decodeCRD panics on bad text, which is compiled in.
func decodeCRD(text string) *apiextensionsv1.CustomResourceDefinition {
	crd := new(apiextensionsv1.CustomResourceDefinition)
	// ToJSON passes JSON through, which is many times faster than reading it as YAML.
	data, err := yaml.ToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(data, crd)
	}
	if err != nil {
		panic(fmt.Sprintf("a CRD of the catalogue cannot be parsed: %v", err))
	}
	return crd
}

func findCRD(v addon.Version, name string) (string, *apiextensionsv1.CustomResourceDefinition) {
	for _, text := range v.CRDs {
		if crd := parseCRD(text); crd.Name == name {
			return text, crd
		}
	}
	return "", nil
}

// StorageVersion names the version in which a CRD stores its objects.
func StorageVersion(crd *apiextensionsv1.CustomResourceDefinition) string {
	for _, v := range crd.Spec.Versions {
		if v.Storage {
			return v.Name
		}
	}
	return ""
}

func bareSpec(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinitionSpec {
	defaulted := &apiextensionsv1.CustomResourceDefinition{Spec: *crd.Spec.DeepCopy()}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(defaulted)
	spec := &defaulted.Spec
	for _, v := range spec.Versions {
		if v.Schema != nil {
			dropDescriptions(v.Schema.OpenAPIV3Schema)
		}
		for i := range v.AdditionalPrinterColumns {
			v.AdditionalPrinterColumns[i].Description = ""
		}
	}
	return spec
}
