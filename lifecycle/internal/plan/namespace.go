package plan

import (
	"maps"

	"k8s.io/apimachinery/pkg/labels"

	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

func (p *planner) createNamespace() {
	if p.Namespace.Missing {
		namespace := kube.Named(kube.Namespace, "", p.want.Set.Namespace()).Empty()
		namespace.SetLabels(p.want.Accepted.NamespaceLabels)
		p.add(report.Create, kube.Ref(namespace), "the add-on runs there", "", Create{namespace})
	}
}

// labelNamespace applies spec.namespaceLabels. It must come before the record is saved, since the old record says which labels were ours.
func (p *planner) labelNamespace() {
	live := p.Namespace.Live
	if live == nil {
		return
	}
	kept := live.GetLabels()
	maps.DeleteFunc(kept, func(key, value string) bool {
		was, ours := p.Record.Accepted.NamespaceLabels[key]
		return ours && was == value
	})
	if wanted := labels.Merge(kept, p.want.Accepted.NamespaceLabels); !maps.Equal(wanted, live.GetLabels()) {
		next := live.DeepCopy()
		next.SetLabels(wanted)
		p.add(report.Update, kube.Ref(live), "spec.namespaceLabels", kube.Diff(live, next), Update{Object: next})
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
