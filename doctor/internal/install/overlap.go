package install

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/internal/selectors"
)

func (c checker) duplicateWebhooks(hooks []hook, extra running.Components) {
	for i, duplicate := range hooks {
		original := slices.IndexFunc(hooks[:i], func(h hook) bool {
			return h.SeesPods && duplicate.SeesPods && overlap(h.NamespaceSelector, duplicate.NamespaceSelector) &&
				overlap(h.ObjectSelector, duplicate.ObjectSelector)
		})
		if original < 0 || ofDuplicateInstall(duplicate, extra) != ofDuplicateInstall(hooks[original], extra) {
			continue
		}
		remedy := "Keep one. If an admission controller registers this one, give it --register-webhook=false first:\n" + duplicate.remove()
		if finding.Ours(&hooks[original].configuration.Meta) {
			remedy = finding.Repair(&hooks[original].configuration.Meta, "")
		}
		c.Add(addon.DuplicateWebhook, addon.Warning, duplicate.configuration.Key,
			fmt.Sprintf("The webhook %s gets the same pods as %s in %s, so each pod is changed twice and the later call wins.",
				duplicate.Name, hooks[original].Name, hooks[original].configuration.Key), remedy)
	}
}

func ofDuplicateInstall(h hook, extra running.Components) bool {
	return slices.ContainsFunc(h.path.Servers, func(server *running.Component) bool { return slices.Contains(extra, server) })
}

// overlap reports whether some set of labels meets both selectors. Nil selects everything, as in a webhook.
func overlap(a, b *metav1.LabelSelector) bool {
	const unnamed = "\x00" // No selector can name this value.
	_, found := selectors.Example(unnamed, a, b)
	return found
}
