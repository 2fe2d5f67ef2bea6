package manifests_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/manifests"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle"
)

func TestMain(m *testing.M) {
	lifecycle.ServeRenders()
	os.Exit(m.Run())
}

const (
	web = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        resources:
          requests:
            cpu: 100m
`
	hpa = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 8
`
	vpa = `apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata:
  name: web
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy:
    updateMode: Recreate
`
	chart = "apiVersion: v2\nname: web\nversion: 1.0.0\n"
	// next starts another document. That after web is on line 17.
	next = "---\n"
)

var (
	unsized = with(web, "cpu: 100m", "memory: 1Gi")
	other   = strings.ReplaceAll(web, "web", "other")
)

func with(text, old, replacement string) string {
	if !strings.Contains(text, old) {
		panic("no " + old + " in " + text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func in(namespace, object string) string {
	return with(object, "metadata:\n  name: ", "metadata:\n  namespace: "+namespace+"\n  name: ")
}

func helmRelease(namespace string) string {
	return "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, namespace: " + namespace + "}}"
}

func application(path string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a, namespace: argocd}, " +
		"spec: {destination: {namespace: shop}, source: {path: " + path + "}}}"
}

// files are by their path. A content of "-> PATH" is a symbolic link.
type files map[string]string

// enter writes the files, and makes their folder the working directory.
func (f files) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, content := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			require.NoError(t, os.Symlink(target, path))
		} else {
			require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
}

func read(t *testing.T, paths ...string) ([]*snapshot.Snapshot, error) {
	return manifests.Read(t.Context(), paths, manifests.Options{Builder: lifecycle.Builder{}})
}

// examine also requires that a saved snapshot gives the same.
func examine(t *testing.T, paths ...string) doctor.Diagnosis {
	snapshots, err := read(t, paths...)
	require.NoError(t, err)
	var saved bytes.Buffer
	for _, s := range snapshots {
		require.NoError(t, s.Save(&saved))
	}
	loaded, err := manifests.Read(t.Context(), []string{"-"}, manifests.Options{Stdin: &saved})
	require.NoError(t, err)
	d := doctor.ExamineAll(snapshots, "")
	require.Equal(t, d, doctor.ExamineAll(loaded, ""), "after save and read")
	return d
}

// summary has a line for each finding, for each object that is not faulty, and for all that was not read.
func summary(d doctor.Diagnosis) (lines []string) {
	for _, f := range d.Findings {
		lines = append(lines, fmt.Sprintf("%s %s:%d %s", f.Code, f.File, f.Line, f.Object.Namespace))
	}
	for _, o := range d.Objects {
		if o.State != doctor.Faulty {
			lines = append(lines, fmt.Sprintf("%s %s %s", o.State, o.File, o.Namespace))
		}
	}
	for _, unread := range d.Input.Unread {
		lines = append(lines, "unread "+unread.Path)
	}
	return lines
}

type repositories map[string]struct {
	files files
	// want is the summary, with "; " between its lines.
	want string
}

func (cases repositories) run(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			c.files.enter(t)
			d := examine(t, ".")
			assert.ElementsMatch(t, strings.Split(c.want, "; "), summary(d), "%+v\n%+v\n%+v", d.Findings, d.Objects, d.Input)
		})
	}
}

func TestOtherFilesArePassedOverAndCounted(t *testing.T) {
	others := files{
		"values.yaml":    "kind: Deployment\nreplicaCount: 2",
		"ci.yml":         "kind: pipeline\nsteps: [a, b]",
		"patch.json":     `[{"op": "replace", "path": "/kind", "value": "a"}]`,
		"words.yaml":     "- kind\n- apiVersion",
		"tsconfig.json":  "{// of a kind\n}",
		"secret.yaml":    "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: 'ENC[AES]'}, sops: {version: 3}}",
		"template.yaml":  "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .name }}",
		"picture.yaml":   "\x89PNG\x00\xff",
		"no-object.yaml": "",
	}
	count := len(others)
	others["app.yaml"] = web + next + hpa
	others.enter(t)
	d := examine(t, ".")
	assert.Equal(t, []string{"Healthy app.yaml default"}, summary(d))
	assert.Equal(t, count, d.Input.PassedOver)
	for path := range others {
		_, err := read(t, path)
		assert.Equal(t, path != "app.yaml", err != nil, "%s, when it is named", path)
	}
}

