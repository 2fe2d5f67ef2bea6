package api

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/node"
	"addonctl.dev/addonctl/test/internal/programs"
)

const vpaAddon = "{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, " +
	"spec: {enabled: true, values: {recommender: {replicas: 2}}}}"

// manage runs a manager in this process, with proofs that pass, until the test ends.
func manage(c kit.Cluster, o manager.Options) { manageThrough(c, c.Config, o) }

func manageThrough(c kit.Cluster, config *rest.Config, o manager.Options) {
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	o.Catalog, o.Logger = podless(), logr.Discard()
	running.Go(func() { assert.NoError(c.T, manager.Run(ctx, config, o)) })
	c.T.Cleanup(func() {
		stop()
		running.Wait()
	})
}

func startManaged(t *testing.T) kit.Cluster {
	c := start(t)
	manage(c, manager.Options{})
	c.Plant(vpaAddon)
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	c.AwaitPhase("metrics-server", v1alpha1.PhaseReady)
	return c
}

var damage = map[string]string{
	"MutatingWebhookConfiguration": `[{"op": "add", "path": "/webhooks/0/matchConditions",
		"value": [{"name": "never", "expression": "false"}]}]`,
	"APIService":               `{"spec": {"caBundle": null, "insecureSkipTLSVerify": true}}`,
	"Deployment":               `{"spec": {"template": {"spec": {"nodeName": "nowhere"}}}}`,
	"Service":                  `{"spec": {"selector": {"stale": "true"}}}`,
	"ServiceAccount":           `{"automountServiceAccountToken": false}`,
	"Secret":                   `{"data": {"tls.key": null}}`,
	"PodDisruptionBudget":      `{"spec": {"maxUnavailable": 0}}`,
	"Role":                     `[{"op": "remove", "path": "/rules/0"}]`,
	"ClusterRole":              `[{"op": "remove", "path": "/rules/0"}]`,
	"RoleBinding":              `{"subjects": null}`,
	"ClusterRoleBinding":       `{"subjects": [{"apiGroup": "rbac.authorization.k8s.io", "kind": "User", "name": "someone"}]}`,
	"CustomResourceDefinition": `[{"op": "remove", "path": "/spec/versions/0/schema/openAPIV3Schema/properties/status"}]`,
}

func TestEachObjectDeletedOrEditedIsRepairedWithoutARevision(t *testing.T) {
	c := startManaged(t)
	all := c.All(client.HasLabels{addon.AddonLabel}, "CustomResourceDefinition")
	for _, o := range slices.Concat(managed(c, "vpa"), managed(c, "metrics-server"), all) {
		ref, want := kit.Ref(o), fmt.Sprint(essence(o))
		c.Edit(ref, damage[o.GetKind()])
		c.Eventually(ref+" is as it was", func() bool { return fmt.Sprint(essence(c.Object(ref))) == want })
		c.Remove(ref)
		c.Eventually(ref+" is back", func() bool {
			now := c.Find(ref)
			return now != nil && now.GetUID() != o.GetUID() && fmt.Sprint(essence(now)) == want
		})
	}
	assert.Len(t, c.All(client.MatchingLabels{"owner": "helm"}, "Secret"), 2)
	assert.Contains(t, c.Kubectl("get", "events", "--field-selector=reason=Repaired"), kit.Webhook+": it was deleted")

	before := install(c)
	c.Helm(programs.Helm3, "uninstall", "addonctl-vpa", "-n", kit.System)
	c.Plant(file(t, "testdata/leftovers/webhook-that-blocks-pods.yaml"))
	c.Eventually("the release is back, and the stale webhook gone", func() bool {
		return assert.ObjectsAreEqual(before, install(c)) && c.Find("MutatingWebhookConfiguration vpa-webhook-config") == nil
	})
}

func TestTheManagerDoesNotFight(t *testing.T) {
	c := startManaged(t)
	c.Kubectl("rollout", "restart", "deployment/vpa-recommender", "-n", kit.System)
	c.Edit(recommender, `[{"op": "add", "path": "/spec/template/spec/containers/-", "value": {"name": "sidecar", "image": "mesh:1"}},
		{"op": "add", "path": "/metadata/labels/team", "value": "platform"}]`)
	c.Edit(kit.Webhook, `[{"op": "add", "path": "/webhooks/0/namespaceSelector",
		"value": {"matchExpressions": [{"key": "control-plane", "operator": "NotIn", "values": ["true"]}]}}]`,
		client.FieldOwner("admissionsenforcer"))
	// A repair of these very objects shows that a pass has seen them, and must keep what others set.
	c.Edit(recommender, `{"spec": {"replicas": 5}}`)
	c.Eventually("the replicas are back", func() bool { return strings.Contains(c.Text(recommender), `"replicas":2,"revision`) })
	for _, kept := range []string{"restartedAt", `"image":"mesh:1"`, `"team":"platform"`} {
		assert.Contains(t, c.Text(recommender), kept)
	}

	c.Eventually("the manager backs off, and names the other writer", func() bool {
		if strings.Contains(c.Text(kit.Webhook), `"timeoutSeconds":5`) {
			c.Edit(kit.Webhook, `[{"op": "replace", "path": "/webhooks/0/timeoutSeconds", "value": 9}]`, client.FieldOwner("rival"))
		}
		return slices.ContainsFunc(c.Addon("vpa").Status.Findings, func(f addon.Finding) bool {
			return f.Code == addon.FieldContested && strings.Contains(f.Message, "rival")
		})
	})
	assert.Contains(t, c.Text(kit.Webhook), `"key":"control-plane"`)
}

