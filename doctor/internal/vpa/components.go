package vpa

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/install"
	"addonctl.dev/addonctl/doctor/snapshot"
)

const widenScope = "Change its --vpa-object-namespace or --ignored-vpa-object-namespaces flag."

// seesAll reports whether every component that runs in the cluster is in the snapshot.
func (e *Exam) seesAll() bool {
	return e.Snapshot.Live && e.Snapshot.Knows(snapshot.KindDeployment, "")
}

func (e *Exam) whyNoComponents() string {
	switch {
	case e.seesAll():
		return "the components of VPA do not run in the cluster"
	case e.Snapshot.Live:
		return e.Snapshot.Why(snapshot.KindDeployment)
	}
	return "no component of VPA in the input"
}

// webhook checks that the API server sends this VPA's pods to the admission controller.
func (e *Exam) webhook() {
	if !e.Snapshot.Knows(snapshot.KindWebhook, "") {
		return
	}
	controllers := e.Components.Of(snapshot.AdmissionController)
	if len(e.Snapshot.Webhooks) == 0 {
		selfRegisters := len(controllers) > 0 && controllers[0].OnByDefault("register-webhook")
		if e.Snapshot.Live || len(e.Components.VPA()) > 0 && (e.Observed || !selfRegisters) {
			e.report(addon.WebhookMissing, addon.Error,
				"No MutatingWebhookConfiguration sends pods to VPA's admission controller, so new pods keep their old requests.",
				install.RegisterWebhook(e.Components.VPA()))
		} else {
			e.Skip("the input holds no running admission controller", addon.WebhookMissing)
		}
		return
	}
	e.blockedBy(e.Broken(addon.WebhookMissing, addon.WebhookUnreachable, addon.WebhookCertInvalid, addon.StaleWebhook))
	if e.BlockedBy != "" {
		return
	}
	if e.OnlyStaleWebhooks() {
		e.blockedBy(addon.StaleWebhook)
		return
	}
	// A recommender that leaves the namespace out too has a finding of its own.
	if len(controllers) > 0 && len(e.watching.Of(snapshot.AdmissionController)) == 0 && len(e.watching.Of(snapshot.Recommender)) > 0 {
		e.report(addon.WebhookMissing, addon.Error,
			fmt.Sprintf("%s leaves out this namespace, so new pods keep their old requests.", controllers[0].Key), widenScope)
		return
	}
	configurations := e.Snapshot.Webhooks.Sorted()
	sends := func(c *snapshot.WebhookConfiguration) bool { return slices.ContainsFunc(c.Entries, e.sendsPods) }
	if slices.ContainsFunc(configurations, sends) {
		return
	}
	first := configurations[0]
	remedy := "Widen its selectors, or set updateMode to \"Off\":\n" + finding.Kubectl("edit", first.Key)
	if finding.Ours(&first.Meta) {
		remedy = "The pods of add-ons are always left out. For others, set updateMode to \"Off\", or widen the webhook's selectors:\n" +
			"addonctl update vpa --unset webhook.namespaceSelector --unset webhook.objectSelector"
	}
	e.report(addon.WebhookMissing, addon.Error,
		fmt.Sprintf("The selectors of %s leave out this VPA's pods, so new pods keep their old requests.", first.Key), remedy)
}

func (e *Exam) sendsPods(webhook snapshot.Webhook) bool {
	matches := func(written *metav1.LabelSelector, set labels.Set) bool {
		selector, err := metav1.LabelSelectorAsSelector(written)
		return written == nil || err != nil || selector.Matches(set)
	}
	if len(e.pods) > 0 && !matches(webhook.ObjectSelector, e.pods[0].Labels) {
		return false
	}
	set := labels.Set{corev1.LabelMetadataName: e.vpa.Namespace}
	if namespace := e.Snapshot.Others.Get(snapshot.KindNamespace, "", e.vpa.Namespace); namespace != nil {
		maps.Copy(set, namespace.Labels)
	} else if selector := webhook.NamespaceSelector; selector != nil && selector.Size() > 0 {
		e.Skip("the labels of a namespace were not read", addon.WebhookMissing)
		return webhook.SeesPods
	}
	return webhook.SeesPods && matches(webhook.NamespaceSelector, set)
}

// updater checks that something is there to resize the running pods, and may.
func (e *Exam) updater() {
	updaters := e.needed().Of(snapshot.Updater)
	if len(updaters) == 0 {
		if all := e.Components.Of(snapshot.Updater); len(all) > 0 && len(all.Watching(e.vpa.Namespace)) == 0 && len(e.watching) > 0 {
			e.updaterIdle = "the updater leaves out this namespace"
			e.report(addon.EvictionBlocked, addon.Warning,
				fmt.Sprintf("%s leaves out this namespace, so running pods are never resized.", all[0].Key), widenScope)
		} else if len(all) == 0 && e.seesAll() && len(e.watching.Of(snapshot.AdmissionController)) > 0 {
			e.updaterIdle = "no updater runs"
			start := "Start VPA's updater."
			if finding.Ours(&e.watching[0].Meta) {
				start = "Start VPA's updater:\naddonctl update vpa --set updater.enabled=true"
			}
			e.report(addon.EvictionBlocked, addon.Warning, "No updater runs, so only new pods get the recommendation.",
				steps(start, "Or say that this is what you want:", finding.Patch(e.vpa.Key, modePath, modeInitial)))
		}
		return
	}
	updater := updaters[0]
	switch {
	case e.Broken(addon.StatusLeaseStale) != "":
		e.idleUpdater(addon.StatusLeaseStale, "the updater takes the admission controller for dead")
	case e.BlockedBy != "":
	case updater.Fails():
		e.idleUpdater(e.reportOutage(updater), "the updater does not run")
	default:
		e.updaterRights(updater)
	}
}
