package chart

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/lru"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Selects reports whether a target selects an object, by Kustomize's rules. Nil selects all, and an invalid target selects none.
func Selects(target *v1alpha1.Selector, o *kube.Object) bool {
	if target == nil {
		return true
	}
	compiled, err := compileSelector(*target)
	return err == nil && compiled.selects(o, resid.DefaultNamespace)
}

// CheckSelector tells why a target is invalid.
func CheckSelector(target *v1alpha1.Selector) error {
	if target == nil {
		return nil
	}
	_, err := compileSelector(*target)
	return err
}

type compiledSelector struct {
	target              v1alpha1.Selector
	patterns            *types.SelectorRegex
	labels, annotations labels.Selector
}

// compiledSelectors spares each pass the compiling.
var compiledSelectors = lru.New(1024)

func compileSelector(target v1alpha1.Selector) (*compiledSelector, error) {
	if cached, found := compiledSelectors.Get(target); found {
		return cached.(*compiledSelector), nil
	}
	patterns, err := types.NewSelectorRegex(&types.Selector{ResId: resid.ResId{
		Gvk: resid.Gvk{Group: target.Group, Version: target.Version, Kind: target.Kind}, Namespace: target.Namespace, Name: target.Name,
	}})
	if err != nil {
		return nil, fmt.Errorf("group, version, kind, namespace and name are regular expressions: %w", err)
	}
	compiled := &compiledSelector{target: target, patterns: patterns}
	compiled.labels, err = labels.Parse(target.LabelSelector)
	if err != nil {
		return nil, fmt.Errorf("labelSelector: %w", err)
	}
	compiled.annotations, err = labels.Parse(target.AnnotationSelector)
	if err != nil {
		return nil, fmt.Errorf("annotationSelector: %w", err)
	}
	compiledSelectors.Add(target, compiled)
	return compiled, nil
}

// selects takes an object without a namespace to be in home.
func (s *compiledSelector) selects(o *kube.Object, home string) bool {
	gvk := o.GroupVersionKind()
	return s.patterns.MatchGvk(resid.Gvk{Group: gvk.Group, Version: gvk.Version, Kind: gvk.Kind}) &&
		s.patterns.MatchName(o.GetName()) &&
		(s.target.Namespace == "" || s.patterns.MatchNamespace(effectiveNamespace(o, home))) &&
		(s.labels.Empty() || s.labels.Matches(labels.Set(o.GetLabels()))) &&
		(s.annotations.Empty() || s.annotations.Matches(labels.Set(o.GetAnnotations())))
}

func effectiveNamespace(o *kube.Object, home string) string {
	gvk := o.GroupVersionKind()
	if resid.NewGvk(gvk.Group, gvk.Version, gvk.Kind).IsClusterScoped() {
		return resid.TotallyNotANamespace
	}
	return cmp.Or(o.GetNamespace(), home)
}
