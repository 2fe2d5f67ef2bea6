package lifecycle

import (
	"context"

	"addonctl.dev/addonctl/internal/image"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/engine/selfinstall"
	"addonctl.dev/addonctl/lifecycle/report"
)

// ManagerInstall says how the manager runs inside the cluster. What it omits keeps its last value.
type ManagerInstall struct {
	Image string
	// Upload is an image to push, in place of Image.
	Upload    *image.Upload
	Namespace string
	// Values are those of the manager's chart.
	Values map[string]any
}

// InstallManager installs or upgrades the manager, and waits for its pods.
func (c *Client) InstallManager(ctx context.Context, m ManagerInstall, o RunOptions) (*report.Result, error) {
	installer := &selfinstall.Installer{Engine: c.engine, Namespace: m.Namespace, Values: values.Normalize(m.Values)}
	if m.Upload != nil {
		installer.Upload, m.Image = m.Upload, m.Upload.Reference()
	}
	if m.Image != "" {
		installer.Values["image"] = m.Image
	}
	if err := installer.Validate(); err != nil {
		return nil, err
	}
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	return installer.Run(ctx, o.DryRun, o.NoWait, engine.Deadline(o.Timeout))
}

// UninstallManager removes the manager. The add-ons keep running.
func (c *Client) UninstallManager(ctx context.Context, o RunOptions) (*report.Result, error) {
	if err := c.engine.Reach(ctx); err != nil {
		return nil, err
	}
	return selfinstall.Uninstall(ctx, c.engine, o.DryRun, engine.Deadline(o.Timeout))
}
