package upgrade

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
)

var (
	oldestKubernetes = version.MajorMinor(1, 29)
	// newestKubernetes is the last row of the version tables. Raise it with them.
	newestKubernetes = version.MajorMinor(1, 36)
)

// Choice is the version that should run, and what the user should know about it.
type Choice struct {
	Version  addon.Version
	Findings []addon.Finding
}

// TooOldError says that the cluster is older than any that the catalogue serves.
type TooOldError struct {
	Addon, Kubernetes, Minimum string
}

func (e *TooOldError) Error() string {
	return fmt.Sprintf("%s needs Kubernetes %s or later, and the cluster runs %s; upgrade the cluster first", e.Addon, e.Minimum, e.Kubernetes)
}

// NoFitError says that no version which meets a constraint is supported on the cluster.
type NoFitError struct {
	Addon, Constraint, Kubernetes string
	// Fit holds the versions that are supported there.
	Fit []addon.Version
	// Table holds every version of an add-on that is not built in.
	Table []addon.Version
}

func (e *NoFitError) Error() string {
	if len(e.Table) > 0 {
		return e.withTable()
	}
	text := fmt.Sprintf("no version of %s that meets %q supports Kubernetes %s", e.Addon, e.Constraint, e.Kubernetes)
	if len(e.Fit) == 0 {
		return text + "; use " + addon.AutoVersion
	}
	return fmt.Sprintf("%s; use %s, or a version that fits: %s", text, addon.AutoVersion, numbers(e.Fit))
}

// NewerInstalledError says that following the cluster would be a downgrade.
type NewerInstalledError struct {
	Addon, Installed, Newest string
}

func (e *NewerInstalledError) Error() string {
	return fmt.Sprintf("%s %s is installed, and this addonctl knows none after %s; use a newer addonctl, or downgrade with --version %s",
		e.Addon, e.Installed, e.Newest, e.Newest)
}

// Choose picks the version of an add-on for a cluster. Installed is what runs now, or empty; it need not be in the
// catalogue. Only a constraint, or the table of an AddonDefinition, can lead below it.
func Choose(def *addon.Definition, constraint string, kubernetes *version.Version, installed string) (Choice, error) {
	minor := minorOf(kubernetes)
	if minor.LessThan(oldestKubernetes) {
		return Choice{}, &TooOldError{Addon: def.Name, Kubernetes: kubernetes.String(), Minimum: oldestKubernetes.String()}
	}
	if !def.BuiltIn() {
		return chooseDeclared(def, constraint, kubernetes, installed)
	}
	if isAuto(constraint) {
		return follow(def, minor, installed)
	}
	return pin(def, constraint, minor, installed)
}

func follow(def *addon.Definition, kubernetes *version.Version, installed string) (Choice, error) {
	row := -1
	for i, v := range def.Versions {
		if reached(kubernetes, v.AutoFrom) {
			row = i
		}
	}
	if row < 0 {
		return Choice{}, &TooOldError{Addon: def.Name, Kubernetes: kubernetes.String(), Minimum: def.Versions[0].AutoFrom}
	}
	for _, v := range def.Versions[row:] {
		if !below(v.Number, installed) {
			return Choice{Version: v, Findings: untested(def, v, kubernetes)}, nil
		}
	}
	return Choice{}, &NewerInstalledError{Addon: def.Name, Installed: installed, Newest: newest(def).Number}
}

func pin(def *addon.Definition, constraint string, kubernetes *version.Version, installed string) (Choice, error) {
	met, err := meeting(def, constraint)
	if err != nil {
		return Choice{}, err
	}
	if meets(installed, constraint) {
		if below(newest(def).Number, installed) {
			return Choice{}, &NewerInstalledError{Addon: def.Name, Installed: installed, Newest: newest(def).Number}
		}
		// What runs and meets the pin is not downgraded, whatever the support table says.
		if i := slices.IndexFunc(met, func(v addon.Version) bool { return !below(v.Number, installed) }); i >= 0 {
			met = met[i:]
			if len(supportedOf(def, met, kubernetes)) == 0 {
				return Choice{Version: met[0], Findings: []addon.Finding{pinUnsupported(def, met[0], constraint, kubernetes)}}, nil
			}
		}
	}
	fit := supportedOf(def, met, kubernetes)
	if len(fit) == 0 {
		return Choice{}, &NoFitError{
			Addon: def.Name, Constraint: constraint, Kubernetes: kubernetes.String(),
			Fit: supportedOf(def, def.Versions, kubernetes),
		}
	}
	v := fit[len(fit)-1]
	return Choice{Version: v, Findings: untested(def, v, kubernetes)}, nil
}

// supportedOf keeps the versions that may run on a cluster. The newest has no upper bound, for want of a better one.
func supportedOf(def *addon.Definition, versions []addon.Version, kubernetes *version.Version) []addon.Version {
	return slices.DeleteFunc(slices.Clone(versions), func(v addon.Version) bool {
		return !reached(kubernetes, v.MinKubernetes) || (passed(kubernetes, v.MaxKubernetes) && v.Number != newest(def).Number)
	})
}

func reached(kubernetes *version.Version, bound string) bool {
	return bound == "" || kubernetes.AtLeast(version.MustParseGeneric(bound))
}

func passed(kubernetes *version.Version, bound string) bool {
	return bound != "" && kubernetes.GreaterThan(version.MustParseGeneric(bound))
}

func untested(def *addon.Definition, v addon.Version, kubernetes *version.Version) []addon.Finding {
	finding := addon.Finding{Code: addon.VersionUntested, Severity: addon.Info, Object: addonRef(def)}
	switch {
	case kubernetes.GreaterThan(newestKubernetes) || passed(kubernetes, v.MaxKubernetes):
		finding.Message = fmt.Sprintf("Kubernetes %s is newer than this addonctl knows, so %s %s is untested on it",
			kubernetes, def.Name, v.Number)
		finding.Remedy = "use a newer addonctl when there is one"
	case !reached(kubernetes, v.MinKubernetes):
		finding.Message = fmt.Sprintf("%s %s is meant for Kubernetes %s and is untested on %s; anything older would be a downgrade",
			def.Name, v.Number, supportRange(v), kubernetes)
		finding.Remedy = "upgrade the cluster, or choose an older version with --version"
	default:
		return nil
	}
	return []addon.Finding{finding}
}

func pinUnsupported(def *addon.Definition, v addon.Version, constraint string, kubernetes *version.Version) addon.Finding {
	return addon.Finding{
		Code: addon.PinUnsupported, Severity: addon.Warning, Object: addonRef(def),
		Message: fmt.Sprintf("the pin %q keeps %s at %s, which supports Kubernetes %s and not %s",
			constraint, def.Name, v.Number, supportRange(v), kubernetes),
		Remedy: unpinCommand(def),
	}
}

func unpinCommand(def *addon.Definition) string {
	return "addonctl update " + shell.Quote(def.Name) + " --version " + addon.AutoVersion
}

func supportRange(v addon.Version) string {
	if v.Declared != nil {
		return v.Declared.Kubernetes
	}
	if v.MaxKubernetes == "" {
		return v.MinKubernetes + " and later"
	}
	return v.MinKubernetes + " to " + v.MaxKubernetes
}

func addonRef(def *addon.Definition) addon.ObjectRef {
	return addon.ObjectRef{Kind: "Addon", Name: def.Name}
}
