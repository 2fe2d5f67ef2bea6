package desire

import (
	"errors"
	"io/fs"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/upgrade"
)

// The CRDs of addonctl's own resources.
var (
	AddonCRDID      = kube.Named(kube.CRD, "", kube.Addon.Resource+"."+kube.Addon.Group)
	DefinitionCRDID = kube.Named(kube.CRD, "", kube.AddonDefinition.Resource+"."+kube.AddonDefinition.Group)
)

// OwnCRD returns one of those CRDs, or nil when the live one is the same or from a newer addonctl.
func OwnCRD(id kube.ID, live *kube.Object) *kube.Object {
	resource, group, _ := strings.Cut(id.Name, ".")
	text, err := fs.ReadFile(charts.Manager(), "crds/"+group+"_"+resource+".yaml")
	want := &apiextensionsv1.CustomResourceDefinition{}
	utilruntime.Must(errors.Join(err, yaml.Unmarshal(text, want))) // It is compiled in.
	want.Annotations = map[string]string{addon.VersionAnnotation: build.Version}
	if live == nil {
		return kube.Content(kube.From(want, kube.CRD))
	}
	have := kube.As[apiextensionsv1.CustomResourceDefinition](live)
	if upgrade.SameCRD(want, have) || build.OlderThan(have.Annotations[addon.VersionAnnotation]) {
		return nil
	}
	have.Spec, have.Annotations = want.Spec, labels.Merge(have.Annotations, want.Annotations)
	return kube.From(have, kube.CRD)
}
