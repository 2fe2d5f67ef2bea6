package api

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestChartOptionsSecretsAndOrder(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"first-plan", aFirstDryRunWorksBeforeANeedsCRDsExist},
		{"order", needsOrderInstallsAndRemovals},
		{"abreast", independentAddOnsGoSideBySide},
		{"unmet", anUnmetNeedBlocks},
		{"cycle", aCycleIsRefused},
		{"undefined", deletingADefinitionRemovesNothing},
		{"renamed", aDefinitionMayNameTheRelease},
		{"printed", printedDocumentsCanBeApplied},
		{"layers", valuesAreLayered},
		{"missing", aMissingSourceOfValuesBlocksTheChange},
		{"hushed", whatComesFromValuesFromIsShownNowhere},
		{"hushed-errors", errorsQuoteNothingFromValuesFrom},
		{"own-secret", aValueThatGoesIntoASecretIsHidden},
		{"old-values", noRecoveryOrRollbackShowsATakenReleasesValues},
		{"own-refused", aRefusedChangeShowsNoValueThatGoesIntoASecret},
		{"viewer", aViewerSeesTheStateAndNoSecret},
		{"extras", extraObjectsAndNamespaceLabelsComeAndGo},
		{"built-in", aBuiltInAddOnTakesTheOptions},
	})
}

// provider brings the CRD, and user an object of it.
func (s site) providerAndUser(need string) (provider, user site, documents string) {
	provider, user = s.beside("z-provider"), s.beside("a-user")
	documents = user.definition(s.chart("1.0.0", settingsOf("one")+widgetOf("default", "size: small")), "needs: ["+need+"]") +
		provider.definition(s.chart("1.0.0", settingsOf("one")+widgetCRD+workloadOf("Deployment", "operator", "", "")), "")
	return provider, user, documents + user.addon("enabled: true") + provider.addon("enabled: true")
}

// It comes first, so that addonctl's own CRDs are missing too.
func aFirstDryRunWorksBeforeANeedsCRDsExist(s site) {
	for _, need := range []string{"{addon: " + s.name + "-z-provider}", "{api: " + s.name + ".test/v1}"} {
		_, user, documents := s.providerAndUser(need)
		s.Quiet(func() { assert.Contains(s.T, diffsIn(s.apply(0, documents, "--dry-run")), "kind: Widget", user.name) })
	}
	_, user, documents := s.providerAndUser("{api: " + s.name + ".test/v1}")
	s.apply(0, documents)
	user.requireReady("1.0.0")
}

// namespacesWritten lists where ConfigMaps of that name were written with a verb, in order.
func (s site) namespacesWritten(since time.Time, verbs ...string) []string {
	var namespaces []string
	for _, write := range slices.DeleteFunc(s.Changes(since), func(w sandbox.Write) bool { return w.Object.Name != "settings" }) {
		if slices.Contains(verbs, write.Verb) {
			namespaces = append(namespaces, write.Object.Namespace)
		}
	}
	return slices.Compact(namespaces)
}

func needsOrderInstallsAndRemovals(s site) {
	provider, user, documents := s.providerAndUser("{addon: " + s.name + "-z-provider, version: '>=1'}")
	since := time.Now()
	s.apply(0, documents)
	assert.Equal(s.T, []string{provider.name, user.name}, s.namespacesWritten(since, "create", "patch"))
	s.Quiet(func() {
		s.apply(0, documents)
		assert.Contains(s.T, s.finding(addon.StillNeeded, provider.do(1, "disable")).Message, user.name)
	})
	s.apply(0, provider.addon("enabled: false")+user.addon("enabled: false"))
	assert.Equal(s.T, []string{user.name, provider.name}, s.namespacesWritten(since, "delete"))
}

func independentAddOnsGoSideBySide(s site) {
	both := []site{s.beside("left"), s.beside("right")}
	chart, documents := s.chart("1.0.0", settingsOf("one")+jobOf(hookOf("setup", "pre-install", 0, ""), "hangs")), ""
	for _, each := range both {
		documents += each.definition(chart, "") + each.addon("enabled: true")
	}
	wait := s.background(s.applying(documents)...)
	for _, each := range both {
		each.awaitJob("setup")
	}
	for _, each := range both {
		s.jobs.succeed(each.name, "setup")
	}
	wait(0)
}

