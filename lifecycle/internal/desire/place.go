package desire

import (
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// placer makes rendered objects ready to be written, as Helm and the API server between them would.
type placer struct {
	def     *addon.Definition
	release helm.Name
	mapper  meta.RESTMapper
	// crds define kinds that the cluster may not serve yet.
	crds []*kube.Object
	// unserved collects the objects of kinds that nothing defines.
	unserved []*kube.Object
}

// released places the objects of a release, and marks them as its own.
func (p *placer) released(objects []*kube.Object) error {
	seen := map[addon.ObjectRef]bool{}
	for _, o := range objects {
		if err := p.place(o); err != nil {
			return err
		}
		if seen[kube.Ref(o)] {
			return &chart.Error{Message: fmt.Sprintf("the %s is rendered twice; change the values so that it is rendered once", kube.Ref(o))}
		}
		seen[kube.Ref(o)] = true
		helm.Mark(o, p.release)
	}
	// What makes the API server call pods comes last, since those pods come from the rest.
	last := map[bool]int{true: 1}
	slices.SortStableFunc(objects, func(a, b *kube.Object) int { return last[kube.Routes(a)] - last[kube.Routes(b)] })
	return nil
}

func (p *placer) hooks(hooks []chart.Hook) error {
	for _, hook := range hooks {
		if err := p.place(hook.Object); err != nil {
			return err
		}
	}
	return nil
}

func (p *placer) place(o *kube.Object) error {
	dropNulls(o.Object)
	namespaced, err := p.namespaced(o)
	if err != nil {
		return err
	}
	if namespaced {
		o.SetNamespace(cmp.Or(o.GetNamespace(), p.release.Namespace))
	} else {
		o.SetNamespace("")
	}
	kube.Label(o, addon.AddonLabel, p.def.Name)
	dropRepeatedEnv(o.Object)
	dropFilledLater(o)
	if kube.Is(o, kube.Secret) {
		return foldStringData(o)
	}
	return nil
}

func (p *placer) namespaced(o *kube.Object) (bool, error) {
	gvk := o.GroupVersionKind()
	if crd := DefinedBy(p.crds, o); crd != nil {
		scope, _, _ := unstructured.NestedString(crd.Object, "spec", "scope")
		return scope == string(apiextensionsv1.NamespaceScoped), nil
	}
	mapping, err := p.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if meta.IsNoMatchError(err) {
		p.unserved = append(p.unserved, o)
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return mapping.Scope.Name() == meta.RESTScopeNameNamespace, nil
}

// DefinedBy returns the CRD of an object's kind, or nil.
func DefinedBy(crds []*kube.Object, o *kube.Object) *kube.Object {
	for _, crd := range crds {
		group, _, _ := unstructured.NestedString(crd.Object, "spec", "group")
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		if kind == o.GetKind() && group == o.GroupVersionKind().Group {
			return crd
		}
	}
	return nil
}

// eachMap visits every map inside a value of JSON.
func eachMap(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, child := range value {
			eachMap(child, visit)
		}
	case []any:
		for _, item := range value {
			eachMap(item, visit)
		}
	}
}

// dropNulls takes out what an empty template block leaves behind. To server-side apply, a null would claim the field.
func dropNulls(content map[string]any) {
	eachMap(content, func(m map[string]any) { maps.DeleteFunc(m, func(_ string, value any) bool { return value == nil }) })
}

// dropRepeatedEnv keeps the last of each variable, which is the one that a container gets. No patch can tell the two apart.
func dropRepeatedEnv(content map[string]any) {
	eachMap(content, func(m map[string]any) {
		for _, container := range slices.Concat(kube.Maps(m, "containers"), kube.Maps(m, "initContainers")) {
			var once []any
			env := kube.Maps(container, "env")
			for i, variable := range env {
				if !slices.ContainsFunc(env[i+1:], func(later map[string]any) bool { return reflect.DeepEqual(later["name"], variable["name"]) }) {
					once = append(once, variable)
				}
			}
			if len(once) < len(env) {
				container["env"] = once
			}
		}
	})
}

// dropFilledLater takes out the placeholders of fields that a controller fills in.
func dropFilledLater(o *kube.Object) {
	if _, aggregated := o.Object["aggregationRule"]; aggregated && kube.Is(o, kube.ClusterRole) {
		delete(o.Object, "rules")
	}
	if !kube.Routes(o) {
		return
	}
	for _, webhook := range kube.Maps(o.Object, "webhooks") {
		// A change may have to relax the default, which only a field of the render brings back.
		if webhook["failurePolicy"] == nil {
			webhook["failurePolicy"] = "Fail"
		}
	}
	for _, client := range clients(o) {
		if placeholder(client["caBundle"]) {
			delete(client, "caBundle")
		}
	}
}

// placeholder reports whether a CA bundle holds no certificate, as "" and "Cg==" do not.
func placeholder(bundle any) bool {
	text, _ := bundle.(string)
	decoded, _ := base64.StdEncoding.DecodeString(text) // What is no base64 is no certificate either.
	block, _ := pem.Decode(decoded)
	return block == nil
}

// foldStringData moves stringData into data. The API server does the same, and would then not know which keys to drop later.
func foldStringData(secret *kube.Object) error {
	flaw := func(field, key, what string) error {
		return &chart.Error{Message: fmt.Sprintf("the %s is invalid: the key %q of its %s %s", kube.Ref(secret), key, field, what)}
	}
	data := map[string]any{}
	for _, field := range []string{"data", "stringData"} {
		entries, isMap := secret.Object[field].(map[string]any)
		if !isMap && secret.Object[field] != nil {
			return &chart.Error{Message: fmt.Sprintf("the %s is invalid: its %s is no map", kube.Ref(secret), field)}
		}
		for key, value := range entries {
			text, isText := value.(string)
			if !isText {
				return flaw(field, key, "is not text; quote it in the template, or set the value as text")
			}
			content := []byte(text)
			if field == "data" {
				var err error
				content, err = base64.StdEncoding.DecodeString(text)
				if err != nil {
					return flaw(field, key, "is not base64")
				}
			}
			data[key] = base64.StdEncoding.EncodeToString(content)
		}
		delete(secret.Object, field)
	}
	if len(data) > 0 {
		secret.Object["data"] = data
	}
	return nil
}

func extraObjects(spec record.Spec) ([]*kube.Object, error) {
	var objects []*kube.Object
	for i, extra := range spec.ExtraObjects {
		o := &kube.Object{}
		if o.UnmarshalJSON(extra.Raw) != nil || o.GetAPIVersion() == "" || o.GetName() == "" {
			return nil, fmt.Errorf("extraObjects[%d] needs apiVersion, kind and metadata.name", i)
		}
		objects = append(objects, o)
	}
	return objects, nil
}
