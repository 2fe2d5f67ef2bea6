package api

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/manager"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
)

const (
	oldUpdater = "Deployment autoscaling/old-vpa-updater"
	metricsAPI = "APIService v1beta1.metrics.k8s.io"
	standIn    = "Deployment kube-system/metrics-server-take-over"
)

// withAPI gives a cluster addonctl's CRDs, and the account of a manager that does not run.
func withAPI(c kit.Cluster) {
	c.Helm(programs.Helm3, "install", "addonctl-manager", "../../charts/manager", "-n", "platform", "--create-namespace",
		"--set", "image=example.test/addonctl:1")
}

func awaitVPAFinding(c kit.Cluster, code addon.Code) (found addon.Finding) {
	c.T.Helper()
	c.Eventually("the Addon shows "+string(code), func() bool {
		findings := c.Addon("vpa").Status.Findings
		i := slices.IndexFunc(findings, func(f addon.Finding) bool { return f.Code == code })
		if i >= 0 {
			found = findings[i]
		}
		return i >= 0
	})
	return found
}

func TestATakeOverIsACommit(t *testing.T) {
	c := start(t)
	withAPI(c)
	c.Install(kit.Chart)
	engine, o := connect(t, c.Config, vpaAlone()), lifecycle.RunOptions{}
	running := kit.Finding(t, addon.OtherInstall, c.State(0, "vpa"))
	assert.Contains(t, running.Message, "the Helm release autoscaling/old runs VPA 1.5.1 in autoscaling")
	assert.Equal(t, "addonctl enable vpa --take-over", running.Remedy)

	before := earlierState(c, c.Manifest(kit.Chart))
	waits := func(consent v1alpha1.TakeOver, cure string) v1alpha1.TakeOver {
		c.Commit("vpa", consent)
		assert.Contains(t, kit.Finding(t, addon.TakeOverNeeded, reconcile(t, engine, false, o).Addons...).Remedy, cure)
		assert.Equal(t, before, earlierState(c, c.Manifest(kit.Chart)))
		c.Quiet(func() { reconcile(t, engine, false, o) })
		return c.AwaitOffer("vpa")
	}
	offer := waits(v1alpha1.TakeOver{}, "add the annotation")
	assert.Equal(t, "autoscaling", offer.Namespace)
	assert.Contains(t, offer.Plan, "stop "+oldUpdater+": it must not run beside ours")
	assert.Equal(t, offer, waits(v1alpha1.TakeOver{ID: offer.ID}, "copy status.takeOver.values"))
	waits(v1alpha1.TakeOver{ID: "vpa-0123456789", Values: offer.Values}, offer.ID)

	c.Commit("vpa", offer)
	reconcile(t, engine, true, o)
	assert.Contains(t, c.Text("Deployment autoscaling/vpa-recommender"), "--recommendation-margin-fraction=0.3")
	assert.Nil(t, c.Addon("vpa").Status.TakeOver)
	assert.Empty(t, remains(c, c.Manifest(kit.Chart)))
	assert.NotContains(t, kit.Codes(c.State(1, "vpa")), addon.OtherInstall)

	// The annotation stays in Git.
	c.Plant(otherUpdater("later", "--v=1"))
	reconcile(t, engine, false, o)
	assert.NotEqual(t, offer.ID, c.AwaitOffer("vpa").ID)
	assert.Contains(t, c.Text("Deployment kube-system/later"), `"replicas":1`)
}

