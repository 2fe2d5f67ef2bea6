package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/util/version"

	"addonctl.dev/addonctl/addon"
)

// Meets reports whether a version meets a constraint. Every version meets "auto" and the empty constraint.
// A pre-release counts at its place in the order, so 0.8.0-rc.1 meets ">=0.7".
func Meets(number, constraint string) bool {
	return isAuto(constraint) || check(number, constraint, true)
}

// Below reports whether version a is older than b. A pre-release is older than its release.
// What cannot be read is neither older nor newer.
func Below(a, b string) bool {
	x, errX := semver.NewVersion(a)
	y, errY := semver.NewVersion(b)
	return errX == nil && errY == nil && x.LessThan(y)
}

// selects reports whether a pin may take a version. As in Helm, it takes a chart's pre-release only if it names one.
func selects(v addon.Version, constraint string) bool {
	if v.Declared == nil {
		return meets(v.Number, constraint)
	}
	return check(v.Number, constraint, false)
}

func check(number, constraint string, preReleases bool) bool {
	c, errC := semver.NewConstraint(constraint)
	v, errV := semver.NewVersion(number)
	if errC != nil || errV != nil {
		return false
	}
	c.IncludePrerelease = preReleases
	return c.Check(v)
}

// chooseDeclared follows the table of an AddonDefinition. Its author decides, so it may lead to an older version.
func chooseDeclared(def *addon.Definition, constraint string, kubernetes *version.Version, installed string) (Choice, error) {
	met := def.Versions
	if !isAuto(constraint) {
		var err error
		met, err = meeting(def, constraint)
		if err != nil {
			return Choice{}, err
		}
	}
	if fit := fitting(met, kubernetes); len(fit) > 0 {
		return Choice{Version: fit[len(fit)-1]}, nil
	}
	running := slices.IndexFunc(met, func(v addon.Version) bool { return check(installed, v.Number, false) })
	if running >= 0 && !isAuto(constraint) {
		return Choice{Version: met[running], Findings: []addon.Finding{pinUnsupported(def, met[running], constraint, kubernetes)}}, nil
	}
	return Choice{}, &NoFitError{
		Addon: def.Name, Constraint: cmp.Or(constraint, addon.AutoVersion), Kubernetes: kubernetes.String(),
		Fit: fitting(def.Versions, kubernetes), Table: def.Versions,
	}
}

// fitting keeps the versions whose range holds the cluster. A vendor's suffix would count as a pre-release, so it is left out.
func fitting(versions []addon.Version, kubernetes *version.Version) []addon.Version {
	number := fmt.Sprintf("%d.%d.%d", kubernetes.Major(), kubernetes.Minor(), kubernetes.Patch())
	return slices.DeleteFunc(slices.Clone(versions), func(v addon.Version) bool { return !Meets(number, v.Declared.Kubernetes) })
}

func (e *NoFitError) withTable() string {
	rows := make([]string, len(e.Table))
	for i, v := range e.Table {
		rows[i] = fmt.Sprintf("%s for %q", v.Number, cmp.Or(v.Declared.Kubernetes, "*"))
	}
	which := e.Addon
	if !isAuto(e.Constraint) {
		which += fmt.Sprintf(" that meets %q", e.Constraint)
	}
	cure := "add a version for this cluster to the AddonDefinition, or widen a range"
	if len(e.Fit) > 0 {
		cure = fmt.Sprintf("use %s, or a version that fits: %s", addon.AutoVersion, numbers(e.Fit))
	}
	return fmt.Sprintf("no version of %s fits Kubernetes %s: its table has %s; %s", which, e.Kubernetes, strings.Join(rows, ", "), cure)
}
