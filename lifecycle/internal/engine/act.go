package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	recordutil "k8s.io/client-go/tools/record/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// transientCodes are the findings whose cause a plan removes, and that the user must still hear of.
var transientCodes = []addon.Code{
	addon.SettingNotCarried, addon.GitOpsTracked, addon.LeftRunning, addon.InvalidSpec, addon.ChangeRolledBack, addon.RecordRebuilt,
	addon.ObjectKept, addon.RollbackUnsafe,
}

// act plans again under the Lease, since another writer may have had its turn, and carries that plan out.
// It reports whether the Addon and the record now hold the request.
func (r *Reconciler) act(ctx context.Context, request desire.Request, deadline time.Time) (accepted bool, err error) {
	var target *v1alpha1.Addon
	var done []plan.Step
	err = r.withLease(ctx, deadline, func(actor *act.Actor) error {
		if err := r.followDefinition(ctx, request); err != nil {
			return err
		}
		p, err := r.prepare(ctx, request)
		if err != nil {
			return err
		}
		actor.Addon, actor.Record = p.seen.Addon, p.seen.Stored
		done, err = r.execute(ctx, actor, p.plan.Steps)
		for _, step := range p.plan.Steps {
			r.reader.Cache.Forget(step.Object)
		}
		err = p.want.Secrets().Error(err)
		if explained := new(report.FindingError); errors.As(err, &explained) {
			explained.Finding = p.want.Secrets().Finding(explained.Finding)
		}
		r.remember(p.plan.Findings, done)
		target = actor.Addon
		accepted = err == nil && p.state != plan.Blocked || slices.ContainsFunc(done, func(s plan.Step) bool { return s.Accepts })
		return err
	})
	r.engine.recordEvents(ctx, target, done)
	return accepted, err
}

// followDefinition keeps a pass from undoing another writer's change of chart with the definition that it has read before.
func (r *Reconciler) followDefinition(ctx context.Context, request desire.Request) error {
	if r.def.BuiltIn() || request.Definition != nil {
		return nil
	}
	var live v1alpha1.AddonDefinition
	if err := r.engine.Cluster.Get(ctx, client.ObjectKey{Name: r.name}, &live); err != nil || SameDefinition(live.Spec, *r.def.Declared) {
		return ignoreForbidden(client.IgnoreNotFound(err))
	}
	if r.policy.Caller == Manager {
		return errStaleDefinition // Its watches follow the definition too, so it starts anew.
	}
	r.def, r.recent, r.preflightHash = Declare(r.name, live.Spec), nil, ""
	r.reader.Renderer = &desire.Renderer{Cluster: r.engine.Cluster, Def: r.def, Fetch: r.engine.Fetch}
	return nil
}

// SameDefinition compares the content, since the same values may be spelt in different JSON.
func SameDefinition(a, b v1alpha1.AddonDefinitionSpec) bool {
	content := func(spec v1alpha1.AddonDefinitionSpec) string {
		return kube.Digest(kube.From(&v1alpha1.AddonDefinition{Spec: spec}, kube.AddonDefinition))
	}
	return content(a) == content(b)
}

func (r *Reconciler) remember(findings []addon.Finding, done []plan.Step) {
	for _, finding := range findings {
		if slices.Contains(transientCodes, finding.Code) && !slices.Contains(r.warnings, finding) && r.policy.Caller == Command {
			r.warnings = append(r.warnings, finding)
		}
	}
	for _, step := range done {
		if update, updates := step.Op.(plan.Update); updates && len(update.Fields) > 0 {
			r.reader.Backoff.Repaired(step.Object, update.Fields, r.engine.Cluster.Now())
		}
		if repair, applies := step.Op.(plan.Apply); applies && len(repair.Fields) > 0 {
			r.reader.Backoff.Repaired(step.Object, repair.Fields, r.engine.Cluster.Now())
		}
		if deletion, deletes := step.Op.(plan.Delete); deletes && len(deletion.Live.GetFinalizers()) > 0 && r.policy.Caller == Command {
			r.held = append(r.held, kube.Identify(deletion.Live))
		}
		if step.Action != report.Record {
			r.patientFrom = r.engine.Cluster.Now()
		}
	}
}

// conclude carries out what follows from the proofs, unless another writer has had a turn since they began.
func (r *Reconciler) conclude(ctx context.Context, p pass, conclusion plan.Plan, deadline time.Time) (pass, error) {
	if len(conclusion.Steps) == 0 {
		return p, nil
	}
	var done []plan.Step
	err := r.withLease(ctx, deadline, func(actor *act.Actor) error {
		current, err := record.Load(ctx, r.engine.Cluster, r.def.Name)
		if err != nil {
			return err
		}
		if !current.Equal(p.seen.Stored.Record) {
			return errOutdated
		}
		actor.Record = *current
		done, err = r.execute(ctx, actor, conclusion.Steps)
		p.seen = p.seen.WithRecord(actor.Record)
		return err
	})
	r.remember(nil, done)
	r.engine.recordEvents(ctx, p.seen.Addon, done)
	return p, err
}

