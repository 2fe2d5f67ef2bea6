package observe

import (
	"context"
	"slices"
	"time"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/internal/ordered"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
)

// inventoryLife is how long a cluster that held nothing to act on is trusted to stay so.
const inventoryLife = time.Minute

// quietInventory is a look for other installs that found nothing to act on.
type quietInventory struct {
	at time.Time
	// digest is the Watcher's from before that look.
	digest string
	notes  []addon.Finding
}

// ForgetInventory makes the next observation look for other installs again.
func (reader *Reader) ForgetInventory() { reader.quiet.at = time.Time{} }

// othersMatter holds during a pause of evictions too, which someone else's binding could defeat.
func (r *reading) othersMatter() bool {
	return r.want.Mode == desire.Managed || r.want.Pause != nil && r.want.Pause.Evictions && r.want.Set != nil
}

// discoverIfChanged spares the cluster the list of all Deployments while nothing that matters has changed.
func (r *reading) discoverIfChanged(ctx context.Context) (err error) {
	if r.inventory != nil || !r.othersMatter() || r.want.Set == nil && !r.want.Purge {
		return nil
	}
	if r.want.Purge || r.Record.Applied == nil {
		return r.discover(ctx)
	}
	if r.Now.Sub(r.quiet.at) >= inventoryLife {
		r.othersDigest, err = r.Watcher.Digest(ctx, r.want.Set)
		if err != nil {
			return err
		}
		if r.othersDigest == "" || r.othersDigest != r.quiet.digest || r.want.Installed != r.want.Set {
			return r.discover(ctx)
		}
		r.quiet.at = r.Now
	}
	r.Others.Notes = r.quiet.notes
	return nil
}

func (r *reading) discover(ctx context.Context) (err error) {
	r.inventory, err = adopt.Discover(ctx, r.Cluster, r.Def)
	return err
}

// readOthers classifies all that is not ours, and reads a take-over that is asked for or under way.
func (r *reading) readOthers(ctx context.Context) error {
	if r.want.Set == nil && !r.want.Purge {
		return r.readTakeOver(ctx)
	}
	var sameNames []*kube.Object
	for _, id := range r.want.IDs() {
		if live := r.Live[id.ObjectRef]; live != nil && !desire.Ours(r.Def, live) {
			sameNames = append(sameNames, live)
		}
	}
	if r.inventory == nil && len(sameNames) == 0 {
		return nil
	}
	if r.inventory == nil {
		if err := r.discover(ctx); err != nil {
			return err
		}
	}
	if err := r.inventory.Inspect(ctx, r.Cluster, r.want.Set, sameNames, r.liveCRDs()); err != nil {
		return err
	}
	r.Others, r.quiet = r.inventory.Classify(r.Record.TakeOver), quietInventory{}
	if r.Others.Quiet() && r.Record.TakeOver == nil && r.want.Set != nil {
		r.quiet = quietInventory{at: r.Now, digest: r.othersDigest, notes: slices.Clone(r.Others.Notes)}
	}
	switch {
	case !r.want.Request.TakeOver || len(r.Others.Blockers) > 0:
	case len(r.Others.OtherInstalls) > 0:
		if err := r.consent(ctx); err != nil {
			return err
		}
	case r.Record.Applied == nil && r.Record.TakeOver == nil:
		r.noteLost("the old install is stopped, and what is replaced of it is in a backup: addonctl backup list")
	}
	return r.readTakeOver(ctx)
}

// readAccountUsers finds who else runs as an account of ours that is about to go.
func (r *reading) readAccountUsers(ctx context.Context) error {
	for _, id := range r.Record.Objects {
		if id.Kind != kube.ServiceAccount.Kind || r.want.Wants(id.ObjectRef) || r.Ours(id.ObjectRef) == nil {
			continue
		}
		users, err := adopt.AccountUsers(ctx, r.Cluster, r.Def, id.Namespace)
		r.AccountUsers = users
		return err // All of an add-on's accounts are in one namespace.
	}
	return nil
}

func (r *reading) liveCRDs() []*kube.Object {
	var crds []*kube.Object
	for _, crd := range r.want.CRDs {
		if crd.Live != nil {
			crds = append(crds, crd.Live)
		}
	}
	return crds
}

func merged[T comparable](first, second []T) []T {
	return ordered.Distinct(slices.Concat(first, second))
}

// disownRedirected sees an APIService of ours as another product's once that has pointed it at its own pods, whatever marks it has kept.
func (r *reading) disownRedirected(ctx context.Context) error {
	for _, id := range r.Record.Objects {
		live := r.Ours(id.ObjectRef)
		if live == nil || !kube.Is(live, kube.APIService) {
			continue
		}
		if behind := kube.ServicesBehind(live); len(behind) == 0 || r.Record.Names(behind[0]) {
			continue
		}
		taken, err := adopt.Provided(ctx, r.Cluster, r.Def, live)
		if err != nil {
			return err
		}
		if taken {
			r.Live[id.ObjectRef] = adopt.Disown(live)
		}
	}
	return nil
}
