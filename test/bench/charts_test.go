package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

var percent = flag.Int("percent", 100, "the size of the benchmarks of charts; less than 100 only tries them out")

func scaled(n int) int { return max(1, n**percent/100) }

// service is five objects, named by $name.
const service = `
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $name }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}}
data: {settings: {{ toYaml $.Values.settings | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: {{ $name }}}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}]
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}}
spec: {clusterIP: None, selector: {app: {{ $name }}}, ports: [{name: http, port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  replicas: 1
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      serviceAccountName: {{ $name }}
      containers: [{name: main, image: {{ $.Values.image }}, resources: {requests: {cpu: 10m, memory: 16Mi}}}]
`

// writeChart makes a chart in a folder of its name. Its content is its own, so that no two add-ons share a stored chart.
func writeChart(b *testing.B, parent, name string, files map[string]string) string {
	chart := fstest.MapFS{
		"Chart.yaml":  {Data: fmt.Appendf(nil, "{apiVersion: v2, name: %s, version: 1.0.0}", name)},
		"values.yaml": {Data: fmt.Appendf(nil, "{image: example.com/%s:1, settings: {level: info}}", name)},
	}
	for path, text := range files {
		chart[path] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := filepath.Join(parent, name)
	require.NoError(b, os.CopyFS(dir, chart))
	return dir
}

// smallCharts writes charts of five objects, and beside them the one file that declares and enables them all.
func smallCharts(b *testing.B, count int) (dirs []string, manifest string) {
	parent := b.TempDir()
	var documents strings.Builder
	for i := range count {
		name := fmt.Sprint("small-", i)
		dirs = append(dirs, writeChart(b, parent, name, map[string]string{"templates/all.yaml": "{{ $name := .Release.Name }}" + service}))
		fmt.Fprintf(&documents, `---
apiVersion: addonctl.dev/v1alpha1
kind: AddonDefinition
metadata: {name: %[1]s}
spec: {namespace: default, versions: [{version: 1.0.0, chart: ./%[1]s}]}
---
apiVersion: addonctl.dev/v1alpha1
kind: Addon
metadata: {name: %[1]s}
spec: {enabled: true}
`, name)
	}
	manifest = filepath.Join(parent, "platform.yaml")
	require.NoError(b, os.WriteFile(manifest, []byte(documents.String()), 0o600))
	return dirs, manifest
}

// largeCRD has about 450 kB, most of it descriptions.
func largeCRD(n int) string {
	var crd strings.Builder
	fmt.Fprintf(&crd, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rule%[1]ds.large.example.com}
spec:
  group: large.example.com
  scope: Namespaced
  names: {kind: Rule%[1]d, plural: rule%[1]ds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
`, n)
	for field := range scaled(1250) {
		fmt.Fprintf(&crd, "                field%d:\n                  type: string\n                  description: %s\n",
			field, strings.Repeat(fmt.Sprintf("Field %04d tunes one more thing. ", field), 8))
	}
	return crd.String()
}

// largeChart is the size of kube-prometheus-stack: 130 objects, of which 50 are of its 10 CRDs, which have 4.5 MB.
func largeChart(b *testing.B) string {
	files := map[string]string{}
	for i := range 10 {
		files[fmt.Sprintf("crds/%d.yaml", i)] = largeCRD(i)
	}
	for i := range scaled(16) {
		files[fmt.Sprintf("templates/service-%d.yaml", i)] = fmt.Sprintf(`{{ $name := "large-%d" }}`, i) + service
	}
	for i := range scaled(50) {
		rule := fmt.Sprintf("apiVersion: large.example.com/v1\nkind: Rule%d\nmetadata: {name: rule-%d}\nspec:\n", i%10, i)
		for field := range scaled(100) {
			rule += fmt.Sprintf("  field%d: sum(rate(requests_total{job=\"{{ .Release.Name }}\"}[5m])) > %d\n", field, field)
		}
		files[fmt.Sprintf("templates/rule-%d.yaml", i)] = rule
	}
	return writeChart(b, b.TempDir(), "large", files)
}

func helmEach(c kit.Cluster, verb string, dirs ...string) {
	for _, dir := range dirs {
		c.Helm(programs.Helm3, verb, filepath.Base(dir), dir, "-n", "default")
	}
}

func ratio(what string, ours, helms samples) {
	figure(what, ours.median()/helms.median(), 0.25, "%.2f s / %.2f s", ours.median(), helms.median())
}

// idlePasses times a command that has nothing to do, and counts its writes.
func idlePasses(c kit.Cluster, times *samples, args ...string) (writes int) {
	awaitCalm(c)
	since := time.Now()
	for range 3 {
		times.time(func() { c.Addonctl(0, args...) })
	}
	return len(c.Changes(since))
}

func BenchmarkSmallCharts(b *testing.B) {
	dirs, manifest := smallCharts(b, scaled(100))
	var apply, install, reconcile, upgrade, reconcileOne, upgradeOne samples
	writes := 0
	for range scaled(3) {
		withCluster(b, sandbox.NoWorkloads, func(c kit.Cluster) {
			c.Addonctl(0, "version") // The first run builds the binary.
			awaitCalm(c)
			apply.time(func() { c.Addonctl(0, "apply", "-f", manifest, "--no-wait") })
			writes += idlePasses(c, &reconcile, "reconcile", "--no-wait")
			writes += idlePasses(c, &reconcileOne, "reconcile", "small-0", "--no-wait")
		})
		withCluster(b, sandbox.NoWorkloads, func(c kit.Cluster) {
			awaitCalm(c)
			install.time(func() { helmEach(c, "install", dirs...) })
			awaitCalm(c)
			upgrade.time(func() { helmEach(c, "upgrade", dirs...) })
			for range 3 {
				upgradeOne.time(func() { helmEach(c, "upgrade", dirs[0]) })
			}
		})
	}
	ratio(fmt.Sprintf("apply --no-wait / helm install, %d charts", len(dirs)), apply, install)
	ratio("idle reconcile / helm upgrade, the same", reconcile, upgrade)
	ratio("idle reconcile / helm upgrade, one of them", reconcileOne, upgradeOne)
	figure("writes of those passes", float64(writes), 0, "in %d runs", len(reconcile)+len(reconcileOne))
}

func BenchmarkLargeChart(b *testing.B) {
	dir := largeChart(b)
	var reconcile, upgrade samples
	withCluster(b, sandbox.InstantRollouts, func(c kit.Cluster) {
		c.Addonctl(0, "enable", "large", "--chart", dir, "-n", "default")
		writes := idlePasses(c, &reconcile, "reconcile", "large", "--no-wait")
		figure("writes of an idle pass over a large chart", float64(writes), 0, "in %d runs", len(reconcile))
		awaitRest(c, c.StartManager(), "large")
		figure("milliseconds to repair an object of a large chart", configMapRepairMillis(c, "large-0"), 100, "median of %d", scaled(15))
	})
	withCluster(b, sandbox.InstantRollouts, func(c kit.Cluster) {
		helmEach(c, "install", dir)
		awaitCalm(c)
		for range 3 {
			upgrade.time(func() { helmEach(c, "upgrade", dir) })
		}
	})
	ratio("idle reconcile / helm upgrade, a large chart", reconcile, upgrade)
}

// awaitRest waits until the manager has passed over the add-ons, and has nothing more to ask.
func awaitRest(c kit.Cluster, m kit.Manager, names ...string) {
	for _, name := range names {
		c.Eventually("the manager has seen "+name, func() bool { return m.Passes(name) > 0 })
		c.AwaitPhase(name, v1alpha1.PhaseReady)
	}
	awaitCalm(c)
}

// configMapRepairMillis deletes a ConfigMap again and again, and gives the median time until it is back.
func configMapRepairMillis(c kit.Cluster, name string) float64 {
	configMaps := c.Clientset.CoreV1().ConfigMaps("default")
	events, err := configMaps.Watch(c.T.Context(), metav1.ListOptions{FieldSelector: "metadata.name=" + name})
	require.NoError(c.T, err)
	defer events.Stop()
	awaitAdded := func() {
		for event := range events.ResultChan() {
			if event.Type == watch.Added {
				return
			}
		}
	}
	awaitAdded()
	var repairs samples
	for range scaled(15) {
		time.Sleep(1500 * time.Millisecond) // Each repair starts from rest.
		repairs.time(func() {
			require.NoError(c.T, configMaps.Delete(c.T.Context(), name, metav1.DeleteOptions{}))
			awaitAdded()
		})
	}
	return repairs.median() * 1000
}

func BenchmarkManagerOfCharts(b *testing.B) {
	dirs, manifest := smallCharts(b, scaled(100))
	c := kit.Start(b, sandbox.Options{Workloads: sandbox.InstantRollouts})
	c.Addonctl(0, "apply", "-f", manifest, "--no-wait")
	var names []string
	for _, dir := range dirs {
		names = append(names, filepath.Base(dir))
	}
	manager := c.StartManager()
	awaitRest(c, manager, names...)

	// Nothing but a pass reads these kinds, one at a time.
	reads := func() float64 {
		return c.Served(`verb="GET"`, `resource="deployments"`) + c.Served(`verb="GET"`, `resource="roles"`)
	}
	passes := func() float64 { return kit.Sum(manager.Metrics(), "addonctl_pass_duration_seconds_count") }
	since, readsBefore, passesBefore := time.Now(), reads(), passes()
	figure(fmt.Sprintf("MiB at rest, with %d add-ons", len(names)), restingMiB(manager), 120, "resident")
	time.Sleep(time.Duration(scaled(310)) * time.Second) // Every add-on has had a pass by then.
	writes := slices.DeleteFunc(c.Changes(since), func(w sandbox.Write) bool { return w.Object.Name == "addonctl-manager" })
	figure("its writes, beside its leader's Lease", float64(len(writes)), 0, "in %.0f s", time.Since(since).Seconds())
	figure("its reads of their Deployments and Roles", reads()-readsBefore, 0, "in %.0f passes", passes()-passesBefore)
	figure("milliseconds until a deleted object is back", configMapRepairMillis(c, names[0]), 100, "median of %d", scaled(15))
}
