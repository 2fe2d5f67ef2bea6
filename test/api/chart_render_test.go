package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

func TestChartRendersAndCRDs(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"unusable", anUnusableChartChangesNothing},
		{"stack", theObjectsAreThoseOfPlainHelm},
		{"typed", setTakesItsTypeFromTheSchemaThenTheDefault},
		{"random", randomKeysAreFrozenForARevision},
		{"reuse", aChartCanLookItsSecretUp},
		{"first-time", anInstallsRenderStaysUntilAChange},
		{"asked-api", aChartIsRenderedAgainWhenAnAskedAPIComesOrGoes},
		{"large", aRenderOfMegabytesIsStored},
		{"paused", aPauseStopsRepair},
		{"crd-folder", func(s site) { crdsAreUpgradedAndKeptUnlessPurged(s, "crds/widgets.yaml") }},
		{"crd-template", func(s site) { crdsAreUpgradedAndKeptUnlessPurged(s, "templates/widgets.yaml") }},
		{"crd-dropped", aDroppedCRDStays},
		{"crd-loss", aCRDThatWouldLoseUsersFieldsIsRefused},
		{"crd-deleted", aDeletedCRDComesBack},
		{"finalized", objectsWithFinalizersGoBeforeTheirController},
		{"crd-refusal", aChangeThatOnlyItsNewCRDRefusesGoesBackWhole},
		{"empty", aChartMayRenderNothingOrOnlyACronJob},
		{"no-namespace", anObjectInAMissingNamespaceIsRefused},
		{"expiring", aJobThatDeletesItselfIsNotRunAgain},
		{"keep-policy", theKeepPolicyIsHonoured},
		{"outside", whatTheAddOnMakesOutsideItsReleaseStays},
	})
}

// It comes first, so that not even addonctl's own CRDs may be written.
func anUnusableChartChangesNothing(s site) {
	const head = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"
	for cause, files := range map[string][]string{
		"absent":            {"Chart.yaml", head + "dependencies: [{name: absent, version: 1.0.0}]"},
		"library":           {"Chart.yaml", head + "type: library"},
		">=1.99":            {"Chart.yaml", head + "kubeVersion: '>=1.99'"},
		"name your cluster": {"templates/all.yaml", `{{ required "name your cluster" .Values.cluster }}`},
		"replicas":          {"values.yaml", "replicas: many", "values.schema.json", `{"properties": {"replicas": {"type": "integer"}}}`},
		`"env" not defined`: {"templates/all.yaml", settingsOf(`{{ env "HOME" }}`)},
		"memory":            {"templates/all.yaml", `{{ repeat 2000000000 "many" }}`},
	} {
		assert.Contains(s.T, s.refused(2, "enable", s.name, "--chart", s.chart("1.0.0", settingsOf("one"), files...)), cause)
	}
}

// stackObjects is all that the chart makes, without what differs between any two installs and without our label.
func (s site) stackObjects() map[string]map[string]any {
	objects := map[string]map[string]any{}
	listed := s.Kubectl("get", "deployments,daemonsets,cronjobs,serviceaccounts,configmaps,shelves", "-n", s.name, "-o", "json")
	list, err := s.Parse(listed)[0].ToList()
	require.NoError(s.T, err)
	for _, o := range append(list.Items, *s.Object("RoleBinding kube-system/" + s.name + "-reader")) {
		labels := o.GetLabels()
		delete(labels, addon.AddonLabel)
		o.SetLabels(labels)
		objects[kit.Ref(&o)] = essence(&o)
	}
	return objects
}

