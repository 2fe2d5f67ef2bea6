package record

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/internal/values"
)

// defaultTimeout is how long a change may take unless the Addon says otherwise.
const defaultTimeout = 5 * time.Minute

// optionFields holds the options that are present, by their names in an Addon.
type optionFields map[string]any

func fieldsOf(options v1alpha1.Options) optionFields {
	fields := optionFields{}
	raw, err := json.Marshal(options)
	utilruntime.Must(errors.Join(err, json.Unmarshal(raw, &fields))) // All of it comes from JSON.
	return fields
}

// OptionsOver fills the absent options from the kept ones. Equal options come out with equal bytes in their extra objects.
func OptionsOver(options, kept v1alpha1.Options) (out v1alpha1.Options) {
	if reflect.ValueOf(options).IsZero() && reflect.ValueOf(kept).IsZero() {
		return out
	}
	fields := fieldsOf(kept)
	maps.Copy(fields, fieldsOf(options))
	raw, err := json.Marshal(fields)
	utilruntime.Must(errors.Join(err, json.Unmarshal(raw, &out))) // All of it comes from JSON.
	return out
}

// changedOptions names the options that differ. An empty one is the same as none.
func changedOptions(before, after v1alpha1.Options) []string {
	was, is := fieldsOf(before), fieldsOf(after)
	for _, fields := range []optionFields{was, is} {
		maps.DeleteFunc(fields, func(_ string, value any) bool {
			return reflect.DeepEqual(value, []any{}) || reflect.DeepEqual(value, map[string]any{})
		})
	}
	return values.Changed(was, is)
}

// ChangeTimeout is how long a change may take before it counts as failed.
func (s Spec) ChangeTimeout() time.Duration {
	if s.Timeout == nil || s.Timeout.Duration <= 0 {
		return defaultTimeout
	}
	return s.Timeout.Duration
}

// MayRetry reports whether a change that has failed so often is tried again.
func (s Spec) MayRetry(failures int) bool {
	return s.Retries != nil && (*s.Retries < 0 || failures <= int(*s.Retries))
}

// Rendered is the part of a spec that shapes the render.
func (s Spec) Rendered() Spec {
	return Spec{Values: s.Values, Options: v1alpha1.Options{ValuesFrom: s.ValuesFrom, Patches: s.Patches, ExtraObjects: s.ExtraObjects}}
}
