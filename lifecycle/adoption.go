package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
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
	heads, err := helm.Heads(ctx, c.cluster, name)
	if err != nil {
		return nil, err
	}
	head := helm.Last(heads)
	refuse := func(format string, a ...any) error { return &report.InputError{Message: fmt.Sprintf(format, a...)} }
	switch madeFor := helm.MadeFor(heads); {
	case slices.ContainsFunc(heads, func(h helm.Head) bool { return h.Release != head.Release }):
		return nil, refuse("several namespaces have a Helm release %s; choose one with --namespace", name.Name)
	case !head.Installed() && known == nil && change.Definition == nil:
		return nil, refuse("there is no add-on %q, and no Helm release of that name in the Secrets of %s; check the name and "+
			"--namespace with helm list -A, or give a chart with --chart", change.Name, cmp.Or(name.Namespace, "any namespace"))
	case !head.Installed(), head.Stamped(), madeFor != "" && madeFor != change.Name:
		return nil, nil
	}
	taken := &desire.Adoption{Head: head, Deployed: head}
	if deployed := slices.DeleteFunc(slices.Clone(heads), func(h helm.Head) bool { return !h.Deployed() }); len(deployed) > 0 {
		taken.Deployed = helm.Last(deployed)
	}
	revision, err := helm.Read(c.cluster, taken.Deployed)
	if errors.Is(err, helm.ErrDamaged) {
		return nil, refuse("revision %d of %s is damaged; repair it with helm rollback first", taken.Deployed.Revision, head.Release.Ref())
	}
	if err != nil {
		return nil, err
	}
	change.Namespace = head.Release.Namespace
	// Someone has upgraded a release that was ours, so the definition is older than what runs.
	outdated := helm.MadeFor(heads) == change.Name
	if change.Definition == nil && (known == nil || outdated) {
		err = change.takeChart(revision)
	}
	if outdated {
		change.replacesValues = true
	}
	taken.Values = change.takeValues(revision.Chart.Values, spec.ValuesFrom)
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

// takeValues returns the Secret for a release's values, and makes it the first that valuesFrom reads. They may hold passwords.
func (c *Change) takeValues(given map[string]any, inForce []v1alpha1.ValuesSource) *kube.Object {
	source := v1alpha1.ValuesSource{Secret: c.Name + "-addonctl-values", Key: "values.yaml"}
	if c.Options.ValuesFrom != nil {
		inForce = c.Options.ValuesFrom
	}
	if len(given) == 0 && !slices.Contains(inForce, source) {
		return nil
	}
	if !slices.Contains(inForce, source) {
		c.Options.ValuesFrom = append([]v1alpha1.ValuesSource{source}, inForce...)
	}
	text, err := yaml.Marshal(values.Copy(given))
	utilruntime.Must(err) // They come from JSON.
	return kube.Content(kube.From(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: source.Secret},
		Data:       map[string][]byte{source.Key: text},
	}, kube.Secret))
}
