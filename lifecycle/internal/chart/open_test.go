package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"helm.sh/helm/v3/pkg/chart/loader"
)

// fileSet is a chart's files by their names.
type fileSet map[string]string

func demoFiles(version string) fileSet {
	return fileSet{
		"Chart.yaml":            "apiVersion: v2\nname: demo\ndescription: A demo\nversion: " + version + "\n",
		"values.yaml":           "replicas: 1\n",
		"templates/config.yaml": "kind: ConfigMap\n",
	}
}

func (f fileSet) with(name, content string) fileSet {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

func (f fileSet) tgz(t *testing.T) []byte {
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	require.NoError(t, err)
	entries := tar.NewWriter(zipper)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		require.NoError(t, entries.WriteHeader(&tar.Header{Name: "demo/" + name, Mode: 0o644, Size: int64(len(f[name]))}))
		_, err := entries.Write([]byte(f[name]))
		require.NoError(t, err)
	}
	require.NoError(t, entries.Close())
	require.NoError(t, zipper.Close())
	return packed.Bytes()
}

func (f fileSet) folder(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

// padded adds files of zeros.
func (f fileSet) padded(count, size int) fileSet {
	changed, zeros := maps.Clone(f), string(make([]byte, size))
	for i := range count {
		changed[fmt.Sprint("files/", i)] = zeros
	}
	return changed
}

func requireUnusable(t *testing.T, err error, parts ...string) {
	t.Helper()
	var refusal *Error
	require.ErrorAs(t, err, &refusal)
	for _, part := range parts {
		assert.Contains(t, refusal.Message, part)
	}
	assert.NotContains(t, err.Error(), demoPassword)
}

func TestOpenDescribesTheChart(t *testing.T) {
	data := demoFiles("1.2.3").tgz(t)
	archive, err := Open(data)
	require.NoError(t, err)
	assert.Equal(t, &Archive{Data: data, Digest: DigestOf(data), Name: "demo", Version: "1.2.3", Description: "A demo"}, archive)
	assert.Nil(t, archive.Schema())
}

func TestOpenRefusesWhatHelmWouldNotInstall(t *testing.T) {
	demo := demoFiles("1.0.0")
	metadata := func(more string) []byte { return demo.with("Chart.yaml", demo["Chart.yaml"]+more).tgz(t) }
	for want, data := range map[string][]byte{
		"missing in charts/ directory: db; run": metadata("dependencies: [{name: db, condition: db.enabled}]"),
		"library charts are not installable":    metadata("type: library"),
		"cannot load Chart.yaml":                metadata("keywords: {"),
		`version "one" is invalid`:              demoFiles("one").tgz(t),
		"Chart.yaml file is missing":            fileSet{"values.yaml": ""}.tgz(t),
		"cannot load values.yaml":               demo.with("values.yaml", "- a").tgz(t),
		"error unpacking subchart db.tgz":       demo.with("charts/db.tgz", "text").tgz(t),
		"not a packed chart (gzip":              []byte("replicas: 1\nimage: demo\n"),
		"not a packed chart (unexpected EOF":    demo.tgz(t)[:60],
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Open(data)
			requireUnusable(t, err, want)
		})
	}
}

