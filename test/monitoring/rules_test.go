// Package monitoring tests the alerts and the dashboard's queries with Prometheus' own promtool.
package monitoring

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/test/internal/programs"
)

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := programs.Command(t.Context(), "", program, args...)
	cmd.Dir = dir
	result, err := programs.Run(cmd)
	require.NoError(t, err)
	require.Zero(t, result.Code, result.String())
	return result.Stdout
}

func promtool(t *testing.T, dir string, args ...string) {
	t.Helper()
	path, err := programs.Promtool(t.Context())
	require.NoError(t, err)
	run(t, dir, path, args...)
}

func write(t *testing.T, path string, content any) {
	text, err := yaml.Marshal(content)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, text, 0o600))
}

// rulesOf returns the spec of the PrometheusRule that a chart renders.
func rulesOf(t *testing.T, chart, values string) map[string]any {
	helm, err := programs.Helm(t.Context(), programs.Helm3)
	require.NoError(t, err)
	manifest := run(t, "../../charts", helm, "template", chart, "--namespace=ops", "--kube-version="+programs.DefaultKubernetes,
		"--set=monitoring.enabled=true,"+values)
	for document := range strings.SplitSeq(manifest, "\n---\n") {
		var object struct {
			Kind string
			Spec map[string]any
		}
		require.NoError(t, yaml.Unmarshal([]byte(document), &object))
		if object.Kind == "PrometheusRule" {
			return object.Spec
		}
	}
	require.FailNow(t, "no PrometheusRule", chart)
	return nil
}

func TestAlertsFireWhenTheyShouldAndOnlyThen(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	write(t, filepath.Join(dir, "manager.yaml"), rulesOf(t, "manager", "image=addonctl"))
	write(t, filepath.Join(dir, "vpa.yaml"), rulesOf(t, "vpa", "updater.enabled=false"))
	promtool(t, dir, "test", "rules", "alerts.yaml")
}

func TestTheDashboardsQueriesParse(t *testing.T) {
	text, err := os.ReadFile("../../charts/manager/files/dashboard.json")
	require.NoError(t, err)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, yaml.Unmarshal(text, &dashboard))
	require.NotEmpty(t, dashboard.Panels)
	var rules []map[string]string
	for _, panel := range dashboard.Panels {
		rules = append(rules, map[string]string{"record": "panel", "expr": panel.Targets[0].Expr})
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "panels.yaml"), map[string]any{"groups": []any{map[string]any{"name": "panels", "rules": rules}}})
	promtool(t, dir, "check", "rules", "panels.yaml")
}
