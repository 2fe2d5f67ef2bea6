package desire

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/upgrade"
)

// maxValuesBytes lets the record hold its up to seven copies of the values within one object's 1 MiB.
const maxValuesBytes = 128 << 10

// Validate checks a whole spec against an add-on's definition, and names every problem.
func Validate(def *addon.Definition, spec record.Spec) error {
	var problems []string
	if len(validation.IsDNS1123Label(spec.Namespace)) > 0 {
		problems = append(problems, fmt.Sprintf(
			"%q is not a namespace's name: use at most 63 lower-case letters, digits and dashes", spec.Namespace))
	}
	if err := upgrade.ValidateConstraint(def, spec.Version); err != nil {
		problems = append(problems, err.Error())
	}
	if raw, err := json.Marshal(spec.Values); err != nil {
		problems = append(problems, "the values are not JSON: "+err.Error())
	} else if len(raw) > maxValuesBytes {
		problems = append(problems, fmt.Sprintf("the values take %d KiB: shorten them to %d KiB", len(raw)>>10, maxValuesBytes>>10))
	}
	if len(spec.Values) > 0 {
		schema, err := values.LoadSchema(def.Chart)
		if err != nil {
			return err
		}
		for _, problem := range schema.Validate(spec.Values) {
			problems = append(problems, problem.Error())
		}
	}
	if len(problems) > 0 {
		// The message goes into the Addon's status, which must fit into one object with the spec.
		return errors.New(phrase.Message(strings.Join(problems, "; ")))
	}
	return nil
}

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
