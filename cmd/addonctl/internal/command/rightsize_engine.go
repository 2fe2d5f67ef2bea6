package command

import (
	"context"

	"addonctl.dev/addonctl/lifecycle"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/rightsize"
)

// sizer is the part of the engine that changes VPAs and pods.
type sizer interface {
	Observe(ctx context.Context, scope rightsize.Scope, dryRun bool) (*report.Sizing, error)
	Resize(context.Context, lifecycle.ResizeOptions) (*report.Sizing, error)
	UndoResize(context.Context, lifecycle.UndoResizeOptions) (*report.Sizing, error)
}
