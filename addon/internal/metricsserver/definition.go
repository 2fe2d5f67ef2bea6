// Package metricsserver defines the metrics-server add-on.
package metricsserver

import (
	"context"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/charts"
	"addonctl.dev/addonctl/doctor"
)

// Name names the add-on and its one component.
const Name = "metrics-server"

// APIService is the API that metrics-server, or any other provider, serves.
const APIService = "v1beta1.metrics.k8s.io"

// Definition returns the add-on.
func Definition() *addon.Definition {
	return &addon.Definition{
		Name:        Name,
		Title:       Name,
		Summary:     "CPU and memory use of nodes and pods, for autoscalers and kubectl top",
		Chart:       charts.MetricsServer(),
		Versions:    versions(),
		Certificate: &addon.Certificate{Secret: "metrics-server-tls", Services: []string{Name}},
		Proofs:      []addon.Proof{Proof(Name)},
		Recogniser:  recogniser{},
		Check:       doctor.CheckMetricsAPI,
		Users:       autoscalersOnResources,
	}
}

func autoscalersOnResources(ctx context.Context, c client.Reader) ([]addon.ObjectRef, error) {
	var all autoscalingv2.HorizontalPodAutoscalerList
	if err := c.List(ctx, &all); err != nil {
		return nil, err
	}
	onResource := func(m autoscalingv2.MetricSpec) bool { return m.Resource != nil || m.ContainerResource != nil }
	var users []addon.ObjectRef
	for _, hpa := range all.Items {
		if slices.ContainsFunc(hpa.Spec.Metrics, onResource) {
			users = append(users, addon.ObjectRef{Kind: "HorizontalPodAutoscaler", Namespace: hpa.Namespace, Name: hpa.Name})
		}
	}
	return users, nil
}
