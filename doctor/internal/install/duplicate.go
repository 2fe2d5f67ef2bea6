package install

import (
	"fmt"
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// duplicateInstalls reports each install that does the work of one with precedence, and returns its components.
func (c checker) duplicateInstalls() (extra running.Components) {
	if !c.seesComponents(addon.DuplicateInstall) {
		return nil
	}
	type install struct{ namespace, release string }
	var order []install
	members, originals := map[install]running.Components{}, map[install]*running.Component{}
	for _, program := range []string{snapshot.Recommender, snapshot.Updater, snapshot.AdmissionController} {
		all := c.components.Of(program)
		for i, duplicate := range all {
			original := slices.IndexFunc(all[:i], func(other *running.Component) bool { return sameWork(other, duplicate) })
			id := install{duplicate.Namespace, duplicate.Release}
			if original < 0 || program == snapshot.AdmissionController && members[id] == nil && !bothRegister(all[original], duplicate) {
				// A second admission controller does nothing without a second webhook, which has a check of its own.
				continue
			}
			if members[id] == nil {
				order, originals[id] = append(order, id), all[original]
			}
			members[id], extra = append(members[id], duplicate), append(extra, duplicate)
		}
	}
	for _, id := range order {
		first := members[id][0]
		c.Add(addon.DuplicateInstall, addon.Warning, first.Key,
			fmt.Sprintf("VPA is installed twice: this %s serves the same VPAs as %s, so each can undo the other's work.",
				first.Component, originals[id].Key),
			removeInstall(members[id], originals[id]))
	}
	return extra
}

func bothRegister(a, b *running.Component) bool {
	return a.OnByDefault("register-webhook") && b.OnByDefault("register-webhook")
}

func sameWork(a, b *running.Component) bool {
	if a.RecommenderName() != b.RecommenderName() || a.Flags["kubeconfig"] != "" || b.Flags["kubeconfig"] != "" {
		// With a kubeconfig, a component may serve another cluster.
		return false
	}
	for _, only := range []string{a.Flags["vpa-object-namespace"], b.Flags["vpa-object-namespace"]} {
		if only != "" {
			return a.Watches(only) && b.Watches(only)
		}
	}
	return true
}

func removeInstall(members running.Components, original *running.Component) string {
	if finding.Ours(&original.Meta) {
		return "Replace the other install, after a backup:\naddonctl enable vpa --take-over"
	}
	lines := []string{"Keep one install. Stop this one first, since an uninstall can delete the CRDs and every VPA with them:"}
	for _, member := range members {
		lines = append(lines, finding.Kubectl("scale", member.Key, "--replicas=0"))
	}
	return strings.Join(lines, "\n")
}
