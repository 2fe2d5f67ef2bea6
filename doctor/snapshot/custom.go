package snapshot

import (
	"cmp"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/internal/platform"
)

// KindRollout is Argo's replacement for a Deployment.
const KindRollout Kind = "Rollout.argoproj.io"

// Custom is an object of a custom kind, as its scale subresource shows it.
type Custom struct {
	Meta
	APIVersion string `json:"apiVersion,omitempty"`
	HasStatus  bool   `json:"hasStatus,omitempty"`
	// WorkloadRef names the workload whose pod template the object runs, as an Argo Rollout can.
	WorkloadRef *Reference `json:"workloadRef,omitempty"`
	// Resolved is set once the CRD has said where Replicas and Selector are.
	Resolved bool   `json:"resolved,omitempty"`
	Replicas *int64 `json:"replicas,omitempty"`
	Selector string `json:"selector,omitempty"`

	// unresolved is the JSON of an object that files hold before its CRD.
	unresolved []byte
}

// Reference spells a reference to the object.
func (c *Custom) Reference() Reference {
	// VPA and the HPA controller ignore the version, so any will do where none was saved.
	return Reference{cmp.Or(c.APIVersion, c.Kind.Group()+"/v1"), c.Kind.Name(), c.Name}
}

// CRD is a CustomResourceDefinition.
type CRD struct {
	Meta
	Defines        Kind         `json:"defines"`
	API            API          `json:"api"`
	Versions       []CRDVersion `json:"versions,omitempty"`
	StoredVersions []string     `json:"storedVersions,omitempty"`
	Scale          *Scale       `json:"scale,omitempty"`
	// UpdateModes are those that VPA's own CRD admits. It is empty when the schema admits any.
	UpdateModes []string `json:"updateModes,omitempty"`
	// Provider is the platform that manages the CRD.
	Provider platform.Name `json:"provider,omitempty"`
}

// CRDVersion is one version of a CRD.
type CRDVersion struct {
	Name      string `json:"name"`
	Served    bool   `json:"served,omitempty"`
	Storage   bool   `json:"storage,omitempty"`
	HasStatus bool   `json:"hasStatus,omitempty"`
}

// Scale says where the scale subresource of a custom kind finds its fields.
type Scale struct {
	// Version is the position in the CRD's versions.
	Version         int    `json:"version"`
	ReplicasPath    string `json:"replicasPath"`
	SelectorPath    string `json:"selectorPath,omitempty"`
	DefaultReplicas *int64 `json:"defaultReplicas,omitempty"`
}

func crdOf(crd *apiextensionsv1.CustomResourceDefinition) *CRD {
	trimmed := &CRD{
		Meta:           metaOf(KindCRD, &crd.ObjectMeta),
		Defines:        Kind(crd.Spec.Names.Kind + "." + crd.Spec.Group),
		API:            API{Resource: crd.Spec.Names.Plural, Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped},
		StoredVersions: crd.Status.StoredVersions,
	}
	trimmed.Provider, _ = platform.Of(crd)
	for i, version := range crd.Spec.Versions {
		subresources := ptr.Deref(version.Subresources, apiextensionsv1.CustomResourceSubresources{})
		trimmed.Versions = append(trimmed.Versions, CRDVersion{version.Name, version.Served, version.Storage, subresources.Status != nil})
		if scale := subresources.Scale; scale != nil && version.Served && (trimmed.Scale == nil || version.Storage) {
			trimmed.API.Scalable = true
			trimmed.Scale = &Scale{Version: i, ReplicasPath: scale.SpecReplicasPath, SelectorPath: ptr.Deref(scale.LabelSelectorPath, "")}
			var replicas int64
			if value := property(version.Schema, scale.SpecReplicasPath).Default; value != nil && json.Unmarshal(value.Raw, &replicas) == nil {
				trimmed.Scale.DefaultReplicas = &replicas
			}
		}
		if trimmed.Defines == KindVPA && version.Name == "v1" {
			for _, value := range property(version.Schema, ".spec.updatePolicy.updateMode").Enum {
				trimmed.UpdateModes = append(trimmed.UpdateModes, strings.Trim(string(value.Raw), `"`))
			}
		}
	}
	return trimmed
}

func fields(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }

func property(schema *apiextensionsv1.CustomResourceValidation, path string) (found apiextensionsv1.JSONSchemaProps) {
	if schema == nil || schema.OpenAPIV3Schema == nil {
		return found
	}
	found = *schema.OpenAPIV3Schema
	for _, name := range fields(path) {
		found = found.Properties[name]
	}
	return found
}

func (s *Snapshot) putCRD(crd *CRD) {
	s.CRDs.put(crd)
	if s.scales == nil {
		s.scales = map[Kind]*CRD{}
	}
	s.scales[crd.Defines] = crd
}

func (s *Snapshot) putCustom(custom *Custom, data []byte) {
	var document struct {
		APIVersion string `json:"apiVersion"`
		Spec       struct {
			WorkloadRef *Reference `json:"workloadRef"`
		} `json:"spec"`
	}
	// In another kind, such as Kruise's Rollout, a workloadRef leaves the pods with the workload.
	if json.Unmarshal(data, &document) == nil && custom.Kind == KindRollout {
		custom.WorkloadRef = document.Spec.WorkloadRef
	}
	custom.APIVersion = document.APIVersion
	s.Customs.put(custom)
	if crd := s.scales[custom.Kind]; crd != nil {
		custom.resolve(crd, data)
	} else if !s.Live {
		custom.unresolved = data
	}
}

func (c *Custom) resolve(crd *CRD, data []byte) {
	var content map[string]any
	if crd == nil || crd.Scale == nil || json.Unmarshal(data, &content) != nil {
		return
	}
	c.Resolved, c.Replicas = true, crd.Scale.DefaultReplicas
	if replicas, found, _ := unstructured.NestedInt64(content, fields(crd.Scale.ReplicasPath)...); found {
		c.Replicas = &replicas
	}
	if crd.Scale.SelectorPath != "" {
		c.Selector, _, _ = unstructured.NestedString(content, fields(crd.Scale.SelectorPath)...)
	}
}
