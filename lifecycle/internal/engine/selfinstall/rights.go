package selfinstall

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/internal/build"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/engine"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

var wideRightsPath = []string{"rbac", "addons"}

// grantRights edits the manager's values, so that it has rights wherever an add-on runs, and wide ones only for one that is enabled.
func (i *Installer) grantRights(ctx context.Context, settings map[string]any) error {
	namespaces, _, _ := unstructured.NestedStringSlice(settings, "namespaces")
	wide, _, _ := unstructured.NestedStringSlice(settings, wideRightsPath...)
	asked, _, _ := unstructured.NestedStringSlice(values.Normalize(i.Values), wideRightsPath...)
	for _, def := range i.Engine.Catalog {
		wanted, _, err := observe.Intent(ctx, i.Engine.Cluster, def)
		if err != nil {
			return err
		}
		if wanted.On() && wanted.Namespace != kube.HomeNamespace {
			namespaces = append(namespaces, wanted.Namespace)
		}
		if !def.WideRights {
			continue
		}
		stored, err := record.Load(ctx, i.Engine.Cluster, def.Name)
		if err != nil {
			return err
		}
		// A removal that is not finished needs them too.
		if wanted.On() || stored.Applied != nil {
			wide = append(wide, def.Name)
		} else if wanted.Off() && !slices.Contains(asked, def.Name) {
			wide = slices.DeleteFunc(wide, func(name string) bool { return name == def.Name })
		}
	}
	return cmp.Or(setList(settings, namespaces, "namespaces"), setList(settings, wide, wideRightsPath...))
}

func setList(settings map[string]any, list []string, path ...string) error {
	if len(list) == 0 {
		unstructured.RemoveNestedField(settings, path...)
		return nil
	}
	return unstructured.SetNestedStringSlice(settings, ordered.Distinct(list), path...)
}

// FollowAddons gives the manager the rights of the add-ons that are enabled now, and takes back the wide rights of the others.
// It returns nil unless this version of addonctl has installed the manager: Git, Helm or another version would see a foreign change.
func FollowAddons(ctx context.Context, e *engine.Engine, deadline time.Time) (*report.Result, error) {
	heads, err := helm.Heads(ctx, e.Cluster, helm.Name{Name: definition().Release()})
	head := helm.Last(heads)
	if !head.Deployed() || !head.Stamped() {
		return nil, err
	}
	revisions, err := helm.History(e.Cluster, head.Release)
	if len(revisions) == 0 || revisions[len(revisions)-1].AppVersion != build.Version {
		return nil, err
	}
	return e.Do(ctx, engine.Direct{Name: name, Lease: leaseName, Deadline: deadline, Plan: (&Installer{Engine: e}).plan})
}
