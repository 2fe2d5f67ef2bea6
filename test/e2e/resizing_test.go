package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor"
	"addonctl.dev/addonctl/test/internal/kit"
	"addonctl.dev/addonctl/test/internal/programs"
	"addonctl.dev/addonctl/test/internal/sandbox"
)

const tinyRequests = "requests: {cpu: 1m, memory: 1Mi}"

// raised returns doctor's error or warning of a code for a VPA, or nil.
func raised(c kit.Cluster, vpa string, code addon.Code) *addon.Finding {
	c.T.Helper()
	var diagnosis doctor.Diagnosis
	result := programs.Addonctl(c.T, c.Kubeconfig, "doctor", "vpa/"+vpa, "-o", "json")
	require.NoError(c.T, json.Unmarshal([]byte(result.Stdout), &diagnosis), result)
	if i := slices.IndexFunc(diagnosis.Findings, func(f addon.Finding) bool { return f.Code == code && f.Severity != addon.Info }); i >= 0 {
		return &diagnosis.Findings[i]
	}
	return nil
}

// cureVPA waits for a finding, runs its remedy as printed, and waits until it is gone.
func cureVPA(c kit.Cluster, vpa string, code addon.Code) {
	c.T.Helper()
	var found *addon.Finding
	c.Eventually(string(code)+" is raised", func() bool {
		found = raised(c, vpa, code)
		return found != nil
	})
	c.T.Log(found.Message + "\n" + found.Remedy)
	require.Positive(c.T, follow(c, found.Remedy), found.Remedy)
	c.Eventually(string(code)+" is gone", func() bool { return raised(c, vpa, code) == nil })
}

// plantSized starts a Deployment with these resources, and then a VPA that only the named recommender serves.
func plantSized(c kit.Cluster, name, resources, recommender, mode, policy string) {
	c.T.Helper()
	c.Plant(strings.Replace(kit.Deployment(name, ""), tinyRequests, resources, 1))
	c.AwaitRunning(name)
	c.Plant(strings.Replace(kit.VPA(name, "apps/v1", "Deployment"), "Recreate}",
		fmt.Sprintf(`%s}, recommenders: [{name: %s}], resourcePolicy: {containerPolicies: [{containerName: "*", %s}]}`,
			mode, recommender, policy), 1))
}

// recommend writes a status for memory, since an idle pod would only ever get the recommender's minimum.
func recommend(c kit.Cluster, vpa, lower, target, upper string) {
	c.T.Helper()
	c.Kubectl("patch", "vpa/"+vpa, "--subresource=status", "--type=merge", "-p", fmt.Sprintf(
		`{"status": {"recommendation": {"containerRecommendations": [{"containerName": "main", "lowerBound": {"memory": %q},
		"target": {"memory": %[2]q}, "uncappedTarget": {"memory": %[2]q}, "upperBound": {"memory": %[3]q}}]}}}`, lower, target, upper))
}

func awaitMemory(c kit.Cluster, app, request string) (pod corev1.Pod) {
	c.T.Helper()
	c.Eventually("a pod of "+app+" requests "+request, func() bool {
		return slices.ContainsFunc(c.Pods(app), func(p corev1.Pod) bool {
			pod = p
			return p.Spec.Containers[0].Resources.Requests.Memory().String() == request
		})
	})
	return pod
}

// plantRecommender starts a second recommender, which has the rights of the first but none to a Lease.
func plantRecommender(c kit.Cluster, name, flags string) {
	c.T.Helper()
	c.Plant(fmt.Sprintf(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[1]s, namespace: kube-system}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: addonctl-vpa-recommender}
subjects: [{kind: ServiceAccount, namespace: kube-system, name: %[1]s}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: kube-system}
spec:
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      serviceAccountName: %[1]s
      containers:
        - {name: main, image: "registry.k8s.io/autoscaling/vpa-recommender:1.6.0", args: [--recommender-name=%[1]s, %[2]s]}`, name, flags))
}

func TestTheRemediesForResizingWork(t *testing.T) {
	c := startSandbox(t, "pods, which no limit of 0 or of a few bytes stops", sandbox.Options{})
	enable(c, 0)
	for name, do := range map[string]func(c kit.Cluster){
		"a limit of zero": func(c kit.Cluster) {
			plantSized(c, "zero", "limits: {cpu: 0, memory: 0}", "default", "Recreate", "")
			c.Eventually("an evicted pod stays away", func() bool { return strings.Contains(c.Text("Deployment default/zero"), "FailedCreate") })
			cureVPA(c, "zero", addon.ResizedPodInvalid)
			c.AwaitResized("zero")
		},
		"pod-level requests": func(c kit.Cluster) {
			c.Plant(strings.Replace(kit.Deployment("whole", ""), "containers:", "resources: {"+tinyRequests+"}, containers:", 1))
			c.AwaitRunning("whole")
			c.Plant(kit.VPA("whole", "apps/v1", "Deployment"))
			cureVPA(c, "whole", addon.ResizedPodInvalid)
			c.AwaitResized("whole")
		},
		"maxAllowed and a limit": func(c kit.Cluster) {
			plantSized(c, "capped", "limits: {memory: 512Mi}", "none", "Recreate", "controlledValues: RequestsOnly, maxAllowed: {memory: 512Mi}")
			recommend(c, "capped", "1Gi", "1Gi", "1Gi")
			cureVPA(c, "capped", addon.RecommendationCapped)
			awaitMemory(c, "capped", "1Gi")
		},
		"the QoS class": func(c kit.Cluster) {
			plantSized(c, "class", "limits: {cpu: 1, memory: 1Gi}", "none", "InPlaceOrRecreate", "controlledValues: RequestsOnly")
			old := c.Pods("class")
			recommend(c, "class", "1Mi", "512Mi", "2Gi")
			cureVPA(c, "class", addon.InPlaceImpossible)
			recommend(c, "class", "512Mi", "512Mi", "512Mi")
			assert.Contains(c.T, []string{old[0].Name, old[1].Name}, awaitMemory(c, "class", "512Mi").Name)
		},
		"the right to a Lease": func(c kit.Cluster) {
			plantRecommender(c, "elected", "--leader-elect, --leader-elect-resource-name=elected, --recommender-interval=1s")
			plantSized(c, "elected", tinyRequests, "elected", "Recreate", "")
			cureVPA(c, "elected", addon.RecommenderAccessDenied)
			c.AwaitResized("elected")
		},
		"a recommender that crashes": func(c kit.Cluster) {
			plantRecommender(c, "crashing", "--no-such-flag")
			plantSized(c, "crashing", tinyRequests, "crashing", "Recreate", "")
			c.Eventually("doctor quotes its log", func() bool {
				found := raised(c, "crashing", addon.RecommenderUnknown)
				return found != nil && strings.Contains(found.Message, "unknown flag: --no-such-flag")
			})
		},
	} {
		t.Run(name, func(t *testing.T) { do(c.In(t)) })
	}
	t.Run("the right to resize", func(t *testing.T) {
		c := c.In(t)
		plantSized(c, "right", tinyRequests, "none", "InPlaceOrRecreate", "")
		c.Edit("ClusterRole addonctl-vpa-evictions",
			`[{"op": "test", "path": "/rules/1/resources/1", "value": "pods/resize"}, {"op": "remove", "path": "/rules/1"}]`)
		cureVPA(c, "right", addon.InPlaceImpossible)
	})
}
