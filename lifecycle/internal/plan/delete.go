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
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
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
		p.pruneUnrecorded()
	}
}

// pruneUnrecorded saves what it deletes, since someone else's helm has made it.
func (p *planner) pruneUnrecorded() {
	going := slices.DeleteFunc(slices.Clone(p.Release.Unrecorded), func(live *kube.Object) bool {
		return kube.Terminating(live) || slices.Contains(p.deleted, live) || p.becameHook(live) || p.keeps(live)
	})
	p.backUp(backup.Routine, "what an earlier revision made, before it is deleted", going)
	for _, live := range p.Release.Unrecorded {
		p.prune(live, "an earlier revision made it, and it is no longer needed")
	}
}
