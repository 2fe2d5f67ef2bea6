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

// maxValuesBytes lets the record hold the accepted, applied, proven and rejected values within one object's 1 MiB.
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
