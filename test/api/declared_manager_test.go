package api

import (
	"archive/tar"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
	"addonctl.dev/addonctl/upgrade"
)

// platform is a cluster with a server of charts beside it.
type platform struct {
	kit.Cluster
	shelf   *shelf
	manager kit.Manager
}

// shelf serves chart archives. It answers for a path that starts with /slow only once it is opened.
type shelf struct {
	url      string
	charts   sync.Map
	requests atomic.Int32
	opened   chan struct{}
}

func (s *shelf) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if strings.HasPrefix(r.URL.Path, "/slow") {
		select {
		case <-s.opened:
		case <-r.Context().Done():
		}
	}
	files, found := s.charts.Load(r.URL.Path)
	if !found {
		http.NotFound(w, r)
		return
	}
	zipper := gzip.NewWriter(w)
	packer := tar.NewWriter(zipper)
	_, _, _ = packer.AddFS(files.(fstest.MapFS)), packer.Close(), zipper.Close() // The client reports a broken archive.
}

func startPlatform(t *testing.T, kubernetes string) platform {
	t.Parallel()
	s := &shelf{opened: make(chan struct{})}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return platform{Cluster: kit.Start(t, sandbox.Options{Kubernetes: kubernetes, Workloads: sandbox.InstantRollouts}), shelf: s}
}

func (p platform) step(name string, do func(platform)) {
	p.T.(*testing.T).Run(name, func(t *testing.T) {
		p.Cluster = p.In(t)
		do(p)
	})
}

// publish serves a chart, and returns its row of a version table.
func (p platform) publish(name, version, kubernetes string, documents ...string) string {
	path := "/" + name + "-" + version + ".tgz"
	p.shelf.charts.Store(path, fstest.MapFS{
		name + "/Chart.yaml":         {Data: fmt.Appendf(nil, "{apiVersion: v2, name: %s, version: %s}", name, version)},
		name + "/values.yaml":        {Data: []byte("word: default")},
		name + "/templates/all.yaml": {Data: []byte(strings.Join(documents, "\n---\n"))},
	})
	return fmt.Sprintf("{version: %s, kubernetes: %q, chart: %q}", version, kubernetes, p.shelf.url+path)
}

// declare writes an AddonDefinition and an Addon, as a GitOps tool would. The add-on gets a namespace of its name.
func (p platform) declare(name, definition, spec string, rows ...string) {
	p.Plant(fmt.Sprintf(`
{apiVersion: addonctl.dev/v1alpha1, kind: AddonDefinition, metadata: {name: %[1]s}, spec: {namespace: %[1]s, versions: [%[2]s], %[3]s}}
---
{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: %[1]s}, spec: {enabled: true, %[4]s}}`,
		name, strings.Join(rows, ", "), definition, spec))
}

func (p platform) awaitText(ref, text string) {
	p.T.Helper()
	p.Eventually(ref+" has "+text, func() bool {
		o := p.Find(ref)
		return o != nil && strings.Contains(fmt.Sprint(o.Object), text)
	})
}

func (p platform) awaitFinding(name string, code addon.Code) (found addon.Finding) {
	p.T.Helper()
	p.Eventually(name+" has "+string(code), func() bool {
		return slices.ContainsFunc(p.Addon(name).Status.Findings, func(f addon.Finding) bool {
			found = f
			return f.Code == code
		})
	})
	return found
}

func (p platform) awaitRepair(ref string) {
	p.T.Helper()
	deleted := p.Object(ref)
	require.NoError(p.T, p.Delete(p.T.Context(), deleted))
	p.Eventually(ref+" is back", func() bool {
		now := p.Find(ref)
		return now != nil && now.GetUID() != deleted.GetUID()
	})
}

func (p platform) storedCharts() (names []string) {
	for _, part := range p.All(client.HasLabels{"addonctl.dev/chart"}, "Secret") {
		names = append(names, kit.Ref(part))
	}
	return names
}

const (
	wordMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: word}
data: {word: "{{ .Values.word }}", chart: "{{ .Chart.Version }}"}`
	sprocketCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sprockets.platform.example.com}
spec:
  group: platform.example.com
  scope: Namespaced
  names: {kind: Sprocket, plural: sprockets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}`
	oneSprocket    = "apiVersion: platform.example.com/v1\nkind: Sprocket\nmetadata: {name: one}\nspec: {teeth: 12}"
	definitionsCRD = "CustomResourceDefinition addondefinitions.addonctl.dev"
)

