package chart

import (
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// dropNulls removes from coalesced values each null that was given over a default, as Helm 3.19 does. Later libraries keep it where the
// default is null too. That hits every null default of a subchart, which its parent passes down, and a schema may refuse it.
func dropNulls(chart *helmchart.Chart, values map[string]any, given []map[string]any) {
	subcharts := map[string]bool{}
	for _, subchart := range chart.Dependencies() {
		subcharts[subchart.Name()] = true
	}
	for key := range chart.Values {
		if !subcharts[key] {
			dropNull(key, values, chart.Values, given)
		}
	}
	for _, subchart := range chart.Dependencies() {
		own, _ := values[subchart.Name()].(map[string]any)
		passed := mapsAt(subchart.Name(), append(given, chart.Values))
		dropNulls(subchart, own, append(passed, map[string]any{chartutil.GlobalKey: values[chartutil.GlobalKey]}))
	}
}

func dropNull(key string, values, defaults map[string]any, given []map[string]any) {
	if nested, isMap := values[key].(map[string]any); isMap {
		nestedDefaults, _ := defaults[key].(map[string]any)
		nestedGiven := mapsAt(key, given)
		for nestedKey := range nestedDefaults {
			dropNull(nestedKey, nested, nestedDefaults, nestedGiven)
		}
	}
	for _, layer := range given {
		if _, found := layer[key]; found && values[key] == nil {
			delete(values, key)
		}
	}
}

func mapsAt(key string, layers []map[string]any) []map[string]any {
	var found []map[string]any
	for _, layer := range layers {
		if nested, isMap := layer[key].(map[string]any); isMap {
			found = append(found, nested)
		}
	}
	return found
}
