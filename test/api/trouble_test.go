package api

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func through(c kit.Cluster, send func(*http.Request, http.RoundTripper) (*http.Response, error)) *rest.Config {
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) { return send(r, next) })
	})
	return config
}

// later makes the API server's clock seem to be that far ahead of this machine's.
func later(config *rest.Config, ahead time.Duration) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(r)
			if err == nil && response.Header != nil {
				response.Header.Set("Date", time.Now().Add(ahead).UTC().Format(http.TimeFormat))
			}
			return response, err
		})
	})
	return config
}

func status(t testing.TB, engine *lifecycle.Client, name string) report.Addon {
	t.Helper()
	all, err := engine.Status(t.Context(), []string{name})
	require.NoError(t, err)
	return all.Addons[0]
}

func TestAPassEndsThoughRequestsAreLost(t *testing.T) {
	c := start(t)
	var sent atomic.Int32
	lossy := connect(t, through(c, func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		// Every 14th is lost: the request and the answer in turn.
		n := sent.Add(1)
		if n%14 != 0 {
			return next.RoundTrip(r)
		}
		if n%28 == 0 {
			if response, err := next.RoundTrip(r); err == nil {
				_ = response.Body.Close()
			}
		}
		return nil, &net.OpError{Op: "read", Err: syscall.ENETUNREACH}
	}), vpaAlone())
	apply(t, lossy, true, enableVPA)
	apply(t, lossy, true, recommenders(2))
	apply(t, lossy, true, lifecycle.Change{Name: "vpa", Enabled: off})
	assert.Empty(t, managed(c, "vpa"))
}

func TestAPassThatFailsLeavesNoReadyAndAPolicyIsNoLackOfRights(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	broken := connect(t, through(c, func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if strings.HasSuffix(r.URL.Path, "/services/vpa-webhook") {
			return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody, Request: r}, nil
		}
		return next.RoundTrip(r)
	}), vpaAlone())
	_, err := broken.Reconcile(t.Context(), nil, lifecycle.RunOptions{})
	require.Error(t, err)
	assert.True(t, meta.IsStatusConditionFalse(c.Addon("vpa").Status.Conditions, v1alpha1.ConditionReady))
	assert.Equal(t, addon.ReconcileFailed, c.Addon("vpa").Status.Findings[0].Code)
	assert.Equal(t, v1alpha1.PhaseReady, reconcile(t, engine, true, lifecycle.RunOptions{}).Addons[0].Phase)

	c.Plant(strings.NewReplacer("CREATE", "DELETE", `"false"`, `"false", reason: Forbidden`).Replace(noServices))
	c.Eventually("the policy holds", func() bool {
		return c.TryKubectl("", "delete", "service", "vpa-webhook", "-n", kit.System, "--dry-run=server").Code != 0
	})
	printed := c.Addonctl(1, "disable", "vpa", "-o", "json").Stdout
	assert.Contains(t, printed, addon.ChangeRejected)
	assert.NotContains(t, printed, addon.PermissionDenied)
}

func TestTheFailureOfADependentAddonIsTheCommands(t *testing.T) {
	c := start(t)
	defs := podless()
	apply(t, connect(t, c.Config, defs), true, enableVPA)
	defs.Find("vpa").Proofs[0].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
		return addon.ProofResult{Verdict: addon.Failed, Finding: addon.Finding{Code: addon.CrashLoop, Severity: addon.Error, Message: "it fails"}}
	}
	engine := connect(t, c.Config, defs)
	reconcile(t, engine, false, lifecycle.RunOptions{})
	result := apply(t, engine, false, lifecycle.Change{Name: "metrics-server", Values: map[string]any{"replicas": 2}})
	assert.Equal(t, v1alpha1.PhaseDegraded, result.Addons[1].Phase)
}

func TestCertificatesAreJudgedByTheClustersClockAndRenewedInAPause(t *testing.T) {
	c := start(t)
	const secret, year = "Secret kube-system/vpa-tls-certs", 365 * 24 * time.Hour
	engine := connect(t, c.Config, vpaAlone())
	yearly := lifecycle.Change{Name: "vpa", Enabled: on, Values: map[string]any{"certificates": map[string]any{"lifetime": "8760h"}}}
	first := *apply(t, engine, true, yearly).Addons[0].CertificateExpires
	assert.WithinDuration(t, time.Now().Add(year), first, time.Hour)

	expired := status(t, connect(t, later(c.Config, 2*year), vpaAlone()), "vpa")
	assert.Contains(t, kit.Finding(t, addon.CertificateInvalid, expired).Message, "expired")
	assert.Equal(t, first, *expired.CertificateExpires)

	_, err := engine.Pause(t.Context(), "vpa", false, lifecycle.RunOptions{})
	require.NoError(t, err)
	c.Edit("Deployment kube-system/vpa-admission-controller", `{"spec": {"replicas": 5}}`)
	old := connect(t, later(c.Config, year*9/10), vpaAlone())
	assert.Equal(t, "addonctl reconcile vpa", kit.Finding(t, addon.CertificateExpiring, status(t, old, "vpa")).Remedy)
	assert.True(t, reconcile(t, old, true, lifecycle.RunOptions{}).Addons[0].CertificateExpires.After(first.Add(year/2)))
	assert.Contains(t, c.Text(kit.Webhook), c.Kubectl("get", "secret", "vpa-tls-certs", "-n", kit.System, "-o", `jsonpath={.data.ca\.crt}`))
	assert.Contains(t, c.Text("Deployment kube-system/vpa-admission-controller"), `"replicas":5`, "the pause holds for all else")

	for problem, spoil := range []func(){func() { c.Edit(secret, `{"data": {"tls.crt": "AAAA"}}`) }, func() { c.Remove(secret) }} {
		spoil()
		state := status(t, old, "vpa")
		assert.Contains(t, kit.Finding(t, addon.CertificateInvalid, state).Message, []string{"damaged", "missing"}[problem])
		assert.Nil(t, state.CertificateExpires)
	}
}

