package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/test/internal/kit"
)

const recommendersHPA = `
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: busy, namespace: kube-system}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: vpa-recommender}, minReplicas: 5, maxReplicas: 9}
`

func TestAnHPAThatFightsOverReplicasIsNamed(t *testing.T) {
	c := startManaged(t)
	c.Plant(recommendersHPA)
	scale := func() { c.Kubectl("scale", "deployment/vpa-recommender", "-n", kit.System, "--replicas=5") }
	contested := func() (found addon.Finding) {
		findings := c.Addon("vpa").Status.Findings
		if at := slices.IndexFunc(findings, func(f addon.Finding) bool { return f.Code == addon.FieldContested }); at >= 0 {
			found = findings[at]
		}
		return found
	}
	var finding addon.Finding
	c.Eventually("the manager backs off", func() bool {
		if !strings.Contains(c.Text(recommender), `"replicas":5,"revision`) {
			scale()
		}
		finding = contested()
		return finding.Code != ""
	})
	assert.Contains(t, finding.Message, "the HorizontalPodAutoscaler busy keeps changing spec.replicas")

	// The remedy's second line is the rule to add.
	rule := strings.Split(finding.Remedy, "\n")[1]
	c.Kubectl("patch", "addon", "vpa", "--type=merge", "-p", "spec: {ignore: ["+rule+"]}")
	c.Eventually("the rule ends the fight", func() bool { return contested().Code == "" })
	scale()
	c.Addonctl(0, "reconcile", "vpa", "--no-wait")
	assert.Contains(t, c.Text(recommender), `"replicas":5,"revision`)
}
