package api

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	certutil "k8s.io/client-go/util/cert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

func TestChartDriftAndTakeOver(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"drift", onlyRenderedFieldsAreRepaired},
		{"injected", aWebhookNeedsItsCABundleAndAnEndpoint},
		{"conversion", aConversionWebhookKeepsItsCABundle},
		{"autoscaled", replicasUnderAnHPAAreLeftAlone},
		{"filled", dataInAnEmptySecretIsLeftAlone},
		{"ignored", ignoredFieldsAreLeftAlone},
		{"broken-agent", aBrokenDaemonSetIsNotReady},
		{"dead", deadObjectsAreBackedUpAndAdopted},
		{"precious", whatHoldsDataKeepsItsContentWhenAdopted},
		{"running", aRunningWorkloadNeedsTakeOver},
		{"tracked", whatGitOpsTracksNeedsTakeOver},
		{"claimed", anotherReleasesObjectBlocks},
		{"namesake", aReleaseIsNotOursByItsName},
		{"helm3", func(s site) { aReleaseIsTakenOverWhereItIs(s, programs.Helm3) }},
		{"helm4", func(s site) { aReleaseIsTakenOverWhereItIs(s, programs.Helm4) }},
		{"helm-crds", aTakenReleasesTemplatedCRDIsLiftedOut},
		{"helm-failed", aReleaseWhoseLastUpgradeFailedIsTakenOver},
		{"helm4-back", helm4WorksAgainAfterATakeOverAndARepair},
		{"helm-beside", anUpgradeByHelmBesideUsLosesNothing},
		{"new-api", anObjectIsTheSameUnderANewAPIVersion},
		{"subcharts", aTakenReleaseWithSubchartsNeedsItsChart},
		// It comes last, since a dead API would slow every discovery down.
		{"aggregator", anAPIServiceMustBeAvailable},
	})
}

const firstImage = ".spec.template.spec.containers[0].image"

func onlyRenderedFieldsAreRepaired(s site) {
	web, settings := s.ref("Deployment", "web"), s.ref("ConfigMap", "settings")
	s.enable(0, s.chart("1.0.0", settingsOf("one")+workloadOf("Deployment", "web", "", "")+yamlOf("ServiceAccount", "web", "")))
	assert.JSONEq(s.T, `{"app": "demo"}`, s.field(web, ".spec.template.metadata.labels"))
	s.Edit(settings, `{"metadata": {"labels": {"team": "edge"}}, "data": {"added": "theirs"}}`)
	s.Edit(web, `[{"op": "add", "path": "/spec/template/spec/containers/-", "value": {"name": "sidecar", "image": "proxy"}},
		{"op": "replace", "path": "/spec/replicas", "value": 4}]`)
	s.rests()
	s.Edit(settings, `{"data": {"word": "edited"}}`)
	s.Edit(web, `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "edited"}]`)
	s.Remove(s.ref("ServiceAccount", "web"))
	assert.Subset(s.T, kit.Steps(s.do(0, "reconcile")), []string{"repair " + web, "repair " + settings})
	s.Object(s.ref("ServiceAccount", "web"))
	assert.JSONEq(s.T, `{"word": "one", "added": "theirs"}`, s.field(settings, ".data"))
	assert.Equal(s.T, "demo proxy", s.field(web, ".spec.template.spec.containers[*].image"))
	assert.Equal(s.T, "4", s.field(web, ".spec.replicas"))
	assert.Equal(s.T, []string{"deployed"}, s.revisions())
	s.rests()
}

func (s site) newCABundle() string {
	certificate, _, err := certutil.GenerateSelfSignedCertKey("webhook", nil, nil)
	require.NoError(s.T, err)
	return base64.StdEncoding.EncodeToString(certificate)
}

var webhookEndpoint = yamlOf("EndpointSlice", "webhook, labels: {kubernetes.io/service-name: webhook}",
	"addressType: IPv4\nendpoints: [{addresses: [192.0.2.7], conditions: {ready: true}}]")

