package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
	"addonctl.dev/addonctl/upgrade"
)

const oldFlowSchema = `
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: FlowSchema
metadata: {name: NAME}
spec: {priorityLevelConfiguration: {name: workload-low}}
`

// storeInRelease adds an object to the deployed manifest of one of our releases, as an older chart might have.
func storeInRelease(c kit.Cluster, name string) {
	object := strings.Replace(oldFlowSchema, "NAME", name, 1)
	addToManifest(c, name, object)
	c.Plant(object)
}

func addToManifest(c kit.Cluster, name, object string) {
	var deployed corev1.SecretList
	require.NoError(c.T, c.List(c.T.Context(), &deployed, client.MatchingLabels{"name": name, "status": "deployed"}))
	secret := &deployed.Items[0]
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data["release"])))
	require.NoError(c.T, err)
	var release map[string]any
	require.NoError(c.T, json.NewDecoder(unzipped).Decode(&release))
	release["manifest"] = release["manifest"].(string) + "\n---" + object
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	require.NoError(c.T, json.NewEncoder(zipper).Encode(release))
	require.NoError(c.T, zipper.Close())
	secret.Data["release"] = base64.StdEncoding.AppendEncode(nil, zipped.Bytes())
	require.NoError(c.T, c.Update(c.T.Context(), secret))
}

func following(t *testing.T, config *rest.Config) *lifecycle.Client {
	engine, err := lifecycle.New(config, lifecycle.Options{Catalog: podless(), SettleTime: 500 * time.Millisecond})
	require.NoError(t, err)
	return engine
}

func upgradeTo(c kit.Cluster, version string) {
	c.StopPlane()
	require.NoError(c.T, c.StartPlane(c.T.Context(), version))
}

func TestOneEtcdWalksThroughEveryMinor(t *testing.T) {
	t.Parallel()
	c := kit.Start(t, sandbox.Options{Kubernetes: "1.29", Workloads: sandbox.InstantRollouts})
	engine, values := following(t, c.Config), map[string]any{"recommender": map[string]any{"replicas": 2.0}}
	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: on, Values: values})
	c.Plant(userVPA)
	uid := c.Object(userVPARef).GetUID()
	want := [][]string{{"0.7.2", "1.5.1"}, {"0.7.2", "1.5.1"}, {"0.8.1", "1.5.1"}, {"0.8.1", "1.5.1"}, {"0.8.1", "1.5.1"}, {"0.8.1", "1.6.0"}}
	for i, version := range programs.KubernetesVersions {
		if version == "1.32.3" {
			storeInRelease(c, "addonctl-vpa")
			storeInRelease(c, "addonctl-metrics-server")
			var check upgrade.Result
			c.Quiet(func() { check = kit.JSON[upgrade.Result](c, 1, "upgrade", "check", "--to", "1.32") })
			assert.True(t, slices.ContainsFunc(check.Findings, func(f addon.Finding) bool {
				return f.Object.Name == "addonctl-vpa" && strings.Contains(f.Message, "flowcontrol.apiserver.k8s.io/v1beta3")
			}), "%+v", check.Findings)
		}
		if i > 0 {
			upgradeTo(c, version)
		}
		result := reconcile(t, engine, true, lifecycle.RunOptions{})
		assert.Equal(t, want[i], []string{result.Addons[0].Version, result.Addons[1].Version}, version)
		assert.Contains(t, c.Text(recommender), "vpa-recommender:"+want[i][1])
		assert.Equal(t, values, result.Addons[1].Values)
		assert.Equal(t, version, c.Addon("vpa").Status.KubernetesVersion)
		assert.Equal(t, uid, c.Object(userVPARef).GetUID())
	}
	const story = "Kubernetes 1.33.4 to 1.34.3, VPA 1.5.1 to 1.6.0"
	assert.Contains(t, c.Addonctl(0, "history", "vpa").Stdout, story)
	assert.Contains(t, c.Kubectl("get", "events"), story)
	assert.NotEmpty(t, c.Change(0, "disable", "metrics-server", "--force").Backups)
	assert.Empty(t, c.All(client.MatchingLabels{addon.AddonLabel: "metrics-server"}, kit.ChartKinds...))
	assert.NotContains(t, c.Kubectl("get", "flowschemas"), "addonctl")
}

// reporting makes the API server seem to answer with those versions in turn.
func reporting(c kit.Cluster, versions ...string) *rest.Config {
	var turn atomic.Int32
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if r.URL.Path != "/version" {
				return next.RoundTrip(r)
			}
			body := `{"gitVersion": "` + versions[int(turn.Add(1))%len(versions)] + `"}`
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
		})
	})
	return config
}

func TestVersionsFollowOnlyASettledControlPlaneAndNeverGoBack(t *testing.T) {
	c := start(t)
	pass := func(versions ...string) (string, []addon.Code) {
		vpa := reconcile(t, following(t, reporting(c, versions...)), true, lifecycle.RunOptions{}).Addons[1]
		return vpa.Version, kit.Codes(vpa)
	}
	revisions := func() int { return len(c.All(client.MatchingLabels{"name": "addonctl-vpa"}, "Secret")) }
	apply(t, following(t, reporting(c, "v1.33.1-eks-0a21954")), true, lifecycle.Change{Name: "vpa", Enabled: on})

	pass("v1.33.4-eks-0a21954")
	assert.Equal(t, "1.33.4", c.Addon("vpa").Status.KubernetesVersion)
	for range 3 {
		version, _ := pass("v1.34.0-gke.1200", "v1.34.0-gke.1200", "v1.33.4-gke.1200")
		assert.Equal(t, "1.5.1", version)
	}
	assert.Equal(t, 1, revisions())

	apply(t, following(t, reporting(c, "v1.33.4")), true, lifecycle.Change{Name: "vpa", Version: "1.5.1"})
	version, codes := pass("v1.36.0+k3s1")
	assert.Equal(t, "1.5.1", version)
	assert.Contains(t, codes, addon.PinUnsupported)

	apply(t, following(t, reporting(c, "v1.36.0+k3s1")), true, lifecycle.Change{Name: "vpa", Version: "auto"})
	for _, kubernetes := range []string{"v1.40.0", "v1.34.3"} {
		version, codes = pass(kubernetes)
		assert.Equal(t, "1.8.1", version)
		assert.Contains(t, codes, addon.VersionUntested)
	}
}

func TestKubernetesTooOldIsRefused(t *testing.T) {
	c := start(t)
	c.Quiet(func() {
		kit.Finding(t, addon.KubernetesTooOld,
			apply(t, following(t, reporting(c, "v1.28.9")), false, lifecycle.Change{Name: "vpa", Enabled: on}).Addons...)
	})
}