func TestABrokenManifestIsRefused(t *testing.T) {
	for want, content := range map[string]string{
		"a.yaml:6: this line is indented with a tab": with(web, "  replicas", "\treplicas"),
		"a.yaml:1: not a valid Deployment":           with(web, "replicas: 2", "replicas: two"),
		"a.yaml:1: not a Kubernetes object":          with(web, "apiVersion: apps/v1\n", ""),
		"a.yaml:9: duplicate key":                    hpa + "  maxReplicas: 9\n",
	} {
		files{"a.yaml": content, "b.yaml": content, "c.yaml": other}.enter(t)
		_, err := read(t, ".")
		assert.ErrorContains(t, err, "b.yaml:")
		assert.ErrorContains(t, err, want)
	}
	files{
		"prod/kustomization.yaml": "resources: [../base]", "base/kustomization.yaml": "{namespace: a, resources: [a.yaml]}",
		"base/a.yaml": with(web, "  replicas", "\treplicas"),
	}.enter(t)
	_, err := read(t, ".")
	assert.ErrorContains(t, err, "base/a.yaml:6: this line is indented with a tab")
}

func asPowerShellSaves(t *testing.T, text string) string {
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
	require.NoError(t, err)
	return encoded
}

func TestTargetsAndNamespaces(t *testing.T) {
	lone := files{"hpa.yaml": in("shop", hpa), "other.yaml": in("shop", other)}
	beside := func(maker string) files {
		return files{"k8s/hpa.yaml": lone["hpa.yaml"], "k8s/other.yaml": lone["other.yaml"], "maker.yaml": maker}
	}
	const missing, unknown = "TargetNotFound k8s/hpa.yaml:1 shop", "Unclear k8s/hpa.yaml shop"
	repositories{
		"the target has no namespace":     {files{"a.yaml": web, "b.yaml": in("shop", hpa)}, "Healthy b.yaml shop"},
		"the autoscaler has no namespace": {files{"a.yaml": in("shop", unsized), "b.yaml": hpa}, "HPAMissingRequests b.yaml:1 shop"},
		"the folder follows": {
			files{"a.yaml": web + next + hpa, "b.yaml": in("shop", vpa)}, "HPAConflict b.yaml:1 shop; Healthy a.yaml shop"},
		"the namespaces differ":    {files{"a.yaml": in("mail", web), "b.yaml": in("shop", hpa)}, "TargetNotFound b.yaml:1 shop"},
		"another folder may match": {files{"a/a.yaml": web, "b/b.yaml": in("shop", hpa)}, "Unclear b/b.yaml shop"},
		"a folder for each kind":   {files{"a/a.yaml": unsized, "b/b.yaml": hpa}, "HPAMissingRequests b/b.yaml:1 default"},
		"another kind has the name": {
			files{"a.yaml": with(web, "Deployment", "StatefulSet"), "b.yaml": hpa}, "TargetNotFound b.yaml:1 default"},
		"a HelmRelease":                 {beside(helmRelease("shop")), unknown},
		"a HelmRelease elsewhere":       {beside(helmRelease("mail")), missing},
		"an Application":                {beside(application("charts/web")), unknown},
		"an Application of this folder": {beside(application("k8s")), missing},
		"a template beside it": {
			files{"k8s/hpa.yaml": lone["hpa.yaml"], "k8s/other.yaml": lone["other.yaml"], "k8s/web.yaml": with(web, "name: web", "name: {{ a }}")},
			unknown},
	}.run(t)
}

func TestObjectsOfOneName(t *testing.T) {
	repositories{
		"in two folders": {
			files{"dev/a.yaml": unsized, "dev/b.yaml": hpa, "prod/a.yaml": web, "prod/b.yaml": hpa},
			"HPAMissingRequests dev/b.yaml:1 default; Healthy prod/b.yaml default"},
		"in two files": {
			files{"dev.yaml": unsized + next + hpa, "prod.yaml": web + next + hpa},
			"HPAMissingRequests dev.yaml:17 default; ObjectDuplicated prod.yaml:1 default; Healthy prod.yaml default"},
		"in one file": {
			files{"a.yaml": web + next + with(vpa, "name: web}", "name: wbe}") + next + vpa},
			"TargetNotFound a.yaml:17 default; ObjectDuplicated a.yaml:26 default"},
		"one autoscaler for two": {
			files{"a/web.yaml": web, "b/web.yaml": unsized, "c/hpa.yaml": hpa}, "HPAMissingRequests c/hpa.yaml:1 default"},
		"the nearest counts": {
			files{"dev/a/web.yaml": unsized, "prod/a/web.yaml": web, "prod/b/hpa.yaml": hpa}, "Healthy prod/b/hpa.yaml default"},
	}.run(t)
}

