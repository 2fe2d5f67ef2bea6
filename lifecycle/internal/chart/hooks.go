package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/release"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

var allEvents = []Event{PreInstall, PostInstall, PreUpgrade, PostUpgrade, PreRollback, PostRollback, PreDelete, PostDelete}

func isHook(o *kube.Object) bool {
	_, found := annotationText(o, release.HookAnnotation)
	return found
}

// hookEvents returns none for a test hook. It also returns none if an event is unknown, since Helm skips such a hook.
func hookEvents(o *kube.Object) []Event {
	var events []Event
	for _, word := range annotationWords(o, release.HookAnnotation) {
		switch event := Event(word); {
		case word == "test", word == "test-success", slices.Contains(events, event):
		case slices.Contains(allEvents, event):
			events = append(events, event)
		default:
			return nil
		}
	}
	return events
}

// sortedHooks takes hooks in the install order of their kinds, which decides where weight and name are equal.
func sortedHooks(manifests []*manifest) []Hook {
	slices.SortStableFunc(manifests, func(a, b *manifest) int {
		first, second := a.document(), b.document()
		return cmp.Or(cmp.Compare(hookWeight(first), hookWeight(second)), cmp.Compare(first.GetName(), second.GetName()))
	})
	var hooks []Hook
	for _, m := range manifests {
		hook := Hook{Object: m.object, Events: hookEvents(m.document()), Weight: hookWeight(m.document())}
		// A policy that Helm does not know stays: it deletes nothing, but it turns the default off.
		for _, word := range annotationWords(m.document(), release.HookDeleteAnnotation) {
			hook.DeletePolicies = append(hook.DeletePolicies, DeletePolicy(word))
		}
		if len(hook.DeletePolicies) == 0 {
			hook.DeletePolicies = []DeletePolicy{BeforeCreation}
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

func hookWeight(o *kube.Object) int {
	text, _ := annotationText(o, release.HookWeightAnnotation)
	weight, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return weight
}

func annotationWords(o *kube.Object, key string) []string {
	text, found := annotationText(o, key)
	if !found {
		return nil
	}
	words := strings.Split(strings.ToLower(text), ",")
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return words
}

// annotationText also works where some annotation is no string, for which GetAnnotations returns none at all.
func annotationText(o *kube.Object, key string) (string, bool) {
	value, found, _ := unstructured.NestedFieldNoCopy(o.Object, "metadata", "annotations", key)
	if value == nil {
		return "", found
	}
	return fmt.Sprint(value), true
}
