package plan

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe"
	"addonctl.dev/addonctl/lifecycle/report"
)

// handover is nil unless a take-over moves an API by way of a stand-in.
func (p *planner) handover() *observe.Handover {
	if p.TakeOver == nil {
		return nil
	}
	return p.TakeOver.Handover
}

// supportsPods reports whether a pod may need an object before it can start.
func supportsPods(o *kube.Object) bool {
	return o.GroupVersionKind().Group == rbacv1.GroupName ||
		kube.Is(o, kube.ServiceAccount) || kube.Is(o, kube.ConfigMap) || kube.Is(o, kube.Secret)
}

// writtenByHandover reports whether an object of the release is written before or after the rest.
func (p *planner) writtenByHandover(want *kube.Object) bool {
	h := p.handover()
	return h != nil && (kube.Ref(want) == kube.Ref(h.API.APIService) || !h.Redirected && supportsPods(want))
}

// startStandIn has a copy of ours serve the API before anything of the old install goes. It runs under our own account.
func (p *planner) startStandIn() {
	h := p.handover()
	if h == nil || h.Redirected {
		return
	}
	for _, o := range h.StandIn.Objects() {
		if !p.next.Names(kube.Ref(o)) {
			p.next.Objects = append(p.next.Objects, kube.Identify(o))
		}
	}
	p.save("")
	for _, want := range p.want.Released {
		switch live := p.Live[kube.Ref(want)]; {
		case !supportsPods(want):
		case live == nil:
			p.add(report.Create, kube.Ref(want), "the stand-in needs it", "", Create{want})
		default:
			p.converge(want)
		}
	}
	secret := h.StandIn.Secret
	for _, o := range h.StandIn.Objects() {
		if live := p.Ours(kube.Ref(o)); live == nil {
			p.add(report.Create, kube.Ref(o), "a stand-in, which serves the API while ours replaces the old install", "", Create{o})
		} else if o == h.StandIn.Secret {
			secret = live
		}
	}
	if !p.rolledOut(kube.Ref(h.StandIn.Deployment)) {
		p.awaitRollout(h.StandIn.Deployment)
	}
	route := p.Live[kube.Ref(h.API.APIService)]
	redirected := h.StandIn.Redirect(h.API, route, secret)
	p.settle()
	p.add(report.Update, kube.Ref(route), "the stand-in is ready, so it serves the API", "", Update{Object: redirected})
	p.settle()
}

// endStandIn moves the API on to ours once that is ready.
func (p *planner) endStandIn() {
	h := p.handover()
	if h == nil {
		return
	}
	if !h.Redirected || !p.Release.Current || !p.rolledOut(kube.Ref(h.API.Deployment)) {
		// The revision is whole, but for its APIService.
		p.next.Pending = 0
		p.save("")
		p.awaitRollout(h.API.Deployment)
	}
	p.settle()
	i := slices.IndexFunc(p.want.Released, func(o *kube.Object) bool { return kube.Ref(o) == kube.Ref(h.API.APIService) })
	p.adopt(p.want.Released[i], p.Live[kube.Ref(h.API.APIService)])
	// The diff would show the stand-in, or the old install, by how far the take-over has come.
	p.out.Steps[len(p.out.Steps)-1].Diff = ""
	p.settle()
	for _, o := range h.StandIn.Objects() {
		const reason = "ours serves the API, so the stand-in goes"
		if live := p.Ours(kube.Ref(o)); live != nil {
			p.delete(live, reason)
		} else if !h.Redirected {
			p.add(report.Delete, kube.Ref(o), reason, "", Delete{o})
		}
	}
}

func (p *planner) rolledOut(deployment addon.ObjectRef) bool {
	live := p.Ours(deployment)
	return live != nil && kube.RolledOut(kube.As[appsv1.Deployment](live))
}

func (p *planner) awaitRollout(deployment *kube.Object) {
	workload := &desire.Set{Def: p.Def, Chart: p.want.Set.Chart, Released: []*kube.Object{deployment}}
	p.add(report.Wait, kube.Ref(deployment), "until its pods are ready", "", AwaitRollout{workload})
}

func (p *planner) settle() { p.addQuiet(desire.AddonRef(p.Def), Settle{}) }

// Awaited returns the workload whose pods the plan waits for before its next step, or nil.
func (p Plan) Awaited() *desire.Set {
	if len(p.Steps) == 0 {
		return nil
	}
	wait, _ := p.Steps[0].Op.(AwaitRollout)
	return wait.Workload
}
