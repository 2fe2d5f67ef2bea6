package api

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/test/internal/fault"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const (
	externalAPI     = "APIService v1beta1.external.metrics.k8s.io"
	scaledObjectCRD = "CustomResourceDefinition scaledobjects.keda.sh"
	idleScaler      = "ScaledObject default/idle"
)

var (
	enableKEDA  = lifecycle.Change{Name: "keda", Enabled: on}
	disableKEDA = lifecycle.Change{Name: "keda", Enabled: off, Force: true}
)

// plantAsleep makes a workload and its ScaledObject as a running KEDA leaves them once it has scaled three pods to zero.
func plantAsleep(c kit.Cluster, name, annotations string) {
	c.Plant(strings.Replace(kit.Deployment(name, ""), "replicas: 2", "replicas: 0", 1) + fmt.Sprintf(`
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: %[1]s, namespace: default, finalizers: [finalizer.keda.sh], annotations: {%[2]s}}
spec: {scaleTargetRef: {name: %[1]s}, triggers: [{type: cron, metadata: {}}]}`, name, annotations))
	c.Kubectl("patch", "scaledobject", name, "-n", "default", "--subresource=status", "--type=merge", "-p",
		`{"status": {"originalReplicaCount": 3}}`)
}

func replicasOf(c kit.Cluster, name string) int64 {
	count, _, _ := unstructured.NestedInt64(c.Object("Deployment default/"+name).Object, "spec", "replicas")
	return count
}

func TestDisablingKEDAStrandsNothingWhereverItIsKilled(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	apply(t, engine, true, enableKEDA)
	plantAsleep(c, "idle", "")
	plantAsleep(c, "paused", `autoscaling.keda.sh/paused-replicas: "0"`)
	c.Edit(idleScaler, `{"metadata": {"finalizers": ["finalizer.keda.sh", "example.com/other"]},
		"spec": {"scaleTargetRef": {"apiVersion": "apps/v1beta2", "kind": "Deployment"}}}`)
	plantAsleep(c, "mistyped", "")
	c.Edit("ScaledObject default/mistyped", `{"spec": {"scaleTargetRef": {"name": "deployment/mistyped"}}}`)

	c.Quiet(func() {
		refusal := kit.Finding(t, addon.StillNeeded, c.Change(1, "disable", "keda").Addons...)
		assert.True(t, strings.HasSuffix(refusal.Message, "woken by --force: Deployment default/idle"), refusal.Message)
		assert.Contains(t, kit.Steps(c.Change(0, "disable", "keda", "--force", "--dry-run")), "update Deployment default/idle")
	})
	disable := func(f fault.Fault) []fault.Write {
		_, writes, _ := withFault(c, f, podless(), change(disableKEDA)) // What it leaves behind counts.
		c.Remove("Lease kube-system/addonctl-keda")
		apply(t, engine, true, disableKEDA)
		assert.EqualValues(t, []int64{3, 0}, []int64{replicasOf(c, "idle"), replicasOf(c, "paused")}, f)
		assert.Equal(t, []string{"example.com/other"}, c.Object(idleScaler).GetFinalizers(), f)
		assert.Nil(t, c.Find(externalAPI), f)
		return writes
	}
	writes := disable(fault.Fault{})
	first := writes[slices.IndexFunc(writes, func(w fault.Write) bool { return w.Method == http.MethodDelete })]
	assert.Contains(t, first.Path, "apiservices", "the APIService goes first")

	wakes := slices.IndexFunc(writes, func(w fault.Write) bool { return strings.HasSuffix(w.Path, "/scale") })
	kills := []fault.Fault{{Write: wakes + 1, Kind: fault.Killed}, {Write: wakes + 1, Kind: fault.Killed, After: true}}
	for _, kill := range append(kills, sample(sampler(t), 2, fault.Each(len(writes), fault.Killed))...) {
		apply(t, engine, true, enableKEDA)
		c.Edit("Deployment default/idle", `{"spec": {"replicas": 0}}`)
		c.Edit(idleScaler, `{"metadata": {"finalizers": ["finalizer.keda.sh", "example.com/other"]}}`)
		disable(kill)
	}

	c.Edit("Deployment default/idle", `{"spec": {"replicas": 0}}`)
	c.Quiet(func() { apply(t, engine, true, disableKEDA) }) // Once KEDA is gone, a zero is its owner's choice.

	purge := []string{"disable", "keda", "--purge", "--yes"}
	assert.Contains(t, kit.Finding(t, addon.StillNeeded, c.Change(1, purge...).Addons...).Message, "Deployment default/idle")
	c.Edit(idleScaler, `{"metadata": {"finalizers": ["finalizer.keda.sh"]}}`)
	c.Change(0, append(purge, "--force")...)
	assert.EqualValues(t, 3, replicasOf(c, "idle"), "nothing else would know that KEDA scaled it down")
	assert.Nil(t, c.Find(scaledObjectCRD))
}

