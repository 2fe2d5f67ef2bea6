package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
	"addonctl.dev/addonctl/lifecycle/internal/act"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/plan"
	"addonctl.dev/addonctl/lifecycle/internal/store/backup"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
	"addonctl.dev/addonctl/lifecycle/report"
)

// addPruning follows each step that saves a backup with those that drop the surplus ones, except for the spared ID.
// It comes after the planning, so that a pass which saves no backup reads none.
func (e *Engine) addPruning(ctx context.Context, p *plan.Plan, spared string) error {
	var steps []plan.Step
	for _, step := range p.Steps {
		steps = append(steps, step)
		save, saves := step.Op.(plan.SaveBackup)
		if !saves {
			continue
		}
		peers, err := backup.Peers(ctx, e.Cluster, save.Backup)
		if apierrors.IsForbidden(err) {
			continue // The preflight names all missing rights at once.
		}
		if err != nil {
			return err
		}
		peers = slices.DeleteFunc(peers, func(s backup.Stored) bool { return s.ID == spared })
		steps = append(steps, plan.Pruning(save.Backup, peers)...)
	}
	p.Steps = steps
	return nil
}

// DeleteBackup removes a backup, and succeeds once its Secrets are gone.
func (e *Engine) DeleteBackup(ctx context.Context, id string, dryRun bool, deadline time.Time) (*report.Result, error) {
	stored, err := backup.Find(ctx, e.Cluster, id)
	if err != nil {
		return nil, e.Explain(err)
	}
	result, err := e.Do(ctx, Direct{
		Name: stored.Addon, Lease: stored.Addon, DryRun: dryRun, Deadline: deadline,
		Plan: func(ctx context.Context) (plan.Plan, error) {
			current, err := record.Load(ctx, e.Cluster, stored.Addon)
			if err != nil {
				return plan.Plan{}, err
			}
			return plan.BackupDeletion(stored, current.TakeOver), nil
		},
	})
	if err != nil || dryRun || !result.Succeeded {
		return result, err
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	addFailures(result, stored.Addon, e.heldSecrets(ctx, stored))
	return result, nil
}

// heldSecrets waits for the deleted Secrets that have finalizers, and names those that stay.
func (e *Engine) heldSecrets(ctx context.Context, deleted backup.Stored) []addon.Finding {
	var held []addon.Finding
	for _, secret := range deleted.Secrets {
		if len(secret.GetFinalizers()) == 0 || kube.AwaitGone(ctx, e.Cluster, secret) == nil {
			continue
		}
		held = append(held, addon.Finding{
			Code: addon.DeletionHeld, Severity: addon.Error, Object: kube.Ref(secret),
			Message: "it is being deleted, and waits for its finalizers: " + strings.Join(secret.GetFinalizers(), ", "),
			Remedy: "let the deletion finish, or remove a finalizer that nothing serves: kubectl edit secret " +
				shell.Quote(secret.GetName()) + " -n " + secret.GetNamespace(),
		})
	}
	return held
}

// restoreBatch is how many objects of one kind are restored side by side.
const restoreBatch = 16

// Restore asks for a backup to be put back.
type Restore struct {
	Backup            backup.Backup
	Overwrite, DryRun bool
	Timeout           time.Duration
}

// Restore puts back all of a backup that the cluster takes. The result names the rest, and then did not succeed.
func (e *Engine) Restore(ctx context.Context, request Restore) (*report.Result, error) {
	r := &restorer{engine: e, request: request}
	name := request.Backup.Addon
	result, err := e.Do(ctx, Direct{
		Name: name, Lease: name, DryRun: request.DryRun, Deadline: Deadline(request.Timeout), Plan: r.plan, Execute: r.run,
	})
	if result != nil && len(result.Addons) == 0 {
		addFailures(result, name, r.refused)
	}
	return result, err
}

// restorer is one restore under way. A dry run takes the same path, so that it meets the same refusals.
type restorer struct {
	engine  *Engine
	request Restore
	// refused are the objects of the latest plan that could not be restored.
	refused []addon.Finding
}

func (r *restorer) plan(ctx context.Context) (plan.Plan, error) {
	saved := r.request.Backup
	items, err := backup.Missing(ctx, r.engine.Cluster, saved)
	if err != nil {
		return plan.Plan{}, err
	}
	p := plan.Restoration(saved, items, r.request.Overwrite)
	r.refused = p.Findings
	err = r.engine.addPruning(ctx, &p, saved.ID)
	return p, err
}

func (r *restorer) run(ctx context.Context, c *kube.Cluster, steps []plan.Step, done func(report.Step)) error {
	for len(steps) > 0 {
		batch := steps[:batchSize(steps)]
		steps = steps[len(batch):]
		refusals, errs := make([]*addon.Finding, len(batch)), make([]error, len(batch))
		var running sync.WaitGroup
		for i, step := range batch {
			running.Go(func() { refusals[i], errs[i] = r.do(ctx, c, step) })
		}
		running.Wait()
		for i, step := range batch {
			if refusals[i] != nil {
				r.refused = append(r.refused, *refusals[i])
			} else if errs[i] == nil {
				done(step.Step)
			}
		}
		if err := cmp.Or(errs...); err != nil {
			return err
		}
	}
	return nil
}

// batchSize counts the leading steps that do not depend on each other.
func batchSize(steps []plan.Step) int {
	size, limit := 1, min(len(steps), restoreBatch)
	for size < limit && steps[size].Action == report.Restore && steps[size].Object.Kind == steps[0].Object.Kind {
		size++
	}
	return size
}

// do returns a finding for a failure that concerns one object, and an error for one that concerns the whole restore.
func (r *restorer) do(ctx context.Context, c *kube.Cluster, step plan.Step) (*addon.Finding, error) {
	op, restores := step.Op.(plan.Restore)
	switch {
	case restores:
	case r.request.DryRun:
		return nil, nil
	default:
		return nil, (&act.Actor{Cluster: c}).Do(ctx, step)
	}
	for _, needed := range op.Item.Needs {
		if slices.ContainsFunc(r.refused, func(f addon.Finding) bool { return f.Object == needed }) {
			return op.Item.Refusal("it needs "+needed.String(), "cure what keeps that from being restored"), nil
		}
	}
	err := r.put(ctx, c, op.Item)
	if apierrors.IsInternalError(err) {
		// A hiccup of the API server and a dead webhook look alike, but only one of them lasts.
		err = r.put(ctx, c, op.Item)
	}
	if err == nil || ctx.Err() != nil || unavailable(err) || lostRace(err) || apierrors.IsUnauthorized(err) {
		return nil, err
	}
	return op.Item.Refusal(err.Error(), "change the policy, the quota or the webhook that the message names"), nil
}

func (r *restorer) put(ctx context.Context, c *kube.Cluster, item backup.Item) error {
	switch {
	case !r.request.DryRun:
		return backup.Restore(ctx, c, item)
	case len(item.Needs) > 0:
		return nil // The API server cannot judge an object before its CRD and its namespace exist.
	}
	return backup.DryRun(ctx, c, item)
}
