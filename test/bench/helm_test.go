package bench

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	certutil "k8s.io/client-go/util/cert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// helmCharts writes our own charts for plain Helm: with their CRDs, and with a certificate made beforehand.
func helmCharts(b *testing.B) map[string]string {
	dirs := map[string]string{}
	for name, number := range map[string]string{"metrics-server": "0.8.1", "vpa": "1.6.0"} {
		def, dir := catalog.Default().Find(name), b.TempDir()
		dirs[name] = dir
		require.NoError(b, os.CopyFS(dir, def.Chart))
		write := func(path, text string) {
			require.NoError(b, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
			require.NoError(b, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600))
		}
		write("Chart.yaml", fmt.Sprintf("{apiVersion: v2, name: %s, version: 1.0.0, appVersion: %s}", name, number))
		version, _ := def.Version(number)
		for i, crd := range version.CRDs {
			write(fmt.Sprintf("crds/%d.json", i), crd)
		}
		certificate, key, err := certutil.GenerateSelfSignedCertKey(def.Certificate.Services[0]+".kube-system.svc", nil, nil)
		require.NoError(b, err)
		bundle := base64.StdEncoding.EncodeToString(certificate)
		write("templates/secret.yaml", fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {tls.crt: %s, tls.key: %s}}",
			def.Certificate.Secret, bundle, base64.StdEncoding.EncodeToString(key)))
		route := map[string]string{"vpa": "templates/webhook.yaml", "metrics-server": "templates/apiservice.yaml"}[name]
		text, err := fs.ReadFile(def.Chart, route)
		require.NoError(b, err)
		write(route, strings.NewReplacer("    clientConfig:\n", "    clientConfig:\n      caBundle: "+bundle+"\n",
			"  versionPriority:", "  caBundle: "+bundle+"\n  versionPriority:").Replace(string(text)))
	}
	return dirs
}

func helmBoth(c kit.Cluster, charts map[string]string, verb string, flags ...string) {
	for _, name := range []string{"metrics-server", "vpa"} {
		c.Helm(programs.Helm3, append([]string{verb, name, charts[name], "-n", kit.System}, flags...)...)
	}
}

func BenchmarkWithoutWaiting(b *testing.B) {
	charts := helmCharts(b)
	var enable, install, reconcile, upgrade samples
	writes := 0
	for range 7 {
		withCluster(b, sandbox.NoWorkloads, func(c kit.Cluster) {
			awaitCalm(c)
			enable.time(func() { c.Addonctl(0, "enable", "vpa", "--no-wait") })
			awaitCalm(c)
			since := time.Now()
			for range 3 {
				reconcile.time(func() { c.Addonctl(0, "reconcile", "--no-wait") })
			}
			writes += len(c.Requests(since))
		})
		withCluster(b, sandbox.NoWorkloads, func(c kit.Cluster) {
			awaitCalm(c)
			install.time(func() { helmBoth(c, charts, "install") })
			awaitCalm(c)
			for range 3 {
				upgrade.time(func() { helmBoth(c, charts, "upgrade") })
			}
		})
	}
	figure("enable --no-wait / helm install", enable.median()/install.median(), 1, "%.2f s / %.2f s", enable.median(), install.median())
	figure("idle reconcile --no-wait / helm upgrade", reconcile.median()/upgrade.median(), 0.33,
		"%.2f s / %.2f s", reconcile.median(), upgrade.median())
	figure("writes of an idle reconcile", float64(writes), 0, "in %d runs", len(reconcile))
}

// sameClock is a cluster that runs on this machine, so the API server's time is ours.
type sameClock struct{ kit.Cluster }

func (sameClock) Now() time.Time { return time.Now() }

func (c sameClock) Read(ctx context.Context, path string) ([]byte, error) {
	return c.Clientset.RESTClient().Get().RequestURI(path).DoRaw(ctx)
}

// works reports whether the proofs pass, or all but the status Lease's, which a user of Helm would not know of.
func works(c kit.Cluster, withLease bool) bool {
	for _, proof := range catalog.Default().Find("vpa").Proofs {
		if (withLease || proof.Name != "status-lease") && proof.Run(context.Background(), sameClock{c}, kit.System).Verdict != addon.Passed {
			return false
		}
	}
	return true
}

func BenchmarkToProven(b *testing.B) {
	charts := helmCharts(b)
	var enable, install, lag samples
	for range 3 {
		withCluster(b, sandbox.RealPrograms, func(c kit.Cluster) {
			awaitCalm(c)
			able := make(chan time.Time, 1)
			go func() {
				for !works(c, true) {
					time.Sleep(100 * time.Millisecond)
				}
				able <- time.Now()
			}()
			enable.time(func() { c.Addonctl(0, "enable", "vpa") })
			ended := time.Now()
			lag = append(lag, ended.Sub(<-able).Seconds())
		})
		withCluster(b, sandbox.RealPrograms, func(c kit.Cluster) {
			awaitCalm(c)
			install.time(func() {
				helmBoth(c, charts, "install", "--wait")
				c.Eventually("it works", func() bool { return works(c, false) })
			})
		})
	}
	figure("enable to proven / helm install --wait and polling", enable.median()/install.median(), 1,
		"%.1f s / %.1f s", enable.median(), install.median())
	figure("seconds from able to pass until enable ends", lag.median(), 1, "of %.2f", lag)
}
