package api

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestChartHooksAndRollbacks(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"moments", hooksRunAtHelmsMoments},
		{"weights", hooksRunByWeightAndThenByName},
		{"policies", hooksGoByTheirDeletePolicies},
		{"certificates", hooksWithTheirOwnRBACRunAroundEachChange},
		{"failed-install", aFailedHookFailsTheInstall},
		{"failed-upgrade", aFailedHookTakesTheUpgradeBack},
		{"recorded", aRecordedHookNeverRunsAgain},
		{"killed", aKilledCommandsHookIsNotStartedTwice},
		{"test-hooks", testHooksAreNotInstalled},
		{"failed-delete", aFailedDeleteHookStopsDisableUntilItIsForced},
		{"patched-hook", patchesReachHooks},
		{"becomes-hook", anObjectCanBecomeAHookAndComeBack},
		{"data-hooks", aHookThatHoldsDataIsNeverRecreated},
		{"generated", aHookMayHaveAGeneratedName},
		{"stuck-hook", aHookThatNeverEndsFailsAtTheTimeout},
		{"stuck-pods", aChangeThatIsNeverReadyGoesBackAtTheTimeout},
		{"failed-proof", aFailedProofTakesTheChangeBack},
		{"retries", aFailedChangeIsRetriedAsOftenAsAsked},
		{"migrated", nothingGoesBackBehindAnUpgradeHook},
		{"same-version", aChangeOfValuesGoesBackDespiteItsHook},
		{"moved-storage", nothingGoesBackBehindAMovedStorageVersion},
	})
}

var wordFromValues = settingsOf("{{ .Values.word }}")

const wordDefault = "word: one"

func hooksRunAtHelmsMoments(s site) {
	template := wordFromValues
	for _, operation := range []string{"install", "upgrade", "rollback", "delete"} {
		for _, event := range []string{"pre-" + operation, "post-" + operation} {
			template += jobOf(hookOf(event, event, 0, ""), "works")
		}
	}
	chart := s.chart("1.0.0", template, "values.yaml", wordDefault)
	s.Quiet(func() {
		assert.Subset(s.T, kit.Steps(s.enable(0, chart, "--dry-run")),
			[]string{"hook " + s.ref("Job", "pre-install"), "hook " + s.ref("Job", "post-install")})
	})
	s.enable(0, chart)
	assert.Equal(s.T, []string{"pre-install@", "post-install@one"}, s.ran())
	s.rests()
	s.Remove(s.ref("ConfigMap", "settings"), s.ref("Job", "pre-install"))
	s.do(0, "reconcile")
	assert.Empty(s.T, s.ran(), "a repair runs no hook")
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, []string{"pre-upgrade@one", "post-upgrade@two"}, s.ran())
	s.do(0, "rollback")
	assert.Equal(s.T, []string{"pre-rollback@two", "post-rollback@one"}, s.ran())
	s.do(0, "disable")
	assert.Equal(s.T, []string{"pre-delete@one", "post-delete@"}, s.ran())
	assert.Empty(s.T, s.revisions())
	s.rests()
	s.do(0, "enable")
	assert.Equal(s.T, []string{"pre-install@", "post-install@one"}, s.ran())
}

func hooksRunByWeightAndThenByName(s site) {
	wait := s.background("enable", s.name, "-n", s.name, "--chart", s.chart("1.0.0", settingsOf("one")+
		jobOf(hookOf("a", "pre-install", 10, ""), "works")+jobOf(hookOf("c", "pre-install", 2, ""), "hangs")+
		jobOf(hookOf("b", "pre-install", 2, ""), "works")+jobOf(hookOf("d", "pre-install", -5, ""), "works")))
	s.awaitJob("c")
	state := s.State(1, s.name)
	assert.Equal(s.T, v1alpha1.PhaseProgressing, state.Phase)
	assert.Contains(s.T, kit.Finding(s.T, addon.ChangePending, state).Message, s.ref("Job", "c"))
	s.absent(s.ref("Job", "a"), s.ref("ConfigMap", "settings"))
	s.jobs.succeed(s.name, "c")
	wait(0)
	assert.Equal(s.T, []string{"d@", "b@", "c@", "a@"}, s.ran())
}

func hooksGoByTheirDeletePolicies(s site) {
	const events = "pre-install,pre-upgrade"
	s.enable(0, s.chart("1.0.0", wordFromValues+
		jobOf(hookOf("default", events, 0, ""), "works")+
		jobOf(hookOf("on-success", events, 1, "hook-succeeded"), "works")+
		jobOf(hookOf("on-failure", events, 2, "before-hook-creation,hook-failed"), `{{ .Values.last }}`),
		"values.yaml", "{word: one, last: works}"))
	s.absent(s.ref("Job", "on-success"))
	first := s.field(s.ref("Job", "default"), ".metadata.uid")
	s.Object(s.ref("Job", "on-failure"))
	s.do(1, "update", "--set", "last=fails")
	assert.NotEqual(s.T, first, s.field(s.ref("Job", "default"), ".metadata.uid"))
	s.absent(s.ref("Job", "on-success"), s.ref("Job", "on-failure"))
}

