package manifests

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/ordered"
)

// refusedAs holds the code for an autoscaler that the API server refuses.
var refusedAs = map[snapshot.Kind]addon.Code{
	snapshot.KindVPA: addon.UpdateModeInvalid, snapshot.KindHPA: addon.HPAInvalid, snapshot.KindScaledObject: addon.ScaledObjectInvalid,
}

// misfit is a value of another type than its field.
type misfit struct {
	path fieldPath
	// wanted names the type of the field.
	wanted string
}

func (m misfit) String() string { return fmt.Sprintf("%s must be %s", m.path, m.wanted) }

// withoutMisfits returns the value without those of its parts that their fields do not take, and lists these.
func (o *object) withoutMisfits(value any, path fieldPath) (rest any, found []misfit) {
	steps := path.steps()
	if o.fits(steps, value) {
		return value, nil
	}
	var inner []misfit
	if items, isList := value.([]any); isList && o.fits(steps, []any{}) {
		for i := range items {
			items[i], inner = o.withoutMisfits(items[i], append(path, i))
			found = append(found, inner...)
		}
		return items, found
	}
	if entries, isMap := value.(map[string]any); isMap && o.fits(steps, map[string]any{}) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			entries[key], inner = o.withoutMisfits(entries[key], append(path, key))
			found = append(found, inner...)
		}
		return entries, found
	}
	return nil, []misfit{{slices.Clone(path), o.typeAt(steps)}}
}

// typeAt names the type of a field by a value that it takes.
func (o *object) typeAt(steps []string) string {
	switch {
	case o.fits(steps, []any{}):
		return "a list"
	case o.fits(steps, map[string]any{}):
		return "a map"
	case o.fits(steps, "text"):
		return "text, in quotes"
	case o.fits(steps, "1Gi"):
		return "a quantity, such as 500m or 512Mi"
	case o.fits(steps, 1):
		return "a whole number, without quotes"
	case o.fits(steps, true):
		return "true or false, without quotes"
	}
	return "of another type"
}

// checkTypes handles an object that cannot be decoded. That is a finding for the spec of an autoscaler, and otherwise an error.
func (o *object) checkTypes(node *yaml.Node, cause error) error {
	var content map[string]any
	if json.Unmarshal(o.document.JSON, &content) != nil {
		return cause
	}
	rest, misfits := o.withoutMisfits(content, nil)
	if len(misfits) == 0 {
		return cause
	}
	outsideSpec := func(m misfit) bool { return len(m.path) < 2 || m.path[0] != "spec" }
	if !o.isAutoscaler() || o.key.Name == "" || slices.ContainsFunc(misfits, outsideSpec) {
		return fmt.Errorf("not a valid %s: %s", o.header.Kind, misfits[0])
	}
	// What was decoded from JSON encodes again.
	o.document.JSON, _ = json.Marshal(rest)
	o.refuse(node, misfits)
	_, err := snapshot.Validate(o.key.Kind, o.document.JSON)
	return err
}

func (o *object) refuse(node *yaml.Node, misfits []misfit) {
	const mostNamed = 6
	var problems []string
	for _, m := range misfits[:min(len(misfits), mostNamed)] {
		problems = append(problems, m.String())
	}
	o.fault(refusedAs[o.key.Kind], addon.Error, lineOf(node, misfits[0].path),
		fmt.Sprintf("The API server refuses this %s: %s.", o.header.Kind, strings.Join(problems, "; ")), "Correct the manifest.")
}

// checkTriggers finds the numbers and booleans in the metadata of triggers, where KEDA's CRD admits only text.
// It takes the JSON as it is written, since a default such as that of "${length:=5}" keeps its quotes.
func (o *object) checkTriggers(written []byte, node *yaml.Node) {
	var content struct {
		Spec struct {
			Triggers []struct {
				Metadata map[string]any `json:"metadata"`
			} `json:"triggers"`
		} `json:"spec"`
	}
	if o.key.Kind != snapshot.KindScaledObject || json.Unmarshal(written, &content) != nil {
		return
	}
	var misfits []misfit
	for i, trigger := range content.Spec.Triggers {
		for _, key := range slices.Sorted(maps.Keys(trigger.Metadata)) {
			if _, isText := trigger.Metadata[key].(string); !isText && trigger.Metadata[key] != nil {
				misfits = append(misfits, misfit{fieldPath{"spec", "triggers", i, "metadata", key}, "text, in quotes"})
			}
		}
	}
	if len(misfits) > 0 {
		o.refuse(node, misfits)
	}
}

// checkBounds finds a misspelt resource in minAllowed or maxAllowed. The API server stores any name there.
func (o *object) checkBounds(node *yaml.Node) {
	var content struct {
		Spec struct {
			ResourcePolicy struct {
				Policies []map[string]any `json:"containerPolicies"`
			} `json:"resourcePolicy"`
		} `json:"spec"`
	}
	if o.key.Kind != snapshot.KindVPA || json.Unmarshal(o.document.JSON, &content) != nil {
		return
	}
	var line int
	var names, remedies []string
	for i, policy := range content.Spec.ResourcePolicy.Policies {
		for _, field := range []string{"minAllowed", "maxAllowed"} {
			bounds, _ := policy[field].(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(bounds)) {
				if meant := finding.CorrectTypo(key, []string{"cpu", "memory"}); meant != "" && meant != key && !strings.Contains(key, "/") {
					path := fieldPath{"spec", "resourcePolicy", "containerPolicies", i, field, key}
					line = cmp.Or(line, lineOf(node, path))
					names, remedies = append(names, key), append(remedies, fmt.Sprintf("Rename %s to %s.", path, meant))
				}
			}
		}
	}
	if len(names) > 0 {
		o.fault(addon.FieldUnknown, addon.Error, line,
			fmt.Sprintf("VPA knows only cpu and memory, so it ignores a bound on %s.", finding.List(ordered.Distinct(names))),
			strings.Join(remedies, "\n"))
	}
}
