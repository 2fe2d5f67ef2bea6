package observe

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/lifecycle/internal/desire"
	"addonctl.dev/addonctl/lifecycle/internal/kube"
	"addonctl.dev/addonctl/lifecycle/internal/observe/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/observe/drift"
	"addonctl.dev/addonctl/lifecycle/internal/store/record"
)

// Reader reads one add-on in one cluster, and remembers what saves the next reading some requests.
type Reader struct {
	Cluster  *kube.Cluster
	Catalog  addon.Catalog
	Renderer *desire.Renderer
	// SettleTime is how long the API servers must agree on a new Kubernetes version.
	SettleTime time.Duration
	// Lenient lists what the caller may not read, instead of failing.
	Lenient bool
	// IgnorePods leaves out the pods of an add-on that is disabled, for a caller who does not wait for them.
	IgnorePods bool

	Backoff drift.Backoff
	// Watcher is nil for a caller who does not stay.
	Watcher *adopt.Watcher
	// Cache is nil for a caller without watches. cachedUnder is the digest of the record that its objects go with.
	Cache       *kube.Cache
	cachedUnder string

	detector drift.Detector
	settler  settler
	quiet    quietInventory
	// soundRevision is the resourceVersion of the last revision that was found undamaged.
	soundRevision string
}

// reading is an observation under way.
type reading struct {
	*Reader
	Observed
	want *desire.Desired
	// othersDigest is the Watcher's, taken before the inventory.
	othersDigest string
	mutex        sync.Mutex
}

// parallelReads keeps a large chart within what the API server queues for one caller.
const parallelReads = 32

type read func(context.Context) error

// all runs reads side by side.
func (r *reading) all(ctx context.Context, reads ...read) error {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for _, read := range reads {
		group.Go(func() error {
			err := read(ctx)
			if !r.Lenient || !apierrors.IsForbidden(err) {
				return err
			}
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.Unread = append(r.Unread, err.Error())
			slices.Sort(r.Unread)
			return nil
		})
	}
	return group.Wait()
}

// expireCache stops a lagging watch from hiding a change. It goes by the record, which every writer updates along with its change.
func (r *reading) expireCache() {
	if r.Cache == nil {
		return
	}
	digest := kube.Digest(r.Record)
	if digest != r.cachedUnder || r.Record.Pending != 0 || r.Record.Progress != nil {
		r.Cache.Clear()
	}
	r.cachedUnder = digest
}

// object returns a read that puts an object into Live, if it exists.
func (r *reading) object(id kube.ID) read {
	return func(ctx context.Context) error {
		live, err := r.Cache.Get(ctx, r.Cluster, id)
		if live != nil {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.Live[id.ObjectRef] = live
		}
		return err
	}
}

// Observe reads how the cluster differs from the desired state.
func (reader *Reader) Observe(ctx context.Context, own *Own, want *desire.Desired) (*Observed, error) {
	r := &reading{Reader: reader, Observed: Observed{Own: *own}, want: want}
	r.Live, r.Unread = maps.Clone(own.Live), slices.Clone(own.Unread)
	if len(want.Blockers) > 0 || own.Stored.State == record.Withheld {
		return &r.Observed, nil
	}
	if want.Set != nil {
		r.home = want.Set.Namespace()
	}
	if err := r.readWanted(ctx); err != nil || len(r.Unread) > 0 || !r.othersMatter() {
		return &r.Observed, err
	}
	if want.Mode != desire.Managed {
		return &r.Observed, r.all(ctx, r.readOthers)
	}
	if !r.Def.BuiltIn() {
		return &r.Observed, r.readDeclared(ctx)
	}
	if err := r.readRelease(ctx); err != nil {
		return nil, err
	}
	if want.Set == nil {
		return &r.Observed, r.all(ctx, r.readInstances, r.readAccountUsers, r.readDependents, r.readOthers, r.readPods)
	}
	return &r.Observed, r.all(ctx, r.readInstances, r.readAccountUsers, r.readOthers, r.readDrift, r.readFailing)
}