// The chart has the shape of those whose Jobs make a certificate, and put it into their webhook.
func hooksWithTheirOwnRBACRunAroundEachChange(s site) {
	const around, policy = "pre-install,pre-upgrade,post-install,post-upgrade", "before-hook-creation,hook-succeeded"
	account, role := s.ref("ServiceAccount", "certgen"), "ClusterRole "+s.name
	chart := s.chart("1.0.0", wordFromValues+
		yamlOf("ServiceAccount", hookOf("certgen", around, 0, policy), "")+yamlOf("ClusterRole", hookOf("NAME", around, 0, policy), "")+
		jobOf(hookOf("create", "pre-install,pre-upgrade", 0, policy), "hangs")+
		jobOf(hookOf("patch", "post-install,post-upgrade", 0, policy), "hangs"), "values.yaml", wordDefault)
	for _, args := range [][]string{{"enable", s.name, "-n", s.name, "--chart", chart}, {"update", s.name, "--set", "word=two"}} {
		wait := s.background(args...)
		for _, job := range []string{"create", "patch"} {
			s.awaitJob(job)
			s.Object(account)
			s.Object(role)
			s.jobs.succeed(s.name, job)
		}
		wait(0)
		s.absent(account, role, s.ref("Job", "create"), s.ref("Job", "patch"))
		s.rests()
	}
	assert.Equal(s.T, []string{"create@", "patch@one", "create@one", "patch@two"}, s.ran())
}

// background starts a command. What it returns waits for its end.
func (s site) background(args ...string) (wait func(status int)) {
	var printed strings.Builder
	cmd := programs.AddonctlCommand(s.T, s.Kubeconfig, append(args, patient)...)
	cmd.Stdout, cmd.Stderr = &printed, &printed
	require.NoError(s.T, cmd.Start())
	return func(status int) {
		s.T.Helper()
		if status < 0 {
			require.NoError(s.T, cmd.Process.Kill())
		}
		_ = cmd.Wait() // The status says it all.
		require.Equal(s.T, status, cmd.ProcessState.ExitCode(), printed.String())
	}
}

func (s site) awaitJob(name string) {
	s.T.Helper()
	s.Eventually("the Job "+name+" exists", func() bool { return s.Find(s.ref("Job", name)) != nil })
}

func aFailedHookFailsTheInstall(s site) {
	chart := s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("setup", "pre-install", 0, ""), "{{ .Values.image }}"),
		"values.yaml", "image: fails")
	failure := s.finding(addon.HookFailed, s.enable(1, chart))
	assert.Equal(s.T, s.ref("Job", "setup"), failure.Object.String())
	assert.Contains(s.T, failure.Message, "the database refuses")
	assert.Contains(s.T, failure.Detail, "starting")
	s.absent(s.ref("ConfigMap", "settings"))
	kit.Finding(s.T, addon.HookFailed, s.State(1, s.name))
	s.Quiet(func() { s.do(1, "reconcile") })
	s.do(1, "reconcile", "--retry")
	s.do(0, "update", "--set", "image=works")
	assert.Equal(s.T, []string{"setup@", "setup@", "setup@"}, s.ran(), "what follows a failed install is an install")
	s.requireReady("1.0.0")
}

func aFailedHookTakesTheUpgradeBack(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	for _, event := range []string{"pre-upgrade", "post-upgrade"} {
		next := s.chart("2.0.0", settingsOf("two")+configMapOf("new", "")+jobOf(hookOf("migrate", event, 0, ""), "fails"))
		assert.Contains(s.T, s.printed(1, "update", s.name, "--chart", next, patient), "the database refuses", event)
		assert.Equal(s.T, "one", s.setting("word"), event)
		s.absent(s.ref("ConfigMap", "new"))
		state := s.State(1, s.name)
		assert.Equal(s.T, "1.0.0", state.Version)
		kit.Finding(s.T, addon.ChangeRolledBack, state)
		s.Quiet(func() { s.do(1, "reconcile") })
	}
	assert.Equal(s.T, []string{"migrate@one", "migrate@two"}, s.ran())
}

func aRecordedHookNeverRunsAgain(s site) {
	wait := s.background("enable", s.name, "-n", s.name, "--chart", s.chart("1.0.0", settingsOf("one")+
		jobOf(hookOf("first", "pre-install", 1, ""), "works")+jobOf(hookOf("second", "pre-install", 2, ""), "hangs")))
	s.awaitJob("second")
	s.Remove(s.ref("Job", "first"))
	s.jobs.succeed(s.name, "second")
	wait(0)
	assert.Equal(s.T, []string{"first@", "second@"}, s.ran())
}