func TestOpenRefusesAChartPastALimitWithoutUnpackingIt(t *testing.T) {
	demo := demoFiles("1.0.0")
	half := string(demo.padded(9, 4<<20).tgz(t))
	nested := demo
	for range MaxNesting + 1 {
		nested = demo.with("charts/sub.tgz", string(nested.tgz(t)))
	}
	comment := strings.Repeat("#", MaxValuesBytes/2)
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"packed":    {make([]byte, MaxPackedBytes+1), "packed chart is larger than the limit of 16 MiB"},
		"unpacked":  {demo.padded(17, 4<<20).tgz(t), "unpacked chart is larger than the limit of 64 MiB"},
		"subcharts": {demo.with("charts/a.tgz", half).with("charts/b.tgz", byteOrderMark+half).tgz(t), "limit of 64 MiB"},
		"one file":  {demo.padded(1, MaxFileBytes+1).tgz(t), `"demo/files/0" is larger than Helm's limit of 5 MiB`},
		"files":     {demo.padded(MaxFiles, 0).tgz(t), "limit of 10000 files"},
		"values":    {demo.with("values.yaml", comment).with("charts/a/values.yaml", comment).tgz(t), "limit of 4 MiB"},
		"nesting":   {nested.tgz(t), "nested deeper than the limit of 10"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Open(c.data)
			runtime.ReadMemStats(&after)
			requireUnusable(t, err, c.want)
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(MaxUnpackedBytes/2), "the files were held in memory")
		})
	}
}

func TestOpenTakesALargeChart(t *testing.T) {
	require.EqualValues(t, loader.MaxDecompressedFileSize, MaxFileBytes)
	require.Greater(t, loader.MaxDecompressedChartSize, int64(MaxUnpackedBytes))
	demo := demoFiles("1.0.0")
	_, err := Open(demo.padded(2000, 100).with("charts/crds.tgz", string(demo.padded(3, MaxFileBytes).tgz(t))).tgz(t))
	require.NoError(t, err)
}

func TestDefaultsHoldEverySubchart(t *testing.T) {
	db := fileSet{"Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0", "values.yaml": "{port: 5432, tag: '16'}"}
	db["values.schema.json"] = "{}"
	demo := demoFiles("1.0.0")
	demo["Chart.yaml"] += "dependencies: [{name: db, version: 1.x, alias: main}, " +
		"{name: db, version: 1.x, alias: spare, condition: spare.used}]"
	demo["values.yaml"] = "{main: {port: 1}, spare: {used: false}}"
	demo["values.schema.json"] = `{"type": "object"}`
	demo["charts/db-1.0.0.tgz"] = string(db.tgz(t))
	demo["charts/unlisted/Chart.yaml"] = "apiVersion: v2\nname: unlisted\nversion: 1.0.0"
	demo["charts/unlisted/values.yaml"] = "debug: true"
	archive, err := Open(demo.tgz(t))
	require.NoError(t, err)

	assert.JSONEq(t, `{"type": "object"}`, string(archive.Schema()))
	defaults, err := json.Marshal(archive.Defaults())
	require.NoError(t, err)
	assert.JSONEq(t, `{"main": {"port": 1, "tag": "16", "global": {}}, "spare": {"port": 5432, "tag": "16", "used": false, "global": {}},
		"unlisted": {"debug": true, "global": {}}}`, string(defaults))
}

func TestAFolderIsPackedByItsContentAlone(t *testing.T) {
	digest := func(dir string) string {
		archive, err := Fetch(t.Context(), Source{Chart: dir})
		require.NoError(t, err)
		return archive.Digest
	}
	demo := demoFiles("1.0.0").with(".helmignore", "*.bak\nnotes/\n")
	want := digest(demo.folder(t))

	clone := demo.with(".git/HEAD", "main").with("old.bak", "x").with("notes/todo", "x").with("templates/.swap", "x").folder(t)
	require.NoError(t, os.Chtimes(filepath.Join(clone, "Chart.yaml"), time.Time{}, time.Unix(1e9, 0)))
	require.NoError(t, os.Chmod(filepath.Join(clone, "values.yaml"), 0o700))
	assert.Equal(t, want, digest(clone))
	assert.Equal(t, want, digest("file://"+clone))

	require.NoError(t, os.RemoveAll(filepath.Join(clone, "templates")))
	require.NoError(t, os.Symlink(filepath.Join(demo.folder(t), "templates"), filepath.Join(clone, "templates")))
	assert.Equal(t, want, digest(clone))

	assert.NotEqual(t, want, digest(demo.with("values.yaml", "replicas: 2").folder(t)))
}

