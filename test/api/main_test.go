// Package api tests addonctl against real API servers that run no pods.
package api

import (
	"context"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/catalog"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestMain(m *testing.M) { kit.Main(m, sandbox.NoWorkloads, programs.KubernetesVersions...) }

var on, off = ptr.To(true), ptr.To(false)

const (
	recommender = "Deployment kube-system/vpa-recommender"
	userVPA     = `
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: shop, namespace: default}
spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
`
	userVPARef = "VerticalPodAutoscaler default/shop"
)

// start gives the test a cluster whose Deployments roll out at once, without pods.
func start(t *testing.T) kit.Cluster {
	t.Helper()
	t.Parallel()
	return kit.Start(t, sandbox.Options{Workloads: sandbox.InstantRollouts})
}

// podless is the catalogue with proofs that pass, since no pod runs here. The end-to-end tests run the real ones.
func podless() addon.Catalog {
	defs := catalog.Default()
	for _, def := range defs {
		def.Check = nil
		for i := range def.Proofs {
			def.Proofs[i].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
				return addon.ProofResult{Verdict: addon.Passed}
			}
		}
	}
	return defs
}

func connect(t testing.TB, config *rest.Config, defs addon.Catalog) *lifecycle.Client {
	t.Helper()
	engine, err := lifecycle.New(config, lifecycle.Options{Catalog: defs})
	require.NoError(t, err)
	return engine
}

// apply makes one change, and requires that outcome.
func apply(t testing.TB, engine *lifecycle.Client, succeeds bool, change lifecycle.Change) report.Result {
	t.Helper()
	result, err := engine.Apply(t.Context(), []lifecycle.Change{change}, lifecycle.RunOptions{})
	require.NoError(t, err)
	require.Equal(t, succeeds, result.Succeeded, "%+v", result.Addons)
	return *result
}

func file(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// managed lists an add-on's objects, without its CRDs and Helm's records.
func managed(c kit.Cluster, name string) []*unstructured.Unstructured {
	return slices.DeleteFunc(c.All(client.MatchingLabels{addon.AddonLabel: name}, kit.ChartKinds...), func(o *unstructured.Unstructured) bool {
		return o.GetLabels()["owner"] == "helm"
	})
}

// essence is an object without what differs between any two installs.
func essence(o *unstructured.Unstructured) map[string]any {
	out := o.DeepCopy().Object
	for _, path := range [][]string{
		{"status"}, {"metadata", "uid"}, {"metadata", "resourceVersion"}, {"metadata", "generation"}, {"metadata", "creationTimestamp"},
		{"metadata", "managedFields"}, {"spec", "clusterIP"}, {"spec", "clusterIPs"}, {"spec", "caBundle"},
		{"spec", "template", "metadata", "annotations", "addonctl.dev/certificate"},
		{"spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"},
		{"data", "tls.crt"}, {"data", "tls.key"}, {"data", "ca.crt"},
	} {
		unstructured.RemoveNestedField(out, path...)
	}
	if left, found, _ := unstructured.NestedMap(out, "spec", "template", "metadata", "annotations"); found && len(left) == 0 {
		unstructured.RemoveNestedField(out, "spec", "template", "metadata", "annotations")
	}
	webhooks, _ := out["webhooks"].([]any)
	for _, webhook := range webhooks {
		unstructured.RemoveNestedField(webhook.(map[string]any), "clientConfig", "caBundle")
	}
	return out
}

// install is the essence of every object of both add-ons, by name.
func install(c kit.Cluster) map[string]map[string]any {
	objects := map[string]map[string]any{}
	for _, o := range slices.Concat(managed(c, "vpa"), managed(c, "metrics-server")) {
		objects[kit.Ref(o)] = essence(o)
	}
	return objects
}

// reset returns a function that deletes all that was made after now. The kept CRDs stay, without their objects.
func reset(c kit.Cluster) func(c kit.Cluster, keptCRDs ...string) {
	kinds := slices.Concat(kit.ChartKinds, []string{"Addon", "ConfigMap", "Lease", "VerticalPodAutoscaler", "CustomResourceDefinition"})
	everything := client.MatchingLabels{}
	before := map[string]bool{}
	for _, o := range c.All(everything, kinds...) {
		before[kit.Ref(o)] = true
	}
	return func(c kit.Cluster, keptCRDs ...string) {
		var made []string
		for _, o := range c.All(everything, kinds...) {
			automatic := o.GetLabels()["kube-aggregator.kubernetes.io/automanaged"] != ""
			if ref := kit.Ref(o); !before[ref] && !automatic && !slices.Contains(keptCRDs, o.GetName()) {
				made = append(made, ref)
			}
		}
		c.Remove(made...)
	}
}

var allCRDs = []string{
	"addons.addonctl.dev", "verticalpodautoscalers.autoscaling.k8s.io", "verticalpodautoscalercheckpoints.autoscaling.k8s.io",
}
