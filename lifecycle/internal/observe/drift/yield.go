package drift

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/chart"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Rules say which fields of a live object are left to others.
type Rules struct {
	Ignore []v1alpha1.Ignore
	// Before is the object's earlier render during a change. An ignored field that the change is about is written.
	Before *kube.Object
	// Autoscaled says that an HPA sets its replicas.
	Autoscaled bool
	// KeepData says that it is a Secret whose keys are never overwritten.
	KeepData bool
	// Chosen are the texts that the user's change has put into Secrets. A key that holds one is written all the same.
	Chosen []string
	// FoundTemplate is the TemplateDigest of a pod template that stays.
	FoundTemplate string
}

// pointer is a parsed JSON pointer.
type pointer []string

func parsePointer(text string) pointer {
	path := strings.Split(text, "/")[1:]
	for i, part := range path {
		path[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(part)
	}
	return path
}

// in returns the value that the pointer names, or nil.
func (p pointer) in(value any) any {
	for _, part := range p {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[part]
		case []any:
			i, err := strconv.Atoi(part)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			value = parent[i]
		default:
			return nil
		}
	}
	return value
}

// set changes a field in place, or with nil removes it. It makes the maps on the way, and no list items.
func (p pointer) set(root map[string]any, value any) {
	parent, last := p[:len(p)-1], p[len(p)-1]
	if parent.in(root) == nil && value != nil {
		parent.set(root, map[string]any{})
	}
	switch container := parent.in(root).(type) {
	case map[string]any:
		container[last] = runtime.DeepCopyJSONValue(value)
		if value == nil {
			delete(container, last)
		}
	case []any:
		if i, err := strconv.Atoi(last); err == nil && i >= 0 && i < len(container) && value != nil {
			container[i] = runtime.DeepCopyJSONValue(value)
		}
	}
}

// ReplicasDiffer reports whether the render sets a number of replicas that the live object does not have.
func ReplicasDiffer(want, live *kube.Object) bool {
	replicas := pointer{"spec", "replicas"}
	return want != nil && replicas.in(want.Object) != nil && !reflect.DeepEqual(replicas.in(want.Object), replicas.in(live.Object))
}

var podTemplate = pointer{"spec", "template"}

// TemplateDigest identifies the pod template of a live workload. It is empty for anything else.
func TemplateDigest(live *kube.Object) string {
	if live == nil || podTemplate.in(live.Object) == nil {
		return ""
	}
	return kube.Digest(podTemplate.in(live.Object))
}

// TemplateDiffers reports whether a pod template lacks something of the wanted one.
func TemplateDiffers(want, live *kube.Object) bool {
	// The API server stores no zero that it takes for absent, and neither does the type.
	stored := func(o *kube.Object) any {
		return podTemplate.in(kube.From(kube.As[appsv1.Deployment](o), kube.Deployment).Object)
	}
	return len(differences("template", stored(want), stored(live), false)) > 0
}

// Yield returns want with the live values of the fields that are left to others. It is want itself if there are none.
func Yield(want, live *kube.Object, rules Rules) *kube.Object {
	paths := slices.DeleteFunc(ignored(want, rules.Ignore), func(p pointer) bool {
		return rules.Before != nil && kube.Digest(p.in(rules.Before.Object)) != kube.Digest(p.in(want.Object))
	})
	if rules.FoundTemplate != "" && rules.FoundTemplate == TemplateDigest(live) {
		paths = append(paths, podTemplate)
	}
	if rules.Autoscaled {
		paths = append(paths, pointer{"spec", "replicas"})
	}
	if data, _ := want.Object["data"].(map[string]any); kube.Is(want, kube.Secret) {
		for key, content := range data {
			decoded, _ := base64.StdEncoding.DecodeString(fmt.Sprint(content)) // The render holds nothing else.
			chosen := slices.ContainsFunc(rules.Chosen, func(text string) bool { return strings.Contains(string(decoded), text) })
			// A chart leaves a key empty for a controller to fill.
			if path := (pointer{"data", key}); path.in(live.Object) != nil && (rules.KeepData && !chosen || content == "") {
				paths = append(paths, path)
			}
		}
	}
	if rules.KeepData {
		paths = append(paths, pointer{"type"})
	}
	yielded := want
	for _, path := range paths {
		if reflect.DeepEqual(path.in(want.Object), path.in(live.Object)) {
			continue
		}
		if yielded == want {
			yielded = want.DeepCopy()
		}
		path.set(yielded.Object, path.in(live.Object))
	}
	return yielded
}

func ignored(want *kube.Object, rules []v1alpha1.Ignore) []pointer {
	var paths []pointer
	if kube.Is(want, kube.Claim) {
		// A claim may have been enlarged or bound, and neither can be undone.
		spec, _ := want.Object["spec"].(map[string]any)
		for field := range spec {
			paths = append(paths, pointer{"spec", field})
		}
	}
	for _, rule := range rules {
		if !chart.Selects(rule.Target, want) {
			continue
		}
		for _, text := range rule.Paths {
			if text != "" && text != "/metadata" {
				paths = append(paths, parsePointer(text))
				continue
			}
			paths = append(paths, pointer{"metadata", "labels"}, pointer{"metadata", "annotations"})
			for field := range want.Object {
				if text == "" && field != "metadata" {
					paths = append(paths, pointer{field})
				}
			}
		}
	}
	return paths
}
