package plan

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) delete(live *kube.Object, reason string) { p.deleteAs(report.Delete, live, reason) }

func (p *planner) deleteAs(action report.Action, live *kube.Object, reason string) {
	if p.mustDelete(live) {
		p.add(action, kube.Ref(live), reason, "", Delete{live})
	}
}

// prune deletes an object of the release, unless it holds data.
func (p *planner) prune(live *kube.Object, reason string) {
	if !p.becameHook(live) && !p.keeps(live) {
		p.releaseClaims(live)
		p.delete(live, reason)
	}
}

// releaseClaims keeps the garbage collector from deleting claims with their owner, such as a database operator's object.
func (p *planner) releaseClaims(owners ...*kube.Object) {
	owners = slices.DeleteFunc(slices.Clone(owners), kube.Terminating)
	if len(owners) > 0 && !p.Def.BuiltIn() {
		p.addQuiet(desire.AddonRef(p.Def), ReleaseClaims{owners})
	}
}

// becameHook reports whether a hook has taken the name of an object, in this plan or before it. Its delete policy then decides.
func (p *planner) becameHook(live *kube.Object) bool {
	return p.want.Set != nil && desire.MadeAsHook(cmp.Or(p.hooks[kube.Ref(live)], live))
}

// keeps names what stays of an object that would go, and reports whether that is the object itself.
func (p *planner) keeps(live *kube.Object) bool {
	if kube.Is(live, kube.StatefulSet) && len(kube.Maps(live.Object, "spec", "volumeClaimTemplates")) > 0 && !desire.HoldsData(live) {
		p.note(addon.ObjectKept, addon.Info, kube.Ref(live), "it goes, and its PersistentVolumeClaims stay",
			"delete them yourself once their data is not needed")
	}
	adopted := slices.Contains(p.Record.Adopted, live.GetUID()) || slices.Contains(p.Record.KeptSecrets, live.GetUID())
	switch {
	case desire.HoldsData(live):
		p.leave(kube.Ref(live), "it may hold data, or the chart asks to keep it")
	case adopted && kube.Is(live, kube.Secret):
		p.leave(kube.Ref(live), "it was there before the add-on")
	case adopted && p.want.Set != nil && p.rollingBack():
		p.leave(kube.Ref(live), "it was there before the change that failed; a backup has its earlier content")
	default:
		return false
	}
	return true
}

func (p *planner) leave(ref addon.ObjectRef, reason string) {
	if !slices.Contains(p.left, ref) {
		p.left = append(p.left, ref)
		p.note(addon.ObjectKept, addon.Info, ref, "it stays, since "+reason, "delete it yourself once it is not needed")
	}
}

// nameLeft adds a step for each object that stays. It comes after every wait.
func (p *planner) nameLeft() {
	for _, ref := range p.left {
		p.add(report.Keep, ref, "it is no longer part of the add-on, and stays", "", Leave{})
	}
	p.left = nil
}

// mustDelete notes an object that is to go. It is false once only a finalizer holds the object, and that does no harm.
func (p *planner) mustDelete(live *kube.Object) bool {
	if live == nil || slices.Contains(p.deleted, live) {
		return false
	}
	p.deleted = append(p.deleted, live)
	return !kube.Terminating(live) || kube.Active(live)
}

// awaitDeletions holds the later steps back until all that is deleted is seen to be gone.
func (p *planner) awaitDeletions() {
	if len(p.deleted) == 0 {
		return
	}
	if i := slices.IndexFunc(p.deleted, kube.Terminating); i >= 0 && p.out.Waiting == "" {
		p.out.Waiting = kube.Ref(p.deleted[i]).String() + " is being deleted, and " + p.holders(p.deleted[i])
	}
	p.add(report.Wait, desire.AddonRef(p.Def), "until what is deleted is gone", "", AwaitGone{p.deleted})
	p.out.Steps[len(p.out.Steps)-1].Quiet = true
	p.noteHeld(addon.Error)
}

// noteHeld names what holds each deleted object.
func (p *planner) noteHeld(severity addon.Severity) {
	for _, live := range p.deleted {
		if kube.Terminating(live) {
			p.note(addon.DeletionHeld, severity, kube.Ref(live), "it is deleted, and "+p.holders(live),
				"let the controller of each finalizer finish, or remove one that nothing serves; then: addonctl reconcile "+shell.Quote(p.Def.Name))
		}
	}
	p.deleted = nil
}

// Held names what holds each of some objects that earlier plans have deleted.
func Held(want *desire.Desired, seen *observe.Observed, deleted []*kube.Object) []addon.Finding {
	p := start(want, seen)
	p.deleted = deleted
	p.noteHeld(addon.Warning)
	return p.out.Findings
}

func (p *planner) holders(live *kube.Object) string {
	holders := live.GetFinalizers()
	if kube.Is(live, kube.CRD) {
		for _, o := range p.Instances[live.GetName()] {
			if finalizers := o.GetFinalizers(); len(finalizers) > 0 {
				holders = slices.Insert(holders, 0, strings.Join(finalizers, " and ")+" on "+kube.Ref(o).String())
			}
		}
	}
	if kube.Is(live, kube.Namespace) {
		for _, condition := range kube.As[corev1.Namespace](live).Status.Conditions {
			if condition.Status == corev1.ConditionTrue {
				holders = append(holders, condition.Message)
			}
		}
	}
	return "waits for " + cmp.Or(phrase.Some(holders), "its content to go")
}

// deleteOrphans deletes what we made and no longer want. What routes goes before the pods, the rest after them.
// An object is the same under any apiVersion.
func (p *planner) deleteOrphans(routes bool) {
	for _, id := range p.Record.Objects {
		if live := p.Ours(id.ObjectRef); live != nil && !p.want.Wants(id.ObjectRef) && !isGated(live) && kube.Routes(live) == routes {
			p.prune(live, "it is no longer needed")
		}
	}
	if routes {
		for _, live := range p.Release.Unrecorded {
			p.prune(live, "an earlier revision made it, and it is no longer needed")
		}
	}
}

// leaveNamespace lets the add-on's namespace go. An APIService whose pods are gone would keep every namespace from going.
func (p *planner) leaveNamespace() {
	if len(p.Unread) == 0 {
		p.writeSpec()
		p.storePause()
		p.next.Accepted = p.want.Accepted
	}
	p.next.GateOpen = false
	p.store("")
	p.withdraw()
	for _, id := range p.Record.Objects {
		if live := p.Ours(id.ObjectRef); live != nil && kube.Routes(live) {
			p.delete(live, "it routes to a namespace that is deleted")
		}
	}
	if namespace := p.Namespace.Terminating; namespace != nil {
		p.deleted = append(p.deleted, namespace)
		p.awaitDeletions()
	}
}
