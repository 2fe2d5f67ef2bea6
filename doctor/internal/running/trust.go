package running

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/util/cert"

	"addonctl.dev/addonctl/doctor/snapshot"
)

// Certificates lists the Secrets with a certificate that the servers mount.
func (p Path) Certificates() []*snapshot.Secret {
	var secrets []*snapshot.Secret
	for _, server := range p.Servers {
		for _, name := range server.Secrets {
			if secret := p.snapshot.Secrets.Get(snapshot.KindSecret, p.Namespace, name); secret != nil && secret.Certificate != nil {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets
}

// WhyUntrusted says why the API server would refuse the server's certificate. It is empty if nothing speaks against it.
func (p Path) WhyUntrusted(bundle []byte) string {
	if len(bundle) == 0 {
		if !p.snapshot.Observed() {
			// A hook or an injector fills it in after the manifest is applied.
			return ""
		}
		return "the caBundle is empty"
	}
	authorities, err := cert.ParseCertsPEM(bundle)
	if err != nil {
		return "the caBundle holds no certificate"
	}
	now := p.snapshot.Now()
	if !slices.ContainsFunc(authorities, func(ca *x509.Certificate) bool { return now.Before(ca.NotAfter) }) {
		return "the CA in the caBundle expired on " + authorities[0].NotAfter.Format(time.DateOnly)
	}
	var first string
	for _, secret := range p.Certificates() {
		why := p.refusal(secret.Certificate, bundle, now)
		if why == "" {
			return ""
		}
		first = cmp.Or(first, fmt.Sprintf("the certificate in %s %s", secret.Key, why))
	}
	return first
}

// Host is the name for which the API server wants the certificate.
func (p Path) Host() string { return p.Name + "." + p.Namespace + ".svc" }

func (p Path) refusal(c *snapshot.Certificate, bundle []byte, now time.Time) string {
	switch {
	case now.After(c.NotAfter):
		return "expired on " + c.NotAfter.Format(time.DateOnly)
	case now.Before(c.NotBefore):
		return "is not valid before " + c.NotBefore.Format(time.RFC3339)
	case (&x509.Certificate{DNSNames: c.DNSNames}).VerifyHostname(p.Host()) != nil:
		return fmt.Sprintf("is for [%s], not for %s", strings.Join(c.DNSNames, ", "), p.Host())
	case !c.VerifiedBy(bundle, now):
		return "is not signed by a CA in the caBundle"
	}
	return ""
}
