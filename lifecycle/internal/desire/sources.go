package desire

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// defaultValuesKey is the key that a valuesFrom entry reads unless it names another.
const defaultValuesKey = "values.yaml"

// sources is what valuesFrom has read.
type sources struct{ values map[string]any }

// digest is empty when nothing was read.
func (s sources) digest() string {
	if s.values == nil {
		return ""
	}
	return kube.Digest(s.values)
}

// hide removes the values that were read from the message of a failed render.
func (s sources) hide(err error) error { return Secrets{&Set{Sensitive: scalars(s.values)}}.Error(err) }

// readSources reads a spec's valuesFrom. An object among planned counts as written already.
func (r *Renderer) readSources(ctx context.Context, spec record.Spec, planned *kube.Object) (read sources, err error) {
	for _, source := range spec.ValuesFrom {
		id := kube.Named(kube.Secret, spec.Namespace, source.Secret)
		if source.Secret == "" {
			id = kube.Named(kube.ConfigMap, spec.Namespace, source.ConfigMap)
		}
		o := planned
		if o == nil || kube.Ref(o) != id.ObjectRef {
			o, err = kube.Get(ctx, r.Cluster, id)
		}
		if err != nil {
			return read, err
		}
		layer, problem := valuesIn(o, source)
		if problem != "" {
			return read, &report.FindingError{Finding: addon.Finding{
				Code: addon.ValuesMissing, Severity: addon.Error, Object: id.ObjectRef,
				Message: fmt.Sprintf("spec.valuesFrom names the %s, %s", id.ObjectRef, problem),
				Remedy:  "create or correct it, or take it out of spec.valuesFrom",
			}}
		}
		read.values = values.Layer(read.values, layer)
	}
	return read, nil
}

// valuesIn says what is wrong without quoting anything, as a YAML library would.
func valuesIn(o *kube.Object, source v1alpha1.ValuesSource) (layer map[string]any, problem string) {
	if o == nil {
		return nil, "which does not exist"
	}
	key := cmp.Or(source.Key, defaultValuesKey)
	text, found, _ := unstructured.NestedString(o.Object, "data", key)
	if !found {
		return nil, fmt.Sprintf("which has no key %q", key)
	}
	if kube.Is(o, kube.Secret) {
		text = string(kube.As[corev1.Secret](o).Data[key])
	}
	layer = map[string]any{}
	if source.TargetPath != "" {
		path, _ := values.ParsePath(source.TargetPath) // Validate has checked it.
		values.Set(layer, path, text)
	} else if yaml.Unmarshal([]byte(text), &layer) != nil {
		return nil, fmt.Sprintf("whose key %q holds no YAML map", key)
	}
	return layer, ""
}
