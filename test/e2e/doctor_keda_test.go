package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

func TestDoctorSaysWhyAScaledObjectDoesNotScale(t *testing.T) {
	c := startSandbox(t, "loopback", sandbox.Options{})
	c.Change(0, "enable", "keda")
	q := startQueue(t)
	q.plant(c, "worker")
	awaitReplicas(c, "worker", 0)
	const object = "scaledobject/worker"

	c.Kubectl("delete", "-n", "keda", "deployment/keda-operator", "--cascade=foreground")
	require.Equal(t, 2, follow(c, diagnosis(c, object, addon.ScalerMissing)))
	awaitReplicas(c, "worker", 0)
	require.Empty(t, problems(c, 0, object))

	c.Edit("APIService v1beta1.external.metrics.k8s.io", `{"spec": {"service": {"namespace": "default", "name": "agent"}}}`)
	require.Equal(t, 2, follow(c, diagnosis(c, object, addon.MetricsAdapterMismatch)))
	require.Empty(t, problems(c, 0, object))

	readAt := func(location, reason string) {
		c.Edit("ScaledObject default/worker",
			`[{"op": "replace", "path": "/spec/triggers/0/metadata/valueLocation", "value": "`+location+`"}]`)
		c.Eventually("KEDA reports "+reason, func() bool {
			return c.Kubectl("get", object, "-o", `jsonpath={.status.conditions[?(@.type=="Ready")].reason}`) == reason
		})
	}
	readAt("absent", "TriggerError")
	require.Contains(t, c.Shell(lastLine(diagnosis(c, object, addon.TriggerFailing))), "valueLocation", "the log has the cause")
	readAt("length", "ScaledObjectReady")
	require.Empty(t, problems(c, 0, object))
}

func lastLine(text string) string {
	lines := slices.Collect(strings.Lines(text))
	return lines[len(lines)-1]
}