// An add-on without proofs rests for longer than a test waits, so only a watch can bring what these steps wait for.
func TestTheManagerFollowsDeclaredAddons(t *testing.T) {
	p := startPlatform(t, "1.31")
	p.manager = p.StartManager()
	p.Eventually("the CRD is there", func() bool { return p.Find(definitionsCRD) != nil })

	p.step("a changed definition is followed, and a deleted one removes nothing", platform.followsDefinitions)
	// No command that prunes runs from here on, and the next steps pass the time of the manager's grace.
	orphan := p.orphanAChart()
	p.step("a custom kind is repaired, and read only when it changes", platform.repairsACustomKind)
	p.step("a changed source of values is followed", platform.followsValuesFrom)
	p.step("an add-on starts when its needs are met", platform.followsNeeds)
	p.step("stuck add-ons hold up no other", platform.passesSideBySide)
	p.step("it rests", platform.rests)
	p.step("a chart that nothing names goes", func(p platform) {
		p.Eventually("the chart is pruned", func() bool { return p.Find(orphan) == nil })
		assert.NotEmpty(p.T, p.storedCharts())
		assert.NotContains(p.T, p.manager.Metrics(), `addon="brief"`)
	})
	p.step("a cluster upgrade is checked, and followed", platform.followsAnUpgrade)
}

// orphanAChart returns the Secret of a stored chart whose add-on, named brief, has come and gone.
func (p platform) orphanAChart() string {
	others := p.storedCharts()
	p.declare("brief", "", "", p.publish("brief", "1.0.0", "", wordMap))
	p.AwaitPhase("brief", v1alpha1.PhaseReady)
	p.Edit("Addon brief", `{"spec": {"enabled": false}}`)
	p.AwaitPhase("brief", v1alpha1.PhaseDisabled)
	p.Kubectl("delete", "addon/brief", "addondefinition/brief")
	added := slices.DeleteFunc(p.storedCharts(), func(ref string) bool { return slices.Contains(others, ref) })
	require.Len(p.T, added, 1)
	return added[0]
}

func (p platform) repairsACustomKind() {
	p.declare("gears", "", "", p.publish("gears", "1.0.0", "", sprocketCRD, oneSprocket, wordMap))
	p.AwaitPhase("gears", v1alpha1.PhaseReady)
	p.Kubectl("patch", "sprocket/one", "-n", "gears", "--type=merge", "-p", `{"spec": {"teeth": 1}}`)
	p.Eventually("the teeth are back", func() bool {
		return strings.Contains(p.Kubectl("get", "sprockets", "-n", "gears", "-o", "yaml"), "teeth: 12")
	})
	// This repair follows the pass that has read the changed object.
	p.awaitRepair("ConfigMap gears/word")
	reads := p.Served(`resource="sprockets"`, `verb="GET"`)
	require.Positive(p.T, reads)
	p.awaitRepair("ConfigMap gears/word")
	p.awaitRepair("ConfigMap gears/word")
	assert.Equal(p.T, reads, p.Served(`resource="sprockets"`, `verb="GET"`))
	assert.Len(p.T, p.All(client.MatchingLabels{"owner": "helm", "name": "gears"}, "Secret"), 1)
}

func (p platform) followsValuesFrom() {
	p.declare("fed", "", "valuesFrom: [{secret: input, key: word, targetPath: word}]", p.publish("fed", "1.0.0", "", wordMap))
	p.awaitFinding("fed", addon.ValuesMissing)
	p.Plant("{apiVersion: v1, kind: Namespace, metadata: {name: fed}}\n---\n" +
		"{apiVersion: v1, kind: Secret, metadata: {name: input, namespace: fed}, stringData: {word: first-secret}}")
	p.AwaitPhase("fed", v1alpha1.PhaseReady)
	p.Edit("Secret fed/input", `{"stringData": {"word": "second-secret"}}`)
	p.awaitText("ConfigMap fed/word", "word:second-secret")
	assert.NotContains(p.T, p.manager.Tail(1<<20)+p.Text("Addon fed"), "-secret")
}

