package upgrade

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/internal/values"
)

func (r *Result) checkAddon(a Enabled, from, to *version.Version) {
	def := a.Definition
	r.checkReady(a)
	choice, err := Choose(def, a.Constraint, to, a.Version)
	r.Addons = append(r.Addons, Move{
		Name: def.Name, Constraint: cmp.Or(a.Constraint, addon.AutoVersion), Now: a.Version, Then: cmp.Or(choice.Version.Number, a.Version),
	})
	switch {
	case def.Flaw != "":
		r.add(flawed(def))
	case err != nil:
		r.add(noChoice(def, err))
	case def.BuiltIn():
		r.checkBuiltIn(a, choice, from, to)
	default:
		r.checkDeclared(a, choice, to)
	}
}

func (r *Result) checkBuiltIn(a Enabled, choice Choice, from, to *version.Version) {
	def, next := a.Definition, choice.Version
	r.add(choice.Findings...)
	r.checkRetiredFields(a, next)
	r.checkFlags(def, next, a.Values)
	if next.Number != a.Version {
		r.checkHeldBack(a, next)
		r.checkImagePins(a, next)
	}

	then, err := a.Images(next.Number, to)
	if err != nil {
		r.add(addon.Finding{
			Code: addon.InvalidSpec, Severity: addon.Error, Object: addonRef(def),
			Message: fmt.Sprintf("%s %s cannot be installed with these values: %v", def.Name, next.Number, err),
			Remedy:  "correct the values with: addonctl update " + shell.Quote(def.Name) + " --set KEY=VALUE",
		})
		return
	}
	if a.Version != "" {
		// If what runs does not render, every image counts as new, which errs on the safe side.
		if now, err := a.Images(a.Version, from); err == nil {
			then = slices.DeleteFunc(then, func(image string) bool { return slices.Contains(now, image) })
		}
	}
	r.Images = append(r.Images, then...)
}

// checkReady blocks, since a version that fails after the upgrade needs one that works to go back to.
func (r *Result) checkReady(a Enabled) {
	if a.Phase == "" || a.Phase == v1alpha1.PhaseReady {
		return
	}
	message := fmt.Sprintf("%s is %s", a.Definition.Name, a.Phase)
	if len(a.Findings) > 0 {
		message += fmt.Sprintf(" (%s): %s", a.Findings[0].Code, a.Findings[0].Message)
	}
	r.add(addon.Finding{
		Code: addon.AddonNotReady, Severity: addon.Error, Object: addonRef(a.Definition), Message: message,
		Remedy: "make it Ready first; to see how: addonctl status " + shell.Quote(a.Definition.Name),
	})
}

// noChoice turns an error of Choose, which has the form "cause; cure", into a blocker.
func noChoice(def *addon.Definition, err error) addon.Finding {
	finding := addon.Finding{Code: addon.InvalidSpec, Severity: addon.Error, Object: addonRef(def)}
	finding.Message, finding.Remedy, _ = strings.Cut(err.Error(), "; ")
	switch {
	case errors.As(err, new(*TooOldError)):
		finding.Code = addon.KubernetesTooOld
	case errors.As(err, new(*NewerInstalledError)):
		finding.Code = addon.AddonctlTooOld
	case errors.As(err, new(*NoFitError)) && !def.BuiltIn():
		finding.Code = addon.NoVersionFits
	case errors.As(err, new(*NoFitError)):
		finding.Code, finding.Remedy = addon.PinUnsupported, unpinCommand(def)
	}
	return finding
}

func (r *Result) checkHeldBack(a Enabled, next addon.Version) {
	name := a.Definition.Name
	finding := addon.Finding{Severity: addon.Warning, Object: addonRef(a.Definition)}
	switch {
	case a.Unmanaged:
		finding.Code, finding.Remedy = addon.Unmanaged, "addonctl enable "+shell.Quote(name)
		finding.Message = fmt.Sprintf("%s has no Addon, so nothing will move it to %s", name, next.Number)
	case a.Paused:
		finding.Code, finding.Remedy = addon.Paused, "addonctl resume "+shell.Quote(name)
		finding.Message = fmt.Sprintf("%s is paused, and will not move to %s until it is resumed", name, next.Number)
	default:
		return
	}
	r.add(finding)
}

// checkImagePins finds the values that keep an old image running under the new version's chart and CRDs.
func (r *Result) checkImagePins(a Enabled, next addon.Version) {
	pins := values.ImagePins(a.Values)
	for _, key := range slices.Sorted(maps.Keys(pins)) {
		r.add(addon.Finding{
			Code: addon.ImagePinned, Severity: addon.Warning, Object: addonRef(a.Definition),
			Message: fmt.Sprintf("%s is %s, so that image stays as it is when %s moves to %s", key, pins[key], a.Definition.Name, next.Number),
			Remedy:  unsetCommand(a.Definition, key),
		})
	}
}

func unsetCommand(def *addon.Definition, key string) string {
	return "addonctl update " + shell.Quote(def.Name) + " --unset " + shell.Quote(key)
}