func anUnmetNeedBlocks(s site) {
	base, chart := s.beside("base"), s.chart("1.0.0", settingsOf("one"))
	base.enable(0, chart)
	for need, cause := range map[string]string{
		"{api: absent.test/v1}": "absent.test/v1", "{addon: " + base.name + ", version: '>=2'}": ">=2",
	} {
		documents := s.definition(chart, "needs: ["+need+"]") + s.addon("enabled: true")
		s.Quiet(func() { assert.Contains(s.T, s.finding(addon.NeedUnmet, s.apply(1, documents)).Message, cause) })
	}
	assert.Contains(s.T, s.refused(1, "enable", s.name, "--chart", s.chart("1.0.0", widgetOf("default", ""))), s.name+".test/v1")
}

func aCycleIsRefused(s site) {
	other, chart := s.beside("back"), s.chart("1.0.0", settingsOf("one"))
	forth, back := s.definition(chart, "needs: [{addon: "+other.name+"}]"), other.definition(chart, "needs: [{addon: NAME}]")
	assert.Contains(s.T, s.refused(2, s.applying(forth+back+s.addon("enabled: true"))...), other.name)
	s.apply(0, forth)
	assert.Contains(s.T, s.refused(2, s.applying(back)...), s.name)
}

func deletingADefinitionRemovesNothing(s site) {
	s.enable(0, s.chart("1.0.0", wordFromValues, "values.yaml", wordDefault))
	stays := s.stays(s.ref("ConfigMap", "settings"))
	s.Remove("AddonDefinition " + s.name)
	s.Edit(s.ref("ConfigMap", "settings"), `{"data": {"word": "edited"}}`)
	s.do(0, "reconcile")
	assert.Equal(s.T, "one", s.setting("word"))
	s.Remove("Addon " + s.name)
	s.do(0, "reconcile")
	stays()
	s.do(0, "disable")
	s.absent(s.ref("ConfigMap", "settings"))
}

func aDefinitionMayNameTheRelease(s site) {
	chart := s.chart("1.0.0", settingsOf("{{ .Release.Name }}"))
	s.apply(0, s.definition(chart, "releaseName: upstream")+s.addon("enabled: true"))
	assert.Equal(s.T, "upstream", s.setting("word"))
	s.rests()
	assert.Contains(s.T, s.refused(1, s.applying(s.definition(chart, "releaseName: another"))...), "releaseName")
	assert.Contains(s.T, s.refused(2, s.applying(site{name: "vpa"}.definition(chart, ""))...), "built-in")
}

func printedDocumentsCanBeApplied(s site) {
	args := []string{"enable", s.name, "-n", s.name, "--chart", s.chart("1.0.0", wordFromValues, "values.yaml", wordDefault), "--set=word=two"}
	var documents string
	s.Quiet(func() { documents = s.Addonctl(0, append(args, "--print-addon")...).Stdout })
	s.apply(0, documents)
	assert.Equal(s.T, "two", s.setting("word"))
	s.Quiet(func() { s.Change(0, args...) })
}

func valuesAreLayered(s site) {
	chart := s.chart("1.0.0", configMapOf("settings", "all: {{ toJson .Values | quote }}"),
		"values.yaml", "{a: chart, b: chart, c: chart, d: chart, e: chart, auth: {pin: ''}}")
	s.plant(secretOf("first", `values.yaml: "{c: secret, d: secret, e: secret}", pin: "007"`) +
		configMapOf("second", `more: "{d: map, e: map}"`))
	s.apply(0, s.definition(chart, "values: {b: definition, c: definition}")+s.addon(`enabled: true, values: {e: addon},
  valuesFrom: [{secret: first}, {configMap: second, key: more}, {secret: first, key: pin, targetPath: auth.pin}]`))
	assert.JSONEq(s.T, `{"a": "chart", "b": "definition", "c": "secret", "d": "map", "e": "addon", "auth": {"pin": "007"}}`, s.setting("all"))
	s.rests()
	s.Edit(s.ref("Secret", "first"), `{"stringData": {"pin": "008"}}`)
	s.do(0, "reconcile")
	assert.Contains(s.T, s.setting("all"), `"008"`)
	s.apply(0, s.addon("valuesFrom: []"))
	assert.JSONEq(s.T, `{"a": "chart", "b": "definition", "c": "definition", "d": "chart", "e": "addon", "auth": {"pin": ""}}`,
		s.setting("all"))
}

