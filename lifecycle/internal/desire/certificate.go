package desire

import (
	"bytes"
	"encoding/base64"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// SecretID names the Secret of the certificate.
func (s *Set) SecretID() kube.ID {
	return kube.Named(kube.Secret, s.Namespace(), s.Def.Certificate.Secret)
}

// Secret holds a certificate. It stays out of the release, which would store its key.
func (s *Set) Secret(data map[string][]byte) *kube.Object {
	id := s.SecretID()
	return kube.Content(kube.From(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: id.Namespace, Name: id.Name, Labels: map[string]string{
			addon.AddonLabel: s.Def.Name, helm.ManagedByLabel: kube.FieldManager,
		}},
		Type: corev1.SecretTypeOpaque,
		Data: data,
	}, kube.Secret))
}

// Overlay returns the released objects with what only the cluster knows: the certificate in that Secret data.
func (s *Set) Overlay(data map[string][]byte) []*kube.Object { return s.OverlayOn(s.Released, data) }

// OverlayOn is Overlay for any objects of the add-on.
func (s *Set) OverlayOn(objects []*kube.Object, data map[string][]byte) []*kube.Object {
	objects = slices.Clone(objects)
	for i, o := range objects {
		switch {
		case s.Lifetime == 0:
		case kube.Routes(o):
			objects[i] = o.DeepCopy()
			for _, client := range clients(objects[i]) {
				client["caBundle"] = base64.StdEncoding.EncodeToString(data[certs.BundleKey])
			}
		case s.Serves(o):
			objects[i] = o.DeepCopy()
			kube.AnnotatePods(objects[i], kube.CertificateAnnotation, podMark(o, data))
		}
	}
	return objects
}

// withoutCertificate undoes Overlay.
func withoutCertificate(o *kube.Object) *kube.Object {
	out := o.DeepCopy()
	if kube.Routes(out) {
		for _, client := range clients(out) {
			delete(client, "caBundle")
		}
	}
	path := []string{"spec", "template", "metadata", "annotations"}
	if annotations, _, _ := unstructured.NestedStringMap(out.Object, path...); len(annotations) > 1 {
		unstructured.RemoveNestedField(out.Object, append(path, kube.CertificateAnnotation)...)
	} else if annotations[kube.CertificateAnnotation] != "" {
		unstructured.RemoveNestedField(out.Object, path...)
	}
	return out
}

// Serves reports whether a workload mounts the certificate.
func (s *Set) Serves(o *kube.Object) bool {
	return slices.ContainsFunc(kube.Maps(o.Object, "spec", "template", "spec", "volumes"), func(volume map[string]any) bool {
		name, _, _ := unstructured.NestedString(volume, "secret", "secretName")
		return name == s.Def.Certificate.Secret
	})
}

// bundles returns the CA bundles of a webhook configuration or an APIService.
func bundles(route *kube.Object) [][]byte {
	var all [][]byte
	for _, client := range clients(route) {
		text, _ := client["caBundle"].(string)
		bundle, _ := base64.StdEncoding.DecodeString(text) // The API server stores nothing else.
		all = append(all, bundle)
	}
	return all
}

func clients(route *kube.Object) []map[string]any {
	var all []map[string]any
	if spec, ok := route.Object["spec"].(map[string]any); ok {
		all = append(all, spec)
	}
	for _, webhook := range kube.Maps(route.Object, "webhooks") {
		if client, ok := webhook["clientConfig"].(map[string]any); ok {
			all = append(all, client)
		}
	}
	return all
}

// certificate decides the next stage of the rotation from what the live objects have taken on.
func (s *Set) certificate(live Objects, now time.Time) (certs.Decision, error) {
	if issued := s.issued(); issued != nil {
		return issuedTimes(live[kube.Ref(issued)], now), nil
	}
	if s.Lifetime == 0 {
		return certs.Decision{}, nil
	}
	state := certs.State{
		Hosts: s.Def.Certificate.Hosts(s.Namespace()), Mutual: s.Def.Certificate.Mutual, Reloaded: slices.ContainsFunc(s.Released, reloads),
		Lifetime: s.Lifetime, Now: now, Trusted: true, Served: true,
	}
	// Someone else's key is never trusted, even under our name.
	if secret := live.Ours(s.Def, s.SecretID().ObjectRef); secret != nil {
		state.Data = kube.As[corev1.Secret](secret).Data
	}
	for _, o := range s.Released {
		switch ours := live.Ours(s.Def, kube.Ref(o)); {
		case ours == nil:
		case kube.Routes(o):
			differs := func(bundle []byte) bool { return !bytes.Equal(bundle, state.Data[certs.BundleKey]) }
			state.Trusted = state.Trusted && !slices.ContainsFunc(bundles(ours), differs)
		case s.Serves(o):
			state.Served = state.Served && kube.RolledOut(kube.As[appsv1.Deployment](ours)) && Presents(ours, state.Data)
		}
	}
	return certs.Decide(state)
}

// Presents reports whether a workload's pods were made for the certificate in that Secret data.
func Presents(workload *kube.Object, data map[string][]byte) bool {
	return kube.As[appsv1.Deployment](workload).Spec.Template.Annotations[kube.CertificateAnnotation] == podMark(workload, data)
}

// podMark changes whenever a workload's pods must be replaced for the certificate in that Secret data.
func podMark(workload *kube.Object, data map[string][]byte) string {
	if reloads(workload) {
		return certs.Lineage(data)
	}
	return certs.Fingerprint(data)
}

func reloads(workload *kube.Object) bool {
	return workload.GetAnnotations()[addon.ReloadsAnnotation] == "true"
}
