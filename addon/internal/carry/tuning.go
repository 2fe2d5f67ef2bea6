// Package carry turns the Deployments of an earlier install into values for our charts.
package carry

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/internal/values"
)

// Tuning collects values that a chart's schema accepts, and the settings that it does not.
type Tuning struct {
	schema   *values.Schema
	values   map[string]any
	lost     []string
	needless []rbacv1.PolicyRule
}

// New starts with no values. The chart is compiled in, so a schema that cannot be read is a bug, and a panic.
func New(chart fs.FS) *Tuning {
	schema, err := values.LoadSchema(chart)
	utilruntime.Must(err)
	return &Tuning{schema: schema, values: map[string]any{}}
}

// Set carries anything that JSON can hold, and reports whether it did. What the schema refuses is lost, with the schema's reason.
func (t *Tuning) Set(value any, path ...string) bool {
	patch := map[string]any{}
	values.Set(patch, path, value)
	patch = values.Normalize(patch)
	if problems := t.schema.Validate(patch); len(problems) > 0 {
		t.Lose("the setting %s, since our chart refuses it: %v", values.FormatPath(path), problems[0])
		return false
	}
	t.values = values.Merge(t.values, patch)
	return true
}

// Lose describes a setting that is not carried.
func (t *Tuning) Lose(format string, args ...any) {
	t.lost = append(t.lost, fmt.Sprintf(format, args...))
}

// Carried returns all that was collected.
func (t *Tuning) Carried() addon.Carried {
	return addon.Carried{Values: t.values, Lost: ordered.Distinct(t.lost), Needless: t.needless}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
