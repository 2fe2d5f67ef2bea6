package desire

import (
	"errors"
	"fmt"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// checkFlags refuses the extraArgs that the target's programs do not have.
// It lets through those that the installed add-on has already, so that it is still maintained. Installed may be nil.
func checkFlags(def *addon.Definition, target record.Target, installed *record.Target) error {
	version, _ := def.Version(target.Version)
	tolerated := map[string]bool{}
	if installed != nil {
		// With the constraint unchanged, only the cluster moves the version. That is no fault of the spec.
		before := version
		if installed.Spec.Version != target.Spec.Version {
			before, _ = def.Version(installed.Version)
		}
		for _, flag := range upgrade.UnknownFlags(before, installed.Spec.Values) {
			tolerated[flag.Key] = true
		}
	}
	var problems []string
	for _, flag := range upgrade.UnknownFlags(version, target.Spec.Values) {
		if len(problems) < mostFlagsNamed && !tolerated[flag.Key] {
			problem := fmt.Sprintf("%.200s: version %s has no such flag; did you mean %s?", flag.Key, version.Number, flag.Nearest())
			problems = append(problems, problem)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "\n"))
}

const mostFlagsNamed = 20
