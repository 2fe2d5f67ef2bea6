// Package values works on chart values: maps as encoding/json decodes them, whose shape only a schema knows.
package values

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Merge returns a deep copy of base with patch laid over it. A nil at any depth is no change. Lists replace whole.
func Merge(base, patch map[string]any) map[string]any {
	merged := make(map[string]any, len(base))
	for key, value := range base {
		merged[key] = clone(value)
	}
	Overlay(merged, patch)
	return merged
}

// Overlay is Merge in place. The target must not be nil.
func Overlay(target, patch map[string]any) {
	for key, value := range patch {
		from, patchIsMap := value.(map[string]any)
		onto, targetIsMap := target[key].(map[string]any)
		if patchIsMap && targetIsMap {
			Overlay(onto, from)
		} else if value, sets := withoutNils(value); sets {
			target[key] = value
		}
	}
}

func clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return Merge(value, nil)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = clone(item)
		}
		return list
	}
	return value
}

// withoutNils copies a value. A nil, or a map that holds only nils, sets nothing. An empty map is a setting.
func withoutNils(value any) (copied any, sets bool) {
	switch value := value.(type) {
	case map[string]any:
		kept := make(map[string]any, len(value))
		Overlay(kept, value)
		return kept, len(kept) > 0 || len(value) == 0
	case []any:
		kept := make([]any, 0, len(value))
		for _, item := range value {
			if item, _ := withoutNils(item); item != nil {
				kept = append(kept, item)
			}
		}
		return kept, true
	}
	return value, value != nil
}

// Unset returns a deep copy of values without the key at path, and without the maps that this empties.
func Unset(values map[string]any, path []string) (result map[string]any, found bool) {
	result = Copy(values)
	return result, len(path) > 0 && remove(result, path)
}

func remove(values map[string]any, path []string) bool {
	value, found := values[path[0]]
	if len(path) > 1 {
		child, _ := value.(map[string]any)
		found = remove(child, path[1:])
		if !found || len(child) > 0 {
			return found
		}
	}
	delete(values, path[0])
	return found
}

// Get returns the value at path.
func Get(values map[string]any, path []string) (any, bool) {
	value, found, _ := unstructured.NestedFieldNoCopy(values, path...) // A path through anything but maps finds nothing.
	return value, found
}

// Set puts value at path, in place, and makes the maps on the way. The map must not be nil, nor the path empty.
func Set(values map[string]any, path []string, value any) {
	last := len(path) - 1
	for _, key := range path[:last] {
		child, _ := values[key].(map[string]any)
		if child == nil {
			child = map[string]any{}
			values[key] = child
		}
		values = child
	}
	values[path[last]] = value
}

// Normalize returns values as they are after a trip through JSON, without nils. The result is never nil.
func Normalize(values map[string]any) map[string]any { return Merge(nil, Copy(values)) }

// Changed lists the dotted keys of the leaves that differ, in order. A list is a leaf, and so is a nil.
func Changed(before, after map[string]any) []string {
	was, is := Leaves(Copy(before)), Leaves(Copy(after))
	both := maps.Clone(was)
	maps.Copy(both, is)
	changed := []string{}
	for key := range both {
		old, existed := was[key]
		current, exists := is[key]
		if existed != exists || !reflect.DeepEqual(old, current) {
			changed = append(changed, key)
		}
	}
	slices.Sort(changed)
	return changed
}

// Leaves flattens values by dotted key. Lists and empty maps are leaves.
func Leaves(values map[string]any) map[string]any {
	leaves := map[string]any{}
	var collect func(prefix string, values map[string]any)
	collect = func(prefix string, values map[string]any) {
		for key, value := range values {
			dotted := prefix + FormatPath([]string{key})
			if child, _ := value.(map[string]any); len(child) > 0 {
				collect(dotted+".", child)
			} else {
				leaves[dotted] = value
			}
		}
	}
	collect("", values)
	return leaves
}

// ImagePins returns, by their dotted keys, the values that keep an image from following the add-on's version.
func ImagePins(values map[string]any) map[string]string {
	pins := map[string]string{}
	for key, value := range Leaves(values) {
		pin, _ := value.(string)
		if pin != "" && (strings.HasSuffix("."+key, ".image.tag") || strings.HasSuffix("."+key, ".image.digest")) {
			pins[key] = pin
		}
	}
	return pins
}

// Layer is Merge for a chart that is not ours: a nil is a value like any other, with which Helm drops a default.
func Layer(base, patch map[string]any) map[string]any {
	layered := Copy(base)
	for key, value := range Copy(patch) {
		from, patchIsMap := value.(map[string]any)
		onto, baseIsMap := layered[key].(map[string]any)
		if patchIsMap && baseIsMap {
			value = Layer(onto, from)
		}
		layered[key] = value
	}
	return layered
}

// Copy is Normalize that keeps the nils.
func Copy(values map[string]any) map[string]any {
	decoded := map[string]any{}
	encoded, err := json.Marshal(values)
	if len(values) > 0 && (err != nil || json.Unmarshal(encoded, &decoded) != nil) {
		// What JSON cannot hold is kept for Validate to name. Dropping it would lose a setting in silence.
		return Merge(nil, values)
	}
	return decoded
}
