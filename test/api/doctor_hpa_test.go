package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

// hpaWriter writes random HPAs. Most have one mistake or none, so that no rule hides behind another.
type hpaWriter struct{ *rand.Rand }

// hpaFields is a JSON object. A nil value stands for a field that is left out.
type hpaFields = map[string]any

func (w hpaWriter) oneOf(values ...any) any { return values[w.IntN(len(values))] }

// usually returns the first value, and now and then one of the others.
func (w hpaWriter) usually(usual any, odd ...any) any {
	if w.IntN(25) > 0 {
		return usual
	}
	return w.oneOf(odd...)
}

func (w hpaWriter) reference() hpaFields {
	return hpaFields{
		"apiVersion": w.usually("apps/v1", nil, "v1", "a/b/c", "example.com/v1"),
		"kind":       w.usually("Deployment", nil, "ReplicationController", "a/b"),
		"name":       w.usually("web", nil, "..", "50%", "Web"),
	}
}

func (w hpaWriter) target(field string) any {
	kinds := map[string]string{"averageUtilization": "Utilization", "averageValue": "AverageValue", "value": "Value"}
	target := hpaFields{"type": w.usually(kinds[field], nil, "Value", "utilization")}
	for _, name := range []string{"averageUtilization", "averageValue", "value"} {
		if name == field {
			target[name] = w.usually(70, nil, 0, -1, 1)
		} else {
			target[name] = w.usually(nil, 5, 0)
		}
	}
	return w.usually(target, nil, hpaFields{})
}

func (w hpaWriter) metric() hpaFields {
	resource, named := w.usually("cpu", nil, "CPU", "memory", "example.com/gpu"), hpaFields{"name": w.usually("rate", nil, "a/b", "a|b")}
	share, amount := w.oneOf("averageUtilization", "averageValue").(string), w.oneOf("value", "averageValue").(string)
	sources := []struct {
		kind, field string
		source      hpaFields
	}{
		{"Resource", "resource", hpaFields{"name": resource, "target": w.target(share)}},
		{"ContainerResource", "containerResource", hpaFields{
			"name": resource, "container": w.usually("app", nil, "App", "a.b"), "target": w.target(share),
		}},
		{"Pods", "pods", hpaFields{"metric": named, "target": w.target("averageValue")}},
		{"Object", "object", hpaFields{"metric": named, "describedObject": w.reference(), "target": w.target(amount)}},
		{"External", "external", hpaFields{"metric": named, "target": w.target(amount)}},
	}
	chosen, other := sources[w.IntN(len(sources))], sources[w.IntN(len(sources))]
	metric := hpaFields{other.field: w.usually(nil, other.source), "type": w.usually(chosen.kind, nil, "resource", other.kind)}
	metric[chosen.field] = w.usually(chosen.source, nil)
	return metric
}

func (w hpaWriter) rules() any {
	policy := hpaFields{
		"type": w.usually("Pods", nil, "Percent", "pods"), "value": w.usually(4, nil, -1, 1), "periodSeconds": w.usually(60, nil, 1800, 1801),
	}
	return w.oneOf(nil, hpaFields{
		"stabilizationWindowSeconds": w.usually(300, nil, -1, 0, 3600, 3601),
		"selectPolicy":               w.usually(nil, "Max", "Min", "Disabled", "max", ""),
		"policies":                   w.usually([]any{policy}, nil, []any{}),
	})
}

func (w hpaWriter) hpa() hpaFields {
	var metrics []any
	for range w.IntN(3) {
		metrics = append(metrics, w.metric())
	}
	return hpaFields{
		"apiVersion": w.oneOf("autoscaling/v2", "autoscaling/v2", "autoscaling/v2", "autoscaling/v1"), "kind": "HorizontalPodAutoscaler",
		"metadata": hpaFields{"name": w.usually("web", "Web", "a_b", "a.b")},
		"spec": hpaFields{
			"scaleTargetRef": w.usually(w.reference(), nil),
			"minReplicas":    w.usually(2, nil, -1, 0, 5, 6),
			"maxReplicas":    w.usually(5, nil, -1, 1, 2),
			"metrics":        metrics,
			"behavior":       w.oneOf(nil, hpaFields{"scaleUp": w.rules(), "scaleDown": w.rules()}),

			"targetCPUUtilizationPercentage": w.usually(nil, 0, -5, 50),
		},
	}
}

func TestDoctorRefusesTheHPAsThatTheAPIServerRefuses(t *testing.T) {
	t.Parallel()
	for _, version := range []string{programs.KubernetesVersions[0], programs.DefaultKubernetes} {
		t.Run(version, func(t *testing.T) {
			c := kit.Start(t, sandbox.Options{Kubernetes: version})
			const count = 1000
			w, refused := hpaWriter{rand.New(rand.NewPCG(16, 0))}, 0
			for range count {
				hpa := w.hpa()
				manifest, err := json.Marshal(hpa)
				require.NoError(t, err)
				path := fmt.Sprintf("/apis/%s/namespaces/default/horizontalpodautoscalers", hpa["apiVersion"])
				answer := c.Clientset.CoreV1().RESTClient().Post().AbsPath(path).Param("dryRun", "All").Param("fieldValidation", "Ignore").
					SetHeader("Content-Type", "application/json").Body(manifest).Do(t.Context()).Error()
				if answer != nil {
					require.True(t, apierrors.IsInvalid(answer), answer)
					refused++
				}

				s, err := snapshot.Read([]string{"-"}, bytes.NewReader(manifest), "")
				require.NoError(t, err)
				s.KubernetesVersion = version
				findings := doctor.Examine(s, "").Findings
				invalid := slices.ContainsFunc(findings, func(f addon.Finding) bool { return f.Code == addon.HPAInvalid })
				require.Equal(t, answer != nil, invalid, "%s\nthe API server: %v\ndoctor: %v", manifest, answer, findings)
			}
			assert.InDelta(t, count/2, refused, count/4, "both answers are common")
		})
	}
}
