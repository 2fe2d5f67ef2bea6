package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/store/helm"
)

// Namespace is where the earlier install runs, or empty. Of several, it is the one with the most parts.
func (inv *Inventory) Namespace() string {
	most, parts := "", map[string]int{}
	for _, part := range inv.tuned() {
		namespace := part.Deployment.Namespace
		if parts[namespace]++; parts[namespace] > parts[most] {
			most = namespace
		}
	}
	return most
}

// UIDs identify the earlier install: those of its workloads, or without any, those of its webhooks and its CRDs.
// A webhook counts no sooner, since the install may register it anew whenever it starts.
func (inv *Inventory) UIDs() []types.UID {
	var uids []types.UID
	for _, part := range inv.replaced() {
		uids = append(uids, part.Deployment.UID)
	}
	if len(uids) == 0 {
		for _, o := range slices.Concat(inv.Webhooks, inv.SameNames, inv.CRDs) {
			uids = append(uids, o.GetUID())
		}
	}
	return uids
}

// Running says whose install runs, for an add-on that is not enabled. It goes by the marks on the workloads, and reads nothing.
func (inv *Inventory) Running() []addon.Finding {
	var findings []addon.Finding
	for _, part := range inv.replaced() {
		if !scaled(part.Deployment) {
			continue
		}
		o := part.Object()
		_, released := helm.Owner(o)
		installer, remedy := installerOf(o, released, "addonctl enable "+shell.Quote(inv.Def.Name)+" --take-over")
		if provider, provided := inv.provider(o); provided {
			installer, remedy = provider.Name, provider.Remedy
		}
		message := fmt.Sprintf("%s runs %s in %s, and addonctl does not look after it",
			installer, strings.TrimSpace(inv.Def.Title+" "+inv.Version()), o.GetNamespace())
		if !slices.ContainsFunc(findings, func(f addon.Finding) bool { return f.Message == message }) {
			findings = append(findings, addon.Finding{
				Code: addon.OtherInstall, Severity: addon.Info, Object: kube.Ref(o), Message: message, Remedy: remedy,
			})
		}
	}
	return findings
}

// installerOf names who installed an object, and puts before a command what keeps that installer from undoing it.
func installerOf(o *kube.Object, released bool, command string) (installer, remedy string) {
	remedy = command
	if owner, _ := helm.Owner(o); released {
		installer = fmt.Sprintf("the Helm release %s/%s", owner.Namespace, owner.Name)
	}
	if tracker, tracked := TrackerOf(o); tracked {
		installer = strings.TrimPrefix(installer+" of the ", " of ") + tracker.Name
		remedy = fmt.Sprintf("stop it from fighting back (%s), then: %s", tracker.Suspend, command)
	} else if controller := metav1.GetControllerOf(o); controller != nil {
		installer = fmt.Sprintf("the %s %s", controller.Kind, controller.Name)
		remedy = "stop the operator behind it from fighting back, then: " + command
	}
	return cmp.Or(installer, "an install without a Helm release"), remedy
}
