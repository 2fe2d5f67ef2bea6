package adopt

import (
	"context"
	"net/url"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Backend is what stands behind a Service.
type Backend int

// The kinds of backend. A workload counts while it is scaled up, even when its pods are down.
const (
	Nothing Backend = iota
	// EarlierInstall is a foreign workload of the add-on's software.
	EarlierInstall
	// Foreign is any other workload but ours.
	Foreign
	// Outside is an address that no Service of this cluster selects.
	Outside
)

// Backend finds out what a Service leads to.
func (inv *Inventory) Backend(ctx context.Context, c client.Reader, ref addon.ObjectRef) (Backend, error) {
	var service corev1.Service
	if err := c.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &service); err != nil {
		return Nothing, client.IgnoreNotFound(err)
	}
	if service.Spec.Type == corev1.ServiceTypeExternalName {
		return Outside, nil
	}
	if len(service.Spec.Selector) == 0 {
		return addressed(ctx, c, ref)
	}
	selector := labels.SelectorFromSet(service.Spec.Selector)
	selects := func(namespace string, pod map[string]string) bool {
		return namespace == ref.Namespace && selector.Matches(labels.Set(pod))
	}
	stopped := false
	for _, part := range inv.replaced() {
		if selects(part.Deployment.Namespace, part.Deployment.Spec.Template.Labels) {
			if scaled(part.Deployment) {
				return EarlierInstall, nil
			}
			stopped = true
		}
	}
	// Where another product may have the API, one that is scaled down still has it.
	counts := func(b OtherWorkload) bool {
		return (b.Scaled || inv.Def.SharesAPI) && selects(b.Namespace, b.PodLabels)
	}
	if slices.ContainsFunc(inv.OtherWorkloads, counts) {
		return Foreign, nil
	}
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(ref.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return Nothing, err
	}
	if !stopped && slices.ContainsFunc(pods.Items, func(p corev1.Pod) bool {
		ended := p.DeletionTimestamp != nil || p.Status.Phase == corev1.PodFailed || p.Status.Phase == corev1.PodSucceeded
		// A ReplicaSet's pod would have been found by its Deployment, so it is on its way out.
		return !ended && p.Labels[addon.AddonLabel] == "" && (len(p.OwnerReferences) == 0 || p.OwnerReferences[0].Kind != kube.ReplicaSet.Kind)
	}) {
		return Foreign, nil
	}
	return Nothing, nil
}

func addressed(ctx context.Context, c client.Reader, service addon.ObjectRef) (Backend, error) {
	var all discoveryv1.EndpointSliceList
	err := c.List(ctx, &all, client.InNamespace(service.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: service.Name})
	if slices.ContainsFunc(all.Items, func(slice discoveryv1.EndpointSlice) bool { return len(slice.Endpoints) > 0 }) {
		return Outside, nil
	}
	return Nothing, err
}

func serviceOfEntry(entry admissionv1.MutatingWebhook) addon.ObjectRef {
	ref := addon.ObjectRef{Kind: kube.Service.Kind}
	if service := entry.ClientConfig.Service; service != nil {
		ref.Namespace, ref.Name = service.Namespace, service.Name
	} else if entry.ClientConfig.URL != nil {
		if parsed, err := url.Parse(*entry.ClientConfig.URL); err == nil {
			if words := strings.Split(parsed.Hostname(), "."); len(words) >= 3 && words[2] == "svc" {
				ref.Namespace, ref.Name = words[1], words[0]
			}
		}
	}
	return ref
}

// servicesOf lists the Services that an object leads to. One without a name stands for an address outside the cluster.
func servicesOf(o *kube.Object) (services []addon.ObjectRef) {
	if !kube.IsWebhook(o) {
		return kube.ServicesBehind(o)
	}
	for _, entry := range entries(o) {
		services = append(services, serviceOfEntry(entry))
	}
	return services
}

// behind returns the strongest backend of any of the Services.
func (inv *Inventory) behind(services ...addon.ObjectRef) (strongest Backend) {
	for _, ref := range services {
		if ref.Name == "" {
			return Outside
		}
		strongest = max(strongest, inv.Backends[ref])
	}
	return strongest
}

// Provided reports whether anything but our own add-on stands behind an aggregated API. One that is only down counts.
func Provided(ctx context.Context, c client.Reader, provider *addon.Definition, apiService *kube.Object) (bool, error) {
	behind := kube.ServicesBehind(apiService)
	if len(behind) == 0 {
		return true, nil // The API server itself serves it.
	}
	service := behind[0]
	inventory := &Inventory{Def: provider}
	if err := inventory.listDeployments(ctx, c, service.Namespace); err != nil {
		return false, err
	}
	backend, err := inventory.Backend(ctx, c, service)
	return backend != Nothing, err
}
