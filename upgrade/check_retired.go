package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/addon"
)

// checkRetiredFields finds users' objects that say what a version deprecates or drops.
func (r *Result) checkRetiredFields(def *addon.Definition, v addon.Version, objects []*unstructured.Unstructured) {
	for _, retired := range v.Retired {
		what, verb, severity, remedy := retired.Field, "deprecates", addon.Warning, "remove "+retired.Field
		if retired.Value != "" {
			what += ": " + retired.Value
		}
		if retired.Dropped {
			verb, severity = "drops", addon.Error
		}
		if retired.Instead != "" {
			remedy = fmt.Sprintf("write %s in place of %s", retired.Instead, what)
		}
		for _, o := range objects {
			if o.GetKind() == retired.Kind && holds(o.Object, strings.Split(retired.Field, "."), retired.Value) {
				r.add(addon.Finding{
					Code: addon.RetiredFieldUsed, Severity: severity, Remedy: remedy,
					Object:  addon.ObjectRef{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()},
					Message: fmt.Sprintf("it has %s, which %s %s %s", what, def.Name, v.Number, verb),
				})
			}
		}
	}
}

// holds reports whether the field has the value, or any if that is empty. A path goes through every item of a list.
func holds(node any, path []string, value string) bool {
	if items, ok := node.([]any); ok {
		return slices.ContainsFunc(items, func(item any) bool { return holds(item, path, value) })
	}
	if len(path) == 0 {
		return node != nil && (value == "" || fmt.Sprint(node) == value)
	}
	fields, ok := node.(map[string]any)
	return ok && holds(fields[path[0]], path[1:], value)
}
