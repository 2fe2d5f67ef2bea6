package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/upgrade/internal/removedapi"
)

// checkDeclared judges a declared add-on by its table, and by its render for the target.
func (r *Result) checkDeclared(a Enabled, choice Choice, to *version.Version) {
	def, next := a.Definition, choice.Version
	for _, finding := range choice.Findings {
		// The definition's author says that this version does not work there.
		if finding.Code == addon.PinUnsupported {
			finding.Code, finding.Severity = addon.NoVersionFits, addon.Error
		}
		r.add(finding)
	}
	if next.Number != a.Version {
		r.checkHeldBack(a, next)
	}
	if a.Preview == nil {
		return
	}
	if a.Preview.Failure != nil {
		r.add(*a.Preview.Failure)
	}
	r.Images = append(r.Images, a.Preview.Images...)
	for _, o := range a.Preview.Objects {
		if removal, removed := removedapi.Find(o.APIVersion, o.Kind, to.Minor()); removed {
			r.add(addon.Finding{
				Code: addon.RemovedAPIInRelease, Severity: addon.Error, Object: addonRef(def),
				Message: fmt.Sprintf("%s %s would render %s %s as %s, which Kubernetes 1.%d removes",
					def.Name, next.Number, o.Kind, o.Name, o.APIVersion, removal.Minor),
				Remedy: "add a version to its AddonDefinition whose chart uses " + cmp.Or(removal.Replacement, "no "+o.Kind),
			})
		}
	}
}

func flawed(def *addon.Definition) addon.Finding {
	return addon.Finding{
		Code: addon.InvalidDefinition, Severity: addon.Error, Object: addonRef(def),
		Message: "its AddonDefinition is ignored: " + def.Flaw, Remedy: "kubectl edit addondefinition " + shell.Quote(def.Name),
	}
}

// isDeclared reports whether a declared add-on has that name.
func isDeclared(addons []Enabled, name string) bool {
	return slices.ContainsFunc(addons, func(a Enabled) bool { return a.Definition.Name == name && !a.Definition.BuiltIn() })
}