func aMissingSourceOfValuesBlocksTheChange(s site) {
	chart := s.chart("1.0.0", wordFromValues, "values.yaml", wordDefault)
	s.Quiet(func() { s.finding(addon.ValuesMissing, s.declare(1, chart, "valuesFrom: [{secret: private}]")) })
	s.plant(secretOf("private", `values.yaml: "word: two"`))
	s.Quiet(func() {
		s.finding(addon.ValuesMissing, s.declare(1, chart, "valuesFrom: [{secret: private, key: other}]"))
	})
	s.declare(0, chart, "valuesFrom: [{secret: private}]")
	s.Remove(s.ref("Secret", "private"), s.ref("ConfigMap", "settings"))
	s.finding(addon.ValuesMissing, s.do(1, "reconcile"))
	assert.Equal(s.T, "two", s.setting("word"), "what runs is still repaired")
	s.do(0, "disable")
}

func assertHidden(t testing.TB, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		for line := range strings.Lines(text) {
			assert.NotContains(t, line, secret)
			assert.NotContains(t, line, base64.StdEncoding.EncodeToString([]byte(secret)))
		}
	}
}

// everythingShown is what the reading commands print, with the Events and the Addon's status.
func (s site) everythingShown(status int) string {
	s.T.Helper()
	shown := s.Kubectl("get", "events", "-A", "-o", "yaml") + s.field("Addon "+s.name, ".status")
	for _, format := range []string{"text", "json"} {
		shown += s.printed(status, "status", s.name, "-o", format) + s.printed(0, "history", s.name, "-o", format)
	}
	return shown
}

// notes is what someone can read who may not read Secrets.
func (s site) notes() string {
	s.T.Helper()
	return s.Kubectl("get", "addons,addondefinitions,configmaps,leases", "-n", kit.System, "-o", "yaml")
}

// leakyChart puts a value into a Secret, and also where a diff or a message would quote it.
func (s site) leakyChart() string {
	return s.chart("1.0.0", wordFromValues+secretOf("login", `password: "{{ .Values.password }}"`)+
		workloadOf("Deployment", "web", `image: demo, args: ["--password={{ .Values.password }}"]`, "")+`
{{ if eq .Values.word "bad" }}`+yamlOf("Job", hookOf("migrate", "post-upgrade", 0, ""),
		`spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: fails, args: ["{{ .Values.password }}"]}]}}}`)+
		"{{ end }}", "values.yaml", "{word: one, password: ''}")
}

func whatComesFromValuesFromIsShownNowhere(s site) {
	const first, second = "swordfish-41", "swordfish-42"
	s.plant(secretOf("private", `values.yaml: "password: `+first+`"`))
	documents := s.definition(s.leakyChart(), "") + s.addon("enabled: true, valuesFrom: [{secret: private}]")
	shown := s.printed(0, s.applying(documents, "--dry-run")...) + s.printed(0, s.applying(documents, "--print-addon")...)
	shown += s.printed(0, s.applying(documents)...)
	require.Equal(s.T, first, s.secret("login", "password"))

	s.Edit(s.ref("Secret", "private"), `{"stringData": {"values.yaml": "password: `+second+`"}}`)
	shown += s.printed(0, "reconcile", s.name, "--dry-run") + s.printed(0, "reconcile", s.name, "-o", "json")
	require.Equal(s.T, second, s.secret("login", "password"))
	s.Edit(s.ref("Deployment", "web"), `[{"op": "remove", "path": "/spec/template/spec/containers/0/args"}]`)
	shown += s.printed(0, "reconcile", s.name, "-o", "json") + s.printed(0, "update", s.name, "--set", "word=two", "-o", "json")
	shown += s.printed(0, "rollback", s.name, "--dry-run") + s.printed(0, "rollback", s.name, "-o", "json") + s.notes()

	failed := s.printed(1, "update", s.name, "--set", "word=bad", "-o", "json")
	assert.Contains(s.T, failed, "the database refuses")
	shown += failed + s.everythingShown(1) + s.notes()

	s.loseRecord()
	s.Remove("Addon " + s.name)
	shown += s.printed(0, "enable", s.name, "-o", "json") + s.everythingShown(0) + s.notes()
	assert.Equal(s.T, second, s.secret("login", "password"))
	assert.Equal(s.T, []v1alpha1.ValuesSource{{Secret: "private"}}, s.Addon(s.name).Spec.ValuesFrom)
	assertHidden(s.T, shown+s.printed(0, "disable", s.name, "-o", "json"), first, second)
}

