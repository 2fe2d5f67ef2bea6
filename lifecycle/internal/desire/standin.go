package desire

import (
	"encoding/base64"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

const (
	// standInLabel selects the pod of a stand-in. It holds the add-on's name.
	standInLabel  = "addonctl.dev/stand-in"
	standInSuffix = "-take-over"
	// standInLifetime outlasts a take-over that is interrupted and forgotten. Nothing renews this certificate.
	standInLifetime = 365 * 24 * time.Hour
)

// API is an aggregated API of an add-on, with what serves it.
type API struct {
	APIService, Service, Deployment *kube.Object
}

// API returns the aggregated API that the render serves, if it has one.
func (s *Set) API() (api API, found bool) {
	i := slices.IndexFunc(s.Released, func(o *kube.Object) bool { return kube.Is(o, kube.APIService) })
	if i < 0 || s.Def.Certificate == nil {
		return api, false
	}
	api.APIService = s.Released[i]
	for _, ref := range kube.ServicesBehind(api.APIService) {
		api.Service = s.Find(ref)
	}
	if api.Service == nil {
		return api, false
	}
	selector := labels.SelectorFromSet(kube.As[corev1.Service](api.Service).Spec.Selector)
	for _, o := range s.Deployments() {
		if selector.Matches(podLabels(o)) {
			api.Deployment = o
		}
	}
	return api, api.Deployment != nil
}

func podLabels(deployment *kube.Object) labels.Set {
	return kube.As[appsv1.Deployment](deployment).Spec.Template.Labels
}

// StandIn is a copy of what serves an API, under other names. It serves while a take-over swaps the old install for ours,
// which may need the old one's names.
type StandIn struct {
	Secret, Service, Deployment *kube.Object
	// Policies let the same traffic through as for our own pods.
	Policies []*kube.Object
}

// Objects lists the stand-in in the order in which it is created.
func (s StandIn) Objects() []*kube.Object {
	return slices.Concat(s.Policies, []*kube.Object{s.Secret, s.Service, s.Deployment})
}

// StandIn copies the API's objects, with a new certificate. Its pod has none of the labels by which the old pods, or ours, are selected.
func (s *Set) StandIn(api API, oldSelectorKeys []string, now time.Time) (StandIn, error) {
	selector := map[string]string{standInLabel: s.Def.Name}
	service := kube.As[corev1.Service](api.Service)
	service.ObjectMeta = s.standInMeta(api.Service)
	service.Spec = corev1.ServiceSpec{Selector: selector, Ports: service.Spec.Ports}
	for i := range service.Spec.Ports {
		service.Spec.Ports[i].NodePort = 0
	}
	hosts := (&addon.Certificate{Services: []string{service.Name}}).Hosts(service.Namespace)
	issued, err := certs.Decide(certs.State{Hosts: hosts, Lifetime: standInLifetime, Now: now})
	secret := &corev1.Secret{ObjectMeta: s.standInMeta(api.Service), Data: issued.Data}

	deployment := kube.As[appsv1.Deployment](api.Deployment)
	pod := &deployment.Spec.Template
	for _, key := range slices.AppendSeq(slices.Clone(oldSelectorKeys), maps.Keys(deployment.Spec.Selector.MatchLabels)) {
		delete(pod.Labels, key)
	}
	pod.Labels = labels.Merge(pod.Labels, labels.Set{standInLabel: s.Def.Name, addon.AddonLabel: s.Def.Name})
	deployment.ObjectMeta = s.standInMeta(api.Deployment)
	deployment.Spec.Replicas, deployment.Spec.Selector = new(int32(1)), &metav1.LabelSelector{MatchLabels: selector}
	// Rules that keep replicas apart could leave it no node.
	pod.Spec.TopologySpreadConstraints = nil
	if pod.Spec.Affinity != nil {
		pod.Spec.Affinity.PodAntiAffinity = nil
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.Secret != nil && volume.Secret.SecretName == s.Def.Certificate.Secret {
			volume.Secret.SecretName = secret.Name
		}
	}
	return StandIn{
		Secret: kube.Content(kube.From(secret, kube.Secret)), Service: kube.Content(kube.From(service, kube.Service)),
		Deployment: kube.Content(kube.From(deployment, kube.Deployment)), Policies: s.standInPolicies(api, selector),
	}, err
}

func (s *Set) standInMeta(original *kube.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: original.GetNamespace(), Name: original.GetName() + standInSuffix,
		Labels: labels.Merge(original.GetLabels(), labels.Set{helm.ManagedByLabel: kube.FieldManager}),
	}
}

func (s *Set) standInPolicies(api API, selector map[string]string) []*kube.Object {
	var copies []*kube.Object
	for _, o := range s.Released {
		if o.GroupVersionKind() != networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy") {
			continue
		}
		policy := kube.As[networkingv1.NetworkPolicy](o)
		if selects, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector); err == nil && selects.Matches(podLabels(api.Deployment)) {
			policy.ObjectMeta, policy.Spec.PodSelector = s.standInMeta(o), metav1.LabelSelector{MatchLabels: selector}
			copies = append(copies, kube.Content(kube.From(policy, kube.Kind{GroupVersionKind: o.GroupVersionKind()})))
		}
	}
	return copies
}

// Redirect returns the old install's APIService as it must be to call the stand-in, whose live Secret is given.
func (s StandIn) Redirect(api API, old, secret *kube.Object) *kube.Object {
	out := old.DeepCopy()
	// An annotation may have a CA injector write the old CA back.
	out.SetAnnotations(nil)
	out.Object["spec"] = api.APIService.DeepCopy().Object["spec"]
	bundle := base64.StdEncoding.EncodeToString(kube.As[corev1.Secret](secret).Data[certs.BundleKey])
	// The paths hold maps, since the APIService names a Service.
	_ = unstructured.SetNestedField(out.Object, bundle, "spec", "caBundle")
	_ = unstructured.SetNestedField(out.Object, s.Service.GetName(), "spec", "service", "name")
	return out
}