func theObjectsAreThoseOfPlainHelm(s site) {
	const chart = "testdata/charts/stack"
	first, next := []string{"--set", "global.team=edge"}, []string{"--set", "global.team=edge,extra.enabled=true,replicas=3"}
	s.Quiet(func() { assert.Contains(s.T, diffsIn(s.enable(0, chart, append(first, "--dry-run")...)), "team: edge") })
	s.finding(addon.NoProof, s.enable(0, chart, first...))
	installed := s.stackObjects()
	require.Len(s.T, installed, 8)
	s.rests()
	s.Quiet(func() {
		s.enable(0, chart, first...)
		assert.Regexp(s.T, `-\s+replicas: 1\n\+\s+replicas: 3`, diffsIn(s.do(0, "update", append(next, "--dry-run")...)))
	})
	s.do(0, "update", next...)
	upgraded := s.stackObjects()
	s.rests()
	history := s.history()
	require.Len(s.T, history, 2)
	assert.ElementsMatch(s.T, []string{"extra.enabled", "replicas"}, history[1].Changed)
	s.do(0, "disable")
	s.absent("RoleBinding kube-system/" + s.name + "-reader")

	s.helm(programs.Helm3, "install", chart, first...)
	assert.Equal(s.T, s.stackObjects(), installed)
	s.helm(programs.Helm3, "upgrade", chart, next...)
	assert.Equal(s.T, s.stackObjects(), upgraded)
}

func setTakesItsTypeFromTheSchemaThenTheDefault(s site) {
	chart := s.chart("1.0.0", configMapOf("settings", "all: {{ toJson .Values | quote }}"),
		"values.yaml", "{tag: latest, port: 80}", "values.schema.json", `{"properties": {"account": {"type": "string"}}}`)
	unknown := s.finding(addon.UnknownValue, s.enable(0, chart, "--set", "tag=7,port=81,account=123,tpyo=5"))
	assert.JSONEq(s.T, `{"tag": "7", "port": 81, "account": "123", "tpyo": 5}`, s.setting("all"))
	assert.Equal(s.T, addon.Warning, unknown.Severity)
	assert.Contains(s.T, unknown.Message, "tpyo")
	assert.NotContains(s.T, kit.Codes(s.do(0, "update", "--unset", "tpyo", "--set", "tag=8").Addons...), addon.UnknownValue)
	assert.JSONEq(s.T, `{"tag": "8", "port": 81, "account": "123"}`, s.setting("all"))
}

func randomKeysAreFrozenForARevision(s site) {
	chart := s.chart("1.0.0", wordFromValues+secretOf("key", "key: {{ randAlpha 20 }}"), "values.yaml", wordDefault)
	s.enable(0, chart)
	key := s.secret("key", "key")
	s.rests()
	s.Quiet(func() { s.moveTo(0, chart) })
	s.Remove(s.ref("Secret", "key"))
	s.do(0, "reconcile")
	s.loseRecord()
	s.do(0, "reconcile")
	assert.Equal(s.T, key, s.secret("key", "key"))
	assert.Equal(s.T, []string{"deployed"}, s.revisions())
	s.do(0, "update", "--set", "word=two")
	assert.NotEqual(s.T, key, s.secret("key", "key"))
	s.do(0, "rollback")
	assert.Equal(s.T, key, s.secret("key", "key"))
	s.rests()
}

func aChartCanLookItsSecretUp(s site) {
	const reused = `{{ dig "data" "key" (randAlpha 20 | b64enc) (lookup "v1" "Secret" .Release.Namespace "key") }}`
	s.enable(0, s.chart("1.0.0", wordFromValues+yamlOf("Secret", "key", "data: {key: "+reused+" }"), "values.yaml", wordDefault))
	key := s.secret("key", "key")
	s.rests()
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, key, s.secret("key", "key"))
}

func anInstallsRenderStaysUntilAChange(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf(`{{ if .Release.IsInstall }}Ignore{{ else }}Fail{{ end }}`), "values.yaml", wordDefault))
	s.rests()
	assert.Equal(s.T, "Ignore", s.setting("word"))
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, "Fail", s.setting("word"))
}

func aChartIsRenderedAgainWhenAnAskedAPIComesOrGoes(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+`{{ if .Capabilities.APIVersions.Has "NAME.test/v1" }}`+
		widgetOf("monitor", "size: small")+"{{ end }}"))
	s.beside("unasked").plantWidgets()
	s.rests()
	s.plantWidgets()
	s.do(0, "reconcile")
	assert.Contains(s.T, s.widgets(), "monitor=small")
	s.rests()
	s.Remove(s.crd())
	s.Eventually("the API is gone", func() bool { return !strings.Contains(s.Kubectl("api-versions"), s.name+".test") })
	s.do(0, "reconcile")
	assert.Equal(s.T, []string{"superseded", "superseded", "deployed"}, s.revisions())
	s.rests()
}

