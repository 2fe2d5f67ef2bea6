package certs

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const (
	host     = "vpa-webhook.kube-system.svc"
	lifetime = 90 * time.Hour
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func decide(t require.TestingT, data map[string][]byte, age time.Duration, trusted, served bool) Decision {
	d, err := Decide(State{Data: data, Hosts: []string{host}, Lifetime: lifetime, Now: epoch.Add(age), Trusted: trusted, Served: served})
	require.NoError(t, err)
	return d
}

// trusts does what a TLS client does with the Secret that a pod has loaded.
func trusts(bundle []byte, pod map[string][]byte, age time.Duration) error {
	pair, err := tls.X509KeyPair(pod[CertificateKey], pod[PrivateKey])
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	_, err = pair.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots, CurrentTime: epoch.Add(age)})
	return err
}

func TestARotationTakesThreeStagesAndWaitsBetweenThem(t *testing.T) {
	first := decide(t, nil, 0, false, false)
	require.NoError(t, trusts(first.Data[BundleKey], first.Data, -5*time.Minute), "a slow clock accepts it too")
	const due = 60 * time.Hour
	assert.Zero(t, first.Expires, "there was none")
	assert.Equal(t, Decision{Data: first.Data, Due: epoch.Add(due), Expires: epoch.Add(lifetime)},
		decide(t, first.Data, due-time.Second, true, true))

	both := decide(t, first.Data, due, true, true)
	assert.True(t, both.Rotating)
	assert.Equal(t, Fingerprint(first.Data), Fingerprint(both.Data))
	assert.Empty(t, decide(t, both.Data, due+time.Hour, false, true).Reason, "no switch before the clients trust it")
	assert.Empty(t, decide(t, both.Data, due+time.Second, true, true).Reason, "nor before every API server has loaded the bundle")

	switched := decide(t, both.Data, due+trustDelay, true, true)
	assert.NotEqual(t, Fingerprint(first.Data), Fingerprint(switched.Data))
	waiting := decide(t, switched.Data, due+time.Hour, true, false)
	assert.Empty(t, waiting.Reason, "the old CA stays while a pod needs it")
	assert.True(t, waiting.Rotating)

	done := decide(t, switched.Data, due+time.Hour, true, true)
	assert.False(t, done.Rotating)
	assert.Len(t, done.Data, 3)
	assert.NoError(t, trusts(done.Data[BundleKey], switched.Data, due+time.Hour))
	assert.Error(t, trusts(done.Data[BundleKey], first.Data, due+time.Hour))
}

func TestTheServedCertificateIsTrustedAtEveryMoment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := decide(t, nil, 0, false, false).Data
		bundle, pods := secret[BundleKey], []map[string][]byte{secret, secret}
		var age time.Duration
		happen := func(event string) {
			switch event {
			case "pass":
				served := Fingerprint(pods[0]) == Fingerprint(secret) && Fingerprint(pods[1]) == Fingerprint(secret)
				secret = decide(t, secret, age, bytes.Equal(bundle, secret[BundleKey]), served).Data
			case "bundle":
				bundle = secret[BundleKey]
			case "pod 0":
				pods[0] = secret
			case "pod 1":
				pods[1] = secret
			}
			for _, pod := range pods {
				require.NoError(t, trusts(bundle, pod, age), "after %s", event)
			}
		}
		events := []string{"pass", "bundle", "pod 0", "pod 1"}
		before := Fingerprint(secret)
		age += 61 * time.Hour
		// Any order at first, and then enough of everything for the rotation to end.
		for _, event := range rapid.SliceOfN(rapid.SampledFrom(events), 0, 12).Draw(t, "events") {
			age += time.Duration(rapid.IntRange(0, 5).Draw(t, "seconds")) * time.Second
			happen(event)
		}
		for i := range 3 * len(events) {
			age += time.Second
			happen(events[i%len(events)])
		}
		require.NotEqual(t, before, Fingerprint(secret))
		require.Equal(t, 1, bytes.Count(bundle, []byte("BEGIN CERTIFICATE")))
	})
}

func TestWhatCannotBeServedIsReplacedAtOnce(t *testing.T) {
	good := decide(t, nil, 0, false, false).Data
	other, err := Decide(State{Hosts: []string{"other.svc"}, Lifetime: lifetime, Now: epoch})
	require.NoError(t, err)
	with := func(key string, value []byte) map[string][]byte {
		data := maps.Clone(good)
		data[key] = value
		return data
	}
	for _, c := range []struct {
		data  map[string][]byte
		age   time.Duration
		cause string
	}{
		{map[string][]byte{"serverCert.pem": good[CertificateKey]}, 0, "missing"},
		{with(CertificateKey, []byte("text")), 0, "damaged"},
		{with(PrivateKey, other.Data[PrivateKey]), 0, "does not match its key"},
		{with(BundleKey, other.Data[BundleKey]), 0, "does not match its CA"},
		{other.Data, 0, "or its Service"},
		{good, lifetime + time.Second, "has expired"},
	} {
		d := decide(t, c.data, c.age, true, true)
		assert.Contains(t, d.Reason, c.cause)
		assert.NoError(t, trusts(d.Data[BundleKey], d.Data, c.age), c.cause)
	}
	assert.Empty(t, decide(t, good, -30*time.Minute, true, true).Reason, "a clock that is behind replaces nothing")
}

func TestAShortenedLifetimeBringsTheRotationForward(t *testing.T) {
	data := decide(t, nil, 0, false, false).Data
	for changed, due := range map[time.Duration]time.Duration{3 * time.Hour: 2 * time.Hour, 10 * lifetime: 60 * time.Hour} {
		d, err := Decide(State{Data: data, Hosts: []string{host}, Lifetime: changed, Now: epoch})
		require.NoError(t, err)
		assert.Equal(t, epoch.Add(due), d.Due)
	}
}

func TestPodsThatReloadGetTimeAndKeepTheOldCA(t *testing.T) {
	step := func(data map[string][]byte, age time.Duration) Decision {
		d, err := Decide(State{
			Data: data, Hosts: []string{"other.svc", host}, Mutual: true, Reloaded: true,
			Lifetime: lifetime, Now: epoch.Add(age), Trusted: true, Served: true,
		})
		require.NoError(t, err)
		return d
	}
	const due = 60 * time.Hour
	first := step(nil, 0).Data
	pair, err := tls.X509KeyPair(first[CertificateKey], first[PrivateKey])
	require.NoError(t, err)
	assert.Contains(t, pair.Leaf.ExtKeyUsage, x509.ExtKeyUsageClientAuth)

	both := step(first, due).Data
	assert.Empty(t, step(both, due+90*time.Second).Reason, "a kubelet may not have written the new CA yet")
	switched := step(both, due+volumeDelay).Data
	assert.NotEqual(t, Fingerprint(first), Fingerprint(switched))
	assert.Equal(t, Lineage(first), Lineage(switched), "so no pod restarts")

	later := step(switched, due+time.Hour)
	assert.False(t, later.Rotating)
	assert.NoError(t, trusts(later.Data[BundleKey], first, due+time.Hour), "a pod that has not reloaded is still trusted")
	assert.Equal(t, 2, bytes.Count(step(switched, 2*due).Data[BundleKey], []byte("BEGIN")), "the next rotation drops the oldest CA")

	assert.NotEqual(t, Lineage(first), Lineage(step(nil, 0).Data), "a replacement restarts the pods")
	assert.Error(t, step(decide(t, nil, 0, true, true).Data, 0).Problem, "one for fewer Services is of no use")
}
