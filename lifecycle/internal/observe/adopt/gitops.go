package adopt

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

const (
	argoTracking  = "argocd.argoproj.io/tracking-id"
	argoInstance  = "argocd.argoproj.io/instance"
	instanceLabel = "app.kubernetes.io/instance"
	fluxKustomize = "kustomize.toolkit.fluxcd.io/"
	fluxHelm      = "helm.toolkit.fluxcd.io/"
)

// Tracker is a controller that would put its own version of an object back.
type Tracker struct {
	Name string
	// Suspend says how to stop it.
	Suspend string
}

// TrackerOf reads Argo CD's and Flux's marks.
func TrackerOf(o metav1.Object) (Tracker, bool) {
	labels := o.GetLabels()
	application, _, _ := strings.Cut(o.GetAnnotations()[argoTracking], ":")
	if application == "" {
		application = labels[argoInstance]
	}
	// Before version 3, Argo CD tracks by a label that Helm charts set too.
	byArgo := func(entry metav1.ManagedFieldsEntry) bool { return strings.HasPrefix(entry.Manager, "argocd-") }
	if application == "" && slices.ContainsFunc(o.GetManagedFields(), byArgo) {
		application = labels[instanceLabel]
	}
	if application != "" {
		// An application outside Argo CD's own namespace is tracked as NAMESPACE_NAME.
		application = strings.Replace(application, "_", "/", 1)
		return Tracker{"Argo CD application " + application, "argocd app set " + shell.Quote(application) + " --sync-policy none"}, true
	}
	for _, flux := range []struct{ prefix, kind string }{{fluxHelm, "HelmRelease"}, {fluxKustomize, "Kustomization"}} {
		if name, namespace := labels[flux.prefix+"name"], labels[flux.prefix+"namespace"]; name != "" {
			return Tracker{fmt.Sprintf("Flux %s %s/%s", flux.kind, namespace, name), fluxSuspend(flux.kind, namespace, name)}, true
		}
	}
	return Tracker{}, false
}

func fluxSuspend(kind, namespace, name string) string {
	return fmt.Sprintf("flux suspend %s %s -n %s", strings.ToLower(kind), shell.Quote(name), shell.Quote(namespace))
}

// Untrack removes the marks by which Helm, Argo CD and Flux know an object as theirs.
func Untrack(o *kube.Object) {
	labels, annotations := o.GetLabels(), o.GetAnnotations()
	for _, key := range []string{
		argoInstance, instanceLabel, helm.ManagedByLabel, "helm.sh/chart",
		fluxKustomize + "name", fluxKustomize + "namespace", fluxHelm + "name", fluxHelm + "namespace",
	} {
		delete(labels, key)
	}
	for _, key := range []string{argoTracking, helm.ReleaseNameAnnotation, helm.ReleaseNamespaceAnnotation} {
		delete(annotations, key)
	}
	o.SetLabels(labels)
	o.SetAnnotations(annotations)
}
