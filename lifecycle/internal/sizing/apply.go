package sizing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/report"
)

// ApplyOptions say which VPAs may act, and how they are watched.
type ApplyOptions struct {
	Selection
	// MinHistory is how much the recommender must have seen before a request may fall.
	MinHistory time.Duration
	// Soak is how long each workload is watched after its last pod has changed.
	Soak time.Duration
	// Timeout bounds each wait in which nothing moves.
	Timeout time.Duration
	// Parallel is the number of workloads that change at once.
	Parallel int
	DryRun   bool
	// Confirm sees the plan before anything changes, if there is anything to change. Its error ends the command. It may be nil.
	Confirm func(*report.Sizing) error
}

// Apply lets VPAs act, and watches each workload. After one has come to harm it starts no other.
func (z *Sizer) Apply(ctx context.Context, o ApplyOptions) (*report.Sizing, error) {
	client, err := vpasOf(z.Cluster)
	if err != nil {
		return nil, err
	}
	a := &applier{Sizer: z, ApplyOptions: o, vpas: client}
	p, err := a.plan(ctx, o)
	if err != nil {
		return nil, err
	}
	planned := slices.DeleteFunc(slices.Clone(p.changes), func(c *change) bool { return c.Outcome != report.Planned })
	if o.DryRun || p.unproven != nil || len(planned) == 0 {
		return a.result(p), nil
	}
	if o.Confirm != nil {
		if err := o.Confirm(a.result(p)); err != nil {
			return nil, err
		}
	}
	a.takeTurns(ctx, planned, a.turn)
	return a.result(p), ctx.Err()
}

type applier struct {
	*Sizer
	ApplyOptions
	vpas vpas
	// stopped is set at the first harm or failure, and not only once its step back has ended.
	stopped atomic.Bool
}

// takeTurns gives a turn to each change, up to the first that goes wrong.
// What an earlier run left unfinished still gets one, since nobody else watches those pods.
func (a *applier) takeTurns(ctx context.Context, planned []*change, turn func(context.Context, *change)) {
	if slices.ContainsFunc(planned, func(c *change) bool { return c.is(restoring) }) {
		a.stopped.Store(true)
	}
	var turns errgroup.Group
	turns.SetLimit(max(a.Parallel, 1))
	for _, c := range planned {
		turns.Go(func() error {
			if ctx.Err() == nil && (!a.stopped.Load() || c.is(restoring) || c.is(soaking)) {
				turn(ctx, c)
			}
			return nil
		})
	}
	_ = turns.Wait() // Each failure is in its workload's outcome.
}

// errStopped ends a turn whose VPA is not switched on yet, since another workload has come to harm.
var errStopped = errors.New("another workload has come to harm")

func (a *applier) plan(ctx context.Context, o ApplyOptions) (*plan, error) {
	s, err := a.Snapshot(ctx, o.Namespace)
	if err != nil {
		return nil, err
	}
	if err := requireVPAs(s); err != nil {
		return nil, err
	}
	all, err := a.vpas.all(ctx, o.Namespace)
	if err != nil {
		return nil, err
	}
	return makePlan(s, all, o)
}

func (a *applier) result(p *plan) *report.Sizing {
	result := &report.Sizing{DryRun: a.DryRun}
	if p.unproven != nil {
		result.Findings = append(result.Findings, *p.unproven)
	}
	for _, c := range p.changes {
		result.Workloads = append(result.Workloads, c.SizedWorkload)
		if c.Outcome == report.Planned || c.Outcome == report.Applied {
			result.Findings = append(result.Findings, c.warnings...)
		}
	}
	failures := []report.Outcome{report.Failed, report.SteppedBack}
	if len(a.Names) > 0 {
		failures = append(failures, report.LeftOut)
	}
	result.Succeeded = !addon.HasError(result.Findings) && len(result.With(failures...)) == 0
	return result
}

// turn takes one workload through its soak.
func (a *applier) turn(ctx context.Context, c *change) {
	err := a.refresh(ctx, c)
	if err == nil && c.Outcome == report.Planned {
		j := a.newJob(a.vpas, c.before.key(), c.source(), c.record, a.Timeout)
		defer j.waitFor("")
		err = a.carryOut(ctx, j, c)
	}
	if err != nil && !errors.Is(err, errStopped) {
		a.stopped.Store(true)
		c.Outcome, c.Reason = report.Failed, sentence(err)
		c.Remedy = "Run the command again, or take back what it has done:\n" + command("undo", c.before.key())
	}
}