func aWebhookNeedsItsCABundleAndAnEndpoint(all site) {
	// Charts leave the field empty, or fill it with a line break.
	for i, placeholder := range []string{"", "Cg=="} {
		s := all.beside(fmt.Sprint(i))
		webhook, bundle := "ValidatingWebhookConfiguration "+s.name, s.newCABundle()
		s.enable(0, s.chart("1.0.0", webhookOf("Ignore", placeholder)), "--no-wait")
		assert.Contains(s.T, kit.Finding(s.T, addon.WebhookNotReady, s.State(1, s.name)).Message, "CA bundle")
		s.Edit(webhook, `[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "`+bundle+`"}]`)
		assert.Contains(s.T, kit.Finding(s.T, addon.WebhookNotReady, s.State(1, s.name)).Message, "endpoint")
		s.plant(webhookEndpoint)
		s.do(0, "reconcile")
		s.rests()
		s.Edit(webhook, `[{"op": "replace", "path": "/webhooks/0/timeoutSeconds", "value": 9}]`)
		s.do(0, "reconcile")
		assert.Equal(s.T, "1", s.field(webhook, ".webhooks[0].timeoutSeconds"))
		s.moveTo(0, s.chart("2.0.0", webhookOf("Fail", placeholder)))
		s.do(0, "rollback")
		assert.Equal(s.T, bundle, s.field(webhook, ".webhooks[0].clientConfig.caBundle"))
	}
}

func aConversionWebhookKeepsItsCABundle(s site) {
	const conversion = `  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: NAME, name: webhook}}}`
	bundle := s.newCABundle()
	s.enable(0, s.chart("1.0.0", settingsOf("one")+widgetCRD+conversion), "--no-wait")
	kit.Finding(s.T, addon.WebhookNotReady, s.State(1, s.name))
	s.Edit(s.crd(), `{"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": "`+bundle+`"}}}}}`)
	s.plant(webhookEndpoint)
	s.do(0, "reconcile")
	s.rests()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")+crdOf(crdVersion("v1", true, "size", "colour"))+conversion))
	assert.Equal(s.T, bundle, s.field(s.crd(), ".spec.conversion.webhook.clientConfig.caBundle"))
}

func replicasUnderAnHPAAreLeftAlone(s site) {
	web := s.ref("Deployment", "web")
	s.enable(0, s.chart("1.0.0", workloadOf("Deployment", "web", "", "replicas: 2")))
	s.plant(yamlOf("HorizontalPodAutoscaler", "web",
		"spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}"))
	s.Edit(web, `{"spec": {"replicas": 5}}`)
	s.rests()
	s.moveTo(0, s.chart("2.0.0", workloadOf("Deployment", "web", "image: next", "replicas: 2")))
	assert.Equal(s.T, "5", s.field(web, ".spec.replicas"))
	s.moveTo(0, s.chart("3.0.0", workloadOf("Deployment", "web", "image: next", "")))
	assert.Equal(s.T, "5", s.field(web, ".spec.replicas"), "the chart leaves them to the HPA now")
	s.Remove(s.ref("HorizontalPodAutoscaler", "web"))
	s.do(0, "rollback")
	assert.Equal(s.T, "2", s.field(web, ".spec.replicas"))
}

func dataInAnEmptySecretIsLeftAlone(s site) {
	secrets := yamlOf("Secret", "empty", "") + yamlOf("Secret", "blank", "type: kubernetes.io/tls\ndata: {tls.crt: '', tls.key: ''}")
	s.enable(0, s.chart("1.0.0", settingsOf("one")+secrets))
	for _, name := range []string{"empty", "blank"} {
		s.Edit(s.ref("Secret", name), `{"stringData": {"tls.crt": "issued"}}`)
	}
	s.rests()
	s.moveTo(0, s.chart("2.0.0", settingsOf("two")+secrets))
	assert.Equal(s.T, []string{"issued", "issued"}, []string{s.secret("empty", `tls\.crt`), s.secret("blank", `tls\.crt`)})
}

func ignoredFieldsAreLeftAlone(s site) {
	settings := s.ref("ConfigMap", "settings")
	s.declare(0, s.chart("1.0.0", configMapOf("settings", "word: one, tuned: low")),
		"ignore: [{target: {kind: ConfigMap}, paths: [/data/tuned]}]")
	s.Edit(settings, `{"data": {"tuned": "high"}}`)
	s.rests()
	s.Edit(settings, `{"data": {"word": "edited"}}`)
	s.apply(0, s.addon("enabled: true"))
	assert.JSONEq(s.T, `{"word": "one", "tuned": "high"}`, s.field(settings, ".data"), "an absent field keeps its last value")
	s.apply(0, s.addon("ignore: []"))
	assert.Equal(s.T, "low", s.setting("tuned"))
}

