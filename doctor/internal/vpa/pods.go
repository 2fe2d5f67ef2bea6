package vpa

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/doctor/internal/finding"
	"addonctl.dev/addonctl/doctor/internal/owner"
	"addonctl.dev/addonctl/doctor/snapshot"
)

// reachesPods checks what the updater and the admission controller check: that the walk up from a pod ends at the target.
func (e *Exam) reachesPods() bool {
	selection := e.Selection(e.target)
	switch {
	case selection.Fault != "":
		e.fault(addon.TargetSelectorEmpty, "VPA cannot find the target's pods: "+selection.Fault+".", e.cureSelector(e.target, selection),
			e.target.Key, "no selector")
		return false
	case !e.mayReadScales():
		return false
	}
	var matched []*snapshot.Pod
	if selection.Unknown == "" {
		matched = slices.DeleteFunc(e.Select(e.vpa.Namespace, selection.Selector), func(pod *snapshot.Pod) bool { return !pod.Active() })
	} else {
		// Whatever its selector is, the pods that the target owns are meant.
		matched = e.Below(e.target.Key)
		if len(matched) == 0 || e.unsupported() != "" {
			return e.undecided(selection.Unknown)
		}
		e.Skip(selection.Unknown, addon.TargetSelectorEmpty, addon.NoPodsMatched)
		if len(e.vpa.Recommendations) == 0 {
			e.Doubt = "its target's selector could not be checked: " + selection.Unknown
		}
	}
	var unreached []*snapshot.Pod
	for _, pod := range matched {
		if e.reaches(pod) {
			e.pods = append(e.pods, pod)
		} else if !e.Idle(pod) {
			unreached = append(unreached, pod)
		}
	}
	if len(unreached) > 0 {
		e.reportUnreached(unreached)
	}
	if selection.Selector != nil && (len(e.pods) > 0 || len(unreached) == 0) {
		e.running(selection.Selector)
	}
	e.unmarkedOwner()
	return len(e.pods) > 0
}

func (e *Exam) reaches(pod *snapshot.Pod) bool {
	chain := e.Of(pod)
	if end := chain.End(); e.unknown(end) {
		if !chain.Has(e.target.Key) {
			e.Skip(end.Why, addon.OwnerChainBroken)
		}
		return true
	}
	if chain.End().State == owner.Absent && e.Snapshot.Live && e.Snapshot.Now().Sub(pod.Created) < 5*time.Second && chain.Fails() {
		// Its owner was made after the owners were listed.
		return true
	}
	top, found := chain.Top()
	return found && top.Kind == e.target.Kind && top.Name == e.target.Name || !e.vpa.Applies() && chain.Has(e.target.Key)
}

// reportUnreached reports the pods that the target selects, but from which VPA's walk does not lead to it.
func (e *Exam) reportUnreached(pods []*snapshot.Pod) {
	chain, severity := e.Of(pods[0]), addon.Warning
	end, own := chain.End(), e.Beyond(chain).Has(e.target.Key)
	// A target that has no pods by design will have its own again.
	idle := !own && (e.isBatch() || e.target.Workload != nil && e.target.Workload.Stopped())
	if len(e.pods) == 0 && e.vpa.Applies() && !idle {
		severity = addon.Error
	} else if own && !e.vpa.Applies() {
		// The recommender goes by labels alone, so the VPA does all that Off asks of it.
		severity = addon.Info
	}
	var why, remedy, mark string
	switch top, found := chain.Top(); {
	case chain.Fails():
		why, remedy = e.broken(chain)
		mark = "the walk fails here"
	case own || len(e.pods) == 0 && (found || end.Key.Kind.Custom()) && e.target.Custom != nil:
		why, mark = fmt.Sprintf("the walk up from a pod ends at %s", end.Reference), "the walk ends here"
		switch end.State {
		case owner.Plain:
			why, mark = why+", which has no /scale", "no /scale: "+mark
		case owner.Scalable:
			why += ", since the /scale of a custom resource names no owner"
		}
		why, remedy = why+", and never reaches "+e.target.Reference.String(), e.cureAll(pods)
	default:
		why = "no controller owns it"
		if found {
			why = "it belongs to " + top.Reference.String()
		} else if len(chain.Links) > 0 {
			why = "it belongs to " + end.Reference.String()
		}
		why = "it has the target's labels, so its usage counts for the recommendation, but " + why
		remedy = "Give it labels that the selector of " + e.target.Reference.String() + " does not match, or delete it if it is a leftover."
		mark = "not the target"
	}
	e.report(addon.OwnerChainBroken, severity, fmt.Sprintf("VPA never resizes %s: %s.", podsRow(pods), why), remedy)
	if len(chain.Links) > 0 {
		e.attach(e.Draw(chain, e.target.Key, end.Key, mark, podsRow(pods)))
	}
}

func podsRow(pods []*snapshot.Pod) string {
	switch len(pods) {
	case 0:
		return ""
	case 1:
		return owner.Name(pods[0])
	}
	return fmt.Sprintf("%s and %d more", owner.Name(pods[0]), len(pods)-1)
}

