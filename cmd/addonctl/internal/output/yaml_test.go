package output

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestALongListBecomesTheSameYAMLInBatches(t *testing.T) {
	item := map[string]string{"text": strings.Repeat("<long> line ", 100) + "\n\n", "mode": "Off"}
	items := make([]map[string]string, 3*yamlBatch+1)
	for i := range items {
		items[i] = item
	}
	encoded, err := marshal(&map[string]any{"workloads": items, "findings": []string{}, "total": map[string]int{"cpuMillis": -1}})
	require.NoError(t, err)
	whole, err := yaml.JSONToYAML(encoded)
	require.NoError(t, err)
	batched, err := toYAML(encoded)
	require.NoError(t, err)
	require.Equal(t, string(whole), string(batched))
}
