package manifests

import (
	"cmp"
	stdjson "encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/internal/ordered"
)

// fields are the keys of a map, or of each map in a list. Nil admits anything.
type fields map[string]fields

var startupBoost = fields{"cpu": {"type": nil, "factor": nil, "quantity": nil, "durationSeconds": nil}}

// vpaSpec is that of the newest VPA. A test compares it with the CRDs.
var vpaSpec = fields{
	"targetRef":    {"apiVersion": nil, "kind": nil, "name": nil},
	"recommenders": {"name": nil},
	"startupBoost": startupBoost,
	"updatePolicy": {
		"updateMode": nil, "minReplicas": nil, "evictAfterOOMSeconds": nil,
		"evictionRequirements": {"changeRequirement": nil, "resources": nil},
	},
	"resourcePolicy": {"containerPolicies": {
		"containerName": nil, "mode": nil, "minAllowed": nil, "maxAllowed": nil, "controlledResources": nil, "controlledValues": nil,
		"oomBumpUpRatio": nil, "oomMinBumpUp": nil, "memoryAggregationIntervalCount": nil, "memoryAggregationIntervalSeconds": nil,
		"startupBoost": startupBoost,
	}},
}

// scaledObjectSpec is that of the newest KEDA. A test compares it with the CRDs.
var scaledObjectSpec = fields{
	"scaleTargetRef":  {"apiVersion": nil, "kind": nil, "name": nil, "envSourceContainerName": nil},
	"pollingInterval": nil, "cooldownPeriod": nil, "initialCooldownPeriod": nil,
	"idleReplicaCount": nil, "minReplicaCount": nil, "maxReplicaCount": nil,
	"fallback": {"behavior": nil, "failureThreshold": nil, "replicas": nil},
	"triggers": {
		"type": nil, "name": nil, "metadata": nil, "metricType": nil, "useCachedMetrics": nil,
		"authenticationRef": {"kind": nil, "name": nil},
	},
	"advanced": {
		"restoreToOriginalReplicaCount": nil,
		"scalingModifiers":              {"activationTarget": nil, "formula": nil, "metricType": nil, "target": nil},
		"horizontalPodAutoscalerConfig": {"name": nil, "behavior": fieldsOf(reflect.TypeFor[autoscalingv2.HorizontalPodAutoscalerBehavior]())},
	},
}

// schemas are by apiVersion.
var schemas = map[string]fields{
	"autoscaling.k8s.io/v1": withSpec(vpaSpec),
	"keda.sh/v1alpha1":      withSpec(scaledObjectSpec),
	"autoscaling/v1":        withSpec(fieldsOf(reflect.TypeFor[autoscalingv1.HorizontalPodAutoscalerSpec]())),
	"autoscaling/v2":        withSpec(fieldsOf(reflect.TypeFor[autoscalingv2.HorizontalPodAutoscalerSpec]())),
}

func withSpec(spec fields) fields {
	metadata := fieldsOf(reflect.TypeFor[metav1.ObjectMeta]())
	// Their keys would be offered as the place of a misplaced name or kind.
	metadata["ownerReferences"], metadata["managedFields"] = nil, nil
	return fields{"apiVersion": nil, "kind": nil, "metadata": metadata, "spec": spec, "status": nil}
}

func fieldsOf(t reflect.Type) fields {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[stdjson.Unmarshaler]()) {
		return nil
	}
	known := fields{}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		known[key] = fieldsOf(field.Type)
	}
	return known
}

// fieldPath has a string for each key, and a number for each position in a list.
type fieldPath []any

// steps has an empty string for each position in a list.
func (p fieldPath) steps() []string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i], _ = step.(string)
	}
	return steps
}

// stray is a field that its map does not have.
type stray struct {
	path     fieldPath
	siblings fields
}

func (f fields) strays(value any, path []any) (found []stray) {
	if f == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			found = append(found, f.strays(item, append(path, i))...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if inner, known := f[key]; known {
				found = append(found, inner.strays(value[key], append(path, key))...)
			} else {
				found = append(found, stray{append(slices.Clone(path), key), f})
			}
		}
	}
	return found
}

// places lists the paths at which a key is valid.
func (f fields) places(key, prefix string) (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if strings.EqualFold(name, key) {
			paths = append(paths, prefix+name)
		}
		paths = append(paths, f[name].places(key, prefix+name+".")...)
	}
	return paths
}

func (s stray) String() string { return s.path.String() }

func (p fieldPath) String() string {
	var text strings.Builder
	for _, step := range p {
		if position, inList := step.(int); inList {
			fmt.Fprintf(&text, "[%d]", position)
		} else {
			fmt.Fprintf(&text, ".%s", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func (s stray) remedy(apiVersion string) string {
	key := s.path[len(s.path)-1].(string)
	valid := slices.Sorted(maps.Keys(s.siblings))
	places, meant := schemas[apiVersion].places(key, ""), finding.CorrectTypo(key, valid)
	// KEDA says minReplicaCount where an HPA says minReplicas.
	kedaName := strings.TrimSuffix(key, "s") + "Count"
	switch {
	case strings.EqualFold(key, meant):
	case len(places) > 0:
		return fmt.Sprintf("Move %s to %s.", s, s.nearest(places))
	case apiVersion == "autoscaling/v1" && len(schemas["autoscaling/v2"].places(key, "")) > 0:
		return fmt.Sprintf("Write apiVersion: autoscaling/v2, which has %s.", key)
	case strings.HasPrefix(key, "target") && strings.HasSuffix(key, "UtilizationPercentage") && apiVersion == "autoscaling/v2":
		return fmt.Sprintf("Replace %s with an entry in spec.metrics.", s)
	case slices.Contains(valid, kedaName):
		meant = kedaName
	case meant == "":
		return fmt.Sprintf("Remove %s. The fields there are %s.", s, strings.Join(valid, ", "))
	}
	return fmt.Sprintf("Rename %s to %s.", s, meant)
}

// nearest returns the place that shares the most steps with the stray field.
func (s stray) nearest(places []string) string {
	shared := func(place string) int {
		return len(slices.DeleteFunc(strings.Split(place, "."), func(step string) bool { return !slices.Contains(s.path, any(step)) }))
	}
	return slices.MaxFunc(places, func(a, b string) int { return cmp.Compare(shared(a), shared(b)) })
}

// checkFields finds the fields of an autoscaler that the API server does not know. The node gives their lines, and may be nil.
func (o *object) checkFields(node *yaml.Node) {
	var content any
	if !o.isAutoscaler() || json.Unmarshal(o.document.JSON, &content) != nil {
		return
	}
	strays := schemas[o.header.APIVersion].strays(content, nil)
	if len(strays) == 0 || o.header.Metadata.ResourceVersion != "" {
		return
	}
	const mostRemedies = 10
	var names, remedies []string
	for i, s := range strays {
		names = append(names, s.String())
		if i < mostRemedies {
			remedies = append(remedies, s.remedy(o.header.APIVersion))
		}
	}
	o.fault(addon.FieldUnknown, addon.Error, lineOf(node, strays[0].path),
		fmt.Sprintf("The %s of %s has no field %s. The API server drops such a field in silence, or refuses the manifest if it is strict.",
			o.header.Kind, o.header.APIVersion, finding.List(names)),
		strings.Join(ordered.Distinct(remedies), "\n"))
}
