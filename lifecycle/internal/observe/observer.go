package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"addonctl.dev/addonctl/addon"
	"addonctl.dev/addonctl/addon/v1alpha1"
	"addonctl.dev/addonctl/lifecycle/internal/adopt"
	"addonctl.dev/addonctl/lifecycle/internal/cluster"
	"addonctl.dev/addonctl/lifecycle/internal/desired"
	"addonctl.dev/addonctl/lifecycle/internal/drift"
	"addonctl.dev/addonctl/lifecycle/internal/goal"
	"addonctl.dev/addonctl/lifecycle/internal/intent"
	"addonctl.dev/addonctl/lifecycle/internal/object"
	"addonctl.dev/addonctl/lifecycle/internal/record"
)

// Observer looks at one add-on in one cluster, and remembers what saves the next look some work.
type Observer struct {
	Cluster *cluster.Cluster
	Catalog addon.Catalog
	Def     *addon.Definition
	// SettleTime is how long the API servers must agree on a new Kubernetes version.
	SettleTime time.Duration
	// Lenient lists what the caller may not read, instead of failing.
	Lenient bool

	Detector drift.Detector
	Backoff  drift.Backoff

	settler settler
	renders []rendering
	// cleanAt is when a survey last found nothing of anyone else's.
	cleanAt time.Time
	// soundRevision is the resourceVersion of the last revision that was found undamaged.
	soundRevision string
	// rightCRDs holds, by name, the resourceVersion and add-on version at which each CRD last needed nothing.
	rightCRDs sync.Map
}

// look is one observation under way.
type look struct {
	*Observer
	*World
	mutex sync.Mutex
	scene *adopt.Scene
	// carried is set when the user asks for a take-over.
	carried addon.Carried
}

// Observe reads the intent, works out the goal, and reads what the goal concerns.
func (o *Observer) Observe(ctx context.Context, request goal.Request) (*World, error) {
	w := &World{Def: o.Def, Request: request, Live: map[addon.ObjectRef]*object.Object{}}
	l := &look{Observer: o, World: w}
	if err := l.resolve(ctx); err != nil || len(w.Goal.Blockers) > 0 || w.Stored.State == record.Withheld {
		return w, err
	}
	if err := l.readLive(ctx); err != nil {
		return w, err
	}
	if len(w.Unread) > 0 {
		return w, nil
	}
	if w.Goal.Set != nil {
		if err := l.decideCertificate(); err != nil {
			return w, err
		}
	}
	if w.Goal.Frozen {
		return w, nil
	}
	if err := l.readRelease(ctx); err != nil {
		return w, err
	}
	if w.Goal.Set == nil {
		return w, l.each(ctx, l.readInstances, l.readDependents, l.readTakeOver, l.readPods, l.readAccountUsers)
	}
	l.renderBefore(ctx)
	return w, l.each(ctx, l.readInstances, l.classify, l.detectDrift, l.readFailing, l.readAccountUsers)
}

// each runs reads side by side.
func (l *look) each(ctx context.Context, reads ...func(context.Context) error) error {
	var group errgroup.Group
	for _, read := range reads {
		group.Go(func() error {
			err := read(ctx)
			if !l.Lenient || !apierrors.IsForbidden(err) {
				return err
			}
			l.mutex.Lock()
			defer l.mutex.Unlock()
			l.Unread = append(l.Unread, err.Error())
			slices.Sort(l.Unread)
			return nil
		})
	}
	return group.Wait()
}

func (l *look) resolve(ctx context.Context) error {
	def := l.World.Def
	var seen *version.Version
	var recordErr error
	addonUnread := true
	err := l.each(ctx,
		func(ctx context.Context) (err error) {
			seen, err = ServerVersion(ctx, l.Cluster)
			return err
		},
		func(ctx context.Context) (err error) {
			l.Addon, err = Addon(ctx, l.Cluster, def.Name)
			addonUnread = err != nil
			return err
		},
		func(ctx context.Context) error {
			// Without the record nothing can be said, however leniently.
			l.Stored, recordErr = record.Load(ctx, l.Cluster, def.Name)
			return nil
		})
	l.Now, l.Kubernetes.Seen = l.Cluster.Now(), seen
	if err = cmp.Or(err, recordErr); err == nil {
		err = l.each(ctx, l.recall)
	}
	if err != nil {
		return err
	}
	recorded := ""
	if l.Record.Applied != nil {
		recorded = l.Record.Applied.Kubernetes
	}
	if l.Kubernetes, err = l.settler.settle(ctx, l.Cluster, seen, recorded, l.SettleTime); err != nil {
		return err
	}
	if l.Stored.State == record.Withheld {
		return l.observePublicly(ctx)
	}
	in := goal.Input{
		Def: def, Request: l.Request, Record: l.Record, Kubernetes: l.Kubernetes.Settled, Now: l.Now,
		Render: func(target record.Target) (*desired.Set, error) { return l.Render(ctx, target) },
	}
	if l.Addon != nil {
		spec, err := intent.FromAPI(l.Addon.Spec)
		if err != nil {
			return fmt.Errorf("%s: %w", goal.Ref(def), err)
		}
		in.Spec = &spec
	} else if addonUnread {
		in.Spec = &l.Record.Accepted
	}
	if l.Request.TakeOver || l.Record.TakeOver != nil {
		if l.scene, err = adopt.Survey(ctx, l.Cluster, def); err != nil {
			return err
		}
		if l.Request.TakeOver {
			if l.carried, err = l.scene.Carry(ctx, l.Cluster); err != nil {
				return err
			}
		}
		if in.Earlier, in.Carried = l.scene.Version(), l.carried.Values; l.Record.TakeOver != nil {
			in.Carried = l.Record.TakeOver.Carried
		}
	}
	l.Goal, err = goal.Resolve(in)
	return err
}

// Addon reads an Addon. It returns nil when the Addon, or its CRD, is not there.
func Addon(ctx context.Context, c client.Reader, name string) (*v1alpha1.Addon, error) {
	found := &v1alpha1.Addon{}
	err := c.Get(ctx, client.ObjectKey{Name: name}, found)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the Addon %s: %w", name, err)
	}
	return found, nil
}
