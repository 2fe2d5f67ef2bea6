package certs

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"time"
)

// The keys of the Secret. The next pair is there only during a rotation.
const (
	CertificateKey = "tls.crt"
	PrivateKey     = "tls.key"
	BundleKey      = "ca.crt"
	nextCertKey    = "next.crt"
	nextKeyKey     = "next.key"
)

// ErrExpired is the Problem of a certificate that is whole, and too old.
var ErrExpired = errors.New("it has expired")

// MinLifetime leaves a rotation some seconds for its three stages.
const MinLifetime = 30 * time.Second

// trustDelay lets every API server of the control plane load a new bundle before it meets the new certificate.
const trustDelay = 3 * time.Second

// volumeDelay covers the time that a kubelet takes to update a mounted Secret: a minute and a half by default.
const volumeDelay = 2 * time.Minute

// State is what the rotation depends on.
type State struct {
	// Data is the Secret's, or nil.
	Data  map[string][]byte
	Hosts []string
	// Mutual makes the certificate one for clients too.
	Mutual bool
	// Reloaded says that some pods read the Secret again from their volume. Nothing shows when they have.
	Reloaded bool
	Lifetime time.Duration
	Now      time.Time
	// Trusted says that every client has the bundle that is in Data.
	Trusted bool
	// Served says that every pod serves the certificate that is in Data.
	Served bool
}

// Decision is what the Secret should hold now.
type Decision struct {
	Data map[string][]byte
	// Reason is empty when Data stays as it is.
	Reason string
	// Rotating says that a further stage follows shortly.
	Rotating bool
	// Due is when the next rotation begins.
	Due time.Time
	// Expires is the end of the certificate that is stored now. It is zero when there is none that can be read.
	Expires time.Time
	// Problem says why the certificate that is stored now is of no use.
	Problem error
}

// Fingerprint identifies the certificate that is served.
func Fingerprint(data map[string][]byte) string {
	sum := sha256.Sum256(data[CertificateKey])
	return hex.EncodeToString(sum[:8])
}

// Lineage is the same for a certificate and its renewals, and differs for one that replaces it outright.
func Lineage(data map[string][]byte) string {
	if block, _ := pem.Decode(data[CertificateKey]); block != nil {
		if leaf, err := x509.ParseCertificate(block.Bytes); err == nil {
			return cmp.Or(leaf.Subject.SerialNumber, Fingerprint(data))
		}
	}
	return Fingerprint(data)
}

// Decide takes at most one step of a rotation: trust both, switch, drop the old.
func Decide(s State) (Decision, error) {
	current, err := s.verify(CertificateKey, PrivateKey)
	if err != nil {
		return s.replace(current, err)
	}
	d := Decision{Data: s.Data, Due: s.due(current.leaf), Expires: current.leaf.NotAfter}
	serving := func(bundle []byte) map[string][]byte {
		return map[string][]byte{CertificateKey: s.Data[CertificateKey], PrivateKey: s.Data[PrivateKey], BundleKey: bundle}
	}
	// A pod that reloads may need the old CA for an unknown time, so the next rotation drops it.
	dropsOldCA := !bytes.Equal(s.Data[BundleKey], current.ca) && !s.Reloaded
	next, err := s.verify(nextCertKey, nextKeyKey)
	switch {
	case err == nil:
		d.Rotating = true
		if s.Trusted && s.Now.Sub(issuedAt(next.leaf)) >= s.switchDelay() {
			d.Reason = "switch to the renewed certificate"
			d.Data = map[string][]byte{CertificateKey: s.Data[nextCertKey], PrivateKey: s.Data[nextKeyKey], BundleKey: s.Data[BundleKey]}
		}
	case dropsOldCA && s.Served:
		d.Reason, d.Data = "drop the old CA, which no pod needs any more", serving(current.ca)
	case !s.Now.Before(d.Due):
		fresh, err := s.issue(Lineage(s.Data))
		if err != nil {
			return Decision{}, err
		}
		d.Reason, d.Rotating = "two thirds of the certificate's lifetime are over: trust its successor too", true
		d.Data = serving(slices.Concat(current.ca, fresh.ca))
		d.Data[nextCertKey], d.Data[nextKeyKey] = fresh.certificate, fresh.key
	case dropsOldCA:
		d.Rotating = true
	}
	return d, nil
}

// switchDelay is how long the new CA is trusted before its certificate is used. It leaves two thirds of the remaining lifetime.
func (s State) switchDelay() time.Duration {
	if s.Reloaded {
		return max(trustDelay, min(volumeDelay, s.Lifetime/9))
	}
	return trustDelay
}

func (s State) replace(current verified, problem error) (Decision, error) {
	fresh, err := s.issue(rand.Text()[:16])
	d := Decision{
		Data:    map[string][]byte{CertificateKey: fresh.certificate, PrivateKey: fresh.key, BundleKey: fresh.ca},
		Reason:  fmt.Sprintf("issue a certificate for %s: %v", s.Hosts[0], problem),
		Problem: problem,
	}
	if current.leaf != nil {
		d.Expires = current.leaf.NotAfter
	}
	return d, err
}

type verified struct {
	leaf *x509.Certificate
	ca   []byte
}

func (s State) verify(certificateKey, keyKey string) (verified, error) {
	if len(s.Data[certificateKey]) == 0 {
		return verified{}, errors.New("it is missing")
	}
	pair, err := tls.X509KeyPair(s.Data[certificateKey], s.Data[keyKey])
	if err != nil {
		return verified{}, errors.New("it is damaged, or does not match its key")
	}
	if s.Now.After(pair.Leaf.NotAfter) {
		return verified{leaf: pair.Leaf}, ErrExpired
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(s.Data[BundleKey])
	// A clock that runs behind the issuer's is no reason to replace a certificate.
	at := s.Now
	if at.Before(pair.Leaf.NotBefore) && pair.Leaf.NotBefore.Sub(at) < time.Hour {
		at = pair.Leaf.NotBefore
	}
	chains, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, CurrentTime: at})
	if err != nil || !s.fits(pair.Leaf) {
		return verified{}, errors.New("it does not match its CA or its Service")
	}
	return verified{pair.Leaf, encode("CERTIFICATE", chains[0][len(chains[0])-1].Raw)}, nil
}

func (s State) fits(leaf *x509.Certificate) bool {
	unnamed := slices.ContainsFunc(s.Hosts, func(host string) bool { return leaf.VerifyHostname(host) != nil })
	return !unnamed && (!s.Mutual || slices.Contains(leaf.ExtKeyUsage, x509.ExtKeyUsageClientAuth))
}

func issuedAt(leaf *x509.Certificate) time.Time { return leaf.NotBefore.Add(clockSkew) }

// due honours a lifetime that was shortened after the certificate was issued.
func (s State) due(leaf *x509.Certificate) time.Time {
	lifetime := min(leaf.NotAfter.Sub(issuedAt(leaf)), s.Lifetime)
	return issuedAt(leaf).Add(lifetime / 3 * 2)
}