func (p platform) followsDefinitions() {
	p.declare("moving", "", "", p.publish("moving", "1.0.0", "", wordMap))
	p.AwaitPhase("moving", v1alpha1.PhaseReady)
	p.Kubectl("patch", "addondefinition/moving", "--type=merge", "-p", "spec: {versions: ["+p.publish("moving", "2.0.0", "", wordMap)+"]}")
	p.awaitText("ConfigMap moving/word", "chart:2.0.0")

	// A command changes the definition and the release at once. The manager must not take that back.
	folder := p.T.TempDir()
	require.NoError(p.T, os.CopyFS(folder, fstest.MapFS{
		"Chart.yaml": {Data: []byte("{apiVersion: v2, name: moving, version: 3.0.0}")}, "templates/all.yaml": {Data: []byte(wordMap)},
	}))
	p.Change(0, "update", "moving", "--chart", folder)
	p.Kubectl("delete", "addondefinition/moving")
	p.awaitRepair("ConfigMap moving/word")
	assert.Contains(p.T, p.Text("ConfigMap moving/word"), `"chart":"3.0.0"`)
	assert.Len(p.T, p.All(client.MatchingLabels{"owner": "helm", "name": "moving"}, "Secret"), 3)
	p.AwaitPhase("moving", v1alpha1.PhaseReady)
}

