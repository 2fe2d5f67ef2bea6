// Package certs issues serving certificates, and rotates them without a gap.
//
// Each certificate has a CA of its own, whose key is thrown away after one signature.
// So there is no CA key to steal, and renewing a certificate always renews its CA.
package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"time"
)

// clockSkew backdates certificates for an API server whose clock is behind ours.
const clockSkew = 10 * time.Minute

type issued struct{ ca, certificate, key []byte }

func (s State) issue(lineage string) (issued, error) {
	caKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return issued{}, err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return issued{}, err
	}
	notBefore, notAfter := s.Now.Add(-clockSkew), s.Now.Add(s.Lifetime)
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "addonctl CA " + rand.Text()[:8]},
		NotBefore: notBefore, NotAfter: notAfter,
		KeyUsage: x509.KeyUsageCertSign, IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true,
	}
	caDER, err := x509.CreateCertificate(rand.Reader, template, template, &caKey.PublicKey, caKey)
	if err != nil {
		return issued{}, err
	}
	ca, err := x509.ParseCertificate(caDER)
	if err != nil {
		return issued{}, err
	}
	uses := []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	if s.Mutual {
		uses = append(uses, x509.ExtKeyUsageClientAuth)
	}
	leafDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{Organization: []string{"addonctl"}, SerialNumber: lineage}, DNSNames: s.Hosts,
		NotBefore: notBefore, NotAfter: notAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: uses,
		BasicConstraintsValid: true,
	}, ca, &key.PublicKey, caKey)
	if err != nil {
		return issued{}, err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return issued{}, err
	}
	return issued{encode("CERTIFICATE", caDER), encode("CERTIFICATE", leafDER), encode("PRIVATE KEY", keyDER)}, nil
}

func encode(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}