func aKilledCommandsHookIsNotStartedTwice(s site) {
	wait := s.background("enable", s.name, "-n", s.name, "--chart", s.chart("1.0.0", settingsOf("one")+
		jobOf(hookOf("first", "pre-install", 1, ""), "works")+jobOf(hookOf("second", "post-install", 2, ""), "hangs")))
	s.awaitJob("second")
	wait(-1)
	s.Remove("Lease kube-system/addonctl-" + s.name) // That spares the wait until it expires.
	assert.NotEqual(s.T, v1alpha1.PhaseReady, s.State(1, s.name).Phase)
	s.jobs.succeed(s.name, "second")
	s.do(0, "reconcile")
	assert.Equal(s.T, []string{"first@", "second@one"}, s.ran())
	assert.Equal(s.T, []string{"deployed"}, s.revisions())
}

func testHooksAreNotInstalled(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("check", "test", 0, ""), "works")+
		configMapOf(hookOf("fixture", "test-success", 0, ""), "")))
	s.absent(s.ref("Job", "check"), s.ref("ConfigMap", "fixture"))
	assert.Empty(s.T, s.ran())
}

func aFailedDeleteHookStopsDisableUntilItIsForced(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("drain", "pre-delete", 0, ""), "fails")))
	assert.Contains(s.T, s.finding(addon.HookFailed, s.do(1, "disable")).Remedy, "--force")
	assert.Equal(s.T, "one", s.setting("word"))
	s.do(0, "disable", "--force")
	s.absent(s.ref("ConfigMap", "settings"))
	assert.Equal(s.T, []string{"drain@one"}, s.ran())
}

func patchesReachHooks(s site) {
	s.declare(0, s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("setup", "pre-install", 0, ""), "fails")),
		`patches: [{target: {kind: Job}, patch: '[{op: replace, path: /spec/template/spec/containers/0/image, value: mirrored}]'}]`)
	assert.Equal(s.T, "mirrored", s.field(s.ref("Job", "setup"), ".spec.template.spec.containers[0].image"))
}

func aHookThatNeverEndsFailsAtTheTimeout(s site) {
	s.declare(0, s.chart("1.0.0", wordFromValues+jobOf(hookOf("stuck", "post-upgrade", 0, ""), "hangs"), "values.yaml", wordDefault), "")
	assert.Contains(s.T, s.printed(1, s.applying(s.addon("timeout: 1s, values: {word: two}"))...), "has not ended within 1s")
	assert.Equal(s.T, "one", s.setting("word"))
}

var agentFromValues = workloadOf("DaemonSet", "agent", `image: "{{ .Values.image }}"`, "")

func aChangeThatIsNeverReadyGoesBackAtTheTimeout(s site) {
	s.enable(0, s.chart("1.0.0", agentFromValues, "values.yaml", "image: works"))
	s.finding(addon.ChangeRolledBack, s.apply(1, s.addon("timeout: 1s, values: {image: hangs}")))
	assert.Equal(s.T, "works", s.field(s.ref("DaemonSet", "agent"), ".spec.template.spec.containers[0].image"))
	s.Quiet(func() { s.do(1, "reconcile") })
	s.apply(0, s.addon("timeout: 5m, values: {image: better}"))
	s.requireReady("1.0.0")
}

// provenByWord is a proof that fails while the word is "bad".
const provenByWord = `proofs: [{name: word, get: {path: /api/v1/namespaces/NAME/configmaps/settings, expect: "self.data.word != 'bad'"}}]`

func aFailedProofTakesTheChangeBack(s site) {
	chart := s.chart("1.0.0", wordFromValues, "values.yaml", wordDefault)
	result := s.apply(0, s.definition(chart, provenByWord)+s.addon("enabled: true"))
	assert.NotContains(s.T, kit.Codes(result.Addons...), addon.NoProof)
	assert.Equal(s.T, []report.Proof{{Name: "word", Verdict: addon.Passed}}, s.State(0, s.name).Proofs)
	s.finding(addon.ChangeRolledBack, s.apply(1, s.addon("timeout: 1s, values: {word: bad}")))
	assert.Equal(s.T, "one", s.setting("word"))
}

