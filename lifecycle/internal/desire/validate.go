package desire

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/values"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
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
	if raw, err := json.Marshal(spec); err != nil {
		problems = append(problems, "the values are not JSON: "+err.Error())
	} else if len(raw) > maxValuesBytes {
		problems = append(problems, fmt.Sprintf("the values take %d KiB: shorten them to %d KiB", len(raw)>>10, maxValuesBytes>>10))
	}
	if err := validateValues(def, spec.Values); err != nil {
		problems = append(problems, err.Error())
	}
	problems = append(problems, optionProblems(spec)...)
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
			problem := fmt.Sprintf("%.200s: version %s has no such flag", flag.Key, version.Number)
			if meant := flag.Meant(); meant != "" {
				problem += "; did you mean " + meant + "?"
			}
			problems = append(problems, problem)
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "\n"))
}

const mostFlagsNamed = 20

// validateValues leaves a declared add-on's values to Helm, which checks them as it renders.
func validateValues(def *addon.Definition, given map[string]any) error {
	if len(given) == 0 || !def.BuiltIn() {
		return nil
	}
	schema, err := values.LoadSchema(def.Chart)
	if err != nil {
		return err
	}
	var problems []string
	for _, problem := range schema.Validate(given) {
		problems = append(problems, problem.Error())
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.Join(problems, "; "))
}

func optionProblems(spec record.Spec) []string {
	var problems []string
	check := func(where string, err error) {
		if err != nil {
			problems = append(problems, where+": "+err.Error())
		}
	}
	for i, source := range spec.ValuesFrom {
		where := fmt.Sprintf("valuesFrom[%d]", i)
		if len(validation.IsDNS1123Subdomain(source.Secret+source.ConfigMap)) > 0 || source.Secret != "" && source.ConfigMap != "" {
			check(where, errors.New("give the name of either a secret or a configMap"))
		}
		if source.TargetPath != "" {
			_, err := values.ParsePath(source.TargetPath)
			check(where+".targetPath", err)
		}
	}
	for i, rule := range spec.Ignore {
		check(fmt.Sprintf("ignore[%d].target", i), chart.CheckSelector(rule.Target))
		for _, path := range rule.Paths {
			if path != "" && !strings.HasPrefix(path, "/") {
				check(fmt.Sprintf("ignore[%d].paths", i), fmt.Errorf("%.80q is no JSON pointer; write it like /spec/replicas", path))
			}
		}
	}
	_, err := extraObjects(spec)
	check("spec", err)
	if flaws := metavalidation.ValidateLabels(spec.NamespaceLabels, field.NewPath("namespaceLabels")); len(flaws) > 0 {
		check("spec", flaws.ToAggregate())
	}
	return problems
}
