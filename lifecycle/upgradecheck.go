package lifecycle

import (
	"context"

	"addonctl.dev/addonctl/lifecycle/internal/observe/upgradecheck"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// UpgradeCheck says what an upgrade of the cluster to a Kubernetes version would change or break. It writes nothing.
// A version that cannot be read, or that is below the cluster's, is an InputError.
func (c *Client) UpgradeCheck(ctx context.Context, to string) (*upgrade.Result, error) {
	target, err := upgrade.ParseKubernetes(to)
	if err != nil {
		return nil, &report.InputError{Message: err.Error()}
	}
	from, err := c.engine.ServerVersion(ctx)
	if err != nil {
		return nil, err
	}
	if err := upgrade.ValidateTarget(from, target); err != nil {
		return nil, &report.InputError{Message: err.Error()}
	}
	input, err := upgradecheck.Read(ctx, c.cluster, c.catalog)
	if err != nil {
		return nil, err
	}
	input.Snapshot, err = c.Snapshot(ctx, "")
	if err != nil {
		return nil, err
	}
	for i, enabled := range input.Addons {
		state, err := c.engine.Report(ctx, enabled.Definition)
		if err != nil {
			return nil, c.engine.Explain(err)
		}
		input.Addons[i].Phase, input.Addons[i].Findings = state.Phase, state.Findings
	}
	input.From, input.To = from, target
	return upgrade.Check(input), nil
}
