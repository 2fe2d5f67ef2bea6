package api

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

const vpaLease = "Lease kube-system/addonctl-vpa"

var pendingOnly = metav1.ListOptions{LabelSelector: "status=pending-upgrade"}

func TestUsersTextStaysText(t *testing.T) {
	c := start(t)
	text := "a \"quote\", {{ .Values }},\n---\nnew line and $(HOME) "
	path := filepath.Join(t.TempDir(), "vpa.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil,
		"\ufeffapiVersion: addonctl.dev/v1alpha1\r\nkind: Addon\r\nmetadata: {name: vpa}\r\n"+
			"spec:\r\n  enabled: true\r\n  version: 1.5\r\n  values:\r\n"+
			"    recommender: {podAnnotations: {note: %q}, extraArgs: {storage: no}}\r\n", text), 0o600))
	assert.Equal(t, "1.5.1", c.Change(0, "apply", "-f", path, "--no-wait").Addons[1].Version)
	assert.Equal(t, text, c.Kubectl("get", "deployment/vpa-recommender", "-n", kit.System,
		"-o", "jsonpath={.spec.template.metadata.annotations.note}"))
	assert.Contains(t, c.Text(recommender), `"--storage=no"`)

	require.NoError(t, os.WriteFile(path, []byte(c.Kubectl("get", "addons", "-o", "yaml")), 0o600))
	c.Quiet(func() { c.Change(0, "apply", "-f", path, "--no-wait") })
}

func TestTheNamespaceMovesOnlyWhileDisabled(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	c.Quiet(func() {
		assert.Contains(t, c.Addonctl(2, "enable", "vpa", "--namespace", "other").Stderr, "addonctl disable vpa")
	})
	c.Edit("Addon vpa", `{"spec": {"namespace": "other"}, "metadata": {"labels": {"argocd.argoproj.io/instance": "addons"}}}`)
	kit.Finding(t, addon.InvalidSpec, c.Change(1, "reconcile", "--no-wait").Addons...)
	assert.NotNil(t, c.Find(recommender))

	kit.Finding(t, addon.GitOpsTracked, c.Change(0, "disable", "vpa").Addons...)
	c.Change(0, "enable", "vpa", "--namespace", "other", "--no-wait")
	assert.Nil(t, c.Find(recommender))
	assert.NotNil(t, c.Find("Deployment other/vpa-recommender"))
}

func TestTenUpdatesAtOnceAreAllKept(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	var updates sync.WaitGroup
	for i := range 10 {
		cmd := programs.AddonctlCommand(t, c.Kubeconfig, "update", "vpa", "--no-wait", "--set", fmt.Sprintf("recommender.podLabels.key%d=yes", i))
		updates.Go(func() {
			result, err := programs.Run(cmd)
			assert.NoError(t, err)
			assert.Zero(t, result.Code, result)
		})
	}
	updates.Wait()
	for i := range 10 {
		assert.Contains(t, c.Text(recommender), fmt.Sprintf(`"key%d":"yes"`, i))
	}
}

func pendingRevisions(c kit.Cluster) int {
	return len(c.All(client.MatchingLabels{"owner": "helm", "status": "pending-upgrade"}, "Secret"))
}

func TestAKilledUpdateIsFinishedByTheNextPass(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait", "--set", "updater.replicas=2")
	// The kill races with the update, so it is tried until it lands in the middle of Helm's work.
	attempt := 0
	c.Eventually("a kill leaves the release pending", func() bool {
		attempt++
		c.Remove(vpaLease)
		revisions, err := c.Clientset.CoreV1().Secrets(kit.System).Watch(t.Context(), pendingOnly)
		require.NoError(t, err)
		defer revisions.Stop()
		cmd := programs.AddonctlCommand(t, c.Kubeconfig, "update", "vpa", "--no-wait",
			"--set", "recommender.podLabels.attempt=n"+strconv.Itoa(attempt))
		require.NoError(t, cmd.Start())
		<-revisions.ResultChan()
		require.NoError(t, cmd.Process.Kill())
		_ = cmd.Wait() // It was killed.
		return pendingRevisions(c) > 0
	})
	next := c.Addonctl(0, "reconcile", "--no-wait")
	assert.Regexp(t, "admin on .* is changing it", next.Stderr)
	assert.Zero(t, pendingRevisions(c))
	assert.Contains(t, c.Text(recommender), `"attempt":"n`+strconv.Itoa(attempt))
	assert.Contains(t, c.Text("Deployment kube-system/vpa-updater"), `"replicas":2`)
}