func (p platform) followsNeeds() {
	asks := wordMap + "\n{{ if .Capabilities.APIVersions.Has \"later.example.com/v1\" }}immutable: false{{ end }}"
	p.declare("upper", "needs: [{addon: lower}]", "", p.publish("upper", "1.0.0", "", asks))
	p.awaitFinding("upper", addon.NeedUnmet)
	assert.Nil(p.T, p.Find("ConfigMap upper/word"))
	p.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: AddonDefinition, metadata: {name: lower}, spec: {namespace: lower, versions: [" +
		p.publish("lower", "1.0.0", "", wordMap) + "]}}")
	p.AwaitPhase("upper", v1alpha1.PhaseReady)
	p.AwaitPhase("lower", v1alpha1.PhaseReady)

	p.Plant(strings.ReplaceAll(strings.ReplaceAll(sprocketCRD, "platform.", "later."), "procket", "pindle"))
	p.awaitText("ConfigMap upper/word", "immutable:false")
}

func (p platform) passesSideBySide() {
	const stuck = 10
	before := p.shelf.requests.Load()
	for i := range stuck {
		name := fmt.Sprint("slow", i)
		p.declare(name, "", "", p.publish(name, "1.0.0", "", wordMap))
	}
	p.Eventually("all wait for their charts", func() bool { return p.shelf.requests.Load() >= before+stuck })
	p.awaitRepair("ConfigMap gears/word")
	assert.Empty(p.T, p.Addon("slow0").Status.Phase)
	close(p.shelf.opened)
	for i := range stuck {
		p.AwaitPhase(fmt.Sprint("slow", i), v1alpha1.PhaseReady)
	}
}

func (p platform) rests() {
	// The passes of an add-on with a proof are the clock.
	p.declare("probed", "proofs: [{name: api, get: {path: /version}}]", "", p.publish("probed", "1.0.0", "", wordMap))
	p.AwaitPhase("probed", v1alpha1.PhaseReady)
	awaitProofs := func(count float64) {
		until := p.manager.Passes("probed") + count
		p.Eventually("the proof has run", func() bool { return p.manager.Passes("probed") >= until })
	}
	p.Eventually("two proofs go by without a write, or a pass over an add-on that has none", func() bool {
		awaitProofs(1)
		since, passes := time.Now(), p.manager.Passes("gears")
		awaitProofs(2)
		writes := slices.DeleteFunc(p.Changes(since), func(w sandbox.Write) bool { return w.Object.Name == "addonctl-manager" })
		return time.Since(since) > 16*time.Second && len(writes) == 0 && p.manager.Passes("gears") == passes
	})
}

func (p platform) followsAnUpgrade() {
	const password = "open-sesame"
	flows := strings.Replace(oldFlowSchema, "NAME", `"{{ .Release.Name }}-{{ .Values.word }}"`, 1)
	adaptive := strings.Replace(flows, "v1beta3",
		`{{ .Capabilities.APIVersions.Has "flowcontrol.apiserver.k8s.io/v1beta3" | ternary "v1beta3" "v1" }}`, 1)
	cron := `apiVersion: batch/v1
kind: CronJob
metadata: {name: tick}
spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "tick:2"}]}}}}}`
	fails := wordMap + `{{ if semverCompare ">=1.32" .Capabilities.KubeVersion.Version }}{{ fail .Values.word }}{{ end }}`
	const secretly = "valuesFrom: [{secret: input, key: word, targetPath: word}]"
	for _, name := range []string{"outdated", "failing"} {
		p.Plant(fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}\n---\n"+
			"{apiVersion: v1, kind: Secret, metadata: {name: input, namespace: %[1]s}, stringData: {word: %[2]s}}", name, password))
	}
	p.declare("table", "", "", p.publish("table", "1.0.0", "<1.32", wordMap), p.publish("table", "2.0.0", ">=1.32", wordMap, cron))
	p.declare("adaptive", "", "", p.publish("adaptive", "1.0.0", "", adaptive))
	p.declare("ending", "", "", p.publish("ending", "1.0.0", "<1.32", wordMap))
	p.declare("outdated", "", secretly, p.publish("outdated", "1.0.0", "", flows))
	p.declare("failing", "", secretly, p.publish("failing", "1.0.0", "", fails))
	p.declare("lost", "", "", p.publish("lost", "1.0.0", "<1.32", wordMap), p.publish("lost", "2.0.0", ">=1.32", wordMap))
	p.shelf.charts.Delete("/lost-2.0.0.tgz")
	for _, name := range []string{"table", "adaptive", "ending", "outdated", "failing", "lost"} {
		p.AwaitPhase(name, v1alpha1.PhaseReady)
	}

	stored := p.storedCharts()
	check := kit.JSON[upgrade.Result](p.Cluster, 1, "upgrade", "check", "--to", "1.32")
	var blockers []string
	for _, finding := range check.Findings {
		if finding.Severity == addon.Error {
			blockers = append(blockers, finding.Object.Name+" "+string(finding.Code))
		}
	}
	assert.ElementsMatch(p.T, []string{"ending NoVersionFits", "outdated RemovedAPIInRelease", "failing InvalidSpec", "lost ChartUnavailable"},
		blockers, "%+v", check.Findings)
	assert.Contains(p.T, check.Addons, upgrade.Move{Name: "table", Constraint: "auto", Now: "1.0.0", Then: "2.0.0"})
	assert.Equal(p.T, []string{"tick:2"}, check.Images)
	assert.NotContains(p.T, fmt.Sprint(check), password)
	assert.NotContains(p.T, fmt.Sprint(check), base64.StdEncoding.EncodeToString([]byte(password)))
	assert.Equal(p.T, stored, p.storedCharts())

	upgradeTo(p.Cluster, "1.32")
	p.awaitText("ConfigMap table/word", "chart:2.0.0")
	p.AwaitPhase("table", v1alpha1.PhaseReady)
	p.awaitFinding("ending", addon.NoVersionFits)
	p.awaitRepair("ConfigMap ending/word")
	p.Eventually("the adaptive chart is rendered for 1.32", func() bool {
		status := p.Addon("adaptive").Status
		return strings.HasPrefix(status.KubernetesVersion, "1.32") && status.Phase == v1alpha1.PhaseReady
	})
}