func TestTheManagerUndoesATakeOverThatIsLateAndTriesNoMore(t *testing.T) {
	c := start(t)
	// The Deployments have our names, so they keep their UIDs through the take-over and its undoing.
	c.Install(kit.Script)
	defs := vpaAlone()
	defs[0].Proofs[0].Run = func(context.Context, addon.Cluster, string) addon.ProofResult {
		return addon.ProofResult{Verdict: addon.Failed, Patience: 1 << 50, Finding: addon.Finding{
			Code: addon.WebhookUnreachable, Severity: addon.Error, Message: "no answer",
		}}
	}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- manager.Run(ctx, c.Config, manager.Options{Catalog: defs, Logger: logr.Discard()}) }()
	c.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: vpa}, spec: {timeout: 1s}}")
	c.Commit("vpa", v1alpha1.TakeOver{})
	first := c.AwaitOffer("vpa")
	c.Commit("vpa", first)
	awaitVPAFinding(c, addon.TakeOverUndone)
	assert.NotEqual(t, first.ID, c.AwaitOffer("vpa").ID)
	assert.Contains(t, awaitVPAFinding(c, addon.TakeOverNeeded).Remedy, "an earlier try")
	stop()
	require.NoError(t, <-stopped)
	c.Remove("Secret kube-system/addonctl-vpa", "ConfigMap kube-system/addonctl-vpa")
	c.Change(1, "reconcile", "vpa", "--no-wait")
	assert.NotEqual(t, first.ID, c.AwaitOffer("vpa").ID, "a lost record revives no ID")
	assert.Empty(t, managed(c, "vpa"))
	assert.Contains(t, c.Text("Deployment kube-system/vpa-updater"), `"replicas":1`)
}

func TestAManagerWithoutTheRightsForATakeOverSaysWhichToGive(t *testing.T) {
	c := start(t)
	withAPI(c)
	c.Install(kit.Chart)
	account, err := c.KubeconfigOf("system:serviceaccount:platform:addonctl-manager")
	require.NoError(t, err)
	c.StartManager("--kubeconfig=" + account)
	c.Commit("vpa", v1alpha1.TakeOver{})
	assert.Contains(t, awaitVPAFinding(c, addon.ManagerLacksRights).Remedy, "rbac.clusterAdmin=true")
	assert.Contains(t, awaitVPAFinding(c, addon.OtherInstall).Message, "autoscaling/old")

	// The add-on would stay in a namespace that the manager was not told of.
	planned := c.Change(0, "enable", "vpa", "--take-over", "--dry-run")
	assert.Contains(t, kit.Finding(t, addon.ManagerLacksRights, planned.Addons...).Message, "deployments.apps in autoscaling")
}

func TestAStandInServesTheAPIDuringATakeOver(t *testing.T) {
	c := start(t)
	manifest := kit.EarlierMetricsServer(kit.System, "k8s-app: metrics-server")
	c.Plant(manifest)
	c.Kubectl("wait", "deployment/metrics-server", "-n", kit.System, "--for=jsonpath={.status.availableReplicas}=1")
	before, change := earlierState(c, manifest), lifecycle.Change{Name: "metrics-server", Enabled: on, TakeOver: true}

	c.Plant(`
apiVersion: v1
kind: Service
metadata: {name: metrics-server-take-over, namespace: kube-system}
spec: {ports: [{port: 80}]}`)
	engine := connect(t, c.Config, podless())
	c.Quiet(func() { kit.Finding(t, addon.NameTaken, apply(t, engine, false, change).Addons...) })
	assert.Equal(t, before, earlierState(c, manifest))
	c.Remove("Service kube-system/metrics-server-take-over")

	planned, err := engine.Apply(t.Context(), []lifecycle.Change{change}, lifecycle.RunOptions{DryRun: true})
	require.NoError(t, err)
	steps := kit.Steps(apply(t, engine, true, change))
	assert.Equal(t, kit.Steps(*planned), steps)
	at := func(step string) int { return slices.Index(steps, step) }
	assert.IsIncreasing(t, []int{
		-1, at("wait " + standIn), at("update " + metricsAPI), at("delete ClusterRoleBinding old-metrics-server"),
		at("adopt Deployment kube-system/metrics-server"), at("wait Deployment kube-system/metrics-server"), at("adopt " + metricsAPI),
		at("delete " + standIn), at("prove Addon metrics-server"),
	}, "%v", steps)
	for _, o := range managed(c, "metrics-server") {
		assert.NotContains(t, o.GetName(), "take-over")
	}
	c.Quiet(func() { apply(t, engine, true, change) })
}