// plantPod stands in for the controllers and a node: it gives a toy's Deployment one pod with that status.
func plantPod(c kit.Cluster, component, podStatus string) {
	name := "toy-" + component
	c.Remove("Pod kube-system/" + name)
	c.TryKubectl("", "delete", "replicaset", name, "-n", kit.System)
	c.Plant(fmt.Sprintf(`
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: %[1]s
  namespace: kube-system
  labels: {app: %[2]s}
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: %[1]s, uid: %[3]s, controller: true}]
spec:
  selector: {matchLabels: {app: %[2]s}}
  template: &pod {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: toy, image: toy}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, namespace: kube-system, labels: {app: %[2]s}},
  spec: {containers: [{name: toy, image: toy}]}}
`, name, component, c.Object("Deployment kube-system/"+name).GetUID()))
	c.Kubectl("patch", "pod", name, "-n", kit.System, "--subresource=status", "-p", `{"status": `+podStatus+`}`)
}

func outOfMemory(phase string) string {
	return fmt.Sprintf(`{"phase": %q, "containerStatuses": [{"name": "toy", "ready": false, "restartCount": 2,
		"lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}]}`, phase)
}

func TestAChangeWhosePodsKeepCrashingOnProbationIsRolledBack(t *testing.T) {
	c, y, engine := startToy(t)
	apply(t, engine, true, say("left", "two"))
	apply(t, engine, true, say("left", "hungry"))
	apply(t, engine, true, say("right", "two"))
	after := func(d time.Duration) *lifecycle.Client { return connect(t, later(c.Config, d), y.catalog("default")) }

	plantPod(c, "left", outOfMemory("Failed"))
	reconcile(t, after(time.Minute), true, lifecycle.RunOptions{})

	plantPod(c, "left", outOfMemory("Running"))
	reconcile(t, after(6*time.Minute), true, lifecycle.RunOptions{})
	soon := later(c.Config, time.Minute)
	watching, err := lifecycle.New(soon, lifecycle.Options{Catalog: y.catalog("default"), Progress: func(p report.Progress) {
		if p.Step != nil && p.Step.Action == report.RollBack {
			c.Remove("Pod kube-system/toy-left")
		}
	}})
	require.NoError(t, err)
	result := reconcile(t, watching, false, lifecycle.RunOptions{})
	assert.Contains(t, kit.Finding(t, addon.ChangeRolledBack, result.Addons...).Message, "out of memory")
	assert.Equal(t, "two", word(c, "left"))

	history, err := engine.History(t.Context(), "toy")
	require.NoError(t, err)
	var statuses []string
	for _, revision := range history {
		statuses = append(statuses, revision.Status)
	}
	assert.Equal(t, []string{"superseded", "superseded", "failed", "failed", "deployed"}, statuses)
	for _, want := range []string{"two", "one"} {
		_, err = engine.Rollback(t.Context(), "toy", 0, lifecycle.RunOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, word(c, "left"))
	}
}

