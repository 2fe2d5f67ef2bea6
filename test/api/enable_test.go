package api

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestEnableInstallsWhatItsDryRunSaysAndThenRests(t *testing.T) {
	c := start(t)
	enable := []string{"enable", "vpa", "--no-wait", "--set", "recommender.replicas=2"}
	var planned report.Result
	c.Quiet(func() { planned = c.Change(0, append(enable, "--dry-run")...) })
	done := c.Change(0, enable...)
	assert.Equal(t, planned.Steps, done.Steps)
	require.Len(t, done.Addons, 2)
	assert.Equal(t, v1alpha1.PhaseProgressing, done.Addons[1].Phase)
	assert.Equal(t, "1.6.0", c.Addon("vpa").Status.Version)
	assert.Nil(t, c.Find(kit.Evictions), "no proof has passed")
	assert.Equal(t, "addonctl reconcile vpa", kit.Finding(t, addon.ChangePending, done.Addons...).Remedy)
	assert.Contains(t, c.Addonctl(0, enable...).Stdout, "addonctl manager install")

	c.Quiet(func() {
		assert.Empty(t, c.Change(0, enable...).Steps)
		assert.Empty(t, c.Change(0, "reconcile", "--no-wait").Steps)
	})
	for _, helm := range []string{programs.Helm3, programs.Helm4} {
		assert.Equal(t, "addonctl-metrics-server\naddonctl-vpa\n", c.Helm(helm, "list", "-n", kit.System, "--deployed", "--short"))
		assert.JSONEq(t, `{"recommender": {"replicas": 2}}`, c.Helm(helm, "get", "values", "addonctl-vpa", "-n", kit.System, "-o", "json"))
		assert.NotContains(t, c.Helm(helm, "get", "all", "addonctl-vpa", "-n", kit.System), "tls.key:")
	}
}

func TestDeployedAndRolledOutIsNotReady(t *testing.T) {
	c := start(t)
	result := c.Change(1, "enable", "vpa", "--timeout", "2s")
	assert.Contains(t, kit.Codes(result.Addons...), addon.WebhookUnreachable)
	assert.Nil(t, c.Find(kit.Evictions))
	assert.NotEqual(t, v1alpha1.PhaseReady, c.State(1, "vpa").Phase)
	assert.NotNil(t, c.Find(recommender), "a failed first install stays for inspection")
}

func TestBadInputChangesNothing(t *testing.T) {
	c := start(t)
	for command, complaint := range map[string]string{
		"enable vap":                                         `"vpa"`,
		"enable vpa --set recommender.replica=2":             "replicas",
		"enable vpa --version 1.6.1":                         "1.6.0",
		"enable vpa --version 1.8.1":                         "1.34",
		"enable vpa --set admissionController.enabled=false": "updater.enabled=false",
		"enable vpa --set certificates.lifetime=1s":          "certificates.lifetime",
		"enable vpa --set recommender.extraArgs.address=:1":  "cannot be set",
		"update vpa --set recommender.replicas=2":            "addonctl enable vpa",
		"pause vpa":                        "not enabled",
		"pause metrics-server --evictions": "evicts nothing",
		"rollback vpa":                     "no revisions",
		"doctor -n kube-sys":               `did you mean "kube-system"`,
		"backup restore nothing":           "no backup",
	} {
		c.Quiet(func() { assert.Contains(t, c.Addonctl(2, strings.Fields(command)...).Stderr, complaint, command) })
	}
}

func TestAClusterThatIsAwayIsNamed(t *testing.T) {
	c := start(t)
	c.StopPlane()
	for _, command := range []string{"enable vpa", "status", "reconcile", "doctor", "history vpa", "upgrade check --to 1.35"} {
		assert.Contains(t, c.Addonctl(1, append(strings.Fields(command), "-o", "json")...).Stdout, addon.ClusterUnreachable, command)
	}
}

