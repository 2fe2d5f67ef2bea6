package command

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

func (s scripted) WorkloadSnapshot(_ context.Context, namespace string) (*snapshot.Snapshot, error) {
	return ask[*snapshot.Snapshot](s, "WorkloadSnapshot", namespace)
}

func (s scripted) Observe(_ context.Context, scope rightsize.Scope, dryRun bool) (*report.Sizing, error) {
	return ask[*report.Sizing](s, "Observe", scope, dryRun)
}

func (s scripted) Resize(_ context.Context, o lifecycle.ResizeOptions) (*report.Sizing, error) {
	return ask[*report.Sizing](s, "Resize", o)
}

func (s scripted) UndoResize(_ context.Context, o lifecycle.UndoResizeOptions) (*report.Sizing, error) {
	return ask[*report.Sizing](s, "UndoResize", o)
}

var shopDump, _ = filepath.Abs("../../../../rightsize/testdata/shop.yaml")

// shopShell has the dump as every cluster but prod-2, which does not answer.
func shopShell(t *testing.T) *shell {
	s := newShell(t)
	s.answer = func(c call, _ func(report.Progress)) (any, error) {
		if c.cluster == "prod-2" {
			return nil, unreachable
		}
		read, err := snapshot.Read([]string{shopDump}, nil, "")
		if err == nil {
			read.Taken = noon
		}
		return read, err
	}
	return s
}

func TestGoldenSizes(t *testing.T) {
	for name, c := range map[string]struct {
		line   string
		status int
	}{
		"report":   {"report -A --prices cpu=25,memory=3.5", ExitOK},
		"markdown": {"report -n shop -o markdown --fail-over 100", ExitFailed},
		"csv":      {"report -n platform --contexts prod-1,prod-2 -o csv", ExitFailed},
		"fleet":    {"report -l app=web --contexts prod-1,prod-2 --parallel 1", ExitFailed},
		"patch":    {"patch -f testdata/shop", ExitOK},
	} {
		t.Run(name, func(t *testing.T) {
			s := shopShell(t)
			require.Equal(t, c.status, s.run(t.Context(), "rightsize "+c.line), s.stderr.String())
			got := fmt.Sprintf("$ addonctl rightsize %s\n-- stdout\n%s", c.line, &s.stdout)
			path := filepath.Join("testdata", "rightsize-"+name+".golden")
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(want), got, "if the change is meant, run the test with -update")
		})
	}
}

func TestWhichNamespaceARightsizeCommandReads(t *testing.T) {
	for line, namespace := range map[string]string{
		"report": "default", "report -A": "", "report -n shop": "shop", "report --contexts dev": "",
		"patch": "default", "patch -f testdata/shop": "shop", "patch -f testdata/shop -A": "", "patch -f " + shopDump: "",
	} {
		s := shopShell(t)
		require.Equal(t, ExitOK, s.run(t.Context(), "rightsize "+line), s.stderr.String())
		assert.Equal(t, []call{{"dev", "WorkloadSnapshot", []any{namespace}}}, s.calls, line)
	}
}

func TestFailOver(t *testing.T) {
	// web should lose 88% of its CPU. new-ui should too, but has only a day of history.
	for flags, complaint := range map[string]string{
		"-l app=web":                                     "",
		"-l app=web --fail-over 88":                      "",
		"-l app=web --fail-over 87.5%":                   "more than 87.5% in Deployment shop/web",
		"-l app=new-ui --fail-over 0":                    "",
		"-l app=new-ui --fail-over 50 --min-history 1d":  "shop/new-ui",
		"-l app=new-ui --fail-over 50 --min-history 36h": "",
		"-l app=misspelt --fail-over 50":                 "nothing to judge",
	} {
		s := newShell(t)
		status := s.run(t.Context(), "rightsize report -o json -f "+shopDump+" "+flags)
		assert.Equal(t, complaint != "", status == ExitFailed, flags)
		assert.Contains(t, s.stderr.String(), complaint)
		var printed map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(s.stdout.String()), &printed))
		assert.Contains(t, printed, "workloads", "the report is printed all the same")
	}
}

func TestRightsizeRefusesBadInputBeforeItReads(t *testing.T) {
	for line, complaint := range map[string]string{
		"report -n a -A":                         "cannot go together",
		"report -l a=(":                          "no label selector",
		"report --selector=":                     "is empty",
		"report -o pdf":                          "csv, markdown, html",
		"report --prices cpu=25":                 "cpu=25,memory=3.5",
		"report --prices cpu=25,memory=3,5":      "plain numbers",
		"report --prices cpu=NaN,memory=1":       "plain numbers",
		"report --prices cpu=1,memory=1,cpu=2":   "plain numbers",
		"report --fail-over=-1":                  "percentage",
		"report --min-history 7":                 "with its unit",
		"report --min-history=-1d":               "with its unit",
		"report -f testdata/shop --contexts dev": "reads no cluster",
		"report -f -":                            "holds no workload",
		"patch -f -":                             "no file to change",
		"patch --write":                          "name them with -f",
		"patch -f nowhere":                       "nowhere",
	} {
		s := shopShell(t)
		s.stdin = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"
		assert.Equal(t, ExitUsage, s.run(t.Context(), "rightsize "+line), line)
		assert.Contains(t, s.stderr.String(), complaint, line)
		assert.Empty(t, s.calls, line)
	}
}

func TestPatchWritesOnlyWhenToldTo(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/shop")))
	for _, flags := range []string{"", "--write"} {
		s := newShell(t)
		require.Equal(t, ExitOK, s.run(t.Context(), fmt.Sprintf("rightsize patch -f %s --from %s %s", folder, shopDump, flags)))
		text, err := os.ReadFile(filepath.Join(folder, "web.yaml"))
		require.NoError(t, err)
		assert.Equal(t, flags != "", strings.Contains(string(text), "cpu: 120m"))
	}
}
