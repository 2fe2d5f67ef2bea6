package lifecycle

import (
	"context"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/engine/selfinstall"
	"addonctl.dev/addonctl/lifecycle/report"
)

// followWithManager grants or withdraws the manager's wide rights after such an add-on has been enabled or disabled.
// Where it cannot, the result keeps its warning of what the manager lacks.
func (c *Client) followWithManager(ctx context.Context, jobs []engine.Job, result *report.Result, o RunOptions) {
	i := slices.IndexFunc(jobs, func(job engine.Job) bool { return job.Def.WideRights })
	if i < 0 || len(result.Steps) == 0 && !result.Succeeded {
		return
	}
	followed, err := selfinstall.FollowAddons(ctx, c.engine, engine.Deadline(o.Timeout))
	if err != nil || followed == nil || !followed.Succeeded || len(followed.Steps) == 0 {
		return
	}
	result.Steps = append(result.Steps, followed.Steps...)
	for at, a := range result.Addons {
		if a.Name == jobs[i].Def.Name {
			result.Addons[at].Findings = slices.DeleteFunc(a.Findings, func(f addon.Finding) bool { return f.Code == addon.ManagerLacksRights })
		}
	}
}
