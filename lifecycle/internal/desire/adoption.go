package desire

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// adoptedTarget stands for a release that is taken over, as it runs. It has the recipe's inputs if that would change nothing.
func (r *Renderer) adoptedTarget(ctx context.Context, c recipe, request Request) (*record.Target, error) {
	head, revision := request.Adoption.Deployed, request.Adoption.Revision
	target := c.target
	target.Version, target.Basis = revision.Chart.Version(), adopted
	// Flux adds the digest of an OCI artifact to its chart's version.
	if strings.HasPrefix(target.Version, c.row.Version+"+") {
		target.Version = c.row.Version
	}
	target.Frozen = chart.Frozen{Inputs: adopted, Kubernetes: target.Kubernetes, TakenFrom: head.Revision}
	spec := c.target.Spec
	if target.Version == c.row.Version && len(values.Changed(revision.Chart.Values, c.values))+len(spec.Patches)+len(spec.ExtraObjects) == 0 {
		archive, err := r.archive(ctx, c.row, request)
		if err != nil {
			return nil, err
		}
		target.Basis, target.Frozen.Inputs, target.Frozen.Chart = r.basis(c.from), c.inputs(), archive.Digest
	}
	target.Digest = kube.Digest(head.UID(), target.Frozen.Inputs)
	return &target, nil
}

// earlierRender is frozenRender, also for a release that is taken over while another namespace still stores it. adoption may be nil.
func (r *Renderer) earlierRender(ctx context.Context, target record.Target, adoption *Adoption) (*Set, error) {
	if adoption.Moves() {
		return r.adoptedRender(adoption.Deployed, target)
	}
	return r.frozenRender(ctx, target)
}

// adoptedRender freezes the manifest that someone else's revision has stored.
func (r *Renderer) adoptedRender(head helm.Head, target record.Target) (*Set, error) {
	revision, err := helm.Read(r.Cluster, head)
	if err != nil {
		return nil, fmt.Errorf("revision %d of %s: %w", head.Revision, head.Release.Ref(), err)
	}
	kubernetes, _ := version.ParseGeneric(target.Kubernetes) // It comes from the API server.
	output := &chart.Output{Hooks: revision.Hooks}
	for _, o := range stillServed(revision.Objects, kubernetes) {
		if kube.Is(o, kube.CRD) {
			output.CRDs = append(output.CRDs, o)
		} else {
			output.Objects = append(output.Objects, o)
		}
	}
	row := v1alpha1.ChartVersion{Version: target.Version, Chart: r.Def.Name, Digest: target.Frozen.Chart}
	if listed, found := r.Def.Version(target.Version); found {
		row = *listed.Declared
	}
	source := revision.Chart
	source.AppVersion, source.Kubernetes = target.Version, target.Kubernetes
	set, err := r.newSet(source, row, target.Frozen, output)
	if err != nil {
		return nil, err
	}
	set.Digest, r.crdsOf = target.Digest, target.Digest
	set.noteSensitive(sources{revision.Chart.Values}, nil)
	return set, nil
}