func TestAPauseBindsEveryPassUntilResume(t *testing.T) {
	c := startManaged(t)
	engine, o := connect(t, c.Config, podless()), lifecycle.RunOptions{}
	succeeds := func(result *report.Result, err error) {
		require.NoError(t, err)
		require.True(t, result.Succeeded, "%+v", result.Addons)
	}
	succeeds(engine.Pause(t.Context(), "vpa", true, o))
	c.Remove(kit.Webhook)
	c.Eventually("repair goes on", func() bool { return c.Find(kit.Webhook) != nil })
	reconcile(t, engine, true, o)
	assert.Nil(t, c.Find(kit.Evictions))

	succeeds(engine.Pause(t.Context(), "vpa", false, o))
	c.Remove(kit.Webhook)
	c.Edit("Addon vpa", `{"spec": {"enabled": false}}`)
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	reconcile(t, engine, true, o)
	kit.Finding(t, addon.Paused, c.Change(1, "update", "vpa", "--set", "updater.replicas=2").Addons...)
	assert.Subset(t, kit.Codes(c.State(1, "vpa")), []addon.Code{addon.Paused, addon.EvictionsPaused, addon.ChangePending, addon.Drifted})
	assert.Subset(t, kit.Codes(c.Change(0, "manager", "uninstall").Addons...), []addon.Code{addon.Paused, addon.EvictionsPaused})
	assert.Nil(t, c.Find(kit.Webhook))
	assert.NotNil(t, c.Find(recommender))

	c.Edit("Addon vpa", `{"spec": {"enabled": true}}`)
	succeeds(engine.Resume(t.Context(), "vpa", o))
	assert.NotNil(t, c.Find(kit.Webhook))
	assert.NotNil(t, c.Find(kit.Evictions))
}

func TestTheOtherReplicaFinishesWhenTheLeaderIsKilledInMidPass(t *testing.T) {
	c := start(t)
	leader := c.StartManager()
	c.Eventually("it leads", func() bool { return strings.Contains(leader.Tail(4000), `"leading"`) })
	c.StartManager()
	c.Plant(vpaAddon)
	c.Eventually("the pass has begun", func() bool { return c.Find("ConfigMap kube-system/addonctl-vpa") != nil })
	leader.Stop(0)
	c.Eventually("the install is whole", func() bool {
		return c.Find(kit.Webhook) != nil && c.Addon("vpa").Status.Version != "" &&
			len(c.All(client.MatchingLabels{"owner": "helm", "status": "deployed"}, "Secret")) == 2
	})
	assert.True(t, kit.JSON[report.Status](c, 1, "status").Manager.Watching)
}

func TestAChangeOfAnAddonIsSignalled(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	changes := connect(t, c.Config, podless()).Changes(t.Context())
	// A watch signals once for each of its few objects and once more at its start, so most of these come from the edits.
	for i := range 30 {
		c.Edit(recommender, fmt.Sprintf(`{"metadata": {"labels": {"edit": "n%d"}}}`, i))
		c.Eventually("a signal comes", func() bool { return len(changes) > 0 })
		<-changes
	}
}

func TestAMisspeltAddonIsNotIgnored(t *testing.T) {
	c := start(t)
	manage(c, manager.Options{})
	c.Plant(strings.Replace(vpaAddon, "name: vpa", "name: vap", 1))
	c.AwaitPhase("vap", v1alpha1.PhaseBlocked)
	for _, command := range []string{"status", "reconcile"} {
		assert.Contains(t, c.Addonctl(1, command).Stdout, `did you mean "vpa"`)
	}
}