// ahead is the same cluster behind a proxy whose answers bear a later time.
func (s site) ahead(by time.Duration) site {
	target, err := url.Parse(s.Config.Host)
	require.NoError(s.T, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(later(s.Config, by))
	require.NoError(s.T, err)
	server := httptest.NewServer(proxy)
	s.T.Cleanup(server.Close)
	folder := s.folder("kubeconfig", `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}],
  clusters: [{name: c, cluster: {server: "`+server.URL+`"}}]}`)
	s.Cluster.Cluster = &sandbox.Cluster{Kubeconfig: folder + "/kubeconfig"}
	return s
}

func aFailedChangeIsRetriedAsOftenAsAsked(s site) {
	s.enable(0, s.chart("1.0.0", wordFromValues+jobOf(hookOf("migrate", "pre-upgrade", 0, ""), "fails"), "values.yaml", wordDefault))
	s.apply(1, s.addon("retries: 1, timeout: 1h, values: {word: two}"))
	assert.Len(s.T, s.ran(), 1)
	s.ahead(2*time.Minute).do(1, "reconcile")
	assert.Len(s.T, s.ran(), 1, "the retry")
	s.ahead(30*time.Minute).do(1, "reconcile")
	assert.Empty(s.T, s.ran(), "no retry is left")
	assert.Equal(s.T, "one", s.setting("word"))
}

func nothingGoesBackBehindAnUpgradeHook(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	next := s.chart("2.0.0", settingsOf("two")+jobOf(hookOf("migrate", "pre-upgrade", 0, ""), "works")+jobOf("check", "fails"))
	assert.Contains(s.T, s.finding(addon.RollbackUnsafe, s.moveTo(1, next)).Message, "migrate")
	assert.Equal(s.T, "two", s.setting("word"))
	assert.Contains(s.T, s.refused(1, "rollback", s.name), "--force")
	s.do(0, "rollback", "--force")
	assert.Equal(s.T, "one", s.setting("word"))
	s.requireReady("1.0.0")
}

func aChangeOfValuesGoesBackDespiteItsHook(s site) {
	s.enable(0, s.chart("1.0.0", wordFromValues+jobOf(hookOf("migrate", "pre-upgrade", 0, ""), "works")+
		`{{ if eq .Values.word "bad" }}`+jobOf("check", "fails")+"{{ end }}", "values.yaml", wordDefault))
	s.finding(addon.ChangeRolledBack, s.do(1, "update", "--set", "word=bad"))
	assert.Equal(s.T, "one", s.setting("word"))
	s.absent(s.ref("Job", "check"))
}

func nothingGoesBackBehindAMovedStorageVersion(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+widgetCRD))
	s.plant(widgetOf("mine", "size: large"))
	moved := crdOf(crdVersion("v1", false, "size"), crdVersion("v2", true, "size"))
	unsafe := s.finding(addon.RollbackUnsafe, s.moveTo(1, s.chart("2.0.0", settingsOf("two")+moved+jobOf("check", "fails"))))
	assert.Contains(s.T, unsafe.Message, "v2")
	assert.Equal(s.T, "two", s.setting("word"))
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())
}

func anObjectCanBecomeAHookAndComeBack(s site) {
	plain := settingsOf("plain")
	s.enable(0, s.chart("1.0.0", plain))
	s.moveTo(0, s.chart("2.0.0", configMapOf(hookOf("settings", "pre-install,pre-upgrade", 0, ""), "word: hook")))
	assert.Equal(s.T, "hook", s.setting("word"))
	s.rests()
	s.moveTo(0, s.chart("3.0.0", plain))
	assert.Equal(s.T, "plain", s.setting("word"))
	s.rests()
	s.do(0, "disable")
	s.absent(s.ref("ConfigMap", "settings"))
}

func aHookThatHoldsDataIsNeverRecreated(s site) {
	const events = "pre-install,pre-upgrade"
	s.enable(0, s.chart("1.0.0", wordFromValues+yamlOf("PersistentVolumeClaim", hookOf("data", events, 0, ""), claimSpec)+
		strings.Replace(widgetCRD, "widgets.NAME.test", hookOf("widgets.NAME.test", events, 0, ""), 1)+widgetOf("default", "size: small"),
		"values.yaml", wordDefault))
	defer s.stays(s.ref("PersistentVolumeClaim", "data"), s.crd())()
	s.do(0, "update", "--set", "word=two")
	s.do(0, "disable")
}

func aHookMayHaveAGeneratedName(s site) {
	job := strings.Replace(jobOf(hookOf("setup-", "pre-install,pre-upgrade", 0, "hook-succeeded"), "works"), "{name:", "{generateName:", 1)
	s.enable(0, s.chart("1.0.0", wordFromValues+job, "values.yaml", wordDefault))
	s.do(0, "update", "--set", "word=two")
	assert.Regexp(s.T, `^setup-\w+@ setup-\w+@one$`, strings.Join(s.ran(), " "))
	assert.Empty(s.T, s.Kubectl("get", "jobs", "-n", s.name, "-o", "name"))
}
