package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
)

// Spec is an Addon's spec with its values decoded. A zero field is absent; empty values that are not nil are present.
type Spec struct {
	Enabled   *bool          `json:"enabled,omitempty"`
	Version   string         `json:"version,omitempty"`
	Namespace string         `json:"namespace,omitempty"`
	Values    map[string]any `json:"values,omitempty"`
	v1alpha1.Options
}

// SpecOf decodes a spec. In the values of a built-in add-on, a null counts as an absent key.
func SpecOf(def *addon.Definition, spec v1alpha1.AddonSpec) (Spec, error) {
	options := OptionsOver(spec.Options, v1alpha1.Options{})
	out := Spec{Enabled: spec.Enabled, Version: spec.Version, Namespace: spec.Namespace, Options: options}
	if spec.Values == nil || len(spec.Values.Raw) == 0 {
		return out, nil
	}
	var decoded map[string]any
	if err := json.Unmarshal(spec.Values.Raw, &decoded); err != nil {
		return out, fmt.Errorf("spec.values is not a map: %w", err)
	}
	out.Values = decoded
	if decoded != nil && def.BuiltIn() {
		out.Values = flagsAsText(values.Normalize(decoded))
	}
	return out, nil
}

// API encodes the spec.
func (s Spec) API() v1alpha1.AddonSpec {
	out := v1alpha1.AddonSpec{Enabled: s.Enabled, Version: s.Version, Namespace: s.Namespace, Options: s.Options}
	if s.Values != nil {
		raw, err := json.Marshal(s.Values)
		utilruntime.Must(err) // Values come from JSON.
		out.Values = &runtime.RawExtension{Raw: raw}
	}
	return out
}

// On reports whether the add-on is enabled.
func (s Spec) On() bool { return s.Enabled != nil && *s.Enabled }

// Off reports whether the add-on is explicitly disabled.
func (s Spec) Off() bool { return s.Enabled != nil && !*s.Enabled }

// Over fills the absent fields from the kept spec, and then from the defaults.
func (s Spec) Over(kept Spec) Spec {
	out := Spec{
		Enabled:   cmp.Or(s.Enabled, kept.Enabled),
		Version:   cmp.Or(s.Version, kept.Version, addon.AutoVersion),
		Namespace: cmp.Or(s.Namespace, kept.Namespace, addon.DefaultNamespace),
		Values:    s.Values,
		Options:   OptionsOver(s.Options, kept.Options),
	}
	if out.Values == nil {
		out.Values = kept.Values
	}
	if out.Values == nil {
		out.Values = map[string]any{}
	}
	return out
}

// Equal compares two specs field by field, presence included.
func (s Spec) Equal(other Spec) bool { return reflect.DeepEqual(s, other) }

// Kept names the fields that are absent here, and whose kept value is not the default.
func (s Spec) Kept(def *addon.Definition, effective Spec) []string {
	var fields []string
	if s.Enabled == nil && effective.Enabled != nil {
		fields = append(fields, "enabled")
	}
	if s.Version == "" && effective.Version != addon.AutoVersion {
		fields = append(fields, "version")
	}
	if s.Namespace == "" && effective.Namespace != def.Namespace() {
		fields = append(fields, "namespace")
	}
	if s.Values == nil && len(effective.Values) > 0 {
		fields = append(fields, "values")
	}
	return append(fields, changedOptions(s.Options, effective.Options)...)
}

// Changed lists the dotted keys in which two whole specs differ.
func Changed(before, after Spec) []string {
	var keys []string
	if before.On() != after.On() {
		keys = append(keys, "enabled")
	}
	if before.Version != after.Version {
		keys = append(keys, "version")
	}
	if before.Namespace != after.Namespace {
		keys = append(keys, "namespace")
	}
	return slices.Concat(keys, values.Changed(before.Values, after.Values), changedOptions(before.Options, after.Options))
}

// flagsAsText turns the booleans and numbers of every extraArgs into text, in place, as the CLI does when it reads them.
func flagsAsText(settings map[string]any) map[string]any {
	flags, _ := settings["extraArgs"].(map[string]any)
	for name, value := range flags {
		switch value := value.(type) {
		case bool:
			flags[name] = strconv.FormatBool(value)
		case float64:
			flags[name] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	for _, value := range settings {
		if component, ok := value.(map[string]any); ok {
			flagsAsText(component)
		}
	}
	return settings
}

// Kept is the spec from which an Addon's absent fields are filled. Before any was accepted, it names the add-on's own namespace.
func (r Record) Kept(def *addon.Definition) Spec {
	kept := r.Accepted
	if kept.Enabled == nil && (!def.BuiltIn() || def.Home != "" && kept.Namespace == "") {
		kept.Namespace = def.Namespace()
	}
	return kept
}
