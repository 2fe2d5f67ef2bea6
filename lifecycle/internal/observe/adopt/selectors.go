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
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// selectingKind is a kind whose objects apply to a Deployment's pods, or to a Service, by labels.
type selectingKind struct {
	schema.GroupVersionKind
	// field holds the selector, under spec.
	field  string
	target kube.Kind
}

var selectingKinds = []selectingKind{
	{kube.Service.GroupVersionKind, "selector", kube.Deployment},
	{schema.FromAPIVersionAndKind("networking.k8s.io/v1", "NetworkPolicy"), "podSelector", kube.Deployment},
	{schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "PodMonitor"), "selector", kube.Deployment},
	{schema.FromAPIVersionAndKind("monitoring.coreos.com/v1", "ServiceMonitor"), "selector", kube.Service},
}

// noteSelectors names what stays and applies to the old install, but will not apply to ours.
func (inv *Inventory) noteSelectors(ctx context.Context, c client.Reader, install *OldInstall, set *desire.Set) error {
	namespaces := sets.New[string]()
	for _, part := range inv.replaced() {
		namespaces.Insert(part.Deployment.Namespace)
	}
	remedy := fmt.Sprintf("make one like it for the label %s=%s in %s, or delete it", addon.AddonLabel, inv.Def.Name, set.Namespace())
	// Services come before their monitors, which lose them too.
	old := slices.Clone(install.Saved)
	for _, kind := range selectingKinds {
		for _, namespace := range sets.List(namespaces) {
			all, err := kube.List(ctx, c, kind.GroupVersionKind, client.InNamespace(namespace))
			if err != nil && !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
				return fmt.Errorf("look for what selects %s: %w", inv.Def.Title, err)
			}
			for _, o := range all {
				if install.has(o) || !kind.selectsAny(o, old) || kind.selectsAny(o, withPortsOf(o, set.Released)) {
					continue
				}
				old = append(old, o)
				install.note(addon.SettingNotCarried, addon.Warning, kube.Ref(o),
					"it stays, but it selects the old install and will not apply to ours", remedy)
			}
		}
	}
	return nil
}

// withPortsOf leaves out the Deployments that lack a port which a Service or a PodMonitor asks for by name.
func withPortsOf(o *kube.Object, candidates []*kube.Object) []*kube.Object {
	var asked []any
	for _, port := range kube.Maps(o.Object, "spec", "ports") {
		asked = append(asked, port["targetPort"])
	}
	for _, endpoint := range kube.Maps(o.Object, "spec", "podMetricsEndpoints") {
		asked = append(asked, endpoint["port"])
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate *kube.Object) bool {
		var offered []any
		for _, container := range kube.Maps(candidate.Object, "spec", "template", "spec", "containers") {
			for _, port := range kube.Maps(container, "ports") {
				offered = append(offered, port["name"])
			}
		}
		return slices.ContainsFunc(asked, func(port any) bool {
			_, byName := port.(string)
			return byName && !slices.Contains(offered, port)
		})
	})
}

func (k selectingKind) selectsAny(o *kube.Object, candidates []*kube.Object) bool {
	selector := k.selector(o)
	return slices.ContainsFunc(candidates, func(candidate *kube.Object) bool {
		if !kube.Is(candidate, k.target) || candidate.GetNamespace() != o.GetNamespace() {
			return false
		}
		if k.target == kube.Deployment {
			return selector.Matches(labels.Set(kube.As[appsv1.Deployment](candidate).Spec.Template.Labels))
		}
		return selector.Matches(labels.Set(candidate.GetLabels()))
	})
}

func (k selectingKind) selector(o *kube.Object) labels.Selector {
	if kube.Is(o, kube.Service) {
		pairs, _, _ := unstructured.NestedStringMap(o.Object, "spec", k.field)
		if len(pairs) == 0 {
			return labels.Nothing()
		}
		return labels.SelectorFromSet(pairs)
	}
	written, _, _ := unstructured.NestedMap(o.Object, "spec", k.field)
	selector, err := metav1.LabelSelectorAsSelector(kube.As[metav1.LabelSelector](&kube.Object{Object: written}))
	if err != nil {
		return labels.Nothing()
	}
	return selector
}
