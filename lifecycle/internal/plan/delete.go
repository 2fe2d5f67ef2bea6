package plan

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/phrase"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) delete(live *object.Object, reason string) { p.deleteAs(report.Delete, live, reason) }

func (p *planner) deleteAs(action report.Action, live *object.Object, reason string) {
	if p.mustDelete(live) {
		p.add(action, object.Ref(live), reason, "", Delete{live})
	}
}

// mustDelete notes an object that is to go. It is false once only a finalizer holds the object, and that does no harm.
func (p *planner) mustDelete(live *object.Object) bool {
	if live == nil || slices.Contains(p.deleted, live) {
		return false
	}
	p.deleted = append(p.deleted, live)
	return !object.Terminating(live) || object.Armed(live)
}

// awaitDeletions holds the later steps back until all that is deleted is seen to be gone.
func (p *planner) awaitDeletions() {
	if len(p.deleted) == 0 {
		return
	}
	if i := slices.IndexFunc(p.deleted, object.Terminating); i >= 0 && p.out.Waiting == "" {
		p.out.Waiting = object.Ref(p.deleted[i]).String() + " is being deleted, and " + p.holders(p.deleted[i])
	}
	p.add(report.Wait, goal.Ref(p.Def), "until what is deleted is gone", "", AwaitGone{p.deleted})
	p.out.Steps[len(p.out.Steps)-1].Quiet = true
	p.noteHeld(addon.Error)
}

// noteHeld names what holds each deleted object.
func (p *planner) noteHeld(severity addon.Severity) {
	for _, live := range p.deleted {
		if object.Terminating(live) {
			p.note(addon.DeletionHeld, severity, object.Ref(live), "it is deleted, and "+p.holders(live),
				"let the controller of each finalizer finish, or remove one that nothing serves; then: addonctl reconcile "+shell.Quote(p.Def.Name))
		}
	}
	p.deleted = nil
}

func (p *planner) holders(live *object.Object) string {
	holders := live.GetFinalizers()
	if object.Is(live, cluster.CRD) {
		for _, o := range p.Instances[live.GetName()] {
			if finalizers := o.GetFinalizers(); len(finalizers) > 0 {
				holders = slices.Insert(holders, 0, strings.Join(finalizers, " and ")+" on "+object.Ref(o).String())
			}
		}
	}
	if object.Is(live, cluster.Namespace) {
		for _, condition := range object.As[corev1.Namespace](live).Status.Conditions {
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
		if live := p.Ours(id.ObjectRef); live != nil && !p.wants(id.ObjectRef) && !isGated(live) && object.Routes(live) == routes {
			p.delete(live, "it is no longer needed")
		}
	}
	if routes {
		for _, live := range p.Unrecorded {
			p.delete(live, "an earlier revision made it, and it is no longer needed")
		}
	}
}

func (p *planner) wants(ref addon.ObjectRef) bool {
	return p.Goal.Set != nil && slices.ContainsFunc(p.Goal.Set.IDs(), func(id object.ID) bool { return id.ObjectRef == ref })
}

// leaveNamespace lets the add-on's namespace go. An APIService whose pods are gone would keep every namespace from going.
func (p *planner) leaveNamespace() {
	if len(p.Unread) == 0 {
		p.writeSpec()
		p.storePause()
		p.next.Accepted = p.Goal.Accepted
	}
	p.next.GateOpen = false
	p.store("")
	p.withdraw()
	for _, id := range p.Record.Objects {
		if live := p.Ours(id.ObjectRef); live != nil && object.Routes(live) {
			p.delete(live, "it routes to a namespace that is deleted")
		}
	}
	if namespace := p.EndingNamespace; namespace != nil {
		p.deleted = append(p.deleted, namespace)
		p.awaitDeletions()
	}
}
