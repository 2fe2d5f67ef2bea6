// Package drift finds the changes to our objects that must be repaired, and keeps those that others rightly made.
package drift

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Merge returns what should replace a live object of ours: the desired one, with all that others rightly added.
func Merge(desired, live *kube.Object) *kube.Object {
	merged, live := desired.DeepCopy(), live.DeepCopy()
	merged.SetResourceVersion(live.GetResourceVersion())
	merged.SetFinalizers(live.GetFinalizers())
	merged.SetOwnerReferences(live.GetOwnerReferences())
	ours := ourFields(live)
	keepKeys(merged, live, ours, "metadata", "labels")
	keepKeys(merged, live, ours, "metadata", "annotations")
	keepInjectedBundles(merged, live)
	switch {
	case kube.Is(desired, kube.Deployment):
		keepKeys(merged, live, ours, "spec", "template", "metadata", "labels")
		keepKeys(merged, live, ours, "spec", "template", "metadata", "annotations")
		keepInjected(merged, live, ours)
	case kube.Is(desired, kube.ServiceAccount):
		keepNamed(merged.Object, live.Object, ours, "secrets")
		keepNamed(merged.Object, live.Object, ours, "imagePullSecrets")
	case kube.IsWebhook(desired):
		keepEnforcedSelectors(merged, live)
	}
	return merged
}

func keepKeys(merged, live *kube.Object, ours fields, path ...string) {
	theirs, _, _ := unstructured.NestedStringMap(live.Object, path...)
	wanted, _, _ := unstructured.NestedStringMap(merged.Object, path...)
	for key, value := range theirs {
		if _, set := wanted[key]; !set && ours.at(path...).at(key) == nil {
			_ = unstructured.SetNestedField(merged.Object, value, append(slices.Clone(path), key)...) // The path holds maps.
		}
	}
}

// keepInjected keeps sidecars, with the volumes and the environment that injectors add for them.
func keepInjected(merged, live *kube.Object, ours fields) {
	podSpec := func(o *kube.Object) map[string]any {
		field, _, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "template", "spec")
		spec, _ := field.(map[string]any)
		return spec
	}
	want, have := podSpec(merged), podSpec(live)
	if want == nil {
		return
	}
	ours = ours.at("spec", "template", "spec")
	for _, container := range kube.Maps(want, "containers") {
		if theirs := named(have, "containers", container["name"]); theirs != nil {
			owned := ours.at("containers").item(container["name"])
			keepNamed(container, theirs, owned, "env")
			keepMounts(container, theirs, want)
		}
	}
	for _, list := range []string{"containers", "initContainers", "volumes", "imagePullSecrets"} {
		keepNamed(want, have, ours, list)
	}
}

// keepMounts keeps mounts of others' volumes, unless they hide one of ours.
func keepMounts(container, theirs, podSpec map[string]any) {
	for _, mount := range kube.Maps(theirs, "volumeMounts") {
		hides := slices.ContainsFunc(kube.Maps(container, "volumeMounts"), func(m map[string]any) bool {
			return m["mountPath"] == mount["mountPath"]
		})
		if !hides && named(podSpec, "volumes", mount["name"]) == nil {
			mounts, _ := container["volumeMounts"].([]any)
			container["volumeMounts"] = append(mounts, mount)
		}
	}
}

// keepNamed keeps others' items of a list where they stand, so that the order alone is no drift.
func keepNamed(merged, live map[string]any, ours fields, list string) {
	items, _ := merged[list].([]any)
	for position, item := range kube.Maps(live, list) {
		if named(merged, list, item["name"]) == nil && ours.at(list).item(item["name"]) == nil {
			items = slices.Insert(items, min(position, len(items)), any(item))
			merged[list] = items
		}
	}
}

func named(parent map[string]any, list string, name any) map[string]any {
	for _, item := range kube.Maps(parent, list) {
		if item["name"] == name {
			return item
		}
	}
	return nil
}

// enforcedKeys are those by which AKS's admissionsenforcer keeps every webhook out of its own namespaces.
var enforcedKeys = []any{"control-plane", "kubernetes.azure.com/managedby"}

func keepEnforcedSelectors(merged, live *kube.Object) {
	for _, webhook := range kube.Maps(merged.Object, "webhooks") {
		terms, _, _ := unstructured.NestedSlice(webhook, "namespaceSelector", "matchExpressions")
		wanted := len(terms)
		for _, term := range kube.Maps(named(live.Object, "webhooks", webhook["name"]), "namespaceSelector", "matchExpressions") {
			enforced := slices.Contains(enforcedKeys, term["key"]) && (term["operator"] == "NotIn" || term["operator"] == "DoesNotExist")
			if enforced && !slices.ContainsFunc(terms, func(t any) bool { return kube.Digest(t) == kube.Digest(term) }) {
				terms = append(terms, term)
			}
		}
		if len(terms) > wanted {
			_ = unstructured.SetNestedSlice(webhook, terms, "namespaceSelector", "matchExpressions") // The path holds maps.
		}
	}
}

// fields is the tree of an object's managedFields.
type fields map[string]fields

func (f fields) at(path ...string) fields {
	for _, name := range path {
		f = f["f:"+name]
	}
	return f
}

func (f fields) item(name any) fields {
	key, _ := json.Marshal(map[string]any{"name": name}) // A name comes from JSON.
	return f["k:"+string(key)]
}

func (f fields) add(other fields) {
	for key, child := range other {
		if f[key] == nil {
			f[key] = fields{}
		}
		f[key].add(child)
	}
}

func isOurs(entry metav1.ManagedFieldsEntry) bool {
	return entry.Manager == helm.FieldManager || entry.Manager == kube.FieldManager
}

func treeOf(entry metav1.ManagedFieldsEntry) fields {
	var tree fields
	if raw, err := json.Marshal(entry.FieldsV1); err == nil {
		_ = json.Unmarshal(raw, &tree) // An unreadable entry owns nothing.
	}
	return tree
}

func ourFields(live *kube.Object) fields {
	ours := fields{}
	for _, entry := range live.GetManagedFields() {
		if isOurs(entry) {
			ours.add(treeOf(entry))
		}
	}
	return ours
}

// untouched reports whether nobody else has set anything but metadata and status.
func untouched(live *kube.Object) bool {
	entries := live.GetManagedFields()
	for _, entry := range entries {
		if isOurs(entry) || entry.Subresource == "status" {
			continue
		}
		for field := range treeOf(entry) {
			if field != "f:metadata" && field != "f:status" {
				return false
			}
		}
	}
	return len(entries) > 0
}

// author names the other field manager that last wrote near one of the paths. A removal leaves no trace of its author.
func author(live *kube.Object, paths []string) string {
	var name string
	var latest time.Time
	for _, entry := range live.GetManagedFields() {
		// A write through the scale subresource has no time.
		written := cmp.Or(entry.Time, &metav1.Time{}).Time
		if isOurs(entry) || entry.Subresource == "status" || written.Before(latest) {
			continue
		}
		tree := treeOf(entry)
		if slices.ContainsFunc(paths, func(path string) bool {
			return tree.at(strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' })[0]) != nil
		}) {
			name, latest = entry.Manager, written
		}
	}
	return name
}
