package helm

import (
	"cmp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/release"

	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

func converted[To, From ~string](names []From) []To {
	out := make([]To, len(names))
	for i, name := range names {
		out[i] = To(name)
	}
	return out
}

func toHelmHooks(hooks []chart.Hook) ([]*release.Hook, error) {
	var stored []*release.Hook
	for _, hook := range hooks {
		manifest, err := format([]*kube.Object{hook.Object})
		if err != nil {
			return nil, err
		}
		stored = append(stored, &release.Hook{
			Name: hook.Object.GetName(), Kind: hook.Object.GetKind(), Manifest: strings.TrimPrefix(manifest, "---\n"), Weight: hook.Weight,
			Events: converted[release.HookEvent](hook.Events), DeletePolicies: converted[release.HookDeletePolicy](hook.DeletePolicies),
		})
	}
	return stored, nil
}

// fromHelmHooks leaves the test hooks out, and sorts the others as Helm runs them.
func fromHelmHooks(stored []*release.Hook) ([]chart.Hook, error) {
	var hooks []chart.Hook
	for _, hook := range stored {
		objects, err := parse(hook.Manifest)
		if err != nil {
			return nil, err
		}
		events := slices.DeleteFunc(slices.Clone(hook.Events), func(event release.HookEvent) bool { return event == release.HookTest })
		policies := converted[chart.DeletePolicy](hook.DeletePolicies)
		if len(policies) == 0 {
			policies = []chart.DeletePolicy{chart.BeforeCreation}
		}
		for _, o := range objects {
			if len(events) > 0 {
				hooks = append(hooks, chart.Hook{Object: o, Events: converted[chart.Event](events), Weight: hook.Weight, DeletePolicies: policies})
			}
		}
	}
	slices.SortStableFunc(hooks, func(a, b chart.Hook) int {
		return cmp.Or(a.Weight-b.Weight, strings.Compare(a.Object.GetName(), b.Object.GetName()))
	})
	return hooks, nil
}
