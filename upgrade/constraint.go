package upgrade

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/suggest"
)

// ValidateConstraint accepts "auto", and any semver constraint that a version of the catalogue meets.
func ValidateConstraint(def *addon.Definition, constraint string) error {
	if isAuto(constraint) {
		return nil
	}
	_, err := meeting(def, constraint)
	return err
}

// isAuto counts the empty constraint too, since that is a spec that never named a version.
func isAuto(constraint string) bool { return constraint == addon.AutoVersion || constraint == "" }

// meeting lists the versions that meet a constraint, oldest first. There is at least one.
func meeting(def *addon.Definition, constraint string) ([]addon.Version, error) {
	choices := addon.AutoVersion + ", " + numbers(def.Versions)
	advice := "the choices are " + choices
	if meant := meantVersion(def, constraint); meant != "" {
		advice = fmt.Sprintf("did you mean %q? The choices are %s", meant, choices)
	}
	if _, err := semver.NewConstraint(constraint); err != nil {
		return nil, fmt.Errorf("%q is not a version or a constraint such as \"~1.6\"; %s", constraint, advice)
	}
	met := slices.DeleteFunc(slices.Clone(def.Versions), func(v addon.Version) bool { return !selects(v, constraint) })
	if len(met) == 0 {
		return nil, fmt.Errorf("no version of %s meets %q; %s", def.Name, constraint, advice)
	}
	return met, nil
}

func meets(number, constraint string) bool {
	c, err := semver.NewConstraint(constraint)
	v := parseNumber(number)
	return err == nil && v != nil && c.Check(v)
}

// parseNumber reads an add-on's version without a rebuilder's suffix. It gives nil for a tag such as "latest".
func parseNumber(number string) *semver.Version {
	v, err := semver.NewVersion(number)
	if err != nil {
		return nil
	}
	return semver.New(v.Major(), v.Minor(), v.Patch(), "", "")
}

// below reports whether a is older than b. What cannot be read is neither older nor newer.
func below(a, b string) bool {
	x, y := parseNumber(a), parseNumber(b)
	return x != nil && y != nil && x.LessThan(y)
}

var firstNumber = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// meantVersion is the version of the same minor, or "auto" for a word that asks for it. It is empty for anything else.
func meantVersion(def *addon.Definition, constraint string) string {
	asked := parseNumber(firstNumber.FindString(constraint))
	if asked == nil {
		if suggest.Meant(constraint, []string{addon.AutoVersion, "latest"}) == "" {
			return ""
		}
		return addon.AutoVersion
	}
	for _, v := range def.Versions {
		if meets(v.Number, fmt.Sprintf("~%d.%d", asked.Major(), asked.Minor())) {
			return v.Number
		}
	}
	return ""
}

func newest(def *addon.Definition) addon.Version { return def.Versions[len(def.Versions)-1] }

func numbers(versions []addon.Version) string {
	list := make([]string, len(versions))
	for i, v := range versions {
		list[i] = v.Number
	}
	return strings.Join(list, ", ")
}