func (e *Exam) isBatch() bool {
	return e.target.Key.Kind == snapshot.KindJob || e.target.Key.Kind == snapshot.KindCronJob
}

// running checks that the recommender has a pod to learn from.
func (e *Exam) running(selector labels.Selector) {
	if slices.ContainsFunc(e.pods, func(p *snapshot.Pod) bool { return !owner.IsTemplate(p) && p.Phase != corev1.PodPending }) {
		return
	}
	t, below := e.target, e.Below(e.target.Key)
	_, said := e.vpa.Conditions.Find("NoPodsMatched", true)
	// A dump may hold some of a namespace's pods only.
	partial := !e.Snapshot.Live && len(e.pods) == 0 && t.Workload != nil && t.Workload.ReadyPods > 0
	severity, why, remedy := addon.Warning, "", "Find out why it has none:\n"+finding.Kubectl("describe", t.Key)
	switch {
	case len(e.pods) == 0 && len(below) > 0:
		severity, why = addon.Error, fmt.Sprintf("its selector, %s, does not match the labels of %s", selector, podsRow(below))
		remedy = fmt.Sprintf("Have the selector of %s match its pods, which carry %s.", t.Reference, labels.Set(below[0].Labels))
	case !said && (!e.HasPods(e.vpa.Namespace) || partial):
		e.Skip(e.whyNoPods(), addon.NoPodsMatched, addon.OwnerChainBroken)
		if len(e.pods) == 0 {
			e.Skip(e.whyNoPods(), podCodes...)
		}
		return
	case e.isBatch():
		severity, why, remedy = addon.Info, "it has no pod between runs", "Nothing to do: the pods of the next run get the recommendation."
	case len(e.vpa.Recommendations) > 0 &&
		(slices.ContainsFunc(e.pods, e.Starting) || len(e.pods) == 0 && !said && e.PendingReplacements(t) > 0):
		severity, why = addon.Info, "its next pod has yet to start"
		remedy = "Nothing to do, unless it stays so:\n" + finding.Kubectl("describe", t.Key)
	case len(e.pods) > 0 && !owner.IsTemplate(e.pods[0]):
		why, remedy = "its pods are all Pending", "Find out what they wait for:\n"+finding.Kubectl("describe", e.pods[0].Key)
	case t.Workload != nil && t.Workload.Stopped() && slices.ContainsFunc(e.scalers.Of(t.Key), scalesFromZero):
		severity, why, remedy = addon.Info, "its autoscaler has scaled it to zero", "Nothing to do: its next pods get the recommendation."
	case t.Workload != nil && t.Workload.Stopped():
		why = "it is scaled to zero"
		remedy = "Run pods, or delete the VPA if the workload is retired:\n" + finding.Kubectl("scale", t.Key, "--replicas=2")
	default:
		why = "no pod matches its selector, " + selector.String()
	}
	e.reportNoPods(severity, why, remedy)
}

func (e *Exam) reportNoPods(severity addon.Severity, why, remedy string) {
	if severity != addon.Warning || !e.keepsPodsAway() {
		e.report(addon.NoPodsMatched, severity, fmt.Sprintf("The recommender learns nothing from %s: %s.", e.target.Reference, why), remedy)
	}
	if severity != addon.Info {
		e.pods = nil
	}
}

// scalesFromZero is also true of KEDA's HPAs, which leave the last replica to KEDA itself.
func scalesFromZero(scaler *snapshot.Scaler) bool {
	return scaler.MinReplicas == 0 || scaler.Owner != nil && scaler.Owner.Kind == "ScaledObject"
}

// keepsPodsAway checks whether VPA itself is why no pod runs: the resized ones are refused, or find no node.
func (e *Exam) keepsPodsAway() bool {
	w := e.target.Workload
	if !e.vpa.Applies() || len(e.vpa.Recommendations) == 0 || w != nil && w.Stopped() || w == nil && len(e.pods) == 0 {
		return false
	}
	if len(e.pods) == 0 {
		e.pods = []*snapshot.Pod{owner.Template(w)}
	}
	return !e.sizes()
}

func (e *Exam) whyNoPods() string {
	if e.Snapshot.Knows(snapshot.KindPod, e.vpa.Namespace) {
		return "the input lacks the pods of a target"
	}
	return e.Snapshot.Why(snapshot.KindPod)
}

func (e *Exam) unmarkedOwner() {
	i := slices.IndexFunc(e.pods, func(pod *snapshot.Pod) bool { return pod.UnmarkedOwner != nil })
	if i < 0 || !e.vpa.Updates() {
		return
	}
	pod := e.pods[i]
	e.report(addon.OwnerChainBroken, addon.Error,
		fmt.Sprintf("%s lists the owner %s, without a controller field, before its controller. That crashes the updater, for every VPA.",
			owner.Name(pod), pod.UnmarkedOwner),
		"Have whatever adds that reference set controller: false on it, and correct the pods that run:\n"+finding.Kubectl("edit", pod.Key))
}
