package snapshot

import (
	"maps"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/doctor/recognise"
)

// Service is a Service.
type Service struct {
	Meta
	Selector map[string]string    `json:"selector,omitempty"`
	Ports    []corev1.ServicePort `json:"ports,omitempty"`
	External bool                 `json:"external,omitempty"`
}

// Endpoints is an EndpointSlice, or an object of the older kind Endpoints.
type Endpoints struct {
	Meta
	Service  string `json:"service"`
	Ready    int    `json:"ready,omitempty"`
	NotReady int    `json:"notReady,omitempty"`
}

func sliceOf(slice *discoveryv1.EndpointSlice) *Endpoints {
	trimmed := &Endpoints{Meta: metaOf(KindEndpointSlice, &slice.ObjectMeta), Service: slice.Labels[discoveryv1.LabelServiceName]}
	for _, endpoint := range slice.Endpoints {
		if ptr.Deref(endpoint.Conditions.Ready, true) {
			trimmed.Ready++
		} else {
			trimmed.NotReady++
		}
	}
	return trimmed
}

type endpointsDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Subsets           []struct {
		Addresses         []struct{} `json:"addresses"`
		NotReadyAddresses []struct{} `json:"notReadyAddresses"`
	} `json:"subsets"`
}

func (d *endpointsDocument) trim() *Endpoints {
	trimmed := &Endpoints{Meta: metaOf(KindEndpoints, &d.ObjectMeta), Service: d.Name}
	for _, subset := range d.Subsets {
		trimmed.Ready += len(subset.Addresses)
		trimmed.NotReady += len(subset.NotReadyAddresses)
	}
	return trimmed
}

// ServiceReference is the Service through which the API server calls a webhook or an aggregated API.
type ServiceReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Port      int32  `json:"port"`
}

// Key is the key of the Service.
func (r ServiceReference) Key() Key { return Key{KindService, r.Namespace, r.Name} }

const httpsPort = 443

// WebhookConfiguration is a MutatingWebhookConfiguration that has an entry of VPA's.
type WebhookConfiguration struct {
	Meta
	// Entries are those of VPA.
	Entries []Webhook `json:"entries"`
	// Shared is set when the configuration has other entries too.
	Shared bool `json:"shared,omitempty"`
}

// Webhook is one entry of a WebhookConfiguration.
type Webhook struct {
	Name string `json:"name"`
	// Service is nil for a webhook that is called by URL.
	Service           *ServiceReference     `json:"service,omitempty"`
	CABundle          []byte                `json:"caBundle,omitempty"`
	FailsClosed       bool                  `json:"failsClosed,omitempty"`
	SeesPods          bool                  `json:"seesPods,omitempty"`
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	ObjectSelector    *metav1.LabelSelector `json:"objectSelector,omitempty"`
}

func webhooksOf(configuration *admissionv1.MutatingWebhookConfiguration) *WebhookConfiguration {
	trimmed := &WebhookConfiguration{Meta: metaOf(KindWebhook, &configuration.ObjectMeta)}
	for i := range configuration.Webhooks {
		entry := &configuration.Webhooks[i]
		if !recognise.VPAWebhook(entry) {
			trimmed.Shared = true
			continue
		}
		webhook := Webhook{
			Name:              entry.Name,
			CABundle:          entry.ClientConfig.CABundle,
			FailsClosed:       ptr.Deref(entry.FailurePolicy, admissionv1.Fail) == admissionv1.Fail,
			SeesPods:          recognise.SeesNewPods(entry),
			NamespaceSelector: entry.NamespaceSelector,
			ObjectSelector:    entry.ObjectSelector,
		}
		if service := entry.ClientConfig.Service; service != nil {
			webhook.Service = &ServiceReference{service.Namespace, service.Name, ptr.Deref(service.Port, httpsPort)}
		}
		trimmed.Entries = append(trimmed.Entries, webhook)
	}
	return trimmed
}

// APIService is the registration of an API group's version.
type APIService struct {
	Meta
	Group string `json:"group"`
	// Service is nil when the API server serves the group itself.
	Service    *ServiceReference `json:"service,omitempty"`
	CABundle   []byte            `json:"caBundle,omitempty"`
	Insecure   bool              `json:"insecure,omitempty"`
	Conditions Conditions        `json:"conditions,omitempty"`
}

type apiServiceDocument struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Group    string            `json:"group"`
		Service  *ServiceReference `json:"service"`
		CABundle []byte            `json:"caBundle"`
		Insecure bool              `json:"insecureSkipTLSVerify"`
	} `json:"spec"`
	Status struct {
		Conditions Conditions `json:"conditions"`
	} `json:"status"`
}

func (d *apiServiceDocument) trim() *APIService {
	if service := d.Spec.Service; service != nil && service.Port == 0 {
		service.Port = httpsPort
	}
	return &APIService{
		metaOf(KindAPIService, &d.ObjectMeta), d.Spec.Group, d.Spec.Service, d.Spec.CABundle, d.Spec.Insecure, d.Status.Conditions,
	}
}

// Lease is a Lease.
type Lease struct {
	Meta
	Holder   string    `json:"holder,omitempty"`
	Acquired time.Time `json:"acquired,omitzero"`
	Renewed  time.Time `json:"renewed,omitzero"`
}

func leaseOf(lease *coordinationv1.Lease) *Lease {
	at := func(t *metav1.MicroTime) time.Time { return ptr.Deref(t, metav1.MicroTime{}).UTC() }
	return &Lease{
		metaOf(KindLease, &lease.ObjectMeta), ptr.Deref(lease.Spec.HolderIdentity, ""), at(lease.Spec.AcquireTime), at(lease.Spec.RenewTime),
	}
}

// Authentication is the one ConfigMap that a snapshot keeps: the API server's settings for aggregated APIs.
var Authentication = Key{KindConfigMap, metav1.NamespaceSystem, "extension-apiserver-authentication"}

// ConfigMap is a ConfigMap without its values.
type ConfigMap struct {
	Meta
	// Keys are those that have a value.
	Keys []string `json:"keys,omitempty"`
}

func configMapOf(configMap *corev1.ConfigMap) *ConfigMap {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(configMap.Data)), func(key string) bool { return configMap.Data[key] == "" })
	return &ConfigMap{metaOf(KindConfigMap, &configMap.ObjectMeta), keys}
}
