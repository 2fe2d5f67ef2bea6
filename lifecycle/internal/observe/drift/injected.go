package drift

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// keepInjectedBundles keeps the CA bundles of a webhook configuration or an APIService that asks cert-manager for them.
func keepInjectedBundles(merged, live *kube.Object) {
	if merged.GetAnnotations()["cert-manager.io/inject-ca-from"] == "" {
		return
	}
	keep := func(want, have map[string]any, path ...string) {
		if bundle, _, _ := unstructured.NestedString(have, path...); bundle != "" {
			_ = unstructured.SetNestedField(want, bundle, path...) // The path holds maps.
		}
	}
	keep(merged.Object, live.Object, "spec", "caBundle")
	for _, webhook := range kube.Maps(merged.Object, "webhooks") {
		keep(webhook, named(live.Object, "webhooks", webhook["name"]), "clientConfig", "caBundle")
	}
}
