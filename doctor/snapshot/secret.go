package snapshot

import (
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
)

// Secret is a Secret without its data.
type Secret struct {
	Meta
	// Certificate describes the serving certificate in it, if there is one.
	Certificate *Certificate `json:"certificate,omitempty"`
}

// Certificate is the public facts of a serving certificate.
type Certificate struct {
	DNSNames  []string  `json:"dnsNames,omitempty"`
	NotBefore time.Time `json:"notBefore"`
	NotAfter  time.Time `json:"notAfter"`
	// Trusted holds the digests of the CA bundles that verify it. It stands in for the chain, which is never saved.
	Trusted []string `json:"trusted,omitempty"`

	chain []*x509.Certificate
}

// VerifiedBy reports whether a CA bundle verifies the certificate at a time, whatever its names.
func (c *Certificate) VerifiedBy(bundle []byte, at time.Time) bool {
	if len(c.chain) == 0 {
		return slices.Contains(c.Trusted, digest(bundle))
	}
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: at}
	options.Roots.AppendCertsFromPEM(bundle)
	for _, intermediate := range c.chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := c.chain[0].Verify(options)
	return err == nil
}

func digest(bundle []byte) string { return fmt.Sprintf("%x", sha256.Sum256(bundle)) }

func secretOf(secret *corev1.Secret) *Secret {
	trimmed := &Secret{Meta: metaOf(KindSecret, &secret.ObjectMeta)}
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	for key, text := range secret.StringData {
		data[key] = []byte(text)
	}
	// Under the keys that installers use, a self-signed CA may be what is served. Under any other, it is not.
	usual := []string{corev1.TLSCertKey, "serverCert.pem", "cert"}
	for _, key := range slices.Concat(usual, slices.Sorted(maps.Keys(data))) {
		chain, err := cert.ParseCertsPEM(data[key])
		if err == nil && (!chain[0].IsCA || slices.Contains(usual, key)) {
			leaf := chain[0]
			trimmed.Certificate = &Certificate{DNSNames: leaf.DNSNames, NotBefore: leaf.NotBefore, NotAfter: leaf.NotAfter, chain: chain}
			break
		}
	}
	return trimmed
}

// recordTrust notes which of the snapshot's CA bundles verify each certificate.
func (s *Snapshot) recordTrust(at time.Time) {
	bundles := map[string][]byte{}
	for _, configuration := range s.Webhooks {
		for _, entry := range configuration.Entries {
			bundles[digest(entry.CABundle)] = entry.CABundle
		}
	}
	for _, service := range s.APIServices {
		bundles[digest(service.CABundle)] = service.CABundle
	}
	digests := slices.Sorted(maps.Keys(bundles))
	for _, secret := range s.Secrets {
		if c := secret.Certificate; c != nil && len(c.chain) > 0 {
			c.Trusted = slices.DeleteFunc(slices.Clone(digests), func(d string) bool { return !c.VerifiedBy(bundles[d], at) })
		}
	}
}