func errorsQuoteNothingFromValuesFrom(s site) {
	const password = "Swordfish_42"
	s.plant(secretOf("private", `values.yaml: "password: `+password+`", broken: "password: [`+password+`", scalar: `+password))
	from := s.addon("enabled: true, valuesFrom: [{secret: private}]")
	for _, chart := range []string{
		s.chart("1.0.0", `{{ fail (print "weak: " .Values.password) }}`),
		s.chart("1.0.0", settingsOf("one"), "values.schema.json", `{"properties": {"password": {"pattern": "^[a-z]+$"}}}`),
		s.chart("1.0.0", "{{ .Values.password }}"),
	} {
		assertHidden(s.T, s.refused(2, s.applying(s.definition(chart, "")+from)...), password)
	}
	invalid := s.definition(s.chart("1.0.0", configMapOf(`settings, labels: {pin: "{{ .Values.password }}!"}`, "")), "")
	assertHidden(s.T, s.refused(1, s.applying(invalid+from)...), password)
	for _, key := range []string{"broken", "scalar"} {
		printed := s.refused(1, s.applying(invalid+s.addon("enabled: true, valuesFrom: [{secret: private, key: "+key+"}]"))...)
		assert.Contains(s.T, printed, "private")
		assertHidden(s.T, printed, password)
	}
}

func aValueThatGoesIntoASecretIsHidden(s site) {
	const first, second = "marlin-41", "marlin-42"
	shown := s.printed(0, "enable", s.name, "-n", s.name, "--chart", s.leakyChart(), "--set", "password="+first, "-o", "json")
	shown += s.everythingShown(0) + s.printed(0, "update", s.name, "--set", "password="+second, "--dry-run")
	shown += s.printed(0, "update", s.name, "--set", "password="+second, "-o", "json") + s.everythingShown(0)
	shown += s.printed(1, "update", s.name, "--set", "word=bad,password=marlin-43") + s.everythingShown(1)
	assert.Equal(s.T, second, s.secret("login", "password"))
	shown += s.printed(0, "disable", s.name) + s.everythingShown(0)
	assertHidden(s.T, shown, first, second, "marlin-43")
}

func extraObjectsAndNamespaceLabelsComeAndGo(s site) {
	s.declare(0, s.chart("1.0.0", settingsOf("one"), "crds/widgets.yaml", widgetCRD), `namespaceLabels: {team: edge},
  extraObjects: [{apiVersion: NAME.test/v1, kind: Widget, metadata: {name: extra}, spec: {size: "{{ text }}"}}]`)
	assert.Equal(s.T, []string{"extra={{", "text", "}}"}, s.widgets())
	assert.Contains(s.T, s.Kubectl("get", "namespaces", "-l", "team=edge", "-o", "name"), s.name)
	s.rests()
	s.apply(0, s.addon("extraObjects: [], namespaceLabels: {}"))
	assert.Empty(s.T, s.widgets())
	assert.Empty(s.T, s.field("Namespace "+s.name, ".metadata.labels.team"))
}

