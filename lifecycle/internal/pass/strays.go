package pass

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/suggest"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/summary"
	"addonctl.dev/addonctl/lifecycle/report"
)

// Strays reports the Addons whose names the catalogue lacks. With mark, it says so in their status.
func (e *Env) Strays(ctx context.Context, mark bool) ([]report.Addon, error) {
	var all v1alpha1.AddonList
	if err := e.Cluster.List(ctx, &all); err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
		return nil, err
	}
	var strays []report.Addon
	for i := range all.Items {
		stray := &all.Items[i]
		if e.Catalog.Find(stray.Name) != nil {
			continue
		}
		def := &addon.Definition{Name: stray.Name}
		k := &worker{env: e, def: def, unattended: true, world: &observe.World{Def: def, Addon: stray, Goal: goal.Goal{Managed: true}}}
		k.plan = plan.Plan{Blockers: []addon.Finding{{
			Code: addon.UnknownAddon, Severity: addon.Error, Object: goal.Ref(def),
			Message: fmt.Sprintf("this addonctl has no add-on of that name; did you mean %q?", suggest.Nearest(stray.Name, e.Catalog.Names())),
			Remedy:  "use a newer addonctl, or create it under the right name and: kubectl delete addon " + shell.Quote(stray.Name),
		}}}
		s := summary.Of(k.world, k.plan, nil)
		// One with a version is a newer addonctl's, and its status is that one's to write.
		if strays = append(strays, s.Addon); mark && stray.Status.Version == "" {
			if err := k.writeStatus(ctx, s); err != nil {
				return nil, err
			}
		}
	}
	return strays, nil
}
