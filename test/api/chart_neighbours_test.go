package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

func TestChartsKeepWhatTheyFindAndShare(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"shared-crd", aSharedCRDGetsBothChartsFieldsAndSurvivesAPurge},
		{"adopted", whatWasThereBeforeOutlivesARollbackAndDisable},
		{"owned-claim", aClaimOutlivesItsOwner},
		{"lost-release", aLostReleaseChangesNoPassword},
		{"used-config", aConfigMapThatAPodUsesNeedsATakeOver},
		{"grown-claim", aRollbackLeavesAClaimItsSize},
		{"others-webhook", someoneElsesDeadWebhookRefusesTheWholeChange},
		{"pod-webhook", aDeadWebhookLetsAHooksPodPass},
		{"kept-hook", aHookThatIsKeptRunsAgain},
		{"stopped", aStoppedChangeStillRepairs},
		{"provider", aProviderStaysWhileItsDependentDoes},
		{"defaults", aRollbackRestoresTheDefinitionsValues},
		{"hotfix", aTakeOverKeepsAnEditedPodTemplate},
		{"helm-4-keys", aKeyThatHelm4WroteLeavesTheSecret},
		{"misplaced", aFieldThatTheSchemaLacksIsDropped},
	})
}

func aSharedCRDGetsBothChartsFieldsAndSurvivesAPurge(s site) {
	second := s.beside("second")
	wider := strings.ReplaceAll(crdOf(crdVersion("v1", true, "size", "colour")), "NAME", s.name)
	s.enable(0, s.chart("1.0.0", widgetCRD))
	second.enable(0, second.chart("0.1.0", wider))
	s.do(0, "reconcile")
	assert.Contains(s.T, s.Text(s.crd()), "colour")
	s.rests()
	second.rests()
	assert.Contains(s.T, s.refused(1, "disable", s.name, "--purge", "--yes", "--force"), second.name+" brings this CRD too")

	s.do(0, "disable")
	second.do(0, "reconcile")
	second.do(0, "disable", "--purge", "--yes")
	s.absent(s.crd())
}

func whatWasThereBeforeOutlivesARollbackAndDisable(s site) {
	s.plant(secretOf("login", "password: mine") + configMapOf("theirs", "a: b"))
	defer s.stays(s.ref("Secret", "login"), s.ref("ConfigMap", "theirs"))()
	login := secretOf("login", "password: '{{ .Values.password | default (randAlpha 9) }}'")
	s.enable(0, s.chart("1.0.0", login, "values.yaml", "password: ''"))
	assert.Equal(s.T, "mine", s.secret("login", "password"))
	s.do(0, "update", "--set", "password=rotated")
	assert.Equal(s.T, "rotated", s.secret("login", "password"))

	failing := s.chart("1.0.0", login+configMapOf("theirs", "a: c")+jobOf(hookOf("check", "post-upgrade", 0, ""), "fails"))
	assert.Contains(s.T, keptIn(s.moveTo(1, failing)), s.ref("ConfigMap", "theirs"))
	assert.Contains(s.T, keptIn(s.do(0, "disable")), s.ref("Secret", "login"))
}

func aClaimOutlivesItsOwner(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	owner := fmt.Sprintf("data, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: settings, uid: %s}]",
		s.field(s.ref("ConfigMap", "settings"), ".metadata.uid"))
	s.plant(yamlOf("PersistentVolumeClaim", owner, claimSpec))
	s.do(0, "disable")
	assert.Empty(s.T, s.field(s.ref("PersistentVolumeClaim", "data"), ".metadata.ownerReferences"))
}

func aLostReleaseChangesNoPassword(s site) {
	s.enable(0, s.chart("1.0.0", secretOf("login", "password: {{ randAlpha 12 }}")))
	password := s.secret("login", "password")
	s.Kubectl("delete", "secret", "-n", s.name, "-l", "owner=helm")
	s.do(0, "reconcile")
	assert.Equal(s.T, password, s.secret("login", "password"))
	s.rests()
}

func aConfigMapThatAPodUsesNeedsATakeOver(s site) {
	s.plant(settingsOf("theirs") + yamlOf("ServiceAccount", "default", "") +
		yamlOf("Pod", "user", "spec: {containers: [{name: main, image: demo, envFrom: [{configMapRef: {name: settings}}]}]}"))
	chart := s.chart("1.0.0", settingsOf("ours"))
	assert.Contains(s.T, s.refused(1, "enable", s.name, "-n", s.name, "--chart", chart), "the pod user uses it")
	s.enable(0, chart, "--take-over")
	assert.Equal(s.T, "ours", s.setting("word"))
}

func aRollbackLeavesAClaimItsSize(s site) {
	s.Plant("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: grows}, provisioner: example.test/x, " +
		"allowVolumeExpansion: true}")
	claim := yamlOf("PersistentVolumeClaim", "data",
		"spec: {storageClassName: grows, accessModes: [ReadWriteOnce], resources: {requests: {storage: {{ .Values.size }} }}}")
	s.enable(0, s.chart("1.0.0", wordFromValues+claim, "values.yaml", "{word: one, size: 1Gi}"), "--no-wait")
	s.Kubectl("patch", "pvc", "data", "-n", s.name, "--subresource=status", "-p", `{"status": {"phase": "Bound"}}`)
	s.do(0, "update", "--set", "word=two,size=2Gi")
	s.do(0, "rollback")
	assert.Equal(s.T, "one", s.setting("word"))
	assert.Equal(s.T, "2Gi", s.field(s.ref("PersistentVolumeClaim", "data"), ".spec.resources.requests.storage"))
}