func TestPodsPassTheRestrictedLevelAndAPolicyStopsAChangeBeforeItsFirstWrite(t *testing.T) {
	c := start(t)
	c.Plant(`
{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: restricted}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: strict}}`)
	c.Quiet(func() {
		refused := c.Change(1, "enable", "vpa", "--namespace", "strict", "--set", "admissionController.hostNetwork=true")
		assert.Contains(t, kit.Finding(t, addon.PodRejected, refused.Addons...).Message, "host namespaces")
	})
	c.Change(0, "enable", "metrics-server", "--namespace", "strict", "--no-wait")
	c.Change(0, "enable", "vpa", "--namespace", "strict", "--no-wait")
	c.Quiet(func() { c.Change(1, "update", "vpa", "--set", "admissionController.hostNetwork=true") })

	// The same change, written straight to the API, stalls and leaves the rest maintained.
	c.Edit("Addon vpa", `{"spec": {"values": {"admissionController": {"hostNetwork": true}}}}`)
	c.Remove(kit.Webhook)
	assert.Contains(t, kit.Codes(c.Change(1, "reconcile", "vpa", "--no-wait").Addons...), addon.PodRejected)
	assert.NotNil(t, c.Find(kit.Webhook))
	assert.NotContains(t, c.Text("Deployment strict/vpa-admission-controller"), `"hostNetwork":true`)
}

func grant(user, rules string) string {
	return `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ` + user + `}, rules: ` + rules + `}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ` + user + `}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ` + user + `}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: ` + user + `}]`
}

func as(c kit.Cluster, user, rules string) string {
	c.Plant(grant(user, rules))
	kubeconfig, err := c.KubeconfigOf(user)
	require.NoError(c.T, err)
	c.Eventually("the role takes effect", func() bool { return c.TryKubectl("", "--kubeconfig", kubeconfig, "get", "configmaps").Code == 0 })
	return "--kubeconfig=" + kubeconfig
}

func TestAllMissingRightsAreNamedBeforeTheFirstWrite(t *testing.T) {
	c := start(t)
	reader := as(c, "reader", `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]`)
	nearlyNobody := as(c, "nobody", `[{apiGroups: [""], resources: [configmaps], verbs: [list]}]`)
	c.Quiet(func() {
		for _, user := range []string{reader, nearlyNobody} {
			printed := c.Addonctl(1, "enable", "vpa", user, "-o", "json").Stdout
			for _, missing := range []string{
				"PermissionDenied", "deployments.apps in kube-system", "mutatingwebhookconfigurations", "leases", "pods/eviction",
			} {
				assert.Contains(t, printed, missing)
			}
		}
	})
}

func TestStatusWithReadOnlyCredentialsSaysWhatItCouldNotProve(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	viewer := as(c, "viewer", `[{apiGroups: ["", apps], resources: [configmaps, deployments, pods, services], verbs: [get, list]}]`)
	state := kit.JSON[report.Status](c, 1, "status", "vpa", viewer).Addons[0]
	assert.Equal(t, "1.6.0", state.Version)
	assert.Len(t, state.Components, 3)
	assert.Equal(t, v1alpha1.PhaseProgressing, state.Phase, "it was never proven")
	assert.Contains(t, kit.Finding(t, addon.ProofSkipped, state).Message, "webhook proof")
}

