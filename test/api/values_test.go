package api

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/process"
)

// serveKinds makes the cluster serve another product's namespaced kinds, with any content.
func serveKinds(c kit.Cluster, group string, kinds ...string) {
	for _, kind := range kinds {
		c.Plant(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.%[2]s},
  spec: {group: %[2]s, scope: Namespaced, names: {kind: %[3]s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true,
    subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
			strings.ToLower(kind)+"s", group, kind))
		c.Eventually(kind+" is served", func() bool {
			return strings.Contains(c.TryKubectl("", "get", "--raw=/apis/"+group+"/v1").Stdout, `"`+kind+`"`)
		})
	}
}

func serveMonitors(c kit.Cluster) {
	serveKinds(c, "monitoring.coreos.com", "ServiceMonitor", "PodMonitor", "PrometheusRule")
}

func vpaWith(t *testing.T, values string) lifecycle.Change {
	change := lifecycle.Change{Name: "vpa", Enabled: on}
	require.NoError(t, yaml.Unmarshal([]byte(values), &change.Values))
	return change
}

func TestTheCommonValuesRestAndMonitorsFollowTheirCRDs(t *testing.T) {
	c := start(t)
	engine, change := connect(t, c.Config, vpaAlone()), vpaWith(t, file(t, "testdata/values/everything.yaml"))
	lack := kit.Finding(t, addon.NeedUnmet, apply(t, engine, true, change).Addons...)
	assert.Equal(t, addon.Warning, lack.Severity)
	assert.Contains(t, lack.Message, "Prometheus Operator's CRDs")

	serveMonitors(c)
	assert.NotContains(t, kit.Codes(apply(t, engine, true, change).Addons...), addon.NeedUnmet)
	ours := func() []string {
		return strings.Fields(c.Kubectl("get", "servicemonitors,prometheusrules,networkpolicies", "-A", "-l", "team=a", "-o", "name"))
	}
	assert.Len(t, ours(), 7)
	c.Quiet(func() { apply(t, connect(t, c.Config, vpaAlone()), true, change) })

	c.Kubectl("delete", "crd", "prometheusrules.monitoring.coreos.com")
	c.Eventually("the kind is gone", func() bool {
		return !strings.Contains(c.Kubectl("get", "--raw=/apis/monitoring.coreos.com/v1"), "PrometheusRule")
	})
	assert.Contains(t, kit.Finding(t, addon.NeedUnmet, apply(t, engine, true, change).Addons...).Message, "is no PrometheusRule")

	apply(t, engine, true, lifecycle.Change{Name: "vpa", Enabled: off})
	assert.Empty(t, c.Kubectl("get", "servicemonitors,networkpolicies,services,clusterroles", "-A", "-l", "team=a", "-o", "name"))
}

func TestOpenShiftIsRecognised(t *testing.T) {
	c := start(t)
	serveKinds(c, "security.openshift.io", "SecurityContextConstraint")
	apply(t, connect(t, c.Config, vpaAlone()), true, lifecycle.Change{Name: "vpa", Enabled: on, Namespace: "vpa"})
	c.Addonctl(0, "manager", "install", "--image=addonctl", "--namespace=ops", "--no-wait")
	for _, ref := range []string{"Deployment vpa/vpa-updater", "Deployment ops/addonctl-manager"} {
		assert.NotContains(t, c.Text(ref), "runAsUser", ref)
	}
}

