package desire

import (
	"context"
	"errors"
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/charts"
	"addonctl.dev/addonctl/lifecycle/report"
)

// archive finds a row's chart: in the command, in the cluster, or at its source.
func (r *Renderer) archive(ctx context.Context, row v1alpha1.ChartVersion, request Request) (*chart.Archive, error) {
	for _, given := range request.Charts {
		if row.Digest != "" && (given.Digest == row.Digest || given.ManifestDigest == row.Digest) {
			return given, nil
		}
	}
	stored, err := StoredChart(ctx, r.Cluster, row)
	if stored != nil || err != nil {
		return stored, err
	}
	cause := errors.New("a hub fetches nothing for its members")
	if r.Fetch != nil {
		r.fetched, cause = r.Fetch(ctx, r.Def, row)
	}
	if cause == nil {
		return r.fetched, nil
	}
	return nil, &report.FindingError{Finding: addon.Finding{
		Code: addon.ChartUnavailable, Severity: addon.Error, Object: addon.ObjectRef{Kind: v1alpha1.DefinitionKind, Name: r.Def.Name},
		Message: fmt.Sprintf("the chart %s %s is not stored in the cluster, and was not fetched: %v", row.Chart, row.Version, cause),
		Remedy:  "cure that, or store the chart from your own machine: addonctl apply -f DEFINITION",
	}}
}

// StoredChart returns a row's chart, or nil if the cluster does not hold it.
func StoredChart(ctx context.Context, c *kube.Cluster, row v1alpha1.ChartVersion) (*chart.Archive, error) {
	digest, err := charts.Find(ctx, c, charts.Key(row))
	if digest == "" {
		return nil, err
	}
	return charts.Load(ctx, c, digest)
}