func aBrokenDaemonSetIsNotReady(s site) {
	s.enable(0, s.chart("1.0.0", workloadOf("DaemonSet", "agent", "", "")))
	s.Kubectl("patch", "daemonset/agent", "-n", s.name, "--subresource=status", "--type=merge",
		"-p", `{"status": {"numberReady": 0, "numberAvailable": 0}}`)
	state := s.State(1, s.name)
	assert.NotEqual(s.T, v1alpha1.PhaseReady, state.Phase)
	assert.Equal(s.T, s.ref("DaemonSet", "agent"), kit.Finding(s.T, addon.RolloutIncomplete, state).Object.String())
}

func anAPIServiceMustBeAvailable(s site) {
	s.enable(0, s.chart("1.0.0", yamlOf("APIService", "v1.NAME.test",
		"spec: {group: NAME.test, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: NAME, name: api}}")),
		"--no-wait")
	kit.Finding(s.T, addon.APIServiceUnavailable, s.State(1, s.name))
	s.beside("other").enable(0, s.chart("1.0.0", settingsOf(`{{ len .Capabilities.APIVersions }}`)))
	s.do(0, "disable")
	s.absent("APIService v1." + s.name + ".test")
}

func deadObjectsAreBackedUpAndAdopted(s site) {
	s.plant(settingsOf("left behind") + workloadOf("Deployment", "web", "image: old", "replicas: 0") +
		configMapOf("orphan, annotations: {meta.helm.sh/release-name: gone, meta.helm.sh/release-namespace: NAME}", ""))
	result := s.enable(0, s.chart("1.0.0", settingsOf("one")+workloadOf("Deployment", "web", "", "replicas: 1")+configMapOf("orphan", "")))
	assert.Subset(s.T, kit.Steps(result), []string{"adopt " + s.ref("ConfigMap", "settings"), "adopt " + s.ref("ConfigMap", "orphan")})
	assert.Equal(s.T, "one", s.setting("word"))
	assert.Equal(s.T, "demo", s.field(s.ref("Deployment", "web"), firstImage))
	require.Len(s.T, result.Backups, 1)
	assert.Contains(s.T, s.printed(0, "backup", "show", result.Backups[0]), "left behind")
	s.rests()
	s.moveTo(0, s.chart("2.0.0", configMapOf("settings", "other: key")))
	assert.JSONEq(s.T, `{"other": "key"}`, s.field(s.ref("ConfigMap", "settings"), ".data"))
}

func whatHoldsDataKeepsItsContentWhenAdopted(s site) {
	claim, namespace := s.ref("PersistentVolumeClaim", "data"), "Namespace "+s.name+"-tenants"
	s.plant(secretOf("login", "password: precious") + yamlOf("Namespace", "NAME-tenants, labels: {team: edge}", "") +
		yamlOf("PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 9Gi}}}") +
		crdOf(crdVersion("v1", true, "size", "colour")))
	s.Kubectl("patch", "pvc/data", "-n", s.name, "--subresource=status", "--type=merge", "-p", `{"status": {"phase": "Bound"}}`)
	defer s.stays(claim, namespace, s.ref("Secret", "login"), s.crd())()
	template := secretOf("login", "password: generated") + yamlOf("Namespace", "NAME-tenants", "") +
		yamlOf("PersistentVolumeClaim", "data", claimSpec) + widgetCRD
	s.enable(0, s.chart("1.0.0", template+settingsOf("one")))
	s.rests()
	s.moveTo(0, s.chart("2.0.0", template+settingsOf("two")))
	assert.Equal(s.T, "precious", s.secret("login", "password"))
	assert.Equal(s.T, "9Gi", s.field(claim, ".spec.resources.requests.storage"))
	assert.Equal(s.T, "edge", s.field(namespace, ".metadata.labels.team"))
	assert.Contains(s.T, s.Text(s.crd()), "colour")
}

func (s site) needsTakeOver(chart string) {
	s.T.Helper()
	s.Quiet(func() {
		assert.Contains(s.T, s.finding(addon.TakeOverNeeded, s.enable(1, chart)).Remedy, "--take-over")
	})
}

func aRunningWorkloadNeedsTakeOver(s site) {
	web := s.ref("Deployment", "web")
	s.plant(workloadOf("Deployment", "web", "image: old", ""))
	s.Eventually("it runs", func() bool { return s.field(web, ".status.readyReplicas") == "1" })
	chart := s.chart("1.0.0", workloadOf("Deployment", "web", "", ""))
	s.needsTakeOver(chart)
	assert.NotEmpty(s.T, s.enable(0, chart, "--take-over").Backups)
	assert.Equal(s.T, "demo", s.field(web, firstImage))
	s.rests()
}