func aBuiltInAddOnTakesTheOptions(s site) {
	const note = "swordfish-42"
	vpa, deployment := site{s.Cluster, "vpa", s.jobs}, s.ref("Deployment", "vpa-recommender")
	s.plant(secretOf("private", `values.yaml: "recommender: {podAnnotations: {note: `+note+`}}"`))
	shown := s.printed(0, s.applying(vpa.addon(`enabled: true, namespace: NAME, namespaceLabels: {team: scaling},
  valuesFrom: [{secret: private}], ignore: [{target: {name: vpa-recommender}, paths: [/spec/replicas]}],
  patches: [{target: {name: vpa-recommender, kind: Deployment}, patch: '[{op: add, path: /spec/minReadySeconds, value: 7}]'}],
  extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {word: extra}}]`), "--no-wait", "-o", "json")...)
	assert.Equal(s.T, note, s.field(deployment, ".spec.template.metadata.annotations.note"))
	assert.Equal(s.T, "7", s.field(deployment, ".spec.minReadySeconds"))
	assert.Equal(s.T, "extra", s.setting("word"))
	assert.Equal(s.T, "scaling", s.field("Namespace "+s.name, ".metadata.labels.team"))
	s.Edit(deployment, `{"spec": {"replicas": 3, "minReadySeconds": 1}}`)
	shown += s.printed(0, "reconcile", "vpa", "--no-wait", "-o", "json")
	assert.Equal(s.T, []string{"3", "7"}, []string{s.field(deployment, ".spec.replicas"), s.field(deployment, ".spec.minReadySeconds")})
	vpa.rests("--no-wait")
	assertHidden(s.T, shown+s.printed(0, "history", "vpa", "-o", "json")+s.notes(), note)
	vpa.do(0, "disable")
	s.absent(s.ref("ConfigMap", "settings"))
}

func noRecoveryOrRollbackShowsATakenReleasesValues(s site) {
	const first, second = "herring-41", "herring-42"
	chart := s.leakyChart()
	s.helm(programs.Helm3, "install", chart, "--set", "password="+first)
	s.helm(programs.Helm3, "upgrade", chart, "--set", "word=two,password="+second)
	s.do(0, "enable", "--take-over", "-n", s.name)
	s.loseRecord()
	s.Remove("Addon " + s.name)
	shown := s.printed(0, "enable", s.name, "-o", "json") + s.notes()
	assert.Equal(s.T, second, s.secret("login", "password"))
	shown += s.refused(2, "rollback", s.name, "1") // It would put Helm's values into the Addon.
	shown += s.printed(0, "update", s.name, "--set", "word=three") + s.printed(0, "rollback", s.name, "-o", "json")
	assert.Equal(s.T, []string{"two", second}, []string{s.setting("word"), s.secret("login", "password")})
	s.rests()
	assertHidden(s.T, shown+s.everythingShown(0)+s.notes(), first, second)
}

func aRefusedChangeShowsNoValueThatGoesIntoASecret(s site) {
	const password = "Pilchard 42"
	chart := s.chart("1.0.0", secretOf("login", `password: "{{ .Values.password }}"`)+
		configMapOf(`settings, labels: {pin: "{{ .Values.password }}"}`, ""))
	for _, format := range []string{"text", "json"} {
		assertHidden(s.T, s.refused(1, "enable", s.name, "-n", s.name, "--chart", chart, "--set", "password="+password, "-o", format), password)
	}
	documents := s.definition(s.leakyChart(), "values: {password: sardine-42}") + s.addon(`enabled: true,
  extraObjects: [{apiVersion: v1, kind: Secret, metadata: {name: extra}, stringData: {token: anchovy-42}}],
  patches: [{target: {name: login}, patch: '[{op: add, path: /stringData/more, value: mackerel-42}]'}]`)
	shown := s.printed(0, s.applying(documents, "--dry-run")...) + s.printed(0, s.applying(documents, "-o", "json")...)
	assertHidden(s.T, shown+s.everythingShown(0), "sardine-42", "anchovy-42", "mackerel-42")
}

func aViewerSeesTheStateAndNoSecret(s site) {
	const password = "halibut-42"
	s.plant(secretOf("private", `values.yaml: "password: `+password+`"`))
	s.declare(0, s.leakyChart(), "valuesFrom: [{secret: private}]")
	viewer := as(s.Cluster, "viewer", `[{apiGroups: [addonctl.dev, apps], resources: ["*"], verbs: [get, list]},
  {apiGroups: [""], resources: [configmaps, namespaces, pods], verbs: [get, list]}]`)
	state := kit.JSON[report.Status](s.Cluster, 0, "status", s.name, viewer).Addons[0]
	assert.Equal(s.T, []string{"Ready", "1.0.0"}, []string{string(state.Phase), state.Version})
	assertHidden(s.T, asJSON(s.Cluster, state), password)
	assert.Contains(s.T, s.refused(1, "disable", s.name, viewer), "PermissionDenied")
}
