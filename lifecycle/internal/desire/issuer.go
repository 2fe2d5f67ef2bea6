package desire

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire/certs"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// issued returns the Certificate that the chart renders for certificates.issuerRef, or nil.
// With one, cert-manager writes the Secret and the CA bundles, so renewals need no pass.
func (s *Set) issued() *kube.Object {
	if s == nil || s.Def.Certificate == nil {
		return nil
	}
	return s.Find(addon.ObjectRef{Kind: "Certificate", Namespace: s.Namespace(), Name: s.Def.Certificate.Secret})
}

// issuedTimes reads from a live Certificate, which may be nil, when it ends and when cert-manager renews it.
func issuedTimes(live *kube.Object, now time.Time) certs.Decision {
	if live == nil {
		return certs.Decision{}
	}
	at := func(field string) time.Time {
		text, _, _ := unstructured.NestedString(live.Object, "status", field)
		parsed, _ := time.Parse(time.RFC3339, text) // It is absent until the certificate is issued.
		return parsed
	}
	times := certs.Decision{Expires: at("notAfter")}
	// A renewal that is overdue is no work for a pass.
	if due := at("renewalTime"); due.After(now) {
		times.Due = due
	}
	return times
}

// IssuerTrouble says what cert-manager has left undone, once it has had a moment for it.
func (s *Set) IssuerTrouble(live Objects, now time.Time) []addon.Finding {
	const moment = 10 * time.Second
	wanted := s.issued()
	if wanted == nil {
		return nil
	}
	certificate := live[kube.Ref(wanted)]
	if certificate == nil || now.Sub(certificate.GetCreationTimestamp().Time) < moment {
		return nil
	}
	finding := addon.Finding{Code: addon.CertificateInvalid, Severity: addon.Warning, Object: kube.Ref(certificate)}
	if why := whyNotIssued(certificate); why != "" {
		finding.Message = "cert-manager has not issued it: " + why
		finding.Remedy = fmt.Sprintf("kubectl describe certificaterequests --namespace %s", s.Namespace())
		return []addon.Finding{finding}
	}
	for _, o := range s.Released {
		if route := live[kube.Ref(o)]; route != nil && kube.Routes(route) && lacksBundle(route) {
			finding.Message = fmt.Sprintf("it is issued, but the %s has no caBundle", kube.Ref(route))
			finding.Remedy = "check that cert-manager's cainjector runs, and that the issuer puts ca.crt into the Secret"
			return []addon.Finding{finding}
		}
	}
	return nil
}

func whyNotIssued(certificate *kube.Object) string {
	for _, condition := range kube.Maps(certificate.Object, "status", "conditions") {
		if condition["type"] != "Ready" {
			continue
		}
		if condition["status"] == "True" {
			return ""
		}
		return fmt.Sprint(condition["message"])
	}
	return "it has no status, so cert-manager may not be running"
}

func lacksBundle(route *kube.Object) bool {
	all := bundles(route)
	return len(all) > 0 && len(all[0]) == 0
}