// plantWidgets makes the CRD, and a user's object of it.
func (s site) plantWidgets() {
	s.plant(widgetCRD + widgetOf("mine", "size: large"))
}

func aRenderOfMegabytesIsStored(s site) {
	const template = `{{ range until 7 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: part-{{ . }} }
data: {text: {{ repeat 50000 "0123456789" | quote }} }
{{ end }}`
	// The CRD is too large for the annotation of a client-side apply.
	crd := strings.Replace(widgetCRD, "type: string", "type: string, description: "+strings.Repeat("x", 300000), 1)
	s.enable(0, s.chart("1.0.0", template, "crds/widgets.yaml", crd))
	s.rests()
	s.Remove(s.ref("ConfigMap", "part-6"))
	s.do(0, "reconcile")
	assert.Len(s.T, s.field(s.ref("ConfigMap", "part-6"), ".data.text"), 500000)
}

func aPauseStopsRepair(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	s.do(0, "pause")
	s.Edit(s.ref("ConfigMap", "settings"), `{"data": {"word": "mine"}}`)
	s.do(0, "reconcile")
	assert.Equal(s.T, "mine", s.setting("word"))
	s.do(0, "resume")
	assert.Equal(s.T, "one", s.setting("word"))
}

func crdsAreUpgradedAndKeptUnlessPurged(s site, path string) {
	s.enable(0, s.chart("1.0.0", widgetOf("default", "size: small"), path, widgetCRD))
	stays := s.stays(s.crd())
	s.plant(widgetOf("mine", "size: large"))
	assert.NotContains(s.T, s.Helm(programs.Helm3, "get", "manifest", s.name, "-n", s.name), "CustomResourceDefinition")
	s.rests()
	s.moveTo(0, s.chart("2.0.0", widgetOf("default", "size: small, colour: red"), path, crdOf(crdVersion("v1", true, "size", "colour"))))
	assert.Contains(s.T, s.Kubectl("get", "widgets."+s.name+".test/default", "-n", s.name, "-o", "jsonpath={.spec}"), "red")
	s.rests()
	s.do(0, "rollback")
	assert.Contains(s.T, s.Text(s.crd()), "colour", "a CRD is never downgraded")
	s.rests()
	assert.Equal(s.T, []string{s.crd()}, keptIn(s.do(0, "disable")))
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())
	stays()
	backups := s.do(0, "disable", "--purge", "--yes").Backups
	s.absent(s.crd())
	require.NotEmpty(s.T, backups)
	s.Addonctl(0, "backup", "restore", backups[len(backups)-1])
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())
}

func aDroppedCRDStays(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+widgetCRD))
	s.plant(widgetOf("mine", "size: large"))
	defer s.stays(s.crd())()
	assert.Equal(s.T, []string{s.crd()}, keptIn(s.moveTo(0, s.chart("2.0.0", settingsOf("two")))))
	s.rests()
	s.do(0, "disable")
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())
}

func aCRDThatWouldLoseUsersFieldsIsRefused(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")+widgetCRD))
	s.plant(widgetOf("mine", "size: large"))
	next := s.chart("2.0.0", settingsOf("two")+crdOf(crdVersion("v1", true, "colour")))
	assert.Contains(s.T, s.refused(1, "update", s.name, "--chart", next), "spec.size")
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())
}

func aDeletedCRDComesBack(s site) {
	s.enable(0, s.chart("1.0.0", widgetOf("default", "size: small"), "crds/widgets.yaml", widgetCRD))
	s.Remove(s.crd())
	s.do(0, "reconcile")
	assert.Equal(s.T, []string{"default=small"}, s.widgets())
	assert.Equal(s.T, []string{"deployed"}, s.revisions())
}

