package keda

import (
	"cmp"
	"path"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/recognise"
	"addonctl.dev/addonctl/internal/platform"
)

// recogniser knows a KEDA from any installer.
type recogniser struct{}

// byProgram maps the names of upstream's images and commands to the components.
var byProgram = map[string]string{
	"keda": operator, "keda-metrics-apiserver": metricsAdapter, "keda-adapter": metricsAdapter, "keda-admission-webhooks": webhooks,
}

func componentOf(pod *corev1.PodSpec) (string, *corev1.Container) {
	for i := range pod.Containers {
		container := &pod.Containers[i]
		program, _ := recognise.SplitImage(container.Image)
		// A hook may run kubectl from an image that a mirror keeps under the name keda.
		if len(container.Command) > 0 {
			program = container.Command[0]
		}
		if component := byProgram[path.Base(program)]; component != "" {
			return component, container
		}
	}
	return "", nil
}

// Workload says which component a Deployment runs. The old operator stops first: it would write its own certificate over ours.
func (recogniser) Workload(d *appsv1.Deployment) (addon.Part, bool) {
	component, container := componentOf(&d.Spec.Template.Spec)
	if container == nil {
		return addon.Part{}, false
	}
	part := addon.Part{Component: component, Version: recognise.Version(container), Extra: recognise.Flags(container)["kubeconfig"] != ""}
	if component == operator && !part.Extra {
		part.StopOrder = 1
	}
	return part, true
}

// Webhook reports whether an entry is one of KEDA's. A policy engine may watch the same kinds, but not under these paths.
func (recogniser) Webhook(entry *admissionv1.MutatingWebhook) bool {
	target := ptr.Deref(entry.ClientConfig.URL, "")
	if service := entry.ClientConfig.Service; service != nil {
		target = ptr.Deref(service.Path, "")
	}
	forOthers := slices.ContainsFunc(entry.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return !slices.Equal(rule.APIGroups, []string{group}) && !slices.Equal(rule.APIGroups, []string{"eventing." + group})
	})
	return len(entry.Rules) > 0 && !forOthers && (strings.Contains(target, "keda-sh-v1alpha1-") || strings.HasSuffix(entry.Name, ".kb.io"))
}

var switchOff = map[platform.Name]string{
	platform.AKS:       "run: az aks update --resource-group GROUP --name CLUSTER --disable-keda",
	platform.OpenShift: "delete its KedaController, and uninstall the Custom Metrics Autoscaler Operator",
}

// Provider says which platform runs this KEDA. Turning one off may delete the CRDs, so the remedy saves the objects first.
func (recogniser) Provider(object metav1.Object) (addon.Provider, bool) {
	provider, ok := platform.Of(object)
	if !ok {
		return addon.Provider{}, false
	}
	return addon.Provider{
		Name: string(provider),
		Remedy: "export your objects first: kubectl get scaledobjects,scaledjobs,triggerauthentications,clustertriggerauthentications " +
			"--all-namespaces -o yaml > keda.yaml; then, to turn off the KEDA of " + string(provider) + ", " +
			cmp.Or(switchOff[provider], "disable it in the cluster's settings") + "; " +
			"then run: addonctl enable keda; if the objects are gone, run: kubectl create -f keda.yaml",
	}, true
}
