package engine

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// reuseTime is how long a command's polls start from the same observation, while only pods are awaited.
const reuseTime = 3 * time.Second

// prepare observes and plans, and checks that the plan can be carried out.
func (r *Reconciler) prepare(ctx context.Context, request desire.Request) (pass, error) {
	recent := r.recent
	r.recent = nil
	if recent != nil && r.engine.Cluster.Now().Sub(recent.seen.Now) < reuseTime {
		return *recent, nil
	}
	p, err := r.observe(ctx, request, nil)
	if err != nil {
		return p, err
	}
	return r.preflight(ctx, p)
}

func (r *Reconciler) keepForNextPoll(p pass, concluded bool) {
	resting := p.plan.Waiting == "" && len(p.plan.Steps) == 0 && !p.want.Certificate.Rotating && !p.seen.Kubernetes.Settling()
	unasked := p.want.Request.Change == nil && p.want.Request.Pause == nil && r.def.BuiltIn()
	if r.policy.Caller == Command && (p.state == plan.Proving || p.state == plan.Steady) && resting && unasked && !concluded {
		r.recent = &p
	}
}

// observe builds a pass. refused is a target to keep out, or nil.
func (r *Reconciler) observe(ctx context.Context, request desire.Request, refused *record.Rejection) (pass, error) {
	p, err := r.observeAsked(ctx, request, refused)
	if err != nil || !p.awaitsConsent() {
		return p, err
	}
	return r.offerTakeOver(ctx, p)
}

// observeAsked builds the pass of just that request, whatever the Addon consents to.
func (r *Reconciler) observeAsked(ctx context.Context, request desire.Request, refused *record.Rejection) (p pass, err error) {
	request.Adoption, err = r.relocate(ctx, request.Adoption)
	if err != nil {
		return p, err
	}
	own, err := r.reader.ReadOwn(ctx, request)
	if err != nil {
		return p, err
	}
	input, err := own.Input(request)
	if err != nil {
		return p, err
	}
	input.Refused = refused
	p.want, err = r.reader.Renderer.Desire(ctx, input)
	if err != nil {
		return p, err
	}
	p.seen, err = r.reader.Observe(ctx, own, p.want)
	if err != nil {
		return p, err
	}
	p.state = plan.Assess(p.want, p.seen)
	p.plan = plan.Next(p.state, p.want, p.seen)
	if r.policy.Caller == Manager && len(p.seen.Unread) > 0 {
		p.state, p.plan.Blockers = plan.Blocked, append(p.plan.Blockers, p.explainLack(managerLacksRights(r.def, p.seen.Unread[0]))...)
	}
	return p, r.engine.addPruning(ctx, &p.plan, "")
}

// preflight turns what would stop the plan halfway into blockers.
func (r *Reconciler) preflight(ctx context.Context, p pass) (pass, error) {
	hash := "off"
	if p.want.Set != nil {
		hash = kube.Digest(p.want.Set.Digest, p.seen.TakeOver != nil)
	}
	refusals := p.plan.Refusals
	if r.reader.Renderer.Coming != nil {
		refusals = slices.DeleteFunc(slices.Clone(refusals), func(f addon.Finding) bool { return f.Code == addon.NeedUnmet })
	}
	if len(refusals) == 0 && (hash == r.preflightHash || !r.worthChecking(p)) {
		return p, nil
	}
	denied, err := r.missingRights(ctx, p)
	if err == nil && len(denied)+len(refusals) == 0 && p.want.Set != nil {
		refusals, err = act.DryRun(ctx, r.engine.Cluster, p.want, p.seen, p.plan.Steps)
	}
	switch {
	case err != nil:
		return p, err
	case len(denied) > 0 && r.policy.Caller == Manager:
		refusals = r.managersRefusal(ctx, p, denied)
	case len(denied) > 0:
		refusals = []addon.Finding{denied.Finding(desire.AddonRef(r.def))}
	case len(refusals) == 0:
		r.preflightHash = hash
		return p, nil
	case p.want.Write == nil && p.want.Request.Definition == nil && p.seen.Record.Applied != nil && p.want.Installed != p.want.Set:
		// The Addon asks for what cannot be, and what runs must still be maintained.
		return r.observe(ctx, p.want.Request, &record.Rejection{Target: *p.want.Target, Cause: refusals[0]})
	}
	p.state, p.plan = plan.Blocked, plan.Plan{Blockers: refusals, Findings: p.plan.Findings}
	return p, nil
}

func (r *Reconciler) managersRefusal(ctx context.Context, p pass, denied act.Denied) []addon.Finding {
	// A lack of extra rules has a cure of its own. If the review fails, the general one is shown.
	lack, _ := lackOfExtraRules(ctx, &act.Reviewer{Client: r.engine.Cluster}, p.want, addon.Error)
	if len(lack) > 0 && !p.want.Request.TakeOver {
		return lack
	}
	return p.explainLack(managerMayNot(r.def, denied, addon.Error))
}

// worthChecking is false where a refusal changes nothing: for the manager's repairs, and on the way back from a failure.
func (r *Reconciler) worthChecking(p pass) bool {
	// An operation that is under way was checked when it began.
	underWay := p.want.Set != nil && p.seen.Record.Progress.UnderWay(p.want.Set.Digest)
	if !p.plan.Runnable() || p.state == plan.Blocked || p.state == plan.RollingBack || underWay {
		return false
	}
	return r.policy.Caller != Manager || slices.ContainsFunc(p.plan.Steps, func(s plan.Step) bool {
		return s.Action == report.Install || s.Action == report.Upgrade || s.Action == report.BackUp
	})
}

func (r *Reconciler) missingRights(ctx context.Context, p pass) (act.Denied, error) {
	var needs act.Needs
	hasAddon := p.seen.Addon != nil
	needs.AddPass(r.def)
	needs.AddSteps(hasAddon, p.plan.Steps)
	if p.want.Set != nil && !r.policy.NoProof {
		needs.AddProofs(p.want.Set)
		needs.AddSteps(hasAddon, plan.Predict(p.want, p.seen, p.plan).Steps)
	}
	if p.want.Request.Change != nil && !hasAddon {
		api, err := r.engine.PlanAPI(ctx, desire.AddonCRDID)
		if err != nil {
			return nil, err
		}
		needs.AddSteps(false, api)
		if len(api) > 0 {
			needs.Add(kube.Addon, "", r.def.Name, "patch")
		}
	}
	return needs.Missing(ctx, r.engine.Cluster)
}
