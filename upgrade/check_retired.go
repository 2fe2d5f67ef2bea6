package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
)

// checkRetiredFields finds users' objects that say what a version deprecates, drops or treats differently.
func (r *Result) checkRetiredFields(a Enabled, v addon.Version) {
	for _, retired := range v.Retired {
		if retired.Change != "" && a.Version == v.Number {
			continue
		}
		finding := retiredFinding(a.Definition, v, retired)
		for _, o := range a.Objects {
			if o.GetKind() == retired.Kind && holds(o.Object, strings.Split(retired.Field, "."), retired.Value) {
				finding.Object = addon.ObjectRef{Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
				r.add(finding)
			}
		}
	}
}

func retiredFinding(def *addon.Definition, v addon.Version, retired addon.Retired) addon.Finding {
	finding := addon.Finding{Code: addon.RetiredFieldUsed, Severity: addon.Warning, Remedy: "remove " + retired.Field}
	what, verb := retired.Field, "deprecates"
	if retired.Value != "" {
		what += ": " + retired.Value
	}
	if retired.Dropped {
		verb, finding.Severity = "drops", addon.Error
	}
	if retired.Instead != "" {
		finding.Remedy = fmt.Sprintf("write %s in place of %s", retired.Instead, what)
	}
	finding.Message = fmt.Sprintf("it has %s, which %s %s %s", what, def.Name, v.Number, verb)
	if retired.Change != "" {
		finding.Message, finding.Remedy = fmt.Sprintf("it has %s, and %s %s %s", what, def.Name, v.Number, retired.Change), retired.Remedy
	}
	return finding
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
