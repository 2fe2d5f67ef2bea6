package patch

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/rightsize"
)

// In this dump, shop/web requests 1 core and 1Gi, and should request 120m and 300Mi.
var dump, _ = filepath.Abs("../testdata/shop.yaml")

// plan works in a new directory with those files.
func plan(t *testing.T, files map[string]string) *Result {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		require.NoError(t, os.WriteFile(name, []byte(content), 0o640))
	}
	return planHere(t)
}

func planHere(t *testing.T) *Result {
	t.Helper()
	s, err := snapshot.Read([]string{dump}, nil, "")
	require.NoError(t, err)
	manifests, err := Find(t.Context(), []string{"."})
	require.NoError(t, err)
	return Plan(manifests, rightsize.Advise(s, rightsize.Options{OfTemplates: true}).Workloads, Options{})
}

func content(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func whyLeft(r *Result, name string) string {
	var reasons []string
	for _, left := range r.Left {
		if left.Object.Name == name {
			reasons = append(reasons, left.Why)
		}
	}
	return strings.Join(reasons, "\n")
}

// web is a manifest whose list of containers is that text, which starts with a line break.
func web(containers string) string {
	return "# The shop's front, für alle.\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name:   web\n\nspec:\n  template:\n" +
		"    spec:\n      containers:" + strings.ReplaceAll(containers, "\n", "\n      ") + "\n"
}

const (
	oversized = "\n- name: app\n  resources:\n    requests:\n      cpu: 1\n      memory: 1Gi"
	requests  = "\n    requests:\n      cpu: 120m\n      memory: 300Mi"
	fitting   = "\n- name: app\n  resources:" + requests
)

// edits are manifests before and after.
func edits() map[string][2]string {
	asJSON := func(resources string) string {
		return `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "annotations": {"é": "ü"}}, ` +
			`"spec": {"template": {"spec": {"containers": [{"name": "app", "resources": ` + resources + "}]}}}}\n"
	}
	cronJob := func(cpu, memory string) string {
		return "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: invoices}\nspec: {jobTemplate: {spec: {template: {spec: {containers: [\n" +
			fmt.Sprintf("  {name: job, resources: {requests: {cpu: %s, memory: %s}}}]}}}}}\n", cpu, memory)
	}
	list := func(manifest string) string {
		return "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(strings.TrimSpace(manifest), "\n", "\n  ") + "\n"
	}
	const other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  cpu: '1'\n"
	all := map[string][2]string{
		"JSON": {asJSON(`{"requests": {"cpu": 1, "memory": "1Gi"}}`), asJSON(`{"requests": {"cpu": "120m", "memory": "300Mi"}}`)},
		"JSON in lines": {
			asJSON("{\"requests\": {\n\t\"memory\": \"1Gi\"\n}}"), asJSON("{\"requests\": {\n\t\"cpu\": \"120m\",\n\t\"memory\": \"300Mi\"\n}}"),
		},
		"empty JSON": {asJSON(`{}`), asJSON(`{"requests": {"cpu": "120m", "memory": "300Mi"}}`)},
		"a List":     {list(web(oversized)), list(web(fitting))},
		"several documents": {
			other + "---\n" + web(oversized) + "---\n" + other + "---\n" + cronJob("1", "2Gi"),
			other + "---\n" + web(fitting) + "---\n" + other + "---\n" + cronJob("300m", "600Mi"),
		},
	}
	for name, containers := range map[string][2]string{
		"plain": {oversized, fitting},
		"quotes and comments": {
			"\n- name: app\n  resources:\n    requests:  # why\n      memory:  '1Gi'   # 1Gi\n\n      cpu: \"1\"\n    limits: {memory: 1Gi}",
			"\n- name: app\n  resources:\n    requests:  # why\n      memory:  '300Mi'   # 1Gi\n\n      cpu: \"120m\"\n    limits: {memory: 1Gi}",
		},
		"another container": {strings.Replace(oversized, "app", "proxy", 1) + oversized, strings.Replace(oversized, "app", "proxy", 1) + fitting},
		"flow": {
			"\n- {image: ü, name: app, resources: {requests: {memory: 1Gi}}}",
			"\n- {image: ü, name: app, resources: {requests: {cpu: 120m, memory: 300Mi}}}",
		},
		"flow without resources": {"\n- {name: app}", "\n- {resources: {requests: {cpu: 120m, memory: 300Mi}}, name: app}"},
		"no memory":              {"\n- name: app\n  resources:\n    requests:\n      cpu: 1", fitting},
		"an empty value":         {"\n- name: app\n  resources:\n    requests:\n      cpu:\n      memory: null", fitting},
		"only limits": {
			"\n- name: app\n  resources:\n    # Why.\n    limits:\n      cpu: 1", fitting + "\n    # Why.\n    limits:\n      cpu: 1",
		},
		"no resources": {
			"\n- name: app\n  image: app:1 # pinned\n  args:\n  - |\n    run\n- name: proxy",
			"\n- name: app\n  image: app:1 # pinned\n  resources:" + requests + "\n  args:\n  - |\n    run\n- name: proxy",
		},
		"empty resources":    {"\n- name: app\n  resources: {} # later", "\n- name: app\n  resources: # later" + requests},
		"null resources":     {"\n- name: app\n  resources: null", fitting},
		"bare resources":     {"\n- name: app\n  resources:\n  image: app", fitting + "\n  image: app"},
		"bare requests":      {"\n- name: app\n  resources:\n    requests:", fitting},
		"an unshared anchor": {strings.Replace(oversized, "cpu: ", "cpu: &c1 ", 1), strings.Replace(fitting, "cpu: ", "cpu: &c1 ", 1)},
	} {
		all[name] = [2]string{web(containers[0]), web(containers[1])}
	}
	return all
}

func TestOnlyRequestsChange(t *testing.T) {
	inUTF16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	for saved, save := range map[string]func(string) string{
		"clean":         func(text string) string { return text },
		"CRLF":          func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":           func(text string) string { return byteOrderMark + text },
		"no last break": strings.TrimSpace,
		"UTF-16LE":      inUTF16(unicode.LittleEndian),
		"UTF-16BE":      inUTF16(unicode.BigEndian),
	} {
		for name, edit := range edits() {
			t.Run(name+", "+saved, func(t *testing.T) { checkEdit(t, save(edit[0]), save(edit[1])) })
		}
	}
}

func checkEdit(t *testing.T, before, after string) {
	const name = "the shop.yaml"
	r := plan(t, map[string]string{name: before})
	require.Len(t, r.Files, 1, whyLeft(r, "web"))
	require.Equal(t, before, content(t, name), "a plan changes nothing")
	if !r.Files[0].UTF16 {
		git := exec.CommandContext(t.Context(), "git", "apply")
		git.Stdin, git.Env = strings.NewReader(r.Files[0].Diff), []string{"GIT_CONFIG_NOSYSTEM=1"}
		said, err := git.CombinedOutput()
		require.NoError(t, err, "%s\n%s", said, r.Files[0].Diff)
		require.Equal(t, after, content(t, name), "after git apply")
		require.NoError(t, os.WriteFile(name, []byte(before), 0o640))
	}
	require.NoError(t, r.Write())
	require.Equal(t, after, content(t, name))
	assert.Empty(t, planHere(t).Files, "a second run")
}

func TestWhatCannotBeEditedSafelyIsLeft(t *testing.T) {
	queue := func(resources string) string {
		return strings.Replace(web("\n- {name: worker, resources: "+resources+"}"), "  web", "queue", 1)
	}
	for name, c := range map[string]struct{ workload, manifest, why string }{
		"an anchor that a limit repeats": {
			manifest: web("\n- name: app\n  resources:\n    requests: &r {cpu: 1, memory: 1Gi}\n    limits: *r"), why: "YAML anchor",
		},
		"an alias":      {manifest: web("\n- {name: a, resources: &r {requests: {cpu: 1}}}\n- {name: app, resources: *r}"), why: "YAML anchor"},
		"a merge":       {manifest: web("\n- &a {name: a, resources: {requests: {cpu: 1}}}\n- {<<: *a, name: app}"), why: "YAML anchor"},
		"a placeholder": {manifest: web("\n- {name: app, resources: {requests: {cpu: $CPU, memory: $MEMORY}}}"), why: `"$CPU"`},
		"no container":  {manifest: web("\n- name: other"), why: "no such container"},
		"two copies":    {manifest: web(oversized) + "---\n" + web(oversized), why: "each of web.yaml:11, web.yaml:27"},
		"an escape":     {manifest: web("\n- {name: app, resources: {requests: {cpu: \"\\x31\\x30\", memory: 1Gi}}}"), why: "too unusual"},
		"above the limit": {
			workload: "queue", manifest: queue("{limits: {cpu: 100m, memory: 256Mi}}"), why: "410m, but that is above the limit of 100m",
		},
		"raised by hand": {workload: "queue", manifest: queue("{requests: {cpu: 2, memory: 1Gi}}"), why: "more than that already"},
		"withheld": {
			workload: "checkout", manifest: strings.Replace(web(oversized), "  web", "checkout", 1), why: "the HPA checkout",
		},
		"not in the cluster": {workload: "gone", manifest: strings.Replace(web(oversized), "  web", "gone", 1), why: "no such workload"},
	} {
		t.Run(name, func(t *testing.T) {
			r := plan(t, map[string]string{"web.yaml": c.manifest})
			assert.Empty(t, r.Files)
			assert.Contains(t, whyLeft(r, cmp.Or(c.workload, "web")), c.why)
		})
	}
}

func TestOfABaseAndAnOverlayTheOneInForceIsEdited(t *testing.T) {
	r := plan(t, map[string]string{
		"kustomization.yaml": "resources: [base.yaml]\npatches: [{path: overlay.yaml}]\n",
		"values.yaml":        "replicas: {{ .Values.replicas }\n",
		"base.yaml":          web("\n- {name: app, resources: {requests: {cpu: 200m, memory: 1Gi}}}"),
		"overlay.yaml":       web("\n- {name: app, resources: {requests: {cpu: 1000m}}}"),
	})
	require.NoError(t, r.Write())
	assert.Contains(t, content(t, "base.yaml"), "{cpu: 200m, memory: 300Mi}")
	assert.Contains(t, content(t, "overlay.yaml"), "{cpu: 120m}")
}

func TestAChartsWorkloadGetsASnippet(t *testing.T) {
	rendered := strings.NewReplacer("  web", "search", "Deployment", "StatefulSet", "name: app", "name: engine").Replace(web(oversized))
	r := plan(t, map[string]string{"rendered.yaml": rendered})
	assert.Empty(t, r.Files)
	require.Len(t, r.Charts, 2)
	assert.Equal(t, "search", r.Charts[0].Release)
	assert.Equal(t, "resources:\n  requests:\n    cpu: 350m\n    memory: 3Gi\n", r.Charts[0].Snippet)
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	plan(t, map[string]string{"web.yaml": web(oversized)})
	require.NoError(t, os.Symlink("web.yaml", "link.yaml"))
	require.NoError(t, planHere(t).Write())
	assert.Equal(t, web(fitting), content(t, "web.yaml"))
	target, err := os.Readlink("link.yaml")
	require.NoError(t, err)
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
}

func TestIfOneFileCannotBeWrittenNoneIs(t *testing.T) {
	r := plan(t, map[string]string{
		"a.yaml": web(oversized), "b.yaml": strings.Replace(web("\n- name: worker"), "  web", "queue", 1),
	})
	require.NoError(t, os.Remove("b.yaml"))
	require.ErrorContains(t, r.Write(), "no file was changed")
	assert.Equal(t, web(oversized), content(t, "a.yaml"))
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, 1, "no temporary file stays")
}