func TestATakeOverWithAStandInGoesOnAfterAnyStep(t *testing.T) {
	c := start(t)
	manifest := kit.EarlierMetricsServer("default", "app: metrics")
	c.Plant(manifest)
	c.Kubectl("wait", "deployment/metrics-server", "--for=jsonpath={.status.availableReplicas}=1")
	change := []lifecycle.Change{{Name: "metrics-server", Enabled: on, TakeOver: true}}
	for interruptions := 0; ; interruptions++ {
		require.Less(t, interruptions, 60)
		ctx, interrupt := context.WithCancel(t.Context())
		engine, err := lifecycle.New(c.Config, lifecycle.Options{Catalog: podless(), Progress: func(p report.Progress) {
			if p.Step != nil && p.Step.Action != report.Wait && p.Step.Action != report.Record && p.Step.Action != report.BackUp {
				interrupt()
			}
		}})
		require.NoError(t, err)
		result, err := engine.Apply(ctx, change, lifecycle.RunOptions{})
		interrupt()
		backend := site{Cluster: c}.field(metricsAPI, ".spec.service.name")
		require.NotNil(t, c.Find("Deployment default/"+backend), "the API has lost its pods")
		if err == nil {
			require.True(t, result.Succeeded, "%+v", result.Addons)
			assert.Greater(t, interruptions, 10)
			assert.Equal(t, "metrics-server", backend)
			break
		}
		require.ErrorIs(t, err, context.Canceled)
	}
	assert.Empty(t, remains(c, manifest))
	for _, o := range managed(c, "metrics-server") {
		assert.NotContains(t, o.GetName(), "take-over")
	}
}

