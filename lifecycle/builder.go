package lifecycle

import (
	"context"

	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
)

// Builder builds the overlays and the charts of a repository in a child process. See ServeRenders.
type Builder struct{}

// Overlay builds a kustomization.
func (Builder) Overlay(ctx context.Context, job folder.Job) (*folder.Built, error) {
	return chart.BuildOverlay(ctx, job)
}

// Chart renders a chart with its defaults.
func (Builder) Chart(ctx context.Context, job folder.Job) (*folder.Built, error) {
	return chart.RenderDefaults(ctx, job)
}
