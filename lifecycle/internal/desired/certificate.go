package desired

import (
	"encoding/base64"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/certs"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
)

// SecretID names the Secret of the certificate.
func (s *Set) SecretID() object.ID {
	return object.Named(cluster.Secret, s.Namespace(), s.Def.Certificate.Secret)
}

// Host is the name under which the API server calls the add-on.
func (s *Set) Host() string { return s.Def.Certificate.Service + "." + s.Namespace() + ".svc" }

// Secret holds a certificate. It stays out of the release, which would store its key.
func (s *Set) Secret(data map[string][]byte) *object.Object {
	id := s.SecretID()
	return object.Content(object.From(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: id.Namespace, Name: id.Name, Labels: map[string]string{
			addon.AddonLabel: s.Def.Name, helm.ManagedByLabel: cluster.FieldManager,
		}},
		Type: corev1.SecretTypeOpaque,
		Data: data,
	}, cluster.Secret))
}

// Overlay returns the released objects with what only the cluster knows: the certificate in that Secret data.
func (s *Set) Overlay(data map[string][]byte) []*object.Object { return s.OverlayOn(s.Released, data) }

// OverlayOn is Overlay for any objects of the add-on.
func (s *Set) OverlayOn(objects []*object.Object, data map[string][]byte) []*object.Object {
	objects = slices.Clone(objects)
	for i, o := range objects {
		switch {
		case s.Lifetime == 0:
		case object.Routes(o):
			objects[i] = o.DeepCopy()
			for _, client := range clients(objects[i]) {
				client["caBundle"] = base64.StdEncoding.EncodeToString(data[certs.BundleKey])
			}
		case s.Serves(o):
			objects[i] = o.DeepCopy()
			object.AnnotatePods(objects[i], object.CertificateAnnotation, certs.Fingerprint(data))
		}
	}
	return objects
}

// withoutCertificate undoes Overlay.
func withoutCertificate(o *object.Object) *object.Object {
	out := o.DeepCopy()
	if object.Routes(out) {
		for _, client := range clients(out) {
			delete(client, "caBundle")
		}
	}
	path := []string{"spec", "template", "metadata", "annotations"}
	if annotations, _, _ := unstructured.NestedStringMap(out.Object, path...); len(annotations) > 1 {
		unstructured.RemoveNestedField(out.Object, append(path, object.CertificateAnnotation)...)
	} else if annotations[object.CertificateAnnotation] != "" {
		unstructured.RemoveNestedField(out.Object, path...)
	}
	return out
}

// Serves reports whether a workload mounts the certificate.
func (s *Set) Serves(o *object.Object) bool {
	return slices.ContainsFunc(object.Maps(o.Object, "spec", "template", "spec", "volumes"), func(volume map[string]any) bool {
		name, _, _ := unstructured.NestedString(volume, "secret", "secretName")
		return name == s.Def.Certificate.Secret
	})
}

// Bundles returns the CA bundles of a webhook configuration or an APIService.
func Bundles(route *object.Object) [][]byte {
	var bundles [][]byte
	for _, client := range clients(route) {
		text, _ := client["caBundle"].(string)
		bundle, _ := base64.StdEncoding.DecodeString(text) // The API server stores nothing else.
		bundles = append(bundles, bundle)
	}
	return bundles
}

func clients(route *object.Object) []map[string]any {
	var all []map[string]any
	if spec, ok := route.Object["spec"].(map[string]any); ok {
		all = append(all, spec)
	}
	for _, webhook := range object.Maps(route.Object, "webhooks") {
		if client, ok := webhook["clientConfig"].(map[string]any); ok {
			all = append(all, client)
		}
	}
	return all
}
