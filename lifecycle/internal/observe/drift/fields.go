package drift

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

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
		for field := range maps.Keys(treeOf(entry)) {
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
		if isOurs(entry) || entry.Subresource == "status" || entry.Time == nil || entry.Time.Time.Before(latest) {
			continue
		}
		tree := treeOf(entry)
		if slices.ContainsFunc(paths, func(path string) bool {
			return tree.at(strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' })[0]) != nil
		}) {
			name, latest = entry.Manager, entry.Time.Time
		}
	}
	return name
}