func sentence(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The command was interrupted."
	}
	return "Not finished: " + err.Error() + "."
}

// refresh plans a workload again. Its turn may come hours after the plan, and the webhook may have died since.
func (a *applier) refresh(ctx context.Context, c *change) error {
	fresh, unproven, err := a.planAgain(ctx, c)
	switch {
	case err != nil:
		return err
	case unproven != nil && fresh.Outcome != report.Unchanged && !fresh.is(restoring):
		return errors.New("VPA's webhook no longer passes its proof")
	}
	fresh.keepTo(c)
	*c = *fresh
	return nil
}

func (a *applier) planAgain(ctx context.Context, c *change) (*change, *addon.Finding, error) {
	o := a.ApplyOptions
	o.Namespace = c.Object.Namespace
	if len(o.Names) > 0 {
		o.Names = []string{c.VPA}
	}
	p, err := a.plan(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	for _, fresh := range p.changes {
		if fresh.Object == c.Object && fresh.VPA == c.VPA {
			return fresh, p.unproven, nil
		}
	}
	gone := *c
	gone.SizedWorkload = report.SizedWorkload{Object: c.Object, VPA: c.VPA, Outcome: report.Unchanged, Reason: "It or its VPA is gone."}
	return &gone, nil, nil
}

func (a *applier) carryOut(ctx context.Context, j *job, c *change) error {
	if c.is(restoring) {
		return a.stepBack(ctx, j, c, c.record.Harm)
	}
	allowed, err := j.mayPods(ctx, "create", "eviction")
	if err != nil {
		return err
	}
	if !allowed {
		return fmt.Errorf("you could not step it back, since you may not create pods/eviction in %s", j.key.Namespace)
	}
	s, err := a.begin(ctx, j, c)
	if err != nil {
		return err
	}
	harm, err := a.watch(ctx, j, c, s)
	switch {
	case err != nil:
		return err
	case harm != "":
		return a.stepBack(ctx, j, c, harm)
	}
	if err := j.advance(ctx, j.record.at(applied, j.Cluster.Now()), func(vpa) error { return nil }); err != nil {
		return err
	}
	c.Outcome, c.Reason = report.Applied, fmt.Sprintf("No harm in %s.", a.Soak)
	if !s.sawChange && !c.is(soaking) {
		c.Reason = "No pod changed during the soak, so the new requests are not tested."
	}
	j.did(report.Prove, c.source().Key, "%s", c.Reason)
	return nil
}

// begin switches the VPA on, unless an earlier run has, and returns the soak that starts from the pods as they were.
func (a *applier) begin(ctx context.Context, j *job, c *change) (*soak, error) {
	if !c.is(soaking) {
		if err := narrowFirst(ctx, j, c); err != nil {
			return nil, err
		}
	}
	pods, err := j.pods.list(ctx)
	if err != nil {
		return nil, err
	}
	if c.is(soaking) {
		return newSoak(limits{a.Soak, a.Timeout}, j.record, pods, c.due(), j.record.wanted(c.source(), pods), j.Cluster.Now()), nil
	}
	if a.stopped.Load() {
		return nil, errStopped
	}
	found := recordFor(c, pods)
	s := newSoak(limits{a.Soak, a.Timeout}, found, pods, c.due(), found.wanted(c.source(), pods), j.Cluster.Now())
	if err := j.advance(ctx, found.at(soaking, j.Cluster.Now()), c.write(c.Mode)); err != nil {
		return nil, err
	}
	j.did(report.Update, j.key, "the mode is %s, and was %s", c.Mode, found.Mode)
	return s, nil
}

// recordFor notes the pods as they are, and the VPA as it was before any run changed it.
func recordFor(c *change, pods []*corev1.Pod) *record {
	r := newRecord(c.before, c.source(), pods)
	if c.is(narrowing) && equality.Semantic.DeepEqual(c.before.policy(), c.record.AppliedPolicy) {
		r.Policy = c.record.Policy
	}
	r.AppliedPolicy = c.after.policy()
	return r
}

// write returns the edit that gives the VPA its planned policy and a mode. It overwrites no edit that the plan has not seen.
func (c *change) write(mode string) func(vpa) error {
	return func(v vpa) error {
		seen := equality.Semantic.DeepEqual(v.policy(), c.before.policy()) || equality.Semantic.DeepEqual(v.policy(), c.after.policy())
		if !seen || v.mode() != c.before.mode() {
			return errOvertaken
		}
		v.setPolicy(c.after.policy())
		v.setMode(mode)
		return nil
	}
}

// narrowFirst writes the policy alone, and waits for the recommender. Until then VPA would also change what is left out.
func narrowFirst(ctx context.Context, j *job, c *change) error {
	if !c.excluded.recommended(c.source().VPA()) {
		return nil
	}
	if err := j.advance(ctx, recordFor(c, nil).at(narrowing, j.Cluster.Now()), c.write(c.before.mode())); err != nil {
		return err
	}
	j.did(report.Update, j.key, "its policy leaves out what VPA must not change")
	j.waitFor("for the recommender to follow the policy")
	for deadline := time.Now().Add(j.timeout); time.Now().Before(deadline); {
		if err := kube.Sleep(ctx, time.Second); err != nil {
			return err
		}
		v, err := j.vpas.read(ctx, j.key)
		if err != nil {
			return err
		}
		if now, err := v.trimmed(); err != nil || !c.excluded.recommended(now) {
			return err
		}
	}
	return fmt.Errorf("the recommender has not followed the policy within %s, so the mode was not switched", j.timeout)
}

// watch returns the harm, or nothing once the soak has passed. It outlasts an outage of the API server up to the timeout.
func (a *applier) watch(ctx context.Context, j *job, c *change, s *soak) (harm string, err error) {
	interval := min(max(a.Soak/100, 500*time.Millisecond), 5*time.Second)
	for answered := time.Now(); ; {
		v, text, err := a.look(ctx, j, c, s)
		switch {
		case err == nil && v == passed:
			return "", nil
		case err == nil && v == harmed:
			return text, nil
		case err == nil:
			answered = time.Now()
			j.waitFor(text)
		case isFinal(err) || time.Since(answered) > a.Timeout:
			return "", err
		}
		if err := kube.Sleep(ctx, interval); err != nil {
			return "", err
		}
	}
}

// isFinal reports whether asking again is pointless.
func isFinal(err error) bool {
	return errors.Is(err, errOvertaken) || apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)
}

