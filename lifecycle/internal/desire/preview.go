package desire

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// Preview renders a declared add-on as the first pass after an upgrade to that Kubernetes would. It stores nothing.
// An error that is neither a *chart.Error nor a *report.FindingError is that of a request.
func (r *Renderer) Preview(ctx context.Context, spec record.Spec, row v1alpha1.ChartVersion, kubernetes *version.Version) (*Set, error) {
	target := record.Target{Spec: spec, Version: row.Version, Kubernetes: kubernetes.String()}
	c, err := r.recipe(ctx, target, row, Request{})
	if err != nil {
		return nil, err
	}
	heads, err := helm.Heads(ctx, r.Cluster, r.release(target))
	if err != nil {
		return nil, err
	}
	archive, err := r.archive(ctx, row, Request{})
	if err != nil {
		return nil, err
	}
	apis, err := chart.ServedAPIs(ctx, r.Cluster)
	if err != nil {
		return nil, err
	}
	output, err := r.renderWith(ctx, archive, c, helm.Last(heads).Revision+1, helm.EverDeployed(heads), servedAfter(apis, kubernetes))
	if err != nil {
		return nil, c.from.hide(err)
	}
	set, err := r.newSet(helm.Outline(archive, r.release(target), target.Kubernetes, c.values), row, chart.Frozen{}, output)
	if err != nil {
		return nil, c.from.hide(err)
	}
	set.noteSensitive(c.from, c.own)
	return set, nil
}

// servedAfter replaces the APIs that an upgrade removes by their successors. A group version goes with its last kind.
func servedAfter(apis []string, kubernetes *version.Version) []string {
	served, emptied := sets.New[string](), sets.New[string]()
	var groupVersions []string
	for _, api := range apis {
		cut := strings.LastIndex(api, "/")
		groupVersion, kind := api[:max(cut, 0)], api[cut+1:]
		if kind == strings.ToLower(kind) {
			groupVersions = append(groupVersions, api)
			continue
		}
		if successor, removed := upgrade.Removed(groupVersion, kind, kubernetes); removed {
			emptied.Insert(groupVersion)
			groupVersion = successor
		}
		if groupVersion != "" {
			served.Insert(groupVersion, groupVersion+"/"+kind)
		}
	}
	return sets.List(served.Union(sets.New(groupVersions...).Difference(emptied)))
}