func TestKEDAStaysRightWhileOthersChangeTheCluster(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, podless())
	served := enableKEDA
	served.Values = map[string]any{"watchNamespaces": []any{"default", "tenant"}}
	watched := func() string {
		return c.Kubectl("get", "deployment", "-n", "keda", "keda-operator", "-o", `jsonpath={..env[?(@.name=="WATCH_NAMESPACE")].value}`)
	}
	assert.Contains(t, kit.Finding(t, addon.NeedUnmet, apply(t, engine, true, served).Addons...).Message, "tenant")
	assert.Equal(t, "default", watched())
	c.Kubectl("create", "namespace", "tenant")
	apply(t, engine, true, enableKEDA)
	assert.Equal(t, "default,tenant", watched())
	c.Kubectl("delete", "namespace", "tenant", "--wait=false")
	c.Remove("RoleBinding tenant/addonctl-keda-operator", externalAPI)
	apply(t, engine, true, enableKEDA)
	assert.Equal(t, "default,tenant", watched(), "its finalizers still need the operator")
	c.Object(externalAPI)

	plantAsleep(c, "idle", "")
	c.Plant(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: frozen}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments/scale]}]}
  validations: [{expression: "false", message: scaling is frozen}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: frozen}
spec: {policyName: frozen, validationActions: [Deny]}`)
	c.Eventually("the policy is in force", func() bool {
		return c.TryKubectl("", "scale", "-n", "default", "deployment/idle", "--replicas=0").Code != 0
	})
	c.Quiet(func() {
		assert.Contains(t, kit.Finding(t, addon.StillNeeded, apply(t, engine, false, disableKEDA).Addons...).Message, "scaling is frozen")
	})
	c.Edit(idleScaler, `{"metadata": {"annotations": {"autoscaling.keda.sh/paused": "true"}}}`)

	c.Plant(otherAdapter)
	c.Edit(externalAPI, `{"spec": {"service": {"namespace": "default", "name": "datadog-cluster-agent"}}}`)
	kit.Finding(t, addon.NameTaken, apply(t, engine, false, enableKEDA).Addons...)
	apply(t, engine, true, disableKEDA)
	assert.Contains(t, c.Text(externalAPI), "datadog-cluster-agent")
}

// otherAdapter is another product for external metrics, which is scaled down for now.
var otherAdapter = strings.Replace(kit.Deployment("datadog", ""), "replicas: 2", "replicas: 0", 1) + `
apiVersion: v1
kind: Service
metadata: {name: datadog-cluster-agent, namespace: default}
spec: {selector: {app: datadog}, ports: [{port: 443}]}
---`

func TestObjectsInKEDAsStuckCRDsAreSavedAndTheirWorkloadsWoken(t *testing.T) {
	c := start(t)
	version, _ := podless().Find("keda").Version("2.20.2")
	c.Plant(strings.Join(version.CRDs, "\n---\n"))
	plantAsleep(c, "idle", "")
	c.Kubectl("delete", "crd", "scaledobjects.keda.sh", "--wait=false")
	c.Eventually("the finalizer holds the ScaledObject", func() bool { return c.Object(idleScaler).GetDeletionTimestamp() != nil })

	enabled := apply(t, connect(t, c.Config, podless()), true, enableKEDA)
	assert.EqualValues(t, 3, replicasOf(c, "idle"))
	assert.Nil(t, c.Object(scaledObjectCRD).GetDeletionTimestamp())
	c.Shell(kit.Finding(t, addon.CRDRecreated, enabled.Addons...).Remedy)
	assert.Contains(t, c.Text(idleScaler), `"originalReplicaCount":3`)
}

func TestKEDANeverReplacesWhatAnotherProductOrAProviderRuns(t *testing.T) {
	c := start(t)
	wipe := reset(c)
	deployment := func(name, metadata, image string) string {
		return strings.Replace(kit.Deployment(name, metadata), node.IdleImage, image, 1)
	}
	for cause, test := range map[string]struct {
		manifest string
		code     addon.Code
	}{
		"Service default/datadog-cluster-agent": {code: addon.NameTaken, manifest: otherAdapter +
			strings.Replace(kit.KEDALeftovers, "old-keda, name: keda-metrics-apiserver", "default, name: datadog-cluster-agent", 1)},
		"AKS runs its own KEDA": {code: addon.ProviderManaged, manifest: deployment("keda-operator",
			"annotations: {meta.helm.sh/release-name: aks-managed-keda}", "mcr.example.com/oss/kedacore/keda:2.14.1")},
	} {
		wipe(c)
		c.Plant(test.manifest)
		c.Quiet(func() {
			assert.Contains(t, kit.Finding(t, test.code, c.Change(1, "enable", "keda", "--take-over").Addons...).Message, cause)
		})
	}

	wipe(c)
	chart := t.TempDir()
	require.NoError(t, os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml":              {Data: []byte("{apiVersion: v2, name: scaler, version: 1.0.0}")},
		"templates/operator.yaml": {Data: []byte(deployment("operator", "", "ghcr.io/kedacore/keda:2.20.2"))},
	}))
	c.Change(0, "enable", "scaler", "--chart", chart, "-n", "default", "--no-wait")
	c.Shell(strings.SplitN(kit.Finding(t, addon.NameTaken, c.Change(1, "enable", "keda", "--take-over").Addons...).Remedy, ": ", 2)[1])

	c.Plant(strings.Replace(kit.KEDALeftovers, "name: keda-admission}", "name: old-keda-admission}", 1))
	steps := kit.Steps(c.Change(0, "enable", "keda", "--no-wait"))
	assert.Subset(t, steps, []string{"delete ValidatingWebhookConfiguration old-keda-admission", "adopt " + externalAPI})
	assert.NotContains(t, c.Text(externalAPI), `"insecureSkipTLSVerify":true`)
}

func TestEachVersionOfKEDAInstallsOnItsKubernetes(t *testing.T) {
	t.Parallel()
	c := kit.Start(t, sandbox.Options{Kubernetes: "1.31", Workloads: sandbox.InstantRollouts})
	assert.Equal(t, "2.16.1", c.Change(0, "enable", "keda", "--no-wait").Addons[0].Version)
	plantAsleep(c, "idle", "")
	uid := c.Object(idleScaler).GetUID()
	for _, step := range [][]string{{"1.32", "auto", "2.18.3"}, {"1.34", "2.21", "2.21.0"}} {
		c.StopPlane()
		require.NoError(t, c.StartPlane(t.Context(), step[0]))
		c.Change(0, "reconcile", "--no-wait")
		c.Change(0, "update", "keda", "--version", step[1], "--no-wait")
		assert.Contains(t, c.Text("Deployment keda/keda-operator"), "kedacore/keda:"+step[2])
		assert.Equal(t, step[2], c.Object(scaledObjectCRD).GetAnnotations()[addon.VersionAnnotation])
	}
	assert.Equal(t, uid, c.Object(idleScaler).GetUID())
}
