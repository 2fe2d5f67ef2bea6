package api

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// site is one test's part of a shared cluster. Its add-on, its release and its namespace have one name.
type site struct {
	kit.Cluster
	name string
	jobs *jobRunner
}

// chartCase is a subtest, which is named after its add-on.
type chartCase struct {
	name string
	run  func(site)
}

// runChartCases runs them in turn on one cluster, since an API server is slow to start, and its audit log is shared.
func runChartCases(t *testing.T, options sandbox.Options, cases []chartCase) {
	t.Parallel()
	c := kit.Start(t, options)
	var jobs *jobRunner
	if options.Workloads == sandbox.InstantRollouts {
		jobs = runJobs(c)
	}
	for _, each := range cases {
		t.Run(each.name, func(t *testing.T) { each.run(site{c.In(t), each.name, jobs}) })
	}
}

var withoutPods = sandbox.Options{Workloads: sandbox.InstantRollouts}

// beside is another add-on of the same test.
func (s site) beside(suffix string) site { return site{s.Cluster, s.name + "-" + suffix, s.jobs} }

func (s site) ref(kind, name string) string { return kind + " " + s.name + "/" + name }

// folder writes files, given as pairs of a path and its content. NAME in them becomes the add-on's name.
func (s site) folder(files ...string) string {
	s.T.Helper()
	folder := s.T.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, pair[0])
		require.NoError(s.T, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(s.T, os.WriteFile(path, []byte(strings.ReplaceAll(pair[1], "NAME", s.name)), 0o600))
	}
	return folder
}

// chart writes a chart of one template, and any more files.
func (s site) chart(version, template string, files ...string) string {
	s.T.Helper()
	metadata := "apiVersion: v2\nname: demo\nversion: " + version
	return s.folder(append([]string{"Chart.yaml", metadata, "templates/all.yaml", template}, files...)...)
}

// plant creates objects, and the add-on's namespace for those that name none.
func (s site) plant(manifest string) {
	s.T.Helper()
	s.Plant("{apiVersion: v1, kind: Namespace, metadata: {name: " + s.name + "}}")
	for _, o := range s.Parse(strings.ReplaceAll(manifest, "NAME", s.name)) {
		o.SetNamespace(cmp.Or(o.GetNamespace(), s.name)) // The client drops it for a cluster-scoped kind.
		s.Plant(asJSON(s.Cluster, o))
	}
}

// patient ends a command that waits in vain long before the default would.
const patient = "--timeout=2m"

func (s site) do(status int, command string, args ...string) report.Result {
	s.T.Helper()
	return s.Change(status, slices.Concat([]string{command, s.name, patient}, args)...)
}

func (s site) enable(status int, chart string, args ...string) report.Result {
	s.T.Helper()
	return s.do(status, "enable", append([]string{"--chart", chart, "--namespace", s.name}, args...)...)
}

func (s site) moveTo(status int, chart string, args ...string) report.Result {
	s.T.Helper()
	return s.do(status, "update", append([]string{"--chart", chart}, args...)...)
}

func (s site) helm(version, command, chart string, args ...string) {
	s.T.Helper()
	s.Helm(version, append([]string{command, s.name, chart, "--namespace", s.name, "--create-namespace"}, args...)...)
}

// definition is an AddonDefinition with one chart of version 1.0.0, and more of its spec.
func (s site) definition(chart, more string) string {
	return s.document("AddonDefinition", fmt.Sprintf("namespace: %s, versions: [{version: 1.0.0, chart: %q}], %s", s.name, chart, more))
}

func (s site) addon(spec string) string { return s.document("Addon", spec) }

