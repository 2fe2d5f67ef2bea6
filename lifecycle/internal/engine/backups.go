package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/shell"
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
