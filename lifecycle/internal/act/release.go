package act

import (
	"context"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/util/retry"

	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/helm"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
)

// deploy makes the revision, and then puts right what Helm's patches leave: added fields, and all drift of an APIService.
func deploy(ctx context.Context, c *cluster.Cluster, op plan.Deploy) error {
	if err := helm.Deploy(ctx, c, op.Deployment); err != nil || op.Fresh && !op.Suspect {
		return err
	}
	var detector drift.Detector
	settles, ctx := errgroup.WithContext(ctx)
	for _, want := range op.Objects {
		settles.Go(func() error {
			// Controllers write a workload's status right after Helm has changed it.
			return retry.RetryOnConflict(retry.DefaultRetry, func() error {
				live, err := object.Get(ctx, c, object.Identify(want))
				if live == nil {
					return err
				}
				found, err := detector.Detect(ctx, c, want, live, op.Suspect)
				if found == nil {
					return err
				}
				return c.Update(ctx, found.Repaired, drift.Owner(want))
			})
		})
	}
	return settles.Wait()
}

func rewrite(c *cluster.Cluster, op plan.RewriteRelease) error {
	return helm.Rewrite(c, op.Release, func(o *object.Object) *object.Object { return helm.Served(o, op.Unserved) })
}
