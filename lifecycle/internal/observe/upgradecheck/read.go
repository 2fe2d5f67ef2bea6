package upgradecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/upgrade"
)

type reader struct {
	cluster *kube.Cluster
	input   upgrade.Input
}

// Read fills in all of the input but the versions and the snapshot. What the caller may not read is listed as skipped.
// Any other failure is an error, so that a check that gates a pipeline never passes on a hiccup.
func Read(ctx context.Context, c *kube.Cluster, catalog addon.Catalog) (upgrade.Input, error) {
	r := &reader{cluster: c}
	for _, def := range catalog {
		if err := r.tolerate(r.readAddon(ctx, def), addon.PinUnsupported, addon.FlagRejected, addon.RetiredFieldUsed); err != nil {
			return upgrade.Input{}, err
		}
	}
	if err := r.readReleases(ctx); err != nil {
		return upgrade.Input{}, err
	}
	if err := r.readRequests(ctx); err != nil {
		return upgrade.Input{}, err
	}
	if err := r.readWebhooks(ctx); err != nil {
		return upgrade.Input{}, err
	}
	err := r.tolerate(r.readBudgets(ctx), addon.DrainBlocked)
	return r.input, err
}

// tolerate turns a refusal into skipped checks, and passes any other error on.
func (r *reader) tolerate(err error, codes ...addon.Code) error {
	var refusal *apierrors.StatusError
	if !apierrors.IsForbidden(err) || !errors.As(err, &refusal) {
		return err
	}
	r.skip(refusal.Error(), codes...)
	return nil
}

func (r *reader) skip(why string, codes ...addon.Code) {
	for _, code := range codes {
		if skipped := (addon.Skipped{Code: code, Why: why}); !slices.Contains(r.input.Skipped, skipped) {
			r.input.Skipped = append(r.input.Skipped, skipped)
		}
	}
}

func (r *reader) readBudgets(ctx context.Context) error {
	var budgets policyv1.PodDisruptionBudgetList
	if err := r.cluster.List(ctx, &budgets, client.HasLabels{addon.AddonLabel}); err != nil {
		return fmt.Errorf("list the PodDisruptionBudgets: %w", err)
	}
	r.input.Budgets = budgets.Items
	return nil
}
