package desire

import (
	"encoding/json"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// lossOf refuses a CRD that drops fields which users' objects have set.
func lossOf(instances []*kube.Object, dropped []string, crd addon.ObjectRef) *addon.Finding {
	var uses []string
	for _, o := range instances {
		for _, field := range dropped {
			// An entry reads "v1 spec.size", or for one value `v1 spec.mode="Old"`.
			_, field, _ := strings.Cut(field, " ")
			path, value, _ := strings.Cut(field, "=")
			if !strings.HasPrefix(path, "status") && hasField(o.Object, strings.Split(path, "."), value) {
				uses = append(uses, field+" of the "+kube.Ref(o).String())
			}
		}
	}
	if len(uses) == 0 {
		return nil
	}
	return &addon.Finding{
		Code: addon.ChangeRejected, Severity: addon.Error, Object: crd, Detail: strings.Join(uses[:min(len(uses), 100)], "\n"),
		Message: "the new CRD would drop or refuse " + phrase.Some(uses), Remedy: "take those fields out of the objects first",
	}
}

// hasField follows a path through the items of any list on the way. only is the JSON of the one value that counts, if any.
func hasField(value any, path []string, only string) bool {
	if items, isList := value.([]any); isList {
		return slices.ContainsFunc(items, func(item any) bool { return hasField(item, path, only) })
	}
	if len(path) == 0 {
		text, _ := json.Marshal(value) // It comes from JSON.
		return value != nil && (only == "" || only == string(text))
	}
	parent, _ := value.(map[string]any)
	return hasField(parent[path[0]], path[1:], only)
}