func TestARejectedChangeDoesNotDefeatAClusterUpgrade(t *testing.T) {
	c, y, engine := startToy(t)
	at := func(kubernetes string, ahead time.Duration) *lifecycle.Client {
		options := lifecycle.Options{Catalog: y.catalog("default"), SettleTime: time.Millisecond}
		engine, err := lifecycle.New(later(reporting(c, kubernetes), ahead), options)
		require.NoError(t, err)
		return engine
	}
	c.Edit("Addon toy", `{"spec": {"values": {"left": "bad"}}}`)
	reconcile(t, engine, false, lifecycle.RunOptions{})
	check, err := engine.UpgradeCheck(t.Context(), "1.35")
	require.NoError(t, err)
	assert.Equal(t, addon.Error, kit.Finding(t, addon.AddonNotReady, report.Addon{Findings: check.Findings}).Severity)

	assert.Equal(t, "2.0.0", reconcile(t, at("v1.35.0", 0), false, lifecycle.RunOptions{}).Addons[0].Version)
	assert.Equal(t, "one", word(c, "left"))
	dropped, err := at("v1.35.0", 0).Rollback(t.Context(), "toy", 0, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.True(t, dropped.Succeeded)
	assert.NotContains(t, kit.Codes(dropped.Addons...), addon.VersionPinned)

	// Version 3.0.0 always fails. The cluster demands it, so it is tried again, later each time.
	tries := func(ahead time.Duration) bool {
		result := reconcile(t, at("v1.36.0", ahead), false, lifecycle.RunOptions{})
		assert.Equal(t, "2.0.0", result.Addons[0].Version)
		return slices.Contains(kit.Steps(result), "rollback Release kube-system/addonctl-toy")
	}
	assert.Equal(t, []bool{true, false, true, false}, []bool{tries(0), tries(-time.Minute), tries(time.Hour), tries(time.Minute)})

	pinned, err := at("v1.36.0", 0).Rollback(t.Context(), "toy", 1, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.Contains(t, kit.Finding(t, addon.VersionPinned, pinned.Addons...).Message, "1.0.0")
}

func TestANewChartThatIsBrokenGoesBackToTheStoredRender(t *testing.T) {
	c, y, engine := startToy(t)
	// More unproven revisions than the history holds do not push the proven one out.
	for i := range 11 {
		_, err := engine.Apply(t.Context(), []lifecycle.Change{say("note", fmt.Sprint("n", i))}, lifecycle.RunOptions{NoWait: true})
		require.NoError(t, err)
	}
	broken := connect(t, c.Config, y.catalog("bad"))
	kit.Finding(t, addon.ChangeRolledBack, reconcile(t, broken, false, lifecycle.RunOptions{}).Addons...)
	assert.Equal(t, "default", word(c, "right"))
	c.Remove("Deployment kube-system/toy-right")
	reconcile(t, broken, false, lifecycle.RunOptions{})
	assert.Equal(t, "default", word(c, "right"), "a repair uses the stored render too")
}

func TestAChangeWritesEachObjectOnce(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	c.Edit(recommender, `{"spec": {"template": {"spec": {"nodeName": "nowhere"}}}}`)
	since := time.Now()
	apply(t, engine, true, recommenders(2))
	writes := slices.DeleteFunc(c.Changes(since), func(w sandbox.Write) bool { return !strings.HasPrefix(w.URI, "/apis/apps/") })
	assert.Len(t, writes, 1)
	assert.NotContains(t, c.Text(recommender), "nowhere")
}

func TestHowLongAFaultHasLastedOutlivesTheProcess(t *testing.T) {
	c := start(t)
	defs := vpaAlone()
	apply(t, connect(t, c.Config, defs), true, enableVPA)
	defs[0].Proofs[0].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
		finding := addon.Finding{Code: addon.WebhookUnreachable, Severity: addon.Error, Message: "no answer"}
		return addon.ProofResult{Verdict: addon.Failed, Finding: finding, Patience: time.Hour}
	}
	// Each of these makes one pass, in a process of its own.
	for _, ahead := range []time.Duration{0, time.Minute} {
		_, err := connect(t, later(c.Config, ahead), defs).Pause(t.Context(), "vpa", false, lifecycle.RunOptions{})
		require.NoError(t, err)
		assert.Equal(t, ahead == 0, c.Find(kit.Evictions) != nil)
	}
}

func TestTheManagerStopsItsWorkBeforeItFreesItsLeaseAndStopsItsWatches(t *testing.T) {
	c := start(t)
	var watches atomic.Int32
	config := through(c, func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.URL.Query().Get("watch") == "true" && strings.Contains(r.URL.Path, "/namespaces/elsewhere/") {
			watches.Add(1)
			context.AfterFunc(r.Context(), func() { watches.Add(-1) })
		}
		return next.RoundTrip(r)
	})
	leader := func() string {
		return c.Kubectl("get", "lease", "addonctl-manager", "-n", kit.System, "-o", "jsonpath={.spec.holderIdentity}")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stopping atomic.Bool
	defs, leaderAtTheEnd := vpaAlone(), make(chan string, 1)
	defs[0].Proofs[0].Run = func(pass context.Context, _ addon.Cluster, _ string) addon.ProofResult {
		if stopping.Swap(false) {
			stop()
			<-pass.Done()
			leaderAtTheEnd <- leader()
		}
		return addon.ProofResult{Verdict: addon.Passed}
	}
	var running sync.WaitGroup
	running.Go(func() {
		assert.NoError(t, manager.Run(ctx, config, manager.Options{Catalog: defs, Logger: logr.Discard()}))
	})
	c.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {enabled: true, namespace: elsewhere}}")
	c.Eventually("it watches there", func() bool { return watches.Load() > 0 })
	c.Edit("Addon vpa", `{"spec": {"enabled": false}}`)
	c.Eventually("it no longer does", func() bool { return watches.Load() == 0 })

	stopping.Store(true)
	c.Edit("Addon vpa", `{"spec": {"enabled": true}}`)
	running.Wait()
	assert.NotEmpty(t, <-leaderAtTheEnd)
	assert.Empty(t, leader())
}
