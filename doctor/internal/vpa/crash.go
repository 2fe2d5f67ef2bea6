package vpa

import (
	"slices"
	"strings"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/running"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// outages are the code and the effect of a component that does not run.
var outages = map[string]struct {
	code   addon.Code
	effect string
}{
	snapshot.Recommender:         {addon.RecommenderUnknown, "No recommendation is made or renewed."},
	snapshot.Updater:             {addon.EvictionBlocked, "Running pods are never resized."},
	snapshot.AdmissionController: {addon.WebhookUnreachable, "New pods keep their old requests."},
}

// CheckCrashes reports each component that keeps crashing, also if no VPA has needed it.
func (c *Checker) CheckCrashes() {
	webhookFails := slices.ContainsFunc(c.Findings, func(f addon.Finding) bool {
		return f.Code == addon.WebhookUnreachable || f.Code == addon.WebhookMissing
	})
	for _, component := range c.Components.VPA() {
		switch pod := component.CrashingPod(); {
		case pod == nil:
		case component.Component == snapshot.AdmissionController && component.Fails() && webhookFails:
			// That finding names the crash.
		case component.Fails():
			c.reportOutage(component)
		default:
			c.AddOnceAs(outages[component.Component].code, addon.Warning, component.Key,
				running.WhyCrashing(pod)+". Another pod does the work for now.", investigate(component))
		}
	}
}

func (c *Checker) reportOutage(component *running.Component) addon.Code {
	outage := outages[component.Component]
	c.AddOnce(outage.code, component.Key, component.WhyDown()+". "+outage.effect, investigate(component))
	return outage.code
}

func investigate(component *running.Component) string {
	pod := component.CrashingPod()
	switch {
	case pod == nil:
		return "Find out why:\n" + finding.Kubectl("describe", component.Key)
	case len(pod.OOMKills) > 0 && finding.Ours(&component.Meta):
		values := strings.Replace(component.Component, snapshot.AdmissionController, "admissionController", 1)
		const least = 512 << 20
		doubled := snapshot.Format(memory, max(2*amount(pod.Spec.Containers[0].Limits, memory), least))
		return "Raise its memory limit:\n" + finding.Command("addonctl", "update", "vpa", "--set", values+".resources.limits.memory="+doubled)
	case len(pod.OOMKills) > 0:
		return "Raise its memory limit:\n" + finding.Kubectl("edit", component.Key)
	}
	return "Correct what its log complains of:\n" + finding.Kubectl("logs", pod.Key, "-c", component.Container, "--previous")
}
