package adopt

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// selectingKind is a kind whose objects apply to a Deployment's pods, or to a Service, by labels.
type selectingKind struct {
	schema.GroupVersionKind
	// field holds the selector, under spec.
	field  string
	target cluster.Kind
}

var selectingKinds = []selectingKind{
	{cluster.Service.GroupVersionKind, "selector", cluster.Deployment},
	{schema.FromAPIVersionAndKind("networking.k8s.io/v1", "NetworkPolicy"), "podSelector", cluster.Deployment},
	{schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "PodMonitor"), "selector", cluster.Deployment},
	{schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "ServiceMonitor"), "selector", cluster.Service},
}

// noteSelectors names what stays and applies to the old install, but will not apply to ours.
func (s *Scene) noteSelectors(ctx context.Context, c client.Reader, closure *Closure, set *desired.Set) error {
	var namespaces []string
	for _, part := range s.replaced() {
		namespaces = append(namespaces, part.Deployment.Namespace)
	}
	slices.Sort(namespaces)
	namespaces = slices.Compact(namespaces)
	remedy := fmt.Sprintf("make one like it for the label %s=%s in %s, or delete it", addon.AddonLabel, s.Def.Name, set.Namespace())
	// Services come before their monitors, which lose them too.
	old := slices.Clone(closure.Saved)
	for _, kind := range selectingKinds {
		for _, namespace := range namespaces {
			all, err := list(ctx, c, kind.GroupVersionKind, namespace)
			if err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
				return fmt.Errorf("look for what selects %s: %w", s.Def.Title, err)
			}
			for _, o := range all {
				if closure.has(o) || !kind.selectsAny(o, old) || kind.selectsAny(o, withPortsOf(o, set.Released)) {
					continue
				}
				old = append(old, o)
				closure.note(addon.SettingNotCarried, addon.Warning, object.Ref(o),
					"it stays, but it selects the old install and will not apply to ours", remedy)
			}
		}
	}
	return nil
}

// withPortsOf leaves out the Deployments that lack a port which a Service or a PodMonitor asks for by name.
func withPortsOf(o *object.Object, candidates []*object.Object) []*object.Object {
	var asked []any
	for _, port := range object.Maps(o.Object, "spec", "ports") {
		asked = append(asked, port["targetPort"])
	}
	for _, endpoint := range object.Maps(o.Object, "spec", "podMetricsEndpoints") {
		asked = append(asked, endpoint["port"])
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate *object.Object) bool {
		var offered []any
		for _, container := range object.Maps(candidate.Object, "spec", "template", "spec", "containers") {
			for _, port := range object.Maps(container, "ports") {
				offered = append(offered, port["name"])
			}
		}
		return slices.ContainsFunc(asked, func(port any) bool {
			_, byName := port.(string)
			return byName && !slices.Contains(offered, port)
		})
	})
}

func (k selectingKind) selectsAny(o *object.Object, candidates []*object.Object) bool {
	selector := k.selector(o)
	return slices.ContainsFunc(candidates, func(candidate *object.Object) bool {
		if !object.Is(candidate, k.target) || candidate.GetNamespace() != o.GetNamespace() {
			return false
		}
		if k.target == cluster.Deployment {
			return selector.Matches(labels.Set(object.As[appsv1.Deployment](candidate).Spec.Template.Labels))
		}
		return selector.Matches(labels.Set(candidate.GetLabels()))
	})
}

func (k selectingKind) selector(o *object.Object) labels.Selector {
	if object.Is(o, cluster.Service) {
		pairs, _, _ := unstructured.NestedStringMap(o.Object, "spec", k.field)
		if len(pairs) == 0 {
			return labels.Nothing()
		}
		return labels.SelectorFromSet(pairs)
	}
	written, _, _ := unstructured.NestedMap(o.Object, "spec", k.field)
	selector, err := metav1.LabelSelectorAsSelector(object.As[metav1.LabelSelector](&object.Object{Object: written}))
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
