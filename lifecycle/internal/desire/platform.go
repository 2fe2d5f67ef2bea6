package desire

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// The APIs that only some clusters have, and that the built-in charts use.
var (
	MonitoringAPI  = schema.GroupVersion{Group: "monitoring.coreos.com", Version: "v1"}
	certManagerAPI = schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}
	openShiftAPI   = schema.GroupVersion{Group: "security.openshift.io", Version: "v1"}
)

// Platform is what a built-in chart's render takes from a cluster. The zero value is a cluster that lacks nothing, and is no OpenShift.
type Platform struct {
	OpenShift bool
	// Lacking are the kinds that the values ask for, and that the cluster does not serve.
	Lacking []schema.GroupVersionKind
	// Terminating and Missing are namespaces that the values list.
	Terminating, Missing []string
}

// ReadPlatform asks a cluster only what matters to that spec, so the default spec costs no request.
func ReadPlatform(ctx context.Context, c *kube.Cluster, spec record.Spec) (platform Platform, err error) {
	if spec.Namespace != kube.HomeNamespace {
		_, err := c.Read(ctx, "/apis/"+openShiftAPI.String())
		// An API server of its own serves that group, and may be down.
		platform.OpenShift = err == nil || apierrors.IsServiceUnavailable(err)
		if !platform.OpenShift && !apierrors.IsNotFound(err) {
			return platform, fmt.Errorf("ask whether the cluster is OpenShift: %w", err)
		}
	}
	if enabled, _, _ := unstructured.NestedBool(spec.Values, "monitoring", "enabled"); enabled {
		err = platform.lookFor(ctx, c, MonitoringAPI, "ServiceMonitor", "PrometheusRule")
	}
	if issuer, _, _ := unstructured.NestedString(spec.Values, "certificates", "issuerRef", "name"); issuer != "" && err == nil {
		err = platform.lookFor(ctx, c, certManagerAPI, "Certificate")
	}
	return platform, err
}

func (p *Platform) lookFor(ctx context.Context, c *kube.Cluster, api schema.GroupVersion, kinds ...string) error {
	var served metav1.APIResourceList
	err := c.Clientset().Discovery().RESTClient().Get().AbsPath("/apis", api.String()).Do(ctx).Into(&served)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("ask whether the cluster serves %s: %w", api, err)
	}
	for _, kind := range kinds {
		if !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind }) {
			p.Lacking = append(p.Lacking, api.WithKind(kind))
		}
	}
	return nil
}

// lookForNamespaces keeps the deletion of one tenant's namespace from stopping every repair.
func (p *Platform) lookForNamespaces(ctx context.Context, c *kube.Cluster, def *addon.Definition, spec record.Spec) error {
	names, _, _ := unstructured.NestedStringSlice(spec.Values, def.NamespacesValue)
	for _, name := range ordered.Distinct(names) {
		namespace, err := kube.Get(ctx, c, kube.Named(kube.Namespace, "", name))
		switch {
		case name == spec.Namespace, apierrors.IsForbidden(err):
		case err != nil:
			return err
		case namespace == nil:
			p.Missing = append(p.Missing, name)
		case kube.Terminating(namespace):
			p.Terminating = append(p.Terminating, name)
		}
	}
	return nil
}

func (p Platform) apis() []string {
	var apis []string
	if p.OpenShift {
		apis = append(apis, openShiftAPI.String())
	}
	for _, name := range p.Terminating {
		apis = append(apis, "terminating.addonctl.dev/"+name)
	}
	for _, name := range p.Missing {
		apis = append(apis, "missing.addonctl.dev/"+name)
	}
	return apis
}

// fit leaves out the monitors that the cluster cannot hold: an add-on works without them. It does not without its certificate.
func (p Platform) fit(def *addon.Definition, objects []*kube.Object) (kept []*kube.Object, notes []addon.Finding, err error) {
	var omitted []string
	for _, o := range objects {
		switch gvk := o.GroupVersionKind(); {
		case !slices.Contains(p.Lacking, gvk):
			kept = append(kept, o)
		case gvk.GroupVersion() == certManagerAPI:
			return nil, nil, &report.FindingError{Finding: addon.Finding{
				Code: addon.NeedUnmet, Severity: addon.Error, Object: AddonRef(def),
				Message: "certificates.issuerRef needs cert-manager, and the cluster does not serve " + certManagerAPI.String(),
				Remedy:  "install cert-manager first, or leave certificates.issuerRef out, so that addonctl issues the certificate",
			}}
		default:
			omitted = append(omitted, gvk.Kind)
		}
	}
	if len(omitted) > 0 {
		notes = append(notes, addon.Finding{
			Code: addon.NeedUnmet, Severity: addon.Warning, Object: AddonRef(def),
			Message: fmt.Sprintf("monitoring.enabled is set, but the cluster lacks the Prometheus Operator's CRDs, so there is no %s",
				strings.Join(ordered.Distinct(omitted), " and no ")),
			Remedy: "install the Prometheus Operator, as kube-prometheus-stack does; they are added in the next pass",
		})
	}
	if len(p.Missing) > 0 {
		notes = append(notes, addon.Finding{
			Code: addon.NeedUnmet, Severity: addon.Warning, Object: AddonRef(def),
			Message: fmt.Sprintf("%s lists namespaces that do not exist: %s", def.NamespacesValue, phrase.Some(p.Missing)),
			Remedy:  "take them out of the list, or create them; the next pass then serves them",
		})
	}
	return kept, notes, nil
}
