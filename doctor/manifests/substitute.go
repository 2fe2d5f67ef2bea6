package manifests

import (
	stdjson "encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/folder"
	"addonctl.dev/addonctl/doctor/snapshot"
	"addonctl.dev/addonctl/internal/document"
)

var (
	// withDefault is ${NAME:=DEFAULT} in its four spellings. A second dollar sign escapes it.
	withDefault = regexp.MustCompile(`\$?\$\{\w+:?[-=]([^${}]*)\}`)
	// variable is ${NAME}, with or without a default.
	variable   = regexp.MustCompile(`\$?\$\{(\w+)(?::?[-=][^${}]*)?\}`)
	notInLabel = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// The checks that need a number of replicas, and those that need an amount.
var (
	countCodes  = []addon.Code{addon.TooFewReplicas, addon.EvictionBlocked, addon.ReplicasContested, addon.ScaledObjectInvalid}
	amountCodes = []addon.Code{
		addon.LimitRangeConflict, addon.ResourceQuotaConflict, addon.RecommendationUnschedulable, addon.RecommendationCapped,
		addon.ResizedPodInvalid, addon.InPlaceImpossible, addon.HPATargetImplausible,
	}
)

// substitute gives each value that Flux or a script fills in later its variable or its default, and reports whether there was one.
// One with neither is left as text if its field takes text. Otherwise it is dropped or gets a stand-in, and its checks are undecided.
func (o *object) substitute(variables map[string]string) bool {
	holdsScripts := slices.Contains([]snapshot.Kind{snapshot.KindConfigMap, snapshot.KindSecret, snapshot.KindCRD}, o.key.Kind)
	var content map[string]any
	if holdsScripts || !snapshot.Placeholder.Match(o.document.JSON) || json.Unmarshal(o.document.JSON, &content) != nil {
		return false
	}
	// What was decoded from JSON encodes again.
	o.document.JSON, _ = json.Marshal(o.fill(content, nil, variables))
	o.header = folder.HeaderOf(o.document.JSON)
	return true
}

// fill returns the value with its defaults, or nil to drop it. An empty step of the path stands for an item of a list.
func (o *object) fill(value any, path []string, variables map[string]string) any {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if value[key] = o.fill(item, append(path, key), variables); value[key] == nil {
				delete(value, key)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = o.fill(item, append(path, ""), variables)
		}
	case string:
		if snapshot.Placeholder.MatchString(value) {
			return o.fillText(applyDefaults(applyVariables(value, variables)), path)
		}
	}
	return value
}

func applyVariables(text string, variables map[string]string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		if value := variables[variable.FindStringSubmatch(match)[1]]; value != "" && !strings.HasPrefix(match, "$$") {
			return value
		}
		return match
	})
}

func applyDefaults(text string) string {
	const deepestNesting = 3
	for range deepestNesting {
		text = withDefault.ReplaceAllStringFunc(text, func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match
			}
			return withDefault.FindStringSubmatch(match)[1]
		})
	}
	return text
}

func (o *object) fillText(text string, path []string) any {
	field := path[len(path)-1]
	switch {
	case !snapshot.Placeholder.MatchString(text):
		// Flux substitutes in the YAML, so the default has the type that it would have there.
		typed := stdjson.RawMessage(document.JSON(&yaml.Node{Kind: yaml.ScalarNode, Tag: document.PlainTag(text), Value: text}))
		if o.fits(path, typed) {
			return typed
		}
		return text
	case slices.Equal(path, []string{"metadata", "namespace"}):
		return nil
	case slices.Contains(path, "labels") || slices.Contains(path, "selector"):
		// A label with the same placeholder still matches its selector.
		label := notInLabel.ReplaceAllString(text, "x")
		return o.ifFits(path, label[:min(len(label), validation.LabelValueMaxLength)])
	case field != "replicas" && o.fits(path, text):
		return text
	}
	return o.standIn(path)
}

// standIn keeps an object valid, so that the checks which do not need the value still run.
func (o *object) standIn(path []string) any {
	// usual is valid as a percentage, as a period and as an amount.
	const usual, plenty = 60, 1_000_000
	field := strings.ToLower(path[len(path)-1])
	switch {
	case strings.Contains(field, "replica"):
		o.undecided = append(o.undecided, countCodes...)
		if strings.HasPrefix(field, "max") {
			return plenty
		}
	case o.key.Kind == snapshot.KindHPA || o.isWorkload() && slices.Contains(path, "resources"):
		o.undecided = append(o.undecided, amountCodes...)
		return o.ifFits(path, usual)
	case o.isAutoscaler():
		o.undecided = append(o.undecided, amountCodes...)
	}
	return nil
}

func (o *object) ifFits(path []string, value any) any {
	if o.fits(path, value) {
		return value
	}
	return nil
}

// fits reports whether the field at a path takes the value, by decoding an object that has only that field.
func (o *object) fits(path []string, value any) bool {
	for _, step := range slices.Backward(path) {
		if step == "" {
			value = []any{value}
		} else {
			value = map[string]any{step: value}
		}
	}
	data, err := json.Marshal(value)
	return err == nil && snapshot.Decodes(o.key.Kind, data)
}