// afterFailedWrite does what a failed write calls for. It returns errOutdated if the next pass can go on from there.
func (r *Reconciler) afterFailedWrite(ctx context.Context, p pass, cause error, deadline time.Time) error {
	if r.def.BuiltIn() {
		r.guardGate(ctx, cause, deadline)
		return cause
	}
	finding := failureOf(r.def, cause)
	if finding.Code != addon.ChangeRejected && (!kube.Refused(cause) || apierrors.IsForbidden(cause)) || lostRace(cause) {
		return r.relax(ctx, p, cause)
	}
	// No dry run could tell, so a part of the change may be made. It fails as a whole.
	finding.Code = addon.ChangeRejected
	now, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil {
		return cause
	}
	failure := plan.Fail(now.want, now.seen, finding)
	if _, err := r.conclude(ctx, now, failure, deadline); err != nil || len(failure.Steps) == 0 {
		return cause
	}
	return errOutdated
}

// relax lets a change past a declared add-on's own webhook that is down, since the change may be its cure.
func (r *Reconciler) relax(ctx context.Context, p pass, cause error) error {
	if r.def.BuiltIn() || p.state == plan.Steady && p.want.Write == nil && p.want.Request.Pause == nil || p.state == plan.Blocked {
		return cause
	}
	relaxed, err := act.Relax(ctx, r.engine.Cluster, p.seen, cause)
	if relaxed == nil || err != nil {
		return cause
	}
	r.did(report.Step{
		Addon: r.name, Action: report.Update, Object: kube.Ref(relaxed),
		Reason: "it is down and blocks the change, so it lets requests pass until the change is written",
	})
	return errOutdated
}

// guardGate keeps the gate right when a write fails: that may be the very repair of the webhook.
func (r *Reconciler) guardGate(ctx context.Context, cause error, deadline time.Time) {
	if unavailable(cause) || lostRace(cause) {
		return
	}
	p, err := r.observe(ctx, desire.Request{}, nil)
	if err != nil || p.seen.Record.TakeOver != nil {
		return
	}
	p.state = plan.Blocked
	if _, conclusion, err := r.prove(ctx, p, deadline); err == nil {
		_, _ = r.conclude(ctx, p, conclusion, deadline) // The first failure is the one to report.
	}
}

// abandon makes the next pass undo a take-over that cannot go on. It reports whether there is one.
func (r *Reconciler) abandon(ctx context.Context, cause addon.Finding) bool {
	r.recent = nil
	abandoned, deadline := false, time.Now().Add(requestGrace)
	err := retry(ctx, deadline, func() error {
		p, err := r.observe(ctx, desire.Request{}, nil)
		if err != nil {
			return err
		}
		undo := plan.Abandon(p.want, p.seen, cause)
		abandoned = len(undo.Steps) > 0
		_, err = r.conclude(ctx, p, undo, deadline)
		return err
	})
	return abandoned && err == nil
}

var eventReasons = map[report.Action]string{
	report.Install: "Installed", report.Upgrade: "Upgraded", report.RollBack: "RolledBack", report.Uninstall: "Uninstalled",
	report.Adopt: "Adopted", report.Replace: "Replaced", report.Repair: "Repaired", report.Delete: "Deleted",
	report.Recover: "Recovered", report.Retire: "Retired", report.Migrate: "Migrated",
	report.Hook: "HookStarted", report.Keep: "Kept",
	report.Withdraw: "EvictionsWithdrawn", report.Grant: "EvictionsGranted",
}

// recordEvents records Events. One that is lost is no reason to fail.
// client-go's recorder sends in the background, and would lose those of a command that then exits.
func (e *Engine) recordEvents(ctx context.Context, about *v1alpha1.Addon, steps []plan.Step) {
	for _, step := range steps {
		reason, known := eventReasons[step.Action]
		if !known || step.Quiet || about == nil {
			continue
		}
		now := metav1.NewTime(e.Cluster.Now())
		event := &corev1.Event{
			// Events about an object outside any namespace go to the default one.
			ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: recordutil.GenerateEventName(about.Name, now.UnixNano())},
			InvolvedObject: corev1.ObjectReference{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.Kind, Name: about.Name, UID: about.UID,
			},
			Type: corev1.EventTypeNormal, Reason: reason, Message: step.Object.String() + ": " + step.Reason,
			Source: corev1.EventSource{Component: kube.FieldManager}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
		}
		if step.Action == report.RollBack || step.Action == report.Withdraw {
			event.Type = corev1.EventTypeWarning
		}
		if e.Cluster.Create(ctx, event) != nil {
			return
		}
	}
}