func TestValuesThatAreFilledInLater(t *testing.T) {
	app := func(objects ...string) files { return files{"a.yaml": strings.Join(objects, next)} }
	const healthy, unclear = "Healthy a.yaml default", "Unclear a.yaml default"
	repositories{
		"a default":            {app(with(web, "replicas: 2", "replicas: ${n:=1}"), vpa), "TooFewReplicas a.yaml:17 default"},
		"a default for text":   {app(with(web, "labels: {app: web}", `labels: {app: web, v: "${v:-1}"}`), hpa), healthy},
		"a default for a name": {app(with(web, "name: web", "name: ${app:=web}"), hpa), healthy},
		"a request":            {app(with(web, "100m", "${cpu}"), hpa), healthy},
		"a label":              {app(strings.ReplaceAll(web, "app: web", `app: "${app}"`), hpa), healthy},
		"a maximum":            {app(unsized, with(hpa, "maxReplicas: 8", "maxReplicas: ${max}")), "HPAMissingRequests a.yaml:17 default"},
		"a mode":               {app(web, with(vpa, "Recreate", "${mode}")), unclear},
		"a target":             {app(web, with(hpa, "name: web}", `name: "${app}"}`)), unclear},
		"a namespace":          {app(in("${namespace}", web), in("shop", hpa)), "Healthy a.yaml shop"},
	}.run(t)
}

func TestSettingsThatTheChecksDoNotSee(t *testing.T) {
	single := with(web, "replicas: 2", "replicas: 1")
	const ignoring = "spec: {ignoreDifferences: [{jsonPointers: [/spec/replicas]}], " +
		"syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}, "
	repositories{
		"the flags of the updater": {
			files{"a.yaml": single + next + vpa, "b.yaml": with(helmRelease("vpa"), "}}", "}, spec: {values: {updater: {min-replicas: 1}}}}")},
			"Unclear a.yaml default"},
		"Argo CD leaves replicas alone": {
			files{"a.yaml": single + next + hpa, "b.yaml": with(application("."), "spec: {", ignoring)}, "Healthy a.yaml default"},
	}.run(t)
}

func TestManifestsDoNotPassForADump(t *testing.T) {
	// Only a dump shows that nothing serves the metrics API.
	const apiService = "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com}}"
	app := strings.Join([]string{web, hpa, strings.ReplaceAll(web, "web", "third"), apiService}, next)
	repositories{
		"Endpoints": {files{"a.yaml": app, "b.yaml": "{apiVersion: v1, kind: Endpoints, metadata: {name: db}}"}, "Healthy a.yaml default"},
		"an export": {files{"a.yaml": app, "b.yaml": other + "status: {replicas: 2}"}, "Healthy a.yaml default"},
	}.run(t)
}

func TestOverlays(t *testing.T) {
	base := func(more files) files {
		more["base/kustomization.yaml"], more["base/app.yaml"] = "resources: [app.yaml]", unsized+next+hpa
		return more
	}
	repositories{
		"each by itself": {base(files{
			"dev/kustomization.yaml":  "{namespace: dev, namePrefix: dev-, resources: [../base]}",
			"prod/kustomization.yaml": "{namespace: prod, bases: [../base], patchesStrategicMerge: [patches/size.yaml]}",
			"prod/patches/size.yaml":  web,
			"prod/unused.yaml":        vpa,
		}), "HPAMissingRequests base/app.yaml:17 dev; Healthy base/app.yaml prod"},
		"one finding for a shared base": {base(files{
			"a/kustomization.yaml": "{nameSuffix: '', resources: [../base]}", "b/kustomization.yaml": "resources: [../base]",
		}), "HPAMissingRequests base/app.yaml:17 default"},
		"a prefix that the VPA does not get": {files{
			"base/kustomization.yaml": "resources: [app.yaml]", "base/app.yaml": web + next + vpa,
			"dev/kustomization.yaml": "resources: [../base]", "prod/kustomization.yaml": "{namePrefix: prod-, resources: [../base]}",
		}, "TargetNotFound base/app.yaml:17 default; Healthy base/app.yaml default"},
		"the line of a field": {
			files{"kustomization.yaml": "{namespace: a, resources: [app.yaml]}", "app.yaml": web + next + with(vpa, "updateMode", "mod")},
			"FieldUnknown app.yaml:24 a"},
		"the target is in another": {files{
			"app/kustomization.yaml": "{namespace: a, resources: [app.yaml]}", "app/app.yaml": web + next + hpa,
			"vpa/kustomization.yaml": "{namespace: a, resources: [vpa.yaml]}", "vpa/vpa.yaml": vpa,
		}, "HPAConflict vpa/vpa.yaml:1 a; Healthy app/app.yaml a"},
		"alternative scalers": {files{
			"hpa/kustomization.yaml": "resources: [app.yaml]", "hpa/app.yaml": web + next + hpa, "keda/kustomization.yaml": "resources: [a.yaml]",
			"keda/a.yaml": "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a}, " +
				"spec: {scaleTargetRef: {name: web}, triggers: [{type: cron}]}}",
		}, "Healthy hpa/app.yaml default; Unclear keda/a.yaml default"},
		"a broken folder hides no other": {base(files{
			"kustomization.yaml": "resources: [base, broken]", "broken/kustomization.yaml": "resources: [gone.yaml]",
		}), "HPAMissingRequests base/app.yaml:17 default; unread broken"},
		"a secret that is not in Git": {
			files{"kustomization.yaml": "{resources: [a.yaml], secretGenerator: [{name: a, envs: [.env]}]}", "a.yaml": web + next + hpa},
			"Healthy a.yaml default"},
		"a chart of Kustomize": {
			files{"kustomization.yaml": "{resources: [a.yaml], helmCharts: [{name: web}]}", "a.yaml": other + next + hpa},
			"Unclear a.yaml default; unread ."},
		"UTF-16": {
			files{"kustomization.yaml": asPowerShellSaves(t, "resources: [a.yaml]"), "a.yaml": asPowerShellSaves(t, unsized+next+hpa)},
			"HPAMissingRequests a.yaml:17 default"},
		"a cycle": {files{"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a]"}, "unread a; unread b"},
	}.run(t)
}

