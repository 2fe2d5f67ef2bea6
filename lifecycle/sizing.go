package lifecycle

import (
	"context"

	"addonctl.dev/addonctl/lifecycle/internal/sizing"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// The options of the commands that change sizes.
type (
	// VPASelection chooses VPAs by their workloads, or by name.
	VPASelection = sizing.Selection
	// ResizeOptions are those of Resize.
	ResizeOptions = sizing.ApplyOptions
	// UndoResizeOptions are those of UndoResize.
	UndoResizeOptions = sizing.UndoOptions
)

// Observe makes a VPA in the mode Off for each workload of a scope that has none.
func (c *Client) Observe(ctx context.Context, scope rightsize.Scope, dryRun bool) (*report.Sizing, error) {
	return c.size(ctx, scope.Namespace, func(*sizing.Sizer) (*report.Sizing, error) { return sizing.Observe(ctx, c.cluster, scope, dryRun) })
}

// Resize lets VPAs act, watches each workload, and steps back the first that comes to harm.
func (c *Client) Resize(ctx context.Context, o ResizeOptions) (*report.Sizing, error) {
	return c.size(ctx, o.Namespace, func(z *sizing.Sizer) (*report.Sizing, error) { return z.Apply(ctx, o) })
}

// UndoResize gives VPAs their earlier modes, and the running pods their earlier requests.
func (c *Client) UndoResize(ctx context.Context, o UndoResizeOptions) (*report.Sizing, error) {
	return c.size(ctx, o.Namespace, func(z *sizing.Sizer) (*report.Sizing, error) { return z.Undo(ctx, o) })
}

func (c *Client) size(ctx context.Context, namespace string, do func(*sizing.Sizer) (*report.Sizing, error)) (*report.Sizing, error) {
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	if namespace != "" {
		if err := c.requireNamespace(ctx, namespace); err != nil {
			return nil, err
		}
	}
	result, err := do(&sizing.Sizer{Cluster: c.cluster, Snapshot: c.WorkloadSnapshot, Progress: c.engine.Progress})
	return result, c.engine.Explain(err)
}