func TestFetchRefusesABadLocalSource(t *testing.T) {
	isolateHelm(t)
	demo := demoFiles("1.0.0")
	dir := demo.folder(t)
	noise := make([]byte, MaxFileBytes)
	_, _ = rand.Read(noise)
	noisy := demo.with("a", string(noise)).with("b", string(noise)).with("c", string(noise)).with("d", string(noise))
	loop := demo.folder(t)
	require.NoError(t, os.Symlink(loop, filepath.Join(loop, "again")))
	for want, source := range map[string]Source{
		"no chart is named":                  {},
		"no such folder or file":             {Chart: "nowhere/demo"},
		"Chart.yaml file is missing":         {Chart: t.TempDir()},
		`version 1.0.0 does not meet "^2"`:   {Chart: dir, Version: "^2"},
		`"latest" is not a version`:          {Chart: dir, Version: "latest"},
		`"abc" is not a digest`:              {Chart: dir, Digest: "abc"},
		"correct the digest":                 {Chart: dir, Digest: DigestOf(nil)},
		"unpacked charts cannot be verified": {Chart: dir, Verify: true},
		"the manager reads only URLs":        {Chart: dir, RemoteOnly: true},
		"manager reads only URLs":            {Chart: "file://" + dir, RemoteOnly: true},
		"the packed chart is larger":         {Chart: noisy.folder(t)},
		"Helm's limit of 5 MiB":              {Chart: demo.padded(1, MaxFileBytes+1).folder(t)},
		"too many levels of symbolic links":  {Chart: loop},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Fetch(t.Context(), source)
			requireUnusable(t, err, want)
		})
	}
}

func TestFromHelmChartKeepsWhatHelmStored(t *testing.T) {
	demo := demoFiles("1.0.0").with("values.schema.json", "{}").with("crds/a.yaml", "kind: A")
	demo["values.yaml"] = "{tag: '1.10', answer: 'no', size: 10000000, gone: null}"
	loaded, err := loader.LoadArchive(bytes.NewReader(demo.tgz(t)))
	require.NoError(t, err)
	stored, err := json.Marshal(loaded)
	require.NoError(t, err)

	archive, err := FromHelmChart(stored)
	require.NoError(t, err)
	assert.False(t, archive.Incomplete)
	reloaded, err := loader.LoadArchive(bytes.NewReader(archive.Data))
	require.NoError(t, err)
	again, err := json.Marshal(reloaded)
	require.NoError(t, err)
	assert.JSONEq(t, string(stored), string(again))

	helm4, err := FromHelmChart(bytes.ReplaceAll(stored, []byte(`"data":`), []byte(`"modtime":"2026-01-01T00:00:00Z","data":`)))
	require.NoError(t, err)
	assert.Equal(t, archive.Digest, helm4.Digest)

	for _, damaged := range []string{"", "null", `{"metadata": {"name": "demo"}}`} {
		_, err := FromHelmChart([]byte(damaged))
		requireUnusable(t, err, "--chart")
	}
}

func TestFromHelmChartMarksLostSubcharts(t *testing.T) {
	const start = `{"metadata": {"apiVersion": "v2", "name": "demo", "version": "1.0.0"`
	for name, c := range map[string]struct{ stored, manifest string }{
		"listed":   {stored: start + `, "dependencies": [{"name": "db"}]}}`},
		"disabled": {stored: start + `}, "lock": {"dependencies": [{"name": "db"}]}}`},
		"unlisted": {stored: start + `}}`, manifest: "---\n# Source: demo/charts/db/templates/a.yaml\n"},
	} {
		t.Run(name, func(t *testing.T) {
			archive, err := FromHelmChart([]byte(c.stored), c.manifest)
			require.NoError(t, err)
			assert.True(t, archive.Incomplete)
			reopened, err := Open(archive.Data)
			require.NoError(t, err)
			assert.Equal(t, archive, reopened)
		})
	}
}
