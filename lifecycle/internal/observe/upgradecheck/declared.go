package upgradecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
	"addonctl.dev/addonctl/upgrade"
)

// preview renders a declared add-on for the target. It returns nil where no version can be chosen, which the check reports.
func (r *reader) preview(ctx context.Context, a upgrade.Enabled, spec record.Spec, installed *record.Target) (*upgrade.Preview, error) {
	def := a.Definition
	renderer := &desire.Renderer{Cluster: r.cluster, Def: def, Fetch: r.Fetch}
	var now *desire.Set
	if installed != nil {
		// If what runs does not render, every image counts as new, which errs on the safe side.
		now, _ = renderer.Render(ctx, *installed)
	}
	r.secrets = append(r.secrets, now)
	choice, noChoice := upgrade.Choose(def, a.Constraint, r.To, a.Version)
	if noChoice != nil || def.Flaw != "" {
		return nil, ctx.Err()
	}
	then, err := renderer.Preview(ctx, spec, *choice.Version.Declared, r.To)
	if err != nil {
		return failedPreview(def, choice.Version.Number, desire.Secrets{now}, err)
	}
	secrets, preview := desire.Secrets{now, then}, &upgrade.Preview{}
	objects := objectsOf(then)
	for i, o := range objects {
		preview.Objects = append(preview.Objects, upgrade.ReleaseObject{
			APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Name: secrets.Text(o.GetName()), Hook: i >= len(then.Released),
		})
	}
	pulled := kube.Images(objectsOf(now))
	for _, image := range kube.Images(objects) {
		if !slices.Contains(pulled, image) {
			preview.Images = append(preview.Images, secrets.Text(image))
		}
	}
	return preview, nil
}

// failedPreview passes the error of a request on.
func failedPreview(def *addon.Definition, number string, secrets desire.Secrets, err error) (*upgrade.Preview, error) {
	finding := addon.Finding{
		Code: addon.InvalidSpec, Severity: addon.Error, Object: desire.AddonRef(def),
		Message: fmt.Sprintf("%s %s cannot be rendered for that Kubernetes: %v", def.Name, number, err),
		Remedy:  "add a version to its AddonDefinition, or correct the values: addonctl update " + shell.Quote(def.Name) + " --set KEY=VALUE",
	}
	if explained := new(report.FindingError); errors.As(err, &explained) {
		finding = explained.Finding
	} else if !errors.As(err, new(*chart.Error)) {
		return nil, err
	}
	return &upgrade.Preview{Failure: new(secrets.Finding(finding))}, nil
}

// objectsOf lists a render's objects, and then those of its hooks.
func objectsOf(set *desire.Set) []*kube.Object {
	if set == nil {
		return nil
	}
	objects := slices.Clone(set.Released)
	for _, hook := range set.Hooks {
		objects = append(objects, hook.Object)
	}
	return objects
}
