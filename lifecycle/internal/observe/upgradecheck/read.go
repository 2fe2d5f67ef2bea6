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

type survey struct {
	cluster *kube.Cluster
	input   upgrade.Input
}

// Read fills in all of the input but the versions and the snapshot. What the caller may not read is listed as skipped.
// Any other failure is an error, so that a check that gates a pipeline never passes on a hiccup.
func Read(ctx context.Context, c *kube.Cluster, catalog addon.Catalog) (upgrade.Input, error) {
	s := &survey{cluster: c}
	for _, def := range catalog {
		if err := s.tolerate(s.readAddon(ctx, def), addon.PinUnsupported, addon.FlagRejected, addon.RetiredFieldUsed); err != nil {
			return upgrade.Input{}, err
		}
	}
	for _, part := range []struct {
		code addon.Code
		read func(context.Context) error
	}{
		{addon.RemovedAPIInRelease, s.readReleases},
		{addon.RemovedAPIRequested, s.readRequests},
		{addon.WebhookBlocksRequests, s.readWebhooks},
		{addon.DrainBlocked, s.readBudgets},
	} {
		if err := s.tolerate(part.read(ctx), part.code); err != nil {
			return upgrade.Input{}, err
		}
	}
	return s.input, nil
}

// tolerate turns a refusal into skipped checks, and passes any other error on.
func (s *survey) tolerate(err error, codes ...addon.Code) error {
	var refusal *apierrors.StatusError
	if !apierrors.IsForbidden(err) || !errors.As(err, &refusal) {
		return err
	}
	s.skip(refusal.Error(), codes...)
	return nil
}

func (s *survey) skip(why string, codes ...addon.Code) {
	for _, code := range codes {
		if skipped := (addon.Skipped{Code: code, Why: why}); !slices.Contains(s.input.Skipped, skipped) {
			s.input.Skipped = append(s.input.Skipped, skipped)
		}
	}
}

func (s *survey) readBudgets(ctx context.Context) error {
	var budgets policyv1.PodDisruptionBudgetList
	if err := s.cluster.List(ctx, &budgets, client.HasLabels{addon.AddonLabel}); err != nil {
		return fmt.Errorf("list the PodDisruptionBudgets: %w", err)
	}
	s.input.Budgets = budgets.Items
	return nil
}
