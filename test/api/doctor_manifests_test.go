package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/doctor/manifests"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const soundManifests = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 100m}}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 8
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
`

func manifestFindings(t *testing.T, text string) []addon.Finding {
	snapshots, err := manifests.Read(t.Context(), []string{"-"}, manifests.Options{Stdin: strings.NewReader(text)})
	require.NoError(t, err)
	return doctor.ExamineAll(snapshots, "").Findings
}

// Each faulty manifest becomes the sound one by its remedy.
func TestTheAPIServerAgreesOnManifests(t *testing.T) {
	c := kit.Start(t, sandbox.Options{})
	faulty := func(code addon.Code, sound, written, remedy string) string {
		text := strings.Replace(soundManifests, sound, written, 1)
		findings := manifestFindings(t, text)
		require.Len(t, findings, 1)
		require.Equal(t, code, findings[0].Code)
		require.Contains(t, findings[0].Remedy, remedy)
		return text
	}
	require.Empty(t, manifestFindings(t, soundManifests))

	removed := faulty(addon.APIRemoved, "autoscaling/v2", "autoscaling/v2beta2", "Write apiVersion: autoscaling/v2.")
	require.Contains(t, c.TryKubectl(removed, "apply", "-f", "-").Stderr, "no matches for kind")

	misspelt := faulty(addon.FieldUnknown, "behavior", "behaviour", "Rename spec.behaviour to behavior.")
	require.Contains(t, c.TryKubectl(misspelt, "apply", "-f", "-").Stderr, `unknown field "spec.behaviour"`)

	afterSync := func(text string) string {
		c.Kubectl("scale", "deployment/web", "--replicas=3")
		c.Pipe(text, "apply", "-f", "-")
		return c.Kubectl("get", "deployment/web", "-o", "jsonpath={.spec.replicas}")
	}
	require.Equal(t, "3", afterSync(soundManifests))
	require.Equal(t, "1", afterSync(faulty(addon.ReplicasContested, "  selector:", "  replicas: 1\n  selector:", "Leave spec.replicas out")))
}