func theKeepPolicyIsHonoured(s site) {
	kept := func(name string) string {
		return configMapOf(name+", annotations: {helm.sh/resource-policy: keep}", "")
	}
	dropped, lasting := s.ref("ConfigMap", "dropped"), s.ref("ConfigMap", "lasting")
	s.enable(0, s.chart("1.0.0", settingsOf("one")+kept("dropped")+kept("lasting")))
	defer s.stays(dropped, lasting)()
	assert.Equal(s.T, []string{dropped}, keptIn(s.moveTo(0, s.chart("2.0.0", kept("lasting")))))
	s.absent(s.ref("ConfigMap", "settings"))
	s.rests()
	assert.Contains(s.T, keptIn(s.do(0, "disable")), lasting)
	s.do(0, "enable")
	s.rests()
}

// Controllers copy their own labels and annotations to what they make.
func whatTheAddOnMakesOutsideItsReleaseStays(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	copied := s.Object(s.ref("ConfigMap", "settings"))
	s.plant(secretOf("certificate, labels: "+asJSON(s.Cluster, copied.GetLabels())+
		", annotations: "+asJSON(s.Cluster, copied.GetAnnotations()), "key: made"))
	defer s.stays(s.ref("Secret", "certificate"))()
	s.rests()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")))
	s.do(0, "disable")
}

func objectsWithFinalizersGoBeforeTheirController(s site) {
	s.enable(0, s.chart("1.0.0", widgetCRD+workloadOf("Deployment", "operator", "", "")+widgetOf("default", "size: small")))
	widget := []string{"widgets." + s.name + ".test/default", "-n", s.name}
	s.Kubectl(append([]string{"patch", "--type=merge", "-p", `{"metadata": {"finalizers": ["example.test/hold"]}}`}, widget...)...)
	wait := s.background("disable", s.name)
	s.Eventually("the widget is being deleted", func() bool {
		return s.Kubectl(append([]string{"get", "-o", "jsonpath={.metadata.deletionTimestamp}"}, widget...)...) != ""
	})
	s.Object(s.ref("Deployment", "operator"))
	s.Kubectl(append([]string{"patch", "--type=merge", "-p", `{"metadata": {"finalizers": null}}`}, widget...)...)
	wait(0)
	s.absent(s.ref("Deployment", "operator"))
}

func aChangeThatOnlyItsNewCRDRefusesGoesBackWhole(s site) {
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	next := s.chart("2.0.0", settingsOf("two")+configMapOf("new", "")+widgetCRD+widgetOf("default", "size: 7"))
	assert.Contains(s.T, s.printed(1, "update", s.name, "--chart", next, "--no-wait", patient), "spec.size")
	assert.Equal(s.T, "one", s.setting("word"))
	s.absent(s.ref("ConfigMap", "new"))
}

func aChartMayRenderNothingOrOnlyACronJob(s site) {
	s.enable(0, s.chart("1.0.0", "{{ if .Values.cluster }}"+yamlOf("CronJob", "nightly", `spec: {schedule: "0 3 * * *",
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: demo}]}}}}}`)+"{{ end }}"))
	s.rests()
	s.do(0, "update", "--set", "cluster=edge")
	s.Object(s.ref("CronJob", "nightly"))
	s.requireReady("1.0.0")
	s.do(0, "rollback")
	s.absent(s.ref("CronJob", "nightly"))
}

func anObjectInAMissingNamespaceIsRefused(s site) {
	chart := s.chart("1.0.0", settingsOf("one")+configMapOf("far, namespace: nowhere", ""))
	assert.Contains(s.T, s.refused(1, "enable", s.name, "-n", s.name, "--chart", chart), "nowhere")
}

func aJobThatDeletesItselfIsNotRunAgain(s site) {
	s.enable(0, s.chart("1.0.0", strings.Replace(jobOf("once", "works"), "spec: {", "spec: {ttlSecondsAfterFinished: 0, ", 1)))
	s.Remove(s.ref("Job", "once"))
	s.rests()
	s.requireReady("1.0.0")
}
