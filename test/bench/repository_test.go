package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/test/internal/programs"
)

const (
	deploymentFile = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: NAME, namespace: SPACE}, spec: {replicas: 1,
  selector: {matchLabels: {app: NAME}}, template: {metadata: {labels: {app: NAME}},
  spec: {containers: [{name: app, resources: {requests: {cpu: 100m}}}]}}}}`
	hpaFile = `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: NAME, namespace: SPACE},
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: NAME}, minReplicas: 2, maxReplicas: 8}}`
	// teamFiles is how many files writeTeam writes, and teamHPAs how many HPAs they make, each with one finding.
	teamFiles, teamHPAs = 50, 17
)

// writeTeam writes each kind of folder that doctor treats in its own way.
func writeTeam(b *testing.B, dir, team string) {
	write := func(path, content string) {
		path = filepath.Join(dir, team, path)
		require.NoError(b, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(b, os.WriteFile(path, []byte(content), 0o600))
	}
	app := func(deploymentPath, hpaPath, name, namespace string) {
		fill := strings.NewReplacer("NAME", name, "SPACE", namespace)
		write(deploymentPath, fill.Replace(deploymentFile))
		write(hpaPath, fill.Replace(hpaFile))
	}
	for i := range 5 {
		name := fmt.Sprint("app-", i)
		app(name+"/deployment.yaml", name+"/hpa.yaml", name, team)
		// These have the same name in every folder, and no namespace.
		app(name+"/example/deployment.yaml", name+"/example/hpa.yaml", "web", `""`)
		// These have the same name too, and their target is in the next folder.
		app(name+"/kinds/deployments/api.yaml", name+"/kinds/hpas/api.yaml", "api", "shared")
		write(name+"/values.yaml", "kind: Deployment\nreplicaCount: 2")
		write(name+"/package.json", `{"name": "app"}`)
	}
	app("base/deployment.yaml", "base/hpa.yaml", "built", team)
	write("base/kustomization.yaml", "resources: [deployment.yaml, hpa.yaml]")
	write("prod/kustomization.yaml", "{namePrefix: prod-, resources: [../base]}")
	app("chart/templates/deployment.yaml", "chart/templates/hpa.yaml", "rendered", team)
	write("chart/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")
	write("chart/values.yaml", "{}")
	write("README.md", team)
	write("ci.yml", "steps: [build]")
}

func BenchmarkRepository(b *testing.B) {
	medians := map[int]float64{}
	for _, files := range []int{2000, 20000} {
		dir, teams := b.TempDir(), files/teamFiles
		for i := range teams {
			writeTeam(b, dir, fmt.Sprint("team-", i))
		}
		var times samples
		for range 3 {
			var stdout []byte
			var err error
			cmd := programs.AddonctlCommand(b, "", "doctor", "-f", dir, "-o", "json")
			times.time(func() { stdout, err = cmd.Output() })
			require.NoError(b, err)
			var diagnosis struct{ Findings []json.RawMessage }
			require.NoError(b, json.Unmarshal(stdout, &diagnosis))
			require.Equal(b, teams*teamHPAs, len(diagnosis.Findings))
		}
		medians[files] = times.median()
	}
	figure("doctor -f on 20,000 files / on 2,000", medians[20000]/medians[2000], 12, "%.1f s / %.2f s", medians[20000], medians[2000])
}