func someoneElsesDeadWebhookRefusesTheWholeChange(s site) {
	s.enable(0, s.chart("1.0.0", secretOf("first", "word: {{ .Values.word }}")+wordFromValues, "values.yaml", wordDefault))
	s.plant(webhookOf("Fail", ""))
	s.Eventually("the webhook is in force", func() bool {
		return s.TryKubectl("", "create", "configmap", "probe", "-n", s.name, "--dry-run=server").Code != 0
	})
	assert.Contains(s.T, s.refused(1, "update", s.name, "--set", "word=two"), "check."+s.name+".test")
}

func aDeadWebhookLetsAHooksPodPass(s site) {
	webhook := strings.Replace(webhookOf("Fail", ""), "[configmaps]", "[pods]", 1)
	s.enable(0, s.chart("1.0.0", webhook+jobOf(hookOf("before", "pre-upgrade,pre-delete", 0, ""), "works")), "--no-wait")
	configuration := "ValidatingWebhookConfiguration " + s.name
	for _, result := range []report.Result{s.do(0, "update", "--set", "word=two", "--no-wait"), s.do(0, "disable")} {
		steps := kit.Steps(result)
		require.Contains(s.T, steps, "update "+configuration)
		assert.Less(s.T, slices.Index(steps, "update "+configuration), slices.Index(steps, "hook "+s.ref("Job", "before")))
	}
}

func aHookThatIsKeptRunsAgain(s site) {
	kept := `before, annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/resource-policy: keep}`
	s.enable(0, s.chart("1.0.0", wordFromValues+jobOf(kept, "works"), "values.yaml", wordDefault))
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, []string{"before@", "before@one"}, s.ran())
}

func aStoppedChangeStillRepairs(s site) {
	s.enable(1, s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("after", "post-install", 0, ""), "fails")))
	s.Remove(s.ref("ConfigMap", "settings"))
	s.finding(addon.HookFailed, s.do(1, "reconcile"))
	assert.Equal(s.T, "one", s.setting("word"))
}

func aProviderStaysWhileItsDependentDoes(s site) {
	user := s.beside("user")
	stubborn := user.chart("1.0.0", jobOf(hookOf("farewell", "pre-delete", 0, ""), "fails"))
	s.apply(0, s.definition(s.chart("1.0.0", settingsOf("one")), "")+s.addon("enabled: true")+
		user.definition(stubborn, "needs: [{addon: "+s.name+"}]")+user.addon("enabled: true"))
	s.finding(addon.StillNeeded, s.apply(1, s.addon("enabled: false")+user.addon("enabled: false")))
	s.requireReady("1.0.0")
}

func aRollbackRestoresTheDefinitionsValues(s site) {
	chart := s.chart("1.0.0", wordFromValues, "values.yaml", wordDefault)
	s.apply(0, s.definition(chart, "values: {word: two}")+s.addon("enabled: true"))
	s.apply(0, s.definition(chart, "values: {word: three}"))
	assert.Equal(s.T, "three", s.setting("word"))
	s.do(0, "rollback")
	assert.Equal(s.T, "two", s.setting("word"))
	s.rests()

	s.plant(secretOf("source", "values.yaml: 'word: four'"))
	s.apply(0, s.addon("valuesFrom: [{secret: source}]"))
	s.Edit(s.ref("Secret", "source"), `{"stringData": {"values.yaml": "word: five"}}`)
	s.do(0, "reconcile")
	assert.Contains(s.T, s.refused(2, "rollback", s.name), "what valuesFrom reads has changed")
}

func aTakeOverKeepsAnEditedPodTemplate(s site) {
	s.helm(programs.Helm3, "install", s.chart("1.0.0", workloadOf("Deployment", "demo", "", "")))
	s.Kubectl("set", "image", "deployment/demo", "main=hotfix", "-n", s.name)
	s.finding(addon.ObjectKept, s.do(0, "enable", "--take-over"))
	assert.Equal(s.T, "hotfix", s.field(s.ref("Deployment", "demo"), firstImage))
	s.rests()
	s.Kubectl("set", "image", "deployment/demo", "main=drift", "-n", s.name)
	s.do(0, "reconcile")
	assert.Equal(s.T, "demo", s.field(s.ref("Deployment", "demo"), firstImage))
}

func aKeyThatHelm4WroteLeavesTheSecret(s site) {
	s.helm(programs.Helm4, "install", s.chart("1.0.0", secretOf("login", "old: a, new: b")))
	s.do(0, "enable", "--take-over")
	s.moveTo(0, s.chart("2.0.0", secretOf("login", "new: b")))
	assert.Empty(s.T, s.secret("login", "old"))
	assert.Equal(s.T, "b", s.secret("login", "new"))
}

func aFieldThatTheSchemaLacksIsDropped(s site) {
	workload := workloadOf("Deployment", "demo", "image: '{{ .Values.word }}', misplaced: true", "")
	s.enable(0, s.chart("1.0.0", workload, "values.yaml", wordDefault))
	s.rests()
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, "two", s.field(s.ref("Deployment", "demo"), firstImage))
}