func TestCtrlCSaysWhereThingsStand(t *testing.T) {
	c := start(t)
	cmd := programs.AddonctlCommand(t, c.Kubeconfig, "enable", "vpa")
	var printed strings.Builder
	cmd.Stdout, cmd.Stderr = &printed, &printed
	require.NoError(t, cmd.Start())
	c.Eventually("it has begun to write", func() bool { return c.Find("ConfigMap kube-system/addonctl-vpa") != nil })
	require.NoError(t, cmd.Process.Signal(syscall.SIGINT))
	require.Error(t, cmd.Wait())
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Contains(t, printed.String(), "finishes the rest")
	assert.Contains(t, printed.String(), "Progressing")
	assert.Nil(t, c.Find(vpaLease))
	c.Change(0, "reconcile", "--no-wait")
	assert.NotNil(t, c.Find(kit.Webhook))
}

func TestSomeoneElsesHelmRunGetsFiveMinutes(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	pendingSince := func(age time.Duration) {
		c.Edit("Secret kube-system/sh.helm.release.v1.addonctl-vpa.v1",
			fmt.Sprintf(`{"metadata": {"labels": {"status": "pending-upgrade", "modifiedAt": "%d"}}}`, time.Now().Add(-age).Unix()))
	}
	pendingSince(time.Minute)
	kit.Finding(t, addon.ReleaseStuck, c.Change(1, "reconcile", "--no-wait", "--timeout=1s").Addons...)
	assert.Equal(t, 1, pendingRevisions(c))
	pendingSince(6 * time.Minute)
	assert.Contains(t, kit.Steps(c.Change(0, "reconcile", "--no-wait")), "recover Release kube-system/addonctl-vpa")
	assert.Zero(t, pendingRevisions(c))
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAWriterThatHasLostTheLeaseCannotWriteAgain(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, podless()), true, lifecycle.Change{Name: "vpa", Enabled: on})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var lost atomic.Bool
	var late atomic.Int32
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			writes := r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") && !strings.Contains(r.URL.Path, "/leases")
			if writes && lost.Load() {
				late.Add(1)
			}
			response, err := next.RoundTrip(r.WithContext(ctx))
			// Helm has just stored its pending revision. Another writer takes the Lease while this one is frozen.
			if writes && r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/secrets") {
				c.Edit(vpaLease, `{"spec": {"holderIdentity": "another", "leaseDurationSeconds": 3600}}`)
				<-r.Context().Done()
				lost.Store(true)
			}
			return response, err
		})
	})
	stopAtAnother := func(p report.Progress) {
		if strings.Contains(p.Waiting, "another") {
			stop()
		}
	}
	engine, err := lifecycle.New(config, lifecycle.Options{Catalog: podless(), LeaseDuration: 6 * time.Second, Progress: stopAtAnother})
	require.NoError(t, err)
	_, err = engine.Apply(ctx, []lifecycle.Change{
		{Name: "vpa", Values: map[string]any{"recommender": map[string]any{"replicas": 3}}},
	}, lifecycle.RunOptions{})
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, lost.Load())
	assert.Zero(t, late.Load())
	assert.Contains(t, c.Text(recommender), `"replicas":1`)
}

func TestAnOlderAddonctlLeavesANewerOnesWorkAlone(t *testing.T) {
	c := start(t)
	c.Change(0, "enable", "vpa", "--no-wait")
	c.Edit("ConfigMap kube-system/addonctl-vpa", `{"data": {"record.json": "{\"format\": 99, \"writer\": \"9.0.0\"}"}}`)
	c.Quiet(func() {
		for _, command := range []string{"enable", "disable", "reconcile"} {
			assert.Contains(t, kit.Finding(t, addon.AddonctlTooOld, c.Change(1, command, "vpa").Addons...).Remedy, "9.0.0")
		}
	})
}

func TestStatusOutlastsAnObjectThatChangesUnderIt(t *testing.T) {
	c := start(t)
	apply(t, connect(t, c.Config, podless()), true, enableVPA)
	c.Kubectl("rollout", "restart", "deployment/vpa-recommender", "-n", kit.System)
	var raced atomic.Bool
	config := rest.CopyConfig(c.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodPut && strings.HasSuffix(request.URL.Path, "/vpa-recommender") && !raced.Swap(true) {
				c.Edit(recommender, `{"spec": {"replicas": 3}}`)
			}
			return next.RoundTrip(request)
		})
	})
	status, err := connect(t, config, podless()).Status(t.Context(), []string{"vpa"})
	require.NoError(t, err)
	assert.Contains(t, kit.Finding(t, addon.Drifted, status.Addons...).Message, "spec.replicas")
}

func TestAPinnedImageIsShown(t *testing.T) {
	c := start(t)
	result := c.Change(0, "enable", "vpa", "--no-wait", "--set", "updater.image.tag=1.5.1,recommender.image.tag=1.6.0")
	assert.Equal(t, "updater.image.tag is 1.5.1, so what runs may not be VPA 1.6.0",
		kit.Finding(t, addon.ImagePinned, result.Addons...).Message)
}
