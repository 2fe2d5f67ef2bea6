package command

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/doctor/snapshot"
)

const doctorCases = "../../../../doctor/testdata/"

func (s scripted) Snapshot(_ context.Context, namespace string) (*snapshot.Snapshot, error) {
	return ask[*snapshot.Snapshot](s, "Snapshot", namespace)
}

func TestDoctorOnFiles(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"vpa-owner-chain-gap.yaml":                           {ExitFailed, "└─ BrokerSet orders-brokers  <-- no /scale"},
		"vpa-owner-chain-gap.yaml -o json":                   {ExitFailed, `"code": "OwnerChainBroken"`},
		"vpa-owner-chain-gap.yaml -n other":                  {ExitOK, "Saw no VPA or HPA in the namespace other"},
		"vpa-single-replica.yaml":                            {ExitOK, "0 of 1 VPA healthy (1 warning; checks skipped: "},
		"hpa-metrics-api-unavailable.yaml":                   {ExitFailed, "blocked by MetricsAPIUnavailable: HPA media/thumbnails"},
		"hpa-metrics-api-unavailable.yaml hpa/thumbnails":    {ExitFailed, "<unknown>"},
		"healthy-vpa-on-custom-resource.yaml vpa edge":       {ExitOK, "collector  cpu       250m     250m"},
		"healthy-vpa-on-custom-resource.yaml --context gone": {ExitOK, "skipped: "},
	} {
		s := newShell(t)
		assert.Equal(t, want.status, s.run(t.Context(), "doctor -f "+doctorCases+line), line)
		assert.Contains(t, s.stdout.String(), want.text, line)
		assert.Empty(t, s.calls, "files need no cluster")
	}
}

func TestDoctorFoldsOneCauseOfManyObjects(t *testing.T) {
	text, err := os.ReadFile(doctorCases + "hpa-metrics-api-missing.yaml")
	require.NoError(t, err)
	s := newShell(t)
	s.stdin = string(text) + "---\n" + strings.ReplaceAll(string(text), "shop", "store")
	require.Equal(t, ExitFailed, s.run(t.Context(), "doctor -f -"))
	assert.Equal(t, 1, strings.Count(s.stdout.String(), "addonctl enable metrics-server"))
	assert.Contains(t, s.stdout.String(), "The same for HPA store/storefront.")
}

func TestDoctorSavesWhatGivesTheSameResult(t *testing.T) {
	path, first, second := filepath.Join(t.TempDir(), "saved.json"), newShell(t), newShell(t)
	require.Equal(t, ExitFailed, first.run(t.Context(), "doctor -f "+doctorCases+" --save "+path))
	require.Equal(t, ExitFailed, second.run(t.Context(), "doctor -f "+path))
	assert.Equal(t, first.stdout.String(), second.stdout.String())
	assert.Equal(t, ExitUsage, second.run(t.Context(), "doctor -f "+path+" --save "+path))
}

func TestDoctorScope(t *testing.T) {
	for flags, want := range map[string]call{
		"":                       {"dev", "Snapshot", []any{"shop"}},
		"-A":                     {"dev", "Snapshot", []any{""}},
		"-n mail":                {"dev", "Snapshot", []any{"mail"}},
		"--contexts dev":         {"dev", "Snapshot", []any{""}},
		"--contexts dev -n mail": {"dev", "Snapshot", []any{"mail"}},
	} {
		s := newShell(t)
		useKubeconfig(t,
			"current-context: dev\nclusters: [{name: dev, cluster: {server: 'https://dev.invalid'}}]\n"+
				"contexts: [{name: dev, context: {cluster: dev, namespace: shop}}]")
		s.answer = always(&snapshot.Snapshot{}, nil)
		assert.Equal(t, ExitOK, s.run(t.Context(), "doctor "+flags), s.stderr.String())
		assert.Equal(t, []call{want}, s.calls, flags)
	}
}

func TestDoctorRefusesBadUsage(t *testing.T) {
	for flags, want := range map[string]string{
		"-A -n a":                   "cannot go together",
		"-n Shop":                   "not a namespace",
		"--namespace=":              "is empty",
		"deployment/web":            "write vpa/NAME or hpa/NAME",
		"vpa/":                      "write vpa/NAME or hpa/NAME",
		"-f a --all-contexts":       "-f reads no cluster",
		"--save a --all-contexts":   "one cluster",
		"--save nowhere/saved.json": "there is no folder",
		"-f nowhere.yaml":           "nowhere.yaml",
		"-o sarif":                  "it needs -f",
		"-f " + doctorCases + "vpa-single-replica.yaml vpa/report": "did you mean reports?",
	} {
		s := newShell(t)
		assert.Equal(t, ExitUsage, s.run(t.Context(), "doctor "+flags), flags)
		assert.Contains(t, s.stderr.String(), want, flags)
		assert.Empty(t, s.calls, flags)
	}
}

func TestDoctorWritesSARIF(t *testing.T) {
	text, err := os.ReadFile(doctorCases + "vpa-field-misplaced.yaml")
	require.NoError(t, err)
	s, dir := newShell(t), t.TempDir()
	t.Chdir(dir)
	require.NoError(t, os.WriteFile("my vpa.yaml", text, 0o600))
	require.Equal(t, ExitFailed, s.run(t.Context(), "doctor -o sarif -f "+dir), s.stderr.String())
	var log struct {
		Version string
		Runs    []struct {
			Results []struct {
				RuleID, Level string
				Locations     json.RawMessage
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(s.stdout.String()), &log))
	require.Len(t, log.Runs[0].Results, 1)
	result := log.Runs[0].Results[0]
	assert.Equal(t, "2.1.0 FieldUnknown error", log.Version+" "+result.RuleID+" "+result.Level)
	assert.JSONEq(t, `[{"physicalLocation": {"artifactLocation": {"uri": "my%20vpa.yaml"}, "region": {"startLine": 27}}}]`,
		string(result.Locations))
}

func TestDoctorTakesTheVersionOfTheCluster(t *testing.T) {
	for flag, want := range map[string]int{"": ExitFailed, "--kubernetes-version 1.31": ExitOK, "--kubernetes-version new": ExitUsage} {
		s := newShell(t)
		s.stdin = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}"
		assert.Equal(t, want, s.run(t.Context(), "doctor -f - "+flag), flag)
	}
}