func TestAManagerWithoutRightsSaysSoAndStillGuardsTheGate(t *testing.T) {
	c := start(t)
	c.Change(0, "manager", "install", "--image", "example.test/addonctl:1", "--no-wait")
	apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "vpa", Enabled: on, Namespace: "elsewhere"})
	account, err := c.KubeconfigOf("system:serviceaccount:kube-system:addonctl-manager")
	require.NoError(t, err)
	first := c.StartManager("--kubeconfig=" + account)
	c.AwaitPhase("vpa", v1alpha1.PhaseBlocked)
	c.Eventually("the webhook, which has no pod here, has closed the gate", func() bool { return c.Find(kit.Evictions) == nil })
	assert.Contains(t, kit.Finding(t, addon.ManagerLacksRights, c.State(1, "vpa")).Remedy, "addonctl manager install")
	first.Stop(time.Minute)
	c.Eventually("the finding ends with the manager", func() bool {
		return !slices.Contains(kit.Codes(c.State(1, "vpa")), addon.ManagerLacksRights)
	})

	c.StartManager("--kubeconfig=" + account)
	c.Eventually("it is back with the next", func() bool { return slices.Contains(kit.Codes(c.State(1, "vpa")), addon.ManagerLacksRights) })
	c.Change(0, "manager", "install", "--image", "example.test/addonctl:1", "--no-wait")
	c.Remove("Service elsewhere/vpa-webhook")
	c.Eventually("it repairs there", func() bool { return c.Find("Service elsewhere/vpa-webhook") != nil })
}

func TestTheManagerClearsOrdinaryLeftoversUnderItsOwnRights(t *testing.T) {
	c := start(t)
	c.Change(0, "manager", "install", "--image", "example.test/addonctl:1", "--no-wait")
	const binding = "system:vpa-evictioner-binding"
	c.Plant(strings.Replace(file(t, "testdata/leftovers/script-without-its-deployments.yaml"),
		"ClusterRoleBinding\nmetadata: {name: evictioner}", "ClusterRoleBinding\nmetadata: {name: '"+binding+"'}", 1))
	c.Plant(file(t, "testdata/leftovers/unannotated-webhook.yaml"))
	c.Edit(kit.Webhook, `{"metadata": {"annotations": {"meta.helm.sh/release-name": "vpa", "meta.helm.sh/release-namespace": "gone"}}}`)
	require.NotNil(t, c.Find("ClusterRoleBinding "+binding))
	account, err := c.KubeconfigOf("system:serviceaccount:kube-system:addonctl-manager")
	require.NoError(t, err)
	c.StartManager("--kubeconfig=" + account)
	c.Plant(vpaAddon)
	c.Eventually("VPA is installed", func() bool { return c.Find(recommender) != nil })
	assert.NotContains(t, c.Text(kit.Webhook), "legacy")
	assert.Nil(t, c.Find("ClusterRoleBinding "+binding))
}

func TestARestingManagerListsNoDeploymentsAndStillSeesAnotherInstall(t *testing.T) {
	c := start(t)
	var mutex sync.Mutex
	var lists []string
	counted := rest.CopyConfig(c.Config)
	counted.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			mutex.Lock()
			if r.Method == http.MethodGet && !r.URL.Query().Has("watch") && !r.URL.Query().Has("labelSelector") {
				lists = append(lists, path.Base(r.URL.Path))
			}
			mutex.Unlock()
			return next.RoundTrip(r)
		})
	})
	// listedAfterAForeignWebhook returns what the manager lists until it has looked at the webhooks for both add-ons.
	serial := 0
	listedAfterAForeignWebhook := func() (seen []string) {
		mutex.Lock()
		lists = nil
		mutex.Unlock()
		serial++
		c.Plant(fmt.Sprintf("{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: w%d}}", serial))
		c.Eventually("the manager has looked", func() bool {
			mutex.Lock()
			defer mutex.Unlock()
			seen = slices.Clone(lists)
			return len(slices.DeleteFunc(slices.Clone(lists), func(l string) bool { return l != "mutatingwebhookconfigurations" })) >= 2
		})
		return seen
	}
	manageThrough(c, counted, manager.Options{})
	c.Plant(vpaAddon)
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	c.AwaitPhase("metrics-server", v1alpha1.PhaseReady)
	calm := 0
	c.Eventually("three foreign webhooks in a row cost no list of Deployments or bindings", func() bool {
		calm++
		if seen := listedAfterAForeignWebhook(); slices.Contains(seen, "deployments") || slices.Contains(seen, "rolebindings") {
			calm = 0
		}
		require.Less(t, serial, 30)
		return calm == 3
	})

	c.Plant(strings.Replace(kit.Deployment("other-updater", ""), node.IdleImage, "registry.k8s.io/autoscaling/vpa-updater:1.3.0", 1))
	c.AwaitPhase("vpa", v1alpha1.PhaseBlocked)
	c.Eventually("evictions are held", func() bool { return c.Find(kit.Evictions) == nil })
}