func whatGitOpsTracksNeedsTakeOver(all site) {
	for tool, mark := range map[string]string{
		"argo": "annotations: {argocd.argoproj.io/tracking-id: 'platform:/ConfigMap:NAME/settings'}",
		"flux": "labels: {kustomize.toolkit.fluxcd.io/name: platform, kustomize.toolkit.fluxcd.io/namespace: flux-system}",
	} {
		s := all.beside(tool)
		s.plant(configMapOf("settings, "+mark, "word: theirs"))
		chart := s.chart("1.0.0", settingsOf("one"))
		s.needsTakeOver(chart)
		s.enable(0, chart, "--take-over")
		assert.Equal(s.T, "one", s.setting("word"))
	}
}

func anotherReleasesObjectBlocks(s site) {
	s.InstallRelease("other", s.name, settingsOf("theirs"))
	chart := s.chart("1.0.0", settingsOf("one"))
	s.Quiet(func() {
		assert.Contains(s.T, s.finding(addon.NameTaken, s.enable(1, chart)).Message, "other")
		s.finding(addon.NameTaken, s.enable(1, chart, "--take-over"))
	})
}

func aReleaseIsNotOursByItsName(s site) {
	chart := s.chart("1.0.0", settingsOf("one"))
	s.helm(programs.Helm3, "install", chart)
	defer s.stays(s.ref("ConfigMap", "settings"), s.ref("Secret", "sh.helm.release.v1."+s.name+".v1"))()
	s.needsTakeOver(chart)
	s.apply(0, s.definition(chart, "")+s.addon("enabled: false"))
	s.do(0, "enable", "--namespace", s.name+"-ours")
	s.do(0, "disable")
}

func aReleaseIsTakenOverWhereItIs(s site, helm string) {
	const password = "swordfish-42"
	web := s.ref("Deployment", "web")
	chart := s.chart("1.0.0", wordFromValues+secretOf("login", "password: {{ .Values.password }}, key: {{ randAlpha 20 }}")+
		workloadOf("Deployment", "web", `image: "{{ .Values.word }}", env: [{name: REVISION, value: "{{ .Release.Revision }}"}]`, "")+
		`{{ if eq .Values.word "two" }}`+configMapOf("passing", "")+"{{ end }}"+
		jobOf(hookOf("setup", "pre-install,pre-upgrade", 0, ""), "works"), "values.yaml", "{word: one, password: ''}")
	s.helm(helm, "install", chart, "--set", "password="+password)
	s.helm(helm, "upgrade", chart, "--set", "word=two,password="+password)
	s.ran()
	defer s.stays(web)()
	template, key := s.field(web, ".spec.template"), s.secret("login", "key")

	var printed string
	s.Quiet(func() { printed = s.printed(0, "enable", s.name, "--take-over", "-n", s.name, "--dry-run") })
	printed += s.printed(0, "enable", s.name, "--take-over", "-n", s.name, patient)
	s.rests()
	assert.Equal(s.T, template, s.field(web, ".spec.template"))
	assert.Equal(s.T, key, s.secret("login", "key"))
	assert.Empty(s.T, s.ran())
	assert.Len(s.T, s.history(), 3)
	from := s.Addon(s.name).Spec.ValuesFrom
	require.Len(s.T, from, 1)
	assert.Contains(s.T, s.secret(from[0].Secret, `values\.yaml`), password)
	assertHidden(s.T, printed+s.everythingShown(0)+s.notes(), password)

	s.Remove(s.ref("Secret", "login"))
	s.do(0, "reconcile")
	assert.Equal(s.T, key, s.secret("login", "key"), "repair uses the frozen manifest")
	s.do(0, "update", "--set", "word=three")
	assert.Equal(s.T, password, s.secret("login", "password"))
	assert.Equal(s.T, []string{"setup@two"}, s.ran())
	s.absent(s.ref("ConfigMap", "passing"))
	s.do(0, "rollback")
	assert.Equal(s.T, template, s.field(web, ".spec.template"))

	s.Remove("Addon "+s.name, "AddonDefinition "+s.name)
	s.helm(helm, "upgrade", chart, "--reuse-values", "--set", "word=four")
	assert.Equal(s.T, "four", s.field(web, firstImage))
	assert.Equal(s.T, password, s.secret("login", "password"))
	s.absent(s.ref("ConfigMap", "passing"))
}

