package lifecycle

import (
	"cmp"
	"context"
	"fmt"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/report"
)

// adoption looks for the Helm release that a take-over of a declared add-on is about, and completes the change from it.
// It returns nil when there is none of someone else's.
func (c *Client) adoption(ctx context.Context, change *Change) (*desire.Adoption, error) {
	known := c.catalog.Find(change.Name)
	def := cmp.Or(known, &addon.Definition{Name: change.Name, Declared: cmp.Or(change.Definition, &v1alpha1.AddonDefinitionSpec{})})
	spec, hasAddon, err := observe.Intent(ctx, c.cluster, def)
	if err != nil {
		return nil, err
	}
	name := helm.Name{Namespace: cmp.Or(change.Namespace, def.Declared.Namespace), Name: def.Release()}
	if change.Namespace == "" && hasAddon && spec.Namespace != addon.DefaultNamespace {
		name.Namespace = spec.Namespace
	}
	taken, err := observe.Adoption(ctx, c.cluster, name)
	switch {
	case err != nil:
		return nil, err
	case taken == nil && known == nil && change.Definition == nil:
		return nil, &report.InputError{Message: fmt.Sprintf("there is no add-on %q, and no Helm release of that name in the Secrets of %s; "+
			"check the name and --namespace with helm list -A, or give a chart with --chart", change.Name, cmp.Or(name.Namespace, "any namespace"))}
	case !taken.OpenTo(change.Name):
		return nil, nil
	}
	stated, err := observe.Addon(ctx, c.cluster, change.Name)
	if err != nil {
		return nil, err
	}
	change.Namespace = taken.Head.Release.Namespace
	// Someone has upgraded a release that was ours, so the definition and the Addon are older than what runs.
	outdated := helm.MadeFor(taken.Heads) == change.Name
	change.replacesValues = outdated
	if outdated || !observe.StatesValues(stated) {
		change.takeValues(taken, spec.ValuesFrom)
	}
	if change.Definition == nil && (known == nil || outdated) {
		err = change.takeChart(taken.Revision)
	}
	return taken, err
}

func (c *Change) takeChart(revision helm.Revision) error {
	stored, err := revision.Chart.JSON()
	if err != nil {
		return err
	}
	archive, err := chart.FromHelmChart(stored, revision.Manifest)
	if err != nil {
		return &report.InputError{Message: fmt.Sprintf("%s: the release's chart cannot be used (%v); give it with --chart", c.Name, err)}
	}
	c.Definition = &v1alpha1.AddonDefinitionSpec{
		Namespace: c.Namespace, Versions: []v1alpha1.ChartVersion{{Version: archive.Version, Chart: archive.Name, Digest: archive.Digest}},
	}
	c.VersionsOnly, c.Charts, c.Version = true, []*Chart{archive}, addon.AutoVersion
	return nil
}

// takeValues carries a release's values in a Secret, which becomes the first that valuesFrom reads.
func (c *Change) takeValues(taken *desire.Adoption, inForce []v1alpha1.ValuesSource) {
	if c.Options.ValuesFrom != nil {
		inForce = c.Options.ValuesFrom
	}
	if !observe.ReadsCarried(c.Name, inForce) {
		if len(taken.Revision.Chart.Values) == 0 {
			return
		}
		c.Options.ValuesFrom = append([]v1alpha1.ValuesSource{observe.CarriedValues(c.Name)}, inForce...)
	}
	taken.Values = observe.ValuesSecret(c.Name, taken)
}
