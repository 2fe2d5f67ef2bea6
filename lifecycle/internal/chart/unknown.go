package chart

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// passedOn matches the keys of maps that charts copy into objects whole, so that their defaults list only some keys.
var passedOn = regexp.MustCompile(`(?i)(labels|annotations|selector|resources|securityContext|affinity|probe|strategy)$`)

// knownKeys is all that describes one map in the values.
type knownKeys struct {
	defaults []any
	schemas  []*jsonschema.Schema
	// chart is set if the map holds the values of a whole chart.
	chart *helmchart.Chart
}

// unknownKeys returns the outermost keys that nothing describes, sorted.
func unknownKeys(chart *helmchart.Chart, values map[string]any, schemas schemaCache) []string {
	unknown := knownKeys{}.withChart(chart, schemas).unknownIn(values, "", schemas)
	slices.Sort(unknown)
	return unknown
}

func (k knownKeys) unknownIn(values map[string]any, prefix string, schemas schemaCache) []string {
	var unknown []string
	for key, value := range values {
		if k.chart != nil && key == chartutil.GlobalKey {
			continue
		}
		inner := k.under(key, schemas)
		if len(inner.defaults)+len(inner.schemas) == 0 {
			unknown = append(unknown, prefix+key)
			continue
		}
		nested, isMap := value.(map[string]any)
		if isMap && (inner.chart != nil || !inner.freeForm() && !passedOn.MatchString(key)) {
			unknown = append(unknown, inner.unknownIn(nested, prefix+key+".", schemas)...)
		}
	}
	return unknown
}

// withChart adds a chart's defaults and schema, and the keys that its dependencies bring.
func (k knownKeys) withChart(chart *helmchart.Chart, schemas schemaCache) knownKeys {
	k.chart = chart
	k.defaults = append(k.defaults, chart.Values)
	// Validation reports a broken schema, if its chart is enabled.
	if schema, _ := schemas.of(chart); schema != nil {
		k.schemas = withBranches(k.schemas, schema)
	}
	for _, dependency := range chart.Metadata.Dependencies {
		for condition := range strings.SplitSeq(dependency.Condition, ",") {
			k.defaults = append(k.defaults, nestedAt(strings.TrimSpace(condition), true))
		}
		for _, tag := range dependency.Tags {
			k.defaults = append(k.defaults, map[string]any{"tags": map[string]any{tag: true}})
		}
		k.defaults = append(k.defaults, importedValues(dependency, subchartAt(chart, cmp.Or(dependency.Alias, dependency.Name)))...)
	}
	return k
}

// importedValues returns the defaults that import-values copies from a subchart.
func importedValues(dependency *helmchart.Dependency, subchart *helmchart.Chart) []any {
	if subchart == nil {
		return nil
	}
	var imported []any
	for _, entry := range dependency.ImportValues {
		var from, to string
		switch entry := entry.(type) {
		case string:
			from, to = "exports."+entry, "."
		case map[string]any:
			from, _ = entry["child"].(string)
			to, _ = entry["parent"].(string)
		}
		table, _ := chartutil.Values(subchart.Values).Table(from) // Without it, any key there counts as known.
		imported = append(imported, nestedAt(to, table.AsMap()))
	}
	return imported
}

func nestedAt(path string, value any) any {
	for _, key := range slices.Backward(strings.Split(path, ".")) {
		if key != "" {
			value = map[string]any{key: value}
		}
	}
	return value
}

// subchartAt returns the subchart whose values lie under a key, or nil.
func subchartAt(chart *helmchart.Chart, key string) *helmchart.Chart {
	name := key
	for _, dependency := range chart.Metadata.Dependencies {
		if dependency.Alias == key {
			name = dependency.Name
		}
	}
	for _, subchart := range chart.Dependencies() {
		if subchart.Name() == name {
			return subchart
		}
	}
	return nil
}

// under returns what describes the value of a key.
func (k knownKeys) under(key string, schemas schemaCache) knownKeys {
	var inner knownKeys
	for _, defaults := range k.defaults {
		table, _ := defaults.(map[string]any)
		if value, found := table[key]; found {
			inner.defaults = append(inner.defaults, value)
		}
	}
	for _, schema := range k.schemas {
		inner.schemas = withBranches(inner.schemas, propertySchemas(schema, key)...)
	}
	if k.chart != nil {
		if subchart := subchartAt(k.chart, key); subchart != nil {
			return inner.withChart(subchart, schemas)
		}
	}
	return inner
}

func propertySchemas(schema *jsonschema.Schema, key string) []*jsonschema.Schema {
	var found []*jsonschema.Schema
	if property := schema.Properties[key]; property != nil {
		found = append(found, property)
	}
	for pattern, property := range schema.PatternProperties {
		if pattern.MatchString(key) {
			found = append(found, property)
		}
	}
	if len(found) > 0 {
		return found
	}
	if additional, isSchema := schema.AdditionalProperties.(*jsonschema.Schema); isSchema {
		return []*jsonschema.Schema{additional}
	}
	if schema.AdditionalProperties == true {
		return []*jsonschema.Schema{{}}
	}
	return nil
}

// freeForm reports whether the map takes any key: a default lists none, or the schemas list none.
func (k knownKeys) freeForm() bool {
	for _, defaults := range k.defaults {
		if table, _ := defaults.(map[string]any); len(table) == 0 {
			return true
		}
	}
	return len(k.schemas) > 0 && !slices.ContainsFunc(k.schemas, func(schema *jsonschema.Schema) bool {
		_, describesOthers := schema.AdditionalProperties.(*jsonschema.Schema)
		return len(schema.Properties)+len(schema.PatternProperties) > 0 || describesOthers
	})
}

// withBranches adds schemas, and all those that they apply to the same value.
func withBranches(all []*jsonschema.Schema, more ...*jsonschema.Schema) []*jsonschema.Schema {
	for _, schema := range more {
		if schema == nil || slices.Contains(all, schema) {
			continue
		}
		all = withBranches(append(all, schema), schema.Ref, schema.RecursiveRef, schema.If, schema.Then, schema.Else)
		all = withBranches(all, slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf)...)
	}
	return all
}
