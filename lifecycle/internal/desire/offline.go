package desire

import (
	"cmp"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// OldestKubernetes is what a chart is rendered for where no cluster says otherwise.
const OldestKubernetes = "1.29.0"

// CheckOffline refuses a whole spec that no cluster would take.
func CheckOffline(def *addon.Definition, spec record.Spec) error {
	if err := cmp.Or(Validate(def, spec), chart.CheckPatches(spec.Patches)); err != nil || !def.BuiltIn() || spec.Off() {
		return err
	}
	// The cluster chooses among the versions, so one that takes the spec is enough.
	var refusal error
	for _, version := range slices.Backward(def.Versions) {
		if !upgrade.Meets(version.Number, spec.Version) {
			continue
		}
		target := record.Target{Spec: spec, Version: version.Number, Kubernetes: cmp.Or(version.AutoFrom, OldestKubernetes)}
		err := cmp.Or(checkFlags(def, target, nil), checkRender(def, target))
		if err == nil {
			return nil
		}
		refusal = cmp.Or(refusal, err)
	}
	return refusal
}

func checkRender(def *addon.Definition, target record.Target) error {
	spec := target.Spec
	if len(spec.ValuesFrom) > 0 {
		return nil // A part of the values is in the cluster.
	}
	target.Spec.Patches = nil // They may be meant for the extra objects.
	set, err := Render(def, target)
	if err != nil {
		return err
	}
	extra, _ := extraObjects(spec) // Validate has checked them.
	_, err = chart.Patch(slices.Concat(set.Released, set.Gated, extra), spec.Patches, spec.Namespace)
	return err
}