func (a *applier) look(ctx context.Context, j *job, c *change, s *soak) (verdict, string, error) {
	current, err := j.vpas.read(ctx, j.key)
	if err != nil {
		return 0, "", err
	}
	if current.expect(j.record) != nil || current.mode() != c.Mode {
		return 0, "", errOvertaken
	}
	pods, err := j.pods.list(ctx)
	if err != nil {
		return 0, "", err
	}
	v, text := s.judge(pods, j.Cluster.Now())
	if v != stalled && v != lacking {
		return v, text, nil
	}
	// The recommendation or the number of replicas may have moved since the plan.
	fresh, _, err := a.planAgain(ctx, c)
	switch {
	case err != nil:
		return 0, "", err
	case v == stalled && s.keepDue(fresh.due()), v == lacking && fresh.source().Replicas >= s.wanted:
		return harmed, text, nil
	case v == lacking:
		s.wanted = fresh.source().Replicas
	}
	return watching, "", nil
}

func (a *applier) stepBack(ctx context.Context, j *job, c *change, harm string) error {
	a.stopped.Store(true)
	j.did(report.RollBack, c.source().Key, "%s", harm)
	var pods []report.PodChange
	err := j.switchOff(ctx, harm)
	if err == nil {
		j.catchUp(ctx)
		pods, err = j.restorePods(ctx)
	}
	if err == nil {
		_, err = j.finish(ctx, j.record.at(steppedBack, j.Cluster.Now()))
	}
	if err != nil {
		return fmt.Errorf("%s, and stepping back has stopped: %w", harm, err)
	}
	c.Outcome, c.Mode, c.Requests, c.Pods = report.SteppedBack, j.record.Mode, nil, pods
	c.Reason = "It has its earlier mode and requests again: " + harm + "."
	return nil
}