func TestCertManagerIssuesAndAddonctlLeavesItsBundleAlone(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	const secret, webhook = "Secret kube-system/vpa-tls-certs", "MutatingWebhookConfiguration vpa-webhook"
	change := vpaWith(t, "certificates: {issuerRef: {name: corporate, kind: ClusterIssuer}}")
	c.Quiet(func() {
		assert.Contains(t, kit.Finding(t, addon.NeedUnmet, apply(t, engine, false, change).Addons...).Message, "needs cert-manager")
	})
	apply(t, engine, true, enableVPA)
	bundle := func() string {
		return c.Kubectl("get", "mutatingwebhookconfiguration", "vpa-webhook", "-o", "jsonpath={.webhooks[0].clientConfig.caBundle}")
	}
	own := bundle()

	serveKinds(c, "cert-manager.io", "Certificate")
	apply(t, engine, true, change)
	assert.Equal(t, own, bundle(), "the old pods are trusted until cert-manager has issued")
	assert.Nil(t, c.Find(secret))
	assert.Contains(t, c.Text("Deployment kube-system/vpa-admission-controller"), "vpa-tls-certs-issued")

	// What cert-manager does.
	const injected = "aXNzdWVk"
	expires := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	c.Edit(webhook, `[{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "`+injected+`"}]`)
	c.Kubectl("patch", "-n", kit.System, "certificate/vpa-tls-certs", "--subresource=status", "--type=merge", "-p",
		`{"status": {"notAfter": "`+expires.Format(time.RFC3339)+`", "conditions": [{"type": "Ready", "status": "True"}]}}`)
	assert.True(t, expires.Equal(apply(t, engine, true, change).Addons[0].CertificateExpires.UTC()))
	apply(t, engine, true, vpaWith(t, "webhook: {timeoutSeconds: 9}"))
	assert.Equal(t, injected, bundle())

	apply(t, engine, true, lifecycle.Change{Name: "vpa", Unset: [][]string{{"certificates", "issuerRef"}}})
	assert.NotContains(t, c.Text(webhook), "inject-ca-from")
	assert.NotEqual(t, injected, bundle())
	c.Object(secret)
}

func TestTheManagerGrantsOnlyTheExtraRulesThatItHolds(t *testing.T) {
	c := start(t)
	serveMonitors(c)
	c.Addonctl(0, "manager", "install", "--image=addonctl", "--no-wait")
	config := rest.CopyConfig(c.Config)
	config.Impersonate.UserName = "system:serviceaccount:kube-system:addonctl-manager"
	manageThrough(c, config, manager.Options{})
	values, err := yaml.YAMLToJSON([]byte(file(t, "testdata/values/everything.yaml")))
	require.NoError(t, err)
	c.Plant(fmt.Sprintf("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {enabled: true, values: %s}}", values))
	c.Eventually("the manager names the cure", func() bool {
		return strings.Contains(c.Text("Addon vpa"), "the manager's own value rbac.extraRules")
	})
	assert.Nil(t, c.Find("ClusterRole addonctl-vpa-updater-extra"))

	c.Addonctl(0, "manager", "install", "--no-wait", "--values=testdata/values/everything.yaml")
	c.Edit("Addon vpa", `{"spec": {"values": {"webhook": {"timeoutSeconds": 9}}}}`)
	c.AwaitPhase("vpa", v1alpha1.PhaseReady)
	c.Kubectl("get", "-n", kit.System, "clusterrole/addonctl-vpa-updater-extra", "servicemonitor/vpa-updater", "configmap/addonctl-dashboard")

	more := vpaWith(t, "updater: {rbac: {extraRules: [{apiGroups: [example.com], resources: [queues], verbs: [get]}]}}")
	warning := kit.Finding(t, addon.ManagerLacksRights, apply(t, connect(t, c.Config, podless()), true, more).Addons...)
	assert.True(t, strings.HasSuffix(warning.Message, "it may not: get queues.example.com"), warning.Message)
}

func TestTheDashboardAndTheAlertsAskOnlyForWhatTheManagerServes(t *testing.T) {
	c := start(t)
	address := process.Address(process.Port())
	manage(c, manager.Options{MetricsAddress: address})
	c.Plant(vpaAddon)
	var served string
	c.Eventually("the manager reports a Ready add-on", func() bool {
		response, err := http.Get("http://" + address + "/metrics")
		if err != nil {
			return false
		}
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		served = string(text)
		return strings.Contains(served, `addonctl_addon_ready{addon="vpa",cluster=""} 1`)
	})
	metric, grouping := regexp.MustCompile(`addonctl_\w+`), regexp.MustCompile(`by \(([^)]*)\)|(\w+)=~`)
	queries := 0
	for line := range strings.Lines(file(t, "../../charts/manager/files/dashboard.json") + file(t, "../../charts/manager/files/alerts.yaml")) {
		// Only a hub has members.
		for _, name := range slices.DeleteFunc(metric.FindAllString(line, -1), func(m string) bool { return m == "addonctl_member_reachable" }) {
			queries++
			series := regexp.MustCompile(`(?m)^` + name + `\{.*\}`).FindString(served)
			require.NotEmpty(t, series, "%s is not served", name)
			for _, labels := range grouping.FindAllStringSubmatch(line, -1) {
				for label := range strings.SplitSeq(labels[1]+labels[2], ", ") {
					assert.Contains(t, series, label+`="`)
				}
			}
		}
	}
	assert.Greater(t, queries, 15)
}
