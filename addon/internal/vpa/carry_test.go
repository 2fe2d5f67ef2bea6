package vpa

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/internal/carry/carrytest"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor/recognise"
)

func TestCarryFromEachInstaller(t *testing.T) {
	for installer, want := range map[string]struct {
		values string
		lost   []string
	}{
		"script": {values: `
recommender:
  extraArgs: {recommendation-margin-fraction: "0.3"}
  resources: {limits: {cpu: 200m, memory: 1000Mi}, requests: {cpu: 50m, memory: 500Mi}}
updater: {extraArgs: {min-replicas: "1"}}
admissionController: {extraArgs: {v: "4"}}
webhook: {timeoutSeconds: 30}`},
		"upstream-chart": {values: `
image: {registry: "mirror.example:5000/k8s"}
imagePullSecrets: [{name: mirror}]
recommender:
  replicas: 2
  podLabels: {team: platform}
  podAnnotations: {prometheus.io/scrape: "true"}
  extraArgs: {leader-elect-lease-duration: 30s, feature-gates: PerVPAConfig=true}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: vpa-recommender}}}}
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: database}}}]
updater: {enabled: false}
webhook:
  failurePolicy: Fail
  timeoutSeconds: 10
  objectSelector: {matchLabels: {resize: "yes"}}
  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]}`,
			lost: []string{"feature gate Invented, since version 1.6.0", "matchConditions"}},
		"fairwinds": {values: `
image: {pullPolicy: Always}
imagePullSecrets: [{name: pull}]
recommender:
  image: {repository: mirror.example/vpa-recommender}
  priorityClassName: high
  nodeSelector: {pool: system}
  tolerations: [{key: system, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
  resources: {limits: {memory: 1Gi}}
  env: [{name: USER, value: vpa}]
  extraVolumes: [{name: token, secret: {secretName: token}}]
  extraVolumeMounts: [{name: token, mountPath: /token}]
  extraArgs: {storage: prometheus, prometheus-address: "http://prometheus:9090", pod-label-prefix: a$b, skip-headers: "true",
    username: $(USER), prometheus-bearer-token-file: /token/value}
updater: {enabled: false}
admissionController: {enabled: false}`,
			lost: []string{
				"/device", "environment variable API_TOKEN, since it holds a credential", "extra container proxy",
				"--password, since it holds a credential", "--prometheus-bearer-token, since it refers to an environment variable",
				"--retired-flag, since version 1.5.1",
			}},
		"cowboysysop": {values: `
updater: {enabled: false}
admissionController: {hostNetwork: true, extraArgs: {ignored-vpa-object-namespaces: shop}}
webhook: {port: 8443, timeoutSeconds: 12, failurePolicy: Fail}`,
			lost: []string{"--address", "image digest"}},
	} {
		t.Run(installer, func(t *testing.T) {
			manifest, err := os.ReadFile(filepath.Join("testdata", installer+".yaml"))
			require.NoError(t, err)
			earlier := carrytest.Read(t, recogniser{}, string(manifest))
			carrytest.Surround(&earlier, carrytest.Render(t, recogniser{}, charts.VPA(), "1.6.0", nil))

			carried := recogniser{}.Carry(earlier)

			carrytest.Expect(t, carried, want.values, want.lost...)
			carrytest.Render(t, recogniser{}, charts.VPA(), "1.6.0", carried.Values)
			assert.Equal(t, carrytest.Read(t, recogniser{}, string(manifest)).Workloads, earlier.Workloads, "the input is left as it was")
			for _, lost := range carried.Lost {
				assert.NotContains(t, lost, "hunter2")
			}
		})
	}
}