func TestCharts(t *testing.T) {
	const scaler = "{{- if .Capabilities.APIVersions.Has \"autoscaling/v2\" }}\n" + hpa + "{{- end }}"
	repositories{
		"its defaults": {files{
			"web/Chart.yaml": chart, "web/values.yaml": "replicas: 1", "web/templates/hpa.yaml": scaler,
			"web/templates/web.yaml": with(web, "replicas: 2", "replicas: {{ .Values.replicas }}"),
		}, "ReplicasContested web/templates/hpa.yaml:3 default"},
		"without its dependencies": {
			files{"Chart.yaml": chart + "dependencies: [{name: db}]", "templates/hpa.yaml": hpa, "templates/other.yaml": other},
			"Unclear templates/hpa.yaml default; unread ."},
		"a required value": {files{"Chart.yaml": chart, "templates/a.yaml": `{{ required "a name" .Values.name }}`}, "unread ."},
	}.run(t)
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	mark := filepath.Join(t.TempDir(), "ran")
	const plugin = "{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {config.kubernetes.io/function: 'exec: {path: ./run}'}}}"
	for _, kustomization := range []string{
		"resources: [URL/a.yaml]", "resources: [URL/org/repo//base]", "components: [URL/org/repo//a]", "patches: [{path: URL/a.yaml}]",
		"crds: [URL/a.json]", "transformers: [URL/org/repo//a]", "transformers: [builtin.yaml]",
		"transformers: [plugin.yaml]", "generators: [plugin.yaml]", "helmCharts: [{name: a, repo: URL}]",
	} {
		files{
			"kustomization.yaml": strings.ReplaceAll(kustomization, "URL", server.URL), "plugin.yaml": plugin, "run": "#!/bin/sh\n>" + mark,
			"builtin.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: " + server.URL + "/a.yaml}",
		}.enter(t)
		require.NoError(t, os.Chmod("run", 0o700))
		assert.Equal(t, []string{"unread ."}, summary(examine(t, ".")), kustomization)
	}
	assert.Zero(t, requests.Load())
	assert.NoFileExists(t, mark)
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	files{
		"outside/hpa.yaml": hpa, "outside/kustomization.yaml": "resources: [hpa.yaml]", "repo/.git/hpa.yaml": hpa,
		"repo/link.yaml":                "-> ../outside/hpa.yaml",
		"repo/up/kustomization.yaml":    "resources: [../../outside]",
		"repo/patch/kustomization.yaml": "patches: [{path: ../../outside/hpa.yaml, target: {kind: A}}]",
		"repo/git/kustomization.yaml":   "resources: [../.git/hpa.yaml]",
		"repo/chart/Chart.yaml":         chart, "repo/chart/templates": "-> ../../outside",
		"repo/base/kustomization.yaml": "resources: [app.yaml]", "repo/base/app.yaml": web + next + vpa,
		"repo/prod/kustomization.yaml": "{namespace: prod, resources: [../base]}",
	}.enter(t)
	const inside = "Healthy repo/base/app.yaml prod"
	d := examine(t, "repo")
	assert.ElementsMatch(t,
		[]string{inside, "unread repo/link.yaml", "unread repo/up", "unread repo/patch", "unread repo/git", "unread repo/chart"}, summary(d))
	for _, unread := range d.Input.Unread {
		assert.Contains(t, unread.Why, "outside the repository")
	}
	assert.Equal(t, []string{inside}, summary(examine(t, "repo/prod")), "an overlay may use the rest of its repository")
}
