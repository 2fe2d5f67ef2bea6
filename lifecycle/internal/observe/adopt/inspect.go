package adopt

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
)

// Inspect completes the inventory with the objects that have our names, and with who owns and serves them.
func (inv *Inventory) Inspect(ctx context.Context, c client.Reader, set *desire.Set, sameNames, crds []*kube.Object) error {
	inv.SameNames, inv.CRDs = sameNames, crds
	if err := inv.readBackends(ctx, c, sameNames); err != nil {
		return err
	}
	candidates := slices.Concat(sameNames, inv.Webhooks, crds)
	for _, part := range inv.replaced() {
		candidates = append(candidates, part.Object())
	}
	if err := inv.readReleases(ctx, c, candidates); err != nil {
		return err
	}
	if set == nil {
		return nil
	}
	return inv.findBypasses(ctx, c, set)
}

func (inv *Inventory) readBackends(ctx context.Context, c client.Reader, objects []*kube.Object) error {
	var services []addon.ObjectRef
	for _, o := range objects {
		switch {
		case kube.Is(o, kube.Service):
			services = append(services, kube.Ref(o))
		case kube.Is(o, kube.APIService):
			if ref, remote := serviceOf(o); remote {
				services = append(services, ref)
			}
		case kube.Is(o, kube.MutatingWebhook):
			for _, entry := range entries(o) {
				if ref, inside := serviceOfEntry(entry); inside {
					services = append(services, ref)
				}
			}
		}
	}
	if inv.Backends == nil {
		inv.Backends = map[addon.ObjectRef]Backend{}
	}
	for _, ref := range services {
		if _, known := inv.Backends[ref]; known {
			continue
		}
		backend, err := inv.Backend(ctx, c, ref)
		if err != nil {
			return fmt.Errorf("look behind %s: %w", ref, err)
		}
		inv.Backends[ref] = backend
	}
	return nil
}