func TestAPauseShowsInKubectlAndToDoctor(t *testing.T) {
	c := start(t)
	engine := connect(t, c.Config, vpaAlone())
	apply(t, engine, true, enableVPA)
	paused := func() string { return c.Kubectl("get", "addon", "vpa", "--no-headers") }
	_, err := engine.Pause(t.Context(), "vpa", true, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.Contains(t, paused(), " evictions ")
	seen, err := engine.Snapshot(t.Context(), "")
	require.NoError(t, err)
	assert.Contains(t, seen.EvictionPauses["vpa"], " since ")

	_, err = engine.Pause(t.Context(), "vpa", false, lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.Contains(t, paused(), " repair,evictions ")
	_, err = engine.Resume(t.Context(), "vpa", lifecycle.RunOptions{})
	require.NoError(t, err)
	assert.NotContains(t, paused(), "evictions")
}

func TestFromFlux(t *testing.T) {
	runChartCases(t, withoutPods, []chartCase{
		{"stored-apart", aReleaseInAStorageNamespaceMovesHome},
		{"stated", anAddonThatStatesItsValuesGetsNoneCarried},
		{"forgotten", whatAForgottenValueDropsIsSaved},
		{"carried", anAddonWithoutValuesMustNameTheirSecret},
		{"flux-vpa", aBuiltInAddOnWaitsForFluxToo},
		{"own-kinds", aBuiltInAddOnTakesExtraObjectsOfItsOwnKinds},
	})
}

const helmReleaseCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
spec:
  group: helm.toolkit.fluxcd.io
  scope: Namespaced
  names: {kind: HelmRelease, plural: helmreleases}
  versions:
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`

// fluxLabels are what Flux's post-renderer puts on every object.
const fluxLabels = "helm.toolkit.fluxcd.io/name: NAME, helm.toolkit.fluxcd.io/namespace: default"

// helmRelease makes the HelmRelease that those labels name, and returns what suspends it.
func (s site) helmRelease() (suspend func()) {
	s.Pipe(helmReleaseCRD, "apply", "-f", "-")
	s.Plant("{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: " + s.name + ", namespace: default}, spec: {}}")
	return func() { s.Kubectl("patch", "helmrelease", s.name, "--type=merge", "-p", `{"spec": {"suspend": true}}`) }
}

// byFlux installs a release as Flux does, with two revisions. It returns its chart, whose pod changes with each render.
func (s site) byFlux() (chart string) {
	const template = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {` + fluxLabels + `}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {revision: "{{ .Release.Revision }}"}}
    spec: {containers: [{name: web, image: "{{ .Values.word }}"}]}`
	withDigest := s.chart("1.0.0+0123456789ab", template, "values.yaml", wordDefault)
	s.helm(programs.Helm3, "install", withDigest)
	s.helm(programs.Helm3, "upgrade", withDigest, "--set", "word=two")
	return s.chart("1.0.0", template, "values.yaml", wordDefault)
}

func (s site) records() []string {
	var refs []string
	for _, record := range s.All(client.MatchingLabels{"owner": "helm", "name": s.name}, "Secret") {
		refs = append(refs, record.GetNamespace()+" "+record.GetLabels()["status"])
	}
	return refs
}

// storeIn moves the release's records, as a storageNamespace has them.
func (s site) storeIn(namespace string) {
	for _, record := range s.All(client.MatchingLabels{"owner": "helm", "name": s.name}, "Secret") {
		require.NoError(s.T, s.Delete(s.T.Context(), record))
		record.SetNamespace(namespace)
		record.SetResourceVersion("")
		require.NoError(s.T, s.Create(s.T.Context(), record))
	}
}

func aReleaseInAStorageNamespaceMovesHome(s site) {
	chart, suspend, web := s.byFlux(), s.helmRelease(), s.ref("Deployment", "web")
	s.storeIn("default")
	template := s.field(web, ".spec.template")
	s.Quiet(func() {
		s.finding(addon.TakeOverNeeded, s.enable(1, chart))
		assert.Contains(s.T, s.finding(addon.HelmReleaseActive, s.do(1, "enable", "--take-over")).Remedy, "flux suspend helmrelease")
	})
	suspend()
	s.Quiet(func() { s.do(0, "enable", "--take-over", "--dry-run") })
	s.do(0, "enable", "--take-over")
	assert.Equal(s.T, template, s.field(web, ".spec.template"))
	// Where Flux would look for a release to uninstall, there is none.
	assert.Equal(s.T, []string{s.name + " superseded", s.name + " superseded", s.name + " deployed"}, s.records())
	s.rests()
	s.moveTo(0, chart, "--set", "word=three")
	assert.Equal(s.T, "three", s.field(web, firstImage))
}

// defineFromGit stores the chart, which a manager would fetch, and enables nothing.
func (s site) defineFromGit(chart string) { s.apply(0, s.definition(chart, "")) }

func anAddonThatStatesItsValuesGetsNoneCarried(s site) {
	chart, suspend, web := s.byFlux(), s.helmRelease(), s.ref("Deployment", "web")
	s.storeIn("default")
	s.defineFromGit(chart)
	template := s.field(web, ".spec.template")
	s.Pipe(s.addon("enabled: true, values: {word: other}"), "apply", "-f", "-")
	assert.Contains(s.T, s.finding(addon.SettingNotCarried, s.do(1, "reconcile")).Message, "differ from the release's in word")

	s.Pipe(s.addon("enabled: true, values: {word: two}"), "apply", "-f", "-")
	assert.NotContains(s.T, kit.Codes(s.do(1, "reconcile").Addons...), addon.SettingNotCarried)
	offer := s.AwaitOffer(s.name)
	assert.Empty(s.T, offer.ValuesFrom)
	assert.NotEmpty(s.T, offer.Plan, "the plan shows before Flux is suspended")
	s.Kubectl("annotate", "addon", s.name, v1alpha1.TakeOverAnnotation+"="+offer.ID)
	s.do(1, "reconcile")
	assert.EqualValues(s.T, addon.HelmReleaseActive, meta.FindStatusCondition(s.Addon(s.name).Status.Conditions, "Ready").Reason)

	suspend()
	s.do(0, "reconcile")
	assert.Equal(s.T, template, s.field(web, ".spec.template"))
	s.absent(s.ref("Secret", s.name+"-addonctl-values"))
	assert.Empty(s.T, s.Addon(s.name).Spec.ValuesFrom)
	s.rests()
}

func whatAForgottenValueDropsIsSaved(s site) {
	chart := s.chart("1.0.0", `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
{{- if .Values.keep }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}, data: {text: precious}}
{{- end }}`, "values.yaml", wordDefault)
	s.helm(programs.Helm3, "install", chart, "--set", "keep=true")
	s.defineFromGit(chart)
	s.Pipe(s.addon("enabled: true, values: {word: two}"), "apply", "-f", "-")
	s.do(1, "reconcile")
	s.Kubectl("annotate", "addon", s.name, v1alpha1.TakeOverAnnotation+"="+s.AwaitOffer(s.name).ID)
	done := s.do(0, "reconcile")
	s.absent(s.ref("ConfigMap", "notes"))
	require.Len(s.T, done.Backups, 1)
	assert.Contains(s.T, s.Addonctl(0, "backup", "show", done.Backups[0]).Stdout, "precious")
}

func anAddonWithoutValuesMustNameTheirSecret(s site) {
	s.defineFromGit(s.byFlux())
	template := s.field(s.ref("Deployment", "web"), ".spec.template")
	s.Commit(s.name, v1alpha1.TakeOver{})
	s.do(1, "reconcile")
	offer := s.AwaitOffer(s.name)
	assert.Nil(s.T, offer.Values, "they may be secret")

	s.Commit(s.name, v1alpha1.TakeOver{ID: offer.ID})
	assert.Contains(s.T, s.finding(addon.TakeOverNeeded, s.do(1, "reconcile")).Remedy, "status.takeOver.valuesFrom")
	s.Commit(s.name, v1alpha1.TakeOver{ValuesFrom: offer.ValuesFrom})
	assert.Contains(s.T, s.finding(addon.TakeOverNeeded, s.do(1, "reconcile")).Remedy, offer.ID)
	s.Commit(s.name, offer)
	s.do(0, "reconcile")
	assert.Equal(s.T, "word: two\n", s.secret(s.name+"-addonctl-values", `values\.yaml`))
	assert.Equal(s.T, template, s.field(s.ref("Deployment", "web"), ".spec.template"))
	s.rests()
}

func aBuiltInAddOnWaitsForFluxToo(s site) {
	s.Install(kit.Chart)
	s.Kubectl("label", "deployments", "--all", "-n", "autoscaling",
		"helm.toolkit.fluxcd.io/name="+s.name, "helm.toolkit.fluxcd.io/namespace=default")
	suspend, engine := s.helmRelease(), connect(s.T, s.Config, vpaAlone())
	change := lifecycle.Change{Name: "vpa", Enabled: on, TakeOver: true}
	s.Quiet(func() { s.finding(addon.HelmReleaseActive, apply(s.T, engine, false, change)) })
	suspend()
	assert.Equal(s.T, "autoscaling", apply(s.T, engine, true, change).Addons[0].Namespace)
	assert.Equal(s.T, "autoscaling", s.Addon("vpa").Spec.Namespace)
	apply(s.T, engine, true, lifecycle.Change{Name: "vpa", Enabled: off, Purge: true})
}

func aBuiltInAddOnTakesExtraObjectsOfItsOwnKinds(s site) {
	vpa := site{s.Cluster, "vpa", s.jobs}
	own := strings.ReplaceAll(asJSON(s.Cluster, s.Parse(userVPA)[0]), `,"namespace":"default"`, "")
	worker := asJSON(s.Cluster, s.Parse(strings.Replace(kit.Deployment("exporter", ""), ", namespace: default", "", 1))[0])
	s.apply(0, vpa.addon("enabled: true, namespace: NAME, extraObjects: ["+own+", "+worker+"]"), "--no-wait")
	assert.NotNil(s.T, s.Find(s.ref("VerticalPodAutoscaler", "shop")))
	engine := connect(s.T, s.Config, vpaAlone())
	_, err := engine.Reconcile(s.T.Context(), []string{"vpa"}, lifecycle.RunOptions{})
	require.NoError(s.T, err)
	assert.Equal(s.T, v1alpha1.PhaseReady, s.Addon("vpa").Status.Phase)
	vpa.rests("--no-wait")
	s.apply(0, vpa.addon("extraObjects: []"), "--no-wait")
	s.absent(s.ref("VerticalPodAutoscaler", "shop"), s.ref("Deployment", "exporter"))
}