func TestTheManagerGainsNoPowerByDefault(t *testing.T) {
	p := startPlatform(t, "")
	enable := func(name, namespace string, documents ...string) []addon.Code {
		p.publish(name, "1.0.0", "", documents...)
		return kit.Codes(p.Change(0, "enable", name, "-n", namespace, "--chart", p.shelf.url+"/"+name+"-1.0.0.tgz").Addons...)
	}
	p.Addonctl(2, "manager", "install", "--set", "rbac.clusterAdmin=true")
	p.Change(0, "manager", "install", "--image", "example.test/addonctl:1", "--no-wait")
	require.NotNil(t, p.Find(definitionsCRD))
	assert.NotContains(t, enable("modest", kit.System, wordMap), addon.ManagerLacksRights)
	assert.Contains(t, enable("away", "away", wordMap), addon.ManagerLacksRights)
	assert.Contains(t, enable("custom", kit.System, sprocketCRD, oneSprocket), addon.ManagerLacksRights)
	const role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: greedy}\n" +
		`rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]`
	assert.Contains(t, enable("greedy", kit.System, role), addon.ManagerLacksRights)

	account, err := p.KubeconfigOf("system:serviceaccount:kube-system:addonctl-manager")
	require.NoError(t, err)
	p.manager = p.StartManager("--kubeconfig=" + account)
	p.awaitRepair("ConfigMap kube-system/word")
	assert.Contains(t, p.awaitFinding("custom", addon.ManagerLacksRights).Message, "sprockets")
	assert.Contains(t, p.awaitFinding("greedy", addon.ManagerLacksRights).Message, "get secrets")
	cure, _, _ := strings.Cut(p.awaitFinding("away", addon.ManagerLacksRights).Remedy, "\n")
	assert.Equal(t, v1alpha1.PhaseBlocked, p.Addon("away").Status.Phase)

	p.Kubectl("create", "role", "own", "-n", "away", "--verb=*", "--resource=configmaps,secrets")
	p.Kubectl("create", "rolebinding", "own", "-n", "away", "--role=own", "--serviceaccount=kube-system:addonctl-manager")
	p.AwaitPhase("away", v1alpha1.PhaseReady)
	p.awaitRepair("ConfigMap away/word")

	_, command, _ := strings.Cut(cure, ": ")
	p.Shell(command + " --no-wait")
	p.AwaitPhase("custom", v1alpha1.PhaseReady)
	p.awaitRepair("ClusterRole greedy")
	assert.NotContains(t, enable("later", "later", wordMap), addon.ManagerLacksRights)
	p.Change(0, "manager", "install", "--set", "rbac.clusterAdmin=false", "--no-wait")
	assert.Nil(t, p.Find("ClusterRoleBinding addonctl-manager-cluster-admin"))
	p.manager.Stop(time.Minute)

	p.step("a hub fetches nothing", platform.hubFetchesNothing)
	p.step("uninstall names a pause", func(p platform) {
		p.Change(0, "pause", "modest")
		assert.Equal(p.T, "modest", kit.Finding(p.T, addon.Paused, p.Change(0, "manager", "uninstall", "--dry-run").Addons...).Object.Name)
	})
	p.step("without the CRD it keeps the built-in add-ons", func(p platform) {
		p.Kubectl("delete", "crd", "addondefinitions.addonctl.dev")
		const writesCRDs = `[{"op": "replace", "path": "/rules/%d/verbs", "value": ["get", "list", "watch"]}]`
		rules := p.Object("ClusterRole addonctl-manager").Object["rules"].([]any)
		p.Edit("ClusterRole addonctl-manager", fmt.Sprintf(writesCRDs, slices.IndexFunc(rules, func(rule any) bool {
			return strings.Contains(fmt.Sprint(rule), "resources:[customresourcedefinitions] ")
		})))
		p.StartManager("--kubeconfig=" + account)
		p.Plant("{apiVersion: addonctl.dev/v1alpha1, kind: Addon, metadata: {name: metrics-server}, spec: {enabled: true}}")
		p.Eventually("it is installed", func() bool { return p.Find("Deployment kube-system/metrics-server") != nil })
		assert.Nil(p.T, p.Find(definitionsCRD))
	})
}

// The cluster is its own member.
func (p platform) hubFetchesNothing() {
	p.Kubectl("create", "secret", "generic", "self", "--from-file=value="+p.Kubeconfig)
	p.Kubectl("label", "secret", "self", "addonctl.dev/cluster=true")
	hub, before := p.StartManager("--fleet"), p.shelf.requests.Load()
	defer hub.Stop(time.Minute)
	p.declare("remote", "", "", p.publish("remote", "1.0.0", "", wordMap))
	assert.Contains(p.T, p.awaitFinding("remote", addon.ChartUnavailable).Message, "a hub fetches nothing")
	p.awaitRepair("ConfigMap later/word")
	assert.Equal(p.T, before, p.shelf.requests.Load())
}