func TestDisableRemovesInOrderAndLeavesUsersObjects(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait", "--set", "updater.replicas=2")
	engine := connect(t, c.Config, podless())
	reconcile(t, engine, true, lifecycle.RunOptions{})
	c.Plant(userVPA + "---\n{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: vpa-updater, namespace: kube-system}}")
	before, object := install(c), c.Object(userVPARef)

	since := time.Now()
	planned := c.Change(0, "disable", "vpa", "--dry-run")
	assert.Equal(t, planned.Steps, c.Change(0, "disable", "vpa").Steps)
	deleted := func(name string) int {
		return slices.IndexFunc(c.Changes(since), func(w sandbox.Write) bool { return w.Verb == "delete" && strings.HasSuffix(w.URI, name) })
	}
	assert.IsIncreasing(t, []int{
		-1, deleted("clusterrolebindings/addonctl-vpa-evictions"), deleted("configurations/vpa-webhook"),
		deleted("deployments/vpa-admission-controller"),
	})
	assert.Empty(t, c.All(client.MatchingLabels{addon.AddonLabel: "vpa"}, kit.ChartKinds...))
	assert.Nil(t, c.Find("Lease kube-system/vpa-updater"))
	assert.NotEmpty(t, managed(c, "metrics-server"))
	assert.Equal(t, v1alpha1.PhaseDisabled, c.State(0, "vpa").Phase)
	c.Quiet(func() { c.Change(0, "disable", "vpa") })

	c.Change(0, "enable", "vpa", "--no-wait")
	reconcile(t, engine, true, lifecycle.RunOptions{})
	assert.Equal(t, before, install(c))
	assert.Equal(t, object, c.Object(userVPARef))
}

func TestRecommendationsOnlyHasNoWebhookAndNoRightToEvict(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	c.Change(0, "update", "vpa", "--no-wait", "--set", "updater.enabled=false,admissionController.enabled=false")
	for _, o := range managed(c, "vpa") {
		assert.Equal(t, "recommender", o.GetLabels()[addon.ComponentLabel], kit.Ref(o))
	}
	assert.NotNil(t, c.Find(recommender))
}

const adapter = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: adapter, namespace: default}
spec:
  selector: {matchLabels: {app: adapter}}
  template: {metadata: {labels: {app: adapter}}, spec: {containers: [{name: adapter, image: example.test/adapter:1}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: adapter, namespace: default}, spec: {selector: {app: adapter}, ports: [{port: 443}]}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec: {group: metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100,
  insecureSkipTLSVerify: true, service: {namespace: default, name: adapter}}
`

func TestVPAGetsMetricsFromWhateverProvidesThem(t *testing.T) {
	c := start(t)
	wipe := reset(c)
	t.Run("another provider is left alone, even while it is down", func(t *testing.T) {
		c := c.In(t)
		c.Plant(adapter)
		c.Change(0, "enable", "vpa", "--no-wait")
		assert.Nil(t, c.Find("Addon metrics-server"))
		c.Quiet(func() { kit.Finding(t, addon.TakeOverNeeded, c.Change(1, "enable", "metrics-server").Addons...) })

		c.Remove("Deployment default/adapter")
		c.Change(0, "reconcile", "--no-wait")
		assert.NotEmpty(t, managed(c, "metrics-server"), "once it is gone, ours takes its place")
	})
	wipe(c, allCRDs...)
	t.Run("ours starts from the same mirror, and cannot be disabled by accident", func(t *testing.T) {
		c := c.In(t)
		c.Change(0, "enable", "vpa", "--no-wait", "--set", "image.registry=mirror.test,imagePullSecrets[0].name=mirror")
		assert.Regexp(t, `mirror.test/metrics-server.*"imagePullSecrets":\[{"name":"mirror"}`, c.Text("Deployment kube-system/metrics-server"))
		c.Kubectl("autoscale", "deployment", "vpa-recommender", "-n", kit.System, "--max=2", "--name=web")
		c.Quiet(func() {
			message := kit.Finding(t, addon.StillNeeded, c.Change(1, "disable", "metrics-server").Addons...).Message
			assert.Contains(t, message, "Addon vpa, HorizontalPodAutoscaler kube-system/web")
		})
		c.Quiet(func() { c.Change(1, "disable", "metrics-server", "--yes") })
		c.Change(0, "disable", "metrics-server", "--force")
		c.Change(0, "enable", "vpa", "--no-wait")
		assert.Empty(t, managed(c, "metrics-server"), "an explicit false stands")
		kit.Finding(t, addon.MetricsAPIMissing, c.State(1, "vpa"))
	})
}