func (s site) document(kind, spec string) string {
	return fmt.Sprintf("---\napiVersion: addonctl.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, s.name, spec)
}

func (s site) applying(documents string, args ...string) []string {
	return append([]string{"apply", patient, "-f", s.folder("documents.yaml", documents)}, args...)
}

func (s site) apply(status int, documents string, args ...string) report.Result {
	s.T.Helper()
	return s.Change(status, s.applying(documents, args...)...)
}

// declare enables a chart of version 1.0.0, with more of the Addon's spec.
func (s site) declare(status int, chart, spec string) report.Result {
	s.T.Helper()
	return s.apply(status, s.definition(chart, "")+s.addon("enabled: true, "+spec))
}

// field reads a JSONPath such as .data.word. An absent field is empty.
func (s site) field(ref, path string) string {
	s.T.Helper()
	var text strings.Builder
	query := jsonpath.New(path).AllowMissingKeys(true)
	require.NoError(s.T, query.Parse("{"+path+"}"))
	require.NoError(s.T, query.Execute(&text, s.Object(ref).Object))
	return text.String()
}

// setting reads a key of the ConfigMap that most of the charts have.
func (s site) setting(key string) string {
	s.T.Helper()
	return s.field(s.ref("ConfigMap", "settings"), ".data."+key)
}

func (s site) secret(name, key string) string {
	s.T.Helper()
	content, err := base64.StdEncoding.DecodeString(s.field(s.ref("Secret", name), ".data."+key))
	require.NoError(s.T, err)
	return string(content)
}

// stays notes objects. What it returns asserts that none has been deleted or replaced since.
func (s site) stays(refs ...string) func() {
	s.T.Helper()
	uids := map[string]string{}
	for _, ref := range refs {
		uids[ref] = s.field(ref, ".metadata.uid")
	}
	return func() {
		s.T.Helper()
		for _, ref := range refs {
			assert.Equal(s.T, uids[ref], s.field(ref, ".metadata.uid"), "%s was replaced", ref)
			assert.Empty(s.T, s.field(ref, ".metadata.deletionTimestamp"), "%s is being deleted", ref)
		}
	}
}

func (s site) absent(refs ...string) {
	s.T.Helper()
	for _, ref := range refs {
		assert.True(s.T, s.Find(ref) == nil, "%s exists", ref)
	}
}

// rests requires that another pass succeeds, and writes nothing.
func (s site) rests(args ...string) {
	s.T.Helper()
	s.Quiet(func() { s.do(0, "reconcile", args...) })
}

// refused requires that a command ends with that status and writes nothing. It returns all that was printed.
func (s site) refused(status int, args ...string) (printed string) {
	s.T.Helper()
	s.Quiet(func() { printed = s.printed(status, args...) })
	return printed
}

func (s site) printed(status int, args ...string) string {
	s.T.Helper()
	result := s.Addonctl(status, args...)
	return result.Stdout + result.Stderr
}

func (s site) finding(code addon.Code, result report.Result) addon.Finding {
	s.T.Helper()
	return kit.Finding(s.T, code, result.Addons...)
}

func (s site) requireReady(version string) {
	s.T.Helper()
	state := s.State(0, s.name)
	require.Equal(s.T, v1alpha1.PhaseReady, state.Phase, "%+v", state)
	require.Equal(s.T, version, state.Version)
}

// revisions lists the release's revisions by Helm's status, oldest first. There must be fewer than ten.
func (s site) revisions() []string {
	s.T.Helper()
	var statuses []string
	for _, record := range s.All(client.MatchingLabels{"owner": "helm", "name": s.name}, "Secret") {
		statuses = append(statuses, record.GetLabels()["status"])
	}
	return statuses
}

func (s site) history() []report.Revision {
	s.T.Helper()
	return kit.JSON[struct{ Revisions []report.Revision }](s.Cluster, 0, "history", s.name).Revisions
}

// loseRecord deletes what addonctl has noted of the add-on.
func (s site) loseRecord() {
	s.T.Helper()
	for _, kind := range []string{"Secret", "ConfigMap"} {
		require.NoError(s.T, s.Delete(s.T.Context(), kit.Named(kind+" kube-system/addonctl-"+s.name)))
	}
}

// keptIn lists the objects that a result names as kept.
func keptIn(result report.Result) []string {
	var refs []string
	for _, step := range result.Steps {
		if step.Action == report.Keep {
			refs = append(refs, step.Object.String())
		}
	}
	return refs
}

func diffsIn(result report.Result) string {
	var diffs strings.Builder
	for _, step := range result.Steps {
		diffs.WriteString(step.Diff)
	}
	return diffs.String()
}