func TestEveryMixOfComponentsRendersAndNoneStartsToEvict(t *testing.T) {
	const absent = -1
	states := []int32{absent, 0, 2}
	for mix := 1; mix < 27; mix++ {
		replicas := map[string]int32{
			recognise.Recommender: states[mix%3], recognise.Updater: states[mix/3%3], recognise.AdmissionController: states[mix/9],
		}
		earlier := addon.Earlier{Workloads: map[string]*appsv1.Deployment{}}
		for component, n := range replicas {
			if n != absent {
				earlier.Workloads[component] = running(component)
				earlier.Workloads[component].Spec.Replicas = &n
			}
		}

		ours := carrytest.Render(t, recogniser{}, charts.VPA(), "1.6.0", recogniser{}.Carry(earlier).Values).Workloads

		least := int32(1)
		if !slices.Contains(slices.Collect(maps.Values(replicas)), 2) {
			least = 0 // A wholly stopped install ran all that it has.
		}
		admits := replicas[recognise.AdmissionController] >= least
		assert.Equal(t, admits, ours[recognise.AdmissionController] != nil, replicas)
		assert.Equal(t, admits && replicas[recognise.Updater] >= least, ours[recognise.Updater] != nil, replicas)
		assert.Equal(t, !admits || replicas[recognise.Recommender] >= least, ours[recognise.Recommender] != nil, replicas)
	}
}

func TestEveryFlagOfEveryVersionIsCarriedIntoValuesThatRender(t *testing.T) {
	for _, v := range versions() {
		earlier := addon.Earlier{Workloads: map[string]*appsv1.Deployment{}}
		for _, c := range chartComponents {
			var args []string
			for _, flag := range v.Programs[c.key+".extraArgs"].Flags {
				if flag != "recommender-name" {
					args = append(args, "--"+flag+"=0")
				}
			}
			d := running(c.name, args...)
			d.Spec.Template.Spec.Containers[0].Image = "registry.k8s.io/autoscaling/vpa-" + c.name + ":" + v.Number
			d.Spec.Replicas = new(int32(2))
			earlier.Workloads[c.name] = d
		}
		assert.Len(t, carrytest.Render(t, recogniser{}, charts.VPA(), v.Number, recogniser{}.Carry(earlier).Values).Workloads, 3)
	}
}

func TestWhatOurChartRefusesIsLost(t *testing.T) {
	for flag, lost := range map[string]string{
		"--port=443": "webhook.port", "--port=8944": "--port", "--port=10250": "--port", "--port=https": "not a number",
		"--register-by-url": "--register-by-url", "--feature-gates=InPlaceOrRecreate=false": "InPlaceOrRecreate=false",
	} {
		d := running(recognise.AdmissionController, flag)
		d.Spec.Template.Spec.HostNetwork = true
		carried := recogniser{}.Carry(addon.Earlier{Workloads: map[string]*appsv1.Deployment{recognise.AdmissionController: d}})
		carrytest.Expect(t, carried, "{recommender: {enabled: false}, updater: {enabled: false}, admissionController: {hostNetwork: true}}", lost)
	}
}

func TestAGateThatHasGraduatedIsDroppedWithoutALoss(t *testing.T) {
	d := running(recognise.Recommender, "--feature-gates=InPlaceOrRecreate=true,PerVPAConfig=true")
	d.Spec.Template.Spec.Containers[0].Image = "registry.k8s.io/autoscaling/vpa-recommender:1.6.0"
	carried := recogniser{}.Carry(addon.Earlier{Workloads: map[string]*appsv1.Deployment{recognise.Recommender: d}})
	carrytest.Expect(t, carried,
		"{recommender: {extraArgs: {feature-gates: PerVPAConfig=true}}, updater: {enabled: false}, admissionController: {enabled: false}}")
}

func TestALoneWebhookTurnsNoComponentOff(t *testing.T) {
	earlier := carrytest.Read(t, recogniser{}, `
kind: MutatingWebhookConfiguration
webhooks: [{name: a, timeoutSeconds: 7}, {name: b, timeoutSeconds: 7, objectSelector: {}}, {name: c, timeoutSeconds: 8}]`)
	carrytest.Expect(t, recogniser{}.Carry(earlier), "webhook: {timeoutSeconds: 7}", "entry, c,")
}

func TestWebhooksThatSelectDifferentPodsLeaveNoPodOut(t *testing.T) {
	earlier := carrytest.Read(t, recogniser{}, `
kind: MutatingWebhookConfiguration
webhooks: [{name: a, failurePolicy: Fail, objectSelector: {matchLabels: {legacy: "true"}}}, {name: b}]`)
	carrytest.Expect(t, recogniser{}.Carry(earlier), "{}", "sees every pod")
}
