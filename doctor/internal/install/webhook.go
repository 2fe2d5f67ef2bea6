package install

import (
	"fmt"
	"slices"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// hook is one entry of VPA's in a webhook configuration.
type hook struct {
	snapshot.Webhook
	configuration *snapshot.WebhookConfiguration
	// path is the zero value for a webhook that is called by URL.
	path running.Path
}

func (h hook) effect() string {
	if h.FailsClosed {
		return "Its failurePolicy is Fail, so the pods that it selects cannot be created."
	}
	return "New pods keep their old requests."
}

func (h hook) remove() string {
	if h.configuration.Shared {
		return finding.Kubectl("patch", h.configuration.Key, "-p", `{"webhooks":[{"name":`+finding.JSON(h.Name)+`,"$patch":"delete"}]}`)
	}
	return finding.Kubectl("delete", h.configuration.Key)
}

func (c checker) webhooks(extra running.Components) {
	if !c.Knows(snapshot.KindWebhook, "", addon.StaleWebhook, addon.DuplicateWebhook, addon.WebhookMissing, addon.WebhookUnreachable,
		addon.WebhookCertInvalid) {
		return
	}
	hooks := c.hooks()
	if len(hooks) == 0 {
		c.missingWebhook()
		return
	}
	var alive, stale []hook
	before := len(c.Findings)
	for _, h := range hooks {
		if c.stale(h, hooks) {
			stale = append(stale, h)
		} else {
			alive = append(alive, h)
		}
	}
	for i, h := range stale {
		c.reportStale(h, i == 0 && len(alive) == 0)
	}
	if len(alive) > 0 && !slices.ContainsFunc(alive, func(h hook) bool { return h.SeesPods }) {
		configuration := alive[0].configuration
		c.Add(addon.WebhookMissing, addon.Error, configuration.Key,
			"The webhook has no rule for the creation of pods, so new pods keep their old requests.",
			finding.Repair(&configuration.Meta, "Add a rule for CREATE of v1 pods:\n"+finding.Kubectl("edit", configuration.Key)))
	}
	working := c.working(alive)
	if len(working) > 0 && !addon.HasError(c.Findings[before:]) {
		c.failedProbe(working[0])
	}
	c.duplicateWebhooks(working, extra)
}

func (c checker) hooks() []hook {
	configurations := c.s.Webhooks.Sorted()
	slices.SortFunc(configurations, func(a, b *snapshot.WebhookConfiguration) int { return running.Precedence(&a.Meta, &b.Meta) })
	var hooks []hook
	for _, configuration := range configurations {
		for _, entry := range configuration.Entries {
			h := hook{Webhook: entry, configuration: configuration}
			if entry.Service != nil {
				h.path = running.Follow(c.s, *entry.Service, c.components.Of(snapshot.AdmissionController))
			}
			hooks = append(hooks, h)
		}
	}
	return hooks
}

// missingWebhook reports only while no VPA needs the webhook. Otherwise each such VPA gets the finding.
func (c checker) missingWebhook() {
	controllers := c.components.Of(snapshot.AdmissionController)
	if len(controllers) == 0 || !c.s.Observed() && controllers[0].OnByDefault("register-webhook") {
		return
	}
	for _, vpa := range c.s.VPAs {
		if vpa.Applies() {
			return
		}
	}
	c.Add(addon.WebhookMissing, addon.Error, controllers[0].Key,
		"No MutatingWebhookConfiguration sends pods to this admission controller, so new pods keep their old requests.",
		RegisterWebhook(controllers))
}

// RegisterWebhook is the remedy for a cluster that has no webhook of VPA's, given its components.
func RegisterWebhook(components running.Components) string {
	controllers := components.Of(snapshot.AdmissionController)
	switch {
	case len(controllers) == 0 && len(components) > 0 && finding.Ours(&components[0].Meta):
		return "Set updateMode to \"Off\" if you want recommendations only, or turn the admission controller on:\n" +
			"addonctl enable vpa --set admissionController.enabled=true"
	case len(controllers) == 0:
		return "Install VPA with its admission controller, or set updateMode to \"Off\" if you want recommendations only:\naddonctl enable vpa"
	case controllers[0].OnByDefault("register-webhook") && controllers[0].CrashingPod() != nil:
		pod := controllers[0].CrashingPod()
		return "The admission controller registers the webhook once it runs, but " + running.WhyCrashing(pod) + ". Correct that:\n" +
			finding.Kubectl("logs", pod.Key, "--previous")
	case controllers[0].OnByDefault("register-webhook"):
		return "The admission controller registers the webhook when it starts:\n" + finding.Kubectl("rollout restart", controllers[0].Key)
	}
	return finding.Repair(&controllers[0].Meta, "Restore the webhook configuration from the manifest or the chart that installed VPA.")
}

// stale tells a leftover from the webhook of an install that is still there but broken.
func (c checker) stale(h hook, all []hook) bool {
	if h.Service == nil || finding.Ours(&h.configuration.Meta) {
		return false
	}
	if !c.KnowsObject(h.Service.Key(), addon.StaleWebhook, addon.WebhookUnreachable) {
		return false
	}
	nearby := c.components.Of(snapshot.AdmissionController).In(h.Service.Namespace)
	replaced := slices.ContainsFunc(all, func(other hook) bool { return len(other.path.Servers) > 0 })
	if h.path.Gone() {
		return len(nearby) == 0 || replaced
	}
	ready, notReady, known := h.path.Endpoints()
	abandoned := known && ready+notReady == 0 && len(h.path.Servers) == 0 && !h.path.Service.External
	namespace := h.Service.Namespace
	return abandoned && (replaced || c.s.Live && c.s.Knows(snapshot.KindDeployment, namespace) && !c.installedIn(namespace))
}

func (c checker) installedIn(namespace string) bool {
	for _, w := range c.s.Workloads {
		if p := w.Template.Program; p != nil && p.Component != snapshot.MetricsServer && w.Namespace == namespace {
			return true
		}
	}
	return false
}

// reportStale reports a leftover. If it is the only webhook, no pod reaches the admission controller.
func (c checker) reportStale(h hook, only bool) {
	severity, effect, evidence, remedy := addon.Warning, "Every new pod costs a failed call.", "does not exist", "Remove it:\n"+h.remove()
	if h.FailsClosed {
		severity, effect = addon.Error, h.effect()
	}
	if controllers := c.components.Of(snapshot.AdmissionController); only && len(controllers) > 0 && c.s.Observed() {
		severity, effect = addon.Error, fmt.Sprintf("No other webhook leads to %s. %s", controllers[0].Key, h.effect())
		remedy += "\n" + RegisterWebhook(controllers)
	}
	if !h.path.Gone() {
		evidence = "has no admission controller behind it"
	} else if !c.s.Live {
		evidence = "is not among the input's Services"
		remedy = "The input may lack a namespace, so ask the cluster first:\n" + finding.Kubectl("get", h.Service.Key()) + "\n" + remedy
	}
	c.Add(addon.StaleWebhook, severity, h.configuration.Key,
		fmt.Sprintf("The webhook %s is left from an earlier install: %s %s. %s", h.Name, h.Service.Key(), evidence, effect), remedy)
}