func aTakenReleasesTemplatedCRDIsLiftedOut(s site) {
	chart := s.chart("1.0.0", wordFromValues+widgetCRD, "values.yaml", wordDefault)
	s.helm(programs.Helm3, "install", chart)
	s.plant(widgetOf("mine", "size: large"))
	defer s.stays(s.crd())()
	s.do(0, "enable", "--take-over", "-n", s.name)
	s.rests()
	s.do(0, "update", "--set", "word=two")
	assert.Equal(s.T, []string{s.crd()}, keptIn(s.do(0, "disable")))
	assert.Equal(s.T, []string{"mine=large"}, s.widgets())

	s.do(0, "enable")
	s.Remove("Addon " + s.name)
	s.helm(programs.Helm3, "upgrade", chart, "--set", "word=three")
	assert.Equal(s.T, "three", s.setting("word"))
}

func aTakenReleaseWithSubchartsNeedsItsChart(s site) {
	const chart = "testdata/charts/stack"
	s.helm(programs.Helm3, "install", chart, "--set", "global.team=edge")
	store := s.ref("ConfigMap", "store")
	s.do(0, "enable", "--take-over", "-n", s.name)
	s.rests()
	s.Remove(store)
	s.do(0, "reconcile")
	defer s.stays(store)()
	assert.Contains(s.T, s.refused(2, "update", s.name, "--set", "replicas=2"), "--chart")
	s.moveTo(0, chart, "--set", "replicas=2")
	assert.Equal(s.T, "2", s.field(s.ref("Deployment", "deployment"), ".spec.replicas"))
	assert.Equal(s.T, "edge", s.field(store, ".data.team"))
}

func aReleaseWhoseLastUpgradeFailedIsTakenOver(s site) {
	chart := s.chart("1.0.0", wordFromValues+`{{ if eq .Values.word "bad" }}`+
		jobOf(hookOf("migrate", "pre-upgrade", 0, ""), "fails")+"{{ end }}", "values.yaml", wordDefault)
	s.helm(programs.Helm3, "install", chart, "--set", "word=good")
	helm, err := programs.Helm(s.T.Context(), programs.Helm3)
	require.NoError(s.T, err)
	require.Error(s.T, programs.Command(s.T.Context(), s.Kubeconfig, helm, "upgrade", s.name, chart, "-n", s.name, "--set", "word=bad").Run())
	s.do(0, "enable", "--take-over", "-n", s.name)
	s.rests()
	assert.Equal(s.T, "good", s.setting("word"))
	assert.Equal(s.T, []string{"superseded", "failed", "deployed"}, s.revisions())
}

func anObjectIsTheSameUnderANewAPIVersion(s site) {
	const target = "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "
	old := strings.Replace(yamlOf("HorizontalPodAutoscaler", "web", target+"targetCPUUtilizationPercentage: 50}"), "/v2", "/v1", 1)
	s.enable(0, s.chart("1.0.0", old))
	defer s.stays(s.ref("HorizontalPodAutoscaler", "web"))()
	s.moveTo(0, s.chart("2.0.0", yamlOf("HorizontalPodAutoscaler", "web", target+"minReplicas: 2}")))
	assert.Equal(s.T, "2", s.field(s.ref("HorizontalPodAutoscaler", "web"), ".spec.minReplicas"))
	s.rests()
}

func helm4WorksAgainAfterATakeOverAndARepair(s site) {
	chart := func(version, field string) string {
		return s.chart(version, wordFromValues+crdOf(crdVersion("v1", true, "size", field)), "values.yaml", wordDefault)
	}
	s.helm(programs.Helm4, "install", chart("1.0.0", "a"))
	s.do(0, "enable", "--take-over", "-n", s.name)
	s.Edit(s.ref("ConfigMap", "settings"), `{"data": {"word": "edited"}}`)
	s.moveTo(0, chart("2.0.0", "b"))
	s.Remove("Addon " + s.name)
	s.helm(programs.Helm4, "upgrade", chart("3.0.0", "c"), "--set", "word=three", "--server-side=true")
	assert.Equal(s.T, "three", s.setting("word"))
	s.Quiet(func() { s.Change(0, "reconcile", s.name) })
}

func anUpgradeByHelmBesideUsLosesNothing(s site) {
	claim := s.ref("PersistentVolumeClaim", "data")
	s.enable(0, s.chart("1.0.0", settingsOf("one")))
	s.helm(programs.Helm3, "upgrade", s.chart("2.0.0", settingsOf("two")+configMapOf("added", "")+
		yamlOf("PersistentVolumeClaim", "data", claimSpec)))
	defer s.stays(claim)()
	s.do(0, "reconcile")
	assert.Equal(s.T, "one", s.setting("word"))
	s.absent(s.ref("ConfigMap", "added"))
	s.rests()
	s.do(0, "disable")
}
